"""Naive Bayes as the lab's Prolog program computes it, to the last bit."""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from bayeslog.data.schema import Attribute, Pair, Pattern, Row, Schema
from bayeslog.models.arithmetic import Weight, change
from bayeslog.models.distributions.base import Distribution
from bayeslog.models.distributions.categorical import Frequencies
from bayeslog.models.estimators import Estimator
from bayeslog.models.factors import Ratio
from bayeslog.models.model import Factors, Label, Prediction
from bayeslog.models.naive import NaiveBayes

if TYPE_CHECKING:
    from bayeslog.data.dataset import Dataset

# A product below this is scaled up, well before it could lose digits to underflow.
_TINY = 1e-200
_ZERO = (-math.inf, 0.0)


class LabModel(NaiveBayes):
    """Values match by unification, and the bare float product decides, even if it is always 0.

    The lab has no measurements or texts, so a row with one is scored in logarithms.
    """

    def __init__(self, schema: Schema, estimator: Estimator, order: Callable[[Any], Any]) -> None:
        # The weight of each class and pair that holds a variable.
        self._patterns: dict[tuple[Label, Pair], Weight] = {}
        self._by_class: dict[Label, dict[Any, dict[Any, Weight]]] = {}
        super().__init__(schema, estimator, order)

    @cached_property
    def _symbols(self) -> dict[Any, dict[Label, dict[Any, Weight]]]:
        """The `counts` of each attribute that is counted. Many-row changes make it anew."""
        return {
            n: each.counts for n, each in self.conditionals.items() if isinstance(each, Frequencies)
        }

    def _counts_in(self, label: Label) -> dict[Any, dict[Any, Weight]]:
        """The same counts for one class, by attribute. That saves a look-up for each pair."""
        if label not in self._by_class:
            self._by_class[label] = {name: own[label] for name, own in self._symbols.items()}
        return self._by_class[label]

    def _new(self, attribute: Attribute) -> Distribution:
        self._forget_symbols()
        return super()._new(attribute)

    def _forget_symbols(self) -> None:
        self._by_class.clear()
        with suppress(AttributeError):
            del self._symbols

    def add_many(self, dataset: "Dataset") -> None:
        super().add_many(dataset)
        self._forget_symbols()

    def add(self, label: Label, row: Row, weight: Weight = 1) -> None:
        # The lab's loop comes here twice for each row, so a known value is counted in place.
        own = self._counts_in(label)
        for name, value in row:
            try:
                counts = own[name]
                if count := counts[value] + weight:
                    counts[value] = count
                else:
                    del counts[value]
            except KeyError:
                self._add_pair(label, (name, value), weight)
        self._resize(label, weight)

    def hold_out(self, label: Label, row: Row, weight: Weight = 1, sign: int = 1) -> None:
        # What the rest of the file holds means nothing to the lab.
        self.add(label, row, -sign * weight)

    def _add_pair(self, label: Label, pair: Pair, weight: Weight) -> None:
        if isinstance(pair[1], Pattern):
            change(self._patterns, (label, pair), weight)
        super()._add_pair(label, pair, weight)

    def merge(self, other: Self, sign: int = 1) -> None:
        super().merge(other, sign)
        self._forget_symbols()
        for key, weight in other._patterns.items():
            change(self._patterns, key, sign * weight)

    def _unifying(self, label: Label, pair: Pair) -> Weight:
        """The matches of a pair that are not plain equality."""
        stored = self._patterns.items()
        hits = sum(n for (own, (_, pattern)), n in stored if own == label and pattern.matches(pair))
        if isinstance(pattern := pair[1], Pattern):
            for name, counts in self._symbols.items():
                hits += sum(n for v, n in counts[label].items() if pattern.matches((name, v)))
        return hits

    def _hits(self, label: Label, pair: Pair) -> Weight:
        """How many of the class's pairs unify with this one."""
        name, value = pair
        hits = self._symbols[name][label].get(value, 0) if name in self._symbols else 0
        is_open = self._patterns or isinstance(value, Pattern)
        return hits + self._unifying(label, pair) if is_open else hits

    def _products(self, row: Row) -> dict[Label, Any]:
        """Each class's product as the lab forms it: the pairs from the right, then the prior.

        A product is (exponent, mantissa). Scaling by a power of two changes no digit, so it is
        rounded as the lab's float is, but never underflows.
        """
        total, backwards, products = sum(self.sizes.values()), row[::-1], {}
        given = self.estimator.priors and self.priors()
        for label in reversed(given or self.classes):
            if size := self.sizes[label]:
                product, exponent = 1.0, 0
                # Once a row has a variable, equal pairs are not the only hits.
                own = {} if self._patterns else self._counts_in(label)
                for name, value in backwards:
                    try:
                        hits = own[name][value]
                    except KeyError:
                        if not (hits := self._hits(label, (name, value))):
                            product = 0.0
                            break
                    product *= hits / size
                    if product < _TINY:
                        product, shift = math.frexp(product)
                        exponent += shift
                product, shift = math.frexp(
                    product * (given[label].value if given else size / total)
                )
                products[label] = (exponent + shift, product) if product else _ZERO
        return products

    def _is_beyond_lab(self, row: Row) -> bool:
        return any(name in self.measurements or name in self._bags for name, _ in row)

    def has_every_pair(self, label: Label, row: Row) -> bool:
        """Whether each pair, just as it is, occurs in the class."""
        own = self._counts_in(label)
        for name, value in row:  # noqa: SIM110 (a generator would slow the lab's loop)
            if name not in own or value not in own[name]:
                return False
        return True

    def factors(self, pair: Pair) -> Factors | None:
        if self._is_beyond_lab([pair]):
            return super().factors(pair)
        return {c: Ratio(self._hits(c, pair), self.sizes[c]) for c in self.classes}

    def terms(self, row: Row) -> list[tuple[Pair, Factors | None]]:
        return [term for pair in self._grouped(row) for term in self._terms_of(pair)]

    def likelihoods(self, row: Row) -> dict[Label, Any]:
        if self._is_beyond_lab(row):
            return super().likelihoods(row)
        likelihoods, total = {}, sum(self.sizes.values())
        for label, (exponent, mantissa) in reversed(self._products(row).items()):
            value, size = math.ldexp(mantissa, exponent) if mantissa else 0.0, self.sizes[label]
            # In Prolog a division that is exact gives an integer, and so does a product of those.
            is_whole = (
                size == total
                and value % 1 == 0
                and not any(self._hits(label, pair) % size for pair in row)
            )
            likelihoods[label] = int(value) if is_whole else value
        return likelihoods

    def predict(self, row: Row) -> Label | None:
        if (self.measurements or self._bags) and self._is_beyond_lab(row):
            label = super().classify(row).label
            return next(reversed(self.priors()), None) if label is None else label
        products = self._products(row)
        return max(products, key=products.__getitem__, default=None)

    def classify(self, row: Row) -> Prediction:
        return super().classify(row)._replace(label=self.predict(row))
