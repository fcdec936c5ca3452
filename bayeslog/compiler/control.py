"""Code for a clause body: calls and their continuations, branches and cuts."""

from collections.abc import Callable
from typing import Final

from bayeslog.compiler.frame import Frame, as_tuple
from bayeslog.compiler.goals import (
    FAIL,
    Call,
    Cut,
    Either,
    Goal,
    Goals,
    If,
    Inline,
    SoftCut,
    is_inline,
    variables_in,
)
from bayeslog.compiler.unification import expression
from bayeslog.terms.types import Var, fresh

_MOST_GOALS_TO_REPEAT: Final = 3

# Writes a call as a jump if it can, given its arguments and continuation, and says whether it did.
Jump = Callable[[Frame, Call, list[str], str], bool]


def write_inline(frame: Frame, goals: Goals, needed: list[Var]) -> None:
    """Goals for which `is_inline` holds. The code after them uses the variables in `needed`."""
    for position, goal in enumerate(goals):
        if isinstance(goal, Inline):
            goal.expand(frame, *goal.args)
        elif isinstance(goal, If):
            _write_inline_if(frame, goal, [*variables_in(goals[position + 1 :]), *needed])


def _write_inline_if(frame: Frame, goal: If, needed: list[Var]) -> None:
    results = [var for var in variables_in([goal]) if var in needed]
    frame.prepare_to_bind()
    holds = frame.assign("False")
    with frame.attempting(holds) as tested:
        write_inline(tested, goal.condition, [*variables_in(goal.then), *needed])
        frame.code.line(f"{holds} = True")
    with frame.branches(results) as branch:
        with branch(f"if {holds}:", tested) as inner:
            write_inline(inner, goal.then, needed)
        with branch("else:", frame) as inner:
            write_inline(inner, goal.otherwise, needed)


class BodyWriter:
    def __init__(self, jump: Jump, is_watched: bool) -> None:
        self._jump = jump
        self._is_watched = is_watched

    def write(self, frame: Frame, goals: Goals, then: Var) -> None:
        """Run the goals and go on to the step in `then`. Every path ends in a return or a jump."""
        for position, goal in enumerate(goals):
            rest = goals[position + 1 :]
            if goal is FAIL:
                frame.code.line("return None")
                return None
            if isinstance(goal, Cut):
                height = frame.values[goal.height]
                frame.code.line(f"del m.choices[{height}:]")
                frame.code.line(f"if m.cleanups: m.cut({height})")
                frame.forget_unbound()
            elif isinstance(goal, SoftCut):
                frame.code.line(f"m.soft_cut({frame.values[goal.height]})")
            elif isinstance(goal, Call):
                self._call(frame, goal, rest, then)
                return
            elif isinstance(goal, Inline) or (
                is_inline(goal) and not _is_cheap_to_split(goal, rest)
            ):
                write_inline(frame, (goal,), variables_in(rest) if isinstance(goal, If) else [])
            else:
                self._branch(frame, goal, rest, then)
                return
        frame.code.line(f"return {frame.values[then]}")

    def _call(self, frame: Frame, goal: Call, rest: Goals, then: Var) -> None:
        args = [expression(frame, arg) for arg in goal.args]
        following = self._later(frame, rest, then, is_choice=False) if rest else frame.values[then]
        if self._is_watched:
            following = f"settled({following})"
        if not self._jump(frame, goal, args, following):
            entry = f"{frame.constant(goal.predicate)}.entry"
            frame.code.line(f"return {as_tuple([entry, *args, following])}")

    def _later(self, frame: Frame, goals: Goals, then: Var, is_choice: bool) -> str:
        """An expression for the step that runs these goals, in a function of their own."""
        step, resumed = frame.resumption([*variables_in(goals), then], is_choice)
        self.write(resumed, goals, then)
        return step

    def _branch(self, frame: Frame, goal: Either | If, rest: Goals, then: Var) -> None:
        if not _is_cheap_to_split(goal, rest):
            inside = variables_in([goal])
            for var in variables_in(rest):
                if var in inside and var not in frame.values:
                    frame.new_variable(var)
            step = self._later(frame, rest, then, is_choice=False)
            rest, then = (), fresh()
            frame.values[then] = frame.assign(step)

        if isinstance(goal, Either):
            self._push(frame, goal.second + rest, then)
            self.write(frame, goal.first + rest, then)
        elif all(map(is_inline, goal.condition)):
            with frame.attempting() as tested:
                write_inline(tested, goal.condition, variables_in(goal.then + rest))
                tested.attempt = None
                self.write(tested, goal.then + rest, then)
            self.write(frame, goal.otherwise + rest, then)
        else:
            height = fresh()
            frame.values[height] = frame.assign("len(m.choices)")
            self._push(frame, goal.otherwise + rest, then)
            if goal.local_height in variables_in(goal.condition):
                frame.values[goal.local_height] = frame.assign("len(m.choices)")
            commit = SoftCut(height) if goal.is_soft else Cut(height)
            self.write(frame, (*goal.condition, commit, *goal.then, *rest), then)

    def _push(self, frame: Frame, goals: Goals, then: Var) -> None:
        frame.code.line(f"m.choices.append({self._later(frame, goals, then, is_choice=True)})")


def _is_cheap_to_split(goal: Goal, rest: Goals) -> bool:
    """Whether to write `rest` again in each branch of the goal, which saves joining them."""
    if len(rest) <= _MOST_GOALS_TO_REPEAT and not any(isinstance(g, Either | If) for g in rest):
        return True
    return not is_inline(goal) and _ways_out((goal,)) <= 1


def _ways_out(goals: Goals) -> int:
    ways = 1
    for goal in goals:
        if goal is FAIL:
            return 0
        if isinstance(goal, Either):
            ways *= _ways_out(goal.first) + _ways_out(goal.second)
        elif isinstance(goal, If):
            ways *= _ways_out(goal.condition + goal.then) + _ways_out(goal.otherwise)
    return ways
