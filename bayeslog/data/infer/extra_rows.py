"""Rows among the data that are no data: blank rows, copies of the header, totals and notes."""

import re

import numpy as np
from numpy.typing import NDArray

from bayeslog.data.columns import cells, is_known, length
from bayeslog.data.dataset import MISSING, Column, Nominal
from bayeslog.data.numbers import is_number
from bayeslog.data.records import CAPTION
from bayeslog.data.words import counted, shown, trimmed

MAX_FOOTER_ROWS = 20
_TOTAL = re.compile(r"(?:(?:grand |sub)?totals?|sum|summe|gesamt):?", re.IGNORECASE)
_STATISTIC = re.compile(r"(?:average|mean|median|count|min|max):?", re.IGNORECASE)


def rows_holding(columns: list[Column], words: list[str]) -> NDArray[np.bool_]:
    """The rows whose cells are `words`. In a column of numbers, any missing one may be."""
    rows = np.ones(length(columns[0]), np.bool_)
    for column, word in zip(columns, words, strict=True):
        if isinstance(column, Nominal):
            codes = [code for code, value in enumerate(column.values) if trimmed(value) == word]
            codes += [] if word else [MISSING]
            rows &= np.isin(column.codes, np.array(codes, column.codes.dtype), kind="sort")
        else:
            rows &= ~is_known(column)
        if not rows.any():
            break
    return rows


def blank_rows(columns: list[Column]) -> NDArray[np.bool_]:
    """The rows with nothing in any of the columns."""
    return rows_holding(_cheapest_first(columns), [""] * len(columns))


def _cheapest_first(columns: list[Column]) -> list[Column]:
    return sorted(columns, key=lambda c: len(c.values) if isinstance(c, Nominal) else 0)


def rows_of_data(
    columns: list[Column], header: list[str] | None, sparse_rows: bool, are_texts: bool
) -> tuple[NDArray[np.bool_], list[str]]:
    """Which rows to keep, and notes on the others. With `sparse_rows`, one value makes a row."""
    keep, notes = np.ones(length(columns[0]), np.bool_), []
    if header is not None and len(header) == len(columns):
        # Files that were joined end to end repeat the header, whose names are in no other row.
        copies = rows_holding(columns[::-1], header[::-1])
        named = (rows_holding([c], [name]) for c, name in zip(columns, header, strict=True) if name)
        if copies.any() and all(np.array_equal(rows, copies) for rows in named):
            keep = ~copies
            notes.append(f"skipped {counted(int(copies.sum()), 'repeated header')}")
    if are_texts and len(columns) == 1:  # Nothing tells a footer from a text.
        return keep, notes
    for row in range(len(keep) - 1, max(len(keep) - 1 - MAX_FOOTER_ROWS, 1), -1):
        words = [trimmed(cells(column, slice(row, row + 1))[0] or "") for column in columns]
        place = next((place for place, word in enumerate(words) if word), 0)
        is_tally = place and not sparse_rows and _is_number_under_words(columns[-1], row)
        # A row that starts or ends with a value that others have is data, whatever else it says.
        is_familiar = _recurs(columns[place], row) or _repeats_word(columns[-1], row)
        if not is_tally and (is_familiar or not _is_footer(words[place:], sparse_rows)):
            break
        keep[row] = False
        notes.append(f"skipped the last row {shown(words[place])}")
    return keep, notes


def _is_footer(words: list[str], sparse_rows: bool) -> bool:
    first, *rest = words
    if CAPTION.match(" ".join(words)):
        return True
    if not all(is_number(word) for word in rest if word not in ("", "-")):
        return False
    if _TOTAL.fullmatch(first):
        return True
    if sparse_rows or len(rest) < 2 or rest[-1]:
        return False
    return bool(_STATISTIC.fullmatch(first)) or (" " in first and not any(rest))


def _is_number_under_words(column: Column, row: int) -> bool:
    """As where someone has counted the classes below the table."""
    own, above = cells(column, slice(row, row + 1)), cells(column, slice(min(row, 5)))
    is_numeric = [is_number(trimmed(word or "")) for word in own + above]
    return is_numeric == [True] + [False] * 5 and all(above) and not _recurs(column, row)


def _repeats_word(column: Column, row: int) -> bool:
    word = trimmed(cells(column, slice(row, row + 1))[0] or "")
    return word not in ("", "-") and not is_number(word) and _recurs(column, row)


def _recurs(column: Column, row: int) -> bool:
    return isinstance(column, Nominal) and int((column.codes == column.codes[row]).sum()) > 1
