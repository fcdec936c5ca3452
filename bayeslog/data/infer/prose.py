"""Recognising a column of free text."""

from collections.abc import Sequence

from bayeslog.data.columns import is_known
from bayeslog.data.dataset import Column, Nominal
from bayeslog.data.grid import Grid
from bayeslog.data.infer.ids import MANY_VALUES, is_text
from bayeslog.data.infer.names import Names
from bayeslog.data.tokens import words_of

_SAMPLE = 200
# Names of people and places have about two words; short sentences have more.
_SENTENCE_WORDS, _LONG_SENTENCE_WORDS = 2.5, 5
_SELDOM_SHARED = 0.75
_TEXT = Names("text words? message review doc(ument)? sentence tweet e?mail sms comment body")
_LEAST_FILLED = 0.05


def is_prose(column: Column) -> bool:
    """Whether a column holds sentences that few rows share, or many long ones."""
    if not isinstance(column, Nominal) or not is_text(column):
        return False
    sample = column.values[:: len(column.values) // _SAMPLE + 1]
    words = sum(len(words_of(value[:1000])) for value in sample) / len(sample)
    if words >= _LONG_SENTENCE_WORDS and len(column.values) > MANY_VALUES:
        return True
    is_wordy = words >= _SENTENCE_WORDS or (words > 1 and _TEXT.occur_in(column.name))
    return is_wordy and bool(len(column.values) >= _SELDOM_SHARED * is_known(column).sum())


def are_sentences(values: Sequence[str]) -> bool:
    """Whether the first few values have several words with blanks between them."""
    sample = values[:20]
    return sum(len(value[:200].split()) for value in sample) >= _SENTENCE_WORDS * len(sample) > 0


def is_debris(column: Column) -> bool:
    """Stray separators in a few texts leave nearly empty columns without a name."""
    is_nameless = not column.name or column.name.startswith("Unnamed: ")
    return is_nameless and bool(is_known(column).mean() < _LEAST_FILLED)


def lone_prose(
    grid: Grid, used: list[int], guessed: list[int], ids: list[int], target: int | None
) -> set[int]:
    """The columns of free text, if there is nothing else to learn from."""
    prose, others = set[int](), {target} - {None}
    for place in used:
        column = grid.columns[place]
        if place in guessed and is_debris(column):
            continue
        if place in guessed and is_prose(column):
            prose.add(place)
        elif place not in ids and place not in grid.set_aside:
            others.add(place)
        if len(others) > 1:
            return set()
    return prose if others else set()
