"""Declaring tabled predicates, negating them, and dropping their tables."""

from collections.abc import Iterator
from typing import Final

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.database.modules import Module
from bayeslog.prolog.database.predicate import Predicate
from bayeslog.prolog.library.arguments import Atom, to_head, to_indicator
from bayeslog.prolog.library.programs.declarations import Predicates, to_specs
from bayeslog.prolog.library.tabling.evaluation import Evaluator, incomplete_table_error
from bayeslog.prolog.library.tabling.modes import to_mode
from bayeslog.prolog.library.tabling.predicates import Tabled, TabledPredicates
from bayeslog.prolog.loader.consult import Loader
from bayeslog.prolog.machine.interpreter import call
from bayeslog.prolog.machine.machine import Machine, Step, cut, fail
from bayeslog.prolog.terms.errors import domain_error, permission_error
from bayeslog.prolog.terms.traverse import operands
from bayeslog.prolog.terms.types import Term, is_compound

_FOLLOWING_CHANGES: Final = ("incremental", "monotonic")
# The others change only how SWI-Prolog stores or shares its tables.
_OPTIONS: Final = (
    *_FOLLOWING_CHANGES,
    *("dynamic", "variant", "subsumptive", "shared", "private", "opaque", "lazy"),
)


@builtin("table(:Declarations) is det")
def table(m: Machine, declarations: Term) -> None:
    """As a directive: each distinct call of these predicates is worked out once, and gives each
    answer once, so left recursion and cycles end. Write Name/Arity, Name//Arity, or a head such as
    `cost(_, _, min)` to keep only the `min`, `max`, `first`, `last`, `sum` or `lattice(Join/3)` of
    an argument.

    ?- table(linked/2), assertz((linked(X, Y) :- linked(Y, X))), assertz(linked(a, b)).
    Yes
    ?- linked(b, Whom).
    Whom = a
    """
    for module, spec, options in _declared(m, declarations):
        modes = {}
        if is_compound(spec, "/", 2) or is_compound(spec, "//", 2):
            module, key = m.engine.database.strip(spec[1], module)[0], to_indicator(spec)
        else:
            name, *args = to_head(spec)
            key, read = (name, len(args)), (to_mode(m, module, arg) for arg in args)
            modes = {position: mode for position, mode in enumerate(read) if mode}
        is_incremental = any(option in _FOLLOWING_CHANGES for option in options)
        predicate = m.engine.part(Loader).own(key, module)
        predicate.wrapper = tabled = Tabled(m.engine, modes, is_incremental)
        m.engine.part(TabledPredicates)[predicate] = tabled
        m.engine.database.changed(predicate)
        if "dynamic" in options:
            m.engine.database.make_dynamic(predicate)
        if is_incremental:
            m.engine.database.on_incremental_change.follow(predicate.clauses)


def _declared(m: Machine, declarations: Term) -> Iterator[tuple[Module, Term, list[Term]]]:
    for module, spec in to_specs(m, declarations):
        options = operands(spec[2], ",") if is_compound(spec, "as", 2) else []
        for option in options:
            if option not in _OPTIONS:
                raise domain_error("table_option", option, f"use {', '.join(_OPTIONS)}")
        for inner, each in to_specs(m, (":", module.name, spec[1] if options else spec)):
            yield inner, each, options


@builtin("untable(:PredicateIndicators) is det")
def untable(m: Machine, predicates: Predicates) -> None:
    """Makes these predicates ordinary ones again.

    ?- table(twice/0), assertz(twice), assertz(twice), untable(twice/0), findall(x, twice, Xs).
    Xs = [x, x]
    """
    for predicate in predicates:
        if m.engine.part(TabledPredicates).pop(predicate, None):
            predicate.wrapper = None
            m.engine.database.changed(predicate)


@builtin("abolish_all_tables is det")
@builtin("abolish_private_tables is det")
def abolish_all_tables(m: Machine) -> None:
    """Forgets every tabled answer. Call it after changing facts that tabled predicates use.

    ?- abolish_all_tables.
    Yes
    """
    m.engine.part(TabledPredicates).abolish()


@builtin("abolish_module_tables(+Module) is det")
def abolish_module_tables(m: Machine, module: Atom) -> None:
    """Forgets the tabled answers of the predicates of Module.

    ?- abolish_module_tables(user).
    Yes
    """
    for predicate, tabled in m.engine.part(TabledPredicates).items():
        if predicate.scope.name == module:
            tabled.abolish()


def _predicate_of(m: Machine, goal: Term) -> Predicate:
    module, goal = m.engine.database.strip(goal)
    name, *args = to_head(goal)
    return module.find((name, len(args)))


@builtin("abolish_table_subgoals(:Goal) is det")
def abolish_table_subgoals(m: Machine, goal: Term) -> None:
    """Forgets the tabled answers of Goal's predicate.

    ?- table(path/2), abolish_table_subgoals(path(_, _)).
    Yes
    """
    if isinstance(tabled := _predicate_of(m, goal).wrapper, Tabled):
        tabled.abolish()


@builtin("current_table(:Goal, -Table) is semidet")
def current_table(m: Machine, goal: Term, name: Term) -> bool:
    """True if there is a table for a variant of Goal.

    ?- table(day/1), assertz(day(mon)), day(_), current_table(day(_), _).
    Yes
    """
    if not isinstance(tabled := _predicate_of(m, goal).wrapper, Tabled):
        return False
    return tabled.has_table(to_head(goal)[1:]) and m.unify(name, ("$table", goal))


@builtin("tnot(:Goal) is semidet")
def tabled_negation(m: Machine, goal: Term, *, then: Step) -> Step:
    """True if a tabled Goal has no answer. It is an error if that depends on the outcome of this
    very negation, as well-founded negation is not included.

    ?- table(day/1), assertz(day(mon)), tnot(day(sun)).
    Yes
    """
    predicate = _predicate_of(m, goal)
    if not isinstance(predicate.wrapper, Tabled):
        raise permission_error("tnot", "non_tabled_procedure", predicate.full_indicator, "use \\+")
    height = len(m.choices)
    m.push(_conclude_negation, predicate, _suspensions(m), then)
    return call(m, goal, (cut, height, (fail,)))


def _suspensions(m: Machine) -> int:
    active = m.engine.part(Evaluator).active
    return active.suspensions if active else 0


def _conclude_negation(choice: Step, m: Machine) -> Step:
    _, _, predicate, suspensions, then = choice
    if _suspensions(m) != suspensions:
        raise incomplete_table_error(predicate.full_indicator)
    return then  # type: ignore[no-any-return]
