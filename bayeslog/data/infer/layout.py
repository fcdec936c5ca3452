"""What stands above a table's rows: titles, a header and units. Also, a table on its side."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from bayeslog.data.doubt import Choice, settle
from bayeslog.data.infer.names import ANSWERS, is_class_name, is_familiar
from bayeslog.data.infer.prose import are_sentences
from bayeslog.data.numbers import is_number
from bayeslog.data.options import ReadOptions
from bayeslog.data.records import SPACES, Record
from bayeslog.data.words import MISSING_WORDS, counted, folded, listed, trimmed
from bayeslog.files import InputError

MAX_TITLE_LINES = 50
# Over fewer rows, a row of data may well share no value with them.
ROWS_THAT_SHOW_A_HEADER = 5
_COLUMNS_COMPARED = 200
# So many numbers in a row of data hardly ever count up by one.
_LONG_SERIES = 6
_UNIT = re.compile(r"[(\[].*[)\]]|°.?|[%$€£]|[kcm]?[mg]|years|yes/no")
_TYPE = re.compile(r"<\w+>|[cd]|discrete|continuous|nominal|categorical|numeric|string|class|")


@dataclass(frozen=True)
class HeaderHint:
    """What the training table tells of new rows. Called, it says if a row is a header, or None."""

    is_header: Callable[[list[str]], bool | None]
    is_one_text: bool

    def __call__(self, cells: list[str]) -> bool | None:
        return self.is_header(cells)


@dataclass(frozen=True)
class Layout:
    """`sample` holds the first rows of data, and `header` may be one name short."""

    separator: str
    width: int
    header: list[str] | None
    sample: list[Record]
    notes: list[str]
    # Whether a row may leave out its last cells.
    is_ragged: bool = False


class _Line:
    """A row near the top of a file, with each cell compared to the column below it."""

    def __init__(self, rows: list[Record], width: int) -> None:
        self.record, self.width = rows[0], width
        self.cells = [trimmed(cell) for cell in self.record.cells[:width]]
        self.below = [row.cells for row in rows[1:] if row.fits(width)]
        others = [cells for cells in self.below if cells != self.record.cells]
        if len(others) >= 0.8 * len(self.below) and len(set(map(tuple, others))) > 3:
            self.below = others  # Files that were joined end to end repeat the header.
        self.verdicts = [self._verdict(p) for p in range(min(len(self.cells), _COLUMNS_COMPARED))]
        self.count = Counter(self.verdicts)

    def _verdict(self, place: int) -> str | None:
        cell = self.cells[place]
        if cell in MISSING_WORDS:
            return "value" if cell == "?" else None
        counts = Counter(row[place].strip() for row in self.below)
        distinct = [word for word in counts if word not in MISSING_WORDS]
        if all(map(is_number, distinct[:30])):
            if is_number(cell):  # A short line's number, such as a title's year, shows nothing.
                return "value" if len(self.cells) == self.width else None
            return "word over numbers" if distinct else None
        if folded(cell[:200]) in (folded(word[:200]) for word in distinct):
            return "value"
        if are_sentences(distinct) and 2 * len(distinct) > len(self.below):
            return None if are_sentences([cell]) else "word over sentences"
        return "new word" if any(counts[word] > 1 for word in distinct) else None

    def is_header(self) -> bool | None:
        """Whether the row names the columns, or None if it is in doubt."""
        values, sure, new = (self.count[v] for v in ("value", "word over numbers", "new word"))
        new += (over_sentences := self.count["word over sentences"])
        if self.is_misfit_row():
            return False
        if self.names_the_class() or self._counts_up() or sure > values:
            return True
        has_rows = len(self.below) >= ROWS_THAT_SHOW_A_HEADER
        if not values:
            return (
                has_rows or self.width == 1 or over_sentences > 0 or self._reads_as_names() or None
            )
        if sure + new >= 3 * values:
            return True
        is_new_class = has_rows and self.verdicts[-1] == "new word"
        return None if sure or new >= values or is_new_class else False

    def is_all_names(self) -> bool:
        """Whether no cell is a value, and several stand out from the rows below."""
        is_new = self.count["word over numbers"] + self.count["new word"] > 1
        has_rows = len(self.below) >= ROWS_THAT_SHOW_A_HEADER
        return is_new and has_rows and not (self.count["value"] or self.is_units())

    def _reads_as_names(self) -> bool:
        """One is familiar or heads a column of yes and no, or all are letters or capitalised."""
        columns = list(zip(self.cells, *self.below, strict=False))
        return (
            any(map(is_familiar, self.cells))
            or any(_is_question(top, rest) for top, *rest in columns)
            or all(len(cell) <= 1 for cell in self.cells)
            or all(top[:1].isupper() and "".join(rest).islower() for top, *rest in columns)
        )

    def names_the_class(self) -> bool:
        ends = (0, len(self.verdicts) - 1)
        return any(is_class_name(self.cells[p]) and self.verdicts[p] != "value" for p in ends)

    def _counts_up(self) -> bool:
        """As years do, and the names that pandas gives."""
        numbers = [int(cell) for cell in self.cells if cell.isdecimal() and len(cell) < 9]
        is_series = len(numbers) > 2 and all(a + 1 == b for a, b in pairwise(numbers))
        last = len(self.cells) - 1
        recurs = any(row[last].strip() == self.cells[last] for row in self.below)
        is_long = len(numbers) >= min(last, _LONG_SERIES)
        return is_series and is_long and len(numbers) >= self.count["value"] and not recurs

    def is_misfit_row(self) -> bool:
        """Whether the row is of the wrong length but made of values, in whatever columns."""
        if len(self.record.cells) == self.width:
            return False
        values = {cell.strip() for row in self.below[:100] for cell in row}
        filled = list(filter(None, map(trimmed, self.record.cells)))
        return 2 * sum(cell in values or is_number(cell) for cell in filled) > len(filled)

    def is_units(self) -> bool:
        """Whether the row gives the columns' units or types, rather than names or values."""
        if len(self.cells) < self.width or len(self.below) < 2 or self.count["value"]:
            return False
        if len(self.below) > 5 and all(map(_TYPE.fullmatch, self.cells)):
            return True
        is_marked = self.cells[-1] in ("", "-") or any(map(_UNIT.fullmatch, self.cells))
        return is_marked and self.count["word over numbers"] > 0

    def may_be_header(self) -> bool:
        return self.record.filled <= self.width <= len(self.record.cells) + 1


def _is_question(name: str, cells: list[str]) -> bool:
    return bool(cells) and all(map(ANSWERS.match, cells)) and not ANSWERS.match(name)


def find_layout(
    head: list[Record],
    separator: str,
    width: int,
    place_of: Callable[[Record], str],
    options: ReadOptions,
    hint: HeaderHint | None,
) -> Layout:
    """How a table whose first rows are `head` is laid out, as far as the options do not say."""

    def misfit(line: Record, start: str, advice: str = "") -> InputError:
        cause = f"has {counted(line.filled, 'name')}, but the rows have {width} values"
        return InputError(f"{place_of(line)}: {start} {cause}{advice}")

    titles = _count_titles(head, width, options, hint)
    first, rest = _Line(head[titles:], width), head[titles + 1 :]
    notes = [f"skipped {counted(titles, 'title line')}"] if titles else []
    has_header = hint(first.cells) if hint else None
    if has_header is None:
        has_header = first.is_header() if options.header is None else options.header
    if has_header is None:
        has_header = settle(
            options.ask,
            f"{place_of(first.record)}: cannot tell whether this line names the columns",
            Choice("header", True, f"the columns are {listed(first.cells, 4)}"),
            Choice("header", False, "it is a row of data"),
        ).value is True  # fmt: skip
    if not has_header:
        title = head[titles - 1]
        may_be_header = titles and title.filled > 1 and separator != SPACES and not title.is_comment
        if may_be_header and options.header is None and not options.names:
            raise misfit(title, "this line", "; correct it, or skip it with --names or --no-header")
        return Layout(separator, width, None, head[titles:], [*notes, "no header"])

    if first.record.stray_quote:
        raise InputError(f"{place_of(first.record)}: the header has a quote that is never closed")
    if not first.may_be_header():
        raise misfit(first.record, "the header")
    notes.append("header" if len(first.cells) == width else "header one name short")
    units = 0
    while units < min(len(rest), 2) and _Line(rest[units:], width).is_units():
        units += 1
    notes += [f"skipped {counted(units, 'row')} of units"] if units else []
    return Layout(separator, width, first.cells, rest[units:], notes)


def _count_titles(
    head: list[Record], width: int, options: ReadOptions, hint: HeaderHint | None
) -> int:
    """How many rows stand above the header or, if there is none, above the data."""
    unmarked, start = 0, 0 if options.header is False else _count_preamble(head, width)
    for count, record in enumerate(head[start:-1], start):
        if record.is_comment and len(record.cells) != width:
            continue
        unmarked += 1
        if unmarked > MAX_TITLE_LINES or not _is_title(head[count:], width, options, hint):
            return count
    return len(head) - 1


def _count_preamble(head: list[Record], width: int) -> int:
    """How many lines with gaps, such as `Author:,Ann,,`, stand above what can only be a header."""
    filled = ([bool(cell.strip()) for cell in row.cells[:width]] for row in head[:MAX_TITLE_LINES])
    # A header may leave one column without a name, but hardly the last.
    count = next((n for n, row in enumerate(filled) if sum(row) >= width - 1 and row[-1]), 0)
    return count if count and _Line(head[count:], width).is_all_names() else 0


def _is_title(
    rows: list[Record], width: int, options: ReadOptions, hint: HeaderHint | None
) -> bool:
    """A line without values is a title if it cannot be the header, or stands above one."""
    line = _Line(rows, width)
    is_lone = sum(map(bool, line.cells)) == 1
    if hint and hint.is_one_text and is_lone and _is_above_header(line, rows[1:3], hint):
        return True
    if hint and hint(line.cells) is not None and line.may_be_header():
        return False
    if line.is_misfit_row() or line.count["value"]:
        return False
    if (is_lone and width > 2) or not line.may_be_header():
        return True
    if options.header is False:
        return len(line.cells) < width
    under = _Line(rows[1:], width)
    if width == 1 or not under.may_be_header() or under.count["value"]:
        return False
    if (hint and hint(under.cells)) or (is_lone and len(line.cells) < width):
        return True
    is_header = under.names_the_class() or under.count["word over numbers"] > 0
    is_units = line.record.filled == width and under.is_units()
    return is_header and all(under.cells[1:]) and len(under.below) > 2 and not is_units


def _is_above_header(line: _Line, below: list[Record], hint: HeaderHint) -> bool:
    """A title reads like a text, so only a header under it tells them apart."""
    return not hint(line.cells) and any(hint(row.cells) for row in below)


def looks_transposed(rows: list[list[str]]) -> bool:
    """Whether each line is one attribute: it starts with a name, and has words of its own."""
    starts = {row[0].strip() for row in rows}
    if not 1 < len(rows) == len(starts) < len(rows[0]) or any(map(is_number, starts)):
        return False
    cells = ((r, c, word) for r, row in enumerate(rows) for c, word in enumerate(row[1:]))
    words = [cell for cell in cells if cell[2] not in MISSING_WORDS and not is_number(cell[2])]
    by_row, by_column = ({(cell[axis], cell[2]) for cell in words} for axis in (0, 1))
    most_rows = max(Counter(word for _, word in by_row).values(), default=0)
    return 1.5 * len(by_row) <= len(by_column) > 3 and most_rows <= max(2, len(rows) // 2)
