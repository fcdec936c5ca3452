import gzip
import random

import pytest

from bayeslog.data.formats import bulk

HEADER = ["sky", "temp", "wind", "play"]
ROWS = [
    ["sunny", "29.5", "weak", "no"],
    ["sunny", "26.75", "strong", "no"],
    ["nublé", "28.25", "weak", "yes"],
    ["rain", "21.5", "?", "yes"],
    ["rain", "-2.5", "weak", "yes"],
    ["rain", "?", "strong", "no"],
    ["nublé", "17.75", "strong", "yes"],
    ["sunny", "22.25", "weak", "no"],
    ["sunny", "20.5", "weak", "yes"],
    ["rain", "23.75", "weak", "yes"],
]
CLEAN = {
    name: [None if cell == "?" else float(cell) if name == "temp" else cell for cell in column]
    for name, column in zip(HEADER, zip(*ROWS, strict=True), strict=True)
}


def text(separator=",", cell=str, rows=ROWS, header=HEADER, end="\n"):
    return "".join(separator.join(map(cell, row)) + end for row in [header, *rows] if row)


def numbered(name, label=str):
    return text(header=[*name, *HEADER], rows=[[label(n), *row] for n, row in enumerate(ROWS, 1)])


CSV = text()
NAMES = ["ann", "bob", "cy", "dee", "eve", "fay", "gus", "hal", "ida", "jo"]
FORMS = {
    "commas": CSV,
    "semicolons and decimal commas": text(";").replace(".", ","),
    "quoted decimal commas": text(cell='"{}"'.format).replace(".", ","),
    "spaces and decimal commas": text(" ").replace(".", ","),
    "tabs": text("\t"),
    "runs of tabs": text("\t").replace("rain\t", "rain\t\t"),
    "commas padded with tabs": text(",\t"),
    "bars": text("|"),
    "markdown": text("|", end="|\n|").replace("\n", "\n|---|---|---|---|\n", 1).join("|\n"),
    "spaces": text(" "),
    "aligned": text("", "  {:<8}".format),
    "trailing separators": text(end=",\n"),
    "trailing separators on rows only": text(end=",,\n").replace("play,,", "play"),
    "trailing separators on some rows": CSV.replace("no\n", "no,\n"),
    "quotes": text(cell='"{}"'.format),
    "single quotes": text(cell="'{}'".format),
    "quotes and spaces": text(" , ", '"{}"'.format),
    "stray spaces": text(cell=" {}\N{NO-BREAK SPACE}".format),
    "BOM": CSV.encode("utf-8-sig"),
    "UTF-16": text("\t", end="\r\n").encode("utf-16"),
    "cp1252": CSV.encode("cp1252"),
    "CRLF": text(end="\r\n"),
    "double spacing": text(end="\r\r\n"),
    "CR": text(end="\r"),
    "no last line end": CSV.rstrip(),
    "gzip": gzip.compress(CSV.encode()),
    "blank rows": "\n\n" + CSV.replace("no\n", "no\n\n  \n,,,\n"),
    "title": "Days for tennis\n\n" + CSV,
    "padded title": "Days for tennis,,,\n,,,\n" + CSV,
    "facts above the header": "Tennis,,,\nAuthor:,Ann,,\nRows:,10,,\n,,,\n" + CSV,
    "names for groups of columns": "Weather,,,Outcome\n" + CSV,
    "title with separators": "Days, nights, and tennis\n" + CSV,
    "title as wide as the table": "Ten days of tennis\n" + text(" "),
    "a long comment": "# line\n" * 300 + CSV,
    "comments": "# made today, by hand\n" + CSV + "# the end\n",
    "Excel's separator line": "sep=;\n" + text(";"),
    "units under the header": CSV.replace("play\n", "play\n,°C,,\n"),
    "dashes among the units": CSV.replace("play\n", "play\n-,°C,-,-\n"),
    "no unit but a dash": CSV.replace("play\n", "play\n,-,,\n"),
    "units in brackets": CSV.replace("play\n", "play\n,(C),,yes/no\n"),
    "types under the header": CSV.replace("play\n", "play\nd,c,d,d\n,,,class\n"),
    "caption below": text(" ") + "Table 1: Tennis days\n",
    "caption of two lines": text(" ") + "TABLE 3.2\nDays on which we did play.\n",
    "row count below": text(" | ") + "(10 rows)\n",
    "tally below": CSV + ",,,\n,,yes,6\n,,no,4\n",
    "ruled": text("|", end="\n+---+---+---+---+\n"),
    "rules as wide as the table": text(" ", rows=[["---"] * 4, *ROWS, ["---"] * 4]),
    "each row in quotes": "".join(f'"{line}"\n' for line in CSV.splitlines()),
    "title over quoted cells": "Ten days of tennis\n" + text(cell='"{}"'.format),
    "a space before each quote": text(", ", '"{}"'.format),
    "student numbers": numbered(["Student number"], lambda n: str(n * n * 7919)),
    "units in the cells": CSV.replace("5,", "5 °C,"),
    "total": CSV + "Total,187.75,,\n",
    "note below": CSV + "Source: my diary,,,\n",
    "joined files": text(rows=ROWS[:5]) + text(rows=ROWS[5:]),
    "row numbers": numbered(["day"]),
    "unnamed row numbers": numbered([""], lambda n: str(n - 1)),
    "row names missing from the header": numbered([]),
    "the same with trailing separators": numbered([]).replace("\n", ",\n"),
    "IDs": numbered(["Day"], "D{}".format),
    "IDs with gaps": numbered(["PatientID"], lambda n: str(n * n + 100)),
    "names": numbered(["who"], lambda n: NAMES[n - 1]),
    "empty for missing": CSV.replace("?", ""),
    "NA for missing": CSV.replace("?", "NA"),
    "mixed case": CSV.replace("sunny", "Sunny", 1).replace("no\n", "NO\n", 1),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_table(load, form):
    assert load.columns(FORMS[form]) == CLEAN


@pytest.mark.parametrize("separator", [",", ", ", ";", "\t", " ", "   "])
@pytest.mark.parametrize("title", ["", "Tennis days\n"])
def test_without_a_header_no_row_is_lost(load, separator, title):
    columns = load.columns(title + text(separator, header=None))
    assert list(columns) == ["col1", "col2", "col3", "class"]
    assert list(columns.values()) == list(CLEAN.values())


def test_a_header_that_is_one_name_short_is_asked_about(load):
    content = text(header=HEADER[:-1])
    assert load.choices(content) == ["--class 4", "--class 1"]
    assert load.columns(content, class_column="4")["class"] == CLEAN["play"]
    first = load.columns(text(header=HEADER[1:]), class_column="1")
    assert (first["class"], first["play"]) == (CLEAN["sky"], CLEAN["play"])


def test_a_comma_and_a_space_after_a_number_separate(load):
    assert load.columns("7, 1, a\n9, 0, b\n7, 1, a\n9, 0, b\n")["col2"] == ["1", "0", "1", "0"]


def test_aligned_values_may_hold_single_spaces(load):
    content = text("", "{:<14}".format).replace("rain      ", "light rain")
    assert load.columns(content)["sky"][3] == "light rain"


def test_quoted_cells_hold_separators_quotes_and_lines(load):
    content = 'a,class\n"x, y",go\n"say ""hi""",go\n"two\nlines",stay\n5" nail,go\nit\'s,go\n'
    assert load.columns(content)["a"] == ["x, y", 'say "hi"', "two\nlines", '5" nail', "it's"]


def test_the_notes_say_what_was_guessed(load):
    assert load("Days\n" + numbered(["day"]).replace(",", ";").replace(".", ",")).notes == (
        "10 rows",
        "separated by semicolons",
        "skipped 1 title line",
        "header",
        "class column play",
        "dropped ID column day",
        "numeric column temp",
        "decimal commas",
    )


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("sky,class\nclear,go\nwet,stay\n", ["sky", "class"]),
        ("Tennis\nsky,play\nclear,go\nwet,stay\nclear,go\n", ["sky", "play"]),
        ("Results, 2024\nsky,play\n" + "clear,go\nwet,stay\n" * 3, ["sky", "play"]),
        ("cielo,salir\nsol,sí\nlluvia,no\n", ["cielo", "salir"]),
        ("colour,ripeness\nred,ripe\ngreen,raw\n", ["colour", "ripeness"]),
        ("Fur,Pet\nlong,cat\nshort,dog\n", ["Fur", "Pet"]),
        ("clear,go\nwet,stay\nclear,go\n", ["col1", "class"]),
        ("1.5,2.5,a\n1.7,2.1,b\n1.1,2.2,b\n", ["col1", "col2", "class"]),
        ("x,y,z,w\n" + "y,n,y,a\nn,y,n,b\n" * 4, ["x", "y", "z", "w"]),
        ("fog,hot,weak,no\n" + "sun,hot,weak,no\nwet,cool,high,yes\n" * 4, None),
        ("2019,2020,2021,class\n" + "1.5,2.5,3.5,a\n1.1,2.2,3.3,b\n", ["2019", "2020", "2021"]),
        ("0,1,2\n" + "1.5,2.5,a\n1.1,2.2,b\n", ["0", "1", "2"]),
        ("0,1,2\n1,0,2\n1,1,1\n", None),
        ("1,2,3,Shape\n" + "4,19,4,O\n11,2,3,X\n" * 4, ["1", "2", "3", "Shape"]),
        ("to,from,via,spam\n" + "a,b,c,spam\nd,e,f,ham\n" * 4, ["to", "from", "via", "spam"]),
    ],
)
def test_headers_are_told_from_rows(load, content, names):
    names = names or ["col1", "col2"]
    assert list(load.columns(content))[: len(names)] == names


def test_a_row_that_only_resembles_a_header_is_kept(load):
    assert len(load("lang,city,class\nid,Jakarta,go\nen,York,stay\nen,York,stay\n").table) == 3
    assert len(load("a,b,c\na,b,c\na,x,d\ny,x,d\n", header=True).table) == 3


def test_names_flush_right_may_hold_spaces(load):
    rows = [[str(n), *row] for n, row in enumerate(ROWS)]
    content = text("", "{:>8}".format, rows, ["", *HEADER[:-1], "to play"])
    assert load.columns(content)["to play"] == CLEAN["play"]


@pytest.mark.parametrize(
    "content",
    [
        "clear,go\nwet,stay\nwet,go\n",
        "wet,stay\nsun,go\nsun,go\n",
        "fog,gale,maybe\nsun,calm,go\nrain,breeze,stay\nsun,breeze,go\nrain,calm,stay\n",
        "fog,maybe\nsun,yes\nrain,no\n",
        "7,3,9,Shape\n" + "4,19,4,O\n11,2,3,X\n" * 4,
    ],
)
def test_a_doubtful_header_is_asked_about(load, content):
    assert "data.csv:1: cannot tell" in load.error(content)
    assert len(load(content, header=True).table) == content.count("\n") - 1
    assert len(load(content, header=False).table) == content.count("\n")


@pytest.mark.parametrize("rows", [ROWS, ROWS[:5]])
def test_a_table_on_its_side_is_asked_about(load, rows):
    content = "Days\n" + text(";", header=None, rows=zip(HEADER, *rows, strict=True))
    assert load.choices(content) == ["--transpose", "--no-transpose"]
    assert load.columns(content, transpose=True) == load.columns(text(rows=rows))


def test_a_wide_table_is_not_taken_to_be_on_its_side(load):
    rng = random.Random(0)
    rows = [[f"s{n}", *rng.choices("acgt", k=60), "+-"[n % 2]] for n in range(12)]
    assert len(load(text(header=None, rows=rows)).table) == 12


@pytest.mark.parametrize(
    "cells", [['"good" they said', "dull", '"unfinished remark'], ['"big', "small", 'big"']]
)
@pytest.mark.parametrize("place", [0, 1])
def test_an_odd_quote_between_tabs_is_a_character(load, cells, place):
    rows = [[*["p", cell][:: 1 if place else -1], "xy"[n % 2]] for n, cell in enumerate(cells * 4)]
    columns = load.columns(text("\t", header=["a", "b", "class"], rows=rows))
    assert columns["ab"[place]] == cells * 4


def test_cells_between_tabs_may_still_be_quoted(load):
    content = 'a\tclass\n"two\nlines"\tgo\n"a\ttab"\tstay\n"say ""hi"""\tgo\n'
    assert load.columns(content)["a"] == ["two\nlines", "a\ttab", 'say "hi"']


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", "météo joué ensoleillé grêle sí não"),
        ("cp932", "天気 プレイ 晴れ 曇り はい いいえ"),
        ("cp949", "날씨 경기 맑음 흐림 예 아니오"),
        ("gb18030", "天气 出门 晴天 下雨 是 否"),
    ],
)
def test_a_legacy_encoding_is_read_and_named(load, encoding, words):
    first, second, sun, rain, yes, no = words.split()
    content = f"{first},{second}\n" + f"{sun},{yes}\n{rain},{no}\n" * 6
    assert load.columns(content.encode(encoding)) == load.columns(content)
    assert f"encoding {encoding} (" in " ".join(load(content.encode(encoding)).notes)


@pytest.mark.parametrize(
    ("encoding", "word"),
    [("cp1250", "déšť"), ("cp1251", "дождь"), ("cp1253", "βροχή"), ("cp1254", "yağmurlu")],
)
def test_another_code_page_is_read_when_it_is_given(load, encoding, word):
    content = f"a,b\n{word},x\nrain,y\n".encode(encoding)
    assert load.columns(content, encoding=encoding)["a"] == [word, "rain"]


def test_a_western_letter_may_come_late(load):
    content = "a,b\n" + "sunny,yes\nrain,no\n" * 20_000 + "grêle,no\n"
    assert load.columns(content.encode("cp1252"))["a"][-1] == "grêle"


@pytest.mark.parametrize("word", ["£5", "€3", "naïve", "½", "ñu", "it\u2019s", "don\u2019t"])
def test_a_lone_western_letter_is_read_as_cp1252(load, word):
    assert load.columns(f"a,b\n{word},x\nrain,y\n".encode("cp1252"))["a"] == [word, "rain"]


def test_the_encoding_can_be_given(load):
    content = "a,class\nсолнце,да\nдождь,нет\n".encode("koi8-r")  # noqa: RUF001
    assert load.columns(content, encoding="koi8-r")["a"] == ["солнце", "дождь"]
    assert "data.csv:2: the text is damaged" in load.error(content, encoding="utf-8")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CSV.replace("rain,-2.5,", "rain,"), ":6: this row has 3 values, but the others have 4"),
        (CSV.replace("-2.5", "-2,5"), ":6: this row has 5 values"),
        (text(header=None).replace("29.5,", ""), ":1: this row has 3 values"),
        (text(";", header=None).replace(".", ",").replace(";weak", "", 1), ":1: this row has 3"),
        (text(" ").replace(" ?", "", 1), ":5: this row has 3 values"),
        (CSV.replace("weak,no", 'weak,"no', 1), ":2: a value opens with a quote"),
        (text(end=",\n").replace("strong,no,", "very,strong,no", 1), ":3: the last column has"),
        (text(header=HEADER[:2]), ":1: this line has 2 names, but the rows have 4"),
        (text(rows=ROWS[:5]).replace(".", ","), ":2: the rows have one value more than the header"),
        (CSV.replace("21.5", "2l.5"), ":5: '2l.5' in column temp is not a number"),
        (CSV.replace("21.5", "inf"), ":5: 'inf' in column temp is not a number"),
        (CSV.replace("no\n", "no\n\n").replace("21.5", "x"), ":7: 'x' in column temp"),
        ("sky,play\n", "a header, but no rows"),
        ("", "no rows"),
        ("<table>\n<tr><td>wet</td></tr>", "this is HTML"),
        ("a:b\nc:d\n", "--separator"),
        (bytes(range(256)) * 9, "not a text file"),
    ],
)
def test_broken_files_name_the_line_and_the_cause(load, content, message):
    assert message in load.error(content)


def test_any_character_can_be_named_as_the_separator(load):
    assert load.columns(text(":"), separator=":") == CLEAN
    assert load.columns(text("§"), separator="§") == CLEAN


def long_rows(count=3000):
    rng = random.Random(1)
    return [
        [rng.choice("abc"), str(rng.randrange(10**5) / 100), rng.choice("xy"), rng.choice("pq")]
        for _ in range(count)
    ]


@pytest.mark.parametrize("separator", [",", ";", " "])
def test_oddities_far_into_a_long_file_are_read_as_they_are_at_its_start(
    load, monkeypatch, separator
):
    monkeypatch.setattr(bulk, "BLOCK_BYTES", 100)
    monkeypatch.setattr(bulk, "BLOCK_BYTES_PER_COLUMN", 0)
    rows = long_rows()
    expected = dict(zip(HEADER, map(list, zip(*rows, strict=True)), strict=True))
    expected["temp"] = list(map(float, expected["temp"]))
    rows[1500][1], expected["temp"][1500] = " NA ", None
    rows[1600][1], expected["temp"][1600] = "?", None
    rows[1700][1], expected["temp"][1700] = '"$1,234.50"', 1234.5
    rows[2000][0], expected["sky"][2000] = ' "' + "long\n" * 200 + 'end"', "long\n" * 200 + "end"
    rows[2100:2100] = [[""] * 4, HEADER]
    done = []
    assert load.columns(text(separator, rows=rows), progress=done.append) == expected
    assert len(done) > 50
    assert done == sorted(done)
    assert done[-1] == 1


@pytest.mark.parametrize("word", ["oops", "inf", "1e999"])
def test_a_word_far_into_a_column_of_numbers_is_found(load, word):
    rows = long_rows()
    rows[2500][1] = word
    assert f":2502: '{word}' in column temp" in load.error(text(rows=rows))
    assert load.columns(text(rows=rows), missing=(word,))["temp"][2500] is None


def test_decimal_commas_in_a_long_file(load):
    rows = long_rows()
    for content in text(";", rows=rows), text(cell='"{}"'.format, rows=rows):
        assert load.columns(content.replace(".", ","))["temp"] == [float(row[1]) for row in rows]


def test_a_last_row_with_a_class_is_data_though_it_starts_like_a_caption(load):
    rows = ["see you at lunch today,ham", "win a big prize now,spam", "are you on the bus,ham"]
    content = "\n".join(["text,label", *rows, "Note: bring the book to class,ham\n"])
    assert len(load(content).table) == 4


def test_years_are_names_after_any_number_of_other_names(load):
    years = ",".join(map(str, range(2000, 2008)))
    rows = [f"C{n},code{n},{'ab'[n % 2]}" + f",{n}.5" * 8 for n in range(10)]
    data = load("\n".join([f"Country,Code,Zone,{years}", *rows]), class_column="Zone")
    assert (len(data.table), data.reading.names[-1]) == (10, "2007")


def test_rows_with_gaps_above_a_full_row_are_data(load):
    rows = ["a,,,x", ",q,,y", *["a,p,u,x", "b,q,v,y"] * 4]
    assert len(load("\n".join(rows), class_column="4").table) == len(rows)


@pytest.mark.parametrize("above", ["Author:,Ann,\n", "Author,Ann,\nYear,2024,\n"])
def test_lines_with_one_gap_above_a_narrow_table_are_skipped(load, above):
    data = load(above + "sky,wind,play\n" + "sun,weak,yes\nrain,strong,no\nsun,strong,no\n" * 2)
    assert (len(data.table), list(data.reading.names)) == (6, ["sky", "wind", "play"])
