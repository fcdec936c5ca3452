"""The variance and its floor, given priors, and values that a file lists."""

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB

from bayeslog import NaiveBayesClassifier, Prolog, PrologError

NUMBERS, CLASSES = [[1.0], [1.0], [1.0], [4.0], [7.0], [13.0]], list("aaabbb")


@pytest.mark.parametrize(("variance", "spread"), [(None, 21), ("population", 14)])
def test_a_constant_class_gets_the_variance_of_rounding_to_the_mean_gap(variance, spread):
    model = NaiveBayesClassifier(variance=variance).fit(NUMBERS, CLASSES)
    assert model.variances_["x0"] == pytest.approx([4**2 / 12, spread])
    assert "deviation 1.1547 (floored)" in str(model.explain([[2]])[0])


def test_the_floor_follows_the_rows_that_are_left_out_or_added():
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.integers(0, 9, 12) ** 2, rng.random(12) > 0.8]).astype(float)
    X[5, 0], y, model = np.nan, np.arange(12) % 5, NaiveBayesClassifier()
    found = model.leave_one_out(X, y, method="predict_proba")
    for row in range(12):
        first, second = np.array_split(np.delete(np.arange(12), row), 2)
        model.fit(X[first], y[first]).partial_fit(X[second], y[second])
        assert found[row] == pytest.approx(model.predict_proba(X[[row]])[0])


def test_a_continuous_column_is_not_kept_in_a_pickle():
    X = np.random.default_rng(0).random((30_000, 1))
    assert len(str(NaiveBayesClassifier().fit(X, X[:, 0] > 0.5).__getstate__())) < 2000


@pytest.mark.parametrize("priors", [[0.3, 0.7], {"a": 0.3, "b": 0.7}, "a=30%, B=7/10"])
def test_priors_are_those_of_scikit_learn(priors):
    X = [[1.0], [2.0], [4.0], [3.0], [7.0], [6.0]]
    expected = GaussianNB(priors=[0.3, 0.7]).fit(X, CLASSES).predict_proba(X)
    found = NaiveBayesClassifier("sklearn", priors=priors).fit(X, CLASSES).predict_proba(X)
    assert found == pytest.approx(expected)


@pytest.mark.parametrize(
    ("priors", "cause"),
    [
        ("a=0.3,b=0.3", "add up to 0.6"),
        ("a=0.5,c=0.5", "class b"),
        ("a=nan,b=1", "from 0 to 1"),
        ("a=0.5,a=0.5", "twice"),
        ("even", "uniform"),
        ([1.0], "each of the 2 classes"),
    ],
)
def test_wrong_priors(priors, cause):
    with pytest.raises(ValueError, match=cause):
        NaiveBayesClassifier(priors=priors).fit(NUMBERS, CLASSES)


def test_priors_at_the_prompt():
    prolog = Prolog()
    prolog.consult("loandata")
    found = prolog.query_once("probs([emp=yes], [_/A, _/R], [priors([approve=1/10, reject=0.9])])")
    assert (found["A"], found["R"]) == (0.1, 0.25 * 0.9)
    with pytest.raises(PrologError, match="class reject"):
        prolog.query_once("bayes([emp=yes], _, [priors([approve=1])])")


@pytest.mark.parametrize(("listed", "share"), [(True, (2 / 5) / (2 / 5 + 1 / 4)), (False, 2 / 3)])
def test_laplace_smooths_a_listed_value_and_skips_an_unknown_one(listed, share):
    column = pd.Categorical(list("uuv"), list("uvw")) if listed else list("uuv")
    model = NaiveBayesClassifier().fit(pd.DataFrame({"x": column}), list("aab"))
    assert model.predict_proba([{"x": "w"}])[0, 0] == pytest.approx(share)
