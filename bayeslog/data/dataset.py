"""Rows as typed columns: what every model learns from, wherever the rows came from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bayeslog.data.schema import Attribute, Row, Schema, standard_order

MISSING = -1

Floats: TypeAlias = NDArray[np.float64]
Codes: TypeAlias = NDArray[np.signedinteger]
Flags: TypeAlias = NDArray[np.bool_]
Selection: TypeAlias = slice | Codes


@dataclass(frozen=True, eq=False)
class Nominal:
    """A column of categories: row i holds `values[codes[i]]`, or nothing if the code is MISSING.

    `values` keeps the order in which the file declares or first uses them, and may hold values
    that a header declares and no row has. `codes` has the smallest signed type that fits.
    """

    name: str
    values: tuple[str, ...]
    codes: Codes
    is_listed: bool = False

    @property
    def attribute(self) -> Attribute:
        return Attribute(self.name, "nominal", self.values, self.is_listed)

    @property
    def categories(self) -> tuple[Sequence[Any], Codes]:
        """The distinct values, and each row's place among them or MISSING."""
        return self.values, self.codes

    def take(self, rows: Selection) -> Self:
        return replace(self, codes=_taken(self.codes, rows))

    def cell(self, row: int) -> str | None:
        return None if (code := self.codes[row]) == MISSING else self.values[code]


@dataclass(frozen=True, eq=False)
class Numeric:
    """A column of measurements, with NaN where one is missing.

    If they come from facts, in which 1 is not 1.0, `spelled` gives the terms.
    """

    name: str
    numbers: Floats
    spelled: Callable[[], Nominal] | None = None

    @property
    def attribute(self) -> Attribute:
        return Attribute(self.name, "numeric")

    @cached_property
    def categories(self) -> tuple[Sequence[Any], Codes]:
        distinct, codes = np.unique(self.numbers, return_inverse=True)
        codes[np.isnan(self.numbers)] = MISSING
        return distinct[~np.isnan(distinct)].tolist(), codes.astype(np.int32)

    def take(self, rows: Selection) -> "Numeric":
        return Numeric(self.name, _taken(self.numbers, rows))

    def cell(self, row: int) -> float | None:
        number = float(self.numbers[row])
        return number if number == number else None


Column: TypeAlias = Nominal | Numeric


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows to learn from or to classify. A row of unknown class has MISSING in `target`.

    Without `weights`, each row counts once. `class_order` is the sort key of the classes.

    Facts can say more than columns hold, and then each row is also kept as it was `written`. If
    only the order of their pairs differs, the columns still serve. If they are `irregular` (a
    repeated attribute, a variable, 1 beside 1.0), models take them a row at a time.
    """

    attributes: tuple[Column, ...]
    target: Nominal
    weights: Floats | None = None
    class_order: Callable[[str], Any] = standard_order
    written: NDArray[np.object_] | None = None
    irregular: bool = False

    def __len__(self) -> int:
        return len(self.target.codes)

    @property
    def columns(self) -> tuple[Column, ...]:
        """The attributes, then the class."""
        return (*self.attributes, self.target)

    @cached_property
    def schema(self) -> Schema:
        return Schema(tuple(column.attribute for column in self.attributes), self.target.attribute)

    def take(self, rows: Selection) -> "Dataset":
        """Some of the rows, under the same schema."""
        return replace(
            self,
            attributes=tuple(column.take(rows) for column in self.attributes),
            target=self.target.take(rows),
            weights=None if self.weights is None else self.weights[rows],
            written=None if self.written is None else self.written[rows],
        )

    def row(self, index: int) -> Row:
        """One row as `(attribute, value)` pairs, without its missing values."""
        if self.written is not None:
            return list(self.written[index])
        cells = ((column.name, column.cell(index)) for column in self.attributes)
        return [(name, cell) for name, cell in cells if cell is not None]


def _taken(cells: NDArray[Any], rows: Selection) -> NDArray[Any]:
    # `take` is twice as fast as indexing, but would first copy a column of a larger array.
    if isinstance(rows, slice) or np.asarray(rows).dtype == bool or not cells.flags.c_contiguous:
        return cells[rows]
    return cells.take(rows)
