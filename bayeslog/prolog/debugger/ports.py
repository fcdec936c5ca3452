"""Runs calls so that their ports can be watched, without changing what they do.

A watched call stands on two choice points of its own, which see it throw and fail. It drops them
when it exits with no alternative left. Each choice point made during it is wrapped, to see it redo.
"""

from collections.abc import Callable
from typing import Final, Literal, Protocol, TypeAlias

from bayeslog.prolog.database.predicate import Predicate
from bayeslog.prolog.machine.machine import Machine, Step, is_catch_frame
from bayeslog.prolog.terms.errors import Thrown
from bayeslog.prolog.terms.types import Compound, Term, fresh
from bayeslog.prolog.terms.unify import undo

Port: TypeAlias = Literal["call", "exit", "redo", "fail", "exception"]
# What may be done with a call at one of its ports, instead of letting it go on.
Diversion: TypeAlias = Literal["retry", "fail"]

_OWN_CHOICES: Final = 2


class Invocation:
    """A call that is being watched."""

    __slots__ = ("args", "depth", "height", "machine", "mark", "parent", "predicate", "then")

    def __init__(
        self,
        m: Machine,
        parent: "Invocation | None",
        predicate: Predicate,
        args: Compound,
        then: Step,
    ) -> None:
        self.machine = m
        self.parent = parent
        self.predicate = predicate
        self.args = args
        self.then = then
        self.depth: int = parent.depth + 1 if parent else 1
        self.height, self.mark = len(m.choices), len(m.trail)

    @property
    def goal(self) -> Term:
        return (self.predicate.name, *self.args) if self.args else self.predicate.name

    @property
    def is_opaque(self) -> bool:
        """Whether it is a built-in or library predicate, whose own clauses are not watched."""
        return self.predicate.scope is self.machine.engine.database.library


class Watcher(Protocol):
    def observe(self, port: Port, frame: Invocation) -> Callable[[], Diversion | None] | None:
        """Look at a call as it is now. Gives the action that reports it, if there is one."""


class Ports:
    def __init__(self, watcher: Watcher) -> None:
        self._watcher = watcher
        # The innermost call that is running.
        self.current: Invocation | None = None
        # A redo is reported only once an alternative has proved to apply.
        self._report_redo: Callable[[], Diversion | None] | None = None

    def call(self, m: Machine, predicate: Predicate, args: Compound, then: Step) -> Step | None:
        """The first step of a watched call."""
        parent = self.current
        if parent is None:
            # However the query ends, even by Ctrl-C, its trail is undone.
            m.on_backtracking(self._forget)
        else:
            if (diversion := self._confirm_redo()) and m is parent.machine:
                return self._divert(parent, diversion)
            self._claim_choices(m, parent, is_redo=not parent.is_opaque)
        frame = self.current = Invocation(m, parent, predicate, args, then)
        ball = fresh()
        leave = m.catching(ball, (self._throw, frame, ball), then)
        m.push(self._fail, frame)
        if diversion := self._report("call", frame):
            return self._divert(frame, diversion)
        return (predicate.entry, *args, (self._exit, frame, leave))

    def _exit(self, step: Step, m: Machine) -> Step | None:
        _, frame, leave = step
        if diversion := self._confirm_redo() or self._report("exit", frame):
            return self._divert(frame, diversion)
        self.current = frame.parent
        if len(m.choices) == frame.height + _OWN_CHOICES:
            m.choices.pop()
        else:
            self._claim_choices(m, frame, is_redo=True)
        return leave  # type: ignore[no-any-return]

    def _redo(self, choice: Step, m: Machine) -> Step:
        _, _, frame, is_redo, alternative = choice
        self.current = frame
        self._report_redo = self._watcher.observe("redo", frame) if is_redo else None
        return alternative  # type: ignore[no-any-return]

    def _fail(self, choice: Step, m: Machine) -> Step | None:
        frame = self.current = choice[2]
        self._report_redo = None
        if self._report("fail", frame) == "retry":
            return self._divert(frame, "retry")
        self.current = frame.parent
        return None

    def _throw(self, step: Step, m: Machine) -> Step | None:
        _, frame, ball = step
        self.current = frame
        if "retry" in (self._confirm_redo(), self._report("exception", frame)):
            return self._divert(frame, "retry")
        self.current = frame.parent
        raise Thrown(ball.ref)

    def _claim_choices(self, m: Machine, frame: Invocation, is_redo: bool) -> None:
        """Wrap the choice points that are new since the last port, as alternatives of `frame`."""
        choices = m.choices
        for height in range(len(choices) - 1, 0, -1):
            choice = choices[height]
            if choice[0] in (self._redo, self._fail):
                break
            if not is_catch_frame(choice):
                choices[height] = (self._redo, choice[1], frame, is_redo, choice)

    def _report(self, port: Port, frame: Invocation) -> Diversion | None:
        report = self._watcher.observe(port, frame)
        return report() if report else None

    def _confirm_redo(self) -> Diversion | None:
        report, self._report_redo = self._report_redo, None
        return report() if report else None

    def _divert(self, frame: Invocation, diversion: Diversion) -> Step | None:
        m = frame.machine
        if diversion == "fail":
            m.cut(frame.height + _OWN_CHOICES)
            return None
        m.cut(frame.height)
        undo(m.trail, frame.mark)
        self.current = frame.parent
        return self.call(m, frame.predicate, frame.args, frame.then)

    def _forget(self) -> None:
        self.current = self._report_redo = None
