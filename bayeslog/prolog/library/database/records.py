"""The recorded database: terms kept under keys, apart from the program."""

from itertools import count
from typing import Annotated, TypeAlias

from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.database.clauses import Clauses
from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.machine.attributes import Copier, Table
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.machine.wrappers import try_each
from bayeslog.prolog.terms.errors import existence_error, expected, uninstantiation_error
from bayeslog.prolog.terms.order import compare
from bayeslog.prolog.terms.types import Term, Var, fresh, indicator, is_compound


def to_key(term: Term) -> Term:
    """An atom or integer, or the `Name/Arity` of a compound."""
    if type(term) is tuple:
        return indicator(term[0], len(term) - 1)
    if type(term) is not str and type(term) is not int:
        raise expected("key", term)
    return term


RecordKey: TypeAlias = Annotated[Term, to_key]


class Records:
    """Facts `record(Key, Reference, Term)`, which the clause store indexes."""

    def __init__(self, engine: Engine) -> None:
        self.clauses = Clauses()
        self.numbers = count(1)
        # By a record's number, the attributes of the variables in its term.
        self.attributes: dict[int, Table] = {}


@builtin("recordz(+Key, ?Term) is det")
@builtin("recordz(+Key, ?Term, -Reference) is det")
def recordz(
    m: Machine, key: RecordKey, term: Term, reference: Term = None, at_front: bool = False
) -> None:
    """Keeps a copy of Term after the others under Key. Reference is for erase/1.

    ?- recordz(queue, a), recordz(queue, b), recorded(queue, First).
    First = a
    """
    records = m.engine.part(Records)
    made = ("$record", next(records.numbers))
    if reference is not None:
        if type(reference) is not Var:
            raise uninstantiation_error(reference)
        m.unify(reference, made)
    held: Table = {}
    kept = m.attributes.copy_term(term, held)
    if held:
        records.attributes[made[1]] = held
    records.clauses.add(Clause(("record", key, made, kept), "true", ground=False), at_front)


@builtin("recorda(+Key, ?Term) is det")
@builtin("recorda(+Key, ?Term, -Reference) is det")
def recorda(m: Machine, key: RecordKey, term: Term, reference: Term = None) -> None:
    """Keeps a copy of Term before the others under Key. Reference is for erase/1.

    ?- recorda(stack, a), recorda(stack, b), recorded(stack, Top).
    Top = b
    """
    recordz(m, key, term, reference, at_front=True)


@builtin("recorded(?Key, ?Term) is nondet")
@builtin("recorded(?Key, ?Term, ?Reference) is nondet")
def recorded(
    m: Machine, key: Term, term: Term, reference: Term = None, *, then: Step
) -> Step | None:
    """True if Term is kept under Key.

    ?- recordz(seen, node(1)), recorded(Key, node(N)).
    Key = seen
    N = 1
    """
    records = m.engine.part(Records)
    reference = fresh() if reference is None else reference
    pattern = ("record", key if type(key) is Var else to_key(key), reference, term)

    def attempt(record: Clause) -> bool:
        _, its_key, its_reference, its_term = record.head
        copier = Copier(records.attributes.get(its_reference[1], {}))
        found = ("", _as_term(its_key), its_reference, copier.term(its_term))
        m.attributes.attach(copier.finish(), m.trail)
        return not record.erased and m.unify(("", key, reference, term), found)

    return try_each(m, records.clauses.matching(pattern), attempt, then)


@builtin("current_key(?Key) is nondet")
def current_key(m: Machine, key: Term) -> list[tuple[Term]]:
    """True for each Key that has a record.

    ?- recordz(queue, a), recordz(queue, b), findall(Key, current_key(Key), Keys).
    Keys = [queue]
    """
    keys = dict.fromkeys(record.head[1] for record in m.engine.part(Records).clauses)
    return [(_as_term(each),) for each in keys]


def _as_term(key: Term) -> Term:
    return (key[1], *(fresh() for _ in range(key[2]))) if type(key) is tuple else key


def record_of(m: Machine, reference: Term) -> Clause:
    if not is_compound(reference, "$record", 1):
        raise expected("db_reference", reference)
    for record in m.engine.part(Records).clauses.matching(("record", fresh(), reference, fresh())):
        if compare(record.head[2], reference) == 0:
            return record
    raise existence_error("db_reference", reference)
