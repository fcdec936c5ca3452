"""The lines of one answer: the values of the query's variables, and the goals that still wait."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import count

from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.machine.running import running
from bayeslog.prolog.syntax.writer import format_answer, format_term, numbered_name
from bayeslog.prolog.terms.traverse import is_cyclic, subterms
from bayeslog.prolog.terms.types import Term, Var, deref, is_compound


def is_shown(name: str) -> bool:
    return not name.startswith("_")


def answer_lines(m: Machine, query_variables: Mapping[str, Var]) -> list[str]:
    """Variables that the query did not name read `_`, or `_A`, `_B`... if they occur twice."""
    shown = {name: var for name, var in query_variables.items() if is_shown(name)}
    goals = residual_goals(m, ("", *shown.values()))
    with _cycles_opened(("", *shown.values(), *goals)) as cycles:
        # Of the names that share a variable, the last that is shown stands for it.
        by_preference = sorted(query_variables.items(), key=lambda item: is_shown(item[0]))
        names = {deref(var): name for name, var in by_preference if type(deref(var)) is Var}
        bindings: list[tuple[str, Term]] = [
            (name, var)
            for name, var in shown.items()
            if type(deref(var)) is not Var or names[deref(var)] != name
        ]
        everything = ("", *(value for _, value in bindings), *cycles, *cycles.values(), *goals)
        _name_the_rest(everything, names, taken=query_variables)
        bindings += [(names[var], value) for var, value in cycles.items()]
        places = {name: place for place, name in enumerate(shown)}
        bindings.sort(key=lambda binding: places.get(binding[0], len(places)))
        operators, digits = m.engine.operators, m.engine.flags["answer_digits"] or None
        lines = [
            f"{name} = {format_answer(term, operators, names, digits)}" for name, term in bindings
        ]
        for goal in goals:
            text = format_term(goal, operators, quoted=True, spacing=True, variable_names=names)
            # In brackets, a waiting `X = a` cannot be taken for a binding.
            lines.append(f"({text})" if is_compound(goal, "=", 2) else text)
        return lines


def residual_goals(m: Machine, term: Term) -> list[Term]:
    """What still waits on the variables of a term, as a user would type it."""
    if not m.attributes:
        return []
    with running(m.engine):
        return [*map(_as_typed, m.attributes.goals(m, m.attributes.reached_from(term)))]


def _as_typed(goal: Term) -> Term:
    match goal := deref(goal):
        case (":", "clpfd" | "user", inner):
            return deref(inner)
        case ("freeze" | "when" as name, awaited, delayed):
            return (name, awaited, _as_typed(delayed))
    return goal


def _name_the_rest(term: Term, names: dict[Var, str], taken: Mapping[str, Var]) -> None:
    spare = (name for number in count() if (name := f"_{numbered_name(number)}") not in taken)
    uses = Counter(part for part in subterms(term) if type(part) is Var and part not in names)
    for var, times in uses.items():
        names[var] = "_" if times == 1 else next(spare)


@contextmanager
def _cycles_opened(term: Term) -> Iterator[dict[Var, Term]]:
    """Unbind, for a while, a variable on each cycle of the term. Gives their values."""
    cycles = {var: var.ref for var in _cycle_closers(term)} if is_cyclic(term) else {}
    try:
        for var in cycles:
            var.ref = None
        yield cycles
    finally:
        for var, value in cycles.items():
            var.ref = value


def _cycle_closers(root: Term) -> dict[Var, None]:
    closers: dict[Var, None] = {}
    entered: set[Var] = set()
    finished: set[int] = set()
    pending = [(root, False)]
    while pending:
        term, leaving = pending.pop()
        if leaving:
            finished.add(id(term))
        elif id(term) in finished:
            continue
        elif type(term) is tuple:
            pending += [(term, True), *((arg, False) for arg in term[:0:-1])]
        elif type(term) is Var and term in entered:
            closers[term] = None
        elif type(term) is Var and term.ref is not None:
            entered.add(term)
            pending += [(term, True), (term.ref, False)]
    return closers
