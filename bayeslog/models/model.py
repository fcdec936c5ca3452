"""Scoring one row at a time, straight from the counts."""

import math
from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple, TypeAlias

from bayeslog.models.counts import ABSENT, Column, Counts, Label, Pair, Row, Weight
from bayeslog.models.estimators import LAB, TIE, Estimator, Ratio
from bayeslog.models.normal import Bell, Bells

# A product below this may have lost digits to underflow.
_TINY = 1e-280


class Density(NamedTuple):
    """The factor of a number: the logarithm of its height under a class's curve."""

    log: float
    bell: Bell


Factor: TypeAlias = Ratio | Density


class Prediction(NamedTuple):
    """`label` is None when no class won; the lab's estimator names its last class even then.

    `tied` holds the classes that share first place, if several do. With `all_zero`, every class
    has likelihood 0, and so do the `probabilities`.
    """

    label: Label | None
    probabilities: dict[Label, float]
    tied: tuple[Label, ...]
    all_zero: bool


def quotient(count: Weight, total: Weight) -> Weight:
    """Prolog's division: an integer if it is exact."""
    return count / total if count % total else count // total


def log_of(factor: Factor) -> float:
    if isinstance(factor, Density):
        return factor.log
    return math.log(value) if (value := factor.value) else -math.inf


class Model:
    """A live view of `counts` under an estimator: make it once, then add and remove rows freely.

    `order` is a sort key for classes, which decides ties; without it they stay in the order of the
    counts. Attributes in `bells` (see `normal.fit_bells`) are numeric, and the rest are symbols.
    """

    def __init__(
        self,
        counts: Counts,
        estimator: Estimator = LAB,
        order: Callable[[Any], Any] | None = None,
        bells: Bells | None = None,
    ) -> None:
        if estimator.auto:
            raise ValueError("alpha auto needs the rows: choose it with validation.tuned first")
        self.counts = counts
        self.estimator = estimator
        self.order = order
        self.bells = bells or {}
        self._unsorted: list[Label] = []
        self._classes: list[Label] = []

    @property
    def classes(self) -> list[Label]:
        """The classes, in order."""
        if (labels := list(self.counts.rows)) != self._unsorted:
            self._unsorted = labels
            self._classes = labels
            if self.order and self.estimator.ties != "first declared":
                self._classes = sorted(labels, key=self.order)
        return self._classes

    def priors(self) -> dict[Label, Ratio]:
        """The prior of each class that can be predicted, in order."""
        rows, total = self.counts.rows, self.counts.total
        priors = ((c, self.estimator.prior(rows[c], total, len(rows))) for c in self.classes)
        return {label: prior for label, prior in priors if prior.hits + prior.extra}

    def factors(self, pair: Pair) -> dict[Label, Factor] | None:
        """P(pair | class) for each class, or None if the estimator skips this pair."""
        attribute, value = pair
        if attribute in self.bells:
            number: Any = value
            bells = self.bells[attribute].items()
            return {c: Density(bell.log_factor(float(number)), bell) for c, bell in bells} or None
        rows, conditional = self.counts.rows, self.estimator.conditional
        if self.estimator.values == "any":
            pairs = self.counts.pairs
            return {c: conditional(pairs[c].get(pair, 0), n, n, 1) for c, n in rows.items()}
        column = self.counts.columns.get(attribute) or Column()
        unseen = self._unseen_values(attribute, column)
        if value not in column.cells and value not in unseen:
            return None
        values, known = len(column.cells) + len(unseen), column.known
        hits = column.cells.get(value, {})
        if value is ABSENT and self.estimator.missing == "value":
            hits = {c: max(n - known.get(c, 0), 0) for c, n in rows.items()}
        return {c: conditional(hits.get(c, 0), known.get(c, 0), n, values) for c, n in rows.items()}

    def completed(self, row: Row) -> Row:
        """The row, and a pair for each attribute that it lacks if lacking it counts as a value."""
        if self.estimator.missing != "value":
            return row
        given = {attribute for attribute, _ in row} | self.bells.keys()
        attributes = dict.fromkeys([*self.counts.columns, *self.counts.declared_values])
        lacking = [(attribute, ABSENT) for attribute in attributes if attribute not in given]
        return [*row, *filter(self.factors, lacking)]

    def likelihoods(self, row: Row) -> dict[Label, Weight]:
        """Each class's product of factors, from the right, times its prior. It may underflow.

        With the lab's estimator this is probs/2, integers included.
        """
        if not self.estimator.literal:
            return {c: math.exp(min(log, 709)) for c, log in self.log_likelihoods(row).items()}
        return {c: math.prod(self._lab_factors(c, row)) for c in self.priors()}

    def log_likelihoods(self, row: Row) -> dict[Label, float]:
        logs = {label: log_of(prior) for label, prior in self.priors().items()}
        for factors in filter(None, map(self.factors, self.completed(row))):
            for label in logs:
                logs[label] += log_of(factors[label])
        return logs

    def predict(self, row: Row) -> Label | None:
        """The winning class, as in `Prediction.label`. This is the quick way to get only that."""
        if not self.estimator.literal:
            return self.classify(row).label
        rows, pairs = self.counts.rows, self.counts.pairs
        total = sum(rows.values())
        backwards = row[::-1]
        winner, best = None, 0.0
        for label in self.classes:
            if size := rows[label]:
                count = pairs[label].get
                product = 1.0
                for pair in backwards:
                    product *= count(pair, 0) / size
                product *= size / total
                if product >= best:
                    winner, best = label, product
        if _TINY < best < math.inf:
            return winner
        return max(
            reversed(self.priors()),
            key=lambda label: _scaled_product(self._lab_factors(label, row)),
            default=None,
        )

    def classify(self, row: Row) -> Prediction:
        logs = self.log_likelihoods(row)
        top = max(logs.values(), default=-math.inf)
        probabilities = dict.fromkeys(self.classes, 0.0)
        leaders: tuple[Label, ...] = ()
        if top > -math.inf:
            leaders = tuple(label for label, log in logs.items() if log >= top - TIE)
            shares = {label: math.exp(log - top) for label, log in logs.items()}
            total = sum(shares.values())
            probabilities |= {label: share / total for label, share in shares.items()}
        if self.estimator.literal:
            label = self.predict(row)
        else:
            label = leaders[-1 if self.estimator.ties == "last" else 0] if leaders else None
        return Prediction(label, probabilities, leaders if len(leaders) > 1 else (), not leaders)

    def _lab_factors(self, label: Label, row: Row) -> list[Weight]:
        """What the lab multiplies, in its order."""
        size, count = self.counts.rows[label], self.counts.pairs[label].get
        factors = [quotient(count(pair, 0), size) for pair in reversed(row)]
        return [*factors, quotient(size, self.counts.total)]

    def _unseen_values(self, attribute: Hashable, column: Column) -> set[Hashable]:
        """The values that take part although no row has them as a pair."""
        if self.estimator.values == "seen":
            return set()
        declared = self.counts.declared_values.get(attribute, ())
        unseen = {value for value in declared if value not in column.cells}
        if self.estimator.missing == "value" and any(
            column.known.get(label, 0) < rows * (1 - TIE)
            for label, rows in self.counts.rows.items()
        ):
            unseen.add(ABSENT)
        return unseen


def _scaled_product(factors: Iterable[Weight]) -> tuple[float, float]:
    """A product as (exponent, mantissa), rounded as floats are but without their limits."""
    exponent, mantissa = 0, 1.0
    for factor in factors:
        if not factor:
            return -math.inf, 0.0
        mantissa, shift = math.frexp(mantissa * factor)
        exponent += shift
    return exponent, mantissa
