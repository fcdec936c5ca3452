"""What a report opens with: the answers that were asked for, and the main figures."""

from collections.abc import Iterator
from textwrap import shorten

from bayeslog.data.words import counted
from bayeslog.models.explanation import Explanation
from bayeslog.reports.evaluation import area, baseline
from bayeslog.reports.explanation import verdict
from bayeslog.reports.findings import Findings
from bayeslog.reports.wording import amount, decimal, out_of, plain_name, some


def summary_rows(findings: Findings) -> Iterator[tuple[str, str]]:
    for explanation in findings.explanations:
        yield f"For {instance_name(explanation)}", answer(explanation)
    table, training = findings.table, findings.training
    sizes = f"{amount(training.rows)} rows, {counted(len(table.attributes), 'attribute')}"
    yield "Data", sizes
    names = (findings.model.classes[code] for code in findings.classes)
    yield f"Classes ({table.target.name})", some(names, len(findings.classes), most=4)
    yield "Correct on the training rows", out_of(training.correct, training.rows)
    if result := findings.left_out:
        yield "Correct by leave-one-out", out_of(result.correct, result.rows)
        yield "Baseline", baseline(result)
        if result.auc is not None:
            yield "AUC by leave-one-out", area(result)
    if best := [f"{name} ({gain:.3f} bits)" for name, gain in findings.ranks[:2] if gain]:
        yield "Most telling", ", ".join(best)
    for first, second, bits in findings.links[:1]:
        yield "Most dependent", f"{first} and {second} ({bits:.3f} bits)"


def instance_name(explanation: Explanation) -> str:
    values = (plain_name(value) for _, value in explanation.row)
    return shorten(some(values, len(explanation.row)), 60, placeholder=" ...") or "No values"


def answer(explanation: Explanation) -> str:
    label, shares, tied, all_zero = explanation.prediction
    if tied or all_zero:
        return verdict(explanation).removeprefix("Prediction: ")
    return f"{label}, with probability {decimal(shares[label], 6)}"
