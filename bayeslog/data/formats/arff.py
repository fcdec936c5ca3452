"""Reading Weka's attribute-relation file format, dense and sparse."""

import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from bayeslog.data.columns import code_type, coded, respelled
from bayeslog.data.dataset import Column, Nominal, Numeric
from bayeslog.data.formats.arff_words import TOKEN, VALUE, arff_word, unquoted
from bayeslog.data.formats.bulk import Dialect, read_columns
from bayeslog.data.grid import Grid
from bayeslog.data.infer.kinds import to_numeric
from bayeslog.data.limits import check_shape
from bayeslog.data.numbers import parse_number
from bayeslog.data.options import ReadOptions
from bayeslog.data.records import line_at, line_end
from bayeslog.data.words import counted, shown, suggestion
from bayeslog.files import InputError

_START = re.compile(rb"(?:\s++|%[^\n]*+)*+@(?:relation|attribute)\s", re.IGNORECASE)
_SPARSE_ROW = re.compile(rb"(?:\A|\n)[ \t]*\{")
_WEIGHT = re.compile(rb"\{[ \t]*[^\s{},]+[ \t]*\}")
_ROW_NAMES = re.compile(rb"^% row names: (.*)", re.MULTILINE)
_BLANKS = " \t\f\v"
_NUMERIC, _TEXT = ("numeric", "real", "integer"), ("string", "date")


@dataclass(frozen=True)
class _Attribute:
    name: str
    numeric: bool = False
    values: tuple[str, ...] | None = None


def looks_like_arff(data: bytes) -> bool:
    """Whether text starts as an ARFF file does."""
    return bool(_START.match(data))


def read_arff(data: bytes, source: str, options: ReadOptions) -> Grid:
    """The columns of UTF-8 text."""
    return _Arff(data, source, options).read()


def _unweighted(tokens: list[str]) -> list[str]:
    return tokens[:-3] if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}" else tokens


class _Arff:
    def __init__(self, data: bytes, source: str, options: ReadOptions) -> None:
        self.data, self.source, self.options = data, source, options
        self.attributes: list[_Attribute] = []
        self.body = self._read_header()

    def read(self) -> Grid:
        sparse = self.data.find(b"{", self.body) > 0 and _SPARSE_ROW.search(
            self.data, self.body - 1
        )
        tokens = self._sparse_columns() if sparse else self._dense_columns()
        places = frozenset(range(len(self.attributes)))
        texts = frozenset(
            p for p, a in enumerate(self.attributes) if not a.numeric and a.values is None
        )
        notes = ["sparse ARFF" if sparse else "ARFF"]
        grid = Grid(self.source, [], self._line_of, notes, places - texts, texts, exact=True)
        grid.columns = [
            self._typed(grid, replace(column, name=attribute.name), attribute)
            for column, attribute in zip(tokens, self.attributes, strict=True)
        ]
        if weights := self._weights():
            grid.weight = len(grid.columns)
            grid.columns.append(weights)
        grid.labels = tuple(each for each in self._row_names() if len(each.codes) == len(grid))
        return grid

    def _row_names(self) -> Iterator[Nominal]:
        """The ID columns that a header keeps as comments, as Weka cannot learn from strings."""
        for line in _ROW_NAMES.findall(self.data, 0, self.body):
            name, *words = VALUE.findall(line.decode()) or ["id"]
            yield coded(unquoted(name), (None if word == "?" else unquoted(word) for word in words))

    def _error(self, offset: int, cause: str) -> InputError:
        return InputError(f"{self.source}:{line_at(self.data, offset)}: {cause}")

    def _lines(self, start: int) -> Iterator[tuple[list[str], int]]:
        """The tokens and the offset of each line that has any."""
        while start < len(self.data):
            if self.data.startswith(b"%", start):  # The rows' names may make it very long.
                start = self.data.find(b"\n", start) + 1 or len(self.data)
                continue
            end = line_end(self.data, start, self.source)
            tokens = TOKEN.findall(self.data[start:end].decode())
            if tokens and tokens[-1][0] == "%":
                tokens.pop()
            if "'" in tokens or '"' in tokens:
                raise self._error(start, "a quote is never closed")
            if tokens:
                yield tokens, start
            start = end

    def _line_of(self, row: int) -> int:
        return line_at(self.data, next(islice(self._lines(self.body), row, None))[1])

    def _read_header(self) -> int:
        lines, names = self._lines(0), set()
        for tokens, offset in lines:
            keyword = tokens[0].lower()
            if keyword == "@attribute":
                while "{" in tokens and "}" not in tokens:  # The values may span lines.
                    more, _ = next(lines, (["@"], 0))
                    if more[0].lower() in ("@", "@attribute", "@data"):
                        raise self._error(offset, "the list of values has no closing }")
                    tokens += more
                attribute = self._attribute(tokens, offset)
                if attribute.name in names:
                    raise self._error(offset, f"{shown(attribute.name)} is declared twice")
                names.add(attribute.name)
                self.attributes.append(attribute)
                check_shape(self.source, 1, len(names))
            elif keyword == "@data" and self.attributes and len(tokens) == 1:
                return line_end(self.data, offset, self.source)
            elif keyword != "@relation":
                expected = "@attribute, or @data on a line of its own" if names else "@attribute"
                raise self._error(offset, f"expected {expected}, not {shown(' '.join(tokens))}")
        raise InputError(f"{self.source}: there is no @data line, so this is not a whole ARFF file")

    def _attribute(self, tokens: list[str], offset: int) -> _Attribute:
        if len(tokens) < 3:
            raise self._error(offset, "@attribute needs a name and a type")
        name, kind = unquoted(tokens[1]), tokens[2].lower()
        if kind == "{":
            values = tuple(map(unquoted, tokens[3 : tokens.index("}")]))
            if len(set(values)) < len(values):
                raise self._error(offset, f"{shown(name)} declares a value twice")
            return _Attribute(name, values=values)
        if kind.partition("[")[0] in _NUMERIC + _TEXT:
            return _Attribute(name, numeric=kind not in _TEXT)
        if kind == "relational":
            raise self._error(offset, "Naive Bayes cannot use a relational attribute; flatten it")
        raise self._error(
            offset,
            f"{shown(tokens[2])} is not a type: numeric, string, date or {{values}}; "
            "put quotes around a name that has spaces",
        )

    def _weights(self) -> Numeric | None:
        """What each row has in braces after its values, if any has other than 1."""
        if not _WEIGHT.search(self.data, self.body):
            return None
        weights = array("d")
        for tokens, offset in self._lines(self.body):
            weight = 1.0 if _unweighted(tokens) is tokens else parse_number(tokens[-2])
            if weight is None:
                raise self._error(offset, f"the weight {shown(tokens[-2])} is not a number")
            weights.append(weight)
        return None if set(weights) == {1} else Numeric("weight", np.array(weights))

    def _dense_row(self, tokens: list[str], offset: int) -> list[str]:
        tokens, width = _unweighted(tokens), len(self.attributes)
        if len(tokens) != width:
            advice = "write ? for a missing value"
            advice = advice if len(tokens) < width else "put quotes around a value that has spaces"
            raise self._error(
                offset,
                f"this row has {counted(len(tokens), 'value')}, but the header declares {width}; "
                + advice,
            )
        return tokens

    def _dense_columns(self) -> list[Column]:
        """Numbers, or tokens that still have their quotes, which tell `'?'` from `?`."""

        def is_regular(block: list[Column]) -> bool:
            words = (word for c in block if isinstance(c, Nominal) for word in c.values)
            return all(VALUE.fullmatch(word.strip(_BLANKS)) for word in words)

        def mend(start: int, end: int) -> tuple[list[list[str]], int]:
            rows: list[list[str]] = []
            for tokens, offset in self._lines(start):
                if offset >= end:
                    return rows, offset
                rows.append(self._dense_row(tokens, offset))
            return rows, len(self.data)

        numeric = [place for place, attribute in enumerate(self.attributes) if attribute.numeric]
        dialect = Dialect(len(self.attributes), ",", False, numeric, ".", ("?", " ?"))
        return read_columns(
            self.source, self.data, self.body, dialect, is_regular, mend, self.options.progress
        )

    def _entries(self, tokens: list[str], offset: int) -> tuple[list[int], list[str]]:
        """The places and the values that a row gives."""
        width = len(self.attributes)
        if tokens[0] != "{":
            return list(range(width)), self._dense_row(tokens, offset)
        tokens = _unweighted(tokens)
        indexes = tokens[1:-1:2]
        if tokens[-1] != "}" or len(tokens) % 2 or not all(map(str.isdecimal, indexes)):
            raise self._error(offset, "a sparse row is written {index value, index value}")
        places = [int(index[:18]) for index in indexes]
        if len(set(places)) < len(places) or max(places, default=0) >= width:
            raise self._error(offset, f"each index must be from 0 to {width - 1}, and used once")
        return places, tokens[2:-1:2]

    def _sparse_columns(self) -> Iterator[Column]:
        places, words, sizes = array("i"), array("i"), array("i")
        known: dict[str, int] = {}
        for tokens, offset in self._lines(self.body):
            indexes, values = self._entries(tokens, offset)
            places.extend(indexes)
            words.extend([known.setdefault(value, len(known)) for value in values])
            sizes.append(len(indexes))
            check_shape(self.source, len(sizes), len(self.attributes))
            if self.options.progress and len(sizes) % 4096 == 0:
                self.options.progress(offset / len(self.data))
        order = np.argsort(places, kind="stable")
        rows, codes = np.repeat(np.arange(len(sizes)), sizes)[order], np.asarray(words)[order]
        ends = np.cumsum(np.bincount(places, minlength=len(self.attributes))).tolist()
        spellings = list(known)
        for attribute, start, end in zip(self.attributes, [0, *ends], ends, strict=False):
            used, given = np.unique(codes[start:end], return_inverse=True)
            column = np.zeros(len(sizes), code_type(len(used) + 1))
            column[rows[start:end]] = given + 1
            # What a row leaves out is zero: the number, or the first declared value.
            zero = "0" if attribute.numeric else "?"
            zero = arff_word(attribute.values[0]) if attribute.values else zero
            yield Nominal("", (zero, *(spellings[code] for code in used.tolist())), column)

    def _typed(self, grid: Grid, column: Column, attribute: _Attribute) -> Column:
        if isinstance(column, Numeric):
            return column
        tokens = (token.strip(_BLANKS) for token in column.values)
        words = [None if token == "?" else unquoted(token) for token in tokens]
        column = respelled(column, words, attribute.values or ())
        if missing := set(self.options.missing or ()) - set(attribute.values or ()):
            column = respelled(column, [None if v in missing else v for v in column.values])
        if attribute.numeric:
            return to_numeric(grid, column, self.options)
        if attribute.values is not None and len(column.values) > len(attribute.values):
            word = column.values[len(attribute.values)]
            raise grid.error(column, word, f"is not declared; {suggestion(word, attribute.values)}")
        return replace(column, is_listed=attribute.values is not None)
