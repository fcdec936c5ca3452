"""Running a machine inside another, as a cleanup goal, portray/1 or `~@` must.

Each such level takes some of Python's stack, which is short. So every so many levels go on in a new
thread, which has a stack of its own, while the old one waits.
"""

import math
from contextvars import ContextVar, copy_context
from typing import Final

from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.terms.errors import resource_error

_LEVELS_PER_STACK: Final = 40
_MOST_LEVELS: Final = 20_000
_SECONDS_BETWEEN_LOOKS: Final = 0.2

_level: ContextVar[int] = ContextVar("level", default=0)


def run_nested(inner: Machine, step: Step) -> bool:
    """`inner.run(step)`, however many machines are already running around it."""
    level = _level.get() + 1
    if level > _MOST_LEVELS:
        raise resource_error("depth", f"goals are nested over {_MOST_LEVELS:,} deep")
    outer = _level.set(level)
    try:
        return inner.run(step) if level % _LEVELS_PER_STACK else _run_on_new_stack(inner, step)
    finally:
        _level.reset(outer)


def _run_on_new_stack(inner: Machine, step: Step) -> bool:
    from concurrent.futures import ThreadPoolExecutor, wait

    limits = inner.engine.limits
    deadline = limits.deadline
    try:
        with ThreadPoolExecutor(1) as executor:
            try:
                try:
                    running = executor.submit(copy_context().run, inner.run, step)
                except RuntimeError:
                    raise RecursionError from None  # The system allows no more threads.
                # A signal does not always end a wait, as when polars has put in its own handler.
                while not running.done():
                    wait([running], timeout=_SECONDS_BETWEEN_LOOKS)
                return running.result()
            except KeyboardInterrupt:
                # Only the main thread hears Ctrl-C. The others stop when they see the clock.
                limits.deadline = -math.inf
                raise
    finally:
        limits.deadline = deadline
