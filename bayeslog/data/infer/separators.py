"""Guessing what separates the values of delimited text, and how many each row has."""

import re
from collections import Counter
from collections.abc import Callable

from bayeslog.data.limits import check_shape
from bayeslog.data.numbers import is_number
from bayeslog.data.records import ALIGNED, SPACES, Record, records

# Of two that fit equally well, the first wins: a comma is the likeliest to be inside a value.
SEPARATORS = {
    "\t": "tabs",
    ";": "semicolons",
    "|": "bars",
    ",": "commas",
    SPACES: "spaces",
    ALIGNED: "aligned blanks",
}
MAX_COMMENT_LINES = 1000
MIN_ROWS = 30
_TOP_LINES = 10
_UNIT_SEPARATOR = "\x1f"  # ASCII's own, which nobody types.
_BETWEEN_DIGITS = re.compile(r"[0-9],[0-9]")


def first_records(data: bytes, separator: str, source: str, rows: int, cells: int) -> list[Record]:
    """About so many rows, or fewer if they would hold more than so many cells."""
    head: list[Record] = []
    counted = 0
    for record in records(data, separator, source):
        head.append(record)
        if separator not in (SPACES, ALIGNED):  # A long text has many spaces.
            check_shape(source, 1, record.filled)
        if not record.is_comment or len(head) > MAX_COMMENT_LINES:
            counted, cells = counted + 1, cells - len(record.cells)
        if counted >= rows or (cells < 0 and counted >= MIN_ROWS):
            break
    return head


def best_width(head: list[Record]) -> tuple[int, float]:
    """The number of columns that most rows can have, and the share of rows that can."""
    rows = [record for record in head if not record.is_comment]
    rows = rows if len(rows) > 1 else head
    spans = Counter((record.filled, len(record.cells)) for record in rows if not record.stray_quote)
    support = {
        width: sum(count for (least, most), count in spans.items() if least <= width <= most)
        for width, _ in spans
    } or {1: 0}
    # Titles come first, so the last row settles a tie.
    width = max(support, key=lambda width: (support[width], width == rows[-1].filled, -width))
    return width, support[width] / len(rows)


def guess_separator(data: bytes, source: str) -> str:
    """The separator that gives the most rows one width. A comma, if there is only one column."""
    share: dict[str, float] = {}
    tables: dict[str, list[list[str]]] = {}
    for separator in SEPARATORS:
        head = _sample(data, separator, source)
        width, fit = best_width(head) if head else (0, 0)
        if width > 1:
            share[separator] = fit
            tables[separator] = [record.cells[:width] for record in head if record.filled == width]
    rivals = (other for other in share if other != "," and 2 * share[other] >= share.get(",", 0))
    if any(_has_only_decimal_commas(tables[other]) for other in rivals):
        share.pop(",", None)
    if "\t" in share and all(row[0].endswith((",", ";")) for row in tables["\t"][-3:]):
        del share["\t"]  # The tabs only pad.
    blanks = [separator for separator in share if separator in (SPACES, ALIGNED)]
    marks = [separator for separator in share if separator not in blanks]
    best = max(marks or blanks, key=share.__getitem__, default=",")
    # Tabs that line columns up come in runs, or mixed with spaces.
    return max([best, *blanks], key=share.__getitem__) if best == "\t" else best


def guess_text_separator(data: bytes, source: str, is_cell: Callable[[str], bool]) -> str:
    """The separator of new texts, which may be one column with blanks and commas in its values.

    `is_cell` says whether a line could be the column's name, or a text.
    """
    separator = guess_separator(data, source)
    head = _sample(data, separator, source)
    width = best_width(head)[0] if head else 0
    if width > 1 and (separator not in (SPACES, ALIGNED) or _are_columns(head[1:] or head, width)):
        return separator
    lines = [data[record.start : record.end].decode().strip() for record in head[:_TOP_LINES]]
    if (line := next(filter(is_cell, lines), None)) is None:
        return separator
    # A spreadsheet pads each row alike. Unless it has, nothing may split a row.
    return line[-1] if all(each.endswith((",", ";")) for each in lines) else _UNIT_SEPARATOR


def _sample(data: bytes, separator: str, source: str) -> list[Record]:
    """The rows by which a separator is judged."""
    return first_records(data, separator, source, rows=150, cells=5000)


def _are_columns(rows: list[Record], width: int) -> bool:
    """Whether blanks part columns, not words: rows are numbered, or values keep their spaces."""
    is_numbered = all(is_number(row.cells[0]) for row in rows)
    has_phrases = any(" " in cell for row in rows for cell in row.cells)
    return all(row.fits(width) for row in rows) and (is_numbered or has_phrases)


def _has_only_decimal_commas(rows: list[list[str]]) -> bool:
    with_commas = (cell.strip() for row in rows for cell in row if "," in cell)
    return all(_BETWEEN_DIGITS.search(cell) and is_number(cell) for cell in with_commas)
