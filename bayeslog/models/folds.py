"""Dealing rows into parts that have the classes in the same shares."""

import numpy as np

from bayeslog.data.dataset import Codes
from bayeslog.models.grouping import Groups


def stratified_folds(classes: Codes, folds: int, seed: int) -> list[Codes]:
    """The rows of each fold. Any two folds differ by at most one row, in all and in each class."""
    dealt, own = _by_class(classes, seed), np.empty(len(classes), np.min_scalar_type(folds))
    for fold in range(folds):
        own[dealt[fold::folds]] = fold
    return Groups(own, folds).members()


def stratified_sample(classes: Codes, size: int, seed: int) -> Codes:
    """So many rows, among which each class has its share to within one row."""
    places = (2 * np.arange(size) + 1) * len(classes) // (2 * size)
    return np.sort(_by_class(classes, seed)[places])


def _by_class(classes: Codes, seed: int) -> Codes:
    shuffled = np.random.default_rng(seed).permutation(len(classes))
    return shuffled.take(np.argsort(classes.take(shuffled), kind="stable"))
