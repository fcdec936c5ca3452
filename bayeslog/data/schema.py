"""What a data set's columns are, apart from its rows. Imports no numpy, as the prompt uses it."""

import re
from collections.abc import Hashable, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

# Text is split into words. A bag is an attribute that facts repeat, with one word each time.
Kind: TypeAlias = Literal["nominal", "numeric", "text", "bag"]
# An attribute and its value.
Pair: TypeAlias = tuple[Any, Any]
Row: TypeAlias = Sequence[Pair]

_EXACT = re.compile(r"-?(?:[0-9]{1,100}|[0-9]{1,15}(\.[0-9]+))")


class Attribute(NamedTuple):
    """A column. A nominal one has `values`, which may include some that no row has.

    It `is_listed` if its file states them, as an ARFF header does, and they are not just found.
    """

    name: Any
    kind: Kind = "nominal"
    values: tuple[Any, ...] = ()
    is_listed: bool = False


class Schema(NamedTuple):
    attributes: tuple[Attribute, ...]
    target: Attribute


class WordCounts(tuple[tuple[str, float], ...]):
    """A text that is given as its words, each with its count."""


class TypedValue(str):
    """A nominal value that its text alone does not identify, such as the term `pos(1,2)`.

    Plain text stands for the number that prints as just that text, or else for a word. This equals
    only another with the same `identity`, so `'1'` stays apart from `1`.
    """

    identity: Hashable

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TypedValue) and self.identity == other.identity

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.identity)


class Pattern(TypedValue):
    """A value with a variable in it. Only the lab matches it; to other models it is missing."""

    def matches(self, pair: Pair) -> bool:
        raise NotImplementedError


def exact_number(word: str) -> int | float | None:
    """The number that Prolog prints as just this text. `1.50` and `007` are none."""
    if match := _EXACT.fullmatch(word):
        number = float(word) if match[1] else int(word)
        return number if repr(number) == word else None
    return None


def standard_order(value: str) -> tuple[int, float, bool, str]:
    """A sort key that orders plain values as Prolog orders them in facts: numbers first."""
    number = exact_number(value)
    return (1, 0.0, False, value) if number is None else (0, number, type(number) is int, value)
