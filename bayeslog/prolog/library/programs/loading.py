"""Loading programs, and the directives that they use."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Final, TypeAlias

from bayeslog.prolog.database.bodies import unqualified
from bayeslog.prolog.database.declarations import Indicator, builtin
from bayeslog.prolog.library.arguments import Atom, Items, to_indicator, to_items
from bayeslog.prolog.loader.consult import Loader
from bayeslog.prolog.loader.paths import file_name
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.machine.queries import once
from bayeslog.prolog.terms.errors import (
    domain_error,
    existence_error,
)
from bayeslog.prolog.terms.traverse import copy, operands
from bayeslog.prolog.terms.types import CONS, NIL, Compound, Term, deref, is_compound

# The libraries of SWI-Prolog whose everyday predicates are always there.
_LIBRARIES: Final = """
    aggregate apply apply_macros assoc backcomp between charsio csv ctypes dcg/basics dcg/high_order
    debug dif edinburgh error format gensym heaps listing lists main occurs option ordsets pairs
    random readln readutil solution_sequences sort statistics strings system terms time ugraphs
    when yall
"""


def _one_or_many(term: Term) -> list[Term]:
    """The items of a list or a comma-separated sequence, or the term alone."""
    term = unqualified(term)
    return to_items(term) if term == NIL or is_compound(term, CONS, 2) else operands(term, ",")


def _to_indicators(term: Term) -> list[Indicator]:
    return [to_indicator(each) for item in _one_or_many(term) for each in _one_or_many(item)]


Files: TypeAlias = Annotated[list[Term], _one_or_many]
Indicators: TypeAlias = Annotated[list[Indicator], _to_indicators]


@builtin("consult(+Files) is det")
@builtin("reconsult(+Files) is det")
def consult(m: Machine, files: Files) -> None:
    """Loads a program, data set or table, or a list of them. `.pl` may be left out.

    ?- consult(loandata), example(1, Class, _).
    Class = approve
    """
    for file in files:
        _load(m, file, only_if_new=False)


@builtin("[|](+File, +Files) is det")
def consult_list(m: Machine, file: Term, files: Items) -> None:
    """`[File, ...]` is short for consult/1. `[user]` reads clauses from the keyboard.

    ?- [animals], example(5, Class, _).
    Class = fish
    """
    consult(m, [file, *files])


@builtin("ensure_loaded(+Files) is det")
@builtin("use_module(+Files) is det")
@builtin("use_module(+File, +Imports) is det")
def ensure_loaded(m: Machine, files: Files, imports: Term = NIL) -> None:
    """Loads each file unless it is loaded already. The everyday libraries always are.

    ?- use_module(library(lists)).
    Yes
    """
    for file in files:
        _load(m, file, only_if_new=True)


def _load(m: Machine, spec: Term, only_if_new: bool) -> None:
    if spec == "user":
        m.engine.part(Loader).consult_user()
    elif not is_compound(spec, "library", 1):
        m.engine.part(Loader).consult(file_name(spec), only_if_new)
    elif (name := file_name(spec[1])) not in _LIBRARIES.split():
        raise existence_error("source_sink", spec, f"bayeslog does not have library({name})")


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
    m.engine.notice(goal)
    if when == "main":
        loader.main_goal = copy(goal)
    else:
        loader.active[-1].after_load.append((copy(goal), loader.active[-1].place))
    return True


@builtin("dynamic(+PredicateIndicators) is det", iso=True)
def dynamic(m: Machine, keys: Indicators) -> None:
    """Lets assert and retract change these predicates, which fail while they have no clauses.

    ?- dynamic(seen/1), seen(_).
    No
    """
    database, loader = m.engine.database, m.engine.part(Loader)
    for key in keys:
        database.make_dynamic(database.own(key))
        if loader.active:
            loader.active[-1].definitions.declare_dynamic(key)


@builtin("discontiguous(+PredicateIndicators) is det", iso=True)
def discontiguous(m: Machine, keys: Indicators) -> None:
    """Lets the clauses of these predicates stand apart in their file.

    ?- discontiguous(rule/2).
    Yes
    """
    for key in keys:
        predicate = m.engine.database.own(key)
        predicate.defined = predicate.discontiguous = True


@builtin("multifile(+PredicateIndicators) is det", iso=True)
def multifile(m: Machine, keys: Indicators) -> None:
    """Lets several files add clauses to these predicates.

    ?- multifile(rule/2).
    Yes
    """
    for key in keys:
        predicate = m.engine.database.own(key)
        predicate.defined = predicate.multifile = True


@builtin("module(+Name, +Exports) is det")
def module(m: Machine, name: Atom, exports: Items) -> None:
    """As a directive: accepted, with its exported operators. All modules share one namespace.

    ?- module(shapes, [area/2]).
    Yes
    """
    for export in exports:
        if is_compound(export, "op", 3):
            once(m, export)


@builtin("mode(+Declarations) is det")
@builtin("meta_predicate(+Declarations) is det")
@builtin("module_transparent(+Declarations) is det")
@builtin("public(+Declarations) is det")
@builtin("encoding(+Encoding) is det")
def needless_declaration(m: Machine, declarations: Term) -> None:
    """As a directive: accepted, and not needed here.

    ?- mode(append(+, +, -)).
    Yes
    """


@builtin("table(+PredicateIndicators) is det")
def table(m: Machine, declarations: Term) -> None:
    """An error: bayeslog has no tabling.

    ?- catch(table(path/2), error(E, _), true).
    E = existence_error(source_sink, library(tabling))
    """
    advice = "bayeslog does not have tabling; keep a list of visited states, or assert the results"
    raise existence_error("source_sink", ("library", "tabling"), advice)


@builtin("style_check(+Setting) is det")
def style_check(m: Machine, settings: Files) -> None:
    """As a directive: `-singleton` and `-discontiguous` silence those warnings in this file.

    ?- style_check(-singleton).
    Yes
    """
    for setting in settings:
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
        yield from (("source", loading.source), ("file", loading.file), ("module", "user"))
        yield "directory", str(Path(loading.file).parent)
