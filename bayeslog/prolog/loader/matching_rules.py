"""`Head, Guard => Body` rules, which run as plain clauses."""

from collections import deque
from collections.abc import Mapping

from bayeslog.prolog.database.bodies import conjunction_of, unqualified
from bayeslog.prolog.database.clause import Clause, WrittenClause
from bayeslog.prolog.database.modules import Module
from bayeslog.prolog.database.predicate import Predicate
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.terms.errors import expected, permission_error
from bayeslog.prolog.terms.traverse import copy, is_ground
from bayeslog.prolog.terms.types import Term, Var, deref, fresh, is_callable, is_compound


def is_matching_rule(engine: Engine, term: Term) -> bool:
    # A program that declares `=>` as an operator of its own means it as data.
    return is_compound(term, "=>", 2) and engine.reader.operators.has_defaults("=>")


def new_matching_rule(
    engine: Engine, rule: Term, module: Module, source: str | None, names: Mapping[str, Var]
) -> tuple[Module, Clause]:
    """As `Database.new_clause`. listing/1 shows it as it was written."""
    module, clause = engine.database.new_clause(_translated(rule), module, source)
    return module, WrittenClause(clause, (rule, {var: name for name, var in names.items()}))


def assert_matching_rule(engine: Engine, rule: Term, module: Module, at_front: bool) -> None:
    module, clause = new_matching_rule(engine, copy(rule), module, None, {})
    predicate = engine.database.changeable(clause.key, module)
    if clauses := list(predicate.clauses):
        if clauses[-1].as_listed() is not None:
            advice = "its other clauses are not => rules"
            raise permission_error("assert", "procedure", predicate.full_indicator, advice)
        predicate.clauses.erase(clauses[-1])
    predicate.clauses.add(clause, at_front)
    predicate.clauses.add(last_resort(predicate, None))


def _translated(rule: Term) -> Term:
    """A clause that commits to Body if the call is an instance of Head and Guard holds."""
    left, goals = deref(rule[1]), ["!", rule[2]]
    if is_compound(left, ",", 2):
        left, goals = deref(left[1]), [left[2], *goals]
    module = left[1] if is_compound(left, ":", 2) else None
    left = unqualified(left)
    if not is_callable(left):
        raise expected("callable", left)
    head, tests = _matching(left)
    goals = [*tests, *goals]
    return (":-", head if module is None else (":", module, head), conjunction_of(goals))


def _matching(pattern: Term) -> tuple[Term, list[Term]]:
    """A head of distinct variables, and goals that match them to the pattern without binding."""
    seen: set[Var] = set()
    pending: deque[tuple[Var, Term]] = deque()

    def stand_in(part: Term) -> Var:
        if type(part := deref(part)) is Var and part not in seen:
            seen.add(part)
            return part
        pending.append((var := fresh(), part))
        return var

    def opened(part: Term) -> Term:
        return (part[0], *map(stand_in, part[1:])) if type(part) is tuple else part

    head = opened(pattern)
    tests: list[Term] = []
    while pending:
        var, part = pending.popleft()
        is_open = type(part) is tuple and not is_ground(part)
        tests += [("nonvar", var), ("=", var, opened(part))] if is_open else [("==", var, part)]
    return head, tests


def last_resort(predicate: Predicate, source: str | None) -> Clause:
    """The clause that follows a predicate's rules, for a call that none of them matches."""
    head = (predicate.name, *(fresh() for _ in range(predicate.arity)))
    goal: Term = head if predicate.arity else predicate.name
    if predicate.scope.name != "user":
        goal = (":", predicate.scope.name, goal)
    formal = ("existence_error", "matching_rule", goal)
    ball = ("error", formal, ("context", predicate.full_indicator, fresh()))
    return WrittenClause(Clause(head, ("throw", ball), False, source), listing=None)
