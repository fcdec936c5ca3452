"""Loads files into a session, and remembers which."""

import re
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path

from bayeslog.data.formats.suffixes import is_table_file, is_table_text
from bayeslog.files import InputError, read_text
from bayeslog.prolog.loader.loading import Loading, shown_path
from bayeslog.prolog.loader.paths import BUNDLED, LAB_PROGRAM, find_source
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.limits import collector_paused
from bayeslog.prolog.syntax.tokens import lexemes
from bayeslog.prolog.terms.errors import error, permission_error
from bayeslog.prolog.terms.types import Term

_DEEPEST_NESTING = 40
_DECLARATION = re.compile(r"%table: *attribute\(.*")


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
        # By source, a function that tells whether each attribute is numeric, where the source says.
        self.column_kinds: dict[str, Callable[[], dict[str, bool]]] = {}
        self._included: list[Path] = []
        self._user_sources = (f"user#{number}" for number in count(1))

    def consult(self, name: str, only_if_new: bool = False) -> None:
        path, is_stand_in = find_source(name, self._folders())
        if path == LAB_PROGRAM:
            self._engine.note(
                f"{name}: the Naive Bayes predicates are built in, so nothing to load"
            )
        elif not (only_if_new and path in self.loaded) and not self._is_loading(path):
            if is_stand_in:
                where = (
                    f"the bundled {path.name}" if path.parent == BUNDLED else shown_path(str(path))
                )
                self._engine.note(f"{name}: loading {where}")
            self._load_file(path)
        for loading in self.active:
            loading.definitions.build_on(str(path))

    def consult_text(self, text: str, source: str) -> None:
        """Load a program that has no file. It replaces any earlier one of the same `source`."""
        self.column_kinds[source] = partial(_declared_kinds, _DECLARATION.findall(text), source)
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
        path = find_source(name, self._folders()).path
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
        if is_table_file(path) or is_table_text(path, text := _text_of(path)):
            self._load_table(path)
        else:
            self.consult_text(text, str(path))
        self.loaded[path] = changed_at

    def _load_table(self, path: Path) -> None:
        from bayeslog.data.table import Numeric
        from bayeslog.lab.facts import example_terms
        from bayeslog.lab.load import load_dataset

        try:
            dataset = load_dataset(shown_path(str(path)))
        except InputError as failure:
            advice = f"{failure} (options are for `bayeslog convert`, which makes a file of facts)"
            raise error(
                "unusable_data", advice if " --" in str(failure) else str(failure)
            ) from failure
        self._engine.note(f"{dataset.name}: {', '.join(dataset.notes)}")
        kinds = {column.name: isinstance(column, Numeric) for column in dataset.table.attributes}
        self.column_kinds[str(path)] = lambda: kinds
        facts = example_terms(dataset.table, dataset.row_labels)
        self._load(str(path), lambda loading: loading.add_facts(facts))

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

    def _folders(self) -> list[Path]:
        folders = [Path(self.active[-1].file).parent] if self.active else []
        return [*folders, self.script_folder] if self.script_folder else folders

    def _is_loading(self, path: Path) -> bool:
        return any(loading.source == str(path) for loading in self.active)


def _declared_kinds(lines: list[str], source: str) -> dict[str, bool]:
    from bayeslog.lab.facts_file import declared_numeric

    return declared_numeric("\n".join(lines), f"{shown_path(source)}, %table: attribute line")


def _text_of(path: Path) -> str:
    try:
        return read_text(path)
    except OSError as failure:
        raise permission_error("open", "source_sink", str(path), failure.strerror) from failure
    except InputError as failure:
        raise error("unusable_data", str(failure)) from failure
