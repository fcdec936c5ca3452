"""Code for a clause body: calls and their continuations, branches and cuts."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from bayeslog.prolog.compiler.direct.shortcuts import Plan, Shortcuts
from bayeslog.prolog.compiler.frame import Frame, as_tuple
from bayeslog.prolog.compiler.goals import (
    FAIL,
    Call,
    Cut,
    Either,
    Goal,
    Goals,
    If,
    Inline,
    SoftCut,
    is_cheap_to_repeat,
    is_inline,
    is_meta_call,
    variables_in,
    ways_out,
)
from bayeslog.prolog.compiler.inline import list_bag
from bayeslog.prolog.compiler.inline_goals import write_inline
from bayeslog.prolog.compiler.interruptions import (
    ANY_WOKEN,
    START_WATCHING,
    binds_only_last,
    has_effects,
    interpreted,
    is_redefinable,
    is_test,
    may_redefine_itself,
    metered,
)
from bayeslog.prolog.compiler.source import Function, TooComplex
from bayeslog.prolog.compiler.unification import expression
from bayeslog.prolog.database.modules import Relay
from bayeslog.prolog.database.predicate import Predicate
from bayeslog.prolog.machine.engine import Variant
from bayeslog.prolog.terms.types import Var, fresh

# Writes a call as a jump if it can, given its arguments and continuation, and says whether it did.
Jump = Callable[[Frame, Call, list[str], str], bool]


class Context(NamedTuple):
    """What all the code of one predicate is written against."""

    owner: Predicate
    # None for code that takes over from a direct function.
    shortcuts: Shortcuts | None
    # The database's epoch at which the names in its clauses were looked up.
    epoch: int

    def goals_for(self, variant: Variant, goals: Goals) -> Goals:
        if variant == "metered":
            return metered(goals)
        return interpreted(goals, everything=True) if variant == "traced" else goals


class BodyWriter:
    def __init__(self, context: Context, variant: Variant, jump: Jump | None = None) -> None:
        self._context = context
        self._variant = variant
        self._is_watched = variant != "plain"
        self._jump = jump

    def write(self, frame: Frame, goals: Goals, then: Var) -> None:
        """Run the goals and go on to the step in `then`. Every path ends in a return or a jump."""
        while goals:
            goal, rest = goals[0], goals[1:]
            self._leave_if_interrupted(frame, goals, then)
            if goal is FAIL:
                frame.code.line("return None")
                return
            if isinstance(goal, Cut):
                height = frame.values[goal.height]
                frame.code.line(f"del m.choices[{height}:]")
                frame.code.line(f"if m.cleanups: m.cut({height})")
                frame.forget_unbound()
            elif isinstance(goal, SoftCut):
                frame.code.line(f"m.soft_cut({frame.values[goal.height]})")
            elif isinstance(goal, Call) and goal.known:
                calls = _as_calls(goals)
                leave_if = partial(self._leave_if, frame=frame, goals=calls, then=then)
                goal.known.write(frame, leave_if)
            elif plan := self._plan(frame, goals):
                self._call_directly(
                    frame, plan, partial(self.without_shortcuts, goals=goals, then=then)
                )
                rest = goals[plan.length :]
                if goals[plan.length - 1] is FAIL:
                    return
            elif isinstance(goal, Call):
                self._call(frame, goal, rest, then)
                return
            elif isinstance(goal, Inline) or (
                self._fits_in_line(goal) and not _is_cheap_to_split(goal, rest)
            ):
                write_inline(frame, (goal,), variables_in(rest) if isinstance(goal, If) else [])
                frame.names_hold &= not has_effects((goal,))
                if rest and isinstance(goal, Inline) and goal.expand is list_bag:
                    # If the copies have attributes, the rest must run in the watching loop.
                    self._leave_if("m.attributes", frame, rest, then)
            else:
                self._branch(frame, goal, rest, then)
                return
            goals = rest
        frame.code.line(f"return {frame.values[then]}")

    def resumption(self, frame: Frame, goals: Goals, then: Var) -> str:
        """An expression for a step that runs these goals, and that is seldom needed."""
        return self._later(frame, goals, then, is_choice=False, is_rare=True)

    def _leave_if_interrupted(self, frame: Frame, goals: Goals, then: Var) -> None:
        """End the step before the first of these goals, if its code cannot be run as it is."""
        goal = goals[0]
        if self._is_watched and frame.may_have_bound and not self._ends_step(goal):
            self._leave_if(ANY_WOKEN, frame, goals, then)
            frame.may_have_bound = False
        if not frame.names_hold and is_redefinable((goal,)):
            has_changed = f"m.engine.database.epoch != {self._context.epoch}"
            self._leave_if(has_changed, frame, interpreted(goals, everything=False), then)
            frame.names_hold = True

    def _leave_if(self, condition: str, frame: Frame, goals: Goals, then: Var) -> None:
        frame.code.line(f"if {condition}: return {self.resumption(frame, goals, then)}")

    def _ends_step(self, goal: Goal) -> bool:
        return (
            isinstance(goal, Call)
            and goal.predicate is not self._context.owner
            and not (goal.known or is_meta_call(goal))
        )

    def _fits_in_line(self, goal: Goal) -> bool:
        """Whether no interruption could be due in the middle of the goal."""
        if not is_inline(goal) or may_redefine_itself((goal,)):
            return False
        return not self._is_watched or binds_only_last((goal,))

    def _is_inline_condition(self, goals: Goals) -> bool:
        if self._is_watched:
            return all(map(is_test, goals))
        return all(map(is_inline, goals)) and not may_redefine_itself(goals)

    def _plan(self, frame: Frame, goals: Goals) -> Plan | None:
        owner, shortcuts, _ = self._context
        return None if self._is_watched or not shortcuts else shortcuts.plan(owner, frame, goals)

    def test_directly(
        self, frame: Frame, condition: Goals, rest: Goals, fall_back: Callable[[Frame], str]
    ) -> bool:
        """Try a condition in the frame's attempt, with no choice point, if a direct function can.

        `fall_back` gives the step for if that function gives up.
        """
        plan = self._plan(frame, (*condition, Cut(fresh()), *rest))
        if plan is None or plan.length != len(condition):
            return False
        self._call_directly(frame, plan, fall_back)
        return True

    def without_shortcuts(self, frame: Frame, goals: Goals, then: Var) -> str:
        """An expression for a step that runs the goals after a direct function has given up."""
        writer = BodyWriter(self._context._replace(shortcuts=None), self._variant)
        return writer.resumption(frame, goals, then)

    def _call_directly(self, frame: Frame, plan: Plan, fall_back: Callable[[Frame], str]) -> None:
        before = frame.copy()
        frame.prepare_to_bind()
        mark, returned = frame.assign("len(m.trail)"), frame.local()
        frame.code.line(f"try: {returned} = {plan.shortcut.call(frame, plan.call.args)}")
        with frame.code.block("except (GiveUp, RecursionError) as reason:"):
            # Undo here, and not in the next step: a sweep of the trail may come in between, after
            # which the mark would point to the wrong entry.
            frame.code.line(f"m.start_again({mark}); {frame.unit.constant(plan.learn)}(reason)")
            frame.code.line(f"return {fall_back(before)}")
        frame.require(f"{returned} is not None")
        plan.shortcut.take_results(frame, returned, plan.call.args)

    def _call(self, frame: Frame, goal: Call, rest: Goals, then: Var) -> None:
        args = [expression(frame, arg) for arg in goal.args]
        following = self._later(frame, rest, then, is_choice=False) if rest else frame.values[then]
        if is_meta_call(goal):
            if isinstance(goal.predicate, Relay):
                following += f", {frame.constant(goal.predicate.caller)}"
            frame.code.line(f"return call_closure(m, {args[0]}, {as_tuple(args[1:])}, {following})")
        elif not (self._jump and self._jump(frame, goal, args, following)):
            entry = f"{frame.constant(goal.predicate)}.entry"
            frame.code.line(f"return {as_tuple([entry, *args, following])}")

    def _later(
        self, frame: Frame, goals: Goals, then: Var, is_choice: bool, is_rare: bool = False
    ) -> str:
        """An expression for the step that runs these goals, in a function of their own."""
        kept, names, resumed = frame.carried([*variables_in(goals), then])
        unit, context, name = frame.unit, self._context, frame.unit.name("function")

        def write(variant: Variant, name: str | None = None) -> Function:
            start = resumed.copy()
            code = start.code = unit.step_function(["_"] * is_choice + names, name)
            code.write_twin = write_alone
            if variant != "plain":
                code.line(START_WATCHING)
            BodyWriter(context, variant).write(start, context.goals_for(variant, goals), then)
            return code

        def write_alone(variant: Variant, name: str | None = None) -> Function:
            """Once the rule is running, it is too late to leave all of it to the interpreter."""
            try:
                return write(variant, name)
            except (TooComplex, RecursionError):
                unit.discard()
                return write("traced", name)

        if is_rare or self._is_watched:
            unit.defer(name, partial(write_alone, "plain", name), write_alone)
        else:
            write("plain", name)
        if not ways_out(goals):
            # These goals always fail, so they need no continuation. Tabling looks for the None to
            # tell that a call stands under a negation.
            kept[-1] = "None"
        return as_tuple([name, *["len(m.trail)"] * is_choice, *kept])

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
        elif self._write_without_choice(frame, goal, rest, then):
            self.write(frame, goal.otherwise + rest, then)
        else:
            height = fresh()
            frame.values[height] = frame.assign("len(m.choices)")
            self._push(frame, goal.otherwise + rest, then)
            if goal.local_height in variables_in(goal.condition):
                frame.values[goal.local_height] = frame.assign("len(m.choices)")
            commit = SoftCut(height) if goal.is_soft else Cut(height)
            self.write(frame, (*goal.condition, commit, *goal.then, *rest), then)

    def _write_without_choice(self, frame: Frame, goal: If, rest: Goals, then: Var) -> bool:
        """Write the condition and what follows its success, if it can fall through to the rest."""
        fall_back = partial(self.without_shortcuts, goals=(goal, *rest), then=then)
        with frame.attempting() as tested:
            if self._is_inline_condition(goal.condition):
                frame.names_hold &= not has_effects(goal.condition)
                tested.names_hold = frame.names_hold
                write_inline(tested, goal.condition, variables_in(goal.then + rest))
            elif goal.is_soft or not self.test_directly(
                tested, goal.condition, goal.then + rest, fall_back
            ):
                return False
            tested.attempt = None
            self.write(tested, goal.then + rest, then)
        return True

    def _push(self, frame: Frame, goals: Goals, then: Var) -> None:
        frame.code.line(f"m.choices.append({self._later(frame, goals, then, is_choice=True)})")


def _as_calls(goals: Goals) -> Goals:
    """After one real constraint the others are called too, so that the rest is written once."""
    return tuple(goal._replace(known=None) if isinstance(goal, Call) else goal for goal in goals)


def _is_cheap_to_split(goal: Goal, rest: Goals) -> bool:
    """Whether to write `rest` again in each branch of the goal, which saves joining them."""
    return is_cheap_to_repeat(rest) or (not is_inline(goal) and ways_out((goal,)) <= 1)
