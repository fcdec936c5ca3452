"""A stream to read from: a whole text, or a file that gives a line whenever one is needed."""

import re
from collections.abc import Callable
from typing import Any

from bayeslog.prolog.streams.stream import Position, Stream
from bayeslog.prolog.syntax.errors import BadSyntax, LineCounter
from bayeslog.prolog.syntax.reader import Parsed, Reader, clause_end
from bayeslog.prolog.syntax.tokens import FULL_STOP, lexeme_at
from bayeslog.prolog.terms.errors import permission_error


def _find_full_stop(line: str) -> object:
    return re.search(FULL_STOP, line)


class InputStream(Stream):
    """Reads `text`, or else anything that has `readline`. The end is read as "" or None."""

    _index: int

    def __init__(self, file: Any = None, text: str = "", standard: str = "") -> None:
        super().__init__(file, "read", standard)
        self._start(file)
        self._text = text

    def peek(self) -> str:
        if self._index >= len(self._text) and not self._fetch():
            return ""
        return self._text[self._index]

    def look_ahead(self, count: int) -> str:
        """What `read` would give next."""
        while len(self._text) - self._index < count and self._fetch():
            pass
        return self._text[self._index : self._index + count]

    def read_character(self) -> str:
        if self._index >= len(self._text) and not self._fetch():
            return self._pass_end()
        self._index += 1
        return self._text[self._index - 1]

    def read(self, count: int | None = None) -> str:
        """So many characters, or as many as are left."""
        pieces = []
        while count != 0 and self.peek():
            piece = self._take(len(self._text) if count is None else self._index + count)
            pieces.append(piece)
            count = count and count - len(piece)
        return "".join(pieces)

    def read_until(self, separators: str) -> tuple[str, str]:
        """The text before the first of these characters, and the one that it was."""
        if not separators:
            return self.read(), self._pass_end()
        pieces = []
        while self.peek():
            if end := self._find(separators):
                pieces.append(self._take(end))
                text = "".join(pieces)
                return text[:-1], text[-1]
            pieces.append(self._take(len(self._text)))
        return "".join(pieces), "" if pieces else self._pass_end()

    def read_clause(self, reader: Reader) -> Parsed | None:
        """The next clause. After a syntax error, reading goes on with the one that follows."""
        if self._is_fed and not self._has_token():
            self._fetch(_find_full_stop)
        # Reading is tried first, as it is quicker than looking for the end of the clause.
        while True:
            try:
                if parsed := reader.read(self._text, self._index):
                    self._index = parsed.end
                    return parsed
            except BadSyntax as error:
                if self._fetch_clause():
                    continue
                self._index = error.resume
                error.line += self._lines_dropped
                raise
            if not self._fetch_clause():
                self._index = len(self._text)
                self._pass_end()
                return None

    def read_clause_text(self) -> str | None:
        """The text up to the next full stop, or else to the end. None if it holds no token.

        A blank rest of the line goes with it, so that a query reads its input from the next line.
        """
        self._fetch_clause()
        text = self._take(clause_end(self._text, self._index) or len(self._text))
        if lexeme_at(text, 0).kind == "end_of_text":
            self._pass_end()
            return None
        if not self._has_token():
            self._index = len(self._text)
        return text

    def skip_layout(self) -> None:
        """Go on to where the next clause starts."""
        self._fetch_clause()
        self._index = lexeme_at(self._text, self._index).start

    def end_of_stream(self) -> str:
        """`not`, `at` or `past`, as far as is known without waiting for input."""
        if self._is_past_end:
            return "past"
        is_at_end = self._index >= len(self._text) and (self._is_drained or not self._is_fed)
        return "at" if is_at_end else "not"

    def is_at_end(self) -> bool:
        return self._is_past_end or not self.peek()

    def position(self) -> Position:
        line, column = self._line_counter.locate(self._text, self._index)
        characters = self._characters_dropped + self._index
        return Position(characters, self._lines_dropped + line, column - 1, characters)

    def move_to(self, position: Position) -> None:
        self._index = min(position.offset, len(self._text))
        self._is_past_end = False

    @property
    def _is_fed(self) -> bool:
        return self.file is not None or bool(self.standard)

    def _start(self, file: Any) -> None:
        self.file = file
        self._text = ""
        self._index = self._characters_dropped = self._lines_dropped = 0
        self._line_counter = LineCounter()
        self._is_drained = self._is_past_end = False

    def _take(self, end: int) -> str:
        taken = self._text[self._index : end]
        self._index += len(taken)
        return taken

    def _find(self, separators: str) -> int:
        """The offset just past the next of these characters, or 0."""
        if len(separators) == 1:
            return self._text.find(separators, self._index) + 1
        found = re.compile(f"[{re.escape(separators)}]").search(self._text, self._index)
        return found.end() if found else 0

    def _pass_end(self) -> str:
        # A terminal has more to give after Ctrl-D.
        self._is_past_end = self.eof_action != "reset"
        self._is_drained = self._is_past_end
        return ""

    def _has_token(self) -> bool:
        return lexeme_at(self._text, self._index).kind != "end_of_text"

    def _fetch_clause(self) -> bool:
        """Add lines to the text until it holds a whole clause. False if none were added."""
        has_grown = False
        while clause_end(self._text, self._index) is None and self._fetch(_find_full_stop):
            has_grown = True
        return has_grown

    def _fetch(self, is_enough: Callable[[str], object] = bool) -> bool:
        """Add lines to the text, up to one that is enough. False if there were none."""
        if self._is_past_end and self.eof_action == "error":
            raise permission_error("input", "past_end_of_stream", self.term)
        lines: list[str] = []
        while self._is_fed and not self._is_drained and not (lines and is_enough(lines[-1])):
            if line := self._next_line():
                lines.append(line[:-2] + "\n" if self._ends_as_on_windows(line) else line)
            self._is_drained = not line
        if lines:
            done = self._text.rfind("\n", 0, self._index) + 1
            self._characters_dropped += done
            self._lines_dropped += self._text.count("\n", 0, done)
            self._text, self._index = self._text[done:] + "".join(lines), self._index - done
        return bool(lines)

    def _ends_as_on_windows(self, line: str) -> bool:
        return line.endswith("\r\n") and not self.is_binary

    def _next_line(self) -> str:
        try:
            return self._actual_file().readline()  # type: ignore[no-any-return]
        except (OSError, UnicodeError) as cause:
            raise self._failure(cause) from None
