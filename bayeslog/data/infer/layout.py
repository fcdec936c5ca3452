"""The layout of delimited text, from its first rows: separator, titles, header and width."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeAlias

from bayeslog.data.infer.headers import CERTAIN, LIKELY, Candidate
from bayeslog.data.infer.separators import best_width, first_records, guess_separator
from bayeslog.data.limits import check_shape
from bayeslog.data.numbers import is_number
from bayeslog.data.options import ReadOptions
from bayeslog.data.records import SPACES, Record, line_at
from bayeslog.data.words import counted
from bayeslog.files import InputError

# Says whether a row is a header, or None, from what is known of another file's columns.
HeaderHint: TypeAlias = Callable[[list[str]], bool | None]

MAX_TITLE_LINES = 50


@dataclass(frozen=True)
class Layout:
    """`sample` holds the first rows of data, and `header` may be one name short."""

    separator: str
    width: int
    titles: int
    header: list[str] | None
    sample: list[Record]
    units: int = 0


def find_layout(data: bytes, source: str, options: ReadOptions, hint: HeaderHint | None) -> Layout:
    """How the text is laid out, as far as the options do not say."""

    def error(record: Record, cause: str) -> InputError:
        return InputError(f"{source}:{line_at(data, record.start)}: {cause}")

    separator = options.separator or guess_separator(data, source)
    head = first_records(data, separator, source, rows=1000, cells=40_000)
    if not head:
        raise InputError(f"{source}: there are no rows in the file")
    width, _ = best_width(head)
    check_shape(source, 1, width)
    if separator == SPACES and len(head[0].cells) >= width == len(head[-1].cells) > 2:
        head[0] = _cut_like(head[0], head[-1], data)
    titles = _count_titles(head, width, options, hint)
    first, rest = Candidate(head[titles:], width), head[titles + 1 :]

    has_header = hint(first.cells) if hint else None
    if has_header is None:
        has_header = first.is_header() if options.header is None else options.header
    if has_header is None:
        raise error(
            first.record,
            "cannot tell whether this line names the columns or is a row of data; "
            "say which with --header or --no-header",
        )
    if not has_header:
        title = head[titles - 1]
        may_be_header = titles and title.filled > 1 and separator != SPACES and not title.is_comment
        if may_be_header and options.header is None and not options.names:
            advice = "correct it, or skip it with --names or --no-header"
            raise error(title, f"this line has {_misfit(title, width)}; {advice}")
        return Layout(separator, width, titles, None, head[titles:])

    if first.record.stray_quote:
        raise error(first.record, "the header has a quote that is never closed")
    if not _may_be_header(first.record, width):
        raise error(first.record, f"the header has {_misfit(first.record, width)}")
    units = 0
    while not hint and units < min(len(rest), 2) and Candidate(rest[units:], width).is_units():
        units += 1
    return Layout(separator, width, titles, first.cells[:width], rest[units:], units)


def _cut_like(header: Record, row: Record, data: bytes) -> Record:
    """pandas and R print each name flush right over its values, even one with a space in it."""
    names, values = (data[record.start : record.end].decode() for record in (header, row))
    name_ends, ends = ([w.end() for w in re.finditer(r"\S+", line)] for line in (names, values))
    named = ends if names[: ends[0]].strip() else ends[1:]
    is_flush = name_ends[-1:] == ends[-1:] and set(named) <= set(name_ends)
    if not is_flush or '"' in names or "'" in names:
        return header
    return header._replace(cells=[names[start:end].strip() for start, end in pairwise([0, *ends])])


def _misfit(header: Record, width: int) -> str:
    return f"{counted(header.filled, 'name')}, but the rows have {width} values"


def _may_be_header(record: Record, width: int) -> bool:
    return record.filled <= width <= len(record.cells) + 1


def _count_titles(
    head: list[Record], width: int, options: ReadOptions, hint: HeaderHint | None
) -> int:
    """How many rows stand above the header or, if there is none, above the data."""
    unmarked = 0
    for count, record in enumerate(head[:-1]):
        if record.is_comment and len(record.cells) != width:
            continue
        unmarked += 1
        if unmarked > MAX_TITLE_LINES or not _is_title(head[count:], width, options, hint):
            return count
    return len(head) - 1


def _is_title(
    rows: list[Record], width: int, options: ReadOptions, hint: HeaderHint | None
) -> bool:
    line = Candidate(rows, width)
    if hint and hint(line.cells) is not None and _may_be_header(line.record, width):
        return False
    if line.is_misfit_row() or line.has_values():
        return False
    is_lone = sum(map(bool, line.cells)) == 1
    if (is_lone and width > 2) or not _may_be_header(line.record, width):
        return True
    if options.header is False:
        return len(line.cells) < width
    # The line could be the header, so it is a title only if the next is a better one.
    following = Candidate(rows[1:], width)
    if not _may_be_header(following.record, width) or width == 1:
        return False
    if hint and hint(following.cells):
        return True
    if is_lone and len(line.cells) < width:
        return not following.has_values()
    if line.record.filled == width and not is_lone and following.is_units():
        return False
    is_odd = is_lone or len(line.cells) < width or is_number(line.cells[width - 1])
    return following.is_header_beyond(LIKELY if is_odd and not options.header else CERTAIN)
