"""Code that tries a predicate's clauses in turn, for one pattern of bound and unbound arguments.

A clause's head and leading tests run before any choice point is made, and fall through to the next
clause if they fail. A choice point is left only if a later clause might still apply.
"""

from collections.abc import Callable
from itertools import takewhile
from typing import Final, NamedTuple

from bayeslog.compiler.arithmetic import OPERATORS, number_or_else
from bayeslog.compiler.control import BodyWriter, write_inline
from bayeslog.compiler.exclusion import excludes, places
from bayeslog.compiler.frame import BOUND, FREE, Frame, Kind, as_tuple, dereference
from bayeslog.compiler.goals import Call, Cut, Goal, Goals, Inline, is_inline, variables_in
from bayeslog.compiler.source import Function, Module
from bayeslog.compiler.unification import is_large_constant, key_test, unify, unpack
from bayeslog.engine.predicate import Predicate
from bayeslog.terms.traverse import subterms
from bayeslog.terms.types import Compound, Term, Var, fresh, is_compound

_LONGEST_GUARD: Final = 8
_MOST_LOOK_AHEAD: Final = 4


class Rule(NamedTuple):
    head: Compound
    goals: Goals
    # Stands for the number of choice points that a cut keeps.
    height: Var


class Procedure(NamedTuple):
    """What is compiled: all of a predicate's clauses, or one whose caller gives the cut height."""

    predicate: Predicate
    rules: list[Rule]
    is_whole: bool
    is_watched: bool

    @property
    def arguments(self) -> list[str]:
        return [f"a{position}" for position in range(self.predicate.arity)]

    @property
    def parameters(self) -> list[str]:
        return [*self.arguments, *["height"] * (not self.is_whole), "then"]


# Names the function that starts at a clause. Its flag says whether comparisons may come first.
RetryNamer = Callable[[int, bool], str]


class Selection:
    """Writes one function. `mode` says which of the arguments that heads test are bound."""

    def __init__(
        self, procedure: Procedure, mode: dict[int, bool], module: Module, retry: RetryNamer
    ) -> None:
        self._procedure = procedure
        self._mode = mode
        self._bound = frozenset(position for position in mode if mode[position])
        self._module = module
        self._retry = retry
        self._loop: Function | None = None
        self._may_jump = False
        # The arguments whose mode some jump leaves in doubt. None until there is a jump.
        self._unsure: set[int] | None = None

    def write_entry(self) -> Function:
        """The function for calls, which hands those of another mode to `switch`."""
        parameters = self._procedure.parameters
        code = self._module.function(parameters)
        clauses = self._loop = Function(code.name)
        clauses.depth += 1
        self._write_clauses(clauses, range(len(self._procedure.rules)), compares_early=True)
        for position in self._mode:
            if position not in (self._unsure or ()):
                self._check_mode(code, position)
        with code.block("if True:" if self._unsure is None else "for _ in LAPS:"):
            for position in sorted(self._unsure or ()):
                self._check_mode(code, position)
            code.lines += clauses.lines
        code.line(f"return {as_tuple([code.name, *parameters])}")
        return code

    def write_retry(self, name: str, numbers: range, compares_early: bool) -> Function:
        """The function for a choice point, which goes on with these clauses."""
        code = self._module.function(["_", *self._procedure.parameters], name)
        self._write_clauses(code, numbers, compares_early)
        return code

    def _check_mode(self, code: Function, position: int) -> None:
        arg = f"a{position}"
        switch = f"return switch({', '.join(self._procedure.parameters)})"
        if self._mode[position]:
            with code.block(f"while type({arg}) is Var:"):
                code.line(f"if {arg}.ref is None: {switch}")
                code.line(f"{arg} = {arg}.ref")
        else:
            with code.block(f"if type({arg}) is not Var or {arg}.ref is not None:"):
                code.line(dereference(arg))
                code.line(f"if type({arg}) is not Var: {switch}")

    def _write_clauses(self, code: Function, numbers: range, compares_early: bool) -> None:
        last = len(self._procedure.rules) - 1
        for number in numbers:
            frame = Frame(self._module, code, {})
            for position, is_bound in self._mode.items():
                frame.kinds[f"a{position}"] = Kind.NONVAR if is_bound else Kind.UNBOUND
            if number == last:
                self._write_clause(frame, number, compares_early)
                return
            with frame.attempting() as tried:
                attempt = tried.attempt
                self._write_clause(tried, number, compares_early)
            if attempt and not attempt.can_fail:
                return
        code.line(f"return {self._choice(numbers.stop, 'None', compares_early)}")

    def _write_clause(self, frame: Frame, number: int, compares_early: bool) -> None:
        head, goals, height = self._procedure.rules[number]
        then = fresh()
        frame.values[then] = "then"
        pending = self._match_functors(frame, head)
        passed = self._compare_early(frame, number) if compares_early else ()
        for name, pattern in sorted(pending, key=lambda item: frame.kinds.get(item[0]) in FREE):
            unify(frame, name, pattern)
        goals = goals[len(passed) :]

        guard = tuple(takewhile(is_inline, goals[:_LONGEST_GUARD]))
        goals = goals[len(guard) :]
        write_inline(frame, guard, variables_in(goals))
        is_committed = self._procedure.is_whole and goals[:1] == (Cut(height),)
        goals = goals[is_committed:]
        if height in variables_in(goals):
            is_given = not self._procedure.is_whole
            frame.values[height] = "height" if is_given else frame.assign("len(m.choices)")
        if not is_committed:
            self._leave_choice(frame, number, passed)
        frame.attempt = None
        # Other built-ins may take long, and the machine must get to check its limits between them.
        self._may_jump = all(not isinstance(goal, Inline) or goal.name for goal in guard + goals)
        BodyWriter(self._jump, self._procedure.is_watched).write(frame, goals, then)

    def _match_functors(self, frame: Frame, head: Compound) -> list[tuple[str, Term]]:
        """Do the part of head unification that binds nothing, and give the rest."""
        patterns = list(zip(self._procedure.arguments, head[1:], strict=True))
        keyed = [
            (name, arg) for name, arg in patterns if name in frame.kinds and type(arg) is not Var
        ]
        keyed = [(name, arg) for name, arg in keyed if frame.kinds[name] in BOUND]
        if keyed:
            frame.require(" and ".join(key_test(frame, name, arg) for name, arg in keyed))
        pending = []
        for name, arg in patterns:
            if type(arg) is Var and arg not in frame.values:
                frame.values[arg] = name
            elif name not in dict(keyed) or is_large_constant(arg):
                pending.append((name, arg))
            elif type(arg) is tuple:
                pending += unpack(frame, name, arg)
        return pending

    def _compare_early(self, frame: Frame, number: int) -> Goals:
        """Make the leading comparisons ahead of the head's bindings, and give them.

        That is safe for numbers. Any other operand leads to a function that keeps to the order.
        """
        head, goals, _ = self._procedure.rules[number]
        known = places(head, self._bound)

        def is_safe(part: Term) -> bool:
            if type(part) is Var:
                return part in known and frame.kinds.get(frame.values[part]) not in FREE
            return type(part) in (int, float) or any(is_compound(part, name, 2) for name in "+-")

        def is_plain(goal: Goal) -> bool:
            if not isinstance(goal, Inline) or goal.name not in OPERATORS:
                return False
            return all(is_safe(part) for arg in goal.args for part in subterms(arg))

        passed = tuple(takewhile(is_plain, goals[:_LONGEST_GUARD]))
        for goal in passed:
            for var in variables_in([goal]):
                if frame.kinds.get(name := frame.values[var]) is not Kind.NUMBER:
                    in_order = f"return {self._choice(number, 'None', compares_early=False)}"
                    frame.rename(name, number_or_else(frame, name, in_order))
            write_inline(frame, (goal,), [])
        return passed

    def _leave_choice(self, frame: Frame, number: int, passed: Goals) -> None:
        rules = self._procedure.rules
        head = rules[number].head
        possible = [
            later
            for later in range(number + 1, len(rules))
            if not excludes(head, passed, rules[later].head, rules[later].goals, self._bound)
        ]
        if not possible:
            return
        tests = [
            " and ".join(
                key_test(frame, f"a{position}", rules[later].head[position + 1])
                for position in sorted(self._bound)
                if type(head[position + 1]) is Var
                and type(rules[later].head[position + 1]) is not Var
            )
            for later in possible
        ]
        is_decidable = all(tests) and len(set(tests)) <= _MOST_LOOK_AHEAD
        condition = f"if {' or '.join(dict.fromkeys(tests))}: " if is_decidable else ""
        frame.code.line(f"{condition}m.choices.append({self._choice(possible[0], frame.mark())})")

    def _choice(self, number: int, mark: str, compares_early: bool = True) -> str:
        return as_tuple([self._retry(number, compares_early), mark, *self._procedure.parameters])

    def _jump(self, frame: Frame, goal: Call, args: list[str], following: str) -> bool:
        procedure = self._procedure
        if goal.predicate is not procedure.predicate or not procedure.is_whole:
            return False
        if frame.code is not self._loop or not self._may_jump:
            return False
        self._unsure = self._unsure or set()
        for position, is_bound in self._mode.items():
            kind = (
                Kind.NONVAR
                if type(goal.args[position]) is not Var
                else frame.kinds.get(args[position])
            )
            if kind not in (BOUND if is_bound else FREE):
                self._unsure.add(position)
        pairs = zip(procedure.parameters, [*args, following], strict=True)
        if changed := {name: new for name, new in pairs if name != new}:
            frame.code.line(f"{', '.join(changed)} = {', '.join(changed.values())}")
        frame.code.line("continue")
        return True
