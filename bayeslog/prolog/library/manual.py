"""The help for every predicate, gathered from the built-ins' docstrings and the library's files."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib import import_module
from inspect import cleandoc
from typing import Any, NamedTuple

from bayeslog.prolog.database.declarations import BUILTINS, Signature
from bayeslog.prolog.loader.library import BundledLibrary, LibraryFile
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.syntax.writer import quote_atom


class Entry(NamedTuple):
    """The predicates that share one explanation."""

    signatures: tuple[Signature, ...]
    summary: str
    # Queries with their answers, as a transcript.
    examples: str

    @property
    def indicators(self) -> list[str]:
        """Such as `atom_length/2` and `bayes/2,3`."""
        arities: dict[str, list[str]] = {}
        for signature in self.signatures:
            arities.setdefault(signature.name, []).append(str(signature.arity))
        return [f"{quote_atom(name)}/{','.join(each)}" for name, each in arities.items()]


class Topic(NamedTuple):
    name: str
    title: str
    entries: list[Entry]


class Manual:
    def __init__(self, library: BundledLibrary) -> None:
        self.topics: dict[str, Topic] = {}
        self._by_name: dict[str, list[Entry]] = {}
        for file in library.files:
            name = file.package.rpartition(".")[2]
            title = str(import_module(file.package).__doc__).partition("\n")[0].removesuffix(".")
            topic = self.topics.setdefault(name, Topic(name, title, []))
            for signatures, text in _documented_in(file):
                if shown := tuple(each for each in signatures if not each.name.startswith("$")):
                    summary, _, examples = text.partition("\n\n")
                    self._add(topic, Entry(shown, " ".join(summary.split()), examples.strip("\n")))

    def entries(self) -> Iterator[Entry]:
        return (entry for topic in self.topics.values() for entry in topic.entries)

    def entries_named(self, name: str) -> list[Entry]:
        return self._by_name.get(name, [])

    def _add(self, topic: Topic, entry: Entry) -> None:
        topic.entries.append(entry)
        for name in {signature.name for signature in entry.signatures}:
            self._by_name.setdefault(name, []).append(entry)


_manual_for: Callable[[Any], Manual] = cache(Manual)


def manual_of(engine: Engine) -> Manual:
    return _manual_for(engine.database.source)


def _documented_in(file: LibraryFile) -> Iterator[tuple[Sequence[Signature], str]]:
    yield from ((section.signatures, section.help) for section in file.sections)
    if file.module is None:
        return
    import_module(file.module)
    declared: dict[Callable[..., Any], list[Signature]] = {}
    for builtin in BUILTINS.values():
        if builtin.function.__module__ == file.module:
            # Decorators apply from the bottom up.
            declared.setdefault(builtin.function, []).insert(0, builtin.signature)
    for function, signatures in declared.items():
        yield sorted(signatures, key=lambda each: each.arity), cleandoc(function.__doc__ or "")
