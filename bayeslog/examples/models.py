"""Models of example/3 under the estimators other than the lab's."""

from typing import TYPE_CHECKING

from bayeslog.bayes.counts import Counts
from bayeslog.bayes.estimators import Estimator
from bayeslog.bayes.model import Model
from bayeslog.bayes.normal import fit_bells
from bayeslog.engine.engine import Engine
from bayeslog.examples.examples import Examples
from bayeslog.examples.symbols import is_open, standard_order, term_of

if TYPE_CHECKING:
    from bayeslog.tables.table import Table


class Models:
    """Get a session's with `engine.part(Models)`. A model is kept until the rows change."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._tally = engine.part(Examples).tally
        self._version = -1
        self._models: dict[Estimator, Model] = {}

    def model(self, counts: Counts, estimator: Estimator) -> Model:
        if self._version != self._tally.version:
            self._version, self._models = self._tally.version, {}
        if estimator not in self._models:
            self._models[estimator] = self._new_model(counts, estimator)
        return self._models[estimator]

    def _new_model(self, counts: Counts, estimator: Estimator) -> Model:
        if self._tally.is_open:
            counts = _without_variables(counts)
        if estimator.auto:
            from bayeslog.bayes.validation import tuned

            estimator = tuned(self._table(), estimator)
        numeric = [
            attribute
            for attribute, column in counts.columns.items()
            if all(type(term_of(value)) in (int, float) for value in column.cells)
        ]
        if numeric:
            from bayeslog.tables.table import Numeric

            # Numbers may be codes or measurements, which the table readers know how to tell.
            measured = {each.name for each in self._table().attributes if isinstance(each, Numeric)}
            numeric = [attribute for attribute in numeric if str(attribute) in measured]
        return Model(counts, estimator, standard_order, fit_bells(counts, estimator, numeric))

    def _table(self) -> "Table":
        from bayeslog.examples.tabular import Snapshot

        return Snapshot(self._engine).dataset.table


def _without_variables(counts: Counts) -> Counts:
    """Only the lab matches by unification. To the others a variable is a missing value."""
    known = Counts()
    for label, pairs in counts.pairs.items():
        closed = {pair: count for pair, count in pairs.items() if not is_open(pair)}
        known.add_counted(label, counts.rows[label], closed)
    return known
