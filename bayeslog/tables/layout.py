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
from bayeslog.tables.words import CLASS_NAMES, MISSING_WORDS, counted, folded, trimmed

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
    units: bool = False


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
        if title.filled > 1 and separator != SPACES and not is_comment(title):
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
    if rest and _is_rule(rest[0]):
        del rest[0]
    units = len(rest) > 2 and _is_units(rest, width)
    return Layout(separator, width, titles, names, rest[units:], units)


def _is_units(rows: list[Record], width: int) -> bool:
    """Whether the first row has only words above numbers, and blanks or dashes elsewhere."""
    cells = [cell.strip("-") for cell in _cells(rows[0])]
    evidence = _evidence(cells, rows[1:], width)
    return len(cells) >= width > rows[0].filled - (not cells[width - 1]) and (
        set(evidence) == {(False, _NUMBERS)}
    )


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


def _is_rule(record: Record) -> bool:
    return all(_RULE.fullmatch(cell) for cell in record.cells if cell)


def is_comment(record: Record) -> bool:
    """Whether a line that does not fit the table is marked as no part of it."""
    return record.cells[0].lstrip().startswith(("#", "%", "//", "```", "sep="))


def _best_width(head: list[Record]) -> tuple[int, float]:
    """The number of columns that most rows can have, and the share of rows that can."""
    rows = [record for record in head if not is_comment(record)]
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
    for other in share.keys() - {","}:
        rows = [record.cells for record in heads[other] if record.filled == fits[other][0]]
        if all(is_number(trimmed(cell)) for cells in rows for cell in cells if "," in cell):
            share.pop(",", None)  # They are decimal commas.
    for real in share.keys() & {",", ";"}:
        if "\t" in share and all(
            f"{real}\t".encode() in data[r.start : r.end] for r in heads["\t"][-3:]
        ):
            del share["\t"]  # They only pad.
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
        if _is_rule(record) or (len(cells) != width and is_comment(record)):
            continue
        if _is_misfit_row(cells, below, width):
            return count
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


def _is_misfit_row(cells: list[str], below: list[Record], width: int) -> bool:
    """Whether a line of the wrong length is made of values, in whatever columns."""
    if len(cells) == width:
        return False
    values = {cell.strip() for record in below[:100] for cell in record.cells}
    filled = list(filter(None, cells))
    return 2 * sum(cell in values or is_number(cell) for cell in filled) > len(filled)


def _looks_like_data(rows: list[Record], width: int) -> bool:
    return any(recurs for recurs, _ in _evidence(_cells(rows[0]), rows[1:], width))


def _is_plainly_header(rows: list[Record], width: int, hint: HeaderHint | None) -> bool:
    cells = _cells(rows[0])
    if hint and hint(cells):
        return True
    evidence = _evidence(cells, rows[1:], width)
    whole = len(cells) >= width and all(cells[1:width]) and not _is_rule(rows[0])
    return whole and not any(recurs for recurs, _ in evidence) and _log_odds(evidence) > _PLAIN


def _guess_header(cells: list[str], below: list[Record], width: int, place: str) -> bool:
    if len(cells) < width and _is_misfit_row(cells, below, width):
        return False
    words = {folded(cell) for record in below for cell in (record.cells[0], *record.cells[-2:])}
    if {folded(cells[0]), folded(cells[-1])} & (CLASS_NAMES | {"id"}) - words:
        return True  # Whatever the other names are: years, say.
    numbered = cells[not cells[0] :]
    if len(numbered) > 2 and numbered[-1] not in words and _counts_up(numbered):
        return True  # As pandas writes a table without names.
    others = [record for record in below if record.cells[: len(cells)] != cells]
    is_varied = len({tuple(record.cells) for record in others}) > 3
    if is_varied and 5 * len(others) >= 4 * len(below) and len(set(cells)) == len(cells):
        # Files that were joined end to end repeat the header, whose names are in no other row.
        evidence = _evidence(cells, others, width)
        if not any(recurs for recurs, _ in evidence) and _log_odds(evidence) > _PLAIN:
            return True
    evidence = _evidence(cells, below, width)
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


def _counts_up(cells: list[str]) -> bool:
    return any(cells == list(map(str, range(start, start + len(cells)))) for start in (0, 1))


_PLAIN = 8  # Log odds that leave no doubt.
_NUMBERS = 0.001  # The chance of a word in a column of numbers.
_NAME_RECURS = 0.05  # The chance that a column's name is also among its values.


def _evidence(cells: Sequence[str], below: list[Record], width: int) -> list[tuple[bool, float]]:
    """For each cell, whether it is like those below, and the chance that a value would not be."""
    rows = [record.cells for record in below if record.filled <= width <= len(record.cells)]
    evidence = []
    for place, cell in enumerate(cells[: min(width, 200)]):
        words = Counter(trimmed(row[place]) for row in rows)
        known = [word for word in words if word not in MISSING_WORDS]
        if cell == "?":
            evidence.append((True, 0.5))
        elif cell in MISSING_WORDS:
            continue
        elif known and all(map(is_number, known[:30])):
            if len(cells) >= width or not is_number(cell):
                evidence.append((is_number(cell), _NUMBERS))
        elif not known:
            evidence.append((is_number(cell), 0.7))
        else:
            counts = Counter[str]()
            for word in known:
                counts[folded(word)] += words[word]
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
