"""Search: trying values for variables, with propagation after each choice."""

from collections.abc import Callable, Sequence
from typing import Final, NamedTuple, TypeAlias

from bayeslog.prolog.arithmetic.integers import quotient
from bayeslog.prolog.arithmetic.random_source import random_source
from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import Items
from bayeslog.prolog.library.constraints.expressions import ConstraintModel
from bayeslog.prolog.library.constraints.posting import Posting, solver_variable
from bayeslog.prolog.library.numbers.random_numbers import set_random
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.solver import domains
from bayeslog.prolog.solver.domains import INF, SUP
from bayeslog.prolog.solver.propagation import FdVariable, Inconsistent
from bayeslog.prolog.terms.errors import domain_error, instantiation_error
from bayeslog.prolog.terms.types import Term, Var, deref, fresh, make_list

Selection: TypeAlias = Callable[[list[FdVariable]], FdVariable]


def _first_fail(xs: list[FdVariable]) -> FdVariable:
    best, fewest = xs[0], SUP
    for x in xs:
        edges = x.domain
        size = edges[1] - edges[0] if len(edges) == 2 else sum(edges[1::2]) - sum(edges[::2])
        if size == 2:
            return x
        if size < fewest:
            best, fewest = x, size
    return best


# Each picks the next variable to label, and among equals the leftmost.
_SELECTIONS: Final[dict[str, Selection | None]] = {
    "leftmost": None,
    "ff": _first_fail,
    "ffc": lambda xs: min(xs, key=lambda x: (domains.size(x.domain), -x.degree())),
    "min": lambda xs: min(xs, key=lambda x: x.lo),
    "max": lambda xs: max(xs, key=lambda x: x.hi),
    "random_variable": lambda xs: xs[random_source().below(len(xs))],
}
_SEEDED: Final = ("random_variable", "random_value")
_KINDS: Final = {
    **dict.fromkeys(_SELECTIONS, "selection"),
    **dict.fromkeys(("up", "down", "random_value"), "order"),
    **dict.fromkeys(("step", "enum", "bisect"), "branching"),
}


class _Incumbent:
    """The lowest cost found so far. Backtracking leaves it alone."""

    def __init__(self, cost: Var) -> None:
        self.cost = cost
        self.best = SUP


class _Search(NamedTuple):
    variables: Sequence[FdVariable]
    select: Selection | None
    order: str
    branching: str
    then: Step
    incumbent: _Incumbent | None = None


@builtin("label(+Xs) is nondet")
def label(m: Machine, xs: Items, *, then: Step) -> Step | None:
    """Gives each of Xs a value in turn, lowest first. Each must have a finite domain.

    ?- use_module(library(clpfd)).
    Yes
    ?- [X, Y] ins 1..3, X + Y #= 5, label([X, Y]).
    X = 2
    Y = 3 ;
    X = 3
    Y = 2
    """
    return labeling(m, [], xs, then=then)


@builtin("indomain(?X) is nondet")
def indomain(m: Machine, x: Term, *, then: Step) -> Step | None:
    """X is each value of its finite domain in turn.

    ?- use_module(library(clpfd)).
    Yes
    ?- X in 1 \\/ 5, indomain(X).
    X = 1 ;
    X = 5
    """
    return labeling(m, [], [x], then=then)


@builtin("labeling(+Options, +Xs) is nondet")
def labeling(m: Machine, options: Items, xs: Items, *, then: Step) -> Step | None:
    """As label/1. Options choose the next variable (`leftmost`, `ff`, `ffc`, `min`, `max`), the
    order of values (`up`, `down`) and the branching (`step`, `enum`, `bisect`). `min(Expr)` and
    `max(Expr)` give the best solutions first. `random_variable(Seed)` and `random_value(Seed)`
    choose at random.

    ?- use_module(library(clpfd)).
    Yes
    ?- [X, Y] ins 0..9, X + Y #= 10, once(labeling([ff, max(X*Y)], [X, Y])).
    X = 5
    Y = 5
    """
    variables = [_variable(m, term) for term in xs]
    chosen, costs = _read_options(m, options)
    select, order = _SELECTIONS[chosen.get("selection", "leftmost")], chosen.get("order", "up")
    search = _Search(variables, select, order, chosen.get("branching", "step"), then)
    if (search.order, search.branching) == ("random_value", "bisect"):
        raise domain_error("consistent_labeling_options", make_list(options))
    if not costs:
        return (_choose, search, 0)
    model, values = ConstraintModel(m), [fresh() for _ in costs]
    for value, cost in zip(values, costs, strict=True):
        model.compare("#=", value, cost)
    return model.finish((_optimise, search, values))


def _read_options(m: Machine, options: list[Term]) -> tuple[dict[str, str], list[Term]]:
    """The option given of each kind, and the expressions to minimise."""
    chosen: dict[str, str] = {}
    costs = []
    for option in options:
        match option:
            case Var():
                raise instantiation_error()
            case ("min" | "max" as direction, expression):
                costs.append(expression if direction == "min" else ("-", expression))
                continue
            case (name, seed) if name in _SEEDED:
                set_random(m, ("seed", seed))
            case str(name) if name in _KINDS and name not in _SEEDED:
                pass
            case _:
                raise domain_error("labeling_option", option, "help(labeling) lists the options")
        if (kind := _KINDS[name]) in chosen:
            fault = "nonrepeating" if chosen[kind] == name else "consistent"
            raise domain_error(f"{fault}_labeling_options", make_list(options))
        chosen[kind] = name
    return chosen, costs


def _choose(step: Step, m: Machine) -> Step | None:
    """The step `(_choose, search, start)`. The variables before `start` have their values."""
    _, search, start = step
    variables = search.variables
    while start < len(variables) and (x := variables[start]).lo == x.hi:
        start += 1
    if start == len(variables):
        return search.then  # type: ignore[no-any-return]
    if search.select:
        x = search.select([x for x in variables[start:] if x.lo != x.hi])
    if x.var.ref is not None:
        # It has been unified with another, which has taken over its constraints.
        current = [x if x.lo == x.hi else _variable(m, x.var) for x in variables]
        return (_choose, search._replace(variables=current), start)
    return _branch(m, search, start, x)


def _branch(m: Machine, search: _Search, start: int, x: FdVariable) -> Step | None:
    """Try one value of x, or half of its domain, and leave a choice point for the rest."""
    if search.branching == "bisect":
        middle = min(quotient(x.lo + x.hi, 2), x.hi - 1)
        low, high = (x.lo, middle) if search.order == "up" else (middle + 1, x.hi)
    elif search.order == "random_value":
        low = high = domains.value_at(x.domain, random_source().below(domains.size(x.domain)))
    else:
        low = high = x.lo if search.order == "up" else x.hi
    m.push(_try_rest, search, start, x, low, high)
    return _narrow(m, Posting.bound, x, low, high, (_choose, search, start))


def _try_rest(choice: Step, m: Machine) -> Step | None:
    _, _, search, start, x, low, high = choice
    is_staying = search.branching == "enum"
    then = (_stay_with, search, start, x.var) if is_staying else (_choose, search, start)
    return _narrow(m, Posting.exclude, x, low, high, then)


def _stay_with(step: Step, m: Machine) -> Step | None:
    """`enum` tries all of a variable's values before it selects another."""
    _, search, start, var = step
    x = _variable(m, var)
    return (_choose, search, start) if x.lo == x.hi else _branch(m, search, start, x)


def _narrow(
    m: Machine, change: Callable[..., None], x: FdVariable, low: int, high: int, then: Step
) -> Step | None:
    """Make one choice, and go on to `then`, whose first value is the search."""
    changes = Posting(m)
    try:
        change(changes, x, low, high)
        if incumbent := then[1].incumbent:
            changes.at_most(changes.variable(deref(incumbent.cost)), incumbent.best - 1)
    except Inconsistent:
        return None
    return then if changes.settle() else None


def _optimise(step: Step, m: Machine) -> Step | None:
    """The step `(_optimise, search, costs)`: find the least first cost by branch and bound."""
    _, search, costs = step
    if not costs:
        return (_choose, search, 0)
    incumbent = _Incumbent(costs[0])
    m.push(_take_best, search, costs, incumbent)
    return (_choose, search._replace(then=(_record, incumbent), incumbent=incumbent), 0)


def _record(step: Step, m: Machine) -> None:
    incumbent = step[1]
    if type(cost := deref(incumbent.cost)) is not int:
        raise instantiation_error("label every variable of the expression in min(...) or max(...)")
    incumbent.best = min(incumbent.best, cost)


def _take_best(choice: Step, m: Machine) -> Step | None:
    """Give the solutions of the best cost, and on backtracking look for the next best."""
    _, _, search, costs, incumbent = choice
    if incumbent.best is SUP:
        return None
    m.push(_take_worse, search, costs, incumbent.best)
    return (_optimise, search, costs[1:]) if m.unify(costs[0], incumbent.best) else None


def _take_worse(choice: Step, m: Machine) -> Step | None:
    _, _, search, costs, best = choice
    posting = Posting(m)
    posting.confine(posting.variable(deref(costs[0])), (best + 1, SUP))
    return posting.finish((_optimise, search, costs))


def _variable(m: Machine, term: Term) -> FdVariable:
    x = solver_variable(m, deref(term))
    if x is None or x.lo is INF or x.hi is SUP:
        raise instantiation_error("give each variable a finite domain first, with in or ins")
    return x
