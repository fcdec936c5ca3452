"""The trampoline that runs one query: its steps, choice points, trail and exceptions.

A step is a tuple of a function and the values that it needs. The machine calls
`step[0](step, machine)`, which gives the next step, or None to fail. A call to a predicate is
`(predicate.entry, *args, then)`, where `then` is the step that follows success. A choice point is
a step whose second item is the length of the trail to go back to.
"""

from collections.abc import Callable
from contextlib import suppress
from types import TracebackType
from typing import Any, Final, NoReturn, TypeAlias

from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.housekeeping import Housekeeper
from bayeslog.prolog.machine.limits import out_of_memory
from bayeslog.prolog.terms.errors import PrologError, resource_error
from bayeslog.prolog.terms.traverse import copy
from bayeslog.prolog.terms.types import Term, fresh
from bayeslog.prolog.terms.unify import Trail, Undo, undo, unify

Step: TypeAlias = tuple[Any, ...]
StepFunction: TypeAlias = Callable[[Step, "Machine"], Step | None]

_STEPS_BETWEEN_CHECKS: Final = (None,) * 100


class Halt(BaseException):
    """halt/0,1 was called. No catch/3 stops it."""

    def __init__(self, status: int) -> None:
        super().__init__(status)
        self.status = status


class Abort(BaseException):
    """abort/0 was called: give up the query. No catch/3 stops it."""


class _Solved(Exception):
    pass


class _Exhausted(Exception):
    pass


class Machine:
    """One open query. Built-ins receive it, and reach the rest of the session through `engine`."""

    __slots__ = ("_housekeeper", "choices", "cleanups", "engine", "laps", "trail")

    def __init__(self, engine: Engine, trail: Trail) -> None:
        self.engine = engine
        self.trail = trail
        self.choices: list[Step] = [(_exhausted, len(trail))]
        # Each action runs as soon as fewer choice points than its number are left.
        self.cleanups: list[tuple[int, Callable[[], object]]] = []
        self._housekeeper = Housekeeper(engine.limits, trail)

    def unify(self, left: Term, right: Term) -> bool:
        return unify(left, right, self.trail)

    def on_backtracking(self, action: Callable[[], object]) -> None:
        self.trail.append(Undo(action))

    def push(self, function: StepFunction, *values: Any) -> None:
        """Leave a choice point: failure goes to the step `(function, mark, *values)`."""
        self.choices.append((function, len(self.trail), *values))

    def cut(self, height: int) -> None:
        """Keep only the oldest `height` choice points."""
        del self.choices[height:]
        while self.cleanups and self.cleanups[-1][0] > height:
            self.cleanups.pop()[1]()

    def soft_cut(self, height: int) -> None:
        """Drop the choice point at `height`, and keep the newer ones."""
        if len(self.choices) == height + 1:
            self.choices.pop()
        else:
            self.choices[height] = (fail, self.choices[height][1])

    def catching(self, catcher: Term, recovery: Step, then: Step) -> Step:
        """Catch what is thrown from now until the returned step, which leads to `then`."""
        has_exited = fresh()
        self.push(_catch_frame, has_exited, catcher, recovery)
        return (_exit_catch, len(self.choices), has_exited, then)

    def run(self, step: Step | None) -> bool:
        """Go on until SOLVED is reached or no choice is left. None backtracks first."""
        trail, choices = self.trail, self.choices
        while True:
            self.laps = self._housekeeper.laps()
            try:
                while True:
                    for _ in _STEPS_BETWEEN_CHECKS:
                        if step is None:
                            step = choices.pop()
                            mark = step[1]
                            while len(trail) > mark:
                                trail.pop().ref = None
                        step = step[0](step, self)
                    self._housekeeper.between_steps(choices[-1][1])
            except _Solved:
                return True
            except _Exhausted:
                return False
            except PrologError as error:
                ball = error.ball
            except RecursionError:
                ball = resource_error("depth", "goals or terms are nested too deeply").ball
            except MemoryError as error:
                culprit = _predicate_in(error.__traceback__) or _predicate_running(step)
                step = None
                ball = out_of_memory(culprit).ball
            step = self._recover(ball)

    def _recover(self, ball: Term) -> Step:
        try:
            ball = copy(ball)
        except PrologError as error:
            ball = error.ball
        choices = self.choices
        for height in range(len(choices) - 1, 0, -1):
            if choices[height][0] is _catch_frame and choices[height][2].ref is None:
                _, mark, _, catcher, recovery = choices[height]
                self._unwind(height)
                undo(self.trail, mark)
                if unify(catcher, ball, self.trail):
                    return recovery  # type: ignore[no-any-return]
                undo(self.trail, mark)
        raise PrologError(ball)

    def _unwind(self, height: int) -> None:
        """Abandon goals for an exception. Each cleanup sees only what its own setup had bound."""
        while self.cleanups and (protected := self.cleanups[-1][0] - 1) >= height:
            undo(self.trail, self.choices[protected][1])
            self.abandon(protected)
        self.abandon(height)

    def abandon(self, height: int) -> None:
        """Cut while an exception passes, which outranks any that the cleanups raise."""
        del self.choices[height:]
        while self.cleanups and self.cleanups[-1][0] > height:
            with suppress(PrologError):
                self.cut(height)

    def start_again(self, mark: int) -> None:
        """Take back what code outside the machine did before it gave up."""
        undo(self.trail, mark)
        self.laps = self._housekeeper.laps()


def fail(step: Step, m: Machine) -> None:
    """The step that fails."""


def is_catch_frame(choice: Step) -> bool:
    return choice[0] is _catch_frame


def _solved(step: Step, m: Machine) -> NoReturn:
    raise _Solved


def _exhausted(step: Step, m: Machine) -> NoReturn:
    raise _Exhausted


def _catch_frame(step: Step, m: Machine) -> None:
    """Marks the place of a catch/3 among the choice points."""


def _exit_catch(step: Step, m: Machine) -> Step:
    _, height, has_exited, then = step
    if len(m.choices) == height:
        m.choices.pop()
    else:
        m.unify(has_exited, "true")
    return then  # type: ignore[no-any-return]


def _predicate_in(traceback: TracebackType | None) -> Term:
    """The indicator of the innermost compiled predicate on Python's stack, if there is one."""
    found = None
    while traceback:
        if traceback.tb_frame.f_code.co_filename == "<prolog>":
            found = traceback.tb_frame.f_globals["indicator"]
        traceback = traceback.tb_next
    return found


def _predicate_running(step: Step | None) -> Term:
    """The indicator of the nearest predicate on this step's chain of continuations, if known."""
    for _ in _STEPS_BETWEEN_CHECKS:
        if type(step) is not tuple:
            break
        if hasattr(step[0], "indicator"):
            return step[0].indicator
        step = step[-1]
    return None


SOLVED: Final[Step] = (_solved,)
