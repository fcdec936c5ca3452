"""Numeric attributes: one normal curve for each class.

The formulas take their functions as an argument, so that they serve numbers and arrays alike.
"""

import math
from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple, TypeAlias

from bayeslog.models.counts import Column, Counts, Label, Weight
from bayeslog.models.estimators import Estimator

# The share of a column's variance that keeps a class's variance above zero.
VARIANCE_FLOOR = 1e-9
_LONE_STEP = 0.01
_LEAST_MASS = 1e-75


class Functions(NamedTuple):
    log: Callable[..., Any]
    erfc: Callable[..., Any]
    rint: Callable[..., Any]
    maximum: Callable[..., Any]
    where: Callable[..., Any]


SCALAR = Functions(
    math.log, math.erfc, lambda x: round(x, 0), max, lambda test, yes, no: yes if test else no
)


class Moments(NamedTuple):
    """The weight, mean and population variance of some numbers; all 0 if there are none."""

    weight: Any
    mean: Any
    variance: Any


class Bell(NamedTuple):
    """A normal curve. With a `step`, numbers are rounded to it and get the mass of one step."""

    mean: Any
    variance: Any
    step: Any = None

    def log_factor(self, x: Any, using: Functions = SCALAR) -> Any:
        if self.step is None:
            gap = x - self.mean
            return gap * gap * (-0.5 / self.variance) - 0.5 * using.log(math.tau * self.variance)
        gap = self.mean - rounded(x, self.step, using)
        scale = (2 * self.variance) ** 0.5
        upper = using.erfc((gap - self.step / 2) / scale)
        lower = using.erfc((gap + self.step / 2) / scale)
        return using.log(using.maximum((upper - lower) / 2, _LEAST_MASS))


# By attribute and class. An attribute that cannot tell classes apart has no curves.
Bells: TypeAlias = dict[Hashable, dict[Label, Bell]]


def bell(
    estimator: Estimator,
    own: Moments,
    column: Moments,
    widest: Any,
    step: Any,
    using: Functions = SCALAR,
) -> Bell:
    """A class's curve, from its `own` moments, the whole column's, and the `widest` variance."""
    if estimator.numbers == "rounded":
        return Bell(own.mean, using.maximum(own.variance, (step / 6) ** 2), step)
    mean = using.where(own.weight > 0, own.mean, column.mean)
    variance = using.where(own.weight > 0, own.variance, column.variance)
    if estimator.numbers == "widened":
        return Bell(mean, variance + VARIANCE_FLOOR * widest)
    return Bell(mean, using.maximum(variance, VARIANCE_FLOOR * column.variance))


def is_telling(estimator: Estimator, column: Moments) -> Any:
    """Whether a column takes part: one that never varies says nothing, though Weka keeps it."""
    return (VARIANCE_FLOOR * column.variance > 1e-300) | (estimator.numbers == "rounded")


def mean_gap(least: float, greatest: float, distinct: int) -> float:
    """Weka's step: the mean gap between a column's distinct values."""
    return (greatest - least) / (distinct - 1) if distinct > 1 else _LONE_STEP


def rounded(x: Any, step: Any, using: Functions = SCALAR) -> Any:
    return using.rint(x / step) * step


def fit_bells(counts: Counts, estimator: Estimator, attributes: Iterable[Hashable]) -> Bells:
    """Curves for those `attributes` whose values are numbers (anything that `float` takes).

    They are worked out afresh from the counts, so removing an outlier leaves no trace. Call this
    again after the counts change.
    """
    if estimator.numbers == "symbols":
        return {}
    samples = {name: _sample(counts.columns.get(name, Column())) for name in attributes}
    columns = {
        name: _moments([item for items in sample.values() for item in items])
        for name, sample in samples.items()
    }
    widest = max((column.variance for column in columns.values()), default=0)
    bells: Bells = {name: {} for name in samples}
    for name, sample in samples.items():
        step = None
        if estimator.numbers == "rounded":
            seen = {x for items in sample.values() for x, _ in items}
            step = mean_gap(min(seen, default=0), max(seen, default=0), len(seen))
        if is_telling(estimator, columns[name]):
            for label in counts.rows:
                items = [(rounded(x, step) if step else x, w) for x, w in sample.get(label, ())]
                bells[name][label] = bell(estimator, _moments(items), columns[name], widest, step)
    return bells


def _sample(column: Column) -> dict[Label, list[tuple[float, Weight]]]:
    sample: dict[Label, list[tuple[float, Weight]]] = {}
    value: Any
    for value, cell in column.cells.items():
        for label, weight in cell.items():
            sample.setdefault(label, []).append((float(value), weight))
    return sample


def _moments(sample: list[tuple[float, Weight]]) -> Moments:
    if not sample:
        return Moments(0, 0.0, 0.0)
    weight = math.fsum(w for _, w in sample)
    # Measuring from one of the numbers gives equal numbers a variance of exactly 0.
    origin = sample[0][0]
    mean = origin + math.fsum(w * (x - origin) for x, w in sample) / weight
    variance = math.fsum(w * (x - mean) * (x - mean) for x, w in sample) / weight
    return Moments(weight, mean, variance)
