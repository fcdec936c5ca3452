"""`Head, Guard => Body` rules, which run as plain clauses."""

from collections import deque
from collections.abc import Mapping
from functools import partial

from bayeslog.prolog.database.bodies import conjunction_of, unqualified
from bayeslog.prolog.database.clause import Clause, Listing, WrittenClause
from bayeslog.prolog.database.modules import Module
from bayeslog.prolog.database.predicate import Predicate
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.terms.errors import expected
from bayeslog.prolog.terms.traverse import copy, is_ground
from bayeslog.prolog.terms.types import (
    Compound,
    Term,
    Var,
    deref,
    fresh,
    is_callable,
    is_compound,
    parts,
)


def is_matching_rule(engine: Engine, term: Term) -> bool:
    # A program that declares `=>` as an operator of its own means it as data.
    return is_compound(term, "=>", 2) and engine.reader.operators.has_defaults("=>")


class _RuleClause(WrittenClause):
    """A clause that stands for a rule, or with no listing for the lack of one that applies."""

    __slots__ = ()

    def __init__(self, clause: Clause, listing: Listing | None) -> None:
        super().__init__(clause, listing)
        self.matcher = partial(_unify_as_written, listing and listing[0])


def _unify_as_written(rule: Term, m: Machine, head: Compound, body: Term) -> bool | None:
    """For clause/2, to which a rule is `Head :- Guard, !, Body`, or `Head :- Body`."""
    if rule is None:
        return None
    _, pattern, guard = _left_side(rule)
    goals = conjunction_of([*guard, "!", rule[2]]) if guard else rule[2]
    return m.unify(copy((":-", parts(pattern), goals)), (":-", head, body)) or None


def new_matching_rule(
    engine: Engine, rule: Term, module: Module, source: str | None, names: Mapping[str, Var]
) -> tuple[Module, Clause]:
    """As `Database.new_clause`. It commits to Body if Head subsumes the call and Guard holds."""
    home, pattern, guard = _left_side(rule)
    head, tests = _matching(pattern)
    body = conjunction_of([*tests, *guard, "!", rule[2]])
    plain = (":-", head if home is None else (":", home, head), body)
    module, clause = engine.database.new_clause(plain, module, source)
    return module, _RuleClause(clause, (rule, {var: name for name, var in names.items()}))


def assert_matching_rule(
    engine: Engine, rule: Term, module: Module, at_front: bool
) -> tuple[Predicate, Clause]:
    module, clause = new_matching_rule(engine, copy(rule), module, None, {})
    predicate = engine.database.changeable(clause.key, module)
    if not predicate.has_matching_rules:
        predicate.switch_kind_of_clause()
    predicate.clauses.add(clause, at_front)
    end_with_last_resort(predicate, None)
    return predicate, clause


def _left_side(rule: Term) -> tuple[Term, Term, list[Term]]:
    """The module that the head names, or None; the head; and the guard, if there is one."""
    left, guard = deref(rule[1]), []
    if is_compound(left, ",", 2):
        left, guard = deref(left[1]), [left[2]]
    if not is_callable(head := unqualified(left)):
        raise expected("callable", head)
    return left[1] if is_compound(left, ":", 2) else None, head, guard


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


def end_with_last_resort(predicate: Predicate, source: str | None) -> None:
    """Put after a predicate's rules the clause for a call that none of them matches."""
    if predicate.last_resort:
        predicate.clauses.erase(predicate.last_resort)
    head = (predicate.name, *(fresh() for _ in range(predicate.arity)))
    goal: Term = head if predicate.arity else predicate.name
    if predicate.scope.name != "user":
        goal = (":", predicate.scope.name, goal)
    formal = ("existence_error", "matching_rule", goal)
    ball = ("error", formal, ("context", predicate.full_indicator, fresh()))
    predicate.last_resort = _RuleClause(Clause(head, ("throw", ball), False, source), listing=None)
    predicate.clauses.add(predicate.last_resort)
