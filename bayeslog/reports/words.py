"""What printouts say about columns of words."""

import math
from collections.abc import Iterator
from itertools import zip_longest

from bayeslog.data.tokens import pieces_of, tokenizer_of
from bayeslog.models.explanation import Explanation
from bayeslog.models.factors import Power
from bayeslog.models.model import Label, Model
from bayeslog.reports.document import Block, Fold, Heading, Marked, Paragraph, Tabulation
from bayeslog.reports.wording import Naming, plain_name

_MOST_WORDS, _MOST_CLASSES = 10, 20
_MOST_SIDE_BY_SIDE = 4
_MOST_MARKED = 5000
# A word that multiplies the odds by 2 ** this is marked at full strength.
_STRONG_PULL = 3


def telling_words(model: Model, everything: bool) -> Iterator[Block]:
    """For each column of words, those that speak most for each class."""
    columns = {name: each for name, each in model.conditionals.items() if each.takes_words}
    for name, column in columns.items():
        found = column.most_telling(_MOST_WORDS * (5 if everything else 1))
        labels = [label for label in found if found[label]][: None if everything else _MOST_CLASSES]
        if not labels:
            continue
        yield Heading("Most telling words" + f" in {name}" * (len(columns) > 1))
        yield Paragraph(
            f"Of {column.vocabulary_size():,} words, with how many times likelier each is in its"
            " class than in the others:"
        )
        cells = [[f"{plain_name(word)} x{odds:.1f}" for word, odds in found[c]] for c in labels]
        if len(labels) <= _MOST_SIDE_BY_SIDE:
            grid = Tabulation(labels, list(zip_longest(*cells, fillvalue="")))
        else:
            shown = (", ".join(own if everything else own[:5]) for own in cells)
            grid = Tabulation([], list(zip(labels, shown, strict=True)))
        yield Fold(f"Words for {len(labels)} classes", [grid])


def marked_texts(
    explanation: Explanation, left: Label, right: Label, name: Naming
) -> Iterator[Marked]:
    """Each text of the row, with the pull of its words between two classes."""
    tokenize = tokenizer_of(explanation.estimator.name)
    side = 1 if right == explanation.standings[0] else -1
    for attribute, text in explanation.texts.items():
        pulls = {}
        for term in explanation.terms:
            if term.attribute == attribute:
                factor = term.factors[left]
                pulls[term.value] = (
                    side * term.pull / (factor.times if isinstance(factor, Power) else 1)
                )
        parts = []
        for piece in pieces_of(text[:_MOST_MARKED]):
            pull = next((pulls[word] for word in tokenize(piece) if word in pulls), 0)
            favoured = name(right if pull > 0 else left)
            meaning = (
                f"only in {favoured}"
                if math.isinf(pull)
                else f"x{2 ** abs(pull):.3g} for {favoured}"
            )
            parts.append((piece, min(max(pull / _STRONG_PULL, -1), 1), meaning))
        yield Marked([*parts, *[(" ...", 0, "")] * (len(text) > _MOST_MARKED)])
