"""Any model, on numbers that are cut into bins."""

from collections.abc import Callable, Mapping
from typing import Any, Self

import numpy as np

from bayeslog.data.dataset import Dataset, Floats, Selection
from bayeslog.data.schema import Attribute, Pair, Row, Schema
from bayeslog.files import InputError
from bayeslog.models.arithmetic import Weight, change, exact
from bayeslog.models.bins.cuts import Cuts
from bayeslog.models.bins.intervals import BinnedColumn, binned_row, binned_table, bins_of
from bayeslog.models.bins.rows import Cutter, KeptRow, as_table
from bayeslog.models.estimators import Estimator
from bayeslog.models.factors import Bin, Qualified
from bayeslog.models.model import Conditional, Factors, Label, Model, Terms

# The models of so many sets of cuts are kept while rows are held out in turn.
_MOST_KEPT = 4


class Binned(Model):
    """Cuts depend on all the rows, so the rows are kept, and counted when a question comes.

    They are counted in a model of the `kind`. A row that is held out stays among them, and is held
    out of that model instead, so they are counted again only if it moves the cuts. A model that
    was restored has its cuts and counts but no rows, and can learn no more.
    """

    keeps_rows = True

    def __init__(
        self, schema: Schema, estimator: Estimator, order: Callable[[Any], Any], kind: type[Model]
    ) -> None:
        super().__init__(schema, estimator, order)
        self.is_naive = kind.is_naive
        self.measurements = {a.name for a in schema.attributes if a.kind == "numeric"}
        self._kind = kind
        self._attributes = {attribute.name: attribute for attribute in schema.attributes}
        self._batches: list[Dataset] = []
        # How many times each row was added on its own.
        self._rows: dict[KeptRow, int] = {}
        self._held_out: list[KeptRow] = []
        self._cuts: dict[Any, Cuts] = {}
        self._is_restored = False
        self._forget_counts()

    def _forget_counts(self) -> None:
        self._cutter: Cutter | None = None
        # By their cuts, the latest last.
        self._models: dict[tuple[Cuts, ...], Model] = {}
        self._counted: Model | None = None

    @property
    def counted(self) -> Model:
        """The model of the rows' bins."""
        if self._counted is None:
            cutter = self._current_cutter()
            self._cuts = {name: cutter.cuts(name, self._held_out) for name in self.measurements}
            key = tuple(self._cuts.values())
            model = self._models.pop(key) if key in self._models else self._count(self._cuts)
            self._counted = self._models[key] = model
            if len(self._models) > _MOST_KEPT:
                del self._models[next(iter(self._models))]
            self._hold_out_of(self._counted, 1)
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
        change(self._rows, KeptRow(label, tuple(row), abs(weight)), (weight > 0) - (weight < 0))
        self._forget_counts()
        self._resize(label, weight)

    def hold_out(self, label: Label, row: Row, weight: Weight = 1, sign: int = 1) -> None:
        if self._counted is not None:
            self._hold_out_of(self._counted, -1)
            self._counted = None
        held = KeptRow(label, tuple(row), weight)
        (self._held_out.append if sign > 0 else self._held_out.remove)(held)
        change(self._declared_classes, label, sign)
        self._resize(label, -sign * weight)

    def _hold_out_of(self, model: Model, sign: int) -> None:
        for label, row, weight in self._held_out:
            model.hold_out(label, binned_row(row, self._cuts), weight, sign)

    def add_many(self, dataset: Dataset) -> None:
        if dataset.irregular:
            super().add_many(dataset)
            return
        self._batches.append(dataset)
        self._forget_counts()
        sizes = np.bincount(self.class_codes(dataset.target), dataset.weights, len(self.classes))
        for label, size in zip(self.classes, sizes.tolist(), strict=True):
            self._resize(label, exact(size))

    def merge(self, other: Self, sign: int = 1) -> None:
        if self._is_restored or not isinstance(other, Binned) or other._is_restored:
            raise InputError("bins are learnt from all the rows at once, so no more can be added")
        for batch in other._batches:
            (self._batches.append if sign > 0 else self._batches.remove)(batch)
        for row, times in other._rows.items():
            change(self._rows, row, sign * times)
        self._forget_counts()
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

    def _current_cutter(self) -> Cutter:
        if self._cutter is None:
            tables, loose = self._batches, list[KeptRow]()
            for row, times in self._rows.items():
                loose += [row if times > 0 else row._replace(weight=-row.weight)] * abs(times)
            if loose and not tables and (table := as_table(loose, self._attributes)):
                tables, loose = [table], []
            self._cutter = Cutter(tables, loose, self.classes, self.estimator.bins or "auto")
        return self._cutter

    def _count(self, cuts: Mapping[Any, Cuts]) -> Model:
        cutter, attributes = self._current_cutter(), dict(self._attributes)
        for column in (column for table in cutter.tables for column in table.attributes):
            attributes.setdefault(column.name, Attribute(column.name))
        for name, own in cuts.items():
            attributes[name] = Attribute(name, "nominal", bins_of(own), is_listed=True)
        schema = Schema(tuple(attributes.values()), self._target._replace(values=tuple(self.sizes)))
        model = self._kind(schema, self.estimator, self.order)
        for table in cutter.tables:
            model.add_many(binned_table(table, cuts))
        for label, row, weight in cutter.loose:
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
        for cuts, rows in self._current_cutter().cuts_for_left_out(dataset, [*self.measurements]):
            scorer = self._count(cuts).scorer(binned_table(dataset, cuts), left_out)
            for part in np.array_split(rows, len(rows) // 10_000 + 1):
                logs[:, part] = scorer(part)
        return lambda rows: logs[:, rows].copy()
