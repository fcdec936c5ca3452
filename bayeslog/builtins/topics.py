"""Importing this declares every built-in. Keep each topic quick to import."""

import bayeslog.builtins.arithmetic
import bayeslog.builtins.control
import bayeslog.builtins.coroutines
import bayeslog.builtins.counting
import bayeslog.builtins.database
import bayeslog.builtins.debugging
import bayeslog.builtins.flags
import bayeslog.builtins.grammars
import bayeslog.builtins.help
import bayeslog.builtins.loading
import bayeslog.builtins.naive_bayes
import bayeslog.builtins.operators
import bayeslog.builtins.order
import bayeslog.builtins.solutions
import bayeslog.builtins.sorting
import bayeslog.builtins.terms
import bayeslog.builtins.type_tests
import bayeslog.builtins.unification
import bayeslog.builtins.writing
