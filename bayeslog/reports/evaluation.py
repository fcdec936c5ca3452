"""The results of a validation, and of several side by side.

`labels` names the table's rows, which are otherwise numbered from 1. `most` limits each list of
rows or classes, and None lifts the limit.
"""

import heapq
import math
from collections.abc import Sequence

import numpy as np

from bayeslog.data.dataset import Codes, Dataset, Numeric
from bayeslog.models.estimators import Estimator
from bayeslog.models.metrics import Evaluation
from bayeslog.models.scoring import NO_CLASS
from bayeslog.reports.document import Block, Grid, Heading, Lines, Paragraph
from bayeslog.reports.html import as_html
from bayeslog.reports.text import as_text
from bayeslog.reports.wording import (
    NO_WINNER,
    decimal,
    number_rule,
    out_of,
    phrases,
    rule,
    some,
    title,
)

MOST_LISTED = 20
MOST_MATRIX_CLASSES = 12

Labels = Sequence[str] | None


def evaluation_text(result: Evaluation, labels: Labels = None) -> str:
    return as_text(evaluation_blocks(result, labels))


def evaluation_html(result: Evaluation, labels: Labels = None) -> str:
    return as_html(evaluation_blocks(result, labels))


def evaluation_blocks(
    result: Evaluation, labels: Labels = None, most: int | None = MOST_LISTED
) -> list[Block]:
    low, high = result.interval
    majority = result.classes[result.majority]
    figures = [
        ["Correct", out_of(result.correct, result.rows)],
        ["Error", out_of(len(result.missed), result.rows)],
        ["Accuracy", f"{result.accuracy:.3f} (95% interval {low:.3f} to {high:.3f})"],
        ["Baseline", f"{out_of(result.baseline, result.rows)} (always the majority, {majority})"],
        ["Kappa", _ratio(result.kappa)],
        ["Log loss", f"{result.log_loss:.3f}"],
        ["Ties", _flagged(result, np.flatnonzero(result.tied), labels, most)],
        ["All-zero rows", _flagged(result, np.flatnonzero(result.all_zero), labels, most)],
    ]
    return [
        Heading(result.method.capitalize()),
        Grid([], figures),
        *_all_zero_rule(result),
        *confusion_blocks(result, most),
        *_by_class(result, most),
        *_missed(result, labels, most),
    ]


def comparison_blocks(
    results: Sequence[Evaluation], labels: Labels = None, most: int | None = MOST_LISTED
) -> list[Block]:
    """Several estimators on the same rows."""
    first = results[0]
    names = [title(result.estimator) for result in results]
    header = ["Estimator", "Correct", "Accuracy", "95% interval", "Kappa", "Log loss"]
    figures = [
        [
            name,
            f"{result.correct} of {result.rows}",
            f"{result.accuracy:.3f}",
            "{:.3f} to {:.3f}".format(*result.interval),
            _ratio(result.kappa),
            f"{result.log_loss:.3f}",
            str(result.tied.sum()),
            str(result.all_zero.sum()),
        ]
        for name, result in zip(names, results, strict=True)
    ]
    rules = (phrases(f"{r.estimator.name}:", rule(r.estimator).split("; ")) for r in results)
    disputed = np.flatnonzero(np.any([r.predicted != first.predicted for r in results], axis=0))
    answers = [
        [
            row_label(first, index, labels),
            first.classes[first.actual[index]],
            *(class_name(result.classes, result.predicted[index]) for result in results),
        ]
        for index in disputed[:most]
    ]
    blocks: list[Block] = [
        Heading(first.method.capitalize()),
        Grid([*header, "Ties", "All-zero"], figures, "<>"),
        Paragraph(
            f"Baseline: {out_of(first.baseline, first.rows)}"
            f" (always the majority, {first.classes[first.majority]})"
        ),
        Lines([line for block in rules for line in block.lines]),
        Paragraph(f"They disagree on {len(disputed)} of {first.rows} rows{_cut(disputed, most)}."),
    ]
    return [*blocks, Grid(["Row", "Actual", *names], answers, "><")] if answers else blocks


def estimator_blocks(estimator: Estimator, table: Dataset) -> list[Block]:
    """Which estimator is used, and how it treats numbers if the table has any."""
    lines = phrases(f"Estimator {title(estimator)}:", rule(estimator).split("; "))
    numeric = any(isinstance(column, Numeric) for column in table.attributes)
    return [lines, Paragraph(number_rule(estimator))] if numeric else [lines]


def confusion_blocks(result: Evaluation, most: int | None = MOST_LISTED) -> list[Block]:
    names, cells = result.classes, result.confusion
    if len(names) > MOST_MATRIX_CLASSES:
        errors = [cell for cell in cells if cell[0] != cell[1]]
        worst = heapq.nlargest(most or len(errors), errors, key=cells.__getitem__)
        rows = [[names[a], class_name(names, p), str(cells[a, p])] for a, p in worst]
        heading = Paragraph(f"Confusions, commonest first{_cut(errors, most)}:")
        return [heading, Grid(["Actual", "Predicted", "Rows"], rows, "<<>")] if rows else []
    columns = matrix_columns(result)
    rows = [
        [name, *(str(cells.get((actual, predicted), 0)) for predicted in columns)]
        for actual, name in enumerate(names)
    ]
    header = ["Actual \\ predicted", *(class_name(names, code) for code in columns)]
    return [Paragraph("Confusion matrix:"), Grid(header, rows, "<>")]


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
    rows = [[name, str(m.rows), *map(_ratio, (m.precision, m.recall, m.f1))] for name, m in classes]
    return [*blocks, Grid(["Class", "Rows", "Precision", "Recall", "F1"], rows, "<>")]


def _missed(result: Evaluation, labels: Labels, most: int | None) -> list[Block]:
    rows = [
        [
            row_label(result, index, labels),
            result.classes[result.actual[index]],
            class_name(result.classes, result.predicted[index]),
            decimal(math.exp(result.log_actual[index])),
            remark(result.tied[index], result.all_zero[index]),
        ]
        for index in result.missed[:most]
    ]
    grid = Grid(["Row", "Actual", "Predicted", "P(actual)", ""], rows, "><<><")
    return [Paragraph(f"Rows missed{_cut(result.missed, most)}:"), grid] if rows else []


def _flagged(result: Evaluation, indexes: Codes, labels: Labels, most: int | None) -> str:
    count = len(indexes)
    rows = some((row_label(result, i, labels) for i in indexes), count, 8 if most else count)
    return f"{count} (row{'s' * (count > 1)} {rows})" if count else "0"


def _cut(items: Sequence[object] | Codes, most: int | None) -> str:
    return "" if most is None or len(items) <= most else f" (the first {most} of {len(items)})"


def _ratio(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"
