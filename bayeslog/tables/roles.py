"""Giving each column of a grid its role: the class, an attribute, or the rows' names."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from bayeslog.files import InputError
from bayeslog.tables.columns import as_nominal, is_known
from bayeslog.tables.grid import Grid, find_columns
from bayeslog.tables.ids import ENOUGH_ROWS, is_id, is_text
from bayeslog.tables.kinds import MAX_CODES, guess_kind, to_nominal, to_numeric
from bayeslog.tables.numbers import is_number
from bayeslog.tables.options import ReadOptions
from bayeslog.tables.table import Column, Nominal, Numeric, Table
from bayeslog.tables.words import CLASS_NAMES, as_argument, counted, listed, name_key

_REMARKS_NAME = re.compile(r"remarks?|comments?|notes")
_OUTCOME_NAME = re.compile(r"play(tennis|golf|ball)?|surviv(ed|al)|outcome|decision|diagnosis")


@dataclass(frozen=True, eq=False)
class Reading:
    """A table, and how it was made from a file.

    `labels` are the columns that only name the rows. `names` are those of all the file's columns
    in order, and `named` tells whether the file itself gave them.
    """

    table: Table
    labels: tuple[Column, ...]
    notes: tuple[str, ...]
    names: tuple[str, ...]
    named: bool
    keys: Mapping[str, str]


def assign_roles(grid: Grid, options: ReadOptions) -> Reading:
    """The table in a grid."""
    if not len(grid):
        raise InputError(f"{grid.source}: there are no rows in the file")
    if len(grid.columns) < 2 and not grid.exact:
        raise InputError(
            f"{grid.source}: found only one column, but a table needs an attribute and a class; "
            "name what separates them with --separator"
        )
    names = _unique_names(grid, options)
    columns = [replace(column, name=name) for column, name in zip(grid.columns, names, strict=True)]
    ignored = find_columns(grid.source, names, options.ignore, "--ignore")
    nominal = find_columns(grid.source, names, options.nominal, "--nominal")
    numeric = find_columns(grid.source, names, options.numeric, "--numeric")
    if both := nominal & numeric:
        raise InputError(f"{grid.source}: {names[min(both)]} cannot be --nominal and --numeric")

    used = [place for place in range(len(names)) if place not in ignored]
    target = _given_class(grid, names, options)
    guessed = [p for p in used if p != target and p not in nominal | numeric | grid.declared]
    ids = [place for place in guessed if is_id(grid, place)]
    if len({*used, target} - {*ids, None}) < 2:
        if (
            len(grid) >= ENOUGH_ROWS
            and (text := next((p for p in ids if is_text(columns[p])), -1)) >= 0
        ):
            raise InputError(
                f"{grid.source}: column {names[text]} is different in nearly every row, like a "
                "name or free text, which leaves nothing to learn from; to use it anyway, add "
                f"--nominal {as_argument(names[text])}"
            )
        ids = []
    used = [place for place in used if place not in ids]
    if target is None:
        target = _guess_class(grid, columns, used, options)
    is_named = options.names or grid.columns[target].name
    if not is_named and "class" not in names:
        names[target] = "class"
        columns[target] = replace(columns[target], name="class")

    def typed(place: int) -> Column:
        column = columns[place]
        if place in numeric and place != target:
            return to_numeric(grid, column, options)
        if place in nominal or place in grid.texts:
            return to_nominal(grid, column, options)
        if place in grid.declared:
            return column if isinstance(column, Numeric) else to_nominal(grid, column, options)
        return guess_kind(grid, column, options)

    classes = _classes(grid, columns[target], typed(target), options)
    table = Table(tuple(typed(place) for place in used if place != target), classes)
    notes = [counted(len(table), "row"), *grid.notes]
    if target != grid.target:
        notes.append(f"class column {classes.name if is_named else target + 1}")
    if ids:
        notes.append(f"dropped ID column {listed(names[place] for place in ids)}")
    if ignored - {target}:
        notes.append(f"ignored {listed(names[place] for place in sorted(ignored - {target}))}")
    labels = (*grid.labels, *(replace(columns[p], name=_label_name(grid, names, p)) for p in ids))
    named = any(grid.names) and not options.names
    return Reading(table, labels, (*notes, *_remarks(grid, table)), tuple(names), named, grid.keys)


def _label_name(grid: Grid, names: list[str], place: int) -> str:
    nameless = not grid.columns[place].name and names[place] == f"col{place + 1}"
    return "id" if nameless and place == 0 and "id" not in names else names[place]


def _remarks(grid: Grid, table: Table) -> list[str]:
    notes = []
    if numeric := [column.name for column in table.attributes if isinstance(column, Numeric)]:
        notes.append(f"numeric column{'s' * (len(numeric) > 1)} {listed(numeric)}")
        if grid.decimal == ",":
            notes.append("decimal commas")
    nominal = (column for column in table.attributes if isinstance(column, Nominal))
    codes = [c.name for c in nominal if c.values and all(map(is_number, c.values))]
    if codes and not grid.declared:
        notes.append(f"numbers taken as categories in {listed(codes)}")
    if unlabelled := len(table) - int(is_known(table.target).sum()):
        notes.append(f"{counted(unlabelled, 'row')} without a class")
    return notes


def _unique_names(grid: Grid, options: ReadOptions) -> list[str]:
    given = options.names or grid.names
    if len(given) != len(grid.columns):
        raise InputError(
            f"{grid.source}: --names gives {counted(len(given), 'name')}, "
            f"but there are {len(grid.columns)} columns"
        )
    return distinct_names(list(given))


def distinct_names(given: list[str]) -> list[str]:
    """A name for each column: `col3` for one without, and `x_2` for the second `x`."""
    names, taken, uses = [], set(given), dict[str, int]()
    for place, name in enumerate(given):
        stem = name or f"col{place + 1}"
        if name in uses or (not name and stem in taken):
            while (name := f"{stem}_{uses.get(stem, 1) + 1}") in taken:
                uses[stem] = uses.get(stem, 1) + 1
        name = name or stem
        uses.setdefault(name, 1)
        taken.add(name)
        names.append(name)
    return names


def _given_class(grid: Grid, names: list[str], options: ReadOptions) -> int | None:
    if options.class_column is None:
        return grid.target
    places = find_columns(grid.source, names, [options.class_column], "--class")
    if len(places) > 1:
        raise InputError(f"{grid.source}: --class takes one column, not {len(places)}")
    return places.pop()


def _guess_class(grid: Grid, columns: list[Column], used: list[int], options: ReadOptions) -> int:
    """The last column, unless another is named as the class and the last does not look like one."""
    if not used:
        raise InputError(f"{grid.source}: --ignore leaves no column to be the class")
    keys = {place: name_key(columns[place].name) for place in used}
    called = [p for p, key in keys.items() if key in CLASS_NAMES or _OUTCOME_NAME.fullmatch(key)]
    ordinary = [p for p in used if p in grid.declared or not _REMARKS_NAME.fullmatch(keys[p])]
    target = last = (ordinary or used)[-1]
    if called and last not in called and keys[last] not in ("y", "result"):
        if last in grid.declared:
            is_attribute = isinstance(columns[last], Numeric)
        else:
            is_attribute = called[0] == used[0] or (
                isinstance(guess_kind(grid, columns[last], options), Numeric)
            )
        target = called[0] if is_attribute else last
    known = int(is_known(columns[target]).sum())
    if 0 < 2 * known < len(grid) and target not in called and target not in grid.declared:
        line = grid.line_of(int(np.argmax(is_known(columns[target]))))
        raise InputError(
            f"{grid.source}:{line}: the last column has a value here but in few other rows, so it "
            "may not be the class; correct the row, or choose the class column with --class"
        )
    return target


def _classes(grid: Grid, column: Column, typed: Column, options: ReadOptions) -> Nominal:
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
    raise grid.error(
        words,
        words.values[words.codes[np.argmax(is_known(words))]],
        f"is one of {len(distinct):,} measurements, which cannot be classes; choose the class "
        f"column with --class, or use --nominal {as_argument(column.name)}",
    )
