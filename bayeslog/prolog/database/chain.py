"""An ordered run of clauses that can change while it is being read, with indexes made on demand."""

from collections.abc import Hashable, Iterator
from itertools import islice
from typing import Any, Final, TypeAlias

from bayeslog.prolog.database.clause import NEVER, Clause
from bayeslog.prolog.terms.types import Term, Var

# Argument numbers from the head down, as the digits of one number, with PLACE_BITS bits for each.
Place: TypeAlias = int
# The clauses that an index has for one key. A few are a tuple, which each change replaces.
Bucket: TypeAlias = "tuple[Clause, ...] | Chain"

PLACE_BITS: Final = 10
_FEW: Final = 8


class Chain:
    """Clauses in order. A slot of `items` is written once, so a reader needs no copy.

    An erased clause stays in place until half are erased. Then `items` is replaced, and earlier
    readers keep the old list.
    """

    __slots__ = ("_unindexed", "erased", "first", "indexes", "items", "jumps", "size")

    def __init__(self, clauses: list[Clause]) -> None:
        self.indexes: dict[Place, Index] = {}
        # The places at which an index would be too large.
        self._unindexed: tuple[Place, ...] = ()
        self._hold(clauses)

    def _hold(self, clauses: list[Clause], room_in_front: int = 0) -> None:
        items: list[Any] = [None] * room_in_front + clauses if room_in_front else clauses
        self.size = len(clauses)
        self.jumps: dict[int, tuple[int, int]] = {}
        self.items, self.first, self.erased = items, room_in_front, 0

    def __len__(self) -> int:
        return self.size

    def living(self) -> list[Clause]:
        return [clause for clause in self.items if clause and clause.erased_at == NEVER]

    def view(self, generation: int) -> Iterator[Clause]:
        """The clauses that are here now, whatever is added or erased while they are read."""
        if self.erased or self.first:
            return _visible(self.items, self.first, len(self.items), self.jumps, generation)
        return islice(self.items, self.size)

    def add(self, clause: Clause, at_front: bool) -> None:
        if not (at_front and self.size):
            self.items.append(clause)
        else:
            if not self.first:
                self._hold(self.living(), room_in_front=self.size + 1)
            self.items[self.first - 1] = clause
            self.first -= 1
        self.size += 1
        if self.indexes:
            for place, index in self.indexes.items():
                index.add(clause, at_front)
                if index.unkeyed and index.outgrows(self.size):
                    self.indexes = {at: each for at, each in self.indexes.items() if at != place}
                    self._unindexed += (place,)

    def extend(self, clauses: list[Clause]) -> None:
        if self.indexes:
            for clause in clauses:
                self.add(clause, at_front=False)
        else:
            self.items += clauses
            self.size += len(clauses)

    def forget(self, clause: Clause) -> None:
        """Account for a clause that has just been marked as erased."""
        self.size -= 1
        self.erased += 1
        if self.erased > self.size:
            self._hold(self.living() if self.size else [])
            self._unindexed = ()  # What made an index too large may have gone.
        if self.indexes:
            for index in self.indexes.values():
                index.forget(clause)

    def new_index(self, place: Place) -> "Index | None":
        """None if it would outgrow the clauses."""
        if place in self._unindexed:
            return None
        index = Index(place)
        for clause in self.living():
            index.add(clause, at_front=False)
            if index.unkeyed and index.outgrows(self.size):
                self._unindexed += (place,)
                return None
        self.indexes[place] = index
        return index


class Index:
    """Clauses by what they hold at one place. One with a variable there is in every bucket."""

    __slots__ = ("keyed", "path", "unkeyed")

    def __init__(self, place: Place) -> None:
        self.path: tuple[int, ...] = ()
        while place:
            place, position = divmod(place, 1 << PLACE_BITS)
            self.path = (position, *self.path)
        self.keyed: dict[Hashable, Bucket] = {}
        self.unkeyed: Bucket = ()

    def outgrows(self, clause_count: int) -> bool:
        """Whether the clauses with variables make it far larger than all the clauses."""
        return len(self.unkeyed) * len(self.keyed) > 8 * clause_count + 1000

    def add(self, clause: Clause, at_front: bool) -> None:
        keyed, unkeyed, key = self.keyed, self.unkeyed, self._key(clause)
        if key is None:
            self.unkeyed = _with(unkeyed, clause, at_front)
            self.keyed = {key: _with(each, clause, at_front) for key, each in keyed.items()}
        elif key in keyed:
            keyed[key] = _with(keyed[key], clause, at_front)
        elif not unkeyed:
            keyed[key] = (clause,)
        else:
            others = unkeyed if isinstance(unkeyed, tuple) else Chain(unkeyed.living())
            keyed[key] = _with(others, clause, at_front)

    def forget(self, clause: Clause) -> None:
        keyed, key = self.keyed, self._key(clause)
        if key is None:
            self.unkeyed = _without(self.unkeyed, clause)
            self.keyed = {key: _without(each, clause) for key, each in keyed.items()}
        elif len(keyed[key]) == len(self.unkeyed) + 1:
            del keyed[key]
        else:
            keyed[key] = _without(keyed[key], clause)

    def _key(self, clause: Clause) -> Hashable:
        term: Term = clause.head
        for position in self.path:
            if type(term) is not tuple or position >= len(term):
                return None
            term = term[position]
        if type(term) is tuple:
            return (term[0], len(term))
        return None if type(term) is Var else float_key(term) if type(term) is float else term


def float_key(number: float) -> Hashable:
    """A float itself would find an equal integer, and a NaN would not find another."""
    return (number.hex(),)


def _with(bucket: Bucket, clause: Clause, at_front: bool) -> Bucket:
    if type(bucket) is tuple:
        bucket = (clause, *bucket) if at_front else (*bucket, clause)
        return bucket if len(bucket) <= _FEW else Chain([*bucket])
    bucket.add(clause, at_front)  # type: ignore[union-attr]
    return bucket


def _without(bucket: Bucket, clause: Clause) -> Bucket:
    if isinstance(bucket, tuple):
        at = bucket.index(clause)
        return bucket[:at] + bucket[at + 1 :]
    bucket.forget(clause)
    return bucket if bucket.size > _FEW // 2 else (*bucket.living(),)


def _visible(
    items: list[Clause], position: int, end: int, jumps: dict[int, tuple[int, int]], generation: int
) -> Iterator[Clause]:
    # `jumps` maps the start of a run of erased clauses to its end and the generation by which all
    # were gone. That keeps a predicate used as a queue or a stack at constant time.
    while position < end:
        if (clause := items[position]).erased_at > generation:
            yield clause
            position += 1
            continue
        start = position
        while position < end and items[position].erased_at <= generation:
            jump = jumps.get(position)
            position = jump[0] if jump and jump[1] <= generation else position + 1
        jumps[start] = (position, generation)
