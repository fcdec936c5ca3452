"""Giving each column of a grid its role: the class, an attribute, or the rows' names."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from bayeslog.files import InputError
from bayeslog.tables.columns import as_nominal, is_known, length
from bayeslog.tables.grid import Grid, find_columns
from bayeslog.tables.kinds import guess_kind, to_nominal, to_numeric
from bayeslog.tables.numbers import is_number, parse_numbers
from bayeslog.tables.options import ReadOptions
from bayeslog.tables.table import Column, Nominal, Numeric, Table
from bayeslog.tables.words import counted, listed, name_key

_ID_NAME = re.compile(
    r"(?i:#|n[or]?\.?|idx|index|row|row[ _.]?(names?|no|number)|unnamed: \d+|example|instance"
    r"|(.*[ _.-])?(id|name)|id[ _.-].*|sample[ _]code[ _]number)|.*[a-z](Id|ID|Name)"
)
_SERIAL = re.compile(r"([^\W\d]{0,12}[ _#-]?)([0-9]{1,15})")
_CLASS_NAMES = frozenset(["class", "classlabel", "classname", "label", "target"])
_OUTCOME_NAME = re.compile(r"y|(play|surviv|outcome|result|decision|pass|accept|approv|buy).*")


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
        ids = []
    used = [place for place in used if place not in ids]
    if target is None:
        target = _guess_class(grid, columns, used, options)
    if not (options.names or grid.columns[target].name or "class" in names):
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
    notes = [counted(len(table), "row"), *grid.notes, f"class column {classes.name}"]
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


def is_id(grid: Grid, place: int) -> bool:
    """Whether a column tells the rows apart, rather than describing them."""
    column, rows = grid.columns[place], len(grid)
    if rows < 2 or (grid.exact and place not in grid.texts):
        return False
    if isinstance(column, Nominal) and len(column.values) < 0.9 * rows:
        return False
    unnamed_first = place == 0 and not column.name and any(grid.names)
    if unnamed_first or _ID_NAME.fullmatch(column.name):
        return names_rows(column, 0.9)
    serials = _serial_numbers(column)
    if serials is not None and len(np.unique(serials)) == rows == np.ptp(serials) + 1:
        in_order = place == 0 and bool((np.diff(serials) == 1).all())
        return rows >= 8 or (in_order and rows >= 3 and serials[0] <= 1)
    if isinstance(column, Numeric) or rows < 8 or len(column.values) < 0.95 * rows:
        return False
    return 2 * sum(map(is_number, column.values[:100])) < len(column.values[:100])


def names_rows(column: Column, distinct_share: float = 1.0) -> bool:
    """Whether a column could be the rows' names: distinct words or whole numbers."""
    if isinstance(column, Nominal):
        numbers = parse_numbers(column.values, ".") or parse_numbers(column.values, ",") or []
        whole, distinct = all(n.is_integer() for n in numbers), len(column.values)
    else:
        known = column.numbers[is_known(column)]
        whole, distinct = bool((known % 1 == 0).all()), len(np.unique(known))
    return whole and distinct >= distinct_share * length(column)


def _serial_numbers(column: Column) -> np.ndarray | None:
    """Each row's number, if all rows hold one after the same prefix, as in `D1`, `D2`."""
    if not is_known(column).all():
        return None
    if isinstance(column, Numeric):
        return column.numbers if (column.numbers % 1 == 0).all() else None
    numbers, prefixes = [], set()
    for word in column.values:
        if not (match := _SERIAL.fullmatch(word)):
            return None
        prefixes.add(match[1].casefold())
        numbers.append(int(match[2]))
    return np.array(numbers)[column.codes] if len(prefixes) == 1 else None


def _given_class(grid: Grid, names: list[str], options: ReadOptions) -> int | None:
    if options.class_column is None:
        return grid.target
    places = find_columns(grid.source, names, [options.class_column], "--class")
    if len(places) > 1:
        raise InputError(f"{grid.source}: --class takes one column, not {len(places)}")
    return places.pop()


def _guess_class(grid: Grid, columns: list[Column], used: list[int], options: ReadOptions) -> int:
    """The last column, unless another is called the class and the last does not look like one."""
    if not used:
        raise InputError(f"{grid.source}: --ignore leaves no column to be the class")
    last = used[-1]
    called = [place for place in used if name_key(columns[place].name) in _CLASS_NAMES]
    if not called or last in called or _OUTCOME_NAME.fullmatch(name_key(columns[last].name)):
        return last
    declared = last in grid.declared
    kind = columns[last] if declared else guess_kind(grid, columns[last], options)
    if isinstance(kind, Numeric) or (called[0] == used[0] and not declared):
        return called[0]
    return last


def _classes(grid: Grid, column: Column, typed: Column, options: ReadOptions) -> Nominal:
    if not is_known(column).any():
        raise InputError(
            f"{grid.source}: the class column {column.name} is empty; choose another with --class"
        )
    if isinstance(typed, Nominal):
        return typed
    numbers = typed.numbers[is_known(typed)]
    distinct = len(np.unique(numbers))
    if distinct <= 2 or ((numbers % 1 == 0).all() and 4 * distinct <= len(numbers)):
        if isinstance(column, Nominal) or not grid.declared:
            return to_nominal(grid, column, options)
    words = as_nominal(column)
    raise grid.error(
        words,
        words.values[words.codes[np.argmax(is_known(words))]],
        f"is one of {distinct:,} measurements, which cannot be classes; choose the class column "
        f"with --class, or use --nominal {column.name}",
    )
