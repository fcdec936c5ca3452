"""The words that a session knows, as they stand between two queries."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import PurePath
from typing import NamedTuple

from bayeslog.lab.examples import Examples
from bayeslog.prolog.database.predicate import Predicate
from bayeslog.prolog.library.manual import manual_of
from bayeslog.prolog.loader.source_module import Prompt
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.syntax.writer import format_term, quote_atom
from bayeslog.prolog.terms.types import Term

_EXAMPLE_ARGUMENTS = ["?Number", "?Class", "?Pairs"]


class Usage(NamedTuple):
    """How a predicate is called."""

    name: str
    arguments: list[str]
    summary: str


class Vocabulary:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self.folder = engine.folder
        self._data = engine.part(Examples).summary()
        self._own: dict[str, list[Predicate]] = {}
        self._module = engine.database.module(engine.part(Prompt).module)
        for predicate in engine.database.own_predicates():
            self._own.setdefault(quote_atom(predicate.name), []).append(predicate)

    @cached_property
    def data_set(self) -> str:
        if self._data is None:
            return "no examples loaded"
        name = PurePath(self._data.source).name if self._data.source else "example/3"
        return f"{name}: {self._data.rows:,} row{'s' * (self._data.rows != 1)}"

    def predicates(self, module_name: str = "") -> list[str]:
        """Those that can be called in a module, or at the prompt. The user's own come first."""
        module = self._engine.database.modules.get(module_name, self._module)
        own = [
            name
            for name, namesakes in sorted(self._own.items())
            if any(module.visible(each.key) is each for each in namesakes)
        ]
        return list(dict.fromkeys([*own, *self._built_in]))

    @cached_property
    def _built_in(self) -> list[str]:
        entries = manual_of(self._engine).entries()
        names = {each.name for entry in entries for each in entry.signatures}
        return sorted(name for name in names if name[0].isalpha())

    @cached_property
    def modules(self) -> list[str]:
        """Those that files have declared."""
        modules = self._engine.database.modules.values()
        return sorted(quote_atom(each.name) for each in modules if each.source)

    @cached_property
    def classes(self) -> list[str]:
        return [self._spelled(each) for each in self._data.classes] if self._data else []

    @cached_property
    def attributes(self) -> dict[str, list[Term]]:
        values = self._data.values if self._data else {}
        return {self._spelled(attribute): values[attribute] for attribute in values}

    def values_of(self, attribute: str) -> Iterator[str]:
        return map(self._spelled, self.attributes[attribute])

    def usage(self, name: str, argument: int = 0) -> Usage | None:
        """The first way to call `name` that has this argument, or else the first of all."""
        usages = [_usage_of_own(name, predicate) for predicate in self._own.get(name, [])]
        usages += [
            Usage(name, _arguments(signature.text), entry.summary)
            for entry in manual_of(self._engine).entries_named(name)
            for signature in entry.signatures
            if signature.name == name
        ]
        fitting = [usage for usage in usages if len(usage.arguments) > argument]
        return next(iter(fitting or usages), None)

    def _spelled(self, term: Term) -> str:
        return format_term(term, self._engine.operators, quoted=True, priority=699)


def _arguments(mode_line: str) -> list[str]:
    inside = mode_line.partition("(")[2].rpartition(")")[0]
    return inside.split(", ") if inside else []


def _usage_of_own(name: str, predicate: Predicate) -> Usage:
    is_example = (name, predicate.arity) == ("example", len(_EXAMPLE_ARGUMENTS))
    count = len(predicate.clauses)
    summary = f"{count:,} clause{'s' * (count != 1)}"
    if predicate.source:
        summary += f" from {PurePath(predicate.source).name}"
    return Usage(name, _EXAMPLE_ARGUMENTS if is_example else ["_"] * predicate.arity, summary)
