"""Which predicates there are, and what they are like."""

from collections.abc import Iterator

from bayeslog.prolog.database.declarations import Indicator, builtin
from bayeslog.prolog.database.modules import Module
from bayeslog.prolog.database.predicate import Predicate
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.machine.wrappers import try_each
from bayeslog.prolog.terms.errors import type_error
from bayeslog.prolog.terms.types import Term, Var, deref, fresh, is_callable, is_compound, parts


@builtin("current_predicate(:PredicateIndicator) is nondet", iso=True)
def current_predicate(m: Machine, spec: Term, *, then: Step) -> Step | None:
    """True if you have defined or imported the predicate `Name/Arity`.

    ?- assertz(pet(rex)), current_predicate(pet/Arity).
    Arity = 1
    """
    qualifier, spec = _split(spec)
    name = arity = None
    if is_compound(spec, "/", 2) or is_compound(spec, "//", 2):
        (qualifier, name), arity = _split(spec[1], qualifier), deref(spec[2])
    if type(spec) is not Var and (type(name) not in (str, Var) or type(arity) not in (int, Var)):
        raise type_error("predicate_indicator", spec)
    hidden = 2 * is_compound(spec, "//", 2)
    key = (name, arity + hidden) if type(name) is str and type(arity) is int else None
    wanted = ("", qualifier, spec if name is None else ("/", name, arity))
    found = (
        ("", module.name, ("/", each.name, each.arity - hidden))
        for module, each in _predicates(m, qualifier, key)
        if each.scope is not m.engine.database.library and each.arity >= hidden
    )
    return try_each(m, found, lambda each: m.unify(wanted, each), then)


@builtin("current_predicate(?Name, :Head) is nondet")
def current_head(m: Machine, name: Term, head: Term, *, then: Step) -> Step | None:
    """True if there is a predicate with this name and this most general head.

    ?- assertz(pet(rex)), current_predicate(Name, pet(_)).
    Name = pet
    """
    qualifier, head = _split(head)
    found = (
        ("", module.name, each.name, _general_head(each))
        for module, each in _predicates_of(m, qualifier, head)
        if each.scope is not m.engine.database.library
    )
    return try_each(m, found, lambda each: m.unify(("", qualifier, name, head), each), then)


@builtin("predicate_property(:Head, ?Property) is nondet")
def predicate_property(m: Machine, head: Term, wanted: Term, *, then: Step) -> Step | None:
    """True if the predicate is `defined`, `visible`, `built_in`, `dynamic`, `static`, `multifile`,
    `discontiguous` or `exported`, or has this `number_of_clauses(N)`, `file(File)` or
    `imported_from(Module)`.

    ?- assertz(pet(rex)), predicate_property(pet(_), number_of_clauses(N)).
    N = 1
    """
    qualifier, head = _split(head)
    name = None if type(wanted) is Var else parts(wanted)[0] if is_callable(wanted) else ""
    found = (
        ("", module.name, _general_head(each), value)
        for module, each in _predicates_of(m, qualifier, head)
        for value in _properties(m, module, each)
        if name is None or name == parts(value)[0]
    )
    return try_each(m, found, lambda each: m.unify(("", qualifier, head, wanted), each), then)


def _split(term: Term, qualifier: Term = "user") -> tuple[Term, Term]:
    """The innermost module, which may be a variable, and what it qualifies."""
    term = deref(term)
    while is_compound(term, ":", 2):
        qualifier, term = deref(term[1]), deref(term[2])
    return qualifier, term


def _predicates_of(m: Machine, qualifier: Term, head: Term) -> Iterator[tuple[Module, Predicate]]:
    if type(head) is Var:
        return _predicates(m, qualifier, None)
    if not is_callable(head):
        return iter(())
    return _predicates(m, qualifier, (parts(head)[0], len(parts(head)) - 1))


def _predicates(
    m: Machine, qualifier: Term, key: Indicator | None
) -> Iterator[tuple[Module, Predicate]]:
    """The defined predicates of a module, or of each if `qualifier` is a variable."""
    database = m.engine.database
    is_any = type(qualifier) is Var
    for module in list(database.modules.values()) if is_any else [database.module(qualifier)]:
        if module is database.library and (is_any or not key):
            continue
        for each in [key] if key else [*module.owned, *module.imports]:
            predicate = module.local(each) if is_any else module.find(each)
            if predicate and predicate.defined:
                yield module, predicate


def _general_head(predicate: Predicate) -> Term:
    arguments = [fresh() for _ in range(predicate.arity)]
    return (predicate.name, *arguments) if arguments else predicate.name


def _properties(m: Machine, module: Module, predicate: Predicate) -> Iterator[Term]:
    yield from ("defined", "visible", "dynamic" if predicate.dynamic else "static")
    # Meta-interpreters use `built_in` to tell which goals clause/2 will not show.
    if predicate.scope is m.engine.database.library:
        yield from ("built_in", "system")
        return
    yield ("number_of_clauses", len(predicate.clauses))
    if predicate.scope is not module:
        yield ("imported_from", predicate.scope.name)
    if predicate.key in module.exports:
        yield "exported"
    if predicate.wrapper:
        yield "tabled"
    if predicate.multifile:
        yield "multifile"
    if predicate.discontiguous:
        yield "discontiguous"
    if predicate.source:
        yield ("file", predicate.source)
