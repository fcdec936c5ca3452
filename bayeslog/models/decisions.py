"""Choosing a class by a threshold or by the costs of errors, rather than the likeliest."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from bayeslog.files import InputError
from bayeslog.models.arithmetic import np

if TYPE_CHECKING:
    from bayeslog.data.dataset import Floats

# Each cost under a class, for all the errors on its rows, or under `actual:predicted`.
Costs: TypeAlias = tuple[tuple[str, float], ...]

_COST_FORM = "give CLASS=C for missing a class, or ACTUAL:PREDICTED=C, with commas between"
# A probability this close below the threshold has reached it, whatever rounding did.
_SLACK = 1e-12


def to_share(name: str, given: Any) -> float:
    """A number from 0 to 1, which may be written as `0.25`, `1/4` or `25%`."""
    text = str(given).strip()
    share = _number(text[:-1]) / 100 if text.endswith("%") else _number(text)
    if not 0 <= share <= 1:
        raise ValueError(f"{name} must be a number from 0 to 1, not {given}")
    return share


def to_costs(given: Any) -> Costs:
    """From a mapping, or text such as `bad=5` or `bad:good=5,good:bad=1`."""
    if isinstance(given, Mapping):
        items = [(str(key), cost) for key, cost in given.items()]
    else:
        parts = (part.rpartition("=") for part in str(given).split(","))
        items = [(key.strip(), cost) for key, _, cost in parts]
    for key, cost in items:
        if not key:
            raise ValueError(f"the cost {cost} names no class; {_COST_FORM}")
        if not 0 <= _number(cost) < 1e100:
            raise ValueError(f"the cost of {key} must be a number from 0 up, not {cost}")
    if not items or len(dict(items)) < len(items):
        raise ValueError(f"name each cost once; {_COST_FORM}")
    return tuple((key, _number(cost)) for key, cost in items)


def _number(given: Any) -> float:
    above, slash, below = str(given).partition("/")
    try:
        return float(above) / (float(below) if slash else 1)
    except (ValueError, ZeroDivisionError):
        return math.nan


class Decision(NamedTuple):
    """An estimator's options, for some classes. Classes are places among those.

    Of two classes, the last is `positive` unless another is named. `costs` are by actual class,
    then by predicted.
    """

    positive: int | None
    threshold: float | None
    costs: Floats | None

    @classmethod
    def of(
        cls,
        classes: Sequence[Any],
        positive: str | None,
        threshold: float | None,
        costs: Costs | None,
        candidates: Sequence[Any],
    ) -> Decision:
        """The `candidates` are the classes that the file has rows of."""
        names = list(map(str, classes))
        place = classes.index(candidates[-1]) if 0 < len(candidates) <= 2 else None
        if positive is not None and (place := _place(positive, names)) is None:
            raise InputError(f"there is no class {positive} to be positive; {_listing(names)}")
        if threshold is not None and place is None:
            raise InputError(
                f"name the positive class that the threshold is for; {_listing(names)}"
            )
        return cls(place, threshold, None if costs is None else _matrix(costs, names, place))

    def merits(self, logs: Floats) -> Floats:
        """Logarithms whose greatest is the choice, from log probabilities (classes, rows)."""
        if self.costs is not None:
            with np.errstate(divide="ignore"):
                return np.asarray(-np.log(self.costs.T @ np.exp(logs)))
        assert self.threshold is not None
        is_reached = np.exp(logs[self.positive]) >= self.threshold * (1 - _SLACK)
        merits = logs.copy()
        merits[self.positive] = np.where(is_reached, 1, -np.inf)
        return merits


def _place(name: str, names: list[str]) -> int | None:
    if name in names:
        return names.index(name)
    alike = [place for place, known in enumerate(names) if known.casefold() == name.casefold()]
    return alike[0] if len(alike) == 1 else None


def _listing(names: list[str]) -> str:
    return f"the classes are {', '.join(names[:12])}{', ...' * (len(names) > 12)}"


def _matrix(costs: Costs, names: list[str], positive: int | None) -> Floats:
    """An error costs 1 unless it is named. A pair of classes overrides a class."""
    matrix = 1 - np.eye(len(names))
    cells = [(list(_cells(key, names, positive)), key, cost) for key, cost in costs]
    for found, key, cost in sorted(cells, key=lambda item: (-len(item[0]), ":" in item[1])):
        if not found and len(names) > 1:
            raise InputError(f"the cost of {key} names no class; {_listing(names)}")
        for cell in found:
            matrix[cell] = cost
    return matrix


def _cells(key: str, names: list[str], positive: int | None) -> Iterator[tuple[int, int]]:
    """The (actual, predicted) that a key stands for. A class's own name may hold a colon."""
    places = range(len(names))
    if (actual := _place(key, names)) is not None:
        yield from ((actual, other) for other in places if other != actual)
    elif key.lower() in ("fn", "fp") and positive is not None:
        misses = ((positive, other) for other in places if other != positive)
        yield from (cell if key.lower() == "fn" else (cell[1], cell[0]) for cell in misses)
    else:
        for colon in (at for at, letter in enumerate(key) if letter == ":"):
            actual, predicted = (_place(s.strip(), names) for s in (key[:colon], key[colon + 1 :]))
            if actual is not None and predicted is not None:
                yield actual, predicted
