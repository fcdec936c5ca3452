import io
import zipfile

import openpyxl

ROWS = [
    ["sky", "temp", "code", "windy", "play"],
    ["sun, mostly", 21.5, 1, True, "no"],
    ["wet", "17.25", 2, False, "yes"],
    ["wet", None, 1, False, "yes"],
    ["sun, mostly", 30, 2, True, "no"],
]
EXPECTED = {
    "sky": ["sun, mostly", "wet", "wet", "sun, mostly"],
    "temp": [21.5, 17.25, None, 30],
    "code": ["1", "2", "1", "2"],
    "windy": ["TRUE", "FALSE", "FALSE", "TRUE"],
    "play": ["no", "yes", "yes", "no"],
}


def workbook(edit=None, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if edit:
        edit(book)
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_the_one_sheet_with_a_table_is_read(load):
    rows = [[], [None, "Days"], *([None, *row] for row in ROWS)]
    dataset = load(workbook(about=[["Made by hand"]], days=rows), "data.xlsx")
    assert load.plain(dataset.table) == EXPECTED
    assert "sheet days" in dataset.notes


def test_several_tables_call_for_a_choice(load):
    content = workbook(few=ROWS[:3], every=ROWS)
    assert load.choices(content, "data.xlsx") == ["--sheet few", "--sheet every"]
    assert load.columns(content, "data.xlsx", sheet="every") == EXPECTED
    assert "there is no sheet none" in load.error(content, "data.xlsx", sheet="none")


def test_a_merged_cell_counts_for_each_of_its_rows(load):
    content = workbook(lambda book: book["days"].merge_cells("A3:A4"), days=ROWS)
    assert load.columns(content, "data.xlsx") == EXPECTED


def test_an_error_names_the_sheets_own_row(load):
    content = workbook(days=[[], [], *ROWS])
    assert ":4: 'no' in column play" in load.error(
        content, "data.xlsx", class_column="sky", numeric=("play",)
    )


def test_a_far_off_cell_is_refused(load):
    content = workbook(lambda book: book["days"].cell(1_000_000, 16_000, "x"), days=ROWS)
    assert "the limit is 50,000,000 cells" in load.error(content, "data.xlsx")


def test_a_far_off_format_is_no_data(load):
    def paint(book):
        book["days"].cell(5000, 16_384).font = openpyxl.styles.Font(bold=True)

    assert load.columns(workbook(paint, days=ROWS), "data.xlsx") == EXPECTED


def test_formulas_without_saved_values_are_named(load):
    content = workbook(lambda book: book["days"].cell(4, 2, "=1+1"), days=ROWS)
    assert "no saved values, as in cell B4" in load.error(content, "data.xlsx")


def ods(*rows, first_spans=False):
    """Each row is how often it repeats, then its cells."""
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    blanks = '<table:table-cell table:number-columns-repeated="16000"/>'
    row = '<table:table-row table:number-rows-repeated="{}">{}</table:table-row>'
    body = "".join(row.format(n, "".join(map(cell.format, cells)) + blanks) for n, *cells in rows)
    if first_spans:
        body = body.replace("><text:p>sun", ' table:number-rows-spanned="2"><text:p>sun')
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="days">{body}</table:table>')
    return file.getvalue()


def test_an_ods_file_may_repeat_and_merge_rows(load):
    content = ods((1, "sky", "play"), (2, "sun", "go"), (1, "wet", "stay"), (1_000_000,))
    assert load.columns(content, "data.ods")["play"] == ["go", "go", "stay"]
    merged = ods((1, "sky", "play"), (1, "sun", "go"), (1, "", "stay"), first_spans=True)
    assert load.columns(merged, "data.ods")["sky"] == ["sun", "sun"]
    bomb = ods((1, "sky", "play"), (10**9, "sun", "go"))
    assert "the limit is" in load.error(bomb, "data.ods")


def test_one_long_text_in_very_many_cells_is_refused(load):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", "")
        archive.writestr("xl/sharedStrings.xml", f"<sst><si><t>{'x' * 100_000}</t></si></sst>")
        archive.writestr("xl/worksheets/sheet1.xml", '<c t="s"><v>0</v></c>' * 100_000)
    assert "which is the limit" in load.error(file.getvalue(), "data.xlsx")


def test_other_files_are_no_workbooks(load):
    assert "cannot read the workbook" in load.error(workbook(days=ROWS)[:-99], "data.xlsx")
    assert "cannot read the workbook" in load.error(b"\xd0\xcf\x11\xe0 old", "data.xls")
