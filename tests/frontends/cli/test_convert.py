import csv
import json
import random
import shlex
from pathlib import Path

import numpy as np
import pytest

from bayeslog.data.columns import cells, coded
from bayeslog.data.dataset import Dataset, Numeric
from bayeslog.data.reading import Reading
from bayeslog.frontends.cli import main
from bayeslog.lab.load import DataFile, load_dataset
from bayeslog.lab.save import save_dataset

SUFFIXES = [".pl", ".csv", ".arff"]
WORDS = [
    *[
        "sunny",
        "Sunny",
        "Aa",
        "aa",
        "NA",
        "?",
        "",
        "1",
        "1.0",
        "007",
        "-3",
        "1e5",
        "1,5",
        "é",
        "晴",
    ],
    *[
        "=1+1",
        "+",
        "-",
        "@x",
        "'=a",
        "'a'",
        "it's",
        'a"b',
        "a,b",
        "a;b",
        "a b",
        " a",
        "a\nb",
        "\ta",
    ],
    *["%", "{x}", "\\", "[]", "mod", ":-", "_", "X", "<b>", "class", "id", "Total", "# c", "a|b"],
]
NUMBERS = [0, 1, 2, 3, -1.5, 0.1, 1e-300, 1e22, 123456789.125, 1.234, np.nan]


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def contents(table):
    return [(column.name, type(column), cells(column)) for column in table.columns]


def random_table(rng):
    rows = rng.choice([1, 2, 3, 9, 20])

    def nominal(name, gaps):
        values = rng.sample(WORDS, rng.randint(1, 5))
        first = rng.choice(values)
        return coded(name, [first, *rng.choices(values + [None] * gaps, k=rows - 1)], values)

    def numeric(name):
        return Numeric(name, np.array(rng.choices(rng.sample(NUMBERS, 3), k=rows), float))

    names = [word for word in WORDS if word and word == " ".join(word.split())]
    *attributes, target = rng.sample(names, rng.randint(2, 5))
    columns = (nominal(name, 1) if rng.random() < 0.7 else numeric(name) for name in attributes)
    return Dataset(tuple(columns), nominal(target, rng.randint(0, 1)))


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_any_table_reads_back_the_same(suffix, rounds=40, seed=0):
    rng, path = random.Random(seed), Path(f"out{suffix}")
    for _ in range(rounds):
        table = random_table(rng)
        said = save_dataset(DataFile("random", Reading(table, (), (), (), True, {})), path)
        flags = [line.partition(", add ")[2] for line in said]
        assert suffix == ".csv" or not any(flags) or "class" in [c.name for c in table.attributes]
        assert main(["convert", str(path), "back.pl", "-f", *shlex.split("".join(flags))]) == 0
        back = load_dataset("back.pl").table
        assert contents(back) == contents(table)
        if suffix != ".csv":
            assert back.target.values == table.target.values


@pytest.mark.parametrize("name", ["playtennis", "animals", "loandata"])
def test_bundled_data_goes_round_every_format(name):
    for source, out in [(name, "a.csv"), ("a.csv", "b.arff"), ("b.arff", "c.pl")]:
        assert main(["convert", source, out]) == 0
        assert contents(load_dataset(out).table) == contents(load_dataset(name).table)


def test_facts_are_written_as_a_person_would():
    Path("in.csv").write_text("Day,Sky,temp,play\nD1,Wet,-3,no\nD2,?,21.5,yes\nD3,Wet,30,?\n")
    assert main(["convert", "in.csv", "out.pl"]) == 0
    assert Path("out.pl").read_text().splitlines()[1:] == [
        "%table: attribute('Sky', 'Sky', found(['Wet'])).",
        "%table: attribute(temp, temp, numeric).",
        "%table: class(play, [no, yes]).",
        "%table: id('Day').",
        ":- dynamic(example/3).",
        "example('D1', no, ['Sky'='Wet', temp= -3]).",
        "example('D2', yes, [temp=21.5]).",
        "%table: example('D3', _, ['Sky'='Wet', temp=30]).",
    ]


def test_facts_keep_their_own_attribute_names():
    assert main(["convert", "playtennis", "out.pl"]) == 0
    assert "example(1, no, [outlook=sunny, temperature=hot," in Path("out.pl").read_text()


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_id_columns_are_kept(suffix):
    text = "id,name,sky,play\n5,Ann,wet,no\n9,Bob,sun,yes\n12,Cy,wet,no\n"
    Path("in.csv").write_text(text)
    assert main(["convert", "in.csv", f"between{suffix}"]) == 0
    assert main(["convert", f"between{suffix}", "out.csv"]) == 0
    assert Path("out.csv").read_text() == text


def test_test_rows_go_to_a_second_file_unless_facts_are_written(capsys):
    assert main(["convert", "loandat2", "loans.csv", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["files"] == ["loans.csv", "loans-test.csv"]
    assert Path("loans-test.csv").read_text().splitlines()[1] == "5,yes,car,f,no,reject"
    assert main(["convert", "loandat2", "loans.pl"]) == 0
    assert contents(load_dataset("loans.pl").test) == contents(load_dataset("loandat2").test)


def test_no_cell_is_a_formula():
    Path("in.pl").write_text("example(1, '@a', ['=b'='=1+1', c='-x', d= -3.5, e='+A1']).")
    assert main(["convert", "in.pl", "out.csv"]) == 0
    assert list(csv.reader(Path("out.csv").read_text().splitlines())) == [
        ["'=b", "c", "d", "e", "class"],
        ["'=1+1", "'-x", "-3.5", "'+A1", "'@a"],
    ]


def test_what_csv_cannot_say_is_said(capsys):
    Path("in.pl").write_text(
        "%table: class(c, [p, nap]).\nexample(1, p, [g='Aa']).\nexample(2, p, [g=aa]).\n"
    )
    assert main(["convert", "in.pl", "out.csv"]) == 0
    assert capsys.readouterr().out.splitlines()[-2:] == [
        "To read it as the same table, add --case keep",
        "CSV cannot declare values that no row has: c=nap.",
    ]


def test_a_table_that_csv_would_change_is_not_written(capsys):
    Path("in.pl").write_text("example(1, p, [a='x ']).\nexample(2, p, [a=x]).\n")
    assert main(["convert", "in.pl", "out.csv"]) == 2
    assert "cannot hold the table exactly" in capsys.readouterr().err
    assert [path.name for path in Path().iterdir()] == ["in.pl"]


def test_no_file_is_replaced_unasked_and_the_input_never(capsys):
    text = "sky;play\nwet;no\nsun;yes\n"
    for name in "in.csv", "out-test.csv":
        Path(name).write_text(text)
    assert main(["convert", "in.csv", "./in.csv", "--force"]) == 2
    assert "is an input of this command" in capsys.readouterr().err
    assert main(["convert", "loandat2", "out.csv"]) == 2
    assert "out-test.csv: this file exists" in capsys.readouterr().err
    assert {path.read_text() for path in Path().iterdir()} == {text}
    assert main(["convert", "loandat2", "out.csv", "--force"]) == 0
    assert Path("out-test.csv").read_text() != text


@pytest.mark.parametrize(
    ("out", "message"), [("out.doc", "must end in one of"), ("none/out.csv", "cannot write")]
)
def test_an_output_that_cannot_be_written(capsys, out, message):
    assert main(["convert", "playtennis", out]) == 2
    assert message in capsys.readouterr().err


def test_reading_options_reach_the_reader():
    Path("in.txt").write_text("a:1,5:x:go\nb:-:y:stay\n")
    options = "--separator : --no-header --names p,q,r,s --class p --ignore r --numeric q"
    options += " --decimal comma --missing -"
    assert main(["convert", "in.txt", "out.csv", *options.split()]) == 0
    assert Path("out.csv").read_text() == "q,s,p\n1.5,go,a\n?,stay,b\n"


def test_facts_give_the_results_of_their_table_though_a_value_is_rare(commands):
    commands.write("d.csv", "sky,play", "fog,no", *["wet,no", "dry,yes", "dry,yes"] * 2)
    commands.text("convert d.csv d.pl")
    table, facts = (commands.json(f"evaluate {name}") for name in ("d.csv", "d.pl"))
    assert table | {"read": []} == facts | {"read": []}


def test_texts_with_blanks_at_their_edges_can_be_written_as_csv():
    header = "@relation r\n@attribute note string\n@attribute class {a,b}\n@data\n"
    texts = ["'It is fine today, so we go.\\n',a\n", "'It is wet today, so we stay. ',b\n"]
    Path("in.arff").write_text(header + "".join(texts * 2))
    assert main(["convert", "in.arff", "out.csv", "--text", "note"]) == 0
    with Path("out.csv").open(newline="") as file:
        notes = [row["note"] for row in csv.DictReader(file)]
    assert notes == ["It is fine today, so we go.\n", "It is wet today, so we stay. "] * 2
