"""Means and variances that numbers can be added to and taken from."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from bayeslog.models.arithmetic import Weight, exact, np, where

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

    def or_else(self, other: Moments) -> Moments:
        """These, or the `other` where there are no numbers."""
        has_numbers = self.weight > 0
        if not hasattr(has_numbers, "shape"):
            return self if has_numbers else other
        return Moments(*(where(has_numbers, *both) for both in zip(self, other, strict=True)))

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


def moments_by_run(x: Floats, weights: Floats | None, lengths: Codes) -> list[Moments]:
    """The moments of each run of numbers of these lengths, without the missing ones."""
    if (missing := np.isnan(x)).any():
        lengths = lengths - np.diff(missing.nonzero()[0].searchsorted(lengths.cumsum()), prepend=0)
        x, weights = x[~missing], None if weights is None else weights[~missing]
    filled = lengths[lengths > 0]
    starts = filled.cumsum() - filled
    sizes = filled if weights is None else np.add.reduceat(weights, starts)

    def means(terms: Floats) -> Any:
        return np.add.reduceat(terms if weights is None else terms * weights, starts) / sizes

    # Measuring from one of a run's own numbers gives equal numbers a variance of exactly 0.
    origins = x[starts]
    with np.errstate(all="ignore"):
        gaps = x - origins.repeat(filled)
        shifts = means(gaps)
        gaps -= shifts.repeat(filled)
        gaps *= gaps
        found = map(Moments, sizes.tolist(), (origins + shifts).tolist(), means(gaps).tolist())
    return [next(found) if length else Moments() for length in lengths.tolist()]


def moments_of(x: Floats, weights: Floats | None) -> Moments:
    return moments_by_run(x, weights, np.array([len(x)]))[0]


def _fixed(number: float) -> tuple[int, int]:
    """The number in fixed point, as an integer and how far to shift that left."""
    if number != number:
        raise OverflowError
    numerator, denominator = number.as_integer_ratio()
    return numerator, _SHIFT + 1 - denominator.bit_length()
