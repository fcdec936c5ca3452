"""A predicate as step functions for the machine. This form can run any program."""

from collections.abc import Callable
from itertools import takewhile
from typing import Final, Literal, NamedTuple, TypeAlias

from bayeslog.prolog.compiler.control import BodyWriter
from bayeslog.prolog.compiler.direct import DirectFunctions
from bayeslog.prolog.compiler.frame import BOUND, FREE, Frame, Kind, as_tuple
from bayeslog.prolog.compiler.goals import Call, Cut, Goals, Inline, Rule, is_inline, variables_in
from bayeslog.prolog.compiler.inline_goals import write_inline
from bayeslog.prolog.compiler.selection import LONGEST_GUARD, Alternative, Mode, Selection
from bayeslog.prolog.compiler.source import Function, Module, TooComplex
from bayeslog.prolog.database.predicate import Predicate
from bayeslog.prolog.terms.types import Var, fresh

_CLAUSES_PER_RETRY: Final = 3


# Which of a predicate's clauses are compiled together: all, those for one first argument, or just
# one, whose caller has pushed the choice point for the others and gives the height to cut to.
Extent: TypeAlias = Literal["all", "some", "one"]


class Procedure(NamedTuple):
    predicate: Predicate
    rules: list[Rule]
    # The same clauses as calls to the interpreter, for when they are too complex to compile.
    plain_rules: list[Rule]
    extent: Extent
    # None while bindings are watched.
    direct: DirectFunctions | None
    has_boxes: bool

    @property
    def parameters(self) -> list[str]:
        arguments = [f"a{position}" for position in range(self.predicate.arity)]
        return [*arguments, *["height"] * (self.extent == "one"), "then"]


class Stepwise(Selection):
    """Leaves a choice point only once a clause's tests have passed and a later one might apply."""

    def __init__(self, procedure: Procedure, mode: Mode, module: Module) -> None:
        super().__init__(procedure.rules, mode, module)
        self._procedure = procedure
        self._loop: Function | None = None
        self._may_jump = False
        # The arguments whose mode some jump leaves in doubt. None until there is a jump.
        self._unsure: set[int] | None = None

    def write_entry(self) -> Function:
        """The function for calls, which hands those of another mode to `switch`."""
        parameters = self._procedure.parameters
        switch = f"return switch({', '.join(parameters)})"
        code = self._module.step_function(parameters)
        clauses = self._loop = Function(code.name, code.parameters, depth=code.depth + 1)
        self._write_clauses(clauses, range(len(self._rules)))
        for position in self._mode:
            if position not in (self._unsure or ()):
                self._check_mode(code, position, switch)
        with code.block("if True:" if self._unsure is None else "for _ in LAPS:"):
            for position in sorted(self._unsure or ()):
                self._check_mode(code, position, switch)
            code.lines += clauses.lines
        code.line(f"return {as_tuple([code.name, *parameters])}")
        return code

    def _write_retry(self, name: str, number: int, compares_early: bool) -> Function:
        """The function for a choice point, which goes on from this clause."""
        code = self._module.step_function(["_", *self._procedure.parameters], name)
        for position in self._bound:
            code.line(f"k{position} = type(a{position})")
        numbers = range(number, min(number + _CLAUSES_PER_RETRY, len(self._rules)))
        if self._write_clauses(code, numbers, compares_early):
            code.line(f"return {self._choice(numbers.stop, 'None', compares_early)}")
        return code

    def _choice(self, number: int, mark: str, compares_early: bool = True) -> str:
        name = f"{'retry' if compares_early else 'in_order'}_{number}"
        self._module.defer(
            name,
            lambda: write_either(
                self._procedure,
                self._mode,
                self._module,
                lambda writer: writer._write_retry(name, number, compares_early),
            ),
        )
        return as_tuple([name, mark, *self._procedure.parameters])

    def _keep_to_order(self, number: int) -> str:
        return f"return {self._choice(number, 'None', compares_early=False)}"

    def _write_rest(
        self, frame: Frame, number: int, goals: Goals, other: Alternative | None
    ) -> None:
        height, then = self._rules[number].height, fresh()
        owns_choice = self._procedure.extent != "one"
        # Other built-ins may take long, and the machine must get to check its limits between them.
        self._may_jump = all(not isinstance(goal, Inline) or goal.name for goal in goals)
        guard = tuple(takewhile(is_inline, goals[:LONGEST_GUARD]))
        goals = goals[len(guard) :]
        write_inline(frame, guard, variables_in(goals))
        if owns_choice and goals[:1] == (Cut(height),):
            goals, other = goals[1:], None
        if height in variables_in(goals):
            frame.values[height] = frame.assign("len(m.choices)") if owns_choice else "height"
        if other:
            push = f"m.choices.append({self._choice(other.number, frame.mark())})"
            frame.code.line(f"if {other.condition}: {push}" if other.condition else push)
        frame.attempt = None
        frame.values[then] = "then"
        BodyWriter(self._procedure.predicate, self._procedure.direct, self._jump).write(
            frame, goals, then
        )

    def _jump(self, frame: Frame, goal: Call, args: list[str], following: str) -> bool:
        procedure = self._procedure
        if goal.predicate is not procedure.predicate or procedure.extent != "all":
            return False
        if frame.code is not self._loop or not self._may_jump:
            return False
        self._unsure = self._unsure or set()
        for position, is_bound in self._mode.items():
            is_same = args[position] == f"a{position}"
            kind = (
                frame.kinds.get(args[position]) if type(goal.args[position]) is Var else Kind.NONVAR
            )
            if not (is_same and kind in BOUND if is_bound else kind in FREE):
                self._unsure.add(position)
        frame.assign_all(procedure.parameters, [*args, following])
        frame.code.line("continue")
        return True


def write_either(
    procedure: Procedure, mode: Mode, module: Module, write: Callable[[Stepwise], Function]
) -> Function:
    """Write a function from the procedure's rules or, failing that, from its plain rules."""
    try:
        return write(Stepwise(procedure, mode, module))
    except (TooComplex, RecursionError):
        module.discard()
        return write(Stepwise(procedure._replace(rules=procedure.plain_rules), mode, module))
