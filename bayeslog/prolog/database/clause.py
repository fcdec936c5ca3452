"""A stored clause."""

import sys
from collections.abc import Callable, Mapping
from typing import Any, Final

from bayeslog.prolog.terms.types import Compound, Term, Var

NEVER: Final = sys.maxsize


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
        self.uses = 0
        # Compiled once the clause is busy: to run it, and to unify it as clause/2 does.
        self.code: Callable[..., Any] | None = None
        self.matcher: Callable[..., Any] | None = None

    @property
    def erased(self) -> bool:
        return self.erased_at != NEVER

    def revived(self) -> "Clause":
        """A new clause with the same content, as an erased one stays erased for its readers."""
        return Clause(self.head, self.body, self.is_ground_fact, self.source)

    @property
    def variable_names(self) -> Mapping[Var, str]:
        return {}

    def as_term(self) -> Term:
        """The clause as it would be written. Copy it before unifying it."""
        head = self.head if len(self.head) > 1 else self.head[0]
        return head if self.body == "true" else (":-", head, self.body)


class WrittenClause(Clause):
    """A clause that keeps the names that its variables have in the source, for listing/1."""

    __slots__ = ("_names",)

    def __init__(
        self, head: Compound, body: Term, source: str | None, names: Mapping[Var, str]
    ) -> None:
        super().__init__(head, body, False, source)
        self._names = names

    @property
    def variable_names(self) -> Mapping[Var, str]:
        return self._names

    def revived(self) -> Clause:
        return WrittenClause(self.head, self.body, self.source, self._names)
