"""Recognising a column of free text."""

from bayeslog.data.columns import is_known
from bayeslog.data.dataset import Column, Nominal
from bayeslog.data.grid import Grid
from bayeslog.data.infer.ids import MANY_VALUES, is_text
from bayeslog.data.tokens import words_of

_SAMPLE = 200
# Names of people and places have about two words; short sentences have more.
_SENTENCE_WORDS, _LONG_SENTENCE_WORDS = 2.5, 5
_SELDOM_SHARED = 0.75
_LEAST_FILLED = 0.05


def is_prose(column: Column) -> bool:
    """Whether a column holds sentences that few rows share, or many long ones."""
    if not isinstance(column, Nominal) or not is_text(column):
        return False
    sample = column.values[:: len(column.values) // _SAMPLE + 1]
    words = sum(len(words_of(value[:1000])) for value in sample) / len(sample)
    if words >= _LONG_SENTENCE_WORDS and len(column.values) > MANY_VALUES:
        return True
    return words >= _SENTENCE_WORDS and bool(
        len(column.values) >= _SELDOM_SHARED * is_known(column).sum()
    )


def lone_prose(
    grid: Grid, used: list[int], guessed: list[int], ids: list[int], target: int | None
) -> set[int]:
    """The columns of free text, if there is nothing else to learn from."""
    prose, others = set[int](), {target} - {None}
    for place in used:
        column = grid.columns[place]
        # Stray separators in a few texts leave nearly empty columns behind.
        is_debris = place in guessed and is_known(column).mean() < _LEAST_FILLED
        if place in guessed and not is_debris and is_prose(column):
            prose.add(place)
        elif place not in ids and not is_debris and place not in grid.set_aside:
            others.add(place)
        if len(others) > 1:
            return set()
    return prose if others else set()
