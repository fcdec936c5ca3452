"""The part of a report that works out every row."""

from collections.abc import Iterator

import numpy as np

from bayeslog.data.dataset import Codes
from bayeslog.models.explanation import explain
from bayeslog.models.scoring import score
from bayeslog.reports.document import Block, Fold, Heading, Paragraph, Tabulation
from bayeslog.reports.evaluation import (
    class_name,
    remark,
    row_label,
)
from bayeslog.reports.explanation import product_line
from bayeslog.reports.findings import Findings
from bayeslog.reports.wording import (
    decimal,
    plain_name,
)

# Up to these sizes, a list is printed whole.
_WHOLE_ROWS, _WHOLE_PRODUCTS = 150, 60
_FEW_CLASSES = 5
_WIDEST_VALUES = 48


def row_blocks(findings: Findings, everything: bool) -> Iterator[Block]:
    result, table = findings.training, findings.table
    yield Heading("Every row")
    shown: Codes = np.arange(count := len(result.actual))
    if count > _WHOLE_ROWS and not everything:
        shown = np.union1d(shown[:10], result.missed[:10])
        yield Paragraph(f"{len(shown)} of {count}: the first rows and the first misses.")
    positions = result.positions[shown]
    if len(shown) * len(findings.classes) <= _WHOLE_PRODUCTS and count <= _WHOLE_ROWS:
        yield from _products(findings, shown)
    # With many classes, a row shows only the probability of the predicted one.
    classes = findings.classes if everything or len(findings.classes) <= _FEW_CLASSES else []
    blocks = (np.exp(b.log_probabilities) for b in score(findings.model, table, only=positions))
    shares = (row for p in blocks for row in (p[classes] if classes else p.max(0)[None]).T.tolist())
    values = _values(findings, positions)
    rows, missed = [], set()
    for place, (index, row) in enumerate(zip(shown.tolist(), shares, strict=True)):
        actual, predicted = result.actual[index], result.predicted[index]
        marks = ["<- miss" * int(actual != predicted)]
        marks.append(remark(result.tied[index], result.all_zero[index]))
        if actual != predicted:
            missed.add(place)
        rows.append(
            [
                row_label(result, index, findings.labels),
                *values[place : place + 1],
                result.classes[actual],
                *(decimal(share, 6 if len(row) <= 3 else 3) for share in row),
                class_name(result.classes, predicted),
                ", ".join(filter(None, marks)),
            ]
        )
    names = [f"P_{result.classes[code]}" for code in classes] or ["P_predicted"]
    header = ["Row", *["Values"] * bool(values), "Actual", *names, "Predicted", ""]
    grid = Tabulation(header, rows, f">{'<' * bool(values)}<{'>' * len(names)}<", missed)
    yield Fold(f"{len(rows)} rows", [grid])


def _products(findings: Findings, shown: Codes) -> Iterator[Block]:
    result, rows = findings.training, []
    for index in shown.tolist():
        explanation = explain(findings.model, findings.table.row(result.positions[index]))
        for place, label in enumerate(result.classes[code] for code in findings.classes):
            row = "" if place else row_label(result, index, findings.labels)
            rows.append([row, label, product_line(explanation, label)])
    grid = Tabulation(["Row", "Class", "Likelihood = prior * conditionals"], rows, "><")
    yield Fold(f"{len(rows)} products", [grid])
    yield Paragraph("P_class is the class's likelihood divided by the row's sum of likelihoods.")


def _values(findings: Findings, positions: Codes) -> list[str]:
    """Each row's values, unless they would make the lines too long."""
    names, texts = [column.name for column in findings.table.attributes], []
    for position in positions.tolist():
        row = dict(findings.table.row(position))
        texts.append(", ".join(plain_name(row.get(name)) for name in names))
        if len(texts[-1]) > _WIDEST_VALUES:
            return []
    return texts
