"""Loading programs, and the directives that they use."""

from contextlib import suppress
from typing import Annotated, Final, TypeAlias

from bayeslog.prolog.database.declarations import Indicator, builtin
from bayeslog.prolog.library.arguments import Atom, Items, to_atom, to_indicator, to_items
from bayeslog.prolog.library.opening import CODECS
from bayeslog.prolog.library.options import Options
from bayeslog.prolog.library.programs.declarations import Specs, to_specs
from bayeslog.prolog.library.stream_arguments import to_text_input
from bayeslog.prolog.loader.consult import Loader, Request
from bayeslog.prolog.loader.imports import ImportList, import_library
from bayeslog.prolog.loader.paths import file_name
from bayeslog.prolog.loader.search_paths import is_aliased, names_for
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.machine.queries import once
from bayeslog.prolog.terms.errors import Thrown, domain_error, existence_error
from bayeslog.prolog.terms.traverse import copy
from bayeslog.prolog.terms.types import NIL, Term, deref, is_compound, make_list

# Libraries of SWI-Prolog that only add predicates, so that a program which imports one loads the
# same without it. It gets an error if it calls one of those.
_LEFT_OUT_LIBRARIES: Final = """
    base32 base64 clpq clpr clp/clpq clp/clpr crypto dicts editline explain fastrw http/http_client
    http/http_open http/json increval intercept iostream isub lazy_lists md5 memfile modules
    nb_rbtrees operators optparse pcre process prolog_clause prolog_source prolog_trace prolog_wrap
    prolog_xref qsave readline sandbox sgml sha simplex snowball socket streams threadutil unicode
    unix uri url utf8 uuid www_browser yaml zlib
""".split()  # noqa: SIM905


def _to_selection(term: Term) -> ImportList:
    """`all`, a list of what to import, or `except(List)`."""
    if term == "all":
        return ImportList()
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
    return ImportList(is_explicit, keys, operators, new_names)


Imports: TypeAlias = Annotated[ImportList, _to_selection]
_EVERYTHING = ImportList()


@builtin("consult(:Files) is det")
@builtin("reconsult(:Files) is det")
def consult(m: Machine, files: Specs) -> None:
    """Loads a program, data set or table, or a list of them. `.pl` may be left out.

    ?- consult(loandata), example(1, Class, _).
    Class = approve
    """
    for module, file in files:
        _load(m, file, Request(module), "true")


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
        _load(m, file, Request(module, imports), "not_loaded")


@builtin("reexport(:Files) is det")
@builtin("reexport(:File, +Imports) is det")
def reexport(m: Machine, files: Specs, imports: Imports = _EVERYTHING) -> None:
    """As use_module/1,2, and exports what it imports.

    ?- tools:reexport(library(lists), [last/2]), module_property(tools, exports(List)).
    List = [last/2]
    """
    use_module(m, files, imports._replace(passes_on=True))


@builtin("load_files(:Files) is det")
@builtin("load_files(:Files, +Options) is det")
def load_files(m: Machine, files: Specs, option_list: Term = NIL) -> None:
    """As consult/1. The options are if(true), if(changed), if(not_loaded), if(exists),
    imports(List), reexport(Bool), encoding(Name), stream(Stream) to take the text from there, and
    for a table those that say how to read it.

    ?- load_files(loandata, [if(not_loaded)]), example(1, Class, _).
    Class = approve
    """
    options = Options(copy(option_list), "load_files_option")
    condition = options.atom("if", "true", ("true", "changed", "not_loaded", "exists"))
    selection = _to_selection(options.get("imports", "all"))
    selection = selection._replace(passes_on=options.flag("reexport"))
    codec = CODECS.get(options.atom("encoding", "", CODECS))
    for module, file in files:
        request = Request(module, selection, codec, options.values)
        if "stream" in options:
            text, _ = to_text_input(m, options.get("stream")).read_until("")
            m.engine.part(Loader).consult_text(text, file_name(file), request)
        else:
            _load(m, file, request, condition)


def _load(m: Machine, spec: Term, request: Request, condition: str) -> None:
    """`condition` is as in the `if` option of load_files/2."""
    loader, database = m.engine.part(Loader), m.engine.database
    if request.into is database.library:
        request = request._replace(into=database.user)
    if spec == "user":
        loader.consult_user()
    elif library := _bundled_library(m, spec):
        import_library(m.engine, library, request.into, request.selection)
    elif _is_left_out(m, spec) and condition != "exists":
        library = file_name(spec[1])
        loader.warn(f"bayeslog does not have library({library}), so its predicates stay unknown")
    elif condition != "exists" or exists_source(m, spec):
        name = _name_of(m, spec)
        path = loader.find(name).path
        is_current = condition == "changed" and path is not None and not loader.has_changed(path)
        loader.consult(name, request, only_if_new=is_current or condition == "not_loaded")


def _bundled_library(m: Machine, spec: Term) -> str | None:
    if not is_compound(spec, "library", 1):
        return None
    # SWI-Prolog keeps clpfd in the folder clp, and kept dcg/basics as http/dcg_basics.
    name = file_name(spec[1]).removesuffix(".pl").removeprefix("clp/").removeprefix("http/")
    name = name.replace("/", "_")
    return name if m.engine.database.source.has_module(name) else None


def _is_left_out(m: Machine, spec: Term) -> bool:
    is_known = is_compound(spec, "library", 1) and file_name(spec[1]) in _LEFT_OUT_LIBRARIES
    return is_known and not exists_source(m, spec)


def _name_of(m: Machine, spec: Term) -> str:
    """The file name that a term gives, which for an alias is the first that exists."""
    if not is_aliased(spec):
        return file_name(spec)
    for name in names_for(m.engine, spec):
        with suppress(Thrown):
            m.engine.part(Loader).find(name)
            return name
    advice = f"no folder that file_search_path/2 gives for {spec[0]} has it"
    if spec[0] == "library":
        advice = f"bayeslog does not have library({file_name(spec[1])})"
    raise existence_error("source_sink", spec, advice)


@builtin("exists_source(+File) is semidet")
def exists_source(m: Machine, spec: Term) -> bool:
    """True if there is such a file or library to load.

    ?- exists_source(library(lists)), \\+ exists_source(library(pce)).
    Yes
    """
    for name in names_for(m.engine, spec):
        with suppress(Thrown):
            return bool(m.engine.part(Loader).find(name))
    return bool(_bundled_library(m, spec))


@builtin("unload_file(+File) is det")
def unload_file(m: Machine, spec: Term) -> None:
    """Removes the clauses that were loaded from File.

    ?- [loandata], unload_file(loandata), example(_, _, _).
    No
    """
    loader = m.engine.part(Loader)
    is_file = exists_source(m, spec) and not _bundled_library(m, spec)
    if is_file and (path := loader.find(_name_of(m, spec)).path):
        loader.unload(path)


@builtin("include(+File) is det")
def include(m: Machine, file: Term) -> None:
    """As a directive: loads the text of File as if it stood here.

    ?- catch(include(loandata), error(E, _), true).
    E = permission_error(include, source_sink, loandata)
    """
    m.engine.part(Loader).include(_name_of(m, file))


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


@builtin("at_halt(:Goal) is det")
def at_halt(m: Machine, goal: Term) -> None:
    """Runs Goal once as the command `bayeslog` ends.

    ?- at_halt(flush_output).
    Yes
    """
    loader = m.engine.part(Loader)
    loader.halt_goals.insert(len(loader.halt_goals) if loader.active else 0, copy(goal))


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
