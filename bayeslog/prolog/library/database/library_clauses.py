"""What clause/2 shows of the predicates that come with the system."""

from typing import Final

from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.database.modules import Module
from bayeslog.prolog.database.predicate import Predicate
from bayeslog.prolog.library.database.built_ins import is_foreign
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.flags import is_strict
from bayeslog.prolog.terms.traverse import operands
from bayeslog.prolog.terms.types import Compound, Term, fresh, parts

_A: Final = fresh()
_B: Final = fresh()
# The clauses that SWI-Prolog gives for its control constructs.
_CONTROL: Final[list[tuple[Compound, Term]]] = [
    *(((name, _A, _B), ("call", (name, _A, _B))) for name in (",", "->", "*->")),
    *(((name, _A), ("\\+", ("call", _A))) for name in ("\\+", "not")),
    (("call", _A), ("call", _A)),
    (("once", _A), (",", ("call", _A), "!")),
    (("forall", _A, _B), ("\\+", (",", ("call", _A), ("\\+", ("call", _B))))),
]


def shown_clauses(engine: Engine, module: Module, predicate: Predicate) -> list[Clause] | None:
    """Clauses by which a meta-interpreter can run a library predicate, or None if there are none.

    They are its own if they need nothing else, as with append/3. Otherwise there is one, whose body
    is `system:Head`, and in `system` every predicate is built in and has none.
    """
    if module is engine.database.library or is_foreign(predicate.key) or is_strict(engine.flags):
        return None
    if predicate.key == (";", 2):
        return []
    if control := [each for each in _CONTROL if _key_of(each[0]) == predicate.key]:
        return [Clause(head, body, ground=False) for head, body in control]
    bodies = (goal for each in predicate.clauses for goal in operands(each.body, ","))
    if predicate.clauses and all(
        each == "true" or _key_of(each) == predicate.key for each in bodies
    ):
        return list(predicate.clauses)
    head = (predicate.name, *(fresh() for _ in range(predicate.arity)))
    return [Clause(head, (":", "system", head if predicate.arity else head[0]), ground=False)]


def _key_of(goal: Term) -> tuple[str, int]:
    return parts(goal)[0], len(parts(goal)) - 1
