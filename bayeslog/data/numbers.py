"""Numbers as people write them: decimal commas, grouped thousands, currency and per cent."""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np

from bayeslog.data.dataset import Nominal, Numeric

MARKS = (".", ",")
_SPACES = " \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}"
_MINUS = "\N{MINUS SIGN}"


def _pattern(mark: str, grouping: str) -> re.Pattern[str]:
    gap = f"[{grouping}'\N{RIGHT SINGLE QUOTATION MARK}{_SPACES}]"
    whole = rf"[1-9][0-9]{{0,2}}(?:{gap}[0-9]{{3}})+|[0-9]+"
    return re.compile(
        rf"(?P<sign>[-+{_MINUS}]?)(?:[$€£¥][{_SPACES}]?)?"
        rf"(?=[{mark}]?[0-9])(?P<whole>{whole})?(?:[{mark}](?P<fraction>[0-9]+|(?<=\.)))?"
        rf"(?P<exponent>[eE][-+]?[0-9]+)?(?:[{_SPACES}]?[%$€£¥])?"
    )


_NUMBER = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_WITH_UNIT = re.compile(r"\S{0,30}[0-9]\s?((?:[^\W\d]|°)[^\s\d]{0,9})")
_NOT_PLAIN = re.compile(r"[^-+0-9.eE\n]")


def parse_number(word: str, mark: str = ".") -> float | None:
    """The finite number that `word` spells when `mark` is the decimal mark, if any."""
    match = _NUMBER[mark].fullmatch(word)
    if not match:
        return None
    sign, whole, fraction, exponent = match.groups("")
    digits = whole if whole.isdigit() else "".join(filter(str.isdigit, whole))
    number = float(f"{sign.replace(_MINUS, '-')}{digits}.{fraction}{exponent}")
    return number if math.isfinite(number) else None


def is_number(word: str) -> bool:
    """Whether `word` is a number under either decimal mark."""
    return any(parse_number(word, mark) is not None for mark in MARKS)


def parse_numbers(words: Sequence[str], mark: str) -> list[float] | None:
    """The numbers that `words` spell, if they all do."""
    if mark == "." and not _NOT_PLAIN.search("\n".join(words)):
        with suppress(ValueError):  # Twenty times as fast, for the usual spelling.
            plain = list(map(float, words))
            return plain if all(map(math.isfinite, plain)) else None
    numbers = []
    for word in words:
        if (number := parse_number(word, mark)) is None:
            return None
        numbers.append(number)
    return numbers


def without_unit(words: Sequence[str]) -> Sequence[str]:
    """The words without the unit, such as ` kg` or `°C`, that all of them end in."""
    match = _WITH_UNIT.fullmatch(words[0]) if words else None
    if not match or not all(word.endswith(match[1]) for word in words):
        return words
    return [word.removesuffix(match[1]).rstrip() for word in words]


def evident_mark(words: Iterable[str]) -> str | None:
    """The decimal mark that the first of `words` to be a number in only one way shows."""
    for word in words:
        if "." in word or "," in word:
            marks = [mark for mark in MARKS if parse_number(word, mark) is not None]
            if len(marks) == 1:
                return marks[0]
    return None


def measured(column: Nominal, numbers: Sequence[float]) -> Numeric:
    """The column with `numbers` in place of its values."""
    return Numeric(column.name, np.array([*numbers, math.nan])[column.codes])
