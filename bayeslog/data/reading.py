"""A table as it was read from a file, and what is worth saying about it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from bayeslog.data.columns import is_known
from bayeslog.data.dataset import Column, Dataset, Nominal, Numeric
from bayeslog.data.doubt import as_argument
from bayeslog.data.grid import Grid
from bayeslog.data.numbers import is_number
from bayeslog.data.text import Text
from bayeslog.data.weights import cases_of
from bayeslog.data.words import counted, listed

ROWS_TO_REPEAT = 15


@dataclass(frozen=True, eq=False)
class Reading:
    """A table, and how it was made from a file.

    `labels` are the columns that only name the rows. `names` are those of all the file's columns
    in order, and `named` tells whether the file itself gave them. `weight` is the name of the one
    that gave the weights, even once they are `expanded`.
    """

    table: Dataset
    labels: tuple[Column, ...]
    notes: tuple[str, ...]
    names: tuple[str, ...]
    named: bool
    keys: Mapping[str, str]
    weight: str | None = None

    @property
    def weight_column(self) -> tuple[Numeric, ...]:
        """The weights, if there are any, for a format that has no other place for them."""
        weights = self.table.weights
        return () if weights is None else (Numeric(self.weight or "weight", weights),)

    def expanded(self) -> "Reading":
        """With a row for each case, if the weights are counts. It keeps the name of its row."""
        if (rows := cases_of(self.table)) is None:
            return self
        numbers = Numeric("", np.arange(1.0, len(self.table) + 1))
        labels = tuple(label.take(rows) for label in self.labels or [numbers])
        return replace(self, table=replace(self.table.take(rows), weights=None), labels=labels)


def remarks(grid: Grid, table: Dataset) -> list[str]:
    """Notes on the columns' kinds, and on anything that may surprise."""
    notes = []
    if numeric := [column.name for column in table.attributes if isinstance(column, Numeric)]:
        notes.append(f"numeric column{'s' * (len(numeric) > 1)} {listed(numeric)}")
        if grid.decimal == ",":
            notes.append("decimal commas")
    if texts := [column.name for column in table.attributes if isinstance(column, Text)]:
        notes.append(f"text column{'s' * (len(texts) > 1)} {listed(texts)}")
    nominal = (column for column in table.attributes if type(column) is Nominal)
    codes = [c.name for c in nominal if c.values and all(map(is_number, c.values))]
    if codes and not grid.declared:
        notes.append(f"numbers taken as categories in {listed(codes)}")
    if copies := [column.name for column in table.attributes if _repeats(column, table.target)]:
        notes.append(f"{copies[0]} repeats the class (--ignore {as_argument(copies[0])} drops it)")
    if unlabelled := len(table) - int(is_known(table.target).sum()):
        notes.append(f"{counted(unlabelled, 'row')} without a class")
    return notes


def _repeats(column: Column, classes: Nominal) -> bool:
    """Whether a column is the class under other names, in too many rows for that to be chance."""
    count = len(classes.values)
    if type(column) is not Nominal or not 1 < len(column.values) == count:
        return False
    for rows in slice(100), slice(None):  # The first rows settle it for nearly every column.
        own, theirs = column.codes[rows].astype(np.int64), classes.codes[rows]
        pairs = np.unique((own * count + theirs)[(own >= 0) & (theirs >= 0)])
        if not len(pairs) == len(set(pairs // count)) == len(set(pairs % count)):
            return False
    compared = int((is_known(column) & is_known(classes)).sum())
    return len(pairs) == count and compared >= max(ROWS_TO_REPEAT, 2 * count)


def distinct_names(given: list[str]) -> list[str]:
    """A name for each column: `col3` for one without, and `x_2` for the second `x`."""
    names, taken, uses = [], set(given), dict[str, int]()
    for place, name in enumerate(given):
        stem = name or f"col{place + 1}"
        if name in uses or (not name and stem in taken):
            while (name := f"{stem}_{uses.get(stem, 1) + 1}") in taken:
                uses[stem] = uses.get(stem, 1) + 1
        name = name or stem
        uses.setdefault(name, 1)
        taken.add(name)
        names.append(name)
    return names
