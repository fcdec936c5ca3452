"""Modules: declaring them, and asking about them."""

from collections.abc import Iterator

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.database.modules import Import, Module
from bayeslog.prolog.library.arguments import Atom, Items, to_head, to_indicator
from bayeslog.prolog.library.programs.declarations import Specs
from bayeslog.prolog.loader.consult import Loader
from bayeslog.prolog.loader.imports import ImportList, import_from
from bayeslog.prolog.loader.source_module import Prompt, SourceModule, operator_definitions
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.terms.errors import cyclic_term_error, domain_error
from bayeslog.prolog.terms.traverse import is_cyclic
from bayeslog.prolog.terms.types import (
    Compound,
    Term,
    Var,
    deref,
    indicator,
    is_compound,
    make_list,
)

_MODES = ("+", "-", "?", "*", "@", "++", "--")


@builtin("module(+Name, +Exports) is det")
def declare_module(m: Machine, name: Atom, exports: Items) -> None:
    """As the first directive of a file: keeps its predicates and operators to itself, but for the
    `Name/Arity`, `Name//Arity` and `op(Priority, Kind, Name)` in Exports.

    ?- module(shapes, [area/2]), module_property(shapes, exports(List)).
    List = [area/2]
    """
    module = m.engine.part(Loader).declare_module(name)
    for each in exports:
        _export(m, module, each)


@builtin("module(+Name) is det")
def switch_module(m: Machine, name: Atom) -> None:
    """Has the queries at the prompt run in this module, as if each began with `Name:`.

    ?- module(user).
    Yes
    """
    m.engine.part(Prompt).module = name


@builtin("export(:PredicateIndicators) is det")
def export(m: Machine, specs: Specs) -> None:
    """Adds to what the module exports.

    ?- export(shapes:area/2), module_property(shapes, exports(List)).
    List = [area/2]
    """
    for module, spec in specs:
        _export(m, module, spec)


def _export(m: Machine, module: Module, spec: Term) -> None:
    database = m.engine.database
    if is_compound(spec, "op", 3):
        for definition in operator_definitions(spec[1], spec[2], database.strip(spec[3])[1]):
            m.engine.part(SourceModule).define_operator(module, definition)
            module.exported_operators.append(definition)
    elif (key := to_indicator(spec)) not in module.exports:
        module.exports.append(key)
        if key in database.data_predicates and module is not database.user:
            module.imports[key] = Import(database.user, is_explicit=False)


@builtin("import(:PredicateIndicator) is det")
def import_predicate(m: Machine, spec: Term) -> None:
    """`import(Module:Name/Arity)` lets this module call that predicate as if it were its own.

    ?- assertz(shapes:sides(4)), export(shapes:sides/1), import(shapes:sides/1), sides(N).
    N = 4
    """
    loader = m.engine.part(Loader)
    source, spec = m.engine.database.strip(spec)
    import_from(
        m.engine, source, loader.module, ImportList(True, [to_indicator(spec)]), loader.warn
    )


@builtin("meta_predicate(:Heads) is det")
def meta_predicate(m: Machine, specs: Specs) -> None:
    """Says which arguments are goals of the caller's module: those marked with the number of
    arguments that will be added to them, or with `:`, `^` or `//`. They arrive as `Module:Goal`.

    ?- meta_predicate(tools:show(0)), assertz(tools:(show(_Goal) :- print(_Goal))), tools:show(go).
    tools:go
    """
    database = m.engine.database
    for module, spec in specs:
        name, *marks = map(deref, to_head(spec))
        predicate = m.engine.part(Loader).own((name, len(marks)), module)
        predicate.meta_arguments = tuple(at for at, mark in enumerate(marks, 1) if _is_goal(mark))
        predicate.meta_declaration = (name, *marks)
        database.look_up_again(predicate.key)


def _is_goal(mark: Term) -> bool:
    if (type(mark) is int and 0 <= mark <= 9) or (type(mark) is str and mark in (":", "^", "//")):
        return True
    if type(mark) is str and mark in _MODES:
        return False
    raise domain_error("meta_argument_specifier", mark)


@builtin("strip_module(:Term, ?Module, ?Plain) is det")
def strip_module(m: Machine, term: Term, module: Term, plain: Term) -> bool:
    """Splits `Module:Plain`. A term without a module belongs to the one that this is called from.

    ?- strip_module(shapes:area(2), Module, Plain).
    Module = shapes
    Plain = area(2)
    """
    name = "user"
    if is_compound(term, ":", 2) and is_compound(deref(term[2]), ":", 2) and is_cyclic(term):
        raise cyclic_term_error()
    while is_compound(term, ":", 2) and type(deref(term[1])) is str:
        name, term = deref(term[1]), deref(term[2])
    return m.unify(module, name) and m.unify(plain, term)


@builtin("context_module(:Module) is det")
def context_module(m: Machine, module: Term) -> bool:
    """Module is the one that this is called from.

    ?- context_module(Here), shapes:context_module(There).
    Here = user
    There = shapes
    """
    caller, name = m.engine.database.strip(module)
    return m.unify(name, caller.name)


@builtin("current_module(?Module) is nondet")
def current_module(m: Machine, name: Term) -> list[Compound]:
    """True if there is such a module.

    ?- assertz(shapes:sides(4)), current_module(shapes).
    Yes
    """
    return [(each,) for each in m.engine.database.modules]


@builtin("module_property(?Module, ?Property) is nondet")
def module_property(m: Machine, name: Term, wanted: Term) -> Iterator[Compound]:
    """True if Module has this `exports(List)`, `exported_operators(List)`, `file(File)` or
    `class(Class)`.

    ?- module_property(user, class(Class)).
    Class = user
    """
    database = m.engine.database
    for module in [
        each for each in database.modules.values() if type(name) is Var or each.name == name
    ]:
        kind = "system" if module is database.library else "library"
        yield module.name, ("class", kind if database.is_bundled(module) else "user")
        if module.source:
            yield module.name, ("file", module.source)
        yield module.name, ("exports", make_list([indicator(*key) for key in module.exports]))
        if operators := [("op", *each) for each in module.exported_operators]:
            yield module.name, ("exported_operators", make_list(operators))
