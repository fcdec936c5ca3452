"""ARFF's tokens: splitting a line into them, and quoting and unquoting one."""

import re

_QUOTED = r"""'(?:[^'\\\n]++|\\.)*+'|"(?:[^"\\\n]++|\\.)*+\""""
VALUE = re.compile(rf"""{_QUOTED}|[^\s,{{}}%'"][^\s,{{}}%]*+""", re.ASCII)
# As in Weka, commas and ASCII blanks separate. A lone quote is one that is never closed.
TOKEN = re.compile(rf"""{VALUE.pattern}|%.*|[{{}}'"]""", re.ASCII)

_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|[0-3][0-7]{2}|.)")
_MEANINGS = {"n": "\n", "r": "\r", "t": "\t"}
_SPELLINGS = {"'": "\\'", "\\": "\\\\", **{c: f"\\{letter}" for letter, c in _MEANINGS.items()}}
_NEEDS_QUOTES = re.compile(r"""[\s,{}%'"\\\x00-\x1f]|\A\??\Z|\A@""")
_NEEDS_ESCAPE = re.compile(r"['\\\x00-\x1f]")


def unquoted(token: str) -> str:
    """The name or value that a token spells."""
    return _ESCAPE.sub(_meaning, token[1:-1]) if token[0] in "'\"" else token


def _meaning(match: re.Match[str]) -> str:
    escape = match[1]
    if len(escape) == 1:
        return _MEANINGS.get(escape, escape)
    code = int(escape[1:], 16) if escape[0] == "u" else int(escape, 8)
    return match[0] if 0xD800 <= code <= 0xDFFF else chr(code)


def arff_word(text: str) -> str:
    """The token that spells a name or a value."""
    if not _NEEDS_QUOTES.search(text):
        return text
    escaped = _NEEDS_ESCAPE.sub(lambda m: _SPELLINGS.get(m[0]) or f"\\{ord(m[0]):03o}", text)
    return f"'{escaped}'"
