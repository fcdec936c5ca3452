"""Dicts or a DataFrame as facts of the form `example(N, Class, [attribute=value, ...])`."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Any

from bayeslog.lab.rollback import Rollback
from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.database.predicate import Predicate
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.terms.types import Compound, make_list
from bayeslog.session.conversion import Converter
from bayeslog.session.values import is_missing, is_row


def load_rows(engine: Engine, rows: Any, target: Hashable, name: str, append: bool) -> int:
    """Give `name/3` a fact for each row that has a class. A bad row leaves it as it was."""
    predicate = engine.database.own((name, 3))
    last = _last_number(engine, predicate) if append else 0
    facts = _Facts(name, target)
    clauses, count = [], 0
    for count, row in enumerate(_as_dicts(rows), 1):
        try:
            if clause := facts.clause(last + count, row):
                clauses.append(clause)
        except (TypeError, ValueError) as error:
            error.add_note(f"in row {count}")
            raise
    if count and not clauses:
        raise ValueError(f"no row has a value for the class column {facts.target!r}")
    if append:
        predicate.clauses.extend(clauses)
    else:
        predicate.clauses.replace(clauses)
        predicate.source = None
    engine.database.make_dynamic(predicate)
    engine.database.on_loading.ring()
    if predicate.holds_data:
        engine.part(Rollback).keep_as_loaded()
    engine.part(_latest_loads)[predicate] = predicate.clauses.changes, last + count
    if len(clauses) < count:
        engine.note(f"left out {count - len(clauses)} of {count} rows, which have no class")
    return len(clauses)


def _last_number(engine: Engine, predicate: Predicate) -> int:
    changes, last = engine.part(_latest_loads).get(predicate, (None, 0))
    if changes == predicate.clauses.changes:
        return last
    numbers = (clause.head[1] for clause in predicate.clauses)
    return max((number for number in numbers if type(number) is int), default=0)


def _latest_loads(engine: Engine) -> dict[Predicate, tuple[int, int]]:
    """The count of changes and the last row number after each load, to save a search."""
    return {}


def _as_dicts(rows: Any) -> Iterable[Any]:
    if is_row(rows) or isinstance(rows, str):
        raise TypeError("the rows must be a DataFrame or a list of dicts; consult loads a file")
    return _records(rows) if hasattr(rows, "columns") else rows


def _records(frame: Any) -> Iterator[dict[Hashable, Any]]:
    names = list(frame.columns)
    if len(set(names)) < len(names):
        raise ValueError(f"two columns are called {max(names, key=names.count)!r}")
    for cells in zip(*(frame[name].to_list() for name in names), strict=True):
        yield dict(zip(names, cells, strict=True))


class _Facts:
    """Makes the facts, which share one term for each pair of an attribute and a word."""

    def __init__(self, name: str, target: Hashable) -> None:
        self.target = target
        self._name = name
        self._converter = Converter()
        self._pairs: dict[tuple[Hashable, object], Compound] = {}

    def clause(self, number: int, row: Any) -> Clause | None:
        if not is_row(row):
            raise TypeError(f"each row must be a dict, not a value of type {type(row).__name__}")
        if self.target is None:
            self.target = next(reversed(list(row.keys())), None)
        if is_missing(label := row.get(self.target)):
            return None
        pairs = [
            self._pair(cell)
            for cell in row.items()
            if cell[0] != self.target and not is_missing(cell[1])
        ]
        head = (self._name, number, *self._converter.to_terms([label]), make_list(pairs))
        return Clause(head, "true", ground=not self._converter.vars)

    def _pair(self, cell: tuple[Hashable, object]) -> Compound:
        # Only these are safe as keys: 1, 1.0 and True are equal in Python, and a list has no hash.
        if type(cell[1]) is not str and type(cell[1]) is not int:
            return ("=", *self._converter.to_terms(cell))
        if cell not in self._pairs:
            self._pairs[cell] = ("=", *self._converter.to_terms(cell))
        return self._pairs[cell]
