"""Counting the words of many texts at once."""

import string
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np

from bayeslog.data.dataset import Codes
from bayeslog.data.tokens import Tokenizer

_LETTERS_AT_ONCE = 16_000_000
# Few enough for the processor's cache.
_PIECES_AT_ONCE = 16_000
# Stands before each text. It is no part of any word.
_START = "\x01"


def _breaking_at(breaks: str, upper: str = "") -> bytes:
    return bytes.maketrans((breaks + upper).encode(), ("\n" * len(breaks) + upper.lower()).encode())


_AT_BLANKS = _breaking_at(string.whitespace)
# Fewer distinct pieces are left if ASCII is first lower-cased and cut at its punctuation.
_AT_PUNCTUATION = _breaking_at(
    string.whitespace + string.punctuation.replace("_", ""), string.ascii_uppercase
)


class Bags(NamedTuple):
    """Word counts as a compressed sparse row matrix, whose columns are the `vocabulary`.

    Text i has the distinct `words[starts[i]:starts[i + 1]]`, and those `counts` of them.
    """

    vocabulary: Sequence[str]
    starts: Codes
    words: Codes
    counts: Any

    def sizes(self, texts: Codes) -> Any:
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


def bags_of(texts: Sequence[str], tokenizer: Tokenizer) -> Bags:
    """Most pieces between blanks recur, so each distinct piece is tokenized only once."""
    vocabulary: defaultdict[str, int] = defaultdict(count().__next__)
    parts = [(np.zeros(1, np.intp), np.zeros(0, np.int32), np.zeros(0, np.int32))]
    for span in _spans(np.fromiter(map(len, texts), np.intp, len(texts)), _LETTERS_AT_ONCE):
        distinct, pieces = _pieces(texts[span])
        spelt = list(map(tokenizer, distinct))
        words = np.fromiter(map(vocabulary.__getitem__, chain.from_iterable(spelt)), np.int32)
        lengths = np.fromiter(map(len, spelt), np.intp, len(spelt))
        parts += _counted(pieces, lengths, words)
    sizes, words, counts = map(np.concatenate, zip(*parts, strict=True))
    return Bags(list(vocabulary), np.cumsum(sizes), words, counts)


def _counted(pieces: Codes, lengths: Codes, words: Codes) -> Iterator[tuple[Any, Any, Any]]:
    """For a few texts at a time: how many distinct words each has, those, and their counts.

    The distinct pieces have so many `lengths` of the `words`, one after another.
    """
    starts, bounds = (
        np.cumsum(lengths) - lengths,
        np.append(np.flatnonzero(pieces == 0), len(pieces)),
    )
    for span in _spans(np.diff(bounds), _PIECES_AT_ONCE):
        own, texts = pieces[bounds[span.start] : bounds[span.stop]], span.stop - span.start
        sizes = lengths.take(own)
        # A cell has the text in its high bits, and the word in its low bits.
        cells = (np.arange(texts) << 32).repeat(
            np.add.reduceat(sizes, bounds[span] - bounds[span.start])
        )
        cells |= words.take(_ranges(starts.take(own), sizes))
        cells, times = np.unique(cells, return_counts=True)
        yield (
            np.bincount(cells >> 32, minlength=texts),
            cells.astype(np.int32),
            times.astype(np.int32),
        )


def _pieces(texts: Sequence[str]) -> tuple[list[str], Codes]:
    """The distinct pieces, and the place of each piece among them. Each text starts with a 0."""
    import pyarrow as pa
    import pyarrow.csv

    whole = f" {_START} ".join(["", *(text.replace(_START, " ") for text in texts)])
    # The lower case of a Greek sigma depends on what follows it, even after punctuation.
    data = whole.encode(errors="replace").translate(_AT_BLANKS if "Σ" in whole else _AT_PUNCTUATION)
    del whole
    table = pyarrow.csv.read_csv(
        pa.BufferReader(data),
        pyarrow.csv.ReadOptions(
            use_threads=False, block_size=len(data) + 1, column_names=["piece"]
        ),
        pyarrow.csv.ParseOptions(delimiter="\t", quote_char=False),
        pyarrow.csv.ConvertOptions(
            check_utf8=False, column_types={"piece": pa.dictionary(pa.int32(), pa.string())}
        ),
    )
    column = table.column(0).chunk(0)
    return column.dictionary.to_pylist(), np.frombuffer(column.buffers()[1], np.int32, len(column))


def _spans(sizes: Codes, total: int) -> Iterator[slice]:
    ends, start = np.cumsum(sizes), 0
    while start < len(sizes):
        end = int(ends.searchsorted(ends[start] + total, "right"))
        yield slice(start, end)
        start = end


def _ranges(starts: Codes, sizes: Codes) -> Any:
    """`range(start, start + size)` for each, one after another."""
    ends = np.cumsum(sizes)
    return np.repeat(starts - ends + sizes, sizes) + np.arange(sizes.sum())
