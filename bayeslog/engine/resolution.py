"""Calling a predicate: choosing between compiled code and trying its clauses one at a time."""

from typing import TYPE_CHECKING, Final

from bayeslog.engine.interpreter import solve
from bayeslog.engine.machine import Machine, Step, StepFunction
from bayeslog.engine.watching import settled
from bayeslog.engine.wrappers import entry_of
from bayeslog.store.clause import Clause
from bayeslog.terms.errors import existence_error
from bayeslog.terms.traverse import copy
from bayeslog.terms.types import Compound, Term, Var
from bayeslog.terms.unify import undo, unify

if TYPE_CHECKING:
    from bayeslog.engine.predicate import Predicate

# Compiling costs about as much as interpreting this many calls.
_USES_WORTH_COMPILING: Final = 200
# So many predicates are compiled at their first call, as a long loop may hide in one call.
_COMPILED_AT_ONCE: Final = 100


def link(predicate: "Predicate", step: Step, m: Machine) -> Step | None:
    """A predicate's entry until it has settled on a better one."""
    engine = m.engine
    if not predicate.defined:
        _call_unknown(predicate, m)
        return None
    predicate.uses += 1
    if predicate.builtin:
        predicate.entry = entry_of(predicate.builtin)
    elif predicate.uses < _USES_WORTH_COMPILING and engine.compilations >= _COMPILED_AT_ONCE:
        return _by_clause(predicate)(step, m)
    elif engine.may_compile(predicate) and (code := engine.compiler.predicate(predicate, step)):
        engine.compilations += 1
        predicate.entry = code
    else:
        predicate.entry = _by_clause(predicate)
    return predicate.entry(step, m)


def _call_unknown(predicate: "Predicate", m: Machine) -> None:
    error = existence_error("procedure", predicate.indicator)
    if m.engine.flags["unknown"] == "error":
        raise error
    if m.engine.flags["unknown"] == "warning":
        m.engine.warn(f"unknown predicate {predicate.name}/{predicate.arity}")


def _by_clause(predicate: "Predicate") -> StepFunction:
    name, matching = predicate.name, predicate.clauses.matching

    def enter(step: Step, m: Machine) -> Step | None:
        goal = (name, *step[1:-1])
        clauses = matching(goal)
        first = next(clauses, None)
        return _try_clauses((None, len(m.trail), first, clauses, predicate, goal, step[-1]), m)

    enter.indicator = predicate.indicator  # type: ignore[attr-defined]
    return enter


def _try_clauses(choice: Step, m: Machine) -> Step | None:
    _, mark, clause, later, predicate, goal, then = choice
    trail = m.trail
    while clause is not None:
        following = next(later, None)
        if not clause.is_ground_fact or unify(clause.head, goal, trail):
            height = len(m.choices)
            if following is not None:
                m.choices.append((_try_clauses, mark, following, later, predicate, goal, then))
            if clause.is_ground_fact:
                return then  # type: ignore[no-any-return]
            if clause.code:
                return (clause.code, *goal[1:], height, then)
            return _interpret(m, predicate, clause, goal, height, then)
        if len(trail) > mark:
            undo(trail, mark)
        clause = following
    return None


def _interpret(
    m: Machine, predicate: "Predicate", clause: Clause, goal: Compound, height: int, then: Step
) -> Step | None:
    engine = m.engine
    clause.uses += 1
    if clause.uses % _USES_WORTH_COMPILING == 0 and engine.may_compile(predicate):
        clause.code = engine.compiler.clause(predicate, clause, goal)
    renamed: dict[Var, Term] = {}
    if not unify(copy(clause.head, renamed), goal, m.trail):
        return None
    if clause.body != "true":
        then = (solve, copy(clause.body, renamed), predicate.scope, height, then)
    return settled(then) if engine.is_watched else then
