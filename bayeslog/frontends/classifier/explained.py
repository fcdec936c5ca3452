"""The explanation of one prediction."""

from functools import partial
from typing import Any

from bayeslog.models.explanation import Explanation
from bayeslog.reports.explanation import explanation_html, explanation_text
from bayeslog.session.printout import Printout


class Explained(Printout):
    """Prints as the worked product for one row, and appears as HTML in a notebook.

    `predicted` is None if every class has likelihood 0. `pulls` gives, for each column that took
    part, log2 of how far it favours the leading class over the runner-up, and `word_pulls` the same
    for each word of a text. `skipped` holds the values that took no part, and `details` every
    factor.
    """

    def __init__(self, details: Explanation, labels: dict[Any, Any]) -> None:
        super().__init__(partial(explanation_text, details), partial(explanation_html, details))
        self.details = details
        self.predicted = labels.get(details.prediction.label)
        shares = details.prediction.probabilities
        self.probabilities = {label: shares[word] for word, label in labels.items()}
        self.pulls: dict[Any, float] = {}
        self.word_pulls: dict[Any, dict[Any, float]] = {name: {} for name in details.texts}
        for attribute, value, _, pull, *_ in details.terms:
            self.pulls[attribute] = self.pulls.get(attribute, 0) + pull
            if attribute in details.texts:
                self.word_pulls[attribute][value] = pull
        self.skipped = {name: value for name, value in details.skipped if name not in details.texts}
