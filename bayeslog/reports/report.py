"""The whole printout for a table. Get the findings from `findings.study`.

A big table is cut down to what a person can read, unless `everything` is asked for.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from bayeslog.data.dataset import Codes
from bayeslog.models.explanation import explain
from bayeslog.models.factors import Factor, Ratio
from bayeslog.models.scoring import score
from bayeslog.reports import charts
from bayeslog.reports.dependence import dependence_blocks
from bayeslog.reports.document import Bar, Block, Cell, Chart, Fold, Grid, Heading, Lines, Paragraph
from bayeslog.reports.evaluation import (
    MOST_LISTED,
    class_name,
    confusion_blocks,
    estimator_blocks,
    evaluation_blocks,
    remark,
    row_label,
)
from bayeslog.reports.explanation import explanation_blocks, product_line
from bayeslog.reports.findings import Findings
from bayeslog.reports.html import as_html
from bayeslog.reports.summary import answer, instance_name, summary_rows
from bayeslog.reports.text import as_text
from bayeslog.reports.wording import (
    FLOORED,
    condition,
    curve,
    decimal,
    out_of,
    plain_name,
    some,
    worked,
)
from bayeslog.reports.words import telling_words

# Up to these sizes, a section is printed whole.
_WHOLE_CONDITIONALS = 300
_WHOLE_ROWS = 150
_WHOLE_PRODUCTS = 60
# What is left of the conditionals beyond that.
_FEW_ATTRIBUTES, _FEW_VALUES, _FEW_CLASSES = 8, 6, 5
_WIDEST_VALUES = 48


def report_text(findings: Findings, everything: bool = False) -> str:
    return as_text(report_blocks(findings, everything))


def report_html(findings: Findings, everything: bool = False) -> str:
    """A fragment, with charts if matplotlib is installed."""
    blocks = page_blocks(findings, everything)
    return as_html(b for b in blocks if charts.can_draw() or not isinstance(b, Chart))


def report_blocks(findings: Findings, everything: bool = False) -> list[Block]:
    answers = [f"{instance_name(each)}: {answer(each)}" for each in findings.explanations]
    return [Lines(answers), *_sections(findings, everything)]


def page_blocks(findings: Findings, everything: bool, *notes: Block) -> list[Block]:
    """The report for a page, which opens with a summary. The `notes` follow that."""
    summary = Grid([], list(summary_rows(findings)))
    return [Heading("Summary"), summary, *notes, *_sections(findings, everything)]


def _sections(findings: Findings, everything: bool) -> list[Block]:
    most = None if everything else MOST_LISTED
    return [
        *estimator_blocks(findings.model, findings.table),
        *_instances(findings),
        *_priors(findings, most),
        *telling_words(findings.model, everything),
        *_conditionals(findings, everything),
        *_ranking(findings, most),
        *dependence_blocks(findings, everything),
        *_rows(findings, everything),
        *_training(findings, most),
        *_left_out(findings, most),
        *_zeros(findings, most),
        *_curve(findings),
    ]


def _priors(findings: Findings, most: int | None) -> Iterator[Block]:
    yield Heading("Priors")
    priors = list(findings.priors.items())
    if most is not None and len(priors) > 2 * most:
        yield Paragraph(f"The {most} largest of {len(priors)} classes:")
        priors = sorted(priors, key=lambda item: -item[1].value)[:most]
    target = findings.table.target.name
    lines = [f"P[{target} = {label}] = {worked(prior)}" for label, prior in priors]
    yield Fold(f"{len(lines)} priors", [Lines(lines)])


def _conditionals(findings: Findings, everything: bool) -> Iterator[Block]:
    names, normals = findings.model.classes, findings.normals
    attributes = [column.name for column in findings.table.attributes]
    classes, most_values = findings.classes, None
    parents, sizes = findings.model.parents(), {a: len(v) for a, v in findings.values.items()}
    cells = sum(size * sizes.get(parents.get(name, ""), 1) for name, size in sizes.items())
    total = len(classes) * (len(normals) + cells)
    cut = total > _WHOLE_CONDITIONALS and not everything
    if cut:
        attributes = [rank.attribute for rank in findings.ranks[:_FEW_ATTRIBUTES]]
        classes, most_values = _largest_classes(findings, _FEW_CLASSES), _FEW_VALUES
    groups = []
    for attribute in attributes:
        lines: list[str] = []
        if parent := parents.get(attribute):
            fewer = most_values and most_values // 2
            for given, value, ratios in findings.conditionals_given(attribute, parent, fewer):
                named = ((f"{names[c]}, {condition(parent, given)}", ratios[c]) for c in classes)
                lines += (_conditional(findings, attribute, value, *item) for item in named)
        elif attribute in findings.values:
            for value, ratios in findings.conditionals(attribute, most_values):
                named = ((names[code], ratios[code]) for code in classes)
                lines += (_conditional(findings, attribute, value, *item) for item in named)
        elif not normals[attribute]:
            lines.append(f"{attribute} does not vary, so it is skipped.")
        else:
            for label in (names[code] for code in classes):
                shape = f"normal, {curve(normals[attribute][label])}"
                lines.append(f"P[{attribute} | {findings.table.target.name} = {label}]: {shape}")
        groups.append(Lines(lines))
    yield Heading("Conditionals")
    if cut:
        yield Paragraph(
            f"{sum(len(group.lines) for group in groups)} of {total}: the most telling attributes,"
            " with their commonest values and the largest classes."
        )
    if attributes:
        caption = "P[value | class] for the most telling attributes"
        yield Chart(caption, lambda: charts.conditionals(findings, _largest_classes(findings, 6)))
    if findings.model.estimator.model == "aode":
        yield Paragraph("These are for the parent in each product. Its other factors count pairs.")
    yield Fold(f"{sum(len(group.lines) for group in groups)} conditionals", groups)
    if any(normal.is_floored for name in attributes for normal in normals.get(name, {}).values()):
        yield Paragraph(FLOORED)


def _conditional(findings: Findings, attribute: str, value: str, label: str, ratio: Factor) -> str:
    given = f"{findings.table.target.name} = {label}"
    return f"P[{condition(attribute, value)} | {given}] = {worked(ratio)}"


def _ranking(findings: Findings, most: int | None) -> Iterator[Block]:
    if ranks := findings.ranks[:most]:
        yield Heading("Attributes by information gain")
        if len(ranks) < len(findings.ranks):
            yield Paragraph(f"The best {len(ranks)} of {len(findings.ranks)}:")
        best = ranks[0].gain or 1
        rows: list[list[Cell]] = [[name, f"{gain:.3f}", Bar(gain / best)] for name, gain in ranks]
        yield Fold(f"{len(rows)} attributes", [Grid(["Attribute", "Bits", ""], rows, "<><")])


def _rows(findings: Findings, everything: bool) -> Iterator[Block]:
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
    grid = Grid(header, rows, f">{'<' * bool(values)}<{'>' * len(names)}<", missed)
    yield Fold(f"{len(rows)} rows", [grid])


def _products(findings: Findings, shown: Codes) -> Iterator[Block]:
    result, rows = findings.training, []
    for index in shown.tolist():
        explanation = explain(findings.model, findings.table.row(result.positions[index]))
        for place, label in enumerate(result.classes[code] for code in findings.classes):
            row = "" if place else row_label(result, index, findings.labels)
            rows.append([row, label, product_line(explanation, label)])
    grid = Grid(["Row", "Class", "Likelihood = prior * conditionals"], rows, "><")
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


def _training(findings: Findings, most: int | None) -> Iterator[Block]:
    result = findings.training
    yield Heading("How well it predicts the rows it learnt from")
    missed = (row_label(result, index, findings.labels) for index in result.missed)
    count = len(result.missed)
    figures = [["Correct", out_of(result.correct, result.rows)]]
    if count:
        figures.append(["Missed", f"row{'s' * (count > 1)} {some(missed, count)}"])
    yield Grid([], figures)
    yield from confusion_blocks(result, most)


def _instances(findings: Findings) -> Iterator[Block]:
    for explanation in findings.explanations:
        yield Heading(f"Instance: {instance_name(explanation)}")
        yield from explanation_blocks(explanation, with_rule=False)


def _left_out(findings: Findings, most: int | None) -> Iterator[Block]:
    if (result := findings.left_out) is None:
        yield from (Heading("Leave-one-out"), Paragraph("This needs at least 2 rows."))
        return
    yield from evaluation_blocks(result, findings.labels, most)
    yield Chart("Leave-one-out confusion matrix", lambda: charts.confusion(result))
    yield from charts.probability_charts({"": result})


def _zeros(findings: Findings, most: int | None) -> Iterator[Block]:
    count, settings = findings.zero_count, findings.model.estimator
    if not count:
        return
    yield Heading("Zero counts")
    effect = "rules its class out for every row with that value"
    if settings.is_smoothed:
        effect = "is kept above 0 by smoothing"
    cut = f" The first {most}:" if most is not None and count > most else ""
    yield Paragraph(f"{count} zero count{'s. Each' if count > 1 else '. It'} {effect}.{cut}")
    lines = [_conditional(findings, *zero) for zero in islice(findings.zeros(), most)]
    yield Fold(f"{len(lines)} zero counts", [Lines(lines)])


def _curve(findings: Findings) -> Iterator[Block]:
    if not (points := findings.curve):
        return
    yield Heading("Learning curve")
    draws = "" if points[0].draws == 1 else f", over {points[0].draws} draws"
    yield Paragraph(f"Learning from rows drawn at random and testing on rows left out{draws}:")
    rows: list[list[Cell]] = [
        [
            str(point.training_rows),
            str(len(findings.training.actual) - point.training_rows),
            worked(Ratio(point.all_zero, point.tested)),
            worked(Ratio(point.correct, point.tested)),
            Bar(point.accuracy),
        ]
        for point in points
    ]
    header = ["Training rows", "Left out", "All-zero rows", "Accuracy", ""]
    if not any(point.all_zero for point in points):
        del header[2]
        rows = [row[:2] + row[3:] for row in rows]
    yield Grid(header, rows, ">" * (len(header) - 1) + "<")
    yield Chart("Results on rows left out, by the number learnt from", lambda: charts.curve(points))


def _largest_classes(findings: Findings, most: int) -> list[int]:
    rows = [prior.value for prior in findings.priors.values()]
    return sorted(sorted(findings.classes, key=lambda code: -rows[code])[:most])
