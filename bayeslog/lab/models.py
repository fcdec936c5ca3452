"""Models of example/3 under the estimators other than the lab's."""

from collections.abc import Hashable
from typing import TYPE_CHECKING, NamedTuple

from bayeslog.lab.examples import Examples
from bayeslog.lab.hooks import EXAMPLE
from bayeslog.lab.symbols import is_open, standard_order, term_of
from bayeslog.models.counts import Counts
from bayeslog.models.estimators import Estimator
from bayeslog.models.model import Model
from bayeslog.models.normal import fit_bells
from bayeslog.prolog.machine.engine import Engine

if TYPE_CHECKING:
    from bayeslog.data.dataset import Dataset


class _Decision(NamedTuple):
    source: str | None
    rows: int
    numbers: dict[Hashable, set[Hashable]]
    measured: list[Hashable]

    def holds_for(
        self, source: str | None, rows: int, numbers: dict[Hashable, set[Hashable]]
    ) -> bool:
        return (
            (source, rows) == (self.source, self.rows)
            and numbers.keys() == self.numbers.keys()
            and all(len(values ^ self.numbers[name]) <= 2 for name, values in numbers.items())
        )


class Models:
    """Get a session's with `engine.part(Models)`. A model is kept until the rows change."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._tally = engine.part(Examples).tally
        self._version = -1
        self._models: dict[Estimator, Model] = {}
        self._decision: _Decision | None = None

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
            from bayeslog.models.validation import tuned

            estimator = tuned(self._table(), estimator)
        bells = fit_bells(counts, estimator, self._measurements(counts))
        return Model(counts, estimator, standard_order, bells)

    def _measurements(self, counts: Counts) -> list[Hashable]:
        """The attributes whose numbers are not codes, as the table readers would decide.

        That takes a pass over the rows, so a decision stands while they are left out in turn.
        """
        numbers = {
            attribute: set(column.cells)
            for attribute, column in counts.columns.items()
            if all(type(term_of(value)) in (int, float) for value in column.cells)
        }
        if not numbers:
            return []
        source = self._engine.database.user[EXAMPLE].source
        if not (self._decision and self._decision.holds_for(source, counts.total, numbers)):
            from bayeslog.data.dataset import Numeric

            names = {each.name for each in self._table().attributes if isinstance(each, Numeric)}
            measured = [attribute for attribute in numbers if str(attribute) in names]
            self._decision = _Decision(source, counts.total, numbers, measured)
        return self._decision.measured

    def _table(self) -> "Dataset":
        from bayeslog.lab.tabular import Snapshot

        return Snapshot(self._engine).dataset.table


def _without_variables(counts: Counts) -> Counts:
    """Only the lab matches by unification. To the others a variable is a missing value."""
    known = Counts()
    for label, pairs in counts.pairs.items():
        closed = {pair: count for pair, count in pairs.items() if not is_open(pair)}
        known.add_counted(label, counts.rows[label], closed)
    return known
