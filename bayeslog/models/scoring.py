"""Classifying many rows, in blocks, so that memory does not grow with rows times classes."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bayeslog.data.dataset import Codes, Dataset, Flags, Floats
from bayeslog.models.model import TIE, Label, Model

NO_CLASS = -1
# Rows times classes in one block: small enough for the processor's cache.
_BLOCK_CELLS = 48_000


class Scores(NamedTuple):
    """The results for some rows, as in `model.Prediction`. Classes are places in `Model.classes`.

    `log_probabilities` are shaped (classes, rows), and all -inf for a row that is `all_zero`. Such
    a row is predicted as NO_CLASS, except by the lab's model.
    """

    rows: Codes
    predicted: Codes
    log_probabilities: Floats
    tied: Flags
    all_zero: Flags


class Judge:
    """Turns log joints into probabilities and classes. The first of `tie_order` wins every tie."""

    def __init__(self, model: Model, tie_order: Sequence[Label]) -> None:
        places = {label: place for place, label in enumerate(model.classes)}
        # From no class, through the class that loses every tie, to the one that wins every tie.
        self._by_rank = np.array([NO_CLASS, *(places[label] for label in reversed(tie_order))])
        self._ranks = (np.argsort(self._by_rank[1:]) + 1).astype(np.int32)[:, None]
        self._decision = None if model.estimator.picks_likeliest else model.decision()

    def __call__(self, rows: Codes, logs: Floats) -> Scores:
        """The `logs` are shaped (classes, rows), and are overwritten."""
        top = logs.max(axis=0)
        all_zero = top == -np.inf
        logs -= np.where(all_zero, 0, top)
        leading = logs >= -TIE
        logs -= np.log(np.exp(logs).sum(axis=0) + all_zero)
        if self._decision:
            merits = self._decision.merits(logs)
            leading = (merits >= merits.max(axis=0) - TIE) & ~all_zero
        predicted = self._by_rank[(leading * self._ranks).max(axis=0)]
        return Scores(rows, predicted, logs, leading.sum(axis=0) > 1, all_zero)


def score(
    model: Model, dataset: Dataset, left_out: bool = False, only: Codes | None = None
) -> Iterator[Scores]:
    """Classify the rows, or `only` some, in order. Columns and values match the model's by name.

    If `left_out`, these are the rows that the model learnt, and each is classified without itself.
    """
    with np.errstate(all="ignore"):
        log_joints = model.scorer(dataset, left_out)
    judge = Judge(model, model.tie_order())
    size = max(_BLOCK_CELLS // len(model.classes), 32)
    count = len(dataset) if only is None else len(only)
    for start in range(0, count, size):
        span = slice(start, min(start + size, count))
        rows = np.arange(span.start, span.stop) if only is None else only[span]
        with np.errstate(all="ignore"):
            block = judge(rows, log_joints(span if only is None else rows))
        if model.estimator.is_lab:
            _decide_as_the_lab(model, dataset, left_out, block)
        yield block


def _decide_as_the_lab(model: Model, dataset: Dataset, left_out: bool, block: Scores) -> None:
    """Logarithms cannot settle a tie as the lab's float product does, so the model is asked.

    When every product is 0 the last class that has rows wins, which depends on no value.
    """
    last = max(place for place, label in enumerate(model.classes) if model.sizes[label])
    block.predicted[block.all_zero] = last
    doubtful = block.tied
    if left_out:
        weights = 1 if dataset.weights is None else dataset.weights[block.rows]
        is_last = model.class_codes(dataset.target.take(block.rows)) == last
        doubtful = doubtful | (
            block.all_zero & is_last & (model.sizes[model.classes[last]] <= weights)
        )
    if doubtful.any():
        labels = model.ask_each(model.predict, dataset.take(block.rows[doubtful]), left_out)
        block.predicted[doubtful] = [model.classes.index(label) for label in labels]


def joined(blocks: Iterable[Scores]) -> Scores:
    """One or more blocks as one, in the order of their rows."""
    whole = Scores(*(np.concatenate(parts, axis=-1) for parts in zip(*blocks, strict=True)))
    order = np.argsort(whole.rows)
    return Scores(*(part[..., order] for part in whole))  # type: ignore[arg-type]


def placed(blocks: Iterable[Scores], rows: Codes) -> Iterator[Scores]:
    """Blocks of a selection of `rows`, numbered as in the data set that they were taken from."""
    return (block._replace(rows=rows[block.rows]) for block in blocks)
