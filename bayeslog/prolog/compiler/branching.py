"""Code that takes one of several ways, which then join again."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

from bayeslog.prolog.compiler.frame import Frame, Kind
from bayeslog.prolog.terms.types import Var

# Writes code for a dereferenced local.
Case: TypeAlias = Callable[[Frame, str], None]


class Branches:
    """The branches of one statement. Each gives values to those of the `results` that are new."""

    def __init__(self, frame: Frame, results: Iterable[Var]) -> None:
        frame.take_mark()
        self._frame = frame
        self._new = [var for var in results if var not in frame.values]
        self._most_bindings = frame.bindings
        # In an attempt, a branch that fails falls out of the statement, and this local tells.
        self._success = frame.local() if frame.attempt else None
        self._line_before = frame.code.line("")
        self._may_fall_out = False

    @contextmanager
    def branch(self, header: str, start: Frame, ending: str = "") -> Iterator[Frame]:
        frame, code = start.copy(), start.code
        frame.attempt = self._frame.attempt
        with code.block(header):
            depth = code.depth
            yield frame
            for var in self._new:
                if var not in frame.values:
                    frame.new_variable(var)
                elif frame.values[var] != frame.home(var):
                    code.line(f"{frame.home(var)} = {frame.values[var]}")
            if self._success:
                frame.note_success(self._success)
            if ending:
                code.line(ending)
            self._may_fall_out |= code.depth > depth
        self._most_bindings = max(self._most_bindings, frame.bindings)

    def fail_otherwise(self) -> None:
        """End a `match` statement."""
        self._may_fall_out = True
        if not self._success:
            self._frame.code.line("case _: return None")

    def join(self) -> None:
        frame = self._frame
        if self._most_bindings > frame.bindings:
            frame.forget_unbound()
        frame.values |= {var: frame.home(var) for var in self._new}
        if self._success:
            if self._may_fall_out:
                frame.code.lines[self._line_before] += f"{self._success} = False"
            frame.require(self._success)
        frame.bindings = self._most_bindings


def split(frame: Frame, name: str, unbound: Case, bound: Case, keeps_type: bool = False) -> None:
    """Write one case for if the local is an unbound variable, and another for if it is not."""
    branches = Branches(frame, ())
    kind = frame.local() if keeps_type and name not in frame.kinds else None
    if name in frame.kinds:
        with branches.branch(f"if {frame.type_of(name)} is Var:", frame) as inner:
            unbound(inner, name)
    else:
        name = frame.changeable(name)
        its_type = f"({kind} := type({name}))" if kind else f"type({name})"
        with frame.code.block(f"while {its_type} is Var:"):
            with branches.branch(f"if {name}.ref is None:", frame, "break") as inner:
                inner.kinds[name] = Kind.DEREFERENCED
                unbound(inner, name)
            frame.code.line(f"{name} = {name}.ref")
    with branches.branch("else:", frame) as inner:
        inner.kinds[name] = Kind.NONVAR
        if kind:
            inner.types[name] = kind
        bound(inner, name)
    branches.join()


def try_out(frame: Frame, write: Callable[[Frame], None]) -> tuple[str, Frame]:
    """Write a condition. Gives an expression for whether it held, and the frame for if it did."""
    frame.take_mark()
    holds, code, depth = frame.local(), frame.code, frame.code.depth
    line_before = code.line("")
    with frame.attempting(holds) as tested:
        write(tested)
        tested.note_success(holds)
        if code.depth > depth:
            code.lines[line_before] += f"{holds} = False"
    if code.lines[-1].startswith(start := f"{' ' * depth}{holds} = "):
        holds = code.lines.pop().removeprefix(start)
    tested.attempt = frame.attempt
    return holds, tested
