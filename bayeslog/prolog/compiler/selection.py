"""Code that tries a predicate's clauses in turn, for one pattern of bound and unbound arguments.

If a clause's head or leading tests fail, it falls through to the next with no choice point.
"""

from abc import ABC, abstractmethod
from collections.abc import Container
from itertools import groupby, takewhile
from typing import Final, NamedTuple

from bayeslog.prolog.compiler.arithmetic import OPERATORS, is_offset, number_or_else
from bayeslog.prolog.compiler.exclusion import differ_inside, places, rivals, type_tested_by
from bayeslog.prolog.compiler.frame import BOUND, FREE, Frame, Kind
from bayeslog.prolog.compiler.goals import Cut, Goal, Goals, Inline, Rule, variables_in
from bayeslog.prolog.compiler.inline_goals import write_inline
from bayeslog.prolog.compiler.source import Function, SourceUnit
from bayeslog.prolog.compiler.unification import (
    functor_test,
    is_large_constant,
    key_test,
    unify,
    unpack,
)
from bayeslog.prolog.compiler.versions import Mode
from bayeslog.prolog.terms.traverse import subterms
from bayeslog.prolog.terms.types import Compound, Term, Var

LONGEST_GUARD: Final = 8
_MOST_LOOK_AHEAD: Final = 4
_SHORTEST_RUN: Final = 3
_MOST_TESTED: Final = 4


class Alternative(NamedTuple):
    """The next clause that might apply too, and the test for whether any does, if there is one."""

    number: int
    condition: str | None


def tested_positions(rules: list[Rule], left_out: Container[int] = ()) -> list[int]:
    """The arguments that a head matches, or whose type a body tests first of all."""
    if len(rules) == 1:
        return []  # There is nothing to choose, so one function can serve every mode.
    tested = {
        position
        for head, goals, _ in rules
        for position, arg in enumerate(head[1:])
        if type(arg) is not Var or (goals and type_tested_by(goals[0]) is arg)
    }
    return [position for position in sorted(tested) if position not in left_out][:_MOST_TESTED]


class Selection(ABC):
    """Writes one function, in which argument i is the local `ai` and its type is `ki`."""

    def __init__(self, rules: list[Rule], mode: Mode, module: SourceUnit) -> None:
        self._rules = rules
        self._mode = mode
        self._bound = frozenset(position for position in mode if mode[position])
        self._module = module
        # Clauses that test for the same functor share one test. This maps it to its local.
        self._tested: dict[str, str] = {}
        # Inside a run of clauses for one type of argument: the position of that argument.
        self._typed: int | None = None

    @abstractmethod
    def _keep_to_order(self, number: int) -> str:
        """The statement for when a comparison cannot be made ahead of this clause's head."""

    @abstractmethod
    def _write_rest(
        self, frame: Frame, number: int, goals: Goals, other: Alternative | None
    ) -> None:
        """Write what follows the head and its early comparisons. It must not fall through."""

    def _may_reorder(self, pending: list[tuple[str, Term]]) -> bool:
        """Whether nothing could tell if these parts of a head were unified late, or left out."""
        return True

    def _write_clauses(self, code: Function, numbers: range, compares_early: bool = True) -> bool:
        """Gives whether the code may fall through to the clauses after these."""
        for kind, run in groupby(numbers, self._type_of_key):
            clauses = list(run)
            if kind and len(clauses) >= _SHORTEST_RUN:
                self._write_run(code, clauses, kind, compares_early)
            elif not all(self._try_clause(code, number, compares_early) for number in clauses):
                return False
        return True

    def _type_of_key(self, number: int) -> type | None:
        if not self._bound or number == len(self._rules) - 1:
            return None
        kind = type(self._rules[number].head[min(self._bound) + 1])
        return kind if kind in (tuple, str, int) else None

    def _write_run(
        self, code: Function, numbers: list[int], kind: type, compares_early: bool
    ) -> None:
        """Clauses that share one test of the type of their first bound argument."""
        position, tested = min(self._bound), self._tested
        self._typed, self._tested = position, {}
        with code.block(f"if k{position} is {kind.__name__}:"):
            if kind is tuple:
                code.line(f"name = a{position}[0]")
            for number in numbers:
                self._try_clause(code, number, compares_early)
        self._typed, self._tested = None, tested

    def _try_clause(self, code: Function, number: int, compares_early: bool) -> bool:
        """Gives whether it may fall through."""
        frame = Frame(self._module, code)
        for position, is_bound in self._mode.items():
            frame.kinds[f"a{position}"] = Kind.NONVAR if is_bound else Kind.UNBOUND
        frame.types = {f"a{position}": f"k{position}" for position in self._bound}
        if number == len(self._rules) - 1:
            self._write_clause(frame, number, compares_early)
            return False
        with frame.attempting() as tried:
            attempt = tried.attempt
            self._write_clause(tried, number, compares_early)
        return attempt is not None and attempt.can_fail

    def _write_clause(self, frame: Frame, number: int, compares_early: bool) -> None:
        head, goals, _ = self._rules[number]
        pending = self._match_functors(frame, head)
        may_reorder = self._may_reorder(pending)
        passed = self._compare_early(frame, number) if compares_early and may_reorder else ()
        # What may fail comes before what only binds.
        last = [item for item in pending if may_reorder and frame.kinds.get(item[0]) in FREE]
        for name, pattern in (item for item in pending if not any(item is each for each in last)):
            unify(frame, name, pattern)
        other = self._other(frame, number, passed)
        for name, pattern in last:
            unify(frame, name, pattern)
        self._write_rest(frame, number, goals[len(passed) :], other)

    def _match_functors(self, frame: Frame, head: Compound) -> list[tuple[str, Term]]:
        """Do the part of head unification that binds nothing, and give the rest."""
        keyed = [
            position for position in sorted(self._bound) if type(head[position + 1]) is not Var
        ]
        if keyed:
            first, *others = (self._test(frame, position, head) for position in keyed)
            if first not in self._tested and self._is_shared(keyed[0], head[keyed[0] + 1]):
                self._tested[first] = self._module.name("shared")
                frame.code.line(f"{self._tested[first]} = {first}")
            frame.require(" and ".join([self._tested.get(first, first), *others]))
        pending = []
        for position, arg in enumerate(head[1:]):
            if type(arg) is Var and arg not in frame.values:
                frame.values[arg] = f"a{position}"
            elif position not in keyed or is_large_constant(arg):
                pending.append((f"a{position}", arg))
            elif type(arg) is tuple:
                pending += unpack(frame, f"a{position}", arg)
        return pending

    def _test(self, frame: Frame, position: int, head: Compound) -> str:
        arg = head[position + 1]
        if position != self._typed:
            return key_test(frame, f"a{position}", arg)
        if type(arg) is tuple:
            return functor_test(frame, f"a{position}", arg, "name")
        return f"a{position} == {frame.constant(arg)}"

    def _is_shared(self, position: int, key: Term) -> bool:
        if type(key) is not tuple:
            return False
        args = (rule.head[position + 1] for rule in self._rules)
        return (
            sum(type(arg) is tuple and arg[0] == key[0] and len(arg) == len(key) for arg in args)
            > 1
        )

    def _compare_early(self, frame: Frame, number: int) -> Goals:
        """Make the leading tests ahead of the head's bindings, where those cannot affect them."""
        head, goals, _ = self._rules[number]
        known = places(head, self._bound)

        def is_safe(part: Term) -> bool:
            if type(part) is Var:
                return part in known and frame.kinds.get(frame.values[part]) not in FREE
            return type(part) in (int, float) or is_offset(part)

        def is_plain(goal: Goal) -> bool:
            if type(var := type_tested_by(goal)) is Var:
                return frame.kinds.get(frame.values.get(var, "")) in BOUND
            if not isinstance(goal, Inline) or goal.name not in OPERATORS:
                return False
            return all(is_safe(part) for arg in goal.args for part in subterms(arg))

        passed = tuple(takewhile(is_plain, goals[:LONGEST_GUARD]))
        for goal in passed:
            for var in () if type_tested_by(goal) else variables_in([goal]):
                if frame.kinds.get(name := frame.values[var]) is not Kind.NUMBER:
                    frame.rename(name, number_or_else(frame, name, self._keep_to_order(number)))
            write_inline(frame, (goal,), [])
        return passed

    def _other(self, frame: Frame, number: int, passed: Goals) -> Alternative | None:
        head = self._rules[number].head
        possible = {
            later: self._rules[later].head
            for later in rivals(self._rules, number, passed, self._bound)
        }
        if not possible:
            return None
        is_cut = isinstance(next(iter(self._rules[number].goals), None), Cut)
        if not is_cut and all(differ_inside(head, each, self._bound) for each in possible.values()):
            return Alternative(min(possible), frame.assign(frame.has_bound()))
        open_positions = [p for p in sorted(self._bound) if type(head[p + 1]) is Var]
        tests = dict.fromkeys(
            " and ".join(
                self._test(frame, position, other)
                for position in open_positions
                if type(other[position + 1]) is not Var
            )
            for other in possible.values()
        )
        is_decidable = all(tests) and len(tests) <= _MOST_LOOK_AHEAD
        return Alternative(min(possible), " or ".join(tests) if is_decidable else None)
