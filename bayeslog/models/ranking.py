"""Which attributes tell the classes apart best."""

from typing import Any, NamedTuple

import numpy as np

from bayeslog.data.dataset import MISSING, Codes, Dataset, Floats, Nominal

# The most thresholds that are tried for a numeric attribute, and the numbers they are drawn from.
_THRESHOLDS = 64
_SAMPLE = 10_000


class Rank(NamedTuple):
    attribute: str
    # Information gain, in bits.
    gain: float


def rank_attributes(table: Dataset) -> list[Rank]:
    """The attributes by information gain, best first; equal ones keep the table's order.

    A numeric attribute is split in two at its best threshold. Rows that lack a value gain nothing.
    """
    classes = table.target.codes.astype(np.intp)
    labelled = classes != MISSING
    rows, width = max(int(labelled.sum()), 1), len(table.target.values)
    ranks = []
    for column in table.attributes:
        if isinstance(column, Nominal):
            known = labelled & (column.codes != MISSING)
            after = _by_value(column.codes[known], classes[known], width)
        else:
            known = labelled & ~np.isnan(column.numbers)
            after = _by_threshold(column.numbers[known], classes[known], width)
        gain = (_disorder(np.bincount(classes[known])) - after) / rows
        ranks.append(Rank(column.name, max(round(float(gain), 12), 0.0) + 0.0))
    return sorted(ranks, key=lambda rank: -rank.gain)


def _by_value(codes: Codes, classes: Codes, width: int) -> Any:
    _, cells = np.unique(codes.astype(np.intp) * width + classes, return_counts=True)
    return _n_log_n(np.bincount(codes)).sum() - _n_log_n(cells).sum()


def _by_threshold(x: Floats, classes: Codes, width: int) -> Any:
    distinct = np.unique(x[:: len(x) // _SAMPLE + 1])
    thresholds = distinct[:: len(distinct) // _THRESHOLDS + 1]
    cells = np.searchsorted(thresholds, x) * width + classes
    counts = np.bincount(cells, minlength=(len(thresholds) + 1) * width).reshape(-1, width)
    below = counts.cumsum(axis=0)
    return (_disorder(below) + _disorder(below[-1] - below)).min()


def _disorder(counts: Codes) -> Any:
    """The entropy of the classes in a group of rows, times its size."""
    return _n_log_n(counts.sum(axis=-1)) - _n_log_n(counts).sum(axis=-1)


def _n_log_n(counts: Any) -> Any:
    return counts * np.log2(np.maximum(counts, 1))
