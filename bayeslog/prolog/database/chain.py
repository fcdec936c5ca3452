"""An ordered run of clauses that can change while it is being read, with indexes made on demand."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import islice
from typing import Any, TypeAlias

from bayeslog.prolog.database.clause import NEVER, Clause
from bayeslog.prolog.terms.types import Term, Var

# Argument numbers from the head down: (3, 1) is the first argument of the third.
Path: TypeAlias = tuple[int, ...]
# As a key, a NaN would not find another.
_ANY_NAN = object()


class Chain:
    """Clauses in order. A slot of `items` is written once, so a reader needs no copy.

    An erased clause stays in place until half are erased. Then `items` is replaced, and earlier
    readers keep the old list.
    """

    __slots__ = ("erased", "first", "indexes", "items", "jumps", "size")

    def __init__(self, clauses: list[Clause]) -> None:
        self.indexes: dict[Path, Index | None] | None = None
        self._hold(clauses)

    def _hold(self, clauses: list[Clause], room_in_front: int = 0) -> None:
        items: list[Any] = [None] * room_in_front + clauses if room_in_front else clauses
        self.size = len(clauses)
        self.jumps: dict[int, tuple[int, int]] | None = None
        self.items, self.first, self.erased = items, room_in_front, 0

    def living(self) -> list[Clause]:
        return [clause for clause in self.items if clause and clause.erased_at == NEVER]

    def view(self, generation: int) -> Iterator[Clause]:
        """The clauses that are here now, whatever is added or erased while they are read."""
        if not self.erased and not self.first:
            return islice(self.items, self.size)
        if self.jumps is None:
            self.jumps = {}
        return _visible(self.items, self.first, len(self.items), self.jumps, generation)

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
            for path, index in self.indexes.items():
                if index:
                    index.add(clause, at_front)
                    if index.unkeyed.size and index.outgrows(self.size):
                        self.indexes[path] = None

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
            if self.indexes and None in self.indexes.values():
                self.indexes = None  # What made an index too large may have gone.
        if self.indexes:
            for index in self.indexes.values():
                if index:
                    index.forget(clause)

    def narrow(self, path: Path, term: Term) -> "Chain":
        """The clauses that may match a goal which has this dereferenced, bound term at `path`."""
        if self.indexes is None:
            self.indexes = {}
        try:
            index = self.indexes[path]
        except KeyError:
            index = self.indexes[path] = Index.of(self.living(), path)
        if index is None:
            return self
        key = (term[0], len(term)) if type(term) is tuple else term if term == term else _ANY_NAN
        return index.keyed.get(key, index.unkeyed)


class Index:
    """Clauses by what they hold at one path. One with a variable there is in every chain."""

    __slots__ = ("keyed", "path", "unkeyed")

    def __init__(self, path: Path) -> None:
        self.path = path
        self.keyed: dict[Hashable, Chain] = {}
        self.unkeyed = Chain([])

    @classmethod
    def of(cls, clauses: list[Clause], path: Path) -> "Index | None":
        """The index, or None if it would outgrow the clauses."""
        index = cls(path)
        for clause in clauses:
            index.add(clause, at_front=False)
            if index.unkeyed.size and index.outgrows(len(clauses)):
                return None
        return index

    def outgrows(self, clause_count: int) -> bool:
        """Whether the clauses with variables make it far larger than all the clauses."""
        return self.unkeyed.size * len(self.keyed) > 8 * clause_count + 1000

    def add(self, clause: Clause, at_front: bool) -> None:
        key = self._key(clause)
        if key is None:
            for chain in self._chains():
                chain.add(clause, at_front)
        elif key in self.keyed:
            self.keyed[key].add(clause, at_front)
        else:
            others = self.unkeyed.living() if self.unkeyed.size else []
            self.keyed[key] = Chain([clause, *others] if at_front else [*others, clause])

    def forget(self, clause: Clause) -> None:
        key = self._key(clause)
        if key is None:
            for chain in self._chains():
                chain.forget(clause)
        elif self.keyed[key].size == self.unkeyed.size + 1:
            del self.keyed[key]
        else:
            self.keyed[key].forget(clause)

    def _chains(self) -> Iterable[Chain]:
        return (self.unkeyed, *self.keyed.values())

    def _key(self, clause: Clause) -> Hashable:
        term: Term = clause.head
        for position in self.path:
            if type(term) is not tuple or position >= len(term):
                return None
            term = term[position]
        if type(term) is tuple:
            return (term[0], len(term))
        return None if type(term) is Var else term if term == term else _ANY_NAN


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
