"""Sorting lists in the standard order of terms."""

from collections.abc import Sequence
from functools import partial
from itertools import filterfalse, repeat
from math import isnan
from typing import Any

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import (
    Atom,
    Items,
    to_compound,
    to_integer,
    to_items,
    to_natural,
)
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.terms.errors import domain_error, error, expected
from bayeslog.prolog.terms.order import key
from bayeslog.prolog.terms.types import Term, Var, deref, make_list

_DEEPEST_COLUMN = 3

# For each order: whether it descends, and whether it drops items with equal keys.
_ORDERS = {
    "@<": (False, True),
    "@=<": (False, False),
    "@>": (True, True),
    "@>=": (True, False),
    "<": (False, True),
    "=<": (False, False),
    ">": (True, True),
    ">=": (True, False),
}


def sorted_terms(
    items: list[Term], by: list[Term] | None = None, descending: bool = False, unique: bool = False
) -> list[Term]:
    """A stable sort of dereferenced terms, by themselves or by the term beside each in `by`."""
    if len(items) < 2:
        return items
    keys = _keys(items if by is None else by)
    if keys is items:
        return sorted(set(items) if unique else items, reverse=descending)
    if unique:
        # Of items with equal keys the first stays, so it is put in last.
        firsts = dict(zip(reversed(keys), reversed(items), strict=False))
        return [*map(firsts.__getitem__, sorted(firsts, reverse=descending))]
    # A sort asks for the keys once each, and in order.
    return sorted(items, key=partial(next, iter(keys)), reverse=descending)


def _keys(terms: Sequence[Term], depth: int = 0) -> Sequence[Any]:
    """Python values that sort as the terms do. Terms of one shape need no general keys."""
    kinds = {*map(type, terms)}
    if depth and Var in kinds:
        kinds = {*map(type, terms := [*map(deref, terms)])}
    if len(kinds) == 1:
        kind = type(terms[0])
        if kind is int or kind is str or (kind is float and _sort_as_numbers(terms)):
            return terms
        if kind is tuple and depth < _DEEPEST_COLUMN and len({*map(len, terms)}) == 1:
            names, *columns = zip(*terms, strict=False)
            return [*zip(names, *map(_keys, columns, repeat(depth + 1)), strict=False)]
    return [*map(key, terms)]


def _sort_as_numbers(floats: Sequence[float]) -> bool:
    """Whether there is neither a NaN nor a -0.0, each of which has a place of its own."""
    return not any(map(isnan, floats)) and "-0.0" not in map(str, filterfalse(None, floats))


@builtin("sort(+List, -Sorted) is det", iso=True, pure=True)
def sort(m: Machine, items: Items, result: Term) -> bool:
    """Sorted is List in the standard order, without duplicates.

    ?- sort([c, a, b, a], Sorted).
    Sorted = [a, b, c]
    """
    return m.unify(result, make_list(sorted_terms(items, unique=True)))


@builtin("msort(+List, -Sorted) is det", pure=True)
def msort(m: Machine, items: Items, result: Term) -> bool:
    """Sorted is List in the standard order, with its duplicates.

    ?- msort([c, a, b, a], Sorted).
    Sorted = [a, a, b, c]
    """
    return m.unify(result, make_list(sorted_terms(items)))


@builtin("keysort(+Pairs, -Sorted) is det", iso=True, pure=True)
def keysort(m: Machine, pairs: Items, result: Term) -> bool:
    """Sorts `Key-Value` pairs by key. Pairs with equal keys keep their order.

    ?- keysort([b-1, a-2, b-0], Sorted).
    Sorted = [a-2, b-1, b-0]
    """
    keys = []
    for pair in pairs:
        if type(pair) is not tuple or pair[0] != "-" or len(pair) != 3:
            raise expected("pair", pair)
        keys.append(deref(pair[1]) if type(pair[1]) is Var else pair[1])
    return m.unify(result, make_list(sorted_terms(pairs, keys)))


@builtin("sort(+Key, +Order, +List, -Sorted) is det", pure=True)
def sort_on_key(m: Machine, place: Term, order: Atom, items: Items, result: Term) -> bool:
    """Sorts on argument number Key of each item, or on the whole item if Key is 0. The orders
    `@<` and `@>` drop items with equal keys; `@=<` and `@>=` keep them, in their order.

    ?- sort(2, @>=, [a-1, b-3, c-2], Sorted).
    Sorted = [b-3, c-2, a-1]
    """
    path = to_items(place) if type(place) is tuple else [place] if to_natural(place) else []
    if order not in _ORDERS:
        raise domain_error("order", order)
    by = items
    for position in map(to_integer, path):
        by = [_argument(position, term) for term in by]
    return m.unify(result, make_list(sorted_terms(items, by, *_ORDERS[order])))


def _argument(position: int, term: Term) -> Term:
    if not 0 < position < len(to_compound(term)):
        raise error(("existence_error", "argument", position, term))
    return deref(term[position])
