"""The multinomial and Bernoulli models of text.

See Manning, Raghavan and Schütze, Introduction to Information Retrieval, chapter 13.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from bayeslog.models.arithmetic import exact, np
from bayeslog.models.distributions.word_table import ROUNDING
from bayeslog.models.distributions.words import Texts, TextScorer, Words
from bayeslog.models.factors import Product, Ratio
from bayeslog.models.model import Label, Terms

if TYPE_CHECKING:
    from bayeslog.data.dataset import Floats

# With more absent words than this, an explanation has one factor for them all.
_MOST_LACKING = 12


class Multinomial(Words):
    """A word's count over all the words of the class, once for each time that it occurs."""

    def _among(self, label: Label) -> Any:
        return exact(float(self._table.row(label).sum()))

    def _outcomes(self) -> int:
        return self.vocabulary_size() or 1

    def _text_scorer(self, hits: Floats, among: Floats) -> TextScorer:
        size = self._outcomes()
        table = np.log(np.fmax(self._ratio(hits, among[:, None], size).value, 0))
        table[:, self._table.totals() <= 0] = 0

        def total(texts: Texts, ratio: Ratio) -> Any:
            logs = np.log(np.fmax(ratio.value, 0))
            return texts.sums(np.where(texts.is_used, logs * texts.counts, 0))

        def score(texts: Texts) -> tuple[Floats, Any]:
            if texts.classes is None:
                return texts.sums(table.take(texts.words, axis=1) * texts.counts), 0
            found, owners = hits.take(texts.words, axis=1), texts.owners
            sizes = np.maximum(size - texts.sums(1.0 - texts.is_used), 1)[owners]
            classes, own = texts.classes[owners], texts.weights[owners] * texts.counts
            rest = _less(among[texts.classes], texts.sums(own))[owners]
            return (
                total(texts, self._ratio(found, among[:, None], sizes)),
                total(texts, self._ratio(_less(hits[classes, texts.words], own), rest, sizes)),
            )

        return score


class Bernoulli(Words):
    """For every known word, the share of the class's texts that have it, or that lack it."""

    def _among(self, label: Label) -> Any:
        return self._texts.get(label, 0)

    def _outcomes(self) -> int:
        return 2

    def _lacking(self, hits: Any, among: Any) -> Ratio:
        return self._ratio(_less(among, hits), among, 2)

    def terms(self, value: Any) -> Terms:
        terms, labels = super().terms(value), self.model.classes
        is_lacking = self._table.totals() > 0
        is_lacking[self._table.places([word for (_, word), _ in terms])] = False
        if len(places := is_lacking.nonzero()[0]) > _MOST_LACKING:
            with np.errstate(divide="ignore"):
                ratios = (
                    self._lacking(self._table.row(c)[places], float(self._among(c))) for c in labels
                )
                logs = {c: Product(float(r.log.sum())) for c, r in zip(labels, ratios, strict=True)}
            return [*terms, ((self.name, f"none of {len(places):,} other words"), logs)]
        words = list(self._words_at(places))
        for word, found in zip(words, self._ratios(words), strict=True):
            lacking = {
                c: r._replace(hits=max(r.among - r.hits, 0)) for c, r in (found or {}).items()
            }
            terms.append(((self.name, f"no {word}"), lacking))
        return terms

    def _text_scorer(self, hits: Floats, among: Floats) -> TextScorer:
        """A text's log factor is that of an empty text, corrected for the words that it has."""
        is_known, empty_by_weight = self._table.totals() > 0, dict[float, Any]()

        def empty(less: float) -> Any:
            if less not in empty_by_weight:
                lacking = self._lacking(hits[:, is_known], _less(among, less)[:, None])
                empty_by_weight[less] = _reversible_log(lacking).sum(axis=1)
            return empty_by_weight[less]

        def total(texts: Texts, start: Any, found: Any, size: Any, less: Any = 0) -> Any:
            having = _reversible_log(self._ratio(_less(found, less), size, 2)) * texts.is_used
            lacking = _reversible_log(self._lacking(found, size)) * is_known[texts.words]
            logs = start + texts.sums(having - lacking)
            return np.where(logs.imag > 0, -np.inf, logs.real)

        def score(texts: Texts) -> tuple[Floats, Any]:
            logs = total(texts, empty(0)[:, None], hits.take(texts.words, axis=1), among[:, None])
            if texts.classes is None:
                return logs, 0
            weights, kinds = np.unique(texts.weights, return_inverse=True)
            start = np.array(list(map(empty, weights.tolist())))[kinds, texts.classes]
            classes, less = texts.classes[texts.owners], texts.weights[texts.owners]
            found = hits[classes, texts.words]
            return logs, total(texts, start, found, _less(among[classes], less), less)

        return score


def _less(whole: Any, part: Any) -> Any:
    """The difference, or 0 if only rounding error is left."""
    return np.where((rest := whole - part) > ROUNDING * part, rest, 0)


def _reversible_log(ratio: Ratio) -> Any:
    """Logarithms that can be taken from a sum again: the imaginary part counts the zeros."""
    values = ratio.value
    return np.log(values) if values.all() else np.where(values > 0, np.log(values), 1j)
