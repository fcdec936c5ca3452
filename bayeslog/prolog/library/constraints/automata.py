"""The constraint that a finite automaton accepts a list."""

from collections.abc import Iterator

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import Items, to_integer, to_items
from bayeslog.prolog.library.constraints.formulas import LogicalModel
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.solver import domains
from bayeslog.prolog.solver.propagation import FdVariable
from bayeslog.prolog.solver.sequences import Extension
from bayeslog.prolog.terms.errors import domain_error, expected
from bayeslog.prolog.terms.order import key
from bayeslog.prolog.terms.types import NIL, Term, Var, deref, fresh, is_compound, make_list


@builtin("automaton(+Symbols, +Nodes, +Arcs) is semidet")
def automaton(m: Machine, symbols: Items, nodes: Items, arcs: Items, *, then: Step) -> Step | None:
    """The integers Symbols lead from a `source(Node)` to a `sink(Node)` of Nodes, along Arcs of
    the form `arc(From, Symbol, To)`.

    ?- use_module(library(clpfd)).
    Yes
    ?- automaton([X, Y], [source(a), sink(c)], [arc(a, 0, a), arc(a, 1, b), arc(b, 2, c)]).
    X = 1
    Y = 2
    """
    return counting_automaton(m, fresh(), fresh(), symbols, nodes, arcs, [], [], NIL, then=then)


@builtin(
    "automaton(?Items, ?Template, +Symbols, +Nodes, +Arcs, +Counters, +Starts, ?Ends) is semidet"
)
def counting_automaton(
    m: Machine,
    items: Term,
    template: Term,
    symbols: Items,
    nodes: Items,
    arcs: Items,
    counters: Items,
    starts: Items,
    ends: Term,
    *,
    then: Step,
) -> Step | None:
    """As automaton/3, with variables Counters that go from Starts to Ends. An
    `arc(From, Symbol, To, Expressions)` gives their next values, in which Template stands for the
    current one of Items.

    ?- use_module(library(clpfd)).
    Yes
    ?- automaton([3, 4], X, [1, 1], [source(s), sink(s)], [arc(s, 1, s, [C+X])], [C], [0], [Sum]).
    Sum = 7
    """
    numbers: dict[object, int] = {}

    def number(node: Term) -> int:
        return numbers.setdefault(key(node), len(numbers))

    def marked(kind: str) -> domains.Domain:
        return domains.of_values(number(each[1]) for each in nodes if is_compound(each, kind, 1))

    for arc in arcs:
        if not is_compound(arc, "arc", 3) and not is_compound(arc, "arc", 4):
            raise expected("arc", arc, "write arc(From, Symbol, To)")
    rows = [
        [number(arc[1]), to_integer(deref(arc[2])), number(arc[3]), position]
        for position, arc in enumerate(arcs)
    ]
    updates = [arc[4] if len(arc) == 5 else make_list(counters) for arc in arcs]
    if any(len(each) != len(counters) for each in (starts, *map(to_items, updates))):
        raise domain_error("one_value_for_each_counter", make_list(counters))
    sequence = symbols if type(items) is Var else to_items(items)
    if len(sequence) != len(symbols):
        return None

    model, values = LogicalModel(m), starts
    state = model.confine(FdVariable(), marked("source"))
    for symbol, item in zip(symbols, sequence, strict=True):
        taken, previous, state = fresh(), state, FdVariable()
        choice = model.variable(taken) if counters else FdVariable()
        model.post(Extension((previous, model.variable(symbol), state, choice), rows))
        following = [fresh() for _ in counters]
        meanings = dict(_matched(make_list([template, *counters]), make_list([item, *values])))
        for position, update in enumerate(updates):
            for value, expression in zip(following, to_items(update), strict=True):
                effect = ("#=", value, _filled(expression, meanings))
                model.require(("#==>", ("#=", taken, position), effect))
        values = following
    model.confine(state, marked("sink"))
    return then if model.finish(then) and m.unify(ends, make_list(values)) else None


def _matched(pattern: Term, term: Term) -> Iterator[tuple[Var, Term]]:
    """Each variable of the pattern with the part of the term in its place."""
    pattern, term = deref(pattern), deref(term)
    if type(pattern) is Var:
        yield pattern, term
    elif type(pattern) is tuple and type(term) is tuple:
        for pair in zip(pattern[1:], term[1:], strict=False):
            yield from _matched(*pair)


def _filled(expression: Term, meanings: dict[Var, Term]) -> Term:
    if type(expression := deref(expression)) is tuple:
        return (expression[0], *(_filled(part, meanings) for part in expression[1:]))
    return meanings.get(expression, expression)
