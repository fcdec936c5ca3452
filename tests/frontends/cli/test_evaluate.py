import io
import sys

import pytest

from bayeslog.frontends.cli import printing


@pytest.mark.parametrize(
    ("arguments", "rows", "correct", "estimator"),
    [
        ("playtennis", 14, 7, "laplace"),
        ("playtennis --estimator plain", 14, 8, "plain"),
        ("playtennis --alpha 0", 14, 8, "laplace"),
        ("playtennis --training", 14, 13, "laplace"),
        ("playtennis --folds 14 --estimator plain", 14, 8, "plain"),
        ("loandata --estimator lab", 12, 10, "lab"),
        ("animals --estimator lab", 10, 2, "lab"),
        ("loandat2 --test --estimator lab", 4, 3, "lab"),
        ("loandat2 --test loandat2 --estimator lab", 4, 3, "lab"),
    ],
)
def test_methods(commands, arguments, rows, correct, estimator):
    value = commands.json(f"evaluate {arguments}")
    assert (value["rows"], value["correct"], value["estimator"]) == (rows, correct, estimator)
    assert len(value["missed"]) == rows - correct
    assert f"{correct} of {rows}" in commands.text(f"evaluate {arguments}")


def test_missed_rows_keep_their_own_numbers(commands):
    [miss] = commands.json("evaluate loandat2 --test --estimator lab")["missed"]
    assert (miss["row"], miss["actual"], miss["predicted"]) == ("5", "reject", "approve")


def test_test_rows_match_by_name(commands):
    commands.write("train.csv", "sky,class", "clear,go", "wet,stay", "clear,go")
    commands.write("test.csv", "class,sky", "stay,wet", "go,clear")
    assert commands.json("evaluate train.csv --test test.csv --estimator plain")["correct"] == 2


def test_a_test_file_with_a_new_value_and_a_new_class(commands):
    commands.write("train.csv", "sky,class", "clear,go", "wet,stay", "clear,go")
    commands.write("test.csv", "sky,class", "fog,go", "clear,nap", "clear,?")
    value = commands.json("evaluate train.csv --test test.csv")
    assert (value["rows"], value["correct"], value["confusion"]["nap"]["go"]) == (2, 1, 1)
    assert "sky = fog was never seen" in commands.messages


def test_an_all_zero_row_is_a_miss_except_by_the_labs_rule(commands):
    commands.write("train.csv", "sky,wind,class", "clear,low,go", "wet,high,stay")
    commands.write("test.csv", "sky,wind,class", "clear,high,stay")
    results = commands.json("evaluate train.csv --test test.csv --compare")["comparison"]
    assert {r["estimator"]: (r["correct"], r["ties"], r["all_zero"]) for r in results} == {
        "plain": (0, 0, 1),
        "laplace": (1, 1, 0),
        "lab": (1, 0, 1),
        "weka": (0, 1, 0),
        "sklearn": (0, 1, 0),
    }


def test_compare_shows_where_estimators_disagree(commands):
    text = commands.text("evaluate playtennis --compare")
    assert text.splitlines()[-1].split() == ["12", "yes", "yes", "no", "yes", "no", "no"]


def test_the_seed_deals_the_folds(commands):
    one, same, other = (commands.json(f"evaluate playtennis --folds 3 --seed {n}") for n in "112")
    assert one == same != other


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("playtennis --folds 15", "from 2 to the 14 rows"),
        ("playtennis --folds 0", "from 2 to the 14 rows"),
        ("playtennis --test", "no test/3 facts"),
        ("playtennis --estimator weka --alpha 2", "laplace estimator only"),
        ("playtennis --alpha -1", "alpha must be"),
        ("one.csv --header", "at least 2 rows"),
        ("playtennis --test new.csv", "none of the rows to test has a class"),
    ],
)
def test_errors(commands, arguments, message):
    commands.write("one.csv", "sky,class", "clear,go")
    commands.write("new.csv", "outlook,temperature,humidity,wind", "rain,cool,high,weak")
    assert message in commands.error(f"evaluate {arguments}")


def test_long_work_shows_progress_on_a_terminal_only(commands, monkeypatch):
    monkeypatch.setattr(printing, "_PATIENCE", -1)
    monkeypatch.setenv("TERM", "xterm")
    commands.text("evaluate playtennis")
    assert commands.messages == ""
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    commands.text("evaluate playtennis")
    assert "Testing" in terminal.getvalue()
