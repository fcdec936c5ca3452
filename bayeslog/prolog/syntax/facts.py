"""A fast route for runs of plain facts, such as `edge(a, b, 3).` or `example(1, yes, [a=b]).`

Each piece of a fact is looked up by its text, so facts share their constants. A fact has no
variable, except that a value in its last list of pairs may be `_`.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from operator import call
from sys import intern
from typing import NoReturn

from bayeslog.prolog.syntax.operators import Operators
from bayeslog.prolog.syntax.plain import QUOTED, Found, NotPlain, Pieces, TermOf, plain_term
from bayeslog.prolog.syntax.tokens import FULL_STOP, lexeme_at
from bayeslog.prolog.terms.pair_lists import SplitFact
from bayeslog.prolog.terms.types import Compound, Term, fresh, is_compound, split_list

_UNQUOTED = r"""[^()\[\]'"%]*+"""
# The first form is quick to match. The second lets values be lists.
_PAIRS = r"[^=,\[\]]*+=(?:[^\]]{0,500000}+|(?:[^\[\]]++|\[[^\[\]]*+\])*+)"
# A fact's name and first pieces. Then, if one of these comes next, its end or a last list of pairs.
_START = re.compile(
    rf"\s*+(?:%.*+\s*+)*+([a-z]\w*+)\(({_UNQUOTED}(?:(?:{QUOTED}){_UNQUOTED})*+)"
    rf"(?:(?:(\))|\[({_PAIRS})\]\s*+\)){FULL_STOP})?"
)
# Where values hold commas too, these are likely to part the pairs. Each pair is then checked.
_COMMA_BEFORE_PAIR = r",(?=\s*+(?:\w++|'[^']*+')\s*+=)"
# Values that Python reads as Prolog does.
_WHOLE = r"(?: ++-?)?+[0-9]{1,18}+"
_NUMBERS: dict[TermOf, str] = {int: _WHOLE, float: rf"{_WHOLE}\.[0-9]++(?:e[-+]?[0-9][0-9]?)?+"}
_TO_ZEROS = str.maketrans("123456789", "000000000")
_is_full_stop = re.compile(FULL_STOP).match
# Stands for `_` in what is remembered, as each use needs a variable of its own.
_BLANK = fresh()

_MOST_REMEMBERED = 50_000
# With this many different pairs, the values are probably measurements.
_MANY_PAIRS = 2000
# Compiling a pattern takes about as long as cutting up a tenth of this many lists.
_LISTS_WORTH_A_PATTERN = 5000
_FIRST_SAMPLE = 500


class _Memo(dict[str, Term]):
    """What `read` makes of each text. It forgets everything when it is full."""

    def __init__(self, read: TermOf) -> None:
        self._read = read

    def __missing__(self, text: str) -> Term:
        if len(self) == _MOST_REMEMBERED:
            self.clear()
        found = self[text] = self._read(text)
        return found


class _PieceMemo(_Memo):
    def __missing__(self, text: str) -> Term:
        if len(text) < 19 and text.isdigit() and text.isascii():
            return int(text)  # A row's number does not come again.
        return super().__missing__(text)


class FactReader:
    """Reads plain facts under one state of the operators and the flags.

    `parse` reads a text that is one ground clause by the grammar, or gives None.
    """

    def __init__(self, operators: Operators, flags: Mapping[str, Term], parse: TermOf) -> None:
        pieces = Pieces(operators, flags, _no_variable)
        self._memo = _PieceMemo(lambda piece: pieces.read(piece.strip()))
        self._piece = self._memo.__getitem__
        self._pairs = _PairReader(operators, pieces, parse)

    def forget(self) -> None:
        """Free what was remembered."""
        for memo in (self._memo, *self._pairs.memos):
            memo.clear()

    def read(self, text: str, start: int, most: int) -> list[Found]:
        """The plain facts that come next, up to `most` of them."""
        found: list[Found] = []
        piece = self._piece
        for _ in range(most):
            match = _START.match(text, start) or _START.match(text, lexeme_at(text, start).start)
            if match is None:
                break
            name, front, is_flat, pairs = match.groups()
            name, start = intern(name), match.end()
            fact: Compound | SplitFact | None = None
            try:
                if is_flat:
                    fact = (name, *map(piece, front.split(",")))
                elif pairs:
                    fact = self._split_fact(name, front, pairs)
            except NotPlain:
                pass
            if fact is None:
                fact, start = plain_term(text, match.start(2), name, piece)
                if not (fact and _is_full_stop(text, start)):
                    break
                start += 1
            found.append((fact, match.start(1), start))
        return found

    def _split_fact(self, name: str, front: str, pairs: str) -> SplitFact:
        *pieces, gap = front.split(",")
        if gap.strip():
            raise NotPlain
        try:
            arguments = (name, *map(self._piece, pieces))
        except NotPlain:  # A comma may stand inside quotes.
            if (whole := plain_term(f"{front}[])", 0, name, self._piece)[0]) is None:
                raise
            arguments = whole[:-1]
        attributes, values = self._pairs.read(pairs)
        if self._pairs.has_met_blank and _BLANK in values:
            values = (*[fresh() if value is _BLANK else value for value in values],)
        return SplitFact(arguments, attributes, values)


class _ListPattern:
    """Matches a list of pairs that is written like a sample, with numbers in the same places."""

    def __init__(
        self, written: list[str], attributes: tuple[str, ...], readers: list[TermOf]
    ) -> None:
        values = (_NUMBERS.get(reader, "[^,]*+") for reader in readers)
        pairs = map("{}=({})".format, map(re.escape, written), values)
        self.match = re.compile(",".join(pairs)).fullmatch
        self.attributes, self.readers = attributes, readers


class _PairReader:
    """Reads the inside of a list of `attribute=value` as its attributes and its values."""

    def __init__(self, operators: Operators, pieces: Pieces, parse: TermOf) -> None:
        self._operators, self._pieces, self._parse = operators, pieces, parse
        self._pair_or_none = lru_cache(maxsize=1000)(self._read_pair)
        # By the text of a whole pair.
        self._attributes = _Memo(lambda text: self._pair(text)[1])
        self._values = _Memo(lambda text: self._pair(text)[2])
        # By the text on one side of the `=`.
        self._lefts = _Memo(self._left)
        self._rights = _Memo(self._right)
        # What reads the value, by the text of a pair with a zero for each digit.
        self._readers = _Memo(self._reader_for)
        self.memos = self._attributes, self._values, self._lefts, self._rights, self._readers
        self._pattern: _ListPattern | None = None
        self._lists_cut = 0
        self.has_met_blank = False

    def read(self, text: str, comma: str = ",") -> tuple[tuple[str, ...], Compound]:
        """`comma` is what stands between the pairs."""
        if len(self._values) > _MANY_PAIRS:
            try:
                return self._read_measurements(text, comma)
            except NotPlain:
                pass
        pairs = text.split(comma)
        try:
            attributes = (*map(self._attributes.__getitem__, pairs),)
        except NotPlain:
            if "\0" in text or comma != ",":
                raise
            return self.read(re.sub(_COMMA_BEFORE_PAIR, "\0", text), "\0")
        return attributes, (*map(self._values.__getitem__, pairs),)

    def _read_measurements(self, text: str, comma: str) -> tuple[tuple[str, ...], Compound]:
        """Numbers are read afresh, as they seldom recur."""
        if (pattern := self._pattern) and comma == "," and (match := pattern.match(text)):
            return pattern.attributes, (*map(call, pattern.readers, match.groups()),)
        readers = [*map(self._readers.__getitem__, text.translate(_TO_ZEROS).split(comma))]
        sides = text.replace("=", comma).split(comma)
        attributes = (*map(self._lefts.__getitem__, sides[::2]),)
        if self._lists_cut % _LISTS_WORTH_A_PATTERN == _FIRST_SAMPLE:
            self._pattern = _ListPattern(sides[::2], attributes, readers)
        self._lists_cut += 1
        return attributes, (*map(call, readers, sides[1::2]),)

    def _reader_for(self, form: str) -> TermOf:
        _, *values = form.split("=")
        if len(values) != 1:
            raise NotPlain
        kinds = (kind for kind, pattern in _NUMBERS.items() if re.fullmatch(pattern, values[0]))
        return next(kinds, self._rights.__getitem__)

    def _left(self, text: str) -> Term:
        if (attribute := self._pair(f"{text}=0")[1]) in self._operators.prefix:
            raise NotPlain
        return attribute

    def _right(self, text: str) -> Term:
        value = self._primary(text.strip())
        return self._pair(f"a={text}")[2] if value is None else value

    def _primary(self, text: str) -> Term:
        """The value if it is `_`, a word, or a plain compound or list, or else None."""
        if text == "_":
            self.has_met_blank = True
            return _BLANK
        if text.isidentifier() and text.isascii():
            return self._pieces.read(text)
        if text.endswith((")", "]")):
            term, end = plain_term(f"{text})", 0, "value", self._pieces.read)
            if is_compound(term, "value", 1) and end > len(text):
                return term[1]
        return None

    def _pair(self, text: str) -> Compound:
        pair: Compound | None = self._pair_or_none(text)
        if pair is None:
            raise NotPlain
        return pair

    def _read_pair(self, text: str) -> Term:
        left, _, right = text.partition("=")
        with suppress(NotPlain):
            if (value := self._primary(right.strip())) is not None:
                return "=", self._lefts[left], value
        try:
            pair = self._pieces.read(text)
        except NotPlain:
            # With an item and a full stop after it, nothing in the text can end the list unnoticed.
            items, _ = split_list(self._parse(f"[{text},0]."))
            pair = items[0] if len(items) == 2 and type(items[1]) is int else None
        return pair if is_compound(pair, "=", 2) and type(pair[1]) is str else None


def _no_variable(_: str) -> NoReturn:
    raise NotPlain
