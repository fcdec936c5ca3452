"""The rows that a binned model keeps, and the cuts that they give, with or without one of them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from bayeslog.data.columns import coded
from bayeslog.data.dataset import Codes, Column, Dataset, Numeric
from bayeslog.data.schema import Attribute, Pair, Pattern
from bayeslog.models.arithmetic import Weight
from bayeslog.models.bins.cuts import MOST_SPLITS, Cuts, Sample, cuts_of, cuts_without_each
from bayeslog.models.folds import stratified_folds
from bayeslog.models.model import Label, recoded

# Leave-one-out counts the rows again for each set of cuts that leaving a row out can give. Past
# this many sets times attributes, it learns the cuts for each tenth of the rows from the others.
_MOST_RECOUNTS = 10_000


class KeptRow(NamedTuple):
    label: Label
    pairs: tuple[Pair, ...]
    weight: Weight


class Cutter:
    """Cuts the measurements of some `tables` and `loose` rows, which must not change."""

    def __init__(
        self,
        tables: Sequence[Dataset],
        loose: Sequence[KeptRow],
        classes: Sequence[Label],
        bins: int | str,
    ) -> None:
        self.tables, self.loose = tables, loose
        self._classes, self._bins = classes, bins
        self._whole: dict[Any, Cuts] = {}
        self._without: dict[Any, dict[tuple[Any, ...], Cuts]] = {}

    def cuts(self, name: Any, held_out: Sequence[KeptRow]) -> Cuts:
        if not (gone := self._numbers(held_out, name)):
            if name not in self._whole:
                self._whole[name] = cuts_of(self._sample(name), self._bins)
            return self._whole[name]
        if len(gone) == 1 and (found := self._without_one(name).get(gone[0])) is not None:
            return found
        negated = [(number, code, -weight) for number, code, weight in gone]
        return cuts_of(self._sample(name, negated), self._bins)

    def _without_one(self, name: Any) -> Mapping[tuple[Any, ...], Cuts]:
        """The cuts without each number, class and weight. A row is seldom the only one asked of."""
        if name not in self._without:
            sample, self._without[name] = self._sample(name), {}
            is_short = self._bins != "auto" or len(np.unique(sample.numbers)) <= MOST_SPLITS
            if is_short and (sample.weights > 0).all():
                cases, chosen = cuts_without_each(sample, self._bins)
                keys = zip(*(part.tolist() for part in sample), strict=True)
                self._without[name] = dict(zip(keys, map(cases.__getitem__, chosen), strict=True))
        return self._without[name]

    def cuts_for_left_out(
        self, dataset: Dataset, names: Sequence[Any]
    ) -> Iterator[tuple[dict[Any, Cuts], Codes]]:
        """Sets of cuts, each with the rows that are to be scored by it and had no say in it."""
        bins = self._bins
        if bins != "auto" or len(dataset) <= MOST_SPLITS:
            cases, chosen = [], np.zeros((len(dataset), len(names)), np.int16)
            for place, name in enumerate(names):
                sample, rows = self._column(dataset, name)
                found, chosen[rows, place] = cuts_without_each(sample, bins)
                cases.append(found)
            groups = _grouped(chosen)
            if bins != "auto" or len(groups) * len(dataset.attributes) <= _MOST_RECOUNTS:
                for rows in groups:
                    cuts = map(list.__getitem__, cases, chosen[rows[0]])
                    yield dict(zip(names, cuts, strict=True)), rows
                return
        for rows in stratified_folds(dataset.target.codes, min(len(dataset), 10), seed=0):
            rest = dataset.take(np.delete(np.arange(len(dataset)), rows))
            yield {name: cuts_of(self._column(rest, name)[0], bins) for name in names}, rows

    def _sample(self, name: Any, more: Sequence[tuple[float, int, float]] = ()) -> Sample:
        single = np.array([*self._numbers(self.loose, name), *more]).reshape(-1, 3)
        parts = [Sample(*single.T), *(self._column(table, name)[0] for table in self.tables)]
        numbers, classes, weights = map(np.concatenate, zip(*parts, strict=True))
        return Sample(numbers, classes.astype(np.intp), weights)

    def _numbers(self, rows: Sequence[KeptRow], name: Any) -> list[tuple[float, int, float]]:
        return [
            (float(value), self._classes.index(label), float(weight))
            for label, pairs, weight in rows
            if weight and label in self._classes
            for attribute, value in pairs
            if attribute == name and not isinstance(value, Pattern)
        ]

    def _column(self, dataset: Dataset, name: Any) -> tuple[Sample, Codes]:
        """The known numbers of an attribute, and their rows."""
        found = (c.numbers for c in dataset.attributes if c.name == name and isinstance(c, Numeric))
        numbers = next(found, np.empty(0))
        rows = np.flatnonzero(~np.isnan(numbers))
        weights = np.ones(len(rows)) if dataset.weights is None else dataset.weights[rows]
        return Sample(numbers[rows], recoded(dataset.target, self._classes)[rows], weights), rows


def as_table(rows: Sequence[KeptRow], attributes: Mapping[Any, Attribute]) -> Dataset | None:
    """The rows as columns, which are counted much faster, if columns hold them exactly."""
    cells = [{n: v for n, v in row.pairs if not isinstance(v, Pattern)} for row in rows]
    if any(each.kind not in ("nominal", "numeric") for each in attributes.values()) or any(
        len(own) < len(row.pairs) or row.weight < 0 or row.weight % 1
        for row, own in zip(rows, cells, strict=True)
    ):
        return None

    def column(name: Any) -> Column:
        if name in attributes and attributes[name].kind == "numeric":
            return Numeric(name, np.array([float(own.get(name, np.nan)) for own in cells]))
        return coded(name, (own.get(name) for own in cells))

    names = dict.fromkeys([*attributes, *(name for own in cells for name in own)])
    weights = np.array([row.weight for row in rows], float)
    return Dataset(tuple(map(column, names)), coded("", (row.label for row in rows)), weights)


def _grouped(lines: Codes) -> list[Codes]:
    """The places of each distinct line. Most are all 0."""
    groups: dict[bytes, list[int]] = {}
    is_usual = ~lines.any(axis=1)
    for place in np.flatnonzero(~is_usual).tolist():
        groups.setdefault(lines[place].tobytes(), []).append(place)
    return [
        rows for rows in (np.flatnonzero(is_usual), *map(np.array, groups.values())) if len(rows)
    ]
