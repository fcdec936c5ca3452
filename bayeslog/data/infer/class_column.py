"""Choosing the class column, and checking that it holds classes."""

import re
from collections.abc import Sequence

import numpy as np

from bayeslog.data.columns import as_nominal, is_constant, is_known
from bayeslog.data.dataset import Column, Nominal, Numeric
from bayeslog.data.grid import Grid, find_columns
from bayeslog.data.infer.ids import ENOUGH_ROWS
from bayeslog.data.infer.kinds import MAX_CODES, guess_kind, to_nominal
from bayeslog.data.options import ReadOptions
from bayeslog.data.words import as_argument, is_outcome_name, name_key
from bayeslog.files import InputError

_REMARKS_NAME = re.compile(r"remarks?|comments?|notes")
# Unlike `class` or `diagnosis`, these are hardly ever the name of an attribute.
_ONLY_A_CLASS = re.compile(r"play.*|survived|target|classlabel")


def given_class(grid: Grid, names: list[str], options: ReadOptions) -> int | None:
    """The place of the class, if an option or the format fixes it."""
    if options.class_column is None:
        return grid.target
    places = find_columns(grid.source, names, [options.class_column], "--class")
    if len(places) > 1:
        raise InputError(f"{grid.source}: --class takes one column, not {len(places)}")
    return places.pop()


def guess_class(grid: Grid, columns: list[Column], used: list[int], options: ReadOptions) -> int:
    """The last column, unless another is named as the class and the last does not look like one."""
    if not used:
        raise InputError(f"{grid.source}: --ignore leaves no column to be the class")
    keys = {place: name_key(columns[place].name) for place in used}
    called = [place for place in used if is_outcome_name(columns[place].name)]

    def is_afterthought(place: int) -> bool:
        if place in grid.declared or place in called:
            return False
        never_varies = len(grid) >= ENOUGH_ROWS and len(used) > 2 and is_constant(columns[place])
        return never_varies or bool(_REMARKS_NAME.fullmatch(keys[place]))

    target = last = next((p for p in reversed(used) if not is_afterthought(p)), used[-1])
    if called and last not in called and keys[last] not in ("y", "result"):
        best = max(called, key=lambda place: bool(_ONLY_A_CLASS.fullmatch(keys[place])))
        if last in grid.declared:
            is_attribute = isinstance(columns[last], Numeric)
        elif best == used[0] or (grid.columns[last].name and _ONLY_A_CLASS.fullmatch(keys[best])):
            is_attribute = True
        else:
            is_attribute = isinstance(guess_kind(grid, columns[last], options), Numeric)
        target = best if is_attribute else last
    known = int(is_known(columns[target]).sum())
    if 0 < 2 * known < len(grid) and target not in called and target not in grid.declared:
        line = grid.line_of(int(np.argmax(is_known(columns[target]))))
        raise InputError(
            f"{grid.source}:{line}: the last column has a value here but in few other rows, so it "
            "may not be the class; correct the row, or choose the class column with --class"
        )
    return target


def as_classes(
    grid: Grid, column: Column, typed: Column, attributes: Sequence[Column], options: ReadOptions
) -> Nominal:
    """The class column as categories. `typed` is what it would be as one of the `attributes`."""
    if not is_known(column).any():
        raise InputError(
            f"{grid.source}: the class column {column.name} is empty; choose another with --class"
        )
    if isinstance(typed, Nominal):
        return typed
    numbers = typed.numbers[is_known(typed)]
    distinct = np.unique(numbers)
    numbered = 0 <= distinct[0] <= 1 and distinct[-1] <= 1.1 * len(distinct)
    shared = (distinct % 1 == 0).all() and 2 * len(distinct) <= len(numbers)
    if len(distinct) <= 2 or (shared and (numbered or len(distinct) <= MAX_CODES)):
        return to_nominal(grid, column, options)
    words = as_nominal(column)
    nominal = [each.name for each in attributes if isinstance(each, Nominal)]
    hint = f" (perhaps --class {as_argument(nominal[0])})" if len(nominal) == 1 else ""
    raise grid.error(
        words,
        words.values[words.codes[np.argmax(is_known(words))]],
        f"is one of {len(distinct):,} measurements, which cannot be classes; choose the class "
        f"column with --class{hint}, or use --nominal {as_argument(column.name)}",
    )
