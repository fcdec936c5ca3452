"""How finely a column is measured: the mean gap between its distinct numbers."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from bayeslog.models.arithmetic import Weight, change, exact, maximum, np

if TYPE_CHECKING:
    from bayeslog.data.dataset import Floats

# A column with more distinct numbers is continuous: its gap is 0, and they need not be kept.
MOST_DISTINCT = 10_000


@dataclass(frozen=True, eq=False)
class Distinct:
    """The distinct numbers of some rows, in order, and the weight of each."""

    numbers: Floats
    weights: Floats

    @classmethod
    def of(cls, x: Floats, weights: Floats | None = None) -> Distinct:
        numbers, counts = np.unique(x, return_counts=True)
        totals = counts if weights is None else np.bincount(numbers.searchsorted(x), weights)
        known = ~np.isnan(numbers)
        return cls(numbers[known], totals[known].astype(float))

    @classmethod
    def joined(cls, parts: Sequence[Distinct]) -> Distinct:
        numbers = np.concatenate([part.numbers for part in parts])
        order = np.argsort(numbers, kind="stable")  # Which merges sorted runs quickly.
        numbers, weights = numbers[order], np.concatenate([part.weights for part in parts])[order]
        firsts = np.flatnonzero(np.diff(numbers, prepend=-np.inf))
        return cls(numbers[firsts], np.add.reduceat(weights, firsts))


def numbers_of_all(parts: Iterable[Distinct]) -> Floats:
    """The distinct numbers of several parts, in order."""
    if len(every := [part.numbers for part in parts]) == 1:
        return every[0]
    numbers = np.sort(np.concatenate([[], *every]))
    return numbers[np.diff(numbers, prepend=-np.inf) > 0]


class Gaps(NamedTuple):
    """The gap that is left without one row of each of the `numbers`."""

    numbers: Floats
    gaps: Floats

    def without(self, x: Floats) -> Floats:
        return self.gaps.take(self.numbers.searchsorted(x), mode="clip")


class Resolution:
    """Follows the distinct numbers as rows and folds come and go."""

    def __init__(self) -> None:
        self._weights: dict[float, Weight] = {}
        self._ends: tuple[float, float] | None = None
        # Rows that came many at once stay together, so that a fold is removed in one step.
        self._parts: dict[Distinct, int] = {}
        self._continuous_parts = 0

    def add(self, x: float, weight: Weight) -> None:
        change(self._weights, x, weight)
        if self._ends and not self._ends[0] < x < self._ends[1]:
            self._ends = None

    def add_many(self, x: Floats, weights: Floats | None) -> None:
        first, most = slice(2 * MOST_DISTINCT), MOST_DISTINCT + 1  # A row may yet be left out.
        part = Distinct.of(x[first], None if weights is None else weights[first])
        if len(x) > first.stop and len(part.numbers) <= most:
            part = Distinct.of(x, weights)
        if len(part.numbers) > most:
            self._continuous_parts += 1
        else:
            self._parts[part] = 1

    def merge(self, other: Resolution, sign: int) -> None:
        for x, weight in other._weights.items():
            self.add(x, sign * weight)
        for part, times in other._parts.items():
            change(self._parts, part, sign * times)
        self._continuous_parts += sign * other._continuous_parts

    def state(self) -> list[tuple[float, float]] | None:
        """Each number and its weight, or None if the column is continuous."""
        if self._continuous_parts or len(weights := self._unpacked()) > MOST_DISTINCT + 1:
            return None
        return [(x, float(weight)) for x, weight in weights.items()]

    def restore(self, state: list[tuple[float, float]] | None) -> None:
        self._continuous_parts += state is None
        for x, weight in state or ():
            self.add(x, exact(weight))

    def gap(self) -> float:
        if self._continuous_parts:
            return 0.0
        if self._parts and not self._weights and min(self._parts.values()) > 0:
            numbers = numbers_of_all(self._parts)
            return float(_gap(np.ptp(numbers), len(numbers))) if len(numbers) else 0.0
        if not 0 < len(weights := self._unpacked()) <= MOST_DISTINCT:
            return 0.0
        self._ends = low, high = self._ends or (min(weights), max(weights))
        return float(_gap(high - low, len(weights)))

    def gaps_without_each(self, x: Floats, weights: Floats | None) -> Gaps:
        """The gaps when each of all the rows that were added is left out in turn."""
        if self._continuous_parts:
            return Gaps(np.zeros(1), np.zeros(1))
        is_whole = weights is None and not self._weights and [*self._parts.values()] == [1]
        whole = next(iter(self._parts)) if is_whole else Distinct.of(x)
        numbers, lone = whole.numbers, whole.weights == 1
        if len(numbers) < 2:
            return Gaps(np.zeros(1), np.zeros(1))
        spans = np.full(len(numbers), np.ptp(numbers))
        spans[0], spans[-1] = (
            np.ptp(numbers[int(lone[0]) :]),
            np.ptp(numbers[: -1 if lone[-1] else None]),
        )
        return Gaps(numbers, _gap(spans, len(numbers) - lone))

    def _unpacked(self) -> dict[float, Weight]:
        while self._parts:
            part, times = self._parts.popitem()
            for x, weight in zip(part.numbers.tolist(), part.weights.tolist(), strict=True):
                self.add(x, times * exact(weight))
        return self._weights


def _gap(span: Any, distinct: Any) -> Any:
    return span / maximum(distinct - 1, 1) * (distinct <= MOST_DISTINCT)
