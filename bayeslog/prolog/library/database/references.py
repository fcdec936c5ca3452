"""References, which single out one clause or one record."""

from itertools import count

from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.database.predicate import Predicate
from bayeslog.prolog.library.arguments import to_head
from bayeslog.prolog.library.database.database import readable
from bayeslog.prolog.library.database.properties import general_head
from bayeslog.prolog.library.database.records import Records, record_of
from bayeslog.prolog.loader.matching_rules import assert_matching_rule, is_matching_rule
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.machine.resolution import unify_with_clause
from bayeslog.prolog.machine.wrappers import try_each
from bayeslog.prolog.terms.errors import existence_error, type_error, uninstantiation_error
from bayeslog.prolog.terms.traverse import copy
from bayeslog.prolog.terms.types import Compound, Term, Var, deref, is_compound


class References:
    """The clauses that a program has asked to refer to, as `'$clause'(Number)`."""

    def __init__(self, engine: Engine) -> None:
        self._numbers: dict[Clause, int] = {}
        self._clauses: dict[int, Clause] = {}
        self.predicates: dict[Clause, Predicate] = {}
        self._unused = count(1)

    def to(self, predicate: Predicate, clause: Clause) -> Term:
        if clause not in self._numbers:
            number = self._numbers[clause] = next(self._unused)
            self._clauses[number], self.predicates[clause] = clause, predicate
        return ("$clause", self._numbers[clause])

    def find(self, reference: Term) -> Clause | None:
        """The clause, unless it has been removed."""
        if not _is_to_clause(reference):
            raise type_error("db_reference", reference)
        clause = self._clauses.get(deref(reference[1]))
        return None if clause is None or clause.erased else clause

    def forget(self, clause: Clause) -> None:
        del self._clauses[self._numbers.pop(clause)], self.predicates[clause]


def _is_to_clause(reference: Term) -> bool:
    return is_compound(reference, "$clause", 1) and type(deref(reference[1])) is int


@builtin("assertz(:Clause, -Reference) is det")
@builtin("assert(:Clause, -Reference) is det")
def assertz(m: Machine, clause: Term, reference: Term, at_front: bool = False) -> None:
    """As assertz/1. Reference is for erase/1 and clause/3.

    ?- assertz(seen(a), _Reference), erase(_Reference), seen(_).
    No
    """
    if type(reference) is not Var:
        raise uninstantiation_error(reference)
    module, clause = m.engine.database.strip(clause)
    if is_matching_rule(m.engine, clause):
        added = assert_matching_rule(m.engine, clause, module, at_front)
    else:
        added = m.engine.database.assert_clause(module, clause, at_front)
    m.unify(reference, m.engine.part(References).to(*added))


@builtin("asserta(:Clause, -Reference) is det")
def asserta(m: Machine, clause: Term, reference: Term) -> None:
    """As asserta/1. Reference is for erase/1 and clause/3.

    ?- asserta(top(1), _Reference), clause(Head, true, _Reference).
    Head = top(1)
    """
    assertz(m, clause, reference, at_front=True)


@builtin("clause(:Head, ?Body, ?Reference) is nondet")
def clause(m: Machine, head: Term, body: Term, reference: Term, *, then: Step) -> Step | None:
    """As clause/2, with the clause's Reference. Either Head or Reference gives the rest.

    ?- assertz(n(1)), assertz(n(2)), clause(n(1), true, _Reference), erase(_Reference), n(X).
    X = 2
    """
    references = m.engine.part(References)
    if type(reference) is not Var:
        found = references.find(reference)
        _, head = m.engine.database.strip(head)
        return then if found and m.unify((":-", head, body), _as_rule(found)) else None
    predicate, head, clauses = readable(m, head)

    def attempt(each: Clause) -> bool:
        is_match = unify_with_clause(m, head, body, each)
        return is_match and m.unify(reference, references.to(predicate, each))

    return try_each(m, clauses, attempt, then)


@builtin("nth_clause(:Head, ?Index, ?Reference) is nondet")
def nth_clause(m: Machine, head: Term, index: Term, reference: Term, *, then: Step) -> Step | None:
    """Reference is to clause number Index of Head's predicate. Give either Head or Reference.

    ?- assertz(n(a)), assertz(n(b)), nth_clause(n(_), 2, _Reference), clause(Head, _, _Reference).
    Head = n(b)
    """
    references, (module, plain) = m.engine.part(References), m.engine.database.strip(head)
    if type(reference) is Var:
        name, *args = to_head(plain)
        predicate = module.find((name, len(args)))
    else:
        predicate = references.predicates[_clause_of(m, reference)]
        m.unify(plain, general_head(predicate))

    def attempt(numbered: tuple[int, Clause]) -> bool:
        number, each = numbered
        return m.unify(index, number) and m.unify(reference, references.to(predicate, each))

    written = (each for each in predicate.clauses if each.as_listed())
    return try_each(m, enumerate(written, 1), attempt, then)


@builtin("clause_property(+Reference, ?Property) is nondet")
def clause_property(m: Machine, reference: Term, wanted: Term) -> list[Compound]:
    """True if the clause is a `fact` or `erased`, or has this `predicate(Module:Name/Arity)` or
    `file(File)`.

    ?- assertz(n(a), _Reference), clause_property(_Reference, predicate(Predicate)).
    Predicate = user:n/1
    """
    references = m.engine.part(References)
    if (found := references.find(reference)) is None:
        return [(reference, "erased")]
    predicate = references.predicates[found]
    properties: list[Term] = ["fact"] * (found.body == "true")
    properties += [("predicate", (":", predicate.scope.name, predicate.indicator))]
    properties += [("file", found.source), ("source", found.source)] * bool(found.source)
    return [(reference, each) for each in properties]


@builtin("erase(+Reference) is det")
def erase(m: Machine, reference: Term) -> None:
    """Removes the clause or record that Reference stands for.

    ?- recordz(seen, a, _Reference), erase(_Reference), recorded(seen, _).
    No
    """
    if not _is_to_clause(reference):
        m.engine.part(Records).clauses.erase(record_of(m, reference))
        return
    found, database = _clause_of(m, reference), m.engine.database
    references = m.engine.part(References)
    predicate = references.predicates[found]
    database.changeable(predicate.key, database.module(predicate.scope.name)).clauses.erase(found)
    references.forget(found)


@builtin("instance(+Reference, -Term) is det")
def instance(m: Machine, reference: Term, term: Term) -> bool:
    """Term is a copy of the clause or record that Reference stands for.

    ?- recordz(seen, a, _Reference), instance(_Reference, Term).
    Term = a
    """
    if _is_to_clause(reference):
        return m.unify(term, _as_rule(_clause_of(m, reference)))
    return m.unify(term, copy(record_of(m, reference).head[3]))


def _clause_of(m: Machine, reference: Term) -> Clause:
    if (found := m.engine.part(References).find(reference)) is None:
        raise existence_error("db_reference", reference)
    return found


def _as_rule(stored: Clause) -> Term:
    term = stored.as_term()
    return copy((":-", term, "true") if stored.body == "true" else term)
