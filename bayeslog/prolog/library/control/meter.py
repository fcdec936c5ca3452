"""Counts inferences and the depth of calls. Goals run slowly while it does, so it does so only
inside a limit, or once the program has asked for the count.
"""

import math
from dataclasses import dataclass
from typing import Final, NamedTuple

from bayeslog.prolog.database.declarations import Signature
from bayeslog.prolog.database.predicate import Predicate
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.terms.errors import Thrown
from bayeslog.prolog.terms.unify import Undo

INFERENCE_LIMIT_EXCEEDED: Final = "inference_limit_exceeded"

# SWI-Prolog compiles these into the clause, so they are neither inferences nor levels.
_FREE: Final = frozenset(
    {"true", "fail", "false", "=", "==", "\\+", "call", ":", "var", "nonvar", "$occurs_check"}
)


@dataclass
class DepthLimit:
    limit: int
    # How many calls are running, and the most that have been.
    depth: int
    deepest: int = 0


class _DepthChange(Undo):
    """Making one changes the depth, and backtracking changes it back."""

    __slots__ = ("_before", "_levels")

    def __init__(self, levels: DepthLimit, depth: int) -> None:
        self._levels, self._before, levels.depth = levels, levels.depth, depth

    def run(self) -> None:
        self._levels.depth = self._before

    def place(self) -> int:
        return id(self._levels)

    def is_needless(self, oldest: Undo) -> bool:
        return self._levels.depth == self._before


def _return_to_depth(step: Step, m: Machine) -> Step:
    _, levels, depth, then = step
    m.trail.append(_DepthChange(levels, depth))
    return then  # type: ignore[no-any-return]


def _makes_own_solutions(signature: Signature) -> bool:
    return signature.is_nondeterministic and not signature.goal_positions


@dataclass
class InferenceLimit:
    # The count past which to stop.
    last: float = math.inf


class Bounds(NamedTuple):
    """The limits that hold for the goal that is running."""

    inferences: InferenceLimit | None = None
    levels: DepthLimit | None = None
    # Whether each goal must be looked up and run by the interpreter.
    interprets: bool = False


_NO_LIMITS: Final = Bounds(interprets=True)


class _BoundsChange(Undo):
    """Brings back the limits that were in force when it was made."""

    __slots__ = ("_before", "_meter")

    def __init__(self, meter: "Meter") -> None:
        self._meter, self._before = meter, meter.limits

    def run(self) -> None:
        self._meter.switch(self._before)

    def place(self) -> "Meter":
        return self._meter


class Meter:
    """Get a session's with `engine.part(Meter)`."""

    def __init__(self, engine: Engine) -> None:
        self.inferences = 0
        self.limits = _NO_LIMITS
        self._engine = engine
        self._always_counts = False

    def keep_counting(self) -> None:
        self._always_counts = True
        self.switch(self.limits)

    def interpret_from_here(self, m: Machine) -> None:
        """Have the interpreter look up each goal, until backtracking."""
        self.apply(m, self.limits._replace(interprets=True))

    def leave_limit(self, step: Step, m: Machine) -> Step:
        """The step `(leave_limit, outer, then)`, after which the machine changes loops.

        The limit's choice point should be gone by then, or the trail below it cannot be swept.
        """
        _, outer, then = step
        self.apply(m, outer)
        return then  # type: ignore[no-any-return]

    def apply(self, m: Machine, limits: Bounds) -> None:
        """Until backtracking."""
        m.trail.append(_BoundsChange(self))
        self.switch(limits)

    def switch(self, limits: Bounds) -> None:
        self.limits = limits
        is_needed = self._always_counts or limits is not _NO_LIMITS
        self._engine.set_meter(self if is_needed else None, limits.interprets)

    def enter(self, m: Machine, predicate: Predicate) -> int | None:
        """With `leave` and `around`, this makes it the engine's `MeterHook`."""
        builtin, (inferences, levels, _) = predicate.builtin, self.limits
        if builtin and predicate.name in _FREE:
            return 0
        self.inferences += 1
        if inferences:
            self._check_count(inferences)
        if levels is None:
            return 0
        depth = levels.depth
        if depth >= levels.deepest:
            levels.deepest = depth + 1
        if depth >= levels.limit:
            return None
        if not builtin or builtin.is_control:
            m.trail.append(_DepthChange(levels, depth + 1))
        return depth

    def leave(self, m: Machine, depth: int) -> None:
        if levels := self.limits.levels:
            m.trail.append(_DepthChange(levels, depth))

    def around(self, m: Machine, predicate: Predicate, then: Step) -> Step | None:
        if (depth := self.enter(m, predicate)) is None:
            return None
        builtin, levels = predicate.builtin, self.limits.levels
        is_level = not builtin or (builtin.is_control and predicate.name not in _FREE)
        # After a last call, the depth is about to be set anyway.
        if levels and is_level and then[0] is not _return_to_depth:
            then = (_return_to_depth, levels, depth, then)
        if builtin and _makes_own_solutions(builtin.signature):
            # Each further solution counts too, or `repeat, fail` would go on for ever.
            return (self._count_redo, [], then)
        return then

    def _check_count(self, limit: InferenceLimit | None) -> None:
        if limit and self.inferences > limit.last:
            limit.last = math.inf
            raise Thrown(INFERENCE_LIMIT_EXCEEDED)

    def _count_redo(self, step: Step, m: Machine) -> Step:
        _, earlier_exits, then = step
        if earlier_exits:
            self.inferences += 1
            self._check_count(self.limits.inferences)
        earlier_exits[:] = [True]
        return then  # type: ignore[no-any-return]
