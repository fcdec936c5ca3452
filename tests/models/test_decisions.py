"""AUC, thresholds, costs and McNemar's test, against scikit-learn and scipy."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import calibration, metrics
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.naive_bayes import CategoricalNB

from bayeslog.data.dataset import Dataset, Nominal
from bayeslog.files import InputError
from bayeslog.models.estimators import ESTIMATORS, estimator_from
from bayeslog.models.rivals import McNemar
from bayeslog.models.validation import on_split, on_training


def settings(**options):
    return estimator_from(options, ESTIMATORS["sklearn"])


def rows_of(seed, classes):
    """Few distinct rows, so that many probabilities are equal."""
    rng = np.random.default_rng(seed)
    y = rng.integers(classes, size=120)
    X = np.where(rng.random((120, 2)) < 0.4, y[:, None] % 3, rng.integers(3, size=(120, 2)))
    columns = tuple(Nominal(name, tuple("uvw"), x) for name, x in zip("pq", X.T, strict=True))
    return Dataset(columns, Nominal("class", tuple("abcd"[:classes]), y)), X, y


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize("classes", [2, 3, 4])
def test_measures(classes, is_weighted):
    table, X, y = rows_of(classes, classes)
    weights = np.random.default_rng(0).random(len(y)) if is_weighted else None
    table = replace(table, weights=weights)
    shares = CategoricalNB().fit(X, y, weights).predict_proba(X)
    result, given = on_training(table, settings()), {"sample_weight": weights}
    scores = shares[:, 1] if classes == 2 else shares
    assert result.auc == pytest.approx(metrics.roc_auc_score(y, scores, multi_class="ovr", **given))
    assert result.accuracy == pytest.approx(metrics.accuracy_score(y, result.predicted, **given))
    assert result.kappa == pytest.approx(metrics.cohen_kappa_score(y, result.predicted, **given))
    assert result.log_loss == pytest.approx(metrics.log_loss(y, shares, **given))
    first = on_training(table, settings(positive="A"))
    assert first.auc == pytest.approx(metrics.roc_auc_score(y == 0, shares[:, 0], **given))
    expected = metrics.roc_curve(y == 0, shares[:, 0], drop_intermediate=False, **given)[:2]
    assert np.array(first.ranking(0).roc())[:, :-1] == pytest.approx(np.array(expected))


def test_calibration():
    table, X, y = rows_of(0, 2)
    shares = CategoricalNB().fit(X, y).predict_proba(X)[:, 1]
    _, expected, found = np.array(on_training(table, settings()).ranking(1).calibration()).T
    assert np.allclose([found, expected], calibration.calibration_curve(y, shares, n_bins=10))


@pytest.mark.parametrize("threshold", [0, 0.2, 0.5, 0.8, 1])
@pytest.mark.parametrize("positive", [0, 1])
def test_a_threshold(threshold, positive):
    table, X, y = rows_of(1, 2)
    theirs = FixedThresholdClassifier(CategoricalNB(), threshold=threshold, pos_label=positive)
    ours = on_training(table, settings(threshold=threshold, positive="ab"[positive]))
    assert ours.predicted.tolist() == theirs.fit(X, y).predict(X).tolist()


def test_a_probability_that_equals_the_threshold_reaches_it():
    table = Dataset((), Nominal("class", ("a", "b"), np.array([0] * 7 + [1] * 3)))
    assert on_training(table, settings(threshold="30%")).predicted.all()
    assert not on_training(table, settings(threshold=0.300001)).predicted.any()


def test_below_the_threshold_the_likeliest_other_class_is_chosen():
    table, X, y = rows_of(2, 3)
    shares = CategoricalNB().fit(X, y).predict_proba(X)
    expected = np.where(shares[:, 0] >= 0.6, 0, 1 + shares[:, 1:].argmax(axis=1))
    found = on_training(table, settings(threshold=0.6, positive="a")).predicted
    assert found.tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("options", "matrix"),
    [
        ({"cost": "a=3"}, [[0, 3, 3], [1, 0, 1], [1, 1, 0]]),
        ({"cost": "a:c=0.5, a=3, b:a=4"}, [[0, 3, 0.5], [4, 0, 1], [1, 1, 0]]),
        ({"cost": "fn=5,fp=2", "positive": "c"}, [[0, 1, 2], [1, 0, 2], [5, 5, 0]]),
    ],
)
def test_the_class_of_least_expected_cost(options, matrix):
    table, X, y = rows_of(3, 3)
    expected = (CategoricalNB().fit(X, y).predict_proba(X) @ matrix).argmin(axis=1)
    result = on_training(table, settings(**options))
    assert result.predicted.tolist() == expected.tolist()
    assert result.cost == pytest.approx((metrics.confusion_matrix(y, expected) * matrix).sum())


@pytest.mark.parametrize("counts", [(0, 0), (0, 1), (3, 3), (2, 9), (40, 21), (50_000, 50_700)])
def test_mcnemar(counts):
    expected = binomtest(counts[0], sum(counts)).pvalue if sum(counts) else 1
    assert McNemar(*counts).p_value == pytest.approx(expected)


def test_a_split_keeps_the_shares_of_the_classes():
    table, _, y = rows_of(4, 3)
    result = on_split(table, settings(), 0.25)
    assert (result.rows, sum(result.model.sizes.values())) == (30, 90)
    assert abs(np.bincount(result.actual) - np.bincount(y) / 4).max() < 1
    with pytest.raises(InputError, match="no rows to learn from"):
        on_split(table, settings(), 1)
