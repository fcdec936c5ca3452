"""A predicate: its clauses or built-in, its properties, and the cell that calls go through."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, TypeAlias

from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.database.clauses import Clauses
from bayeslog.prolog.database.declarations import Builtin, Indicator
from bayeslog.prolog.terms.errors import permission_error
from bayeslog.prolog.terms.types import Compound, indicator

# A step function, as machine/machine.py describes. Its second argument is the machine.
Entry: TypeAlias = Callable[[tuple[Any, ...], Any], tuple[Any, ...] | None]
# The entry of a predicate, given first, until it has settled on a better one.
Link: TypeAlias = Callable[["Predicate", tuple[Any, ...], Any], tuple[Any, ...] | None]


class Predicate:
    __slots__ = (
        "arity",
        "builtin",
        "clauses",
        "codes",
        "compiled_whole_at",
        "defined",
        "discontiguous",
        "dynamic",
        "entry",
        "has_matching_rules",
        "holds_data",
        "is_built_on",
        "is_transparent",
        "last_resort",
        "meta_arguments",
        "meta_declaration",
        "multifile",
        "name",
        "scope",
        "source",
        "uses",
        "wrapper",
    )

    entry: Entry

    def __init__(
        self,
        name: str,
        arity: int,
        scope: "Scope",
        builtin: Builtin | None = None,
        *,
        holds_data: bool = False,
    ) -> None:
        self.name = name
        self.arity = arity
        # Its module, where the goals in its clauses are looked up.
        self.scope = scope
        self.builtin = builtin
        self.clauses = Clauses()
        self.holds_data = holds_data
        self.defined = builtin is not None
        self.dynamic = self.discontiguous = self.multifile = False
        # The positions, from 1, of the arguments that belong to the module of its caller.
        self.meta_arguments: tuple[int, ...] = ()
        # The head that was given to meta_predicate/1.
        self.meta_declaration: Compound | None = None
        # Whether the goals that it passes on belong to the module of its caller.
        self.is_transparent = False
        # Whether its clauses are `=>` rules, and the hidden clause after them that raises an error.
        self.has_matching_rules = False
        self.last_resort: Clause | None = None
        # The file that defines it.
        self.source: str | None = None
        # For a tabled predicate: makes the entry that every call goes through.
        self.wrapper: Callable[[Predicate], Entry] | None = None
        # Whether code compiled for other predicates takes its clauses for granted.
        self.is_built_on = False
        self.uses = 0
        self.unlink()

    @property
    def indicator(self) -> Compound:
        return indicator(self.name, self.arity)

    @property
    def key(self) -> Indicator:
        return self.name, self.arity

    @property
    def full_indicator(self) -> Compound:
        """As errors give it: with its module, unless that is `user` or the library."""
        is_plain = self.scope.name in ("user", "system")
        return self.indicator if is_plain else (":", self.scope.name, self.indicator)

    def switch_kind_of_clause(self) -> None:
        """From plain clauses to `=>` rules, or back. No predicate may have both."""
        if any(each.as_listed() for each in self.clauses):
            advice = "either all of a predicate's clauses are => rules, or none is"
            raise permission_error("assert", "procedure", self.full_indicator, advice)
        self.clauses.replace([])
        self.has_matching_rules = not self.has_matching_rules

    def unlink(self) -> None:
        """Decide afresh, at the next call, how to run this predicate."""
        if self.uses:
            for clause in self.clauses:
                clause.code = None
        self.uses = 0
        # For a dynamic predicate, `clauses.changes` at its last few compilations as a whole.
        self.compiled_whole_at: tuple[int, ...] = ()
        # The code for clauses that it has had, by their content, as they may be asserted again.
        self.codes: dict[Hashable, Entry | None] = {}
        self.entry = partial(self.scope.link, self)


class Scope(dict[Indicator, Predicate]):
    """What a goal calls, by its name and arity. An unknown predicate has `defined` false."""

    def __init__(self, name: str, link: Link) -> None:
        super().__init__()
        self.name = name
        self.link = link
        # The value of the flag `unknown`, if the module has set its own.
        self.unknown: str | None = None

    def __bool__(self) -> bool:
        """True even before anything has been looked up in it."""
        return True
