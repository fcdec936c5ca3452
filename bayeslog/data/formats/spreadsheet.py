"""Reading a workbook: one sheet is taken as the CSV that it would be saved as."""

import io
import zipfile
import zlib

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetVisibleEnum,
)

from bayeslog.data.columns import number_text
from bayeslog.data.doubt import Choice, settle
from bayeslog.data.formats.delimited import read_cells
from bayeslog.data.formats.workbook_xml import Cell, SheetSurvey, examined
from bayeslog.data.grid import Grid, find_columns
from bayeslog.data.infer.layout import HeaderHint
from bayeslog.data.options import ReadOptions
from bayeslog.data.words import counted, listed
from bayeslog.files import InputError


def read_spreadsheet(
    data: bytes, source: str, options: ReadOptions, hint: HeaderHint | None = None
) -> Grid:
    """The columns of the chosen sheet, or of the only one that holds a table."""
    try:
        found = examined(data, source) if data.startswith(b"PK") else SheetSurvey()
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheet = _chosen_sheet(book, source, options, knows_merges=found.merged is None)
        if found.merged is None:
            rows = _rows(sheet, sheet.merged_cell_ranges)
        else:
            by_name = dict(zip(book.sheet_names, found.merged, strict=False))
            rows = _rows(sheet, by_name.get(sheet.name, []))
    except PasswordError:
        raise InputError(f"{source}: the workbook has a password; save it without one") from None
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
    _refuse_unsaved_formulas(sheet, rows, found, source)
    return read_cells(
        (map(_text, row) for row in rows), source, options, hint, f"sheet {sheet.name}"
    )


def _refuse_unsaved_formulas(
    sheet: CalamineSheet, rows: list[list[object]], found: SheetSurvey, source: str
) -> None:
    """A program that writes a workbook cannot work its formulas out, so they read as empty."""
    left = (sheet.start or (0, 0))[1]
    for (row, column), name in found.unsaved.items():
        if 0 <= row < len(rows) and column >= left and rows[row][column - left :][:1] == [""]:
            raise InputError(
                f"{source}: its formulas have no saved values, as in cell {name}; "
                "open it in a spreadsheet program and save it again"
            )


def _chosen_sheet(
    book: CalamineWorkbook, source: str, options: ReadOptions, knows_merges: bool
) -> CalamineSheet:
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
    every = (book.get_sheet_by_name(name, load_merged_cells=knows_merges) for name in names)
    sheets = [sheet for sheet in every if sheet.height]
    tables = [sheet for sheet in sheets if sheet.height > 1 and sheet.width > 1] or sheets
    if not tables:
        raise InputError(f"{source}: there are no rows in the workbook")
    if len(tables) == 1:
        return tables[0]
    choices = {Choice("sheet", each.name, counted(each.height, "row")): each for each in tables}
    return choices[settle(options.ask, f"{source}: several sheets hold tables", *choices)]


def _rows(sheet: CalamineSheet, merged: list[tuple[Cell, Cell]]) -> list[list[object]]:
    """The rows from the first. A cell that is merged down several rows stands in each."""
    top, left = sheet.start or (0, 0)
    rows = [list[object]() for _ in range(top)] + [list(row) for row in sheet.to_python()]
    for (first, column), (last, _) in merged:
        if top <= first < len(rows) and 0 <= column - left < len(rows[first]):
            for row in rows[first + 1 : last + 1]:
                row[column - left] = rows[first][column - left]
    return rows


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    return number_text(cell) if isinstance(cell, float) else str(cell)
