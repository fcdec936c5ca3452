"""A stored clause."""

import sys
from collections.abc import Callable, Mapping
from typing import Any, Final, TypeAlias

from bayeslog.prolog.terms.types import Compound, Term, Var

NEVER: Final = sys.maxsize

# A clause as it was written, and the names of its variables.
Listing: TypeAlias = tuple[Term, Mapping[Var, str]]


class Clause:
    """`head :- body`, with variables of its own that are never bound.

    The head is a tuple even when it has no arguments, and a fact's body is "true".
    """

    __slots__ = ("body", "code", "erased_at", "head", "is_ground_fact", "matcher", "source", "uses")

    def __init__(self, head: Compound, body: Term, ground: bool, source: str | None = None) -> None:
        self.head = head
        self.body = body
        self.is_ground_fact = ground and body == "true"
        self.source = source
        self.erased_at = NEVER
        # Counts towards compiling it.
        self.uses = 0
        # Compiled once the clause is busy: to run it, and to unify it as clause/2 does.
        # A ground fact has only the second, which machine/facts.py describes.
        self.code: Callable[..., Any] | None = None
        self.matcher: Callable[..., Any] | None = None

    @property
    def erased(self) -> bool:
        return self.erased_at != NEVER

    @property
    def key(self) -> tuple[str, int]:
        """The name and arity of its predicate."""
        return self.head[0], len(self.head) - 1

    def as_listed(self) -> Listing | None:
        """What listing/1 shows, if anything."""
        return self.as_term(), {}

    def as_term(self) -> Term:
        """The clause as it would be written. Copy it before unifying it."""
        head = self.head if len(self.head) > 1 else self.head[0]
        return head if self.body == "true" else (":-", head, self.body)


class WrittenClause(Clause):
    """A clause from a source file, which listing/1 shows with its own names for the variables."""

    __slots__ = ("_listing",)

    def __init__(self, clause: Clause, listing: Listing | None) -> None:
        super().__init__(clause.head, clause.body, clause.is_ground_fact, clause.source)
        self._listing = listing

    def as_listed(self) -> Listing | None:
        return self._listing
