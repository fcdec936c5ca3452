"""Tables that keep one answer for each value of their other arguments, such as the least."""

from collections.abc import Callable
from functools import partial
from typing import Final, TypeAlias

from bayeslog.prolog.arithmetic.evaluation import evaluate
from bayeslog.prolog.database.modules import Module
from bayeslog.prolog.library.tabling.answers import answer_key, stored_answer, values_of
from bayeslog.prolog.library.tabling.evaluation import Table
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.machine.queries import once
from bayeslog.prolog.terms.errors import domain_error, expected
from bayeslog.prolog.terms.order import compare
from bayeslog.prolog.terms.types import Term, Var, deref, fresh, is_callable, is_compound, parts

# Gives the value to keep, from the one that was kept and a new one.
Mode: TypeAlias = Callable[[Machine, Term, Term], Term]

_MODES: Final[dict[str, Mode]] = {
    "first": lambda m, kept, new: kept,
    "-": lambda m, kept, new: kept,
    "last": lambda m, kept, new: new,
    "min": lambda m, kept, new: new if _precedes(new, kept) else kept,
    "max": lambda m, kept, new: new if _precedes(kept, new) else kept,
    "sum": lambda m, kept, new: evaluate(("+", kept, new)),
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
        return partial(_join, _closure(m, module, term[1]))
    if is_compound(term, "po", 1):
        return partial(_prefer, _closure(m, module, term[1]))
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


def _join(closure: Term, m: Machine, kept: Term, new: Term) -> Term:
    joined = fresh()
    return deref(joined) if once(m, ("call", closure, kept, new, joined)) else kept


def _prefer(closure: Term, m: Machine, kept: Term, new: Term) -> Term:
    return kept if once(m, ("call", closure, kept, new)) else new


def merge_answer(step: Step, m: Machine) -> None:
    """The step `(merge_answer, table, modes, variables, outputs)`, which ends a moded clause.

    `modes` pairs each mode with the place of its value, counted from the end of an answer.
    """
    _, table, modes, variables, outputs = step
    key = answer_key(table.interner, variables)
    if (place := table.places.get(key)) is None:
        merged = variables + outputs
    else:
        kept, merged = values_of(table.answers[place]), None
        for position, mode in modes:
            value = mode(m, kept[position], deref(outputs[position]))
            if value is not kept[position] and not _are_variants(table, value, kept[position]):
                merged = merged or list(kept)
                merged[position] = value
        if merged is None:
            return
    answer = stored_answer(m, answer_key(table.interner, merged), merged)
    if place is not None:
        table.answers[place] = None
    table.add(key, answer)


def _are_variants(table: Table, one: Term, other: Term) -> bool:
    return answer_key(table.interner, [one]) == answer_key(table.interner, [other])
