"""Reading a workbook: one sheet is taken as the CSV that it would be saved as."""

import io
import re
import zipfile
import zlib
from dataclasses import replace

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from bayeslog.files import InputError
from bayeslog.tables.bulk import as_csv
from bayeslog.tables.columns import number_text
from bayeslog.tables.delimited import read_delimited
from bayeslog.tables.grid import Grid, find_columns
from bayeslog.tables.layout import HeaderHint
from bayeslog.tables.limits import MAX_SHEET_CELLS, check_bytes, check_shape
from bayeslog.tables.options import ReadOptions
from bayeslog.tables.words import listed

_CELL_PLACE = re.compile(rb"""\sr=["']([A-Za-z]{1,7})([0-9]{1,10})["']""")


def read_spreadsheet(
    data: bytes, source: str, options: ReadOptions, hint: HeaderHint | None = None
) -> Grid:
    """The columns of the chosen sheet, or of the only one that holds a table."""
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
    """Refuse a bomb, or a far-off cell for which every cell before it would be made."""
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_bytes(source, sum(member.file_size for member in archive.infolist()), len(data))
        for member in archive.infolist():
            rows = columns = 0
            with archive.open(member) as file:
                while block := file.read(1 << 22) + file.readline(64):
                    if places := _CELL_PLACE.findall(block):
                        letters, numbers = zip(*places, strict=True)
                        rows = max(rows, *map(int, set(numbers)))
                        columns = max(columns, *map(_column_number, set(letters)))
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
    sheets = [sheet for sheet in map(book.get_sheet_by_name, names) if sheet.height]
    tables = [sheet for sheet in sheets if sheet.height > 1 and sheet.width > 1] or sheets
    if not tables:
        raise InputError(f"{source}: there are no rows in the workbook")
    if len(tables) > 1:
        raise InputError(
            f"{source}: several sheets hold tables ({listed(sheet.name for sheet in tables)}); "
            "choose one with --sheet"
        )
    first_row, _ = tables[0].start or (0, 0)
    return tables[0].name, [*[[]] * first_row, *map(list, tables[0].to_python())]


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    return number_text(cell) if isinstance(cell, float) else str(cell)
