"""Tables at the prompt keep what their files say about the columns."""

import pytest

from bayeslog.frontends.cli import main

ROWS = [(1, "a"), (3, "a"), (1, "a"), (5, "b"), (7, "b"), (5, "b"), (3, "a"), (7, "b")]
DATA = "".join(f"{x},{label}\n" for x, label in ROWS)
FACTS = "".join(f"example({n}, {label}, [x={x}]).\n" for n, (x, label) in enumerate(ROWS, 1))
ASK = "posterior([x=3], [a/P|_], [estimator(plain)]), format('~6f', [P])"


@pytest.fixture
def prolog(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(name, text, goal):
        (tmp_path / name).write_text(text)
        main([name, "-g", goal])
        return capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.arff", "@attribute x real\n@attribute c {a,b}\n@data\n" + DATA, "0.952574"),
        ("a.pl", "%table: attribute(x, x, numeric).\n" + FACTS, "0.952574"),
        ("a.pl", FACTS, "1.000000"),
        ("a.txt", FACTS, "1.000000"),
        ("a.txt", "x class\n" + DATA.replace(",", " "), "1.000000"),
    ],
)
def test_small_numbers_are_codes_unless_they_are_declared(prolog, name, text, expected):
    assert prolog(name, text, ASK).out.strip() == expected


def test_a_word_among_a_test_rows_measurements_names_the_row(prolog):
    facts = "".join(f"example({n}, a, [x={n}.5]).\n" for n in range(6))
    message = prolog("a.pl", facts + "test(7, b, [x=oops]).", "holdout([m(1)])").err
    assert "test/3, row 1: x is a measurement, but oops is not a number" in message


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "x,class\n" + DATA.replace(",", ".5,")),
        ("a.pl", "%table: attribute(x, x, numeric).\n" + FACTS),
        (
            "a.arff",
            "@attribute x {1,3,5,7,'9%'}\n@attribute c {a,b}\n@data\n1,a,{0.5}\n" + DATA,
        ),
    ],
)
def test_saved_examples_keep_what_their_table_declared(prolog, tmp_path, name, text):
    ask = "probs([x=3], P), probs([x=3], Q, [m(1)]), print(P-Q)"
    before = prolog(name, text, f"save_examples(saved), save_examples(saved), {ask}").out
    assert before.startswith("[a/0.")
    assert prolog("saved.pl", (tmp_path / "saved.pl").read_text(), ask).out == before
