"""Everything that a report says about a table, before it is laid out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bayeslog.data.dataset import Dataset
from bayeslog.models.categories import Conditionals
from bayeslog.models.counts import ABSENT, Row
from bayeslog.models.curve import CurvePoint, learning_curve
from bayeslog.models.estimators import Estimator, Ratio
from bayeslog.models.explanation import Explanation, explain
from bayeslog.models.fitted import Fitted, fit, plain
from bayeslog.models.layout import Codes
from bayeslog.models.metrics import Evaluation
from bayeslog.models.model import Model
from bayeslog.models.ranking import Rank, rank_attributes
from bayeslog.models.validation import Progress, leave_one_out, on_training, stage, tuned
from bayeslog.reports.wording import plain_name


@dataclass(frozen=True, eq=False)
class Findings:
    table: Dataset
    # What to call each row; None numbers them from 1.
    labels: Sequence[str] | None
    fitted: Fitted
    training: Evaluation
    # None for a table of one row.
    left_out: Evaluation | None
    curve: list[CurvePoint]
    ranks: list[Rank]
    instances: Sequence[Row]

    @cached_property
    def model(self) -> Model:
        return self.fitted.model()

    @cached_property
    def explanations(self) -> list[Explanation]:
        return [explain(self.model, row) for row in self.instances]

    @cached_property
    def priors(self) -> dict[str, Ratio]:
        rows = plain(self.fitted.categories.rows)
        total, prior = sum(rows), self.fitted.estimator.prior
        sizes = zip(self.fitted.classes, rows, strict=True)
        return {label: prior(size, total, len(rows)) for label, size in sizes}

    @cached_property
    def classes(self) -> list[int]:
        """The codes of the classes that can be predicted."""
        return [code for code, prior in enumerate(self.priors.values()) if prior.value]

    def slots(self, attribute: str, most: int | None = None) -> Codes:
        """The slots of a nominal attribute's values, or of its `most` commonest, in order."""
        start, end = self._spans[attribute]
        slots = start + np.flatnonzero(self._conditionals.scored[start : end - 1])
        if most is not None and len(slots) > most:
            support = self.fitted.categories.support[slots]
            return np.sort(slots[np.argsort(-support, kind="stable")[:most]])
        return slots

    def conditionals(self, attribute: str, slots: Codes) -> Iterator[tuple[str, list[Ratio]]]:
        """Each slot's value, and its ratio for every class."""
        start, values = self._spans[attribute][0], self.fitted.layout.nominal[attribute]
        step = 100_000 // len(self.priors) + 1
        for first in range(0, len(slots), step):
            block = slots[first : first + step]
            parts = np.array(np.broadcast_arrays(*self._conditionals.ratios(block))).T.tolist()
            for slot, ratios in zip(block.tolist(), parts, strict=True):
                value = ABSENT if slot == start else values[slot - start - 1]
                yield plain_name(value), [Ratio(*ratio) for ratio in ratios]

    @cached_property
    def zero_count(self) -> int:
        """How many values that some row has never occur with a class that some row has."""
        return int(self._zeros_by_slot.sum())

    def zeros(self) -> Iterator[tuple[str, str, str, Ratio]]:
        """Those as (attribute, value, class, ratio), lazily."""
        classes = np.flatnonzero(self.fitted.categories.rows).tolist()
        for attribute, (start, end) in self._spans.items():
            slots = start + np.flatnonzero(self._zeros_by_slot[start:end])
            for value, ratios in self.conditionals(attribute, slots):
                for code in classes:
                    if not ratios[code].hits:
                        yield attribute, value, self.fitted.classes[code], ratios[code]

    @cached_property
    def _zeros_by_slot(self) -> Codes:
        counted = self.fitted.categories
        filled = np.bincount(counted.keys // len(counted.rows), minlength=len(counted.support))
        seen = self._conditionals.scored & (filled > 0)
        return np.where(seen, np.count_nonzero(counted.rows) - filled, 0)

    @cached_property
    def _conditionals(self) -> Conditionals:
        return self.fitted.conditionals()

    @cached_property
    def _spans(self) -> dict[str, tuple[int, int]]:
        layout = self.fitted.layout
        starts = layout.starts.tolist()
        return {name: (starts[i], starts[i + 1]) for i, name in enumerate(layout.nominal)}


def study(
    table: Dataset,
    estimator: Estimator,
    labels: Sequence[str] | None = None,
    instances: Sequence[Row] = (),
    seed: int = 0,
    progress: Progress = None,
) -> Findings:
    """Learn from a table and test the result. `instances` are rows to work out in full."""
    settled = tuned(table, estimator)
    training = on_training(table, settled, stage(progress, 0, 3))
    left_out = leave_one_out(table, estimator, stage(progress, 1, 3)) if training.rows > 1 else None
    curve = learning_curve(table, estimator, seed, stage(progress, 2, 3))
    ranks = rank_attributes(table)
    return Findings(table, labels, fit(table, settled), training, left_out, curve, ranks, instances)
