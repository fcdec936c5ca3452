"""How numbers, names and estimators are written in every printout."""

import math
import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeAlias

from bayeslog.models.arithmetic import Weight
from bayeslog.models.estimators import Estimator
from bayeslog.models.factors import Bin, Factor, Normal, Power, Ratio
from bayeslog.models.model import ABSENT
from bayeslog.reports.document import Lines
from bayeslog.reports.text import WIDTH

# Gives the text of a class, an attribute or a value.
Naming: TypeAlias = Callable[[Any], str]

NO_WINNER = "(none)"
FLOORED = "Floored: the class's numbers vary less than the gaps in their column could show."

_RULES = {
    "plain": "count / known, unsmoothed; missing and unseen values are skipped",
    "laplace": "{formula}; priors are unsmoothed; missing and unseen values are skipped",
    "lab": "count / rows of the class, as probs/2 computes",
    "weka": "(count + 1) / (known + declared values); priors are smoothed too",
    "sklearn": "(count + 1) / (rows of the class + values); missing is a value",
}
_NUMBER_RULES = {
    "floored": "a normal density with the class's mean and {variance} variance",
    "widened": "a normal density with the class's mean and population variance, plus 1e-9 of the"
    " largest column variance",
    "rounded": "rounded to the column's mean gap, then the mass of one gap under a normal curve"
    " with the class's mean and population variance",
    "symbols": "each distinct number is a value of its own",
}
_WORD_RULES = {
    "count": "a factor for each word, from its count among all the words of the class",
    "binary": "a factor for each distinct word, which a training text counts only once",
    "bernoulli": "a factor for every known word, from the share of the class's texts that have it,"
    " or that lack it",
}


def plain_name(thing: Hashable) -> str:
    if isinstance(thing, float):
        return repr(float(thing)).removesuffix(".0")
    return "?" if thing is ABSENT else thing if isinstance(thing, Bin) else str(thing)


def condition(attribute: str, value: str) -> str:
    return f"{attribute} {'in' if isinstance(value, Bin) else '='} {value}"


def title(estimator: Estimator) -> str:
    """Such as `laplace (alpha 0.5)`."""
    if estimator.auto:
        return f"{estimator.name} (alpha auto)"
    if estimator.m:
        return f"{estimator.name} (m {amount(estimator.m)})"
    if estimator.name == "laplace" and estimator.alpha != 1:
        return f"{estimator.name} (alpha {amount(estimator.alpha)})"
    return estimator.name


def rule(estimator: Estimator) -> str:
    alpha, m = "alpha" if estimator.auto else amount(estimator.alpha), amount(estimator.m)
    formula = f"(count + {alpha}) / (known + {f'{alpha} * ' * (alpha != '1')}values)"
    if estimator.m:
        formula = f"(count + {m} / values) / (known + {m})"
    symbols = "; numbers are symbols" if estimator.numbers == "symbols" else ""
    text = _RULES[estimator.name].format(formula=formula) + symbols
    if estimator.missing_is_value:
        text = text.replace("missing and unseen", "missing is a value; unseen")
    if estimator.priors:
        given = "uniform" if estimator.priors == "uniform" else "as given"
        text = re.sub("; priors are [^;]*", "", text) + f"; priors are {given}"
    return text


def number_rule(estimator: Estimator) -> str:
    if estimator.bins == "auto":
        return "Numeric columns: cut into bins where the training rows' classes change (MDL)."
    if estimator.bins:
        return f"Numeric columns: the training rows' range is cut into {estimator.bins} equal bins."
    return (
        f"Numeric columns: {_NUMBER_RULES[estimator.numbers].format(variance=estimator.variance)}."
    )


def word_rule(estimator: Estimator) -> str:
    return f"Text ({estimator.words}): {_WORD_RULES[estimator.words]}."


def curve(normal: Normal) -> str:
    floored = " (floored)" * bool(normal.is_floored)
    return f"mean {normal.mean:.6g}, deviation {math.sqrt(normal.variance):.6g}{floored}"


def phrases(opening: str, parts: Sequence[str]) -> Lines:
    """A sentence of parts, broken into lines only between them."""
    lines = [opening]
    for index, part in enumerate(parts, 1):
        if index > 1 and len(lines[-1]) + len(part) + 2 > WIDTH:
            lines.append(" ")
        lines[-1] += f" {part}{'.' if index == len(parts) else ';'}"
    return Lines(lines)


def amount(number: Weight) -> str:
    return str(int(number)) if number == int(number) else f"{float(number):.4g}"


def counts(ratio: Ratio) -> str:
    """The data's own counts, and apart from them what smoothing adds: `(2+1)/(2+2)`."""
    hits, among, extra, extras = map(amount, (*ratio[:2], ratio.extra, ratio.extras))
    if ratio.m and float(extra) != ratio.extra:
        extra = f"{extras}/{ratio.values}"
    return f"({hits}+{extra})/({among}+{extras})" if ratio.extra else f"{hits}/{among}"


def decimal(number: float, places: int = 3) -> str:
    """Fixed decimals, except that a small number never reads as 0."""
    return f"{number:.{places}f}" if not 0 < number < 10**-places else f"{number:.1e}"


def brief(factor: Factor) -> str:
    """A factor as it stands in a product."""
    if isinstance(factor, Power):
        return f"({counts(factor.ratio)})^{amount(factor.times)}"
    return counts(factor) if isinstance(factor, Ratio) else from_log(factor.log, 4)


def worked(ratio: Factor) -> str:
    if not isinstance(ratio, Ratio | Power):
        return brief(ratio)
    return f"{brief(ratio)} = {decimal(float(ratio.value))}"


def from_log(log: float, digits: int = 6) -> str:
    """The number with this natural logarithm, even if no float can hold it."""
    if abs(log) < 700 or log == -math.inf:
        return f"{math.exp(log):.{digits}g}"
    exponent, rest = divmod(log / math.log(10), 1)
    if abs(exponent) > 1e6:
        return f"10^{exponent:.4g}"
    return f"{10**rest:.3g}e{exponent:+.0f}"


def out_of(part: Weight, whole: Weight) -> str:
    return f"{amount(part)} of {amount(whole)} = {part / whole:.1%}"


def some(words: Iterable[str], total: int, most: int = 10) -> str:
    """The first few of `total` words, which need not all be made."""
    shown = [word for _, word in zip(range(most), words, strict=False)]
    return ", ".join(shown) + (f" and {total - len(shown)} more" if total > len(shown) else "")
