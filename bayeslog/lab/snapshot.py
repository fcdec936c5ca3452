"""example/3 and test/3 as data sets, for the predicates that work on all the rows at once."""

from collections.abc import Iterable
from pathlib import PurePath

from bayeslog.data.infer.roles import Reading
from bayeslog.files import InputError
from bayeslog.lab.examples import Examples, no_examples
from bayeslog.lab.facts.columns import FactColumns
from bayeslog.lab.hooks import EXAMPLE
from bayeslog.lab.load import DataFile
from bayeslog.lab.symbols import is_open, number_of, row_of, value_of, value_term
from bayeslog.lab.tally import facts_of
from bayeslog.models.estimators import ESTIMATORS, LAB, Estimator
from bayeslog.models.metrics import Evaluation
from bayeslog.models.scoring import NO_CLASS
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.terms.errors import existence_error
from bayeslog.prolog.terms.traverse import copy
from bayeslog.prolog.terms.types import Compound, Var, indicator

TEST = ("test", 3)


class Snapshot:
    """The rows as they are now, with the measurements that `bayes/3` has under this `estimator`."""

    def __init__(
        self,
        engine: Engine,
        estimator: Estimator = ESTIMATORS["plain"],
        with_tests: bool = False,
        settle: bool = True,
    ) -> None:
        """Without `settle`, a row that is being left out still has a say in the measurements."""
        self._tally = engine.part(Examples).tally
        if settle:
            self._tally.settle()
        self._measured = self._tally.measurements(estimator)
        # Reports name the rule for numbers, so the lab's is kept if nothing calls for another.
        is_lab = estimator.is_lab and not self._measured
        self.estimator = estimator._replace(numbers=LAB.numbers) if is_lab else estimator
        self._rows = self._collected(facts_of(engine, EXAMPLE[0]))
        if not len(self._rows):
            raise no_examples()
        self.keys = self._rows.keys
        reading, tests = self._reading(), None
        if with_tests:
            self._rows = self._collected(facts_of(engine, TEST[0]))
            if not len(self._rows):
                advice = "they are the rows to test on, and [loandat2]. loads some"
                raise existence_error("examples", indicator(*TEST), advice)
            tests = self._reading()
        source = engine.database.user[EXAMPLE].source
        self.dataset = DataFile(PurePath(source).name if source else "examples", reading, tests)

    def outcomes(self, result: Evaluation) -> list[Compound]:
        """`N-Actual-Predicted` for each tested row, with `none` where no class won."""
        classes = dict(enumerate(map(value_term, result.classes))) | {NO_CLASS: "none"}
        codes = result.positions.tolist(), result.actual.tolist(), result.predicted.tolist()
        return [
            ("-", ("-", copy(self._rows.ids[place]), classes[actual]), classes[predicted])
            for place, actual, predicted in zip(*codes, strict=True)
        ]

    def _collected(self, facts: Iterable[Compound]) -> FactColumns:
        rows = FactColumns(self._tally.declared)
        for number, fact in enumerate(facts, 1):
            if type(fact[2]) is Var:
                continue
            row = row_of(fact[3])
            for pair in row if self._measured and fact[0] == TEST[0] else ():
                if pair[0] in self._measured and number_of(pair[1]) is None and not is_open(pair):
                    cause = f"{pair[0]} is a measurement, but {pair[1]} is not a number"
                    raise InputError(f"test/3, row {number}: {cause}")
            rows.add(fact, row)
        return rows

    def _reading(self) -> Reading:
        table, ids = self._rows.dataset(self._measured, self.keys), self._rows.id_column()
        names = tuple(column.name for column in table.columns)
        keys = {name: value_of(key) for name, key in self.keys.items()}
        return Reading(table, () if ids is None else (ids,), (), names, True, keys)
