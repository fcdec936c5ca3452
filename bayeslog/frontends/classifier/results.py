"""The model's scores as the arrays that scikit-learn expects."""

import warnings
from collections.abc import Callable, Iterable
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bayeslog.models.layout import Codes, Floats
from bayeslog.models.scoring import NO_CLASS, Scores

Method: TypeAlias = Literal["predict", "predict_proba", "predict_log_proba"]


def collected(
    blocks: Iterable[Scores],
    rows: int,
    method: Method,
    classes: NDArray[Any],
    class_sizes: Callable[[Codes], Floats],
) -> NDArray[Any]:
    """What `method` returns.

    scikit-learn has no way to say that no class won, so such rows get the `class_sizes` as shares.
    """
    result: Any = np.empty(rows, np.intp) if method == "predict" else np.empty((rows, len(classes)))
    undecided = 0
    for block in blocks:
        predicted, logs = block.predicted, block.log_probabilities
        if (lost := block.all_zero).any():
            undecided += int(lost.sum())
            sizes = class_sizes(block.rows[lost])
            with np.errstate(divide="ignore"):
                logs[:, lost] = np.log(sizes / sizes.sum(axis=0))
            predicted = np.where(block.predicted == NO_CLASS, logs.argmax(axis=0), predicted)
        result[block.rows] = predicted if method == "predict" else logs.T
    if undecided:
        warnings.warn(
            f"{undecided} of {rows} rows have likelihood 0 in every class, so their probabilities"
            " are the priors; explain shows why",
            stacklevel=4,
        )
    if method == "predict":
        return np.asarray(classes.take(result))
    return np.asarray(np.exp(result, out=result) if method == "predict_proba" else result)
