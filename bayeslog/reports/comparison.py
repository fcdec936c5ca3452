"""Several estimators or learners on the same rows."""

from collections.abc import Mapping, Sequence

import numpy as np

from bayeslog.models.metrics import Evaluation
from bayeslog.models.rivals import LEARNERS, McNemar
from bayeslog.reports.document import Block, Fold, Heading, Lines, Paragraph, Tabulation
from bayeslog.reports.evaluation import Labels, baseline, class_name, first_of, ratio, row_label
from bayeslog.reports.wording import amount, decimal, phrases, rule, title

_SIGNIFICANT = 0.05


def comparison_blocks(
    results: Sequence[Evaluation], labels: Labels, most: int | None
) -> list[Block]:
    """The estimators' figures and rules, and the rows on which they disagree."""
    first, names = results[0], [title(result.estimator) for result in results]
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
        _figures("Estimator", dict(zip(names, results, strict=True))),
        Paragraph(f"Baseline: {baseline(first)}"),
        Lines([line for block in rules for line in block.lines]),
        Paragraph(
            f"They disagree on {len(disputed)} of {len(first.actual)} rows"
            f"{first_of(disputed, most)}."
        ),
    ]
    grid = Tabulation(["Row", "Actual", *names], answers, "><")
    return [*blocks, Fold(f"{len(answers)} rows", [grid])] if answers else blocks


def contest_blocks(ours: Evaluation, rivals: Mapping[str, Evaluation]) -> list[Block]:
    """Other learners' figures beside ours, and whether the differences could be chance."""
    own, rows = own_name(ours), []
    for name, result in rivals.items():
        test = McNemar.of(ours, result)
        verdict = f"{own if test.only_first > test.only_second else name} is better"
        verdict = verdict if test.p_value < _SIGNIFICANT else "could be chance"
        rows.append([name, *map(str, test), decimal(test.p_value), verdict])
    return [
        Heading(ours.method.capitalize()),
        _figures("Learner", {own: ours, **rivals}),
        Paragraph(f"Baseline: {baseline(ours)}"),
        Paragraph("McNemar's exact test, on the rows that only one of the two gets right:"),
        Tabulation(
            ["Against", f"Only {own}", "Only it", "p", f"At {_SIGNIFICANT:.0%}"], rows, "<>>><"
        ),
        Lines([f"{name}: {LEARNERS[name]}." for name in rivals if name in LEARNERS]),
    ]


def own_name(result: Evaluation) -> str:
    return result.estimator.model if result.estimator.has_pairs else "naive"


def _figures(kind: str, results: Mapping[str, Evaluation]) -> Tabulation:
    every = results.values()
    columns = {
        kind: list(results),
        "Correct": [f"{amount(r.correct)} of {amount(r.rows)}" for r in every],
        "Accuracy": [ratio(r.accuracy) for r in every],
        "95% interval": ["{:.3f} to {:.3f}".format(*r.interval) for r in every],
        "Kappa": [ratio(r.kappa) for r in every],
        "AUC": [ratio(r.auc) for r in every],
        "Log loss": [ratio(r.log_loss) for r in every],
    }
    if any(r.cost is not None for r in every):
        columns["Cost"] = [amount(r.cost or 0) for r in every]
    flagged = {"Ties": [r.tied.sum() for r in every], "All-zero": [r.all_zero.sum() for r in every]}
    columns |= {name: list(map(str, counts)) for name, counts in flagged.items() if any(counts)}
    return Tabulation(list(columns), list(zip(*columns.values(), strict=True)), "<>")
