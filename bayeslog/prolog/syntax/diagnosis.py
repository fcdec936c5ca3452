"""Turns a fault into its likely cause in plain words, and finds where reading can go on."""

import re
from typing import NamedTuple

from bayeslog.prolog.syntax.grammar import Fault
from bayeslog.prolog.syntax.lexer import CLOSERS, DEEPEST_NESTING, Lexer
from bayeslog.prolog.syntax.tokens import CURLY_QUOTES, Lexeme, is_variable, lexeme_at, lexemes

_STOP_AT_LINE_END = re.compile(r"\.[ \t\r]*+(?:%[^\n]*+)?$", re.MULTILINE)
_FOREIGN_OPERATORS = {
    "<=": "=<",
    "<>": "\\=",
    "/=": "\\=",
    "&&": "a comma",
    "#<=": "#=<",
    "#=>": "#>= or #==>",
    "#==": "#=",
    "#<=>": "#<==>",
}
_FOREIGN_WORDS = {
    "and": 'for "and", write a comma',
    "or": 'for "or", write ;',
    **dict.fromkeys(("if", "then", "else"), "write Head :- Body, or (If -> Then ; Else)"),
}
_CONSTRAINT_OPERATOR = re.compile(r"#[=<>\\/]+|ins?|\.\.")
_IMPORT_CONSTRAINTS = "first write :- use_module(library(clpfd))."
_FOREIGN_COMMENTS = ("#", "//")
_DASHES = {"\u2010", "\u2011", "\u2012", "\u2013", "\u2014", "\u2212"}
_LONGEST_INDENT = 200


class Diagnosis(NamedTuple):
    """What went wrong and where, and the offset at which the next clause starts."""

    cause: str
    position: int
    resume: int


def diagnose(fault: Fault, lexer: Lexer, start: int) -> Diagnosis:
    """Explain a fault in the clause that starts at an offset."""
    text = lexer.text
    first = previous = culprit = lexeme_at(text, start)
    if first.text.startswith(_FOREIGN_COMMENTS) and first.text not in lexer.operators.prefix:
        line_end = text.find("\n", start)
        cause = f"a comment starts with %, not with {_show(first)}"
        return Diagnosis(cause, start, line_end if line_end >= 0 else len(text))
    if fault.cause and len(lexer.brackets) == DEEPEST_NESTING:
        return Diagnosis(fault.cause, fault.position, _after_line_with_stop(text, fault.position))
    while True:
        if _is_runaway_quote(culprit):
            return _unclosed_quote(text, culprit)
        if culprit.start >= fault.position or culprit.kind == "end_of_text":
            break
        previous, culprit = culprit, lexeme_at(text, culprit.end)

    if fault.cause is None and not lexer.wants_operand and not lexer.brackets:
        if culprit.kind == "end_of_text" or _starts_clause(text, culprit, first):
            return Diagnosis(
                "missing full stop at the end of the clause", previous.end, culprit.start
            )
        if previous.text + culprit.text == ")." and text[culprit.end].isalpha():
            cause = "a full stop needs a space or a new line after it"
            return Diagnosis(cause, culprit.start, culprit.end)
    if fault.cause is None:
        cause, position = _misplaced(lexer, previous, culprit)
    else:
        cause, position = fault.cause, culprit.start
    return Diagnosis(cause, position, _next_clause(text, culprit.start))


def _is_runaway_quote(lexeme: Lexeme) -> bool:
    """Whether a quote is never closed, or only after what looks like the end of its clause."""
    if lexeme.kind in ("quoted", "string", "codes"):
        return _STOP_AT_LINE_END.search(lexeme.text, 0, lexeme.text.rfind("\n")) is not None
    return lexeme.kind == "unclosed_quote"


def _unclosed_quote(text: str, lexeme: Lexeme) -> Diagnosis:
    cause = f"unclosed quote: this {lexeme.text[0]} has no partner"
    if text[lexeme.start - 1 : lexeme.start].isalpha() and lexeme.text[0] == "'":
        cause += "; write an apostrophe twice, inside quotes, as in 'don''t'"
    return Diagnosis(cause, lexeme.start, _next_clause(text, lexeme.start))


def _next_clause(text: str, position: int) -> int:
    for lexeme in lexemes(text, position):
        if lexeme.kind == "end":
            return lexeme.end
        if _is_runaway_quote(lexeme):
            return _after_line_with_stop(text, lexeme.start)
    return len(text)


def _after_line_with_stop(text: str, position: int) -> int:
    """A guess at the next clause that does not depend on the tokens between."""
    stop = _STOP_AT_LINE_END.search(text, position)
    return stop.start() + 1 if stop else len(text)


def _indent(text: str, lexeme: Lexeme) -> int | None:
    """How far a token is indented, if it is the first on its line."""
    before = text[max(0, lexeme.start - _LONGEST_INDENT) : lexeme.start].rpartition("\n")[2]
    return None if before.strip() else len(before)


def _starts_clause(text: str, lexeme: Lexeme, first: Lexeme) -> bool:
    """Whether a token looks like the head of another clause, by standing as far left as `first`."""
    is_name = lexeme.kind == "quoted" or (lexeme.kind == "word" and not is_variable(lexeme.text))
    indent = _indent(text, lexeme)
    return is_name and indent is not None and indent <= (_indent(text, first) or 0)


def _misplaced(lexer: Lexer, previous: Lexeme, culprit: Lexeme) -> tuple[str, int]:
    """Why a token cannot stand where it does, and the offset to point at."""
    mark, here = culprit.text, culprit.start
    opened = lexer.brackets[-1][1] if lexer.brackets else None
    opener = "" if opened is None else lexer.text[opened]
    if culprit.kind == "unclosed_comment":
        return "unclosed comment: this /* has no */", here
    if culprit.kind == "illegal":
        if mark in CURLY_QUOTES:
            return "curly quotes from a word processor; type straight ones, ' or \"", here
        return f"unexpected character U+{ord(mark):04X}; delete it or put it in quotes", here
    for lexeme in (previous, culprit):
        if lexeme.kind == "symbol" and not _DASHES.isdisjoint(lexeme.text):
            return "a dash from a word processor; type a plain -", lexeme.start
    if culprit.kind in ("end", "end_of_text"):
        if opened is not None:
            return f"unbalanced bracket: this {opener} has no {CLOSERS[opener]}", opened
        if previous is culprit:
            return "a term is missing" + " before the full stop" * bool(mark), here
        return f"a term is missing after {_show(previous)}", previous.start
    if mark in CLOSERS.values() and mark != CLOSERS.get(opener):
        wanted = (
            f"expected {CLOSERS[opener]}, found {mark}" if opener else f"this {mark} closes nothing"
        )
        return f"unbalanced bracket: {wanted}", here
    if lexer.wants_operand:
        if previous.text == "(" and mark == ")":
            return "empty brackets; put a term in them, or leave them out", previous.start
        return f"a term is missing before {_show(culprit)}", here
    return _missing_operator(lexer, previous, culprit)


def _missing_operator(lexer: Lexer, previous: Lexeme, culprit: Lexeme) -> tuple[str, int]:
    mark, here = culprit.text, culprit.start
    touching = previous.end == here
    if mark == "(" and previous.kind == "word" and is_variable(previous.text):
        cause = f"{_show(previous)} is a variable; a name before ( starts with a small letter"
        return cause, previous.start
    if mark == "(" and previous.kind in ("word", "quoted"):
        return f'remove the space before "(" after {_show(previous)}', previous.end
    if mark in (",", "|") and lexer.brackets and lexer.brackets[-1][0] == "OPEN_LIST":
        return "only one term, the tail, may follow | in a list", here
    if mark == "!" and lexer.text.startswith("=", culprit.end):
        return "!= is not an operator; write \\=", here
    if _CONSTRAINT_OPERATOR.fullmatch(mark) and "#=" not in lexer.operators.infix:
        return f"{mark} is not an operator; for constraints, {_IMPORT_CONSTRAINTS}", here
    if mark in _FOREIGN_OPERATORS:
        return f"{mark} is not an operator; write {_FOREIGN_OPERATORS[mark]}", here
    if mark == ".":
        return "a dot inside a term; quote a name such as 'data.pl', and write .5 as 0.5", here
    if culprit.kind == "symbol" and mark != "!":
        known = (size for size in (3, 2, 1) if mark[:size] in lexer.operators.infix)
        if size := next(known, 0):
            return f"{_show(culprit)} is not an operator; put a space after {mark[:size]}", here
        return f"{_show(culprit)} is not an operator", here
    if touching and previous.kind == "number" and culprit.kind == "word":
        if re.fullmatch("r[0-9]+", mark):
            return "there are no rational numbers; write a fraction such as 1/3", previous.start
        return "a name that starts with a digit needs quotes", previous.start
    if touching and previous.kind == "quoted" and culprit.kind == "word":
        return "an apostrophe inside quotes is written twice, as in 'don''t'", previous.end - 1
    if mark == "{" and touching:
        return "missing operator before {; SWI-Prolog's dicts are not supported", here
    return (
        f"missing operator or comma before {_show(culprit)}{_hint(lexer, previous, culprit)}",
        here,
    )


def _hint(lexer: Lexer, previous: Lexeme, culprit: Lexeme) -> str:
    if hint := _FOREIGN_WORDS.get(culprit.text) or _FOREIGN_WORDS.get(previous.text):
        return f"; {hint}"
    is_name = previous.kind == "word" and not is_variable(previous.text)
    is_after_name = is_name and _indent(lexer.text, culprit) is None
    if is_after_name and not lexer.brackets:
        return f"; arguments go in brackets, as in {_show(previous)}(...)"
    if is_after_name:
        return "; a name with a space in it needs quotes"
    return "; or is a full stop missing?" if previous.text == ")" and not lexer.brackets else ""


def _show(lexeme: Lexeme) -> str:
    text = lexeme.text if len(lexeme.text) <= 30 else lexeme.text[:27] + "..."
    return f'"{text}"' if lexeme.kind == "punctuation" else text
