"""The line at the foot of the screen: help with what is being typed, and the data set."""

from itertools import islice

from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.utils import get_cwidth

from bayeslog.frontends.repl.cursor import Cursor
from bayeslog.frontends.repl.vocabulary import Usage, Vocabulary

_KEYS = "Tab completes, Ctrl-R searches the history"
_MOST_VALUES_SHOWN = 30


def status_line(vocabulary: Vocabulary, typed: str, width: int) -> StyleAndTextTuples:
    data_set = _cut(f"  {vocabulary.data_set} ", width // 2)
    room = width - get_cwidth(data_set)
    line: StyleAndTextTuples = []
    for style, text in [("", " "), *_advice(vocabulary, Cursor.after(typed))]:
        shown = _cut(text, room)
        line.append((style, shown))
        room -= get_cwidth(shown)
    return [*line, ("", " " * room + data_set)]


def _advice(vocabulary: Vocabulary, cursor: Cursor) -> list[tuple[str, str]]:
    if cursor.attribute in vocabulary.attributes:
        values = islice(vocabulary.values_of(cursor.attribute), _MOST_VALUES_SHOWN)
        return [("", f"{cursor.attribute} = {', '.join(values)}")]
    for _, functor, position in cursor.calls:
        if usage := vocabulary.usage(functor or "", position):
            return _signature(usage, position)
    if usage := vocabulary.usage(cursor.word, -1):
        return _signature(usage, -1)
    return [] if cursor.before or cursor.word else [("", _KEYS)]


def _signature(usage: Usage, position: int) -> list[tuple[str, str]]:
    parts = [("bold", usage.name)]
    for number, argument in enumerate(usage.arguments):
        parts += [
            ("", ", " if number else "("),
            ("class:argument" * (number == position), argument),
        ]
    return [*parts, ("", ")" * bool(usage.arguments) + f"  {usage.summary}")]


def _cut(text: str, width: int) -> str:
    if get_cwidth(text) <= width:
        return text
    text = text[:width]
    while text and get_cwidth(text) > width - len("..."):
        text = text[:-1]
    return f"{text}..."[:width]
