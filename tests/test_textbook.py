"""The worked examples of textbooks come out as they are printed. See textbook/README.md."""

import json
import math
from pathlib import Path

import pandas as pd
import pytest

from bayeslog import NaiveBayesClassifier, Prolog
from bayeslog.frontends.cli import main

BOOKS = Path(__file__).parent / "textbook"
CHINESE = "Chinese Chinese Chinese Tokyo Japan"


@pytest.fixture
def command(capsys, monkeypatch):
    monkeypatch.chdir(BOOKS)

    def run(*arguments):
        assert main([*arguments, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


@pytest.mark.parametrize(
    ("arguments", "printed", "error"),
    [
        (["china.csv", CHINESE], {"c": 0.000301, "j": 0.000135}, 0.005),
        (["china.csv", CHINESE, "--words", "bernoulli"], {"c": 0.005, "j": 0.022}, 0.04),
        (["sentiment.csv", "predictable with no fun"], {"neg": 6.1e-5, "pos": 3.2e-5}, 0.03),
        (["sex.csv", "6,130,8", "--class", "sex"], {"female": 5.3778e-4, "male": 6.1984e-9}, 3e-4),
    ],
)
def test_likelihoods(command, arguments, printed, error):
    [row] = command("predict", *arguments, "--explain")
    found = {label: math.exp(log) for label, log in row["log_products"].items()}
    assert found == pytest.approx(printed, rel=error, abs=0)


def test_the_floor_leaves_the_income_of_tax_evaders_alone(command):
    [row] = command("predict", "tax.csv", "Taxable Income=120K", "--explain")
    no, yes = row["attributes"][0]["factors"].values()
    assert (no["value"], yes["value"]) == pytest.approx((0.0072, 1.2e-9), rel=0.02, abs=0)
    assert (yes["mean"], yes["deviation"]) == (90, 5)


def test_classes_of_two_rows(command):
    assert command("evaluate", "two_each.csv")["correct"] == 4


def test_a_frequency_table_is_tested_as_its_cases(command, tmp_path):
    counts = pd.read_csv(BOOKS / "titanic_freq.csv")
    cases = counts.loc[counts.index.repeat(counts.pop("Freq"))]
    cases.to_csv(tmp_path / "cases.csv", index=False)
    weighted = command("evaluate", "titanic_freq.csv", "--weight", "Freq")
    assert weighted["confusion"] == command("evaluate", str(tmp_path / "cases.csv"))["confusion"]
    assert weighted["rows"] == 2201
    [row] = command(
        "predict", "titanic_freq.csv", "1st,Female,Adult", "--weight", "5", "--estimator", "plain"
    )
    assert row["probabilities"]["Yes"] == pytest.approx(0.90, abs=0.005)


def test_a_text_needs_no_option_at_the_prompt_or_in_python():
    prolog = Prolog()
    prolog.consult(str(BOOKS / "china.csv"))
    found = prolog.query_once(f'probs([words="{CHINESE}"], [c/C, j/J])')
    assert (found["C"], found["J"]) == pytest.approx((81 / 268912, 8 / 59049))
    rows = pd.read_csv(BOOKS / "china.csv")
    for X in rows[["words"]], rows["words"], list(rows["words"]):
        [explained] = NaiveBayesClassifier().fit(X, rows["class"]).explain([CHINESE])
        assert "((5+1)/(8+6))^3 * (0+1)/(8+6) * (0+1)/(8+6) = 81/268912" in str(explained)
        [pulls] = explained.word_pulls.values()
        assert pulls["tokyo"] == pytest.approx(math.log2((1 / 14) / (2 / 9)))
