"""The weight of each word in each class."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import count, repeat
from typing import TYPE_CHECKING, Any, NamedTuple

from bayeslog.models.arithmetic import Weight, change, np
from bayeslog.models.model import Label

if TYPE_CHECKING:
    from bayeslog.data.dataset import Codes, Floats

# Taking a fractional weight away again may leave this share of it, as rounding error.
ROUNDING = 1e-9


class WordChange(NamedTuple):
    """Amounts to add to a class's weights of some distinct words, which are places in a list."""

    label: Label
    vocabulary: Sequence[Hashable]
    words: Any
    amounts: Floats


class WordTable:
    """Changes wait until the table is read, so that a fold that is only merged stays sparse."""

    def __init__(self) -> None:
        self._places: defaultdict[Hashable, int] = defaultdict(count().__next__)
        self._rows: dict[Label, Floats] = {}
        self._totals: Floats = np.zeros(0)
        self._waiting: list[WordChange] = []
        self._singles: defaultdict[Label, dict[Hashable, Weight]] = defaultdict(dict)
        # The folds of a column share one vocabulary, which is looked up once.
        self._looked_up: deque[tuple[Sequence[Hashable], Codes]] = deque(maxlen=4)

    def add(self, label: Label, counts: Mapping[Any, Any], weight: Weight = 1) -> None:
        for word, times in counts.items():
            change(self._singles[label], word, times * weight)

    def add_many(self, change: WordChange) -> None:
        self._waiting.append(change)

    def merge(self, other: WordTable, sign: int) -> None:
        changes, words = list(other._changes()), list(other._places)
        for label, row in other._rows.items():
            changes.append(WordChange(label, words, places := row.nonzero()[0], row[places]))
        self._waiting += (c if sign > 0 else c._replace(amounts=-c.amounts) for c in changes)

    def words(self) -> list[Any]:
        """The word at each place."""
        self._settle()
        return list(self._places)

    def places(self, words: Sequence[Hashable]) -> Codes:
        """An unknown word has the place -1, where every row holds 0."""
        self._settle()
        if (places := self._recalled(words)) is None:
            places = np.fromiter(map(self._places.get, words, repeat(-1)), np.intp, len(words))
            if len(words) == len(self._places) and places.min(initial=0) == 0:
                self._looked_up.append((words, places))
        return places

    def row(self, label: Label) -> Floats:
        self._settle()
        return self._rows[label] if label in self._rows else np.zeros(len(self._totals))

    def totals(self) -> Floats:
        """The sum of all the rows."""
        self._settle()
        return self._totals

    def _changes(self) -> Iterator[WordChange]:
        yield from self._waiting
        for label, counts in self._singles.items():
            amounts = np.fromiter(counts.values(), float, len(counts))
            yield WordChange(label, list(counts), slice(None), amounts)

    def _settle(self) -> None:
        if len(self._totals) and not (self._waiting or self._singles):
            return
        placed = [(c.label, self._learn(c.vocabulary)[c.words], c.amounts) for c in self._changes()]
        self._waiting.clear()
        self._singles.clear()
        if more := len(self._places) + 1 - len(self._totals):
            self._totals = np.append(self._totals, np.zeros(more))
            self._rows = {c: np.append(row, np.zeros(more)) for c, row in self._rows.items()}
        for label, places, amounts in placed:
            if label not in self._rows:
                self._rows[label] = np.zeros(len(self._totals))
            for row in self._rows[label], self._totals:
                sums = row[places] + amounts
                row[places] = np.where(abs(sums) > ROUNDING * abs(amounts), sums, 0)

    def _learn(self, words: Sequence[Hashable]) -> Any:
        if (places := self._recalled(words)) is None:
            places = np.fromiter(map(self._places.__getitem__, words), np.intp, len(words))
            self._looked_up.append((words, places))
        return places

    def _recalled(self, words: Sequence[Hashable]) -> Codes | None:
        return next((places for known, places in tuple(self._looked_up) if known is words), None)
