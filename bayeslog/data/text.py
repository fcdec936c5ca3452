"""Columns that are learnt by their words."""

from dataclasses import dataclass, field
from typing import Any, Self

from bayeslog.data.bags import Bags, bags_of
from bayeslog.data.dataset import Dataset, Nominal
from bayeslog.data.schema import Attribute, WordCounts
from bayeslog.data.tokens import Tokenizer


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
            self._bags[tokenizer] = bags_of(self.values, tokenizer)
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
