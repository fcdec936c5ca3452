"""Why a row got its class, as data. `reports.explanation` shows it."""

import math
from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from bayeslog.data.schema import Pair, Row
from bayeslog.models.decisions import Decision
from bayeslog.models.estimators import Estimator
from bayeslog.models.factors import Factor, Power, Qualified, Ratio
from bayeslog.models.model import Label, Model, Prediction, Terms

_HIGHEST_POWER = 1000


class Contribution(NamedTuple):
    """One pair's part in the product.

    `pull` is log2 of the leader's factor over the runner-up's: positive towards the leader,
    infinite if the pair rules one of them out, and 0 if it rules out both.
    """

    attribute: Hashable
    value: Hashable
    factors: dict[Label, Factor]
    pull: float
    # The pair that the factors depend on, and the bin that the value was counted in.
    given: Pair | None = None
    within: str | None = None


class Explanation(NamedTuple):
    estimator: Estimator
    row: Row
    prediction: Prediction
    # Of the classes that can be predicted, in order.
    priors: dict[Label, Ratio]
    terms: list[Contribution]
    # Prior times factors, exactly; empty if a factor is no fraction, as a density is not.
    products: dict[Label, Fraction]
    log_products: dict[Label, float]
    # The classes from the leader down; among those at zero, fewer zero factors come first.
    standings: list[Label]
    prior_pull: float
    # The pairs that make a class's product 0, for each class that has any.
    zeroed: dict[Label, list[Pair]]
    # Pairs that no training row has.
    unseen: list[Pair]
    # Pairs that took no part: unseen ones, unless the estimator scores those, and constant numbers.
    skipped: list[Pair]
    # The attributes that are learnt by their words, each with its text if it has one.
    texts: dict[Hashable, str]
    # If the products are the mean of several, those; and the `terms` are then the naive ones.
    averaged: Sequence["Explanation"] = ()
    # Why the prediction may not be the likeliest class.
    decision: Decision | None = None


def explain(model: Model, row: Row) -> Explanation:
    """The worked product for a row. The model must have at least one row."""
    prediction = model.classify(row)
    whole = _product(model, row, model.terms(row), prediction)
    if model.is_naive or len(products := model.products(row)) == 1:
        return whole
    parts = [_product(model, row, terms, prediction) for terms in products]
    means = {c: sum(p.products[c] for p in parts) / Fraction(len(parts)) for c in parts[0].products}
    logs = model.log_joint(row)
    leader, rival = whole.standings[0], whole.standings[:2][-1]

    parents = [{term.given[0] for term in part.terms if term.given} for part in parts]

    def with_pull(place: int, term: Contribution) -> Contribution:
        """A mean has no factors, so the pull is what it would lose without this term."""
        others = (part for part, by in zip(parts, parents, strict=True) if term.attribute not in by)
        rest = [
            {c: part.log_products[c] - part.terms[place].factors[c].log for c in (leader, rival)}
            for part in others
        ]
        ours, theirs = (logs[c] - _log_mean([own[c] for own in rest]) for c in (leader, rival))
        return term._replace(pull=pull) if (pull := _pull(ours, theirs)) == pull else term

    terms = [with_pull(place, term) for place, term in enumerate(whole.terms)]
    return whole._replace(terms=terms, products=means, log_products=logs, averaged=parts)


def _log_mean(logs: list[float]) -> float:
    if (top := max(logs)) == -math.inf:
        return top
    return top + math.log(sum(math.exp(log - top) for log in logs) / len(logs))


def _product(model: Model, row: Row, scored: Terms, prediction: Prediction) -> Explanation:
    priors = model.priors()
    texts = {name: "" for name, each in model.conditionals.items() if each.takes_words}
    for name, value in row:
        if name in texts and isinstance(value, str):
            texts[name] = f"{texts[name]} {value}".lstrip()
    notes = [(f.given, f.within) if isinstance(f, Qualified) else () for _, f in scored if f]
    used = [(pair, {c: factors[c] for c in priors}) for pair, factors in scored if factors]
    logs = {c: [priors[c].log, *(factors[c].log for _, factors in used)] for c in priors}

    def standing(label: Label) -> tuple[float, ...]:
        won = label == prediction.label and not prediction.all_zero
        share = 0 if model.is_naive else prediction.probabilities[label]
        finite = sum(filter(math.isfinite, logs[label]))
        return not won, -share, logs[label].count(-math.inf), -finite

    standings = sorted(priors, key=standing)
    prior_pull, *pulls = map(_pull, logs[standings[0]], logs[standings[:2][-1]])
    zeroed = {
        label: [pair for (pair, _), log in zip(used, own[1:], strict=True) if log == -math.inf]
        for label, own in logs.items()
    }
    return Explanation(
        estimator=model.estimator,
        row=row,
        prediction=prediction,
        priors=priors,
        terms=[
            Contribution(*pair, factors, pull, *note)
            for (pair, factors), pull, note in zip(used, pulls, notes, strict=True)
        ],
        products=_products(priors, [factors for _, factors in used]),
        log_products={label: sum(own) for label, own in logs.items()},
        standings=standings,
        prior_pull=prior_pull,
        zeroed={label: pairs for label, pairs in zeroed.items() if pairs},
        unseen=[pair for pair in row if not model.has_seen(pair)]
        + [pair for pair, factors in scored if not factors and pair[0] in texts],
        texts=texts,
        skipped=[pair for pair, factors in scored if not factors],
        decision=None if model.estimator.picks_likeliest else model.decision(),
    )


@lru_cache(1 << 14)  # The products of AODE have most of their factors in common.
def _fraction(factor: Factor) -> Any:
    """The exact value of a factor that has one, taking a float as it prints: 0.1 is 1/10."""
    if isinstance(factor, Power):
        is_small = isinstance(factor.times, int) and factor.times <= _HIGHEST_POWER
        return _fraction(factor.ratio) ** factor.times if is_small else None
    if not isinstance(factor, Ratio):
        return None
    hits, among, alpha, m = (
        part if isinstance(part, int) else Fraction(repr(float(part))) for part in factor[:4]
    )
    return Ratio(Fraction(hits), among, alpha, m and Fraction(m), factor.values).value


def _products(
    priors: dict[Label, Ratio], factors: list[dict[Label, Factor]]
) -> dict[Label, Fraction]:
    products = {}
    for label, prior in priors.items():
        own = [prior, *(by_class[label] for by_class in factors)]
        parts = list(map(_fraction, own))
        if any(part is None for part in parts):
            return {}
        products[label] = Fraction(
            math.prod(part.numerator for part in parts),
            math.prod(part.denominator for part in parts),
        )
    return products


def _pull(leader: float, rival: float) -> float:
    return 0.0 if leader == rival else (leader - rival) / math.log(2)
