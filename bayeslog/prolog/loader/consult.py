"""Loads files into a session, and remembers which."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from itertools import count
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from bayeslog.files import InputError, read_text
from bayeslog.prolog.database.declarations import Indicator
from bayeslog.prolog.database.modules import Module
from bayeslog.prolog.database.predicate import Predicate
from bayeslog.prolog.loader.definitions import Definitions
from bayeslog.prolog.loader.imports import ImportList, import_from
from bayeslog.prolog.loader.loading import Loading, shown_path
from bayeslog.prolog.loader.paths import Found, find_source
from bayeslog.prolog.loader.source_module import SourceModule
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.limits import collector_paused
from bayeslog.prolog.machine.machine import Halt
from bayeslog.prolog.syntax.tokens import lexemes
from bayeslog.prolog.terms.errors import Thrown, error, permission_error
from bayeslog.prolog.terms.types import Term

_DEEPEST_NESTING = 40


class Request(NamedTuple):
    """How a file is to be loaded."""

    into: Module
    # What to import, if it is a module.
    selection: ImportList = ImportList()
    # The name of a Python codec. Without one, the encoding is recognised.
    codec: str | None = None
    # For a file that is not Prolog text.
    options: Mapping[str, Term] = {}


class Loader:
    """Get a session's with `engine.part(Loader)`."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self.active: list[Loading] = []
        # The folder of the transcript that is running, where its files are looked for first.
        self.script_folder: Path | None = None
        # The message and ball of each error in any load so far.
        self.errors: list[tuple[str, Term]] = []
        # Each file loaded, with the time at which it had last been changed.
        self.loaded: dict[Path, int] = {}
        # The sources that halt has kept from being read to their end.
        self.unfinished: list[str] = []
        # Files that are not loaded again, whoever asks.
        self.pinned: set[Path] = set()
        # Called whenever a source has been read to its end.
        self.after_loading: list[Callable[[], None]] = []
        # The goal of `:- initialization(Goal, main)`.
        self.main_goal: Term = None
        # The goals of at_halt/1, in the order in which they are to run.
        self.halt_goals: list[Term] = []
        # The module that last asked for each file, and what it imported.
        self._requests: dict[Path, Request] = {}
        self._current = engine.part(SourceModule)
        self._included: list[Path] = []
        self._user_sources = (f"user#{number}" for number in count(1))

    @property
    def module(self) -> Module:
        """The module that clauses are being loaded into."""
        return self._current.module

    def enter(self, module: Module) -> None:
        """Load the rest of the source into this module."""
        self._current.enter(module)

    def warn(self, text: str) -> None:
        """Warn about the clause that is being loaded, if there is one."""
        (self.active[-1] if self.active else self._engine).warn(text)

    def own(self, key: Indicator, module: Module) -> Predicate:
        """The predicate that a declaration in this module is about."""
        if self.active:
            return self.active[-1].definitions.own(key, module)
        return self._engine.database.own(key, module)

    def declare_module(self, name: str) -> Module:
        """Make the source that is being loaded this module, with no exports as yet."""
        database = self._engine.database
        module = database.module(name)
        if not self.active or name in ("user", "system"):
            return module
        loading = self.active[-1]
        if module.source not in (None, loading.source) and Path(module.source) in self.loaded:
            advice = f"{shown_path(module.source)} has that name too; give one of them another"
            raise permission_error("redefine", "module", name, advice)
        module.source, module.parent = loading.source, database.user
        module.exports, module.operators, module.exported_operators = [], [], []
        loading.become(module)
        for key in (*module.keys(),):
            database.look_up_again(key)
        return module

    def consult(self, name: str, request: Request | None = None, only_if_new: bool = False) -> None:
        """Load a file into a module or `user`. If the file is a module, import from it instead."""
        request = request or Request(self._engine.database.user)
        hooks = self._engine.hooks
        path, is_stand_in = self.find(name)
        if path is None:
            reason = hooks.built_in_programs[PureWindowsPath(name).stem]
            self._engine.note(f"{name}: {reason}, so nothing to load")
            return
        if (only_if_new and path in self.loaded) or path in self.pinned or self._is_loading(path):
            self._share(path, request)
        else:
            if is_stand_in and path.parent in hooks.bundled_folders:
                self._engine.note(f"{name}: loading the bundled {path.name}")
                request = request._replace(codec=request.codec or "utf-8")
            elif is_stand_in:
                self._engine.note(f"{name}: loading {shown_path(str(path))}")
            self._load_file(path, request)
        for loading in self.active:
            loading.definitions.build_on(str(path))

    def consult_text(self, text: str, source: str, request: Request | None = None) -> None:
        """Load a program that has no file. It replaces any earlier one of the same `source`."""
        self._load_text(text, source, request or Request(self._engine.database.user))

    def consult_user(self) -> None:
        """Take clauses from standard input. Each time is a source of its own, so others stay."""
        keyboard, source = self._engine.streams.user_input, next(self._user_sources)
        if keyboard.is_terminal:
            self._engine.note("type your clauses, and then Ctrl-D or end_of_file.")

        def fill(loading: Loading) -> None:
            while text := keyboard.read_clause_text():
                if [token.text for token in lexemes(text)] == ["end_of_file", "."]:
                    return
                loading.read(text.lstrip(), source)

        self._load(source, Request(self._engine.database.user), fill)

    def include(self, name: str) -> None:
        if (path := self.find(name).path) is None:
            return
        if not self.active:
            raise permission_error(
                "include", "source_sink", name, "use it as a directive in a file"
            )
        if path in self._included or self._is_loading(path):
            raise permission_error("include", "source_sink", name, "it would include itself")
        self._included.append(path)
        try:
            self.active[-1].read(_text_of(path), str(path))
        finally:
            self._included.pop()

    def has_changed(self, path: Path) -> bool:
        """Whether a file is not loaded as it now is."""
        return path.exists() and path.stat().st_mtime_ns != self.loaded.get(path)

    def unload(self, path: Path) -> None:
        """Take back the clauses that a file gave."""
        if self.loaded.pop(path, None):
            Definitions(self._engine, str(path), self.warn)

    def reload_changed(self) -> None:
        for path in list(filter(self.has_changed, self.loaded)):
            self._engine.note(f"reloading {shown_path(str(path))}")
            self._load_file(path, self._requests[path])

    def _share(self, path: Path, request: Request) -> None:
        """Give a module the use of a file that is already loaded, or is being."""
        modules = self._engine.database.modules.values()
        if module := next((each for each in modules if each.source == str(path)), None):
            self._import(module, request)
        elif not request.into.inherits_from(host := self._requests.get(path, request).into):
            advice = f"it is loaded into the module {host.name} already; make it a module itself"
            raise permission_error("load", "source_sink", shown_path(str(path)), advice)

    def _import(self, module: Module, request: Request) -> None:
        import_from(self._engine, module, request.into, request.selection, self.warn)

    def _load_file(self, path: Path, request: Request) -> None:
        self._requests[path] = request
        text = cache(partial(_text_of, path, request.codec))
        # Noted first, as its initialization goals may ask for it again.
        earlier, self.loaded[path] = self.loaded.get(path), path.stat().st_mtime_ns
        try:
            if (facts := self._engine.hooks.facts_in(path, text, request.options)) is None:
                self._load_text(text(), str(path), request)
            else:
                self._load(str(path), request, lambda loading: loading.add_facts(facts))
        except BaseException:
            if earlier is None:
                self.loaded.pop(path, None)
            else:
                self.loaded[path] = earlier
            raise

    def _load_text(self, text: str, source: str, request: Request) -> None:
        self._engine.hooks.before_consulting(source, text)
        self._load(source, request, lambda loading: loading.read(text, source))

    def _load(self, source: str, request: Request, fill: Callable[[Loading], None]) -> None:
        if len(self.active) > _DEEPEST_NESTING:
            raise permission_error("load", "source_sink", source, "loads are nested too deeply")
        loading, outer = Loading(self._engine, source), self.module
        self.active.append(loading)
        try:
            self.enter(request.into)
            with collector_paused():
                fill(loading)
                loading.reach_end()
        except Halt:
            self.unfinished.append(source)
            raise
        except KeyboardInterrupt:
            self._engine.note(f"{shown_path(source)} was stopped part way, so load it again")
            raise
        finally:
            self.active.pop()
            loading.definitions.settle()
            loading.restore_flags()
            self.enter(outer)
            self.errors += loading.errors
        for action in self.after_loading:
            action()
        reported = len(loading.errors)
        if loading.declared:
            try:
                self._import(loading.declared, request)
            except Thrown as clash:
                loading.report(self.active[-1].place if self.active else shown_path(source), clash)
        loading.finish()
        self.errors += loading.errors[reported:]

    def find(self, name: str) -> Found:
        folders = [Path(self.active[-1].file).parent] if self.active else []
        folders += [self.script_folder] if self.script_folder else []
        return find_source(name, folders, self._engine)

    def _is_loading(self, path: Path) -> bool:
        return any(loading.source == str(path) for loading in self.active)


def _text_of(path: Path, codec: str | None = None) -> str:
    try:
        return read_text(path, codec)
    except OSError as failure:
        raise permission_error("open", "source_sink", str(path), failure.strerror) from failure
    except InputError as failure:
        raise error("unusable_data", str(failure)) from failure
