"""Recognising a column of free text."""

from bayeslog.data.columns import is_known
from bayeslog.data.dataset import Column, Nominal
from bayeslog.data.infer.ids import MANY_VALUES, is_text
from bayeslog.data.tokens import words_of

_SAMPLE = 200
# Names of people and places have about two words; short sentences have more.
_SENTENCE_WORDS, _LONG_SENTENCE_WORDS = 2.5, 5
_SELDOM_SHARED = 0.75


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
