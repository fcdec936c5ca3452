"""Searching to a limited depth, or with a limited number of inferences."""

import math

from bayeslog.prolog.database.bodies import CONNECTIVES, unqualified
from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import Integer, Natural
from bayeslog.prolog.library.control.meter import (
    INFERENCE_LIMIT_EXCEEDED,
    Bounds,
    DepthLimit,
    InferenceLimit,
    Meter,
)
from bayeslog.prolog.machine.interpreter import call_later
from bayeslog.prolog.machine.machine import Machine, Step, unify_step
from bayeslog.prolog.terms.types import Term, parts


@builtin("call_with_depth_limit(:Goal, +Limit, -Result) is nondet")
def call_with_depth_limit(
    m: Machine, goal: Term, limit: Integer, result: Term, *, then: Step
) -> Step:
    """Runs Goal, but fails each call that is nested more than Limit deep. Result is the greatest
    depth tried since the last solution, or `depth_limit_exceeded` if the search ends after such a
    failure.

    ?- assertz((forever :- forever)), call_with_depth_limit(forever, 10, Result).
    Result = depth_limit_exceeded
    """
    # Several goals are a level of their own, as they would be in a clause.
    depth = int(parts(unqualified(goal))[0] in CONNECTIVES)
    meter, levels = m.engine.part(Meter), DepthLimit(limit, depth)
    outer = meter.limits
    m.push(_end_of_search, levels, result, then)
    meter.apply(m, Bounds(outer.inferences, levels))
    report = (_report_depth, len(m.choices), meter, outer, levels, result, then)
    return (call_later, goal, report)


def _report_depth(step: Step, m: Machine) -> Step:
    _, height, meter, outer, levels, result, then = step
    if len(m.choices) == height:
        m.choices.pop()
    deepest, levels.deepest = levels.deepest, 0
    return (meter.leave_limit, outer, (unify_step, result, max(1, deepest), then))


def _end_of_search(choice: Step, m: Machine) -> Step | None:
    _, _, levels, result, then = choice
    is_exceeded = levels.deepest > levels.limit
    return then if is_exceeded and m.unify(result, "depth_limit_exceeded") else None


@builtin("call_with_inference_limit(:Goal, +Limit, -Result) is nondet")
def call_with_inference_limit(
    m: Machine, goal: Term, limit: Natural, result: Term, *, then: Step
) -> Step:
    """Runs Goal, with at most Limit calls for each solution. Result is `!` for its last solution,
    `true` if there may be more, or `inference_limit_exceeded`.

    ?- call_with_inference_limit((repeat, fail), 1000, Result).
    Result = inference_limit_exceeded
    """
    meter, inferences = m.engine.part(Meter), InferenceLimit()
    outer = meter.limits
    allowance = (meter, inferences, limit, outer.inferences)
    _renew(*allowance)
    report = (_report_choices, len(m.choices), allowance, result, then)
    excess = (unify_step, result, INFERENCE_LIMIT_EXCEEDED, then)
    leave = m.catching(INFERENCE_LIMIT_EXCEEDED, excess, (meter.leave_limit, outer, report))
    meter.apply(m, Bounds(inferences, outer.levels))
    return (call_later, goal, leave)


def _renew(meter: Meter, own: InferenceLimit, limit: int, outer: InferenceLimit | None) -> None:
    own.last = min(meter.inferences + limit, outer.last if outer else math.inf)


def _report_choices(step: Step, m: Machine) -> Step | None:
    _, height, allowance, result, then = step
    if is_open := len(m.choices) > height:
        m.push(_renew_and_redo, allowance)
    return then if m.unify(result, "true" if is_open else "!") else None


def _renew_and_redo(choice: Step, m: Machine) -> None:
    _renew(*choice[2])
