"""TAN and AODE. Each is the mean of one or more trees, in which an attribute has one parent."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple, Self, cast

import numpy as np

from bayeslog.data.dataset import Codes, Dataset, Flags, Floats, Selection
from bayeslog.data.schema import Pattern, Row, Schema
from bayeslog.files import InputError
from bayeslog.models.arithmetic import Weight, exact
from bayeslog.models.dependence.pairs import (
    ANY,
    Dependence,
    Links,
    PairCounts,
    count_the_rest,
    less_by,
)
from bayeslog.models.distributions.categorical import Categorical
from bayeslog.models.estimators import Estimator
from bayeslog.models.factors import Qualified
from bayeslog.models.model import ABSENT, Label, Model, Terms
from bayeslog.models.naive import NaiveBayes

NO_PARENT = -1
# Rows times attributes times classes that are worked on at once.
_STEP_CELLS = 100_000
# One tree of no attributes, for a table without categories.
_NO_TREE = np.empty((0, 1, 1), np.intp), np.ones((1, 1), bool)


class _Rows(NamedTuple):
    """Rows to score. The first two arrays are shaped (attributes, rows).

    Rows that are left out have their `classes`, their `weights`, and the slots that they were
    `learnt` in. Without weights each weighs 1, and the effect of losing it is looked up in tables.
    """

    # ANY for a value that takes no part.
    slots: Codes
    # Whether a training row has the value, as one must for it to be a parent.
    is_seen: Flags
    classes: Codes | None = None
    weights: Floats | None = None
    learnt: Any = None


class _Tables:
    """The counts as they are now, arranged for scoring. Attributes are numbered as in `names`."""

    def __init__(self, model: "OneDependence") -> None:
        every = model.conditionals.items()
        self.columns = [each for _, each in every if isinstance(each, Categorical)]
        self.names = [column.name for column in self.columns]
        # A value that is only declared has a slot too, so that it can be smoothed.
        model.pairs.declare([(c.name, value) for c in self.columns for value in c.totals()])
        self.members = [list(model.pairs.slots.get(name, {}).values()) for name in self.names]
        self.counts = model.pairs.stacked(model.classes)
        self.counts[ANY, ANY] = [model.sizes[label] for label in model.classes]
        for name, slots in zip(self.names, self.members, strict=True):
            if (absent := model.pairs.slot(name, ABSENT)) != ANY:
                count_the_rest(self.counts, absent, slots)
        self.totals = self.counts[ANY].sum(axis=-1)
        self.totals[ANY] = 0
        # By attribute: how many rows with each parent value have any value of the attribute.
        self.among = [self.counts[slots].sum(axis=0) for slots in self.members]
        self.logs = self._logs(0)

    @cached_property
    def logs_without_one(self) -> Floats:
        """The `logs` for a row of weight 1 that is left out of its class."""
        return self._logs(1)

    def _logs(self, less: int) -> Floats:
        """Shaped (value, parent's value, classes)."""
        logs = np.zeros(self.counts.shape)
        for column, slots, among in zip(self.columns, self.members, self.among, strict=True):
            logs[slots] = _log_share(column, self.counts[slots], among, less)
        return logs


class OneDependence(NaiveBayes):
    """Naive Bayes with P(value | class, parent's value) in place of P(value | class).

    An attribute whose parent is skipped or unseen has no parent in that row. Columns that are not
    categories, such as text, stay independent.
    """

    is_naive = False

    def __init__(self, schema: Schema, estimator: Estimator, order: Callable[[Any], Any]) -> None:
        super().__init__(schema, estimator, order)
        self.pairs = PairCounts()

    @abstractmethod
    def _trees(self, rows: _Rows) -> tuple[Codes, Flags]:
        """Each attribute's parent, shaped (attributes, trees, rows), and which trees count.

        The second is shaped (trees, rows). An axis of rows may have one place, for all.
        """

    # Learning

    def add(self, label: Label, row: Row, weight: Weight = 1) -> None:
        self.pairs.add(label, list(self._categories(row).items()), float(weight))
        super().add(label, row, weight)

    def add_all(self, rows: Iterable[tuple[Label, Row]]) -> None:
        Model.add_all(self, rows)

    def add_many(self, dataset: Dataset) -> None:
        if self._fits_columns(dataset):
            columns = [c for c in dataset.attributes if self._is_category(c.name)]
            classes = self.class_codes(dataset.target)
            self.pairs.add_many(columns, self.classes, classes, dataset.weights)
        super().add_many(dataset)

    def merge(self, other: Self, sign: int = 1) -> None:
        self.pairs.merge(other.pairs, sign)
        super().merge(other, sign)

    def state(self) -> dict[str, Any]:
        return {**super().state(), "pairs": self.pairs.state()}

    def restore(self, state: Mapping[str, Any]) -> None:
        self.pairs.restore(state["pairs"])
        super().restore(state)

    def _is_category(self, name: Any) -> bool:
        return name not in self.conditionals or isinstance(self.conditionals[name], Categorical)

    def _categories(self, row: Row) -> dict[Any, Any]:
        known = [(a, v) for a, v in row if self._is_category(a) and not isinstance(v, Pattern)]
        if len(found := dict(known)) < len(known):
            names = [name for name, _ in known]
            raise InputError(
                f"{self.estimator.model} takes one value for each attribute,"
                f" but a row has several for {max(found, key=names.count)}"
            )
        return found

    def _tables(self) -> _Tables:
        if (key := ("tables", self.estimator)) not in self.cache:
            with np.errstate(all="ignore"):
                self.cache[key] = _Tables(self)
        return cast(_Tables, self.cache[key])

    # One row

    def products(self, row: Row) -> list[Terms]:
        tables, values, one = self._tables(), self._categories(row), self._one(row)
        parents, counted = self._trees(one)
        naive, products = super().terms(row), []
        for tree in np.flatnonzero(counted[:, 0]):
            given = {}
            for child, parent in enumerate(parents[:, tree, 0].tolist()):
                if parent != NO_PARENT and one.is_seen[parent, 0] and one.slots[child, 0] != ANY:
                    column, slot = tables.columns[child], one.slots[parent, 0]
                    hits = map(exact, tables.counts[slot, one.slots[child, 0]].tolist())
                    among = map(exact, tables.among[child][slot].tolist())
                    ratios = zip(self.classes, map(column.ratio, hits, among), strict=True)
                    name = tables.names[parent]
                    given[column.name] = Qualified(ratios, given=(name, values.get(name)))
            products.append([(pair, own and given.get(pair[0], own)) for pair, own in naive])
        return products

    def log_joint(self, row: Row) -> dict[Label, float]:
        others = super().terms([pair for pair in row if not self._is_category(pair[0])])
        factors = [own for (name, _), own in others if own and not self._is_category(name)]
        logs = dict(zip(self.classes, self._logs(self._one(row))[0].tolist(), strict=True))
        return {
            label: prior.log + logs[label] + sum(own[label].log for own in factors)
            for label, prior in self.priors().items()
        }

    def _one(self, row: Row) -> _Rows:
        tables, values = self._tables(), self._categories(row)
        found = [self._slots(c, [values.get(c.name, ABSENT)]) for c in tables.columns]
        slots = np.array(found, np.intp).reshape(-1, 1)
        return _Rows(slots, tables.totals[slots] > 0)

    def _slots(self, column: Categorical, values: Iterable[Any]) -> Codes:
        known, slot = column.totals(), self.pairs.slot
        return np.array([slot(column.name, v) if v in known else ANY for v in values], np.intp)

    # Many rows

    def scorer(self, dataset: Dataset, left_out: bool) -> Callable[[Selection], Floats]:
        if not self._fits_columns(dataset):
            return super().scorer(dataset, left_out)
        tables = self._tables()
        others = tuple(c for c in dataset.attributes if not self._is_category(c.name))
        independent = super().scorer(replace(dataset, attributes=others), left_out)
        given = {c.name: c.categories for c in dataset.attributes if c.name in tables.names}
        absent = (), np.full(len(dataset), -1, np.int8)
        coded = [(c, *given.get(c.name, absent)) for c in tables.columns]
        # ABSENT is last, where the code of a missing value points.
        lookups = [
            (self._slots(column, [*values, ABSENT]), codes) for column, values, codes in coded
        ]
        is_declared = np.zeros(len(tables.totals), bool)
        for column in tables.columns:
            is_declared[self._slots(column, column.declared())] = True
        classes = self.class_codes(dataset.target)
        step = _STEP_CELLS // max(len(lookups) * len(self.classes), 1) + 1

        def dependent(rows: Codes) -> Floats:
            found = [slots[codes[rows]] for slots, codes in lookups]
            slots = np.array(found, np.intp).reshape(-1, len(rows))
            if not left_out:
                return self._logs(_Rows(slots, tables.totals[slots] > 0))
            less = np.ones(len(rows)) if dataset.weights is None else dataset.weights[rows]
            is_seen = less_by(tables.totals[slots], less) > 0
            used = np.where(is_seen | is_declared[slots], slots, ANY)
            # A table for all pairs of values repays making only if these rows have more pairs.
            repays_tables = dataset.weights is None and slots.size * len(slots) > tables.counts.size
            weights = None if repays_tables else less
            return self._logs(_Rows(used, is_seen, classes[rows], weights, slots))

        def log_joints(rows: Selection) -> Floats:
            places = np.arange(*rows.indices(len(dataset))) if isinstance(rows, slice) else rows
            parts = [dependent(places[at : at + step]) for at in range(0, len(places), step)]
            return np.asarray(independent(rows) + np.concatenate(parts).T)

        return log_joints

    def _logs(self, rows: _Rows) -> Floats:
        """ln P(the row's categories | class), shaped (rows, classes)."""
        tables, (parents, counted) = self._tables(), self._trees(rows)
        size, width, count = len(tables.totals), len(self.classes), rows.slots.shape[1]
        logs, every = tables.logs.reshape(-1, width), np.arange(count)
        # NO_PARENT picks the last line.
        as_parent = np.vstack([rows.slots * rows.is_seen, np.full(count, ANY)])
        sums, own = np.zeros((len(counted), count, width)), np.zeros((len(counted), count))
        is_shared = parents.shape[2] == 1
        for child, (column, slots) in enumerate(zip(tables.columns, rows.slots, strict=True)):
            given = as_parent[parents[child, :, 0] if is_shared else (parents[child], every)]
            cells = slots * size + given
            sums += logs.take(cells, axis=0)
            if rows.classes is None:
                continue
            if rows.weights is None:
                own += tables.logs_without_one.take(cells * width + rows.classes)
            else:
                hits = tables.counts.take(cells * width + rows.classes)
                among = tables.among[child].take(given * width + rows.classes)
                own += np.where(slots == ANY, 0, _log_share(column, hits, among, rows.weights))
        if rows.classes is not None:
            sums[:, every, rows.classes] = own
        if len(sums) == 1:
            return np.asarray(sums[0])
        sums[~counted] = -np.inf
        top = np.maximum(sums.max(axis=0), -1e300)
        return np.asarray(top + _log(np.exp(sums - top).sum(axis=0) / counted.sum(axis=0)[:, None]))


class TreeAugmented(OneDependence):
    """TAN (Friedman, Geiger and Goldszmidt, 1997): one tree, rooted at the first attribute.

    It is Chow and Liu's: the spanning tree with the most conditional mutual information.
    """

    def terms(self, row: Row) -> Terms:
        return self.products(row)[0]

    def parents(self) -> dict[Any, Any]:
        names = self._tables().names
        if not names:
            return {}
        tree = self._tree()[0].tolist()
        return {name: names[p] for name, p in zip(names, tree, strict=True) if p != NO_PARENT}

    def _rows(self) -> float:
        return float(sum(self.sizes.values()))

    def _dependence(self) -> Dependence:
        if "dependence" not in self.cache:
            self.cache["dependence"] = Dependence(self._tables().counts, self._tables().members)
        return cast(Dependence, self.cache["dependence"])

    def _tree(self) -> Codes:
        if "tree" not in self.cache:
            information = self._dependence().information
            self.cache["tree"] = _spanning_trees(information.__getitem__, 1, self._rows())
        return cast(Codes, self.cache["tree"])

    def _trees(self, rows: _Rows) -> tuple[Codes, Flags]:
        if not len(rows.slots):
            return _NO_TREE
        counted = np.ones((1, 1), bool)
        if rows.classes is None:
            return self._tree().T[:, None], counted
        links_of = self._dependence().without_each(rows.learnt.T.copy(), rows.classes, rows.weights)
        return _spanning_trees(links_of, len(rows.classes), self._rows()).T[:, None], counted


class Averaged(OneDependence):
    """AODE (Webb, Boughton and Wang, 2005): each seen value in turn is the parent of all others.

    A row without one gets the naive product. So do `terms`, as a mean has no factors.
    """

    def _trees(self, rows: _Rows) -> tuple[Codes, Flags]:
        if not (count := len(rows.slots)):
            return _NO_TREE
        parents = np.where(np.eye(count, dtype=bool), NO_PARENT, np.arange(count))
        counted = rows.is_seen.copy()
        counted[0] |= ~counted.any(axis=0)
        return parents[:, :, None], counted


def _spanning_trees(links_of: Links, count: int, rows: float) -> Codes:
    """Prim's algorithm on so many graphs at once. Of equal links, the earliest is taken."""
    every, slack = np.arange(count), 1e-11 * rows
    best = links_of(np.zeros(count, np.intp))
    parents, outside = np.zeros(best.shape, np.intp), np.ones(best.shape, bool)
    parents[:, 0], outside[:, 0], best[:, 0] = NO_PARENT, False, -np.inf
    for _ in range(best.shape[1] - 1):
        joined = (best >= best.max(axis=1, keepdims=True) - slack).argmax(axis=1)
        outside[every, joined], best[every, joined] = False, -np.inf
        is_better = outside & ((links := links_of(joined)) > best + slack)
        np.copyto(best, links, where=is_better)
        np.copyto(parents, joined[:, None], where=is_better)
    return parents


def _log_share(column: Categorical, hits: Floats, among: Floats, less: Any) -> Any:
    """ln of the smoothed share of the `hits`, after so much weight has left both counts."""
    if np.any(less):
        hits, among = less_by(hits, less), less_by(among, less)
    return _log(column.ratio(hits, among).value)


def _log(values: Any) -> Any:
    with np.errstate(divide="ignore"):
        return np.log(values)
