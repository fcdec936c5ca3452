"""Importing this declares every built-in. Keep each topic quick to import."""

import bayeslog.builtins.control
import bayeslog.builtins.coroutines
import bayeslog.builtins.database
import bayeslog.builtins.grammars
import bayeslog.builtins.loading
import bayeslog.builtins.writing
