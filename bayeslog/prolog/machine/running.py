"""The session whose query is running, for arithmetic functions, which are given only numbers."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from bayeslog.prolog.machine.engine import Engine

running_engine: ContextVar[Engine] = ContextVar("running_engine")


@contextmanager
def running(engine: Engine) -> Iterator[None]:
    outer = running_engine.set(engine)
    try:
        yield
    finally:
        running_engine.reset(outer)
