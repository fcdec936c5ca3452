"""New texts in a file with no other column, whose spaces and commas separate nothing."""

import re
from collections.abc import Sequence

from bayeslog.data.columns import coded
from bayeslog.data.formats.delimited import cleaned
from bayeslog.data.formats.source import Contents
from bayeslog.data.grid import Grid, NameIndex
from bayeslog.data.infer.prose import are_sentences
from bayeslog.data.infer.separators import best_width, first_records, guess_separator
from bayeslog.data.options import ReadOptions
from bayeslog.data.records import ALIGNED, SPACES, line_at, line_end, records
from bayeslog.data.text import Text
from bayeslog.data.words import counted, shown
from bayeslog.files import InputError


def read_lines(source: str, file: Contents, header: Sequence[str], name: str) -> Grid | None:
    """A row for each line that is not blank, unless the file is a table like one with `header`."""
    lines = [line for line in file.data.decode().split("\n") if line.strip()]
    if not lines or all("\t" in line.strip() for line in lines[:20]) or lines[0][0] in "@%{[":
        return None
    index, cells = NameIndex(header), re.split("[,;|]", lines[0])
    if is_named := _is_name(lines[0], name):
        del lines[0]
    elif all(index.find(c) is not None for c in cells) or any(_is_name(c, name) for c in cells):
        return None
    notes = ["one for each line", *["header"] * is_named, *file.notes]
    texts = Text.of(coded(name, lines))
    return Grid(source, [texts], lambda row: row + 1 + is_named, notes, exact=True)


def read_column(source: str, file: Contents, options: ReadOptions, name: str) -> Grid | None:
    """A row for each record of a CSV file, unless it has more columns than one."""
    data = file.data
    first_line = data[: line_end(data, 0, source)].decode().strip()
    separator = ";" if first_line.endswith(";") else ","  # A spreadsheet may pad each row.
    rows = records(data, separator, source)
    if (top := next(rows, None)) is None:
        return None
    has_header = is_named = top.filled == 1 and _is_name(top.cells[0], name)
    if not is_named and _has_columns(data, source, name):
        return None
    if not is_named and not are_sentences([separator.join(top.cells)]):
        if options.header is None:
            raise InputError(
                f"{source}:{line_at(data, top.start)}: cannot tell whether {shown(top.cells[0])} "
                f"names the column or is a text; make the first line {shown(name)}"
            )
        has_header = options.header
    body = [*rows] if has_header else [top, *rows]
    widths = {row.filled for row in body}
    if len(widths) == 1 and body[0].filled > 1:
        raise InputError(
            f"{source}:{line_at(data, body[0].start)}: every row has "
            f"{counted(body[0].filled, 'value')}, but the header has one name; name the other "
            'columns, or put "quotes" around a text that holds the separator'
        )
    column = coded(name, [separator.join(row.cells[: row.filled]) for row in body])
    notes = ["one column", "header" if has_header else "no header", *file.notes]
    texts = cleaned(column, options, is_new=True)
    return Grid(source, [texts], lambda row: line_at(data, body[row].start), notes)


def _is_name(cell: str, name: str) -> bool:
    return NameIndex([name]).find(cell.strip().strip('"')) is not None


def _has_columns(data: bytes, source: str, name: str) -> bool:
    """Blanks part columns only under a header that has the texts' name among others."""
    separator = guess_separator(data, source)
    head = first_records(data, separator, source, rows=150, cells=5000)
    width, fit = best_width(head)
    if separator in (SPACES, ALIGNED):
        return fit == 1 and any(_is_name(cell, name) for cell in head[0].cells)
    return width > 1
