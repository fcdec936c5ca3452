"""Where to cut a column of numbers: into equal widths, or by the entropy of the classes.

The second is the rule of Fayyad and Irani (1993): split where the classes' entropy is least, keep
the split if it shortens their description (MDL), and go on within each half.
"""

import math
from functools import cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from bayeslog.data.dataset import Codes, Floats
from bayeslog.models.entropy import disorder, n_log_n

# In ascending order. A number that equals a cut is in the bin below it.
Cuts: TypeAlias = tuple[float, ...]

# In a column of more distinct numbers, only so many evenly ranked splits are tried.
MOST_SPLITS = 10_000
_NO_SPLIT = -1
# Splits times kinds of row that are ranked at once.
_CELLS_AT_ONCE = 200_000
# What is left of a weight that was added and removed again.
_RESIDUE = 1e-12


class Sample(NamedTuple):
    """Known numbers, with the class and weight of each. A negative weight cancels another."""

    numbers: Floats
    classes: Codes
    weights: Floats

    def take(self, rows: Any) -> "Sample":
        return Sample(self.numbers[rows], self.classes[rows], self.weights[rows])


def cuts_of(sample: Sample, bins: int | str) -> Cuts:
    """`bins` is how many equal widths, or "auto"."""
    if (sample.weights < 0).any():
        sample = _cancelled(sample)
    if not len(sample.numbers):
        return ()
    if isinstance(bins, int):
        return _equal_widths(sample.numbers, bins)
    histogram = _Histogram(sample)
    return histogram.cuts(histogram.splits(0, len(histogram.counts)))


def cuts_without_each(sample: Sample, bins: int | str) -> tuple[list[Cuts], Codes]:
    """The cuts that leaving out one number can give, and which of them each number gives.

    The first are the whole sample's. With "auto", at most MOST_SPLITS numbers are distinct.
    """
    cases = {cuts_of(sample, bins): 0}
    chosen = np.zeros(len(sample.numbers), np.intp)
    if len(chosen) and isinstance(bins, int):
        for row in int(sample.numbers.argmin()), int(sample.numbers.argmax()):
            cuts = _equal_widths(np.delete(sample.numbers, row), bins)
            chosen[row] = cases.setdefault(cuts, len(cases))
    elif len(chosen):
        for row, cuts in enumerate(_Histogram(sample).cuts_without_each()):
            chosen[row] = cases.setdefault(cuts, len(cases))
    return list(cases), chosen


def _equal_widths(numbers: Floats, bins: int) -> Cuts:
    if not len(numbers) or (low := float(numbers.min())) == (high := float(numbers.max())):
        return ()
    return tuple(sorted({_between(low, high, step / bins) for step in range(1, bins)}))


def _between(low: float, high: float, share: float) -> float:
    """The point so far along, rounded so that a cut at 5.5 is not at 5.499999999999999."""
    point = low * (1 - share) + high * share
    point = round(point, 9 - math.floor(math.log10(min(high - low, 1e300))))
    return point + 0.0 if point < high else low


def _cancelled(sample: Sample) -> Sample:
    cells, places = np.unique(sample.numbers + 1j * sample.classes, return_inverse=True)
    weights = np.bincount(places, sample.weights).astype(float)
    kept = weights > _RESIDUE * np.bincount(places, abs(sample.weights))
    return Sample(cells.real, cells.imag.astype(np.intp), weights).take(kept)


class _Histogram:
    """The weight of each distinct number in each class. Split t lies between numbers t and t + 1.

    Leaving a row out changes each split's entropy in one of two ways, by the side that the row is
    on. So the best split without each row is found for all rows at once, from running minima.
    """

    def __init__(self, sample: Sample) -> None:
        distinct, ranks = np.unique(sample.numbers, return_inverse=True)
        step = (len(distinct) - 1) // MOST_SPLITS + 1
        self._lows, self._highs = distinct[::step], distinct[step - 1 :: step]
        self._sample = sample
        self._places = ranks // step
        width = int(sample.classes.max()) + 1
        cells = self._places * width + sample.classes
        self.counts = np.bincount(cells, sample.weights, len(self._lows) * width).reshape(-1, width)
        # Not `cache`, whose cycle would keep each histogram until a query has ended.
        self._split_of: dict[tuple[int, int], int] = {}

    def splits(self, start: int, end: int) -> list[int]:
        """The splits that are kept among these numbers, in no set order."""
        found, pending = [], [(start, end)]
        while pending:
            start, end = pending.pop()
            if (start, end) not in self._split_of:
                self._split_of[start, end] = self._whole_split(start, end)
            if (split := self._split_of[start, end]) != _NO_SPLIT:
                found.append(split)
                pending += (start, split + 1), (split + 1, end)
        return found

    def cuts(self, splits: list[int], gone: int = -1) -> Cuts:
        """Each is half way between its neighbours, passing over a number that is `gone`."""
        neighbours = (
            (self._highs[t - (t == gone)], self._lows[t + 1 + (t + 1 == gone)])
            for t in sorted(splits)
        )
        return tuple(_between(float(low), float(high), 0.5) for low, high in neighbours)

    def cuts_without_each(self) -> list[Cuts]:
        places = self._places
        splits: list[list[int]] = [[] for _ in places]
        pending = [(0, len(self.counts), np.arange(len(places)))]
        while pending:
            start, end, rows = pending.pop()
            chosen = self._splits_without(start, end, rows)
            for split in set(chosen.tolist()) - {_NO_SPLIT}:
                lower, upper = (start, split + 1), (split + 1, end)
                for own, other in (lower, upper), (upper, lower):
                    members = rows[(chosen == split) & ((places[rows] <= split) == (own is lower))]
                    if len(members):
                        unchanged = [split, *self.splits(*other)]
                        for row in members.tolist():
                            splits[row] += unchanged
                        pending.append((*own, members))
        gone = np.where(np.bincount(places)[places] == 1, places, -1).tolist()
        cuts = cache(lambda own, place: self.cuts(own, place))
        return [
            cuts(tuple(own), place if place in own or place - 1 in own else -1)
            for own, place in zip(splits, gone, strict=True)
        ]

    def _whole_split(self, start: int, end: int) -> int:
        counts = self.counts[start:end]
        if len(counts) < 2:
            return _NO_SPLIT
        below, above = _sides(counts)
        best = int(_ranked(disorder(below) + disorder(above), counts.sum()).argmin())
        return start + best if _is_worth_it(below[best], above[best]) else _NO_SPLIT

    def _splits_without(self, start: int, end: int, rows: Codes) -> Codes:
        counts = self.counts[start:end]
        if len(counts) < 2:
            return np.full(len(rows), _NO_SPLIT)
        below, above = _sides(counts)
        bits = disorder(below) + disorder(above)
        _, classes, weights = self._sample.take(rows)
        places, best = self._places[rows] - start, np.empty(len(rows), np.intp)
        # Rows of one class and weight change the entropies alike.
        kinds, own = np.unique(classes + 1j * weights, return_inverse=True)
        step = _CELLS_AT_ONCE // len(below) + 1
        for first in range(0, len(kinds), step):
            some, chosen = kinds[first : first + step], (own >= first) & (own < first + step)
            labels, less = some.real.astype(np.intp), some.imag[:, None]
            size = counts.sum() - less
            earlier = _least_before(_ranked(bits + _change(above, labels, less), size))
            later = _least_before(_ranked(bits + _change(below, labels, less), size)[:, ::-1])
            cells = own[chosen] - first, places[chosen]
            best[chosen] = np.minimum(earlier[cells], later[:, ::-1][cells]) % len(below)
        gone, is_below = np.zeros((len(rows), counts.shape[1])), (places <= best)[:, None]
        gone[np.arange(len(rows)), classes] = weights
        kept = _is_worth_it(below[best] - gone * is_below, above[best] - gone * ~is_below)
        return np.where(kept, start + best, _NO_SPLIT)


def _sides(counts: Any) -> tuple[Floats, Floats]:
    """Each class's weight below each split, and above it."""
    sums = counts.cumsum(axis=0)
    return sums[:-1], sums[-1] - sums[:-1]


def _change(side: Floats, labels: Codes, less: Floats) -> Any:
    """What taking `less` from each of some classes adds to the disorder at each split."""
    sizes, own = side.sum(axis=1), side.T[labels]
    return n_log_n(sizes - less) - n_log_n(sizes) - n_log_n(own - less) + n_log_n(own)


def _ranked(bits: Floats, size: Any) -> Any:
    """Integers that order the splits by entropy, and equal ones by their place, the remainder."""
    entropy, splits = bits / np.maximum(size, _RESIDUE), bits.shape[-1]
    return np.rint(entropy * 1e10).astype(np.int64) * splits + np.arange(splits)


def _least_before(ranks: Any) -> Any:
    """In each line, the least rank before each place, and after the last."""
    never = np.full((len(ranks), 1), np.iinfo(np.int64).max)
    return np.minimum.accumulate(np.hstack([never, ranks]), axis=1)


def _is_worth_it(below: Floats, above: Floats) -> Any:
    """The MDL test, on the classes' counts on each side of a split."""
    sides = np.array([below + above, below, above])
    sizes, bits = sides.sum(axis=-1), disorder(sides)
    classes = (sides > _RESIDUE * sizes[0][..., None]).sum(axis=-1)
    described = classes * bits / np.maximum(sizes, _RESIDUE)
    # log2(3^k - 2), which must not overflow.
    k = np.maximum(classes[0], 1)
    choice = k * math.log2(3) + np.log2(1 - 2 * 3.0**-k)
    cost = np.log2(np.maximum(sizes[0] - 1, 1)) + choice - described[0] + described[1:].sum(axis=0)
    return bits[0] - bits[1:].sum(axis=0) > cost + 1e-9
