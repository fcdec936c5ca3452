"""Code that tries a predicate's clauses in turn, for one pattern of bound and unbound arguments.

If a clause's head or leading tests fail, it falls through to the next with no choice point.
"""

from abc import ABC, abstractmethod
from itertools import takewhile
from typing import Final, NamedTuple, TypeAlias

from bayeslog.prolog.compiler.arithmetic import OPERATORS, is_offset, number_or_else
from bayeslog.prolog.compiler.exclusion import excludes, places
from bayeslog.prolog.compiler.frame import FREE, Frame, Kind, dereference
from bayeslog.prolog.compiler.goals import Goal, Goals, Inline, Rule, variables_in
from bayeslog.prolog.compiler.inline_goals import write_inline
from bayeslog.prolog.compiler.source import Function, Module
from bayeslog.prolog.compiler.unification import is_large_constant, key_test, unify, unpack
from bayeslog.prolog.terms.traverse import subterms
from bayeslog.prolog.terms.types import Compound, Term, Var

# Whether each of the arguments that heads test is bound, by its position from 0.
Mode: TypeAlias = dict[int, bool]

LONGEST_GUARD: Final = 8
_MOST_LOOK_AHEAD: Final = 4
_MOST_TESTED_ARGUMENTS: Final = 4


class Alternative(NamedTuple):
    """The next clause that might apply too, and the test for whether any does, if there is one."""

    number: int
    condition: str | None


def tested_positions(heads: list[Compound]) -> list[int]:
    arguments = enumerate(zip(*(head[1:] for head in heads), strict=True))
    tested = [position for position, args in arguments if any(type(a) is not Var for a in args)]
    return tested[:_MOST_TESTED_ARGUMENTS]


class Selection(ABC):
    """Writes one function, in which argument i is the local `ai` and its type is `ki`."""

    def __init__(self, rules: list[Rule], mode: Mode, module: Module) -> None:
        self._rules = rules
        self._mode = mode
        self._bound = frozenset(position for position in mode if mode[position])
        self._module = module
        # Clauses that test for the same functor share one test. This maps it to its local.
        self._tested: dict[str, str] = {}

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

    def _check_mode(self, code: Function, position: int, otherwise: str) -> None:
        arg = f"a{position}"
        if self._mode[position]:
            with code.block(f"while (k{position} := type({arg})) is Var:"):
                code.line(f"if {arg}.ref is None: {otherwise}")
                code.line(f"{arg} = {arg}.ref")
        else:
            with code.block(f"if type({arg}) is not Var or {arg}.ref is not None:"):
                code.line(dereference(arg))
                code.line(f"if type({arg}) is not Var: {otherwise}")

    def _write_clauses(self, code: Function, numbers: range, compares_early: bool = True) -> bool:
        """Gives whether the code may fall through to the clauses after these."""
        for number in numbers:
            frame = Frame(self._module, code, {})
            for position, is_bound in self._mode.items():
                frame.kinds[f"a{position}"] = Kind.NONVAR if is_bound else Kind.UNBOUND
            frame.types = {f"a{position}": f"k{position}" for position in self._bound}
            if number == len(self._rules) - 1:
                self._write_clause(frame, number, compares_early)
                return False
            with frame.attempting() as tried:
                attempt = tried.attempt
                self._write_clause(tried, number, compares_early)
            if attempt and not attempt.can_fail:
                return False
        return True

    def _write_clause(self, frame: Frame, number: int, compares_early: bool) -> None:
        head, goals, _ = self._rules[number]
        pending = self._match_functors(frame, head)
        if self._may_reorder(pending):
            # What may fail comes before what only binds.
            pending.sort(key=lambda item: frame.kinds.get(item[0]) in FREE)
        else:
            compares_early = False
        passed = self._compare_early(frame, number) if compares_early else ()
        for name, pattern in pending:
            unify(frame, name, pattern)
        self._write_rest(frame, number, goals[len(passed) :], self._other(frame, number, passed))

    def _match_functors(self, frame: Frame, head: Compound) -> list[tuple[str, Term]]:
        """Do the part of head unification that binds nothing, and give the rest."""
        keyed = [
            position for position in sorted(self._bound) if type(head[position + 1]) is not Var
        ]
        if keyed:
            first, *others = (self._test(frame, position, head) for position in keyed)
            if first not in self._tested and self._is_shared(frame, keyed[0], first):
                self._tested[first] = frame.assign(first)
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
        return key_test(frame, f"a{position}", head[position + 1])

    def _is_shared(self, frame: Frame, position: int, test: str) -> bool:
        heads = [head for head, _, _ in self._rules if type(head[position + 1]) is tuple]
        return sum(self._test(frame, position, head) == test for head in heads) > 1

    def _compare_early(self, frame: Frame, number: int) -> Goals:
        """Make the leading comparisons ahead of the head's bindings, which is safe for numbers."""
        head, goals, _ = self._rules[number]
        known = places(head, self._bound)

        def is_safe(part: Term) -> bool:
            if type(part) is Var:
                return part in known and frame.kinds.get(frame.values[part]) not in FREE
            return type(part) in (int, float) or is_offset(part)

        def is_plain(goal: Goal) -> bool:
            if not isinstance(goal, Inline) or goal.name not in OPERATORS:
                return False
            return all(is_safe(part) for arg in goal.args for part in subterms(arg))

        passed = tuple(takewhile(is_plain, goals[:LONGEST_GUARD]))
        for goal in passed:
            for var in variables_in([goal]):
                if frame.kinds.get(name := frame.values[var]) is not Kind.NUMBER:
                    frame.rename(name, number_or_else(frame, name, self._keep_to_order(number)))
            write_inline(frame, (goal,), [])
        return passed

    def _other(self, frame: Frame, number: int, passed: Goals) -> Alternative | None:
        head = self._rules[number].head
        possible = {
            later: rule.head
            for later, rule in enumerate(self._rules)
            if later > number and not excludes(head, passed, rule.head, rule.goals, self._bound)
        }
        if not possible:
            return None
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
