"""example/3 and test/3 as data sets, for the predicates that work on all the rows at once."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from bayeslog.data.reading import Reading
from bayeslog.data.weights import cases_of
from bayeslog.files import InputError
from bayeslog.lab.examples import Examples, no_examples
from bayeslog.lab.facts.columns import FactColumns
from bayeslog.lab.hooks import EXAMPLE
from bayeslog.lab.load import DataFile
from bayeslog.lab.roles import weight_of, with_declared_roles
from bayeslog.lab.symbols import is_open, number_of, row_of, value_of, value_term
from bayeslog.lab.tally import clauses_of
from bayeslog.models.estimators import ESTIMATORS, LAB, Estimator
from bayeslog.models.metrics import Evaluation
from bayeslog.models.scoring import NO_CLASS
from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.database.packing import PackedFact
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
        facts: Iterable[Clause] | None = None,
    ) -> None:
        """If the `facts` are given, a row that is being left out stays in the tally."""
        self._tally = engine.part(Examples).tally
        if facts is None:
            self._tally.settle()
            facts = clauses_of(engine, EXAMPLE[0])
        self._tally.follow_source()
        estimator = with_declared_roles(estimator, self._tally.declared)
        self._measured = self._tally.measurements(estimator)
        # Reports name the rule for numbers, so the lab's is kept if nothing calls for another.
        is_lab = estimator.is_lab and not self._measured
        self.estimator = estimator._replace(numbers=LAB.numbers) if is_lab else estimator
        self._rows = self._collected(facts)
        if not len(self._rows):
            raise no_examples()
        self.keys = self._rows.keys
        if absent := [key for key in estimator.text if key not in self.keys.values()]:
            raise InputError(f"no example has the attribute {absent[0]}, which is to be text")
        reading, tests = self._reading(), None
        # For each row of a frequency table's cases, its place among the facts.
        self.cases = None if with_tests else cases_of(reading.table)
        reading = reading.expanded()
        if with_tests:
            self._rows = self._collected(clauses_of(engine, TEST[0]))
            if not len(self._rows):
                advice = "they are the rows to test on, and [loandat2]. loads some"
                raise existence_error("examples", indicator(*TEST), advice)
            tests = self._reading()
        source = engine.database.user[EXAMPLE].source
        self.dataset = DataFile(PurePath(source).name if source else "examples", reading, tests)

    def outcomes(self, result: Evaluation) -> list[Compound]:
        """`N-Actual-Predicted` for each tested row, with `none` where no class won."""
        classes = dict(enumerate(map(value_term, result.classes))) | {NO_CLASS: "none"}
        places = result.positions if self.cases is None else self.cases[result.positions]
        codes = places.tolist(), result.actual.tolist(), result.predicted.tolist()
        return [
            ("-", ("-", copy(self._rows.ids[place]), classes[actual]), classes[predicted])
            for place, actual, predicted in zip(*codes, strict=True)
        ]

    def _collected(self, clauses: Iterable[Clause]) -> FactColumns:
        declared, weight = self._tally.declared, self.estimator.weight
        attributes = {key: each for key, each in declared.attributes.items() if key != weight}
        rows = FactColumns(replace(declared, attributes=attributes))
        self._weights: list[float] = []
        for number, clause in enumerate(clauses, 1):
            if type(clause) is PackedFact and clause.key == EXAMPLE and weight is None:
                rows.add_split(clause.split())
                continue
            if type((fact := clause.head)[2]) is Var:
                continue
            row = row_of(fact[3])
            for pair in row if self._measured and fact[0] == TEST[0] else ():
                if pair[0] in self._measured and number_of(pair[1]) is None and not is_open(pair):
                    cause = f"{pair[0]} is a measurement, but {pair[1]} is not a number"
                    raise InputError(f"test/3, row {number}: {cause}")
            if weight is not None:
                is_weighed = fact[0] == EXAMPLE[0] or weight in dict(row)
                self._weights.append(weight_of(row, weight) if is_weighed else 1)
                row = [pair for pair in row if pair[0] != weight]
            rows.add(fact, row)
        return rows

    def _reading(self) -> Reading:
        table = self._rows.dataset(self._measured, self.keys, texts=self.estimator.text)
        ids = self._rows.id_column()
        if self._weights:
            table = replace(table, weights=np.array(self._weights, float))
        names = tuple(column.name for column in table.columns)
        keys = {name: value_of(key) for name, key in self.keys.items()}
        reading = Reading(table, () if ids is None else (ids,), (), names, True, keys)
        if (weight := self.estimator.weight) is None:
            return reading
        return replace(reading, weight=value_of(weight))
