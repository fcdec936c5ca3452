"""Gives one module the predicates and operators that another exports."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.database.database import Database
from bayeslog.prolog.database.declarations import Indicator
from bayeslog.prolog.database.modules import Import, Module
from bayeslog.prolog.database.predicate import Predicate
from bayeslog.prolog.loader.source_module import SourceModule
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.syntax.quoting import indicator_text
from bayeslog.prolog.terms.errors import Thrown, permission_error
from bayeslog.prolog.terms.types import Term, fresh
from bayeslog.prolog.terms.unify import can_unify


class ImportList(NamedTuple):
    """An import list. With nothing in it, this stands for all that is exported."""

    # Whether the list names what to take, rather than what to leave.
    is_explicit: bool = False
    keys: Sequence[Indicator] = ()
    # `op(Priority, Kind, Name)`, which may have variables.
    operators: Sequence[Term] = ()
    new_names: Mapping[Indicator, str] = {}
    # Whether the importer exports them in turn.
    passes_on: bool = False


def import_from(
    engine: Engine, source: Module, into: Module, selection: ImportList, warn: Callable[[str], None]
) -> None:
    """Import all that can be, and then raise the error for the first name that clashes."""
    if source is into:
        return
    for definition in source.exported_operators:
        is_listed = any(can_unify(each, ("op", *definition)) for each in selection.operators)
        if is_listed == selection.is_explicit:
            engine.part(SourceModule).define_operator(into, definition)
            into.exported_operators += [definition] * selection.passes_on

    for key, name in selection.new_names.items():
        _define_alias(engine, source, key, into, name)
    left_out = {*selection.keys, *selection.new_names}
    others = [each for each in source.exports if each not in left_out]
    keys = selection.keys if selection.is_explicit else others
    if selection.passes_on:
        into.exports += [*keys, *((name, key[1]) for key, name in selection.new_names.items())]
    if engine.database.is_bundled(source):
        return
    clashes = [
        _import(engine, key, Import(source, selection.is_explicit), into, warn) for key in keys
    ]
    if clash := next(filter(None, clashes), None):
        raise clash


def import_library(engine: Engine, name: str, into: Module, selection: ImportList) -> None:
    """Most of the library is seen everywhere already. This adds operators, aliases and the rest."""
    database = engine.database
    # Not the session's module of that name, which may be one of the user's.
    library = Module("system", into.link, database.library)
    library.exported_operators = database.source.operators_of(name)
    meant = {key: into.find(key) for key in into}
    into.libraries.add(name)
    into.library_imports.append(partial(_taken_from_library, database, name, selection))
    changed = {key for key, predicate in meant.items() if into.find(key) is not predicate}
    if name not in database.library.libraries:
        database.library.libraries.add(name)
        known = {key for module in database.modules.values() for key in module}
        changed |= {key for key in known if name in database.source.imports_for(key)}
    for key in changed:
        database.look_up_again(key)
    import_from(engine, library, into, selection, engine.warn)


def _taken_from_library(
    database: Database, name: str, selection: ImportList, key: Indicator
) -> Predicate | None:
    source = database.source
    if (key in selection.keys) != selection.is_explicit or not source.exports(key):
        return None
    is_taken = selection.is_explicit or name in (source.module_of(key), *source.imports_for(key))
    return database.library[key] if is_taken else None


def _import(
    engine: Engine, key: Indicator, wanted: Import, into: Module, warn: Callable[[str], None]
) -> Thrown | None:
    source, name = wanted.module, indicator_text(*key)
    if key not in source.exports:
        warn(f"{source.name} does not export {name}; it is imported all the same")
    present = into.local(key)
    if present is source.find(key):
        return None
    if present and present.defined:
        if key in into.imports:
            advice = f"{name} is already imported from {present.scope.name}; leave one out, as in"
            advice += f" use_module(File, except([{name}]))"
        elif wanted.is_explicit:
            advice = f"{into.name} has its own {name}"
        else:
            warn(f"{name} of {into.name} hides the one that {source.name} exports")
            return None
        return permission_error(
            "import", "procedure", source.placeholder(key).full_indicator, advice
        )
    into.owned.pop(key, None)
    into.imports[key] = wanted
    engine.database.look_up_again(key)
    return None


def _define_alias(engine: Engine, source: Module, key: Indicator, into: Module, name: str) -> None:
    """Give the importer a predicate of the new name, whose one clause calls the old."""
    database, args = engine.database, [fresh() for _ in range(key[1])]
    alias = database.own((name, key[1]), into)
    body = (":", source.name, (key[0], *args) if args else key[0])
    alias.clauses.replace([Clause((name, *args), body, ground=False)])
    alias.defined, alias.meta_arguments = True, source.find(key).meta_arguments
    database.changed(alias)
    database.look_up_again(alias.key)
