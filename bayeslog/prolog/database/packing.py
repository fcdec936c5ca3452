"""Facts that end in a list of `Attribute=Value`, kept without the list's cells and pairs.

Each use builds the list again, so this is only for predicates with many clauses.
"""

from array import array
from typing import Final

from bayeslog.prolog.database.clause import NEVER, Clause
from bayeslog.prolog.terms.types import CONS, NIL, Compound, Term

_FEWEST_PAIRS: Final = 4
_MOST_LAYOUTS: Final = 1000


class PackedFact(Clause):
    __slots__ = ("_packed",)

    def __init__(self, packed: Compound, source: str | None) -> None:
        # The attributes, which many facts share; the head without its list; and the values,
        # in one array if all are floats.
        self._packed = packed
        self.body, self.is_ground_fact, self.source, self.erased_at = "true", True, source, NEVER
        self.uses = 0

    @property
    def head(self) -> Compound:  # type: ignore[override]
        attributes, *rest = self._packed
        if type(rest[-1]) is array:
            rest += rest.pop()
        pairs: Term = NIL
        for attribute in attributes:
            pairs = (CONS, ("=", attribute, rest.pop()), pairs)
        return (*rest, pairs)

    def revived(self) -> Clause:
        return PackedFact(self._packed, self.source)


class Packer:
    def __init__(self) -> None:
        self._layouts: dict[Compound, Compound] = {}

    def packed(self, clause: Clause) -> Clause:
        """The same clause, packed if it has that form."""
        *front, pairs = clause.head
        attributes = []
        while type(pairs) is tuple and len(pairs) == 3 and pairs[0] == CONS:
            _, pair, pairs = pairs
            if (
                type(pair) is not tuple
                or len(pair) != 3
                or pair[0] != "="
                or type(pair[1]) is not str
            ):
                return clause
            attributes.append(pair[1])
            front.append(pair[2])
        if pairs != NIL or len(attributes) < _FEWEST_PAIRS or not clause.is_ground_fact:
            return clause
        if len(self._layouts) == _MOST_LAYOUTS:
            self._layouts.clear()
        values = front[-len(attributes) :]
        if type(values[0]) is float and {*map(type, values)} == {float}:
            front[-len(attributes) :] = [array("d", values)]
        layout = tuple(reversed(attributes))
        return PackedFact((self._layouts.setdefault(layout, layout), *front), clause.source)
