"""Comparing terms in the standard order: variables, numbers, strings, atoms, compounds."""

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import to_atom
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.terms.errors import domain_error
from bayeslog.prolog.terms.order import compare
from bayeslog.prolog.terms.types import Term, Var
from bayeslog.prolog.terms.unify import unify

_ORDERS = ("<", "=", ">")


@builtin("compare(?Order, ?X, ?Y) is det", iso=True, pure=True)
def compare_terms(m: Machine, order: Term, left: Term, right: Term) -> bool:
    """Order is `<`, `=` or `>`. Variables come first, then numbers by value, strings and atoms
    alphabetically, and compounds by arity, name and arguments.

    ?- compare(Order, 2, a).
    Order = (<)
    """
    if type(order) is not Var and to_atom(order) not in _ORDERS:
        raise domain_error("order", order)
    return unify(order, _ORDERS[compare(left, right) + 1], m.trail)


@builtin("==(?X, ?Y) is semidet", iso=True, pure=True)
def identical(m: Machine, left: Term, right: Term) -> bool:
    """True if X and Y are already the same term. It binds nothing.

    ?- f(a) == f(a).
    Yes
    """
    return compare(left, right) == 0


@builtin("\\==(?X, ?Y) is semidet", iso=True, pure=True)
def not_identical(m: Machine, left: Term, right: Term) -> bool:
    """True if X and Y are not the same term, even if they could be unified.

    ?- 1 \\== 1.0.
    Yes
    """
    return compare(left, right) != 0


@builtin("@<(?X, ?Y) is semidet", iso=True, pure=True)
def before(m: Machine, left: Term, right: Term) -> bool:
    """True if X comes before Y in the standard order; see compare/3.

    ?- apple @< pear.
    Yes
    """
    return compare(left, right) < 0


@builtin("@=<(?X, ?Y) is semidet", iso=True, pure=True)
def not_after(m: Machine, left: Term, right: Term) -> bool:
    """True if X is Y, or comes before it in the standard order.

    ?- 9 @=< a.
    Yes
    """
    return compare(left, right) <= 0


@builtin("@>(?X, ?Y) is semidet", iso=True, pure=True)
def after(m: Machine, left: Term, right: Term) -> bool:
    """True if X comes after Y in the standard order; see compare/3.

    ?- f(a) @> z.
    Yes
    """
    return compare(left, right) > 0


@builtin("@>=(?X, ?Y) is semidet", iso=True, pure=True)
def not_before(m: Machine, left: Term, right: Term) -> bool:
    """True if X is Y, or comes after it in the standard order.

    ?- b @>= b.
    Yes
    """
    return compare(left, right) >= 0
