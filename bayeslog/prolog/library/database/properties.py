"""Which predicates there are, and what they are like."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Final

from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.database.clauses import Clauses
from bayeslog.prolog.database.declarations import Indicator, builtin
from bayeslog.prolog.database.modules import Module
from bayeslog.prolog.database.predicate import Predicate
from bayeslog.prolog.library.database.built_ins import is_built_in
from bayeslog.prolog.library.database.library_clauses import shown_clauses
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.flags import is_strict
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.machine.wrappers import try_each
from bayeslog.prolog.terms.errors import type_error
from bayeslog.prolog.terms.traverse import subterms
from bayeslog.prolog.terms.types import Term, Var, deref, fresh, is_callable, is_compound, parts


@builtin("current_predicate(:PredicateIndicator) is nondet", iso=True)
def current_predicate(m: Machine, spec: Term, *, then: Step) -> Step | None:
    """True if you have defined or imported the predicate `Name/Arity`. If both are given, it is
    also true of a built-in, and of a library's predicate once that is imported or called.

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
    if key and type(qualifier) is str and not hidden:
        module = m.engine.database.module(qualifier)
        predicate = module.find(key)
        return then if predicate.defined and _is_current(m, module, predicate) else None
    wanted = ("", qualifier, spec if name is None else ("/", name, arity))
    found = (
        ("", module.name, ("/", each.name, each.arity - hidden))
        for module, each in _predicates(m, qualifier, key, name if type(name) is str else None)
        if _is_current(m, module, each) and each.arity >= hidden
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
        ("", module.name, each.name, general_head(each))
        for module, each in _predicates_of(m, qualifier, head)
    )
    return try_each(m, found, lambda each: m.unify(("", qualifier, name, head), each), then)


@builtin("current_functor(?Name, ?Arity) is nondet")
def current_functor(m: Machine, name: Term, arity: Term) -> Iterable[Indicator]:
    """True if a predicate, or a term in one of your clauses, has this Name and Arity.

    ?- assertz(pet(dog(rex, 3))), current_functor(dog, Arity).
    Arity = 2
    """
    predicates = m.engine.database.own_predicates()
    terms = (each.as_term() for predicate in predicates for each in predicate.clauses)
    compounds = (part for term in terms for part in subterms(term) if type(part) is tuple)
    found = {(part[0], len(part) - 1) for part in compounds}
    return sorted({*found, *(each.key for each in predicates), *m.engine.database.visible()})


@builtin("predicate_property(:Head, ?Property) is nondet")
def predicate_property(m: Machine, head: Term, wanted: Term, *, then: Step) -> Step | None:
    """True if the predicate is `defined`, `visible`, `built_in`, `foreign`, `interpreted`, `iso`,
    `dynamic`, `static`, `multifile`, `discontiguous`, `exported`, `transparent` or `tabled`, or has
    this `number_of_clauses(N)`, `number_of_rules(N)`, `file(File)`, `imported_from(Module)`,
    `implementation_module(Module)` or `meta_predicate(Head)`, if you declared one.

    ?- assertz(pet(rex)), predicate_property(pet(_), number_of_clauses(N)).
    N = 1
    """
    qualifier, head = _split(head)
    if type(wanted) is str and type(qualifier) is str and type(head) is tuple:
        # Meta-interpreters ask this of every goal.
        module = m.engine.database.module(qualifier)
        predicate = module.find((head[0], len(head) - 1))
        test = _PROPERTIES.get(wanted) if predicate.defined else None
        return then if test and test(_Subject(m.engine, module, predicate)) is True else None
    names: Iterable[str] = _PROPERTIES
    if type(wanted) is not Var:
        name = wanted[0] if type(wanted) is tuple else wanted
        names = [name] if name in _PROPERTIES else []
    found = (
        (module.name, head if type(head) is not Var else general_head(each), name, value)
        for module, each in _predicates_of(m, qualifier, head)
        for name in names
        if (value := _PROPERTIES[name](_Subject(m.engine, module, each))) is not False
    )

    def attempt(each: tuple[str, Term, str, Term]) -> bool:
        module, its_head, name, value = each
        return (
            m.unify(wanted, name if value is True else (name, value))
            and m.unify(qualifier, module)
            and (its_head is head or m.unify(head, its_head))
        )

    return try_each(m, found, attempt, then)


def _is_current(m: Machine, module: Module, predicate: Predicate) -> bool:
    database, key = m.engine.database, predicate.key
    if predicate.scope is not database.library:
        return True
    if is_strict(m.engine.flags):
        return False
    # SWI-Prolog loads a library's predicate at its import or first call.
    library = database.source.module_of(key) if database.source.exports(key) else None
    has_it = (key in each or library in each.libraries for each in (module, database.user))
    return is_built_in(key) or any(has_it)


def _split(term: Term, qualifier: Term = "user") -> tuple[Term, Term]:
    """The innermost module, which may be a variable, and what it qualifies."""
    term = deref(term)
    while type(term) is tuple and term[0] == ":" and len(term) == 3:
        qualifier, term = deref(term[1]), deref(term[2])
    return qualifier, term


def _predicates_of(m: Machine, qualifier: Term, head: Term) -> Iterator[tuple[Module, Predicate]]:
    if type(head) is Var:
        return _predicates(m, qualifier, None)
    if not is_callable(head):
        return iter(())
    return _predicates(m, qualifier, (parts(head)[0], len(parts(head)) - 1))


def _predicates(
    m: Machine, qualifier: Term, key: Indicator | None, name: str | None = None
) -> Iterator[tuple[Module, Predicate]]:
    """The defined predicates of a module, or of each if `qualifier` is a variable."""
    database = m.engine.database
    is_any = type(qualifier) is Var
    for module in list(database.modules.values()) if is_any else [database.module(qualifier)]:
        if module is database.library and (is_any or not key):
            continue
        keys = [key] if key else module.keys_named(name) if name else None
        for each in [*module.owned, *module.imports] if keys is None else keys:
            predicate = module.local(each) if is_any else module.find(each)
            if predicate and predicate.defined:
                yield module, predicate


def general_head(predicate: Predicate) -> Term:
    arguments = [fresh() for _ in range(predicate.arity)]
    return (predicate.name, *arguments) if arguments else predicate.name


@dataclass(slots=True)
class _Subject:
    """A predicate as one module sees it."""

    engine: Engine
    module: Module
    predicate: Predicate

    @property
    def is_bundled(self) -> bool:
        return self.predicate.scope is self.engine.database.library

    @property
    def clauses(self) -> list[Clause] | Clauses | None:
        if self.is_bundled:
            return shown_clauses(self.engine, self.module, self.predicate)
        if self.predicate.has_matching_rules:
            return [each for each in self.predicate.clauses if each.as_listed()]
        return self.predicate.clauses

    @property
    def is_built_in(self) -> bool:
        return self.is_bundled and (is_built_in(self.predicate.key) or self.clauses is None)

    @property
    def home(self) -> str:
        if self.is_bundled and not self.is_built_in:
            return self.engine.database.source.module_of(self.predicate.key)
        return self.predicate.scope.name


# Each gives True or False for a property without an argument, and otherwise its value or False.
_PROPERTIES: Final[dict[str, Callable[[_Subject], Term]]] = {
    "interpreted": lambda it: it.clauses is not None,
    "visible": lambda it: True,
    "built_in": lambda it: it.is_built_in,
    "system": lambda it: it.is_built_in,
    "foreign": lambda it: it.clauses is None,
    "exported": lambda it: it.predicate.key in it.module.exports,
    "static": lambda it: not it.predicate.dynamic,
    "dynamic": lambda it: it.predicate.dynamic,
    "multifile": lambda it: it.predicate.multifile,
    "discontiguous": lambda it: it.predicate.discontiguous,
    "ssu": lambda it: it.predicate.has_matching_rules,
    "tabled": lambda it: bool(it.predicate.wrapper),
    "imported_from": lambda it: it.home != it.module.name and it.home,
    "implementation_module": lambda it: it.home,
    "transparent": lambda it: it.predicate.is_transparent or bool(it.predicate.meta_arguments),
    "meta_predicate": lambda it: it.predicate.meta_declaration or False,
    "file": lambda it: it.predicate.source or False,
    "number_of_clauses": lambda it: (found := it.clauses) is not None and len(found),
    "number_of_rules": lambda it: (
        (found := it.clauses) is not None and sum(each.body != "true" for each in found)
    ),
    "iso": lambda it: bool(it.predicate.builtin and it.predicate.builtin.iso),
    "defined": lambda it: True,
}
