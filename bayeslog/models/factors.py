"""What a model multiplies: ratios of counts, and normal densities."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

from bayeslog.models.arithmetic import Weight, erfc, log, maximum, rint

_LEAST_MASS = 1e-75


class Ratio(NamedTuple):
    """The probability (hits + extra) / (among + extras), of numbers or of arrays.

    Smoothing adds `alpha` to each of so many `values`, and spreads `m` evenly over them.
    """

    hits: Weight
    among: Weight
    alpha: Any = 0
    m: Any = 0
    values: int = 1

    @property
    def extra(self) -> Any:
        return self.m / self.values if self.m else self.alpha

    @property
    def extras(self) -> Any:
        return self.m or self.alpha * self.values

    @property
    def value(self) -> Any:
        return (self.hits + self.extra) / (self.among + self.extras)

    @property
    def log(self) -> Any:
        return log(self.value)


class Normal(NamedTuple):
    """A Gaussian curve. With a `step`, a number is rounded to it and gets the mass of one step."""

    mean: Any
    variance: Any
    step: float | None = None
    # Whether the variance was raised above that of the numbers.
    is_floored: bool = False

    def log_density(self, x: Any) -> Any:
        if self.step is None:
            gap = x - self.mean
            return gap * gap * (-0.5 / self.variance) - 0.5 * log(math.tau * self.variance)
        gap = self.mean - rounded(x, self.step)
        scale = (2 * self.variance) ** 0.5
        upper, lower = erfc((gap - self.step / 2) / scale), erfc((gap + self.step / 2) / scale)
        return log(maximum((upper - lower) / 2, _LEAST_MASS))


class Density(NamedTuple):
    """The height of a class's curve at a number."""

    log: float
    normal: Normal

    @property
    def value(self) -> float:
        return math.exp(self.log)


class Power(NamedTuple):
    """The factor of a word that occurs several `times`."""

    ratio: Ratio
    times: Weight

    @property
    def log(self) -> Any:
        return self.times * self.ratio.log

    @property
    def value(self) -> float:
        return math.exp(self.log)


class Product(NamedTuple):
    """Too many ratios to list."""

    log: float

    @property
    def value(self) -> float:
        return math.exp(self.log)


Factor: TypeAlias = Ratio | Power | Product | Density


class Bin(str):
    """An interval such as `(5.5, 6.1]`. As a float it is a round number within it."""

    inside: float

    def __float__(self) -> float:
        return self.inside


class Qualified(dict[Any, Factor]):
    """Each class's factor for a value that is `given` another pair, or is `within` a bin."""

    def __init__(
        self,
        factors: Mapping[Any, Factor] | Iterable[tuple[Any, Factor]],
        given: tuple[Any, Any] | None = None,
        within: str | None = None,
    ) -> None:
        super().__init__(factors)
        self.given = given
        self.within = within


def rounded(x: Any, step: float) -> Any:
    return rint(x / step) * step


def quotient(count: Weight, total: Weight) -> Weight:
    """Prolog's division: an integer if it is exact."""
    return float(count / total) if count % total else count // total
