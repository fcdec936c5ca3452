"""Ways to test an estimator on a table. Rows of unknown class take no part.

Each takes a `progress` function, which it calls with the share of the work that is done.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from bayeslog.data.dataset import Dataset
from bayeslog.files import InputError
from bayeslog.models.categories import Categories
from bayeslog.models.estimators import Estimator
from bayeslog.models.fitted import Fitted, fit, is_training, training_rows
from bayeslog.models.layout import Codes, Data, Floats, Layout
from bayeslog.models.measures import Measures, pooled
from bayeslog.models.metrics import Evaluation
from bayeslog.models.scoring import Scores, placed, score, score_data

Progress: TypeAlias = Callable[[float], None] | None

# What alpha auto chooses from. The first wins a tie.
ALPHAS = (1, 0.5, 2, 0.1, 5, 0.01, 10, 0.001)
# Alpha is judged on at most this many left-out rows.
_TUNING_ROWS = 5000
# Up to this many rows, leave-one-out chooses alpha anew for every row; beyond, for every tenth.
_NESTED_ROWS = 100


def on_training(table: Dataset, estimator: Estimator, progress: Progress = None) -> Evaluation:
    """Classify the very rows that were learnt from."""
    return replace(on_test(table, table, estimator, progress), method="training rows")


def on_test(
    table: Dataset, test: Dataset, estimator: Estimator, progress: Progress = None
) -> Evaluation:
    """Learn from `table` and classify `test`, whose columns and values match by name."""
    fitted = fit(table, tuned(table, estimator))
    classes = tuple(dict.fromkeys(fitted.classes + test.target.values))
    actual = Layout(classes, (), {}).encode(test).classes
    blocks = watched(score(fitted, test), len(test), progress)
    majority = int(fitted.categories.rows.argmax())
    return Evaluation.of(blocks, actual, classes, fitted.estimator, "test rows", majority)


def leave_one_out(table: Dataset, estimator: Estimator, progress: Progress = None) -> Evaluation:
    """Classify each row by all the others."""
    whole, data, rows = learnt(table, estimator)
    if len(data) < 2:
        raise InputError("leave-one-out needs at least 2 rows with a class")
    blocks = watched(placed(_left_out(whole, data), rows), len(data), progress)
    return Evaluation.of(blocks, table.target.codes, whole.classes, estimator, "leave-one-out")


def score_left_out(
    table: Dataset, estimator: Estimator, weights: Floats | None = None
) -> Iterator[Scores]:
    """Classify each row by all the others, exactly, in one pass. Blocks come in no set order."""
    whole, data, rows = learnt(table, estimator, weights)
    yield from placed(_left_out(whole, data), rows)
    if len(others := np.delete(np.arange(len(table)), rows)):
        unused = whole.layout.encode(table)[others]
        yield from placed(score_data(with_alpha(whole, data), unused), others)


def cross_validate(
    table: Dataset, estimator: Estimator, folds: int = 10, seed: int = 0, progress: Progress = None
) -> Evaluation:
    """Deal each class's rows evenly into folds, and classify each fold by the others."""
    method = f"{folds}-fold cross-validation"
    whole, data, rows = learnt(table, estimator)
    if not 2 <= folds <= len(data):
        raise InputError(f"{folds} folds cannot be made: give from 2 to the {len(data)} rows")
    blocks = _folded(whole, data, stratified_folds(data.classes, folds, seed))
    blocks = watched(placed(blocks, rows), len(data), progress)
    return Evaluation.of(blocks, table.target.codes, whole.classes, estimator, method)


def stratified_folds(classes: Codes, folds: int, seed: int) -> list[Codes]:
    """The rows of each fold. Any two folds differ by at most one row, in all and in each class."""
    shuffled = np.random.default_rng(seed).permutation(len(classes))
    dealt = shuffled[np.argsort(classes[shuffled], kind="stable")]
    return [np.sort(dealt[fold::folds]) for fold in range(folds)]


def tuned(table: Dataset, estimator: Estimator, weights: Floats | None = None) -> Estimator:
    """With alpha auto, the estimator whose alpha has the least leave-one-out log loss on `table`.

    Any other estimator is returned as it is.
    """
    if not estimator.auto:
        return estimator
    whole, data, _ = learnt(table, estimator, weights)
    return with_alpha(whole, data).estimator


def learnt(
    table: Dataset, estimator: Estimator, weights: Floats | None = None
) -> tuple[Fitted, Data, Codes]:
    """A model of a table, the rows it learnt from, and where those stand in the table."""
    layout = Layout.of(table, estimator)
    data = layout.encode(table, weights)
    training = training_rows(data)
    return Fitted.of(layout, training, estimator), training, np.flatnonzero(is_training(data))


def with_alpha(fitted: Fitted, data: Data) -> Fitted:
    """A model of `data` with alpha auto settled."""
    if not fitted.estimator.auto:
        return fitted
    if len(data) > _TUNING_ROWS:
        data = data[np.random.default_rng(0).permutation(len(data))]
    actual = data.classes[:_TUNING_ROWS]

    def loss(model: Fitted) -> float:
        blocks = score_data(model, data, left_out=True, limit=len(actual))
        return round(Evaluation.of(blocks, actual, model.classes, model.estimator, "").log_loss, 9)

    settings = (fitted.estimator._replace(alpha=alpha, auto=False) for alpha in ALPHAS)
    return min((replace(fitted, estimator=estimator) for estimator in settings), key=loss)


def _folded(whole: Fitted, data: Data, folds: list[Codes]) -> Iterator[Scores]:
    layout, estimator = whole.layout, whole.estimator
    numbers = Data([], data.numbers, data.classes)
    moments = np.array([Measures.of(layout, numbers[rows], estimator).moments for rows in folds])
    for index, rows in enumerate(folds):
        held = data[rows]
        if whole.measures.steps is None:
            measures = Measures(layout, pooled(np.delete(moments, index, axis=0)))
        else:
            measures = Measures.of(layout, _without(numbers, rows), estimator)
        categories = whole.categories.without(Categories.of(layout, held))
        fitted = Fitted(estimator, categories, measures, whole.in_file)
        if estimator.auto:
            fitted = with_alpha(fitted, _without(data, rows))
        yield from placed(score_data(fitted, held), rows)


def _left_out(whole: Fitted, data: Data) -> Iterator[Scores]:
    return _nested(whole, data) if whole.estimator.auto else score_data(whole, data, left_out=True)


def _nested(whole: Fitted, data: Data) -> Iterator[Scores]:
    """Leave-one-out in which no row has a say in the alpha that it is scored with."""
    groups = len(data) if len(data) <= _NESTED_ROWS else 10
    chosen: dict[Estimator, list[Codes]] = {}
    for rows in stratified_folds(data.classes, groups, seed=0):
        rest = _without(data, rows)
        estimator = with_alpha(Fitted.of(whole.layout, rest, whole.estimator), rest).estimator
        chosen.setdefault(estimator, []).append(rows)
    for estimator, parts in chosen.items():
        rows = np.concatenate(parts)
        rows_first = data[np.concatenate([rows, np.delete(np.arange(len(data)), rows)])]
        fitted = replace(whole, estimator=estimator)
        yield from placed(score_data(fitted, rows_first, left_out=True, limit=len(rows)), rows)


def _without(data: Data, rows: Codes) -> Data:
    return data[np.delete(np.arange(len(data)), rows)]


def stage(progress: Progress, index: int, stages: int) -> Progress:
    """The progress function for one of several equal stages of work."""
    return (lambda share: progress((index + share) / stages)) if progress else None


def watched(blocks: Iterable[Scores], rows: int, progress: Progress) -> Iterator[Scores]:
    """The blocks of so many `rows`, reported to `progress` as they pass."""
    done = 0
    for block in blocks:
        yield block
        done += len(block.rows)
        if progress:
            progress(done / rows)
