"""Means and variances that numbers can be added to and taken from."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from bayeslog.models.arithmetic import Weight, exact, np

if TYPE_CHECKING:
    from bayeslog.data.dataset import Codes, Floats

# Every float is a whole multiple of 2**-_SHIFT.
_SHIFT = 1074
_ONE = 1 << _SHIFT
# Taking away a number that holds all but this share of a variance leaves mostly rounding error.
_SAFE_SHARE = 1e-3


class Moments(NamedTuple):
    """The weight, mean and population variance of some numbers, or arrays of those; 0 if none."""

    weight: Any = 0.0
    mean: Any = 0.0
    variance: Any = 0.0

    def at(self, index: Any) -> Moments:
        return Moments(*(part[index] for part in self))

    def without_each(self, x: Floats, weights: Any, recount: Callable[[int], Moments]) -> Moments:
        """What is left when each of `x` alone is taken out.

        `recount` works one of them out afresh. At most two numbers of a sample need that.
        """
        gap = x - self.mean
        if (missing := np.isnan(x)).any():
            weights, gap = np.where(missing, 0, weights), np.where(missing, 0, gap)
        weight = np.broadcast_to(self.weight - weights, x.shape)
        shift = gap * weights / weight
        mean = self.mean - shift
        variance = (self.variance - gap * shift) * self.weight / weight
        if (emptied := weight <= 0).any():
            mean[emptied] = variance[emptied] = 0
        for place in np.flatnonzero((variance < _SAFE_SHARE * self.variance) & ~emptied).tolist():
            _, mean[place], variance[place] = recount(place)
        return Moments(weight, mean, variance)


class Sums(NamedTuple):
    """The weight, sum and sum of squares of some numbers, in exact fixed-point arithmetic.

    So removing an outlier takes constant time and leaves no trace.
    """

    weight: Weight = 0
    numbers: Any = 0
    squares: Any = 0

    @classmethod
    def of(cls, weight: Any, mean: float, variance: float = 0.0) -> Sums:
        weight, (numerator, shift) = exact(weight), _fixed(mean)
        squares = (numerator * numerator) << (2 * shift)
        if variance:
            spread, places = _fixed(variance)
            squares += spread << (places + _SHIFT)
        return cls(weight, weight * (numerator << shift), weight * squares)

    def plus(self, other: Sums, sign: int = 1) -> Sums:
        weight, numbers, squares = other if sign == 1 else (sign * part for part in other)
        return Sums(self.weight + weight, self.numbers + numbers, self.squares + squares)

    # In the retract-and-assert loop, all classes but one are as they were.
    @lru_cache(maxsize=1024)  # noqa: B019 (it keeps only numbers alive)
    def moments(self) -> Moments:
        """Raises OverflowError if no float holds the variance."""
        if not self.weight:
            return Moments()
        scale = self.weight * _ONE
        spread = max(self.squares * self.weight - self.numbers * self.numbers, 0)
        return Moments(float(self.weight), float(self.numbers / scale), float(spread / scale**2))


def stacked(moments: Iterable[Moments]) -> Moments:
    """Several moments as one of arrays."""
    return Moments(*np.array(list(moments), float).T.copy())


def moments_by_group(x: Floats, groups: Codes, weights: Floats | None, width: int) -> Moments:
    """The moments of each of `width` groups of numbers, without the missing ones."""
    x = np.ascontiguousarray(x)
    if (missing := np.isnan(x)).any():
        x, groups = x[~missing], groups[~missing]
        weights = None if weights is None else weights[~missing]
    weight = np.bincount(groups, weights, width).astype(float)
    divisor = np.where(weight > 0, weight, 1)

    def mean(terms: Floats) -> Any:
        return np.bincount(groups, terms if weights is None else terms * weights, width) / divisor

    # Measuring from one of a group's own numbers gives equal numbers a variance of exactly 0.
    origin = np.zeros(width)
    origin[groups] = x
    with np.errstate(all="ignore"):
        gaps = x - origin.take(groups)
        shift = mean(gaps)
        gaps -= shift.take(groups)
        gaps *= gaps
        return Moments(weight, origin + shift, mean(gaps))


def moments_of(x: Floats, weights: Floats | None) -> Moments:
    found = moments_by_group(x, np.zeros(len(x), np.intp), weights, 1)
    return Moments(*(float(part[0]) for part in found))


def _fixed(number: float) -> tuple[int, int]:
    """The number in fixed point, as an integer and how far to shift that left."""
    if number != number:
        raise OverflowError
    numerator, denominator = number.as_integer_ratio()
    return numerator, _SHIFT + 1 - denominator.bit_length()
