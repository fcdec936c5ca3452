"""Reading a workbook: one sheet is taken as the CSV that it would be saved as."""

import io
import re
import zipfile
import zlib
from collections import Counter
from dataclasses import replace
from typing import IO

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from bayeslog.data.columns import number_text
from bayeslog.data.formats.bulk import as_csv
from bayeslog.data.formats.delimited import read_delimited
from bayeslog.data.grid import Grid, find_columns
from bayeslog.data.infer.layout import HeaderHint
from bayeslog.data.limits import MAX_SHEET_CELLS, check_bytes, check_shape
from bayeslog.data.options import ReadOptions
from bayeslog.data.words import listed
from bayeslog.files import InputError

_CELL_ROW = re.compile(rb"""r=["'][A-Za-z]{1,7}([0-9]{1,10})["']""")
_CELL_COLUMN = re.compile(rb""" r=["']([A-Za-z]{1,7})[0-9]""")
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si[ >/]")
_SHARED_USE = re.compile(rb"""t=["']s["'][^>]{0,30}>\s*<(?:\w+:)?v>([0-9]{1,10})<""")


def read_spreadsheet(
    data: bytes, source: str, options: ReadOptions, hint: HeaderHint | None = None
) -> Grid:
    """The columns of the chosen sheet, or of the only one that holds a table."""
    if not data.startswith(b"PK"):
        raise InputError(f"{source}: this is an old .xls file, or has a password; save it as .xlsx")
    try:
        _check_size(data, source)
        name, rows = _chosen_sheet(
            CalamineWorkbook.from_filelike(io.BytesIO(data)), source, options
        )
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        OSError,
    ) as error:
        raise InputError(
            f"{source}: cannot read the workbook ({error}); save it again as .xlsx or CSV"
        ) from error
    text = as_csv(map(_text, row) for row in rows).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    grid = read_delimited(text, source, replace(options, separator=","), hint)
    grid.notes[0] = f"sheet {name}"
    return grid


def _check_size(data: bytes, source: str) -> None:
    """Refuse a bomb, before calamine makes every cell up to the farthest, each with its text."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(member.file_size for member in archive.infolist())
        check_bytes(source, size, len(data))
        if not any(name.lower().endswith("workbook.xml") for name in archive.namelist()):
            raise InputError(f"{source}: this is no .xlsx workbook; unpack it, or save it as one")
        uses, lengths = Counter[bytes](), list[int]()
        for member in archive.infolist():
            if member.filename.lower().endswith("sharedstrings.xml"):
                lengths = list(map(len, _SHARED_TEXT.split(archive.read(member))[1:]))
            elif member.filename.endswith(".xml"):
                with archive.open(member) as file:
                    _scan_sheet(file, source, uses)
    texts = (count * lengths[int(n)] for n, count in uses.items() if int(n) < len(lengths))
    check_bytes(source, size + sum(texts), len(data))


def _scan_sheet(file: IO[bytes], source: str, uses: Counter[bytes]) -> None:
    rows = columns = 0
    block = b""
    while more := file.read(1 << 22):
        block = block[-64:] + more
        uses.update(_SHARED_USE.findall(block))
        rows = max([rows, *map(int, set(_CELL_ROW.findall(block)))])
        columns = max([columns, *map(_column_number, set(_CELL_COLUMN.findall(block)))])
        check_shape(source, rows, columns, MAX_SHEET_CELLS)


def _column_number(letters: bytes) -> int:
    return sum((c - ord("A") + 1) * 26**i for i, c in enumerate(reversed(letters.upper())))


def _chosen_sheet(
    book: CalamineWorkbook, source: str, options: ReadOptions
) -> tuple[str, list[list[object]]]:
    names = book.sheet_names
    if options.sheet is not None:
        try:
            names = [names[min(find_columns(source, names, [options.sheet], "--sheet"))]]
        except InputError:
            raise InputError(
                f"{source}: there is no sheet {options.sheet}; there are {listed(names)}"
            ) from None
    else:
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    every = (book.get_sheet_by_name(name, load_merged_cells=True) for name in names)
    sheets = [sheet for sheet in every if sheet.height]
    tables = [sheet for sheet in sheets if sheet.height > 1 and sheet.width > 1] or sheets
    if not tables:
        raise InputError(f"{source}: there are no rows in the workbook")
    if len(tables) > 1:
        raise InputError(
            f"{source}: several sheets hold tables ({listed(sheet.name for sheet in tables)}); "
            "choose one with --sheet"
        )
    return tables[0].name, _rows(tables[0])


def _rows(sheet: CalamineSheet) -> list[list[object]]:
    """The rows from the first. A cell that is merged down several rows stands in each."""
    top, left = sheet.start or (0, 0)
    rows = [list[object]() for _ in range(top)] + [list(row) for row in sheet.to_python()]
    for (first, column), (last, _) in sheet.merged_cell_ranges or ():
        if top <= first < len(rows) and 0 <= column - left < len(rows[first]):
            for row in rows[first + 1 : last + 1]:
                row[column - left] = rows[first][column - left]
    return rows


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    return number_text(cell) if isinstance(cell, float) else str(cell)
