"""Counts of example/3 that follow assert and retract."""

from collections.abc import Iterable, Iterator
from itertools import islice

from bayeslog.lab.hooks import EXAMPLE
from bayeslog.lab.symbols import is_open, item_of, row_of, symbol_of
from bayeslog.models.counts import Counts, Label, Pair, Row
from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.queries import solutions
from bayeslog.prolog.terms.traverse import copy
from bayeslog.prolog.terms.types import Compound, Term, Var, fresh
from bayeslog.prolog.terms.unify import can_unify

_ROWS_PER_BATCH = 2000


class Tally:
    """Built on first use. A row whose class is unbound is not counted."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._clauses = engine.database.user[EXAMPLE].clauses
        self._clauses.followers.append(self)
        self._counts: Counts | None = None
        self._latest: tuple[Term, Row] = (None, [])
        # Whether a row may hold a variable.
        self.is_open = False
        # Changes whenever the counts may have.
        self.version = 0

    def counts(self) -> Counts:
        if self._counts is not None:
            return self._counts
        heads = facts_of(self._engine, EXAMPLE[0])
        counts = Counts()
        while batch := list(islice(heads, _ROWS_PER_BATCH)):
            counts.add_all(_labelled(batch))
        self.is_open = any(is_open(pair) for pairs in counts.pairs.values() for pair in pairs)
        # What a rule yields can change at any time, so those counts are not kept.
        if _has_only_facts(self._clauses):
            self._counts = counts
        self.version += 1
        return counts

    def counts_at_hand(self) -> Counts:
        """The counts if they are built, or else those of an even sample of the facts."""
        if self._counts is not None:
            return self._counts
        sample = islice(self._clauses, 0, None, len(self._clauses) // _ROWS_PER_BATCH + 1)
        counts = Counts()
        counts.add_all(_labelled(clause.head for clause in sample if clause.body == "true"))
        return counts

    def matched(self, counts: Counts, row: Row) -> Counts:
        """The counts, with each pair of the row given all that unify with it, as in the lab."""
        if not self.is_open and not any(map(is_open, row)):
            return counts
        matched = Counts()
        for label, pairs in counts.pairs.items():
            found = {wanted: _matches(wanted, pairs) for wanted in row}
            matched.add_counted(label, counts.rows[label], {p: n for p, n in found.items() if n})
        return matched

    def added(self, clause: Clause) -> None:
        self._follow(clause, 1)

    def erased(self, clause: Clause) -> None:
        self._follow(clause, -1)

    def lost_track(self) -> None:
        self.version += 1
        self._counts = None

    def _follow(self, clause: Clause, weight: int) -> None:
        self.version += 1
        if self._counts is None or clause.body != "true":
            self._counts = None
            return
        _, _, label, pairs = clause.head
        if type(label) is not Var:
            # The lab's loop asserts the very list that it has just retracted.
            if pairs is not self._latest[0]:
                self._latest = pairs, row_of(pairs)
            row = self._latest[1]
            self._counts.add(symbol_of(label), row, weight)
            self.is_open |= not clause.is_ground_fact and any(map(is_open, row))


def facts_of(engine: Engine, name: str) -> Iterator[Compound]:
    """Each solution of `name(N, Class, Pairs)`, to be read and not unified."""
    predicate = engine.database.user[name, 3]
    if _has_only_facts(predicate.clauses):
        return (clause.head for clause in predicate.clauses)
    goal = (name, fresh(), fresh(), fresh())
    return iter([copy(goal) for _ in solutions(engine, goal)])


def _has_only_facts(clauses: Iterable[Clause]) -> bool:
    return all(clause.body == "true" for clause in clauses)


def _labelled(heads: Iterable[Compound]) -> Iterator[tuple[Label, Row]]:
    return ((symbol_of(head[2]), row_of(head[3])) for head in heads if type(head[2]) is not Var)


def _matches(wanted: Pair, pairs: dict[Pair, int]) -> int:
    item = copy(item_of(wanted))
    return sum(count for pair, count in pairs.items() if can_unify(item, item_of(pair)))
