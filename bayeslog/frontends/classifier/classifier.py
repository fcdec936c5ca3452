"""`NaiveBayesClassifier`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from typing import Any, Literal, Self, get_args

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from bayeslog.data.dataset import Floats
from bayeslog.data.schema import Attribute, Schema, standard_order
from bayeslog.files import InputError
from bayeslog.frontends.classifier import pickles
from bayeslog.frontends.classifier.columns import costs_of, priors_of, united, words_for
from bayeslog.frontends.classifier.explained import Explained
from bayeslog.frontends.classifier.results import Method, collected
from bayeslog.frontends.classifier.tables import column_names, new_rows, training_table
from bayeslog.models.catalog import new_model
from bayeslog.models.estimators import Estimator, estimator_from
from bayeslog.models.explanation import explain
from bayeslog.models.model import Model
from bayeslog.models.scoring import score
from bayeslog.models.validation import fit, score_left_out


class NaiveBayesClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Naive Bayes on strings, categories, numbers and missing values, with no encoder.

    Parameters
    ----------
    estimator : {"laplace", "plain", "lab", "weka", "sklearn"}, default="laplace"
        The rules that turn counts into probabilities, as for `bayeslog evaluate`.
    alpha : float or "auto", optional
        What laplace adds to each count, in place of 1. "auto" chooses by leave-one-out, which
        needs all the rows at once, and so rules out `partial_fit` and `merge`.
    m : float, optional
        The weight of the m-estimate, in place of alpha.
    priors : "uniform", dict or array, optional
        Each class's prior, by label or in the order of `classes_`, in place of its share of rows.
    variance : {"sample", "population"}, optional
        What plain and laplace divide squared deviations by: n - 1, the default, or n.
    words : {"count", "binary", "bernoulli"}, optional
        What is counted in a text: each word, the default; each word once; or absent words too.
    model : {"naive", "tan", "aode"}, default="naive"
        tan and aode let each attribute depend on another. They imply `bins="auto"`, and
        `alpha=0.5` (tan) or `m=1` (aode).
    unknown : {"skip", "value"}, optional
        Whether plain and laplace skip a missing category, or count it as a value of its own.
    bins : int or "auto", optional
        Cut numbers into so many equal widths, or by Fayyad and Irani's rule. Cuts need all the
        rows at once, and so rule out `partial_fit` and `merge` if a column has numbers.
    positive : label, optional
        The class that `threshold` is for. Of two, the last by default.
    threshold : float, optional
        `predict` gives the positive class when its probability is at least this.
    cost : dict or array, optional
        `predict` gives the class of least expected cost. A key is a label, for missing it, or
        (actual, predicted); other errors cost 1. A matrix has a row for each actual class.
    nominal : "all" or list of column names or positions, optional
        Columns of numbers that are codes for categories. Other numbers get a normal curve.
    text : "all" or list of column names or positions, optional
        Columns to learn by their words. A list of strings for X, or columns that hold nothing
        but sentences, need no naming. A sparse X holds word counts, as numbers do given `words`.

    Attributes
    ----------
    classes_ : ndarray
        The labels, in the order of the columns of `predict_proba`.
    class_count_ : ndarray
        The weight of the training rows of each class.
    alpha_ : float
        The alpha in use.
    means_, variances_ : dict
        For each numeric column by name, an array of each class's mean or variance, as used.
    n_features_in_ : int
    feature_names_in_ : ndarray
        Only if the training columns had names.
    """

    __module__ = "bayeslog"  # Pickles name the class where users import it from.

    def __init__(
        self,
        estimator: str = "laplace",
        *,
        alpha: float | Literal["auto"] | None = None,
        m: float | None = None,
        priors: Any = None,
        variance: Literal["sample", "population"] | None = None,
        words: Literal["count", "binary", "bernoulli"] | None = None,
        model: Literal["naive", "tan", "aode"] = "naive",
        unknown: Literal["skip", "value"] | None = None,
        bins: int | Literal["auto"] | None = None,
        positive: Any = None,
        threshold: float | None = None,
        cost: Any = None,
        nominal: Sequence[str | int] | Literal["all"] | None = None,
        text: Sequence[str | int] | Literal["all"] | None = None,
    ) -> None:
        self.estimator = estimator
        self.alpha = alpha
        self.m = m
        self.priors = priors
        self.variance = variance
        self.words = words
        self.model = model
        self.unknown = unknown
        self.bins = bins
        self.positive = positive
        self.threshold = threshold
        self.cost = cost
        self.nominal = nominal
        self.text = text

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn from these rows alone."""
        with self._all_or_nothing():
            table, classes = training_table(self, None, X, y, sample_weight)
            self._keep(fit(table, self._settings(classes)), classes)
        return self

    def _can_learn_more(self) -> bool:
        has_cuts = self.__sklearn_is_fitted__() and self._model.keeps_rows
        if self.alpha == "auto" or self.bins is not None or has_cuts:
            raise AttributeError('bins and alpha="auto" need all the rows at once; use fit')
        return True

    @available_if(_can_learn_more)  # type: ignore[untyped-decorator]
    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """Learn from these rows too. New classes and values may come at any time.

        `classes` names any that should be in `classes_` before they have rows.
        """
        is_first = not self.__sklearn_is_fitted__()
        with self._all_or_nothing():
            earlier = None if is_first else self._model
            table, labels = training_table(self, earlier, X, y, sample_weight, classes)
            every = labels if is_first else united(self.classes_, labels)
            model = fit(table, self._settings(every))
            if is_first:
                self._keep(model, labels)
            else:
                self._take_in(model, labels)
        return self

    def merge(self, other: "NaiveBayesClassifier") -> Self:
        """A new classifier, equal to one that was fitted on the rows of both."""
        check_is_fitted(self)
        check_is_fitted(other)
        if "auto" in (self.alpha, other.alpha):
            raise ValueError('alpha="auto" needs all the rows at once; use fit, or give a number')
        if differing := sorted({*column_names(self)} ^ {*column_names(other)}):
            raise ValueError(f"the two models differ in these attributes: {', '.join(differing)}")
        merged = copy(self)
        with merged._all_or_nothing():
            merged._take_in(other._model, other.classes_)
        return merged

    def predict(self, X: Any) -> NDArray[Any]:
        """The likeliest class of each row."""
        return self._predictions(X, "predict")

    def predict_proba(self, X: Any) -> Floats:
        """The probability of each of `classes_`, for each row."""
        return self._predictions(X, "predict_proba")

    def predict_log_proba(self, X: Any) -> Floats:
        """The logarithms of `predict_proba`, which stay exact where that underflows."""
        return self._predictions(X, "predict_log_proba")

    def leave_one_out(
        self, X: Any, y: Any, sample_weight: Any = None, *, method: Method = "predict"
    ) -> NDArray[Any]:
        """What `method` gives for each row after fitting on all the others, found in one pass.

        This classifier need not be fitted, and does not change. The columns of probabilities are
        those of the sorted labels of `y`.
        """
        if method not in get_args(Method):
            raise ValueError(f"method must be one of {', '.join(get_args(Method))}, not {method!r}")
        scratch = clone(self)
        with scratch._all_or_nothing():
            table, classes = training_table(scratch, None, X, y, sample_weight)
            codes = table.target.codes
            own = np.ones(len(table)) if table.weights is None else table.weights
            if np.count_nonzero(own) < 2:
                raise ValueError("leave-one-out needs at least 2 rows, but there is only 1 sample")
            sizes = np.bincount(codes, own, len(classes))[:, None]
            order = np.arange(len(classes))[:, None]
            return collected(
                score_left_out(table, self._settings(classes)),
                len(table),
                method,
                classes,
                sorted(table.target.values, key=standard_order),
                lambda rows: sizes - own[rows] * (order == codes[rows]),
            )

    def explain(self, X: Any) -> list[Explained]:
        """Why each row gets its class."""
        check_is_fitted(self)
        table, model = new_rows(self, self._model, X), self._model
        labels = dict(zip(words_for(self.classes_), self.classes_.tolist(), strict=True))
        return [Explained(explain(model, table.row(row)), labels) for row in range(len(table))]

    @property
    def means_(self) -> dict[str, Floats]:
        return self._of_normals("mean")

    @property
    def variances_(self) -> dict[str, Floats]:
        return self._of_normals("variance")

    def _of_normals(self, part: str) -> dict[str, Floats]:
        check_is_fitted(self)
        words = words_for(self.classes_)
        return {
            name: np.array([getattr(normals[word], part) for word in words])
            for name, conditional in self._model.conditionals.items()
            if (normals := conditional.normals())
        }

    def __getstate__(self) -> dict[str, Any]:
        return pickles.packed(vars(self))

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__init__()  # type: ignore[misc]  # Gives any parameter that is newer than the pickle.
        self.__dict__.update(pickles.unpacked(state))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        tags.input_tags.string = tags.input_tags.categorical = tags.input_tags.dict = True
        return tags

    def _settings(self, classes: NDArray[Any]) -> Estimator:
        by_text = {
            "priors": priors_of(self.priors, classes),
            "positive": None if self.positive is None else words_for([self.positive])[0],
            "cost": costs_of(self.cost, classes),
        }
        return estimator_from(self.get_params() | by_text)

    @contextmanager
    def _all_or_nothing(self) -> Iterator[None]:
        """Leave the classifier as it was if the rows are refused."""
        before = dict(vars(self))
        try:
            yield
        except BaseException as error:
            self.__dict__ = before
            if isinstance(error, InputError):
                raise ValueError(str(error)) from None
            raise

    def _keep(self, model: Model, classes: NDArray[Any]) -> None:
        model.priors()  # Refuses given priors that leave out a class.
        model.decision()  # And these options, if they name no class.
        # Bins keep the training rows, which the caller may go on to change.
        self._model: Model = pickles.copied(model) if model.keeps_rows else model
        self.classes_: NDArray[Any] = classes
        self.class_count_ = np.array([model.sizes[word] for word in words_for(classes)], float)
        self.alpha_ = model.estimator.alpha

    def _take_in(self, model: Model, classes: NDArray[Any]) -> None:
        if model.estimator != self._model.estimator:
            raise ValueError("the two sets of rows were fitted with different parameters")
        classes = united(self.classes_, classes)
        attributes: dict[str, Attribute] = {}
        for new in (*self._model.schema.attributes, *model.schema.attributes):
            if attributes.setdefault(new.name, new).kind != new.kind:
                raise ValueError(f"the two models differ in these attributes: {new.name}")
        target = Attribute("", values=words_for(classes))
        merged = new_model(Schema(tuple(attributes.values()), target), model.estimator)
        merged.merge(self._model)
        merged.merge(model)
        self._keep(merged, classes)

    def _predictions(self, X: Any, method: Method) -> NDArray[Any]:
        check_is_fitted(self)
        table = new_rows(self, self._model, X)
        sizes = self.class_count_[:, None]
        blocks = score(self._model, table)
        return collected(
            blocks, len(table), method, self.classes_, self._model.classes, lambda _: sizes
        )
