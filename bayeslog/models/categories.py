"""The counts of all nominal attributes, as arrays."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from bayeslog.models.estimators import Estimator, Ratio
from bayeslog.models.layout import Codes, Data, Flags, Floats, Layout, positions

# The most cells that are held as a full grid of classes by slots.
_GRID_CELLS = 2_000_000


@dataclass(frozen=True, eq=False)
class Categories:
    """`counts[i]` is the weight of the cell `keys[i]`, which is slot * classes + class.

    Keys are sorted, and only cells that some row has are kept, so that many classes and many
    values together take no more room than the rows do.
    """

    layout: Layout
    rows: Floats
    keys: Codes
    counts: Floats

    @classmethod
    def of(cls, layout: Layout, data: Data) -> "Categories":
        width = len(layout.classes)
        offsets = data.classes.astype(np.intp) + width
        starts = (layout.starts * width).tolist()
        keys, counts = [np.empty(0, np.intp)], [np.empty(0)]
        for codes, start, end in zip(data.codes, starts, starts[1:], strict=False):
            cells = np.multiply(codes, width, dtype=np.intp)
            cells += offsets
            found, weights = _tally(cells, data.weights, end - start)
            keys.append(found + start)
            counts.append(weights)
        rows = np.bincount(data.classes, data.weights, width).astype(float)
        return cls(layout, rows, np.concatenate(keys), np.concatenate(counts))

    def without(self, part: "Categories") -> "Categories":
        """These counts less those of some of their own unweighted rows."""
        counts = self.counts.copy()
        counts[np.searchsorted(self.keys, part.keys)] -= part.counts
        kept = counts > 0
        return Categories(self.layout, self.rows - part.rows, self.keys[kept], counts[kept])

    def merged(self, other: "Categories", layout: Layout) -> "Categories":
        """The counts of both, in a layout that covers both."""
        width = len(layout.classes)
        rows, keys = np.zeros(width), []
        starts = dict(zip(layout.nominal, layout.starts, strict=False))
        for part in self, other:
            classes = positions(part.layout.classes, layout.classes)
            rows[classes] += part.rows
            slots = [np.empty(0, np.intp)]
            for name, values in part.layout.nominal.items():
                codes = positions(values, layout.nominal[name])
                slots.append(starts[name] + 1 + np.concatenate([[-1], codes, [-1]]))
            slot, label = np.divmod(part.keys, len(classes))
            keys.append(np.concatenate(slots)[slot] * width + classes[label])
        counts = np.concatenate([self.counts, other.counts])
        size = int(layout.starts[-1]) * width
        return Categories(layout, rows, *_tally(np.concatenate(keys), counts, size))

    @property
    def is_small(self) -> bool:
        return bool(self.layout.starts[-1] * len(self.rows) <= _GRID_CELLS)

    @cached_property
    def support(self) -> Floats:
        """The weight of each slot over all classes."""
        slots = int(self.layout.starts[-1])
        return np.bincount(self.keys // len(self.rows), self.counts, slots).astype(float)

    @cached_property
    def is_value(self) -> Flags:
        """Which slots stand for a value of the layout."""
        flags = np.ones(self.layout.starts[-1], bool)
        flags[self.layout.starts[:-1]] = flags[self.layout.starts[1:] - 1] = False
        return flags

    @cached_property
    def known(self) -> Floats:
        """By class and attribute, the weight of the rows that have a value."""
        width, attributes = len(self.rows), len(self.layout.nominal)
        slot, label = np.divmod(self.keys, width)
        cells = label * attributes + self.layout.owners[slot]
        known = np.bincount(cells, self.counts * self.is_value[slot], width * attributes)
        return known.reshape(width, attributes).astype(float, memory_order(width))

    def hits(self, slots: Codes) -> Floats:
        """The counts of some slots, by class and slot."""
        width = len(self.rows)
        if self.is_small:
            return _gather(self._grid, slots)
        first = self._first_cells[slots]
        lengths = self._first_cells[slots + 1] - first
        column = np.repeat(np.arange(len(slots)), lengths)
        cells = np.arange(len(column)) + (first - lengths.cumsum() + lengths)[column]
        hits = np.zeros((width, len(slots)), order=memory_order(width))
        hits[self.keys[cells] % width, column] = self.counts[cells]
        return hits

    @cached_property
    def _first_cells(self) -> Codes:
        return np.searchsorted(self.keys, np.arange(self.layout.starts[-1] + 1) * len(self.rows))

    @cached_property
    def _grid(self) -> Floats:
        grid = np.zeros(self.layout.starts[-1] * len(self.rows))
        grid[self.keys] = self.counts
        return grid.reshape(-1, len(self.rows)).T.copy(memory_order(len(self.rows)))


class Conditionals:
    """P(value | class) for arrays of slots, with 1 where the estimator skips the value.

    `in_file` tells which slots any row of the whole file has, held-out rows included.
    """

    def __init__(self, categories: Categories, estimator: Estimator, in_file: Flags) -> None:
        self.categories = categories
        self.estimator = estimator
        if estimator.values == "seen":
            self.scored = categories.is_value & (categories.support > 0)
        elif estimator.values == "declared":
            self.scored = categories.is_value
        elif estimator.values == "in file":
            self.scored = in_file
        else:
            self.scored = np.ones_like(in_file)
            self.scored[categories.layout.starts[:-1]] = False
        layout = categories.layout
        self.sizes = np.bincount(layout.owners[self.scored], minlength=len(layout.nominal))
        self._grids: dict[tuple[bool, bool], Floats] = {}

    def of(self, slots: Codes) -> Floats:
        """By class and slot."""
        if self.categories.is_small:
            return _gather(self._grid(left_out=False, own=False), slots)
        return self._factors(slots, 0, 0)

    def ratios(self, slots: Codes, less: Any = 0) -> Ratio:
        """The same as counts, with `less` weight in every class; skipped values are not told."""
        counted = self.categories
        owners = counted.layout.owners[slots]
        return self.estimator.conditional(
            counted.hits(slots) - less,
            _gather(counted.known, owners) - less,
            counted.rows[:, None] - less,
            self.sizes[owners],
        )

    def left_out(self, slots: Codes, classes: Codes, weights: Any) -> tuple[Floats, Floats]:
        """For rows that are each taken out of the counts: all classes' factors, and their own."""
        if weights is None and self.categories.is_small:
            own = self._grid(left_out=True, own=True)
            others = self._grid(left_out=True, own=False)
            return _gather(others, slots), own[classes, slots]
        weights = 1 if weights is None else weights
        own = self._factors(slots, weights, weights)[classes, np.arange(len(slots))]
        return self._factors(slots, weights, 0), own

    def _grid(self, left_out: bool, own: bool) -> Floats:
        if (left_out, own) not in self._grids:
            slots = np.arange(len(self.scored))
            grid = self._factors(slots, int(left_out), int(own))
            self._grids[left_out, own] = grid.copy(memory_order(len(grid)))
        return self._grids[left_out, own]

    def _factors(self, slots: Codes, off_all: Any, off_class: Any) -> Floats:
        """The factors once some weight is taken off the slot's total and off each class."""
        scored = self.scored[slots]
        if self.estimator.values == "seen":
            scored = scored & (self.categories.support[slots] > off_all)
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.where(scored, self.ratios(slots, off_class).value, 1.0)


def memory_order(classes: int) -> Literal["C", "F"]:
    """For arrays by class and row: numpy is quick only if the longer runs are contiguous."""
    return "F" if classes > 24 else "C"


def _gather(grid: Floats, slots: Codes) -> Floats:
    if memory_order(len(grid)) == "F":
        return grid.T.take(slots, axis=0).T
    return grid.take(slots, axis=1)


def _tally(cells: Codes, weights: Floats | None, size: int) -> tuple[Codes, Floats]:
    """The distinct cells, all below `size`, in order, and the weight of each."""
    if size <= 4 * len(cells) + 1000:
        totals = np.bincount(cells, weights)
        found = totals.nonzero()[0]
        return found, totals[found].astype(float)
    found, inverse = np.unique(cells, return_inverse=True)
    return found, np.bincount(inverse, weights).astype(float)
