"""Measurements as Weka's NaiveBayes takes them."""

from __future__ import annotations

import operator
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import reduce
from typing import TYPE_CHECKING, Any, Self

from bayeslog.data.schema import Attribute
from bayeslog.models.arithmetic import Weight, maximum, np, where
from bayeslog.models.distributions.base import Batch, Block, Scorer
from bayeslog.models.distributions.gaussian import Curves, leaving_out
from bayeslog.models.distributions.moments import Moments, Sums, moments_of, stacked
from bayeslog.models.distributions.number_counts import NumberCounts
from bayeslog.models.distributions.resolution import numbers_of_all
from bayeslog.models.factors import Normal, rounded
from bayeslog.models.model import Label, Model

if TYPE_CHECKING:
    from bayeslog.data.dataset import Column, Floats

_LONE_STEP = 0.01
# Weka adds up the gaps one by one, and the last bit of that sum decides how a number that is half
# way between two steps is rounded. Past this many numbers, their range stands for the sum.
_MOST_SUMMED = 1000
# Leaving out one row after another goes round only a few steps.
_STEPS_KEPT = 16


class RoundedGaussian(NumberCounts, Curves):
    """Numbers are rounded to a step, the mean gap between the distinct training numbers.

    The deviation is at least a sixth of it. The step depends on all numbers, so all are kept.
    """

    def __init__(self, attribute: Attribute, model: Model) -> None:
        super().__init__(attribute, model)
        # Both are made when needed, and then follow single rows.
        self._distinct: list[float] | None = None
        self._sums_by_step: dict[float, defaultdict[Label, Sums]] = {}

    def add(self, label: Label, value: Any, weight: Weight) -> None:
        x, distinct = float(value), self._distinct
        was_known = self._has(x)
        super().add_counts(label, {x: weight})
        if distinct is not None and was_known != self._has(x):
            place = bisect_left(distinct, x)
            distinct[place : place + was_known] = [] if was_known else [x]
        # A new or lost extreme may be an outlier, which sums that began as floats cannot shed.
        if distinct and not distinct[0] < x < distinct[-1] and was_known != self._has(x):
            self._sums_by_step.clear()
        for step, sums in self._sums_by_step.items():
            sums[label] = sums[label].plus(Sums.of(weight, rounded(x, step)))

    def add_counts(self, label: Label, counts: Mapping[Any, Weight]) -> None:
        super().add_counts(label, counts)
        self._distinct, self._sums_by_step = None, {}

    def add_many(self, column: Column, batch: Batch) -> None:
        super().add_many(column, batch)
        self._distinct, self._sums_by_step = None, {}

    def merge(self, other: Self, sign: int) -> None:
        super().merge(other, sign)
        self._distinct, self._sums_by_step = None, {}

    def _has(self, x: float) -> bool:
        return any(x in counts for counts in self.counts.values())

    def _numbers(self) -> Floats:
        return numbers_of_all(part for parts in self.parts().values() for part in parts)

    def _sorted(self) -> list[float]:
        if self._distinct is None:
            self._distinct = self._numbers().tolist()
        assert self._distinct is not None
        return self._distinct

    def _moments(self, step: float) -> list[Moments]:
        """Each class's moments, of numbers that are rounded to this step."""
        if step not in self._sums_by_step:
            if len(self._sums_by_step) >= _STEPS_KEPT:
                self._sums_by_step.clear()
            sums = defaultdict[Label, Sums](Sums)
            for label, parts in self.parts().items():
                x = np.concatenate([part.numbers for part in parts])
                weights = np.concatenate([part.weights for part in parts])
                weight, *moments = moments_of(rounded(x, step), weights)
                # Single rows come and go with exact weights, which a float sum would not cancel.
                sums[label] = Sums.of(sum(self._counts[label].values()) or weight, *moments)
            self._sums_by_step[step] = sums
        return [self._sums_by_step[step][label].moments() for label in self.model.classes]

    def _fit(self) -> dict[Label, Normal]:
        # A fold needs no list, which single rows do.
        step = _step(self._numbers() if self._parts else self._sorted())
        normals = (_normal(own, step) for own in self._moments(step))
        return dict(zip(self.model.classes, normals, strict=True))

    def _left_out_scorer(self, numbers: Floats, batch: Batch) -> Scorer:
        steps, cases = np.unique(self._steps_without_each(numbers), return_inverse=True)
        cases = cases.astype(np.int16)
        by_step = [stacked(self._moments(step)) for step in steps.tolist()]
        # Most rows share one step, so only the numbers for the latest are kept.
        latest: dict[float, Floats] = {}
        every_row = np.arange(len(numbers), dtype=np.int32)

        def score(block: Block) -> None:
            for case in np.unique(cases[block.rows]).tolist():
                step, classes = float(steps[case]), by_step[case]
                if step not in latest:
                    latest.clear()
                    latest[step] = rounded(numbers, step)
                places = np.flatnonzero(cases[block.rows] == case)
                rows = every_row[block.rows][places]
                x, used = numbers[rows], ~np.isnan(numbers[rows])
                own = leaving_out(classes.at(block.classes[places]), latest[step], batch, rows)
                others = _normal(classes.at(np.s_[:, None]), step)
                block.logs[:, places] += where(used, others.log_density(x), 0)
                block.own[places] += where(used, _normal(own, step).log_density(x), 0)

        return score

    def _steps_without_each(self, numbers: Floats) -> Floats:
        """Leaving out a row changes the step only if no other row has its number."""
        distinct = self._sorted()
        steps = np.full(len(numbers), _step(distinct))
        known = np.flatnonzero(~np.isnan(numbers))
        _, ranks, repeats = np.unique(numbers[known], return_inverse=True, return_counts=True)
        lone = np.flatnonzero(repeats == 1)
        by_rank = np.full(len(distinct), steps[0])
        if len(distinct) > _MOST_SUMMED + 1:  # All but the extremes give the same step.
            by_rank[lone] = _step(distinct[:1] + distinct[2:])
            lone = lone[(lone == 0) | (lone == len(distinct) - 1)]
        by_rank[lone] = [_step(distinct[:rank] + distinct[rank + 1 :]) for rank in lone.tolist()]
        steps[known] = by_rank[ranks]
        return steps


def _normal(own: Moments, step: float) -> Normal:
    return Normal(own.mean, maximum(own.variance, (step / 6) ** 2), step)


def _step(distinct: Sequence[float] | Floats) -> float:
    if len(distinct) < 2:
        return _LONE_STEP
    span = distinct[-1] - distinct[0]
    if len(distinct) <= _MOST_SUMMED:
        span = reduce(operator.add, map(operator.sub, distinct[1:], distinct))
    return float(span) / (len(distinct) - 1)
