"""Learning from a whole table at once. `scoring` applies the result to other tables."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bayeslog.data.dataset import MISSING, Dataset
from bayeslog.files import InputError
from bayeslog.models.categories import Categories, Conditionals
from bayeslog.models.counts import ABSENT, Counts, Pair
from bayeslog.models.estimators import Estimator
from bayeslog.models.layout import Data, Flags, Floats, Layout, standard_order
from bayeslog.models.measures import Measures
from bayeslog.models.model import Model
from bayeslog.models.normal import Bell, Bells, is_telling


@dataclass(frozen=True, eq=False)
class Fitted:
    """What an estimator learnt from a table. It never changes, and it can be pickled.

    `dataclasses.replace(fitted, estimator=...)` gives it another alpha or m without counting again.
    """

    estimator: Estimator
    categories: Categories
    measures: Measures
    # Which slots any row of the file has, even one that is held out.
    in_file: Flags

    @classmethod
    def of(
        cls, layout: Layout, data: Data, estimator: Estimator, in_file: Flags | None = None
    ) -> "Fitted":
        categories = Categories.of(layout, data)
        in_file = categories.support > 0 if in_file is None else in_file
        return cls(estimator, categories, Measures.of(layout, data, estimator), in_file)

    @property
    def layout(self) -> Layout:
        return self.categories.layout

    @property
    def classes(self) -> tuple[str, ...]:
        """In the order of the table's target; class codes and score rows refer to this."""
        return self.layout.classes

    def merged(self, other: "Fitted", classes: tuple[str, ...] = ()) -> "Fitted":
        """What fitting on the rows of both gives. Classes, columns and values match by name.

        `classes` are those of both in the order wanted; by default this model's come first.
        """
        if self.estimator._replace(alpha=0) != other.estimator._replace(alpha=0):
            raise InputError("models that were fitted with different estimators cannot be merged")
        mine, theirs = self._typed_as(other.layout), other._typed_as(self.layout)
        layout = mine.layout.union(theirs.layout)
        layout = replace(layout, classes=classes or layout.classes)
        categories = mine.merged(theirs, layout)
        measures = self.measures.merged(other.measures, layout, self.estimator)
        return Fitted(self.estimator, categories, measures, categories.support > 0)

    @property
    def blank_numbers(self) -> list[str]:
        """The columns of numbers that hold none, and so might as well be categories."""
        layout, weights = self.layout, self.measures.columns.weight
        symbols = (n for n, v in layout.nominal.items() if not isinstance(v, tuple) and not len(v))
        return [*symbols, *(n for n, w in zip(layout.numeric, weights, strict=True) if not w)]

    def _typed_as(self, other: Layout) -> Categories:
        """The counts, with blank numbers as categories wherever `other` has categories."""
        names = [name for name in self.blank_numbers if isinstance(other.nominal.get(name), tuple)]
        own = self.categories
        layout = replace(own.layout, nominal=own.layout.nominal | dict.fromkeys(names, ()))
        # Every row is in the slot for a missing value of each new attribute.
        classes = np.flatnonzero(own.rows)
        slots = layout.starts[len(own.layout.nominal) : -1]
        keys = np.append(own.keys, slots[:, None] * len(own.rows) + classes)
        counts = np.append(own.counts, np.tile(own.rows[classes], len(slots)))
        return Categories(layout, own.rows, keys, counts)

    def conditionals(self) -> Conditionals:
        return Conditionals(self.categories, self.estimator, self.in_file)

    def model(self) -> Model:
        """The scalar model, for `explain` and `flips` on rows from `layout.row_of`.

        It takes time in proportion to the counted cells, so keep it for further rows.
        """
        return Model(self._counts(), self.estimator, standard_order, self.bells())

    def bells(self) -> Bells:
        curves = self.measures.bells(self.estimator)
        telling = is_telling(self.estimator, self.measures.columns)
        bells: Bells = {name: {} for name in self.layout.numeric}
        for index in np.flatnonzero(telling):
            step = None if curves.step is None else curves.step[index].item()
            shapes = zip(curves.mean[index].tolist(), curves.variance[index].tolist(), strict=True)
            bells[self.layout.numeric[index]] = {
                label: Bell(*shape, step) for label, shape in zip(self.classes, shapes, strict=True)
            }
        return bells

    def _counts(self) -> Counts:
        layout, categories = self.layout, self.categories
        pairs: list[Pair] = [
            (name, value)
            for name in layout.nominal
            for value in (ABSENT, *layout.values_of(name), ABSENT)
        ]
        declared: dict[Hashable, list[Hashable]] = {}
        if self.estimator.values in ("declared", "in file"):
            for slot in np.flatnonzero(self.conditionals().scored).tolist():
                declared.setdefault(pairs[slot][0], []).append(pairs[slot][1])
        by_class: list[dict[Pair, Any]] = [{} for _ in self.classes]
        for key, count in zip(categories.keys.tolist(), plain(categories.counts), strict=True):
            slot, label = divmod(key, len(by_class))
            if pairs[slot][1] is not ABSENT:
                by_class[label][pairs[slot]] = count
        counts = Counts(self.classes, declared)
        for name, rows, cells in zip(self.classes, plain(categories.rows), by_class, strict=True):
            counts.add_counted(name, rows, cells)
        return counts


def fit(table: Dataset, estimator: Estimator, weights: Floats | None = None) -> Fitted:
    """Count a table. Rows of unknown class or of weight 0 take no part.

    For alpha auto, pass the estimator through `validation.tuned` first.
    """
    layout = Layout.of(table, estimator)
    return Fitted.of(layout, training_rows(layout.encode(table, weights)), estimator)


def is_training(data: Data) -> Flags:
    """Which rows can be learnt from."""
    labelled: Flags = data.classes != MISSING
    return labelled if data.weights is None else labelled & (data.weights > 0)


def training_rows(data: Data) -> Data:
    usable = is_training(data)
    if not usable.any():
        raise InputError("there are no rows with a class to learn from")
    return data if usable.all() else data[np.flatnonzero(usable)]


def plain(counts: Floats) -> Any:
    """Counts as Python numbers: integers, unless weights made fractions of them."""
    whole = bool((counts == np.floor(counts)).all() and (counts < 2**53).all())
    return (counts.astype(np.int64) if whole else counts).tolist()
