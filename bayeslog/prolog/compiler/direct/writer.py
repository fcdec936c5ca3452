"""Code for the direct function of a routine.

As long as a frame has an attempt, there is an alternative, and failure falls through to it. A cut
ends the attempt, after which failure returns. A call with several solutions is a `for` loop.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from bayeslog.prolog.compiler.branching import try_out
from bayeslog.prolog.compiler.direct.callees import FactTable
from bayeslog.prolog.compiler.direct.determinism import Determinism, commits, guard_of
from bayeslog.prolog.compiler.direct.look_ups import in_line
from bayeslog.prolog.compiler.direct.loops import Loop
from bayeslog.prolog.compiler.direct.routines import Routines
from bayeslog.prolog.compiler.direct.uses import Shortcut, Use, Wanted, packed
from bayeslog.prolog.compiler.exclusion import differ_inside
from bayeslog.prolog.compiler.frame import Frame, Kind
from bayeslog.prolog.compiler.goals import (
    FAIL,
    Call,
    Cut,
    Either,
    Goal,
    Goals,
    If,
    Inline,
    Rule,
    committed_part,
    has_cut,
    in_order,
    is_cheap_to_repeat,
    terms_in,
    variables_in,
    ways_out,
)
from bayeslog.prolog.compiler.inline_goals import write_inline
from bayeslog.prolog.compiler.selection import Alternative, Selection
from bayeslog.prolog.compiler.source import Function, SourceUnit
from bayeslog.prolog.compiler.unification import expression, unify
from bayeslog.prolog.compiler.versions import Mode, check_mode
from bayeslog.prolog.terms.traverse import copy, subterms, variables
from bayeslog.prolog.terms.types import Compound, Term, Var, fresh


class Surroundings(NamedTuple):
    routines: Routines
    determinism: Determinism
    shortcut: Callable[[Use, Wanted], Shortcut]


class RoutineWriter(Selection):
    """Writes a routine's function for one mode and one kind of caller."""

    def __init__(
        self,
        around: Surroundings,
        shortcut: Shortcut,
        rules: list[Rule],
        mode: Mode,
        unit: SourceUnit,
    ) -> None:
        self._around = around
        self._own = shortcut
        self._wanted = shortcut.wanted
        # The positions at which the caller's new variable is passed, to be bound.
        self._outputs = [at for at in shortcut.use.new if at not in shortcut.results]
        super().__init__([self._without_results(rule) for rule in rules], mode, unit)

    def write(self, function: Function, has_all_rules: bool) -> None:
        self._has_all_rules = has_all_rules
        self._loop = loop = Loop(function, len(self._own.results))
        goals = (each for rule in self._rules for each in in_order(rule.goals))
        callees = [goal.predicate for goal in goals if type(goal) is Call]
        other_mode = self._own.handing_on(function)
        if self._wanted is Wanted.ONLY and self._own.use.callee in callees:
            other_mode = loop.unless_goals_wait(other_mode, "need_choice()")
        self._other_mode = other_mode
        for position in self._mode:
            if position != self._key_position:
                check_mode(loop.body, self._mode, position, other_mode)
        self._write_clauses(loop.body, range(len(self._rules)))
        is_search = self._wanted is Wanted.ALL
        # With one call, the limits can be left to what it calls. Loops rely on each generator.
        loop.finish(checks_limits=is_search or len(callees) > 1)
        if is_search:
            function.line("yield")  # Never reached, but a search with no solution needs one.

    def _check_key(self, code: Function, position: int, is_late: bool) -> None:
        check_mode(code, self._mode, position, self._other_mode, is_late)

    def _without_results(self, rule: Rule) -> Rule:
        """The rule with its new arguments built at its end, as nothing can see them before that."""
        head, built = list(rule.head), []
        for position in (*self._own.results, *self._outputs):
            built.append(head[position + 1])
            head[position + 1] = fresh()
        return Rule(tuple(head), (*rule.goals, Inline(self._finish, tuple(built))), rule.height)

    def _bind_outputs(self, frame: Frame, built: Compound) -> Compound:
        """`built` has a rule's results and then, unless they are bound already, its outputs.

        Gives the results. Only outputs are bound, as a call may yet take another variable for new.
        """
        count = len(self._own.results)
        for position, output in zip(self._outputs, built[count:], strict=False):
            frame.kinds[name := f"a{position}"] = Kind.FRESH
            if frame.is_new(output):
                frame.values[output] = name
            else:
                frame.bind(name, expression(frame, output))
        return built[:count]

    def _with_outputs_bound(self, frame: Frame, goal: Call, rest: Goals) -> Goals:
        """Before a search's last call to itself, so that nothing is left to do after that call."""
        built = (*terms_in(rest),)
        in_outputs = variables(("", *built[len(self._own.results) :]))
        if any(goal.args[position] in in_outputs for position in self._own.results):
            return rest
        return (Inline(self._finish, self._bind_outputs(frame, built)),)

    def _only_hands_on(self, goal: Call, shortcut: Shortcut, finish: Goal) -> bool:
        """Whether the results of a call are this function's own, with no output left to bind."""
        results = [goal.args[position] for position in shortcut.results]
        return len(results) == len(self._own.results) and [*terms_in([finish])] == results

    def _finish(self, frame: Frame, *built: Term) -> None:
        values = [expression(frame, result) for result in self._bind_outputs(frame, built)]
        if self._wanted is Wanted.ALL:
            frame.prepare_to_bind()
            frame.code.line(f"yield {packed(values)}")
            frame.fail()
        elif self._wanted is Wanted.FIRST:
            frame.code.line(f"return {packed(values)}")
        else:
            self._loop.end(frame.code, values)

    def _keep_to_order(self, number: int) -> str:
        return "raise GiveUp"

    def _other(self, frame: Frame, number: int, rivals: list[int]) -> Alternative:
        """For the only solution, see whether a later clause's head and guard would pass too."""
        if self._wanted is not Wanted.ONLY or commits(self._rules[number].goals):
            return Alternative(rivals[0], None)
        may_apply = frame.assign(frame.has_bound())
        for head, goals, _ in (self._rules[later] for later in rivals):
            if differ_inside(self._rules[number].head, head, self._bound):
                continue
            with frame.code.block("try:"), frame.attempting() as rival:
                for position in self._own.given(tuple(range(len(head) - 1))):
                    unify(rival, f"a{position}", head[position + 1])
                write_inline(rival, guard_of(goals[:-1]), [])
                frame.code.line(f"{may_apply} = True")
                rival.fail()
            frame.code.line("except TimeIsUp: raise")
            frame.code.line("except (Thrown, OverflowError): raise NeedsChoice")
        return Alternative(rivals[0], may_apply)

    def _write_rest(
        self, frame: Frame, number: int, goals: Goals, other: Alternative | None
    ) -> None:
        if other and self._wanted is Wanted.ONLY and not commits(goals):
            guard = guard_of(goals[:-1])
            write_inline(frame, guard, variables_in(goals := goals[len(guard) :]))
            frame.code.line(f"if {other.condition}: raise NeedsChoice")
            other = None
        if not other:
            frame.attempt = None
        self._write(frame, goals)

    def _write(self, frame: Frame, goals: Goals) -> None:
        """The last of the goals is the one that finishes."""
        while goals:
            goal, rest = goals[0], goals[1:]
            if goal is FAIL:
                return frame.fail()
            if isinstance(goal, Cut):
                frame.attempt = None
            elif isinstance(goal, Inline):
                if shorter := _built_at_end(frame, goal, rest):
                    rest = shorter
                else:
                    goal.expand(frame, *goal.args)
            elif (part := self._committed(goals)) and not self._is_determinate(frame, (goal,)):
                rest = goals[len(part) :]
                self._write_first(part, variables_in(rest), None, frame)
            elif isinstance(goal, Call):
                rest = self._write_call(frame, goal, rest)
            elif is_cheap_to_repeat(rest) or has_cut((goal,)):
                return self._write_branches(frame, goal, rest)
            elif self._is_determinate(frame, (goal,)):
                needed = variables_in(rest)
                write_inline(frame, self._inlined((goal,), needed), needed)
            else:
                rest = (self._as_call(frame, (goal,), variables_in(rest)), *rest)
            goals = rest
        return None

    def _committed(self, goals: Goals) -> Goals:
        """Leading goals to call for their first solution. Goals that fail can be loops in line."""
        part = committed_part(goals)
        return part if self._wanted is Wanted.ONLY or (part and part[-1] is not FAIL) else ()

    def _write_call(self, frame: Frame, goal: Call, rest: Goals) -> Goals:
        """Gives the goals that have yet to be written."""
        is_last = len(rest) == 1 or (
            self._wanted is not Wanted.ALL and all(isinstance(later, Cut) for later in rest[:-1])
        )
        use = Use.of(goal, frame.values)
        shortcut = self._around.shortcut(use, self._wanted)
        is_determinate = self._wanted is Wanted.ONLY or self._is_determinate(frame, (goal,))
        if shortcut is self._own and len(rest) == 1 and not is_determinate:
            rest = self._with_outputs_bound(frame, goal, rest)
        is_tail = is_last and self._only_hands_on(goal, shortcut, rest[-1])
        if shortcut is self._own and self._may_lap(frame, rest, is_tail):
            self._write_lap(frame, goal, () if is_tail else rest)
            return ()
        if is_determinate:
            self._write_once(goal, Wanted.ONLY, frame)
            return rest
        if is_last and self._wanted is Wanted.FIRST:
            self._call_once(frame, shortcut, goal.args)
            return rest
        if frame.code.is_nearly_too_deep() and not (is_last or has_cut(rest)):
            together = self._as_call(frame, (goal, *rest[:-1]), variables_in(rest[-1:]))
            return (together, rest[-1])
        shortcut = self._around.shortcut(use, Wanted.ALL)
        if rows := in_line(frame, shortcut, goal.args):
            frame.code.line("next(m.laps)")
        call = rows or shortcut.call(frame, goal.args)
        if not rows or shortcut.given(goal.args):
            frame.prepare_to_bind()
        if is_tail and not rows:
            frame.code.line(f"yield from {call}")
        else:
            found = [frame.home(goal.args[position]) for position in shortcut.results]
            with frame.for_each(packed(found), call, undoes=bool(rows)) as solution:
                shortcut.note_results(solution, found, goal.args)
                self._write(solution, rest)
        frame.fail()
        return ()

    def _write_once(self, goal: Call, wanted: Wanted, frame: Frame, *_: Term) -> None:
        self._call_once(frame, self._around.shortcut(Use.of(goal, frame.values), wanted), goal.args)

    def _call_once(self, frame: Frame, shortcut: Shortcut, args: Compound) -> None:
        call = in_line(frame, shortcut, args) or shortcut.call(frame, args)
        if not isinstance(shortcut.use.callee, FactTable):
            frame.prepare_to_bind()
        frame.require_binding(f"({(returned := frame.local())} := {call}) is not None")
        shortcut.take_results(frame, returned, args)

    def _write_first(
        self, goals: Goals, needed: list[Var], height: Var | None, frame: Frame, *_: Term
    ) -> None:
        """Take the first solution of the goals, whose cuts to `height` are their own."""
        if not has_cut(goals) and self._is_determinate(frame, goals):
            write_inline(frame, self._inlined(goals, needed), needed)
        elif len(goals) == 1 and isinstance(goals[0], Call):
            self._write_once(goals[0], Wanted.FIRST, frame)
        else:
            self._write_once(self._as_call(frame, goals, needed, height), Wanted.FIRST, frame)

    def _may_lap(self, frame: Frame, rest: Goals, is_tail: bool) -> bool:
        is_on_top = frame.code is self._loop.body and not frame.code.loops
        if frame.attempt or not (is_on_top and self._has_all_rules):
            return False
        callees = (goal.predicate for goal in in_order(rest) if isinstance(goal, Call))
        return is_tail or (self._wanted is Wanted.ONLY and self._own.use.callee not in callees)

    def _write_lap(self, frame: Frame, goal: Call, rest: Goals) -> None:
        values = [expression(frame, arg) for arg in self._own.given(goal.args)]
        if rest:
            resumed = self._loop.postpone(frame, variables_in(rest))
            self._own.note_results(resumed, self._loop.results, goal.args)
            self._write(resumed, rest)
        self._loop.go_round(values)

    def _write_branches(self, frame: Frame, goal: Goal, rest: Goals) -> None:
        """Each branch goes on with its own copy of the rest."""
        if isinstance(goal, Either):
            if self._wanted is Wanted.ONLY and not commits(goal.first):
                frame.code.line("raise NeedsChoice")
                return
            with frame.attempting() as tried:
                self._write(tried, goal.first + rest)
            self._write(frame, goal.second + rest)
            return
        assert isinstance(goal, If)
        needed = variables_in(goal.then + (rest if ways_out(goal.condition + goal.then) else ()))
        test = partial(self._write_first, goal.condition, needed, goal.local_height)
        if frame.attempt is None:
            with frame.attempting() as tested:
                test(tested)
                tested.attempt = None
                self._write(tested, goal.then + rest)
            self._write(frame, goal.otherwise + rest)
        else:
            holds, tested = try_out(frame, test)
            with frame.code.block(f"if {holds}:"):
                self._write(tested, goal.then + rest)
            with frame.code.block("else:"):
                self._write(frame.copy(), goal.otherwise + rest)

    def _inlined(self, goals: Goals, needed: list[Var]) -> Goals:
        """Goals that have no cut and at most one solution, as goals that run in line."""
        return tuple(
            self._inline(goal, [*variables_in(goals[position + 1 :]), *needed])
            for position, goal in enumerate(goals)
        )

    def _inline(self, goal: Goal, needed: list[Var]) -> Goal:
        if isinstance(goal, Call):
            return Inline(partial(self._write_once, goal, Wanted.ONLY), goal.args)
        if not isinstance(goal, If):
            assert isinstance(goal, Inline)
            return goal
        condition, then, otherwise, height, *_ = goal
        used_later = needed if ways_out(condition + then) else []
        test = partial(self._write_first, condition, [*variables_in(then), *used_later], height)
        tested = tuple(var for var in variables_in(condition) if var is not height)
        branches = self._inlined(then, needed), self._inlined(otherwise, needed)
        return If((Inline(test, tested),), *branches, height)

    def _as_call(
        self, frame: Frame, goals: Goals, needed: list[Var], height: Var | None = None
    ) -> Call:
        owner, shared = self._own.use.callee.owner, {*frame.values, *needed}
        return self._around.routines.as_call(owner, goals, shared, height)

    def _is_determinate(self, frame: Frame, goals: Goals) -> bool:
        return self._around.determinism.holds_for(goals, frame.values)


def _built_at_end(frame: Frame, goal: Inline, rest: Goals) -> Goals | None:
    """For `Result = Term`, the rest of the goals with Term in the finishing one, as if in the head.

    The variables in Term then stay new for the calls that give them values.
    """
    if goal.name != "=":
        return None
    *between, finish = rest
    assert isinstance(finish, Inline)
    for result, term in (goal.args, goal.args[::-1]):
        if frame.is_new(result) and result not in variables_in(between):
            mentions = (part for part in subterms(("", term, *finish.args)) if part is result)
            if len(list(mentions)) == 1 and result in variables_in([finish]):
                built = copy(("", *finish.args), {result: term}, lambda var: var)
                return (*between, finish._replace(args=built[1:]))
    return None
