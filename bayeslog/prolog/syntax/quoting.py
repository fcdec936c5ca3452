"""Quoted text: reading its escapes, and writing it so that it reads back."""

import re
import sys
from functools import lru_cache

from bayeslog.prolog.syntax.tokens import ESCAPE, is_variable, lexeme_at

_CONTROLS = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_MEANINGS = _CONTROLS | {"e": "\x1b", "s": " ", "\n": ""} | {char: char for char in "\\'\"`"}
_SPELLINGS = {char: "\\" + letter for letter, char in _CONTROLS.items()}
_SPECIAL = re.compile(rf"\\c\s*|\\\r\n|\\u[0-9a-fA-F]{{4}}|\\U[0-9a-fA-F]{{8}}|{ESCAPE}|''|\"\"|``")


def unquote(token: str) -> str:
    """The text that a quoted token stands for. A bad escape raises ValueError with the cause."""
    quote, body = token[0], token[1:-1]
    if "\\" not in body:
        return body.replace(quote * 2, quote)
    return _SPECIAL.sub(lambda match: _meaning(match[0], quote), body)


def _meaning(special: str, quote: str) -> str:
    if special[0] != "\\":
        return quote if special[0] == quote else special
    letter = special[1]
    if letter in _MEANINGS:
        return _MEANINGS[letter]
    if letter == "c" or special == "\\\r\n":
        return ""
    if letter in "01234567":
        code = int(special.strip("\\"), 8)
    elif len(special) > 2:
        code = int(special[2:].rstrip("\\"), 16)
    else:
        advice = "write \\\\ for a backslash, or / in a file name"
        raise ValueError(f"unknown escape {special} in quotes; {advice}")
    if code > sys.maxunicode or 0xD800 <= code <= 0xDFFF:
        raise ValueError("this escape is not the code of a character")
    return chr(code)


def enquote(text: str, quote: str) -> str:
    """The text between quotes, with escapes where it needs them."""
    text = text.replace("\\", "\\\\").replace(quote, "\\" + quote)
    if not text.isprintable():
        text = "".join(
            char if char.isprintable() else _SPELLINGS.get(char, f"\\x{ord(char):X}\\")
            for char in text
        )
    return quote + text + quote


def quote_atom(name: str) -> str:
    """An atom as writeq/1 prints it: in quotes, unless it reads back without."""
    return _quote_short_atom(name) if len(name) < 100 else _quote_atom(name)


def indicator_text(name: str, arity: int) -> str:
    """`name/arity`, as a message names a predicate."""
    return f"{quote_atom(name)}/{arity}"


def _quote_atom(name: str) -> str:
    lexeme = lexeme_at(name, 0)
    is_name = lexeme.kind == "symbol" or (lexeme.kind == "word" and not is_variable(lexeme.text))
    if (is_name and lexeme.text == name and name.isprintable()) or name in ("[]", "{}"):
        return name
    return enquote(name, "'")


_quote_short_atom = lru_cache(maxsize=4096)(_quote_atom)
