"""Text, against scikit-learn and against fitting afresh."""

import pickle
import random

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.naive_bayes import BernoulliNB, MultinomialNB

from bayeslog import NaiveBayesClassifier
from bayeslog.data.tokens import words_of

pytestmark = pytest.mark.filterwarnings("ignore:.*likelihood 0 in every class")

each_model = pytest.mark.parametrize("words", ["count", "binary", "bernoulli"])
WORDS = ["the", "The", "a", "don't", "x-ray", "Größe", "ΟΔΟΣ", "café,", "42", "!!", "中文", "b_c"]


def texts(count, seed=0):
    rng = random.Random(seed)
    pool = [*WORDS * 4, *(f"rare{n}" for n in range(25))]
    X = [" ".join(rng.choices(pool, k=rng.randrange(7))) for _ in range(count)]
    return np.array(X, object), np.array(rng.choices("abc", k=count))


def peer(words):
    return BernoulliNB() if words == "bernoulli" else MultinomialNB()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Don't STOP: 4 U!", "don t stop 4 u"),
        ("Cafe\u0301 ΟΔΟΣ İyi", "café οδος iyi"),
        ("यह फ़िल्म अच्छी है।", "यह फ़िल्म अच्छी है"),
        ("好电影,iPhoneはスマホ", "好 电 影 iphone は スマホ"),
    ],
)
def test_words(text, words):
    assert words_of(text) == words.split()


@each_model
def test_the_sklearn_estimator_is_its_vectorizer_and_model(words):
    (X, y), (new, _) = texts(60), texts(30, seed=1)
    vectorizer = CountVectorizer(binary=words == "binary").fit(X)
    expected = peer(words).fit(vectorizer.transform(X), y).predict_proba(vectorizer.transform(new))
    ours = NaiveBayesClassifier("sklearn", words=words).fit(X, y)
    assert ours.predict_proba(new) == pytest.approx(expected)
    one_by_one = [list(each.probabilities.values()) for each in ours.explain(new)]
    assert np.array(one_by_one) == pytest.approx(expected)


@pytest.mark.parametrize("words", ["count", "bernoulli"])
@pytest.mark.parametrize("vectorizer", [CountVectorizer, TfidfVectorizer])
def test_sparse_counts(words, vectorizer):
    X, y = texts(40)
    counts = vectorizer().fit_transform(X)
    expected = peer(words).fit(counts[:20], y[:20]).predict_proba(counts)
    for form in counts, counts.toarray():
        ours = NaiveBayesClassifier(words=words).fit(form[:20], y[:20])
        assert pickle.loads(pickle.dumps(ours)).predict_proba(form) == pytest.approx(expected)
    assert list(ours.explain(counts[30])[0].probabilities.values()) == pytest.approx(expected[30])
    rest = peer(words).fit(counts[1:], y[1:]).predict_proba(counts[0])
    assert ours.leave_one_out(counts, y, method="predict_proba")[:1] == pytest.approx(rest)
    with pytest.raises(ValueError, match="Negative values"):
        ours.fit(-counts, y)


@each_model
@pytest.mark.parametrize("settings", [{}, {"m": 2}, {"estimator": "plain"}])
@pytest.mark.parametrize("is_weighted", [False, True])
def test_leaving_out_is_fitting_afresh(words, settings, is_weighted):
    column, y = texts(20, seed=2)
    column[3] = None
    X = pd.DataFrame({"body": column, "size": np.arange(20.0) % 7})
    weights = np.random.default_rng(0).random(20) + 0.1 if is_weighted else np.ones(20)
    model = NaiveBayesClassifier(words=words, text=["body"], **settings)
    found = model.leave_one_out(X, y, weights if is_weighted else None, method="predict_proba")
    for row in range(20):
        rest = np.arange(20) != row
        expected = model.fit(X[rest], y[rest], weights[rest]).predict_proba(X[~rest])
        assert found[row] == pytest.approx(expected[0]), row


@each_model
def test_learning_in_parts(words):
    X, y = texts(50)
    whole, parts = NaiveBayesClassifier(words=words).fit(X, y), NaiveBayesClassifier(words=words)
    for rows in np.array_split(np.arange(50), 7):
        parts = pickle.loads(pickle.dumps(parts.partial_fit(X[rows], y[rows])))
    assert parts.predict_proba(X) == pytest.approx(whole.predict_proba(X))


def test_a_page_marks_the_words_and_keeps_them_text():
    model = NaiveBayesClassifier().fit(["good fun", "bad script"], ["pos", "neg"])
    page = model.explain(["Good <script> or"])[0]._repr_html_()
    assert 'title="x2 for pos">Good</mark> &lt;<mark' in page
    assert "</mark>&gt; or</p>" in page
