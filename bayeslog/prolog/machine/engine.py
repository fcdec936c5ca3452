"""Everything that one session knows."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Final, Literal, Protocol, TypeAlias, TypeVar

from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.database.database import Database
from bayeslog.prolog.database.modules import Library
from bayeslog.prolog.database.predicate import Entry, Link, Predicate
from bayeslog.prolog.machine.attributes import Attributes
from bayeslog.prolog.machine.flags import default_flags
from bayeslog.prolog.machine.hooks import Hooks
from bayeslog.prolog.machine.limits import Limits
from bayeslog.prolog.streams.streams import Streams
from bayeslog.prolog.syntax.operators import Operators
from bayeslog.prolog.syntax.reader import Reader
from bayeslog.prolog.terms.types import Compound, Term

Part = TypeVar("Part")
Severity: TypeAlias = Literal["note", "warning", "error"]

# Gets the machine and each call that the user's code makes, with its arguments and continuation,
# and gives the next step. To just run the call, that is `(predicate.entry, *args, then)`.
Debugger: TypeAlias = Callable[[Any, Predicate, Compound, Compound], Compound | None]

# How a compiled function runs its goals: at full speed; ending its step once it has bound an
# attributed variable; also telling the meter of each; or handing each to the interpreter, where the
# debugger sees it.
Variant: TypeAlias = Literal["plain", "watched", "metered", "traced"]

PREFIXES: Final = {"note": "% ", "warning": "Warning: ", "error": "Error: "}


class MeterHook(Protocol):
    """Is told of each predicate that is about to be called. In each method, `m` is the machine."""

    def enter(self, m: Any, predicate: Predicate) -> int | None:
        """Gives None to fail the call, or else what to pass to `leave` once it has exited."""

    def leave(self, m: Any, depth: int) -> None: ...

    def around(self, m: Any, predicate: Predicate, then: Compound) -> Compound | None:
        """Both of those: gives the continuation to use, or None to fail the call."""


class Compiler(Protocol):
    """Gives code that suits the call at hand and any other, or None to leave it interpreted."""

    def predicate(self, predicate: Predicate, call: Compound) -> Entry | None: ...

    def as_it_stands(self, predicate: Predicate, goal: Compound) -> Entry | None:
        """Code for all the clauses that a dynamic predicate has now."""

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
        self.database = Database(library, link)
        # Where relative file names lead. It is the process's own folder until cd/1 is called.
        self.folder = Path()
        self.hooks = Hooks()
        self._make_compiler = compiler
        self.compilations = 0
        # This many predicates are compiled at their first call, as one call may start a long loop.
        # Later ones wait until they are busy, so that a large program starts quickly.
        self.compiled_at_once = 100
        # The machine's fast loop runs one step for each item. Emptying the list stops that loop at
        # once, which costs it no test; the machine fills it again when nothing needs watching.
        self.plain_steps: list[None] = []
        self.attributes = Attributes(self.plain_steps)
        self.debugger: Debugger | None = None
        self.meter: MeterHook | None = None
        # Whether one of those two must see every goal.
        self.is_traced = False
        # The twin of each compiled function that runs while the plain one cannot.
        self.variant: Variant = "watched"
        self.checks_occurs = False
        # Front ends replace this to collect or colour messages.
        self.report: Callable[[Severity, str], None] = self._print_message
        self._parts: dict[object, Any] = {}

    @property
    def compiler(self) -> Compiler:
        return self.part(self._make_compiler)

    def part(self, make: Callable[["Engine"], Part]) -> Part:
        """This session's one `make(engine)`: how higher layers keep their state."""
        if (part := self._parts.get(make)) is None:
            part = self._parts[make] = make(self)
        return part

    def note(self, text: str) -> None:
        self.report("note", text)

    def warn(self, text: str) -> None:
        self.report("warning", text)

    def set_debugger(self, debugger: Debugger | None) -> None:
        """Takes effect from the next step, even in rules that are already running."""
        if debugger != self.debugger:
            self.debugger = debugger
            self.set_meter(self.meter)
            self.database.unlink_all()

    def set_meter(self, meter: MeterHook | None, interprets: bool = True) -> None:
        """Takes effect from the next step. All compiled code stays, so it is quick to do often."""
        self.meter, self.is_traced = meter, bool(meter or self.debugger)
        self.variant = "traced" if self.is_traced else "watched"
        if meter and not (interprets or self.debugger):
            self.variant = "metered"
        self.plain_steps.clear()

    def may_compile(self, predicate: Predicate) -> bool:
        """The debugger needs the user's clauses interpreted."""
        return predicate.scope is self.database.library or self.debugger is None

    def _print_message(self, severity: Severity, text: str) -> None:
        self.streams.tell_user(f"{PREFIXES[severity]}{text}\n")
