"""The help for every predicate, gathered from the built-ins' docstrings and the library's files."""

from collections.abc import Callable, Iterator
from functools import cache
from inspect import cleandoc
from typing import Any, Final, NamedTuple

from bayeslog.prolog.database.declarations import BUILTINS, Signature
from bayeslog.prolog.loader.library import sections
from bayeslog.prolog.syntax.writer import quote_atom

# Each topic's title, and the modules of built-ins and library files that it gathers, in order.
# A library file follows the module of its name, unless it is listed itself.
_TOPICS: Final = {
    "naive_bayes": ("Naive Bayes", "naive_bayes explaining testing"),
    "programs": ("Help, loading and tracing", "help loading debugging listing main"),
    "control": ("Control and errors", "control errors checking messages coroutines"),
    "database": ("Clauses and global values", "database global_variables records"),
    "solutions": ("Collecting solutions", "solutions aggregate solution_sequences"),
    "terms": ("Terms", "unification type_tests order terms occurs mutation operators"),
    "numbers": ("Arithmetic and random numbers", "arithmetic counting random_numbers"),
    "text": ("Atoms, strings and characters", "atoms joining substrings characters"),
    "lists": ("Lists, sorting and lambdas", "lists.pl lists sorting apply lambdas pairs option"),
    "structures": ("Sets, maps, heaps and graphs", "ordsets assoc heaps ugraphs"),
    "grammars": ("Grammar rules", "grammars dcg_basics dcg_high_order"),
    "io": ("Reading and writing", "writing formatting reading lines character_io sinks edinburgh"),
    "files": ("Streams and files", "streams stream_properties csv_files files file_names"),
    "system": ("Flags, time and the rest", "flags timing"),
}
_TOPIC_OF: Final = {file: name for name, (_, files) in _TOPICS.items() for file in files.split()}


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


@cache
def topics() -> dict[str, Topic]:
    """The last topic takes any file that no other lists."""
    found = {name: Topic(name, title, []) for name, (title, _) in _TOPICS.items()}
    files = list(_TOPIC_OF)

    def place(file: str) -> int:
        listed = (each for each in (file, file.removesuffix(".pl")) if each in _TOPIC_OF)
        return files.index(next(listed, files[-1]))

    documented = [*_from_builtins(), *_from_library()]
    for file, signatures, text in sorted(documented, key=lambda each: place(each[0])):
        if shown := tuple(each for each in signatures if not each.name.startswith("$")):
            summary, _, examples = text.partition("\n\n")
            entry = Entry(shown, " ".join(summary.split()), examples.strip("\n"))
            found[_TOPIC_OF[files[place(file)]]].entries.append(entry)
    return found


def entries() -> Iterator[Entry]:
    return (entry for topic in topics().values() for entry in topic.entries)


def entries_named(name: str) -> list[Entry]:
    return _by_name().get(name, [])


@cache
def _by_name() -> dict[str, list[Entry]]:
    found: dict[str, list[Entry]] = {}
    for entry in entries():
        for name in {signature.name for signature in entry.signatures}:
            found.setdefault(name, []).append(entry)
    return found


def _from_builtins() -> Iterator[tuple[str, list[Signature], str]]:
    declared: dict[Callable[..., Any], list[Signature]] = {}
    for builtin in BUILTINS.values():
        # Decorators apply from the bottom up.
        declared.setdefault(builtin.function, []).insert(0, builtin.signature)
    for function, signatures in declared.items():
        in_order = sorted(signatures, key=lambda signature: signature.arity)
        yield function.__module__.rpartition(".")[2], in_order, cleandoc(function.__doc__ or "")


def _from_library() -> Iterator[tuple[str, list[Signature], str]]:
    return ((f"{each.topic}.pl", list(each.signatures), each.help) for each in sections())
