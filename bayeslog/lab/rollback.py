"""Keeps the rows of example/3 safe from a query that is stopped, or that drops some by mistake.

Ctrl-C can strike at any line, the lines that recover from an earlier one included. So a query
counts as stopped unless it has said that it ended, and putting its rows back can be run again
until it has finished once.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from typing import Final, NamedTuple
from weakref import WeakSet

from bayeslog.lab.hooks import EXAMPLE
from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.database.predicate import Predicate
from bayeslog.prolog.loader.consult import Loader
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.machine import Halt
from bayeslog.prolog.terms.errors import Thrown
from bayeslog.prolog.terms.order import variant_key

_MOST_REMEMBERED: Final = 8


class Properties(NamedTuple):
    defined: bool
    dynamic: bool
    source: str | None


class Version(NamedTuple):
    """example/3 at one time."""

    rows: list[Clause]
    properties: Properties


class RowsChange(NamedTuple):
    """One that restore_examples/0 can undo."""

    before: Version
    after: Version


class Checkpoint:
    """What a query found, and what it has done since."""

    def __init__(self, predicate: Predicate) -> None:
        self.start_from(predicate)

    def start_from(self, predicate: Predicate) -> None:
        properties = Properties(predicate.defined, predicate.dynamic, predicate.source)
        self.rows, self.properties = predicate.clauses.snapshot(), properties
        self.size = len(predicate.clauses)
        self.asserted: Clause | None = None
        self.retracted: Clause | None = None
        # Decided before any row is touched, so that a second attempt does the same as the first.
        self.repair: RowsChange | None = None

    def found(self) -> Version:
        return Version(list(self.rows), self.properties)


class Rollback:
    """Get a session's with `engine.part(Rollback)`."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._predicate = engine.database.user[EXAMPLE]
        self._predicate.clauses.followers.append(self)
        self._loader = engine.part(Loader)
        self._loader.after_loading.append(self._keep_loaded_rows)
        self._running: Checkpoint | None = None
        # The queries that have given an answer, and may be asked for another.
        self._waiting: WeakSet[Checkpoint] = WeakSet()
        self._load_changed_rows = False
        self._undoable: list[RowsChange] = []
        self._were_replaced = False

    @contextmanager
    def guarding(self, resumed: Checkpoint | None = None) -> Iterator[Checkpoint]:
        """Wraps a query as it runs. One that is `resumed` is taken back to that checkpoint."""
        self.recover()
        checkpoint = self._running = resumed or Checkpoint(self._predicate)
        try:
            yield checkpoint
        except Halt:
            self._running = None
            raise
        except GeneratorExit:  # A second Ctrl-C skipped the end of the `with`, maybe long ago.
            raise
        except BaseException as stop:
            self.recover(is_intact=isinstance(stop, Thrown))
            raise
        self._running = None

    def hold(self, checkpoint: Checkpoint) -> None:
        """Others run while this query waits. It is over when nothing holds the checkpoint."""
        self._waiting.add(checkpoint)

    def recover(self, is_intact: bool = False) -> None:
        """Put back what a stopped query retracted. An interrupt may not leave indexes intact."""
        if (checkpoint := self._running) is None:
            return
        if checkpoint.repair is None:
            if self._must_go_back(checkpoint):
                checkpoint.repair = RowsChange(self._current(), checkpoint.found())
            elif not is_intact:
                self._predicate.clauses.rebuild()
        if repair := checkpoint.repair:
            self._install(repair.after)
            self._remember(repair)
            self._engine.note(
                f"example/3 is back as this query found it, with {_rows(len(repair.after.rows))}."
                f" To have the {len(repair.before.rows)} that it left instead: restore_examples."
            )
        self._running, self._load_changed_rows = None, False

    def note_loss(self, checkpoint: Checkpoint) -> None:
        """Say so if a query that should assert its rows again has ended with fewer."""
        size, left = checkpoint.size, len(self._predicate.clauses)
        if left < size:
            self._remember(RowsChange(checkpoint.found(), self._current()))
            self._engine.note(
                f"example/3 had {_rows(size)} before this query and has {left} now, as some were"
                " retracted and not asserted again. To bring them back: restore_examples."
            )

    def restore(self) -> bool:
        """Undo the latest loss or putting back. Rows that were added since then stay."""
        if not self._undoable:
            self._engine.note(
                "the rows that were lost belong to other data than is loaded now"
                if self._were_replaced
                else "no query has lost any rows"
            )
            return False
        before, after = self._undoable[-1]
        now = self._current()
        rows = [*before.rows, *_beyond(now.rows, _counted(before.rows) | _counted(after.rows))]
        restored = Version(rows, before.properties)
        if self._running:
            self._running.repair = RowsChange(now, restored)
        self._install(restored)
        self._start_from_here()
        # The earliest stays, so that there is always a way to the fuller set of rows.
        if len(self._undoable) > 1:
            self._undoable.pop()
        elif len(rows) < len(now.rows):
            self._undoable[0] = RowsChange(now, restored)
        return True

    def keep_as_loaded(self) -> None:
        """The rows are new data, which neither an error nor restore_examples/0 may replace."""
        self._start_from_here()
        self._were_replaced |= bool(self._undoable)
        self._undoable.clear()

    def added(self, clause: Clause) -> None:
        if self._loader.active:
            self._load_changed_rows = True
        elif self._running:
            self._running.asserted = clause

    def erased(self, clause: Clause) -> None:
        if self._loader.active:
            self._load_changed_rows = True
        elif self._running:
            self._running.retracted = clause

    def lost_track(self) -> None:
        pass

    def _keep_loaded_rows(self) -> None:
        if self._load_changed_rows:
            self.keep_as_loaded()
            self._load_changed_rows = False

    def _start_from_here(self) -> None:
        if self._running:
            self._running.start_from(self._predicate)

    def _must_go_back(self, checkpoint: Checkpoint) -> bool:
        if self._predicate.clauses.has_erased_any(checkpoint.rows):
            return True
        # To assert the row that a waiting query took out is half of a retract-and-assert loop. The
        # loop will try that again, so it must not stay.
        taken_out = [each.retracted for each in self._waiting if each.retracted]
        return bool(checkpoint.asserted and _content(checkpoint.asserted) in _counted(taken_out))

    def _current(self) -> Version:
        return Checkpoint(self._predicate).found()

    def _install(self, version: Version) -> None:
        predicate = self._predicate
        predicate.clauses.replace(version.rows)
        predicate.defined, predicate.dynamic, predicate.source = version.properties
        self._engine.database.changed(predicate)

    def _remember(self, change: RowsChange) -> None:
        others = [each for each in self._undoable if each is not change]
        self._undoable = [*others, change][-_MOST_REMEMBERED:]


def _content(row: Clause) -> Hashable:
    return variant_key(row.as_term())


def _counted(rows: Iterable[Clause]) -> Counter[Hashable]:
    return Counter(map(_content, rows))


def _beyond(rows: Iterable[Clause], known: Counter[Hashable]) -> Iterator[Clause]:
    """The rows that are left once each has been matched with a known one."""
    for row in rows:
        known[content := _content(row)] -= 1
        if known[content] < 0:
            yield row


def _rows(count: int) -> str:
    return "1 row" if count == 1 else f"{count} rows"
