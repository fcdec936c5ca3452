"""Naive Bayes: the attributes are independent, given the class."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import chain
from typing import TYPE_CHECKING, Any, Self

from bayeslog.data.schema import Attribute, Pair, Pattern, Row, Schema
from bayeslog.models.arithmetic import Weight, exact, np
from bayeslog.models.distributions.base import Batch, Block, Distribution, Repeats
from bayeslog.models.distributions.categorical import Categorical, Frequencies
from bayeslog.models.estimators import Estimator
from bayeslog.models.model import ABSENT, Factors, Label, Model

if TYPE_CHECKING:
    from bayeslog.data.dataset import Dataset, Floats, Selection


def distribution_for(attribute: Attribute, estimator: Estimator) -> type[Distribution]:
    """The kind of column that models an attribute."""
    if attribute.kind == "text" or (attribute.kind == "bag" and not estimator.is_lab):
        from bayeslog.models.distributions.text_models import Bernoulli, Multinomial

        return Bernoulli if estimator.words == "bernoulli" else Multinomial
    if attribute.kind != "numeric":
        return Frequencies if estimator.values == "any" else Categorical
    from bayeslog.models.distributions.gaussian import FlooredGaussian, WidenedGaussian
    from bayeslog.models.distributions.number_counts import NumberFrequencies
    from bayeslog.models.distributions.rounded import RoundedGaussian

    kinds: dict[str, type[Distribution]] = {
        "floored": FlooredGaussian,
        "widened": WidenedGaussian,
        "rounded": RoundedGaussian,
        "symbols": NumberFrequencies,
    }
    return kinds[estimator.numbers]


class NaiveBayes(Model):
    """A `Distribution` for each attribute. One that the schema lacks is nominal."""

    conditionals: dict[Any, Distribution]

    def __init__(self, schema: Schema, estimator: Estimator, order: Callable[[Any], Any]) -> None:
        super().__init__(schema, estimator, order)
        self.conditionals = {}
        # The attributes whose distribution `takes_words`.
        self._bags: set[Any] = set()
        for attribute in schema.attributes:
            self._include(attribute)

    @property
    def schema(self) -> Schema:
        attributes = tuple(each.attribute for each in self.conditionals.values())
        return Schema(attributes, self._target._replace(values=tuple(self.sizes)))

    def _new(self, attribute: Attribute) -> Distribution:
        return distribution_for(attribute, self.estimator)(attribute, self)

    def _include(self, attribute: Attribute) -> Distribution:
        """An attribute's distribution. If it is new, the rows so far all lack it."""
        if attribute.name not in self.conditionals:
            self.conditionals[attribute.name] = new = self._new(attribute)
            if new.takes_numbers:
                self.measurements.add(attribute.name)
            if new.takes_words:
                self._bags.add(attribute.name)
            for label, size in self.sizes.items():
                new.add_missing(label, size)
        return self.conditionals[attribute.name]

    def _distribution(self, name: Any) -> Distribution:
        return self.conditionals.get(name) or self._include(Attribute(name))

    def _lacking(self, row: Row) -> list[Any]:
        """The attributes that a row lacks, if the estimator cares."""
        if not self.estimator.missing_is_value:
            return []
        given = {name for name, value in row if not isinstance(value, Pattern)}
        return [name for name in self.conditionals if name not in given]

    def _grouped(self, row: Row) -> Row:
        """The row with one pair for each bag of words."""
        if not self._bags:
            return row
        pairs: dict[Any, Any] = {}
        for place, (name, value) in enumerate(row):
            if name not in self._bags:
                pairs[place, name] = name, value
            elif not isinstance(value, Pattern):
                pairs.setdefault(name, (name, []))[1].append(value)
        return [(n, Repeats(v)) if n in self._bags else (n, v) for n, v in pairs.values()]

    # Learning

    def add(self, label: Label, row: Row, weight: Weight = 1) -> None:
        for pair in self._grouped(row):
            self._add_pair(label, pair, weight)
        for name in self._lacking(row):
            self.conditionals[name].add_missing(label, weight)
        self._resize(label, weight)

    def _add_pair(self, label: Label, pair: Pair, weight: Weight) -> None:
        if not isinstance(pair[1], Pattern):
            self._distribution(pair[0]).add(label, pair[1], weight)

    def add_all(self, rows: Iterable[tuple[Label, Row]]) -> None:
        by_class = defaultdict(list)
        for label, row in rows:
            by_class[label].append(self._grouped(row))
        for label, members in by_class.items():
            for pair, count in Counter(chain.from_iterable(members)).items():
                self._add_pair(label, pair, count)
            if self.estimator.missing_is_value:
                for name, count in Counter(chain(*map(self._lacking, members))).items():
                    self.conditionals[name].add_missing(label, count)
            self._resize(label, len(members))

    def add_many(self, dataset: Dataset) -> None:
        if not self._fits_columns(dataset):
            super().add_many(dataset)
            return
        batch = Batch(self, dataset)
        for column in dataset.attributes:
            self.conditionals[column.name].add_many(column, batch)
        sizes = np.bincount(batch.classes, dataset.weights, len(self.classes)).tolist()
        for label, size in zip(self.classes, sizes, strict=True):
            self._resize(label, exact(size))

    def merge(self, other: Self, sign: int = 1) -> None:
        for name, theirs in other.conditionals.items():
            self._include(Attribute(name, theirs.kind)).merge(theirs, sign)
        lacking = self.conditionals.keys() - other.conditionals.keys()
        for label, size in other.sizes.items():
            for name in lacking:
                self.conditionals[name].add_missing(label, sign * size)
            self._resize(label, sign * size)

    def declare(self, label: Label, row: Row, count: int = 1) -> None:
        super().declare(label, row, count)
        if self.estimator.values in ("declared", "in file"):
            for name, value in self._completed(row):
                self._distribution(name).declare([value], count)

    def state(self) -> dict[str, Any]:
        return {
            "sizes": {label: float(size) for label, size in self.sizes.items()},
            "columns": {name: each.state() for name, each in self.conditionals.items()},
        }

    def restore(self, state: Mapping[str, Any]) -> None:
        for name, own in state["columns"].items():
            self.conditionals[name].restore(own)
        for label, size in state["sizes"].items():
            self._resize(label, exact(size))

    # Scoring

    def _completed(self, row: Row) -> list[Pair]:
        known = [pair for pair in row if not isinstance(pair[1], Pattern)]
        return [*self._grouped(known), *((name, ABSENT) for name in self._lacking(row))]

    def factors(self, pair: Pair) -> Factors | None:
        name, value = pair
        if isinstance(value, Pattern) or name not in self.conditionals:
            return None
        return self.conditionals[name].factors(value)

    def terms(self, row: Row) -> list[tuple[Pair, Factors | None]]:
        terms = chain.from_iterable(map(self._terms_of, self._completed(row)))
        return [(pair, factors) for pair, factors in terms if factors or pair[1] is not ABSENT]

    def _terms_of(self, pair: Pair) -> list[tuple[Pair, Factors | None]]:
        if pair[0] in self._bags:
            return self.conditionals[pair[0]].terms(pair[1])
        return [(pair, self.factors(pair))]

    def _fits_columns(self, dataset: Dataset) -> bool:
        """Whether the rows can be taken a column at a time."""
        texts = {name for name, kind, _, _ in dataset.schema.attributes if kind == "text"}
        return not dataset.irregular and self._bags <= texts

    def scorer(self, dataset: Dataset, left_out: bool) -> Callable[[Selection], Floats]:
        if not self._fits_columns(dataset):
            return super().scorer(dataset, left_out)
        batch = Batch(self, dataset, left_out)
        scorers = [
            (self.conditionals.get(c.name) or self._new(Attribute(c.name))).scorer(c, batch)
            for c in dataset.attributes
        ]
        sizes = np.array([self.sizes[label] for label in self.classes], float)

        def log_joints(rows: Selection) -> Floats:
            block = Block(batch, rows, len(sizes))
            for score in scorers:
                score(block)
            total = sizes.sum() - (block.weights if left_out else 0)
            block.logs += self.log_priors(np.arange(len(sizes))[:, None], sizes[:, None], total)
            if left_out:
                rest = sizes[block.classes] - block.weights
                block.own += self.log_priors(block.classes, rest, total)
                block.logs[block.classes, np.arange(len(block.own))] = block.own
            return block.logs

        return log_joints
