"""Splitting text into words. Imports no numpy, as the prompt uses it."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from itertools import chain
from typing import TypeAlias

# Gives the words of a text. No word spans a blank.
Tokenizer: TypeAlias = Callable[[str], list[str]]

_ASCII_WORD = re.compile(r"\w+")
_SKLEARN_WORD = re.compile(r"\w\w+")
# Scripts without blanks between words: Thai and Lao, Burmese, Khmer, hiragana, and Han.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u309f"
    "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
)


def tokenizer_of(estimator: str) -> Tokenizer:
    return sklearn_words_of if estimator == "sklearn" else words_of


def words_of(text: str) -> list[str]:
    """Lower-cased runs of letters and digits. In a script without blanks, each letter is a word."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    # Python lowers the Turkish İ to an i with a second dot.
    return _unicode_word().findall(unicodedata.normalize("NFC", text).replace("İ", "i").lower())


def sklearn_words_of(text: str) -> list[str]:
    """The words that scikit-learn's CountVectorizer finds, which have at least two characters."""
    return _SKLEARN_WORD.findall(text.lower())


def pieces_of(text: str) -> list[str]:
    """The text as it is spelled, cut before and after each word."""
    return [piece for piece in re.split(f"({_unicode_word().pattern})", text) if piece]


@cache
def _unicode_word() -> re.Pattern[str]:
    # To `re`, a combining mark such as a Hindi vowel sign is no part of a word.
    letters = map(chr, chain(range(0x300, 0x3100), range(0xA600, 0xAC00)))
    marks = "".join(c for c in letters if unicodedata.category(c)[0] == "M")
    spaced = rf"[^\W{_UNSPACED}]"
    return re.compile(rf"(?:{spaced}+[{marks}]*)+|\w[{marks}]*")
