"""A fast route for plain facts, such as `example(1, yes, [a=b, c=2.5]).` or `edge(a, b, 3).`

One pattern finds the fact, and its items are looked up by their text. So facts share their pairs.
Anything else is left to the grammar.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from itertools import repeat
from sys import intern

from bayeslog.prolog.syntax.lexer import text_term
from bayeslog.prolog.syntax.numbers import number_value
from bayeslog.prolog.syntax.operators import Operators
from bayeslog.prolog.syntax.quoting import unquote
from bayeslog.prolog.syntax.tokens import FLOAT, FULL_STOP, LAYOUT, is_variable
from bayeslog.prolog.terms.types import NIL, Term, is_compound, make_list

_QUOTED = r"'[^'\\\n]*+(?:(?:\\['\"\\nt]|'')[^'\\\n]*+)*+'"
_STRING = r'"[^"\\\n]*+"'
_UNQUOTED = r"[^()\[\]'\"%]*+"
_ITEMS = rf"{_UNQUOTED}(?:(?:{_QUOTED}|{_STRING}){_UNQUOTED})*+"
_FACT = re.compile(rf"{LAYOUT}([a-z]\w*+)\(({_ITEMS})(?:\[({_ITEMS})\]({_ITEMS}))?\){FULL_STOP}")
_PIECE = re.compile(rf"((?:[^,'\"]++|{_QUOTED}|{_STRING})*+),")
_CONSTANT = rf"[^\W0-9]\w*+|-?(?:{FLOAT}|[0-9]++)|{_QUOTED}|{_STRING}"
_ITEM = re.compile(rf"\s*+({_CONSTANT})\s*+(?:([-=:/])(?!-)\s*+({_CONSTANT})\s*+)?")
_ALONE = re.compile(rf"\s*+({_CONSTANT})\s*+")
_is_decimal = re.compile(r" *+-?[0-9]{1,18}+(?:\.[0-9]++)?").fullmatch
_are_floats = re.compile(r"(?: *+-?[0-9]{1,18}+\.[0-9]++(?:,|$))++").fullmatch
_are_pairs = re.compile(r"[^=,]++=(?!-)[^=,]++(?:,[^=,]++=(?!-)[^=,]++)*+").fullmatch

_MOST_REMEMBERED = 50_000
_FEWEST_FOR_MEASUREMENTS = 2000


class _NotPlain(Exception):
    """The clause needs the grammar."""


class _Constants(dict[str, Term]):
    """The atoms, numbers and strings met so far, by their text."""

    def __init__(self, double_quotes: Term) -> None:
        self._double_quotes = double_quotes

    def __missing__(self, piece: str) -> Term:
        if len(self) == _MOST_REMEMBERED:
            self.clear()
        if _is_decimal(piece):
            constant = float(piece) if "." in piece else int(piece)
        elif match := _ALONE.fullmatch(piece):
            constant = self._read(match[1])
        else:
            raise _NotPlain
        self[piece] = constant
        return constant

    def _read(self, token: str) -> Term:
        first = token[0]
        if first == "'":
            return intern(unquote(token))
        if first == '"':
            return text_term(unquote(token), self._double_quotes)
        if first == "-":
            return -number_value(token[1:])
        if first <= "9":
            return number_value(token)
        if is_variable(token):
            raise _NotPlain
        return intern(token)


class _Items(dict[str, Term]):
    """The constants and pairs met so far, by their text."""

    def __init__(
        self, operators: Operators, double_quotes: Term, parse: Callable[[str], Term]
    ) -> None:
        self._operators = operators
        self._parse = parse
        self._constants = _Constants(double_quotes)
        # The latest list of `attribute=value`: its attributes as they were written, and as read.
        self._written: list[str] = []
        self._attributes: list[Term] = []

    def __missing__(self, piece: str) -> Term:
        if piece.isdigit() and piece.isascii():
            return number_value(piece)  # A row's number does not come again.
        if len(self) == _MOST_REMEMBERED:
            self.clear()
        item = self[piece] = self._item(piece)
        return item

    def _item(self, piece: str) -> Term:
        match = _ITEM.fullmatch(piece)
        if match is None:
            raise _NotPlain
        left, name, right = match.groups()
        left = self._constants[left]
        if name is None:
            return left
        if name not in self._operators.infix:
            raise _NotPlain
        right = self._constants[right]
        if type(left) is str and left in self._operators.prefix:
            return self._parse(piece)
        return name, left, right

    def split(self, text: str) -> list[Term]:
        """The items in text that commas separate."""
        try:
            return [*map(self.__getitem__, text.split(","))]
        except _NotPlain:
            # A comma may stand inside quotes.
            return [*map(self.__getitem__, _PIECE.findall(text + ","))]

    def split_row(self, text: str) -> list[Term]:
        """As `split`. Where pairs seldom recur, as with measurements, it reads just values."""
        if len(self) < _FEWEST_FOR_MEASUREMENTS or not _are_pairs(text):
            return self.split(text)
        pieces = text.replace("=", ",").split(",")
        if pieces[::2] == self._written:
            with suppress(_NotPlain):
                read = float if _are_floats(",".join(pieces[1::2])) else self._constants.__getitem__
                values = map(read, pieces[1::2])
                return [*zip(repeat("="), self._attributes, values, strict=False)]
        items = self.split(text)
        if 2 * len(items) == len(pieces) and all(is_compound(item, "=", 2) for item in items):
            self._written, self._attributes = pieces[::2], [item[1] for item in items]
        return items


class FactReader:
    """Reads plain facts under one state of the operator table and the double_quotes flag.

    `parse` reads a pair that starts with a prefix operator, or raises ValueError.
    """

    def __init__(
        self, operators: Operators, double_quotes: Term, parse: Callable[[str], Term]
    ) -> None:
        self.version = operators.version
        self.double_quotes = double_quotes
        self._items = _Items(operators, double_quotes, parse)

    def read(self, text: str, start: int) -> tuple[Term, int, int] | None:
        """The next clause with its start and end, if it is a plain fact."""
        match = _FACT.match(text, start)
        if match is None:
            return None
        name, before, listed, after = match.groups()
        split = self._items.split
        try:
            if listed is None:
                fact = (intern(name), *split(before))
            else:
                before, comma, gap = before.rpartition(",")
                other_gap, other_comma, after = after.partition(",")
                if gap.strip() or other_gap.strip():
                    return None
                fact = (
                    intern(name),
                    *(split(before) if comma else ()),
                    make_list(self._items.split_row(listed)) if listed else NIL,
                    *(split(after) if other_comma else ()),
                )
        except (_NotPlain, ValueError):
            return None
        return fact, match.start(1), match.end()
