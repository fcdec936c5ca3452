import numpy as np
import pytest

from bayeslog.data.columns import coded
from bayeslog.data.dataset import MISSING, Dataset, Nominal, Numeric
from bayeslog.data.schema import standard_order
from bayeslog.data.text import Text
from bayeslog.files import InputError
from bayeslog.lab.load import load_dataset
from bayeslog.lab.symbols import value_term
from bayeslog.models.curve import learning_curve
from bayeslog.models.estimators import ESTIMATORS, LAB, estimator_from
from bayeslog.models.ranking import rank_attributes
from bayeslog.models.validation import (
    cross_validate,
    fit,
    leave_one_out,
    on_training,
    stratified_folds,
)
from bayeslog.prolog.terms.order import key

LAPLACE = ESTIMATORS["laplace"]
TENNIS = load_dataset("playtennis").table


def noisy_table(rows, signal, attributes=4):
    random = np.random.default_rng(0)
    classes = random.integers(0, 3, rows)
    codes = np.where(
        random.random((attributes, rows)) < signal,
        classes,
        random.integers(0, 9, (attributes, rows)),
    )
    columns = (Nominal(f"a{i}", tuple("123456789"), own) for i, own in enumerate(codes))
    return Dataset(tuple(columns), Nominal("class", ("a", "b", "c"), classes))


def test_metrics_match_scikit_learn():
    metrics = pytest.importorskip("sklearn.metrics")
    result = leave_one_out(noisy_table(300, 0.3), LAPLACE)
    pair = result.actual, result.predicted
    assert result.kappa == pytest.approx(metrics.cohen_kappa_score(*pair))
    expected = np.array(metrics.precision_recall_fscore_support(*pair)).T
    found = [(m.precision, m.recall, m.f1, m.rows) for m in result.by_class.values()]
    assert np.array(found) == pytest.approx(expected)
    assert result.confusion == dict(np.ndenumerate(metrics.confusion_matrix(*pair)))


def test_interval_baseline_and_log_loss():
    result = leave_one_out(TENNIS, LAB)
    assert result.interval == pytest.approx((0.3259, 0.7862), abs=1e-4)
    assert (result.baseline, result.classes[result.majority]) == (9, "yes")
    priors_only = on_training(Dataset((), TENNIS.target), LAB)
    assert priors_only.log_loss == pytest.approx(0.940286 * np.log(2))


def test_folds_are_stratified_and_seeded():
    classes = np.repeat([0, 1, 2], [50, 23, 2])
    folds = stratified_folds(classes, 5, seed=3)
    assert sorted(np.concatenate(folds)) == list(range(75))
    assert np.ptp([np.bincount(classes[rows], minlength=3) for rows in folds], axis=0).max() == 1
    assert np.array_equal(folds, stratified_folds(classes, 5, seed=3))
    assert not np.array_equal(folds, stratified_folds(classes, 5, seed=4))


def test_rows_of_unknown_class_take_no_part():
    extra = [
        Nominal(column.name, column.values, np.insert(column.codes, 0, code))
        for column, code in [*((c, 0) for c in TENNIS.attributes), (TENNIS.target, MISSING)]
    ]
    table = Dataset(tuple(extra[:-1]), extra[-1])
    for test in leave_one_out, on_training, cross_validate:
        result, expected = test(table, LAB), test(TENNIS, LAB)
        assert result.positions.tolist() == list(range(1, 15))
        assert np.array_equal(result.log_actual, expected.log_actual)


def test_alpha_auto_smooths_noise_more_than_signal():
    auto = estimator_from({"alpha": "auto"})
    assert (
        fit(noisy_table(150, 0, 20), auto).estimator.alpha
        > 1
        > fit(noisy_table(150, 1), auto).estimator.alpha
    )
    for test in leave_one_out, cross_validate:
        assert test(noisy_table(150, 1), auto).correct == 150


def test_the_learning_curve_starts_at_leave_one_out():
    first, *rest = learning_curve(TENNIS, ESTIMATORS["plain"])
    assert (first.training_rows, first.accuracy, first.all_zero) == (13, 8 / 14, 0)
    assert rest[-1].accuracy < first.accuracy
    assert rest[-1].all_zero_share > 0.1


def test_the_learning_curve_makes_fewer_draws_of_a_large_model():
    def draws(words):
        texts = (" ".join(f"w{row}x{n}" for n in range(words)) for row in range(4))
        table = Dataset((Text.of(coded("text", texts)),), coded("class", "abab"))
        return learning_curve(table, LAPLACE)[0].draws

    assert draws(20_000) < draws(2) / 10


def test_information_gain_is_mitchells():
    gains = [(name.lower(), round(gain, 3)) for name, gain in rank_attributes(TENNIS)]
    assert gains == [
        ("outlook", 0.247),
        ("humidity", 0.152),
        ("wind", 0.048),
        ("temperature", 0.029),
    ]


def test_a_number_is_ranked_by_its_best_threshold():
    columns = Numeric("flat", np.ones(4)), Numeric("x", np.array([1.0, 3, 5, 7]))
    table = Dataset(columns, Nominal("class", ("a", "b"), np.array([0, 0, 1, 1])))
    assert rank_attributes(table) == [("x", 1), ("flat", 0)]


def test_classes_are_ordered_as_facts_order_them():
    values = ["b", "10", "B", "9", "-1", "2.5", "2.50", "1.0", "1", "01", "1e3", "-0"]
    assert sorted(values, key=standard_order) == sorted(values, key=lambda v: key(value_term(v)))


def test_numbers_too_large_to_square_are_refused():
    table = Dataset(
        (Numeric("x", np.array([1e200, -1e200])),), Nominal("c", ("a",), np.zeros(2, int))
    )
    with pytest.raises(InputError, match="numbers in x are too large"):
        fit(table, LAPLACE)
