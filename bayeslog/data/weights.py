"""Rows that stand for several cases, or for a share of them."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bayeslog.data.columns import as_nominal, is_known
from bayeslog.data.dataset import Codes, Column, Dataset, Floats, Nominal
from bayeslog.data.doubt import Choice, settle
from bayeslog.data.grid import Grid
from bayeslog.data.infer.class_column import could_be_classes
from bayeslog.data.infer.kinds import numbers_in, to_numeric
from bayeslog.data.infer.names import Names
from bayeslog.data.numbers import measured
from bayeslog.data.options import ReadOptions
from bayeslog.files import InputError

# Counts that add up to more than this stay weights, rather than becoming a row for each case.
MOST_CASES = 1_000_000
_MOST_CELLS = 100_000
_COUNT = Names(
    "freq(uency|uencies)? counts? cnt n num cases tally p prob(ability)? anzahl effectif"
)


def weights_in(grid: Grid, column: Column, options: ReadOptions) -> Floats:
    """Each row's weight. Raises InputError at one that is missing or negative."""
    weights = to_numeric(grid, column, options).numbers
    if (bad := ~(weights >= 0)).any():
        place = f"{grid.source}:{grid.line_of(int(bad.argmax()))}"
        raise InputError(f"{place}: the weight in column {column.name} must be a number from 0 up")
    return weights


def weights_note(name: str, weights: Floats) -> str:
    return f"weights in {name}, {weights.sum():.10g} in all"


def cases_of(dataset: Dataset) -> Codes | None:
    """If the weights are counts, the row of each case, so that a test holds out one at a time."""
    weights = dataset.weights
    if weights is None or (weights % 1).any() or not 0 < weights.sum() <= MOST_CASES:
        return None
    return np.repeat(np.arange(len(weights)), weights.astype(np.intp))


def settle_frequencies(
    grid: Grid, columns: Sequence[Column], used: list[int], guessed: list[int], options: ReadOptions
) -> ReadOptions | None:
    """If a `guessed` column looks like the counts of the others, options that say what it is."""
    if len(used) < 3 or not 3 <= len(grid) <= _MOST_CELLS:
        return None
    for place in (place for place in guessed if place in used):
        column, others = columns[place], [columns[other] for other in used if other != place]
        is_named = _COUNT.match(column.name)
        if not (is_named or place == used[-1]) or not is_known(column).all():
            continue
        if (numbers := numbers_in(column)) is None or min(numbers) < 0:
            continue
        if (is_named or _may_be_counts(column, numbers)) and _are_cells(others, not is_named):
            option, _, _ = settle(
                options.ask,
                f"{grid.source}: this looks like a frequency table, with a row for each "
                "combination of values",
                Choice("weight", column.name, "it says how often each row occurs"),
                Choice("numeric", column.name, "it is a measurement"),
            )
            if option == "weight":
                return replace(options, weight=str(place + 1))
            return replace(options, numeric=(*options.numeric, str(place + 1)))
    return None


def _may_be_counts(column: Column, numbers: Sequence[float]) -> bool:
    """Whole numbers that are no classes, or shares that add up to 1."""
    if all(number % 1 == 0 for number in numbers):
        return not could_be_classes(column)
    rows = measured(column, numbers).numbers if isinstance(column, Nominal) else column.numbers
    return bool(abs(rows.sum() - 1) < 0.02)


def _are_cells(columns: list[Column], every: bool) -> bool:
    """Whether each row is a different combination of categories, and if asked, `every` one."""
    if not all(isinstance(c, Nominal) and len(c.values) < len(c.codes) for c in columns):
        return False
    codes = np.array([as_nominal(column).codes for column in columns])
    combinations = math.prod(len(as_nominal(column).values) for column in columns)
    rows = codes.shape[1]
    return (rows == combinations or not every) and np.unique(codes, axis=1).shape[1] == rows
