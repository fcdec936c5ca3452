"""Fitting a model to a data set, and the ways to test it. Rows of unknown class take no part.

Each test takes a `progress` function, which it calls with the share of the work that is done.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from bayeslog.data.dataset import MISSING, Codes, Dataset
from bayeslog.files import InputError
from bayeslog.models.catalog import new_model
from bayeslog.models.estimators import Estimator
from bayeslog.models.folds import stratified_folds, stratified_sample
from bayeslog.models.metrics import Evaluation
from bayeslog.models.model import Model
from bayeslog.models.scoring import Scores, placed, score

Progress: TypeAlias = Callable[[float], None] | None

# What alpha auto chooses from. The first wins a tie.
ALPHAS = (1, 0.5, 2, 0.1, 5, 0.01, 10, 0.001)
# Alpha is judged on at most this many left-out rows.
_TUNING_ROWS = 5000
# Up to this many rows, leave-one-out chooses alpha anew for every row; beyond, for every tenth.
_NESTED_ROWS = 100


def fit(dataset: Dataset, estimator: Estimator) -> Model:
    """A model of the rows that have a class and a weight, with alpha auto settled."""
    training, _ = training_rows(dataset)
    return tune(_counted(training, estimator), training, estimator)


def training_rows(dataset: Dataset) -> tuple[Dataset, Codes]:
    """The rows that can be learnt from, and where they stand in the data set."""
    usable = dataset.target.codes != MISSING
    if dataset.weights is not None:
        usable &= dataset.weights > 0
    if not len(rows := np.flatnonzero(usable)):
        raise InputError("there are no rows with a class to learn from")
    return dataset if len(rows) == len(dataset) else dataset.take(rows), rows


def tune(model: Model, training: Dataset, estimator: Estimator) -> Model:
    """With alpha auto, give a model of these rows the alpha of least leave-one-out log loss."""
    if not estimator.auto:
        return model
    rows = None
    if len(training) > _TUNING_ROWS:
        rows = np.random.default_rng(0).permutation(len(training))[:_TUNING_ROWS]

    counted, table = model.as_counted(training)

    def loss(candidate: Estimator) -> float:
        counted.estimator = candidate
        blocks = score(counted, table, left_out=True, only=rows)
        return round(Evaluation.of(blocks, table, counted, "").log_loss, 9)

    model.estimator = min((estimator._replace(alpha=a, auto=False) for a in ALPHAS), key=loss)
    return model


def on_training(dataset: Dataset, estimator: Estimator, progress: Progress = None) -> Evaluation:
    """Classify the very rows that were learnt from."""
    return replace(on_test(dataset, dataset, estimator, progress), method="training rows")


def on_test(
    dataset: Dataset, test: Dataset, estimator: Estimator, progress: Progress = None
) -> Evaluation:
    """Learn from `dataset` and classify `test`, whose columns and values match by name."""
    model = fit(dataset, estimator)
    blocks = watched(score(model, test), len(test), progress)
    return Evaluation.of(blocks, test, model, "test rows")


def leave_one_out(dataset: Dataset, estimator: Estimator, progress: Progress = None) -> Evaluation:
    """Classify each row by all the others."""
    training, rows = training_rows(dataset)
    if len(training) < 2:
        raise InputError("leave-one-out needs at least 2 rows with a class")
    model = _counted(training, estimator)
    blocks = watched(placed(_left_out(model, training), rows), len(rows), progress)
    return Evaluation.of(blocks, dataset, model, "leave-one-out", rows[:, None])


def score_left_out(dataset: Dataset, estimator: Estimator) -> Iterator[Scores]:
    """Classify each row by all the others, exactly, in one pass. Blocks come in no set order."""
    training, rows = training_rows(dataset)
    model = _counted(training, estimator)
    yield from placed(_left_out(model, training), rows)
    if len(unused := np.delete(np.arange(len(dataset)), rows)):
        yield from score(tune(model, training, estimator), dataset, only=unused)


def cross_validate(
    dataset: Dataset,
    estimator: Estimator,
    folds: int = 10,
    seed: int = 0,
    progress: Progress = None,
) -> Evaluation:
    """Deal each class's rows evenly into folds, and classify each fold by the others."""
    training, rows = training_rows(dataset)
    if not 2 <= folds <= len(training):
        raise InputError(f"{folds} folds cannot be made: give from 2 to the {len(training)} rows")
    dealt = stratified_folds(training.target.codes, folds, seed)
    held = dealt if training is dataset else [rows[fold] for fold in dealt]
    whole = new_model(training.schema, estimator, training.class_order)
    by_folds = _learning_each_time if whole.keeps_rows else _unlearning_each_fold
    models = by_folds(whole, training, dealt)

    def blocks() -> Iterator[Scores]:
        for model, fold, places in zip(models, dealt, held, strict=True):
            if estimator.auto:
                tune(model, _without(training, fold), estimator)
            yield from placed(score(model, training.take(fold)), places)

    method = f"{folds}-fold cross-validation"
    return Evaluation.of(watched(blocks(), len(rows), progress), dataset, whole, method, held)


def _learning_each_time(whole: Model, training: Dataset, folds: list[Codes]) -> Iterator[Model]:
    """Teach `whole` all the rows now, and give a model of all but each fold in turn."""
    whole.add_many(training)
    return (_relearnt(whole, _without(training, fold)) for fold in folds)


def _unlearning_each_fold(whole: Model, training: Dataset, folds: list[Codes]) -> Iterator[Model]:
    """The same, by counting each fold apart, and taking its counts away for a while."""
    estimator = whole.estimator

    # Counts of pairs are large, so a fold's are made twice.
    @lru_cache(1 if estimator.has_pairs else None)
    def part(index: int) -> Model:
        return _counted(training.take(folds[index]), estimator)

    for index in range(len(folds)):
        whole.merge(part(index))
    model = whole.blank()  # It goes on knowing the values of a fold that is held out.
    model.merge(whole)

    def models() -> Iterator[Model]:
        for index in range(len(folds)):
            model.merge(part(index), -1)
            yield model
            model.merge(part(index))

    return models()


def _relearnt(whole: Model, rows: Dataset) -> Model:
    """A model of some rows that knows all the values of the `whole`."""
    model = whole.blank()
    model.add_many(rows)
    return model


def on_split(
    dataset: Dataset, estimator: Estimator, share: float, seed: int = 0, progress: Progress = None
) -> Evaluation:
    """Hold out this share of each class's rows, and classify them by the rest."""
    training, rows = training_rows(dataset)
    if not 0 < (size := math.ceil(round(share * len(rows), 9))) < len(rows):
        raise InputError(
            f"a split of {share:g} leaves no rows to {'learn from' if size else 'test'}"
        )
    held = stratified_sample(training.target.codes, size, seed)
    rest = _without(training, held)
    model = _relearnt(_counted(training, estimator), rest)
    blocks = placed(score(tune(model, rest, estimator), training.take(held)), rows[held])
    method = f"split: {len(rest)} rows to learn from, {size} to test"
    return Evaluation.of(watched(blocks, size, progress), dataset, model, method, [rows[held]])


def _counted(training: Dataset, estimator: Estimator) -> Model:
    model = new_model(training.schema, estimator, training.class_order)
    model.add_many(training)
    return model


def _left_out(model: Model, training: Dataset) -> Iterator[Scores]:
    estimator = model.estimator
    if not estimator.auto:
        yield from score(model, training, left_out=True)
        return
    # No row has a say in the alpha that it is scored with.
    groups = len(training) if len(training) <= _NESTED_ROWS else 10
    chosen: dict[Estimator, list[Codes]] = {}
    for rows in stratified_folds(training.target.codes, groups, seed=0):
        chosen.setdefault(fit(_without(training, rows), estimator).estimator, []).append(rows)
    for model.estimator, parts in chosen.items():
        yield from score(model, training, left_out=True, only=np.concatenate(parts))
    model.estimator = estimator


def _without(dataset: Dataset, rows: Codes) -> Dataset:
    return dataset.take(np.delete(np.arange(len(dataset)), rows))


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
