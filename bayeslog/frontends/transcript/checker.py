"""Compares a written answer with what its query printed: any layout, but the same content."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import takewhile
from operator import eq
from typing import NamedTuple, TypeAlias

from bayeslog.frontends.transcript.answers import Written
from bayeslog.frontends.transcript.lines import (
    BINDING,
    CLOSINGS,
    WAITING_GOAL,
    Line,
    bracket_balance,
    readings,
)
from bayeslog.session.rendering import ERROR_PREFIX

Tokens: TypeAlias = tuple[str, ...]

_TOKEN = r"\d++\.\d++|\w++|\S"
_OUTPUT_TOKEN = re.compile(_TOKEN)
# Spaces inside a quoted value are content.
_VALUE_TOKEN = re.compile(rf"""'(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?|{_TOKEN}""")
_NUMBERED_VARIABLE = re.compile(r"(?<!\w)_(?:G\d++|\d{3,}+)(?!\w)")
# An error names the built-in, or the rule that calls it once that is compiled.
_CULPRIT = re.compile(rf"(?<=^{ERROR_PREFIX})[^\s\d]\S*/\d++: ")
_MOST_WRAPPED_LINES = 50
_MOST_LINES_ALIGNED = 500


class Comparison(NamedTuple):
    is_right: bool
    # The lines of the script that give the answer, without their remarks.
    expected: list[Line]


def check(written: Written, printed: list[str]) -> Comparison:
    expected = list(_answer_lines(written, printed))
    wanted, got = statements_in(line.text for line in expected), statements_in(printed)
    is_closed = bool(printed) and printed[-1] in CLOSINGS
    return Comparison(wanted == got or (is_closed and wanted == got[:-1]), expected)


def tokens(line: str) -> Tokens:
    """A line without its spacing, or what differs from run to run."""
    line = _CULPRIT.sub("", _NUMBERED_VARIABLE.sub("_", line).lstrip())
    return tuple((_VALUE_TOKEN if BINDING.match(line) else _OUTPUT_TOKEN).findall(line))


def alignment(old: Sequence[Tokens], new: Sequence[Tokens]) -> list[tuple[str, range, range]]:
    """The stretches that are equal, or that `replace`, `delete` or `insert` lines.

    This takes quadratic time, so only the first lines after those that agree are lined up.
    """
    same = sum(1 for _ in takewhile(bool, map(eq, old, new)))
    window = slice(same, same + _MOST_LINES_ALIGNED)
    return [("equal", range(same), range(same))] + [
        (kind, range(same + a, same + b), range(same + c, same + d))
        for kind, a, b, c, d in SequenceMatcher(None, old[window], new[window]).get_opcodes()
    ]


def _answer_lines(written: Written, printed: list[str]) -> Iterator[Line]:
    """The required lines, then each paragraph that starts with a printed line not yet met."""
    unmet = Counter(map(tokens, printed))
    is_in_paragraph = False
    for count, line in enumerate(written.lines):
        # What looks like a remark is output if the query printed it.
        candidates = list(readings(line.text))
        text = next((each for each in candidates if unmet[tokens(each)] > 0), candidates[-1])
        if not text.strip():
            is_in_paragraph = is_in_paragraph and bool(line.text.strip())
            continue
        if count >= written.required:
            if not is_in_paragraph and unmet[tokens(text)] <= 0:
                return
            is_in_paragraph = not BINDING.match(text)
        unmet[tokens(text)] -= 1
        yield Line(line.place, text.rstrip())


def statements_in(lines: Iterable[str]) -> list[Tokens]:
    """One item for each line of output, binding, `;` and closing word."""
    statements: list[Tokens] = []
    for line in _unwrapped([text for line in lines if (text := line.strip())]):
        asks_for_more = line.endswith(";")
        line = line.removesuffix(";").rstrip()
        if line in CLOSINGS or (line == "true" and asks_for_more):
            statements.append((CLOSINGS.get(line, "Yes"),))
        elif BINDING.match(line) or WAITING_GOAL.match(line):
            statements += _bindings(tokens(line))
        elif line:
            statements.append(tokens(line))
        if asks_for_more:
            statements.append((";",))
    return statements


def _unwrapped(lines: list[str]) -> Iterator[str]:
    """Lines that break inside brackets, or just after a binding's `=`, are joined."""
    start = 0
    while start < len(lines):
        end, depth = start + 1, bracket_balance(lines[start])
        if depth > 0 or BINDING.fullmatch(lines[start]):
            for last, line in enumerate(lines[end : end + _MOST_WRAPPED_LINES], end):
                depth += bracket_balance(line)
                if depth <= 0:
                    end = last + 1
                    break
        yield " ".join(lines[start:end])
        start = end


def _bindings(line: Tokens) -> Iterator[Tokens]:
    """The parts of `X = 1, Y = 2.`, as SWI-Prolog prints an answer."""
    start = depth = 0
    for index, token in enumerate(line):
        depth += bracket_balance(token) if len(token) == 1 else 0
        if token == "," and depth == 0 and line[index + 2 : index + 3] == ("=",):
            yield line[start:index]
            start = index + 1
    yield line[start:-1] if line[-1] in (",", ".") else line[start:]
