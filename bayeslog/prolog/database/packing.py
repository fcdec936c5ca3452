"""Facts that end in a list of `attribute=value`, kept without the list's cells and pairs.

Each use builds the list again, so only a predicate with much data keeps its facts like this.
"""

import marshal
from collections.abc import Sequence
from functools import lru_cache
from typing import Final

from bayeslog.prolog.database.clause import NEVER, Clause
from bayeslog.prolog.database.declarations import Indicator
from bayeslog.prolog.terms.pair_lists import SplitFact, join_pairs, split_pairs
from bayeslog.prolog.terms.types import CONS, Compound, PrologString, Term, Var, deref

# Facts are packed once their predicate has this many clauses, or this many pairs.
_MANY_CLAUSES: Final = 5000
_MANY_PAIRS: Final = 50_000
_ATOMIC: Final = frozenset({str, int, float, PrologString})
_MARSHALLED: Final = frozenset({str, int, float})
# Later formats look for objects that occur twice.
_QUICKEST_FORMAT: Final = 2


class PackedFact(Clause):
    __slots__ = ("_values", "attributes", "front")

    def __init__(self, fact: SplitFact, source: str | None = None) -> None:
        self.front, attributes, values = fact
        self.attributes = _shared(tuple(attributes))
        # A number is an object of its own, four times the size of its bytes. Atoms are shared.
        kinds = {*map(type, values)}
        if (float in kinds or int in kinds) and kinds <= _MARSHALLED:
            self._values: bytes | Compound = marshal.dumps(tuple(values), _QUICKEST_FORMAT)
        else:
            self._values = tuple(values)
        self.body, self.is_ground_fact, self.source = "true", Var not in kinds, source
        self.erased_at, self.uses, self.code, self.matcher = NEVER, 0, None, None

    @property
    def values(self) -> Sequence[Term]:
        return marshal.loads(self._values) if type(self._values) is bytes else self._values

    @property
    def head(self) -> Compound:  # type: ignore[override]
        return (*self.front, join_pairs(self.attributes, self.values))

    @property
    def key(self) -> Indicator:
        return self.front[0], len(self.front)

    def split(self) -> SplitFact:
        return SplitFact(self.front, self.attributes, self.values)


def packed_copy(term: Term) -> PackedFact | None:
    """A dereferenced fact of this form that holds only constants. It is quicker than `copy`."""
    if type(term) is not tuple or type(last := deref(term[-1])) is not tuple or last[0] != CONS:
        return None
    if term[0] not in (":", ":-") and (pairs := split_pairs(last)):
        front = (*map(deref, term[:-1]),)
        if _ATOMIC.issuperset(map(type, (*front, *pairs[1]))):
            return PackedFact(SplitFact(front, *pairs))
    return None


def as_kept(clause: Clause, others: int) -> Clause:
    """The clause in the form that suits a predicate with so many others."""
    if type(clause) is PackedFact:
        if others < _MANY_CLAUSES and others * len(clause.attributes) < _MANY_PAIRS:
            return Clause(clause.head, "true", clause.is_ground_fact, clause.source)
    elif others >= _MANY_CLAUSES and clause.is_ground_fact:
        last = clause.head[-1]
        if type(last) is tuple and last[0] == CONS and (pairs := split_pairs(last)):
            return PackedFact(SplitFact(clause.head[:-1], *pairs), clause.source)
    return clause


@lru_cache(maxsize=1000)
def _shared(attributes: tuple[str, ...]) -> tuple[str, ...]:
    """The one tuple that the facts with these attributes hold."""
    return attributes
