"""Running a goal from Python."""

from collections.abc import Callable, Generator

from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.interpreter import call, call_later
from bayeslog.prolog.machine.machine import SOLVED, Machine, Step
from bayeslog.prolog.machine.nesting import run_nested
from bayeslog.prolog.machine.running import running
from bayeslog.prolog.terms.types import Term
from bayeslog.prolog.terms.unify import undo


def solutions(
    engine: Engine, goal: Term, *, is_brief: bool = False
) -> Generator[Machine, None, None]:
    """Yield at each solution, with the goal's variables bound. Closing it unbinds them.

    Another solution may follow only if `len(machine.choices) > 1`. A goal that `is_brief` starts
    some microseconds sooner, and recurses more slowly.
    """
    m = Machine(engine, [])
    step: Step | None = (call_later, goal, SOLVED)
    try:
        while True:
            with running(engine), engine.limits.running():
                if not (m.run(step) if is_brief or step is None else _run_with_room(m, step)):
                    return
            yield m
            # The machine checks only after a hundred steps, and each solution may take fewer.
            engine.limits.check()
            step = None
    finally:
        with running(engine):
            m.abandon(0)
        undo(m.trail, 0)


def _run_with_room(m: Machine, step: Step | None) -> bool:
    return m.run(step)


# CPython keeps frames in small blocks, and asks the system for one whenever a call crosses into it,
# which makes recursion up to four times dearer. A frame this large gets a block with room to spare.
_run_with_room.__code__ = _run_with_room.__code__.replace(co_stacksize=66_000)


def succeeds(engine: Engine, goal: Term) -> bool:
    """Run a goal once, for its effects."""
    answers = solutions(engine, goal)
    try:
        return next(answers, None) is not None
    finally:
        answers.close()


def once(m: Machine, goal: Term) -> bool:
    """Run a goal to its first solution from inside a built-in, and keep its bindings."""
    inner = Machine(m.engine, m.trail)
    try:
        solved = run_nested(inner, (call_later, goal, SOLVED))
        inner.cut(0)
        return solved
    finally:
        inner.abandon(0)


def for_all_solutions(
    m: Machine, goal: Term, visit: Callable[[], object], finish: Callable[[], Step | None]
) -> Step:
    """The step that calls `visit` at each solution of `goal`, and then goes on as `finish` says.

    Unlike a loop over `solutions`, this can nest to any depth.
    """
    m.push(_finish, finish)
    return call(m, goal, (_visit, visit))


def _visit(step: Step, m: Machine) -> None:
    _, visit = step
    visit()


def _finish(choice: Step, m: Machine) -> Step | None:
    _, _, finish = choice
    return finish()  # type: ignore[no-any-return]
