"""How much the other columns of a table tell about a column, before any has a kind or a role."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from bayeslog.data.columns import as_nominal, length, selected
from bayeslog.data.dataset import Codes, Column
from bayeslog.data.numbers import measured, parse_numbers

_MOST_ROWS = 1500


class Predictability(NamedTuple):
    """The share of a column's entropy that one other explains beyond chance (Theil's U)."""

    mean: float
    # Without the column that tells most, as a city does of its country.
    trimmed_mean: float


def predictabilities(
    columns: Mapping[int, Column], is_wanted: Callable[[Column], bool]
) -> dict[int, Predictability]:
    """For each wanted column that varies. Other numbers are cut at their quartiles."""
    sample = {p: selected(c, np.s_[:: length(c) // _MOST_ROWS + 1]) for p, c in columns.items()}
    wanted = [place for place, column in sample.items() if is_wanted(column)]
    codes = {place: _codes(column, place not in wanted) for place, column in sample.items()}
    alone = {place: _entropy(own) for place, own in codes.items()}

    def gain(one: int, other: int) -> float:
        (first, m), (second, n), rows = alone[one], alone[other], len(codes[one])
        joint, _ = _entropy(codes[one] * (rows + 1) + codes[other])
        return max(first + second - joint - (m - 1) * (n - 1) / (2 * rows), 0)

    def predictability(place: int) -> Predictability:
        shares = sorted(gain(place, p) / alone[place][0] for p in codes if p != place)
        return Predictability(*(sum(some) / max(len(some), 1) for some in (shares, shares[:-1])))

    return {place: predictability(place) for place in wanted if alone[place][0]}


def _codes(column: Column, may_cut: bool) -> Codes:
    words = as_nominal(column)
    if not (may_cut and (numbers := parse_numbers(words.values, "."))):
        return words.codes.astype(np.intp) + 1
    x = measured(words, numbers).numbers
    return np.searchsorted(np.nanquantile(x, [0.25, 0.5, 0.75]), x)


def _entropy(codes: Codes) -> tuple[float, int]:
    """In nats, and how many values there are."""
    shares = np.unique(codes, return_counts=True)[1] / len(codes)
    return -float(shares @ np.log(shares)), len(shares)
