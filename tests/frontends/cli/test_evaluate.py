import io
import sys
from pathlib import Path

import pandas as pd
import pytest
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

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
        ("playtennis --positive maybe", "no class maybe to be positive; the classes are no, yes"),
        ("animals --threshold 0.5", "name the positive class"),
        ("playtennis --threshold 30", "from 0 to 1"),
        ("playtennis --cost maybe=2", "the cost of maybe names no class"),
        ("playtennis --cost 5", "CLASS=C"),
        ("playtennis --cost no=2 --threshold 0.5", "only one"),
        ("playtennis --estimator lab --bins 3", "takes no bins"),
        ("playtennis --estimator weka --model tan", "laplace or plain"),
        ("playtennis --bins 1", "from 2 to"),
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


def test_figures_that_are_zero_are_left_out(commands):
    assert "Ties" not in commands.text("evaluate playtennis")
    assert "All-zero rows  1 (row 11)" in commands.text("evaluate loandata --estimator lab")


@pytest.mark.parametrize("method", ["", "--folds 3", "--split 50%", "--model tan"])
def test_the_written_probabilities_give_the_figures(commands, method):
    value = commands.json(f"evaluate playtennis {method} --positive no --threshold 0.3 -o p.csv")
    rows = pd.read_csv("p.csv")
    assert len(rows) == value["rows"] == (7 if "split" in method else 14)
    assert value["auc"] == pytest.approx(roc_auc_score(rows.actual == "no", rows.P_no))
    assert ((rows.predicted == "no") == (rows.P_no >= 0.3)).all()
    assert (rows.actual == rows.predicted).sum() == value["correct"]


def test_outputs_replace_only_their_own(commands):
    for _ in range(2):
        commands.text("evaluate playtennis -o p.csv")
    assert "--force" in commands.error("predict playtennis outlook=rain -o p.csv")
    commands.write("mine.csv", "sky,class", "clear,go", "wet,stay")
    assert "--force" in commands.error("evaluate playtennis -o mine.csv")
    assert "--force" in commands.error("evaluate playtennis --html mine.csv")
    assert "is an input" in commands.error("evaluate mine.csv -o mine.csv --force")


def test_the_page_draws_the_curves(commands):
    commands.text("evaluate playtennis --html page.html")
    page = Path("page.html").read_text(encoding="utf-8")
    assert all(text in page for text in ("ROC curve", "Calibration", "yes (AUC 0.533)"))


def test_other_learners_get_the_same_folds(commands):
    X, y = make_classification(60, 4, n_redundant=0, flip_y=0.3, random_state=0)
    pd.DataFrame(X, columns=[*"pqrs"]).assign(label=y).to_csv("d.csv", index=False)
    value = commands.json("evaluate d.csv --folds 3 --against knn,logistic,tree,aode -o p.csv")
    ours = pd.read_csv("p.csv")
    learners = KNeighborsClassifier(), LogisticRegression()
    for found, learner in zip(value["against"], learners, strict=False):
        pipeline = make_pipeline(StandardScaler(), learner)
        is_right = cross_val_predict(pipeline, X, y, cv=PredefinedSplit(ours.fold)) == y
        assert found["correct"] == is_right.sum()
        assert found["mcnemar"]["only_theirs"] == (is_right & (ours.predicted != y)).sum()
    alone = commands.json("evaluate d.csv --folds 3 --model aode")
    assert value["against"][-1]["confusion"] == alone["confusion"]


def test_compare_keeps_the_other_options(commands):
    results = commands.json("evaluate playtennis --compare --threshold 0")["comparison"]
    assert {r["estimator"]: r["correct"] for r in results} == dict.fromkeys(
        ["plain", "laplace", "weka", "sklearn"], 9
    )


def test_a_missed_row_of_a_frequency_table_is_listed_once(commands):
    commands.write("d.csv", "sky,play,n", "wet,no,30", "wet,yes,5", "dry,no,10", "dry,yes,55")
    listed = commands.text("evaluate d.csv --weight n").split("Rows missed:")[1]
    assert [line.split()[-2] for line in listed.strip().splitlines()[1:]] == ["5", "10"]


def test_another_learner_takes_texts_that_have_no_words(commands):
    commands.write("d.csv", "sky,note,class", "wet,!,no", "wet,!!,no", "dry,...,go", "dry,!,go")
    assert commands.json("evaluate d.csv --text note --against tree")["against"][0]["correct"] == 4


@pytest.mark.parametrize("suffix", ["csv", "arff", "pl"])
def test_the_counts_of_a_test_file_stand_for_so_many_rows(commands, suffix):
    commands.write("d.csv", "sky,play,n", "wet,no,30", "wet,yes,5", "dry,no,10", "dry,yes,55")
    commands.text(f"convert d.csv e.{suffix} --weight n")
    tested = commands.json(f"evaluate d.csv --weight n --test e.{suffix}")
    assert (tested["correct"], tested["rows"]) == (85, 100)
    assert tested["interval"] == commands.json("evaluate d.csv --weight n --training")["interval"]
