"""Loading programs, and the directives that they use."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, TypeAlias

from bayeslog.prolog.database.declarations import Indicator, builtin
from bayeslog.prolog.database.modules import Module
from bayeslog.prolog.library.arguments import Atom, Items, to_atom, to_indicator, to_items
from bayeslog.prolog.library.programs.declarations import Specs, to_specs
from bayeslog.prolog.loader.consult import Loader
from bayeslog.prolog.loader.imports import Selection, import_from
from bayeslog.prolog.loader.paths import file_name
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.machine.queries import once
from bayeslog.prolog.terms.errors import domain_error, existence_error
from bayeslog.prolog.terms.traverse import copy
from bayeslog.prolog.terms.types import Compound, Term, deref, is_compound, make_list


def _to_selection(term: Term) -> Selection:
    """`all`, a list of what to import, or `except(List)`."""
    if term == "all":
        return Selection()
    is_explicit = not is_compound(term, "except", 1)
    keys: list[Indicator] = []
    operators, new_names = [], {}
    for item in to_items(term if is_explicit else term[1]):
        if is_compound(item, "op", 3):
            operators.append(item)
        elif is_compound(item, "as", 2):
            new_names[to_indicator(item[1])] = to_atom(deref(item[2]))
        else:
            keys.append(to_indicator(item))
    return Selection(is_explicit, keys, operators, new_names)


Imports: TypeAlias = Annotated[Selection, _to_selection]
_EVERYTHING = Selection()


@builtin("consult(:Files) is det")
@builtin("reconsult(:Files) is det")
def consult(m: Machine, files: Specs) -> None:
    """Loads a program, data set or table, or a list of them. `.pl` may be left out.

    ?- consult(loandata), example(1, Class, _).
    Class = approve
    """
    for module, file in files:
        _load(m, file, module, _EVERYTHING, only_if_new=False)


@builtin("[|](:File, +Files) is det")
def consult_list(m: Machine, file: Term, files: Items) -> None:
    """`[File, ...]` is short for consult/1. `[user]` reads clauses from the keyboard.

    ?- [animals], example(5, Class, _).
    Class = fish
    """
    module, file = m.engine.database.strip(file)
    consult(m, to_specs(m, (":", module.name, make_list([file, *files]))))


@builtin("ensure_loaded(:Files) is det")
@builtin("use_module(:Files) is det")
@builtin("use_module(:File, +Imports) is det")
@builtin("autoload(:File) is det")
@builtin("autoload(:File, +Imports) is det")
def use_module(m: Machine, files: Specs, imports: Imports = _EVERYTHING) -> None:
    """Loads each file unless it is loaded already, and imports what a module exports. Imports is
    a list of `Name/Arity`, `Name/Arity as NewName` and `op(P, K, Name)`, or `except(List)`.

    ?- use_module(library(lists), [last/2 as final]), final([a, b], X).
    X = b
    """
    for module, file in files:
        _load(m, file, module, imports, only_if_new=True)


@builtin("reexport(:Files) is det")
@builtin("reexport(:File, +Imports) is det")
def reexport(m: Machine, files: Specs, imports: Imports = _EVERYTHING) -> None:
    """As use_module/1,2, and exports what it imports.

    ?- tools:reexport(library(lists), [last/2]), module_property(tools, exports(List)).
    List = [last/2]
    """
    use_module(m, files, imports._replace(passes_on=True))


def _load(m: Machine, spec: Term, into: Module, selection: Selection, only_if_new: bool) -> None:
    loader, database = m.engine.part(Loader), m.engine.database
    if into is database.library:
        into = database.user
    if spec == "user":
        loader.consult_user()
    elif not is_compound(spec, "library", 1):
        loader.consult(file_name(spec), into, only_if_new, selection)
    elif database.source.has_module(name := file_name(spec[1]).replace("/", "_")):
        # Not the session's module of that name, which may be one of the user's.
        bundled = Module("system", into.link, database.library)
        bundled.exported_operators = database.source.operators_of(name)
        import_from(m.engine, bundled, into, selection, loader.warn)
    else:
        advice = f"bayeslog does not have library({file_name(spec[1])})"
        raise existence_error("source_sink", spec, advice)


@builtin("include(+File) is det")
def include(m: Machine, file: Term) -> None:
    """As a directive: loads the text of File as if it stood here.

    ?- catch(include(loandata), error(E, _), true).
    E = permission_error(include, source_sink, loandata)
    """
    m.engine.part(Loader).include(file_name(file))


@builtin("make is det")
def make(m: Machine) -> None:
    """Loads again every file that has changed since it was loaded.

    ?- make.
    Yes
    """
    m.engine.part(Loader).reload_changed()


@builtin("initialization(:Goal) is det", iso=True)
@builtin("initialization(:Goal, +When) is det")
def initialization(m: Machine, goal: Term, when: Atom = "after_load") -> bool:
    """As a directive: runs Goal once the file is loaded. When can be `now`, or `main` to run Goal
    as the whole program and then halt.

    ?- initialization(writeln(ready), now).
    ready
    """
    loader = m.engine.part(Loader)
    if when not in ("now", "after_load", "main", "program"):
        raise domain_error("initialization_type", when)
    if when == "now" or not loader.active:
        return once(m, goal)
    if when == "main":
        loader.main_goal = copy(goal)
    else:
        loader.active[-1].after_load.append((copy(goal), loader.active[-1].place))
    return True


@builtin("style_check(+Setting) is det")
def style_check(m: Machine, settings: Specs) -> None:
    """As a directive: `-singleton` and `-discontiguous` silence those warnings in this file.

    ?- style_check(-singleton).
    Yes
    """
    for _, setting in settings:
        if not is_compound(setting, "-", 1) and not is_compound(setting, "+", 1):
            raise domain_error("style_name", setting)
        for loading in m.engine.part(Loader).active[-1:]:
            if deref(setting[1]) == "singleton":
                loading.checks_singletons = setting[0] == "+"
            elif deref(setting[1]) == "discontiguous":
                loading.definitions.checks_order = setting[0] == "+"


@builtin("source_file(?File) is nondet")
def source_file(m: Machine, file: Term) -> list[Compound]:
    """True if File has been loaded.

    ?- [loandata], source_file(_).
    Yes
    """
    return [(str(path),) for path in m.engine.part(Loader).loaded]


@builtin("prolog_load_context(?Key, ?Value) is nondet")
def prolog_load_context(m: Machine, key: Term, value: Term) -> Iterator[Compound]:
    """In a directive: the `source`, `file`, `directory` or `module` that is being loaded.

    ?- prolog_load_context(file, _).
    No
    """
    for loading in m.engine.part(Loader).active[-1:]:
        yield from (("source", loading.source), ("file", loading.file))
        yield "module", m.engine.part(Loader).module.name
        yield "directory", str(Path(loading.file).parent)
