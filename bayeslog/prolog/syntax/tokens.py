"""The tokens of Prolog text, and where a clause ends."""

import re
from collections.abc import Iterator

# `\w` leaves out combining marks, so the blocks that hold them are added.
WORD_CHAR = r"[\w\u0300-\u1fff\u3099\u309a]"
CURLY_QUOTES = "\u2018\u2019\u201c\u201d\u201e"
SYMBOL_CHAR = rf"(?:[-+*/\\^<>=~:.?@#&$]|[^\x00-\x9f\w\s{CURLY_QUOTES}\u200b-\u200f\ufeff])"
WORD = rf"[^\W0-9]{WORD_CHAR}*+"
SYMBOLS = rf"{SYMBOL_CHAR}++"
FULL_STOP = r"\.(?![^\s%])"
ESCAPE = r"\\(?:x[0-9a-fA-F]++\\?|[0-7]++\\?|[\s\S])"
FLOAT = r"[0-9]++(?:\.[0-9]++(?:[eE][-+]?[0-9]++|Inf|NaN)?|[eE][-+]?[0-9]++)"
# Digits come in groups, as in 1_000 or 1 000. Only thousands may stand apart without an
# underscore, so that the comma missing from [1 2] is still noticed.
_GROUPED = r"[0-9]{1,3}+(?: [0-9]{3}(?![0-9]))++(?:\.[0-9]++)?|[0-9]++(?:_\s*+[0-9]++)*+"
NUMBER = (
    rf"0'(?:\\u[0-9a-fA-F]{{4}}|\\U[0-9a-fA-F]{{8}}|(?!\\\n){ESCAPE}|''|[^\\\n])"
    r"|0x(?:[0-9a-fA-F]++(?:_(?=[0-9a-fA-F]))?)++|0o[0-7]++|0b[01]++(?:_[01]++)*+"
    r"|(?:[2-9]|[12][0-9]|3[0-6])'[0-9a-zA-Z]++"
    rf"|{FLOAT}|{_GROUPED}"
)

# A block comment may hold others. If they do not balance, it ends at the first `*/`.
_COMMENT_TEXT = r"(?:[^*/]++|\*(?!/)|/(?!\*))*+"
_FLAT_COMMENT = r"/\*[\s\S]*?\*/"
_COMMENT = (
    rf"%[^\n]*+|/\*{_COMMENT_TEXT}(?:(?>{_FLAT_COMMENT}){_COMMENT_TEXT}){{0,200}}+\*/"
    rf"|(?>{_FLAT_COMMENT})"
)
_SCRIPT_LINE = r"\A#! ?/\w++/[^\n]*+"
_LAYOUT = rf"(?:{_SCRIPT_LINE})?+[\s\ufeff]*+(?:(?:{_COMMENT})[\s\ufeff]*+)*+"

# Past this many line breaks a quote counts as unclosed, which keeps reading linear.
LONGEST_QUOTE = 100


def _quoted(quote: str) -> str:
    line = rf"(?:[^{quote}\\\n]++|{quote}{quote}|{ESCAPE})*+"
    return rf"{quote}{line}(?:\n{line}){{0,{LONGEST_QUOTE}}}+{quote}"


_KINDS = {
    "word": WORD,
    "punctuation": r"[,|()\[\]{}]",
    "end": FULL_STOP,
    "number": NUMBER,
    "unclosed_comment": r"/\*[\s\S]*+",
    "symbol": rf"{SYMBOLS}|[!;]",
    "quoted": _quoted("'"),
    "string": _quoted('"'),
    "codes": _quoted("`"),
    "unclosed_quote": r"['\"`][^\n]*+",
    "illegal": r"[\s\S]",
    "end_of_text": "",
}
_ANY_KIND = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _KINDS.items())
# Always matches, and the group that it matches last is named for the kind of token.
token_at = re.compile(f"{_LAYOUT}(?:{_ANY_KIND})").match


class Lexeme:
    """A token's kind, its text and its place."""

    __slots__ = ("end", "kind", "start", "text")

    def __init__(self, kind: str, text: str, end: int) -> None:
        self.kind = kind
        self.text = text
        self.start = end - len(text)
        self.end = end


def lexeme_at(text: str, position: int) -> Lexeme:
    """The first token at or after a position. After the last one comes an `end_of_text`."""
    match = token_at(text, position)
    assert match is not None
    kind = match.lastgroup or ""
    return Lexeme(kind, match[kind], match.end())


def lexemes(text: str, position: int = 0) -> Iterator[Lexeme]:
    """The tokens from a position on, without layout and comments."""
    while (lexeme := lexeme_at(text, position)).kind != "end_of_text":
        yield lexeme
        position = lexeme.end


def is_variable(word: str) -> bool:
    """Whether a word names a variable rather than an atom."""
    return word[0] == "_" or word[0].isupper()


def clause_end(text: str, start: int = 0) -> int | None:
    """The offset past the first clause's full stop, or None if the text holds no whole clause."""
    for lexeme in lexemes(text, start):
        if lexeme.kind == "end":
            return lexeme.end
        if lexeme.kind == "unclosed_quote" and text.count("\n", lexeme.end) <= LONGEST_QUOTE:
            break
    return None


def tokens(text: str) -> Iterator[tuple[str, int, int]]:
    """The kind, start and end of all but the white space in any text, for highlighting.

    The kinds are atom, variable, symbol, number, quoted, string, codes, punctuation, end, comment,
    unclosed_quote, unclosed_comment and illegal.
    """
    position = 0
    while True:
        lexeme = lexeme_at(text, position)
        layout = text[position : lexeme.start].replace("\ufeff", " ")
        if comments := layout.strip():
            start = lexeme.start - len(layout.lstrip())
            yield "comment", start, start + len(comments)
        kind = lexeme.kind
        if kind == "end_of_text":
            return
        if kind == "word":
            kind = "variable" if is_variable(lexeme.text) else "atom"
        yield kind, lexeme.start, lexeme.end
        position = lexeme.end
