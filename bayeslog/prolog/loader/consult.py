"""Loads files into a session, and remembers which."""

from collections.abc import Callable
from functools import cache, partial
from itertools import count
from pathlib import Path, PureWindowsPath

from bayeslog.files import InputError, read_text
from bayeslog.prolog.loader.loading import Loading, shown_path
from bayeslog.prolog.loader.paths import Found, find_source
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.limits import collector_paused
from bayeslog.prolog.syntax.tokens import lexemes
from bayeslog.prolog.terms.errors import error, permission_error
from bayeslog.prolog.terms.types import Term

_DEEPEST_NESTING = 40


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
        # The goal of `:- initialization(Goal, main)`.
        self.main_goal: Term = None
        self._included: list[Path] = []
        self._user_sources = (f"user#{number}" for number in count(1))

    def consult(self, name: str, only_if_new: bool = False) -> None:
        hooks = self._engine.hooks
        path, is_stand_in = self._find(name)
        if path is None:
            reason = hooks.built_in_programs[PureWindowsPath(name).stem]
            self._engine.note(f"{name}: {reason}, so nothing to load")
            return
        if not (only_if_new and path in self.loaded) and not self._is_loading(path):
            if is_stand_in:
                where = (
                    f"the bundled {path.name}"
                    if path.parent in hooks.bundled_folders
                    else shown_path(str(path))
                )
                self._engine.note(f"{name}: loading {where}")
            self._load_file(path)
        for loading in self.active:
            loading.definitions.build_on(str(path))

    def consult_text(self, text: str, source: str) -> None:
        """Load a program that has no file. It replaces any earlier one of the same `source`."""
        self._engine.hooks.before_consulting(source, text)
        self._load(source, lambda loading: loading.read(text, source))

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

        self._load(source, fill)

    def include(self, name: str) -> None:
        if (path := self._find(name).path) is None:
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

    def reload_changed(self) -> None:
        changed = [
            path
            for path, time in self.loaded.items()
            if path.exists() and path.stat().st_mtime_ns != time
        ]
        for path in changed:
            self._engine.note(f"reloading {shown_path(str(path))}")
            self._load_file(path)

    def _load_file(self, path: Path) -> None:
        changed_at = path.stat().st_mtime_ns
        text = cache(partial(_text_of, path))
        if (facts := self._engine.hooks.facts_in(path, text)) is None:
            self.consult_text(text(), str(path))
        else:
            self._load(str(path), lambda loading: loading.add_facts(facts))
        self.loaded[path] = changed_at

    def _load(self, source: str, fill: Callable[[Loading], None]) -> None:
        if len(self.active) > _DEEPEST_NESTING:
            raise permission_error("load", "source_sink", source, "loads are nested too deeply")
        loading = Loading(self._engine, source)
        self.active.append(loading)
        try:
            with collector_paused():
                fill(loading)
        except KeyboardInterrupt:
            self._engine.note(f"{shown_path(source)} was stopped part way, so load it again")
            raise
        finally:
            self.active.pop()
            self.errors += loading.errors
        reported = len(loading.errors)
        loading.finish()
        self.errors += loading.errors[reported:]

    def _find(self, name: str) -> Found:
        folders = [Path(self.active[-1].file).parent] if self.active else []
        folders += [self.script_folder] if self.script_folder else []
        return find_source(name, folders, self._engine.hooks)

    def _is_loading(self, path: Path) -> bool:
        return any(loading.source == str(path) for loading in self.active)


def _text_of(path: Path) -> str:
    try:
        return read_text(path)
    except OSError as failure:
        raise permission_error("open", "source_sink", str(path), failure.strerror) from failure
    except InputError as failure:
        raise error("unusable_data", str(failure)) from failure
