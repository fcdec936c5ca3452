"""The help for every predicate, gathered from the built-ins' docstrings and the library's files."""

import inspect
import sys
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, Final, NamedTuple

import bayeslog.library
from bayeslog.engine.declarations import BUILTINS, Signature
from bayeslog.loader.library import sections
from bayeslog.syntax.writer import quote_atom

# Topics come in this order, by how their names start, and then the rest.
_TOPIC_ORDER: Final = """
    bayes help loading debugging control database
""".split()  # noqa: SIM905


class Entry(NamedTuple):
    """The predicates that share one explanation."""

    topic: str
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
    description: str
    entries: list[Entry]


@cache
def topics() -> dict[str, Topic]:
    """A module of built-ins and a library file of the same name are one topic."""
    found: dict[str, Topic] = {}
    for name, description, signatures, text in (*_from_library(), *_from_builtins()):
        if shown := tuple(each for each in signatures if not each.name.startswith("$")):
            summary, _, examples = text.partition("\n\n")
            entry = Entry(name, shown, " ".join(summary.split()), examples.strip("\n"))
            found.setdefault(name, Topic(name, description, [])).entries.append(entry)
    return {name: found[name] for name in sorted(found, key=_place_of_topic)}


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


def _place_of_topic(name: str) -> tuple[int, str]:
    places = (place for place, start in enumerate(_TOPIC_ORDER) if name.startswith(start))
    return next(places, len(_TOPIC_ORDER)), name


def _from_builtins() -> Iterator[tuple[str, str, tuple[Signature, ...], str]]:
    declared: dict[Callable[..., Any], list[Signature]] = {}
    for builtin in BUILTINS.values():
        declared.setdefault(builtin.function, []).append(builtin.signature)
    for function, signatures in declared.items():
        module = sys.modules[function.__module__]
        # Decorators apply from the bottom up.
        in_order = sorted(reversed(signatures), key=lambda signature: signature.arity)
        yield (
            module.__name__.rpartition(".")[2],
            (module.__doc__ or "").partition("\n")[0],
            tuple(in_order),
            inspect.getdoc(function) or "",
        )


def _from_library() -> Iterator[tuple[str, str, tuple[Signature, ...], str]]:
    for section in sections():
        yield section.topic, _first_comment(section.topic), section.signatures, section.help


@cache
def _first_comment(topic: str) -> str:
    path = Path(bayeslog.library.__file__).with_name(f"{topic}.pl")
    return path.read_text(encoding="utf-8").partition("\n")[0].removeprefix("% ")
