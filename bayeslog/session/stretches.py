"""A stretch of running: from a call made in Python until control comes back to it."""

import math
from collections.abc import Callable
from contextlib import ExitStack, nullcontext
from contextvars import copy_context
from threading import RLock
from time import monotonic
from typing import TypeVar

from bayeslog.lab.advice import Advice
from bayeslog.lab.examples import Examples
from bayeslog.lab.rollback import Checkpoint, Rollback
from bayeslog.prolog.library.database.global_variables import Globals
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.limits import TimeLimitExceeded, out_of_memory
from bayeslog.prolog.machine.machine import Abort, Halt
from bayeslog.prolog.machine.messages import describe
from bayeslog.prolog.machine.running import running, running_engine
from bayeslog.prolog.syntax.errors import BadSyntax
from bayeslog.prolog.terms.errors import Thrown
from bayeslog.prolog.terms.types import Term
from bayeslog.session.conversion import Converter
from bayeslog.session.errors import HaltError, error_for
from bayeslog.session.functions import Functions
from bayeslog.session.losses import note_loss
from bayeslog.session.values import Term as Value

Result = TypeVar("Result")


class Stretches:
    """Runs the stretches of one query or load, which share a time limit and their notes.

    Only a stretch is undone by an error. Between two of them, other queries may change example/3,
    and that work must not be lost.
    """

    def __init__(self, engine: Engine, time_limit: float | None = None) -> None:
        if time_limit is not None and not time_limit > 0:
            raise ValueError(f"time_limit must be a positive number of seconds, not {time_limit}")
        self._engine = engine
        self._seconds_left = math.inf if time_limit is None else time_limit
        self.advice = Advice(engine, {})
        # Set when no answer is left. Until then, an assert in the goal may still be to come.
        self.exhausted_goal: Term = "true"
        self._backtrackable: dict[str, Term] = {}
        # Held so that it counts as waiting for as long as the query is open.
        self._checkpoint: Checkpoint | None = None

    def run(self, action: Callable[[], Result]) -> Result:
        """The action's result. What stops it comes out as a public exception."""
        engine = self._engine
        # A query inside another already has the lock, and may be on a thread of `run_nested`.
        with nullcontext() if running_engine.get(None) is engine else engine.part(_new_lock):
            try:
                # In a copy, so that no interrupt can leave this engine marked as running.
                return copy_context().run(self._guarded, action)
            except BadSyntax as error:
                failure = exception_for(engine, error.ball, error.describe("query"))
            except Thrown as error:
                failure = exception_for(engine, error.ball)
            except MemoryError:
                failure = exception_for(engine, out_of_memory(None).ball)
            except TimeLimitExceeded:
                failure = exception_for(engine, "time_limit_exceeded")
            except Halt as halt:
                failure = HaltError(Value("halt", (halt.status,)), "the program called halt")
            except Abort:
                failure = HaltError("abort", "the program called abort")
        raise failure

    def _guarded(self, action: Callable[[], Result]) -> Result:
        engine, started = self._engine, monotonic()
        with ExitStack() as stack:
            # A query inside a registered function is part of the stretch that called it.
            if running_engine.get(None) is not engine:
                self._enter(stack)
            if self._seconds_left < math.inf:
                stack.enter_context(engine.limits.time_limit(self._seconds_left))
            result = action()
        self._seconds_left -= monotonic() - started
        return result

    def _enter(self, stack: ExitStack) -> None:
        engine = self._engine
        rollback, shared = engine.part(Rollback), engine.part(Globals)
        self._checkpoint = checkpoint = stack.enter_context(rollback.guarding())
        stack.enter_context(running(engine))
        engine.part(Examples).advice = self.advice
        stack.callback(setattr, shared, "backtrackable", shared.backtrackable)
        shared.backtrackable = self._backtrackable

        @stack.push
        def end(stop: object, *_: object) -> None:
            if stop is None:
                rollback.hold(checkpoint)
                note_loss(engine, self.exhausted_goal, checkpoint)


def exception_for(engine: Engine, ball: Term, message: str | None = None) -> Exception:
    """The exception that Python gets for a thrown term."""
    if (original := engine.part(Functions).exception_behind(ball)) is not None:
        return original
    try:
        (term,) = Converter().to_values([ball])
    except Thrown as cyclic:
        return exception_for(engine, cyclic.ball)
    return error_for(term, message or describe(engine, ball))


def _new_lock(engine: Engine) -> RLock:
    return RLock()
