"""Finds the queries of a transcript, in plain text or Markdown."""

import re
from typing import NamedTuple

from bayeslog.frontends.transcript.answers import Written, answer_in_next_block, written_answer
from bayeslog.frontends.transcript.lines import CONTINUATION, FENCE, PROMPT, Line, content
from bayeslog.prolog.syntax.tokens import clause_end, is_variable, lexeme_at, lexemes

_SILENT = re.compile(r"\[|(?:consult|reconsult|assert[az]?|retractall|dynamic|use_module)\b")
_INLINE_CODE = re.compile(r"\s*+`([^`]++)`\s*+")
_PROMPT_BAR = re.compile(r"\|\s\s++")
_UNFINISHED = re.compile(r"(?:[-,;(\[{|+*/\\^<>=:]|\b(?:is|mod|rem|dynamic))$")


class Exchange(NamedTuple):
    """A query, which takes up the lines from index `start` to before `end`, and its answer."""

    query: str
    start: int
    end: int
    # What each line of its answer starts with, such as a Markdown block's indent.
    margin: str
    variables: frozenset[str]
    written: Written


class Script(NamedTuple):
    lines: list[str]
    entries: list[Exchange]


def parse_script(text: str) -> Script:
    """Any text is a script, if perhaps one without queries."""
    lines = text.removesuffix("\n").split("\n")
    prompts = {index: found for index, line in enumerate(lines) if (found := PROMPT.match(line))}
    fences = [index for index, line in enumerate(lines) if FENCE.fullmatch(line)]
    opening_fences = set(fences[::2])
    marks = [*sorted({*prompts, *fences}), *[len(lines)] * 3]
    entries = []
    is_fenced = False
    for position, start in enumerate(marks[:-3]):
        if start not in prompts:
            is_fenced = start in opening_fences
            continue
        prompt, stop = prompts[start], marks[position + 1]
        query, end = _query(prompt, _block(lines, start + 1, stop, prompt))
        end += start + 1
        variables = frozenset(each.text for each in lexemes(query) if is_variable(each.text))
        is_silent = _SILENT.match(query) is not None
        block = _block(lines, end, stop, prompt)
        written = written_answer(block, variables, is_fenced=is_fenced, is_silent=is_silent)
        opening, closing = marks[position + 1 + is_fenced : position + 3 + is_fenced]
        is_block_next = stop not in prompts and opening in opening_fences and closing not in prompts
        if is_block_next and not any(content(line.text) for line in block):
            block = _block(lines, opening + 1, closing, prompt)
            written = answer_in_next_block(block, variables, is_silent=is_silent)
        entries.append(Exchange(query, start, end, prompt[1], variables, written))
    return Script(lines, entries)


def _block(lines: list[str], start: int, stop: int, prompt: re.Match[str]) -> list[Line]:
    """Lines without the margin, or the backticks, that their query has."""
    margin, block = prompt[1], []
    for index in range(start, stop):
        text = "" if lines[index].strip() == margin.strip() else lines[index].removeprefix(margin)
        code = _INLINE_CODE.fullmatch(text) if "`" in prompt[0] else None
        block.append(Line(index, code[1] if code else text))
    return block


def _query(prompt: re.Match[str], following: list[Line]) -> tuple[str, int]:
    """The text of a query, and how many of the following lines belong to it.

    It ends at its full stop, or if that was forgotten, where it seems to.
    """
    first = prompt.string[prompt.end() :].strip()
    parts = [first.removesuffix("`") if "`" in prompt[0] else first]
    last = content(parts[0])
    for _, text in following:
        bar = _PROMPT_BAR.match(text)
        goes_on = bar or text.startswith(tuple(" \t,;.)]")) or _UNFINISHED.search(last) or not last
        if not goes_on:
            break
        parts.append(text[bar.end() :] if bar else text.removeprefix(CONTINUATION))
        last = content(text) or last
    query = "\n".join(parts)
    end = clause_end(query)
    if end is None:
        return query.rstrip(), query.rstrip().count("\n")
    rest = query[end:].partition("\n")[0]
    if lexeme_at(rest, 0).kind != "end_of_text":
        end += len(rest)
    return query[:end], query.count("\n", 0, end)
