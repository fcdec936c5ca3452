"""Adding, finding and removing clauses."""

from collections.abc import Iterator

from bayeslog.prolog.database.bodies import split_clause, unqualified
from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.database.predicate import Predicate
from bayeslog.prolog.library.arguments import Head, PredicateIndicator, to_head
from bayeslog.prolog.machine.flags import MAX_ARITY
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.machine.resolution import USES_WORTH_COMPILING
from bayeslog.prolog.machine.wrappers import try_each
from bayeslog.prolog.terms.errors import permission_error, representation_error, type_error
from bayeslog.prolog.terms.traverse import copy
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
from bayeslog.prolog.terms.unify import can_unify, unify_compounds


@builtin("assertz(+Clause) is det", iso=True)
@builtin("assert(+Clause) is det")
def assertz(m: Machine, clause: Term) -> None:
    """Adds a fact or rule after the other clauses of its predicate.

    ?- assertz(likes(ann, tea)), likes(ann, What).
    What = tea
    """
    m.engine.database.assert_clause(clause)


@builtin("asserta(+Clause) is det", iso=True)
def asserta(m: Machine, clause: Term) -> None:
    """Adds a fact or rule before the other clauses of its predicate.

    ?- asserta(top(1)), asserta(top(2)), top(X).
    X = 2
    """
    m.engine.database.assert_clause(clause, at_front=True)


@builtin("retract(+Clause) is nondet", iso=True)
def retract(m: Machine, pattern: Term, *, then: Step) -> Step | None:
    """Removes the first clause that unifies with Clause, and the next on backtracking.

    ?- assertz(stock(3)), retract(stock(N)), \\+ stock(_).
    N = 3
    """
    head, body = split_clause(pattern)
    head = parts(head)
    key = (head[0], len(head) - 1)
    predicate = m.engine.database.user[key]
    if not predicate.dynamic:
        if not predicate.defined:
            return None
        predicate = m.engine.database.changeable(key)
    clauses = predicate.clauses

    def remove(clause: Clause) -> bool:
        if not matches(m, clause, head, body):
            return False
        clauses.erase(clause)
        return True

    return try_each(m, clauses.matching(head), remove, then)


@builtin("retractall(+Head) is det", iso=True)
def retractall(m: Machine, head: Head) -> None:
    """Removes every clause whose head unifies with Head.

    ?- assertz(seen(a)), retractall(seen(_)), seen(_).
    No
    """
    clauses = m.engine.database.changeable((head[0], len(head) - 1)).clauses
    for clause in clauses.matching(head):
        if can_unify(clause.head if clause.is_ground_fact else copy(clause.head), head):
            clauses.erase(clause)


@builtin("abolish(+PredicateIndicator) is det", iso=True)
def abolish(m: Machine, key: PredicateIndicator) -> None:
    """Removes a predicate of yours altogether, so that calling it is an error.

    ?- assertz(old(1)), abolish(old/1), current_predicate(old/_).
    No
    """
    if key[1] > MAX_ARITY:
        raise representation_error("max_arity")
    database = m.engine.database
    database.abolish(database.own(key))


@builtin("clause(+Head, ?Body) is nondet", iso=True)
def clause(m: Machine, head: Head, body: Term, *, then: Step) -> Step | None:
    """True if `Head :- Body` is a clause of yours. A fact's body is `true`.

    ?- assertz((wet :- rain, outside)), clause(wet, Body).
    Body = (rain, outside)
    """
    if type(body) is not Var and not is_callable(body):
        raise type_error("callable", body)
    return try_each(m, own_clauses(m, head), lambda each: matches(m, each, head, body), then)


def own_clauses(m: Machine, head: Compound) -> Iterator[Clause]:
    """The clauses that may match a head, which must not be that of a built-in."""
    predicate = _predicate_of(m, head)
    if predicate.scope is not m.engine.database.user:
        raise permission_error("access", "private_procedure", predicate.indicator)
    return predicate.clauses.matching(head)


@builtin("current_predicate(?PredicateIndicator) is nondet", iso=True)
def current_predicate(m: Machine, spec: Term, *, then: Step) -> Step | None:
    """True if you have defined the predicate `Name/Arity`.

    ?- assertz(pet(rex)), current_predicate(pet/Arity).
    Arity = 1
    """
    spec = unqualified(spec)
    name = arity = None
    if is_compound(spec, "/", 2):
        name, arity = unqualified(spec[1]), deref(spec[2])
        spec = ("/", name, arity)
    if type(spec) is not Var and (type(name) not in (str, Var) or type(arity) not in (int, Var)):
        raise type_error("predicate_indicator", spec)
    database = m.engine.database
    if type(name) is str and type(arity) is int:
        predicate = database.user[name, arity]
        return then if predicate.defined and predicate.scope is database.user else None
    return try_each(
        m, iter(database.own_predicates()), lambda each: m.unify(spec, each.indicator), then
    )


@builtin("current_predicate(?Name, ?Head) is nondet")
def current_head(m: Machine, name: Term, head: Term) -> Iterator[Compound]:
    """True if you have defined a predicate with this name and this most general head.

    ?- assertz(pet(rex)), current_predicate(Name, pet(_)).
    Name = pet
    """
    for predicate in m.engine.database.own_predicates():
        yield predicate.name, _qualified_like(head, _general_head(predicate))


@builtin("predicate_property(?Head, ?Property) is nondet")
def predicate_property(m: Machine, head: Term, wanted: Term) -> Iterator[Compound]:
    """True if the predicate is `defined`, `visible`, `built_in`, `dynamic`, `static`, `multifile`
    or `discontiguous`, or has this `number_of_clauses(N)` or `file(File)`.

    ?- assertz(pet(rex)), predicate_property(pet(_), number_of_clauses(N)).
    N = 1
    """
    if type(unqualified(head)) is Var:
        predicates = m.engine.database.own_predicates()
    else:
        predicates = [_predicate_of(m, to_head(head))] if is_callable(unqualified(head)) else []
    for predicate in predicates:
        for found in _properties(m, predicate):
            if can_unify(found, wanted):
                yield _qualified_like(head, _general_head(predicate)), found


def matches(m: Machine, clause: Clause, head: Compound, body: Term) -> bool:
    if clause.is_ground_fact:
        return unify_compounds(clause.head, head, m.trail) and m.unify(body, "true")
    clause.uses += 1
    if clause.matcher is None and clause.uses % USES_WORTH_COMPILING == 0:
        clause.matcher = m.engine.compiler.matcher(clause)
    if clause.matcher:
        return clause.matcher(m, head, body) is not None
    return unify_compounds(copy((":-", clause.head, clause.body)), (":-", head, body), m.trail)


def _predicate_of(m: Machine, head: Compound) -> Predicate:
    return m.engine.database.user[head[0], len(head) - 1]


def _general_head(predicate: Predicate) -> Term:
    arguments = [fresh() for _ in range(predicate.arity)]
    return (predicate.name, *arguments) if arguments else predicate.name


def _qualified_like(pattern: Term, head: Term) -> Term:
    return (":", pattern[1], head) if is_compound(pattern, ":", 2) else head


def _properties(m: Machine, predicate: Predicate) -> Iterator[Term]:
    if not predicate.defined:
        return
    yield from ("defined", "visible", "dynamic" if predicate.dynamic else "static")
    # Meta-interpreters use `built_in` to tell which goals clause/2 will not show.
    if predicate.scope is not m.engine.database.user:
        yield from ("built_in", "system")
        return
    yield ("number_of_clauses", len(predicate.clauses))
    if predicate.multifile:
        yield "multifile"
    if predicate.discontiguous:
        yield "discontiguous"
    if predicate.source:
        yield ("file", predicate.source)
