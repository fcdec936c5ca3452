"""Naive Bayes as the lab's Prolog program computes it, to the last bit."""

import math
import operator
from collections.abc import Callable, Iterable
from typing import Any, Self

from bayeslog.data.schema import Attribute, Pair, Pattern, Row, Schema
from bayeslog.models.arithmetic import Weight, change
from bayeslog.models.distributions.base import Distribution
from bayeslog.models.distributions.categorical import Frequencies
from bayeslog.models.estimators import Estimator
from bayeslog.models.factors import Ratio, quotient
from bayeslog.models.model import Factors, Label, Prediction
from bayeslog.models.naive import NaiveBayes

# A product below this may have lost digits to underflow.
_TINY = 1e-280


class LabModel(NaiveBayes):
    """Values match by unification, and the bare float product decides, even if it is always 0.

    The lab has no measurements, so a row with one is scored in logarithms, as other models do.
    """

    def __init__(self, schema: Schema, estimator: Estimator, order: Callable[[Any], Any]) -> None:
        # The `counts` of each attribute that is not a measurement.
        self._symbols: dict[Any, dict[Label, dict[Any, Weight]]] = {}
        # The weight of each class and pair that holds a variable.
        self._patterns: dict[tuple[Label, Pair], Weight] = {}
        super().__init__(schema, estimator, order)

    def _include(self, attribute: Attribute) -> Distribution:
        distribution = super()._include(attribute)
        if isinstance(distribution, Frequencies):
            self._symbols[attribute.name] = distribution.counts
        return distribution

    def add(self, label: Label, row: Row, weight: Weight = 1) -> None:
        # The lab's loop comes here twice for each row, so a known value is counted in place.
        symbols = self._symbols
        for name, value in row:
            try:
                counts = symbols[name][label]
                if count := counts[value] + weight:
                    counts[value] = count
                else:
                    del counts[value]
            except KeyError:
                self._add_pair(label, (name, value), weight)
        self._resize(label, weight)

    def _add_pair(self, label: Label, pair: Pair, weight: Weight) -> None:
        if isinstance(pair[1], Pattern):
            change(self._patterns, (label, pair), weight)
        super()._add_pair(label, pair, weight)

    def merge(self, other: Self, sign: int = 1) -> None:
        super().merge(other, sign)
        for key, weight in other._patterns.items():
            change(self._patterns, key, sign * weight)

    def _hits(self, label: Label, row: Row) -> list[Weight]:
        """How many of the class's pairs unify with each pair of a row."""
        symbols = self._symbols
        hits = [symbols[name][label].get(value, 0) if name in symbols else 0 for name, value in row]
        if self._patterns or 0 in hits:
            for place, pair in enumerate(row):
                if self._patterns or isinstance(pair[1], Pattern):
                    hits[place] += self._unifying(label, pair)
        return hits

    def _unifying(self, label: Label, pair: Pair) -> Weight:
        """The matches of a pair that are not plain equality."""
        stored = self._patterns.items()
        hits = sum(n for (own, (_, pattern)), n in stored if own == label and pattern.matches(pair))
        if isinstance(pattern := pair[1], Pattern):
            for name, counts in self._symbols.items():
                hits += sum(n for v, n in counts[label].items() if pattern.matches((name, v)))
        return hits

    def _multiplied(self, label: Label, row: Row, divide: Callable[..., Any]) -> list[Any]:
        """The lab's product, as its factors in order: the pairs from the right, then the prior."""
        size = self.sizes[label]
        factors = [divide(hits, size) for hits in reversed(self._hits(label, row))]
        factors.append(divide(size, sum(self.sizes.values())))
        return factors

    def _has_measurement(self, row: Row) -> bool:
        return bool(self.measurements) and any(name in self.measurements for name, _ in row)

    def has_every_pair(self, label: Label, row: Row) -> bool:
        """Whether each pair, just as it is, occurs in the class."""
        symbols = self._symbols
        return all([name in symbols and value in symbols[name][label] for name, value in row])  # noqa: C419

    def factors(self, pair: Pair) -> Factors | None:
        if pair[0] in self.measurements:
            return super().factors(pair)
        return {c: Ratio(self._hits(c, [pair])[0], self.sizes[c]) for c in self.classes}

    def terms(self, row: Row) -> list[tuple[Pair, Factors | None]]:
        return [(pair, self.factors(pair)) for pair in row]

    def likelihoods(self, row: Row) -> dict[Label, Any]:
        if self._has_measurement(row):
            return super().likelihoods(row)
        return {c: math.prod(self._multiplied(c, row, quotient)) for c in self.priors()}

    def predict(self, row: Row) -> Label | None:
        classes = [label for label in reversed(self.classes) if self.sizes[label]]
        if self._has_measurement(row) or not classes:
            label = super().classify(row).label
            return next(iter(classes), None) if label is None else label
        factors = [self._multiplied(label, row, operator.truediv) for label in classes]
        products: list[Any] = list(map(math.prod, factors))
        if not _TINY < max(products) < math.inf:
            products = list(map(_scaled_product, factors))
        return classes[products.index(max(products))]

    def classify(self, row: Row) -> Prediction:
        return super().classify(row)._replace(label=self.predict(row))


def _scaled_product(factors: Iterable[float]) -> tuple[float, float]:
    """A product as (exponent, mantissa), rounded as floats are but without their limits."""
    exponent, mantissa = 0, 1.0
    for factor in factors:
        if not factor:
            return -math.inf, 0.0
        mantissa, shift = math.frexp(mantissa * factor)
        exponent += shift
    return exponent, mantissa
