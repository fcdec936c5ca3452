"""`NaiveBayesClassifier`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from typing import Any, Literal, Self, cast, get_args

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from bayeslog.data.columns import as_nominal
from bayeslog.data.dataset import MISSING, Column, Dataset, Floats, Nominal, Numeric
from bayeslog.data.infer.prose import is_prose
from bayeslog.data.schema import Attribute, Kind, Schema, standard_order
from bayeslog.data.text import Text
from bayeslog.files import InputError
from bayeslog.frontends.classifier import pickles
from bayeslog.frontends.classifier.columns import (
    as_grid,
    cells_by_column,
    column_of,
    costs_of,
    holds_numbers,
    labels_of,
    priors_of,
    united,
    weights_of,
    words_for,
)
from bayeslog.frontends.classifier.explained import Explained
from bayeslog.frontends.classifier.results import Method, collected
from bayeslog.frontends.classifier.texts import COUNTS, counted_text, is_list_of_texts
from bayeslog.models.bins.model import Binned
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
            table, classes = self._training_table(X, y, sample_weight, reset=True)
            self._keep(fit(table, self._settings(classes)), classes)
        return self

    def _can_learn_more(self) -> bool:
        has_cuts = isinstance(getattr(self, "_model", None), Binned)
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
            table, labels = self._training_table(X, y, sample_weight, is_first, classes)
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
        if differing := sorted({*self._names()} ^ {*other._names()}):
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
            table, classes = scratch._training_table(X, y, sample_weight, reset=True)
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
        table, model = self._new_rows(X), self._model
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
        self._model: Model = pickles.copied(model) if isinstance(model, Binned) else model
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

    def _training_table(
        self, X: Any, y: Any, sample_weight: Any, reset: bool, declared: Any = None
    ) -> tuple[Dataset, NDArray[Any]]:
        if y is None:
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is None"
            )
        grid = self._grid(X, reset)
        classes, codes = labels_of(y)
        check_consistent_length(grid, codes)
        if declared is not None:
            labels, classes = classes, united(classes, labels_of(declared)[0])
            codes = np.searchsorted(classes, labels).take(codes)
        kinds = self._given_kinds(X, grid) if reset else self._known_kinds()
        # A column without a value has no kind yet, so it is left out until rows give it one.
        columns = tuple(
            c for c in self._columns(grid, kinds, not reset) if c.name in kinds or not _is_blank(c)
        )
        if reset and not kinds and columns and all(map(is_prose, columns)):
            columns = tuple(Text.of(as_nominal(column)) for column in columns)
        if reset and self.words and not any(isinstance(column, Text) for column in columns):
            raise ValueError(
                "words is for counts, or for the columns that the parameter text lists"
            )
        target = Nominal("", words_for(classes), codes)
        return Dataset(columns, target, weights_of(sample_weight, len(codes))), classes

    def _new_rows(self, X: Any) -> Dataset:
        check_is_fitted(self)
        grid = self._grid(X, reset=False)
        kinds = self._known_kinds()
        columns = self._columns(grid, kinds, is_new=True)
        unknown = Nominal("", (), np.full(grid.shape[0], MISSING, np.int8))
        return Dataset(tuple(column for column in columns if column.name in kinds), unknown)

    def _grid(self, X: Any, reset: bool) -> Any:
        if (reset or [*self._known_kinds().values()] == ["text"]) and is_list_of_texts(X):
            X = np.asarray(X, object)[:, None]
            if not reset and hasattr(self, "feature_names_in_"):
                X = [{self.feature_names_in_[0]: text} for text in X[:, 0]]
        grid = as_grid(X, self, is_new=not reset)
        validate_data(self, grid, reset=reset, skip_check_array=True)
        return grid

    def _columns(self, grid: Any, kinds: dict[str, Kind], is_new: bool) -> tuple[Column, ...]:
        if COUNTS in kinds:
            # The model knows a list of words again if it is the very same list.
            cache = self._model.cache if is_new else {}
            cache[COUNTS] = cache.get(COUNTS) or self._names()
            return (counted_text(grid, cache[COUNTS]),)
        if issparse(grid):
            raise ValueError("a sparse X holds word counts, but the training rows were not counts")
        named = zip(self._names(), cells_by_column(grid), strict=True)
        return tuple(column_of(name, cells, kinds.get(name)) for name, cells in named)

    def _names(self) -> list[str]:
        names = getattr(self, "feature_names_in_", None)
        return [f"x{place}" for place in range(self.n_features_in_)] if names is None else [*names]

    def _known_kinds(self) -> dict[str, Kind]:
        """The kind of each column that has had a value."""
        cache = self._model.cache
        if Kind not in cache:
            cache[Kind] = {each.name: each.kind for each in self._model.schema.attributes}
        return cast("dict[str, Kind]", cache[Kind])

    def _given_kinds(self, X: Any, grid: Any) -> dict[str, Kind]:
        """The kinds that the parameters, or the form of X, leave no need to guess."""
        if issparse(grid) or (
            self.words and self.text is None and all(map(holds_numbers, cells_by_column(grid)))
        ):
            return {COUNTS: "text"}
        kinds: dict[str, Kind] = dict.fromkeys(self._listed("nominal", self.nominal), "nominal")
        texts = "all" if is_list_of_texts(X) else self.text
        return kinds | dict.fromkeys(self._listed("text", texts), "text")

    def _listed(self, parameter: str, given: Sequence[str | int] | None) -> list[str]:
        names = self._names()
        if isinstance(given, str):
            if given != "all":
                raise ValueError(f'{parameter} must be "all" or a list, such as [{given!r}]')
            return names
        by_key = {key: name for place, name in enumerate(names) for key in (place, name)}
        wanted = [] if given is None else list(given)
        for key in wanted:
            if isinstance(key, bool | np.bool_) or key not in by_key:
                raise ValueError(
                    f"{parameter} lists {key!r}, which is no column's name or position"
                )
        return [by_key[key] for key in wanted]

    def _predictions(self, X: Any, method: Method) -> NDArray[Any]:
        table = self._new_rows(X)
        sizes = self.class_count_[:, None]
        blocks = score(self._model, table)
        return collected(
            blocks, len(table), method, self.classes_, self._model.classes, lambda _: sizes
        )


def _is_blank(column: Column) -> bool:
    return isinstance(column, Numeric) and bool(np.isnan(column.numbers).all())
