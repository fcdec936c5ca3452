"""Cuts what was typed or pasted into queries."""

import re

from bayeslog.frontends.transcript.lines import INPUT_MARK
from bayeslog.prolog.syntax.tokens import clause_end, lexeme_at, lexemes
from bayeslog.session.rendering import ERROR_PREFIX

_PASTED_PROMPT = re.compile(r"\n(?=[ \t]*\?-)")
_BLANK_REST_OF_LINE = re.compile(r"[ \t]*(?:%.*)?(?:\n|\Z)")
_CLOSING_LINE = re.compile(rf"^[ \t]*(?:(?:Yes|No)[ \t]*(?:%|$)|{ERROR_PREFIX})", re.MULTILINE)
_INPUT_LINE = re.compile(rf"{re.escape(INPUT_MARK)}(.*\n?)")


def has_tokens(text: str) -> bool:
    return lexeme_at(text, 0).kind != "end_of_text"


def split_query(text: str) -> tuple[str, str, str]:
    """The first query, the input that its pasted answer holds, and what follows that answer."""
    start = lexeme_at(text, 0).start
    end = clause_end(text) or len(text)
    query, rest = text[start:end].rstrip(), text[end:]
    if blank := _BLANK_REST_OF_LINE.match(rest):
        rest = rest[blank.end() :]
        answer = _PASTED_PROMPT.split(f"\n{rest}", maxsplit=1)[0]
        has_clause = clause_end(answer) is not None
        # Without a closing line, text that has a full stop is taken for further queries.
        if query.startswith("?-") and (not has_clause or _CLOSING_LINE.search(answer)):
            marked = "".join(_INPUT_LINE.findall(answer))
            return query, marked or (answer[1:] if has_clause else ""), rest[len(answer) :]
    return query, "", rest


def is_ready(text: str) -> bool:
    """Whether Enter should run this text: each query is whole, or its last line was left blank."""
    before, _, last_line = text.rpartition("\n")
    if before and not last_line.strip():
        return True
    query = None
    while has_tokens(text):
        query, _, text = split_query(text)
    return query is None or clause_end(query) is not None


def what_is_missing(text: str) -> str:
    """A hint on why a text is not yet ready."""
    kinds = [(lexeme.kind, lexeme.text) for lexeme in lexemes(text)]
    last_kind, last_text = kinds[-1] if kinds else ("", "")
    marks = [mark for kind, mark in kinds if kind == "punctuation"]
    for kind, token in kinds:
        if kind == "unclosed_quote":
            return f"a {token[0]} is not closed"
    if last_kind == "unclosed_comment":
        return "end the comment with */"
    for opener, closer in ("[]", "{}", "()"):
        if marks.count(opener) > marks.count(closer):
            return f"a {opener} is still open"
    return "" if last_text in (",", ";", "->") else "end the query with a full stop"
