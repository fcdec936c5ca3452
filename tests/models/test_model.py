import math
import random
import subprocess
import sys
from fractions import Fraction

import pytest

from bayeslog.data.schema import Attribute, Schema
from bayeslog.models.catalog import new_model
from bayeslog.models.estimators import ESTIMATORS, estimator_from
from bayeslog.models.explanation import explain
from bayeslog.models.flips import flips, smallest_flips

CLEAR, WET, LOW, HIGH = ("sky", "clear"), ("sky", "wet"), ("wind", "low"), ("wind", "high")


def model_of(rows, name="lab", attributes=(), classes=(), **settings):
    schema = Schema(attributes, Attribute("class", values=classes))
    model = new_model(schema, estimator_from({"estimator": name, **settings}), order=str)
    model.add_all(rows)
    return model


def random_rows(rng, count):
    """Rows that may repeat or lack an attribute."""
    return [
        (
            rng.choice("abc"),
            [(rng.choice("pqr"), rng.choice("xy")) for _ in range(rng.randint(0, 5))],
        )
        for _ in range(count)
    ]


def scanned(rows, row):
    """probs/2 as the lab's program computes it."""

    def divided(one, other):
        return one // other if one % other == 0 else one / other

    likelihoods = {}
    for label in sorted({label for label, _ in rows}):
        members = [pairs for own, pairs in rows if own == label]
        product = 1
        for pair in reversed(row):
            product *= divided(sum(pairs.count(pair) for pairs in members), len(members))
        likelihoods[label] = product * divided(len(members), len(rows))
    return likelihoods


def test_the_lab_estimator_is_the_lab_program_to_the_last_bit():
    rng = random.Random(0)
    for _ in range(500):
        (_, row), *rows = random_rows(rng, rng.randint(2, 10))
        model, expected = model_of(rows), scanned(rows, row)
        assert repr(model.likelihoods(row)) == repr(expected)
        assert model.predict(row) == max(reversed(expected), key=expected.get)


@pytest.mark.parametrize("name", ESTIMATORS)
def test_adding_and_removing_agree_with_counting_afresh(name):
    rng = random.Random(1)
    for _ in range(50):
        kept, dropped = (random_rows(rng, rng.randint(1, 6)) for _ in range(2))
        model, fresh = model_of(kept, name), model_of(kept, name)
        for sign in 1, -1:
            for weight, (label, row) in enumerate(dropped, 1):
                model.add(label, row, sign * Fraction(weight, 10))
        for _, row in kept + dropped:
            assert model.log_joint(row) == pytest.approx(fresh.log_joint(row))


def test_a_class_without_rows_disappears_unless_declared():
    model = model_of([], classes=("go",))
    for sign in 1, -1:
        model.add("stay", [WET], sign)
        model.add("go", [CLEAR], sign)
    assert model.classes == ["go"]
    assert model.predict([CLEAR]) is None


@pytest.mark.parametrize("name", ESTIMATORS)
def test_the_decision_survives_underflow(name):
    yes, no = ([(i, value) for i in range(500)] for value in "yn")
    rows = [("a", yes)] * 2 + [("a", no)] * 8 + [("b", yes)] + [("b", no)] * 9
    assert model_of(rows).likelihoods(yes) == {"a": 0.0, "b": 0.0}
    assert model_of(rows, name).predict(yes) == "a"
    assert model_of(rows, name).classify(yes)[2:] == ((), False)


def test_only_the_lab_counts_a_row_that_lacks_the_attribute():
    rows = [("go", [CLEAR]), ("go", []), ("stay", [WET])]
    assert model_of(rows, "lab").factors(CLEAR)["go"].value == 1 / 2
    assert model_of(rows, "plain").factors(CLEAR)["go"].value == 1


@pytest.mark.parametrize(
    ("settings", "expected"),
    [({}, Fraction(3, 4)), ({"alpha": 0.1}, Fraction(21, 22)), ({"m": 3}, Fraction(7, 10))],
)
def test_smoothed_products_are_exact(settings, expected):
    model = model_of([("go", [CLEAR]), ("go", [CLEAR]), ("stay", [WET])], "laplace", **settings)
    explanation = explain(model, [CLEAR])
    assert explanation.terms[0].factors["go"][:2] == (2, 2)
    assert explanation.products["go"] == Fraction(2, 3) * expected


def test_an_explanation_names_the_pair_that_zeroed_each_class():
    model = model_of([("go", [CLEAR, LOW]), ("stay", [WET, HIGH])], "plain")
    explanation = explain(model, [CLEAR, HIGH, ("moon", "full")])
    assert explanation.prediction == (None, {"go": 0, "stay": 0}, (), True)
    assert explanation.zeroed == {"go": [HIGH], "stay": [CLEAR]}
    assert [term.pull for term in explanation.terms] == [math.inf, -math.inf]
    assert explanation.unseen == explanation.skipped == [("moon", "full")]


def test_a_removed_outlier_leaves_no_trace():
    rows = [(c, [("x", x)]) for c, x in zip("aabb", (1, 3, 5, 7), strict=True)]
    model = model_of(rows, "plain", (Attribute("x", "numeric"),))
    model.add("a", [("x", 1e18)])
    model.add("a", [("x", 1e18)], -1)
    assert model.classify([("x", 3)]).probabilities["a"] == pytest.approx(0.880797, abs=1e-6)


@pytest.mark.parametrize(("attributes", "changes"), [(51, 26), (50, 26)])
def test_flips_on_many_attributes(attributes, changes):
    """With an even number, half the changes only reach a tie, which the winner keeps."""
    yes, no = ([(i, value) for i in range(attributes)] for value in "yn")
    model = model_of([("b", yes), ("a", no)], "laplace")
    assert {len(flip.changes) for flip in flips(model, yes, limit=20)} == {changes}
    assert [flip.prediction.label for flip in smallest_flips(model, yes, 2)] == ["a", "a"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["laplase"], "choose from plain"),
        (["weka", 2], "laplace estimator only"),
        (["laplace", 1, 1], "only one"),
        (["laplace", -1], "alpha must be"),
        (["laplace", None, math.nan], "m must be"),
    ],
)
def test_bad_settings(arguments, message):
    with pytest.raises(ValueError, match=message):
        estimator_from(dict(zip(("estimator", "alpha", "m"), arguments, strict=False)))


def test_explaining_one_row_does_not_import_numpy():
    code = "import sys, bayeslog.reports.explanation; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
