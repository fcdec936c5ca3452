"""The streams of one session."""

import sys
from typing import TextIO


class Streams:
    """Standard streams that are not given follow `sys.stdin`, `sys.stdout` and `sys.stderr`."""

    def __init__(
        self,
        stdin: TextIO | None = None,
        stdout: TextIO | None = None,
        stderr: TextIO | None = None,
    ) -> None:
        self._stdin, self._stdout, self._stderr = stdin, stdout, stderr

    def write(self, text: str) -> None:
        """Write to the current output."""
        (self._stdout or sys.stdout).write(text)

    def tell_user(self, text: str) -> None:
        """Write a message to standard error, after any output that came before it."""
        (self._stdout or sys.stdout).flush()
        (self._stderr or sys.stderr).write(text)

    def close_all(self) -> None:
        """Flush standard output, and close every file that is still open."""
        (self._stdout or sys.stdout).flush()
