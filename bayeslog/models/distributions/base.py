"""What Naive Bayes asks of a kind of column."""

from __future__ import annotations

import weakref
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeAlias

from bayeslog.data.schema import Attribute, Pair
from bayeslog.models.arithmetic import Weight, change, exact, np
from bayeslog.models.grouping import Groups, tally
from bayeslog.models.model import Conditional, Factors, Label, Model

if TYPE_CHECKING:
    from bayeslog.data.dataset import Codes, Column, Dataset, Floats, Selection


class Batch:
    """Rows to learn from or to score, and their `classes`, as places among the model's `labels`.

    If `left_out`, each is to be scored without itself.
    """

    def __init__(self, model: Model, dataset: Dataset, left_out: bool = False) -> None:
        self.dataset, self.left_out = dataset, left_out
        self.labels, self.classes = model.classes, model.class_codes(dataset.target)

    @cached_property
    def groups(self) -> Groups:
        return Groups(self.classes, len(self.labels))

    @cached_property
    def grouped_weights(self) -> Floats | None:
        weights = self.dataset.weights
        return None if weights is None else weights.take(self.groups.rows)

    def by_class(self) -> Iterator[tuple[Label, Codes]]:
        """Each of the model's classes, with its rows."""
        return zip(self.labels, self.groups.members(), strict=True)


class Block:
    """Some rows of a batch, and their log joints so far, shaped (classes, rows).

    Leaving a row out changes its own class's factors, so that class's sum is kept apart, in `own`.
    """

    def __init__(self, batch: Batch, rows: Selection, width: int) -> None:
        weights = batch.dataset.weights
        self.rows = rows
        self.classes = batch.classes[rows]
        self.weights: Any = 1 if weights is None else weights[rows]
        self.logs: Floats = by_class(np.zeros((width, len(self.classes))))
        self.own: Floats = np.zeros(len(self.classes))


class Repeats(tuple[Any, ...]):
    """All the values that a row gives for one attribute."""


# Adds a column's log factors to a block.
Scorer: TypeAlias = Callable[[Block], None]


class Distribution(Conditional):
    """P(value | class) for one attribute of a `model`, whose classes and settings it reads."""

    # Whether its values must be numbers, or things that `float` takes.
    takes_numbers: ClassVar[bool] = False

    def __init__(self, attribute: Attribute, model: Model) -> None:
        self.name = attribute.name
        self.kind = attribute.kind
        # Weak, so that a fold's counts are freed at once, even while the collector is paused.
        self.model: Model = weakref.proxy(model)

    @property
    def attribute(self) -> Attribute:
        return Attribute(self.name, self.kind)

    @abstractmethod
    def add(self, label: Label, value: Any, weight: Weight) -> None:
        """Learn one value. A negative weight undoes that."""

    @abstractmethod
    def add_many(self, column: Column, batch: Batch) -> None: ...

    def add_missing(self, label: Label, weight: Weight) -> None:
        """Learn that rows lack the attribute."""

    def declare(self, values: Iterable[Any], count: int = 1) -> None:
        """Learn that the file has these values, whether or not a training row does."""

    @abstractmethod
    def merge(self, other: Self, sign: int) -> None: ...

    def terms(self, value: Any) -> list[tuple[Pair, Factors | None]]:
        """The parts of a value that have factors of their own."""
        return [((self.name, value), self.factors(value))]

    @abstractmethod
    def scorer(self, column: Column, batch: Batch) -> Scorer: ...

    @abstractmethod
    def state(self) -> dict[Label, Any]:
        """What was learnt about each class, as plain data."""

    @abstractmethod
    def restore(self, state: Mapping[Label, Any]) -> None: ...


class ValueCounts(Distribution):
    """A base for distributions that keep `counts[label][value]`, which holds no zeros."""

    def __init__(self, attribute: Attribute, model: Model) -> None:
        super().__init__(attribute, model)
        self._counts: defaultdict[Label, dict[Any, Weight]] = defaultdict(dict)

    @property
    def counts(self) -> defaultdict[Label, dict[Any, Weight]]:
        return self._counts

    def add(self, label: Label, value: Any, weight: Weight) -> None:
        self.add_counts(label, {value: weight})

    def add_counts(self, label: Label, counts: Mapping[Any, Weight]) -> None:
        add_weights(self.counts[label], counts)

    def add_many(self, column: Column, batch: Batch) -> None:
        values, codes = column.categories
        classes, weights = self.model.classes, batch.dataset.weights
        # Each class has a cell for a missing value, and then one for each value.
        width = len(values) + 1
        cells, totals = tally(batch.classes * width + (codes + 1), weights, len(classes) * width)
        starts = np.searchsorted(cells, np.arange(len(classes) + 1) * width).tolist()
        places = (cells % width - 1).tolist()
        counts = totals.tolist() if weights is None else list(map(exact, totals.tolist()))
        for label, (start, end) in zip(classes, pairwise(starts), strict=True):
            if start < end and places[start] < 0:
                self.add_missing(label, counts[start])
                start += 1
            found = map(values.__getitem__, places[start:end])
            self.add_counts(label, dict(zip(found, counts[start:end], strict=True)))

    def merge(self, other: Self, sign: int) -> None:
        for label, counts in other.counts.items():
            self.add_counts(label, counts if sign > 0 else {v: -n for v, n in counts.items()})

    def state(self) -> dict[Label, Any]:
        return {
            label: {value: float(count) for value, count in counts.items()}
            for label, counts in self.counts.items()
        }

    def restore(self, state: Mapping[Label, Any]) -> None:
        for label, counts in state.items():
            self.add_counts(label, {value: exact(count) for value, count in counts.items()})


def add_weights(weights: dict[Any, Weight], more: Mapping[Any, Weight]) -> None:
    if weights.keys().isdisjoint(more):
        weights.update(more)
    else:
        for key, weight in more.items():
            change(weights, key, weight)


def by_class(grid: Floats) -> Floats:
    """An array shaped (classes, n), laid out for speed: numpy wants the longer runs contiguous."""
    return np.asfortranarray(grid) if len(grid) > 24 else np.ascontiguousarray(grid)
