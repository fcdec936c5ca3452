"""A predicate as step functions for the machine. This form can run any program."""

from collections.abc import Callable
from functools import partial
from typing import Final, Literal, NamedTuple, TypeAlias

from bayeslog.prolog.compiler.control import BodyWriter, Context
from bayeslog.prolog.compiler.exclusion import differ_inside
from bayeslog.prolog.compiler.frame import BOUND, FREE, Frame, Kind, as_tuple, assignments
from bayeslog.prolog.compiler.goals import (
    Call,
    Cut,
    Goals,
    Inline,
    Rule,
    committed_part,
    is_inline,
    is_static,
    starts_findall,
    variables_in,
)
from bayeslog.prolog.compiler.inline_goals import write_inline
from bayeslog.prolog.compiler.interruptions import (
    ANY_WOKEN,
    START_WATCHING,
    has_effects,
    is_redefinable,
    is_test,
    may_redefine_itself,
)
from bayeslog.prolog.compiler.selection import LONGEST_GUARD, Alternative, Selection
from bayeslog.prolog.compiler.source import Function, SourceUnit, TooComplex
from bayeslog.prolog.compiler.unification import key_test
from bayeslog.prolog.compiler.versions import Mode, check_mode
from bayeslog.prolog.machine.engine import Variant
from bayeslog.prolog.terms.types import Term, Var, fresh

_CLAUSES_PER_RETRY: Final = 3
_MOST_LOOK_AHEAD: Final = 4


# Which of a predicate's clauses are compiled together: all, those for one first argument, or just
# one, whose caller has pushed the choice point for the others and gives the height to cut to.
Extent: TypeAlias = Literal["all", "some", "one"]


class Procedure(NamedTuple):
    context: Context
    rules: list[Rule]
    # The same clauses as calls to the interpreter, for when they are too complex to compile.
    plain_rules: list[Rule]
    extent: Extent

    @property
    def parameters(self) -> list[str]:
        arguments = [f"a{position}" for position in range(self.context.owner.arity)]
        return [*arguments, *["height"] * (self.extent == "one"), "then"]


class Stepwise(Selection):
    """Leaves a choice point only once a clause's tests have passed and a later one might apply."""

    def __init__(
        self, procedure: Procedure, mode: Mode, unit: SourceUnit, variant: Variant
    ) -> None:
        goals_for = partial(procedure.context.goals_for, variant)
        rules = [rule._replace(goals=goals_for(rule.goals)) for rule in procedure.rules]
        super().__init__(rules, mode, unit)
        self._procedure = procedure
        self._is_watched = variant != "plain"
        self._body = BodyWriter(procedure.context, variant, self._jump)
        # Whether the predicate has just been entered, and nothing since could redefine a name.
        self._names_hold = False
        self._loop: Function | None = None
        self._may_jump = False
        # If so, each call to itself must go through its entry, which looks for changes.
        self._may_change_itself = not is_static(procedure.context.owner) and any(
            has_effects(rule.goals) for rule in procedure.rules
        )
        # A call to the predicate itself jumps back to the top of its loop. These arguments may then
        # be bound where they were not, or the reverse. None until there is such a jump.
        self._unsure: set[int] | None = None

    def write_entry(self) -> Function:
        """The function for calls, which hands those of another mode to `switch`."""
        parameters = self._procedure.parameters
        switch = f"return switch({', '.join(parameters)})"
        code = self._unit.step_function(parameters)
        clauses = self._loop = code.part(code.depth + 1)
        self._names_hold = True
        if self._is_watched:
            clauses.line(START_WATCHING)
        self._write_clauses(clauses, range(len(self._rules)))
        for position in self._mode:
            if position not in (self._unsure or ()):
                check_mode(code, self._mode, position, switch)
        with code.block("if True:" if self._unsure is None else "for _ in LAPS:"):
            for position in sorted(self._unsure or ()):
                check_mode(code, self._mode, position, switch)
            code.lines += clauses.lines
        if self._unsure is not None:
            # After its laps it starts from the predicate's entry, which may have changed.
            owner = self._unit.constant(self._procedure.context.owner)
            code.line(f"return {as_tuple([f'{owner}.entry', *parameters])}")
        return code

    def _write_retry(self, name: str, number: int, compares_early: bool) -> Function:
        """The function for a choice point, which goes on from this clause."""
        parameters = ["_", *self._procedure.parameters]
        code = self._unit.step_function(parameters, None if self._is_watched else name)
        if self._is_watched:
            code.line(START_WATCHING)
        for position in self._bound:
            code.line(f"k{position} = type(a{position})")
        numbers = range(number, min(number + _CLAUSES_PER_RETRY, len(self._rules)))
        if self._write_clauses(code, numbers, compares_early):
            code.line(f"return {self._choice(numbers.stop, 'None', compares_early)}")
        return code

    def _choice(self, number: int, mark: str, compares_early: bool = True) -> str:
        name = f"{'retry' if compares_early else 'in_order'}_{number}"
        write = partial(
            write_either,
            self._procedure,
            self._mode,
            self._unit,
            write=lambda writer: writer._write_retry(name, number, compares_early),
        )
        self._unit.defer(name, partial(write, "plain"), write)
        return as_tuple([name, mark, *self._procedure.parameters])

    def _keep_to_order(self, number: int) -> str:
        return f"return {self._choice(number, 'None', compares_early=False)}"

    def _may_reorder(self, pending: list[tuple[str, Term]]) -> bool:
        return not (self._is_watched and pending)  # A binding may wake a goal that has effects.

    def _other(self, frame: Frame, number: int, rivals: list[int]) -> Alternative:
        head = self._rules[number].head
        possible = {later: self._rules[later].head for later in rivals}
        is_cut = isinstance(next(iter(self._rules[number].goals), None), Cut)
        if not is_cut and all(differ_inside(head, each, self._bound) for each in possible.values()):
            return Alternative(min(possible), frame.assign(frame.has_bound()))
        open_positions = [p for p in sorted(self._bound) if type(head[p + 1]) is Var]
        tests = dict.fromkeys(
            " and ".join(
                key_test(frame, f"a{position}", other[position + 1])
                for position in open_positions
                if type(other[position + 1]) is not Var
            )
            for other in possible.values()
        )
        is_decidable = all(tests) and len(tests) <= _MOST_LOOK_AHEAD
        return Alternative(min(possible), " or ".join(tests) if is_decidable else None)

    def _write_rest(
        self, frame: Frame, number: int, goals: Goals, other: Alternative | None
    ) -> None:
        # A built-in that is not spelled out may take long, so a clause with one must not loop:
        # the machine has to check its limits between such calls.
        self._may_jump = all(not isinstance(goal, Inline) or goal.name for goal in goals)
        guard = self._guard(goals)
        has_neck_cut = self._procedure.extent != "one" and goals[len(guard) :][:1] == (
            Cut(self._rules[number].height),
        )
        if self._is_watched and frame.may_have_bound and (guard or has_neck_cut):
            with frame.code.block(f"if {ANY_WOKEN}:"):
                then = self._commit(woken := frame.copy(), number, goals, other)
                frame.code.line(f"return {self._body.resumption(woken, goals, then)}")
        goals = goals[len(guard) :]
        may_have_bound = frame.may_have_bound and not (guard or has_neck_cut)
        write_inline(frame, guard, variables_in(goals))
        self._names_hold &= not has_effects(guard)
        frame.names_hold, frame.may_have_bound = self._names_hold, may_have_bound
        if has_neck_cut:
            goals, other = goals[1:], None
        elif other and (length := self._test_directly(frame, number, goals, other)):
            goals, other = goals[length + 1 :], None
        self._body.write(frame, goals, self._commit(frame, number, goals, other))

    def _test_directly(self, frame: Frame, number: int, goals: Goals, other: Alternative) -> int:
        """Try the goals before a cut with no choice point, if that can be done. Gives how many."""
        length = len(committed_part(goals))
        if not length or goals[length:][:1] != (Cut(self._rules[number].height),):
            return 0

        def fall_back(before: Frame) -> str:
            return self._body.without_shortcuts(
                before, goals, self._commit(before, number, goals, other)
            )

        is_written = self._body.test_directly(frame, goals[:length], goals[length + 1 :], fall_back)
        return length if is_written else 0

    def _guard(self, goals: Goals) -> Goals:
        """The leading goals that can be tried before a choice point is left."""
        guard: Goals = ()
        for goal in goals[:LONGEST_GUARD]:
            if starts_findall(goal):
                break
            longer = (*guard, goal)
            is_stale = may_redefine_itself if self._names_hold else is_redefinable
            if not (is_test if self._is_watched else is_inline)(goal) or is_stale(longer):
                break
            guard = longer
        return guard

    def _commit(self, frame: Frame, number: int, goals: Goals, other: Alternative | None) -> Var:
        """Leave the choice point for later clauses. Gives what stands for the continuation."""
        height, then = self._rules[number].height, fresh()
        if height in variables_in(goals):
            is_given = self._procedure.extent == "one"
            frame.values[height] = "height" if is_given else frame.assign("len(m.choices)")
        if other:
            push = f"m.choices.append({self._choice(other.number, frame.mark())})"
            frame.code.line(f"if {other.condition}: {push}" if other.condition else push)
        frame.attempt = None
        frame.values[then] = "then"
        return then

    def _jump(self, frame: Frame, goal: Call, args: list[str], following: str) -> bool:
        procedure = self._procedure
        if goal.predicate is not procedure.context.owner or procedure.extent != "all":
            return False
        if frame.code is not self._loop or self._may_change_itself:
            return False
        if not (self._may_jump and frame.names_hold):
            return False
        self._unsure = self._unsure or set()
        for position, is_bound in self._mode.items():
            is_same = args[position] == f"a{position}"
            kind = (
                frame.kinds.get(args[position]) if type(goal.args[position]) is Var else Kind.NONVAR
            )
            if not (is_same and kind in BOUND if is_bound else kind in FREE):
                self._unsure.add(position)
        changes = assignments(procedure.parameters, [*args, following])
        frame.code.line("; ".join([*changes, "continue"]))
        return True


def write_either(
    procedure: Procedure,
    mode: Mode,
    unit: SourceUnit,
    variant: Variant,
    write: Callable[[Stepwise], Function],
) -> Function:
    """Write a function from the procedure's rules or, failing that, from its plain rules."""
    try:
        code = write(Stepwise(procedure, mode, unit, variant))
    except (TooComplex, RecursionError):
        unit.discard()
        simpler = procedure._replace(rules=procedure.plain_rules)
        code = write(Stepwise(simpler, mode, unit, variant))
    code.write_twin = partial(write_either, procedure, mode, unit, write=write)
    return code
