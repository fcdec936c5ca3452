"""How well predictions matched the rows' classes."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from bayeslog.data.dataset import Codes, Dataset, Flags, Floats
from bayeslog.files import InputError
from bayeslog.models.arithmetic import Weight
from bayeslog.models.decisions import Decision
from bayeslog.models.estimators import Estimator
from bayeslog.models.grouping import tally
from bayeslog.models.model import Model, recoded
from bayeslog.models.roc import Ranking
from bayeslog.models.scoring import NO_CLASS, Scores

# Log loss counts a smaller probability as this, so that one zero does not make it infinite.
LEAST_PROBABILITY = 1e-15
# The most rows times classes whose probabilities are kept, at 8 bytes each.
MOST_PROBABILITIES = 50_000_000
_Z_95 = 1.959963984540054


class ClassMetrics(NamedTuple):
    """A ratio is None where its denominator is 0."""

    rows: Weight
    predicted: Weight
    correct: Weight
    precision: float | None
    recall: float | None
    f1: float | None
    # The area under the ROC curve of this class against the rest.
    auc: float | None


@dataclass(frozen=True, eq=False)
class Evaluation:
    """The arrays have one item for each row that has a class; classes are codes of `classes`.

    Where rows have `weights`, every count of rows is a sum of those.
    """

    model: Model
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
    decision: Decision
    weights: Floats | None
    # Shaped (the model's classes, rows). None past MOST_PROBABILITIES.
    log_probabilities: Floats | None
    # The positions that were held out together; None if the rows were not held out of a table.
    folds: Sequence[Codes] | Codes | None

    @classmethod
    def of(
        cls,
        blocks: Iterable[Scores],
        tested: Dataset,
        model: Model,
        method: str,
        folds: Sequence[Codes] | Codes | None = None,
    ) -> "Evaluation":
        """Compare a model's scores with the classes of those rows, where they have one."""
        target, decision = tested.target, model.decision()
        classes = tuple(dict.fromkeys([*model.classes, *target.values]))
        actual = recoded(target, classes).astype(np.int32)
        size = len(actual)
        shape = len(model.classes), size
        every = np.empty(shape) if math.prod(shape) <= MOST_PROBABILITIES else None
        predicted, log_actual = np.empty(size, np.int32), np.empty(size)
        tied, all_zero = np.empty((2, size), bool)
        # Results are stored as they come, and put in order at the end, which is quicker.
        places, end = np.full(size, -1), 0
        for block in blocks:
            here, logs = slice(end, end := end + len(block.rows)), block.log_probabilities
            steps, codes = np.arange(len(block.rows)), actual.take(block.rows)
            places[block.rows] = steps + here.start
            if every is not None:
                every[:, here] = logs
            predicted[here] = block.predicted
            tied[here], all_zero[here] = block.tied, block.all_zero
            own = logs[np.minimum(codes, len(logs) - 1), steps]
            log_actual[here] = np.where(codes < len(logs), own, -np.inf)
        if not len(positions := np.flatnonzero((places >= 0) & (actual >= 0))):
            raise InputError("none of the rows to test has a class to compare with")
        kept = slice(None) if len(positions) == size else positions
        lines: list[Any] = [predicted, log_actual, tied, all_zero]
        if not np.array_equal(places := places[kept], np.arange(count := len(places))):
            for line in *lines, *(() if every is None else every):
                line[:count] = line.take(places)
        majority = classes.index(max(model.sizes, key=model.sizes.__getitem__))
        predicted, log_actual, tied, all_zero = (line[:count] for line in lines)
        results = actual[kept], predicted, log_actual, tied, all_zero
        weights = None if tested.weights is None else tested.weights[kept]
        every = None if every is None else every[:, :count]
        rest = majority, decision, weights, every, folds
        return cls(model, model.estimator, method, classes, positions, *results, *rest)

    def count(self, rows: Flags) -> Weight:
        return int(rows.sum()) if self.weights is None else float(self.weights[rows].sum())

    @cached_property
    def rows(self) -> Weight:
        return len(self.actual) if self.weights is None else float(self.weights.sum())

    @cached_property
    def missed(self) -> Codes:
        """Indexes into the arrays."""
        return np.flatnonzero(self.actual != self.predicted)

    @cached_property
    def correct(self) -> Weight:
        return self.count(self.actual == self.predicted)

    @property
    def errors(self) -> Weight:
        return self.count(self.actual != self.predicted)

    @property
    def accuracy(self) -> float:
        return float(self.correct / self.rows)

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the accuracy, on Kish's effective number of weighted rows."""
        rows = self.rows if self.weights is None else self.rows**2 / float((self.weights**2).sum())
        square, correct = _Z_95**2, self.accuracy * rows
        centre = correct + square / 2
        reach = _Z_95 * math.sqrt(correct * (1 - self.accuracy) + square / 4)
        total = rows + square
        return max((centre - reach) / total, 0.0), min((centre + reach) / total, 1.0)

    @property
    def baseline(self) -> Weight:
        """How many rows always answering `majority` gets right."""
        return self.count(self.actual == self.majority)

    @cached_property
    def confusion(self) -> dict[tuple[int, int], Weight]:
        """The number of rows for each (actual, predicted) that occurs."""
        width = len(self.classes) + 1
        cells = self.actual.astype(np.int64) * width + self.predicted + 1
        found, counts = tally(cells, self.weights, width * width)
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
            ranking = self.ranking(code)
            metrics[name] = ClassMetrics(n, m, hits, *ratios, ranking.auc if ranking else None)
        return metrics

    def ranking(self, code: int) -> Ranking | None:
        """How a class's probability ranks the rows, if those were kept."""
        if (logs := self.log_probabilities) is None:
            return None
        shares = np.exp(logs[code]) if code < len(logs) else np.zeros(len(self.actual))
        return Ranking(shares, self.actual == code, self.weights)

    @property
    def auc(self) -> float | None:
        """The positive class's, or else the mean over the classes that have one."""
        areas = [metrics.auc for metrics in self.by_class.values()]
        if self.decision.positive is not None:
            return areas[self.decision.positive]
        known = [area for area in areas if area is not None]
        return _share(sum(known), len(known))

    @property
    def cost(self) -> float | None:
        """The sum of the rows' costs, if any were given. No class costs as much as the worst."""
        if (costs := self.decision.costs) is None:
            return None

        def price(actual: int, predicted: int) -> Any:
            if actual >= len(costs):
                return 1
            return costs[actual].max() if predicted == NO_CLASS else costs[actual, predicted]

        return float(sum(price(*cell) * count for cell, count in self.confusion.items()))

    @property
    def kappa(self) -> float | None:
        """Cohen's kappa; None if chance alone would get every row right."""
        chance = sum(metrics.rows * metrics.predicted for metrics in self.by_class.values())
        return _share(self.correct * self.rows - chance, self.rows**2 - chance)

    @property
    def log_loss(self) -> float:
        """The mean of -ln P(actual class)."""
        logs = np.maximum(self.log_actual, math.log(LEAST_PROBABILITY))
        return abs(float(np.average(logs, weights=self.weights)))


def _share(part: float, whole: float) -> float | None:
    return part / whole if whole else None
