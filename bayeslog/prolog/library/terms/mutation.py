"""Changing the arguments of a term in place.

A compound is a tuple, which is what makes all other work on terms quick, and a term may be held in
any number of places. So the only exact way to change it is to write to the tuple's own memory.
"""

import ctypes
from typing import Final

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import to_compound, to_natural
from bayeslog.prolog.machine.attributes import Table
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.terms.errors import Thrown, permission_error
from bayeslog.prolog.terms.order import compare
from bayeslog.prolog.terms.sharing import MOST_COMPOUNDS_BUILT, edits, is_shared, shared_terms
from bayeslog.prolog.terms.types import Compound, Term, Var, deref, fresh
from bayeslog.prolog.terms.unify import Undo

_WORD: Final = tuple.__itemsize__
# The first item of the tuple at address A is `_ITEMS[A // _WORD]`.
_ITEMS: Final = ctypes.cast(tuple.__basicsize__, ctypes.POINTER(ctypes.c_ssize_t))


@builtin("setarg(+N, +Term, ?Value) is semidet")
def setarg(m: Machine, position: Term, term: Term, value: Term) -> bool:
    """Replaces the Nth argument of Term with Value, until backtracking undoes that.
    To change the inner parts of a large ground term from a clause, use duplicate_term/2 first.

    ?- T = count(0), setarg(1, T, 5).
    T = count(5)
    """
    if type(position) is not int or type(term) is not tuple or not 0 < position < len(term):
        return _no_such_place(position, term)
    before = term[position]
    if type(before) is Var and type(old := deref(before)) is Var and old not in m.attributes:
        return m.unify(old, value)
    m.trail.append(_PutBack(term, position, before))
    return nb_setarg(m, position, term, value, copies=False)


@builtin("nb_setarg(+N, +Term, ?Value) is semidet")
def nb_setarg(m: Machine, position: Term, term: Term, value: Term, copies: bool = True) -> bool:
    """Replaces the Nth argument of Term with a copy of Value. Backtracking does not undo that.

    ?- T = last(none), forall(member(X, [a, b]), nb_setarg(1, T, X)).
    T = last(b)
    """
    if type(position) is not int or type(term) is not tuple or not 0 < position < len(term):
        return _no_such_place(position, term)
    if shared_terms and is_shared(term):
        raise _refusal(term)
    if type(value) is tuple or type(value) is Var:
        value = _lasting_copy(m, value) if copies else value
        # The writer expects a variable on every cycle.
        value = fresh(value) if type(value) is tuple else value
    _store(term, position, value)
    return True


@builtin("nb_linkarg(+N, +Term, ?Value) is semidet")
def nb_linkarg(m: Machine, position: Term, term: Term, value: Term) -> bool:
    """As nb_setarg/3, but does not copy Value, so backtracking may still unbind its variables.

    ?- T = last(none), ( nb_linkarg(1, T, f(a)), fail ; true ).
    T = last(f(a))
    """
    return nb_setarg(m, position, term, value, copies=False)


@builtin("same_term(?X, ?Y) is semidet")
def same_term(m: Machine, left: Term, right: Term) -> bool:
    """True if X and Y are one term, so that setarg/3 on either changes both.

    ?- _T = f(a), same_term(_T, _T).
    Yes
    """
    return left is right or (type(left) is not tuple and compare(left, right) == 0)


class _PutBack(Undo):
    __slots__ = ("_before", "_position", "_term")

    def __init__(self, term: Compound, position: int, before: Term) -> None:
        self._term, self._position, self._before = term, position, before

    def run(self) -> None:
        _store(self._term, self._position, self._before)

    def place(self) -> tuple[int, int]:
        return id(self._term), self._position


def _no_such_place(position: Term, term: Term) -> bool:
    """Raises the error for an argument of the wrong type, or else fails."""
    to_natural(position)
    to_compound(term)
    return False


def _lasting_copy(m: Machine, value: Term) -> Term:
    held: Table = {}
    value = m.attributes.copy_term(value, held)
    for var, by_module in held.items():
        m.attributes.set_for_good(var, by_module)
    return value


def _store(term: Compound, position: int, value: Term) -> None:
    """`term[position] = value`, for a position that exists.

    It swaps the item with that of a new tuple. No reference is made or lost by that, so Python's
    counts stay right, and the old item is let go together with the new tuple.
    """
    edits.count += 1
    if type(value) is Var or type(value) is tuple:
        edits.grafts += 1
    holder = (value,)
    slot, spare = id(term) // _WORD + position, id(holder) // _WORD
    _ITEMS[slot], _ITEMS[spare] = _ITEMS[spare], _ITEMS[slot]


def _refusal(term: Compound) -> Thrown:
    advice = (
        "it is shared with the program, as are rows of data, tabled terms, and the inner parts of a"
        f" ground term in a clause with over {MOST_COMPOUNDS_BUILT} compounds or list items;"
        " change a copy from duplicate_term/2"
    )
    return permission_error("modify", "term", term, advice)
