"""When a compiled rule must end its step half way, and how it then goes on.

A binding may wake a goal, which has to run before the rule's next one. And a name may come to mean
another predicate, or the debugger may start, after which the interpreter takes the goals concerned.
Inside a limit on depth or inferences, each goal first tells the meter of itself.
"""

from functools import partial
from itertools import dropwhile
from typing import Final, NamedTuple

from bayeslog.prolog.compiler.frame import Frame
from bayeslog.prolog.compiler.goals import Call, Either, Goal, Goals, If, Inline, in_order
from bayeslog.prolog.database.predicate import Predicate, Scope
from bayeslog.prolog.machine.interpreter import solve
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.terms.types import Var, fresh, parts

# The first line of a watched function, and its test for a binding that wakes something.
START_WATCHING: Final = "start = len(m.trail)"
ANY_WOKEN: Final = "len(m.trail) > start and m.attributes.any_bound(m.trail, start)"


class _HandOver(NamedTuple):
    """Stands for a predicate whose one argument is a goal to look up and run."""

    scope: Scope

    def entry(self, step: Step, m: Machine) -> Step | None:
        _, goal, then = step
        return solve((solve, goal, self.scope, len(m.choices), None, then), m)


def interpreted(goals: Goals, everything: bool) -> Goals:
    """The goals, with the redefinable ones or all of them left to the interpreter."""
    return tuple(_interpreted(goal, everything) for goal in goals)


def _interpreted(goal: Goal, everything: bool) -> Goal:
    origin = getattr(goal, "origin", None)
    if origin and (everything or origin.is_redefinable):
        return Call(_HandOver(origin.scope), (origin.goal,))
    if isinstance(goal, Either):
        return Either(*(interpreted(branch, everything) for branch in goal))
    if isinstance(goal, If):
        condition, then, otherwise = (interpreted(part, everything) for part in goal[:3])
        return goal._replace(condition=condition, then=then, otherwise=otherwise)
    return goal


def metered(goals: Goals, is_last: bool = True) -> Goals:
    """The goals, each telling the meter of itself or else left to the interpreter, which does."""
    return tuple(
        each
        for position, goal in enumerate(goals, 1)
        for each in _metered(goal, is_last and position == len(goals))
    )


def _metered(goal: Goal, is_last: bool) -> Goals:
    if not (origin := getattr(goal, "origin", None)):
        if isinstance(goal, Either):
            return (Either(*(metered(branch, is_last) for branch in goal)),)
        if isinstance(goal, If):
            then, otherwise = (metered(branch, is_last) for branch in goal[1:3])
            return (If(metered(goal.condition, False), then, otherwise, *goal[3:]),)
        return (goal,)
    name, *args = parts(origin.goal)
    predicate, depth = origin.scope[name, len(args)], fresh()
    enter = Inline(partial(_tell_meter, predicate), (depth,), "meter", is_pure=False)
    if not origin.is_redefinable:
        if isinstance(goal, Inline) and goal.name:
            return enter, goal._replace(origin=None)
        if isinstance(goal, Call) and goal.predicate is predicate and not predicate.builtin:
            # After a last call, the caller sets the depth anyway.
            leave = () if is_last else (Inline(_return_to, (depth,), "meter", is_pure=False),)
            return enter, goal._replace(origin=None), *leave
    return (_interpreted(goal, everything=True),)


def _tell_meter(predicate: Predicate, frame: Frame, depth: Var) -> None:
    enter = f"m.engine.meter.enter(m, {frame.constant(predicate)}) if m.engine.meter else 0"
    frame.values[depth] = frame.assign(enter)
    frame.require(f"{frame.values[depth]} is not None")


def _return_to(frame: Frame, depth: Var) -> None:
    frame.code.line(f"if m.engine.meter: m.engine.meter.leave(m, {frame.values[depth]})")


def is_redefinable(goals: Goals) -> bool:
    """Whether any of the goals names a predicate that the program may yet replace."""
    return any(map(_is_redefinable, in_order(goals)))


def has_effects(goals: Goals) -> bool:
    """Whether a built-in that is called in line might define a predicate."""
    return not all(map(_is_harmless, in_order(goals)))


def may_redefine_itself(goals: Goals) -> bool:
    """Whether a goal with effects comes before a redefinable one."""
    from_first_effect = list(dropwhile(_is_harmless, in_order(goals)))
    return any(map(_is_redefinable, from_first_effect[1:]))


def is_test(goal: Goal) -> bool:
    """Whether a goal runs in line and never binds a variable."""
    if isinstance(goal, If):
        return all(map(is_test, goal.condition + goal.then + goal.otherwise))
    return isinstance(goal, Inline) and goal.is_test


def binds_only_last(goals: Goals) -> bool:
    """Whether, on each way through these goals in line, only the last may bind a variable."""
    if not all(map(is_test, goals[:-1])):
        return False
    if goals and isinstance(last := goals[-1], If):
        branches = last.then, last.otherwise
        return all(map(is_test, last.condition)) and all(map(binds_only_last, branches))
    return True


def _is_redefinable(goal: Goal) -> bool:
    origin = getattr(goal, "origin", None)
    return origin is not None and origin.is_redefinable


def _is_harmless(goal: Goal) -> bool:
    return not isinstance(goal, Inline) or goal.is_pure
