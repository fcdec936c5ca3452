"""Counting the words of many texts at once."""

import string
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np

from bayeslog.data.dataset import Codes
from bayeslog.data.tokens import Tokenizer

_LETTERS_AT_ONCE = 4_000_000
# Stands before each text. No UTF-8 holds this byte.
_START = b"\xff"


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


def bags_of(texts: Sequence[str], tokenizer: Tokenizer) -> Bags:
    """Most pieces between blanks recur, so each distinct piece is tokenized only once."""
    vocabulary: defaultdict[str, int] = defaultdict(count().__next__)
    words_in = cache(tokenizer)
    sizes, words, counts = ([np.zeros(length, np.int32)] for length in (1, 0, 0))
    for span in _spans(np.fromiter(map(len, texts), np.intp, len(texts)), _LETTERS_AT_ONCE):
        distinct, pieces = _pieces(texts[span])
        spelt = list(map(words_in, distinct))
        known = np.fromiter(map(vocabulary.__getitem__, chain.from_iterable(spelt)), np.int32)
        lengths = np.fromiter(map(len, spelt), np.int32, len(spelt))
        starts, lengths = (np.cumsum(lengths) - lengths).take(pieces), lengths.take(pieces)
        # A cell has the text in its high bits, and the word in its low bits.
        cells = np.repeat((np.cumsum(pieces == 0) - 1) << 32, lengths)
        cells, times = np.unique(cells | known.take(_ranges(starts, lengths)), return_counts=True)
        sizes.append(np.bincount(cells >> 32, minlength=span.stop - span.start))
        words.append(cells.astype(np.int32))
        counts.append(times.astype(np.int32))
    starts = np.cumsum(np.concatenate(sizes))
    return Bags(list(vocabulary), starts, np.concatenate(words), np.concatenate(counts))


def _pieces(texts: Sequence[str]) -> tuple[list[str], Codes]:
    """The distinct pieces, and the place of each piece among them. Each text starts with a 0."""
    import pyarrow as pa
    import pyarrow.csv

    data = (b" %b " % _START).join([b"", *(text.encode(errors="replace") for text in texts)])
    # The lower case of a Greek sigma depends on what follows it, even after punctuation.
    data = data.translate(_AT_BLANKS if "Σ".encode() in data else _AT_PUNCTUATION)
    table = pyarrow.csv.read_csv(
        pa.BufferReader(data),
        pyarrow.csv.ReadOptions(
            use_threads=False, block_size=len(data) + 1, column_names=["piece"]
        ),
        pyarrow.csv.ParseOptions(delimiter="\t", quote_char=False),
        pyarrow.csv.ConvertOptions(column_types={"piece": pa.dictionary(pa.int32(), pa.binary())}),
    )
    column = table.column(0).combine_chunks()
    distinct = b"\n".join(column.dictionary.to_pylist()).removeprefix(_START).decode().split("\n")
    return distinct, np.frombuffer(column.buffers()[1], np.int32, len(column))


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
