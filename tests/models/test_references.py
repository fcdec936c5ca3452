"""The estimators give the answers of the tools that they are named after."""

from pathlib import Path

import numpy as np
import pytest

from bayeslog.data.align import one_row
from bayeslog.data.dataset import Dataset, Nominal, Numeric
from bayeslog.data.options import ReadOptions
from bayeslog.lab.load import load_dataset
from bayeslog.models.estimators import ESTIMATORS
from bayeslog.models.scoring import joined, score
from bayeslog.models.validation import fit, leave_one_out, on_training

WEKA = Path("/usr/share/doc/weka/examples")
SHARED = Path(__file__).parents[3] / "shared" / "data"

# Rows classified correctly: on the training rows, and left out one at a time.
REFERENCES = {
    WEKA / "weather.nominal.arff": {"weka": (13, 7), "sklearn": (13, 7), "lab": (13, 8)},
    WEKA / "weather.numeric.arff": {"weka": (13, 9)},
    WEKA / "contact-lenses.arff": {"weka": (23, 17), "sklearn": (23, 17), "lab": (23, 17)},
    WEKA / "vote.arff": {"weka": (393, 392), "sklearn": (393, 392), "lab": (393, 392)},
    WEKA / "soybean.arff": {"weka": (640, 636), "sklearn": (620, 616), "lab": (650, 641)},
    WEKA / "iris.arff": {"weka": (144, 143), "sklearn": (144, 143)},
    WEKA / "credit-g.arff": {"weka": (772, 751)},
    SHARED / "uci/agaricus-lepiota.data": {"sklearn": (7772, 7764), "lab": (8101, 8099)},
    SHARED / "uci/car.data": {"sklearn": (1506, 1478), "lab": (1510, 1487)},
    SHARED / "uci/house-votes-84.data": {"sklearn": (393, 392), "lab": (393, 392)},
    SHARED / "tennis/comma_noheader.txt": {"plain": (13, 8), "lab": (13, 8)},
    SHARED / "tennis/comma_integer_coded.txt": {"plain": (12, 7), "lab": (12, 7)},
}
CLASS_FIRST = {"agaricus-lepiota.data", "house-votes-84.data"}


@pytest.mark.parametrize("path", REFERENCES, ids=lambda path: path.name)
def test_rows_classified_correctly(path):
    if not path.exists():
        pytest.skip(f"{path.name} is not installed")
    options = ReadOptions(class_column="1" if path.name in CLASS_FIRST else None)
    table = load_dataset(str(path), options).table
    found = {
        name: tuple(test(table, ESTIMATORS[name]).correct for test in (on_training, leave_one_out))
        for name in REFERENCES[path]
    }
    assert found == REFERENCES[path]


@pytest.mark.parametrize(
    ("name", "expected", "places"),
    [("plain", 0.634518, 6), ("lab", 0.634518, 6), ("weka", 0.599, 3), ("sklearn", 0.617245, 6)],
)
def test_probability_of_tennis_on_a_cool_rainy_day(name, expected, places):
    dataset = load_dataset("playtennis")
    model = fit(dataset.table, ESTIMATORS[name])
    scores = joined(score(model, one_row(dataset.table, ["rain", "cool", "high", "weak"])))
    yes = np.exp(scores.log_probabilities[model.classes.index("yes"), 0])
    assert round(yes, places) == expected


def test_weighted_numbers_match_scikit_learn():
    naive_bayes = pytest.importorskip("sklearn.naive_bayes")
    random = np.random.default_rng(1)
    classes = random.integers(0, 3, 200)
    x = random.normal(classes[:, None], [1, 5, 1e-4], (200, 3))
    columns = tuple(Numeric(f"x{i}", x[:, i]) for i in range(3))
    weights = random.integers(1, 4, 200)
    table = Dataset(columns, Nominal("class", ("a", "b", "c"), classes), weights.astype(float))
    peer = naive_bayes.GaussianNB().fit(x.repeat(weights, axis=0), classes.repeat(weights))
    ours = joined(score(fit(table, ESTIMATORS["sklearn"]), table))
    assert pytest.approx(peer.predict_log_proba(x), rel=1e-6, abs=1e-9) == ours.log_probabilities.T
