"""What a class is marked against: the queries of a transcript, or the tests of a plunit file."""

import re
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from typing import NamedTuple, Protocol

from bayeslog.frontends.marking.goals import with_library_tools
from bayeslog.frontends.transcript.checker import check
from bayeslog.frontends.transcript.lines import points_in, remarks_above
from bayeslog.frontends.transcript.marking import Mark, mark_of
from bayeslog.frontends.transcript.runner import Runner
from bayeslog.frontends.transcript.script import Entry, Script
from bayeslog.frontends.transcript.strict import check_strictly
from bayeslog.prolog.database.declarations import Indicator
from bayeslog.prolog.syntax.tokens import lexemes
from bayeslog.prolog.terms.errors import PrologError
from bayeslog.prolog.terms.types import Term
from bayeslog.session.toplevel import without_prompt


class Question(NamedTuple):
    line: int
    query: str
    # None until it is known, where no remark gives them.
    points: float | None
    # Whether it gets its answer with no program at all.
    needs_no_program: bool = False
    # Whether that is as it should be, and not for a built-in answering in a program's place.
    is_set_up: bool = False


# Runs a question. Gives its mark, and the goal that it asked.
Asking = Callable[[Question], tuple[Mark, Term]]


class Handout(Protocol):
    @property
    def path(self) -> Path: ...

    def mentions(self) -> list[str]:
        """Its quoted texts, any of which may name a file for the program to read."""

    def open(self, runner: Runner, tools: Collection[Indicator]) -> tuple[list[Question], Asking]:
        """Get ready to ask the questions, in a session that holds the program.

        The questions get the library's version of the `tools`, though the program defines them.
        """


class TranscriptHandout(NamedTuple):
    path: Path
    script: Script

    def mentions(self) -> list[str]:
        return [text for entry in self.script.entries for text in quoted_texts(entry.query)]

    def open(self, runner: Runner, tools: Collection[Indicator]) -> tuple[list[Question], Asking]:
        entries = {entry.start + 1: entry for entry in self.script.entries}
        runner.toplevel.translated = partial(with_library_tools, runner.engine.database, tools)

        def ask(question: Question) -> tuple[Mark, Term]:
            entry = entries[question.line]
            try:
                goal = runner.engine.reader.parse(without_prompt(entry.query)).term
            except PrologError:
                goal = "true"
            outcome = runner.run(entry)
            if question.is_set_up:
                verdict = check(entry.written, outcome.printed)
            else:
                variables = _answered_variables(entry)
                verdict = check_strictly(entry.written, variables, outcome.printed, outcome.answers)
            return mark_of(entry, outcome, verdict), goal

        questions = [Question(at, each.query, self._points(each)) for at, each in entries.items()]
        return questions, ask

    def _points(self, entry: Entry) -> float | None:
        lines = self.script.lines
        below = lines[entry.end : entry.end + 1] if len(entry.written.lines) > 1 else []
        return points_in(
            [*lines[entry.start : entry.end], *remarks_above(lines, entry.start), *below]
        )


def quoted_texts(text: str) -> list[str]:
    return [each.text[1:-1] for each in lexemes(text) if each.kind in ("quoted", "string")]


def _answered_variables(entry: Entry) -> set[str]:
    """The variables whose `X = value` line is a binding. The query itself may print such a line."""
    printed = re.findall(r"(\w+) *=", " ".join(quoted_texts(entry.query)))
    return {name for name in entry.variables if name[0] != "_" and name not in printed}
