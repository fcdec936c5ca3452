"""Results as values for `json.dumps`. No number in them is NaN or infinite."""

import math
from collections.abc import Container, Sequence
from itertools import islice
from typing import Any, TypeAlias

import numpy as np

from bayeslog.data.schema import Pair
from bayeslog.models.estimators import Estimator
from bayeslog.models.explanation import Contribution, Explanation
from bayeslog.models.factors import Density, Factor, Power, Ratio
from bayeslog.models.flips import Flip
from bayeslog.models.metrics import Evaluation
from bayeslog.models.rivals import LEARNERS, McNemar
from bayeslog.models.scoring import NO_CLASS, score
from bayeslog.reports.evaluation import Labels, class_name, matrix_columns, row_label
from bayeslog.reports.findings import Findings
from bayeslog.reports.wording import brief

Json: TypeAlias = dict[str, Any]

# The default limit on each list of rows or of zero counts.
MOST_ITEMS = 1000
# With more classes than this, the confusion matrix leaves out its zeros.
_FULL_MATRIX = 100
_MOST_WORDS = 20
_LONGEST_FRACTION = 10**100


def evaluation_json(
    result: Evaluation, labels: Labels = None, most: int | None = MOST_ITEMS
) -> Json:
    names = result.classes
    confusion: dict[str, dict[str, float]] = {name: {} for name in names}
    if len(names) <= _FULL_MATRIX:
        columns = [class_name(names, code) for code in matrix_columns(result)]
        confusion = {name: dict.fromkeys(columns, 0) for name in names}
    for (actual, predicted), count in result.confusion.items():
        confusion[names[actual]][class_name(names, predicted)] = count
    return {
        **_estimator(result.estimator),
        "method": result.method,
        "rows": result.rows,
        "correct": result.correct,
        "accuracy": result.accuracy,
        "interval": result.interval,
        "baseline": {
            "class": names[result.majority],
            "correct": result.baseline,
            "accuracy": result.baseline / result.rows,
        },
        "kappa": result.kappa,
        "auc": result.auc,
        "positive": None if (code := result.decision.positive) is None else names[code],
        **({} if result.cost is None else {"cost": result.cost}),
        "log_loss": result.log_loss,
        "ties": int(result.tied.sum()),
        "all_zero": int(result.all_zero.sum()),
        "confusion": confusion,
        "classes": {name: metrics._asdict() for name, metrics in result.by_class.items()},
        "missed": [_outcome(result, index, labels) for index in result.missed[:most]],
    }


def rival_json(
    name: str, result: Evaluation, ours: Evaluation, labels: Labels, most: int | None
) -> Json:
    test, value = McNemar.of(ours, result), evaluation_json(result, labels, most)
    if name in LEARNERS:
        value = {key: item for key, item in value.items() if key not in _estimator(ours.estimator)}
    mcnemar = {"only_ours": test.only_first, "only_theirs": test.only_second, "p": test.p_value}
    return {"learner": name, **value, "mcnemar": mcnemar}


def report_json(findings: Findings, most: int | None = MOST_ITEMS) -> Json:
    model, training, left_out = findings.model, findings.training, findings.left_out
    classes = [(code, model.classes[code]) for code in findings.classes]
    shares = (
        dict(zip(model.classes, row, strict=True))
        for block in score(model, findings.table, only=training.positions[:most])
        for row in np.exp(block.log_probabilities).T.tolist()
    )
    return {
        **_estimator(model.estimator),
        "class": findings.table.target.name,
        "rows": training.rows,
        "correct": training.correct,
        "priors": {label: float(prior.value) for label, prior in findings.priors.items()},
        "conditionals": {
            attribute: {
                value: {label: float(ratios[code].value) for code, label in classes}
                for value, ratios in findings.conditionals(attribute)
            }
            for attribute in findings.values
        },
        "normals": {
            attribute: {c: {"mean": b.mean, "variance": b.variance} for c, b in normals.items()}
            for attribute, normals in findings.normals.items()
        },
        "telling_words": {
            name: {c: dict(words) for c, words in each.most_telling(_MOST_WORDS).items()}
            for name, each in model.conditionals.items()
            if each.takes_words
        },
        "information_gain": dict(findings.ranks),
        "dependence": [link._asdict() for link in findings.links[:most]],
        "parents": model.parents(),
        "cuts": findings.cuts,
        "predictions": [
            {**_outcome(training, index, findings.labels), "probabilities": probabilities}
            for index, probabilities in enumerate(shares)
        ],
        "training": evaluation_json(training, findings.labels, most),
        "instances": list(map(explanation_json, findings.explanations)),
        "leave_one_out": left_out and evaluation_json(left_out, findings.labels, most),
        "zero_count": findings.zero_count,
        "zeros": [
            {"attribute": attribute, "value": value, "class": label}
            for attribute, value, label, _ in islice(findings.zeros(), most)
        ],
        "learning_curve": [
            {**point._asdict(), "accuracy": point.accuracy, "all_zero_share": point.all_zero_share}
            for point in findings.curve
        ],
    }


def explanation_json(explanation: Explanation) -> Json:
    """For a model of a table, whose classes and attributes are text."""
    label, probabilities, tied, all_zero = explanation.prediction
    return {
        "predicted": label,
        "probabilities": probabilities,
        "tie": bool(tied),
        "all_zero": all_zero,
        "priors": {c: _factor(prior) for c, prior in explanation.priors.items()},
        "pull_between": explanation.standings[:2],
        "attributes": list(map(_term, explanation.terms)),
        "averaged": [list(map(_term, part.terms)) for part in explanation.averaged],
        "products": {
            c: str(product)
            for c, product in explanation.products.items()
            if product.denominator < _LONGEST_FRACTION
        },
        "log_products": {c: _finite(log) for c, log in explanation.log_products.items()},
        "zeroed": {c: _pairs(pairs, explanation.texts) for c, pairs in explanation.zeroed.items()},
        "unseen": _pairs(explanation.unseen, explanation.texts),
    }


def flips_json(flips: Sequence[Flip]) -> list[Json]:
    return [
        {"changes": [change._asdict() for change in changes], "predicted": prediction.label}
        for changes, prediction in flips
    ]


def _term(term: Contribution) -> Json:
    return {
        "attribute": term.attribute,
        "value": term.value,
        **({"bin": term.within} if term.within else {}),
        **({"given": _pairs([term.given], ())} if term.given else {}),
        "factors": {c: _factor(factor) for c, factor in term.factors.items()},
        "pull": _finite(term.pull),
    }


def _estimator(estimator: Estimator) -> Json:
    alpha = "auto" if estimator.auto else estimator.alpha
    return {
        "estimator": estimator.name,
        **({"m": estimator.m} if estimator.m else {"alpha": alpha}),
        "model": estimator.model if estimator.has_pairs else "naive",
        **({"bins": estimator.bins} if estimator.bins else {}),
        **({} if estimator.threshold is None else {"threshold": estimator.threshold}),
    }


def _outcome(result: Evaluation, index: int, labels: Labels) -> Json:
    predicted = result.predicted[index]
    return {
        "row": row_label(result, index, labels),
        "actual": result.classes[result.actual[index]],
        "predicted": None if predicted == NO_CLASS else result.classes[predicted],
        "tie": bool(result.tied[index]),
        "all_zero": bool(result.all_zero[index]),
    }


def _factor(factor: Factor) -> Json:
    if isinstance(factor, Ratio | Power):
        return {"counts": brief(factor), "value": float(factor.value)}
    value = {"log": _finite(factor.log), "value": math.exp(factor.log)}
    if isinstance(factor, Density):
        value |= {"mean": factor.normal.mean, "deviation": math.sqrt(factor.normal.variance)}
    return value


def _pairs(pairs: Sequence[Pair], texts: Container[Any]) -> Json:
    """Each attribute's value, or a list of its words."""
    found: Json = {}
    for attribute, value in pairs:
        if attribute in texts:
            found.setdefault(str(attribute), []).append(value)
        else:
            found[str(attribute)] = value
    return found


def _finite(number: float) -> float | None:
    return number if math.isfinite(number) else None
