"""Checks a script's answers, and says what differs."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from bayeslog.frontends.transcript.checker import Comparison, alignment, check, tokens
from bayeslog.frontends.transcript.lines import CLOSINGS, Line, drawing_in
from bayeslog.frontends.transcript.runner import Outcome, Runner
from bayeslog.frontends.transcript.script import Exchange, Script
from bayeslog.prolog.machine.messages import shortened

NO_QUERIES = "there is no query to check; a query is a line that starts with ?-"

_LINES_SHOWN_AT_EACH_END = 10
_LONGEST_LINE_SHOWN = 300


class Mark(NamedTuple):
    """How one query did."""

    line: int
    query: str
    is_right: bool
    outcome: Outcome
    expected: Sequence[str] = ()
    # What is wrong, in words.
    differences: Sequence[str] = ()
    # The predicates that answered in the place of the program that is being marked.
    stand_ins: Sequence[str] = ()

    def as_json(self) -> dict[str, Any]:
        return {
            "line": self.line,
            "query": self.query,
            "passed": self.is_right,
            "stopped_by": self.outcome.stop,
            "not_its_own": list(self.stand_ins),
            "expected": list(self.expected),
            "got": self.outcome.printed,
        }

    def describe(self, name: str) -> str:
        """The query, and each line that differs with its number in the script."""
        differences = [shortened(line, _LONGEST_LINE_SHOWN) for line in self.differences]
        if len(differences) > 2 * _LINES_SHOWN_AT_EACH_END:
            differences[_LINES_SHOWN_AT_EACH_END:-_LINES_SHOWN_AT_EACH_END] = ["..."]
        differences += [
            f"the {name} that it calls is not the program's; if it need not be, add --given {name}"
            for name in self.stand_ins
        ]
        query = shortened(" ".join(self.query.split()), _LONGEST_LINE_SHOWN)
        return "\n  ".join([f"{name}:{self.line}: ?- {query}", *differences])


def mark_of(entry: Exchange, outcome: Outcome, verdict: Comparison) -> Mark:
    is_right, expected = verdict
    differences = [] if is_right else list(_differences(expected, outcome))
    texts = [line.text for line in expected]
    return Mark(entry.start + 1, entry.query, is_right, outcome, texts, differences)


def marks(script: Script, runner: Runner) -> Iterator[Mark]:
    for entry in script.entries:
        outcome = runner.run(entry)
        yield mark_of(entry, outcome, check(entry.written, outcome.printed))


def _differences(expected: list[Line], outcome: Outcome) -> Iterator[str]:
    got = [line for line in outcome.printed if line.strip()]
    is_closed = bool(expected) and expected[-1].text.strip() in CLOSINGS
    if not is_closed and got[-1:] == ["Yes"]:
        got.pop()
    if outcome.stop == "halt":
        got.append("(the program called halt)")
    old, new = [tokens(line.text) for line in expected], list(map(tokens, got))
    if old == new and drawing_in(line.text for line in expected) != drawing_in(got):
        yield "the spaces differ; it gives"
        yield from (f"{'':<14} {line}" for line in got)
    elif old == new:
        yield "the program only prints that answer; the query itself gives"
        yield from (f"{'':<14} {line}" for line in outcome.answers)
    for kind, olds, news in alignment(old, new):
        if kind != "equal":
            for place, text in (expected[index] for index in olds):
                yield f"{f'line {place + 1} has':<14} {text.strip()}"
            for index in news:
                yield f"{'but it gives' if olds else 'it also gives':<14} {got[index]}"
            if not news:
                yield "but it does not give that"
