"""A learning curve: what happens to predictions as training rows are left out."""

from typing import NamedTuple

import numpy as np

from bayeslog.data.dataset import Dataset, Numeric
from bayeslog.models.estimators import Estimator
from bayeslog.models.model import Model
from bayeslog.models.scoring import score
from bayeslog.models.validation import Progress, fit, training_rows, tune

_SHARES = (0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1)
# A big table has learnt all it can from a tenth of its rows, so the curve goes on down.
_SMALL_SIZES = (10_000, 1000, 100, 10)
_MOST_TESTED = 5000
_MOST_DRAWS = 60
# Small tables need many draws to give a smooth curve, and can afford them.
_CELLS_PER_POINT = 100_000
# However short a column is, fitting it takes as long as so many rows.
_LEAST_ROWS, _LEAST_NUMERIC_ROWS = 100, 1000
# So many of a model's counts take as long as one cell of a table.
_COUNTS_PER_CELL = 5


class CurvePoint(NamedTuple):
    """Over `draws` random choices of `training_rows` rows, the results on rows left out."""

    training_rows: int
    draws: int
    tested: int
    correct: int
    all_zero: int

    @property
    def accuracy(self) -> float:
        return self.correct / self.tested

    @property
    def all_zero_share(self) -> float:
        return self.all_zero / self.tested


def learning_curve(
    dataset: Dataset, estimator: Estimator, seed: int = 0, progress: Progress = None
) -> list[CurvePoint]:
    """From the most training rows to the fewest. It is empty for a table of one or two rows."""
    data, _ = training_rows(dataset)
    whole = fit(data, estimator._replace(auto=False))
    rows = len(data)
    wanted = [int(rows * share + 0.5) for share in _SHARES]
    wanted += (size for size in _SMALL_SIZES if 2 * size <= wanted[len(_SHARES) - 1])
    sizes = sorted({size for size in wanted if 1 < size < rows}, reverse=True)
    least = (
        _LEAST_NUMERIC_ROWS if isinstance(c, Numeric) else _LEAST_ROWS for c in data.attributes
    )
    cells = sum(max(rows, each) for each in least) * _effort(whole, estimator)
    cells = max(cells, _size(whole) // _COUNTS_PER_CELL, _LEAST_ROWS)
    draws = min(max(_CELLS_PER_POINT // cells, 1), _MOST_DRAWS)
    draws -= draws % rows if draws >= rows else 0
    totals = np.zeros((len(sizes), 3), int)
    random = np.random.default_rng(seed)
    for draw in range(draws):
        if draws < rows or draw % rows == 0:
            order = random.permutation(rows)
        # Turning one order full circle tests every row of a small table equally often.
        order = np.roll(order, 1)
        ranks = np.argsort(order)
        for index, size in enumerate(sizes):
            training = data.take(np.flatnonzero(ranks < size))
            # Points share their test rows as far as they can, so that they differ by training only.
            test = data.take(order[max(size, rows - _MOST_TESTED) :])
            model = whole.blank()
            model.add_many(training)
            actual = model.class_codes(test.target)
            for block in score(tune(model, training, estimator), test):
                correct = block.predicted == actual[block.rows]
                totals[index] += len(correct), correct.sum(), block.all_zero.sum()
            if progress:
                progress((draw + (index + 1) / len(sizes)) / draws)
    return [CurvePoint(n, draws, *total) for n, total in zip(sizes, totals.tolist(), strict=True)]


def _effort(model: Model, estimator: Estimator) -> int:
    """About how many times more work a cell is than under plain counting."""
    has_words = any(each.takes_words for each in model.conditionals.values())
    return (8 if estimator.auto else 1) * (4 if estimator.bins else 1) * (8 if has_words else 1)


def _size(model: Model) -> int:
    """About how many counts it has. With long texts or pairs, they far outnumber the cells."""
    every = model.conditionals.values()
    values = 0 if model.is_naive else sum(len(e.totals()) for e in every if not e.takes_words)
    return (sum(each.vocabulary_size() for each in every) + values**2) * len(model.classes)
