"""Predicts which calls have at most one solution.

It hopes for the best: that an argument which is not new will be bound. A function checks that as
it runs, so a wrong prediction costs time and never an answer.
"""

from collections.abc import Iterable

from bayeslog.prolog.compiler.direct.callees import FactTable, Routine
from bayeslog.prolog.compiler.direct.uses import Use
from bayeslog.prolog.compiler.exclusion import differ_inside, rivals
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
    is_inline,
    starts_findall,
    variables_in,
    ways_out,
)
from bayeslog.prolog.compiler.selection import LONGEST_GUARD, tested_positions
from bayeslog.prolog.terms.traverse import variables
from bayeslog.prolog.terms.types import Compound, Var
from bayeslog.prolog.terms.unify import unifier


class Determinism:
    def __init__(self) -> None:
        self._predictions: dict[Use, bool] = {}

    def refute(self, use: Use) -> None:
        self._predictions[use] = False

    def still_holds(self, use: Use) -> bool:
        """Predict again, now that more is known about what it calls."""
        self._predictions[use] = self._holds_for_use(use) and self._predict(use)
        return self._predictions[use]

    def holds_for(self, goals: Goals, known: Iterable[Var]) -> bool:
        """`known` are the variables that have been met before the goals."""
        known = set(known)
        for goal in goals:
            if not self._holds_for_goal(goal, known):
                return False
            known.update(variables_in((goal,)))
        return True

    def _holds_for_goal(self, goal: Goal, known: set[Var]) -> bool:
        match goal:
            case Call():
                return self._holds_for_use(Use.of(goal, known))
            case If(condition, then, otherwise):
                tested = [*known, *variables_in(condition)]
                return self.holds_for(then, tested) and self.holds_for(otherwise, known)
            case Either(first, second):
                is_exclusive = commits(first) and self._holds_after_cut(first, known)
                return is_exclusive and self._holds_after_cut(second, known)
        return True

    def _holds_after_cut(self, goals: Goals, known: Iterable[Var]) -> bool:
        start = max((at for at, goal in enumerate(goals) if isinstance(goal, Cut)), default=0)
        if not ways_out(goals):
            return True
        return self.holds_for(goals[start:], [*known, *variables_in(goals[:start])])

    def _holds_for_use(self, use: Use) -> bool:
        if use not in self._predictions:
            self._predictions[use] = True  # for calls that lead back to it
            self._predictions[use] = self._predict(use)
        return self._predictions[use]

    def _predict(self, use: Use) -> bool:
        if isinstance(use.callee, FactTable):
            return use.callee.most_rows(use.new) == 1
        if not isinstance(use.callee, Routine):
            is_open = 0 < len(use.new) == use.callee.owner.arity
            return not (is_open or use.is_counting)
        rules = use.callee.rules
        bound = frozenset(tested_positions(rules, use.new))
        for number, rule in enumerate(rules):
            others = () if commits(rule.goals) else rivals(rules, number, rule.goals, bound)
            if not all(_may_exclude(rule, rules[later], use, bound) for later in others):
                return False
        return all(
            self._holds_after_cut(rule.goals, variables(_given(rule, use))) for rule in rules
        )


def _given(rule: Rule, use: Use) -> Compound:
    """The head without the arguments at which the call has a new variable."""
    return tuple(arg for position, arg in enumerate(rule.head, -1) if position not in use.new)


def _may_exclude(one: Rule, other: Rule, use: Use, bound: frozenset[int]) -> bool:
    """Whether the heads differ, or both have guards, or one has and the other a choosier head."""
    guards = guard_of(one.goals), guard_of(other.goals)
    if differ_inside(one.head, other.head, bound) or all(guards):
        return True
    if not any(guards):
        return False
    if guards[1]:
        one, other = other, one
    guarded = _given(one, use)
    bindings = unifier(_given(other, use), guarded)
    return bindings is None or not dict(bindings).keys().isdisjoint(variables(guarded))


def guard_of(goals: Goals) -> Goals:
    """The leading goals up to the last test that runs in line."""
    guard: Goals = ()
    for length, goal in enumerate(goals[:LONGEST_GUARD], 1):
        if not is_inline(goal) or starts_findall(goal):
            break
        is_negation = isinstance(goal, If) and goal.then == (FAIL,)
        if is_negation or (isinstance(goal, Inline) and (goal.is_test or goal.name == "=")):
            guard = goals[:length]
    return guard


def commits(goals: Goals) -> bool:
    """Whether the goals can succeed only by way of a cut."""
    return any(isinstance(goal, Cut) for goal in goals) or not ways_out(goals)
