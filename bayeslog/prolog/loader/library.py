"""Finds the library's predicates, and loads only those that are used.

A Python file is imported when a name that it declares with `builtin("...")` is first looked up.
A Prolog file is a run of sections. Each starts with its mode lines and their help, and goes on
with the clauses. A predicate without a mode line is private to the library.

    %! last(?List, ?Last) is semidet.
    %  True if Last ends List.
    %
    %  ?- last([a, b], X).
    %  X = b
    last([X|Xs], Last) :- last_(Xs, X, Last).

Before its first section, a Prolog file may name the library that it is, with any operators that
use_module/1 then declares. Its own clauses are read with them.

    :- module(clpfd, [op(700, xfx, [#=, #<])]).

If a topic's package sets `IMPORTED_AS` to the names of libraries, a program sees its predicates
only after it has imported one of those.
"""

import os
import re
from collections.abc import Container, Iterator
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from typing import Final, NamedTuple

from bayeslog.prolog.database.bodies import CONNECTIVES, as_body, split_clause
from bayeslog.prolog.database.declarations import BUILTINS, Builtin, Indicator, Signature
from bayeslog.prolog.database.modules import OperatorDefinition
from bayeslog.prolog.loader.grammar_rules import translate_rule
from bayeslog.prolog.loader.library_index import HEADER, index_of
from bayeslog.prolog.loader.source_module import operator_definitions
from bayeslog.prolog.syntax.operators import Operators
from bayeslog.prolog.syntax.reader import Reader
from bayeslog.prolog.terms.traverse import resolve
from bayeslog.prolog.terms.types import CONS, Term, is_callable, is_compound, parts, split_list

_SECTION = re.compile(r"^((?:%! .*\n)+)((?:%.*\n)*)((?:(?!%! ).*\n)*)", re.MULTILINE)
_HEAD_NAME = re.compile(r"^[a-z]\w*", re.MULTILINE)

# The libraries of SWI-Prolog that have no file of their own here, and whose everyday predicates
# are spread over the topics. `dcg/basics` is `dcg_basics`.
_SPREAD_LIBRARIES: Final = """
    aggregate ansi_term apply apply_macros arithmetic assoc backcomp between broadcast charsio check
    codesio csv ctypes date dcg_basics dcg_high_order debug dialect dif edinburgh edit error files
    filesex format gensym hashtable heaps help listing lists main make nb_set occurs option ordsets
    oset pairs pio pldoc porter_stem portray_text pprint prolog_code prolog_stack pure_input quintus
    random rbtrees readln readutil shell solution_sequences sort statistics strings system tables
    tabling terms thread time tty ugraphs varnumbers when writef yall
""".split()  # noqa: SIM905
# For the files that are not named after the library that SWI-Prolog has their predicates in.
_LIBRARY_OF_FILE: Final = {
    "checking": "error",
    "errors": "error",
    "lambdas": "yall",
    "lines": "readutil",
    "random_numbers": "random",
}
# Arguments that name predicates or files, and so belong to the library's caller.
_NOT_GOALS: Final = (":", "/", "//", ":-", CONS)


class Section(NamedTuple):
    signatures: tuple[Signature, ...]
    comment: str
    clauses: str
    operators: tuple[OperatorDefinition, ...]

    @property
    def help(self) -> str:
        return "\n".join(line[3:] for line in self.comment.splitlines())


class LibraryFile:
    """One file of a topic, which is not read until it is needed."""

    def __init__(self, package: str, path: str, library_name: str | None) -> None:
        self.package = package
        self.library_name = library_name
        self._path = path

    @property
    def stem(self) -> str:
        return Path(self._path).stem

    @cached_property
    def module(self) -> str | None:
        """The name to import it by, if it is Python."""
        return f"{self.package}.{self.stem}" if self._path.endswith(".py") else None

    @cached_property
    def _text(self) -> str:
        return Path(self._path).read_text(encoding="utf-8")

    @cached_property
    def imported_as(self) -> tuple[str, ...]:
        return getattr(import_module(self.package), "IMPORTED_AS", ())

    @cached_property
    def operators(self) -> tuple[OperatorDefinition, ...]:
        header = self.library_name and re.search(HEADER, self._text)
        if not header or not (parsed := _reader(()).read(self._text, header.start())):
            return ()
        exports, _ = split_list(parsed.term[1][2])
        declared = (each for each in exports if is_compound(each, "op", 3))
        return tuple(each for term in declared for each in operator_definitions(*term[1:]))

    @cached_property
    def sections(self) -> list[Section]:
        return [
            Section(
                tuple(Signature.parse(line[3:-1]) for line in modes.splitlines()),
                comment,
                clauses,
                self.operators,
            )
            for modes, comment, clauses in ([] if self.module else _SECTION.findall(self._text))
        ]


class BundledLibrary:
    """The `Library` of some topics, each of which is a package."""

    def __init__(self, packages: tuple[str, ...]) -> None:
        packages_by_path = {path: package for package in packages for path in _paths_in(package)}
        self._homes, library_names = index_of(list(packages_by_path))
        self.files = [
            LibraryFile(package, path, library_names.get(place))
            for place, (path, package) in enumerate(packages_by_path.items())
        ]

    def files_declaring(self, name: str) -> list[LibraryFile]:
        return [self.files[place] for place in self._homes.get(name, ())]

    def names_in(self, files: Container[LibraryFile]) -> set[str]:
        """The names of the predicates that these files declare."""
        return {
            name for name in self._homes if any(map(files.__contains__, self.files_declaring(name)))
        }

    def builtin(self, key: Indicator) -> Builtin | None:
        for file in self.files_declaring(key[0]):
            if file.module and key not in BUILTINS:
                import_module(file.module)
        return BUILTINS.get(key)

    def exports(self, key: Indicator) -> bool:
        return self.signature(key) is not None

    def exported(self) -> Iterator[Indicator]:
        for file in self.files:
            if file.module:
                import_module(file.module)
            yield from (each.key for section in file.sections for each in section.signatures)
        yield from (key for key in BUILTINS if key[0] in self._homes)

    def signature(self, key: Indicator) -> Signature | None:
        if builtin := self.builtin(key):
            return builtin.signature
        declared = (each for section in self._documenting(key) for each in section.signatures)
        return next((each for each in declared if each.key == key), None)

    def clauses_of(self, key: Indicator) -> list[Term]:
        return [
            (":-", head, self._in_library_scope(as_body(body)))
            for section in self._documenting(key) or self._by_head_name.get(key[0], [])
            for head, body in _read(section)
            if (parts(head)[0], len(parts(head)) - 1) == key
        ]

    def imports_for(self, key: Indicator) -> tuple[str, ...]:
        needs = [file.imported_as for file in self.files_declaring(key[0])]
        return needs[0] if needs and all(needs) else ()

    def module_of(self, key: Indicator) -> str:
        """The library that an exported predicate is in, going by its file."""
        if builtin := self.builtin(key):
            stem = builtin.function.__module__.rpartition(".")[2]
        else:
            section, files = self._documenting(key)[0], self.files_declaring(key[0])
            file = next(each for each in files if section in each.sections)
            stem = file.library_name or file.stem
        return _LIBRARY_OF_FILE.get(stem, stem)

    def has_module(self, name: str) -> bool:
        return name in _SPREAD_LIBRARIES or any(file.library_name == name for file in self.files)

    def operators_of(self, module: str) -> list[OperatorDefinition]:
        files = (file for file in self.files if file.library_name == module)
        return [each for file in files for each in file.operators]

    def _documenting(self, key: Indicator) -> list[Section]:
        sections = (each for file in self.files_declaring(key[0]) for each in file.sections)
        return [each for each in sections if any(mode.key == key for mode in each.signatures)]

    @cached_property
    def _by_head_name(self) -> dict[str, list[Section]]:
        found: dict[str, list[Section]] = {}
        for section in (each for file in self.files for each in file.sections):
            for name in set(_HEAD_NAME.findall(section.clauses)):
                found.setdefault(name, []).append(section)
        return found

    def _in_library_scope(self, goal: Term) -> Term:
        """The goal with `system:` before each goal or closure that it spells out as an argument."""
        if type(goal) is not tuple:
            return goal
        if goal[0] in CONNECTIVES:
            return (goal[0], *map(self._in_library_scope, goal[1:]))
        signature = self.signature((goal[0], len(goal) - 1))
        positions = signature.goal_positions if signature else ()
        return tuple(
            (":", "system", self._in_library_scope(as_body(arg)))
            if position in positions and is_callable(arg) and parts(arg)[0] not in _NOT_GOALS
            else arg
            for position, arg in enumerate(goal)
        )


# Sessions with the same topics share one.
library_of = cache(BundledLibrary)


def _paths_in(package: str) -> list[str]:
    """A topic's files. Those that are named after it come first."""
    own, folder = f"{package.rpartition('.')[2]}.", import_module(package).__path__[0]
    with os.scandir(folder) as entries:
        files = [entry for entry in entries if entry.name.endswith((".py", ".pl"))]
    files.sort(key=lambda file: (not file.name.startswith(own), file.name))
    return [file.path for file in files]


def _reader(definitions: tuple[OperatorDefinition, ...]) -> Reader:
    operators = Operators()
    for definition in definitions:
        operators.define(*definition)
    return Reader(operators, {"double_quotes": "string"})


@cache
def _read(section: Section) -> list[tuple[Term, Term]]:
    reader = _reader(section.operators)
    clauses, position = [], 0
    while parsed := reader.read(section.clauses, position):
        term, position = parsed.term, parsed.end
        if is_compound(term, "-->", 2):
            term = resolve(translate_rule(term))
        clauses.append(split_clause(term))
    return clauses
