"""Reading JSON: rows as objects or lists, in a list or one to a line, or as pandas writes them."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from bayeslog.data.columns import coded
from bayeslog.data.dataset import Column, Nominal
from bayeslog.data.formats.delimited import cleaned, read_cells
from bayeslog.data.grid import Grid
from bayeslog.data.infer.layout import HeaderHint
from bayeslog.data.limits import check_shape
from bayeslog.data.options import ReadOptions
from bayeslog.files import InputError

_START = re.compile(rb'\s*(?:\[\s*)?\{\s*"')
# Between values there may also be comment lines, and the fences of Markdown.
_BLANKS = re.compile(r"(?:\s|(?://|#|```).*)*+")
# Numbers stay as they are written, so that they are judged as in any other table.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)


def looks_like_json(data: bytes) -> bool:
    return bool(_START.match(data))


def read_json(data: bytes, source: str, options: ReadOptions, hint: HeaderHint | None) -> Grid:
    """The columns of UTF-8 text. A message gives a row's number in place of a line's."""
    try:
        values = list(_values(data.decode()))
        rows = _rows(values[0]) if len(values) == 1 else values
        if rows and all(isinstance(row, list) for row in rows):
            cells = ([_text(cell) or "" for cell in row] for row in rows)
            return read_cells(cells, source, options, hint, "JSON")
        if not all(isinstance(row, dict) for row in rows):
            raise InputError(f'{source}: each row must be an object, such as {{"sky": "wet"}}')
        columns: list[Column] = []
        for column in _columns(source, rows):
            columns.append(cleaned(column, options, is_new=hint is not None))
            check_shape(source, len(rows), len(columns))
    except json.JSONDecodeError as error:
        raise InputError(f"{source}:{error.lineno}: this is not valid JSON: {error.msg}") from error
    except RecursionError:
        raise InputError(f"{source}: the JSON is nested too deeply") from None
    if not columns:
        raise InputError(f"{source}: there are no rows in the file")
    return Grid(source, columns, lambda row: row + 1, ["JSON"], decimal=".")


def _values(text: str) -> Iterator[Any]:
    end = 0
    while (blanks := _BLANKS.match(text, end)) and blanks.end() < len(text):
        value, end = _DECODER.raw_decode(text, blanks.end())
        yield value


def _rows(value: Any) -> list[Any]:
    """The rows in a file's one value."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    members = list(value.values())
    match value:
        case {"columns": [str(), *_] as names, "data": [list(), *_] as rows}:
            fits = (isinstance(row, list) and len(row) == len(names) for row in rows)
            if all(fits):
                return [dict(zip(map(str, names), row, strict=True)) for row in rows]
            return list(rows)
    tables = [each for each in members if isinstance(each, list) and dict in map(type, each[:1])]
    if len(tables) == 1:
        return tables[0]
    if all(isinstance(each, list) and len(each) == len(members[0]) for each in members):
        return [dict(zip(value, row, strict=True)) for row in zip(*members, strict=True)]
    if not all(isinstance(each, dict) for each in members):
        return [value]
    if all(map(str.isdecimal, value)) and not all(map(str.isdecimal, members[0])):
        return members  # By row number, and not by column.
    labels = dict.fromkeys(label for column in members for label in column)
    return [{name: column.get(label) for name, column in value.items()} for label in labels]


def _columns(source: str, rows: list[dict[str, Any]], prefix: str = "") -> Iterator[Nominal]:
    """An inner object gives names such as `wind.speed`."""
    # The fullest row gives the order, as others may leave out what is missing.
    fullest = max(rows, key=len) if rows else {}
    names = dict.fromkeys(chain(fullest, *rows))
    check_shape(source, len(rows), len(names))
    for name in names:
        cells = [row.get(name) for row in rows]
        kinds = set(map(type, cells)) - {type(None)}
        if dict in kinds:
            inner = [cell if type(cell) is dict else {} for cell in cells]
            yield from _columns(source, inner, f"{prefix}{name}.")
        if kinds != {dict}:
            yield coded(prefix + name, cells if kinds <= {str} else map(_text, cells))


def _text(value: Any) -> str | None:
    if value is None or isinstance(value, dict):
        return None
    return value if isinstance(value, str) else json.dumps(value)
