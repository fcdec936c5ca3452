"""Evaluating and comparing arithmetic expressions."""

from bayeslog.engine.arithmetic import evaluate
from bayeslog.engine.declarations import builtin
from bayeslog.engine.machine import Machine
from bayeslog.terms.types import Term
from bayeslog.terms.unify import unify


@builtin("is(?Value, +Expression) is det", iso=True)
def is_value(m: Machine, value: Term, expression: Term) -> bool:
    """Value is the number that Expression works out to. Integers may be of any size, and
    current_arithmetic_function/1 lists the functions.

    ?- X is 8/12 * max(2, 3), Y is 7 // 2.
    X = 2.0
    Y = 3
    """
    return unify(value, evaluate(expression), m.trail)


@builtin("=:=(+X, +Y) is semidet", iso=True)
def equal(m: Machine, left: Term, right: Term) -> bool:
    """True if the expressions have equal values.

    ?- 1 + 1 =:= 2.0.
    Yes
    """
    return evaluate(left) == evaluate(right)


@builtin("=\\=(+X, +Y) is semidet", iso=True)
def unequal(m: Machine, left: Term, right: Term) -> bool:
    """True if the expressions have different values.

    ?- 1 + 1 =\\= 3.
    Yes
    """
    return evaluate(left) != evaluate(right)


@builtin("<(+X, +Y) is semidet", iso=True)
def less(m: Machine, left: Term, right: Term) -> bool:
    """True if the value of X is less than that of Y.

    ?- 1/3 < 0.5.
    Yes
    """
    return evaluate(left) < evaluate(right)


@builtin("=<(+X, +Y) is semidet", iso=True)
def at_most(m: Machine, left: Term, right: Term) -> bool:
    """True if the value of X is at most that of Y.

    ?- 2 =< 1 + 1.
    Yes
    """
    return evaluate(left) <= evaluate(right)


@builtin(">(+X, +Y) is semidet", iso=True)
def greater(m: Machine, left: Term, right: Term) -> bool:
    """True if the value of X is greater than that of Y.

    ?- pi > 3.
    Yes
    """
    return evaluate(left) > evaluate(right)


@builtin(">=(+X, +Y) is semidet", iso=True)
def at_least(m: Machine, left: Term, right: Term) -> bool:
    """True if the value of X is at least that of Y.

    ?- 2 * 2 >= 4.
    Yes
    """
    return evaluate(left) >= evaluate(right)
