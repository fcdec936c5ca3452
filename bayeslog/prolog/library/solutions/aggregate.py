"""Summing up the solutions of a goal as they come."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeAlias

from bayeslog.prolog.arithmetic.evaluation import evaluate
from bayeslog.prolog.arithmetic.folds import FOLDS, Accumulator
from bayeslog.prolog.database.bodies import has_no_prefix
from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.lists.sorting import sorted_terms
from bayeslog.prolog.library.solutions.solutions import without_prefixes
from bayeslog.prolog.machine.attributes import Table
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.machine.queries import for_all_solutions
from bayeslog.prolog.terms.errors import domain_error, instantiation_error
from bayeslog.prolog.terms.types import Term, Var, deref, fresh, make_list

# Gives a copy of a term that outlives the solution.
_Keep: TypeAlias = Callable[[Term], Term]


class _Tally(NamedTuple):
    """`visit` is called at each solution. `result` gives None if there is nothing to give."""

    visit: Callable[[], object]
    result: Callable[[], Term]


def _as_findall(template: Term, goal: Term, result: Term) -> Term:
    """The compiler writes out the folds itself."""
    match template:
        case ("bag", item) if has_no_prefix(goal):
            return ("findall", item, goal, result)
        case ("set", item) if has_no_prefix(goal):
            items = fresh()
            return (",", ("findall", item, goal, items), ("sort", items, result))
    return None


@builtin("aggregate_all(+Template, :Goal, -Result) is semidet", expansion=_as_findall)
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
            return _fold(Accumulator("count", 0), lambda: 1)
        case (name, expression) if (name, 1) in FOLDS:
            return _fold(Accumulator(name, 1), partial(evaluate, expression))
        case (name, expression, witness) if (name, 2) in FOLDS:
            return _fold(Accumulator(name, 2), lambda: (name, evaluate(expression), keep(witness)))
        case ("bag", item):
            return _gather(item, keep, list)
        case ("set", item):
            return _gather(item, keep, lambda items: sorted_terms(items, unique=True))
    return None


def _fold(fold: Accumulator, item: Callable[[], Term]) -> _Tally:
    return _Tally(lambda: fold.append(item()), lambda: fold.result)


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
