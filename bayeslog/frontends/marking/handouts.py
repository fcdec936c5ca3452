"""What a class is marked against: the queries of a transcript, or the tests of a plunit file."""

import re
from collections.abc import Callable, Collection
from pathlib import Path
from typing import NamedTuple, Protocol

from bayeslog.frontends.marking.goals import with_library_tools
from bayeslog.frontends.marking.precision import as_precise_as_written
from bayeslog.frontends.transcript.checker import check
from bayeslog.frontends.transcript.lines import points_in, remarks_above
from bayeslog.frontends.transcript.marking import Mark, mark_of
from bayeslog.frontends.transcript.runner import Runner
from bayeslog.frontends.transcript.script import Exchange, Script
from bayeslog.frontends.transcript.strict import check_strictly
from bayeslog.prolog.database.declarations import Indicator
from bayeslog.prolog.syntax.tokens import lexemes
from bayeslog.prolog.terms.types import Term


class HandoutQuestion(NamedTuple):
    line: int
    query: str
    # None until it is known, where no remark gives them.
    points: float | None
    # Whether it gets its answer with no program at all.
    needs_no_program: bool = False
    # Whether that is as it should be, and not for a built-in answering in a program's place.
    is_set_up: bool = False


# Runs a question. Gives its mark, and the goal that it asked.
Asking = Callable[[HandoutQuestion], tuple[Mark, Term]]


class Handout(Protocol):
    @property
    def path(self) -> Path: ...

    def mentions(self) -> list[str]:
        """Its quoted texts, any of which may name a file for the program to read."""

    def open(
        self, runner: Runner, tools: Collection[Indicator]
    ) -> tuple[list[HandoutQuestion], Asking]:
        """Get ready to ask the questions, in a session that holds the program.

        The questions get the library's version of the `tools`, though the program defines them.
        """


class TranscriptHandout(NamedTuple):
    path: Path
    script: Script
    # Whether an answer's floats are shown to as many digits as the handout gives them.
    sets_digits: bool = False

    def mentions(self) -> list[str]:
        return [text for entry in self.script.entries for text in quoted_texts(entry.query)]

    def open(
        self, runner: Runner, tools: Collection[Indicator]
    ) -> tuple[list[HandoutQuestion], Asking]:
        entries = {entry.start + 1: entry for entry in self.script.entries}
        questions = [
            HandoutQuestion(at, each.query, self._points(each)) for at, each in entries.items()
        ]
        return questions, _Questioner(runner, entries, tools, self.sets_digits).ask

    def _points(self, entry: Exchange) -> float | None:
        lines = self.script.lines
        below = lines[entry.end : entry.end + 1] if len(entry.written.lines) > 1 else []
        return points_in(
            [*lines[entry.start : entry.end], *remarks_above(lines, entry.start), *below]
        )


class _Questioner:
    """Runs a transcript's queries, which it knows by their lines."""

    def __init__(
        self,
        runner: Runner,
        entries: dict[int, Exchange],
        tools: Collection[Indicator],
        sets_digits: bool,
    ) -> None:
        self._runner, self._entries, self._tools = runner, entries, tools
        self._sets_digits = sets_digits
        self._goal: Term = "true"
        runner.toplevel.translated = self._translated

    def ask(self, question: HandoutQuestion) -> tuple[Mark, Term]:
        entry, self._goal = self._entries[question.line], "true"
        variables, flags = _answered_variables(entry), self._runner.engine.flags
        usual = digits = flags["answer_digits"]
        written = entry.written
        if self._sets_digits and usual:
            written, digits = as_precise_as_written(written, variables, usual)
        flags["answer_digits"] = digits
        outcome = self._runner.run(entry)
        if digits != usual:
            flags["answer_digits"] = usual
        if question.is_set_up:
            verdict = check(written, outcome.printed)
        else:
            verdict = check_strictly(written, variables, outcome.printed, outcome.answers)
        return mark_of(entry, outcome, verdict), self._goal

    def _translated(self, typed: Term) -> Term:
        self._goal = typed
        return with_library_tools(self._runner.engine.database, self._tools, typed)


def quoted_texts(text: str) -> list[str]:
    return [each.text[1:-1] for each in lexemes(text) if each.kind in ("quoted", "string")]


def _answered_variables(entry: Exchange) -> set[str]:
    """The variables whose `X = value` line is a binding. The query itself may print such a line."""
    printed = re.findall(r"(\w+) *=", " ".join(quoted_texts(entry.query)))
    return {name for name in entry.variables if name[0] != "_" and name not in printed}
