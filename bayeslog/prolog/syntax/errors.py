"""The error that bad syntax raises, with its place in the text."""

from bayeslog.prolog.terms.errors import Thrown, syntax_error

_WINDOW = 100


class BadSyntax(Thrown):
    """Bad syntax at a line and column, both from 1. The next clause starts at offset `resume`."""

    def __init__(
        self, cause: str, text: str, position: int, line: int, column: int, resume: int
    ) -> None:
        super().__init__(syntax_error(cause).ball)
        self.cause = cause
        self.position = position
        self.line = line
        self.column = column
        self.resume = resume
        self._text = text

    def __str__(self) -> str:
        return f"{self.line}:{self.column}: syntax error: {self.cause}"

    @property
    def source_line(self) -> str:
        """The whole line that holds the error."""
        end = self._text.find("\n", self.position)
        return self._text[self.position - self.column + 1 : end if end >= 0 else None].rstrip("\r")

    def describe(self, filename: str) -> str:
        """The place and the cause, then the line, or part of a long one, with a caret under it."""
        shown = min(self.column - 1, _WINDOW * 2 // 3)
        before = self._text[self.position - shown : self.position]
        after = self._text[self.position : self.position + _WINDOW].partition("\n")[0].rstrip()
        if len(after) > _WINDOW - shown:
            after = after[: _WINDOW - shown] + "..."
        if shown < self.column - 1:
            before = "..." + before
        excerpt = "".join(char if char.isprintable() else " " for char in before + after)
        return f"{filename}:{self}\n    {excerpt}\n    {' ' * len(before)}^"


class LineCounter:
    """Finds lines and columns, going on from the last one so that many errors take linear time."""

    def __init__(self) -> None:
        self._text = ""
        self._position = self._line_start = 0
        self._line = 1

    def locate(self, text: str, position: int) -> tuple[int, int]:
        """The line and column of an offset, both from 1."""
        if text is not self._text or position < self._position:
            self._text, self._position, self._line_start, self._line = text, 0, 0, 1
        if breaks := text.count("\n", self._position, position):
            self._line += breaks
            self._line_start = text.rfind("\n", self._position, position) + 1
        self._position = position
        return self._line, position - self._line_start + 1
