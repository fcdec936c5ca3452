"""A predicate: its clauses or built-in, its properties, and the cell that calls go through."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import TYPE_CHECKING, Any, NoReturn

from bayeslog.prolog.database.clauses import Clauses
from bayeslog.prolog.database.declarations import Builtin
from bayeslog.prolog.machine.housekeeping import GiveUp
from bayeslog.prolog.machine.machine import StepFunction
from bayeslog.prolog.machine.resolution import link
from bayeslog.prolog.terms.types import Compound, indicator

if TYPE_CHECKING:
    from bayeslog.prolog.database.database import Scope


class Shortcut:
    """The cell through which compiled code calls a predicate as a plain Python function."""

    __slots__ = ("function", "is_open")

    def __init__(self) -> None:
        self.close()

    def open(self, function: Callable[..., Any]) -> None:
        self.function, self.is_open = function, True

    def close(self) -> None:
        """From now on, callers fall back on the predicate's entry."""
        self.function, self.is_open = _give_up, False


def _give_up(*_: object) -> NoReturn:
    raise GiveUp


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
        "shortcuts",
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
        self.shortcuts: dict[Hashable, Shortcut] = {}
        self.uses = 0
        self.unlink()

    @property
    def indicator(self) -> Compound:
        return indicator(self.name, self.arity)

    def unlink(self) -> None:
        """Decide afresh, at the next call, how to run this predicate."""
        if self.uses:
            for clause in self.clauses:
                clause.code = None
        self.uses = 0
        self.entry = partial(link, self)
