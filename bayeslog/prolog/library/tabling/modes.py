"""Tables that keep one answer for each value of their other arguments, such as the least."""

from collections.abc import Callable
from operator import is_
from typing import Final, NamedTuple, TypeAlias

from bayeslog.prolog.arithmetic.evaluation import evaluate
from bayeslog.prolog.database.modules import Module
from bayeslog.prolog.library.tabling.answers import answer_key, stored_answer, values_of
from bayeslog.prolog.library.tabling.interning import terms_of
from bayeslog.prolog.machine.interpreter import call_closure
from bayeslog.prolog.machine.machine import Machine, Step, cut, unify_step
from bayeslog.prolog.terms.errors import domain_error, expected
from bayeslog.prolog.terms.order import compare
from bayeslog.prolog.terms.types import Term, Var, deref, fresh, is_callable, is_compound, parts


class _Lattice(NamedTuple):
    """Keeps what `join(Kept, New, Joined)` gives."""

    join: Term


class _PartialOrder(NamedTuple):
    """Keeps the new value unless `better(Kept, New)`."""

    better: Term


# A function gives the value to keep, from the one that was kept and a new one.
Mode: TypeAlias = Callable[[Term, Term], Term] | _Lattice | _PartialOrder

_MODES: Final[dict[str, Mode]] = {
    "first": lambda kept, new: kept,
    "-": lambda kept, new: kept,
    "last": lambda kept, new: new,
    "min": lambda kept, new: new if _precedes(new, kept) else kept,
    "max": lambda kept, new: new if _precedes(kept, new) else kept,
    "sum": lambda kept, new: evaluate(("+", kept, new)),
}


def _precedes(one: Term, other: Term) -> bool:
    return one < other if type(one) is int and type(other) is int else compare(one, other) < 0


def to_mode(m: Machine, module: Module, term: Term) -> Mode | None:
    """None for an ordinary argument."""
    term = deref(term)
    if type(term) is Var or term in ("index", "+"):
        return None
    if type(term) is str and term in _MODES:
        return _MODES[term]
    if is_compound(term, "lattice", 1):
        return _Lattice(_closure(m, module, term[1]))
    if is_compound(term, "po", 1):
        return _PartialOrder(_closure(m, module, term[1]))
    advice = "use _, min, max, first, last, sum, lattice(Name/3) or po(Name/2)"
    raise domain_error("tabled_mode", term, advice)


def _closure(m: Machine, module: Module, spec: Term) -> Term:
    """The predicate that a name, a head or `Name/Arity` stands for."""
    module, spec = m.engine.database.strip(spec, module)
    if is_compound(spec, "/", 2):
        module, spec = m.engine.database.strip(spec[1], module)
    if not is_callable(spec):
        raise expected("predicate_indicator", spec)
    return (":", module.name, parts(spec)[0])


def merge_answer(step: Step, m: Machine) -> Step | None:
    """The step `(merge_answer, table, modes, variables, outputs)`, which ends a moded clause.

    `modes` pairs each mode with the place of its value, counted from the end of an answer.
    """
    _, table, modes, variables, outputs = step
    key = answer_key(table.interner, variables)
    if (place := table.places.get(key)) is None:
        values = [*(terms_of(key) if type(key) is tuple else variables), *outputs]
        table.add(key, stored_answer(m, answer_key(table.interner, values), values))
        return None
    kept = values_of(table.answers[place])
    merged = [*kept]
    then: Step = (_replace, key, table, kept, merged)
    for position, mode in modes:
        old, new = kept[position], deref(outputs[position])
        if type(mode) is _Lattice:
            merged[position] = joined = fresh()
            stay = (unify_step, joined, old, then)
            then = (_either, mode.join, (old, new, joined), then, stay)
        elif type(mode) is _PartialOrder:
            merged[position] = chosen = fresh()
            stay, change = ((unify_step, chosen, each, then) for each in (old, new))
            then = (_either, mode.better, (old, new), stay, change)
        else:
            merged[position] = mode(old, new)
    return then[0](then, m)  # type: ignore[no-any-return]


def _either(step: Step, m: Machine) -> Step:
    """The step `(_either, closure, arguments, then, otherwise)`, as an if-then-else."""
    _, closure, arguments, then, otherwise = step
    m.push(_go_on, otherwise)
    return call_closure(m, closure, arguments, (cut, len(m.choices) - 1, then))


def _go_on(choice: Step, m: Machine) -> Step:
    return choice[2]  # type: ignore[no-any-return]


def _replace(step: Step, m: Machine) -> None:
    _, key, table, kept, merged = step
    if all(map(is_, kept, map(deref, merged))):
        return
    if (merged_key := answer_key(table.interner, merged)) != answer_key(table.interner, kept):
        answer = stored_answer(m, merged_key, merged)
        table.answers[table.places[key]] = None
        table.add(key, answer)
