import pytest

HEADER = """% A comment, with a comma.
@RELATION 'two words'
@attribute 'the sky' { clear, 'very wet' ,"it's, \\"odd\\"", '?' }
@Attribute temp REAL [0, 100] % degrees
@attribute class{go,
  stay, nap}

@DATA
"""
EXPECTED = {
    "the sky": ["clear", "very wet", 'it\'s, "odd"', "?", None],
    "temp": [1, 0, None, -2500, 2],
    "class": ["go", "go", "stay", "stay", None],
}
BODIES = {
    "dense": "clear,1,go\n'very wet',0,go\n'it\\'s, \"odd\"',?,stay\n'?',-2.5e3,stay\n?,2,?\n",
    "untidy": (
        "% one, two, three\nclear\t1\tgo % why\n\n \"very wet\" , '0', go, {1}\n"
        "'it\\047s, \"odd\"' ? stay\n'?', -2500 ,'stay',\n?,2,?\n%\n%"
    ),
    "sparse": (
        "{1 1}\n{0 'very wet'}\n{0 'it\\'s, \"odd\"', 1 ?, 2 stay}, {1.0}\n"
        "'?',-2500,stay\n{0 ?,1 2,2 ?}\n"
    ),
}


@pytest.mark.parametrize("body", BODIES)
@pytest.mark.parametrize("name", ["data.arff", "data.txt"])
def test_every_way_to_write_rows(load, body, name):
    assert load.columns(HEADER + BODIES[body], name) == EXPECTED


def test_an_empty_sparse_row_is_all_zeros(load):
    columns = load.columns(HEADER + "{}\n")
    assert columns == {"the sky": ["clear"], "temp": [0], "class": ["go"]}


def test_declared_values_keep_their_order_and_need_no_row(load):
    assert load(HEADER + "clear,1,stay\nclear,2,go\n").table.target.values == ("go", "stay", "nap")


def test_declarations_are_not_second_guessed(load):
    content = "@relation r\n@attribute id numeric\n@attribute g {Aa,aa,NA}\n@attribute c {0,1}\n"
    columns = load.columns(content + "@data\n1,Aa,0\n2,aa,1\n3,NA,1\n")
    assert columns == {"id": [1, 2, 3], "g": ["Aa", "aa", "NA"], "c": ["0", "1", "1"]}


def test_strings_and_dates_are_categories_or_ids(load):
    content = '@relation r\n@attribute name string\n@attribute day date "yyyy-MM-dd HH:mm"\n'
    content += "@attribute c {a,b}\n@data\nann,'2001-04-03 12:12',a\nbob,'2001-04-03 12:12',b\n"
    dataset = load(content)
    assert load.plain(dataset.table) == {"day": ["2001-04-03 12:12"] * 2, "c": ["a", "b"]}
    assert list(dataset.row_labels) == ["ann", "bob"]


def test_options_override_declarations(load):
    columns = load.columns(HEADER + BODIES["dense"], nominal=("temp",), class_column="1")
    assert list(columns) == ["temp", "class", "the sky"]
    assert columns["temp"] == ["1", "0", None, "-2500", "2"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEADER + "clear,1,go\n%\nclaer,1,go\n", ":11: 'claer' in column the sky is not declared"),
        (HEADER + "clear,x,go\n", ":9: 'x' in column temp is not a number"),
        (HEADER + "clear,'1,5',go\n", ":9: '1,5' in column temp is not a number"),
        (HEADER + "clear,,go\n", ":9: this row has 2 values, but the header declares 3"),
        (HEADER + "very wet,1,go\n", "put quotes around"),
        (HEADER + "'very wet,1,go\n", ":9: a quote is never closed"),
        (HEADER + "clear,1,go,{two}\n", ":9: the weight"),
        (HEADER + "{3 go}\n", ":9: each index must be from 0 to 2"),
        (HEADER + "{0}\n", ":9: a sparse row is written"),
        (HEADER, "no rows"),
        (HEADER.replace("@DATA", ""), "no @data line"),
        (HEADER.replace("nap}", "nap"), ":5: the list of values has no closing }"),
        (HEADER.replace("nap", "go"), ":5: 'class' declares a value twice"),
        (HEADER.replace("temp", "class"), ":5: 'class' is declared twice"),
        (HEADER.replace("REAL", "relational"), ":4: Naive Bayes cannot use a relational"),
        (HEADER.replace("temp", "air temp"), ":4: 'temp' is not a type"),
    ],
)
def test_errors_name_the_line_and_the_cause(load, content, message):
    assert message in load.error(content, "data.arff")


def test_only_ascii_blanks_separate(load):
    city = "New\N{NO-BREAK SPACE}York"
    content = f"@attribute city {{{city},Boston}}\n@attribute k {{y,n}}\n@data\n{city},y\n"
    assert load.columns(content, "data.arff")["city"] == [city]


def test_a_comment_may_name_the_rows(load):
    content = "% row names: day 'day 1',?\n@attribute a {x}\n@attribute k {y}\n@data\nx,y\nx,y\n"
    assert list(load(content, "data.arff").row_labels) == ["day 1", "2"]


def test_the_comment_that_names_the_rows_may_pass_the_limit_of_a_line(load, monkeypatch):
    monkeypatch.setattr("bayeslog.data.records.MAX_LINE_BYTES", 30)
    names = [letter * 20 for letter in "abc"]
    header = f"% row names: id {','.join(names)}\n@attribute a {{x}}\n@attribute k {{p}}\n@data\n"
    assert list(load(header + "x,p\n" * 3, "data.arff").row_labels) == names
