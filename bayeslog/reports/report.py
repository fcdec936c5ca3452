"""The whole printout for a table. Get the findings from `findings.study`.

A big table is cut down to what a person can read, unless `everything` is asked for.
"""

from collections.abc import Iterator

from bayeslog.models.factors import Ratio
from bayeslog.reports import charts
from bayeslog.reports.conditionals import conditional_blocks, zero_blocks
from bayeslog.reports.dependence import dependence_blocks
from bayeslog.reports.document import (
    Bar,
    Block,
    Cell,
    Chart,
    Fold,
    Heading,
    Lines,
    Paragraph,
    Tabulation,
)
from bayeslog.reports.evaluation import (
    MOST_LISTED,
    confusion_blocks,
    estimator_blocks,
    evaluation_blocks,
    row_label,
)
from bayeslog.reports.explanation import explanation_blocks
from bayeslog.reports.findings import Findings
from bayeslog.reports.html import as_html
from bayeslog.reports.rows import row_blocks
from bayeslog.reports.summary import answer, instance_name, summary_rows
from bayeslog.reports.text import as_text
from bayeslog.reports.wording import (
    out_of,
    some,
    worked,
)
from bayeslog.reports.words import telling_words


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
    summary = Tabulation([], list(summary_rows(findings)))
    return [Heading("Summary"), summary, *notes, *_sections(findings, everything)]


def _sections(findings: Findings, everything: bool) -> list[Block]:
    most = None if everything else MOST_LISTED
    return [
        *estimator_blocks(findings.model, findings.table),
        *_instances(findings),
        *_priors(findings, most),
        *telling_words(findings.model, everything),
        *conditional_blocks(findings, everything),
        *_ranking(findings, most),
        *dependence_blocks(findings, everything),
        *row_blocks(findings, everything),
        *_training(findings, most),
        *_left_out(findings, most),
        *zero_blocks(findings, most),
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


def _ranking(findings: Findings, most: int | None) -> Iterator[Block]:
    if ranks := findings.ranks[:most]:
        yield Heading("Attributes by information gain")
        if len(ranks) < len(findings.ranks):
            yield Paragraph(f"The best {len(ranks)} of {len(findings.ranks)}:")
        best = ranks[0].gain or 1
        rows: list[list[Cell]] = [[name, f"{gain:.3f}", Bar(gain / best)] for name, gain in ranks]
        yield Fold(f"{len(rows)} attributes", [Tabulation(["Attribute", "Bits", ""], rows, "<><")])


def _training(findings: Findings, most: int | None) -> Iterator[Block]:
    result = findings.training
    yield Heading("How well it predicts the rows it learnt from")
    missed = (row_label(result, index, findings.labels) for index in result.missed)
    count = len(result.missed)
    figures = [["Correct", out_of(result.correct, result.rows)]]
    if count:
        figures.append(["Missed", f"row{'s' * (count > 1)} {some(missed, count)}"])
    yield Tabulation([], figures)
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
    yield Tabulation(header, rows, ">" * (len(header) - 1) + "<")
    yield Chart("Results on rows left out, by the number learnt from", lambda: charts.curve(points))
