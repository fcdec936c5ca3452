"""What a running query must do every so often: check its limits and tidy its trail."""

import sys
from collections.abc import Iterator
from itertools import chain
from typing import Final

from bayeslog.prolog.database.predicate import GiveUp
from bayeslog.prolog.machine.limits import Limits
from bayeslog.prolog.terms.types import fresh
from bayeslog.prolog.terms.unify import Trail, Undo

_LONG_TRAIL: Final = 20_000
_LAPS_BETWEEN_CHECKS: Final = (None,) * 20_000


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
        """For loops outside the machine to count by. It is endless until a check raises."""
        return chain.from_iterable(iter(self._more_laps, None))

    def _more_laps(self) -> tuple[None, ...]:
        # Such code holds marks in its locals, so only the machine can sweep.
        if len(self._trail) > self._sweep_at + 2 * _LONG_TRAIL:
            raise GiveUp
        self._limits.check()
        return _LAPS_BETWEEN_CHECKS

    def _sweep(self, start: int) -> None:
        """Forget the bindings of variables that only the trail still holds.

        This keeps a deterministic loop in constant memory, at no cost to making a binding.
        """
        trail, holders = self._trail, sys.getrefcount
        recent = [None, *reversed(trail[start:]), fresh()]
        del trail[start:]
        try:
            entry = recent.pop()
            unshared = holders(entry)
            # Oldest first: freeing a variable lets go of the newer ones in its value.
            while entry := recent.pop():
                if holders(entry) > unshared or type(entry) is Undo:
                    trail.append(entry)
        finally:
            trail += recent[:0:-1]
        self._sweep_at = len(trail) + max(_LONG_TRAIL, 7 * (len(trail) - start))
