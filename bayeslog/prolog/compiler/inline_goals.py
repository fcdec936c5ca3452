"""Code for goals that succeed once or fail without leaving the function."""

from bayeslog.prolog.compiler.branching import Branches, try_out
from bayeslog.prolog.compiler.frame import Frame
from bayeslog.prolog.compiler.goals import Goals, If, Inline, variables_in, ways_out
from bayeslog.prolog.terms.types import Var


def write_inline(frame: Frame, goals: Goals, needed: list[Var]) -> None:
    """Goals for which `is_inline` holds. The code after them uses the variables in `needed`."""
    for position, goal in enumerate(goals):
        if isinstance(goal, Inline):
            goal.expand(frame, *goal.args)
        elif isinstance(goal, If):
            _write_inline_if(frame, goal, [*variables_in(goals[position + 1 :]), *needed])


def _write_inline_if(frame: Frame, goal: If, needed: list[Var]) -> None:
    # A negation or a findall/3 leaves no value in the variables of its goal.
    needed_then = needed if ways_out(goal.condition + goal.then) else []
    results = [var for var in variables_in(goal.condition + goal.then) if var in needed_then]
    results += (var for var in variables_in(goal.otherwise) if var in needed and var not in results)
    used_later = [*variables_in(goal.then), *needed_then]
    holds, tested = try_out(frame, lambda tried: write_inline(tried, goal.condition, used_later))
    if holds == "(False)":
        write_inline(frame, goal.otherwise, needed)
        return
    branches = Branches(frame, results)
    with branches.branch(f"if {holds}:", tested) as inner:
        write_inline(inner, goal.then, needed)
    with branches.branch("else:", frame) as inner:
        write_inline(inner, goal.otherwise, needed)
    branches.join()
