"""A predicate: its clauses or built-in, its properties, and the cell that calls go through."""

from functools import partial
from typing import TYPE_CHECKING

from bayeslog.engine.declarations import Builtin
from bayeslog.engine.machine import StepFunction
from bayeslog.engine.resolution import link
from bayeslog.store.clauses import Clauses
from bayeslog.terms.types import Compound, indicator

if TYPE_CHECKING:
    from bayeslog.engine.database import Scope


class Predicate:
    __slots__ = (
        "arity",
        "builtin",
        "clauses",
        "defined",
        "discontiguous",
        "dynamic",
        "entry",
        "multifile",
        "name",
        "scope",
        "source",
        "uses",
    )

    entry: StepFunction

    def __init__(
        self, name: str, arity: int, scope: "Scope", builtin: Builtin | None = None
    ) -> None:
        self.name = name
        self.arity = arity
        # Where the goals in its clauses are looked up.
        self.scope = scope
        self.builtin = builtin
        self.clauses = Clauses()
        self.defined = builtin is not None
        self.dynamic = self.discontiguous = self.multifile = False
        # The file that defines it.
        self.source: str | None = None
        self.unlink()

    @property
    def indicator(self) -> Compound:
        return indicator(self.name, self.arity)

    def unlink(self) -> None:
        """Decide afresh, at the next call, how to run this predicate."""
        self.uses = 0
        self.entry = partial(link, self)
