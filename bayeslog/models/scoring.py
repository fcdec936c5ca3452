"""Scoring many rows at once, in blocks, so that memory does not grow with rows times classes."""

import math
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from bayeslog.data.dataset import Column, Dataset
from bayeslog.models.categories import memory_order
from bayeslog.models.estimators import TIE
from bayeslog.models.fitted import Fitted
from bayeslog.models.layout import Codes, Data, Flags, Floats, standard_order
from bayeslog.models.left_out import LeftOutNumbers
from bayeslog.models.measures import ARRAYS
from bayeslog.models.normal import Bell, is_telling

NO_CLASS = -1
# Rows times classes in one block: small enough for the processor's cache.
_BLOCK_CELLS = 48_000
# No product of this many factors underflows.
_RESCALE_EVERY = 12


class Scores(NamedTuple):
    """The results for some rows, as in `model.Prediction`. Classes are codes of `Fitted.classes`.

    `log_probabilities` are by class and row, and all -inf for a row that is `all_zero`. Such a row
    is predicted as NO_CLASS, except by the lab's estimator.
    """

    rows: Codes
    predicted: Codes
    log_probabilities: Floats
    tied: Flags
    all_zero: Flags


def score(fitted: Fitted, table: Dataset) -> Iterator[Scores]:
    """Classify a table's rows, in order. Columns and values match by name; its target is unused."""
    return score_data(fitted, fitted.layout.encode(table))


def unseen_values(fitted: Fitted, table: Dataset) -> list[tuple[Column, Codes]]:
    """Each column of `table` with values that no training row has, and the rows that hold them."""
    layout, columns = fitted.layout, {column.name: column for column in table.attributes}
    is_unseen = fitted.categories.support == 0
    is_unseen[layout.starts[:-1]] = False
    found = []
    for name, codes, start in zip(
        layout.nominal, layout.encode(table).codes, layout.starts, strict=False
    ):
        if len(rows := np.flatnonzero(is_unseen[np.add(codes, start + 1, dtype=np.intp)])):
            found.append((columns[name], rows))
    return found


def joined(blocks: Iterable[Scores]) -> Scores:
    """One or more blocks as one, in the order of their rows."""
    whole = Scores(*(np.concatenate(parts, axis=-1) for parts in zip(*blocks, strict=True)))
    if (np.diff(whole.rows) > 0).all():
        return whole
    order = np.argsort(whole.rows)
    return Scores(*(part[..., order] for part in whole))  # type: ignore[arg-type]


def placed(blocks: Iterable[Scores], rows: Codes) -> Iterator[Scores]:
    """Blocks of a selection of `rows`, numbered as in the table that they were selected from."""
    return (block._replace(rows=rows[block.rows]) for block in blocks)


def score_data(
    fitted: Fitted, data: Data, left_out: bool = False, limit: int | None = None
) -> Iterator[Scores]:
    """Score the rows of `data`, or its first `limit`. If `left_out`, they are the fitted rows."""
    if fitted.estimator.auto:
        raise ValueError("alpha auto must be chosen with validation.tuned first")
    scorer = _LeftOutScorer(fitted, data) if left_out else _Scorer(fitted, data)
    size = max(_BLOCK_CELLS // len(fitted.classes), 32)
    end = len(data) if limit is None else min(limit, len(data))
    for start in range(0, end, size):
        with np.errstate(all="ignore"):
            block = scorer.block(slice(start, min(start + size, end)))
        yield block


class _Scorer:
    def __init__(self, fitted: Fitted, data: Data) -> None:
        self.fitted = fitted
        self.estimator = fitted.estimator
        self.data = data
        self.conditionals = fitted.conditionals()
        self.bells = fitted.measures.bells(self.estimator)
        self.telling = np.flatnonzero(is_telling(self.estimator, fitted.measures.columns))
        self.first_slots = (fitted.layout.starts + 1).tolist()
        classes = fitted.classes
        order = list(range(len(classes)))
        if self.estimator.ties != "first declared":
            order.sort(key=lambda code: standard_order(classes[code]))
        # From the class that loses every tie to the one that wins every tie.
        self.by_rank = np.array([NO_CLASS, *order[:: 1 if self.estimator.ties == "last" else -1]])
        self.ranks = (np.argsort(self.by_rank[1:]) + 1).astype(np.int32)[:, None]

    def block(self, rows: slice) -> Scores:
        shape = len(self.fitted.classes), rows.stop - rows.start
        product = _Product(shape)
        for slots in self._slots(rows):
            product.times(self.conditionals.of(slots))
        for index in self.telling:
            x = np.ascontiguousarray(self.data.numbers[index][rows])
            curve = Bell(*(None if part is None else part[index][:, None] for part in self.bells))
            logs = curve.log_factor(x, ARRAYS)
            if (missing := np.isnan(x)).any():
                logs[:, missing] = 0
            product.logs += logs
        sizes = self.fitted.categories.rows
        return self._decide(rows, product, sizes[:, None], sizes.sum())

    def _slots(self, rows: slice) -> Iterator[Codes]:
        """Each nominal attribute's slots, from the right, which is the lab's order."""
        for index in reversed(range(len(self.data.codes))):
            yield np.add(self.data.codes[index][rows], self.first_slots[index], dtype=np.intp)

    def _decide(self, rows: slice, product: "_Product", sizes: Floats, total: Any) -> Scores:
        # With no rows left, a prior is 0/0, which counts as 0.
        priors = np.fmax(self.estimator.prior(sizes, total, len(sizes)).value, 0)
        product.times(priors)
        logs = np.log(product.mantissa) + product.exponent * math.log(2) + product.logs
        top = logs.max(axis=0)
        all_zero = top == -np.inf
        leading = (logs >= top - TIE) & (priors > 0)
        tied = (leading.sum(axis=0) > 1) & ~all_zero
        if not self.estimator.literal:
            leading &= ~all_zero
        elif tied.any():
            exponent = product.exponent[:, tied]
            reference = np.take_along_axis(exponent, logs[:, tied].argmax(axis=0)[None], axis=0)
            exact = np.ldexp(product.mantissa[:, tied], exponent - reference)
            leading[:, tied] = exact == exact.max(axis=0)
        logs -= np.where(all_zero, 0, top)
        logs -= np.log(np.exp(logs).sum(axis=0) + all_zero)
        predicted = self.by_rank[(leading * self.ranks).max(axis=0)]
        return Scores(np.arange(rows.start, rows.stop), predicted, logs, tied, all_zero)


class _LeftOutScorer(_Scorer):
    """Leaving a row out changes its own class's factors, so those get a product of their own."""

    def __init__(self, fitted: Fitted, data: Data) -> None:
        super().__init__(fitted, data)
        self.numbers = LeftOutNumbers(fitted, data)

    def block(self, rows: slice) -> Scores:
        classes = self.data.classes[rows].astype(np.intp)
        weights = None if self.data.weights is None else self.data.weights[rows]
        product, own = _Product((len(self.fitted.classes), len(classes))), _Product(classes.shape)
        for slots in self._slots(rows):
            for_all, for_own = self.conditionals.left_out(slots, classes, weights)
            product.times(for_all)
            own.times(for_own)
        for for_all, for_own in self.numbers.log_factors(rows):
            product.logs += for_all
            own.logs += for_own
        cells = classes, np.arange(len(classes))
        product.mantissa[cells] = own.mantissa
        product.exponent[cells] = own.exponent
        product.logs[cells] = own.logs
        removed = 1 if weights is None else weights
        sizes = np.empty_like(product.logs)
        sizes[:] = self.fitted.categories.rows[:, None]
        sizes[cells] -= removed
        return self._decide(rows, product, sizes, self.fitted.categories.rows.sum() - removed)


class _Product:
    """mantissa * 2**exponent * exp(logs). Powers of two change no digit of the float product."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.mantissa = np.ones(shape, order=memory_order(shape[0]))
        self.exponent = np.zeros_like(self.mantissa, np.int32)
        self.logs = np.zeros_like(self.mantissa)
        self.factors = 0

    def times(self, factors: Floats) -> None:
        self.mantissa *= factors
        self.factors += 1
        if self.factors % _RESCALE_EVERY == 0:
            self.mantissa, shift = np.frexp(self.mantissa)
            self.exponent += shift
