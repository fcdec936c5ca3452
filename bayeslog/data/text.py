"""Columns that are learnt by their words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from typing import Any, NamedTuple, Self

import numpy as np

from bayeslog.data.dataset import Codes, Dataset, Nominal
from bayeslog.data.schema import Attribute, WordCounts
from bayeslog.data.tokens import Tokenizer

_LETTERS_AT_ONCE = 200_000
# Stands between texts that are split together. No decoded text holds a lone surrogate.
_BREAK = "\ud800"


class Bags(NamedTuple):
    """Word counts as a compressed sparse row matrix, whose columns are the `vocabulary`.

    Text i has the distinct `words[starts[i]:starts[i + 1]]`, and those `counts` of them.
    """

    vocabulary: Sequence[str]
    starts: Codes
    words: Codes
    counts: Any

    def sizes(self, texts: Codes) -> Codes:
        """How many distinct words each of some texts has. A MISSING one has none."""
        return np.maximum(self.starts[texts + np.intp(1)] - self.starts[texts], 0)

    def entries(self, texts: Codes) -> tuple[Codes, Codes, Any]:
        """For each word of some texts: the text's place among them, the word, and its count."""
        sizes = self.sizes(texts)
        places = _ranges(self.starts[texts], sizes)
        return np.repeat(np.arange(len(texts)), sizes), self.words[places], self.counts[places]

    def spans(self, texts: Codes, entries: int) -> Iterator[slice]:
        """Stretches of some texts that have about so many entries each."""
        return _spans(self.sizes(texts), entries)


@dataclass(frozen=True, eq=False)
class Text(Nominal):
    """Free text. Its `values` are the distinct texts, which are split once for all selections."""

    _bags: dict[Tokenizer, Bags] = field(default_factory=dict)

    @classmethod
    def of(cls, column: Nominal) -> Self:
        return cls(column.name, column.values, column.codes)

    @property
    def attribute(self) -> Attribute:
        return Attribute(self.name, "text")

    def bags(self, tokenizer: Tokenizer) -> Bags:
        """The words of the texts that `codes` point to."""
        if tokenizer not in self._bags:
            self._bags[tokenizer] = _split(self.values, tokenizer)
        return self._bags[tokenizer]


@dataclass(frozen=True, eq=False, kw_only=True)
class CountedText(Text):
    """Texts that come already counted, as a sparse matrix whose columns list the words."""

    matrix: Bags

    def bags(self, tokenizer: Tokenizer) -> Bags:
        return self.matrix

    def cell(self, row: int) -> Any:
        _, words, counts = self.matrix.entries(self.codes[row : row + 1])
        names = map(self.matrix.vocabulary.__getitem__, words.tolist())
        return WordCounts(zip(names, counts.tolist(), strict=True))


@dataclass(frozen=True, eq=False)
class Repeated(Nominal):
    """An attribute that facts repeat. The column has its first values, and `written` has all."""

    @property
    def attribute(self) -> Attribute:
        return super().attribute._replace(kind="bag")


def is_one_text(dataset: Dataset) -> bool:
    """Whether a text is all that each row has."""
    return len(dataset.attributes) == 1 and isinstance(dataset.attributes[0], Text)


def _split(texts: Sequence[str], tokenizer: Tokenizer) -> Bags:
    """Most pieces between blanks recur, so each distinct piece is tokenized only once."""
    pieces: defaultdict[str, int] = defaultdict(count(1).__next__, {_BREAK: 0})
    spans = _spans(np.fromiter(map(len, texts), np.intp, len(texts)), _LETTERS_AT_ONCE)
    chunks = [
        np.fromiter(map(pieces.__getitem__, found), np.int32, len(found))
        for found in (f" {_BREAK} ".join(texts[span]).split() for span in spans)
    ]
    vocabulary: defaultdict[str, int] = defaultdict(count().__next__)
    spelt = list(map(tokenizer, pieces))
    piece_words = np.fromiter(map(vocabulary.__getitem__, chain.from_iterable(spelt)), np.intp)
    piece_sizes = np.fromiter(map(len, spelt), np.intp, len(spelt))
    piece_starts = np.cumsum(piece_sizes) - piece_sizes
    del pieces, spelt

    width = len(vocabulary) or 1
    sizes, words, counts = ([np.zeros(length, np.int32)] for length in (1, 0, 0))
    for chunk in chunks:
        owners, lengths = np.cumsum(chunk == 0), piece_sizes[chunk]
        cells = (
            np.repeat(owners * width, lengths) + piece_words[_ranges(piece_starts[chunk], lengths)]
        )
        cells, times = np.unique(cells, return_counts=True)
        sizes.append(np.bincount(cells // width, minlength=1 + np.count_nonzero(chunk == 0)))
        words.append((cells % width).astype(np.int32))
        counts.append(times.astype(np.int32))
    starts = np.cumsum(np.concatenate(sizes))
    return Bags(list(vocabulary), starts, np.concatenate(words), np.concatenate(counts))


def _spans(sizes: Codes, total: int) -> Iterator[slice]:
    ends, start = np.cumsum(sizes), 0
    while start < len(sizes):
        end = int(ends.searchsorted(ends[start] + total, "right"))
        yield slice(start, end)
        start = end


def _ranges(starts: Codes, sizes: Codes) -> Codes:
    """`range(start, start + size)` for each, one after another."""
    ends = np.cumsum(sizes)
    return np.repeat(starts - ends + sizes, sizes) + np.arange(sizes.sum())
