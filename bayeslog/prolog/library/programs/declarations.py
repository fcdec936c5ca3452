"""The directives that declare the properties of predicates."""

from typing import Annotated, TypeAlias

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.database.modules import Module
from bayeslog.prolog.database.predicate import Predicate
from bayeslog.prolog.library.arguments import to_head, to_indicator, to_items
from bayeslog.prolog.library.options import Options
from bayeslog.prolog.loader.consult import Loader
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.terms.errors import cyclic_term_error
from bayeslog.prolog.terms.traverse import is_cyclic, operands
from bayeslog.prolog.terms.types import CONS, NIL, Term, is_compound


def to_specs(m: Machine, term: Term) -> list[tuple[Module, Term]]:
    """The items of a list or a comma-separated sequence, or the term alone, with their modules."""
    if is_cyclic(term):
        raise cyclic_term_error()
    database = m.engine.database
    found, pending = [], [(database.user, term)]
    while pending:
        module, term = pending.pop()
        module, term = database.strip(term, module)
        if is_compound(term, ",", 2):
            pending += [(module, term[2]), (module, term[1])]
        elif term == NIL or is_compound(term, CONS, 2):
            pending += [(module, item) for item in reversed(to_items(term))]
        else:
            found.append((module, term))
    return found


def _to_predicates(m: Machine, term: Term) -> list[Predicate]:
    predicates = []
    for module, spec in to_specs(m, term):
        if is_compound(spec, "as", 2):
            predicates += _to_predicates(m, (":", module.name, spec[1]))
        else:
            key = to_indicator(spec)
            owner, _ = m.engine.database.strip(spec[1], module)
            predicates.append(m.engine.part(Loader).own(key, owner))
    return predicates


Specs: TypeAlias = Annotated[list[tuple[Module, Term]], to_specs]
Predicates: TypeAlias = Annotated[list[Predicate], _to_predicates]


@builtin("dynamic(:PredicateIndicators) is det", iso=True)
@builtin("thread_local(:PredicateIndicators) is det")
@builtin("dynamic(:PredicateIndicators, +Options) is det")
def dynamic(m: Machine, specs: Specs, option_list: Term = NIL) -> None:
    """Lets assert and retract change these predicates, which fail while they have no clauses.
    There is only one thread, so thread_local/1 means the same. With `as incremental` or the option
    incremental(true), tables that are declared `as incremental` follow the changes.

    ?- dynamic(seen/1), seen(_).
    No
    """
    database = m.engine.database
    are_incremental = Options(option_list, "dynamic_option").flag("incremental")
    for module, spec in specs:
        options = operands(spec[2], ",") if is_compound(spec, "as", 2) else []
        for predicate in _to_predicates(m, (":", module.name, spec)):
            database.make_dynamic(predicate)
            for loading in m.engine.part(Loader).active[-1:]:
                loading.definitions.declare_dynamic(predicate)
            if are_incremental or "incremental" in options or "monotonic" in options:
                database.on_incremental_change.follow(predicate.clauses)


@builtin("discontiguous(:PredicateIndicators) is det", iso=True)
def discontiguous(m: Machine, predicates: Predicates) -> None:
    """Lets the clauses of these predicates stand apart in their file.

    ?- discontiguous(rule/2).
    Yes
    """
    for predicate in predicates:
        predicate.defined = predicate.discontiguous = True


@builtin("multifile(:PredicateIndicators) is det", iso=True)
def multifile(m: Machine, predicates: Predicates) -> None:
    """Lets several files add clauses to these predicates.

    ?- multifile(rule/2).
    Yes
    """
    for predicate in predicates:
        predicate.defined = predicate.multifile = True


@builtin("module_transparent(:PredicateIndicators) is det")
def module_transparent(m: Machine, predicates: Predicates) -> None:
    """Has these predicates call and assert goals in their caller's module. meta_predicate/1 is the
    newer way.

    ?- module_transparent(run/0), assertz(run), predicate_property(run, transparent).
    Yes
    """
    for predicate in predicates:
        predicate.is_transparent = True
        m.engine.database.changed(predicate)


@builtin("compile_predicates(:PredicateIndicators) is det")
def compile_predicates(m: Machine, predicates: Predicates) -> None:
    """Makes these dynamic predicates static, which is faster.

    ?- assertz(size(3)), compile_predicates([size/1]), predicate_property(size(_), dynamic).
    No
    """
    for predicate in predicates:
        predicate.dynamic = False
        m.engine.database.changed(predicate)


@builtin("redefine_system_predicate(:Head) is det")
def redefine_system_predicate(m: Machine, head: Term) -> None:
    """Lets this module have its own version of a built-in that ISO defines.

    ?- redefine_system_predicate(atom_length(_, _)), assertz(atom_length(_, 0)), atom_length(a, N).
    N = 0
    """
    module, head = m.engine.database.strip(head)
    name, *args = to_head(head)
    m.engine.database.redefine((name, len(args)), module)


@builtin("mode(+Declarations) is det")
@builtin("public(+Declarations) is det")
@builtin("volatile(+Declarations) is det")
@builtin("det(+Declarations) is det")
@builtin("noprofile(+Declarations) is det")
@builtin("require(+Declarations) is det")
@builtin("license(+Name) is det")
@builtin("expects_dialect(+Name) is det")
@builtin("encoding(+Encoding) is det")
def needless_declaration(m: Machine, declarations: Term) -> None:
    """As a directive: accepted, and not needed here.

    ?- mode(append(+, +, -)).
    Yes
    """
