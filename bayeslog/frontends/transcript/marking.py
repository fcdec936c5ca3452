"""Checks a whole script, and says what differs."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from bayeslog.frontends.transcript.authorship import Program
from bayeslog.frontends.transcript.checker import alignment, check, tokens
from bayeslog.frontends.transcript.lines import CLOSINGS, Line
from bayeslog.frontends.transcript.runner import Outcome, Runner
from bayeslog.frontends.transcript.script import Entry, Script, parse_script
from bayeslog.prolog.machine.messages import shortened

NO_QUERIES = "there is no query to check; a query is a line that starts with ?-"

_LINES_SHOWN_AT_EACH_END = 10
_LONGEST_LINE_SHOWN = 300


class Mark(NamedTuple):
    """How one query did."""

    entry: Entry
    is_right: bool
    expected: list[Line]
    outcome: Outcome
    # The predicates that answered in the place of the program that is being marked.
    stand_ins: Sequence[str] = ()

    def as_json(self) -> dict[str, Any]:
        return {
            "line": self.entry.start + 1,
            "query": self.entry.query,
            "passed": self.is_right,
            "stopped_by": self.outcome.stop,
            "not_its_own": list(self.stand_ins),
            "expected": [line.text for line in self.expected],
            "got": self.outcome.printed,
        }

    def describe(self, name: str) -> str:
        """The query, and each line that differs with its number in the script."""
        differences = [shortened(line, _LONGEST_LINE_SHOWN) for line in self._differences()]
        if len(differences) > 2 * _LINES_SHOWN_AT_EACH_END:
            differences[_LINES_SHOWN_AT_EACH_END:-_LINES_SHOWN_AT_EACH_END] = ["..."]
        differences += [
            f"the {name} that answered is not the program's; if it need not be, add --given {name}"
            for name in self.stand_ins
        ]
        query = shortened(" ".join(self.entry.query.split()), _LONGEST_LINE_SHOWN)
        return "\n  ".join([f"{name}:{self.entry.start + 1}: ?- {query}", *differences])

    def _differences(self) -> Iterator[str]:
        expected, got = self.expected, [line for line in self.outcome.printed if line.strip()]
        is_closed = bool(expected) and expected[-1].text.strip() in CLOSINGS
        if not is_closed and got[-1:] == ["Yes"]:
            got.pop()
        if self.outcome.stop == "halt":
            got.append("(the program called halt)")
        old, new = [tokens(line.text) for line in expected], list(map(tokens, got))
        for kind, olds, news in alignment(old, new):
            if kind != "equal":
                for place, text in (expected[index] for index in olds):
                    yield f"{f'line {place + 1} has':<14} {text.strip()}"
                for index in news:
                    yield f"{'but it gives' if olds else 'it also gives':<14} {got[index]}"
                if not news:
                    yield "but it does not give that"


def marks(script: Script, runner: Runner, program: Program | None = None) -> Iterator[Mark]:
    """With a program to mark, an answer is right only if the program earned it."""
    for entry in script.entries:
        outcome = runner.run(entry)
        is_right, expected = check(entry.written, outcome.printed)
        if program is None:
            yield Mark(entry, is_right, expected, outcome)
            continue
        calls_program, stand_ins = program.authorship(entry.query)
        # Failing and halting print nothing either, so an empty answer has to mean Yes.
        is_idle = calls_program and not expected and outcome.printed != ["Yes"]
        yield Mark(entry, is_right and not is_idle and not stand_ins, expected, outcome, stand_ins)


def check_transcript(
    text: str, runner: Runner | None = None, name: str = "transcript"
) -> list[str]:
    """What is wrong with a transcript, one message per query. Empty if it is right.

    It runs in a fresh session, unless `Runner(folder, timeout, engine)` gives another.
    """
    script = parse_script(text)
    if not script.entries:
        return [NO_QUERIES]
    return [mark.describe(name) for mark in marks(script, runner or Runner()) if not mark.is_right]
