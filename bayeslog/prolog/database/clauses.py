"""The clauses of one predicate, under the logical update view."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, islice
from typing import Any, Final, Protocol

from bayeslog.prolog.database.chain import PLACE_BITS, Chain, float_key
from bayeslog.prolog.database.clause import NEVER, Clause
from bayeslog.prolog.database.packing import as_kept
from bayeslog.prolog.terms.types import Compound, Var

_DEEPEST_SEARCH: Final = 64
_WIDEST: Final = 1 << PLACE_BITS


class Follower(Protocol):
    """Something derived from the clauses, which is told of each change."""

    def added(self, clause: Clause) -> None: ...

    def erased(self, clause: Clause) -> None: ...

    def lost_track(self) -> None:
        """The clauses have changed in some other way: start again from them."""


class ClauseSnapshot:
    """The clauses at one time. It costs nothing until it is read, and can be read again."""

    __slots__ = ("_end", "_first", "_items", "generation")

    def __init__(self, chain: Chain, generation: int) -> None:
        self._items, self._first, self._end = chain.items, chain.first, len(chain.items)
        self.generation = generation

    def __iter__(self) -> Iterator[Clause]:
        held = islice(self._items, self._first, self._end)
        return (clause for clause in held if clause.erased_at > self.generation)


class Clauses:
    """Changes take constant time, and a reader sees the clauses as they were when it began."""

    __slots__ = ("_generation", "chain", "changes", "followers")

    def __init__(self) -> None:
        self.chain = Chain([])
        self._generation = 0
        # Goes up whenever the clauses change.
        self.changes = 0
        self.followers: list[Follower] = []

    def __len__(self) -> int:
        return self.chain.size

    def __iter__(self) -> Iterator[Clause]:
        """The clauses as they are at this call, which costs nothing until they are read."""
        return self.chain.view(self._generation)

    def add(self, clause: Clause, at_front: bool = False) -> Clause:
        """Gives the clause as it is kept, which is the one to erase."""
        self.changes += 1
        try:
            kept = as_kept(clause, self.chain.size)
            self.chain.add(kept, at_front)
            for follower in self.followers:
                follower.added(clause)
        except BaseException:
            self.rebuild()
            raise
        return kept

    def extend(self, clauses: Sequence[Clause]) -> None:
        """As `add` for each, and quicker for many."""
        self.changes += 1
        try:
            self.chain.extend([*map(as_kept, clauses, count(self.chain.size))])
            for follower in self.followers:
                for clause in clauses:
                    follower.added(clause)
        except BaseException:
            self.rebuild()
            raise

    def erase(self, clause: Clause) -> None:
        if clause.erased_at != NEVER:
            return
        self.changes += 1
        try:
            self._generation += 1
            clause.erased_at = self._generation
            self.chain.forget(clause)
            for follower in self.followers:
                follower.erased(clause)
        except BaseException:
            self.rebuild()
            raise

    def replace(self, clauses: Iterable[Clause]) -> None:
        """Hold just these clauses: new ones, or its own, which are no longer erased if they were.

        Open calls can still retract those that stay. It can be done again if it is stopped.
        """
        kept = [*clauses]
        dropped = {*self.chain.living()}.difference(kept)
        for clause in kept:
            clause.erased_at = NEVER
        self._generation += 1
        try:
            for clause in dropped:
                clause.erased_at = self._generation
        finally:
            self._start_afresh(kept)

    def clear(self) -> None:
        if self.followers:
            for clause in self:
                self.erase(clause)
        elif self.chain.size:
            self.replace(())

    def snapshot(self) -> ClauseSnapshot:
        return ClauseSnapshot(self.chain, self._generation)

    def has_erased_any(self, clauses: ClauseSnapshot) -> bool:
        return clauses.generation != self._generation and any(each.erased for each in clauses)

    def rebuild(self) -> None:
        """Drop everything derived, after a change that was stopped half way."""
        self._start_afresh(self.chain.living())

    def matching(self, goal: Compound) -> Iterator[Clause]:
        """The clauses whose heads may unify with the goal, found by the arguments that it binds."""
        found: Any = self.chain
        # Level by level, through the first few of the goal's compounds.
        compounds = [(goal, 0)] if found.size > 1 else []
        for compound, place in compounds:
            place <<= PLACE_BITS
            for arg in compound[1:_WIDEST]:
                place += 1
                while type(arg) is Var:
                    arg = arg.ref
                if arg is None:
                    continue
                if index := found.indexes.get(place) or found.new_index(place):
                    key = (arg[0], len(arg)) if type(arg) is tuple else arg
                    found = index.keyed.get(
                        float_key(arg) if type(arg) is float else key, index.unkeyed
                    )
                    if type(found) is tuple:
                        return iter(found)
                if type(arg) is tuple and len(compounds) < _DEEPEST_SEARCH:
                    compounds.append((arg, place))
        return found.view(self._generation)  # type: ignore[no-any-return]

    def _start_afresh(self, clauses: list[Clause]) -> None:
        self.changes += 1
        self.chain = Chain(clauses)
        for follower in self.followers:
            follower.lost_track()


class Alarm:
    """Runs its actions whenever it is rung, or any clauses that it follows change."""

    def __init__(self) -> None:
        self.actions: list[Callable[[], None]] = []

    def follow(self, clauses: Clauses) -> None:
        if self not in clauses.followers:
            clauses.followers.append(self)

    def ring(self) -> None:
        for action in self.actions:
            action()

    def added(self, clause: Clause) -> None:
        self.ring()

    def erased(self, clause: Clause) -> None:
        self.ring()

    def lost_track(self) -> None:
        self.ring()
