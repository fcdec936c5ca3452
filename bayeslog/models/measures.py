"""The moments of all numeric attributes, as arrays."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from bayeslog.files import InputError
from bayeslog.models.estimators import Estimator
from bayeslog.models.layout import Codes, Data, Floats, Layout, positions
from bayeslog.models.normal import Bell, Functions, Moments, bell, mean_gap, rounded


def _erfc(x: Floats) -> Floats:
    return np.fromiter(map(math.erfc, x.ravel().tolist()), float, x.size).reshape(x.shape)


ARRAYS = Functions(np.log, _erfc, np.rint, np.maximum, np.where)


@dataclass(frozen=True, eq=False)
class Measures:
    """`moments` are by attribute and class.

    Weka's rule rounds to `steps` that depend on all the numbers, so it also keeps the `sample`.
    """

    layout: Layout
    moments: Moments
    steps: Floats | None = None
    sample: Data | None = None

    @classmethod
    def of(cls, layout: Layout, data: Data, estimator: Estimator) -> "Measures":
        width = len(layout.classes)
        classes = data.classes.astype(np.intp)
        steps = sample = None
        if estimator.numbers == "rounded" and data.numbers:
            steps = np.array([step_of(np.unique(x[~np.isnan(x)])) for x in data.numbers])
            sample = Data([], data.numbers, data.classes, data.weights)
        moments = np.zeros((3, len(data.numbers), width))
        with np.errstate(all="ignore"):
            for index, x in enumerate(data.numbers):
                numbers = x if steps is None else rounded(x, steps[index], ARRAYS)
                moments[:, index] = class_moments(numbers, classes, data.weights, width)
        measures = cls(layout, Moments(*moments), steps, sample)
        if not (finite := np.isfinite(measures.columns.variance)).all():
            name = layout.numeric[finite.argmin()]
            raise InputError(f"the numbers in {name} are too large: their variance overflows")
        return measures

    def merged(self, other: "Measures", layout: Layout, estimator: Estimator) -> "Measures":
        """The moments of both, in a layout that covers both."""
        moments = np.zeros((2, 3, len(layout.numeric), len(layout.classes)))
        samples = []
        for index, part in enumerate((self, other)):
            classes = positions(part.layout.classes, layout.classes)
            columns = positions(tuple(layout.numeric), tuple(part.layout.numeric))
            moments[index][:, :, classes] = np.array(part.moments)[:, columns]
            if (rows := part.sample) is not None:
                weights = np.ones(len(rows)) if rows.weights is None else rows.weights
                samples.append(
                    [classes[rows.classes], weights, *(rows.numbers[i] for i in columns)]
                )
        if not samples:
            return Measures(layout, pooled(list(moments)))
        classes, weights, *numbers = map(np.concatenate, zip(*samples, strict=True))
        return Measures.of(layout, Data([], numbers, classes, weights), estimator)

    @cached_property
    def columns(self) -> Moments:
        """By attribute, over all classes."""
        return pooled(np.array(self.moments).transpose(2, 0, 1))

    def bells(self, estimator: Estimator) -> Bell:
        """By attribute and class."""
        columns = Moments(*(moment[:, None] for moment in self.columns))
        steps = None if self.steps is None else self.steps[:, None]
        if not self.layout.numeric:
            return Bell(self.moments.mean, self.moments.variance)
        return bell(estimator, self.moments, columns, columns.variance.max(), steps, ARRAYS)


def step_of(distinct: Floats) -> float:
    """Weka's step for a column with these sorted, distinct numbers."""
    least, greatest = (distinct[0], distinct[-1]) if len(distinct) else (0, 0)
    return mean_gap(least, greatest, len(distinct))


def class_moments(x: Floats, classes: Codes, weights: Floats | None, width: int) -> Moments:
    """The moments of one column by class, without its missing numbers."""
    x = np.ascontiguousarray(x)
    if (missing := np.isnan(x)).any():
        x, classes = x[~missing], classes[~missing]
        weights = None if weights is None else weights[~missing]
    weight = np.bincount(classes, weights, width).astype(float)
    divisor = np.where(weight > 0, weight, 1)

    def mean(terms: Floats) -> Any:
        return np.bincount(classes, terms if weights is None else terms * weights, width) / divisor

    # Measuring from one of a class's own numbers gives equal numbers a variance of exactly 0.
    origin = np.zeros(width)
    origin[classes] = x
    gaps = x - origin.take(classes)
    shift = mean(gaps)
    gaps -= shift.take(classes)
    gaps *= gaps
    return Moments(weight, origin + shift, mean(gaps))


def pooled(parts: Sequence[Any] | Floats) -> Moments:
    """The moments of the union of several samples, from each sample's moments."""
    weights, means, variances = np.array(parts).swapaxes(0, 1)
    weight = weights.sum(axis=0)
    shares = weights / np.where(weight > 0, weight, 1)
    origin = np.take_along_axis(means, weights.argmax(axis=0)[None], axis=0)[0]
    with np.errstate(all="ignore"):
        mean = origin + (shares * (means - origin)).sum(axis=0)
        gaps = np.where(weights > 0, means - mean, 0)
        return Moments(weight, mean, (shares * (variances + gaps * gaps)).sum(axis=0))
