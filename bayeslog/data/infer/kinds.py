"""Telling measurements from categories, and making a column the one or the other."""

from collections.abc import Collection, Sequence

import numpy as np

from bayeslog.data.columns import as_nominal, frequencies, is_known, respelled
from bayeslog.data.dataset import Column, Nominal, Numeric
from bayeslog.data.grid import Grid
from bayeslog.data.numbers import (
    MARKS,
    is_number,
    measured,
    parse_number,
    parse_numbers,
    without_unit,
)
from bayeslog.data.options import ReadOptions
from bayeslog.data.words import as_argument, folded, may_differ_by_case, shown

MAX_CODES = 12
MAX_CODE = 99
MOSTLY = 0.8


def guess_kind(grid: Grid, column: Column, options: ReadOptions) -> Column:
    """The column as measurements if it holds numbers that are not codes, or else as categories."""
    if isinstance(column, Numeric):
        return column
    numbers = _numbers(grid, column, options)
    if numbers is None:
        _refuse_stray_word(grid, column, options)
    elif numbers and not _are_codes(column, numbers):
        return measured(column, numbers)
    return to_nominal(grid, column, options)


def to_numeric(grid: Grid, column: Column, options: ReadOptions) -> Numeric:
    """The column as measurements."""
    if isinstance(column, Numeric):
        return column
    numbers = _numbers(grid, column, options)
    if numbers is None:
        word = _non_numbers(grid, column, options)[0]
        raise grid.error(column, word, "is not a number; correct it, or name it with --missing")
    return measured(column, numbers)


def to_nominal(grid: Grid, column: Column, options: ReadOptions) -> Nominal:
    """The column as categories, each spelled in the way that most of its rows spell it."""
    column = as_nominal(column)
    if options.case == "keep" or (grid.exact and options.case is None):
        return column
    keys = [folded(value) for value in column.values]
    distinct = set(keys)
    if len(distinct) == len(keys):
        return column
    usual: dict[str, str] = {}
    counts = frequencies(column)
    for code in sorted(range(len(keys)), key=lambda code: -counts[code]):
        value = column.values[code]
        other = usual.setdefault(keys[code], value)
        if options.case is None and may_differ_by_case(value, other, distinct):
            raise grid.error(column, value, case_doubt(other))
    return respelled(column, [usual[key] for key in keys])


def case_doubt(other: str) -> str:
    """The end of a message about a value that may or may not be `other`."""
    return (
        f"differs from {shown(other)} only in letter case; "
        "use --case keep if they are two values, or --case fold if they are one"
    )


def _marks(grid: Grid, options: ReadOptions) -> Sequence[str]:
    """The decimal marks that the file may use."""
    return "." if grid.exact else options.decimal or MARKS


def _numbers(grid: Grid, column: Nominal, options: ReadOptions) -> list[float] | None:
    """The number that each value spells, if they all do."""
    words = column.values if grid.exact else without_unit(column.values)
    marks = _marks(grid, options)
    if len(marks) == 1:
        return parse_numbers(words, marks[0])
    point = parse_numbers(words, ".")
    comma = parse_numbers(words, ",") if any("." in w or "," in w for w in words) else point
    if point is None or comma is None or point == comma:
        return comma if point is None else point
    if grid.decimal:
        return point if grid.decimal == "." else comma
    doubtful = [word for word, a, b in zip(column.values, point, comma, strict=True) if a != b]
    if "," in doubtful[0]:
        if grid.continental and len(doubtful) == len(point):
            return comma
    elif not grid.continental or len(doubtful) == len(point):
        return point
    raise grid.error(
        column,
        doubtful[0],
        "may have a decimal mark or grouped thousands; use --decimal point or --decimal comma",
    )


def could_be_codes(distinct: Collection[float]) -> bool:
    """Whether distinct numbers are few, small and whole."""
    few = len(distinct) <= MAX_CODES
    return few and all(n != n or (n.is_integer() and abs(n) <= MAX_CODE) for n in distinct)


def _are_codes(column: Nominal, numbers: Sequence[float]) -> bool:
    """Whether these are a few small whole numbers that rows share, or are padded like `007`."""
    if all(word.isdigit() for word in column.values):
        padded = any(word.startswith("0") and len(word) > 2 for word in column.values)
        if padded:
            return True
    distinct, known = set(numbers), int(is_known(column).sum())
    if not is_number(column.values[0]):  # Each has a unit, as a few doses or grades do.
        return len(distinct) <= MAX_CODES and known >= 2 * len(distinct)
    if not could_be_codes(distinct):
        return False
    consecutive = max(distinct) - min(distinct) < len(distinct) and min(distinct) <= 1
    if all("." in word or "," in word for word in column.values):
        # Programs print a code as `1.0`, but `1.00` states a measurement's precision.
        printed = all(word.endswith((".0", ",0")) for word in column.values)
        return printed and consecutive and known >= 3 * len(distinct) > 3
    return known >= 2 * len(distinct) or (consecutive and (known > len(distinct) or known <= 2))


def _non_numbers(grid: Grid, column: Nominal, options: ReadOptions) -> list[str]:
    marks = _marks(grid, options)
    misfits = ([w for w in column.values if parse_number(w, mark) is None] for mark in marks)
    return min(misfits, key=len)


def _refuse_stray_word(grid: Grid, column: Nominal, options: ReadOptions) -> None:
    """Stop at a word among measurements, which would otherwise turn them all into categories."""
    if sum(map(is_number, column.values[:1000])) < 4:
        return
    strays = _non_numbers(grid, column, options)
    stray_set = set(strays)
    rest = respelled(column, [None if word in stray_set else word for word in column.values])
    numbers = parse_numbers(rest.values, ".") or parse_numbers(rest.values, ",")
    if not strays or not numbers or len(numbers) < 4 or _are_codes(rest, numbers):
        return
    share = np.count_nonzero(is_known(rest)) / np.count_nonzero(is_known(column))
    if share >= MOSTLY or len(strays) == 1:
        raise grid.error(
            column,
            strays[0],
            "is not a number like the others; correct it, name it with --missing, "
            f"or use --nominal {as_argument(column.name)}",
        )
