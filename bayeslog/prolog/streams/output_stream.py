"""A stream to write to, which knows what column it has reached."""

import sys
from contextlib import suppress
from typing import Any

from bayeslog.prolog.streams.stream import Position, Stream, StreamError, column_after


class OutputStream(Stream):
    """Writes to anything that has `write` and `flush`."""

    column: int
    _characters: int
    _line: int

    def __init__(self, file: Any, mode: str = "append", standard: str = "") -> None:
        super().__init__(file, mode, standard)
        self._start(file)

    def write(self, text: str) -> None:
        file = getattr(sys, self.standard) if self.file is None else self.file
        try:
            try:
                file.write(text)
            except UnicodeEncodeError:
                file.write(text.encode(file.encoding, "backslashreplace").decode(file.encoding))
        except OSError as cause:
            raise self._failure(cause) from None
        self._characters += len(text)
        if text.isprintable():
            self.column += len(text)
        else:
            self._line += text.count("\n")
            self.column = 0 if text[-1] == "\n" else column_after(self.column, text)

    def flush(self) -> None:
        try:
            self._actual_file().flush()
        except OSError as cause:
            raise self._failure(cause) from None

    def position(self) -> Position:
        offset = self._characters
        if self.can_reposition:
            self.flush()
            offset = self.file.tell()
        return Position(self._characters, self._line, self.column, offset)

    def move_to(self, position: Position) -> None:
        try:
            self.file.seek(position.offset)
        except OSError as cause:
            raise self._failure(cause) from None
        self._characters, self._line, self.column, _ = position

    def _start(self, file: Any) -> None:
        self.file = file
        self.column = self._characters = 0
        self._line = 1


class ErrorStream(OutputStream):
    """Standard error, whose text appears at once and after the output that came before it."""

    def __init__(self, file: Any, output: OutputStream) -> None:
        super().__init__(file, standard="stderr")
        self._output = output

    def write(self, text: str) -> None:
        with suppress(StreamError):  # The message may well be about that very failure.
            self._output.flush()
        super().write(text)
        self.flush()
