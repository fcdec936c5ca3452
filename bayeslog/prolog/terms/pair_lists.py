"""A list of `attribute=value` as its attributes and its values, which is how data is kept."""

from collections.abc import Sequence
from itertools import repeat
from typing import NamedTuple

from bayeslog.prolog.terms.types import CONS, NIL, Compound, Term


class SplitFact(NamedTuple):
    """A ground fact that ends in such a list. `front` is its name and its other arguments."""

    front: Compound
    attributes: Sequence[str]
    values: Sequence[Term]

    def joined(self) -> Compound:
        return (*self.front, join_pairs(self.attributes, self.values))


def join_pairs(attributes: Sequence[str], values: Sequence[Term]) -> Term:
    pairs: Term = NIL
    for pair in zip(repeat("="), reversed(attributes), reversed(values)):
        pairs = (CONS, pair, pairs)
    return pairs


def split_pairs(term: Term) -> tuple[list[str], list[Term]] | None:
    """The attributes and values of a proper list of `Atom=Value`, or else None.

    For speed it follows no variable, bound or not. One may be a value, and elsewhere gives None.
    """
    attributes, values = [], []
    try:
        while type(term) is tuple:
            cell, pair, term = term
            if type(pair) is not tuple:
                return None
            sign, attribute, value = pair
            if cell != CONS or sign != "=" or type(attribute) is not str:
                return None
            attributes.append(attribute)
            values.append(value)
    except ValueError:  # A compound had some other number of arguments.
        return None
    return (attributes, values) if term == NIL else None
