"""Arithmetic functions that a program defines as predicates."""

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import to_indicator
from bayeslog.prolog.loader.own_functions import functions_of, with_calls
from bayeslog.prolog.machine.interpreter import call
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.terms.types import Term


@builtin("arithmetic_function(:NameAndArity) is det")
def arithmetic_function(m: Machine, spec: Term) -> None:
    """As a directive: lets the clauses that follow use Name/Arity in is/2 and in comparisons. Its
    value is the last argument of the predicate Name that has one argument more.

    ?- assertz((twice(X, Y) :- Y is 2 * X)), arithmetic_function(twice/1).
    Yes
    ?- arithmetic_expression_value(1 + twice(3), Value).
    Value = 7
    """
    module, spec = m.engine.database.strip(spec)
    module.functions.add(to_indicator(spec))


@builtin("arithmetic_expression_value(:Expression, -Value) is nondet")
def arithmetic_expression_value(m: Machine, expression: Term, value: Term, *, then: Step) -> Step:
    """As is/2, for an Expression with your own functions that is built while the program runs.

    ?- arithmetic_expression_value(1 + 2, Value).
    Value = 3
    """
    module, expression = m.engine.database.strip(expression)
    return call(m, with_calls(("is", value, expression), functions_of(module)), then, module)
