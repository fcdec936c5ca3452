"""Changing the arguments of a term in place. engine/watching.py makes that possible."""

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import Natural, Structure
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.machine.watching import boxed, is_boxed
from bayeslog.prolog.terms.errors import permission_error
from bayeslog.prolog.terms.order import compare
from bayeslog.prolog.terms.traverse import copy
from bayeslog.prolog.terms.types import Compound, Term, Var


@builtin("setarg(+N, +Term, ?Value) is semidet")
def setarg(m: Machine, position: Natural, term: Structure, value: Term) -> bool:
    """Replaces the Nth argument of Term with Value, until backtracking undoes that.

    ?- T = count(0), setarg(1, T, 5).
    T = count(5)
    """
    if (box := _box_of(m, position, term)) is None:
        return False
    old = box.ref
    m.on_backtracking(lambda: setattr(box, "ref", old))
    box.ref = boxed(value)
    return True


@builtin("nb_setarg(+N, +Term, ?Value) is semidet")
def nb_setarg(m: Machine, position: Natural, term: Structure, value: Term) -> bool:
    """Replaces the Nth argument of Term with a copy of Value. Backtracking does not undo that.

    ?- T = last(none), forall(member(X, [a, b]), nb_setarg(1, T, X)).
    T = last(b)
    """
    if (box := _box_of(m, position, term)) is None:
        return False
    box.ref = boxed(copy(value))
    return True


def _box_of(m: Machine, position: int, term: Compound) -> Var | None:
    if not 0 < position < len(term):
        return None
    if not is_boxed(term) and "setarg" not in m.engine.features:
        advice = "write setarg(...) or nb_setarg(...) out in a clause or in the query"
        raise permission_error("modify", "term", term, advice)
    # A term that is spelled out in the call has no boxes, and nothing can see it change.
    return boxed(term)[position]  # type: ignore[no-any-return]


@builtin("same_term(?X, ?Y) is semidet")
def same_term(m: Machine, left: Term, right: Term) -> bool:
    """True if X and Y are one term, so that setarg/3 on either changes both.

    ?- _T = f(a), same_term(_T, _T).
    Yes
    """
    return left is right or (type(left) is not tuple and compare(left, right) == 0)
