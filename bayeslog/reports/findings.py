"""Everything that a report says about a table, before it is laid out."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest
from itertools import product
from typing import Any, NamedTuple

from bayeslog.data.dataset import Dataset
from bayeslog.data.schema import Row
from bayeslog.models.curve import CurvePoint, learning_curve
from bayeslog.models.dependence.survey import Link, dependent_pairs
from bayeslog.models.estimators import Estimator
from bayeslog.models.explanation import Explanation, explain
from bayeslog.models.factors import Factor, Normal, Qualified, Ratio
from bayeslog.models.metrics import Evaluation
from bayeslog.models.model import ABSENT, Model
from bayeslog.models.ranking import Rank, rank_attributes
from bayeslog.models.validation import (
    Progress,
    fit,
    leave_one_out,
    on_training,
    stage,
    training_rows,
)
from bayeslog.reports.wording import plain_name


class Branch(NamedTuple):
    attribute: str
    parent: str | None
    depth: int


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
        for name, kind, in_file, _ in self.table.schema.attributes:
            if name not in self.normals:
                totals = self.model.conditionals[name].totals()
                numbers = (value for value in totals if value is not ABSENT and kind == "numeric")
                order = [ABSENT, *(in_file or sorted(numbers, key=float))]
                values[name] = [v for v in dict.fromkeys([*order, *totals]) if v in totals]
        return values

    def conditionals(
        self, attribute: str, most: int | None = None
    ) -> Iterator[tuple[str, list[Factor]]]:
        """An attribute's values, or its `most` commonest, each with its factor for every class."""
        for value in self._commonest(attribute, most):
            if factors := self.model.conditionals[attribute].factors(value):
                yield plain_name(value), [factors[label] for label in self.model.classes]

    def conditionals_given(
        self, attribute: str, parent: str, most: int | None = None
    ) -> Iterator[tuple[str, str, list[Factor]]]:
        """Like `conditionals`, for each value of the parent that a row has, which comes first."""
        for given, value in product(
            self._commonest(parent, most), self._commonest(attribute, most)
        ):
            row = [pair for pair in ((parent, given), (attribute, value)) if pair[1] is not ABSENT]
            factors = dict(self.model.terms(row)).get((attribute, value))
            if isinstance(factors, Qualified) and factors.given:
                yield plain_name(given), plain_name(value), [factors[c] for c in self.model.classes]

    def _commonest(self, attribute: str, most: int | None) -> list[Any]:
        values = self.values[attribute]
        if most is None or len(values) <= most:
            return values
        totals = self.model.conditionals[attribute].totals()
        commonest = set(nlargest(most, values, key=totals.__getitem__))
        return [value for value in values if value in commonest]

    @cached_property
    def cuts(self) -> dict[str, Sequence[float]]:
        every = self.model.conditionals.items()
        return {name: each.cuts for name, each in every if each.cuts is not None}

    @cached_property
    def links(self) -> list[Link]:
        _, table = self.model.as_counted(training_rows(self.table)[0])
        return dependent_pairs(table, self.model.estimator.missing_is_value)

    @cached_property
    def tree(self) -> list[Branch]:
        """The model's tree, if it has one: each attribute, then all that hang from it."""
        parents = self.model.parents()
        branches, pending = [], [Branch(root, None, 0) for root in {*parents.values()} - {*parents}]
        while pending:
            branches.append(last := pending.pop())
            children = [name for name in reversed(parents) if parents[name] == last.attribute]
            pending += (Branch(name, last.attribute, last.depth + 1) for name in children)
        return branches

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
    has_rest = len(training.actual) > 1
    left_out = leave_one_out(table, estimator, stage(progress, 1, 3)) if has_rest else None
    curve = learning_curve(table, estimator, seed, stage(progress, 2, 3))
    ranks = rank_attributes(table)
    return Findings(table, labels, model, training, left_out, curve, ranks, instances)
