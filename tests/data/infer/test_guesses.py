"""Which kind and which role each column gets."""

import numpy as np
import pytest


def table(values, separator=",", name="x"):
    """A file with `values` in a column that is neither first nor last."""
    rows = (["ab"[n % 2], value, "pq"[n % 2]] for n, value in enumerate(values.split()))
    return "\n".join(separator.join(row) for row in [["a", name, "class"], *rows])


@pytest.mark.parametrize(
    "values",
    [
        "0 1 1 0",
        "1 2 3 1",
        "2 4 4 2 2 4",
        "-1 1 -1 1",
        "2 3 4 5more 2 3 4 5more",
        "01234 90210 55555 10001",
        "5mg 10mg 5mg 10mg",
        "1st 2nd 3rd 1st",
        "None Na some None",
    ],
)
def test_codes_are_categories(load, values):
    assert load.columns(table(values))["x"] == values.split()


@pytest.mark.parametrize(
    ("values", "numbers"),
    [
        ("1 3 5 7", [1, 3, 5, 7]),
        ("100 200 100 200", [100, 200, 100, 200]),
        ("1.00 2.00 1.00 2.00 2.00 1.00", [1, 2, 1, 2, 2, 1]),
        (".5 1e3 +2 \N{MINUS SIGN}4.", [0.5, 1000, 2, -4]),
        ("12% 13.5% 80%", [12, 13.5, 80]),
        ("$1,200.50 $15 $3", [1200.5, 15, 3]),
        ("1.200,5 3 2.000", [1200.5, 3, 2000]),
        ("0,125 1,250 7", [0.125, 1.25, 7]),
        ("1.125 1.250", [1.125, 1.25]),
    ],
)
def test_measurements_are_numbers(load, values, numbers):
    assert load.columns(table(values, ";"))["x"] == numbers


def test_a_mark_that_may_group_thousands_is_asked_about(load):
    content = table("950 1,250 2,500", "\t")
    assert ":3: '1,250' in column x may have a decimal mark" in load.error(content)
    assert load.columns(content, decimal=".")["x"] == [950, 1250, 2500]
    assert load.columns(content, decimal=",")["x"] == [950, 1.25, 2.5]
    assert "--decimal" in load.error(table("950 1.250 2.500", ";"))


@pytest.mark.parametrize("values", ["AA Aa aa Aa", "AaBb aabb AaBb aabb", "b B c b"])
def test_codes_that_differ_by_case_are_asked_about(load, values):
    assert "--case keep" in load.error(table(values))
    assert load.columns(table(values), case="keep")["x"] == values.split()
    folded = load.columns(table(values), case="fold")["x"]
    assert len(set(folded)) == len(set(values.lower().split()))


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ("Y y n y N n", "y y n y n n"),
        ("No no no YES yes yes", "no no no yes yes yes"),
        ("1 1.0 1 0", "1 1 1 0"),
        ("3.0 6.0 7.0 3.0 6.0 7.0", "3 6 7 3 6 7"),
        ("e\N{COMBINING ACUTE ACCENT} u u", "é u u"),
        ("wet wet. wet dry", "wet wet wet dry"),
        ("é e\N{COMBINING ACUTE ACCENT} é u", "é é é u"),
    ],
)
def test_spellings_of_one_value_become_the_usual_one(load, values, expected):
    assert load.columns(table(values))["x"] == expected.split()


def test_missing_words_can_be_chosen(load):
    assert load.columns(table("NA EU - ?"), missing=("-",))["x"] == ["NA", "EU", None, None]


def test_codes_take_the_smallest_type(load):
    content = table(" ".join(f"v{n % 200}" for n in range(400)))
    assert [c.codes.dtype for c in load(content).table.attributes] == [np.int8, np.int16]


def test_long_numbers_in_a_nameless_first_column_are_ids_unless_they_are_round(load):
    def content(step):
        return "".join(f"{(100_000 + n * n) * step},p,{'ab'[n % 2]}\n" for n in range(9))

    assert list(load.columns(content(7))) == ["col2", "class"]
    assert list(load.columns(content(500))) == ["col1", "col2", "class"]


def test_na_is_a_value_among_codes_of_two_capitals(load):
    assert load.columns(table("EU NA AF ?"))["x"] == ["EU", "NA", "AF", None]
    assert load.columns(table("yes NA no NA"))["x"] == ["yes", None, "no", None]


def test_small_numbers_among_letters_are_codes(load):
    values = [*map(str, range(1, 17))] * 3 + ["A", "C", "D"]
    assert load.columns(table(" ".join(values)))["x"] == values
    assert "'x' in column x is not a number" in load.error(table(" ".join([*values[:48], "x"])))


def test_different_currencies_are_not_merged(load):
    assert ":3: '€3.2' in column x is not in $" in load.error(table("$5.5 €3.2 $7.1 £2.9"))


def test_what_may_be_versions_is_asked_about(load):
    content = table("3.1 3.10 3.1 3.9")
    assert load.choices(content) == ["--nominal x", "--numeric x"]
    assert load.columns(content, nominal=("x",))["x"] == ["3.1", "3.10", "3.1", "3.9"]


@pytest.mark.parametrize(
    ("name", "values", "is_kept"), [("Surname", 40, False), ("x", 70, False), ("x", 40, True)]
)
def test_words_that_few_rows_share_are_dropped(load, name, values, is_kept):
    content = table(" ".join(f"w{n % values}w" for n in range(120)), name=name)
    assert (name in load.columns(content)) == is_kept


def test_a_column_that_repeats_the_class_is_pointed_out(load):
    assert "a repeats the class (--ignore a drops it)" in load(table("u " * 20)).notes
    assert "repeats" not in " ".join(load(table("u " * 20) + "\na,u,q").notes)


def test_an_id_column_labels_the_rows_unless_it_is_asked_for(load):
    content = "name,a,class\nann,p,go\nbob,q,go\ncy,p,stay\n"
    assert list(load(content).row_labels) == ["ann", "bob", "cy"]
    kept = load(content, nominal=("name",))
    assert list(load.plain(kept.table)) == ["name", "a", "class"]
    assert kept.row_labels[-2:] == ["2", "3"]


def test_distinct_values_in_a_small_table_are_no_ids(load):
    content = "sky,size,class\nsun,31,go\nwet,17,go\nfog,23,stay\n"
    assert list(load.columns(content)) == ["sky", "size", "class"]


def test_names_alone_are_refused(load):
    content = "who,class\n" + "".join(f"Ann {chr(65 + n)},{'ab'[n % 2]}\n" for n in range(9))
    assert "column who is different in nearly every row" in load.error(content)


def test_options_name_columns_loosely_by_number_and_by_range(load):
    content = "Wind Speed,b,c,d,e\n" + "1,15.5,x,p,go\n2,17.5,y,q,stay\n" * 2
    columns = load.columns(
        content, numeric=("wind_speed",), nominal=("2",), ignore=("3-4",), class_column="E"
    )
    assert columns == {"Wind Speed": [1, 2] * 2, "b": ["15.5", "17.5"] * 2, "e": ["go", "stay"] * 2}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"class_column": "clas"}, "--class clas: there is no such column; did you mean class?"),
        ({"class_column": "0"}, "numbered 1 to 3"),
        ({"class_column": "1-2"}, "one column"),
        ({"ignore": ("all",)}, "leaves no column"),
        ({"numeric": ("a",)}, ":2: 'a' in column a is not a number"),
        ({"numeric": ("x",), "nominal": ("2",)}, "cannot be --nominal and --numeric"),
        ({"names": ("a", "b")}, "2 names, but there are 3 columns"),
    ],
)
def test_wrong_options_are_explained(load, options, message):
    assert message in load.error(table("1 2 1 2"), **options)


def test_names_are_given_and_made_distinct(load):
    content = "a,a,,a_2,class\n" + "p,q,r,s,go\nt,u,v,w,stay\n" * 2
    assert list(load.columns(content)) == ["a", "a_3", "col3", "a_2", "class"]
    assert list(load.columns(content, names=tuple("vwxyz"))) == list("vwxyz")


def test_row_numbers_after_an_index_are_no_attribute(load):
    rows = [f"{n},{n + 1},{n % 3}.5,{'ab'[n > 5]}" for n in range(12)]
    assert list(load.columns("\n".join([",Subject,score,class", *rows]))) == ["score", "class"]


def test_two_rows_with_a_class_do_not_show_that_a_column_repeats_it(load):
    notes = load("wind,class\nlow,go\nhigh,stay\n" + "low,?\nhigh,?\n" * 10).notes
    assert not any("repeats" in note for note in notes)
