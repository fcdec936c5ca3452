"""A list of `attribute=value` as its attributes and its values, which is how data is kept."""

from collections.abc import Sequence
from itertools import repeat
from typing import NamedTuple, TypeAlias

from bayeslog.prolog.terms.sharing import edits
from bayeslog.prolog.terms.types import CONS, NIL, Compound, Term

Split: TypeAlias = tuple[tuple[str, ...], Compound]

# The list that was last joined or split, setarg/3's count of edits then, and its parts. A row that
# is retracted, classified and asserted again is so walked only once.
_latest: tuple[Term, int, Split] = (NIL, 0, ((), ()))


class SplitFact(NamedTuple):
    """A fact that ends in such a list. `front` is its name and its other arguments.

    A value may be a variable, and all else is ground.
    """

    front: Compound
    attributes: Sequence[str]
    values: Sequence[Term]

    def joined(self) -> Compound:
        return (*self.front, join_pairs(self.attributes, self.values))


def join_pairs(attributes: Sequence[str], values: Sequence[Term]) -> Term:
    global _latest
    pairs: Term = NIL
    for pair in zip(repeat("="), reversed(attributes), reversed(values)):
        pairs = (CONS, pair, pairs)
    _latest = pairs, edits.count, (tuple(attributes), tuple(values))
    return pairs


def split_pairs(term: Term) -> Split | None:
    """The attributes and values of a proper list of `Atom=Value`, or else None.

    For speed it follows no variable, bound or not. One may be a value, and elsewhere gives None.
    """
    global _latest
    whole, count, split = _latest
    if term is whole and count == edits.count:
        return split
    whole, attributes, values = term, [], []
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
    if term != NIL:
        return None
    split = tuple(attributes), tuple(values)
    _latest = whole, edits.count, split
    return split
