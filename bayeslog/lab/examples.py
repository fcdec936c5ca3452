"""The example/3 rows of a session: their counts, and their safety from a query that goes wrong."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from bayeslog.lab.advice import Advice
from bayeslog.lab.hooks import EXAMPLE
from bayeslog.lab.symbols import WHOLE_ITEM, term_of
from bayeslog.lab.tally import Tally
from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.machine import Halt
from bayeslog.prolog.terms.errors import PrologError, existence_error
from bayeslog.prolog.terms.traverse import subterms
from bayeslog.prolog.terms.types import Term, Var, indicator, is_compound

_ASSERTS = ("assert", "asserta", "assertz")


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
        self.tally = Tally(engine)
        self.advice = Advice(engine, {})
        self._has_changed = False
        # The files that this query has added rows from. None stands for assert.
        self._origins: set[str | None] = set()
        self._before_loss: list[Clause] | None = None

    def summary(self) -> Summary | None:
        """What the prompt completes from. It runs no rules, and may sample a large table."""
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

    @contextmanager
    def guarding_query(self, goal: Term, variables: Mapping[str, Var]) -> Iterator[None]:
        """Put the rows back if the query is stopped, and say so if it drops some by mistake."""
        predicate = self._predicate
        found, size = iter(predicate.clauses), len(predicate.clauses)
        properties = predicate.defined, predicate.dynamic, predicate.source
        self.advice = Advice(self._engine, variables)
        self._has_changed, self._origins = False, set()
        try:
            yield
            self._note_loss(goal, found, size)
        except (GeneratorExit, Halt):
            raise
        except BaseException:
            if self._has_changed:
                predicate.clauses.replace(found)
                predicate.defined, predicate.dynamic, predicate.source = properties
                self._engine.database.changed(predicate)
                self._engine.note(f"example/3 is back as this query found it, with {_rows(size)}")
            raise

    def _note_loss(self, goal: Term, found: Iterator[Clause], size: int) -> None:
        left = len(self._predicate.clauses)
        if left >= size or self._origins - {None}:
            return
        if self._origins or any(
            is_compound(t, name, 1) for t in subterms(goal) for name in _ASSERTS
        ):
            self._before_loss = list(found)
            self._engine.note(
                f"example/3 had {_rows(size)} before this query and has {left} now, as some were"
                " retracted and not asserted again. To bring them back: restore_examples."
            )

    def restore(self) -> bool:
        """Go back to the rows from before the last query that dropped some, if there was one."""
        if self._before_loss is not None:
            self._predicate.clauses.replace(self._before_loss)
        return self._before_loss is not None

    def added(self, clause: Clause) -> None:
        self._has_changed = True
        self._origins.add(clause.source)

    def erased(self, clause: Clause) -> None:
        self._has_changed = True
        self.advice.left_out = clause

    def lost_track(self) -> None:
        self._has_changed = True


def no_examples() -> PrologError:
    advice = "no examples are loaded, so load a data set first, for instance with [loandata]."
    return existence_error("examples", indicator(*EXAMPLE), advice)


def _rows(count: int) -> str:
    return "1 row" if count == 1 else f"{count} rows"
