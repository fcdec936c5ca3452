"""How well predictions matched the rows' classes."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bayeslog.data.dataset import Codes, Flags, Floats, Nominal
from bayeslog.files import InputError
from bayeslog.models.estimators import Estimator
from bayeslog.models.model import Model, recoded
from bayeslog.models.scoring import NO_CLASS, Scores

# Log loss counts a smaller probability as this, so that one zero does not make it infinite.
LEAST_PROBABILITY = 1e-15
_Z_95 = 1.959963984540054


class ClassMetrics(NamedTuple):
    """A ratio is None where its denominator is 0."""

    rows: int
    predicted: int
    correct: int
    precision: float | None
    recall: float | None
    f1: float | None


@dataclass(frozen=True, eq=False)
class Evaluation:
    """The arrays have one item for each row that has a class; classes are codes of `classes`."""

    estimator: Estimator
    # Such as "leave-one-out".
    method: str
    classes: tuple[str, ...]
    # Where each row stands in its table, from 0.
    positions: Codes
    actual: Codes
    # NO_CLASS where no class won.
    predicted: Codes
    # The logarithm of the probability that the actual class was given.
    log_actual: Floats
    tied: Flags
    all_zero: Flags
    # The commonest class of the training rows.
    majority: int

    @classmethod
    def of(
        cls, blocks: Iterable[Scores], target: Nominal, model: Model, method: str
    ) -> "Evaluation":
        """Compare a model's scores with the classes of those rows, where they have one."""
        classes = tuple(dict.fromkeys([*model.classes, *target.values]))
        actual = recoded(target, classes).astype(np.int32)
        size = len(actual)
        predicted, log_actual = np.empty(size, np.int32), np.empty(size)
        scored, tied, all_zero = np.zeros((3, size), bool)
        for block in blocks:
            rows, logs = block.rows, block.log_probabilities
            predicted[rows] = block.predicted
            tied[rows], all_zero[rows] = block.tied, block.all_zero
            codes = actual[rows].astype(np.intp)
            own = logs[np.minimum(codes, len(logs) - 1), np.arange(len(rows))]
            log_actual[rows] = np.where(codes < len(logs), own, -np.inf)
            scored[rows] = codes >= 0
        if not len(positions := np.flatnonzero(scored)):
            raise InputError("none of the rows to test has a class to compare with")
        kept = slice(None) if len(positions) == size else positions
        majority = classes.index(max(model.sizes, key=model.sizes.__getitem__))
        results = actual[kept], predicted[kept], log_actual[kept], tied[kept], all_zero[kept]
        return cls(model.estimator, method, classes, positions, *results, majority)

    @property
    def rows(self) -> int:
        return len(self.actual)

    @cached_property
    def missed(self) -> Codes:
        """Indexes into the arrays."""
        return np.flatnonzero(self.actual != self.predicted)

    @property
    def correct(self) -> int:
        return self.rows - len(self.missed)

    @property
    def accuracy(self) -> float:
        return self.correct / self.rows

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the accuracy."""
        square = _Z_95**2
        centre = self.correct + square / 2
        reach = _Z_95 * math.sqrt(self.correct * (1 - self.accuracy) + square / 4)
        total = self.rows + square
        return max((centre - reach) / total, 0.0), min((centre + reach) / total, 1.0)

    @property
    def baseline(self) -> int:
        """How many rows always answering `majority` gets right."""
        return int((self.actual == self.majority).sum())

    @cached_property
    def confusion(self) -> dict[tuple[int, int], int]:
        """The number of rows for each (actual, predicted) that occurs."""
        width = len(self.classes) + 1
        cells = self.actual.astype(np.int64) * width + self.predicted + 1
        found, counts = np.unique(cells, return_counts=True)
        return {
            (cell // width, cell % width - 1): count
            for cell, count in zip(found.tolist(), counts.tolist(), strict=True)
        }

    @cached_property
    def by_class(self) -> dict[str, ClassMetrics]:
        rows, chosen = [0] * len(self.classes), [0] * len(self.classes)
        for (actual, predicted), count in self.confusion.items():
            rows[actual] += count
            if predicted != NO_CLASS:
                chosen[predicted] += count
        metrics = {}
        for code, (name, n, m) in enumerate(zip(self.classes, rows, chosen, strict=True)):
            hits = self.confusion.get((code, code), 0)
            ratios = _share(hits, m), _share(hits, n), _share(2 * hits, n + m)
            metrics[name] = ClassMetrics(n, m, hits, *ratios)
        return metrics

    @property
    def kappa(self) -> float | None:
        """Cohen's kappa; None if chance alone would get every row right."""
        chance = sum(metrics.rows * metrics.predicted for metrics in self.by_class.values())
        return _share(self.correct * self.rows - chance, self.rows**2 - chance)

    @property
    def log_loss(self) -> float:
        """The mean of -ln P(actual class)."""
        return abs(float(np.maximum(self.log_actual, math.log(LEAST_PROBABILITY)).mean()))


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None
