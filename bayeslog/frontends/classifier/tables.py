"""A classifier's X and y as the `Dataset` that a model learns from, or is asked about."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.utils.validation import check_consistent_length, validate_data

from bayeslog.data.columns import as_nominal
from bayeslog.data.dataset import MISSING, Column, Dataset, Nominal, Numeric
from bayeslog.data.infer.prose import is_prose
from bayeslog.data.schema import Kind
from bayeslog.data.text import Text
from bayeslog.frontends.classifier.columns import (
    as_grid,
    cells_by_column,
    column_of,
    holds_numbers,
    labels_of,
    united,
    weights_of,
    words_for,
)
from bayeslog.frontends.classifier.texts import COUNTS, counted_text, is_list_of_texts
from bayeslog.models.model import Model


def training_table(
    classifier: Any, model: Model | None, X: Any, y: Any, sample_weight: Any, declared: Any = None
) -> tuple[Dataset, NDArray[Any]]:
    """The rows, and their classes with any that are `declared`.

    Without the `model` of earlier rows, the classifier takes note of the columns of X.
    """
    if y is None:
        raise ValueError(
            f"{type(classifier).__name__} requires y to be passed, but the target y is None"
        )
    grid = _grid(classifier, model, X)
    classes, codes = labels_of(y)
    check_consistent_length(grid, codes)
    if declared is not None:
        labels, classes = classes, united(classes, labels_of(declared)[0])
        codes = np.searchsorted(classes, labels).take(codes)
    kinds = _known_kinds(model) if model else _given_kinds(classifier, X, grid)
    every = _columns(classifier, model, grid, kinds)
    # A column without a value has no kind yet, so it is left out until rows give it one.
    columns = tuple(c for c in every if c.name in kinds or not _is_blank(c))
    if not model and not kinds and columns and all(map(is_prose, columns)):
        columns = tuple(Text.of(as_nominal(column)) for column in columns)
    if not model and classifier.words and not any(isinstance(c, Text) for c in columns):
        raise ValueError("words is for counts, or for the columns that the parameter text lists")
    target = Nominal("", words_for(classes), codes)
    return Dataset(columns, target, weights_of(sample_weight, len(codes))), classes


def new_rows(classifier: Any, model: Model, X: Any) -> Dataset:
    grid, kinds = _grid(classifier, model, X), _known_kinds(model)
    columns = _columns(classifier, model, grid, kinds)
    unknown = Nominal("", (), np.full(grid.shape[0], MISSING, np.int8))
    return Dataset(tuple(column for column in columns if column.name in kinds), unknown)


def column_names(classifier: Any) -> list[str]:
    names = getattr(classifier, "feature_names_in_", None)
    return [f"x{i}" for i in range(classifier.n_features_in_)] if names is None else [*names]


def _grid(classifier: Any, model: Model | None, X: Any) -> Any:
    if (not model or [*_known_kinds(model).values()] == ["text"]) and is_list_of_texts(X):
        X = np.asarray(X, object)[:, None]
        if model and hasattr(classifier, "feature_names_in_"):
            X = [{classifier.feature_names_in_[0]: text} for text in X[:, 0]]
    grid = as_grid(X, classifier, is_new=model is not None)
    validate_data(classifier, grid, reset=model is None, skip_check_array=True)
    return grid


def _columns(
    classifier: Any, model: Model | None, grid: Any, kinds: dict[str, Kind]
) -> tuple[Column, ...]:
    if COUNTS in kinds:
        # The model knows a list of words again if it is the very same list.
        cache = model.cache if model else {}
        cache[COUNTS] = cache.get(COUNTS) or column_names(classifier)
        return (counted_text(grid, cache[COUNTS]),)
    if issparse(grid):
        raise ValueError("a sparse X holds word counts, but the training rows were not counts")
    named = zip(column_names(classifier), cells_by_column(grid), strict=True)
    return tuple(column_of(name, cells, kinds.get(name)) for name, cells in named)


def _known_kinds(model: Model) -> dict[str, Kind]:
    """The kind of each column that has had a value."""
    if Kind not in model.cache:
        model.cache[Kind] = {each.name: each.kind for each in model.schema.attributes}
    kinds: dict[str, Kind] = model.cache[Kind]
    return kinds


def _given_kinds(classifier: Any, X: Any, grid: Any) -> dict[str, Kind]:
    """The kinds that the parameters, or the form of X, leave no need to guess."""
    may_be_counts = classifier.words and classifier.text is None
    if issparse(grid) or (may_be_counts and all(map(holds_numbers, cells_by_column(grid)))):
        return {COUNTS: "text"}
    names, texts = column_names(classifier), "all" if is_list_of_texts(X) else classifier.text
    kinds: dict[str, Kind] = dict.fromkeys(_listed("nominal", classifier.nominal, names), "nominal")
    return kinds | dict.fromkeys(_listed("text", texts, names), "text")


def _listed(parameter: str, given: Sequence[str | int] | None, names: list[str]) -> list[str]:
    if isinstance(given, str):
        if given != "all":
            raise ValueError(f'{parameter} must be "all" or a list, such as [{given!r}]')
        return names
    by_key = {key: name for place, name in enumerate(names) for key in (place, name)}
    wanted = [] if given is None else list(given)
    for key in wanted:
        if isinstance(key, bool | np.bool_) or key not in by_key:
            raise ValueError(f"{parameter} lists {key!r}, which is no column's name or position")
    return [by_key[key] for key in wanted]


def _is_blank(column: Column) -> bool:
    return isinstance(column, Numeric) and bool(np.isnan(column.numbers).all())
