"""Rows of delimited text into coded columns, a block at a time, with pyarrow.

A regular block is parsed as it stands. One with any oddity is first mended, row by row, by the
format's own rules, so that an odd row costs only its block's time.
"""

import csv
import io
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from bayeslog.data.columns import as_nominal, code_type, joined, length, respelled
from bayeslog.data.dataset import Column, Floats, Nominal, Numeric
from bayeslog.data.limits import MAX_CELLS, check_shape
from bayeslog.data.numbers import measured, parse_numbers
from bayeslog.data.options import Progress
from bayeslog.data.records import SPACES, line_end
from bayeslog.data.words import trimmed

# Blocks double while they are regular, as each lists its values again, and mending one is slow.
BLOCK_BYTES = 1 << 20
GROWTH, GROWTH_FOR_MANY_VALUES = 4, 16
MANY_VALUES = 1000
BLOCK_BYTES_PER_COLUMN = 4 << 10  # Each column of a block has a fixed cost.
MAX_BLOCK_BYTES = 64 << 20


@dataclass(frozen=True)
class Dialect:
    """How to parse a block. The columns in `numeric` are expected to hold numbers."""

    width: int
    separator: str
    quoted: bool
    numeric: Collection[int]
    decimal: str
    missing: Collection[str]


def read_columns(
    source: str,
    data: bytes,
    start: int,
    dialect: Dialect,
    is_regular: Callable[[list[Column]], bool],
    mend: Callable[[int, int], tuple[list[list[str]], int]],
    progress: Progress | None,
) -> list[Column]:
    """The columns of the rows from `start` on, as numbers or as untouched text.

    `mend(start, end)` gives the cells of the rows that start within a block, and their end.
    """
    size = least = min(max(BLOCK_BYTES, BLOCK_BYTES_PER_COLUMN * dialect.width), MAX_BLOCK_BYTES)
    parts: list[list[Column]] = [[] for _ in range(dialect.width)]
    most_rows = min(data.count(b"\n") + 1, MAX_CELLS // dialect.width) if dialect.numeric else 0
    numbers = {place: np.empty(most_rows) for place in dialect.numeric}
    rows = 0
    while start < len(data):
        end = line_end(data, min(start + size, len(data)), source)
        block = _parse(memoryview(data)[start:end], dialect)
        if not (block and is_regular(block)):
            block = _parse(_without_padding(data[start:end], dialect), dialect)
        if not (block and is_regular(block)):
            mended, end = mend(start, end)
            block, size = _parse_rows(mended, dialect), least // 2
        here = slice(rows, rows := rows + length(block[0]))
        check_shape(source, rows, dialect.width)
        for place, column in enumerate(block):
            if isinstance(column, Numeric):  # Straight to their place, so they are held once.
                numbers[place][here] = column.numbers
                column = Numeric("", numbers[place][here])
            parts[place].append(column)
        has_many = any(isinstance(c, Nominal) and len(c.values) > MANY_VALUES for c in block)
        most = BLOCK_BYTES * (GROWTH_FOR_MANY_VALUES if has_many else GROWTH)
        size = max(least, min(2 * size, most))
        start = end
        if progress:
            progress(start / len(data))
    return [
        Numeric("", numbers[place][:rows])
        if place in numbers and all(isinstance(part, Numeric) for part in parts[place])
        else _join(parts[place], dialect)
        for place in range(dialect.width)
    ]


def as_csv(rows: Iterable[Iterable[str]]) -> bytes:
    """Rows as regular comma-separated text."""
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode(errors="replace")  # JSON may hold half of a surrogate pair.


def _without_padding(text: bytes, dialect: Dialect) -> bytes:
    """Lined-up columns, and a space before each quoted cell, are too common to mend row by row."""
    if dialect.separator == SPACES:
        return b"\n".join([b" ".join(line.split()) for line in text.split(b"\n")])
    if not dialect.quoted or b'""' in text:
        return text
    separator = dialect.separator.encode()
    return text.replace(separator + b' "', separator + b'"')


def _parse_rows(rows: list[list[str]], dialect: Dialect) -> list[Column]:
    if not rows:
        return [_NO_ROWS] * dialect.width
    # The blank line keeps a byte order mark in the first cell from being dropped.
    text, regular = b"\n" + as_csv(rows), replace(dialect, separator=",", quoted=True)
    block = _parse(text, regular) or _parse(text, replace(regular, numeric=()))
    assert block is not None
    return block


_NO_ROWS = Nominal("", (), np.empty(0, np.int8))


def _parse(text: bytes | memoryview, dialect: Dialect) -> list[Column] | None:
    if len(dialect.separator.encode()) != 1:
        return None
    names = [str(place) for place in range(dialect.width)]
    types = dict.fromkeys(names, pa.dictionary(pa.int32(), pa.string()))
    types.update((names[place], pa.float64()) for place in dialect.numeric)
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(pa.py_buffer(text)),
            pyarrow.csv.ReadOptions(
                use_threads=False, block_size=len(text) + 1, column_names=names
            ),
            pyarrow.csv.ParseOptions(
                delimiter=dialect.separator, quote_char=dialect.quoted and '"'
            ),
            pyarrow.csv.ConvertOptions(
                check_utf8=False,
                column_types=types,
                null_values=list(dialect.missing),
                decimal_point=dialect.decimal,
            ),
        )
    except pa.ArrowInvalid:
        return None
    if not table.num_rows:
        return None
    block = [
        _column(c.chunk(0) if c.num_chunks == 1 else c.combine_chunks()) for c in table.columns
    ]
    infinite = any(isinstance(c, Numeric) and np.isinf(c.numbers).any() for c in block)
    return None if infinite else block


def _column(array: Any) -> Column:
    if isinstance(array, pa.DictionaryArray):
        values = tuple(array.dictionary.to_pylist())
        codes = np.frombuffer(array.buffers()[1], np.int32, len(array))
        return Nominal("", values, codes.astype(code_type(len(values))))
    return Numeric("", as_floats(array))


def as_floats(array: Any) -> Floats:
    """A float64 array, with NaN for null. to_numpy would import pandas if it is installed."""
    present, content = array.buffers()
    numbers = np.frombuffer(content, np.float64, len(array))
    if array.null_count:
        bits = np.unpackbits(np.frombuffer(present, np.uint8), count=len(array), bitorder="little")
        numbers = np.where(bits, numbers, np.nan)
    return numbers


def _join(parts: list[Column], dialect: Dialect) -> Column:
    if any(isinstance(part, Numeric) for part in parts):
        parts = [_numbers_if_possible(part, dialect) for part in parts]
        numbers = [part.numbers for part in parts if isinstance(part, Numeric)]
        if len(numbers) == len(parts):
            return Numeric("", np.concatenate(numbers))
    return joined([_as_text(part, dialect.decimal) for part in parts] or [_NO_ROWS])


def _numbers_if_possible(part: Column, dialect: Dialect) -> Column:
    if isinstance(part, Numeric):
        return part
    words = map(trimmed, part.values)
    known = respelled(part, [None if word in dialect.missing else word for word in words])
    numbers = parse_numbers(known.values, dialect.decimal)
    return part if numbers is None else measured(known, numbers)


def _as_text(part: Column, decimal: str) -> Nominal:
    if isinstance(part, Nominal):
        return part
    words = as_nominal(part)
    return respelled(words, [word.replace(".", decimal) for word in words.values])
