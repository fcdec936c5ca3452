"""The bins between cuts, and rows and columns with those in place of numbers."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np

from bayeslog.data.columns import code_type
from bayeslog.data.dataset import MISSING, Dataset, Nominal, Numeric
from bayeslog.data.schema import Pair, Pattern, Row
from bayeslog.models.arithmetic import Weight
from bayeslog.models.bins.cuts import Cuts
from bayeslog.models.factors import Bin
from bayeslog.models.model import ABSENT, Conditional, Factors


class BinnedColumn(Conditional):
    """A column of bins, which is asked about numbers."""

    cuts: Cuts

    def __init__(self, counted: Conditional, cuts: Cuts) -> None:
        self._counted = counted
        self.cuts = cuts

    def factors(self, value: Any) -> Factors | None:
        return self._counted.factors(value if value is ABSENT else _bin_of(self.cuts, value))

    def alternatives(self, most: int) -> list[Any]:
        return [float(each) for each in bins_of(self.cuts)[:most]]

    def totals(self) -> Mapping[Any, Weight]:
        totals = self._counted.totals()
        return {each: totals[each] for each in (ABSENT, *bins_of(self.cuts)) if each in totals}

    def zero_count(self) -> int:
        return self._counted.zero_count()


@lru_cache(4096)
def bins_of(cuts: Cuts) -> tuple[Bin, ...]:
    ends = [f"{cut:.6g}" for cut in cuts]
    ends = ends if len(set(ends)) == len(ends) else list(map(repr, cuts))
    names = (f"({low}, {high}]" for low, high in pairwise(["-inf", *ends, "inf"]))
    bins = tuple(Bin(name.replace("inf]", "inf)")) for name in names)
    for each, inside in zip(bins, _insides(cuts), strict=True):
        each.inside = inside
    return bins


def _insides(cuts: Sequence[float]) -> Iterable[float]:
    """For each bin, its middle to the fewest digits that keep it inside."""
    if not cuts:
        return [0.0]
    reach = (cuts[-1] - cuts[0]) / len(cuts) or abs(cuts[0]) / 5 or 1
    return (
        next((x for x in _roundings(low / 2 + high / 2) if low < x < high), high)
        for low, high in pairwise([cuts[0] - reach, *cuts, cuts[-1] + reach])
    )


def _roundings(number: float) -> Iterator[float]:
    return (float(f"{number:.{digits}g}") for digits in range(2, 18))


def _bin_of(cuts: Cuts, number: Any) -> Bin:
    return bins_of(cuts)[bisect_left(cuts, float(number))]


def binned_row(row: Row, cuts: Mapping[Any, Cuts]) -> list[Pair]:
    return [
        (name, _bin_of(cuts[name], v) if name in cuts and not isinstance(v, Pattern) else v)
        for name, v in row
    ]


def binned_table(dataset: Dataset, cuts: Mapping[Any, Cuts]) -> Dataset:
    def binned(column: Numeric) -> Nominal:
        own = cuts[column.name]
        codes = np.searchsorted(own, column.numbers).astype(code_type(len(own) + 1))
        codes[np.isnan(column.numbers)] = MISSING
        return Nominal(column.name, bins_of(own), codes)

    columns = (
        binned(c) if isinstance(c, Numeric) and c.name in cuts else c for c in dataset.attributes
    )
    written = None
    if dataset.irregular and dataset.written is not None:
        written = np.fromiter((binned_row(row, cuts) for row in dataset.written), object)
    return replace(dataset, attributes=tuple(columns), written=written)
