"""A terminal that only reads and writes lines: the least that the prompt can work with."""

import sys
from typing import Any, Literal, TypeAlias

from bayeslog.frontends.repl.typed_text import is_ready, what_is_missing

Style: TypeAlias = Literal["", "yes", "no", "quiet", "note", "warning", "error"]

CONTINUATION = "|  "


class Screen:
    """Standard output, which remembers the line that it has not yet ended."""

    def __init__(self) -> None:
        self.open_line = ""
        # The user has ended the open line with Enter, so the rest of it is not written.
        self.is_line_ended = False

    def write(self, text: str) -> None:
        if self.is_line_ended:
            _, line_break, text = text.partition("\n")
            self.is_line_ended = not line_break
        sys.stdout.write(text)
        self.remember(text)

    def remember(self, text: str) -> None:
        _, line_break, last = text.rpartition("\n")
        # No screen is this wide.
        self.open_line = (last if line_break else self.open_line + last)[-1000:]

    def __getattr__(self, name: str) -> Any:
        return getattr(sys.stdout, name)


class Terminal:
    """Reading raises EOFError for Ctrl-D, and KeyboardInterrupt for Ctrl-C."""

    def __init__(self) -> None:
        self.screen = Screen()
        # The line of a query that was typed in place of a key.
        self._typed_ahead = ""

    def show(self, text: str, style: Style = "") -> None:
        self.screen.write(text)

    def tell(self, text: str, style: Style) -> None:
        """Write a message to standard error."""
        self.start_line()
        sys.stdout.flush()
        print(text, file=sys.stderr, flush=True)

    def start_line(self) -> None:
        if self.screen.open_line or self.screen.is_line_ended:
            self.screen.write("\n")

    def read_queries(self, prompt: str) -> str:
        self.show(prompt)
        text, self._typed_ahead = self._typed_ahead, ""
        if text:
            self.show(f"{text}\n")
        else:
            text = self.read_line()
        while not is_ready(text):
            if "\n" not in text and (hint := what_is_missing(text)):
                self.tell(f"% {hint}", "note")
            self.show(CONTINUATION)
            text += "\n" + self.read_line()
        return text

    def read_line(self, is_prolog: bool = False) -> str:
        """A line, typed after whatever the open line already shows."""
        sys.stdout.flush()
        line = sys.stdin.readline()
        if not line:
            raise EOFError
        self.screen.open_line = ""
        return line.rstrip("\r\n")

    def read_key(self, keys: str, hint: str, keeps_others: bool = False) -> str:
        """One of the keys, with Enter as "\\n", or else "".

        With `keeps_others`, any other text that is typed starts the next query.
        """
        self.show(" ? ")
        line = self.read_line() or "\n"
        self.screen.is_line_ended = True
        if line[0] in keys:
            return line[0]
        if keeps_others:
            self._typed_ahead = line
        return ""
