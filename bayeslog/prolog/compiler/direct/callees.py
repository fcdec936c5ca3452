"""What direct code can call: rules, tables of facts, and predicates that the machine must drive."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import NamedTuple, TypeAlias

from bayeslog.prolog.compiler.goals import Rule
from bayeslog.prolog.database.predicate import Predicate
from bayeslog.prolog.terms.order import key
from bayeslog.prolog.terms.types import Compound, Term


class Routine:
    """The rules of a predicate, of a specialised copy of one, or for a part of a clause."""

    def __init__(self, owner: Predicate, load: Callable[[], list[Rule]]) -> None:
        # The predicate that errors name.
        self.owner = owner
        self._load = load
        # Whether it and all that it calls are free of side effects. None until that is known.
        self.is_pure: bool | None = None

    @cached_property
    def rules(self) -> list[Rule]:
        """Each call in them is to a `Callee`."""
        return self._load()


class FactTable:
    """A static predicate of many facts whose arguments are all atomic."""

    def __init__(self, owner: Predicate) -> None:
        self.owner = owner
        self._indexes: dict[tuple[int, ...], dict[Hashable, list[Compound]]] = {}

    def index(self, positions: tuple[int, ...]) -> dict[Hashable, list[Compound]]:
        """The facts by the `cell_key` at one position, or by a tuple of those at several."""
        if positions not in self._indexes:
            index: dict[Hashable, list[Compound]] = {}
            for clause in self.owner.clauses:
                keys = [cell_key(clause.head[position + 1]) for position in positions]
                index.setdefault(keys[0] if len(keys) == 1 else (*keys,), []).append(clause.head)
            self._indexes[positions] = index
        return self._indexes[positions]


def cell_key(term: Term) -> Hashable:
    """An atom or an integer is its own key. No compound is in a table."""
    if type(term) is str or type(term) is int:
        return term
    return None if type(term) is tuple else key(term)


class Driven(NamedTuple):
    """A built-in, or facts in the store, whose steps are run just as the machine would run them."""

    owner: Predicate


Callee: TypeAlias = Routine | FactTable | Driven
