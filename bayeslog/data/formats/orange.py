"""Orange's ways to declare columns: rows of types and flags, or names such as `cD#species`."""

import re
from collections.abc import Callable
from dataclasses import replace
from difflib import get_close_matches
from itertools import pairwise
from typing import NamedTuple

from bayeslog.data.columns import as_nominal
from bayeslog.data.doubt import Choice, settle
from bayeslog.data.grid import Grid
from bayeslog.data.infer.kinds import to_numeric
from bayeslog.data.options import ReadOptions
from bayeslog.data.records import Record
from bayeslog.data.words import shown
from bayeslog.files import InputError

_HEADER_LINES = 12
_TYPE = re.compile(r"[cdnst]|(?i:continuous|numeric|discrete|categorical|nominal|string|text|time)")
_ROLES = ("class", "ignore", "meta", "weight")
_CLASS_WORDS = ("c", "target", "label")
_FLAG = re.compile(rf"[cimw]|{'|'.join(_ROLES)}|.+=.*")
_GAP = re.compile(r"(?<!\\) +")
_FLAGGED_NAME = re.compile(r"(?=[cimwCDNST])([cimw]?)([CDNST]?)([cimw]?)#(.+)")
_KINDS = {"c": "numeric", "n": "numeric", "d": "nominal", "s": "text", "t": "text"}


class Declaration(NamedTuple):
    """`kind` is a value of _KINDS or empty, and `roles` holds the flags' first letters."""

    name: str
    kind: str
    roles: str


def header_rows(
    head: list[Record], place_of: Callable[[Record], str], is_tab_file: bool
) -> tuple[list[Declaration], int] | None:
    """What the rows under the names declare, and how many rows stand above the data."""
    lines = [[cell.strip() for cell in record.cells] for record in head[:_HEADER_LINES]]
    # Under a title, the header is known by its row of flags.
    thirds = [n for n in range(2, len(lines)) if "class" in lines[n] and _is_flags(lines[n])]
    titles = next((n - 2 for n in thirds if _is_types(lines[n - 1])), 0)
    if thirds == [2] and any(map(_TYPE.fullmatch, lines[1])):
        _check_types(lines[1], place_of(head[1]))
    names, *rows = lines[titles : titles + 3]
    types = rows.pop(0) if rows and _is_types(rows[0]) else []
    # A wider gap under the types than above them is a blank row of flags.
    gaps = [below.start - above.end for above, below in pairwise(head[titles : titles + 3])]
    is_third = bool(types and rows) and gaps[1] <= gaps[0]
    is_marked = bool(rows) and (is_third or not types or any(len(cell) > 1 for cell in rows[0]))
    flags = rows[0] if is_marked and _is_flags(rows[0]) else []
    if flags:
        is_orange = bool(types) or ("class" in flags and "" in flags)
    else:  # A blank row of flags is lost, and the types alone could be data.
        is_data = is_third and _is_types(rows[0])
        is_orange = is_tab_file and not is_data and any(map(_TYPE.fullmatch, types))
    if is_third and not flags and (is_orange or all(map(_TYPE.fullmatch, types))):
        _check_flags(rows[0], len(names), place_of(head[titles + 2]))
    if not is_orange:
        return None
    blanks = [""] * len(names)
    columns = zip(names, types + blanks, flags + blanks, strict=False)
    declared = [Declaration(name, _kind(kind), _roles(flag)) for name, kind, flag in columns]
    while not declared[-1].name and len(declared) > 1:
        declared.pop()
    return declared, titles + 1 + bool(types) + bool(flags)


def flagged_names(names: list[str]) -> list[Declaration] | None:
    """What the prefixes of the names declare, if any has one."""
    matches = [_FLAGGED_NAME.fullmatch(name) for name in names]
    if not any(matches):
        return None
    return [
        Declaration(m[4], _kind(m[2].lower()), m[1] + m[3]) if m else Declaration(n, "", "")
        for n, m in zip(names, matches, strict=True)
    ]


def declare(grid: Grid, declared: list[Declaration], options: ReadOptions) -> None:
    """Give a grid's columns the names, kinds and roles that the file states."""

    def having(roles: str) -> frozenset[int]:
        return frozenset(p for p, each in enumerate(declared) if set(each.roles) & set(roles))

    grid.weight = min(having("w"), default=None)
    texts = frozenset(place for place, each in enumerate(declared) if each.kind == "text")
    grid.set_aside = having("im") | texts
    grid.declared = frozenset(p for p, each in enumerate(declared) if each.kind) - grid.set_aside
    classes = {Choice("class", declared[p].name, "flagged class"): p for p in sorted(having("c"))}
    if len(classes) == 1:
        [grid.target] = classes.values()
    elif classes and options.class_column is None:
        cause = f"{grid.source}: several columns are flagged as the class"
        grid.target = classes[settle(options.ask, cause, *classes)]
    for place, each in enumerate(declared):
        column = replace(grid.columns[place], name=each.name)
        if place in grid.declared:
            is_numeric = each.kind == "numeric"
            column = to_numeric(grid, column, options) if is_numeric else as_nominal(column)
        grid.columns[place] = column


def _check_types(cells: list[str], place: str) -> None:
    """A misspelt type would turn the row of flags into data."""
    for cell in cells:
        if not _is_types([cell]):
            advice = "write continuous, discrete, string or time"
            raise InputError(f"{place}: {shown(cell)} is not a type of column; {advice}")


def _check_flags(cells: list[str], width: int, place: str) -> None:
    """A row with gaps is meant as flags if it marks the class, or holds only near misses."""
    odd = [word for cell in cells for word in _GAP.split(cell) if not _is_flags([word])]
    spelt = ["class" if word in _CLASS_WORDS else word for word in map(str.lower, odd)]
    meant = [get_close_matches(word, _ROLES, 1, 0.7) for word in spelt]
    if sum(map(bool, cells)) < width and ("class" in cells or all(meant)):
        advice = meant[0][0] if meant[0] else "class, ignore, meta or weight"
        raise InputError(f"{place}: {shown(odd[0])} is not a column's flag; write {advice}")


def _is_types(cells: list[str]) -> bool:
    """Each cell is blank, names a type, or lists a column's values."""
    return all(not cell or " " in cell or _TYPE.fullmatch(cell) for cell in cells)


def _is_flags(cells: list[str]) -> bool:
    return all(_FLAG.fullmatch(flag) for cell in cells if cell for flag in _GAP.split(cell))


def _kind(cell: str) -> str:
    is_nominal = " " in cell or cell.lower() in ("categorical", "nominal")
    return "nominal" if is_nominal else _KINDS.get(cell[:1].lower(), "")


def _roles(cell: str) -> str:
    return "".join(flag[:1] for flag in _GAP.split(cell) if "=" not in flag)
