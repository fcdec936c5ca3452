"""When a compiled rule must end its step half way, and how it then goes on.

A binding may wake a goal, which has to run before the rule's next one. And a name may come to mean
another predicate, or the debugger may start, after which the interpreter takes the goals concerned.
"""

from itertools import dropwhile
from typing import Final, NamedTuple

from bayeslog.prolog.compiler.goals import Call, Either, Goal, Goals, If, Inline, in_order
from bayeslog.prolog.database.predicate import Scope
from bayeslog.prolog.machine.interpreter import solve
from bayeslog.prolog.machine.machine import Machine, Step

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
