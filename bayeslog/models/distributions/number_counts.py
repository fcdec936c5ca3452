"""Counting each distinct number of a column, which may have as many as it has rows."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Self

from bayeslog.data.schema import Attribute
from bayeslog.models.arithmetic import Weight, change, exact, np
from bayeslog.models.distributions.base import Batch, ValueCounts, add_weights
from bayeslog.models.distributions.categorical import Frequencies
from bayeslog.models.distributions.gaussian import numbers_of
from bayeslog.models.distributions.resolution import Distinct
from bayeslog.models.model import Label, Model

if TYPE_CHECKING:
    from bayeslog.data.dataset import Column, Floats


class NumberCounts(ValueCounts):
    """Numbers that come many at once stay in arrays, until a single row needs the `counts`."""

    def __init__(self, attribute: Attribute, model: Model) -> None:
        super().__init__(attribute, model)
        self._parts: dict[tuple[Label, Distinct], int] = {}

    @property
    def counts(self) -> defaultdict[Label, dict[Any, Weight]]:
        while self._parts:
            (label, part), times = self._parts.popitem()
            weights = map(exact, (times * part.weights).tolist())
            add_weights(self._counts[label], dict(zip(part.numbers.tolist(), weights, strict=True)))
        return self._counts

    def add_many(self, column: Column, batch: Batch) -> None:
        numbers, weights = numbers_of(column), batch.dataset.weights
        for label, rows in batch.by_class():
            part = Distinct.of(numbers[rows], None if weights is None else weights[rows])
            if len(part.numbers):
                self._parts[label, part] = 1

    def merge(self, other: Self, sign: int) -> None:
        for label, counts in other._counts.items():
            self.add_counts(label, {x: sign * weight for x, weight in counts.items()})
        for part, times in other._parts.items():
            change(self._parts, part, sign * times)

    def parts(self) -> dict[Label, list[Distinct]]:
        """The numbers of each class that has any, in one or more parts."""
        if not any(self._counts.values()) and set(self._parts.values()) == {1}:
            parts = defaultdict(list)
            for label, part in self._parts:
                parts[label].append(part)
            return parts
        return {
            label: [Distinct.of(np.fromiter(counts, float), np.fromiter(counts.values(), float))]
            for label, counts in self.counts.items()
            if counts
        }


class NumberFrequencies(NumberCounts, Frequencies):
    """The lab's rule for a column of measurements: each number is a value of its own."""

    def _hits(self, values: Sequence[Any]) -> tuple[Floats, Any]:
        if not self._parts:
            return super()._hits(values)
        x, parts = np.array(values, float), self.parts()
        hits = np.zeros((len(self.model.classes), len(x)))
        for row, label in zip(hits, self.model.classes, strict=True):
            if label in parts:
                part = Distinct.joined(parts[label])
                places = np.minimum(part.numbers.searchsorted(x), len(part.numbers) - 1)
                row[:] = np.where(part.numbers[places] == x, part.weights[places], 0)
        return hits, np.array([~np.isnan(x), self._if_seen_only(values)])
