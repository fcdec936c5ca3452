"""Texts and word counts, as scikit-learn's users hold them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from bayeslog.data.bags import Bags
from bayeslog.data.text import CountedText

# The one attribute of a model that was fitted on a matrix of counts.
COUNTS = "(word)"


def is_list_of_texts(X: Any) -> bool:
    """Whether X has one dimension, and holds strings, apart from missing values."""
    is_list = isinstance(X, list | tuple)
    if not is_list and (len(getattr(X, "shape", ())) != 1 or sparse.issparse(X)):
        return False
    cells = pd.Series(X, dtype=object) if is_list else np.asarray(X, object)
    return bool(pd.api.types.infer_dtype(cells) == "string")


def counted_text(grid: Any, names: Sequence[str]) -> CountedText:
    """A matrix with a column for each word."""
    try:
        matrix = sparse.csr_matrix(grid if sparse.issparse(grid) else np.asarray(grid, float))
    except (TypeError, ValueError) as error:
        raise ValueError(f"X must hold word counts, but {error}") from None
    if not (matrix.has_canonical_format and matrix.data.all()):
        matrix = matrix.copy()
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
    if not np.isfinite(matrix.data).all() or matrix.data.min(initial=0) < 0:
        raise ValueError("Negative values in data, NaN and infinity cannot be word counts")
    bags = Bags(names, matrix.indptr, matrix.indices, matrix.data.astype(float, copy=False))
    return CountedText(COUNTS, (), np.arange(matrix.shape[0]), is_listed=True, matrix=bags)
