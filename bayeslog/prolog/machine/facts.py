"""Unifying a goal with a ground fact, without handing out terms through which setarg/3 could
change the fact.

A busy fact gets code for its shape, which is how its compounds nest. That code takes the constants
from the fact, so one function serves a whole table. A flat fact, which holds no compound, gets its
code at once.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import count
from typing import Any, Final, TypeAlias

from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.terms.sharing import MOST_COMPOUNDS_BUILT, instance, share
from bayeslog.prolog.terms.types import Compound, Var, is_same_float
from bayeslog.prolog.terms.unify import Trail, unify_compounds

# A compound's shape has that of each of its items, its name included. A constant's is None.
_Shape: TypeAlias = "tuple[_Shape, ...] | None"

USES_WORTH_CODE = 100
_MOST_SHAPES: Final = 1000
_WIDEST: Final = 64
# Each level that is matched in line repeats the code that builds the levels below it.
_DEEPEST_MATCH: Final = 2

_uses_by_shape: Final[Counter[_Shape]] = Counter()


def unify_with_row(row: Clause, goal: Compound, trail: Trail) -> bool:
    """The terms of a row of data are shared, however small."""
    return _unify_and_hand_out(row.head, goal, trail, share)


def unify_with_fact(fact: Clause, goal: Compound, trail: Trail) -> bool:
    """For a fact that has no `matcher` yet. That takes the same arguments."""
    head = fact.head
    if len(head) <= _WIDEST and tuple not in map(type, head):
        fact.matcher = matcher = flat_matcher(len(head))
        return matcher(fact, goal, trail)
    fact.uses = uses = fact.uses + 1
    if uses > 1 and uses.bit_count() == 1:
        fact.matcher = _matcher_if_busy(head, uses)
    return _unify_and_hand_out(head, goal, trail, instance)


def _unify_and_hand_out(
    head: Compound, goal: Compound, trail: Trail, hand_out: Callable[[Compound], Compound]
) -> bool:
    mark = len(trail)
    if not unify_compounds(head, goal, trail):
        return False
    for var in trail[mark:]:
        if type(var.ref) is tuple:
            var.ref = hand_out(var.ref)
    return True


def _matcher_if_busy(head: Compound, uses: int) -> Callable[..., bool] | None:
    try:
        shape = _shape_of(head, iter(range(MOST_COMPOUNDS_BUILT)))
    except StopIteration:
        return None
    if len(_uses_by_shape) > _MOST_SHAPES:
        _uses_by_shape.clear()
    _uses_by_shape[shape] += uses
    return _matcher_for(shape) if _uses_by_shape[shape] >= USES_WORTH_CODE else None


def _shape_of(term: Compound, allowance: Iterator[int]) -> _Shape:
    """Raises StopIteration for a term that is too large."""
    next(allowance)
    if len(term) > _WIDEST:
        raise StopIteration
    if tuple not in map(type, term):
        return (None,) * len(term)
    return tuple([_shape_of(arg, allowance) if type(arg) is tuple else None for arg in term])


@cache
def flat_matcher(size: int) -> Callable[..., bool]:
    """The matcher of every fact of this length that holds no compound."""
    return _matcher_for((None,) * size)


@lru_cache(_MOST_SHAPES)
def _matcher_for(shape: tuple[_Shape, ...]) -> Callable[..., bool]:
    writer = _MatcherWriter()
    writer.match_arguments(shape, "fact.head", "goal", indent=1, depth=0)
    namespace: dict[str, Any] = {
        "Var": Var,
        "is_same_float": is_same_float,
        "unify_compounds": unify_compounds,
    }
    exec("\n".join(["def matcher(fact, goal, trail):", *writer.lines, " return True"]), namespace)
    return namespace["matcher"]  # type: ignore[no-any-return]


class _MatcherWriter:
    """`own` names a part of the fact, and `given` the goal's term in the same place."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._numbers = count()

    def match_arguments(
        self, shape: tuple[_Shape, ...], own: str, given: str, indent: int, depth: int
    ) -> None:
        parts = zip(
            shape, self._unpack(shape, own, indent), self._unpack(shape, given, indent), strict=True
        )
        for part in list(parts)[1:]:
            self._match(*part, indent, depth)

    def _match(self, shape: _Shape, own: str, given: str, indent: int, depth: int) -> None:
        self._line(indent, f"while type({given}) is Var:")
        self._line(indent + 1, f"if {given}.ref is None:")
        self._line(indent + 2, f"{given}.ref = {self._rebuilt(shape, own, indent + 2)}")
        self._line(indent + 2, f"trail.append({given})")
        self._line(indent + 2, "break")
        self._line(indent + 1, f"{given} = {given}.ref")
        self._line(indent, "else:")
        indent += 1
        if shape is None:
            is_same = f"is_same_float({own}, {given}) if type({own}) is float else {own} == {given}"
            is_equal = f"type({own}) is type({given}) and ({is_same})"
            self._require(indent, f"{own} is {given} or {is_equal}")
            return
        functor = f"{given}[0] == {own}[0] and len({given}) == {len(shape)}"
        self._require(indent, f"type({given}) is tuple and {functor}")
        if depth < _DEEPEST_MATCH:
            self.match_arguments(shape, own, given, indent, depth + 1)
        else:
            rebuilt = self._rebuilt(shape, own, indent)
            self._require(indent, f"unify_compounds({rebuilt}, {given}, trail)")

    def _rebuilt(self, shape: _Shape, own: str, indent: int) -> str:
        """An expression for a copy."""
        if shape is None:
            return own
        parts = zip(shape, self._unpack(shape, own, indent), strict=True)
        return f"({''.join(f'{self._rebuilt(*part, indent)}, ' for part in parts)})"

    def _unpack(self, shape: tuple[_Shape, ...], compound: str, indent: int) -> list[str]:
        names = [f"t{next(self._numbers)}" for _ in shape]
        self._line(indent, f"{', '.join(names)}, = {compound}")
        return names

    def _require(self, indent: int, condition: str) -> None:
        self._line(indent, f"if not ({condition}): return False")

    def _line(self, indent: int, text: str) -> None:
        self.lines.append(" " * indent + text)
