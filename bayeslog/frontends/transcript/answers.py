"""Tells a query's written answer from the prose that follows it, without running anything."""

from collections.abc import Collection
from typing import NamedTuple

from bayeslog.frontends.transcript.lines import (
    BINDING,
    CLOSINGS,
    INPUT_MARK,
    WAITING_GOAL,
    Line,
    bracket_balance,
    content,
    has_words,
    is_data,
    is_error,
    is_sentence,
)


class Written(NamedTuple):
    """The lines from the end of a query to the next one.

    The first `required` are its answer. The rest are prose, unless the query prints them. The first
    `certain` could be nothing but an answer, so an update may drop them.
    """

    lines: list[Line]
    required: int
    certain: int
    # How many times `;` asks for a further answer.
    retries: int

    @property
    def typed(self) -> list[str]:
        """The lines that were typed for the program to read."""
        marked = (line.text.partition(INPUT_MARK.strip()) for line in self.lines)
        return [rest.removeprefix(" ") for _, mark, rest in marked if mark]


def written_answer(
    lines: list[Line], variables: Collection[str], *, is_fenced: bool, is_silent: bool
) -> Written:
    """`is_silent` marks a query that hardly ever prints, such as one that loads a file."""
    texts = [content(line.text) for line in lines]
    certain, retries = _last_landmark(lines, texts, variables)
    previous = texts[certain - 1] if certain else ""
    is_closed = previous in CLOSINGS
    # Output comes before the bindings.
    may_print = (previous.endswith(";") or INPUT_MARK in previous) if certain else not is_silent
    required, touches = certain, True
    for index, text in enumerate(texts[certain:], certain):
        if not text:
            touches = (touches and bool(lines[index].text.strip())) or (is_fenced and not is_closed)
            continue
        is_wrapped = previous.endswith((",", "=")) or bracket_balance(text) < 0
        if touches and (is_data(text) or BINDING.match(text) or (is_wrapped and not may_print)):
            if certain == required and not is_closed:
                certain = index + 1
        elif not touches:
            if not (may_print and is_data(text)):
                break
        elif not may_print or (index > 0 and is_sentence(text) and not is_sentence(previous)):
            break
        required, touches, previous = index + 1, True, text
    return Written(lines, required, certain, retries)


def answer_in_next_block(
    lines: list[Line], variables: Collection[str], *, is_silent: bool
) -> Written:
    """The code block that follows a query may hold its answer, or else some program."""
    written = written_answer(lines, variables, is_fenced=True, is_silent=is_silent)
    texts = [text for line in lines if (text := content(line.text))]
    if texts and (texts[-1] in CLOSINGS or _bound_variable(texts[0]) in variables):
        return written
    return Written(lines, 0 if is_silent else written.required, 0, written.retries)


def whole_answer(written: Written, variables: Collection[str]) -> list[Line]:
    """An answer with nothing taken for prose, as marking needs it.

    It ends at its closing word, binding or error. Without one, it runs on to the next query, or
    to a heading or remark that stands apart.
    """
    lines = written.lines
    texts = [content(line.text) for line in lines]
    end, _ = _last_landmark(lines, texts, variables)
    if end and INPUT_MARK not in texts[end - 1] and not texts[end - 1].endswith(";"):
        return lines[: written.required]
    if not (written.required or (lines and lines[0].text.strip())):
        return []
    for count in range(max(written.required, 1), len(lines)):
        if not lines[count - 1].text.strip() and lines[count].text.lstrip().startswith(("#", "%")):
            return lines[:count]
    return lines


def _last_landmark(
    lines: list[Line], texts: list[str], variables: Collection[str]
) -> tuple[int, int]:
    """How many lines reach to the last that only an answer has, and how many end in `;`."""
    end = retries = 0
    bound: set[str] = set()
    may_be_prose = is_after_blank = False
    for count, (line, text) in enumerate(zip(lines, texts, strict=True), 1):
        variable = _bound_variable(text)
        is_value = variable in variables or WAITING_GOAL.match(text)
        if text.endswith(";") and (
            is_value or text[:-1].strip() in ("Yes", "true") or (bound and not has_words(text))
        ):
            end, retries, bound, may_be_prose = count, retries + 1, set(), False
        elif text in CLOSINGS:
            end, bound, may_be_prose = count, set(), True
        elif may_be_prose:
            pass
        elif variable in variables and variable not in bound:
            end = count
            bound.add(variable)
        elif is_error(text) or INPUT_MARK in text:
            end = count
        elif is_sentence(text) and (bound or is_after_blank):
            may_be_prose = True
        is_after_blank = is_after_blank or not line.text.strip()
    return end, retries


def _bound_variable(text: str) -> str:
    return binding[1] if (binding := BINDING.match(text)) else ""
