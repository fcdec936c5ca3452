"""What input and output streams have in common."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from bayeslog.prolog.terms.errors import Thrown, error
from bayeslog.prolog.terms.types import Term


class StreamError(Thrown):
    """Reading or writing failed, as on a full disk."""

    def __init__(self, action: str, culprit: Term, reason: str) -> None:
        super().__init__(error(("io_error", action, culprit), reason).ball)
        self.reason = reason


class Position(NamedTuple):
    """A place in a stream. Lines count from 1, and the others from 0."""

    characters: int
    line: int
    column: int
    offset: int


class Stream:
    """A file, or anything like one. A binary stream holds each byte as the character of that code.

    A standard stream that has no `file` follows the one called `standard` in `sys`.
    """

    def __init__(self, file: Any, mode: str, standard: str = "") -> None:
        self.file = file
        self.mode = mode
        self.standard = standard
        self.term: Term = None
        self.file_name: str | None = None
        self.encoding = "utf8"
        self.eof_action = "eof_code"
        self.is_binary = False
        self.can_reposition = False

    @property
    def is_terminal(self) -> bool:
        return bool(getattr(self._actual_file(), "isatty", bool)())

    @property
    def is_attended(self) -> bool:
        """Whether a question would be answered: by a person, or by a transcript's typed lines."""
        return self.is_terminal or getattr(self._actual_file(), "is_attended", False)

    def position(self) -> Position:
        raise NotImplementedError

    def move_to(self, position: Position) -> None:
        raise NotImplementedError

    def close(self) -> None:
        try:
            if self.file is not None:
                self.file.close()
        except OSError as cause:
            raise self._failure(cause) from None

    @contextmanager
    def redirected(self, file: Any) -> Iterator[None]:
        """Start afresh on another file, and come back to this one afterwards."""
        before = dict(vars(self))
        try:
            self._start(file)
            yield
        finally:
            vars(self).update(before)

    def _start(self, file: Any) -> None:
        raise NotImplementedError

    def _actual_file(self) -> Any:
        return getattr(sys, self.standard, None) if self.file is None else self.file

    def _failure(self, cause: Exception) -> Exception:
        """Nobody reads standard output once its pipe is closed, so that ends the program."""
        if self.standard and isinstance(cause, BrokenPipeError):
            return cause
        action = "read" if self.mode == "read" else "write"
        reason = getattr(cause, "strerror", None) or cause
        return StreamError(action, self.term, f"{self.file_name or self.standard}: {reason}")


def column_after(column: int, text: str) -> int:
    """The column reached by a text that starts at `column`."""
    if text.isprintable():
        return column + len(text)
    line_start = max(text.rfind("\n"), text.rfind("\r")) + 1
    if line_start:
        column, text = 0, text[line_start:]
    indent = column % 8
    return column - indent + len((" " * indent + text).expandtabs())
