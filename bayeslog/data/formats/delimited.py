"""Reading CSV and its relatives."""

import re
from dataclasses import replace
from itertools import islice, pairwise

import numpy as np

from bayeslog.data.columns import cells, is_constant, is_known, length, respelled, selected
from bayeslog.data.dataset import Column, Nominal
from bayeslog.data.formats.bulk import Dialect, read_columns
from bayeslog.data.grid import Grid
from bayeslog.data.infer.extra_rows import blank_rows, rows_of_data
from bayeslog.data.infer.ids import names_rows
from bayeslog.data.infer.kinds import MAX_CODES
from bayeslog.data.infer.layout import HeaderHint, Layout, find_layout
from bayeslog.data.infer.separators import SEPARATORS
from bayeslog.data.numbers import evident_mark
from bayeslog.data.options import ReadOptions
from bayeslog.data.records import SPACES, Record, line_at, records
from bayeslog.data.words import counted, missing_words, shown, trimmed, unguarded
from bayeslog.files import InputError

MAX_CAPTION_LINES = 5
# Signs that pyarrow's idea of quoting is not the writer's.
_MISQUOTED = re.compile(r"""\A\s*["']|\n""")
# A spreadsheet that opened a file with the wrong separator saves each row as one quoted cell.
_ROW_IN_QUOTES = re.compile(rb'^"(.*)"$', re.MULTILINE)
_ROWS_IN_QUOTES = re.compile(rb'(?:"[^",;\n]*+[,;](?:[^"\n]|"")*+"\n){3}')


def read_delimited(
    data: bytes, source: str, options: ReadOptions, hint: HeaderHint | None = None
) -> Grid:
    """The columns of UTF-8 text."""
    if _ROWS_IN_QUOTES.match(data):
        data = _ROW_IN_QUOTES.sub(lambda row: row[1].replace(b'""', b'"'), data)
    layout = find_layout(data, source, options, hint)
    if not layout.sample:
        raise InputError(f"{source}: there is a header, but no rows under it")
    sampled = (trimmed(cell) for record in layout.sample for cell in record.cells)
    decimal = options.decimal or evident_mark(sampled)
    missing = missing_words(options)
    columns = _Body(data, source, layout).read(decimal, missing, options)
    notes = [f"separated by {SEPARATORS.get(layout.separator) or shown(layout.separator)}"]
    if layout.titles:
        notes.append(f"skipped {counted(layout.titles, 'title line')}")
    if layout.header is None:
        notes.append("no header")
    else:
        notes.append("header" if len(layout.header) == layout.width else "header one name short")
    if layout.units:
        notes.append(f"skipped {counted(layout.units, 'row')} of units")

    keep, skipped = rows_of_data(columns, layout.header, sparse_rows=hint is not None)
    if not keep.all():
        columns = [selected(column, keep) for column in columns]
    columns = [_cleaned(column, missing) for column in columns]

    def line_of(row: int) -> int:
        rows = records(data, layout.separator, source, layout.sample[0].start)
        return line_at(data, next(islice(rows, int(np.flatnonzero(keep)[row]), None)).start)

    if layout.header and len(layout.header) < len(columns) and layout.separator == ",":
        _refuse_split_decimals(columns, f"{source}:{line_of(0)}", options)
    return Grid(
        source,
        _named(columns, layout.header),
        line_of,
        [*notes, *skipped],
        decimal=decimal,
        continental=layout.separator == ";",
    )


class _Body:
    """The rows under the header."""

    def __init__(self, data: bytes, source: str, layout: Layout) -> None:
        self.data, self.source, self.layout = data, source, layout
        # Separators at the end of every row make columns that must stay empty.
        self.padded_width = max(layout.width, min(len(record.cells) for record in layout.sample))

    def read(
        self, decimal: str | None, missing: frozenset[str], options: ReadOptions
    ) -> list[Column]:
        numeric = self._plain_numbers(decimal, missing)
        dialect = Dialect(
            self.padded_width, self.layout.separator, True, numeric, decimal or ".", missing
        )
        start = self.layout.sample[0].start
        columns = read_columns(
            self.source, self.data, start, dialect, self._is_regular, self._mend, options.progress
        )
        return columns[: self.layout.width]

    def _plain_numbers(self, decimal: str | None, missing: frozenset[str]) -> list[int]:
        """The columns of a long file that are surely numbers, and are best parsed as such."""
        sample = self.layout.sample
        if sample[-1].end >= len(self.data):
            return []
        fraction = rf"(?:[{decimal}][0-9]+)?(?:[eE][-+]?[0-9]+)?" if decimal else ""
        plain = re.compile(rf"-?(?:0|[1-9][0-9]{{0,14}}){fraction}")
        if decimal is None and self.layout.separator != ";":
            plain = re.compile(rf"{plain.pattern}(?:\.[0-9]+)?")
        rows = [record.cells for record in sample if len(record.cells) >= self.layout.width]
        words = ({c.strip() for c in cells} - missing for cells in zip(*rows, strict=False))
        return [
            place
            for place, distinct in enumerate(islice(words, self.layout.width))
            if len(distinct) > MAX_CODES and all(map(plain.fullmatch, distinct))
        ]

    def _is_regular(self, block: list[Column]) -> bool:
        if (padding := block[self.layout.width :]) and not blank_rows(padding).all():
            return False
        words = [word for c in block if isinstance(c, Nominal) for word in c.values]
        if self.layout.separator == SPACES and any(len(word.split()) != 1 for word in words):
            return False
        text = "".join(words)
        if any(mark in text for mark in "\"'\n") and any(map(_MISQUOTED.search, words)):
            return False
        return "---" not in text and not blank_rows(block).any()

    def _mend(self, start: int, end: int) -> tuple[list[list[str]], int]:
        rows, width = list[list[str]](), self.layout.width
        padding = [""] * (self.padded_width - width)
        for record in records(self.data, self.layout.separator, self.source, start):
            if record.start >= end:
                return rows, record.start
            if record.stray_quote or not record.filled <= width <= len(record.cells):
                if self._is_footer(record):
                    break
                raise self._misfit(record)
            rows.append(record.cells[:width] + padding)
        return rows, len(self.data)

    def _is_footer(self, record: Record) -> bool:
        """Whether only comments are left, or a caption and its further lines."""
        rest = records(self.data, self.layout.separator, self.source, record.start)
        if not record.is_caption:
            return all(line.is_comment for line in rest)
        lines = list(islice(rest, MAX_CAPTION_LINES + 1))
        fit = (line.filled <= self.layout.width <= len(line.cells) for line in lines)
        return len(lines) <= MAX_CAPTION_LINES and not any(fit)

    def _misfit(self, record: Record) -> InputError:
        place, width = f"{self.source}:{line_at(self.data, record.start)}", self.layout.width
        if record.stray_quote:
            return InputError(f'{place}: a value opens with a quote (") but does not end with one')
        if len(record.cells) < width:
            count, advice = len(record.cells), "write ? for a missing value"
        else:
            count, advice = record.filled, 'put "quotes" around a value that holds the separator'
        return InputError(
            f"{place}: this row has {counted(count, 'value')}, but the others have {width}; "
            f"{advice}, or give the right --separator"
        )


def _cleaned(column: Column, missing: frozenset[str]) -> Column:
    if not isinstance(column, Nominal):
        return column
    words = map(trimmed, column.values)
    return respelled(column, [None if word in missing else unguarded(word) for word in words])


def _refuse_split_decimals(columns: list[Column], place: str, options: ReadOptions) -> None:
    """Under a header that is one name short, `21,5` may be one number rather than two."""
    if options.names or names_rows(columns[0]):
        return
    for whole, fraction in pairwise(cells(column, slice(1000)) for column in columns[:-1]):
        if all(word and word.lstrip("-").isdecimal() for word in whole + fraction) and any(
            len(word or "") > 1 for word in whole
        ):
            raise InputError(
                f"{place}: the rows have one value more than the header has names; if "
                f"{whole[0]},{fraction[0]} is one number, put quotes around such numbers, "
                "or else name every column with --names"
            )


def _named(columns: list[Column], header: list[str] | None) -> list[Column]:
    """The columns with their names, without nameless empty ones at the sides or between others."""
    if header is None:
        margin = next((i for i, column in enumerate(columns) if is_known(column).any()), 0)
        return columns[margin:] if length(columns[0]) > 9 else columns
    names = [unguarded(" ".join(name.split())) for name in header]
    last_is_nameless = len(names) == len(columns) and names[0] and not names[-1]
    if last_is_nameless and is_known(columns[-1]).mean() > 0.5:
        names.pop()  # A trailing separator hid that the header is one name short.
    if len(names) < len(columns) and is_constant(columns[0]) and names_rows(columns[1]):
        columns = columns[1:]  # A space split `Day 1` in two.
    if len(names) < len(columns):  # R leaves out the name of the row names.
        names = ["", *names] if names_rows(columns[0]) else [*names, ""]
    named = [replace(column, name=name) for column, name in zip(columns, names, strict=True)]
    return [column for column in named if column.name or is_known(column).any()] or named
