"""How often each two values occur together in each class, and how dependent that makes them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Self, TypeAlias

import numpy as np

from bayeslog.data.dataset import Codes, Column, Floats
from bayeslog.data.schema import Pair
from bayeslog.files import InputError
from bayeslog.models.entropy import n_log_n
from bayeslog.models.model import Label

# From an attribute for each row, to its information with every attribute: (rows, attributes).
Links: TypeAlias = Callable[[Codes], Floats]

# The slot that every row is counted in. It also stands for a value that is missing or skipped.
ANY = 0
# Classes times values times values, at 8 bytes each.
MOST_CELLS = 20_000_000
_CHUNK_CELLS = 500_000
# What is left of a fractional weight that was added and removed again.
_RESIDUE = 1e-12


class PairCounts:
    """Each `(attribute, value)` has a slot, and each class a symmetric table of slots by slots.

    So a table's row ANY holds the count of each single value.
    """

    def __init__(self) -> None:
        self.slots: dict[Any, dict[Any, int]] = {}
        self._size = 1
        self._tables: dict[Label, Floats] = {}

    def slot(self, name: Any, value: Any) -> int:
        return self.slots.get(name, {}).get(value, ANY)

    def declare(self, pairs: Sequence[Pair]) -> None:
        self._include(pairs, ())

    def stacked(self, classes: Sequence[Label]) -> Floats:
        """The counts, shaped (slots, slots, classes)."""
        return np.stack([self._table(c)[: self._size, : self._size] for c in classes], axis=-1)

    def add(self, label: Label, row: Sequence[Pair], weight: float) -> None:
        slots = [ANY, *self._include(row, [label])]
        self._change(label, slots, weight)

    def add_many(
        self, columns: Sequence[Column], labels: Sequence[Label], classes: Codes, weights: Any
    ) -> None:
        """`classes` has each row's place in `labels`."""
        pairs = [(c.name, value) for c in columns for value in c.categories[0]]
        slots = [ANY, *self._include(pairs, labels)]
        starts = np.cumsum([1, *(len(column.categories[0]) for column in columns)])
        counts = np.zeros((len(slots), len(labels), len(slots)))
        step = max(_CHUNK_CELLS, counts.size // 4) // (len(columns) + 1)
        for rows in (slice(start, start + step) for start in range(0, len(classes), step)):
            codes = np.array([c.categories[1][rows] for c in columns], np.intp, ndmin=2)
            places = np.where(codes < 0, ANY, codes + starts[:-1, None])
            own = None if weights is None else weights[rows]
            for index in range(len(columns)):
                # This column against itself and those before it, after a row for missing values.
                part = counts[starts[index] : starts[index + 1]]
                cells = ((codes[index] + 1) * len(labels) + classes[rows]) * len(slots)
                found = np.bincount(
                    (places[: index + 1] + cells).ravel(),
                    None if own is None else np.tile(own, index + 1),
                    part.size + counts[0].size,
                )
                part += found[counts[0].size :].reshape(part.shape)
        for place, label in enumerate(labels):
            table = counts[:, place]
            # Turning a large table over is slow, and most of its cells are 0.
            later, earlier = np.divmod(np.flatnonzero(table != 0), len(slots))
            table[earlier, later] = table[later, earlier]
            table[ANY] = table[:, ANY] = table.diagonal().copy()
            self._change(label, slots, table)

    def merge(self, other: Self, sign: int) -> None:
        own = dict(other._pairs())
        slots, theirs = [ANY, *self._include(list(own), other._tables)], [ANY, *own.values()]
        for label in other._tables:
            self._change(label, slots, sign * other._table(label)[_square(theirs)])

    def state(self) -> dict[str, Any]:
        """The pairs by slot, and for each class the cells of its table that are not 0."""
        tables = {}
        for label, table in self._tables.items():
            cells = np.triu(table).nonzero()
            tables[label] = [part.tolist() for part in (*cells, table[cells])]
        by_slot = sorted(self._pairs(), key=lambda item: item[1])
        return {"pairs": [pair for pair, _ in by_slot], "tables": tables}

    def restore(self, state: Mapping[str, Any]) -> None:
        slots = np.array([ANY, *self._include(state["pairs"], state["tables"])])
        for label, (first, second, counts) in state["tables"].items():
            table = self._table(label)
            table[slots[first], slots[second]] = table[slots[second], slots[first]] = counts

    def _pairs(self) -> Iterable[tuple[Pair, int]]:
        return (((name, v), slot) for name, own in self.slots.items() for v, slot in own.items())

    def _include(self, pairs: Sequence[Pair], labels: Iterable[Label]) -> list[int]:
        """The pairs' slots, which are new if need be."""
        new = [pair for pair in pairs if self.slot(*pair) == ANY]
        classes, values = len(self._tables.keys() | labels), self._size + len(new)
        if classes * values**2 > MOST_CELLS:
            sizes = {name: len(own) for name, own in self.slots.items()}
            for name, _ in new:
                sizes[name] = sizes.get(name, 0) + 1
            widest = max(sizes, key=sizes.__getitem__)
            raise InputError(
                f"there are too many pairs of values to count: {values - 1:,} values in {classes:,}"
                f" classes make {classes * values**2:,}, and the limit is {MOST_CELLS:,}."
                f" {widest} has the most values, {sizes[widest]:,}; leave out such attributes,"
                " or use the naive model"
            )
        for name, value in new:
            self.slots.setdefault(name, {})[value] = self._size
            self._size += 1
        return [self.slots[name][value] for name, value in pairs]

    def _table(self, label: Label) -> Floats:
        table = self._tables.get(label, np.zeros((0, 0)))
        if len(table) < self._size:
            room = max(self._size - len(table), len(table) // 4)
            table = self._tables[label] = np.pad(table, (0, room))
        return table

    def _change(self, label: Label, slots: list[int], amounts: Any) -> None:
        table, cells = self._table(label), _square(slots)
        table[cells] += amounts
        if np.min(amounts) < 0:
            table[cells] *= abs(table[cells]) > -_RESIDUE * amounts


def _square(slots: list[int]) -> Any:
    """An index for the cells between these slots; slices, which copy nothing, if they can be."""
    is_run = slots == list(range(len(slots)))
    return np.s_[: len(slots), : len(slots)] if is_run else np.ix_(slots, slots)


def less_by(counts: Floats, weights: Any) -> Floats:
    return np.where(counts > weights * (1 + _RESIDUE), counts - weights, 0)


def count_the_rest(counts: Floats, rest: int, slots: Sequence[int]) -> None:
    """Give the slot `rest`, which is empty, the rows that have none of an attribute's `slots`."""
    for lines in counts, counts.swapaxes(0, 1):
        lines[rest] = less_by(lines[ANY], lines[list(slots)].sum(axis=0))


class Dependence:
    """The conditional mutual information I(A; B | class) of each two attributes.

    `counts` are shaped (slots, slots, classes), and `members` lists each attribute's slots. A row
    that lacks either value adds nothing.
    """

    def __init__(self, counts: Floats, members: Sequence[Sequence[int]]) -> None:
        def by_attribute(array: Floats) -> Floats:
            """Sums the first axis over each attribute's slots, and swaps it with the second."""
            return np.stack([array[list(slots)].sum(axis=0) for slots in members], axis=1)

        self._counts = counts
        self._attributes = np.zeros(len(counts), np.intp)
        for attribute, slots in enumerate(members):
            self._attributes[list(slots)] = attribute
        # The rows with a value that have any value of an attribute, and those with any of two.
        self._with_any = by_attribute(counts)
        self._with_both = by_attribute(self._with_any)
        joint = by_attribute(by_attribute(n_log_n(counts))) + n_log_n(self._with_both)
        single = by_attribute(n_log_n(self._with_any)).sum(axis=-1)
        # Bits, times the number of rows.
        self.information: Floats = joint.sum(axis=-1) - single - single.T

    def without_each(self, slots: Codes, classes: Codes, weights: Floats | None) -> Links:
        """The `information` without each row, whose slots are shaped (rows, attributes)."""
        every, own, size = np.arange(len(slots)), classes[:, None], len(self._counts)

        def links_of(attributes: Codes) -> Floats:
            first = slots[every, attributes, None]
            if weights is None:
                change = self._changes_by_one.take((own * size + first) * size + slots)
            else:
                change = self._change(own, first, slots, weights[:, None])
            return np.asarray(self.information[attributes] + change)

        return links_of

    @cached_property
    def _changes_by_one(self) -> Floats:
        """`_change` for every row of weight 1, shaped (classes, slots, slots)."""
        size, _, classes = self._counts.shape
        every, changes = np.arange(size), np.empty((classes, size, size))
        for slot in range(size):
            changes[:, slot] = self._change(np.arange(classes)[:, None], slot, every, 1)
        return changes

    def _change(self, label: Any, first: Any, second: Any, weight: Any) -> Any:
        """What losing a row of a class with two values adds to their attributes' information."""
        one, other = self._attributes[first], self._attributes[second]
        less = weight * ((first != ANY) & (second != ANY))

        def change(table: Floats, line: Any, column: Any) -> Any:
            counts = table.take((line * table.shape[1] + column) * table.shape[2] + label)
            return n_log_n(counts - less) - n_log_n(counts)

        joint = change(self._counts, first, second) + change(self._with_both, one, other)
        return joint - change(self._with_any, first, other) - change(self._with_any, second, one)
