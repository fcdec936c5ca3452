"""What a running query must do every so often: check its limits and tidy its trail."""

import sys
from collections.abc import Hashable, Iterator
from itertools import chain
from typing import Final

from bayeslog.prolog.machine.limits import Limits
from bayeslog.prolog.terms.types import Var, fresh
from bayeslog.prolog.terms.unify import Trail, Undo

_GENERATOR: Final = 0x20  # inspect.CO_GENERATOR, which is slow to import
_LONG_TRAIL: Final = 20_000
_LONGEST_UNSWEPT: Final = 400_000
_MOST_NESTED_SEARCHES: Final = 150
_LAPS_BETWEEN_CHECKS: Final = (None,) * 4000
_CALLS_BETWEEN_CHECKS: Final = (None,) * 100


class GiveUp(Exception):
    """Code that runs outside the machine cannot go on, and its goal must start again inside."""


class Housekeeper:
    __slots__ = ("_limits", "_sweep_at", "_trail")

    def __init__(self, limits: Limits, trail: Trail) -> None:
        self._limits = limits
        self._trail = trail
        self._sweep_at = len(trail) + _LONG_TRAIL

    def between_steps(self, newest_mark: int) -> None:
        if len(self._trail) > self._sweep_at:
            self._sweep(newest_mark)
        self._limits.check()

    def laps(self) -> Iterator[None]:
        """An endless iterator for direct functions to loop over, which checks the limits."""
        return chain.from_iterable(iter(self._more_laps, None))

    def calls(self) -> Iterator[None]:
        """As `laps`, for their calls to built-ins, each of which may take long or build much."""
        return chain.from_iterable(iter(self._more_calls, None))

    def _more_calls(self) -> tuple[None, ...]:
        self._limits.check()
        return _CALLS_BETWEEN_CHECKS

    def _more_laps(self) -> tuple[None, ...]:
        # A direct function remembers trail positions in Python locals, and a sweep would shift
        # them. So when the trail grows long it hands its goal back to the machine, which can sweep.
        if len(self._trail) > self._sweep_at + _LONGEST_UNSWEPT:
            raise GiveUp
        if _is_search_deep():
            raise GiveUp
        self._limits.check()
        return _LAPS_BETWEEN_CHECKS

    def _sweep(self, start: int) -> None:
        """Drop the trail entries whose undoing nothing could see.

        Only entries from `start` on are looked at, as choice points record positions below it.
        A deterministic loop thus runs in constant memory, at no cost to making a binding.
        """
        trail = self._trail
        self._drop_unreachable_variables(start)
        if not {Var}.issuperset(map(type, trail[start:])):
            trail[start:] = _without_needless_undos(trail[start:])
            self._drop_unreachable_variables(start)
        self._sweep_at = len(trail) + max(_LONG_TRAIL, 7 * (len(trail) - start))

    def _drop_unreachable_variables(self, start: int) -> None:
        """Python's reference counts tell which variables only the trail still holds."""
        trail, holders = self._trail, sys.getrefcount
        # Popped from the end: first a new variable, to learn the count of one that nothing else
        # holds, then the entries, and last a None that stops the loop.
        recent = [None, *reversed(trail[start:]), fresh()]
        del trail[start:]
        try:
            entry = recent.pop()
            unshared = holders(entry)
            # Oldest first: freeing a variable lets go of the newer ones in its value.
            while entry := recent.pop():
                if holders(entry) > unshared or type(entry) is not Var:
                    trail.append(entry)
        finally:
            trail += recent[:0:-1]


def _is_search_deep() -> bool:
    """Each solution passes through every generator on its way out, where a step takes one jump."""
    frame, generators = sys._getframe(), 0
    for _ in range(2 * _MOST_NESTED_SEARCHES):
        if frame.f_back is None:
            break
        frame = frame.f_back
        generators += bool(frame.f_code.co_flags & _GENERATOR)
    return generators > _MOST_NESTED_SEARCHES


def _without_needless_undos(entries: Trail) -> Trail:
    """For entries that backtracking will undo all together or not at all."""
    kept = []
    places: set[Hashable] = set()
    oldest: dict[type, Undo] = {}
    for entry in entries:
        if type(entry) is Var:
            kept.append(entry)
        elif (place := entry.place()) not in places:
            places.add(place)
            if not entry.is_needless(oldest.setdefault(type(entry), entry)):
                kept.append(entry)
    return kept
