"""Telling measurements from categories, and making a column the one or the other."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from bayeslog.data.columns import as_nominal, frequencies, is_known, respelled
from bayeslog.data.dataset import Column, Nominal, Numeric
from bayeslog.data.doubt import Choice, as_argument, settle
from bayeslog.data.grid import Grid
from bayeslog.data.infer.codes import MAX_CODE, MAX_CODES, are_codes
from bayeslog.data.numbers import (
    MARKS,
    is_number,
    measured,
    parse_number,
    parse_numbers,
    without_unit,
)
from bayeslog.data.options import ReadOptions
from bayeslog.data.words import MISSING_WORDS, folded, may_differ_by_case, shown

MOSTLY = 0.8
_CURRENCIES = "$€£¥"
_VERSION = re.compile(r"[0-9]+\.(?:0|[1-9][0-9]?)")


def guess_kind(grid: Grid, column: Column, options: ReadOptions) -> Column:
    """The column as measurements if it holds numbers that are not codes, or else as categories."""
    if isinstance(column, Numeric):
        return column
    numbers = _numbers(grid, column, options)
    if numbers is None:
        _refuse_stray_word(grid, column, options)
    elif numbers and not (holds_codes(column, numbers) or _are_versions(grid, column, options)):
        _refuse_mixed_currencies(grid, column)
        return measured(column, numbers)
    return to_nominal(grid, column, options)


def numbers_in(column: Column) -> Sequence[float] | None:
    """The numbers that a column holds under either decimal mark, or None if it holds a word."""
    if isinstance(column, Numeric):
        return cast(Sequence[float], column.numbers[is_known(column)])
    words = without_unit(column.values)
    return parse_numbers(words, ".") or parse_numbers(words, ",")


def is_na_a_code(words: Collection[str], is_new: bool) -> bool:
    """Among codes of two capitals, such as EU, NA is one. New rows may hold no other."""
    if "NA" not in words:
        return False
    codes = set(words) - MISSING_WORDS
    return all(len(c) == 2 and c.isalpha() and c.isupper() for c in codes) and (
        len(codes) > 1 or is_new
    )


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
            if keeps_case(grid, column, value, other, options):
                return column
            options = replace(options, case="fold")
    return respelled(column, [usual[key] for key in keys])


def keeps_case(grid: Grid, column: Nominal, value: str, other: str, options: ReadOptions) -> bool:
    """Whether, as the user says, two codes that differ only in letter case are two values."""
    choice = settle(
        options.ask,
        grid.about(column, value, f"differs from {shown(other)} only in letter case"),
        Choice("case", "keep", "they are two values"),
        Choice("case", "fold", "they are one value"),
    )
    return choice.value == "keep"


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
    choice = settle(
        options.ask,
        grid.about(column, doubtful[0], "may have a decimal mark or grouped thousands"),
        Choice("decimal", "point", "as in 1,250.5"),
        Choice("decimal", "comma", "as in 1.250,5"),
    )
    return point if choice.value == "point" else comma


def _refuse_mixed_currencies(grid: Grid, column: Nominal) -> None:
    text = "".join(column.values)
    if sum(sign in text for sign in _CURRENCIES) > 1:
        first, other, *_ = sorted((sign for sign in _CURRENCIES if sign in text), key=text.find)
        raise grid.error(
            column,
            next(value for value in column.values if other in value),
            f"is not in {first} like the amounts above it; convert them to one currency, "
            f"or use --ignore {as_argument(column.name)}",
        )


def _are_versions(grid: Grid, column: Nominal, options: ReadOptions) -> bool:
    """A few values that include both 3.1 and 3.10 may be versions, so the user must say."""
    values = column.values
    if len(values) > MAX_CODES or not all(map(_VERSION.fullmatch, values)):
        return False
    if not (twins := [value for value in values if value[:-1] in values and value[-1] == "0"]):
        return False
    choice = settle(
        options.ask,
        grid.about(column, twins[0], f"may or may not be the same as {twins[0][:-1]}"),
        Choice("nominal", column.name, "they are two values, such as versions"),
        Choice("numeric", column.name, "they are one number"),
    )
    return choice.option == "nominal"


def holds_codes(column: Nominal, numbers: Sequence[float]) -> bool:
    """Whether these are a few small whole numbers that rows share, or are padded like `007`."""
    if all(word.isdigit() for word in column.values):
        padded = any(word.startswith("0") and len(word) > 2 for word in column.values)
        if padded:
            return True
    distinct, known = set(numbers), int(is_known(column).sum())
    if not is_number(column.values[0]):  # Each has a unit, as a few doses or grades do.
        return len(distinct) <= MAX_CODES and known >= 2 * len(distinct)
    # Programs print a code as `1.0`, but `1.00` states a measurement's precision.
    has_marks = all("." in word or "," in word for word in column.values)
    is_precise = has_marks and not all(word.endswith((".0", ",0")) for word in column.values)
    return not is_precise and are_codes(distinct, known)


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
    if not strays or not numbers or len(numbers) < 4 or holds_codes(rest, numbers):
        return
    is_small = all(number.is_integer() and 0 <= number <= MAX_CODE for number in numbers)
    if is_small and sum(len(word) == 1 and word.isalpha() for word in strays) > 1:
        return  # Codes such as 1 to 16 and A to D.
    share = np.count_nonzero(is_known(rest)) / np.count_nonzero(is_known(column))
    if share >= MOSTLY or len(strays) == 1:
        raise grid.error(
            column,
            strays[0],
            "is not a number like the others; correct it, name it with --missing, "
            f"or use --nominal {as_argument(column.name)}",
        )
