"""A fast route for plain facts, such as `edge(a, b, 3).` or `example(1, yes, [a=b, c=2.5]).`

A fact is cut at its brackets and commas, and each piece is looked up by its text. So facts share
their constants. A piece may be a constant, or two with `=`, `-`, `:` or `/` between them. Anything
else is left to the grammar.
"""

import re
from collections.abc import Callable
from operator import call
from sys import intern

from bayeslog.prolog.syntax.lexer import text_term
from bayeslog.prolog.syntax.numbers import number_value
from bayeslog.prolog.syntax.operators import Operators
from bayeslog.prolog.syntax.quoting import unquote
from bayeslog.prolog.syntax.tokens import FLOAT, FULL_STOP, LAYOUT, is_variable
from bayeslog.prolog.terms.pair_lists import SplitFact
from bayeslog.prolog.terms.types import Compound, Term, make_list

_NAME = r"[a-z]\w*+"
_QUOTED = r"'[^'\\\n]*+(?:(?:\\['\"\\nt]|'')[^'\\\n]*+)*+'"
_STRING = r'"[^"\\\n]*+"'
_UNQUOTED = r"[^()\[\]'\"%]*+"
_PIECES = rf"{_UNQUOTED}(?:(?:{_QUOTED}|{_STRING}){_UNQUOTED})*+"
_CONSTANT = rf"[^\W0-9]\w*+|-?(?:{FLOAT}|[0-9]++)|{_QUOTED}|{_STRING}"
# Numbers that Python reads as Prolog does.
_NUMBERS = {int: r" *+-?+[0-9]{1,18}+", float: r" *+-?+[0-9]{1,18}+\.[0-9]++"}

# A fact's name and first pieces. Then, if one of these comes next, its end or a last list of pairs.
_START = re.compile(
    rf"{LAYOUT}({_NAME})\(({_PIECES})"
    rf"(?:(?:(\))|\[([^=,\[\]]*+=[^\[\]]*+)\]\s*+\)){FULL_STOP})?"
)
_UP_TO_BRACKET = re.compile(rf"({_PIECES})([()\[\]])")
_PIECE = re.compile(rf"((?:[^,'\"]++|{_QUOTED}|{_STRING})*+),")
_ITEM = re.compile(rf"\s*+({_CONSTANT})\s*+(?:([-=:/])(?!-)\s*+({_CONSTANT})\s*+)?")
_is_name = re.compile(_NAME).fullmatch
_is_full_stop = re.compile(FULL_STOP).match
_is_decimal = re.compile(rf"{_NUMBERS[int]}(?:\.[0-9]++)?+").fullmatch

_MOST_REMEMBERED = 50_000
_DEEPEST_NESTING = 50
# Compiling a pattern takes about as long as reading a tenth of this many lists.
_LISTS_WORTH_A_PATTERN = 2000


class _NotPlain(Exception):
    """The clause needs the grammar."""


class _Memo(dict[str, Term]):
    """What `read` makes of each text. It forgets everything when it is full."""

    def __init__(self, read: Callable[[str], Term]) -> None:
        self._read = read

    def __missing__(self, text: str) -> Term:
        if text.isdigit() and text.isascii():
            return number_value(text)  # A row's number does not come again.
        if len(self) == _MOST_REMEMBERED:
            self.clear()
        found = self[text] = self._read(text)
        return found


class _ListPattern:
    """Matches a list of pairs that is written like a sample, with numbers in the same places."""

    def __init__(
        self, written: list[str], attributes: tuple[str, ...], sample: list[Term], constants: _Memo
    ) -> None:
        kinds = [*map(type, sample)]
        pairs = (
            f"{re.escape(attribute)}(?!-)({_NUMBERS.get(kind, '[^,]*+')})"
            for attribute, kind in zip(written, kinds, strict=True)
        )
        self.match = re.compile(",".join(pairs)).fullmatch
        self.attributes = attributes
        # Measurements seldom recur, so numbers are read afresh.
        self.readers = [kind if kind in _NUMBERS else constants.__getitem__ for kind in kinds]


class FactReader:
    """Reads plain facts under one state of the operator table and the double_quotes flag.

    `parse` reads a pair that starts with a prefix operator, or raises ValueError.
    """

    def __init__(
        self, operators: Operators, double_quotes: Term, parse: Callable[[str], Term]
    ) -> None:
        self.version = operators.version
        self.double_quotes = double_quotes
        self._operators = operators
        self._parse = parse
        self._items = _Memo(self._item)
        self._constants = _Memo(self._constant)
        self._attributes = _Memo(self._attribute)
        # The attributes of the latest list that was cut up, as written and as read.
        self._written: list[str] = []
        self._latest: tuple[str, ...] = ()
        self._lists_cut = 0
        self._pattern: _ListPattern | None = None

    def forget(self) -> None:
        """Free what was remembered."""
        for memo in (self._items, self._constants, self._attributes):
            memo.clear()

    def read(self, text: str, start: int) -> tuple[Compound | SplitFact, int, int] | None:
        """The next clause with its start and end, if it is a plain fact."""
        match = _START.match(text, start)
        if match is None:
            return None
        name, pieces, end, listed = match.groups()
        try:
            if end:
                return (intern(name), *self._split(pieces)), match.start(1), match.end()
            if listed and (fact := self._split_fact(name, pieces, listed)):
                return fact, match.start(1), match.end()
            arguments, position = self._arguments(text, match.start(2), ")", depth=0)
        except (_NotPlain, ValueError):
            return None
        if not _is_full_stop(text, position):
            return None
        return (intern(name), *arguments), match.start(1), position + 1

    def _arguments(
        self, text: str, position: int, closer: str, depth: int
    ) -> tuple[list[Term], int]:
        """The terms from just inside a bracket, and the position after its closer."""
        terms: list[Term] = []
        while depth < _DEEPEST_NESTING and (match := _UP_TO_BRACKET.match(text, position)):
            (pieces, bracket), position = match.groups(), match.end()
            if bracket == closer and not pieces.strip() and (terms or closer == "]"):
                return terms, position
            if terms:
                gap, comma, pieces = pieces.partition(",")
                if not comma or gap.strip():
                    break
            if bracket == closer:
                return terms + self._split(pieces), position
            pieces, comma, name = pieces.rpartition(",")
            if comma:
                terms += self._split(pieces)
            name = name.lstrip()
            if bracket == "(" and _is_name(name):
                inner, position = self._arguments(text, position, ")", depth + 1)
                terms.append((intern(name), *inner))
            elif bracket == "[" and not name:
                inner, position = self._arguments(text, position, "]", depth + 1)
                terms.append(make_list(inner))
            else:
                break
        raise _NotPlain

    def _split(self, pieces: str) -> list[Term]:
        try:
            return [*map(self._items.__getitem__, pieces.split(","))]
        except _NotPlain:
            # A comma may stand inside quotes.
            return [*map(self._items.__getitem__, _PIECE.findall(pieces + ","))]

    def _split_fact(self, name: str, before: str, listed: str) -> SplitFact | None:
        """The fact `name(before [listed])`, if that list is all `atom=constant`."""
        before, comma, gap = before.rpartition(",")
        if gap.strip():
            return None
        front = (intern(name), *self._split(before)) if comma else (intern(name),)
        try:
            if (pattern := self._pattern) and (match := pattern.match(listed)):
                values = [*map(call, pattern.readers, match.groups())]
                return SplitFact(front, pattern.attributes, values)
            return SplitFact(front, *self._cut_pairs(listed))
        except _NotPlain:
            return None

    def _cut_pairs(self, listed: str) -> tuple[tuple[str, ...], list[Term]]:
        # Each attribute keeps its `=`, which shows that attributes and values take turns.
        pieces = listed.replace("=", "=,").split(",")
        if len(pieces) % 2 or "=-" in listed:
            raise _NotPlain
        if (written := pieces[::2]) != self._written:
            self._latest = (*map(self._attributes.__getitem__, written),)
            self._written = written
        values = [*map(self._constants.__getitem__, pieces[1::2])]
        self._lists_cut += 1
        if self._lists_cut % _LISTS_WORTH_A_PATTERN == 0:
            self._pattern = _ListPattern(written, self._latest, values, self._constants)
        return self._latest, values

    def _item(self, piece: str) -> Term:
        if (match := _ITEM.fullmatch(piece)) is None:
            raise _NotPlain
        left, name, right = match.groups()
        if name is None:
            return self._token(left)
        if name not in self._operators.infix:
            raise _NotPlain
        pair = name, self._constants[left], self._constants[right]
        return self._parse(piece) if self._is_prefix_operator(pair[1]) else pair

    def _constant(self, piece: str) -> Term:
        if _is_decimal(piece):
            return float(piece) if "." in piece else int(piece)
        if (match := _ITEM.fullmatch(piece)) is None or match[2]:
            raise _NotPlain
        return self._token(match[1])

    def _attribute(self, piece: str) -> str:
        """The atom in a piece such as `colour=`."""
        if not piece.endswith("=") or "=" not in self._operators.infix:
            raise _NotPlain
        atom = self._constants[piece[:-1]]
        if type(atom) is not str or self._is_prefix_operator(atom):
            raise _NotPlain
        return atom

    def _is_prefix_operator(self, term: Term) -> bool:
        return type(term) is str and term in self._operators.prefix

    def _token(self, token: str) -> Term:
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
