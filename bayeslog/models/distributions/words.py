"""Text as a bag of words: the counts that every model of text keeps."""

from __future__ import annotations

from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeAlias, cast

from bayeslog.data.schema import Attribute, WordCounts
from bayeslog.data.tokens import tokenizer_of
from bayeslog.models.arithmetic import Weight, change, exact, np
from bayeslog.models.distributions.base import Batch, Block, Distribution, Repeats, Scorer
from bayeslog.models.distributions.word_table import ROUNDING, WordChange, WordTable
from bayeslog.models.factors import Power, Product, Ratio
from bayeslog.models.model import ABSENT, Factors, Label, Model, Terms

if TYPE_CHECKING:
    from bayeslog.data.dataset import Codes, Column, Flags, Floats
    from bayeslog.data.text import Text

# The table's row of words that take part even if no training text has them.
_DECLARED = object()
# Classes times words that are scored at once: small enough for the processor's cache.
_CELLS_AT_ONCE = 30_000


class Texts(NamedTuple):
    """Some texts to score. Each has one of the `weights`, and if they are left out, of `classes`.

    The others have an item for each distinct word of a text: its text, its place in the table, its
    count, and whether it takes part.
    """

    classes: Any
    weights: Any
    owners: Codes
    words: Codes
    counts: Any
    is_used: Flags

    def sums(self, items: Any) -> Any:
        """Each text's sum, along the last axis."""
        sums = np.zeros((*items.shape[:-1], len(self.weights)), items.dtype)
        if len(firsts := np.flatnonzero(np.diff(self.owners, prepend=-1))):
            sums[..., self.owners[firsts]] = np.add.reduceat(items, firsts, axis=-1)
        return sums


# From texts to their log factors in every class, and if they are left out, in their own.
TextScorer: TypeAlias = Callable[[Texts], tuple[Any, Any]]


class Words(Distribution):
    """A base that keeps the weight of each word in each class. An unknown word is skipped."""

    takes_words = True

    def __init__(self, attribute: Attribute, model: Model) -> None:
        super().__init__(attribute, model)
        estimator = model.estimator
        self.tokenizer = tokenizer_of(estimator.name)
        self._counts_once = estimator.words != "count"
        self._is_listed = attribute.is_listed
        self._table = WordTable()
        self._texts: dict[Label, Weight] = {}
        self._declare_words(attribute.values)

    @property
    def attribute(self) -> Attribute:
        values = self.model.estimator.values
        keeps_words = values in ("declared", "in file") or (values == "listed" and self._is_listed)
        words = tuple(self._words_at(self._table.totals().nonzero()[0])) if keeps_words else ()
        return Attribute(self.name, self.kind, words, self._is_listed)

    def counts_in(self, value: Any) -> Mapping[Any, Any]:
        """The words of a row's value, or of its `Repeats`."""
        values = value if isinstance(value, Repeats) else () if value is ABSENT else (value,)
        counts: Mapping[Any, Any]
        if self.kind == "bag":
            counts = Counter(values)
        elif values and isinstance(values[0], WordCounts):
            counts = dict(values[0])
        else:
            counts = Counter(self.tokenizer(" ".join(map(str, values))))
        return dict.fromkeys(counts, 1) if self._counts_once else counts

    def _words_at(self, places: Codes) -> Iterable[Any]:
        return map(self._table.words().__getitem__, places.tolist())

    # Learning

    def add(self, label: Label, value: Any, weight: Weight) -> None:
        self._table.add(label, self.counts_in(value), weight)
        change(self._texts, label, weight)

    def add_missing(self, label: Label, weight: Weight) -> None:
        if self.model.estimator.missing_is_value:
            change(self._texts, label, weight)

    def declare(self, values: Iterable[Any], count: int = 1) -> None:
        for value in values:
            self._table.add(_DECLARED, dict.fromkeys(self.counts_in(value), 1), count)

    def add_many(self, column: Column, batch: Batch) -> None:
        text, weights = cast("Text", column), batch.dataset.weights
        bags = text.bags(self.tokenizer)
        for label, rows in batch.by_class():
            codes, sums = text.codes[rows], np.zeros(len(bags.vocabulary))
            own = np.ones(len(rows)) if weights is None else weights[rows]
            for span in bags.spans(codes, _CELLS_AT_ONCE):
                owners, words, counts = bags.entries(codes[span])
                amounts = own[span][owners] * (1 if self._counts_once else counts)
                np.add.at(sums, words, amounts)
            found = np.flatnonzero(sums > 0).astype(np.int32)
            self._table.add_many(WordChange(label, bags.vocabulary, found, sums[found]))
            change(self._texts, label, exact(float(own[self._are_scored(codes)].sum())))
        if text.is_listed and self.model.estimator.values != "seen":
            self._is_listed = True
            self._declare_words(bags.vocabulary)

    def _declare_words(self, words: Sequence[Any]) -> None:
        if words:
            self._table.add_many(WordChange(_DECLARED, words, slice(None), np.ones(len(words))))

    def _are_scored(self, codes: Codes) -> Flags:
        return (codes >= 0) | self.model.estimator.missing_is_value

    def merge(self, other: Self, sign: int) -> None:
        self._table.merge(other._table, sign)
        self._is_listed |= other._is_listed
        for label, weight in other._texts.items():
            change(self._texts, label, sign * weight)

    def state(self) -> dict[Label, Any]:
        state = {}
        for label in self.model.classes:
            places = (row := self._table.row(label)).nonzero()[0]
            counts = dict(zip(self._words_at(places), row[places].tolist(), strict=True))
            state[label] = float(self._texts.get(label, 0)), counts
        return state

    def restore(self, state: Mapping[Label, Any]) -> None:
        for label, (texts, counts) in state.items():
            self._table.add(label, counts)
            change(self._texts, label, exact(texts))

    # Scoring

    @abstractmethod
    def _among(self, label: Label) -> Any:
        """What a class's weight of a word is divided by."""

    @abstractmethod
    def _outcomes(self) -> int:
        """How many things smoothing adds to."""

    @abstractmethod
    def _text_scorer(self, hits: Floats, among: Floats) -> TextScorer: ...

    def _ratio(self, hits: Any, among: Any, outcomes: Any) -> Ratio:
        estimator = self.model.estimator
        # With nothing to count and no smoothing, all outcomes are equally likely.
        alpha = estimator.alpha if estimator.is_smoothed else 1 * (among == 0)
        return Ratio(hits, among, alpha, estimator.m, outcomes)

    def _ratios(self, words: list[Any]) -> list[dict[Label, Ratio] | None]:
        """P(word | class) for each word that takes part."""
        if self not in self.model.cache:
            self.model.cache[self] = (
                self._outcomes(),
                {c: self._among(c) for c in self.model.classes},
            )
        places, (outcomes, sizes) = self._table.places(words), self.model.cache[self]
        classes = [(c, self._table.row(c)[places].tolist(), size) for c, size in sizes.items()]
        return [
            {c: self._ratio(exact(hits[i]), among, outcomes) for c, hits, among in classes}
            if total
            else None
            for i, total in enumerate(self._table.totals()[places].tolist())
        ]

    def terms(self, value: Any) -> Terms:
        """A factor for each distinct word."""
        counts, terms = self.counts_in(value), Terms()
        for (word, times), ratios in zip(counts.items(), self._ratios(list(counts)), strict=True):
            if ratios and times != 1:
                terms.append(
                    ((self.name, word), {c: Power(r, exact(times)) for c, r in ratios.items()})
                )
            else:
                terms.append(((self.name, word), ratios))
        return terms

    def factors(self, value: Any) -> Factors | None:
        """The factors of the words that are there, as one."""
        found = [factors for _, factors in Words.terms(self, value) if factors]
        if len(found) < 2:
            return next(iter(found), None)
        return {c: Product(sum(factors[c].log for factors in found)) for c in self.model.classes}

    def scorer(self, column: Column, batch: Batch) -> Scorer:
        text, labels = cast("Text", column), self.model.classes
        bags = text.bags(self.tokenizer)
        places, totals = self._table.places(bags.vocabulary), self._table.totals()
        score_texts = self._text_scorer(
            self._hits(), np.array(list(map(self._among, labels)), float)
        )
        # Left out, a text takes with it the words that no other has, unless the file keeps them.
        loses_words = batch.left_out and self.model.estimator.values not in ("declared", "in file")

        def score(block: Block) -> None:
            codes = text.codes[block.rows]
            scored = np.flatnonzero(self._are_scored(codes))
            weights = np.broadcast_to(block.weights, codes.shape)
            for span in bags.spans(codes[scored], _CELLS_AT_ONCE // len(labels)):
                rows = scored[span]
                owners, words, counts = bags.entries(codes[rows])
                words, counts = places[words], np.ones(len(words)) if self._counts_once else counts
                gone = weights[rows][owners] * counts * (1 + ROUNDING) if loses_words else 0
                classes = block.classes[rows] if batch.left_out else None
                is_used = totals[words] > gone
                texts = Texts(classes, weights[rows], owners, words, counts, is_used)
                logs, own_logs = score_texts(texts)
                block.logs[:, rows] += logs
                block.own[rows] += own_logs

        return score

    def _hits(self) -> Floats:
        """Shaped (classes, words)."""
        return np.array([self._table.row(label) for label in self.model.classes])

    # Describing

    def vocabulary_size(self) -> int:
        return int(np.count_nonzero(self._table.totals() > 0))

    def most_telling(self, most: int) -> dict[Label, list[tuple[Any, float]]]:
        """For each class, the words with the highest ratio P(word | class) / P(word | others).

        Both are smoothed by adding one, so that a word of a single text does not lead.
        """
        hits, outcomes, labels = self._hits(), self._outcomes(), self.model.classes
        among = np.array(list(map(self._among, labels)), float)
        every, telling = hits.sum(axis=0), {}
        for label, own, size in zip(labels, hits, among, strict=True):
            rest = Ratio(every - own, among.sum() - size, 1, values=outcomes)
            odds = np.where(own > 0, Ratio(own, size, 1, values=outcomes).value / rest.value, 0)
            best = np.argsort(-odds, kind="stable")[:most]
            best = best[odds[best] > 1 + ROUNDING]
            telling[label] = list(zip(self._words_at(best), odds[best].tolist(), strict=True))
        return telling

    def totals(self) -> Mapping[Any, Weight]:
        places = (self._table.totals() > 0).nonzero()[0]
        totals = self._hits().sum(axis=0)[places].tolist()
        return dict(
            sorted(zip(self._words_at(places), totals, strict=True), key=lambda item: str(item[0]))
        )

    def zero_count(self) -> int:
        hits = self._hits()[[bool(self.model.sizes[label]) for label in self.model.classes]]
        return int(np.count_nonzero(hits[:, hits.any(axis=0)] == 0))

    def alternatives(self, most: int) -> list[Any]:
        return []
