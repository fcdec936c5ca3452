"""The smallest changes of values that alter a prediction.

The prediction changes once any rival overtakes the winner, and each attribute adds its own amount
to a rival's lead. So the fewest changes are those with the largest gains, and a search that tries
those first wastes almost no steps. Where attributes depend on each other, or a threshold or costs
decide, there are no such amounts, and the most promising changes are extended one at a time.
"""

import heapq
import math
from collections.abc import Hashable, Iterator
from itertools import accumulate, chain, groupby, islice
from typing import NamedTuple, TypeAlias

from bayeslog.data.schema import Row
from bayeslog.models.model import ABSENT, TIE, Label, Model, Prediction

# An attribute with more values than this is tried with its commonest ones.
MOST_VALUES = 200
# Steps spent on one rival and one number of changes, beyond those that reach its best flip.
_SPARE_STEPS = 2000
# How many sets of changes are extended, and how many rows are classified, without such amounts.
_BEAM, _MOST_TRIES = 4, 3000

# A position in the row, and the value to put there.
_Edit: TypeAlias = tuple[int, Hashable]
# For each position in the row, each value's log factor by class; the row's own value is first.
_Choices: TypeAlias = list[dict[Hashable, dict[Label, float]]]


class Change(NamedTuple):
    attribute: Hashable
    old: Hashable
    new: Hashable


class Flip(NamedTuple):
    """Changes, in the row's order, of which none can be spared, and the prediction they lead to."""

    changes: tuple[Change, ...]
    prediction: Prediction


def flips(model: Model, row: Row, limit: int = 100) -> Iterator[Flip]:
    """Up to `limit` flips, lazily, fewest changes first. A number may become a class's mean."""
    is_additive = model.is_naive and model.estimator.picks_likeliest
    return islice(_flips(model, row, limit) if is_additive else _tried_flips(model, row), limit)


def smallest_flips(model: Model, row: Row, limit: int) -> list[Flip]:
    """Up to `limit` of the flips that have the fewest changes."""
    by_size = groupby(flips(model, row, limit), key=lambda flip: len(flip.changes))
    return next((list(group) for _, group in by_size), [])


def _flips(model: Model, row: Row, limit: int) -> Iterator[Flip]:
    winner = model.predict(row)
    choices = [_choices(model, *pair) for pair in row]
    fixed = {label: prior.log for label, prior in model.priors().items()}
    for (_, value), factors in model.terms(row):
        if value is ABSENT and factors:
            fixed = {label: log + factors[label].log for label, log in fixed.items()}
    races = [_Race(fixed, choices, rival, winner) for rival in fixed if rival != winner]
    found: list[frozenset[_Edit]] = []
    for size in range(1, len(row) + 1):
        candidates = heapq.merge(*(race.edits(size) for race in races), key=lambda c: -c[0])
        last_resorts = _zeroing(choices, winner) if size == 1 and model.estimator.is_lab else ()
        failures = 0
        for edits in chain((edits for _, edits in candidates), last_resorts):
            if any(smaller <= edits for smaller in found):
                continue
            prediction = model.classify(_changed(row, edits))
            if prediction.label not in (winner, None):
                found.append(edits)
                yield _flip(row, edits, prediction)
            # Only ties that the winner keeps fail, and there can be very many of those.
            elif size > 1 and (failures := failures + 1) > limit + len(races):
                break


def _tried_flips(model: Model, row: Row) -> Iterator[Flip]:
    winner = model.predict(row)
    singles = [(i, new) for i, pair in enumerate(row) for new in list(_choices(model, *pair))[1:]]
    tried: dict[frozenset[_Edit], Prediction] = {}

    def is_flip(edits: frozenset[_Edit]) -> bool:
        if edits not in tried:
            tried[edits] = model.classify(_changed(row, edits))
        return tried[edits].label not in (winner, None)

    def winners_share(edits: frozenset[_Edit]) -> float:
        return tried[edits].probabilities.get(winner, 0)

    beam = [frozenset[_Edit]()]
    while beam and len(tried) < _MOST_TRIES:
        longer = dict.fromkeys(
            edits | {edit} for edits in beam for edit in singles if edit[0] not in dict(edits)
        )
        found = [edits for edits in islice(longer, _MOST_TRIES) if is_flip(edits)]
        for edits in sorted(found, key=winners_share):
            if not any(is_flip(edits - {edit}) for edit in edits):
                yield _flip(row, edits, tried[edits])
        failed = (edits for edits in longer if edits in tried and not is_flip(edits))
        beam = heapq.nsmallest(_BEAM, failed, key=winners_share)


def _changed(row: Row, edits: frozenset[_Edit]) -> Row:
    new = dict(edits)
    return [(attribute, new.get(i, old)) for i, (attribute, old) in enumerate(row)]


def _flip(row: Row, edits: frozenset[_Edit], prediction: Prediction) -> Flip:
    new = dict(edits)
    return Flip(tuple(Change(*row[i], new[i]) for i in sorted(new)), prediction)


def _choices(
    model: Model, attribute: Hashable, own: Hashable
) -> dict[Hashable, dict[Label, float]]:
    conditional, classes = model.conditionals.get(attribute), model.priors()
    choices = {}
    for value in [own, *(conditional.alternatives(MOST_VALUES) if conditional else ())]:
        factors = model.factors((attribute, value))
        choices[value] = {c: factors[c].log if factors else 0.0 for c in classes}
    return choices


def _zeroing(choices: _Choices, winner: Label) -> Iterator[frozenset[_Edit]]:
    """Single edits that rule the winner out: the lab names its last class if none is left."""
    for position, values in enumerate(choices):
        for value, logs in islice(values.items(), 1, None):
            if logs[winner] == -math.inf:
                yield frozenset([(position, value)])


class _Race:
    """One rival against the winner, in logarithms of the ratio of their likelihoods."""

    def __init__(
        self, fixed: dict[Label, float], choices: _Choices, rival: Label, winner: Label | None
    ) -> None:
        def lead(logs: dict[Label, float]) -> float:
            if logs[rival] == -math.inf:
                return -math.inf
            return logs[rival] - (0.0 if winner is None else logs[winner])

        leads = [{value: lead(logs) for value, logs in values.items()} for values in choices]
        # Finite stand-ins: a zero of the winner's outweighs all else, and a zero of the rival's
        # outweighs all of those.
        sizes = (max(filter(math.isfinite, map(abs, own.values())), default=0) for own in leads)
        won = 1 + abs(lead(fixed)) + 2 * sum(sizes)
        lost = -won * (len(leads) + 2)
        self.slack = TIE + 1e-14 * -lost * len(leads)
        self.lead = lead(fixed) + (won if winner is None else 0)
        self.options: list[list[tuple[float, _Edit]]] = []
        for position, own in enumerate(leads):
            (_, now), *others = ((value, min(max(x, lost), won)) for value, x in own.items())
            self.lead += now
            if gains := [(x - now, (position, value)) for value, x in others if x > now]:
                self.options.append(sorted(gains, key=lambda option: -option[0]))
        self.options.sort(key=lambda gains: -gains[0][0])
        self.best_sums = [0.0, *accumulate(gains[0][0] for gains in self.options)]

    def edits(self, size: int) -> Iterator[tuple[float, frozenset[_Edit]]]:
        """Sets of `size` edits with which the rival draws level or better, the best first."""
        options, sums = self.options, self.best_sums
        # The next option to try, the lead so far, and the edits that gave it.
        pending: list[tuple[int, int, float, tuple[_Edit, ...]]] = [(0, 0, self.lead, ())]
        steps = size + _SPARE_STEPS
        while pending and steps:
            index, rank, lead, edits = pending.pop()
            end = index + size - len(edits)
            if end > len(options):
                continue
            gain, edit = options[index][rank]
            if lead + gain + sums[end] - sums[index + 1] < -self.slack:
                continue
            steps -= 1
            if rank == 0:
                pending.append((index + 1, 0, lead, edits))
            if rank + 1 < len(options[index]):
                pending.append((index, rank + 1, lead, edits))
            if end == index + 1:
                yield lead + gain, frozenset([*edits, edit])
            elif lead + gain <= self.slack:
                pending.append((index + 1, 0, lead + gain, (*edits, edit)))
