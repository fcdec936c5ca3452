"""The example/3 rows of a session: their models, and the advice on questions about them."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from bayeslog.lab.advice import Advice
from bayeslog.lab.hooks import EXAMPLE
from bayeslog.lab.rollback import Rollback
from bayeslog.lab.symbols import WHOLE_ITEM, term_of
from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.terms.errors import Thrown, existence_error
from bayeslog.prolog.terms.types import Term, Var, indicator

if TYPE_CHECKING:
    from bayeslog.lab.tally import Tally


class Summary(NamedTuple):
    """`source` is the file that the rows came from, if any."""

    source: str | None
    rows: int
    classes: list[Term]
    values: dict[Term, list[Term]]


class Examples:
    """Get a session's with `engine.part(Examples)`."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._predicate = engine.database.user[EXAMPLE]
        self._predicate.clauses.followers.append(self)
        self.advice = Advice(engine, {})
        # The clause that the latest change retracted, if it did.
        self._retracted: Clause | None = None

    @cached_property
    def tally(self) -> "Tally":
        # Imported at the first question, so that other programs start without the models.
        from bayeslog.lab.tally import Tally

        return Tally(self._engine, self._retracted)

    def summary(self) -> Summary | None:
        """What the prompt completes from. It runs no rules, and may sample a large table."""
        self._engine.part(Rollback).recover()
        clauses = self._predicate.clauses
        if not clauses:
            return None
        model = self.tally.sample()
        values = {
            attribute: [term_of(value) for value in column.totals()]
            for attribute, column in model.conditionals.items()
            if attribute is not WHOLE_ITEM and type(attribute) in (str, int)
        }
        classes = model.classes
        return Summary(self._predicate.source, len(clauses), list(map(term_of, classes)), values)

    def start_query(self, variables: Mapping[str, Var]) -> None:
        self.advice = Advice(self._engine, variables)

    def added(self, clause: Clause) -> None:
        self._retracted = None

    def erased(self, clause: Clause) -> None:
        self._retracted = self.advice.left_out = clause

    def lost_track(self) -> None:
        self._retracted = None


def no_examples() -> Thrown:
    advice = "no examples are loaded, so load a data set first, for instance with [loandata]."
    return existence_error("examples", indicator(*EXAMPLE), advice)
