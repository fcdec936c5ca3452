"""Reading CSV and its relatives."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

import numpy as np

from bayeslog.data.columns import is_known, respelled, selected
from bayeslog.data.dataset import Column, Nominal
from bayeslog.data.doubt import Choice, settle
from bayeslog.data.formats import orange
from bayeslog.data.formats.bulk import Dialect, as_csv, read_columns
from bayeslog.data.grid import Grid
from bayeslog.data.infer.codes import MAX_CODES
from bayeslog.data.infer.extra_rows import blank_rows, rows_of_data
from bayeslog.data.infer.ids import names_rows
from bayeslog.data.infer.kinds import is_na_a_code
from bayeslog.data.infer.layout import HeaderHint, Layout, find_layout, looks_transposed
from bayeslog.data.infer.separators import (
    SEPARATORS,
    best_width,
    first_records,
    guess_separator,
    guess_text_separator,
)
from bayeslog.data.limits import check_shape
from bayeslog.data.numbers import evident_mark, is_number
from bayeslog.data.options import ReadOptions
from bayeslog.data.records import SPACES, Record, cut_like, line_at, records
from bayeslog.data.words import are_plain, counted, listed, missing_words, shown, trimmed, unguarded
from bayeslog.files import InputError

MAX_CAPTION_LINES = 5
# A value that starts with a quote, like one with a line end, may not be as the writer meant it.
_MISQUOTED = re.compile(r"""\n\s*["']""")
# A spreadsheet that opened a file with the wrong separator saves each row as one quoted cell.
_ROW_IN_QUOTES = re.compile(rb'^"(.*)"$', re.MULTILINE)
_ROWS_IN_QUOTES = re.compile(rb'(?:"[^",;\n]*+[,;](?:[^"\n]|"")*+"\n){3}')


def read_delimited(
    data: bytes, source: str, options: ReadOptions, hint: HeaderHint | None = None
) -> Grid:
    """The columns of UTF-8 text. There is a `hint` if they are test rows or new rows."""

    def place_of(record: Record) -> str:
        return f"{source}:{line_at(data, record.start)}"

    if _ROWS_IN_QUOTES.match(data):
        data = _ROW_IN_QUOTES.sub(lambda row: row[1].replace(b'""', b'"'), data)
    separator = options.separator or (
        guess_text_separator(data, source, lambda line: hint([line]) is not None)
        if hint and hint.is_one_text
        else guess_separator(data, source)
    )
    head = first_records(data, separator, source, rows=1000, cells=40_000)
    if not head:
        raise InputError(f"{source}: there are no rows in the file")
    width, _ = best_width(head)
    check_shape(source, 1, width)
    separated = f"separated by {SEPARATORS.get(separator) or shown(separator)}"
    if separator == SPACES and len(head[0].cells) >= width == len(head[-1].cells) > 2:
        head[0] = cut_like(head[0], head[-1], data)

    declared: list[orange.Declaration] | None
    if found := orange.header_rows(head, place_of, is_tab_file=".tab" in source.lower()):
        declared, rows = found
        names = [each.name for each in declared]
        layout = Layout(separator, len(names), names, head[rows:], ["Orange header"], True)
    elif _is_transposed(head, width, source, options, hint):
        upright = _transposed(data, separator, width, source)
        grid = read_cells(upright, source, replace(options, transpose=False), hint, separated)
        grid.notes.insert(1, "transposed")
        return grid
    else:
        layout = find_layout(head, separator, width, place_of, options, hint)
        declared = orange.flagged_names(layout.header or [])
    if not layout.sample:
        raise InputError(f"{source}: there is a header, but no rows under it")

    grid = _read_rows(data, source, layout, options, hint)
    grid.notes[:0] = separated if layout.width > 1 else "one column", *layout.notes
    if declared and len(declared) == len(grid.columns):
        orange.declare(grid, declared, options)
    elif layout.header is not None:
        _name_columns(grid, layout.header, options, _may_be_one_value(layout, hint))
    elif len(grid) > 9:  # Empty columns on the left are a margin.
        margin = next((p for p, column in enumerate(grid.columns) if is_known(column).any()), 0)
        del grid.columns[:margin]
    return grid


def read_cells(
    rows: Iterable[Iterable[str]],
    source: str,
    options: ReadOptions,
    hint: HeaderHint | None,
    note: str,
) -> Grid:
    """Rows of cells, judged as the CSV that they would be saved as. `note` says what held them."""
    text = as_csv(rows).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    grid = read_delimited(text, source, replace(options, separator=","), hint)
    grid.notes[0] = note
    return grid


def _is_transposed(
    head: list[Record], width: int, source: str, options: ReadOptions, hint: HeaderHint | None
) -> bool:
    if options.transpose is not None:
        return options.transpose
    rows = [record.cells[:width] for record in head if record.fits(width)]
    if not looks_transposed(rows) or (hint and hint(rows[0])):
        return False
    starts = listed((trimmed(row[0]) for row in rows), 4)
    choice = settle(
        options.ask,
        f"{source}: each line seems to hold an attribute, rather than an example",
        Choice("transpose", True, f"the columns are {starts}"),
        Choice("transpose", False, "each line is an example"),
    )
    return choice.value is True


def _transposed(data: bytes, separator: str, width: int, source: str) -> Iterable[Iterable[str]]:
    """The cells with rows and columns swapped, without any title above them."""
    rows: list[list[str]] = []
    for record in records(data, separator, source):
        if record.fits(width) and (rows or record.filled > 1):
            rows.append(record.cells[:width])
        elif rows and not (record.is_comment or record.is_caption):
            raise InputError(
                f"{source}:{line_at(data, record.start)}: this line has "
                f"{counted(record.filled, 'value')}, but the others have {width}"
            )
    return zip(*rows, strict=True)


def _read_rows(
    data: bytes, source: str, layout: Layout, options: ReadOptions, hint: HeaderHint | None
) -> Grid:
    """The rows of data, in columns that have no names yet."""
    sampled = (trimmed(cell) for record in layout.sample for cell in record.cells)
    decimal = options.decimal or evident_mark(sampled)
    columns = _Body(data, source, layout).read(decimal, missing_words(options), options)
    is_new, are_texts = hint is not None, bool(hint and hint.is_one_text)
    keep, notes = rows_of_data(columns, layout.header, is_new, are_texts)
    if not keep.all():
        columns = [selected(column, keep) for column in columns]

    def line_of(row: int) -> int:
        rows = records(data, layout.separator, source, layout.sample[0].start)
        return line_at(data, next(islice(rows, int(np.flatnonzero(keep)[row]), None)).start)

    columns = [cleaned(column, options, is_new) for column in columns]
    is_continental = layout.separator == ";"
    return Grid(source, columns, line_of, notes, decimal=decimal, continental=is_continental)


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
        # pyarrow would drop the quotes of `"good" they said`, which tab-separated text may hold.
        sampled = (cell for record in self.layout.sample for cell in record.cells)
        quoted = self.layout.separator != "\t" or not any(c.startswith('"') for c in sampled)
        dialect = Dialect(
            self.padded_width, self.layout.separator, quoted, numeric, decimal or ".", missing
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
        text = "\n".join(["", *words])
        if text.count("\n") > len(words) or _MISQUOTED.search(text):
            return False
        return "---" not in text and "```" not in text and not blank_rows(block).any()

    def _mend(self, start: int, end: int) -> tuple[list[list[str]], int]:
        rows, width = list[list[str]](), self.layout.width
        padding = [""] * (self.padded_width - width)
        for record in records(self.data, self.layout.separator, self.source, start):
            if record.start >= end:
                return rows, record.start
            if self.layout.is_ragged and not record.is_comment:
                record.cells.extend([""] * (width - len(record.cells)))
            if record.stray_quote or not record.fits(width):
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
        fit = (line.fits(self.layout.width) for line in lines)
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


def cleaned(column: Column, options: ReadOptions, is_new: bool) -> Column:
    """The column without the blanks around its values, and with the missing ones missing."""
    if not isinstance(column, Nominal):
        return column
    missing = missing_words(options)
    if missing.isdisjoint(column.values) and are_plain(column.values):
        return column
    words = list(map(trimmed, column.values))
    if options.missing is None and is_na_a_code(words, is_new):
        missing -= {"NA"}
    return respelled(column, [None if word in missing else unguarded(word) for word in words])


def _name_columns(
    grid: Grid, header: list[str], options: ReadOptions, may_be_one_value: bool
) -> None:
    """Name the columns, and drop the empty ones that have no name."""
    names, columns = [unguarded(" ".join(name.split())) for name in header], grid.columns

    def has_row_names() -> bool:
        return not may_be_one_value and names_rows(columns[0])

    last_is_nameless = len(names) == len(columns) and names[0] and not names[-1]
    if last_is_nameless and is_known(columns[-1]).mean() > 0.5 and has_row_names():
        names.pop()  # A trailing separator hid that the header is one name short.
    if len(names) < len(columns):
        names.insert(0 if options.names or has_row_names() else _nameless_class(grid, options), "")
    named = [replace(column, name=name) for column, name in zip(columns, names, strict=True)]
    grid.columns = [column for column in named if column.name or is_known(column).any()] or named
    if grid.target is not None:
        grid.target = min(grid.target, len(grid.columns) - 1)


def _may_be_one_value(layout: Layout, hint: HeaderHint | None) -> bool:
    """Whether each new row's two cells may be one text, or one number with a decimal comma."""
    if not hint or layout.width != 2:
        return False
    rows = [record.cells[:2] for record in layout.sample]
    if hint.is_one_text:
        return not all(is_number(row[0]) for row in rows)
    is_numbered = any(all(row[0] == str(n) for n, row in enumerate(rows, top)) for top in (0, 1))
    are_decimals = layout.separator == "," and all(is_number(",".join(row)) for row in rows)
    return are_decimals and not is_numbered


def _nameless_class(grid: Grid, options: ReadOptions) -> int:
    """The place of the class, which a header with one name too few leaves out."""
    last, given = len(grid.columns), options.class_column
    if given not in ("1", str(last)):
        given = str(
            settle(
                options.ask,
                f"{grid.source}:{grid.line_of(0)}: the rows have one value more than the header "
                "has names. If a value holds the separator, put quotes around it; "
                "or else the class may be the column without a name",
                Choice("class", str(last), "the last column has no name"),
                Choice("class", "1", "the first column has no name"),
            ).value
        )
    grid.target = int(given) - 1
    return grid.target
