"""The part of an explanation that works out a threshold or costs."""

from collections.abc import Iterator

from bayeslog.models.explanation import Explanation
from bayeslog.models.model import Label
from bayeslog.reports.wording import Naming, amount, decimal


def decision_lines(explanation: Explanation, shown: list[Label], name: Naming) -> Iterator[str]:
    """Why a class other than the likeliest may be chosen."""
    decision, shares = explanation.decision, explanation.prediction.probabilities
    if decision is None or explanation.prediction.all_zero:
        return
    classes = list(shares)
    if decision.costs is None:
        assert decision.positive is not None
        positive = classes[decision.positive]
        relation = "reaches" if explanation.prediction.label == positive else "is below"
        yield f"P_{name(positive)} {relation} the threshold of {decision.threshold:g}."
        return
    for label in shown:
        costs = decision.costs[:, classes.index(label)].tolist()
        parts = [(cost, share) for cost, share in zip(costs, shares.values(), strict=True) if cost]
        worked = " + ".join(f"{amount(cost)} * {decimal(share, 6)}" for cost, share in parts)
        steps = [f"Expected cost of predicting {name(label)}", *[worked] * (0 < len(parts) <= 3)]
        yield " = ".join([*steps, decimal(sum(cost * share for cost, share in parts), 6)])
