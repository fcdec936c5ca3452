"""Whole tables in numpy give what the scalar model gives, one row at a time."""

import random
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from bayeslog.data.dataset import MISSING, Dataset, Nominal, Numeric
from bayeslog.models import scoring
from bayeslog.models.arithmetic import exact
from bayeslog.models.catalog import new_model
from bayeslog.models.distributions import categorical
from bayeslog.models.estimators import ESTIMATORS, estimator_from
from bayeslog.models.flips import flips
from bayeslog.models.scoring import NO_CLASS, joined, score
from bayeslog.models.validation import (
    cross_validate,
    fit,
    leave_one_out,
    score_left_out,
    stratified_folds,
)

VARIANTS = [*ESTIMATORS.values(), estimator_from({"alpha": 0.3}), estimator_from({"m": 3})]
each_estimator = pytest.mark.parametrize("estimator", VARIANTS, ids=lambda e: e.name)


def random_table(seed, rows=None):
    """A small table with gaps, rare values, a class without rows, constants and outliers."""
    rng = random.Random(seed)
    rows = rows or rng.randint(2, 14)
    gaps = rng.choice([0, 0, 0.3])

    def nominal(name, values, gaps):
        codes = [
            MISSING if rng.random() < gaps else rng.randrange(len(values)) for _ in range(rows)
        ]
        return Nominal(name, (*values, "unused"), np.array(codes, np.int8))

    def numeric(name):
        pool = rng.choice([[0.1], [1, 2, 3, 7.5], [0.1, 0.1, 0.1, 0.3], [1, 2, 4, 1e9], range(99)])
        numbers = [np.nan if rng.random() < gaps else rng.choice(pool) for _ in range(rows)]
        return Numeric(name, np.array(numbers, float))

    columns = [
        nominal(f"a{i}", "xyzw"[: rng.randint(1, 4)], gaps) for i in range(rng.randint(0, 4))
    ]
    columns += [numeric(f"n{i}") for i in range(rng.choice([0, 0, 1, 2]))]
    rng.shuffle(columns)
    return Dataset(tuple(columns), nominal("class", ["b", "10", "a", "9"][: rng.randint(1, 4)], 0))


def recoded(table):
    """The same rows as another file would hold them: columns and values in another order."""

    def turned(column):
        if isinstance(column, Numeric):
            return column
        codes = np.where(column.codes == MISSING, MISSING, len(column.values) - 1 - column.codes)
        return Nominal(column.name, column.values[::-1], codes)

    return Dataset(tuple(map(turned, table.attributes[::-1])), turned(table.target))


def loop(table, estimator, groups, weights):
    """Remove each group of rows, classify it, and add it again."""
    model = new_model(table.schema, estimator)
    rows = [(table.target.cell(i), table.row(i), exact(w)) for i, w in enumerate(weights)]
    for row in rows:
        model.add(*row)
    results = {}
    for group in groups:
        for i in group:
            model.hold_out(*rows[i])
        results |= {i: model.classify(rows[i][1]) for i in group}
        for i in group:
            model.hold_out(*rows[i], sign=-1)
    return [results[i] for i in range(len(table))]


def assert_same(scores, predictions, classes):
    for i, expected in enumerate(predictions):
        probabilities = dict(zip(classes, np.exp(scores.log_probabilities[:, i]), strict=True))
        assert probabilities == pytest.approx(expected.probabilities, abs=1e-5)
        assert scores.all_zero[i] == expected.all_zero
        label = None if scores.predicted[i] == NO_CLASS else classes[scores.predicted[i]]
        assert (label, scores.tied[i]) == (expected.label, bool(expected.tied))


@each_estimator
@pytest.mark.parametrize("form", ["plain", "weighted", "sparse, in small blocks"])
def test_leave_one_out(estimator, form, monkeypatch):
    sparse = form.startswith("sparse")
    if sparse:
        monkeypatch.setattr(categorical, "_TABLE_CELLS", 0)
        monkeypatch.setattr(scoring, "_BLOCK_CELLS", 0)
    for seed in range(6 if sparse else 50):
        table = random_table(seed, rows=70 if sparse else None)
        weights = None
        if form == "weighted":
            weights = np.random.default_rng(seed).choice([0.25, 1, 3.5], len(table))
        each = [1] * len(table) if weights is None else weights.tolist()
        expected = loop(table, estimator, [[i] for i in range(len(table))], each)
        assert_same(
            joined(score_left_out(replace(table, weights=weights), estimator)),
            expected,
            list(expected[0].probabilities),
        )


@each_estimator
def test_folds(estimator):
    for seed in range(40):
        table = random_table(seed)
        count = min(3, len(table))
        folds = stratified_folds(table.target.codes, count, seed)
        expected = loop(table, estimator, folds, [1] * len(table))
        result = cross_validate(table, estimator, count, seed)
        labels = [None if c == NO_CLASS else result.classes[c] for c in result.predicted]
        assert labels == [prediction.label for prediction in expected]


@each_estimator
def test_one_row_and_many_rows_agree_on_new_rows(estimator):
    for seed in range(40):
        table = random_table(seed, rows=12)
        model = fit(table.take(slice(6)), estimator)
        expected = [model.classify(table.row(i)) for i in range(len(table))]
        assert_same(joined(score(model, recoded(table))), expected, model.classes)


@each_estimator
def test_merging_equals_fitting_on_all_rows(estimator):
    for seed in range(30):
        table = random_table(seed, rows=12)
        first = fit(table.take(slice(5)), estimator)
        second = fit(recoded(table.take(slice(5, 12))), estimator)
        first.merge(second)
        merged, whole = (joined(score(m, table)) for m in (first, fit(table, estimator)))
        assert np.exp(merged.log_probabilities) == pytest.approx(
            np.exp(whole.log_probabilities), abs=1e-5
        )


@each_estimator
def test_a_weight_is_that_many_copies(estimator):
    for seed in range(20):
        table = random_table(seed, rows=10)
        copies = np.random.default_rng(seed).integers(0, 4, 10)
        weighted = fit(replace(table, weights=copies.astype(float)), estimator)
        repeated = fit(table.take(np.repeat(np.arange(10), copies)), estimator)
        one, other = (
            np.exp(joined(score(m, table)).log_probabilities) for m in (weighted, repeated)
        )
        assert one == pytest.approx(other, abs=1e-5)


def test_alpha_auto_is_chosen_without_the_row_that_it_scores():
    auto = estimator_from({"alpha": "auto"})
    for seed in range(5):
        table = random_table(seed, rows=9)
        result = leave_one_out(table, auto)
        for i in range(9):
            rest = table.take(np.arange(9) != i)
            scores = joined(score(fit(rest, auto), table.take([i])))
            expected = scores.log_probabilities[result.actual[i], 0]
            assert np.exp(result.log_actual[i]) == pytest.approx(np.exp(expected), abs=1e-6)


@each_estimator
def test_flips_are_all_the_minimal_ones_that_trying_everything_finds(estimator):
    for seed in range(60):
        table = random_table(seed, rows=12)
        table = Dataset(tuple(c for c in table.attributes if isinstance(c, Nominal)), table.target)
        model = fit(table.take(slice(11)), estimator)
        row = table.row(11)
        winner = model.predict(row)
        options = [{(a, w) for w in [v, *model.conditionals[a].alternatives(9)]} for a, v in row]
        flipping = {
            frozenset(changed) - set(row)
            for changed in product(*options)
            if model.predict(changed) not in (winner, None)
        }
        minimal = {one for one in flipping if not any(other < one for other in flipping)}
        found = [frozenset((c.attribute, c.new) for c in f.changes) for f in flips(model, row)]
        assert set(found) == minimal
        assert list(map(len, found)) == sorted(map(len, minimal))
