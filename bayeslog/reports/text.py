"""Documents as plain text. Everything but the user's own words is ASCII."""

import textwrap
import unicodedata
from collections.abc import Iterable, Sequence

from bayeslog.reports.document import Bar, Block, Cell, Fold, Heading, Lines, Paragraph, Tabulation

WIDTH = 88
_BAR = 8


def as_text(blocks: Iterable[Block]) -> str:
    """The text ends with a newline."""
    parts = filter(None, map(_lines, blocks))
    return "\n".join("".join(line.rstrip() + "\n" for line in lines) for lines in parts)


def printable(text: str) -> str:
    """Text with its line ends and terminal controls spelt out."""
    if text.isprintable():
        return text
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) == "Cc" else c for c in text)


def width_of(text: str) -> int:
    """The columns that text takes in a terminal."""
    if text.isascii():
        return len(text)
    wide = sum(unicodedata.east_asian_width(c) in "WF" for c in text)
    return len(text) + wide - sum(unicodedata.combining(c) > 0 for c in text)


def padded(text: str, width: int, right: bool = False) -> str:
    blanks = " " * (width - width_of(text))
    return blanks + text if right else text + blanks


def _lines(block: Block) -> Sequence[str]:
    match block:
        case Heading(text):
            return [printable(text), "-" * width_of(printable(text))]
        case Paragraph(text):
            return textwrap.wrap(
                printable(text), WIDTH, break_long_words=False, break_on_hyphens=False
            )
        case Lines(lines):
            return list(map(printable, lines))
        case Tabulation():
            return _grid(block)
        case Fold(_, blocks):
            return as_text(blocks).split("\n")[:-1]
    return []


def _grid(grid: Tabulation) -> list[str]:
    rows = [list(map(_cell, row)) for row in (grid.header, *grid.rows) if row]
    widths = [max(map(width_of, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(padded(cell, widths[i], grid.is_right(i)) for i, cell in enumerate(row))
        for row in rows
    ]


def _cell(cell: Cell) -> str:
    if not isinstance(cell, Bar):
        return printable(cell)
    if not cell.signed:
        return "#" * round(cell.share * 2 * _BAR)
    marks = "#" * round(abs(cell.share) * _BAR)
    left, right = (marks, "") if cell.share < 0 else ("", marks)
    return f"{left:>{_BAR}}|{right}"
