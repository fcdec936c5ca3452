"""scikit-learn's learners on the rows and folds of an evaluation, and McNemar's test."""

import math
import warnings
from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any, NamedTuple

import numpy as np

from bayeslog.data.columns import cells
from bayeslog.data.dataset import Codes, Dataset, Floats, Numeric
from bayeslog.data.tokens import words_of
from bayeslog.files import InputError
from bayeslog.models.metrics import Evaluation
from bayeslog.models.model import Model, recoded
from bayeslog.models.scoring import Judge, Scores
from bayeslog.models.validation import Progress, training_rows, watched

LEARNERS = {
    "tree": "a decision tree, split by entropy and not pruned",
    "knn": "the 5 nearest neighbours",
    "logistic": "logistic regression, with an L2 penalty",
    "forest": "a random forest of 100 trees",
}
# The most rows times columns that are handed over as a dense array.
_DENSE_CELLS = 20_000_000


class McNemar(NamedTuple):
    """How many rows only the one or only the other of two learners got right."""

    only_first: int
    only_second: int

    @classmethod
    def of(cls, first: Evaluation, second: Evaluation) -> "McNemar":
        one, other = first.predicted == first.actual, second.predicted == second.actual
        return cls(int((one & ~other).sum()), int((other & ~one).sum()))

    @property
    def p_value(self) -> float:
        """The exact two-sided binomial test of whether both are equally often right."""
        rows, fewer = sum(self), min(self)
        ways = math.lgamma(rows + 1) - math.lgamma(fewer + 1) - math.lgamma(rows - fewer + 1)
        # Each term of the tail is the one before, times k / (rows - k + 1).
        k = np.arange(fewer, 0, -1)
        tail = 1 + float(np.cumprod(k / (rows - k + 1)).sum())
        return min(2 * tail * math.exp(ways - rows * math.log(2)), 1.0)


def can_learn() -> bool:
    return find_spec("sklearn") is not None


def rival(
    name: str,
    ours: Evaluation,
    dataset: Dataset,
    test: Dataset | None,
    seed: int,
    progress: Progress = None,
) -> Evaluation:
    """Test a learner as `ours` was tested: on its folds of `dataset`, or else on the `test` rows.

    It decides by the same threshold or costs.
    """
    if dataset.irregular:
        raise InputError(f"{name} takes a table, but a row repeats an attribute or has a variable")
    model, tested = ours.model, test or dataset
    usable, judge = training_rows(dataset)[1], Judge(model, model.classes)

    def blocks() -> Iterator[Scores]:
        for rows in [ours.positions] if ours.folds is None else ours.folds:
            training = dataset.take(usable if ours.folds is None else np.setdiff1d(usable, rows))
            shares = _probabilities(name, model, training, tested.take(rows), seed)
            with np.errstate(divide="ignore"):
                logs = np.log(shares)
            yield judge(rows, logs)

    scores = watched(blocks(), len(ours.positions), progress)
    return Evaluation.of(scores, tested, model, ours.method)


def _probabilities(name: str, model: Model, training: Dataset, test: Dataset, seed: int) -> Floats:
    """Shaped (the model's classes, rows)."""
    classes, shares = model.class_codes(training.target), np.zeros((len(model.classes), len(test)))
    known, asked = _encoded(training, test)
    if classes.min() == classes.max() or not known.shape[1]:
        sizes = np.bincount(classes, training.weights, len(shares))
        return np.asarray(shares + (sizes / sizes.sum())[:, None])
    learner = _learner(name, len(training), seed)
    if training.weights is not None and name == "knn":
        raise InputError("knn cannot take weights for its rows")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # Such as of classes with few rows.
        weights = [] if training.weights is None else [training.weights / training.weights.mean()]
        learner.fit(known, classes, *weights)
    shares[learner.classes_] = learner.predict_proba(asked).T
    return shares


def _learner(name: str, rows: int, seed: int) -> Any:
    from sklearn import ensemble, linear_model, neighbors, tree

    return {
        "tree": tree.DecisionTreeClassifier(criterion="entropy", random_state=seed % 2**32),
        "knn": neighbors.KNeighborsClassifier(min(5, rows)),
        "logistic": linear_model.LogisticRegression(max_iter=1000),
        "forest": ensemble.RandomForestClassifier(random_state=seed % 2**32),
    }[name]


def _encoded(training: Dataset, test: Dataset) -> tuple[Any, Any]:
    """Both sets of rows as numbers, by what the training rows alone say.

    A category is one-hot, text is word counts, and a number is standardised, with 0 if missing.
    """
    from scipy import sparse

    parts, tested = [sparse.csr_matrix((len(training) + len(test), 0))], test.attributes
    for column in training.attributes:
        other = next((c for c in tested if c.name == column.name), None)
        if other is None:
            continue
        if isinstance(column, Numeric):
            assert isinstance(other, Numeric)
            part = _standardised(column.numbers, other.numbers)[:, None]
        else:
            assert not isinstance(other, Numeric)
            if column.attribute.kind == "text":
                part = _word_counts(*([text or "" for text in cells(c)] for c in (column, other)))
            else:
                part = _one_hot(np.concatenate([column.codes, recoded(other, column.values)]))
        parts.append(sparse.csr_matrix(part))
    whole = sparse.hstack(parts, format="csr")
    whole = whole.toarray() if math.prod(whole.shape) <= _DENSE_CELLS else whole
    return whole[: len(training)], whole[len(training) :]


def _standardised(known: Floats, asked: Floats) -> Floats:
    numbers, present = np.concatenate([known, asked]), known[~np.isnan(known)]
    if not len(present):
        return np.zeros(len(numbers))
    return np.asarray(np.nan_to_num((numbers - present.mean()) / (present.std() or 1)))


def _one_hot(codes: Codes) -> Any:
    from scipy import sparse

    rows = np.flatnonzero(codes >= 0)
    shape = len(codes), int(codes.max()) + 1
    return sparse.csr_matrix((np.ones(len(rows)), (rows, codes[rows])), shape)


def _word_counts(known: list[str], asked: list[str]) -> Any:
    from scipy import sparse
    from sklearn.feature_extraction.text import CountVectorizer

    if not any(map(words_of, known)):
        return np.zeros((len(known) + len(asked), 0))
    counter = CountVectorizer(analyzer=words_of)
    return sparse.vstack([counter.fit_transform(known), counter.transform(asked)])
