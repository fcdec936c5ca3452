"""Runs a goal straight from its term: queries, meta-calls, and clauses not worth compiling."""

from typing import TypeAlias

from bayeslog.prolog.database.bodies import CONNECTIVES, as_body, with_arguments
from bayeslog.prolog.database.modules import Module
from bayeslog.prolog.database.predicate import Scope
from bayeslog.prolog.machine.busy_goals import BusyGoal, MetaCalls
from bayeslog.prolog.machine.machine import Machine, Step, cut
from bayeslog.prolog.terms.errors import instantiation_error
from bayeslog.prolog.terms.traverse import copy
from bayeslog.prolog.terms.types import Compound, Term, Var, deref

_CONTROL = CONNECTIVES | {":"}
# Compiling a goal costs about as much as interpreting it this many times.
VISITS_WORTH_COMPILING = 500

# By the id of each part of a body that follows a comma, how often it has been reached.
Visits: TypeAlias = dict[int, int | BusyGoal]


def call(m: Machine, goal: Term, then: Step, scope: Scope | None = None) -> Step:
    """The step that runs `goal` as call/1 does, in the user's scope unless another is given."""
    database = m.engine.database
    if scope is None:
        scope = database.user
    while type(goal) is Var:
        if (goal := goal.ref) is None:
            raise instantiation_error()
    if type(goal) is tuple and not m.engine.is_traced:
        if goal[0] == ":" and len(goal) == 3:
            _, name, inner = goal
            if type(name) is str and name in database.modules and type(inner) is tuple:
                scope, goal = database.modules[name], inner
        if goal[0] not in _CONTROL:
            return (scope[goal[0], len(goal) - 1].entry, *goal[1:], then)
        if step := m.engine.part(MetaCalls).step(m, goal, scope, then):
            return step
    return (solve, as_body(goal), scope, len(m.choices), None, then)


def call_closure(
    m: Machine, closure: Term, extra: Compound, then: Step, module: Module | None = None
) -> Step:
    """The step for call/N: `call`, with more arguments."""
    if not extra:
        return call(m, closure, then, module)
    engine = m.engine
    while type(closure) is Var and closure.ref is not None:
        closure = closure.ref
    if module is None:
        module = engine.database.user
    if not engine.is_traced:
        if type(closure) is tuple and closure[0] == ":" and len(closure) == 3:
            _, name, inner = closure
            if type(name) is str and name in engine.database.modules:
                module = engine.database.modules[name]
                closure = deref(inner) if type(inner) is Var else inner
        if type(closure) is str:
            return (module[closure, len(extra)].entry, *extra, then)
        if type(closure) is tuple and closure[0] != ":":
            args = closure[1:] + extra
            return (module[closure[0], len(args)].entry, *args, then)
    return call(m, with_arguments(closure, extra), then, module)


def call_later(step: Step, m: Machine) -> Step:
    """The step `(call_later, goal, then)`, for a goal whose turn has not yet come."""
    return call(m, step[1], step[2])


def solve(step: Step, m: Machine, visits: Visits | None = None) -> Step | None:
    """The step `(solve, body, scope, height, renamed, then)`. A cut keeps `height` choice points.

    For the body of a stored clause, `renamed` holds this call's variables, and each goal is copied
    when it is reached. As in compiled code, its terms are then new each time that it runs.
    """
    _, goal, scope, height, renamed, then = step
    while type(goal) is tuple and goal[0] in _CONTROL and len(goal) == 3:
        connective, goal, right = goal
        if connective == ",":
            if visits is None:
                visits = {}
            then = (solve_rest, visits, (solve, right, scope, height, renamed, then))
            continue
        if connective == ":":
            if renamed is not None:
                goal, right, renamed = copy(goal, renamed), copy(right, renamed), None
            scope, visits = m.engine.database.module(goal), None
            if type(right) is Var:
                return call(m, right, then, scope)
            goal = as_body(right)
            continue
        otherwise = None
        if connective == ";":
            otherwise = right
            if type(goal) is tuple and goal[0] in ("->", "*->") and len(goal) == 3:
                connective, goal, right = goal
        m.choices.append((_solve_otherwise, len(m.trail), otherwise, scope, height, renamed, then))
        if connective != ";":
            commit = cut if connective == "->" else _soft_cut
            then = (commit, len(m.choices) - 1, (solve, right, scope, height, renamed, then))
            height = len(m.choices)

    if type(goal) is str:
        if goal == "!":
            m.cut(height)
            return then  # type: ignore[no-any-return]
        goal = (goal,)
    elif renamed is not None:
        goal = copy(goal, renamed)
    predicate = scope[goal[0], len(goal) - 1]
    if (engine := m.engine).is_traced:
        if engine.meter and (then := engine.meter.around(m, predicate, then)) is None:
            return None
        if engine.debugger and scope is not engine.database.library:
            return engine.debugger(m, predicate, goal[1:], then)
    return (predicate.entry, *goal[1:], then)


def solve_rest(step: Step, m: Machine) -> Step | None:
    """The step `(solve_rest, visits, solving)`. A goal that it keeps coming to is compiled."""
    _, visits, rest = step
    _, goal, scope, height, renamed, then = rest
    if type(goal) is tuple:
        seen = visits.get(key := id(goal), 0)
        if type(seen) is not int:
            if seen.rest is not None:
                then = (solve_rest, visits, (solve, seen.rest, scope, height, renamed, then))
            return seen.step(m, height, renamed, then) or solve(rest, m, visits)
        if seen >= VISITS_WORTH_COMPILING:
            visits[key] = BusyGoal(goal, scope, is_stored=renamed is not None)
            return step
        visits[key] = seen + 1
    return solve(rest, m, visits)


def _soft_cut(step: Step, m: Machine) -> Step:
    m.soft_cut(step[1])
    return step[2]  # type: ignore[no-any-return]


def _solve_otherwise(choice: Step, m: Machine) -> Step | None:
    """The choice point holds the rest of a `solve` step, with None if there is no else branch."""
    return None if choice[2] is None else solve(choice[1:], m)
