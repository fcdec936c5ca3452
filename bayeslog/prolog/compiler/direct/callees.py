"""What direct code can call: rules, tables of facts, and predicates that the machine must drive."""

from collections.abc import Callable, Hashable
from functools import cache, cached_property
from typing import NamedTuple, TypeAlias

from bayeslog.prolog.compiler.goals import Rule
from bayeslog.prolog.database.predicate import Predicate
from bayeslog.prolog.terms.order import key
from bayeslog.prolog.terms.types import Term

Positions: TypeAlias = tuple[int, ...]


class Routine:
    """The rules of a predicate, of a specialised copy of one, or for a part of a clause."""

    def __init__(self, owner: Predicate, load: Callable[[], list[Rule]]) -> None:
        # The predicate that errors name.
        self.owner = owner
        self._load = load
        # Whether it and all that it calls are free of side effects. None until that is known.
        self.is_pure: bool | None = None
        # For the goal of a `$/1`, which the machine must run if it may leave a choice point.
        self.must_be_deterministic = False

    @cached_property
    def rules(self) -> list[Rule]:
        """Each call in them is to a `Callee`."""
        return self._load()


class FactTable:
    """A static predicate of facts whose arguments are all atomic."""

    def __init__(self, owner: Predicate) -> None:
        self.owner = owner
        self.index = cache(self._index)
        self.first_rows = cache(self._first_rows)
        self.most_rows = cache(self._most_rows)

    def _index(self, given: Positions, taken: Positions) -> dict[Hashable, list[Term]]:
        """Each fact's arguments at some positions, by the `cell_key`s of those at others.

        On either side one stands alone, and any other number make a tuple.
        """
        index: dict[Hashable, list[Term]] = {}
        for clause in self.owner.clauses:
            keys = [cell_key(clause.head[position + 1]) for position in given]
            cells = [clause.head[position + 1] for position in taken]
            index.setdefault(_packed(keys), []).append(_packed(cells))
        return index

    def _first_rows(self, given: Positions, taken: Positions) -> dict[Hashable, Term]:
        return {keys: rows[0] for keys, rows in self.index(given, taken).items()}

    def _most_rows(self, taken: Positions) -> int:
        """How many facts a call can match if all its other arguments are bound."""
        given = tuple(position for position in range(self.owner.arity) if position not in taken)
        return max(map(len, self.index(given, taken).values()))


def _packed(items: list[Term]) -> Term:
    return items[0] if len(items) == 1 else (*items,)


def cell_key(term: Term) -> Hashable:
    """An atom or an integer is its own key. No compound is in a table."""
    if type(term) is str or type(term) is int:
        return term
    return None if type(term) is tuple else key(term)


class Driven(NamedTuple):
    """A built-in, or facts in the store, whose steps are run just as the machine would run them."""

    owner: Predicate


Callee: TypeAlias = Routine | FactTable | Driven
