"""Chooses the alpha for `alpha(auto)` at the prompt."""

from collections.abc import Hashable

import numpy as np

from bayeslog.lab.examples import Examples
from bayeslog.lab.learning import Example
from bayeslog.lab.snapshot import Snapshot
from bayeslog.lab.symbols import item_of, term_of
from bayeslog.models.estimators import Estimator
from bayeslog.models.validation import fit
from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.terms.types import make_list


def tuned(engine: Engine, estimator: Estimator) -> Estimator:
    """The estimator with the alpha that suits the rows. One that is being left out has no say.

    The retract-and-assert loop leaves out each in turn, so the table of them all is made once.
    """
    tally = engine.part(Examples).tally
    if estimator not in tally.cache:
        examples = list(tally.every_example())
        rows = Snapshot(engine, estimator, facts=map(_as_fact, examples))
        tally.cache[estimator] = rows, {_key(each): place for place, each in enumerate(examples)}
    rows, places = tally.cache[estimator]
    table = rows.dataset.table
    if tally.left_out:
        facts = np.arange(len(table)) if rows.cases is None else rows.cases
        table = table.take(np.flatnonzero(facts != places[_key(tally.left_out)]))
    return fit(table, estimator).estimator


def _as_fact(example: Example) -> Clause:
    label, row = example
    return Clause(("example", 0, term_of(label), make_list(map(item_of, row))), "true", False)


def _key(example: Example) -> Hashable:
    return example[0], *example[1]
