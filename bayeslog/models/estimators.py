"""The rules that turn counts into probabilities.

The formulas are plain arithmetic, so the same lines serve integers, fractions and numpy arrays.
"""

from math import inf
from typing import Any, Literal, NamedTuple

from bayeslog.models.counts import Weight

# Likelihoods whose natural logarithms are this close are a tie, whatever rounding did to them.
TIE = 1e-10
_LEAST_SMOOTHING, _MOST_SMOOTHING = 1e-12, 1e12


class Ratio(NamedTuple):
    """A probability as the data's counts and what smoothing adds: (hits+extra)/(among+extras)."""

    hits: Weight
    among: Weight
    extra: Weight = 0
    extras: Weight = 0

    @property
    def value(self) -> Any:
        return (self.hits + self.extra) / (self.among + self.extras)


class Estimator(NamedTuple):
    """The settings of the one model. Get one from `estimator_named`."""

    name: str
    # Added to every count of a value.
    alpha: Weight = 0
    # Imaginary rows, spread evenly over an attribute's values; used in place of alpha.
    m: Weight = 0
    # Alpha is yet to be chosen, by `validation.tuned`.
    auto: bool = False
    # Added to every count of a class.
    prior_alpha: int = 0
    # Whether a row that lacks an attribute is left out of its counts, stays in the denominator,
    # or has a value of its own.
    missing: Literal["skipped", "counted", "value"] = "skipped"
    # Which values take part. Any other is skipped.
    values: Literal["seen", "declared", "in file", "any"] = "seen"
    numbers: Literal["floored", "widened", "rounded", "symbols"] = "floored"
    # Who wins a tie. The order is the standard one, except for "first declared".
    ties: Literal["last", "first", "first declared"] = "last"
    # Decide as the lab does: by the bare float product, even if it is 0 for every class.
    literal: bool = False

    def prior(self, rows: Weight, total: Weight, classes: int) -> Ratio:
        """P(class), for a class of `rows` rows."""
        return Ratio(rows, total, self.prior_alpha, self.prior_alpha * classes)

    def conditional(self, hits: Weight, known: Weight, rows: Weight, values: Any) -> Ratio:
        """P(value | class), where `known` of the class's `rows` have one of `values` values."""
        among = known if self.missing == "skipped" else rows
        if self.m:
            return Ratio(hits, among, self.m / values, self.m)
        # With nothing to count, all values are equally likely.
        extra = self.alpha or 1 * (among == 0)
        return Ratio(hits, among, extra, extra * values)


ESTIMATORS = {
    estimator.name: estimator
    for estimator in (
        Estimator("plain"),
        Estimator("laplace", alpha=1),
        Estimator("lab", missing="counted", values="any", numbers="symbols", literal=True),
        Estimator(
            "weka",
            alpha=1,
            prior_alpha=1,
            values="declared",
            numbers="rounded",
            ties="first declared",
        ),
        Estimator(
            "sklearn", alpha=1, missing="value", values="in file", numbers="widened", ties="first"
        ),
    )
}
LAB = ESTIMATORS["lab"]


def estimator_named(
    name: str, alpha: float | Literal["auto"] | None = None, m: float | None = None
) -> Estimator:
    """One of ESTIMATORS; `alpha` or `m` varies laplace. A ValueError says what is wrong."""
    if name not in ESTIMATORS:
        raise ValueError(f"there is no estimator {name}; choose from {', '.join(ESTIMATORS)}")
    estimator = ESTIMATORS[name]
    if alpha is None and m is None:
        return estimator
    if name != "laplace":
        raise ValueError(f"alpha and m vary the laplace estimator only, not {name}")
    if alpha is not None and m is not None:
        raise ValueError("alpha and m are two ways to smooth; give only one")
    if alpha == "auto":
        return estimator._replace(auto=True)
    if alpha is not None:
        return estimator._replace(alpha=_smoothing("alpha", alpha))
    return estimator._replace(alpha=0, m=_smoothing("m", m))


def _smoothing(name: str, amount: Any) -> float:
    number = inf if isinstance(amount, str) else float(amount)
    if number != 0 and not _LEAST_SMOOTHING <= number <= _MOST_SMOOTHING:
        raise ValueError(
            f"{name} must be 0 or a number from {_LEAST_SMOOTHING:g} to {_MOST_SMOOTHING:g},"
            f" not {amount}"
        )
    return int(number) if number.is_integer() else number
