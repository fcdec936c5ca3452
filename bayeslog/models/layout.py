"""Which classes, attributes and values a fitted model knows, and tables recoded to match."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bayeslog.data.dataset import MISSING, Column, Dataset, Nominal, Numeric
from bayeslog.data.schema import exact_number
from bayeslog.files import InputError
from bayeslog.models.counts import Row
from bayeslog.models.estimators import Estimator

Floats: TypeAlias = NDArray[np.float64]
Codes: TypeAlias = NDArray[np.signedinteger]
Flags: TypeAlias = NDArray[np.bool_]
Selection: TypeAlias = slice | Codes
# A column's categories: words, or sorted numbers where the estimator takes numbers as symbols.
Values: TypeAlias = tuple[str, ...] | Floats


def standard_order(value: str) -> tuple[int, float, bool, str]:
    """A sort key that orders a table's values as Prolog orders them in facts: numbers first."""
    number = exact_number(value)
    return (1, 0.0, False, value) if number is None else (0, number, type(number) is int, value)


def row_of(table: Dataset, index: int) -> Row:
    """One row of a table as pairs, for the scalar model. Missing values are left out."""
    row: list[tuple[str, str | float]] = []
    for column in table.attributes:
        if isinstance(column, Numeric):
            if not np.isnan(number := float(column.numbers[index])):
                row.append((column.name, number))
        elif (code := column.codes[index]) != MISSING:
            row.append((column.name, column.values[code]))
    return row


@dataclass(frozen=True, eq=False)
class Data:
    """Rows in a layout's codes. A value that the layout lacks has the code after its last."""

    codes: list[Codes]
    numbers: list[Floats]
    classes: Codes
    weights: Floats | None = None

    def __len__(self) -> int:
        return len(self.classes)

    def __getitem__(self, rows: Selection) -> "Data":
        return Data(
            [column[rows] for column in self.codes],
            [column[rows] for column in self.numbers],
            self.classes[rows],
            None if self.weights is None else self.weights[rows],
        )


@dataclass(frozen=True, eq=False)
class Layout:
    """Every value of every nominal attribute has a slot, so that one array holds all counts.

    An attribute's slots are one for a missing value, its values, and one for any other value.
    """

    classes: tuple[str, ...]
    attributes: tuple[str, ...]
    nominal: dict[str, Values]

    @classmethod
    def of(cls, table: Dataset, estimator: Estimator) -> "Layout":
        nominal: dict[str, Values] = {}
        for column in table.attributes:
            if isinstance(column, Nominal):
                nominal[column.name] = column.values
            elif estimator.numbers == "symbols":
                nominal[column.name] = np.unique(column.numbers[~np.isnan(column.numbers)])
        return cls(table.target.values, tuple(c.name for c in table.attributes), nominal)

    @cached_property
    def numeric(self) -> list[str]:
        return [name for name in self.attributes if name not in self.nominal]

    @cached_property
    def starts(self) -> Codes:
        """Each nominal attribute's first slot, and then the number of slots."""
        return np.cumsum([0, *(len(values) + 2 for values in self.nominal.values())])

    @cached_property
    def owners(self) -> Codes:
        """For each slot, which nominal attribute it belongs to."""
        return np.repeat(np.arange(len(self.nominal), dtype=np.int32), np.diff(self.starts))

    def values_of(self, name: str) -> Sequence[Any]:
        values = self.nominal[name]
        return values if isinstance(values, tuple) else values.tolist()

    def union(self, other: "Layout") -> "Layout":
        """A layout for the rows of both, which must have the same attributes."""
        kinds = [
            {name: type(layout.nominal.get(name)) for name in layout.attributes}
            for layout in (self, other)
        ]
        if differing := sorted({name for name, _ in kinds[0].items() ^ kinds[1].items()}):
            raise InputError(f"the two models differ in these attributes: {', '.join(differing)}")
        nominal: dict[str, Values] = {
            name: tuple(dict.fromkeys([*values, *other.nominal[name]]))
            if isinstance(values, tuple)
            else np.union1d(values, other.nominal[name])
            for name, values in self.nominal.items()
        }
        return Layout(tuple(dict.fromkeys(self.classes + other.classes)), self.attributes, nominal)

    def encode(self, table: Dataset, weights: Floats | None = None) -> Data:
        """Match a table's columns and values by name. A column that it lacks is all missing."""
        columns = {column.name: column for column in table.attributes}
        codes = [
            _codes(columns[name], values)
            if name in columns
            else np.full(len(table), MISSING, np.int8)
            for name, values in self.nominal.items()
        ]
        numbers = [
            _numbers(columns[name]) if name in columns else np.full(len(table), np.nan)
            for name in self.numeric
        ]
        return Data(codes, numbers, _codes(table.target, self.classes), weights)


def positions(wanted: Values, values: Values) -> Codes:
    """Where each of `wanted` stands in `values`; `len(values)` if it is not there."""
    kind = np.min_scalar_type(-len(values) - 1)
    if isinstance(values, tuple):
        index = {value: code for code, value in enumerate(values)}
        return np.array([index.get(value, len(values)) for value in wanted], kind)
    # Searching in sorted order stays in the cache.
    distinct, inverse = np.unique(wanted, return_inverse=True)
    found = np.searchsorted(values, distinct)
    exact = np.append(values, np.nan)[found] == distinct
    return np.where(exact, found, len(values)).astype(kind)[inverse]


def _codes(column: Column, values: Values) -> Codes:
    if not isinstance(values, tuple):
        numbers = _numbers(column)
        codes = positions(numbers, values)
        codes[np.isnan(numbers)] = MISSING
        return codes
    if isinstance(column, Numeric):
        raise InputError(f"{column.name} holds numbers here, but categories in the training rows")
    if column.values is values or column.values == values:
        return column.codes
    found = positions(column.values, values)
    return np.append(found, found.dtype.type(MISSING)).take(column.codes)


def _numbers(column: Column) -> Floats:
    if isinstance(column, Nominal):
        raise InputError(f"{column.name} holds categories here, but numbers in the training rows")
    return column.numbers
