"""Saves a session as a script that replays.

A Recorder is a Toplevel, so a front end needs no code for recording: it just calls `ask`.
"""

import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from time import monotonic
from typing import Any

from bayeslog.files import InputError, check_replaceable, read_text, replacing
from bayeslog.frontends.transcript.lines import CONTINUATION, INPUT_MARK, failure_line, transcribed
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.syntax.tokens import clause_end
from bayeslog.prolog.syntax.writer import quote_atom
from bayeslog.session.events import Event, Events, Failed, Solution
from bayeslog.session.rendering import ending, opening
from bayeslog.session.toplevel import Toplevel, without_prompt

_TITLE = "% A session recorded by bayeslog. `bayeslog replay` runs it again.\n"
_INTERRUPTED = "(interrupted, so it is not replayed)"
_ENDING = re.compile(r"\n(?:Yes|No|Error: .*)\Z|\bhalt\b")
_REMARK = re.compile(r"(?<!\S)%")
_SECONDS_BETWEEN_SAVES = 1


@contextmanager
def recording(engine: Engine, path: Path, force: bool = False) -> Iterator["Recorder"]:
    """An earlier recording is replaced, unless the session fails to load its files."""
    check_replaceable(path, lambda path: force or _is_untouched(path))
    recorder = Recorder(engine, path)
    if not path.exists():
        recorder.save()  # To learn at once whether it can be written.
    try:
        yield recorder
    finally:
        if not recorder.is_loading:
            recorder.save()


def _is_untouched(path: Path) -> bool:
    """Whether a file is a recording to which nobody has added remarks or prose."""
    title, *entries = re.split(r"\n\n(?=(?:% )?\?- )", read_text(path, "utf-8").rstrip("\n"))
    return title == _TITLE.rstrip() and all(
        entry.endswith(_INTERRUPTED) or (_ENDING.search(entry) and not _REMARK.search(entry))
        for entry in entries
    )


class Recorder(Toplevel):
    def __init__(self, engine: Engine, path: Path) -> None:
        super().__init__(engine)
        self._path = path
        self._entries = [_TITLE]
        self._saved_at = monotonic()
        # Stays true if a file fails to load, which ends the session before it begins.
        self.is_loading = False

    def ask(self, text: str) -> Events:
        said: list[str] = []
        event: Event | None = None
        try:
            with closing(super().ask(text)) as events:
                while event is None or (isinstance(event, Solution) and event.has_more):
                    if event is not None:
                        said += _spoken(event, wants_more=True)
                    event = None
                    with self._overhearing(said):
                        event = next(events)
                    yield event
        finally:
            self._add(text, said, event)

    def run(self, text: str) -> bool | Failed:
        with closing(self.ask(text)) as events:
            first = next(events)
        return first if isinstance(first, Failed) else isinstance(first, Solution)

    def load(self, file: str) -> bool | Failed:
        """Recorded as a query, with a path that works from the script's folder too."""
        name = file
        if os.path.isfile(file) or os.path.isfile(f"{file}.pl"):  # noqa: PTH113 (Path's raises)
            with suppress(ValueError):  # Windows has no relative path to another drive.
                name = Path(os.path.relpath(file, self._path.parent)).as_posix()
        said: list[str] = []
        self.is_loading = True
        with self._overhearing(said):
            outcome = super().load(file)
        if outcome is True:
            self._add(f"[{quote_atom(name)}].", said, Solution([], has_more=False))
            self.is_loading = False
        return outcome

    def save(self) -> None:
        with replacing(self._path) as file:
            file.write("\n".join(self._entries))
        self._saved_at = monotonic()

    def _add(self, text: str, said: list[str], last: Event | None) -> None:
        """`last` is None if the query halted."""
        query = without_prompt(text).strip()
        if last is None and not said:
            return
        if clause_end(query) is None and clause_end(f"{query}.") is not None:
            query += "."
        lines = ("?- " + query.replace("\n", f"\n{CONTINUATION}")).split("\n")
        if isinstance(last, Failed) and last.cause == "interrupt":
            lines = [f"% {line}" for line in (*lines, _INTERRUPTED)]
        else:
            lines += said if last is None else said + _spoken(last)
        self._entries.append("".join(f"{line}\n" for line in lines))
        if not self.is_loading and monotonic() > self._saved_at + _SECONDS_BETWEEN_SAVES:
            try:
                self.save()
            except InputError as failure:
                self.engine.warn(str(failure))

    @contextmanager
    def _overhearing(self, said: list[str]) -> Iterator[None]:
        """Add the lines that the program writes and reads. The streams keep their places."""
        keyboard, screen = self.engine.streams.user_input, self.engine.streams.user_output
        files, heard = (keyboard.file, screen.file), io.StringIO()
        try:
            keyboard.file = _Tap(keyboard.file or sys.stdin, heard)
            screen.file = _Tap(screen.file or sys.stdout, heard)
            yield
        finally:
            keyboard.file, screen.file = files
            said += transcribed(heard.getvalue())


def _spoken(event: Event, wants_more: bool = False) -> list[str]:
    if isinstance(event, Failed):
        return [failure_line(event)]
    return transcribed(opening(event) + ending(event, wants_more))


class _Tap:
    """Stands in for a standard stream, and copies what passes to a transcript."""

    def __init__(self, file: Any, heard: io.StringIO) -> None:
        self._file = file
        self._heard = heard

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)

    def write(self, text: str) -> None:
        self._file.write(text)
        # Only a terminal is prompted, so the mark is written with each line that is read.
        if text != INPUT_MARK:
            self._heard.write(text)

    def readline(self) -> str:
        line: str = self._file.readline()
        if line:
            self._heard.write(INPUT_MARK + line.rstrip("\r\n") + "\n")
        return line
