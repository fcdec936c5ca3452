"""A class's results as a spreadsheet, as feedback for each student, and as a summary."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Final

from bayeslog.frontends.marking.results import Result, as_figure
from bayeslog.prolog.machine.messages import shortened
from bayeslog.session.rendering import ERROR_PREFIX

_FIRST_COLUMNS: Final = ("student", "right", "total")
_FEEDBACK_TITLE: Final = "Feedback for "
_LONGEST_QUERY: Final = 60
_LONGEST_REASON: Final = 200
_HARDEST_SHOWN: Final = 5
_MARK_OF_UTF8: Final = "\ufeff"


def why_stopped(result: Result) -> str:
    """The first error in loading, and each different thing that stopped a query."""
    lines_by_reason: dict[str, list[str]] = {}
    for mark in (mark for mark in result.marks if not mark.is_right):
        if mark.stand_ins:
            reason = f"{', '.join(mark.stand_ins)} is not its own"
        elif mark.outcome.stop == "halt":
            reason = "it called halt"
        elif mark.outcome.stop:
            reason = mark.outcome.printed[-1].removeprefix(ERROR_PREFIX).partition("; ")[0]
        else:
            continue
        lines_by_reason.setdefault(reason, []).append(str(mark.line))
    reasons = [error.partition("\n")[0] for error in result.loaded.errors[:1]] + [
        f"{reason} (line{'s' * (len(lines) > 1)} {', '.join(lines)})"
        for reason, lines in lines_by_reason.items()
    ]
    return "; ".join(_printable(shortened(reason, _LONGEST_REASON)) for reason in reasons)


def gradebook(results: Sequence[Result]) -> str:
    """CSV, with a column for each query that is worth points."""
    scored = [(index, each) for index, each in enumerate(results[0].questions) if each.points]
    titles = [f"line {each.line}: {_short(each.query)}" for _, each in scored]
    writer = csv.writer(text := io.StringIO())
    writer.writerow([*_FIRST_COLUMNS, *titles, "stopped"])
    for result in results:
        earned = result.earned
        figures = [result.right, result.total, *(earned[index] for index, _ in scored)]
        writer.writerow([_as_text(result.student), *figures, _as_text(why_stopped(result))])
    # Excel takes a file without the mark for the local code page.
    return _MARK_OF_UTF8 * (not text.getvalue().isascii()) + text.getvalue()


def is_gradebook(path: Path) -> bool:
    """Whether a file has the columns that `gradebook` gives, and no others."""
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        titles = next(csv.reader([file.readline(1 << 16).rstrip("\r\n").replace("\r", "")]))
    others = [title for title in titles if not re.match(r"line \d+: ", title)]
    return others == [*_FIRST_COLUMNS, "stopped"]


def feedback(result: Result, handout: str) -> str:
    paragraphs = [f"{_FEEDBACK_TITLE}{result.student}: {result.right} of {result.total} points"]
    if result.loaded.is_lost:
        paragraphs.append(f"The submission could not be marked: {result.loaded.errors[0]}")
    if result.loaded.messages:
        paragraphs.append(f"While it loaded:\n{result.loaded.messages.rstrip()}")
    for question, mark, earned in zip(result.questions, result.marks, result.earned, strict=True):
        if not result.loaded.is_lost and (question.points or not mark.is_right):
            points = as_figure(question.points or 0)
            paragraphs.append(f"[{earned} of {points}] {mark.describe(handout)}")
    return "".join(f"{_printable(line)}\n" for line in "\n\n".join(paragraphs).split("\n"))


def is_feedback(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_FEEDBACK_TITLE)) == _FEEDBACK_TITLE.encode()


def feedback_names(students: Sequence[str]) -> Iterator[str]:
    """A file name for each, which differs from the others on every system."""
    taken: set[str] = set()
    for student in students:
        stem = re.sub(r'[<>:"/\\|?*]', "_", student)[:100]
        while stem.casefold() in taken:
            stem += "_"
        taken.add(stem.casefold())
        yield f"{stem}.txt"


def summary(results: Sequence[Result]) -> Iterator[str]:
    """The class's mean, and the queries that fewest got right."""
    count, total = len(results), results[0].total
    mean = sum(result.right for result in results) / count
    full = sum(result.right == total for result in results)
    yield f"{count} marked, with a mean of {mean:.1f} of {total} points; {full} got them all"
    rights = map(
        sum, zip(*([mark.is_right for mark in each.marks] for each in results), strict=True)
    )
    pairs = zip(rights, results[0].questions, strict=True)
    missed = sorted((right, each) for right, each in pairs if each.points and right < count)
    if missed:
        yield "\nThe hardest queries:"
    for right, question in missed[:_HARDEST_SHOWN]:
        share = f"{right:>{len(str(count))}} of {count} right"
        yield f"  {share}  line {question.line}: ?- {_short(question.query)}"


def _short(query: str) -> str:
    return shortened(" ".join(query.split()), _LONGEST_QUERY)


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts as a formula does."""
    return f"'{cell}" if cell.lstrip().startswith(tuple("=+-@")) else cell


def _printable(text: str) -> str:
    """Without the control characters by which a program could drive the marker's terminal."""
    return "".join(each if each.isprintable() or each == "\t" else "?" for each in text)
