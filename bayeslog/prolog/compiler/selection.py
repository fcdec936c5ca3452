"""Code that tries a predicate's clauses in turn, for one pattern of bound and unbound arguments.

If a clause's head or leading tests fail, it falls through to the next with no choice point.
"""

from abc import ABC, abstractmethod
from collections.abc import Container
from itertools import groupby, takewhile
from typing import Final, NamedTuple

from bayeslog.prolog.compiler.arithmetic import OPERATORS, is_offset, number_or_else
from bayeslog.prolog.compiler.dispatch import Dispatch
from bayeslog.prolog.compiler.exclusion import key_of, places, rivals, type_tested_by
from bayeslog.prolog.compiler.frame import BOUND, FREE, Frame, Kind
from bayeslog.prolog.compiler.goals import Goal, Goals, Inline, Rule, variables_in
from bayeslog.prolog.compiler.inline_goals import write_inline
from bayeslog.prolog.compiler.interruptions import has_effects
from bayeslog.prolog.compiler.source import Function, SourceUnit
from bayeslog.prolog.compiler.unification import is_large_constant, key_test, match, unify
from bayeslog.prolog.compiler.versions import Mode
from bayeslog.prolog.terms.traverse import subterms
from bayeslog.prolog.terms.types import Compound, Term, Var, fresh

LONGEST_GUARD: Final = 8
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

    def __init__(self, rules: list[Rule], mode: Mode, unit: SourceUnit) -> None:
        self._rules = rules
        self._mode = mode
        self._bound = frozenset(position for position in mode if mode[position])
        self._unit = unit
        # The first bound argument, by which clauses are grouped so that they share its test.
        self._key_position = min(self._bound, default=None)

    @abstractmethod
    def _keep_to_order(self, number: int) -> str:
        """The statement for when a comparison cannot be made ahead of this clause's head."""

    @abstractmethod
    def _write_rest(
        self, frame: Frame, number: int, goals: Goals, other: Alternative | None
    ) -> None:
        """Write what follows the head and its early comparisons. It must not fall through."""

    @abstractmethod
    def _other(self, frame: Frame, number: int, rivals: list[int]) -> Alternative:
        """Called once a head has matched, before it binds the arguments that are unbound."""

    def _may_reorder(self, pending: list[tuple[str, Term]]) -> bool:
        """Whether nothing could tell if these parts of a head were unified late, or left out."""
        return True

    def _check_key(self, code: Function, position: int, is_late: bool) -> None:  # noqa: B027
        """The last place to check the first bound argument's mode, if that is not yet done."""

    def _write_clauses(self, code: Function, numbers: range, compares_early: bool = True) -> bool:
        """Gives whether the code may fall through to the clauses after these."""

        def may_all_fail(group: list[int], parts: list[str]) -> bool:
            for number in group:
                if not self._try_clause(code, number, compares_early, parts):
                    return False
                if parts and number != group[-1] and has_effects(self._rules[number].goals):
                    # It may have changed the compound, with nb_setarg/3.
                    code.line(f"_, {', '.join(parts)} = a{self._key_position}")
            return True

        for is_keyed, run in groupby(numbers, lambda number: type(self._key(number)) is not Var):
            keys = {number: self._key(number) for number in run}
            if (position := self._key_position) is not None:
                dispatch = Dispatch(self._unit, code, position, keys)
                for group, parts in dispatch.compounds():
                    may_all_fail(group, parts)
                if numbers.start in keys:
                    self._check_key(code, position, is_late=tuple in map(type, keys.values()))
                for group in dispatch.constants():
                    may_all_fail(group, [])
            if not (is_keyed or may_all_fail(list(keys), [])):
                return False
        if numbers.stop == len(self._rules):
            code.line("return None")
        return numbers.stop < len(self._rules)

    def _key(self, number: int) -> Term:
        position = self._key_position
        return fresh() if position is None else self._rules[number].head[position + 1]

    def _try_clause(
        self, code: Function, number: int, compares_early: bool, parts: list[str]
    ) -> bool:
        """Gives whether it may fall through. `parts` hold the arguments of its key."""
        frame, key = Frame(self._unit, code), self._key(number)
        for position, is_bound in self._mode.items():
            frame.kinds[f"a{position}"] = Kind.NONVAR if is_bound else Kind.UNBOUND
        frame.types = {f"a{position}": f"k{position}" for position in self._bound}
        if type(key) is not Var:
            frame.types[f"a{self._key_position}"] = type(key).__name__
        later = map(self._key, range(number + 1, len(self._rules)))
        if not any(Var in (type(key), type(each)) or key_of(key) == key_of(each) for each in later):
            self._write_clause(frame, number, compares_early, parts)
            return False
        with frame.attempting() as tried:
            attempt = tried.attempt
            self._write_clause(tried, number, compares_early, parts)
        return attempt is not None and attempt.can_fail

    def _write_clause(
        self, frame: Frame, number: int, compares_early: bool, parts: list[str]
    ) -> None:
        head, goals, _ = self._rules[number]
        pending = self._match_functors(frame, head, parts)
        may_reorder = self._may_reorder(pending)
        passed = self._compare_early(frame, number) if compares_early and may_reorder else ()
        possible = list(rivals(self._rules, number, passed, self._bound))
        if not possible:
            frame.attempt = None
        # What may fail comes before what only binds.
        last = [item for item in pending if may_reorder and frame.kinds.get(item[0]) in FREE]
        for name, pattern in (item for item in pending if not any(item is each for each in last)):
            unify(frame, name, pattern)
        other = self._other(frame, number, possible) if possible else None
        for name, pattern in last:
            unify(frame, name, pattern)
        self._write_rest(frame, number, goals[len(passed) :], other)

    def _match_functors(
        self, frame: Frame, head: Compound, parts: list[str]
    ) -> list[tuple[str, Term]]:
        """Do the part of head unification that binds nothing, and give the rest."""
        pending: list[tuple[str, Term]] = []
        for position, arg in enumerate(head[1:]):
            name, is_key = f"a{position}", position == self._key_position
            if frame.is_new(arg):
                frame.values[arg] = name
            elif position not in self._bound or type(arg) is Var:
                pending.append((name, arg))
            elif type(arg) is not tuple or is_large_constant(arg):
                if not is_key:
                    frame.require(key_test(frame, name, arg))
                pending += [(name, arg)] * (type(arg) is tuple)
            elif is_key:
                for local, part in zip(parts, arg[1:], strict=True):
                    if type(part) is not Var or frame.values.setdefault(part, local) != local:
                        pending.append((local, part))
            else:
                pending += match(frame, name, arg)
        return pending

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
