"""Bounds on the time and memory that a query may take."""

import gc
import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from time import monotonic

from bayeslog.prolog.terms.errors import Thrown, resource_error
from bayeslog.prolog.terms.types import Term

BYTES_PER_CELL = 100

# A query cannot grow far in this time, and the first weighing imports a library.
_SECONDS_UNWEIGHED = 0.2
_SECONDS_BETWEEN_WEIGHINGS = 0.05
_WORTH_WEIGHING = 10_000_000


class TimeLimitExceeded(BaseException):
    """The time given to `Limits.time_limit` ran out. No catch/3 stops it."""


class TimeIsUp(Thrown):
    """The ball of call_with_time_limit/2, which is no fault of the goal that it interrupts."""


class Limits:
    """Watches the clock, and how far the process has grown since the query began."""

    def __init__(self, flags: Mapping[str, Term]) -> None:
        self._flags = flags
        self.deadline = math.inf
        # For each call_with_time_limit/2 that is running, outermost first: when its time is up,
        # and the soonest such time of it and those around it.
        self._alarms = [(math.inf, math.inf)]
        self._next_weighing = math.inf
        self._starting_size: int | None = None

    @contextmanager
    def running(self) -> Iterator[None]:
        """Wraps each stretch of running. A query inside another shares its allowance."""
        if self._next_weighing != math.inf:
            yield
            return
        self._starting_size = None
        try:
            self._next_weighing = monotonic() + _SECONDS_UNWEIGHED
            with collector_paused():
                yield
        finally:
            self._next_weighing = math.inf

    @contextmanager
    def time_limit(self, seconds: float) -> Iterator[None]:
        """Raise TimeLimitExceeded from whatever still runs after this long."""
        outer = self.deadline
        try:
            self.deadline = min(outer, monotonic() + seconds)
            yield
        finally:
            self.deadline = outer

    def set_alarm(self, seconds: float) -> None:
        """Throw `time_limit_exceeded` after this long, once, unless `clear_alarm` comes first."""
        self._add_alarm(monotonic() + seconds)

    def clear_alarm(self) -> None:
        """Remove the newest alarm."""
        self._alarms.pop()

    def check(self) -> None:
        """Called every so often by anything that may run for long."""
        now = monotonic()
        if now > self.deadline:
            raise TimeLimitExceeded
        if now > self._alarms[-1][1]:
            self._ring()
        if now > self._next_weighing:
            self._next_weighing = now + _SECONDS_BETWEEN_WEIGHINGS
            self._weigh(0)

    def reserve(self, size: int) -> None:
        """Called before building something of about `size` bytes, to refuse it if it cannot fit."""
        if size > _WORTH_WEIGHING:
            self._weigh(size)

    def _add_alarm(self, due: float) -> None:
        self._alarms.append((due, min(due, self._alarms[-1][1])))

    def _ring(self) -> None:
        times = [due for due, _ in self._alarms[1:]]
        times[times.index(min(times))] = math.inf
        del self._alarms[1:]
        for due in times:
            self._add_alarm(due)
        raise TimeIsUp("time_limit_exceeded")

    def _weigh(self, wanted: int) -> None:
        room = self._flags["stack_limit"] - wanted
        if room < 0:
            raise MemoryError
        if self._growth() > room:
            gc.collect()
            if self._growth() > 0.9 * room:
                raise MemoryError

    def _growth(self) -> int:
        import psutil

        size = psutil.Process().memory_info().rss
        if self._starting_size is None:
            self._starting_size = size
        return size - self._starting_size


@contextmanager
def collector_paused() -> Iterator[None]:
    """Terms hardly ever form cycles, and Python's search for them slows the building of one."""
    if not gc.isenabled():
        yield
        return
    try:
        gc.disable()
        yield
    finally:
        gc.enable()


def out_of_memory(indicator: Term) -> Thrown:
    """The error for a query past its memory, naming the predicate that ran, if it is known."""
    error = resource_error(
        "memory",
        "look for recursion that never ends or a term that grows without bound;"
        " if the program is right, raise the flag stack_limit",
    )
    if indicator is not None:
        error.name_culprit(*indicator[1:])
    return error
