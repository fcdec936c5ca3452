"""Terms as the hashable classes, attributes and values that `Counts` takes."""

from collections.abc import Hashable

from bayeslog.models.counts import Pair
from bayeslog.prolog.syntax.operators import Operators
from bayeslog.prolog.syntax.writer import format_term
from bayeslog.prolog.terms.order import Key, key, variant_key
from bayeslog.prolog.terms.traverse import copy, is_ground
from bayeslog.prolog.terms.types import Term, deref, is_compound, split_list


class Symbol:
    """A term other than an atom or integer. Those stand for themselves."""

    __slots__ = ("_key", "is_open", "term")

    def __init__(self, term: Term) -> None:
        self.term = copy(term)
        self.is_open = not is_ground(self.term)
        self._key = variant_key(self.term)

    def __eq__(self, other: object) -> bool:
        return type(other) is Symbol and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __float__(self) -> float:
        return float(self.term)

    def __str__(self) -> str:
        return format_term(self.term, Operators(), quoted=True)


# The attribute of an item that is not `Attribute=Value` with a known attribute.
WHOLE_ITEM = Symbol(("item", "item"))


def symbol_of(term: Term) -> Hashable:
    term = deref(term)
    return term if type(term) is str or type(term) is int else Symbol(term)


def term_of(symbol: Hashable) -> Term:
    return symbol.term if type(symbol) is Symbol else symbol


def standard_order(symbol: Hashable) -> Key:
    return key(term_of(symbol))


def pair_of(item: Term) -> Pair:
    if is_compound(item, "=", 2) and is_ground(item[1]):
        return symbol_of(item[1]), symbol_of(item[2])
    return WHOLE_ITEM, Symbol(item)


def item_of(pair: Pair) -> Term:
    return term_of(pair[1]) if pair[0] is WHOLE_ITEM else ("=", term_of(pair[0]), term_of(pair[1]))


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
    return pairs_of(split_list(attributes)[0])


def is_open(pair: Pair) -> bool:
    """Whether the pair has a variable, so that it matches by unification and not by equality."""
    return type(pair[1]) is Symbol and pair[1].is_open
