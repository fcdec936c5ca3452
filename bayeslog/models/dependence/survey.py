"""Which attributes are furthest from independent, given the class."""

from typing import Any, NamedTuple

import numpy as np

from bayeslog.data.dataset import MISSING, Column, Dataset, Nominal, Numeric
from bayeslog.models.dependence.pairs import Dependence, PairCounts
from bayeslog.models.model import ABSENT

_MOST_ROWS = 50_000
# Classes times values times values. Past it, the attributes with most values are left out.
_MOST_CELLS = 2_000_000


class Link(NamedTuple):
    first: str
    second: str
    # The conditional mutual information.
    bits: float


def dependent_pairs(table: Dataset, missing_is_value: bool = False) -> list[Link]:
    """The pairs that are dependent at all, most first. Every row must have a class.

    A measurement is cut at its quartiles, and a big table is sampled.
    """
    if len(table) > _MOST_ROWS:
        table = table.take(np.random.default_rng(0).choice(len(table), _MOST_ROWS, replace=False))
    labels = table.target.values
    every = [
        _as_categories(c) for c in table.attributes if c.attribute.kind in ("nominal", "numeric")
    ]
    every = list(map(_with_missing, every)) if missing_is_value else every
    by_size = sorted(every, key=lambda column: len(column.values))
    fits = np.cumsum([len(c.values) for c in by_size]) ** 2 * len(labels) <= _MOST_CELLS
    kept = set(by_size[: fits.sum()])
    columns = [column for column in every if column in kept and column.values]
    if len(columns) < 2:
        return []
    pairs = PairCounts()
    pairs.add_many(columns, labels, table.target.codes, table.weights)
    members = [list(pairs.slots[column.name].values()) for column in columns]
    rows = len(table) if table.weights is None else table.weights.sum()
    bits = np.triu(Dependence(pairs.stacked(labels), members).information / rows, 1).round(12)
    links = [
        Link(columns[first].name, columns[second].name, float(bits[first, second]))
        for first, second in np.argwhere(bits > 0).tolist()
    ]
    return sorted(links, key=lambda link: -link.bits)


def _with_missing(column: Nominal) -> Nominal:
    values: Any = (ABSENT, *column.values)
    return Nominal(column.name, values, column.codes.astype(np.intp) + 1)


def _as_categories(column: Column) -> Nominal:
    if not isinstance(column, Numeric):
        return column
    is_known = ~np.isnan(column.numbers)
    cuts: Any = np.quantile(column.numbers[is_known], [0.25, 0.5, 0.75]) if is_known.any() else []
    codes = np.where(is_known, np.searchsorted(cuts, column.numbers), MISSING)
    return Nominal(column.name, tuple("1234"), codes)
