"""Collecting all the solutions of a goal."""

from bayeslog.engine.declarations import builtin
from bayeslog.engine.machine import Machine, Step
from bayeslog.engine.queries import for_all_solutions
from bayeslog.terms.traverse import copy
from bayeslog.terms.types import NIL, Term, make_list


@builtin("findall(?Template, :Goal, -List) is det", iso=True)
@builtin("findall(?Template, :Goal, -List, ?Tail) is det")
def findall(
    m: Machine, template: Term, goal: Term, result: Term, tail: Term = NIL, *, then: Step
) -> Step:
    """List has a copy of Template for each solution of Goal, in order, and then Tail.

    ?- findall(X-Y, (member(X, [1, 2]), Y is X * X), Squares).
    Squares = [1-1, 2-4]
    """
    found: list[Term] = []
    return for_all_solutions(
        m,
        goal,
        lambda: found.append(copy(template)),
        lambda: then if m.unify(result, make_list(found, tail)) else None,
    )
