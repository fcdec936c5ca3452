"""Priors that the user gives, in place of the classes' shares of the rows."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, TypeAlias

from bayeslog.files import InputError
from bayeslog.models.factors import Ratio

# "uniform", or each class's text with the numerator and denominator of its prior.
Priors: TypeAlias = Literal["uniform"] | tuple[tuple[str, int, int], ...]

# Priors such as 0.33 three times are taken as rounded, and scaled to add up to 1.
_ROUNDING = 0.011
_FORM = "priors are uniform, or each class with its probability, as in yes=0.3,no=0.7"


def to_priors(given: Any) -> Priors:
    """From "uniform", text such as `yes=0.3,no=7/10`, or a mapping. Raises ValueError."""
    if isinstance(given, Mapping):
        pairs = [(str(label), str(share).strip()) for label, share in given.items()]
    elif not isinstance(given, str):
        raise ValueError(_FORM)
    elif given.lower() == "uniform":
        return "uniform"
    else:
        items = (item.rpartition("=") for item in given.split(","))
        pairs = [(label.strip(), share.strip()) for label, _, share in items]
    if not pairs or not all(label for label, _ in pairs):
        raise ValueError(_FORM)
    shares = {label: _probability(label, text) for label, text in pairs}
    if len(shares) < len(pairs):
        raise ValueError("the priors name a class twice")
    if abs((total := sum(shares.values())) - 1) > _ROUNDING:
        raise ValueError(f"the priors add up to {float(total):g}, not 1")
    scaled = {label: share / total for label, share in shares.items()}
    return tuple((label, share.numerator, share.denominator) for label, share in scaled.items())


def _probability(label: str, text: str) -> Any:
    from fractions import Fraction

    try:
        share = Fraction(text if "/" in text else repr(float(text.removesuffix("%"))))
    except (ValueError, ZeroDivisionError):
        share = Fraction(-1)
    if not 0 <= (share := share / 100 if text.endswith("%") else share) <= 1:
        raise ValueError(f"the prior of {label} must be a number from 0 to 1, not {text}")
    return share


def check_priors(priors: Priors | None, labels: Sequence[str]) -> None:
    """Refuse priors that are not for just these classes. A fold may lack some; a table may not."""
    if not isinstance(priors, tuple):
        return
    known = {label.casefold() for label in given_priors(priors, labels)}
    for text, share, _ in priors:
        if share and text.casefold() not in known:
            raise InputError(
                f"there is a prior for {text}, but no row has that class; "
                f"share it among {', '.join(labels)}"
            )


def given_priors(priors: Priors, labels: Iterable[Any]) -> dict[Any, Ratio]:
    """The prior of each of the classes that have rows."""
    labels = list(labels)
    if priors == "uniform":
        return dict.fromkeys(labels, Ratio(1, len(labels)))
    ratios = {text: Ratio(top, bottom) for text, top, bottom in priors}
    loosely = {text.casefold(): ratio for text, ratio in ratios.items()}
    found = {c: ratios.get(str(c)) or loosely.get(str(c).casefold()) for c in labels}
    for label, ratio in found.items():
        if ratio is None:
            raise InputError(
                f"the priors are for {', '.join(ratios)}, but not for the class {label}"
            )
    return {label: ratio for label, ratio in found.items() if ratio}
