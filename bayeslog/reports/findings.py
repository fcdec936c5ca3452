"""Everything that a report says about a table, before it is laid out."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest
from typing import Any

from bayeslog.data.dataset import Dataset
from bayeslog.data.schema import Row
from bayeslog.models.curve import CurvePoint, learning_curve
from bayeslog.models.estimators import Estimator
from bayeslog.models.explanation import Explanation, explain
from bayeslog.models.factors import Factor, Normal, Ratio
from bayeslog.models.metrics import Evaluation
from bayeslog.models.model import ABSENT, Model
from bayeslog.models.ranking import Rank, rank_attributes
from bayeslog.models.validation import Progress, fit, leave_one_out, on_training, stage
from bayeslog.reports.wording import plain_name


@dataclass(frozen=True, eq=False)
class Findings:
    table: Dataset
    # What to call each row; None numbers them from 1.
    labels: Sequence[str] | None
    model: Model
    training: Evaluation
    # None for a table of one row.
    left_out: Evaluation | None
    curve: list[CurvePoint]
    ranks: list[Rank]
    instances: Sequence[Row]

    @cached_property
    def explanations(self) -> list[Explanation]:
        return [explain(self.model, row) for row in self.instances]

    @cached_property
    def priors(self) -> dict[str, Ratio]:
        never = Ratio(0, sum(self.model.sizes.values()))
        return dict.fromkeys(self.model.classes, never) | self.model.priors()

    @cached_property
    def classes(self) -> list[int]:
        """The places in the model's classes of those that can be predicted."""
        return [code for code, prior in enumerate(self.priors.values()) if prior.value]

    @cached_property
    def normals(self) -> dict[str, Mapping[str, Normal]]:
        """Each class's curve, for each measurement."""
        found = ((name, each.normals()) for name, each in self.model.conditionals.items())
        return {name: normals for name, normals in found if normals is not None}

    @cached_property
    def values(self) -> dict[str, list[Any]]:
        """The values of each other attribute, in the file's order, or by size for numbers."""
        values = {}
        for name, _, in_file, _ in self.table.schema.attributes:
            if name not in self.normals:
                totals = self.model.conditionals[name].totals()
                numbers = (value for value in totals if value is not ABSENT)
                order = [ABSENT, *(in_file or sorted(numbers, key=float))]
                values[name] = [v for v in dict.fromkeys([*order, *totals]) if v in totals]
        return values

    def conditionals(
        self, attribute: str, most: int | None = None
    ) -> Iterator[tuple[str, list[Factor]]]:
        """An attribute's values, or its `most` commonest, each with its factor for every class."""
        conditional, values = self.model.conditionals[attribute], self.values[attribute]
        if most is not None and len(values) > most:
            commonest = set(nlargest(most, values, key=conditional.totals().__getitem__))
            values = [value for value in values if value in commonest]
        for value in values:
            if factors := conditional.factors(value):
                yield plain_name(value), [factors[label] for label in self.model.classes]

    @cached_property
    def zero_count(self) -> int:
        return sum(each.zero_count() for each in self.model.conditionals.values())

    def zeros(self) -> Iterator[tuple[str, str, str, Factor]]:
        """(attribute, value, class, factor) where a class that has rows lacks a value, lazily."""
        for attribute in self.values:
            if self.model.conditionals[attribute].zero_count():
                for value, factors in self.conditionals(attribute):
                    is_zero = [isinstance(factor, Ratio) and not factor.hits for factor in factors]
                    for label, factor, zero in zip(self.priors, factors, is_zero, strict=True):
                        if zero and self.model.sizes[label] and not all(is_zero):
                            yield attribute, value, label, factor


def study(
    table: Dataset,
    estimator: Estimator,
    labels: Sequence[str] | None = None,
    instances: Sequence[Row] = (),
    seed: int = 0,
    progress: Progress = None,
) -> Findings:
    """Learn from a table and test the result. `instances` are rows to work out in full."""
    model = fit(table, estimator)
    training = on_training(table, model.estimator, stage(progress, 0, 3))
    left_out = leave_one_out(table, estimator, stage(progress, 1, 3)) if training.rows > 1 else None
    curve = learning_curve(table, estimator, seed, stage(progress, 2, 3))
    ranks = rank_attributes(table)
    return Findings(table, labels, model, training, left_out, curve, ranks, instances)
