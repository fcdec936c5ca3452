import pickle
import warnings
from functools import reduce

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV, LeaveOneOut, cross_val_predict
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OrdinalEncoder
from sklearn.utils.estimator_checks import (
    check_dataframe_column_names_consistency,
    parametrize_with_checks,
)

from bayeslog import NaiveBayesClassifier, Prolog

pytestmark = pytest.mark.filterwarnings("ignore:.*likelihood 0 in every class")

SETTINGS = [
    *({"estimator": name} for name in ("laplace", "plain", "lab", "weka", "sklearn")),
    {"m": 3},
    {"alpha": 0.3, "nominal": ["count"]},
]
each_setting = pytest.mark.parametrize("settings", SETTINGS, ids=str)


def mixed_rows(rows=60, seed=0):
    random = np.random.default_rng(seed)
    classes = random.integers(3, size=rows)

    def noisy(values):
        return np.array(values)[(classes + random.integers(2, size=rows)) % len(values)]

    frame = pd.DataFrame(
        {
            "word": pd.Series(noisy(["a", "b", "c", "d"]), dtype=object),
            "text": pd.Series(noisy(["x", "y", "z"]), dtype="string"),
            "kind": pd.Categorical(noisy([30, 10, 20])),
            "flag": pd.array(noisy([True, False, False]), "boolean"),
            "count": pd.array(noisy([1, 2, 5]), "Int64"),
            "size": (random.normal(size=rows) + classes).round(1),
        }
    )
    return frame.mask(random.random(frame.shape) < 0.15), np.array(["p", "q", "r"])[classes]


def assert_same(one, other, X):
    assert list(one.classes_) == list(other.classes_)
    assert one.class_count_ == pytest.approx(other.class_count_)
    assert one.predict_proba(X) == pytest.approx(other.predict_proba(X), abs=1e-9)
    assert list(one.predict(X)) == list(other.predict(X))


@pytest.mark.filterwarnings("ignore:invalid value encountered in cast")
@parametrize_with_checks([NaiveBayesClassifier(), NaiveBayesClassifier(nominal="all")])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_column_names_are_checked():
    check_dataframe_column_names_consistency("NaiveBayesClassifier", NaiveBayesClassifier())


def test_it_agrees_with_scikit_learn():
    X, y = mixed_rows(300)
    words = X[["word", "text"]].fillna("none")
    weights = np.random.default_rng(0).random(len(y))
    peer = make_pipeline(OrdinalEncoder(), CategoricalNB(alpha=0.5))
    peer.fit(words, y, categoricalnb__sample_weight=weights)
    ours = NaiveBayesClassifier(alpha=0.5).fit(words, y, weights)
    assert ours.predict_log_proba(words) == pytest.approx(peer.predict_log_proba(words))
    X, y = load_iris(return_X_y=True)
    assert_same(NaiveBayesClassifier("sklearn").fit(X, y), GaussianNB().fit(X, y), X)


def test_it_agrees_with_prolog():
    X, y = mixed_rows()
    X = X[["word", "text", "flag"]]
    p = Prolog()
    p.load_rows(X.assign(target=y))
    goal = (
        "example(_, _, _E), posterior(_E, _P, [estimator(laplace)]), findall(S, member(_/S, _P), L)"
    )
    expected = np.array([answer["L"] for answer in p.query(goal)])
    assert NaiveBayesClassifier().fit(X, y).predict_proba(X) == pytest.approx(expected)


def test_every_way_of_holding_the_rows_gives_one_model():
    X, y = mixed_rows()
    expected = NaiveBayesClassifier().fit(X, y).predict_proba(X)
    plain = X.astype(object).where(X.notna(), None)
    for rows in X.astype(object), plain.to_numpy(), plain.to_numpy().tolist():
        model = NaiveBayesClassifier(nominal=[2]).fit(rows, pd.Series(y, dtype="category"))
        assert model.predict_proba(rows) == pytest.approx(expected)


def test_unseen_and_missing_values_are_skipped():
    model = NaiveBayesClassifier().fit([["clear"], ["clear"], ["wet"]], ["go", "go", "stay"])
    for rows in [["fog"]], [[None]], [[np.nan]], [[7]]:
        assert model.predict_proba(rows)[0] == pytest.approx([2 / 3, 1 / 3])


def test_codes_match_whether_they_are_integers_or_floats():
    model = NaiveBayesClassifier("plain", nominal="all").fit([[1], [2], [2]], [False, True, True])
    assert model.predict(np.array([[1.0], [np.nan]])).tolist() == [False, True]


def test_values_with_one_text_are_one_value():
    model = NaiveBayesClassifier("plain").fit([[1], ["1"], ["x"], ["x"], ["1"]], [*"aabbb"])
    assert model.predict_proba([["1"]])[0] == pytest.approx([2 / 3, 1 / 3])


def test_a_row_that_rules_out_every_class_gets_the_priors_and_a_warning():
    X = [["clear", "low"], ["clear", "low"], ["wet", "high"]]
    model = NaiveBayesClassifier("plain").fit(X, ["go", "go", "stay"])
    with pytest.warns(UserWarning, match="1 of 1 rows have likelihood 0") as caught:
        assert model.predict_proba([["clear", "high"]])[0] == pytest.approx([2 / 3, 1 / 3])
    assert caught[0].filename == __file__
    assert model.predict([["clear", "high"]]).tolist() == ["go"]


def test_many_attributes_do_not_underflow():
    X = np.array([[value] * 500 for value in "yynnnnnnnn" + "ynnnnnnnnn"])
    model = NaiveBayesClassifier("plain").fit(X, [*"a" * 10, *"b" * 10])
    assert model.predict(X[:1]).tolist() == ["a"]
    assert model.predict_log_proba(X[:1])[0, 1] == pytest.approx(500 * np.log(0.5))


@each_setting
def test_shards_add_up_to_the_whole(settings):
    X, y = mixed_rows()
    order = np.argsort(y)[::-1]
    X, y = X.iloc[order].reset_index(drop=True), y[order]
    X.loc[:9, "word"] = X.loc[10:39, "size"] = X.loc[40:, "text"] = None
    weights = np.random.default_rng(1).integers(4, size=len(y))
    cuts = slice(0, 10), slice(10, 40), slice(40, None)
    model = NaiveBayesClassifier(**settings)
    whole = clone(model).fit(X, y, weights)
    shards = [pickle.loads(pickle.dumps(clone(model).fit(X[c], y[c], weights[c]))) for c in cuts]
    for cut in cuts:
        model.partial_fit(X[cut], y[cut], sample_weight=weights[cut])
    for other in model, *(reduce(NaiveBayesClassifier.merge, s) for s in (shards, shards[::-1])):
        assert_same(other, whole, mixed_rows(seed=1)[0])
    assert shards[0].class_count_.sum() == weights[:10].sum()


def test_a_merge_does_not_change_who_wins_a_tie():
    late, early = (NaiveBayesClassifier("weka").fit([["x"]], [label]) for label in "ba")
    assert late.merge(early).predict([["x"]]).tolist() == ["a"]


def test_declared_classes_are_listed_and_never_predicted():
    model = NaiveBayesClassifier().partial_fit([["a"], ["b"]], [1, 10], classes=[10, 2, 1])
    assert model.classes_.tolist() == [1, 2, 10]
    assert model.predict_proba([["b"]])[0] == pytest.approx([1 / 3, 0, 2 / 3])


@pytest.mark.parametrize("settings", [*SETTINGS[:4], *SETTINGS[5:], {"alpha": "auto"}], ids=str)
def test_leave_one_out_equals_refitting(settings):
    X, y = mixed_rows(16)
    if settings.get("estimator") == "weka":
        # It counts the values of all the rows as declared, which a refit knows only for categories.
        X = X[["kind", "size"]]
    weights = np.random.default_rng(1).integers(4, size=len(y)) if "m" in settings else np.ones(16)
    model = NaiveBayesClassifier(**settings)
    refitted = [
        (clone(model).fit(X.iloc[rest], y[rest], weights[rest]), X.iloc[own])
        for rest, own in LeaveOneOut().split(X)
    ]
    for method in "predict_proba", "predict":
        expected = np.concatenate([getattr(each, method)(row) for each, row in refitted])
        found = model.leave_one_out(X, y, weights, method=method)
        assert found == pytest.approx(expected, abs=1e-9)
    assert not hasattr(model, "n_features_in_")


def test_pipelines_and_searches():
    X, y = mixed_rows()
    pipeline = make_pipeline(FunctionTransformer(lambda X: X.iloc[:, :4]), NaiveBayesClassifier())
    grid = {"naivebayesclassifier__alpha": [1e6, 1]}
    search = GridSearchCV(pipeline, grid, cv=3, error_score="raise").fit(X, y)
    assert search.best_estimator_[-1].alpha_ == 1
    assert (cross_val_predict(search.best_estimator_, X, y, cv=3) == y).mean() > 0.6


def test_explanations_agree_with_predictions():
    X, y = mixed_rows()
    model = NaiveBayesClassifier().fit(X, np.unique(y, return_inverse=True)[1])
    rows = X[:8].assign(word="<b>new")
    explained = model.explain(rows)
    assert [each.predicted for each in explained] == model.predict(rows).tolist()
    shares = np.array([list(each.probabilities.values()) for each in explained])
    assert shares == pytest.approx(model.predict_proba(rows))
    assert explained[0].skipped == {"word": "<b>new"}
    assert "<b>new" in str(explained[0])
    assert "&lt;b&gt;new" in explained[0]._repr_html_()


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda m, X, y: m.predict(X.assign(size="big")), "column size was numeric"),
        (lambda m, X, y: m.partial_fit(X.assign(size="big"), y), "column size was numeric"),
        (lambda m, X, y: m.fit(X.assign(other=np.inf), y), "other has infinity in row 0"),
        (lambda m, X, y: m.fit(X.assign(other=np.arange(60) * 1e300), y), "other are too large"),
        (lambda m, X, y: m.fit(X, [np.nan, *y[1:]]), "no class for row 0"),
        (lambda m, X, y: m.fit(X[["word", "word"]], y), "called 'word'"),
        (lambda m, X, y: m.fit(X, y, -np.ones(60)), "negative"),
        (lambda m, X, y: m.partial_fit(X, np.arange(60) % 2), "mix strings"),
        (lambda m, X, y: m.merge(clone(m).fit(X.iloc[:, 1:], y)), "differ in .*: word"),
        (lambda m, X, y: m.merge(NaiveBayesClassifier(alpha=2).fit(X, y)), "different param"),
        (lambda m, X, y: m.merge(NaiveBayesClassifier(alpha="auto").fit(X, y)), "all the rows"),
        (lambda m, X, y: m.leave_one_out(X, y, method="score"), "method must be"),
        (lambda m, X, y: m.leave_one_out(X[:1], y[:1]), "at least 2"),
        (lambda m, X, y: NaiveBayesClassifier(nominal=["sise"]).fit(X, y), "'sise'"),
        (lambda m, X, y: NaiveBayesClassifier("lapalce").fit(X, y), "choose from"),
    ],
)
def test_mistakes_are_named_and_leave_the_model_as_it_was(mistake, message):
    X, y = mixed_rows()
    model = NaiveBayesClassifier().fit(X, y)
    with pytest.raises(ValueError, match=message):
        mistake(model, X, y)
    with warnings.catch_warnings(action="error"):
        assert_same(model, NaiveBayesClassifier().fit(X, y), X)


def test_polars_frames_and_dicts_are_taken_as_pandas_frames_are():
    import polars as pl

    X, y = mixed_rows()
    X = X.drop(columns="kind")
    expected = NaiveBayesClassifier().fit(X, y).predict_proba(X)
    dicts = X.astype(object).where(X.notna(), None).to_dict("records")
    frame = pl.DataFrame(dicts)
    model = NaiveBayesClassifier().fit(frame, pl.Series(y))
    assert model.predict_proba(frame) == pytest.approx(expected)
    with pytest.raises(ValueError, match="same order"):
        model.predict(frame.select(frame.columns[::-1]))
    sparse = [{k: v for k, v in reversed(row.items()) if v is not None} for row in dicts]
    assert NaiveBayesClassifier().fit(dicts, y).predict_proba(sparse) == pytest.approx(expected)


@pytest.mark.parametrize("weights", [None, [1, 0.5, 2, 3] * 10])
def test_means_and_variances_pass_over_gaps_and_classes_without_numbers(weights):
    random = np.random.default_rng(0)
    x, y = random.normal(size=40), random.integers(5, size=40)
    x[np.isin(y, [0, 2, 4]) | (np.arange(40) % 5 == 0)] = np.nan
    fitted = NaiveBayesClassifier(variance="population").fit(x[:, None], y, weights)
    for label in range(5):
        own = np.array(weights or 1) * ~np.isnan(x) * (y == label if label % 2 else 1)
        mean = np.average(np.nan_to_num(x), weights=own)
        variance = np.average((np.nan_to_num(x) - mean) ** 2, weights=own)
        assert fitted.means_["x0"][label] == pytest.approx(mean)
        assert fitted.variances_["x0"][label] == pytest.approx(variance)


@pytest.mark.parametrize("settings", [{}, {"estimator": "weka"}, {"bins": "auto"}], ids=str)
def test_changing_the_arrays_after_fit_changes_nothing(settings):
    X, y = load_iris(return_X_y=True)
    X[y == 0, 3] = 0.2  # So this class's variance depends on the gaps between all the numbers.
    arrays = np.asfortranarray(X), y.copy(), np.ones(len(y))
    fitted = NaiveBayesClassifier(**settings).fit(*arrays)
    for array in arrays:
        array[:] = 2
    expected = NaiveBayesClassifier(**settings).fit(X, y).predict_log_proba(X)
    assert fitted.predict_log_proba(X) == pytest.approx(expected)


def test_fitted_means_and_variances():
    X, y = load_iris(return_X_y=True)
    ours, peer = NaiveBayesClassifier("sklearn").fit(X, y), GaussianNB().fit(X, y)
    assert ours.means_["x2"] == pytest.approx(peer.theta_[:, 2])
    assert ours.variances_["x2"] == pytest.approx(peer.var_[:, 2])


def test_a_dict_alone_is_a_row_or_a_table():
    table = {"sky": ["clear", "wet", "wet", "clear"], "degrees": [24, 12, None, 20]}
    model = NaiveBayesClassifier().fit(table, ["go", "stay", "stay", "go"])
    assert model.predict({"sky": "wet"}).tolist() == ["stay"]
    assert model.predict({"sky": ["wet", "clear"]}).tolist() == ["stay", "go"]
    assert np.array_equal(model.predict_proba(table), model.predict_proba(pd.DataFrame(table)))
