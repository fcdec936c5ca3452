"""The part of a report on how the attributes depend on each other."""

from collections.abc import Iterator

from bayeslog.reports import charts
from bayeslog.reports.document import Bar, Block, Cell, Chart, Fold, Heading, Paragraph, Tabulation
from bayeslog.reports.findings import Findings

_FEW_PAIRS = 5
# A deeper attribute is indented no further.
_DEEPEST = 15
_MOST_DRAWN = 40


def dependence_blocks(findings: Findings, everything: bool) -> Iterator[Block]:
    if links := findings.links if everything else findings.links[:_FEW_PAIRS]:
        yield Heading("Most dependent pairs")
        text = "What one attribute tells of another once the class is known."
        if findings.model.is_naive:
            text += " Naive Bayes takes it to be 0 bits; the models tan and aode do not."
        yield Paragraph(text)
        rows: list[list[Cell]] = [
            [first, second, f"{bits:.3f}", Bar(bits / links[0].bits)]
            for first, second, bits in links
        ]
        yield Fold(
            f"{len(rows)} pairs", [Tabulation(["Attribute", "With", "Bits", ""], rows, "<<><")]
        )
    if tree := findings.tree:
        yield Heading("The tree")
        yield Paragraph("Each attribute depends on the class, and on the one that it hangs from.")
        if len(tree) <= _MOST_DRAWN:
            yield Chart("An arrow runs from parent to child", lambda: charts.tree(tree))
        bits = {frozenset(link[:2]): f"{link.bits:.3f}" for link in findings.links}
        rows = [
            [
                "    " * (min(depth, _DEEPEST) - 1) + "+-- " * bool(depth) + name,
                "" if parent is None else bits.get(frozenset([name, parent]), ""),
            ]
            for name, parent, depth in tree
        ]
        yield Fold(f"{len(rows)} attributes", [Tabulation(["Attribute", "Bits"], rows, "<>")])
