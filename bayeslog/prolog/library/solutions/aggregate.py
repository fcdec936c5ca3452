"""Summing up the solutions of a goal as they come."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from bayeslog.prolog.arithmetic.evaluation import evaluate
from bayeslog.prolog.arithmetic.functions import BINARY
from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.lists.sorting import sorted_terms
from bayeslog.prolog.library.solutions.solutions import without_prefixes
from bayeslog.prolog.machine.attributes import Table
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.machine.queries import for_all_solutions
from bayeslog.prolog.terms.errors import domain_error, instantiation_error
from bayeslog.prolog.terms.types import Term, Var, deref, make_list

# Gives a copy of a term that outlives the solution.
_Keep: TypeAlias = Callable[[Term], Term]


class _Tally(NamedTuple):
    """`visit` is called at each solution. `result` gives None if there is nothing to give."""

    visit: Callable[[], object]
    result: Callable[[], Term]


@builtin("aggregate_all(+Template, :Goal, -Result) is semidet")
def aggregate_all(m: Machine, template: Term, goal: Term, result: Term, *, then: Step) -> Step:
    """Sums up the solutions of Goal. Template is `count`, `sum(X)`, `max(X)`, `min(X)`,
    `max(X, Witness)`, `min(X, Witness)`, `bag(X)`, `set(X)`, or a compound of several of those.

    ?- aggregate_all(r(count, sum(P), max(P, C)), member(C/P, [no/1, yes/3]), Result).
    Result = r(2, 4, max(3, yes))
    """
    held: Table = {}
    keep = partial(m.attributes.copy_term, held=held)
    tally = _tally(template, keep) or _several(template, keep)

    def finish() -> Step | None:
        m.attributes.attach(held, m.trail)
        outcome = tally.result()
        return then if outcome is not None and m.unify(result, outcome) else None

    return for_all_solutions(m, without_prefixes(goal)[1], tally.visit, finish)


def _tally(template: Term, keep: _Keep) -> _Tally | None:
    match template:
        case Var():
            raise instantiation_error()
        case "count":
            return _fold(1, BINARY["+"], 0)
        case ("sum", expression):
            return _fold(expression, BINARY["+"], 0)
        case ("max" | "min" as name, expression):
            return _fold(expression, BINARY[name], None)
        case ("max" | "min" as name, expression, witness):
            return _best(name, expression, witness, keep)
        case ("bag", item):
            return _gather(item, keep, list)
        case ("set", item):
            return _gather(item, keep, lambda items: sorted_terms(items, unique=True))
    return None


def _fold(expression: Term, combine: Callable[[Any, Any], Term], total: Term) -> _Tally:
    def visit() -> None:
        nonlocal total
        value = evaluate(expression)
        total = value if total is None else combine(total, value)

    return _Tally(visit, lambda: total)


def _best(name: str, expression: Term, witness: Term, keep: _Keep) -> _Tally:
    is_better = operator.gt if name == "max" else operator.lt
    best: Term = None

    def visit() -> None:
        nonlocal best
        value = evaluate(expression)
        if best is None or is_better(value, best[1]):
            best = (name, value, keep(witness))

    return _Tally(visit, lambda: best)


def _gather(item: Term, keep: _Keep, arrange: Callable[[list[Term]], list[Term]]) -> _Tally:
    items: list[Term] = []
    return _Tally(lambda: items.append(keep(item)), lambda: make_list(arrange(items)))


def _several(template: Term, keep: _Keep) -> _Tally:
    tallies = []
    for part in map(deref, template[1:]) if type(template) is tuple else [template]:
        if not (tally := _tally(part, keep)):
            raise domain_error("aggregate_template", part)
        tallies.append(tally)

    def visit() -> None:
        for each in tallies:
            each.visit()

    def result() -> Term:
        outcomes = [each.result() for each in tallies]
        return None if None in outcomes else (template[0], *outcomes)

    return _Tally(visit, result)
