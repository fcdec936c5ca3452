"""Adding, finding and removing clauses."""

from collections.abc import Iterator

from bayeslog.prolog.database.bodies import split_clause
from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.database.predicate import Predicate
from bayeslog.prolog.library.arguments import to_head, to_indicator
from bayeslog.prolog.library.database.library_clauses import shown_clauses
from bayeslog.prolog.loader.matching_rules import assert_matching_rule, is_matching_rule
from bayeslog.prolog.machine.flags import MAX_ARITY
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.machine.resolution import unify_with_clause
from bayeslog.prolog.terms.errors import permission_error, representation_error, type_error
from bayeslog.prolog.terms.traverse import copy
from bayeslog.prolog.terms.types import (
    Compound,
    Term,
    Var,
    fresh,
    is_callable,
    parts,
)
from bayeslog.prolog.terms.unify import unify_compounds


@builtin("assertz(:Clause) is det", iso=True)
@builtin("assert(:Clause) is det")
def assertz(m: Machine, clause: Term, at_front: bool = False) -> None:
    """Adds a fact or rule after the other clauses of its predicate.

    ?- assertz(likes(ann, tea)), likes(ann, What).
    What = tea
    """
    database = m.engine.database
    is_qualified = type(clause) is tuple and clause[0] == ":"
    module, clause = database.strip(clause) if is_qualified else (database.user, clause)
    if type(clause) is tuple and clause[0] == "=>" and is_matching_rule(m.engine, clause):
        assert_matching_rule(m.engine, clause, module, at_front)
    else:
        database.assert_clause(module, clause, at_front)


@builtin("asserta(:Clause) is det", iso=True)
def asserta(m: Machine, clause: Term) -> None:
    """Adds a fact or rule before the other clauses of its predicate.

    ?- asserta(top(1)), asserta(top(2)), top(X).
    X = 2
    """
    assertz(m, clause, at_front=True)


@builtin("retract(:Clause) is nondet", iso=True)
def retract(m: Machine, pattern: Term, *, then: Step) -> Step | None:
    """Removes the first clause that unifies with Clause, and the next on backtracking.

    ?- assertz(stock(3)), retract(stock(N)), \\+ stock(_).
    N = 3
    """
    database = m.engine.database
    module, head, body = database.user, pattern, "true"
    if type(head) is tuple and head[0] == ":":
        module, head = database.strip(head)
    if type(head) is not tuple or head[0] == ":-":
        rule, (head, body) = head, split_clause(head)
        if head is not rule:
            module, _ = database.strip(rule[1], module)
        head = parts(head)
    key = (head[0], len(head) - 1)
    predicate = module.owned.get(key) or module.local(key)
    if predicate is None or not predicate.dynamic:
        if not (predicate or database.library.visible(key) or module.placeholder(key)).defined:
            return None
        predicate = database.changeable(key, module)
    if predicate.has_matching_rules:
        return None  # As in SWI-Prolog, only retractall/1 and erase/1 remove these.
    clauses = predicate.clauses
    for first in (later := clauses.matching(head)):
        return _try_next((None, len(m.trail), first, later, head, body, clauses, then), m)
    return None


def _try_next(choice: Step, m: Machine) -> Step | None:
    """Go on to the next clause that unifies, and remove it from `store` if there is one."""
    _, mark, clause, later, head, body, store, then = choice
    trail = m.trail
    while clause is not None:
        following = next(later, None)
        if (
            # Nothing need be copied from a fact that is going.
            unify_compounds(clause.head, head, trail)
            if store is not None and clause.is_ground_fact and body == "true"
            else unify_with_clause(m, head, body, clause)
        ):
            if store is not None:
                store.erase(clause)
            if following is not None:
                m.choices.append((_try_next, mark, following, later, head, body, store, then))
            return then  # type: ignore[no-any-return]
        while len(trail) > mark:
            trail.pop().ref = None
        clause = following
    return None


@builtin("retractall(:Head) is det", iso=True)
def retractall(m: Machine, pattern: Term) -> None:
    """Removes every clause whose head unifies with Head.

    ?- assertz(seen(a)), retractall(seen(_)), seen(_).
    No
    """
    module, pattern = m.engine.database.strip(pattern)
    head = pattern if type(pattern) is tuple else to_head(pattern)
    predicate = m.engine.database.changeable((head[0], len(head) - 1), module)
    clauses, mark = predicate.clauses, len(m.trail)
    may_clear = len(clauses) > 1 and not predicate.has_matching_rules  # whose last resort stays
    if may_clear and len({arg for arg in head if _is_unbound(arg)}) == len(head) - 1:
        clauses.clear()
    for clause in clauses.matching(head):
        if predicate.has_matching_rules:
            is_match = unify_with_clause(m, head, fresh(), clause)
        else:
            own = clause.head if clause.is_ground_fact else copy(clause.head)
            is_match = unify_compounds(own, head, m.trail)
        while len(m.trail) > mark:
            m.trail.pop().ref = None
        if is_match:
            clauses.erase(clause)


def _is_unbound(term: Term) -> bool:
    return type(term) is Var and term.ref is None


@builtin("abolish(:PredicateIndicator) is det", iso=True)
def abolish(m: Machine, spec: Term) -> None:
    """Removes a predicate of yours altogether, so that calling it is an error.

    ?- assertz(old(1)), abolish(old/1), current_predicate(old/_).
    No
    """
    database = m.engine.database
    module, spec = database.strip(spec)
    key = to_indicator(spec)
    if key[1] > MAX_ARITY:
        raise representation_error("max_arity")
    database.abolish(database.own(key, database.strip(spec[1], module)[0]))


@builtin("clause(:Head, ?Body) is nondet", iso=True, pure=True)
def clause(m: Machine, pattern: Term, body: Term, *, then: Step) -> Step | None:
    """True if `Head :- Body` is a clause. A fact's body is `true`.

    ?- assertz((wet :- rain, outside)), clause(wet, Body).
    Body = (rain, outside)
    """
    _, head, later = readable(m, pattern)
    if type(body) is not Var and not is_callable(body):
        raise type_error("callable", body)
    return _try_next((None, len(m.trail), next(later, None), later, head, body, None, then), m)


def readable(m: Machine, pattern: Term) -> tuple[Predicate, Compound, Iterator[Clause]]:
    """The predicate of a head, the head without its module, and the clauses that may match it."""
    module, head = m.engine.database.user, pattern
    if type(head) is not tuple or head[0] == ":":
        module, head = m.engine.database.strip(head)
        head = head if type(head) is tuple else to_head(head)
    key = head[0], len(head) - 1
    predicate = module.owned.get(key) or module.find(key)
    if predicate.scope is not m.engine.database.library or not predicate.defined:
        return predicate, head, predicate.clauses.matching(head)
    if (clauses := shown_clauses(m.engine, module, predicate)) is None:
        raise permission_error("access", "private_procedure", predicate.indicator)
    return predicate, head, iter(clauses)
