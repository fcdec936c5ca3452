"""Constraints that keep tasks apart in time, and rectangles apart in the plane."""

from itertools import combinations

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import Items, to_integer, to_integer_or_variable, to_items
from bayeslog.prolog.library.constraints.formulas import LogicalModel
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.solver.domains import SUP
from bayeslog.prolog.solver.linear import linear
from bayeslog.prolog.solver.sequences import Cumulative
from bayeslog.prolog.terms.errors import domain_error, expected
from bayeslog.prolog.terms.types import NIL, Term, deref, is_compound


def _apart(start: Term, length: Term, other_start: Term, other_length: Term) -> Term:
    before = ("#=<", ("+", start, length), other_start)
    return ("#\\/", before, ("#=<", ("+", other_start, other_length), start))


@builtin("serialized(+Starts, +Durations) is semidet")
def serialized(m: Machine, starts: Items, durations: Items, *, then: Step) -> Step | None:
    """No two of the tasks with these starts and durations overlap.

    ?- use_module(library(clpfd)).
    Yes
    ?- S in 0..4, serialized([1, S], [3, 2]).
    S = 4
    """
    if len(starts) != len(durations):
        return None
    tasks = zip(*(map(to_integer_or_variable, each) for each in (starts, durations)), strict=True)
    model = LogicalModel(m)
    for one, other in combinations(tasks, 2):
        model.require(_apart(*one, *other))
    return model.finish(then)


@builtin("disjoint2(+Rectangles) is semidet")
def disjoint2(m: Machine, rectangles: Items, *, then: Step) -> Step | None:
    """No two rectangles overlap. Each is a term of any name with arguments X, Width, Y and Height.

    ?- use_module(library(clpfd)).
    Yes
    ?- X in 0..2, disjoint2([r(0, 2, 0, 2), r(X, 1, 1, 1)]).
    X = 2
    """
    for rectangle in rectangles:
        if type(rectangle) is not tuple or len(rectangle) != 5:
            raise expected("rectangle", rectangle, "write r(X, Width, Y, Height)")
    model = LogicalModel(m)
    for one, other in combinations(rectangles, 2):
        model.require(("#\\/", _apart(*one[1:3], *other[1:3]), _apart(*one[3:], *other[3:])))
    return model.finish(then)


@builtin("cumulative(+Tasks) is semidet")
@builtin("cumulative(+Tasks, +Options) is semidet")
def cumulative(m: Machine, tasks: Items, options: Term = NIL, *, then: Step) -> Step | None:
    """The tasks that run at any one time need at most L of a resource, for the option `limit(L)`,
    or else 1. Each is `task(Start, Duration, End, Need, Name)`.

    ?- use_module(library(clpfd)).
    Yes
    ?- S in 0..3, cumulative([task(0, 3, _, 2, a), task(S, 2, End, 1, b)], [limit(2)]).
    S = 3
    End = 5
    """
    match to_items(options):
        case []:
            limit = 1
        case [("limit", given)]:
            limit = to_integer(deref(given))
        case _:
            raise domain_error("cumulative_options_empty_or_limit", options)
    model, posted = LogicalModel(m), []
    for task in tasks:
        if not is_compound(task, "task", 5):
            raise expected("task", task, "write task(Start, Duration, End, Need, Name)")
        start, duration, end, need = (model.variable(deref(part)) for part in task[1:5])
        model.confine(duration, (1, SUP))
        model.confine(need, (0, SUP))
        posted.append((start, duration, end, need))
        model.post(linear([(1, start), (1, duration), (-1, end)], "#=", 0))
    model.post(Cumulative(posted, limit))
    return model.finish(then)
