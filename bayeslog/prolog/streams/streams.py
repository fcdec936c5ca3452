"""The streams of one session: the standard three, the open ones, and which are current."""

import io
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from typing import Any, TypeVar

from bayeslog.files import InputError
from bayeslog.prolog.streams.input_stream import InputStream
from bayeslog.prolog.streams.output_stream import ErrorStream, OutputStream
from bayeslog.prolog.streams.stream import Stream, StreamError

SomeStream = TypeVar("SomeStream", bound=Stream)


class StandardInput(InputStream):
    """Shows what was written before it waits, and prompts a person at a terminal."""

    def __init__(self, file: Any, output: OutputStream) -> None:
        super().__init__(file, standard="stdin")
        self.eof_action = "reset"
        self.prompt = "|: "
        self.next_prompt: str | None = None
        self._output = output

    def _next_line(self) -> str:
        is_terminal = self.is_terminal
        if is_terminal and self._output.column == 0:
            self._output.write(self.prompt if self.next_prompt is None else self.next_prompt)
        self.next_prompt = None
        self._output.flush()
        line = super()._next_line()
        if is_terminal and line.endswith("\n"):
            self._output.column = 0
        return line


class Streams:
    """Standard streams that are not given follow `sys.stdin`, `sys.stdout` and `sys.stderr`.

    Anything with `readline`, or with `write` and `flush`, will do for one.
    """

    def __init__(self, stdin: Any = None, stdout: Any = None, stderr: Any = None) -> None:
        self.by_number: dict[int, Stream] = {}
        self._numbers = count()
        self.user_output = OutputStream(stdout, standard="stdout")
        self.user_input = self.add(StandardInput(stdin, self.user_output))
        self.add(self.user_output)
        self.user_error = self.add(ErrorStream(stderr, self.user_output))
        self.aliases = self._standard_aliases()
        self.input: InputStream = self.user_input
        self.output: OutputStream = self.user_output

    def write(self, text: str) -> None:
        """Write to the current output."""
        self.output.write(text)

    def tell_user(self, text: str) -> None:
        """Write a message to standard error, after any output that came before it."""
        self.user_error.write(text)

    def reset_current(self) -> None:
        """Go back to standard input and output."""
        self.input, self.output = self.user_input, self.user_output

    @contextmanager
    def redirect(self, stdin: Any = None, stdout: Any = None, stderr: Any = None) -> Iterator[None]:
        """For a while, put the given files in the place of the standard ones."""
        standard = (self.user_input, self.user_output, self.user_error)
        with ExitStack() as stack:
            for stream, file in zip(standard, (stdin, stdout, stderr), strict=True):
                if file is not None:
                    stack.enter_context(stream.redirected(file))
            yield

    @contextmanager
    def capturing(self, column: int = 0) -> Iterator[io.StringIO]:
        """For a while, collect what is written to the current output."""
        captured = _Captured()
        before, stream = self.output, self.add(OutputStream(captured, "write"))
        try:
            stream.column = column
            self.output = stream
            yield captured
        finally:
            self.close(stream)
            self.output = before if before.term[1] in self.by_number else self.user_output

    def add(self, stream: SomeStream) -> SomeStream:
        """Give a stream the term that stands for it."""
        number = next(self._numbers)
        stream.term = ("$stream", number)
        self.by_number[number] = stream
        return stream

    def close(self, stream: Stream) -> None:
        """Close a stream and forget it. A standard one stays open, and is only flushed."""
        if stream is self.user_output:
            self.user_output.flush()
        if stream.standard or self.by_number.pop(stream.term[1], None) is None:
            return
        if stream in self.aliases.values():
            kept = {name: each for name, each in self.aliases.items() if each is not stream}
            self.aliases = self._standard_aliases() | kept
        if self.input is stream:
            self.input = self.user_input
        if self.output is stream:
            self.output = self.user_output
        stream.close()

    def close_all(self) -> None:
        """Close every file that is still open, and flush standard output.

        If anything could not be written, the rest is still closed, and then InputError says so.
        """
        failures = []
        for stream in list(self.by_number.values()):
            try:
                self.close(stream)
            except StreamError as failure:
                failures.append(failure.reason)
        if failures:
            raise InputError("cannot write " + "; ".join(failures))

    def _standard_aliases(self) -> dict[str, Stream]:
        return {
            "user_input": self.user_input,
            "user_output": self.user_output,
            "user_error": self.user_error,
        }


class _Captured(io.StringIO):
    def close(self) -> None:
        """Keep the text, even if the program closes its stream."""
