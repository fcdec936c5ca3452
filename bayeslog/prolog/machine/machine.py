"""The trampoline that runs one query: its steps, choice points, trail and exceptions.

A step is a tuple of a function and the values that it needs. The machine calls
`step[0](step, machine)`, which gives the next step, or None to fail. A call to a predicate is
`(predicate.entry, *args, then)`, where `then` is the step that follows success. A choice point is
a step whose second item is the length of the trail to go back to.

While a variable has attributes or the debugger is on, a second loop runs the steps. After each it
wakes the attributes of what was bound. Compiled code does many goals in one step, so that loop runs
a twin of each compiled function instead, which takes the same step and stops where it must.
"""

from collections.abc import Callable
from contextlib import suppress
from types import TracebackType
from typing import Any, Final, NoReturn, TypeAlias

from bayeslog.prolog.machine.attributes import Table
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.housekeeping import Housekeeper
from bayeslog.prolog.machine.limits import out_of_memory
from bayeslog.prolog.terms.errors import Thrown, depth_error, evaluation_error
from bayeslog.prolog.terms.types import Term, Var, fresh
from bayeslog.prolog.terms.unify import Trail, Undo, can_unify, undo, unify

Step: TypeAlias = tuple[Any, ...]
StepFunction: TypeAlias = Callable[[Step, "Machine"], Step | None]

# The file name that Python has for it.
COMPILED_CODE: Final = "<prolog>"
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

    __slots__ = (
        "_housekeeper",
        "attributes",
        "calls",
        "choices",
        "cleanups",
        "engine",
        "laps",
        "trail",
    )

    def __init__(self, engine: Engine, trail: Trail) -> None:
        self.engine = engine
        self.attributes = engine.attributes
        self.trail = trail
        self.choices: list[Step] = [(_exhausted, len(trail))]
        # Each action runs as soon as fewer choice points than its number are left.
        self.cleanups: list[tuple[int, Callable[[], object]]] = []
        self._housekeeper = Housekeeper(engine.limits, trail)

    def unify(self, left: Term, right: Term) -> bool:
        # Most built-ins end by giving a new variable its value.
        if type(left) is Var and left.ref is None and type(right) is not Var:
            left.ref = right
            self.trail.append(left)
            return True
        return unify(left, right, self.trail)

    def on_backtracking(self, action: Callable[[], object]) -> None:
        self.trail.append(Undo(action))

    def push(self, function: StepFunction, *values: Any) -> None:
        """Leave a choice point: failure goes to the step `(function, mark, *values)`."""
        self.choices.append((function, len(self.trail), *values))

    def cut(self, height: int) -> None:
        """Keep only the oldest `height` choice points."""
        del self.choices[height:]
        while self.cleanups and self._has_cleanup_above(height):
            _, action = self.cleanups.pop()
            action()

    def _has_cleanup_above(self, height: int) -> bool:
        choices_needed, _ = self.cleanups[-1]
        return choices_needed > height

    def soft_cut(self, height: int) -> None:
        """Drop the choice point at `height`, and keep the newer ones."""
        if len(self.choices) == height + 1:
            self.choices.pop()
        else:
            _, mark, *_ = self.choices[height]
            self.choices[height] = (fail, mark)

    def catching(self, catcher: Term, recovery: Step, then: Step) -> Step:
        """Catch what is thrown from now until the returned step, which leads to `then`."""
        # Bound while the goal has exited but may be redone, during which it catches nothing.
        has_exited = fresh()
        self.choices.append((_catch_frame, len(self.trail), catcher, recovery, has_exited))
        return (_exit_catch, len(self.choices), has_exited, then)

    def protecting(self, cleanup: Callable[[], object], then: Step) -> Step:
        """Call `cleanup` once the goal that runs from now until the returned step is over.

        That is when it exits with no choice left, fails, throws or is cut.
        """
        height = len(self.choices)
        self.push(_clean_up_and_fail)
        self.cleanups.append((height + 1, cleanup))
        return (_clean_up_if_finished, height, then)

    def run(self, step: Step | None) -> bool:
        """Go on until SOLVED is reached or no choice is left. None backtracks first."""
        trail, choices, attributes = self.trail, self.choices, self.attributes
        engine, plain_steps = self.engine, self.engine.plain_steps
        while True:
            self.laps, self.calls = self._housekeeper.laps(), self._housekeeper.calls()
            try:
                while True:
                    if not (attributes or engine.is_traced):
                        plain_steps[:] = _STEPS_BETWEEN_CHECKS
                        for _ in plain_steps:
                            if step is None:
                                step = choices.pop()
                                mark = step[1]
                                while len(trail) > mark:
                                    trail.pop().ref = None
                                if not plain_steps and (attributes or engine.is_traced):
                                    break  # Undoing has brought attributes back.
                            step = step[0](step, self)
                        if attributes and step:
                            # The step that made the first attributes may have bound them too.
                            step = attributes.wake(list(attributes), trail, step)
                    if attributes or engine.is_traced:
                        step = self._run_watched(step)
                    self._housekeeper.between_steps(choices[-1][1])
            except _Solved:
                return True
            except _Exhausted:
                return False
            except (Thrown, OverflowError) as error:
                ball = _ball_for(error)
            except RecursionError:
                ball = depth_error().ball
            except MemoryError as error:
                culprit = _predicate_in(error.__traceback__) or _predicate_running(step)
                step = None
                ball = out_of_memory(culprit).ball
            step = self._recover(ball)

    def twin(self, function: StepFunction) -> StepFunction:
        """The function as it must run now, for code that calls a step function itself."""
        if self.engine.plain_steps or (twins := getattr(function, "twins", None)) is None:
            return function
        return twins[self.engine.variant]  # type: ignore[no-any-return]

    def _run_watched(self, step: Step | None) -> Step | None:
        trail, choices, engine, attributes = self.trail, self.choices, self.engine, self.attributes
        are_plain, began_traced = attributes.keys().isdisjoint, engine.is_traced
        for _ in _STEPS_BETWEEN_CHECKS:
            if step is None:
                step = choices.pop()
                mark = step[1]
                while len(trail) > mark:
                    trail.pop().ref = None
                if began_traced and not (engine.is_traced or attributes):
                    choices.append(step)
                    return None
            function, mark = step[0], len(trail)
            # On a bound method, getattr() takes ten times as long to find nothing.
            if "twins" in function.__dict__:
                function = function.twins[engine.variant]
            step = function(step, self)
            if len(trail) > mark and step and not are_plain(bound := trail[mark:]):
                step = attributes.wake(bound, trail, step)
            if began_traced and not (engine.is_traced or attributes):
                break  # To go on would compile twins that nothing needs.
        return step

    def _recover(self, ball: Term) -> Step:
        """The step for the innermost catch/3 that accepts the ball. Raises it if none does."""
        held: Table = {}
        try:
            ball = self.attributes.copy_term(ball, held)
        except Thrown as error:
            ball = error.ball
        for height in range(len(self.choices) - 1, 0, -1):
            if is_catch_frame(choice := self.choices[height]):
                _, mark, catcher, recovery, has_exited = choice
                if has_exited.ref is None:
                    self._unwind(height)
                    undo(self.trail, mark)
                    if can_unify(catcher, ball):
                        self.attributes.attach(held, self.trail)
                        return self._accept(catcher, recovery, ball)
        raise Thrown(ball)

    def _accept(self, catcher: Term, recovery: Step, ball: Term) -> Step:
        if self.attributes:
            # A woken goal may refuse the ball, which then goes on its way.
            self.push(_throw_again, ball)
            return (unify_step, catcher, ball, (cut, len(self.choices) - 1, recovery))
        return (unify_step, catcher, ball, recovery)

    def _unwind(self, height: int) -> None:
        """Abandon goals for an exception. Each cleanup sees only what its own setup had bound."""
        while self.cleanups and self._has_cleanup_above(height):
            choices_needed, _ = self.cleanups[-1]
            protected = choices_needed - 1
            _, mark, *_ = self.choices[protected]
            undo(self.trail, mark)
            self.abandon(protected)
        self.abandon(height)

    def abandon(self, height: int) -> None:
        """Cut while an exception passes, which outranks any that the cleanups raise."""
        del self.choices[height:]
        while self.cleanups and self._has_cleanup_above(height):
            with suppress(Thrown):
                self.cut(height)

    def start_again(self, mark: int) -> None:
        """For compiled code: take back what a direct function did before it gave up."""
        undo(self.trail, mark)
        self.laps, self.calls = self._housekeeper.laps(), self._housekeeper.calls()


def fail(step: Step, m: Machine) -> None:
    """The step that fails."""


def cut(step: Step, m: Machine) -> Step:
    """The step `(cut, height, then)`."""
    m.cut(step[1])
    return step[2]  # type: ignore[no-any-return]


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


def unify_step(step: Step, m: Machine) -> Step | None:
    """The step `(unify_step, left, right, then)`."""
    _, left, right, then = step
    return then if m.unify(left, right) else None


def _throw_again(choice: Step, m: Machine) -> NoReturn:
    _, _, ball = choice
    raise Thrown(ball)


def _clean_up_and_fail(choice: Step, m: Machine) -> None:
    m.cut(len(m.choices))


def _clean_up_if_finished(step: Step, m: Machine) -> Step:
    _, height, then = step
    if len(m.choices) == height + 1:
        m.cut(height)
    return then  # type: ignore[no-any-return]


def _ball_for(error: Thrown | OverflowError) -> Term:
    """Compiled code has no handlers: it leaves Python's overflows, and naming itself, to this."""
    culprit = _predicate_in(error.__traceback__)
    if isinstance(error, OverflowError):
        error = evaluation_error("float_overflow")
    if culprit:
        error.name_culprit(*culprit[1:])
    return error.ball


def _predicate_in(traceback: TracebackType | None) -> Term:
    """The indicator of the innermost compiled predicate on Python's stack, if there is one."""
    namespaces = compiled_namespaces(traceback)
    return namespaces[-1]["indicator"] if namespaces else None


def compiled_namespaces(traceback: TracebackType | None) -> list[dict[str, Any]]:
    """The globals of each compiled function that an exception has left, the innermost last."""
    found = []
    while traceback:
        if traceback.tb_frame.f_code.co_filename == COMPILED_CODE:
            found.append(traceback.tb_frame.f_globals)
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
