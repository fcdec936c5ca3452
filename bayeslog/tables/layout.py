"""Guessing from the first rows of delimited text: its separator, width, titles and header."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from bayeslog.files import InputError
from bayeslog.tables.limits import check_shape
from bayeslog.tables.numbers import is_number
from bayeslog.tables.options import ReadOptions
from bayeslog.tables.records import ALIGNED, SPACES, Record, line_at, records
from bayeslog.tables.words import MISSING_WORDS, counted, folded, trimmed

# Says whether a row is a header, or None, from what is known of another file's columns.
HeaderHint: TypeAlias = Callable[[list[str]], bool | None]

# Of two that fit equally well, the first wins: a comma is the likeliest to be inside a value.
SEPARATORS = {
    "\t": "tabs",
    ";": "semicolons",
    "|": "bars",
    ",": "commas",
    ALIGNED: "aligned blanks",
    SPACES: "spaces",
}
MAX_TITLE_LINES = 50
_RULE = re.compile(r"\s*[-=:+]{3,}\s*")


@dataclass(frozen=True)
class Layout:
    """`sample` holds the first rows of data, and `header` may be one name short."""

    separator: str
    width: int
    titles: int
    header: list[str] | None
    sample: list[Record]


def find_layout(data: bytes, source: str, options: ReadOptions, hint: HeaderHint | None) -> Layout:
    """How the text is laid out, as far as the options do not say."""
    separator = options.separator or _guess_separator(data, source)
    head = _head(data, separator, source, rows=1000, cells=40_000)
    if not head:
        raise InputError(f"{source}: there are no rows in the file")
    width, _ = _best_width(head)
    check_shape(source, 1, width)
    titles = _count_titles(head, width, hint)
    first, *rest = head[titles:]
    place = f"{source}:{line_at(data, first.start)}"
    names = _cells(first)[:width]
    has_header = hint(names) if hint else None
    if has_header is None:
        has_header = options.header
    if has_header is None:
        has_header = _guess_header(names, rest, width, place)

    if titles and not has_header and options.header is None and not options.names:
        title = head[titles - 1]
        if title.filled > (width if separator == SPACES else 1) and not _is_comment(title):
            raise InputError(
                f"{source}:{line_at(data, title.start)}: this line has "
                f"{counted(title.filled, 'name')}, but the rows have {width} values; correct it, "
                "or skip it with --names or --no-header"
            )
    if not has_header:
        return Layout(separator, width, titles, None, [first, *rest])
    if first.filled > width or len(names) < width - 1 or first.stray_quote:
        cause = f"has {counted(first.filled, 'name')}, but the rows have {width} values"
        cause = "has a quote that is never closed" if first.stray_quote else cause
        raise InputError(f"{place}: the header {cause}")
    if rest and all(_RULE.fullmatch(cell) for cell in rest[0].cells if cell):
        del rest[0]
    return Layout(separator, width, titles, names, rest)


def _head(data: bytes, separator: str, source: str, rows: int, cells: int) -> list[Record]:
    head = []
    for record in records(data, separator, source):
        head.append(record)
        cells -= len(record.cells)
        check_shape(source, 1, record.filled if separator not in (SPACES, ALIGNED) else 0)
        if len(head) >= rows or (cells < 0 and len(head) >= 30):
            break
    return head


def _cells(record: Record) -> list[str]:
    return [trimmed(cell) for cell in record.cells]


def _is_comment(record: Record) -> bool:
    return record.cells[0].lstrip().startswith(("#", "%", "//", "sep="))


def _best_width(head: list[Record]) -> tuple[int, float]:
    """The number of columns that most rows can have, and the share of rows that can."""
    rows = [record for record in head if not _is_comment(record)]
    rows = rows if len(rows) > 1 else head
    spans = Counter((record.filled, len(record.cells)) for record in rows if not record.stray_quote)
    spans = spans or Counter({(1, 1): 0})
    support = {
        width: sum(count for (least, most), count in spans.items() if least <= width <= most)
        for width, _ in spans
    }
    # Titles come first, so the last row settles a tie.
    width = max(support, key=lambda width: (support[width], width == rows[-1].filled, -width))
    return width, support[width] / len(rows)


def _guess_separator(data: bytes, source: str) -> str:
    heads = {s: _head(data, s, source, rows=3 * MAX_TITLE_LINES, cells=5000) for s in SEPARATORS}
    if not heads[SPACES]:
        return ","
    fits = {separator: _best_width(head) for separator, head in heads.items() if head}
    share = {separator: share for separator, (width, share) in fits.items() if width > 1}
    spaced = [cell for record in heads[SPACES] for cell in record.cells if "," in cell]
    if SPACES in share and all(map(is_number, spaced)):
        share.pop(",", None)  # They are decimal commas.
    marks = [separator for separator in share if separator not in (ALIGNED, SPACES)]
    mark = max(marks, key=share.__getitem__, default=None)
    blanks = [separator for separator in (SPACES, ALIGNED) if separator in share]
    blank = max(blanks, key=share.__getitem__, default=None)
    if mark is None or blank is None:
        return mark or blank or ","
    if mark == "\t":  # Tabs that line columns up come in runs, or mixed with spaces.
        return blank if share[blank] > share[mark] else mark
    return mark


def _count_titles(head: list[Record], width: int, hint: HeaderHint | None) -> int:
    """How many rows stand above the header or, if there is none, above the data."""
    for count, record in enumerate(head[:-1][:MAX_TITLE_LINES]):
        cells, below = _cells(record), head[count + 1 :]
        if hint and hint(cells) is not None and len(cells) >= width - 1:
            return count
        if len(cells) != width and _is_comment(record):
            continue
        if any(recurs for recurs, _ in _evidence(cells, below, width) if recurs is not None):
            return count
        if sum(map(bool, cells)) == 1 < width - (len(cells) == width):
            if len(cells) == width or width > 2 or not _looks_like_data(below, width):
                continue
        elif not width - 1 <= len(cells) or record.filled > width:
            continue
        if not _is_plainly_header(below, width, hint):
            return count
    return min(len(head) - 1, MAX_TITLE_LINES)


def _looks_like_data(rows: list[Record], width: int) -> bool:
    return any(recurs for recurs, _ in _evidence(_cells(rows[0]), rows[1:], width))


def _is_plainly_header(rows: list[Record], width: int, hint: HeaderHint | None) -> bool:
    cells = _cells(rows[0])
    if hint and hint(cells):
        return True
    evidence = _evidence(cells, rows[1:], width)
    whole = len(cells) >= width and all(cells[1:width])
    return whole and not any(recurs for recurs, _ in evidence) and _log_odds(evidence) > 8


def _guess_header(cells: list[str], below: list[Record], width: int, place: str) -> bool:
    counting = [[str(n) for n in range(start, start + len(cells))] for start in (0, 1)]
    if cells[1:] == counting[0][:-1] and not cells[0] and width > 2:
        return True  # As pandas writes a table without names.
    evidence = _evidence(cells, below, width)
    if cells in counting and width > 2:
        evidence = [(recurs, chance) for recurs, chance in evidence if chance > _NUMBERS]
        return not all(recurs for recurs, _ in evidence) or (cells == counting[0] and width > 3)
    verdicts = {recurs for recurs, _ in evidence}
    if len(verdicts) < 2:
        return True not in verdicts
    odds = _log_odds(evidence)
    if abs(odds) < 1:
        raise InputError(
            f"{place}: cannot tell whether this line names the columns or is a row of data; "
            "say which with --header or --no-header"
        )
    return odds > 0


_NUMBERS = 0.001  # The chance of a word in a column of numbers.
_NAME_RECURS = 0.05  # The chance that a column's name is also among its values.


def _evidence(cells: Sequence[str], below: list[Record], width: int) -> list[tuple[bool, float]]:
    """For each cell, whether it is like those below, and the chance that a value would not be."""
    rows = [record.cells for record in below if record.filled <= width <= len(record.cells)]
    evidence = []
    for place, cell in enumerate(cells[: min(width, 200)]):
        counts = Counter[str]()
        for word, count in Counter(row[place] for row in rows).items():
            if trimmed(word) not in MISSING_WORDS:
                counts[folded(word)] += count
        if cell == "?":
            evidence.append((True, 0.5))
        elif cell in MISSING_WORDS:
            continue
        elif counts and all(map(is_number, counts)):
            if len(cells) >= width or not is_number(cell):
                evidence.append((is_number(cell), _NUMBERS))
        elif not counts:
            evidence.append((is_number(cell), 0.7))
        else:
            singles = sum(count == 1 for count in counts.values())  # Good and Turing's estimate.
            chance = min((singles + 0.5) / (counts.total() + 1), 0.9)
            evidence.append((folded(cell) in counts, max(chance, 2 * _NUMBERS)))
    return evidence


def _log_odds(evidence: list[tuple[bool, float]]) -> float:
    """Naive Bayes: how much likelier the evidence is for a header than for a row of data."""
    return sum(
        math.log(_NAME_RECURS / max(1 - chance, 0.5) if recurs else (1 - _NAME_RECURS) / chance)
        for recurs, chance in evidence
    )
