"""DataFrames, arrays and labels as the coded columns that the model takes."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral, Real
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, column_or_1d

from bayeslog.data.columns import code_type, number_text, respelled
from bayeslog.data.dataset import Column, Floats, Nominal, Numeric
from bayeslog.data.schema import Kind
from bayeslog.data.text import Text

_NUMBER_KINDS = ("integer", "floating", "mixed-integer-float", "decimal")
_CELLS_IN_CACHE = 32_000


def as_grid(X: Any, estimator: Any, is_new: bool = False) -> Any:
    """A pandas DataFrame for rows with named columns, or else a two-dimensional array.

    Neither is empty. Dicts that are `is_new` rows for the fitted estimator may leave columns out.
    """
    if isinstance(X, Mapping) and not issparse(X):
        is_by_column = X and all(map(pd.api.types.is_list_like, X.values()))
        X = pd.DataFrame(X).to_dict("records") if is_by_column else [X]
    if isinstance(X, list | tuple) and X and all(isinstance(row, Mapping) for row in X):
        known = list(getattr(estimator, "feature_names_in_", ())) if is_new else []
        names = dict.fromkeys([*known, *(name for row in X for name in row)])
        X = pd.DataFrame(
            {str(n): pd.Series([row.get(n) for row in X], dtype=object) for n in names}
        )
    elif not isinstance(X, pd.DataFrame) and nw.dependencies.is_into_dataframe(X):
        frame = nw.from_native(X, eager_only=True)
        X = pd.DataFrame({name: _as_pandas(frame[name]) for name in frame.columns}, copy=False)
    if isinstance(X, pd.DataFrame) and X.size:
        if X.columns.has_duplicates and isinstance(X.columns[0], str):
            raise ValueError(f"two columns are called {X.columns[X.columns.duplicated()][0]!r}")
        return X
    return check_array(
        _untyped(X),
        accept_sparse="csr",
        dtype=None,
        ensure_all_finite=False,
        estimator=estimator,
        input_name="X",
    )


def _as_pandas(cells: Any) -> Any:
    """A column of any library that narwhals knows, as pandas would hold the same values."""
    if cells.dtype == nw.Enum:
        return pd.Categorical(cells.cast(nw.String).to_numpy(), cells.dtype.categories)
    if cells.dtype == nw.Categorical:
        cells = cells.cast(nw.String)
    if cells.dtype.is_numeric() or cells.dtype == nw.String:
        return pd.Series(
            array := cells.to_numpy(), dtype=array.dtype if array.dtype.kind != "U" else object
        )
    return pd.Series(cells.to_list())


def cells_by_column(grid: Any) -> Sequence[Any]:
    """A Series or a one-dimensional array for each column."""
    if isinstance(grid, pd.DataFrame):
        return [cells for _, cells in grid.items()]
    if grid.dtype.kind not in "iuf" or grid.flags.f_contiguous:
        return list(grid.T)
    # Turning a block at a time is several times faster than reading down each column.
    columns = np.empty(grid.shape[::-1])
    rows = max(_CELLS_IN_CACHE // len(columns), 64)
    for start in range(0, len(grid), rows):
        columns[:, start : start + rows] = grid[start : start + rows].T
    return list(columns)


def column_of(name: str, cells: Any, kind: Kind | None) -> Column:
    """Categories, measurements or text. If `kind` does not say which, the cells' type does.

    A column with no values at all counts as measurements.
    """
    if cells.dtype.kind == "c":
        raise ValueError(f"Complex data not supported, in the column {name}")
    if kind == "text":
        return Text.of(_categories(name, cells))
    if kind is None and not holds_numbers(cells):
        column = _categories(name, cells)
        return column if column.values else Numeric(name, np.full(len(cells), np.nan))
    return _categories(name, cells) if kind == "nominal" else _measurements(name, cells)


def labels_of(y: Any) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """The distinct labels in order, and the place of each row's label among them."""
    cells = y if isinstance(y, pd.Series) else column_or_1d(_untyped(y), warn=True)
    codes, labels = pd.factorize(cells)
    if codes.min(initial=0) < 0:
        raise ValueError(f"y has no class for row {codes.argmin()}; drop such rows first")
    labels = np.asarray(labels)
    if labels.dtype == object:
        if len({isinstance(label, str) for label in labels}) > 1:
            raise ValueError("Unknown label type: y mixes strings with other values")
        labels = pd.Series(labels, dtype=object).infer_objects().to_numpy()
    # Checking only the distinct labels is much faster; repeats keep them from seeming too many.
    check_classification_targets(np.tile(labels, 3))
    ordered, places = np.unique(labels, return_inverse=True)
    return ordered, places.take(codes)


def united(labels: NDArray[Any], others: NDArray[Any]) -> NDArray[Any]:
    """The labels of both, in order."""
    if any(isinstance(labels[0], kind) != isinstance(others[0], kind) for kind in (str, np.bool_)):
        raise ValueError(
            f"the classes mix strings or booleans with other values: {labels} and {others}"
        )
    return np.union1d(labels, others)


def weights_of(sample_weight: Any, rows: int) -> Floats | None:
    if sample_weight is None:
        return None
    if isinstance(sample_weight, Real):
        sample_weight = np.full(rows, sample_weight)
    weights: Floats = check_array(
        sample_weight, ensure_2d=False, dtype=float, copy=True, input_name="sample_weight"
    )
    if weights.shape != (rows,):
        raise ValueError(f"sample_weight has the shape {weights.shape}, but X has {rows} rows")
    if weights.min() < 0 or not weights.any():
        raise ValueError("sample_weight must have no negative weight, and must not be all zero")
    return weights


def priors_of(priors: Any, classes: NDArray[Any]) -> Any:
    """Priors by label, or in the order of the `classes`, by the labels' text."""
    if priors is None or isinstance(priors, str):
        return priors
    if hasattr(priors, "items"):
        return {_word(label): share for label, share in priors.items()}
    if np.shape(priors) != classes.shape:
        raise ValueError(f"priors must have one number for each of the {len(classes)} classes")
    return dict(zip(words_for(classes), priors, strict=True))


def costs_of(costs: Any, classes: NDArray[Any]) -> Any:
    """Costs by label or by (actual, predicted), or a matrix in the order of `classes`, by text."""
    if costs is None or isinstance(costs, str):
        return costs
    if hasattr(costs, "items"):
        return {
            ":".join(words_for(key if isinstance(key, tuple) else [key])): cost
            for key, cost in costs.items()
        }
    if np.shape(costs) != classes.shape * 2:
        raise ValueError(f"cost must be a dict, or have {len(classes)} rows and as many columns")
    words = words_for(classes)
    return {f"{words[a]}:{words[p]}": cost for (a, p), cost in np.ndenumerate(np.asarray(costs))}


def words_for(values: Iterable[Any]) -> tuple[str, ...]:
    """Each value's text, which is the same for 1 and 1.0, as a gap makes floats of integers."""
    return tuple(value if type(value) is str else _word(value) for value in values)


def _untyped(cells: Any) -> Any:
    """Lists as objects, as numpy would turn the numbers and gaps beside a string into strings."""
    return np.array(cells, dtype=object) if isinstance(cells, list | tuple) else cells


def _word(value: Any) -> str:
    is_float = isinstance(value, Real) and not isinstance(value, Integral)
    return number_text(float(value)) if is_float else str(value)


def holds_numbers(cells: Any) -> bool:
    if cells.dtype == object:
        return pd.api.types.infer_dtype(cells) in _NUMBER_KINDS
    return cells.dtype.kind in "iuf"


def _categories(name: str, cells: Any) -> Nominal:
    if is_listed := isinstance(cells.dtype, pd.CategoricalDtype):
        codes, values = cells.array.codes, cells.dtype.categories
    else:
        try:
            codes, values = pd.factorize(cells)
        except TypeError as error:
            rule = "each argument must be a string, a number or missing"
            raise TypeError(f"{error} in the column {name}: {rule}") from None
    words = words_for(values.tolist())
    column = Nominal(name, words, codes.astype(code_type(len(words)), copy=False), is_listed)
    # Distinct values may have one text, as 1 and "1" have.
    return column if len(set(words)) == len(words) else respelled(column, words, words[:1])


def _measurements(name: str, cells: Any) -> Numeric:
    try:
        if not isinstance(cells.dtype, np.dtype) or cells.dtype == object:
            cells = pd.Series(cells).to_numpy(float, na_value=np.nan)
        numbers = np.asarray(cells, float)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"the column {name} was numeric in training, but {error};"
            " if it holds categories, list it in the parameter nominal"
        ) from None
    if (infinite := np.isinf(numbers)).any():
        raise ValueError(f"the column {name} has infinity in row {infinite.argmax()}")
    return Numeric(name, numbers)
