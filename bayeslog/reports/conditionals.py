"""The parts of a report on P(value | class): the conditionals, and the counts that are 0."""

from collections.abc import Iterator
from itertools import islice

from bayeslog.models.factors import Factor
from bayeslog.reports import charts
from bayeslog.reports.document import Block, Chart, Fold, Heading, Lines, Paragraph
from bayeslog.reports.findings import Findings
from bayeslog.reports.wording import (
    FLOORED,
    condition,
    curve,
    worked,
)

# Up to this many are printed whole.
_WHOLE_CONDITIONALS = 300
# What is left of them beyond that.
_FEW_ATTRIBUTES, _FEW_VALUES, _FEW_CLASSES = 8, 6, 5


def conditional_blocks(findings: Findings, everything: bool) -> Iterator[Block]:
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


def zero_blocks(findings: Findings, most: int | None) -> Iterator[Block]:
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


def _largest_classes(findings: Findings, most: int) -> list[int]:
    rows = [prior.value for prior in findings.priors.values()]
    return sorted(sorted(findings.classes, key=lambda code: -rows[code])[:most])
