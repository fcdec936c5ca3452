"""A model's settings, and the options that choose them at the prompt, in commands and in Python."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any, Literal, NamedTuple

from bayeslog.models.decisions import Costs, to_costs, to_share
from bayeslog.models.priors import Priors, to_priors

_LEAST_SMOOTHING, _MOST_SMOOTHING = 1e-12, 1e12
_MOST_BINS = 1000


class Estimator(NamedTuple):
    """The rules that turn counts into probabilities. Get one from `estimator_from`."""

    name: str
    model: Literal["naive", "lab", "tan", "aode"] = "naive"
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
    # "listed" adds to the seen ones those of a column that `is_listed`.
    values: Literal["seen", "listed", "declared", "in file", "any"] = "seen"
    numbers: Literal["floored", "widened", "rounded", "symbols"] = "floored"
    # Who wins a tie. The order is the standard one, except for "first declared".
    ties: Literal["last", "first", "first declared"] = "last"
    variance: Literal["sample", "population"] = "sample"
    # What is counted in a text: each word, each word once, or whether each known word is there.
    words: Literal["count", "binary", "bernoulli"] = "count"
    # None counts them from the rows.
    priors: Priors | None = None
    # Numbers are cut into so many equal widths, or by entropy, rather than taken as `numbers` says.
    bins: int | Literal["auto"] | None = None
    # These three are the options of a `decisions.Decision`.
    positive: str | None = None
    threshold: float | None = None
    costs: Costs | None = None
    # For facts, the attributes that hold text and each row's weight. A `Dataset` knows its own.
    text: tuple[Hashable, ...] = ()
    weight: Hashable | None = None
    # No estimator was named or implied, so a table with text may have another.
    is_default: bool = False

    @property
    def is_lab(self) -> bool:
        return self.model == "lab"

    @property
    def has_pairs(self) -> bool:
        return self.model in ("tan", "aode")

    @property
    def picks_likeliest(self) -> bool:
        return self.threshold is None and self.costs is None

    @property
    def is_smoothed(self) -> bool:
        return bool(self.alpha or self.m)


ESTIMATORS = {
    estimator.name: estimator
    for estimator in (
        Estimator("plain"),
        Estimator("laplace", alpha=1, values="listed"),
        Estimator("lab", model="lab", values="any", numbers="symbols"),
        Estimator(
            "weka",
            alpha=1,
            prior_alpha=1,
            values="declared",
            numbers="rounded",
            ties="first declared",
            variance="population",
        ),
        Estimator(
            "sklearn",
            alpha=1,
            missing_is_value=True,
            values="in file",
            numbers="widened",
            ties="first",
            variance="population",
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
        return _smoothed(estimator, alpha=1)._replace(auto=True)
    return _smoothed(estimator, alpha=_smoothing("alpha", alpha))


def _with_m(estimator: Estimator, m: Any) -> Estimator:
    return _smoothed(estimator, m=_smoothing("m", m))


def _smoothed(estimator: Estimator, alpha: float = 0, m: float = 0) -> Estimator:
    # Unsmoothed, a value that no row has would rule out every class.
    return _laplace(estimator)._replace(alpha=alpha, m=m, values="listed" if alpha or m else "seen")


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


def _with_variance(estimator: Estimator, variance: Any) -> Estimator:
    variance = _one_of("variance", variance, "sample", "population")
    if estimator.numbers != "floored" and variance != "population":
        raise ValueError(f"variance varies plain and laplace only, not {estimator.name}")
    return estimator._replace(variance=variance)


def _with_words(estimator: Estimator, words: Any) -> Estimator:
    words = _one_of("words", words, "count", "binary", "bernoulli")
    if estimator.is_lab and words != "count":
        raise ValueError(f"the lab estimator counts every word; choose another for {words}")
    return estimator._replace(words=words)


def _with_model(estimator: Estimator, model: Any) -> Estimator:
    if (model := _one_of("model", model, "naive", "tan", "aode")) == "naive":
        return estimator
    if estimator.name == "laplace":
        # Pairs are rarer than single values, so adding 1 to each count would swamp them.
        estimator = _smoothed(estimator, alpha=0.5) if model == "tan" else _smoothed(estimator, m=1)
    elif estimator.name != "plain":
        raise ValueError(f"{model} takes the estimator laplace or plain, not {estimator.name}")
    return estimator._replace(model=model, bins="auto")


def _with_unknown(estimator: Estimator, unknown: Any) -> Estimator:
    is_value = _one_of("unknown", unknown, "skip", "value") == "value"
    if is_value == estimator.missing_is_value:
        return estimator
    if (estimator := _beyond_the_lab(estimator, "unknown")).name not in ("plain", "laplace"):
        raise ValueError(f"unknown varies plain and laplace only, not {estimator.name}")
    return estimator._replace(missing_is_value=is_value)


def _with_bins(estimator: Estimator, bins: Any) -> Estimator:
    text = str(bins).lower()
    if text != "auto" and not (text.isdecimal() and len(text) < 9 and 2 <= int(text) <= _MOST_BINS):
        raise ValueError(f"bins is auto or a whole number from 2 to {_MOST_BINS}, not {bins}")
    return _beyond_the_lab(estimator, "bins")._replace(bins="auto" if text == "auto" else int(text))


def _with_threshold(estimator: Estimator, threshold: Any) -> Estimator:
    share = to_share("threshold", threshold)
    return _beyond_the_lab(estimator, "threshold")._replace(threshold=share)


def _with_cost(estimator: Estimator, costs: Any) -> Estimator:
    if estimator.threshold is not None:
        raise ValueError("threshold and cost are two ways to choose a class; give only one")
    return _beyond_the_lab(estimator, "cost")._replace(costs=to_costs(costs))


def _beyond_the_lab(estimator: Estimator, option: str) -> Estimator:
    """Where the lab's rules are only the default, plain stands in: it has the same fractions."""
    if estimator.numbers == "symbols":
        raise ValueError(f"the lab estimator takes no {option}; plain has the same fractions")
    if estimator.is_lab:
        return estimator._replace(name="plain", model="naive", values="seen")
    return estimator


def _one_of(name: str, value: Any, *choices: str) -> Any:
    if str(value).lower() not in choices:
        raise ValueError(f"{name} is {', '.join(choices[:-1])} or {choices[-1]}, not {value}")
    return value.lower()


# They are applied in this order.
OPTIONS = {
    "estimator": Option("|".join(ESTIMATORS), "the rules that give the probabilities", _named),
    "model": Option(
        "naive|tan|aode",
        "tan and aode let each attribute depend on another, and imply bins auto and"
        " alpha 0.5 (tan) or m 1 (aode)",
        _with_model,
    ),
    "alpha": Option(
        "A|auto",
        "laplace, adding A to every count; auto picks A by leave-one-out in the training rows",
        _with_alpha,
        implies="laplace",
    ),
    "m": Option("M", "laplace, with the m-estimate of weight M", _with_m, implies="laplace"),
    "priors": Option(
        "uniform|CLASS=P,...",
        "these priors, rather than each class's share of the rows",
        lambda estimator, priors: estimator._replace(priors=to_priors(priors)),
    ),
    "variance": Option(
        "sample|population",
        "whether a measurement's squared deviations are divided by n - 1 (the default) or by n",
        _with_variance,
    ),
    "words": Option(
        "count|binary|bernoulli",
        "in a text, count every word (the default), each word once, or each absent word too",
        _with_words,
        implies="laplace",
    ),
    "unknown": Option(
        "skip|value",
        "whether a missing category is skipped, or counted as a value of its own",
        _with_unknown,
    ),
    "bins": Option(
        "N|auto",
        "cut each measurement into N equal widths, or where the classes change (Fayyad and Irani)",
        _with_bins,
    ),
    "positive": Option(
        "CLASS",
        "the class that a threshold and the ROC curve are for; of two, the last by default",
        lambda estimator, label: estimator._replace(positive=str(label)),
    ),
    "threshold": Option(
        "P", "predict the positive class when its probability is at least P", _with_threshold
    ),
    "cost": Option(
        "CLASS=C,...",
        "predict the class of least expected cost: missing CLASS costs C, and other errors 1;"
        " ACTUAL:PREDICTED=C prices one kind of error",
        _with_cost,
    ),
}


def estimator_from(options: Mapping[str, Any], default: Estimator = LAB) -> Estimator:
    """The estimator that the OPTIONS among these choose. None stands for one that is not given."""
    given = {name: options[name] for name in OPTIONS if options.get(name) is not None}
    if {"alpha", "m"} <= given.keys():
        raise ValueError("alpha and m are two ways to smooth; give only one")
    implied = (ESTIMATORS[other] for name in given if (other := OPTIONS[name].implies))
    if str(given.get("model", "naive")).lower() != "naive":
        default = ESTIMATORS["laplace"]
    estimator = next(implied, default)
    for name, value in given.items():
        estimator = OPTIONS[name].apply(estimator, value)
    return estimator
