"""Has many programs sit an assignment, and scores them."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple

from bayeslog.frontends.marking.assignment import Assignment
from bayeslog.frontends.marking.authorship import as_text
from bayeslog.frontends.marking.exports import Submission
from bayeslog.frontends.marking.handouts import HandoutQuestion
from bayeslog.frontends.marking.processes import Lost, run_apart
from bayeslog.frontends.marking.sitting import Loaded, Reply, sit
from bayeslog.frontends.marking.warming import warm_up_for_class
from bayeslog.frontends.transcript.marking import Mark
from bayeslog.frontends.transcript.runner import Outcome
from bayeslog.session.rendering import ERROR_PREFIX


class Result(NamedTuple):
    student: str
    loaded: Loaded
    questions: Sequence[HandoutQuestion]
    replies: list[Reply]

    @property
    def marks(self) -> list[Mark]:
        return [reply.mark for reply in self.replies]

    @property
    def earned(self) -> list[float]:
        pairs = zip(self.questions, self.marks, strict=True)
        return [as_figure((question.points or 0) * mark.is_right) for question, mark in pairs]

    @property
    def right(self) -> float:
        return as_figure(sum(self.earned))

    @property
    def total(self) -> float:
        return as_figure(sum(question.points or 0 for question in self.questions))

    @property
    def is_perfect(self) -> bool:
        scored = zip(self.questions, self.marks, strict=True)
        return not self.loaded.errors and all(
            mark.is_right for question, mark in scored if question.points or question.is_set_up
        )

    def as_json(self) -> dict[str, Any]:
        return {
            "passed": bool(self.questions) and self.is_perfect,
            "right": self.right,
            "total": self.total,
            "load_errors": self.loaded.errors,
            "defined": sorted(map(as_text, self.loaded.defined)),
            "queries": [
                {**mark.as_json(), "points": as_figure(question.points or 0)}
                for question, mark in zip(self.questions, self.marks, strict=True)
            ],
        }


def as_figure(points: float) -> float:
    """Whole points as an integer, and sums of tenths without a float's stray digits."""
    return int(points) if points == int(points) else round(points, 6)


def results_of(
    assignment: Assignment, submissions: Sequence[Submission], jobs: int | None = None
) -> Iterator[Result]:
    """In the order in which they end. By default, one runs on each processor."""
    works = [partial(sit, assignment, submission) for submission in submissions]
    if len(works) > 1:
        warm_up_for_class(assignment)
    with closing(run_apart(works, assignment.rules.timeout, jobs or _processors())) as ended:
        for index, steps in ended:
            yield _result(submissions[index].student, assignment.questions, steps)


def _result(student: str, questions: Sequence[HandoutQuestion], steps: list[Any]) -> Result:
    loaded, *replies = steps
    if isinstance(loaded, Lost):
        loaded = Loaded([f"it did not load: {loaded.message}"], is_lost=True)
    if loaded.is_lost:
        unasked = Outcome([], None)
        replies = [Reply(Mark(each.line, each.query, False, unasked)) for each in questions]
    pairs = zip(questions, replies, strict=False)
    replies = [_lost_reply(*pair) if isinstance(pair[1], Lost) else pair[1] for pair in pairs]
    return Result(student, loaded, questions, replies)


def _lost_reply(question: HandoutQuestion, lost: Lost) -> Reply:
    outcome = Outcome([ERROR_PREFIX + lost.message], lost.cause)
    return Reply(Mark(question.line, question.query, False, outcome, (), [lost.message]))


def _processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
