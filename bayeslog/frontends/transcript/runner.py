"""Runs the queries of a script in a fresh session, and collects what each prints."""

import io
import math
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Literal, NamedTuple, TextIO

from bayeslog.frontends.transcript.lines import INPUT_MARK, failure_line, transcribed
from bayeslog.frontends.transcript.script import Exchange
from bayeslog.lab.boot import new_engine
from bayeslog.prolog.loader.consult import Loader
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.machine import Halt
from bayeslog.prolog.streams.output_stream import OutputStream
from bayeslog.prolog.terms.types import Term
from bayeslog.session.events import Cause, Event, Events, Failed, NoMore, Solution
from bayeslog.session.rendering import print_events
from bayeslog.session.toplevel import Toplevel

MOST_OUTPUT = 10_000_000
MOST_MESSAGES = 20_000


class Outcome(NamedTuple):
    """What a query printed, as the lines of a transcript, and what stopped it, if anything."""

    printed: list[str]
    stop: Cause | Literal["halt", "output", "memory", "disk", "crash"] | None
    # Those of the lines that the prompt wrote, and not the program.
    answers: Sequence[str] = ()


class Runner:
    """Nothing that the program does can end the run, wait for a person or fill the memory."""

    def __init__(
        self, folder: Path | None = None, timeout: float = math.inf, engine: Engine | None = None
    ) -> None:
        self.engine = engine or new_engine()
        self.engine.part(Loader).script_folder = folder
        # The ball of each error that has ended a query.
        self.thrown: list[Term] = []
        self.toplevel = Toplevel(self.engine)
        self._timeout = timeout

    def run(self, entry: Exchange) -> Outcome:
        retries = iter(range(entry.written.retries))
        answers = io.StringIO()

        def write(text: str) -> None:
            answers.write(text)
            self.engine.streams.user_output.write(text)

        def ask() -> Event:
            events = _always_retriable(self.toplevel.ask(entry.query))
            return print_events(events, write, lambda: next(retries, None) is not None)

        outcome = self._outcome(ask, entry.written.typed)
        error = outcome.printed[-1:] if outcome.stop not in (None, "halt") else []
        return outcome._replace(answers=[*transcribed(answers.getvalue()), *error])

    def perform(self, action: Callable[[], object]) -> Outcome:
        """Do something that runs Prolog, under the limits of a query."""
        return self._outcome(lambda: self.toplevel.attempt(action), [])

    def _outcome(self, action: Callable[[], object], typed: Sequence[str]) -> Outcome:
        output = _Output()
        try:
            with self._limited(output, typed):
                last = action()
        except Halt:
            return Outcome(transcribed(output.getvalue()), "halt")
        except _TooMuchOutput:
            return _cut_short(output, _TOO_MUCH, "output")
        if not isinstance(last, Failed):
            return Outcome(transcribed(output.getvalue()), None)
        if last.cause == "interrupt":
            raise KeyboardInterrupt
        if last.cause == "timeout":
            return _cut_short(output, last, "timeout")
        self.thrown.append(last.ball)
        return Outcome([*transcribed(output.getvalue()), failure_line(last)], last.cause)

    @contextmanager
    def _limited(self, output: "_Output", typed: Sequence[str]) -> Iterator[None]:
        streams = self.engine.streams
        messages = _Messages(streams.user_error.file or sys.stderr)
        with (
            streams.redirect(_Typist(typed, streams.user_output), output, messages),
            self.engine.limits.time_limit(self._timeout),
        ):
            yield


class _TooMuchOutput(BaseException):
    pass


_TOO_MUCH = Failed(f"the output passed {MOST_OUTPUT:,} characters")
_KEPT_OF_ENDLESS_OUTPUT = 2000


def _cut_short(output: "_Output", failure: Failed, stop: Literal["timeout", "output"]) -> Outcome:
    start = output.getvalue()[:_KEPT_OF_ENDLESS_OUTPUT]
    return Outcome([*transcribed(start), failure_line(failure)], stop)


class _Output(io.StringIO):
    def write(self, text: str) -> int:
        if self.tell() + len(text) > MOST_OUTPUT:
            raise _TooMuchOutput
        return super().write(text)


class _Messages:
    """Standard error, which stops passing a query's text on before it floods the screen."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._room = MOST_MESSAGES
        self.flush = file.flush

    def write(self, text: str) -> None:
        if self._room >= len(text):
            self._file.write(text)
        elif self._room >= 0:
            self._file.write(f"{text[: self._room]}\n% this query's other messages are left out\n")
        self._room -= len(text)


class _Typist:
    """Standard input: the script's typed lines, echoed as they are read, and then the end."""

    def __init__(self, lines: Sequence[str], output: OutputStream) -> None:
        self._lines = iter(lines)
        self.is_attended = bool(lines)
        self._output = output

    def readline(self) -> str:
        if (line := next(self._lines, None)) is None:
            return ""
        self._output.write(f"{INPUT_MARK}{line}\n")
        return f"{line}\n"


def _always_retriable(events: Events) -> Events:
    """Whether an answer is known to be the last depends on the Prolog, so `;` may follow any."""
    with closing(events):
        for event in events:
            if isinstance(event, Solution) and not event.has_more:
                yield event._replace(has_more=True)
                yield NoMore()
            else:
                yield event
