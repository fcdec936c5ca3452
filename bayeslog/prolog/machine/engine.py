"""Everything that one session knows."""

from collections.abc import Callable
from typing import Any, Final, Literal, Protocol, TypeAlias, TypeVar

from bayeslog.prolog.database.bodies import CONNECTIVES
from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.database.database import Database, Library
from bayeslog.prolog.database.predicate import Entry, Link, Predicate
from bayeslog.prolog.machine.flags import default_flags
from bayeslog.prolog.machine.hooks import Hooks
from bayeslog.prolog.machine.limits import Limits
from bayeslog.prolog.streams.streams import Streams
from bayeslog.prolog.syntax.operators import Operators
from bayeslog.prolog.syntax.reader import Reader
from bayeslog.prolog.terms.traverse import subterms
from bayeslog.prolog.terms.types import Compound, Term, Var, is_compound

Part = TypeVar("Part")
Feature: TypeAlias = Literal["coroutines", "setarg", "debugging"]
Severity: TypeAlias = Literal["note", "warning", "error"]

# Gets the machine and each call that the user's code makes, with its arguments and continuation,
# and gives the next step. To just run the call, that is `(predicate.entry, *args, then)`.
Debugger: TypeAlias = Callable[[Any, Predicate, Compound, Compound], Compound | None]

PREFIXES: Final = {"note": "% ", "warning": "Warning: ", "error": "Error: "}

_COROUTINES: Final = frozenset({"dif", "freeze", "when"})
_MUTATORS: Final = frozenset({"setarg", "nb_setarg"})


class Compiler(Protocol):
    """Gives code that suits the call at hand and any other, or None to leave it interpreted."""

    def predicate(self, predicate: Predicate, call: Compound) -> Entry | None: ...

    def clause(self, predicate: Predicate, clause: Clause, goal: Compound) -> Entry | None:
        """Code for the step `(code, *args, cut_height, then)`."""

    def matcher(self, clause: Clause) -> Callable[[Any, Compound, Term], object] | None:
        """Code that unifies a head and a body with a copy of the clause, or gives None."""


class Engine:
    def __init__(
        self,
        library: Library,
        link: Link,
        compiler: Callable[["Engine"], Compiler],
        streams: Streams,
    ) -> None:
        self.flags = default_flags()
        self.operators = Operators()
        self.reader = Reader(self.operators, self.flags)
        self.streams = streams
        self.limits = Limits(self.flags)
        self.database = Database(library, link, self.notice)
        self.hooks = Hooks()
        self._make_compiler = compiler
        self.compilations = 0
        self.features: set[Feature] = set()
        self.is_watched = False
        self.suspended: dict[Var, list[tuple[Var, Term]]] = {}
        self.debugger: Debugger | None = None
        # Front ends replace this to collect or colour messages.
        self.report: Callable[[Severity, str], None] = self._print_message
        self._parts: dict[object, Any] = {}

    @property
    def compiler(self) -> Compiler:
        return self.part(self._make_compiler)

    def part(self, make: Callable[["Engine"], Part]) -> Part:
        """This session's one `make(engine)`: how higher layers keep their state."""
        if make not in self._parts:
            self._parts[make] = make(self)
        return self._parts[make]  # type: ignore[no-any-return]

    def note(self, text: str) -> None:
        self.report("note", text)

    def warn(self, text: str) -> None:
        self.report("warning", text)

    def notice(self, goal: Term) -> None:
        """Get ready for any costly feature that a goal mentions, before code runs without it."""
        for part in subterms(goal):
            if type(part) is str:
                # A bare name may become a goal, by call/N or =../2.
                if part in _MUTATORS:
                    self.enable("setarg")
                elif part == "dif":
                    self.enable("coroutines")
            elif type(part) is not tuple:
                continue
            elif part[0] in _MUTATORS:
                self.enable("setarg")
            elif part[0] in _COROUTINES or _passes_coroutine(part):
                self.enable("coroutines")
            elif part[0] in CONNECTIVES and any(map(_starts_debugger, part[1:])):
                self.enable("debugging")

    def notice_input(self, term: Term) -> None:
        """As `notice`, for a term that may be mere data, in which only whole goals count."""
        for part in subterms(term):
            if type(part) is not tuple:
                continue
            if part[0] in _MUTATORS:
                self.enable("setarg")
            elif part[0] in _COROUTINES and len(part) == 3:
                self.enable("coroutines")

    def enable(self, feature: Feature) -> None:
        if feature not in self.features:
            self.features.add(feature)
            self._adapt_to_features()

    def disable(self, feature: Feature) -> None:
        if feature in self.features:
            self.features.remove(feature)
            self._adapt_to_features()

    def may_compile(self, predicate: Predicate) -> bool:
        """The debugger needs the user's clauses interpreted."""
        return predicate.scope is self.database.library or "debugging" not in self.features

    def _adapt_to_features(self) -> None:
        self.is_watched = bool(self.features)
        self.database.unlink_all()

    def _print_message(self, severity: Severity, text: str) -> None:
        self.streams.tell_user(f"{PREFIXES[severity]}{text}\n")


def _passes_coroutine(goal: Compound) -> bool:
    """As in `call(freeze, X, G)`. Anywhere else, `freeze` and `when` are likely to be words."""
    return goal[0] in ("call", "maplist") and type(goal[1]) is str and goal[1] in _COROUTINES


def _starts_debugger(goal: Term) -> bool:
    return goal == "trace" or is_compound(goal, "spy", 1)
