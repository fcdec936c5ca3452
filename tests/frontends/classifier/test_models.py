import pickle

import numpy as np
import pytest
from sklearn.datasets import load_iris

from bayeslog import NaiveBayesClassifier

X, y = load_iris(return_X_y=True)


@pytest.mark.parametrize("options", [{"model": "tan"}, {"model": "aode"}, {"bins": 4}])
def test_a_pickle_keeps_the_cuts_and_counts_but_not_the_rows(options):
    rows = np.tile(X, (20, 1))
    classifier = NaiveBayesClassifier(**options).fit(rows, np.tile(y, 20))
    expected = classifier.predict_proba(X)
    rows[:] = 0
    stored = pickle.dumps(classifier)
    assert len(stored) < rows.nbytes / 2
    assert pickle.loads(stored).predict_proba(X) == pytest.approx(expected)
    assert not hasattr(classifier, "partial_fit")
    with pytest.raises(ValueError, match="all the rows at once"):
        classifier.merge(classifier)


@pytest.mark.parametrize("model", ["tan", "aode"])
def test_shards_of_categories_add_up(model):
    words = X.round().astype(str).astype(object)
    words[::7, 1] = None
    whole, parts = (
        NaiveBayesClassifier(model=model).fit(words, y),
        NaiveBayesClassifier(model=model),
    )
    for rows in np.array_split(np.arange(len(y)), 4):
        parts.partial_fit(words[rows], y[rows])
    assert parts.predict_proba(words) == pytest.approx(whole.predict_proba(words))


def test_costs_by_label_by_pair_and_as_a_matrix():
    costs = {1: 9}, {(1, 0): 9, (1, 2): 9}, [[0, 1, 1], [9, 0, 9], [1, 1, 0]]
    found = [NaiveBayesClassifier(cost=cost).fit(X, y).predict(X).tolist() for cost in costs]
    shares = NaiveBayesClassifier().fit(X, y).predict_proba(X)
    assert found == [(shares @ costs[2]).argmin(axis=1).tolist()] * 3
    assert found[0] != shares.argmax(axis=1).tolist()
