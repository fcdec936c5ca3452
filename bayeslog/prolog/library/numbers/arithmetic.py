"""Evaluating and comparing expressions, and relations between integers."""

from collections.abc import Iterator

from bayeslog.prolog.arithmetic.evaluation import evaluate
from bayeslog.prolog.arithmetic.functions import BY_ARITY
from bayeslog.prolog.arithmetic.integers import floored_quotient
from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import Integer, Natural, to_integer, to_natural
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.terms.types import Term, Var, fresh
from bayeslog.prolog.terms.unify import can_unify, unify


@builtin("is(?Value, +Expression) is det", iso=True, pure=True)
def is_value(m: Machine, value: Term, expression: Term) -> bool:
    """Value is the number that Expression works out to. Integers may be of any size, and
    current_arithmetic_function/1 lists the functions.

    ?- X is 8/12 * max(2, 3), Y is 7 // 2.
    X = 2.0
    Y = 3
    """
    return unify(value, evaluate(expression), m.trail)


@builtin("=:=(+X, +Y) is semidet", iso=True, pure=True)
def equal(m: Machine, left: Term, right: Term) -> bool:
    """True if the expressions have equal values.

    ?- 1 + 1 =:= 2.0.
    Yes
    """
    return evaluate(left) == evaluate(right)


@builtin("=\\=(+X, +Y) is semidet", iso=True, pure=True)
def unequal(m: Machine, left: Term, right: Term) -> bool:
    """True if the expressions have different values.

    ?- 1 + 1 =\\= 3.
    Yes
    """
    return evaluate(left) != evaluate(right)


@builtin("<(+X, +Y) is semidet", iso=True, pure=True)
def less(m: Machine, left: Term, right: Term) -> bool:
    """True if the value of X is less than that of Y.

    ?- 1/3 < 0.5.
    Yes
    """
    return evaluate(left) < evaluate(right)


@builtin("=<(+X, +Y) is semidet", iso=True, pure=True)
def at_most(m: Machine, left: Term, right: Term) -> bool:
    """True if the value of X is at most that of Y.

    ?- 2 =< 1 + 1.
    Yes
    """
    return evaluate(left) <= evaluate(right)


@builtin(">(+X, +Y) is semidet", iso=True, pure=True)
def greater(m: Machine, left: Term, right: Term) -> bool:
    """True if the value of X is greater than that of Y.

    ?- pi > 3.
    Yes
    """
    return evaluate(left) > evaluate(right)


@builtin(">=(+X, +Y) is semidet", iso=True, pure=True)
def at_least(m: Machine, left: Term, right: Term) -> bool:
    """True if the value of X is at least that of Y.

    ?- 2 * 2 >= 4.
    Yes
    """
    return evaluate(left) >= evaluate(right)


@builtin("current_arithmetic_function(?Head) is nondet")
def current_arithmetic_function(m: Machine, head: Term) -> Iterator[tuple[Term]]:
    """True if is/2 can evaluate a term of this form.

    ?- current_arithmetic_function(log(_, _)).
    Yes
    """
    for arity, functions in enumerate(BY_ARITY):
        for name in functions:
            general = (name, *(fresh() for _ in range(arity))) if arity else name
            if can_unify(head, general):
                yield (general,)


@builtin("succ(?Before, ?After) is semidet", pure=True)
def succ(m: Machine, before: Term, after: Term) -> bool:
    """True if After is Before + 1, and neither is negative. Either gives the other.

    ?- succ(X, 4).
    X = 3
    """
    if type(before) is Var:
        return to_natural(after) > 0 and unify(before, after - 1, m.trail)
    if type(after) is Var:
        return unify(after, to_natural(before) + 1, m.trail)
    return to_natural(before) + 1 == to_natural(after)


@builtin("succ_or_zero(+Number, ?Before) is det", pure=True)
def succ_or_zero(m: Machine, number: Natural, before: Term) -> bool:
    """Before is Number - 1, but not less than 0.

    ?- succ_or_zero(0, X).
    X = 0
    """
    return m.unify(before, max(number - 1, 0))


@builtin("plus(?X, ?Y, ?Sum) is semidet", pure=True)
def plus(m: Machine, left: Term, right: Term, total: Term) -> bool:
    """True if the integers X and Y add up to Sum. Any two give the third.

    ?- plus(2, Y, 5).
    Y = 3
    """
    if type(left) is Var:
        return m.unify(left, to_integer(total) - to_integer(right))
    if type(total) is Var:
        return m.unify(total, to_integer(left) + to_integer(right))
    if type(right) is Var:
        return m.unify(right, to_integer(total) - to_integer(left))
    return to_integer(left) + to_integer(right) == to_integer(total)


@builtin("divmod(+Dividend, +Divisor, -Quotient, -Remainder) is det", pure=True)
def divide_with_remainder(
    m: Machine, dividend: Integer, divisor: Integer, quotient: Term, remainder: Term
) -> bool:
    """Quotient is `Dividend div Divisor`, and Remainder is `Dividend mod Divisor`.

    ?- divmod(17, 5, Quotient, Remainder).
    Quotient = 3
    Remainder = 2
    """
    times = floored_quotient(dividend, divisor)
    return m.unify(quotient, times) and m.unify(remainder, dividend - times * divisor)


@builtin("abs(+Expression, -Size) is det", pure=True)
def absolute(m: Machine, expression: Term, size: Term) -> bool:
    """Size is the value of Expression without its sign.

    ?- abs(-3, X).
    X = 3
    """
    return m.unify(size, abs(evaluate(expression)))


@builtin("truncate(+Expression, -Integer) is det", pure=True)
@builtin("trunc(+Expression, -Integer) is det", pure=True)
def truncate(m: Machine, expression: Term, whole: Term) -> bool:
    """Integer is the value of Expression without its fraction.

    ?- truncate(-3.7, X).
    X = -3
    """
    return m.unify(whole, evaluate(("truncate", expression)))
