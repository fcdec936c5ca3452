"""Measurements: a normal curve for each class."""

from __future__ import annotations

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import reduce
from typing import TYPE_CHECKING, Any, Self, cast

from bayeslog.data.schema import Attribute
from bayeslog.files import InputError
from bayeslog.models.arithmetic import Weight, maximum, np, where
from bayeslog.models.distributions.base import Batch, Block, Distribution, Scorer
from bayeslog.models.distributions.moments import (
    Moments,
    Sums,
    moments_by_run,
    moments_of,
    stacked,
)
from bayeslog.models.distributions.resolution import Resolution
from bayeslog.models.factors import Density, Normal
from bayeslog.models.model import ABSENT, Factors, Label, Model

if TYPE_CHECKING:
    from bayeslog.data.dataset import Column, Floats, Numeric, Selection

# The share of a column's variance that keeps a class's variance above zero.
VARIANCE_FLOOR = 1e-9
# Just under a half, so that rounding does not decide for whole numbers that hit a half exactly.
_TOLERATED = 0.5 - 1e-7


class Curves(Distribution):
    """A base for distributions that score a number by each class's `Normal`."""

    takes_numbers = True

    @abstractmethod
    def _fit(self) -> dict[Label, Normal]: ...

    @abstractmethod
    def _left_out_scorer(self, numbers: Floats, batch: Batch) -> Scorer: ...

    def normals(self) -> Mapping[Label, Normal]:
        if self not in self.model.cache:
            with self._refusing_overflow():
                self.model.cache[self] = self._fit()
        return cast("dict[Label, Normal]", self.model.cache[self])

    def factors(self, value: Any) -> Factors | None:
        if value is ABSENT:
            return None
        normals = self.normals().items()
        return {
            c: Density(normal.log_density(float(value)), normal) for c, normal in normals
        } or None

    def scorer(self, column: Column, batch: Batch) -> Scorer:
        if not (normals := list(self.normals().values())):
            return lambda block: None
        numbers = numbers_of(column)
        if batch.left_out:
            return self._left_out_scorer(numbers, batch)
        means, variances = np.array([normal[:2] for normal in normals]).T[:, :, None]
        curves = Normal(means, variances, normals[0].step)

        def score(block: Block) -> None:
            x = np.ascontiguousarray(numbers[block.rows])
            block.logs += where(~np.isnan(x), curves.log_density(x), 0)

        return score

    def alternatives(self, most: int) -> list[Any]:
        return [float(f"{normal.mean:.6g}") for normal in self.normals().values()]

    @contextmanager
    def _refusing_overflow(self) -> Iterator[None]:
        try:
            yield
        except OverflowError:
            cause = f"the numbers in {self.name} are too large: their variance overflows"
            raise InputError(cause) from None


class Gaussian(Curves):
    """A base that keeps each class's mean and variance.

    A class without numbers takes the column's curve, and a column that never varies is skipped.
    """

    def __init__(self, attribute: Attribute, model: Model) -> None:
        super().__init__(attribute, model)
        self._sums: defaultdict[Label, Sums] = defaultdict(Sums)

    def add(self, label: Label, value: Any, weight: Weight) -> None:
        self._sums[label] = self._sums[label].plus(Sums.of(weight, float(value)))

    def add_many(self, column: Column, batch: Batch) -> None:
        x = numbers_of(column).take(batch.groups.rows)
        moments = moments_by_run(x, batch.grouped_weights, batch.groups.lengths)
        self._add_moments(dict(zip(batch.labels, moments, strict=True)))

    def merge(self, other: Self, sign: int) -> None:
        for label, sums in other._sums.items():
            self._sums[label] = self._sums[label].plus(sums, sign)

    def state(self) -> dict[Label, Any]:
        return {label: tuple(sums.moments()) for label, sums in self._sums.items()}

    def restore(self, state: Mapping[Label, Any]) -> None:
        self._add_moments(state)

    def _add_moments(self, state: Mapping[Label, Any]) -> None:
        with self._refusing_overflow():
            for label, moments in state.items():
                self._sums[label] = self._sums[label].plus(Sums.of(*moments))
            self._column()

    def _column(self) -> Moments:
        return reduce(Sums.plus, self._sums.values(), Sums()).moments()

    def _normal(self, own: Moments, column: Moments, block: Block | None = None) -> Normal:
        """A class's curve. With a `block`, the moments are arrays, without each of its rows."""
        n, mean, variance = own.or_else(column)
        if self.model.estimator.variance == "sample":
            variance = variance * where(n >= 2, n / maximum(n - 1, 1), 1)
        return self._floored(Normal(mean, variance), column, block)

    @abstractmethod
    def _floored(self, normal: Normal, column: Moments, block: Block | None) -> Normal: ...

    def _fit(self) -> dict[Label, Normal]:
        if not _varies(column := self._column()):
            return {}
        return {c: self._normal(self._sums[c].moments(), column) for c in self.model.classes}

    def _left_out_scorer(self, numbers: Floats, batch: Batch) -> Scorer:
        whole = self._column()
        classes = stacked(self._sums[label].moments() for label in self.model.classes)

        def score(block: Block) -> None:
            x = np.ascontiguousarray(numbers[block.rows])
            column = leaving_out(whole, numbers, batch, block.rows, within_class=False)
            own = leaving_out(classes.at(block.classes), numbers, batch, block.rows)
            used = ~np.isnan(x) & _varies(column)
            others = self._normal(classes.at(np.s_[:, None]), column, block)
            block.logs += where(used, others.log_density(x), 0)
            block.own += where(used, self._normal(own, column, block).log_density(x), 0)

        return score


class FlooredGaussian(Gaussian):
    """A class is never much narrower than the error of rounding to the column's resolution.

    That error has the variance gap ** 2 / 12. Only a variance below half of it is raised to it, as
    the mean gap is a rough measure, and the textbooks' examples are to come out as printed.
    """

    def __init__(self, attribute: Attribute, model: Model) -> None:
        super().__init__(attribute, model)
        self._resolution = Resolution()
        self._gap = 0.0
        # The widest gap that leaving out a row gives, and the gaps without each of some rows.
        self._left_out: tuple[float, Callable[[Selection], Floats]]

    def add(self, label: Label, value: Any, weight: Weight) -> None:
        super().add(label, value, weight)
        self._resolution.add(float(value), weight)

    def add_many(self, column: Column, batch: Batch) -> None:
        super().add_many(column, batch)
        self._resolution.add_many(numbers_of(column), batch.dataset.weights)

    def merge(self, other: Self, sign: int) -> None:
        super().merge(other, sign)
        self._resolution.merge(other._resolution, sign)

    def state(self) -> dict[Label, Any]:
        return {"moments": super().state(), "numbers": self._resolution.state()}

    def restore(self, state: Mapping[Label, Any]) -> None:
        super().restore(state["moments"])
        self._resolution.restore(state["numbers"])

    def _fit(self) -> dict[Label, Normal]:
        self._gap = self._resolution.gap()
        return super()._fit()

    def _left_out_scorer(self, numbers: Floats, batch: Batch) -> Scorer:
        gaps = self._resolution.gaps_without_each(numbers, batch.dataset.weights)
        self._left_out = float(gaps.gaps.max()), lambda rows: gaps.without(numbers[rows])
        return super()._left_out_scorer(numbers, batch)

    def _floored(self, normal: Normal, column: Moments, block: Block | None) -> Normal:
        gap: Any = self._gap
        if block:  # Looking up each row's gap is slow, and needless if the widest sets no floor.
            gap, of_rows = self._left_out
            gap = gap if (normal.variance >= gap * gap / 12).all() else of_rows(block.rows)
        floor, least = gap * gap / 12, VARIANCE_FLOOR * column.variance
        variance = where(normal.variance >= _TOLERATED * floor, normal.variance, floor)
        # Unlike `maximum`, this keeps one variance for all rows if it can.
        variance = where(variance >= least, variance, least)
        return Normal(normal.mean, variance, is_floored=not block and variance > normal.variance)


class WidenedGaussian(Gaussian):
    """scikit-learn's rule: a little of the widest column's variance is added to every variance."""

    def _floored(self, normal: Normal, column: Moments, block: Block | None) -> Normal:
        return Normal(normal.mean, normal.variance + VARIANCE_FLOOR * self._widest(block))

    def _widest(self, block: Block | None) -> Any:
        cache = self.model.cache
        if block is not None:
            return cache["widest without each row"][block.rows]
        if "widest" not in cache:
            cache["widest"] = max(other._column().variance for other in self._siblings().values())
        return cache["widest"]

    def _left_out_scorer(self, numbers: Floats, batch: Batch) -> Scorer:
        if self.model.cache.get("batch") is not batch:
            widest, siblings = np.zeros(len(numbers)), self._siblings()
            for column in batch.dataset.attributes:
                if other := siblings.get(column.name):
                    rest = leaving_out(other._column(), numbers_of(column), batch, np.s_[:], False)
                    widest = np.maximum(widest, rest.variance)
            self.model.cache |= {"batch": batch, "widest without each row": widest}
        return super()._left_out_scorer(numbers, batch)

    def _siblings(self) -> dict[Any, Gaussian]:
        every = self.model.conditionals.items()
        return {name: other for name, other in every if isinstance(other, Gaussian)}


def leaving_out(
    whole: Moments, numbers: Floats, batch: Batch, rows: Selection, within_class: bool = True
) -> Moments:
    """For each of some rows, the `whole` moments of its class or of the column, without it."""
    weights = batch.dataset.weights

    def recount(place: int) -> Moments:
        row = range(len(numbers))[rows][place] if isinstance(rows, slice) else rows[place]
        kept = batch.classes == batch.classes[row] if within_class else np.ones(len(numbers), bool)
        kept[row] = False
        return moments_of(numbers[kept], None if weights is None else weights[kept])

    return whole.without_each(numbers[rows], 1 if weights is None else weights[rows], recount)


def numbers_of(column: Column) -> Floats:
    return cast("Numeric", column).numbers


def _varies(column: Moments) -> Any:
    return VARIANCE_FLOOR * column.variance > 1e-300
