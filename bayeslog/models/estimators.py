"""A model's settings, and the options that choose them at the prompt, in commands and in Python."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple

_LEAST_SMOOTHING, _MOST_SMOOTHING = 1e-12, 1e12


class Estimator(NamedTuple):
    """The rules that turn counts into probabilities. Get one from `estimator_from`."""

    name: str
    # A key of `catalog.MODELS`.
    model: str = "naive"
    # Added to every count of a value.
    alpha: float = 0
    # Imaginary rows, spread evenly over an attribute's values; used in place of alpha.
    m: float = 0
    # Alpha is yet to be chosen, by `validation.tune`.
    auto: bool = False
    # Added to every count of a class.
    prior_alpha: int = 0
    # Whether a missing value is a value of its own, rather than skipped.
    missing_is_value: bool = False
    # Which values take part; any other is skipped. The file includes rows that are held out.
    values: Literal["seen", "declared", "in file", "any"] = "seen"
    numbers: Literal["floored", "widened", "rounded", "symbols"] = "floored"
    # Who wins a tie. The order is the standard one, except for "first declared".
    ties: Literal["last", "first", "first declared"] = "last"

    @property
    def is_lab(self) -> bool:
        return self.model == "lab"

    @property
    def is_smoothed(self) -> bool:
        return bool(self.alpha or self.m)


ESTIMATORS = {
    estimator.name: estimator
    for estimator in (
        Estimator("plain"),
        Estimator("laplace", alpha=1),
        Estimator("lab", model="lab", values="any", numbers="symbols"),
        Estimator(
            "weka",
            alpha=1,
            prior_alpha=1,
            values="declared",
            numbers="rounded",
            ties="first declared",
        ),
        Estimator(
            "sklearn",
            alpha=1,
            missing_is_value=True,
            values="in file",
            numbers="widened",
            ties="first",
        ),
    )
}
LAB = ESTIMATORS["lab"]


class Option(NamedTuple):
    """`name(Value)` at the prompt, `--name VALUE` in a command, and `name=` in the classifier."""

    metavar: str
    help: str
    # Varies an estimator by a value, which may be text. A ValueError says what is wrong with it.
    apply: Callable[[Estimator, Any], Estimator]
    # The estimator that the option selects when none is named.
    implies: str | None = None


def _named(_: Estimator, name: Any) -> Estimator:
    if str(name).lower() not in ESTIMATORS:
        raise ValueError(f"there is no estimator {name}; choose from {', '.join(ESTIMATORS)}")
    return ESTIMATORS[name.lower()]


def _with_alpha(estimator: Estimator, alpha: Any) -> Estimator:
    if alpha == "auto":
        return _laplace(estimator)._replace(auto=True)
    return _laplace(estimator)._replace(alpha=_smoothing("alpha", alpha))


def _with_m(estimator: Estimator, m: Any) -> Estimator:
    return _laplace(estimator)._replace(alpha=0, m=_smoothing("m", m))


def _laplace(estimator: Estimator) -> Estimator:
    if estimator.name != "laplace":
        raise ValueError(f"alpha and m vary the laplace estimator only, not {estimator.name}")
    return estimator


def _smoothing(name: str, amount: Any) -> float:
    try:
        number = float(amount)
    except (TypeError, ValueError, OverflowError):
        number = -1.0
    if number != 0 and not _LEAST_SMOOTHING <= number <= _MOST_SMOOTHING:
        raise ValueError(
            f"{name} must be 0 or a number from {_LEAST_SMOOTHING:g} to {_MOST_SMOOTHING:g},"
            f" not {amount}"
        )
    return int(number) if number.is_integer() else number


# They are applied in this order.
OPTIONS = {
    "estimator": Option("|".join(ESTIMATORS), "the rules that give the probabilities", _named),
    "alpha": Option(
        "A|auto",
        "laplace, adding A to every count; auto picks A by leave-one-out in the training rows",
        _with_alpha,
        implies="laplace",
    ),
    "m": Option("M", "laplace, with the m-estimate of weight M", _with_m, implies="laplace"),
}


def estimator_from(options: Mapping[str, Any], default: Estimator = LAB) -> Estimator:
    """The estimator that the OPTIONS among these choose. None stands for one that is not given."""
    given = {name: options[name] for name in OPTIONS if options.get(name) is not None}
    if {"alpha", "m"} <= given.keys():
        raise ValueError("alpha and m are two ways to smooth; give only one")
    implied = (ESTIMATORS[other] for name in given if (other := OPTIONS[name].implies))
    estimator = next(implied, default)
    for name, value in given.items():
        estimator = OPTIONS[name].apply(estimator, value)
    return estimator
