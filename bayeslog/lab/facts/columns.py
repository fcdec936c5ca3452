"""Between example/3 terms and a Dataset."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import Any

import numpy as np

from bayeslog.data.columns import code_type, coded, respelled
from bayeslog.data.dataset import MISSING, Column, Dataset, Floats, Nominal, Numeric
from bayeslog.data.infer.codes import MAX_CODES
from bayeslog.data.schema import Attribute, Pair, Row
from bayeslog.data.text import Repeated, Text
from bayeslog.lab.facts.cells import Cells
from bayeslog.lab.facts.declarations import Census, Declarations, Layout, attribute_order
from bayeslog.lab.symbols import (
    WHOLE_ITEM,
    OpenValue,
    TermValue,
    number_of,
    paired,
    row_of,
    symbol_of,
    term_of,
    value_of,
    value_order,
    value_term,
    written,
)
from bayeslog.prolog.terms.pair_lists import SplitFact
from bayeslog.prolog.terms.types import Compound, Term, Var, deref


class FactColumns:
    """Collects facts of the form `name(N, Class, [attribute=value, ...])`, losing nothing."""

    def __init__(self, declared: Declarations) -> None:
        self.declared = declared
        self.ids: list[Term] = []
        self._classes: list[Hashable] = []
        self._cells: dict[Hashable, Cells] = {}
        # The attributes of the latest row, if it was split and not odd, and their lists of values.
        self._latest: Sequence[str] | None = None
        self._latest_values: list[list[Any]] = []
        # The rows that the columns would not give back, and whether more than their order is why.
        self._odd_rows: dict[int, Row] = {}
        self._irregular = False
        self._repeated: set[Hashable] = set()
        self._layouts = Counter[Layout]()

    def __len__(self) -> int:
        return len(self.ids)

    def add(self, fact: Compound, row: Row | None = None) -> None:
        """Add a fact, whose pairs are `row` if that is given."""
        row = row_of(fact[3]) if row is None else row
        self._layouts[tuple(dict(row))] += 1
        if not self._add_pairs(row):
            self._odd_rows[len(self)] = row
        self._end_row(fact)

    def add_split(self, fact: SplitFact) -> None:
        """As `add`, and much quicker."""
        front, attributes, values = fact
        if Var in map(type, values):
            self.add(fact.joined())
            return
        if attributes == self._latest:
            for column, value in zip(self._latest_values, values):  # noqa: B905 (a keyword is slow)
                column.append(value)
        elif self._add_pairs(zip(attributes, values, strict=True)):
            self._latest = attributes
            self._latest_values = [self._cells[key].values for key in attributes]
        else:
            self._odd_rows[len(self)] = paired(attributes, values)
            attributes = [*dict.fromkeys(attributes)]
        self._layouts[tuple(attributes)] += 1
        self._end_row(front)

    def _add_pairs(self, row: Iterable[Pair]) -> bool:
        """Whether the columns give the row back."""
        number, columns, place, is_plain = len(self), self._cells, -1, True
        self._latest = None
        if not number:  # The first row may lack some, and that must not change their order.
            columns |= {key: Cells(at, self.ids) for at, key in enumerate(self.declared.attributes)}
        for key, value in row:
            cells = columns.get(key) or columns.setdefault(key, Cells(len(columns), self.ids))
            if cells.place <= place:
                is_plain = False
            place, values = cells.place, cells.values
            if len(values) < number:
                cells.pad()
            if len(values) == number and type(value) is not OpenValue:
                values.append(value)
            else:
                is_plain, self._irregular = False, True
                if type(value) is not OpenValue:
                    self._repeated.add(key)
        return is_plain

    def _end_row(self, fact: Compound) -> None:
        label = deref(fact[2])
        self.ids.append(deref(fact[1]))
        self._classes.append(None if type(label) is Var else symbol_of(label))

    @property
    def keys(self) -> dict[str, Hashable]:
        """What the facts call each column, by its name."""
        declared = self.declared.attributes
        order = attribute_order(self._layouts)
        others = {value_of(key): key for key in order if key not in declared}
        return {attribute.name: key for key, attribute in declared.items()} | others

    def measurements(self, missing: Collection[str] = ()) -> frozenset[Hashable]:
        """The attributes that are declared numeric or that look it, apart from `missing` words."""
        census = Census()
        for key, cells in self._cells.items():
            if (numbers := self._numbers(key, missing)) is not None:
                # One more than this shows that they are no codes.
                distinct, counts = np.unique(numbers[~np.isnan(numbers)], return_counts=True)
                symbols = distinct[: MAX_CODES + 1].tolist()
            else:
                symbols, codes = cells.coded
                counts = np.bincount(codes[codes != MISSING], minlength=len(symbols))
            counted = zip(symbols, counts.tolist(), strict=False)
            known = ((s, count) for s, count in counted if not missing or str(s) not in missing)
            census.add_counted(((key, symbol), count) for symbol, count in known)
        for row in self._odd_rows.values():
            firsts = dict(reversed(row))
            census.add([pair for pair in row if pair[1] is not firsts[pair[0]]])
        return census.measurements(self.declared, guess=True)

    def _numbers(self, key: Hashable, missing: Collection[str]) -> Floats | None:
        """An attribute's values, if all are numbers and none may be a word for a missing value."""
        if key not in self._cells or any(map(str.isdigit, "".join(missing))):
            return None
        return self._cells[key].numbers

    def dataset(
        self,
        measured: Collection[Hashable],
        keys: Mapping[str, Hashable] | None = None,
        missing: Collection[str] = (),
        texts: Collection[Hashable] = (),
    ) -> Dataset:
        """The rows, with these measurements and `texts`, and with at least the columns `keys`."""
        keys = {**(keys or {}), **self.keys}
        columns: list[Column] = []
        for name, key in keys.items():
            if key in measured and (numbers := self._numbers(key, missing)) is not None:
                columns.append(Numeric(name, numbers))
                continue
            column = self._nominal(name, key)
            if missing:
                column = respelled(column, [None if v in missing else v for v in column.values])
            if key in texts or key in self.declared.texts:
                column = Text.of(column)
            elif key in self._repeated:
                column = Repeated(column.name, column.values, column.codes, column.is_listed)
            columns.append(_numeric(column) if key in measured else column)
        name = self.declared.target.name
        while name in keys:
            name += "_"
        labels = dict.fromkeys([*self.declared.target.values, *self._classes])
        labels.pop(None, None)
        values = dict(zip(labels, _values(labels), strict=True))
        target = coded(name, map(values.get, self._classes), list(values.values()))
        return self.as_written(Dataset(tuple(columns), target, class_order=value_order), keys)

    def id_column(self) -> Nominal | None:
        """The rows' names, unless they just count from 1."""
        if not self.declared.id_name and self.ids == list(range(1, len(self) + 1)):
            return None
        names = (None if type(term) is Var else value_of(symbol_of(term)) for term in self.ids)
        return coded(self.declared.id_name, names)

    def as_written(self, dataset: Dataset, keys: Mapping[str, Hashable]) -> Dataset:
        """A data set of these rows, given what its columns cannot hold. See `Dataset.written`."""
        columns = {keys.get(column.name, column.name): column for column in dataset.attributes}
        twins: dict[Pair, str] = {}
        for key, column in columns.items():
            if isinstance(column, Numeric) and key in self._cells:
                spelled = partial(self._nominal, column.name, key)
                columns[key] = replace(column, spelled=spelled)
                if key not in self.declared.numeric:
                    twins |= {(key, s): TermValue.of(s, str(s)) for s in self._cells[key].twins()}
        dataset = replace(dataset, attributes=tuple(columns.values()))
        places = [self._cells[key].place for key in columns if key in self._cells]
        if not (self._odd_rows or twins) and places == sorted(places):
            return dataset

        def value(key: Hashable, symbol: Any) -> Any:
            if type(symbol) is OpenValue:
                is_pair = key is not WHOLE_ITEM
                item = ("=", value_term(columns[key].name), symbol.term) if is_pair else symbol.item
                return OpenValue.of(item, is_pair, value_term)
            if isinstance(columns[key], Numeric):
                return twins.get((key, symbol)) or number_of(symbol)
            return value_of(symbol)

        known: dict[Pair, Pair] = {}
        rows = np.empty(len(self), object)
        for number, row in enumerate(self._rows()):
            for pair in row:
                if pair not in known and pair[0] in columns:
                    known[pair] = columns[pair[0]].name, value(*pair)
            rows[number] = [p for p in map(known.get, row) if p and p[1] is not None]
        return replace(dataset, written=rows, irregular=self._irregular or bool(twins))

    def _rows(self) -> Iterator[Row]:
        every = ((key, *cells.coded) for key, cells in self._cells.items())
        columns = [(key, symbols, codes.tolist()) for key, symbols, codes in every]
        for n in range(len(self)):
            yield self._odd_rows.get(n) or [
                (key, symbols[codes[n]]) for key, symbols, codes in columns if codes[n] != MISSING
            ]

    def _nominal(self, name: str, key: Hashable) -> Nominal:
        own, rows = (self._cells.get(key) or Cells(0, self.ids)).coded
        _, _, declared, is_listed = self.declared.attributes.get(key, Attribute(name))
        if declared:
            own = [value for _, value in self.declared.canonical([(key, s) for s in own])]
        repeats = (v for row in self._odd_rows.values() for k, v in row if k == key)
        symbols = dict.fromkeys(
            [*declared, *own, *(v for v in repeats if type(v) is not OpenValue)]
        )
        places = {symbol: place for place, symbol in enumerate(symbols)}
        codes = np.array([*map(places.get, own), MISSING], code_type(len(places)))
        return Nominal(name, _values(symbols), codes[rows], is_listed)


def _values(symbols: Collection[Hashable]) -> tuple[str, ...]:
    """The symbols as values. Two that would look alike, as 1 and '1' do, are shown quoted."""
    values = list(map(value_of, symbols))
    uses = Counter(map(str, values))
    return tuple(
        TermValue.of(symbol, written(term_of(symbol)))
        if type(value) is TermValue and uses[str(value)] > 1
        else value
        for symbol, value in zip(symbols, values, strict=True)
    )


def _numeric(column: Nominal) -> Numeric:
    numbers = [number_of(value_term(value)) for value in column.values]
    return Numeric(column.name, np.array([*numbers, None], float)[column.codes])


def example_facts(table: Dataset, labels: Sequence[str] | None = None) -> Iterator[SplitFact]:
    """A fact for each row that has a class, numbered from 1 unless `labels` name the rows."""
    names = tuple(column.name for column in table.attributes)
    columns = map(_terms, table.attributes)
    for row, (label, *values) in enumerate(zip(_terms(table.target), *columns, strict=True)):
        if label is not None:
            front = "example", row + 1 if labels is None else value_term(labels[row]), label
            if None in values:
                known = [value is not None for value in values]
                yield SplitFact(front, [*compress(names, known)], [*compress(values, known)])
            else:
                yield SplitFact(front, names, values)


def _terms(column: Column) -> Iterator[Any]:
    """Each row's value as a term, or None if it is missing."""
    values, codes = column.categories
    return map([*map(value_term, values), None].__getitem__, codes.data)
