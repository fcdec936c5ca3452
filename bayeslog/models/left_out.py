"""Numeric factors for rows that are each taken out of the moments in turn."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from bayeslog.models.fitted import Fitted
from bayeslog.models.layout import Codes, Data, Floats
from bayeslog.models.measures import ARRAYS, class_moments, step_of
from bayeslog.models.normal import Moments, bell, is_telling, rounded

# Subtracting a row that holds all but this share of a variance would leave mostly rounding error.
_SAFE_SHARE = 1e-3


class LeftOutNumbers:
    """`data` are the rows that `fitted` learnt from."""

    def __init__(self, fitted: Fitted, data: Data) -> None:
        self.estimator = fitted.estimator
        self.measures = fitted.measures
        self.data = data
        self.roundings = [
            _Rounding(x, data, len(fitted.classes))
            for x in data.numbers
            if self.estimator.numbers == "rounded"
        ]

    def log_factors(self, rows: slice) -> Iterator[tuple[Floats, Floats]]:
        """For each attribute, the rows' log factors for all classes, and for their own."""
        indexes = range(len(self.data.numbers))
        widest: Any = 0.0
        if self.estimator.numbers == "widened":
            for index in indexes:
                widest = np.maximum(widest, self._column(index, rows).variance)
        for index in indexes:
            x, classes = self.data.numbers[index][rows], self.data.classes[rows]
            if self.roundings:
                rounding = self.roundings[index]
                case = rounding.cases[rows]
                step = rounding.steps[case]
                others = Moments(*rounding.moments[:, :, case])
                own = Moments(*rounding.moments[:, classes, case])
                column = own
            else:
                step = None
                others = Moments(*(moment[index][:, None] for moment in self.measures.moments))
                own = Moments(*(moment[index].take(classes) for moment in self.measures.moments))
                column = self._column(index, rows)
            own = self._without(own, index, rows, step, within_class=True)
            used = ~np.isnan(x) & is_telling(self.estimator, column)
            for_all, for_own = (
                bell(self.estimator, moments, column, widest, step, ARRAYS).log_factor(x, ARRAYS)
                for moments in (others, own)
            )
            yield np.where(used, for_all, 0), np.where(used, for_own, 0)

    def _column(self, index: int, rows: slice) -> Moments:
        whole = Moments(*(moment[index] for moment in self.measures.columns))
        return self._without(whole, index, rows, None, within_class=False)

    def _without(
        self, whole: Moments, index: int, rows: slice, step: Floats | None, within_class: bool
    ) -> Moments:
        data, numbers = self.data, self.data.numbers[index]
        x = numbers[rows] if step is None else rounded(numbers[rows], step, ARRAYS)
        own = np.ones(len(x)) if data.weights is None else data.weights[rows]
        gap = x - whole.mean
        if (missing := np.isnan(x)).any():
            own, gap = np.where(missing, 0, own), np.where(missing, 0, gap)
        weight = whole.weight - own
        shift = gap * own / weight
        mean = whole.mean - shift
        variance = (whole.variance - gap * shift) * whole.weight / weight
        if (emptied := weight <= 0).any():
            mean[emptied] = variance[emptied] = 0
        # At most two rows of a class are unsafe.
        for row in np.flatnonzero((variance < _SAFE_SHARE * whole.variance) & ~emptied):
            place = rows.start + row
            kept = data.classes == data.classes[place] if within_class else np.ones(len(data), bool)
            kept[place] = False
            rest = numbers[kept] if step is None else rounded(numbers[kept], step[row], ARRAYS)
            weights = None if data.weights is None else data.weights[kept]
            moments = class_moments(rest, np.zeros(len(rest), np.intp), weights, 1)
            mean[row], variance[row] = moments.mean[0], moments.variance[0]
        return Moments(weight, mean, variance)


class _Rounding:
    """Weka's step without each row. It changes only when the row's number occurs once, and then
    depends only on whether that is the least, the greatest or another: four cases in all.
    """

    def __init__(self, x: Floats, data: Data, width: int) -> None:
        known = np.flatnonzero(~np.isnan(x))
        distinct, rank, repeats = np.unique(x[known], return_inverse=True, return_counts=True)
        lone = np.select([rank == 0, rank == len(distinct) - 1], [1, 2], 3)
        self.cases: Codes = np.zeros(len(x), np.int8)
        self.cases[known] = np.where(repeats[rank] > 1, 0, lone)
        remaining = distinct, distinct[1:], distinct[:-1], np.r_[distinct[:1], distinct[2:]]
        self.steps = np.array([step_of(numbers) for numbers in remaining])
        by_case = [
            class_moments(rounded(x, step, ARRAYS), data.classes, data.weights, width)
            for step in self.steps
        ]
        # By moment, class and case.
        self.moments = np.array(by_case).transpose(1, 2, 0)
