"""The tracer: which ports are shown, how they read, and what the user can do at each."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Final, Literal, TypeAlias, get_args

from bayeslog.prolog.database.declarations import Indicator
from bayeslog.prolog.database.predicate import Predicate
from bayeslog.prolog.debugger.ports import Diversion, Invocation, Port, Ports
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.machine import Abort, Machine, Step
from bayeslog.prolog.syntax.writer import Writer
from bayeslog.prolog.terms.traverse import subterms
from bayeslog.prolog.terms.types import Compound, Var
from bayeslog.prolog.terms.unify import Trail

Command: TypeAlias = Literal["creep", "skip", "leap", "retry", "fail", "nodebug", "abort"]

PORTS: Final[tuple[Port, ...]] = get_args(Port)

_DEEPEST_TERM_SHOWN: Final = 20
_PARTS_NAMED_IN_ORDER: Final = 40
# These only pass control on, so it is their goals that are shown.
_TRANSPARENT: Final = frozenset({"call", ":", "true"})
# What is typed between the queries of interest. Neither these nor the calls they make are shown.
_COMMANDS: Final = """
    trace notrace debug nodebug debugging spy nospy nospyall leash visible tracing
    halt help apropos listing consult [|] make
""".split()  # noqa: SIM905


class Tracer:
    """Get a session's with `engine.part(Tracer)`."""

    def __init__(self, engine: Engine) -> None:
        self.is_tracing = False
        # Whether spy points count.
        self.is_debugging = False
        self.spy_points: set[Indicator] = set()
        self.leashed: set[Port] = set(PORTS)
        self.visible: set[Port] = set(PORTS)
        # Set by a front end that can ask the user what to do, once a port's line is written.
        self.ask: Callable[[], Command] | None = None
        self._engine = engine
        self._ports = Ports(self)
        # The query that is running, known by its trail, and how it is being followed.
        self._query: Trail | None = None
        self._is_creeping = False
        self._skipped: Invocation | None = None
        self._names: dict[Var, str] = {}

    def switch(self, m: Machine, *, tracing: bool, debugging: bool) -> None:
        """Change the mode, from the next goal on. With nothing to watch, full speed returns."""
        self._enter_query(m)
        self.is_tracing = self._is_creeping = tracing
        self.is_debugging = debugging
        self._skipped = None
        is_watching = tracing or (debugging and self.spy_points)
        self._engine.set_debugger(self._call if is_watching else None)

    def goals(self, most: int) -> list[str]:
        """The innermost of the calls that are running, outermost first."""
        lines: list[str] = []
        frame = self._ports.current
        while frame and len(lines) < most:
            lines.append(self._describe(frame))
            frame = frame.parent
        return lines[::-1]

    def observe(self, port: Port, frame: Invocation) -> Callable[[], Diversion | None] | None:
        if self._skipped is frame and port != "redo":
            self._skipped = None
        if self._skipped:
            return None
        predicate = frame.predicate
        if frame.is_opaque and predicate.name in _COMMANDS:
            self._skipped = frame if port == "call" else None
            return None
        if port == "call" and _takes_no_goals(predicate):
            self._skipped = frame
        is_spied = self.is_debugging and (predicate.name, predicate.arity) in self.spy_points
        if port not in self.visible or not (self._is_creeping or is_spied):
            return None
        line = f" {'*' if is_spied else ' '} {port.capitalize()}: {self._describe(frame)}"
        return partial(self._report, port, frame, line, stops=is_spied or port in self.leashed)

    def _call(self, m: Machine, predicate: Predicate, args: Compound, then: Step) -> Step | None:
        self._enter_query(m)
        caller = self._ports.current
        # Built-ins such as \+ and forall/2 call a `fail` that the user never wrote.
        is_unwritten = predicate.name == "fail" and caller and caller.is_opaque
        if predicate.builtin and (predicate.name in _TRANSPARENT or is_unwritten):
            return (predicate.entry, *args, then)
        return self._ports.call(m, predicate, args, then)

    def _enter_query(self, m: Machine) -> None:
        if self._ports.current is None:
            self._skipped = None
            if m.trail is not self._query:
                self._query, self._is_creeping, self._names = m.trail, self.is_tracing, {}

    def _report(self, port: Port, frame: Invocation, line: str, stops: bool) -> Diversion | None:
        output = self._engine.streams.user_output
        output.write("\n" * (output.column > 0) + line)
        command = self.ask() if stops and self.ask else None
        output.write("\n")
        if command is None:
            return None
        self._is_creeping = command != "leap"
        match command:
            case "abort":
                raise Abort
            case "nodebug":
                self.switch(frame.machine, tracing=False, debugging=False)
            case "skip" if port in ("call", "redo"):
                self._skipped = frame
            case "retry" | "fail":
                self._skipped = None
                return command
        return None

    def _describe(self, frame: Invocation) -> str:
        # The writer does not meet variables from left to right.
        for part in islice(subterms(frame.goal), _PARTS_NAMED_IN_ORDER):
            if type(part) is Var:
                self._name_of(part)
        writer = Writer(
            self._engine.operators,
            quoted=True,
            numbervars=True,
            spacing=True,
            max_depth=_DEEPEST_TERM_SHOWN,
            variable_name=self._name_of,
            float_digits=self._engine.flags["answer_digits"] or None,
        )
        return f"({frame.depth}) {writer.format(frame.goal)}"

    def _name_of(self, var: Var) -> str:
        return self._names.setdefault(var, f"_{len(self._names) + 1}")


def _takes_no_goals(predicate: Predicate) -> bool:
    """Whether any user's code that a built-in runs is only its way of doing its job."""
    builtin = predicate.builtin
    return builtin is not None and not builtin.is_control and not builtin.signature.goal_positions
