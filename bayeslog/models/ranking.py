"""Which attributes tell the classes apart best."""

from typing import Any, NamedTuple

import numpy as np

from bayeslog.data.dataset import MISSING, Codes, Dataset, Floats, Nominal
from bayeslog.data.text import Text
from bayeslog.data.tokens import words_of
from bayeslog.models.entropy import disorder, n_log_n

# The most thresholds that are tried for a numeric attribute, and the numbers they are drawn from.
_THRESHOLDS = 64
_SAMPLE = 10_000


class Rank(NamedTuple):
    attribute: str
    # Information gain, in bits.
    gain: float


def rank_attributes(table: Dataset) -> list[Rank]:
    """The attributes by information gain, best first; equal ones keep the table's order.

    A numeric attribute is split in two at its best threshold, and a text by its best word. Rows
    that lack a value gain nothing.
    """
    classes = table.target.codes.astype(np.intp)
    labelled = classes != MISSING
    weights = np.ones(len(classes)) if table.weights is None else table.weights
    rows, width = float(weights[labelled].sum()) or 1, len(table.target.values)
    ranks = []
    for column in table.attributes:
        if isinstance(column, Text):
            known = labelled & (column.codes != MISSING)
            after = _by_word(
                column.take(np.flatnonzero(known)), classes[known], weights[known], width
            )
        elif isinstance(column, Nominal):
            known = labelled & (column.codes != MISSING)
            after = _by_value(column.codes[known], classes[known], weights[known], width)
        else:
            known = labelled & ~np.isnan(column.numbers)
            after = _by_threshold(column.numbers[known], classes[known], weights[known], width)
        gain = (disorder(np.bincount(classes[known], weights[known])) - after) / rows
        ranks.append(Rank(column.name, max(round(float(gain), 12), 0.0) + 0.0))
    return sorted(ranks, key=lambda rank: -rank.gain)


def _by_value(codes: Codes, classes: Codes, weights: Floats, width: int) -> Any:
    cells = codes.astype(np.intp) * width + classes
    if cells.max(initial=0) > 4 * len(cells):
        _, cells = np.unique(cells, return_inverse=True)
    return n_log_n(np.bincount(codes, weights)).sum() - n_log_n(np.bincount(cells, weights)).sum()


def _by_word(column: Text, classes: Codes, weights: Floats, width: int) -> Any:
    bags, whole = column.bags(words_of), np.bincount(classes, weights, width)
    rows, words, _ = bags.entries(column.codes)
    cells = words.astype(np.intp) * width + classes[rows]
    having = np.bincount(cells, weights[rows], len(bags.vocabulary) * width).reshape(-1, width)
    lacking = np.maximum(whole - having, 0)
    return (disorder(having) + disorder(lacking)).min(initial=disorder(whole))


def _by_threshold(x: Floats, classes: Codes, weights: Floats, width: int) -> Any:
    distinct = np.unique(x[:: len(x) // _SAMPLE + 1])
    thresholds = distinct[:: len(distinct) // _THRESHOLDS + 1]
    cells = np.searchsorted(thresholds, x) * width + classes
    counts = np.bincount(cells, weights, (len(thresholds) + 1) * width).reshape(-1, width)
    below = counts.cumsum(axis=0)
    return (disorder(below) + disorder(below[-1] - below)).min()
