"""Terms as the hashable classes, attributes and values that models take."""

import math
from collections.abc import Callable, Hashable, Sequence
from itertools import repeat
from typing import Any, Self

from bayeslog.data.schema import Pair, Pattern, TypedValue, exact_number
from bayeslog.prolog.syntax.operators import Operators
from bayeslog.prolog.syntax.writer import format_term
from bayeslog.prolog.terms.order import Key, key, variant_key
from bayeslog.prolog.terms.pair_lists import split_pairs
from bayeslog.prolog.terms.traverse import copy, is_ground
from bayeslog.prolog.terms.types import PrologString, Term, Var, deref, is_compound, split_list
from bayeslog.prolog.terms.unify import can_unify

LARGEST_EXACT_WHOLE = 2**53
_OPERATORS = Operators()
_OWN_SYMBOLS = frozenset({str, int})
# The values and attributes that were last paired, and their pairs. The lab's loop asks three times.
_latest: tuple[Sequence[Term], Sequence[str], list[Pair]] = ((), (), [])


class Symbol:
    """A term other than an atom or integer. Those stand for themselves."""

    __slots__ = ("_key", "term")

    def __init__(self, term: Term) -> None:
        self.term: Term = term if type(term) is float else copy(term)
        self._key = term.hex() if type(term) is float else variant_key(self.term)

    def __eq__(self, other: object) -> bool:
        return type(other) is Symbol and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __float__(self) -> float:
        return float(self.term)

    def __str__(self) -> str:
        return written(self.term)


# The attribute of an item that is not `Attribute=Value` with a known attribute.
WHOLE_ITEM = Symbol(("item", "item"))


def symbol_of(term: Term) -> Hashable:
    term = deref(term)
    return term if type(term) is str or type(term) is int else Symbol(term)


def term_of(symbol: Any) -> Term:
    return getattr(symbol, "term", symbol)


def standard_order(symbol: Hashable) -> Key:
    return key(term_of(symbol))


def written(term: Term) -> str:
    return format_term(term, _OPERATORS, quoted=True)


class OpenValue(Pattern):
    """The value of an `item` that has a variable. `to_term` gives the terms of other values."""

    item: Term
    term: Term
    to_term: Callable[[Any], Term]

    @classmethod
    def of(cls, item: Term, is_pair: bool, to_term: Callable[[Any], Term] = term_of) -> Self:
        item = copy(item)
        term = deref(item[2]) if is_pair else item
        value = cls("_" if type(term) is Var else written(term))
        value.item, value.term, value.to_term = item, term, to_term
        value.identity = variant_key(item)
        return value

    def matches(self, pair: Pair) -> bool:
        return can_unify(copy(self.item), item_of(pair, self.to_term))


def pair_of(item: Term) -> Pair:
    is_pair = is_compound(item, "=", 2) and (type(item[1]) is str or is_ground(item[1]))
    name, value = (symbol_of(item[1]), deref(item[2])) if is_pair else (WHOLE_ITEM, item)
    if type(value) in (tuple, Var) and not is_ground(value):
        return name, OpenValue.of(item, is_pair)
    return name, symbol_of(value)


def item_of(pair: Pair, to_term: Callable[[Any], Term] = term_of) -> Term:
    name, value = pair
    if isinstance(value, OpenValue):
        return value.item
    return to_term(value) if name is WHOLE_ITEM else ("=", to_term(name), to_term(value))


def pairs_of(items: list[Term]) -> list[Pair]:
    """The pairs of dereferenced items. The usual `atom=atom` takes a short cut."""
    return [
        item[1:]
        if type(item) is tuple
        and len(item) == 3
        and item[0] == "="
        and type(item[1]) is str
        and type(item[2]) in (str, int)
        else pair_of(item)
        for item in items
    ]


def row_of(attributes: Term) -> list[Pair]:
    """The pairs of a list."""
    if pairs := split_pairs(attributes):
        return paired(*pairs)
    return pairs_of(split_list(attributes)[0])


def paired(attributes: Sequence[str], values: Sequence[Term]) -> list[Pair]:
    """The pairs of a list that has been split. They may be shared, and must not be changed."""
    global _latest
    known_values, known_attributes, row = _latest
    if values is known_values and attributes == known_attributes:
        return row
    kinds = {*map(type, values)}
    if tuple in kinds or Var in kinds:
        return [*map(pair_of, zip(repeat("="), attributes, values))]
    symbols = values if kinds <= _OWN_SYMBOLS else map(symbol_of, values)
    row = [*zip(attributes, symbols)]  # noqa: B905 (a keyword would slow the lab's loop)
    _latest = tuple(values), tuple(attributes), row
    return row


def is_open(pair: Pair) -> bool:
    """Whether the pair has a variable, so that it matches by unification and not by equality."""
    return type(pair[1]) is OpenValue


def number_of(symbol: Any) -> float | None:
    """A value as a measurement, if it is a number that a float holds exactly."""
    term = term_of(symbol)
    if type(term) is int:
        return float(term) if abs(term) <= LARGEST_EXACT_WHOLE else None
    return term if type(term) is float and math.isfinite(term) else None


def number_term(number: float) -> int | float:
    """A measurement as people write it in a fact: `85`, so that `temperature=85` matches."""
    return int(number) if number.is_integer() and abs(number) < LARGEST_EXACT_WHOLE else number


class TermValue(TypedValue):
    """A data set's value that stands for a term which its text would not give back."""

    term: Term

    @classmethod
    def of(cls, symbol: Hashable, text: str) -> Self:
        value = cls(text)
        value.identity, value.term = symbol, term_of(symbol)
        return value


def value_of(symbol: Hashable) -> str:
    """A symbol as a data set's value, from which `value_term` gives the very same term."""
    term = term_of(symbol)
    if type(term) is str:
        return term if exact_number(term) is None else TermValue.of(symbol, term)
    if number_of(term) is not None and exact_number(text := repr(term)) is not None:
        return text
    return TermValue.of(symbol, term.text if type(term) is PrologString else written(term))


def value_term(value: Any) -> Term:
    """The term of a data set's value. Plain text is an atom, unless a number prints as just it."""
    if type(value) is str:
        return value if (number := exact_number(value)) is None else number
    return number_term(value) if type(value) is float else term_of(value)


def value_order(value: str) -> Key:
    return key(value_term(value))
