"""Plain terms, such as `edge(X, 'New York', [a-1|Rest])`, which are most of any program.

Such a term is cut at its brackets and commas. Each piece must be a constant or a variable, or two
with a sign such as `-` or `=` between them. No priority matters then, so the grammar is not needed.
"""

import re
from collections.abc import Callable, Mapping
from functools import cache
from sys import intern
from typing import TypeAlias

from bayeslog.prolog.syntax.numbers import number_value
from bayeslog.prolog.syntax.operators import ARGUMENT_PRIORITY, Operators
from bayeslog.prolog.syntax.quoting import unquote
from bayeslog.prolog.syntax.tokens import FLOAT, is_variable
from bayeslog.prolog.terms.pair_lists import SplitFact
from bayeslog.prolog.terms.types import NIL, Compound, PrologString, Term, make_list

# In either kind of quotes, on one line and with only the simplest escapes.
QUOTED = r"""'(?:[^'\\\n]++|\\['"\\nt]|'')*+'|"(?:[^"\\\n]++|\\['"\\nt])*+["]"""
_OPERAND = rf"[^\W0-9]\w*+|-?(?:{FLOAT}|[0-9]++)|{QUOTED}"
_PAIR = rf"\s*+({_OPERAND})\s*+(?:([-+*/=:])(?!-)\s*+({_OPERAND})\s*+)?"
# A piece and the mark that ends it. A comma straight after a closing bracket goes with that.
_PIECE = rf"""\s*+((?:[^(),\[\]|'"%]++|{QUOTED})*+)([)\]],|.?)"""
_DEEPEST_NESTING = 1000

# Patterns are compiled on first use, as the simplest queries need none.
_compiled = cache(re.compile)

TermOf: TypeAlias = Callable[[str], Term]
# A plain fact, with the offsets of its start and its end.
Found: TypeAlias = tuple[Compound | SplitFact, int, int]


class NotPlain(Exception):
    """The text needs the grammar."""


def text_term(text: str, form: Term) -> Term:
    """Text in the form that the flag double_quotes or back_quotes names."""
    if form == "codes":
        return make_list(map(ord, text))
    if form == "chars":
        return make_list(text)
    return text if form == "atom" else PrologString(text)


class Pieces:
    """Reads the pieces of plain terms. `variable` gives the term for a variable's name."""

    def __init__(self, operators: Operators, flags: Mapping[str, Term], variable: TermOf) -> None:
        self._operators = operators
        self._flags = flags
        self._variable = variable

    def read(self, piece: str) -> Term:
        if piece.isascii():
            if piece.isidentifier():
                return self._variable(piece) if piece[0] <= "_" else intern(piece)
            if piece.isdigit():
                return number_value(piece)
        if (match := _compiled(_PAIR).fullmatch(piece)) is None:
            raise NotPlain
        left, name, right = match.groups()
        first = self._operand(left)
        if name is None:
            return first
        operator = self._operators.infix.get(name)
        is_prefix = type(first) is str and first in self._operators.prefix
        if is_prefix or operator is None or operator.priority > ARGUMENT_PRIORITY:
            raise NotPlain
        return name, first, self._operand(right)

    def _operand(self, token: str) -> Term:
        first = token[0]
        if first == "'":
            return intern(unquote(token))
        if first == '"':
            return text_term(unquote(token), self._flags.get("double_quotes"))
        if first <= "9":
            try:
                return -number_value(token[1:]) if first == "-" else number_value(token)
            except ValueError:
                raise NotPlain from None
        return self._variable(token) if is_variable(token) else intern(token)


def plain_term(text: str, start: int, name: str | None, read: TermOf) -> tuple[Term, int]:
    """The compound of this name, or else the list, whose bracket opens just before `start`.

    `read` gives the term of a piece. The offset is the one after the closing bracket. If the term
    is not plain, it is None, and the offset is as far as it was read.
    """
    # `ending` is the mark that may end `items`, or is `|` once a list has come to its tail.
    items, ending = ([name], ")") if name is not None else ([], "]")
    outer: list[tuple[list[Term], str]] = []
    term: Term = None
    for match in _compiled(_PIECE).finditer(text, start):
        piece, mark = match.groups()
        if mark == "(" or mark == "[":
            is_opener = "a" <= piece < "{" and piece.isidentifier() if mark == "(" else not piece
            if term is not None or not (is_opener and piece.isascii()):
                break
            if len(outer) == _DEEPEST_NESTING:
                break
            outer.append((items, ending))
            items, ending = ([intern(piece)], ")") if piece else ([], "]")
            continue
        if term is not None:
            if piece:
                break
            items.append(term)
            term = None
        elif piece:
            try:
                items.append(read(piece))
            except NotPlain:
                break
        elif items or mark[:1] != "]":
            break
        if mark == "," and ending != "|":
            continue
        if mark == "|" and ending == "]":
            ending = "|"
            continue
        if mark[:1] != ("]" if ending == "|" else ending):
            break
        if ending == ")":
            term = (*items,)
        else:
            tail = items.pop() if ending == "|" else NIL
            term = make_list(items, tail)
        if not outer:
            return term, match.start(2) + 1
        items, ending = outer.pop()
        if len(mark) == 2:
            if ending == "|":
                break
            items.append(term)
            term = None
    return None, match.end()
