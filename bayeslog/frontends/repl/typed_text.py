"""Cuts what was typed or pasted into queries."""

import re

from bayeslog.prolog.syntax.tokens import clause_end, lexeme_at, lexemes

_PASTED_PROMPT = re.compile(r"\n(?=[ \t]*\?-)")
_BLANK_REST_OF_LINE = re.compile(r"[ \t]*(?:%.*)?(?:\n|\Z)")


def has_tokens(text: str) -> bool:
    return lexeme_at(text, 0).kind != "end_of_text"


def split_query(text: str) -> tuple[str, str]:
    """The first query, and the rest. Answers that were pasted from a handout are left out."""
    start = lexeme_at(text, 0).start
    end = clause_end(text) or len(text)
    query, rest = text[start:end].rstrip(), text[end:]
    if blank := _BLANK_REST_OF_LINE.match(rest):
        rest = rest[blank.end() :]
        answers = _PASTED_PROMPT.split(f"\n{rest}", maxsplit=1)[0]
        if query.startswith("?-") and clause_end(answers) is None:
            rest = rest[len(answers) :]
    return query, rest


def is_ready(text: str) -> bool:
    """Whether Enter should run this text: each query is whole, or its last line was left blank."""
    before, _, last_line = text.rpartition("\n")
    if before and not last_line.strip():
        return True
    query = None
    while has_tokens(text):
        query, text = split_query(text)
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
