"""The results of a validation.

`labels` names the table's rows, which are otherwise numbered from 1. `most` limits each list of
rows or classes, and None lifts the limit.
"""

import heapq
import math
from collections.abc import Iterator, Sequence
from itertools import groupby, islice

import numpy as np

from bayeslog.data.dataset import Codes, Dataset, Numeric
from bayeslog.models.metrics import Evaluation
from bayeslog.models.model import Model
from bayeslog.models.scoring import NO_CLASS
from bayeslog.reports.document import Block, Fold, Heading, Paragraph, Tabulation
from bayeslog.reports.html import as_html
from bayeslog.reports.text import as_text
from bayeslog.reports.wording import (
    NO_WINNER,
    amount,
    decimal,
    number_rule,
    out_of,
    phrases,
    rule,
    some,
    title,
    word_rule,
)

MOST_LISTED = 20
MOST_MATRIX_CLASSES = 12
_MODELS = {
    "tan": "each attribute depends on the class and on its parent in the Chow-Liu tree",
    "aode": "the mean of one product for each attribute, in which all the others depend on it",
}

Labels = Sequence[str] | None


def evaluation_text(result: Evaluation, labels: Labels = None) -> str:
    return as_text(evaluation_blocks(result, labels))


def evaluation_html(result: Evaluation, labels: Labels = None) -> str:
    return as_html(evaluation_blocks(result, labels))


def evaluation_blocks(
    result: Evaluation, labels: Labels = None, most: int | None = MOST_LISTED
) -> list[Block]:
    return [*headline_blocks(result, labels, most), *detail_blocks(result, labels, most)]


def headline_blocks(result: Evaluation, labels: Labels, most: int | None) -> list[Block]:
    figures = Tabulation([], list(_figures(result, labels, most)))
    return [Heading(result.method.capitalize()), figures, *_all_zero_rule(result)]


def detail_blocks(result: Evaluation, labels: Labels, most: int | None) -> list[Block]:
    confusion = confusion_blocks(result, most)
    return [*confusion, *_by_class(result, most), *_missed(result, labels, most)]


def _figures(result: Evaluation, labels: Labels, most: int | None) -> Iterator[tuple[str, str]]:
    low, high = result.interval
    yield "Correct", out_of(result.correct, result.rows)
    yield "Error", out_of(result.errors, result.rows)
    yield "Accuracy", f"{result.accuracy:.3f} (95% interval {low:.3f} to {high:.3f})"
    yield "Baseline", baseline(result)
    if result.kappa is not None:
        yield "Kappa", ratio(result.kappa)
    if result.auc is not None:
        yield "AUC", area(result)
    yield "Log loss", ratio(result.log_loss)
    settings, code = result.estimator, result.decision.positive
    if code is not None and (settings.positive is not None or settings.threshold is not None):
        name = result.classes[code]
        own = result.by_class[name]
        if own.rows:
            yield "Sensitivity", f"{out_of(own.correct, own.rows)} (of {name}, found)"
        if others := result.count(result.actual != code):
            passed = result.count((result.actual != code) & (result.predicted != code))
            yield "Specificity", f"{out_of(passed, others)} (of the rest, not called {name})"
    if result.cost is not None:
        yield "Cost", f"{amount(result.cost)} ({result.cost / result.rows:.3f} a row)"
    for name, flags in ("Ties", result.tied), ("All-zero rows", result.all_zero):
        if flags.any():
            yield name, _flagged(result, np.flatnonzero(flags), labels, most)


def baseline(result: Evaluation) -> str:
    majority = result.classes[result.majority]
    return f"{out_of(result.baseline, result.rows)} (always the majority, {majority})"


def area(result: Evaluation) -> str:
    if (code := result.decision.positive) is None:
        return f"{ratio(result.auc)} (the mean of each class against the rest)"
    return ratio(result.auc) + f" ({result.classes[code]} against the rest)" * (
        len(result.classes) > 2
    )


def estimator_blocks(model: Model, table: Dataset) -> list[Block]:
    """The rules that a model follows, as far as they matter to this table."""
    estimator = model.estimator
    blocks: list[Block] = [phrases(f"Estimator {title(estimator)}:", rule(estimator).split("; "))]
    if estimator.has_pairs:
        blocks.append(Paragraph(f"Model {estimator.model}: {_MODELS[estimator.model]}."))
    if any(isinstance(column, Numeric) for column in table.attributes):
        blocks.append(Paragraph(number_rule(estimator)))
    if any(each.takes_words for each in model.conditionals.values()):
        blocks.append(Paragraph(word_rule(estimator)))
    return [*blocks, *decision_blocks(model)]


def decision_blocks(model: Model) -> list[Block]:
    (code, threshold, costs), names = model.decision(), model.classes
    if threshold is not None and code is not None:
        return [Paragraph(f"Decision: {names[code]} if its probability is at least {threshold:g}.")]
    if costs is None:
        return []
    is_usual = costs == 1 - np.eye(len(costs))
    prices = []
    for actual in np.flatnonzero(~is_usual.all(axis=1)).tolist():
        name, errors = names[actual], set(np.delete(costs[actual], actual).tolist())
        if len(errors) == 1 and is_usual[actual, actual]:
            prices.append(f"missing {name} costs {amount(*errors)}")
        else:
            named = np.flatnonzero(~is_usual[actual]).tolist()
            prices += (f"{name} as {names[p]} costs {amount(costs[actual, p])}" for p in named)
    return [phrases("Decision:", ["the least expected cost", *prices, "other errors cost 1"])]


def confusion_blocks(result: Evaluation, most: int | None = MOST_LISTED) -> list[Block]:
    names, cells = result.classes, result.confusion
    if len(names) > MOST_MATRIX_CLASSES:
        errors = [cell for cell in cells if cell[0] != cell[1]]
        worst = heapq.nlargest(most or len(errors), errors, key=cells.__getitem__)
        rows = [[names[a], class_name(names, p), amount(cells[a, p])] for a, p in worst]
        heading = Paragraph(f"Confusions, commonest first{first_of(errors, most)}:")
        grid = Tabulation(["Actual", "Predicted", "Rows"], rows, "<<>")
        return [heading, Fold(f"{len(rows)} confusions", [grid])] if rows else []
    columns = matrix_columns(result)
    rows = [
        [name, *(amount(cells.get((actual, predicted), 0)) for predicted in columns)]
        for actual, name in enumerate(names)
    ]
    header = ["Actual \\ predicted", *(class_name(names, code) for code in columns)]
    return [Paragraph("Confusion matrix:"), Tabulation(header, rows, "<>")]


def matrix_columns(result: Evaluation) -> list[int]:
    """The codes of the classes, and NO_CLASS if any row has it."""
    undecided = any(predicted == NO_CLASS for _, predicted in result.confusion)
    return [*range(len(result.classes)), *[NO_CLASS] * undecided]


def class_name(classes: Sequence[str], code: int) -> str:
    return NO_WINNER if code == NO_CLASS else classes[code]


def row_label(result: Evaluation, index: int, labels: Labels) -> str:
    position = int(result.positions[index])
    return str(position + 1) if labels is None else labels[position]


def remark(tied: bool, all_zero: bool) -> str:
    return "tie" if tied else "all zero" if all_zero else ""


def _all_zero_rule(result: Evaluation) -> list[Block]:
    if not result.all_zero.any():
        return []
    outcome = "the lab's rule names the last class" if result.estimator.is_lab else "it is a miss"
    return [Paragraph(f"In an all-zero row every likelihood is 0 and no class won; {outcome}.")]


def _by_class(result: Evaluation, most: int | None) -> list[Block]:
    classes = list(result.by_class.items())
    blocks: list[Block] = []
    if most is not None and len(classes) > 2 * most:
        blocks.append(Paragraph(f"The {most} largest of {len(classes)} classes:"))
        classes = heapq.nlargest(most, classes, key=lambda item: item[1].rows)
    # Two classes have one AUC between them.
    header = ["Class", "Rows", "Precision", "Recall", "F1", *["AUC"] * (len(classes) > 2)]
    rows = [
        [name, amount(m.rows), *map(ratio, (m.precision, m.recall, m.f1, m.auc))][: len(header)]
        for name, m in classes
    ]
    return [*blocks, Fold(f"{len(rows)} classes", [Tabulation(header, rows, "<>")])]


def _missed(result: Evaluation, labels: Labels, most: int | None) -> list[Block]:
    def cells(index: int) -> list[str]:
        return [
            row_label(result, index, labels),
            result.classes[result.actual[index]],
            class_name(result.classes, result.predicted[index]),
            decimal(math.exp(result.log_actual[index])),
            remark(result.tied[index], result.all_zero[index]),
        ]

    # A row of a frequency table is tested once for each of its cases.
    runs = [(row, len(list(run))) for row, run in islice(groupby(result.missed, cells), most)]
    rows = [
        [*row, ", ".join(filter(None, [note, f"{times} times" * (times > 1)]))]
        for (*row, note), times in runs
    ]
    grid = Tabulation(["Row", "Actual", "Predicted", "P(actual)", ""], rows, "><<><")
    heading = Paragraph(f"Rows missed{first_of(result.missed, sum(n for _, n in runs))}:")
    return [heading, Fold(f"{len(rows)} rows", [grid])] if rows else []


def _flagged(result: Evaluation, indexes: Codes, labels: Labels, most: int | None) -> str:
    count = len(indexes)
    rows = some((row_label(result, i, labels) for i in indexes), count, 8 if most else count)
    return f"{count} (row{'s' * (count > 1)} {rows})"


def first_of(items: Sequence[object] | Codes, most: int | None) -> str:
    return "" if most is None or len(items) <= most else f" (the first {most} of {len(items)})"


def ratio(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"
