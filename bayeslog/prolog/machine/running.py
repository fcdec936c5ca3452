"""The session whose query is running, for arithmetic functions, which are given only numbers."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

from bayeslog.prolog.machine.engine import Engine

if TYPE_CHECKING:
    from random import Random

running_engine: ContextVar[Engine] = ContextVar("running_engine")


@contextmanager
def running(engine: Engine) -> Iterator[None]:
    outer = running_engine.set(engine)
    try:
        yield
    finally:
        running_engine.reset(outer)


def generator() -> "Random":
    """The running session's source of random numbers."""
    return running_engine.get().part(_new_generator)


def _new_generator(engine: Engine) -> "Random":
    from random import Random

    return Random()
