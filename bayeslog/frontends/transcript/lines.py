"""What one line of a transcript is: a prompt, a binding, a closing word, a remark or prose."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from textwrap import dedent
from typing import NamedTuple

from bayeslog.session.events import Failed
from bayeslog.session.rendering import ERROR_PREFIX, opening

INPUT_MARK = "|: "
CONTINUATION = "   "

# Before `?-` may stand a list's bullet or number, a quotation mark, or another Prolog's `|`.
PROMPT = re.compile(r"([\s>]*+)((?:[-*|]|\d++[.)]?)\s*+)?`?\?[-\u2013]")
FENCE = re.compile(r"[\s>]*+(?:`{3,}+[^`]*|~{3,}+.*)")
BINDING = re.compile(r"\s*+([^\W\d]\w*+)\s*+=(?![=<:\\])")
WAITING_GOAL = re.compile(
    r"\s*+(?:(?:dif|freeze|when|all_different|all_distinct|tuples_in|put_attr)\(|clpfd:"
    r"|[A-Z_]\w*+ in (?:-?\d|inf)|[^%'#]*+#(?:\\?=|[<>]))"
)
CLOSINGS = {
    **dict.fromkeys(("Yes", "Yes.", "true.", "true ."), "Yes"),
    **dict.fromkeys(("No", "No.", "false."), "No"),
}

# `16.7%` is a figure.
_REMARK = re.compile(r"(?<!\d)%")
_MOST_REMARK_SIGNS = 20
_TWO_WORDS = re.compile(r"[^\W\d]{2}[,.:;]? [^\W\d]")
_AMOUNT = r"(\d++(?:[.,]\d++)?|\.\d++)"
_POINTS = re.compile(
    rf"(?i)%(?:.*?(?:[(\[:,;]|\s-|worth))??\s*+{_AMOUNT}\s*+(?:point|pt|mark)s?\b"
    rf"|%+\s*+(?:point|mark)s?\s*+[:=]\s*+{_AMOUNT}"
)
_HEADING = re.compile(r"#{1,6} |[a-z][.)] |\d[\d.]*+\)?\s++[A-Z][a-z]")
_SENTENCE_START = re.compile(r"""[-*>("\u201c\s]*+[A-Z]""")
_ERROR = re.compile(rf"{ERROR_PREFIX}\s*+[^\d]")
_DRAWN = re.compile(r"\s*+(?:[-*#+|/\\_@^~\u2500-\u25ff]\s*+)++")
_WORDS_IN_A_LONG_PHRASE = 6


class Line(NamedTuple):
    """A line without its margin, and its place in the script, from 0."""

    place: int
    text: str


def transcribed(output: str) -> list[str]:
    """The lines of some output. One that would be read as a query or a fence gets a backslash."""
    lines = re.split(r"\r\n?|\n", output.removesuffix("\n")) if output else []
    return [f"\\{line}" if PROMPT.match(line) or FENCE.fullmatch(line) else line for line in lines]


def failure_line(failure: Failed) -> str:
    """The rest of a syntax error's message only repeats the query."""
    return opening(failure).partition("\n")[0]


def readings(line: str) -> Iterator[str]:
    """The line, and then what is left of it before each `%` that may start a remark."""
    yield line
    signs = [sign.start() for sign in _REMARK.finditer(line)][:_MOST_REMARK_SIGNS]
    if BINDING.match(line) and "%" in line and not signs:
        signs = [line.index("%")]
    for sign in reversed(signs):
        yield line[:sign]


def content(line: str) -> str:
    """A line without any remark."""
    *_, shortest = readings(line)
    return shortest.strip()


def points_in(lines: Iterable[str]) -> float | None:
    """The points that a remark such as `% 3 points` or `% Question 2 (0.5 marks)` gives."""
    found = next(filter(None, map(_POINTS.search, lines)), None)
    return float((found[1] or found[2]).replace(",", ".")) if found else None


def remarks_above(lines: Sequence[str], place: int) -> Iterator[str]:
    above = (lines[index] for index in range(place - 1, -1, -1))
    return takewhile(lambda line: line.lstrip("> \t").startswith("%"), above)


def drawing_in(lines: Iterable[str]) -> str:
    """The lines that are only symbols, such as a triangle of stars, whose spaces are content."""
    drawn = (line.expandtabs().rstrip() for line in lines if _DRAWN.fullmatch(line))
    return dedent("\n".join(drawn))


def has_words(text: str) -> bool:
    return _TWO_WORDS.search(text) is not None


def bracket_balance(text: str) -> int:
    """How many more brackets a line opens than it closes."""
    return sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))


def is_error(text: str) -> bool:
    """`Error: 2/12` is more likely an error rate."""
    return _ERROR.match(text) is not None


def is_sentence(text: str) -> bool:
    """Whether a line is surely prose, even where output could stand."""
    if _HEADING.match(text):
        return True
    ends_as_one = text.rstrip("*)").endswith(tuple(".,:!?")) or (
        text[-1:].isalpha() and len(text.split()) >= _WORDS_IN_A_LONG_PHRASE
    )
    starts_as_one = _SENTENCE_START.match(text) and not BINDING.match(text)
    return bool(starts_as_one and ends_as_one and has_words(text))


def is_data(text: str) -> bool:
    """Whether a line, such as `4-approve-reject` or `[a, b]`, is surely not prose."""
    start = text.removeprefix("-")[:1]
    if not (start.islower() or start.isdigit() or start == "[") or text.endswith(":"):
        return False
    is_link = "](" in text or "://" in text
    return not (has_words(text) or _HEADING.match(text) or is_link or text in ("and", "or"))
