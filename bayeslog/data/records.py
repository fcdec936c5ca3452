"""Delimited text line by line: for seeing its layout, mending odd rows and naming lines."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from bayeslog.data.limits import MAX_LINE_BYTES, long_line

SPACES = " "  # Any run of blanks.
ALIGNED = "  "  # Any run of blanks but a lone space, which may be part of a value.
# A line that is only drawn, as under a header or around a table, or that ends a code fence.
_RULE = re.compile(r"\s*(?=[:+]*[-=])[-=:+]{3,}\s*|```")
CAPTION = re.compile(
    r"(?:table|figure) [0-9][0-9.]*(?:[:.] |\Z)|(?:source|notes?): |[(\[][0-9]+ rows?\b",
    re.IGNORECASE,
)

_ALIGNED_GAP = r"(?:[ \t]{2,}+|\t)"


class Record(NamedTuple):
    """One row's cells and its bytes' bounds. A `stray_quote` opens a cell and never closes it."""

    cells: list[str]
    start: int
    end: int
    stray_quote: bool = False

    @property
    def filled(self) -> int:
        """The number of cells up to the last that is not blank."""
        count = len(self.cells)
        while count and not self.cells[count - 1].strip():
            count -= 1
        return count

    def fits(self, width: int) -> bool:
        """Whether the row has so many cells, apart from blank ones after them."""
        return self.filled <= width <= len(self.cells)

    @property
    def is_comment(self) -> bool:
        """Whether the line, if it does not fit the table, is marked as no part of it."""
        return self.cells[0].lstrip().startswith(("#", "%", "//", "```", "sep="))

    @property
    def is_caption(self) -> bool:
        return bool(CAPTION.match(" ".join(self.cells).strip()))


def line_at(data: bytes, offset: int) -> int:
    """The number of the line that holds a byte."""
    return data.count(b"\n", 0, offset) + 1


def line_end(data: bytes, offset: int, source: str) -> int:
    """Where the line that holds a byte ends, after its newline."""
    end = data.find(b"\n", offset) + 1 or len(data)
    if end - offset > MAX_LINE_BYTES:
        raise long_line(source, line_at(data, offset))
    return end


def records(data: bytes, separator: str, source: str, start: int = 0) -> Iterator[Record]:
    """The rows from `start` on that are neither blank nor only a drawn line."""
    blank_lines = re.compile(rb"[\s%b]*\n" % re.escape(separator.encode()))
    while start < len(data):
        end = line_end(data, start, source)
        line = data[start:end].decode()
        if '"' in line or "'" in line:
            record = _quoted_record(data, separator, start)
        elif separator == SPACES:
            record = Record(line.split(), start, end)
        elif separator == ALIGNED:
            record = Record(re.split(_ALIGNED_GAP, line.strip()), start, end)
        else:
            record = Record(line.removesuffix("\n").split(separator), start, end)
        start = record.end
        if record.filled and not all(_RULE.fullmatch(cell) for cell in record.cells if cell):
            yield record
        elif blank := blank_lines.match(data, start):
            start = blank.end()


def cut_like(header: Record, row: Record, data: bytes) -> Record:
    """pandas and R print each name flush right over its values, even one with a space in it."""
    names, values = (data[record.start : record.end].decode() for record in (header, row))
    name_ends, ends = ([w.end() for w in re.finditer(r"\S+", line)] for line in (names, values))
    named = ends if names[: ends[0]].strip() else ends[1:]
    is_flush = name_ends[-1:] == ends[-1:] and set(named) <= set(name_ends)
    if not is_flush or '"' in names or "'" in names:
        return header
    return header._replace(cells=[names[start:end].strip() for start, end in pairwise([0, *ends])])


@cache
def _cell_pattern(separator: str) -> re.Pattern[bytes]:
    gap = {SPACES: r"[ \t]++", ALIGNED: _ALIGNED_GAP}.get(separator) or re.escape(separator)
    pad = " " if separator == "\t" else r"[ \t]"
    line_ends = r"[ \t]*+(?:\n|\Z)" if separator in (SPACES, ALIGNED) else r"(?:\n|\Z)"
    ends = rf"(?={gap}|{line_ends})"
    after_quote = ends if separator in (SPACES, ALIGNED) else rf"{pad}*+{ends}"
    # Tab-separated text is seldom quoted, so a quote must not join its lines into one.
    one_row = r'(?=(?:[^"\n]++|"")*+"|(?:[^"\t]++|"")*+")' if separator == "\t" else ""
    return re.compile(
        rf"""{pad}*+(?:"{one_row}((?:[^"]++|"")*+)"{after_quote}|'([^'\n]*+)'{after_quote}"""
        rf"""|((?:(?!{gap}).)*+))(?:({line_ends})|{gap})""".encode()
    )


def _quoted_record(data: bytes, separator: str, start: int) -> Record:
    cells, stray_quote, end = [], False, start
    for match in _cell_pattern(separator).finditer(data, start):
        double, single, bare, last = match.groups()
        if bare is not None:
            stray_quote |= bare.startswith(b'"') and separator != "\t"
            cells.append(bare.decode())
        else:
            cells.append((single if double is None else double.replace(b'""', b'"')).decode())
        end = match.end()
        if last is not None:
            break
    return Record(cells, start, end, stray_quote)
