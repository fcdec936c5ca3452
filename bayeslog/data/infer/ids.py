"""Recognising a column that tells the rows apart, rather than describing them."""

import re

import numpy as np
from numpy.typing import NDArray

from bayeslog.data.columns import is_known, length
from bayeslog.data.dataset import Column, Nominal, Numeric
from bayeslog.data.grid import Grid
from bayeslog.data.infer.names import KIND, is_class_name, suggests_class
from bayeslog.data.numbers import is_number, parse_numbers, without_unit

MOSTLY_DISTINCT = 0.9
# With fewer rows, an ordinary column may well have no value twice.
ENOUGH_ROWS = 8
# No attribute of so many words is useful unless rows share them.
MANY_VALUES = 20
_ID_NAME = re.compile(
    r"(?i:.*#|n[or]\.?|idx|index|row|row[ _.]?(names?|no|number)|unnamed: \d+|example|instance"
    r"|(sur|first|last|full|user)name|(.*[ _.-])?(id|name)|id[ _.-].*)|.*[a-z](Id|ID|Name)"
)
_FIRST_ID_NAME = re.compile(r"(?i)(.*[ _.-])?(n[or]\.?|number)|date|timestamp")
_LONG_NUMBER = 100_000
_SERIAL = re.compile(r"([^\W\d]{0,12}[ _#-]?)([0-9]{1,15})")


def is_id(grid: Grid, place: int) -> bool:
    """Whether a column holds row numbers, IDs, names or other text that is each row's own."""
    column, rows = grid.columns[place], len(grid)
    if rows < 2 or is_class_name(column.name) or (grid.exact and place not in grid.texts):
        return False
    if isinstance(column, Nominal) and len(column.values) < MOSTLY_DISTINCT * rows:
        return place < len(grid.columns) - 1 and _is_seldom_shared(column)
    # pandas and R put their own index, which has no name, before a table's first column.
    is_first = place == 0 or (place == 1 and bool(column.name) and not grid.names[0])
    if _ID_NAME.fullmatch(column.name) or (is_first and _may_be_first_id(grid, column)):
        return names_rows(column, MOSTLY_DISTINCT)
    if rows >= ENOUGH_ROWS and is_text(column):
        return True
    serials = _serial_numbers(column)
    if serials is None:
        return False
    if is_first and (np.diff(serials) > 0).all() and 0 <= serials[0] <= 1 and rows >= 3:
        return bool(serials[-1] <= (rows if rows < ENOUGH_ROWS else 2 * rows))  # Some may be gone.
    at_side = is_first or place == len(grid.columns) - 1
    enough = rows >= (ENOUGH_ROWS if at_side else 4 * ENOUGH_ROWS)
    return enough and bool(np.ptp(serials) + 1 == rows == len(np.unique(serials)))


def _is_seldom_shared(column: Nominal) -> bool:
    """Whether a column has many words, and is called a name or has few rows for each word."""
    name, sample = column.name, without_unit(column.values[:100])
    if len(sample) <= MANY_VALUES or sum(map(is_number, sample)) >= 0.8 * len(sample):
        return False
    if _ID_NAME.fullmatch(name) and not (suggests_class(name) or KIND.occur_in(name)):
        return True
    return bool(2 * len(column.values) > is_known(column).sum())


def _may_be_first_id(grid: Grid, column: Column) -> bool:
    """Whether the first column's name, or for lack of one its long odd numbers, suggest IDs."""
    if any(grid.names):
        is_named_so = len(grid) >= ENOUGH_ROWS and _FIRST_ID_NAME.fullmatch(column.name)
        return not column.name or bool(is_named_so)
    serials = _serial_numbers(column) if len(grid) >= ENOUGH_ROWS else None
    return serials is not None and bool(
        np.mean((serials > _LONG_NUMBER) & (serials % 10 > 0)) > 0.5
    )


def is_text(column: Column) -> bool:
    """Whether a column's values are mostly not numbers."""
    if isinstance(column, Numeric):
        return False
    sample = without_unit(column.values[:100])
    return 2 * sum(map(is_number, sample)) < len(sample)


def names_rows(column: Column, distinct_share: float = 1.0) -> bool:
    """Whether a column could be the rows' names: distinct words or whole numbers."""
    if isinstance(column, Nominal):
        numbers = parse_numbers(column.values, ".") or parse_numbers(column.values, ",") or []
        whole, distinct = all(n.is_integer() for n in numbers), len(column.values)
    else:
        known = column.numbers[is_known(column)]
        whole, distinct = bool((known % 1 == 0).all()), len(np.unique(known))
    return whole and distinct >= distinct_share * length(column)


def _serial_numbers(column: Column) -> NDArray[np.float64] | None:
    """Each row's number, if all rows hold one after the same prefix, as in `D1`, `D2`."""
    if isinstance(column, Numeric):  # The first rows settle it for nearly every measurement.
        parts = column.numbers[:100], column.numbers
        return column.numbers if all((np.floor(x) == x).all() for x in parts) else None
    if not is_known(column).all():
        return None
    numbers, prefixes = [], set()
    for word in column.values:
        if not (match := _SERIAL.fullmatch(word.removesuffix(".0"))):
            return None
        prefixes.add(match[1].casefold())
        numbers.append(float(match[2]))
    return np.array(numbers)[column.codes] if len(prefixes) == 1 else None
