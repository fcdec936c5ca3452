"""A fast route for plain facts, such as `example(1, yes, [a=b, c=2.5]).` or `edge(a, b, 3).`

One pattern finds the fact, and its items are looked up by their text. So facts share their pairs,
and the last cells of their lists. Anything else is left to the grammar.
"""

import re
from collections.abc import Callable
from sys import intern

from bayeslog.syntax.lexer import text_term
from bayeslog.syntax.numbers import number_value
from bayeslog.syntax.operators import Operators
from bayeslog.syntax.quoting import unquote
from bayeslog.syntax.tokens import FLOAT, FULL_STOP, LAYOUT, is_variable
from bayeslog.terms.types import CONS, NIL, Term

_QUOTED = r"'[^'\\\n]*+(?:(?:\\['\"\\nt]|'')[^'\\\n]*+)*+'"
_STRING = r'"[^"\\\n]*+"'
_UNQUOTED = r"[^()\[\]'\"%]*+"
_ITEMS = rf"{_UNQUOTED}(?:(?:{_QUOTED}|{_STRING}){_UNQUOTED})*+"
_FACT = re.compile(rf"{LAYOUT}([a-z]\w*+)\(({_ITEMS})(?:\[({_ITEMS})\]({_ITEMS}))?\){FULL_STOP}")
_PIECE = re.compile(rf"((?:[^,'\"]++|{_QUOTED}|{_STRING})*+),")
_CONSTANT = rf"[^\W0-9]\w*+|-?(?:{FLOAT}|[0-9]++)|{_QUOTED}|{_STRING}"
_ITEM = re.compile(rf"\s*+({_CONSTANT})\s*+(?:([-=:/])(?!-)\s*+({_CONSTANT})\s*+)?")
_is_decimal = re.compile(r"(?: ++-| *+)[0-9]{1,18}+(?:\.[0-9]++)?").fullmatch

_MOST_ITEMS = 50_000
_MOST_CELLS = 30_000


class _NotPlain(Exception):
    """The clause needs the grammar."""


class _Items(dict[str, Term]):
    """The constants and pairs met so far, by their text."""

    def __init__(
        self, operators: Operators, double_quotes: Term, parse: Callable[[str], Term]
    ) -> None:
        self.operators = operators
        self.double_quotes = double_quotes
        self.parse = parse
        # The atoms that have stood before `=`, by their text.
        self.attributes: dict[str, str] = {}

    def __missing__(self, piece: str) -> Term:
        if piece.isdigit() and piece.isascii():
            return number_value(piece)  # A row's number does not come again.
        # Measurements seldom repeat, so their pairs take the shortest way.
        attribute, _, value = piece.partition("=")
        if (name := self.attributes.get(attribute)) and _is_decimal(value):
            item = ("=", name, float(value) if "." in value else int(value))
        else:
            item = self._item(piece)
        if len(self) == _MOST_ITEMS:
            self.clear()
            self.attributes.clear()
        self[piece] = item
        return item

    def _item(self, piece: str) -> Term:
        match = _ITEM.fullmatch(piece)
        if match is None:
            raise _NotPlain
        left, name, right = match.groups()
        left = self._constant(left)
        if name is None:
            return left
        if name not in self.operators.infix:
            raise _NotPlain
        right = self._constant(right)
        if type(left) is str:
            if left in self.operators.prefix:
                return self.parse(piece)
            if name == "=":
                self.attributes[piece[: match.start(2)]] = left
        return name, left, right

    def _constant(self, token: str) -> Term:
        first = token[0]
        if first == "'":
            return intern(unquote(token))
        if first == '"':
            return text_term(unquote(token), self.double_quotes)
        if first == "-":
            return -number_value(token[1:])
        if first <= "9":
            return number_value(token)
        if is_variable(token):
            raise _NotPlain
        return intern(token)

    def split(self, text: str) -> list[Term]:
        """The items in text that commas separate."""
        try:
            return [*map(self.__getitem__, text.split(","))]
        except _NotPlain:
            # A comma may stand inside quotes.
            return [*map(self.__getitem__, _PIECE.findall(text + ","))]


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
        # Each cell keeps its head and tail alive, so their ids stay theirs.
        self._cells: dict[int, Term] = {}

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
                    self._list(split(listed)) if listed else NIL,
                    *(split(after) if other_comma else ()),
                )
        except (_NotPlain, ValueError):
            return None
        return fact, match.start(1), match.end()

    def _list(self, items: list[Term]) -> Term:
        """The list of items, ending in the longest tail already known, which grows by one cell."""
        cells = self._cells
        tail: Term = NIL
        remaining = reversed(items)
        for item in remaining:
            key = id(item) << 64 | id(tail)
            if (cell := cells.get(key)) is None:
                tail = (CONS, item, tail)
                if len(cells) < _MOST_CELLS:
                    cells[key] = tail
                break
            tail = cell
        for item in remaining:
            tail = (CONS, item, tail)
        return tail
