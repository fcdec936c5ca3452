import math
import random
import subprocess
import sys

import pytest

from bayeslog.data.columns import cells
from bayeslog.data.dataset import Numeric
from bayeslog.data.formats.suffixes import is_table_file
from bayeslog.files import InputError
from bayeslog.lab.facts.cells import Cells
from bayeslog.lab.facts.columns import FactColumns, example_facts
from bayeslog.lab.facts.declarations import Declarations
from bayeslog.lab.load import load_dataset
from bayeslog.lab.mistakes import capitalised_value
from bayeslog.lab.symbols import symbol_of, value_of, value_term
from bayeslog.prolog.syntax.operators import Operators
from bayeslog.prolog.syntax.reader import Reader
from bayeslog.prolog.syntax.writer import format_term
from bayeslog.prolog.terms.pair_lists import SplitFact
from bayeslog.prolog.terms.types import PrologString


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(text, name="data.pl"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return load_dataset(name)

    return read


def columns(table):
    return {column.name: cells(column) for column in table.columns}


def test_playtennis_has_the_books_names():
    table = load_dataset("playtennis").table
    assert list(columns(table)) == ["Outlook", "Temperature", "Humidity", "Wind", "Play_Tennis"]
    assert cells(table.target).count("yes") == 9


def test_test_facts_share_the_codes_and_keep_their_numbers():
    dataset = load_dataset("loandat2")
    assert list(dataset.row_labels) == ["1", "2", "3", "4", "6", "7", "8", "11"]
    assert list(dataset.test_labels) == ["5", "9", "10", "12"]
    assert dataset.test.target.values == ("approve", "reject")
    assert dataset.test.target.codes.tolist() == [1, 0, 0, 1]


def test_a_users_file_comes_before_a_bundled_one(load):
    load("example(1, go, [a=b]).", "animals.pl")
    assert len(load_dataset("animals").table) == 1


def test_a_name_that_is_nothing_lists_the_bundled_ones(tmp_path):
    with pytest.raises(InputError, match=r"no such file.*playtennis"):
        load_dataset("tennis")
    with pytest.raises(InputError, match="folder"):
        load_dataset(str(tmp_path))


@pytest.mark.parametrize("name", ["data.pl", "data.txt"])
def test_rows_may_be_ragged_and_values_are_exact(load, name):
    text = """example(1, go, [sky=clear, n=1.5]).
        example(2, go, []).
        example(3, 'Go', [n=7, sky='Clear', class=f(x)]).
        example(4, _, [sky=_Any, n= -2]).
    """
    table = load(text, name).table
    assert columns(table) == {
        "sky": ["clear", None, "Clear", None],
        "n": ["1.5", None, "7", "-2"],
        "class": [None, None, value_of(symbol_of(("f", "x"))), None],
        "class_": ["go", "go", "Go", None],
    }
    assert isinstance(table.attributes[0], Numeric)


def test_blanks_in_a_long_file_are_missing_values(load):
    rows = "example(1, go, [sky=clear, n=_]).\nexample(2, stay, [sky=_, n=1.5]).\n"
    assert columns(load(rows * 50).table) == {
        "sky": ["clear", None] * 50,
        "n": [None, "1.5"] * 50,
        "class": ["go", "stay"] * 50,
    }


def test_declarations_give_names_kinds_and_unused_values(load):
    table = load(
        "%table: attribute(n, 'Size', numeric).\n%table: class('Plan', [nap, go]).\n"
        "example(1, go, [n=1]).\nexample(2, stay, [n=1]).\n"
    ).table
    assert (type(table.attributes[0]), table.attributes[0].name) == (Numeric, "Size")
    assert (table.target.name, table.target.values) == ("Plan", ("nap", "go", "stay"))


def test_nothing_is_run_but_operators_are_honoured(load, tmp_path):
    dataset = load(
        ":- open('made.txt', write, S), close(S).\n:- op(200, xfx, to).\n:- dynamic example/3.\n"
        "test(A, B, C) :- halt.\nexample(1, go, [age=20 to 30]).\n"
    )
    assert not (tmp_path / "made.txt").exists()
    assert "2 directives not run" in dataset.notes
    assert list(map(value_term, cells(dataset.table.attributes[0]))) == [("to", 20, 30)]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("example(2, go, [sky=Clear]).", "Clear starts with a capital.*write clear or 'Clear'"),
        ("example(2, Yes, [sky=clear]).", "write yes or 'Yes'"),
        ("test(2, go, [Sky=clear]).", "write sky or 'Sky'"),
        ("example(N, C, E) :- row(N, C, E).", "example/3 has a rule"),
        ("example(2, go, [sky-clear]).", "not of the form attribute=value"),
        ("example(2, go, sky=clear).", "not a list"),
        (":- assertz(example(2, go, [sky=a])).", "changes the rows"),
        (":- if(true).", "chooses which clauses"),
        ("example(go, [sky=clear]).", "a row is written"),
        ("example(2, go, []), example(3, go, []).", "comma instead of a full stop"),
        ("example(2, go, [sky=clear]", "syntax error"),
        ("%table: colour(red).", "after %table: comes"),
    ],
)
def test_mistakes_name_their_line(load, line, message):
    with pytest.raises(InputError, match=f"data.pl:3:.*{message}"):
        load(f"example(1, go, [sky=wet]).\n% Next:\n{line}")


@pytest.mark.parametrize(
    "clause",
    [
        "example(1, _, [a=_, b=_B])",
        "example(append, X, X)",
        "example(X, X, [])",
        "example(X, Y)",
        "p(X, Y, [])",
    ],
)
def test_other_uses_of_variables_are_no_mistake(clause):
    parsed = Reader(Operators(), {}).parse(clause)
    assert capitalised_value(parsed.term, parsed.variables) is None


def test_a_table_as_terms(load):
    text = "Sky,doors,temp,class\nWet,2,20,go\n?,04,21.5,stay\nWet,more,?,?\n"
    table = load(text, "data.csv").table
    terms = [fact.joined() for fact in example_facts(table, ["a", "7", "c"])]
    assert [format_term(term, Operators(), quoted=True) for term in terms] == [
        "example(a,go,['Sky'='Wet',doors=2,temp=20])",
        "example(7,stay,[doors='04',temp=21.5])",
    ]


def test_tables_are_known_by_their_suffix():
    assert all(map(is_table_file, ["a.csv", "A.CSV.gz", "b.arff", "c.xlsx", "d.tsv"]))
    assert not any(map(is_table_file, ["a.pl", "csv", "notes.txt", "a.pl.gz"]))


def test_what_the_prolog_loader_asks_imports_no_numpy():
    code = "import sys, bayeslog.lab.mistakes, bayeslog.data.formats.suffixes\n"
    subprocess.run([sys.executable, "-c", code + "sys.exit('numpy' in sys.modules)"], check=True)


def test_a_slip_among_many_measurements_is_refused(load):
    rows = "".join(f"example({n}, go, [x={n}.5]).\n" for n in range(20))
    with pytest.raises(InputError, match=r"data.pl:21: 'oops' in column x is not a number"):
        load(rows + "example(20, stay, [x=oops]).")


def described(rows, missing):
    table = rows.dataset(rows.measurements(missing), missing=missing)
    spelt = [c.spelled() if getattr(c, "spelled", None) else c for c in table.columns]
    cells = [[c.cell(row) for row in range(len(table))] for c in (*table.columns, *spelt)]
    return repr((table.schema, cells, table.irregular, [table.row(n) for n in range(len(table))]))


@pytest.mark.parametrize("seed", range(40))
def test_split_facts_and_columns_of_numbers_give_what_symbols_give(monkeypatch, seed):
    rng = random.Random(seed)
    pools = [["p", "q", 1], [0, 1, 2], [0.0, -0.0, 1.5], [5, 5.0, 2.5, 7], [2**53, 2**53 + 1, 0.5]]
    pools += [
        range(40),
        [x / 8 for x in range(99)],
        [1.5, math.inf],
        [1.5, "na"],
        [PrologString("s"), 3],
    ]
    columns = {name: rng.choice(pools) for name in "abcd"}
    missing = rng.choice([(), (), ("na",), ("1.5",)])
    quick, plain = FactColumns(Declarations()), FactColumns(Declarations())
    for number in range(30):
        names = rng.choices(["abcd", "acd", "ba", "aab"], [30, 4, seed % 2, seed % 3 == 0])[0]
        values = [rng.choice(columns[name]) for name in names]
        fact = SplitFact(("example", number, rng.choice("yn")), tuple(names), values)
        quick.add_split(fact)
        plain.add(fact.joined())
    found = described(quick, missing)
    monkeypatch.setattr(Cells, "numbers", None)
    assert found == described(plain, missing)
