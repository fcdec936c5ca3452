"""The model's scores as the arrays that scikit-learn expects."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bayeslog.data.dataset import Codes, Floats
from bayeslog.frontends.classifier.columns import words_for
from bayeslog.models.scoring import NO_CLASS, Scores

Method: TypeAlias = Literal["predict", "predict_proba", "predict_log_proba"]


def collected(
    blocks: Iterable[Scores],
    rows: int,
    method: Method,
    classes: NDArray[Any],
    scored: Sequence[str],
    class_sizes: Callable[[Codes], Floats],
) -> NDArray[Any]:
    """What `method` returns, by `classes`. The blocks have the same ones in the order `scored`.

    scikit-learn has no way to say that no class won, so such rows get the `class_sizes` as shares.
    """
    result: Any = np.empty(rows, np.intp) if method == "predict" else np.empty((rows, len(classes)))
    places = {word: place for place, word in enumerate(words_for(classes))}
    recoding = np.array([*(places[word] for word in scored), NO_CLASS])
    order = np.argsort(recoding[:-1])
    undecided = 0
    for block in blocks:
        predicted, logs = recoding[block.predicted], block.log_probabilities[order]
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
