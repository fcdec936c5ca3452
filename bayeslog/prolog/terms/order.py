"""The standard order of terms, and flat keys that stand for terms in sorts and dictionaries."""

from itertools import count
from typing import Any, TypeAlias

from bayeslog.prolog.terms.errors import cyclic_term_error, resource_error
from bayeslog.prolog.terms.traverse import LONG_WALK, is_cyclic
from bayeslog.prolog.terms.types import Compound, PrologString, Term, Var

Key: TypeAlias = tuple[Any, ...]

_VARIABLE, _NOT_A_NUMBER, _NUMBER, _STRING, _ATOM, _COMPOUND = range(6)
_LONGEST_KEY = 60_000_000
_serials = count(1)


def serial(var: Var) -> int:
    """A variable's number, given when it is first compared or printed."""
    if not hasattr(var, "serial"):
        var.serial = next(_serials)
    return var.serial


def key(term: Term) -> Key:
    """A flat tuple that compares and hashes as the term does under compare/3."""
    return _flatten(term, None) if type(term) is tuple or type(term) is Var else _principal(term)


def variant_key(term: Term, numbering: dict[Var, int] | None = None) -> Key:
    """A key that two terms share when they differ only in the names of their variables.

    `numbering` gets those variables, in order of first appearance.
    """
    return _flatten(term, {} if numbering is None else numbering)


def compare(left: Term, right: Term) -> int:
    """-1, 0 or 1 as `left` comes before, equals or comes after `right`."""
    # The compounds whose arguments are being compared, and a chain of those to go back to.
    lefts: Compound = ()
    rights = lefts
    outer: Any = None
    position = size = visits = 0
    while True:
        while type(left) is Var and left.ref is not None:
            left = left.ref
        while type(right) is Var and right.ref is not None:
            right = right.ref
        kind = type(left)
        if left is right:
            pass
        elif kind is type(right) and (kind is int or kind is str):
            if left != right:
                return -1 if left < right else 1
        elif kind is Var and type(right) is Var:
            return -1 if serial(left) < serial(right) else 1
        elif kind is not tuple or type(right) is not tuple:
            if (one := _principal(left)) != (other := _principal(right)):
                return -1 if one < other else 1
        elif len(left) != len(right):
            return -1 if len(left) < len(right) else 1
        elif left[0] != right[0]:
            return -1 if left[0] < right[0] else 1
        else:
            visits += 1
            if visits == LONG_WALK:
                met: set[int] = set()
            if visits < LONG_WALK or (pair := id(left) << 64 | id(right)) not in met:
                if visits >= LONG_WALK:
                    met.add(pair)
                if position < size:
                    outer = lefts, rights, position, size, outer
                lefts, rights, position, size = left, right, 1, len(left)
        if position == size:
            if outer is None:
                return 0
            lefts, rights, position, size, outer = outer
        left, right = lefts[position], rights[position]
        position += 1


def _principal(term: Term) -> Key:
    """The key of a dereferenced term, less its arguments."""
    if type(term) is str:
        return (_ATOM, term)
    if type(term) is tuple:
        return (_COMPOUND, len(term), term[0])
    if type(term) is Var:
        return (_VARIABLE, serial(term))
    if type(term) is PrologString:
        return (_STRING, term.text)
    if term != term:
        return (_NOT_A_NUMBER,)
    # Of equal numbers, -0.0 comes first, then any other float, and then the integer.
    return (_NUMBER, term, 1 if type(term) is int else 0 if term else -(str(term) == "-0.0"))


def _flatten(root: Term, numbering: dict[Var, int] | None) -> Key:
    flat: list[Any] = []
    pending = [root]
    checkpoint = 100 * LONG_WALK
    while pending:
        term = pending.pop()
        while type(term) is Var and term.ref is not None:
            term = term.ref
        if type(term) is str:
            flat += _ATOM, term
        elif type(term) is int:
            flat += _NUMBER, term, 1
        elif numbering is not None and type(term) is Var:
            flat += _VARIABLE, numbering.setdefault(term, len(numbering))
        elif type(term) is not tuple:
            flat += _principal(term)
        else:
            flat += _COMPOUND, len(term), term[0]
            pending += term[:0:-1]
            if len(flat) > checkpoint:
                if checkpoint == _LONGEST_KEY:
                    raise resource_error("memory", "the term is too large to sort or look up")
                if is_cyclic(root):
                    raise cyclic_term_error()
                checkpoint = _LONGEST_KEY
    return tuple(flat)
