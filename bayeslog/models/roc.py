"""How well a class's probability ranks its rows, and whether it means what it says."""

from typing import Any, NamedTuple

import numpy as np

from bayeslog.data.dataset import Flags, Floats

# Probabilities that differ by less than this share are equal, whatever rounding did to them.
_EQUAL = 1e-12
_MOST_POINTS = 500
_BANDS = 10


class Band(NamedTuple):
    """The rows whose probability is in one tenth of the range."""

    rows: float
    mean_probability: float
    positive_share: float


class Ranking:
    """The probabilities of one class, apart for the rows that have it and those that do not."""

    def __init__(self, probabilities: Floats, is_positive: Flags, weights: Floats | None) -> None:
        self._positives = _Sorted(probabilities, is_positive, weights)
        self._negatives = _Sorted(probabilities, ~is_positive, weights)

    @property
    def auc(self) -> float | None:
        """The chance that a positive row outranks a negative one. A tie counts as half."""
        positives, negatives = self._positives, self._negatives
        if not (positives.total and negatives.total):
            return None
        outranked = negatives.outranked_by(positives.values)
        return float(np.average(outranked, weights=positives.weights) / negatives.total)

    def roc(self) -> tuple[Floats, Floats]:
        """The false and true positive rates as the threshold falls, from (0, 0) to (1, 1)."""
        sides = self._negatives, self._positives
        some = (side.values[:: len(side.values) // _MOST_POINTS + 1] for side in sides)
        thresholds = np.unique(np.concatenate([[0, np.inf], *some]))[::-1]
        false, true = (1 - side.below(thresholds) / side.total for side in sides)
        return false, true

    def calibration(self) -> list[Band]:
        positives, positive_sum = self._positives.by_band()
        negatives, negative_sum = self._negatives.by_band()
        bands = zip(positives + negatives, positive_sum + negative_sum, positives, strict=True)
        return [Band(float(n), float(total / n), float(hits / n)) for n, total, hits in bands if n]


class _Sorted:
    def __init__(self, values: Floats, chosen: Flags, weights: Floats | None) -> None:
        self.values, self.weights = values.compress(chosen), None
        if weights is None:
            self.values.sort()
        else:
            order = self.values.argsort()
            self.values, self.weights = self.values[order], weights[chosen][order]
        self.total = len(self.values) if self.weights is None else float(self.weights.sum())

    def below(self, limits: Floats) -> Any:
        return self._weight(np.searchsorted(self.values, limits * (1 - _EQUAL), "left"))

    def outranked_by(self, limits: Floats) -> Any:
        """The weight below each limit, and half of that which equals it."""
        starts = np.searchsorted(self.values, limits * (1 - _EQUAL), "left")
        ends, highs = starts.copy(), limits * (1 + _EQUAL)
        tied = np.flatnonzero(self.values.take(starts, mode="clip") <= highs)
        ends[tied] = np.searchsorted(self.values, highs[tied], "right")
        return (self._weight(starts) + self._weight(ends)) / 2

    def by_band(self) -> tuple[Any, Any]:
        """The weight in each band, and its sum of probabilities."""
        bands = np.searchsorted(np.arange(1, _BANDS) / _BANDS, self.values * (1 - _EQUAL))
        weights = np.ones(len(bands)) if self.weights is None else self.weights
        return np.bincount(bands, weights, _BANDS), np.bincount(
            bands, weights * self.values, _BANDS
        )

    def _weight(self, counts: Any) -> Any:
        """The weight of the first so many values."""
        return counts if self.weights is None else np.append(0, self.weights.cumsum())[counts]
