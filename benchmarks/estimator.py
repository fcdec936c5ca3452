"""Times NaiveBayesClassifier's fit plus predict beside scikit-learn's, and compares the answers.

Usage: python benchmarks/estimator.py [ROWS]
"""

import sys
from collections.abc import Iterator
from time import process_time
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder

from bayeslog import NaiveBayesClassifier

ROWS = 1_000_000
STRING_DTYPES = ("object", "string", "category")


class Timing(NamedTuple):
    """CPU seconds for fit plus predict, each the best of a few runs."""

    work: str
    peer: str
    ours: float
    theirs: float

    @property
    def ratio(self) -> float:
        return self.ours / self.theirs


def time_strings(
    rows: int = ROWS, dtype: str = "object", columns: int = 20, runs: int = 1
) -> Timing:
    """Columns of 2 to 12 words, against OrdinalEncoder plus CategoricalNB."""
    random = np.random.default_rng(1)
    classes = random.integers(3, size=rows)
    cells = {}
    for column in range(columns):
        words = np.array([f"value_{column}_{n}" for n in range(2 + column % 11)], object)
        codes = random.integers(len(words), size=rows) + classes * (random.random(rows) < 0.3)
        cells[f"a{column}"] = pd.Series(words[np.minimum(codes, len(words) - 1)], dtype=dtype)
    labels = np.array(["low", "middle", "high"])[classes]
    peer = make_pipeline(OrdinalEncoder(), CategoricalNB())
    times = _compared(peer, pd.DataFrame(cells), labels, runs)
    return Timing(f"{columns} {dtype} columns", "OrdinalEncoder + CategoricalNB", *times)


def time_numbers(
    rows: int = ROWS, as_frame: bool = False, columns: int = 20, classes: int = 3, runs: int = 3
) -> Timing:
    """Normally distributed columns, against GaussianNB."""
    random = np.random.default_rng(1)
    labels = random.integers(classes, size=rows)
    cells = random.normal(size=(rows, columns)) + random.normal(size=(classes, columns))[labels] / 2
    times = _compared(GaussianNB(), pd.DataFrame(cells) if as_frame else cells, labels, runs)
    holder = "DataFrame" if as_frame else "array"
    return Timing(f"{columns} numeric columns, {holder}", "GaussianNB", *times)


def timings(rows: int = ROWS) -> Iterator[Timing]:
    yield from (time_strings(rows, dtype) for dtype in STRING_DTYPES)
    yield from (time_numbers(rows, as_frame) for as_frame in (False, True))


def _compared(peer: Any, cells: Any, labels: Any, runs: int) -> tuple[float, float]:
    ours = NaiveBayesClassifier()
    (our_time, our_answers), (their_time, their_answers) = (
        _timed(model, cells, labels, runs) for model in (ours, peer)
    )
    # GaussianNB widens each variance by a billionth, which can tip a row that is all but tied.
    differing = np.flatnonzero(our_answers != their_answers)
    checked = np.union1d(differing, np.arange(min(len(labels), 10_000)))
    sample = cells.iloc[checked] if isinstance(cells, pd.DataFrame) else cells[checked]
    np.testing.assert_allclose(ours.predict_proba(sample), peer.predict_proba(sample), atol=1e-6)
    if len(differing) > len(labels) // 100_000:
        raise AssertionError(f"{len(differing)} predictions differ")
    return our_time, their_time


def _timed(model: Any, cells: Any, labels: Any, runs: int) -> tuple[float, Any]:
    seconds = []
    for _ in range(runs):
        start = process_time()
        answers = model.fit(cells, labels).predict(cells)
        seconds.append(process_time() - start)
    return min(seconds), answers


if __name__ == "__main__":
    for timing in timings(*map(int, sys.argv[1:])):
        print(
            f"{timing.work:32}{timing.ours:6.2f} s against {timing.theirs:6.2f} s"
            f" ({timing.ratio:.2f} of the time of {timing.peer})",
            flush=True,
        )
