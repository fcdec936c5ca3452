"""What Naive Bayes learns: how many rows each class has, and how often each pair occurs in them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, TypeAlias

Label: TypeAlias = Hashable
Pair: TypeAlias = tuple[Hashable, Hashable]
Row: TypeAlias = Sequence[Pair]
# An int, a float or a Fraction.
Weight: TypeAlias = Any

# The value of an attribute that a row lacks, where an estimator counts that as a value.
ABSENT = None


class Column:
    """One attribute's counts: `cells[value][label]`, and their sum over values, `known[label]`."""

    __slots__ = ("cells", "known")

    def __init__(self) -> None:
        self.cells: dict[Hashable, dict[Label, Weight]] = {}
        self.known: dict[Label, Weight] = {}


class Counts:
    """Counts over any hashable classes, attributes and values.

    A row is a sequence of `(attribute, value)` pairs, and may repeat or lack an attribute. Keys
    compare as dictionary keys do, so a caller for whom 1 and 1.0 differ must wrap them.

    `rows[label]` is the weight of a class and `pairs[label][pair]` that of a pair within it. Both
    are for reading only and hold no zeros, except that a class declared in `classes` stays when it
    has no rows. `values` declares each attribute's possible values for the weka and sklearn
    estimators, which otherwise take the values that the rows have.
    """

    def __init__(
        self,
        classes: Iterable[Label] = (),
        values: Mapping[Any, Collection[Hashable]] | None = None,
    ) -> None:
        self.rows: dict[Label, Weight] = dict.fromkeys(classes, 0)
        self.pairs: dict[Label, dict[Pair, Weight]] = {label: {} for label in self.rows}
        self.declared_classes = set(self.rows)
        self.declared_values = {name: set(some) for name, some in (values or {}).items()}
        self._columns: dict[Hashable, Column] | None = None

    @property
    def total(self) -> Weight:
        return sum(self.rows.values())

    @property
    def columns(self) -> Mapping[Hashable, Column]:
        """The counts by attribute: built on first use, as the lab needs none, and then kept up."""
        if self._columns is None:
            self._columns = {}
            for label, pairs in self.pairs.items():
                self._change_columns(label, pairs.items())
        return self._columns

    def add(self, label: Label, row: Row, weight: Weight = 1) -> None:
        """Count a row, in time proportional to its pairs."""
        if not weight:
            return
        if isinstance(weight, float):
            from fractions import Fraction

            # Float sums would leave crumbs behind when rows are removed.
            weight = Fraction(weight)
        pairs = self.pairs.setdefault(label, {})
        for pair in row:
            if count := pairs.get(pair, 0) + weight:
                pairs[pair] = count
            else:
                del pairs[pair]
        self.rows[label] = self.rows.get(label, 0) + weight
        if not self.rows[label] and label not in self.declared_classes:
            del self.rows[label], self.pairs[label]
        if self._columns is not None:
            self._change_columns(label, [(pair, weight) for pair in row])

    def remove(self, label: Label, row: Row, weight: Weight = 1) -> None:
        """Undo an earlier `add` of the same row."""
        self.add(label, row, -weight)

    def add_all(self, rows: Iterable[tuple[Label, Row]]) -> None:
        """Count many `(label, row)` of weight 1, faster than `add` would."""
        by_class: defaultdict[Label, list[Row]] = defaultdict(list)
        for label, row in rows:
            by_class[label].append(row)
        for label, members in by_class.items():
            self.add_counted(label, len(members), Counter(chain.from_iterable(members)))

    def add_counted(self, label: Label, rows: Weight, pairs: Mapping[Pair, Weight]) -> None:
        """Take in rows of one class that were counted elsewhere."""
        self.rows[label] = self.rows.get(label, 0) + rows
        own = self.pairs.setdefault(label, {})
        for pair, count in pairs.items():
            own[pair] = own.get(pair, 0) + count
        self._columns = None

    def _change_columns(self, label: Label, changes: Iterable[tuple[Pair, Weight]]) -> None:
        columns = self._columns
        assert columns is not None
        for (attribute, value), change in changes:
            column = columns.get(attribute) or columns.setdefault(attribute, Column())
            cell = column.cells.setdefault(value, {})
            for weights in cell, column.known:
                if weight := weights.get(label, 0) + change:
                    weights[label] = weight
                else:
                    del weights[label]
            if not cell:
                del column.cells[value]
                if not column.cells:
                    del columns[attribute]
