"""What a query gives back, one event at a time."""

from collections.abc import Generator
from typing import Literal, NamedTuple, TypeAlias

from bayeslog.prolog.terms.types import Term

Cause: TypeAlias = Literal["error", "abort", "timeout", "interrupt"]


class Solution(NamedTuple):
    """An answer, as `Var = value` lines. Another event follows only if `has_more`."""

    lines: list[str]
    has_more: bool


class NoMore(NamedTuple):
    """There is no solution, or no further one."""


class Failed(NamedTuple):
    """The query could not be read, or was stopped before it had an answer."""

    message: str
    cause: Cause = "error"
    # What was thrown, if anything.
    ball: Term = None


Event: TypeAlias = Solution | NoMore | Failed
Events: TypeAlias = Generator[Event, None, None]
