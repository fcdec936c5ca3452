"""Completes what belongs at the cursor: a predicate, module, file, class and so on."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Final

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from bayeslog.data.formats.suffixes import format_of
from bayeslog.frontends.repl.cursor import Cursor
from bayeslog.frontends.repl.vocabulary import Vocabulary
from bayeslog.lab.hooks import LabHooks
from bayeslog.prolog.syntax.tokens import is_variable
from bayeslog.prolog.syntax.writer import quote_atom

_MOST_OFFERED: Final = 200


class PrologCompleter(Completer):
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterable[Completion]:
        return islice(self._completions(Cursor.after(document.text_before_cursor)), _MOST_OFFERED)

    def _completions(self, cursor: Cursor) -> Iterator[Completion]:
        vocabulary, word = self._vocabulary, cursor.word
        parameter = self._parameter(cursor)
        if cursor.attribute in vocabulary.attributes:
            values = vocabulary.values_of(cursor.attribute)
            yield from _matching(word, values, lambda _: f"value of {cursor.attribute}")
        elif cursor.before[-2:] == ["library", "("]:
            return
        elif cursor.module:
            yield from _matching(word, vocabulary.predicates(cursor.module), self._summary)
        elif "File" in parameter or cursor.is_in_first_list:
            yield from _matching(word, _files(word, self._vocabulary.folder), lambda _: "")
        elif cursor.is_in_list:
            pairs = (f"{attribute}=" for attribute in vocabulary.attributes)
            yield from _matching(word, pairs, lambda _: "attribute")
        else:
            if cursor.brackets or cursor.attribute:
                yield from _matching(word, vocabulary.classes, lambda _: "class")
            if "Class" not in parameter:
                yield from _matching(word, vocabulary.predicates(), self._summary)
                qualifiers = (f"{module}:" for module in vocabulary.modules)
                yield from _matching(word, qualifiers, lambda _: "module")
        if word:
            names = dict.fromkeys(filter(is_variable, cursor.before))
            yield from _matching(word, names, lambda _: "variable")

    def _parameter(self, cursor: Cursor) -> str:
        """What the mode line calls the argument that is being typed."""
        for _, functor, position in cursor.calls[:1]:
            if usage := self._vocabulary.usage(functor or "", position):
                return "".join(usage.arguments[position : position + 1])
        return ""

    def _summary(self, name: str) -> str:
        usage = self._vocabulary.usage(name)
        return usage.summary if usage else ""


def _matching(
    word: str, candidates: Iterable[str], describe: Callable[[str], str]
) -> Iterator[Completion]:
    """A word finds its candidates whether or not they need quotes."""
    start = word.lstrip("'\"")
    for candidate in candidates:
        if candidate.lstrip("'\"").startswith(start):
            yield Completion(candidate, -len(word), display_meta=partial(describe, candidate))


def _files(word: str, here: Path) -> list[str]:
    """Those in the folder that the word names. A folder's quote is left open, to go on from."""
    folder, slash, _ = word.lstrip("'\"").rpartition("/")
    names: set[str] = set()
    named = Path(os.path.expanduser(folder + slash))  # noqa: PTH111 (Path's raises)
    for place in [here / named] if slash else [here, *LabHooks.bundled_folders]:
        with suppress(OSError, ValueError):
            for path in place.iterdir():
                name = folder + slash + path.name
                if path.name.startswith((".", "__")):
                    continue
                if format_of(path):
                    names.add(
                        quote_atom(name if slash or "'" in word else name.removesuffix(".pl"))
                    )
                elif path.is_dir():
                    names.add(quote_atom(f"{name}/")[:-1])
    return sorted(names, key=lambda name: name.lstrip("'"))
