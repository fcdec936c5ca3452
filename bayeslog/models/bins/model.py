"""Any model, on numbers that are cut into bins."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, Self

import numpy as np

from bayeslog.data.dataset import Codes, Dataset, Floats, Numeric, Selection
from bayeslog.data.schema import Attribute, Pair, Pattern, Row, Schema
from bayeslog.files import InputError
from bayeslog.models.arithmetic import Weight, change, exact
from bayeslog.models.bins.cuts import MOST_SPLITS, Cuts, Sample, cuts_of, cuts_without_each
from bayeslog.models.bins.intervals import BinnedColumn, binned_row, binned_table, bins_of
from bayeslog.models.estimators import Estimator
from bayeslog.models.factors import Bin, Qualified
from bayeslog.models.folds import stratified_folds
from bayeslog.models.model import Conditional, Factors, Label, Model, Terms

# Leave-one-out counts the rows again for each set of cuts that leaving a row out can give. Past
# this many sets times attributes, it learns the cuts for each tenth of the rows from the others.
_MOST_RECOUNTS = 10_000


class Binned(Model):
    """Cuts depend on all the rows, so the rows are kept, and counted when a question comes.

    They are counted in a model of the `kind`, and again only if the cuts have moved. A model that
    was restored has its cuts and counts but no rows, and can learn no more.
    """

    def __init__(
        self, schema: Schema, estimator: Estimator, order: Callable[[Any], Any], kind: type[Model]
    ) -> None:
        super().__init__(schema, estimator, order)
        self.is_naive = kind.is_naive
        self.measurements = {a.name for a in schema.attributes if a.kind == "numeric"}
        self._kind = kind
        self._attributes = {attribute.name: attribute for attribute in schema.attributes}
        self._batches: list[Dataset] = []
        self._rows: dict[tuple[Label, tuple[Pair, ...]], Weight] = {}
        self._declared: dict[tuple[Label, tuple[Pair, ...]], int] = {}
        self._cuts: dict[Any, Cuts] = {}
        self._counted: Model | None = None
        self._is_restored = False

    @property
    def counted(self) -> Model:
        """The model of the rows' bins."""
        if "cuts" not in self.cache and not self._is_restored:
            cuts = {name: self._learnt(self._sample(name)) for name in self.measurements}
            if self._counted is None or cuts != self._cuts:
                self._cuts, self._counted = cuts, self._count(cuts)
            self.cache["cuts"] = cuts
        assert self._counted is not None
        self._counted.estimator = self.estimator
        return self._counted

    @property
    def conditionals(self) -> Mapping[Any, Conditional]:  # type: ignore[override]
        counted = self.counted
        if "conditionals" not in self.cache:
            self.cache["conditionals"] = {
                name: BinnedColumn(each, self._cuts[name]) if name in self._cuts else each
                for name, each in counted.conditionals.items()
            }
        return self.cache["conditionals"]  # type: ignore[no-any-return]

    @property
    def schema(self) -> Schema:
        attributes, target = self.counted.schema
        known = (self._attributes[a.name] if a.name in self._cuts else a for a in attributes)
        return Schema(tuple(known), target)

    def blank(self) -> Self:
        return type(self)(self.schema, self.estimator, self.order, self._kind)

    def parents(self) -> dict[Any, Any]:
        return self.counted.parents()

    def as_counted(self, dataset: Dataset) -> tuple[Model, Dataset]:
        return self.counted, binned_table(dataset, self._cuts)

    # Learning

    def add(self, label: Label, row: Row, weight: Weight = 1) -> None:
        if self._counted is not None:
            self._counted.add(label, binned_row(row, self._cuts), weight)
        change(self._rows, (label, tuple(row)), weight)
        self._resize(label, weight)

    def declare(self, label: Label, row: Row, count: int = 1) -> None:
        if self._counted is not None:
            self._counted.declare(label, binned_row(row, self._cuts), count)
        change(self._declared, (label, tuple(row)), count)
        super().declare(label, row, count)

    def add_many(self, dataset: Dataset) -> None:
        if dataset.irregular:
            super().add_many(dataset)
            return
        self._batches.append(dataset)
        self._counted = None
        sizes = np.bincount(self.class_codes(dataset.target), dataset.weights, len(self.classes))
        for label, size in zip(self.classes, sizes.tolist(), strict=True):
            self._resize(label, exact(size))

    def merge(self, other: Self, sign: int = 1) -> None:
        if self._is_restored or not isinstance(other, Binned) or other._is_restored:
            raise InputError("bins are learnt from all the rows at once, so no more can be added")
        for batch in other._batches:
            (self._batches.append if sign > 0 else self._batches.remove)(batch)
        for example, weight in other._rows.items():
            change(self._rows, example, sign * weight)
        self._counted = None
        for label, size in other.sizes.items():
            self._resize(label, sign * size)

    def state(self) -> dict[str, Any]:
        return {**self.counted.state(), "cuts": dict(self._cuts)}

    def restore(self, state: Mapping[str, Any]) -> None:
        self._cuts, self._is_restored = dict(state["cuts"]), True
        self._counted = self._count(self._cuts)
        self._counted.restore(state)
        for label, size in self._counted.sizes.items():
            self._resize(label, size)

    def _learnt(self, sample: Sample) -> Cuts:
        return cuts_of(sample, self.estimator.bins or "auto")

    def _sample(self, name: Any) -> Sample:
        places = {label: place for place, label in enumerate(self.classes)}
        single = [
            (float(value), places[label], float(weight))
            for (label, row), weight in self._rows.items()
            for attribute, value in row
            if attribute == name and label in places and not isinstance(value, Pattern)
        ]
        parts = [Sample(*np.array(single).reshape(-1, 3).T)]
        parts += (self._column(batch, name)[0] for batch in self._batches)
        numbers, classes, weights = map(np.concatenate, zip(*parts, strict=True))
        return Sample(numbers, classes.astype(np.intp), weights)

    def _column(self, dataset: Dataset, name: Any) -> tuple[Sample, Codes]:
        """The known numbers of an attribute, and their rows."""
        found = (c.numbers for c in dataset.attributes if c.name == name and isinstance(c, Numeric))
        numbers = next(found, np.empty(0))
        rows = np.flatnonzero(~np.isnan(numbers))
        weights = np.ones(len(rows)) if dataset.weights is None else dataset.weights[rows]
        return Sample(numbers[rows], self.class_codes(dataset.target)[rows], weights), rows

    def _count(self, cuts: Mapping[Any, Cuts]) -> Model:
        attributes = tuple(
            Attribute(name, "nominal", bins_of(cuts[name]), is_listed=True)
            if name in cuts
            else each
            for name, each in self._attributes.items()
        )
        model = self._kind(Schema(attributes, self._target), self.estimator, self.order)
        for label in self.sizes.keys() - model.sizes.keys():
            if label in self._declared_classes:
                model.declare(label, ())
        for batch in self._batches:
            model.add_many(binned_table(batch, cuts))
        for (label, row), count in self._declared.items():
            model.declare(label, binned_row(row, cuts), count)
        for (label, row), weight in self._rows.items():
            model.add(label, binned_row(row, cuts), weight)
        return model

    # Scoring

    def factors(self, pair: Pair) -> Factors | None:
        return self.counted.factors(*binned_row([pair], self._cuts))

    def terms(self, row: Row) -> Terms:
        return self._with_numbers(row, self.counted.terms(binned_row(row, self._cuts)))

    def products(self, row: Row) -> list[Terms]:
        products = self.counted.products(binned_row(row, self._cuts))
        return [self._with_numbers(row, terms) for terms in products]

    def log_joint(self, row: Row) -> dict[Label, float]:
        return self.counted.log_joint(binned_row(row, self._cuts))

    def _with_numbers(self, row: Row, terms: Terms) -> Terms:
        """The terms of a row's bins, each under the row's own number."""
        numbers = dict(zip(binned_row(row, self._cuts), row, strict=True))
        return [
            (numbers[pair], own and Qualified(own, getattr(own, "given", None), within=pair[1]))
            if isinstance(pair[1], Bin)
            else (pair, own)
            for pair, own in terms
        ]

    def scorer(self, dataset: Dataset, left_out: bool) -> Callable[[Selection], Floats]:
        if dataset.irregular:
            return super().scorer(dataset, left_out)
        if not left_out:
            return self.counted.scorer(binned_table(dataset, self._cuts), left_out)
        logs = np.empty((len(self.classes), len(dataset)))
        for cuts, rows in self._cuts_without(dataset):
            scorer = self._count(cuts).scorer(binned_table(dataset, cuts), left_out)
            for part in np.array_split(rows, len(rows) // 10_000 + 1):
                logs[:, part] = scorer(part)
        return lambda rows: logs[:, rows].copy()

    def _cuts_without(self, dataset: Dataset) -> Iterator[tuple[dict[Any, Cuts], Codes]]:
        """Sets of cuts, each with the rows that are to be scored by it and had no say in it."""
        names, bins = list(self.measurements), self.estimator.bins or "auto"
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
            yield {name: self._learnt(self._column(rest, name)[0]) for name in names}, rows


def _grouped(lines: Codes) -> list[Codes]:
    """The places of each distinct line. Most are all 0."""
    groups: dict[bytes, list[int]] = {}
    is_usual = ~lines.any(axis=1)
    for place in np.flatnonzero(~is_usual).tolist():
        groups.setdefault(lines[place].tobytes(), []).append(place)
    return [
        rows for rows in (np.flatnonzero(is_usual), *map(np.array, groups.values())) if len(rows)
    ]
