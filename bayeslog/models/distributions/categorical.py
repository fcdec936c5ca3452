"""Columns whose values are counted."""

from __future__ import annotations

import heapq
import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import repeat
from typing import TYPE_CHECKING, Any, Self

from bayeslog.data.schema import Attribute, Pattern
from bayeslog.models.arithmetic import Weight, change, np
from bayeslog.models.distributions.base import (
    Batch,
    Block,
    Scorer,
    ValueCounts,
    add_weights,
    by_class,
)
from bayeslog.models.factors import Ratio
from bayeslog.models.model import ABSENT, Factors, Label, Model

if TYPE_CHECKING:
    from bayeslog.data.dataset import Codes, Column, Floats

# The most classes times values that are worked out at once. Past it, each block does its own.
_TABLE_CELLS = 4_000_000


class Frequencies(ValueCounts):
    """The lab's rule: a value's count over the rows of its class. Every value takes part."""

    def ratio(self, hits: Any, among: Any) -> Ratio:
        return Ratio(hits, among)

    def among(self, label: Label) -> Weight:
        return self.model.sizes[label]

    def taking_part(self, values: Iterable[Any]) -> Iterator[bool]:
        return map(operator.is_not, values, repeat(ABSENT))

    def factors(self, value: Any) -> Factors | None:
        if not next(self.taking_part([value])):
            return None
        counts, classes = self.counts, self.model.classes
        return {c: self.ratio(counts[c].get(value, 0), self.among(c)) for c in classes}

    def scorer(self, column: Column, batch: Batch) -> Scorer:
        distinct, codes = column.categories
        values = [*distinct, ABSENT]  # Last, where the code of a missing value points.
        weighted = batch.left_out and batch.dataset.weights is not None
        if weighted or len(values) * len(self.model.classes) > _TABLE_CELLS:

            def score_afresh(block: Block) -> None:
                used, places = np.unique(codes[block.rows], return_inverse=True)
                hits, flags = self._hits([values[code] for code in used.tolist()])
                less = block.weights if batch.left_out else 0
                others, own = self._logs(hits[:, places], flags[:, places], less)
                block.logs += others
                block.own += own[block.classes, np.arange(len(places))]

            return score_afresh
        others, own = self._logs(*self._hits(values), less=int(batch.left_out))
        others, own = by_class(others), own.T.ravel()

        def score(block: Block) -> None:
            places = codes[block.rows].astype(np.intp)
            if others.flags.c_contiguous:
                block.logs += others.take(places, axis=1)
            else:
                block.logs += others.T.take(places, axis=0).T
            if batch.left_out:
                places *= len(others)
                places += block.classes
                block.own += own.take(places)

        return score

    def _hits(self, values: Sequence[Any]) -> tuple[Floats, Any]:
        """The counts of some values, shaped (classes, values), and two flags for each value.

        The first says that it takes part, and the second that it does so only while a row has it.
        """
        hits = np.zeros((len(self.model.classes), len(values)))
        places = None
        for row, label in zip(hits, self.model.classes, strict=True):
            counts = self.counts[label]
            if 4 * len(counts) >= len(values):
                row[:] = np.fromiter(map(counts.get, values, repeat(0)), float, len(values))
            else:
                places = places or {value: place for place, value in enumerate(values)}
                for value in counts.keys() & places.keys():
                    row[places[value]] = counts[value]
        is_used = np.fromiter(self.taking_part(values), bool, len(values))
        return hits, np.array([is_used, self._if_seen_only(values)])

    def _logs(self, hits: Floats, flags: Any, less: Any) -> tuple[Floats, Floats]:
        """The log factors once a row of weight `less` is gone: for other classes, and its own."""
        is_used = flags[0] & ~(flags[1] & (hits.sum(axis=0) <= less))
        among = np.array([[self.among(label)] for label in self.model.classes], float)
        ratios = self.ratio(hits, among), self.ratio(hits - less, among - less)
        # A class without rows has 0/0, which counts as 0.
        others, own = (np.where(is_used, np.log(np.fmax(r.value, 0)), 0) for r in ratios)
        return others, own

    def _if_seen_only(self, values: Sequence[Any]) -> Any:
        return np.zeros(len(values), bool)

    def totals(self) -> Mapping[Any, Weight]:
        totals: dict[Any, Weight] = {}
        for counts in self.counts.values():
            add_weights(totals, counts)
        return totals

    def alternatives(self, most: int) -> list[Any]:
        totals = self.totals()
        seen = (value for value in totals if value is not ABSENT and self.has_seen(value))
        return heapq.nlargest(most, seen, key=totals.__getitem__)

    def has_seen(self, value: Any) -> bool:
        if value is ABSENT or isinstance(value, Pattern):
            return True
        return any(value in counts for counts in self.counts.values())

    def unseen_rows(self, column: Column) -> Codes:
        values, codes = column.categories
        seen = self._seen()
        return np.flatnonzero(np.array([*(value not in seen for value in values), False])[codes])

    def zero_count(self) -> int:
        classes = sum(1 for size in self.model.sizes.values() if size)
        return len(self._seen()) * classes - sum(map(len, self.counts.values()))

    def _seen(self) -> set[Any]:
        return set[Any]().union(*self.counts.values())


class Categorical(Frequencies):
    """A value's count over the class's known values, smoothed. An unknown value is skipped."""

    def __init__(self, attribute: Attribute, model: Model) -> None:
        super().__init__(attribute, model)
        self._known: dict[Label, Weight] = {}
        # Each value that takes part: its weight in all classes, plus its declarations.
        self._totals: dict[Any, Weight] = {}
        self._declared: dict[Any, int] = {}
        self._is_listed = attribute.is_listed
        self.declare(attribute.values)

    @property
    def attribute(self) -> Attribute:
        return Attribute(self.name, self.kind, self.declared(), self._is_listed)

    def declared(self) -> tuple[Any, ...]:
        """The values that take part even if no row that is learnt from has them."""
        if self._takes_seen_only():
            return ()
        return tuple(self._declared if self.model.estimator.values == "listed" else self._totals)

    def _if_seen_only(self, values: Sequence[Any]) -> Any:
        if self.model.estimator.values in ("declared", "in file"):
            return super()._if_seen_only(values)
        return ~np.fromiter(map(self._declared.__contains__, values), bool, len(values))

    def _takes_seen_only(self) -> bool:
        values = self.model.estimator.values
        return values == "seen" or (values == "listed" and not self._is_listed)

    def add_counts(self, label: Label, counts: Mapping[Any, Weight]) -> None:
        super().add_counts(label, counts)
        add_weights(self._totals, counts)
        change(self._known, label, sum(counts.values()))

    def add_missing(self, label: Label, weight: Weight) -> None:
        if weight and self.model.estimator.missing_is_value:
            self.add(label, ABSENT, weight)

    def declare(self, values: Iterable[Any], count: int = 1) -> None:
        if not self._takes_seen_only():
            for value in values:
                change(self._declared, value, count)
                change(self._totals, value, count)

    def merge(self, other: Self, sign: int) -> None:
        self.declare([value for value in other._declared if value not in self._declared])
        super().merge(other, sign)

    def ratio(self, hits: Any, among: Any) -> Ratio:
        estimator, values = self.model.estimator, len(self._totals) or 1
        # With nothing to count and no smoothing, all values are equally likely.
        alpha = estimator.alpha if estimator.is_smoothed else 1 * (among == 0)
        return Ratio(hits, among, alpha, estimator.m, values)

    def among(self, label: Label) -> Weight:
        return self._known.get(label, 0)

    def taking_part(self, values: Iterable[Any]) -> Iterator[bool]:
        return map(self._totals.__contains__, values)

    def totals(self) -> Mapping[Any, Weight]:
        return self._totals
