"""A look inside a zipped workbook, for what calamine does not check or does not tell."""

import io
import re
import zipfile
from collections import Counter
from dataclasses import dataclass, field
from typing import IO, TypeAlias

from bayeslog.data.limits import MAX_SHEET_CELLS, check_bytes, check_shape
from bayeslog.files import InputError

# A row and a column, from 0.
Cell: TypeAlias = tuple[int, int]

# A cell that holds something, rather than only a format.
_FILLED_CELL = re.compile(rb""" r=["']([A-Za-z]{1,7})([0-9]{1,10})["'][^<>]*+(?<!/)>(?!</)""")
_FORMULA_WITHOUT_VALUE = re.compile(
    rb"""<c r="([A-Z]{1,3})([0-9]{1,7})"(?![^<>]*t="str")[^<>]*+>"""
    rb"<f(?:[^<>]*/>|[^<]*+</f>)(?:<v ?/>|<v></v>)?</c>"
)
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si[ >/]")
_SHARED_USE = re.compile(rb"""t=["']s["'][^>]{0,30}>\s*<(?:\w+:)?v>([0-9]{1,10})<""")
_ODS_CELL = re.compile(rb"<table:(?:covered-)?table-cell")
_ODS_NUMBER = re.compile(rb"""table:number-([a-z-]+)=["']([0-9]{1,18})""")


@dataclass
class SheetSurvey:
    # The name of each cell, in any sheet, that has a formula but no saved value.
    unsaved: dict[Cell, str] = field(default_factory=dict)
    # For each sheet of an .ods file, the first and last cell of each range merged down.
    merged: list[list[tuple[Cell, Cell]]] | None = None


def examined(data: bytes, source: str) -> SheetSurvey:
    """Refuses a bomb, before calamine makes every cell up to the farthest, each with its text."""
    found = SheetSurvey()
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(member.file_size for member in archive.infolist())
        check_bytes(source, size, len(data))
        if "content.xml" in archive.namelist():
            sheets = archive.read("content.xml").split(b"</table:table>")
            return SheetSurvey(merged=[_scan_ods_sheet(each, source, len(data)) for each in sheets])
        if not any(name.lower().endswith("workbook.xml") for name in archive.namelist()):
            raise InputError(f"{source}: this is no workbook; unpack it, or save it as .xlsx")
        uses, lengths = Counter[bytes](), list[int]()
        for member in archive.infolist():
            if member.filename.lower().endswith("sharedstrings.xml"):
                lengths = list(map(len, _SHARED_TEXT.split(archive.read(member))[1:]))
            elif member.filename.endswith(".xml"):
                with archive.open(member) as file:
                    _scan_sheet(file, source, uses, found)
    texts = (count * lengths[int(n)] for n, count in uses.items() if int(n) < len(lengths))
    check_bytes(source, size + sum(texts), len(data))
    return found


def _scan_sheet(file: IO[bytes], source: str, uses: Counter[bytes], found: SheetSurvey) -> None:
    rows = columns = 0
    block = b""
    while more := file.read(1 << 22):
        block = block[-64:] + more
        uses.update(_SHARED_USE.findall(block))
        cells = _FILLED_CELL.findall(block)
        rows = max([rows, *map(int, {row for _, row in cells})])
        columns = max([columns, *map(_column_number, {letters for letters, _ in cells})])
        check_shape(source, rows, columns, MAX_SHEET_CELLS)
        for letters, row in _FORMULA_WITHOUT_VALUE.findall(block)[:1000] if b"<f" in block else ():
            found.unsaved[int(row) - 1, _column_number(letters) - 1] = (letters + row).decode()


def _column_number(letters: bytes) -> int:
    return sum((c - ord("A") + 1) * 26**i for i, c in enumerate(reversed(letters.upper())))


def _scan_ods_sheet(xml: bytes, source: str, packed_size: int) -> list[tuple[Cell, Cell]]:
    """An .ods file can repeat a row or a cell any number of times. Empty ones cost nothing."""
    merged, rows, width, size = [], 0, 0, 0
    for row in xml.split(b"<table:table-row")[1:]:
        start, *cells = _ODS_CELL.split(row)
        if start[:1] not in (b" ", b">", b"/"):  # A group of rows.
            continue
        times, columns = _numbers(start).get(b"rows-repeated", 1), 0
        for cell in cells:
            numbers = _numbers(cell) if b"number-" in cell else {}
            if span := numbers.get(b"rows-spanned"):
                merged.append(((rows, columns), (rows + span - 1, columns)))
            columns += (repeats := numbers.get(b"columns-repeated", 1))
            if b"value" in cell:
                width, size = max(width, columns), size + times * repeats * len(cell)
                check_shape(source, rows + times, width, MAX_SHEET_CELLS)
        rows += times
    check_bytes(source, size, packed_size)
    return merged


def _numbers(element: bytes) -> dict[bytes, int]:
    return {name: int(number) for name, number in _ODS_NUMBER.findall(element)}
