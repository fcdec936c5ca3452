"""TAN, AODE and bins, against their definitions written out the slow way."""

import math
import random
import weakref
from collections import Counter
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest

from bayeslog.data.columns import cells, coded
from bayeslog.data.dataset import Dataset, Nominal, Numeric
from bayeslog.files import InputError
from bayeslog.models.bins import cuts as bins_cuts
from bayeslog.models.bins import rows as bins_rows
from bayeslog.models.bins.cuts import Sample, cuts_of, cuts_without_each
from bayeslog.models.catalog import new_model
from bayeslog.models.dependence.survey import dependent_pairs
from bayeslog.models.estimators import ESTIMATORS, estimator_from
from bayeslog.models.explanation import explain
from bayeslog.models.flips import flips
from bayeslog.models.scoring import joined, score
from bayeslog.models.validation import cross_validate, fit, leave_one_out, score_left_out


def settings(**options):
    return estimator_from(options, ESTIMATORS["laplace"])


def table_of(seed, rows=24, gaps=0.15, numbers=False, weights=False):
    rng = random.Random(seed)
    classes = [*"abcabc", *(rng.choice("abc") for _ in range(rows - 6))]
    columns, last = [], classes
    for name in "pqrs":
        last = [before if rng.random() < 0.5 else rng.choice("aabbccd") for before in last]
        columns.append(coded(name, [None if rng.random() < gaps else value for value in last]))
    for name, digits in [("x", 0), ("y", 2)] * numbers:
        x = [round(2 * ord(label) + rng.gauss(0, 1), digits) for label in classes]
        columns.append(Numeric(name, np.where([rng.random() < gaps for _ in x], np.nan, x)))
    own = np.array([rng.choice([0.1, 0.7, 1, 2.5]) for _ in classes]) if weights else None
    return Dataset(tuple(columns), coded("class", classes), own)


def examples_of(table):
    return [(table.target.cell(i), dict(table.row(i))) for i in range(len(table))]


def conditional(examples, label, row, name, parent):
    """The m-estimate, with m = 1."""
    given = [r for c, r in examples if c == label and name in r]
    given = [r for r in given if parent in (None, name) or r.get(parent) == row[parent]]
    values = {r[name] for _, r in examples if name in r}
    return (sum(r[name] == row[name] for r in given) + Fraction(1, len(values))) / (len(given) + 1)


def joint(examples, label, row, parent_of):
    prior = Fraction(sum(c == label for c, _ in examples), len(examples))
    return prior * math.prod(conditional(examples, label, row, a, parent_of(a)) for a in row)


def information(examples, first, second):
    known = [(c, r[first], r[second]) for c, r in examples if first in r and second in r]
    n = [Counter(map(key, known)) for key in (lambda t: t[0], lambda t: t[:2], lambda t: t[::2])]
    terms = (
        count * math.log2(count * n[0][c] / (n[1][c, a] * n[2][c, b]))
        for (c, a, b), count in Counter(known).items()
    )
    return sum(terms) / len(examples)


@pytest.mark.parametrize("seed", range(4))
def test_aode_is_the_mean_of_one_product_for_each_parent(seed):
    table = table_of(seed)
    model, examples = fit(table, settings(model="aode")), examples_of(table)
    for _, row in examples[:8]:
        found = explain(model, list(row.items()))
        for label in "abc":
            mean = sum(joint(examples, label, row, lambda _, p=p: p) for p in row) / len(row)
            assert found.products[label] == mean
            assert found.log_products[label] == pytest.approx(math.log(mean))


@pytest.mark.parametrize("seed", range(4))
def test_tan_multiplies_along_the_heaviest_spanning_tree(seed):
    table = table_of(seed)
    model, examples = fit(table, settings(model="tan", m=1)), examples_of(table)
    bits = {frozenset(pair): information(examples, *pair) for pair in combinations("pqrs", 2)}
    assert {frozenset(link[:2]): link.bits for link in dependent_pairs(table)} == pytest.approx(
        bits
    )
    trees = (links for links in combinations(bits, 3) if len(frozenset().union(*links)) == 4)
    parents = model.parents()
    assert parents.keys() == set("qrs")
    assert sum(bits[frozenset(link)] for link in parents.items()) == pytest.approx(
        max(sum(map(bits.get, links)) for links in trees)
    )
    for (_, row), label in product(examples[:8], "abc"):
        known = {name: parent for name, parent in parents.items() if parent in row}
        expected = joint(examples, label, row, known.get)
        assert explain(model, list(row.items())).products[label] == expected


@pytest.mark.parametrize("model", ["tan", "aode"])
def test_a_missing_value_counts_as_one_of_its_own(model):
    table = table_of(5)
    columns = (coded(c.name, [cell or "gap" for cell in cells(c)]) for c in table.attributes)
    filled = Dataset(tuple(columns), table.target)
    estimator = settings(model=model, unknown="value")
    found, expected = (leave_one_out(each, estimator) for each in (table, filled))
    assert found.log_probabilities == pytest.approx(expected.log_probabilities)


def test_a_pull_under_aode_is_what_skipping_the_value_would_lose():
    table = table_of(6, gaps=0)
    model, row = fit(table, settings(model="aode")), table.row(0)
    found = explain(model, row)

    def odds(pairs):
        logs = model.log_joint(pairs)
        return (logs[found.standings[0]] - logs[found.standings[1]]) / math.log(2)

    for term in found.terms:
        assert term.pull == pytest.approx(odds(row) - odds([p for p in row if p != term[:2]]))


OPTIONS = [
    {"model": "tan"},
    {"model": "aode"},
    {"model": "tan", "estimator": "plain", "bins": 3},
    {"model": "aode", "estimator": "plain", "priors": "uniform"},
    {"bins": "auto"},
    {"bins": 4, "estimator": "weka", "cost": "a=4"},
]


@pytest.mark.parametrize("options", OPTIONS, ids=str)
@pytest.mark.parametrize(("seed", "weights"), [(0, False), (1, True)])
def test_one_pass_equals_learning_without_each_row(options, seed, weights):
    table, estimator = table_of(seed, 16, numbers=True, weights=weights), settings(**options)
    found = joined(score_left_out(table, estimator))
    for row in range(len(table)):
        model = fit(table.take(np.delete(np.arange(len(table)), row)), estimator)
        expected = model.classify(table.row(row))
        shares = np.exp(found.log_probabilities[:, row])
        assert shares == pytest.approx(list(expected.probabilities.values()), abs=1e-9)
        assert [*model.classes, None][found.predicted[row]] == expected.label
    by_folds = cross_validate(table, estimator, len(table))
    assert np.exp(by_folds.log_probabilities) == pytest.approx(np.exp(found.log_probabilities))


@pytest.mark.parametrize("options", [{}, {"estimator": "plain"}, {"unknown": "value"}], ids=str)
@pytest.mark.parametrize("model", ["tan", "aode"])
@pytest.mark.parametrize("seed", range(3))
def test_leaving_out_many_rows_at_once_equals_a_fold_for_each(options, model, seed):
    table, estimator = table_of(seed, 120), settings(model=model, **options)
    lone = coded("t", ["rare", *random.Random(seed).choices("uv", k=119)])
    table = Dataset((*table.attributes, lone), table.target)
    at_once, by_folds = leave_one_out(table, estimator), cross_validate(table, estimator, 120)
    assert np.exp(at_once.log_probabilities) == pytest.approx(np.exp(by_folds.log_probabilities))


@pytest.mark.parametrize("model", ["tan", "aode"])
def test_a_class_that_no_single_attribute_tells(model):
    first, second = np.random.default_rng(0).integers(2, size=(2, 200))
    columns = Nominal("p", ("0", "1"), first), Nominal("q", ("0", "1"), second)
    table = Dataset(columns, Nominal("class", ("same", "differ"), first ^ second))
    assert leave_one_out(table, settings(model=model)).accuracy == 1
    assert leave_one_out(table, settings()).accuracy < 0.7
    found = flips(fit(table, settings(model=model)), [("p", "0"), ("q", "1")])
    assert {flip.changes for flip in found} == {(("p", "0", "1"),), (("q", "1", "0"),)}


@pytest.mark.parametrize("model", ["naive", "tan"])
@pytest.mark.parametrize("numbers", [False, True])
def test_a_model_is_freed_without_the_cycle_collector(model, numbers):
    model = fit(table_of(0, rows=20, numbers=numbers), settings(model=model, alpha="auto"))
    model.classify([])
    references = weakref.ref(model), weakref.ref(getattr(model, "counted", model))
    del model
    assert [reference() for reference in references] == [None, None]


def test_too_many_pairs_are_refused():
    wide = Nominal("wide", tuple(map(str, range(9000))), np.arange(9000))
    table = Dataset((wide,), Nominal("class", ("a", "b"), np.arange(9000) % 2))
    with pytest.raises(InputError, match=r"too many pairs.*wide has the most values, 9,000"):
        fit(table, settings(model="aode"))


def sample_of(numbers, classes):
    return Sample(np.array(numbers, float), np.array(classes), np.ones(len(classes)))


@pytest.mark.parametrize(
    ("numbers", "classes", "bins", "cuts"),
    [
        ([4.3, 5, 7.9], [0, 0, 0], 3, (5.5, 6.7)),
        ([2, 2], [0, 1], 3, ()),
        ([-1e308, 1e308], [0, 1], 2, (0,)),
        (range(30), [0] * 10 + [1] * 10 + [2] * 10, "auto", (9.5, 19.5)),
        (range(30), [0, 1] * 15, "auto", ()),
        # Witten and Frank's temperatures, for which no split pays for itself.
        (
            [64, 65, 68, 69, 70, 71, 72, 72, 75, 75, 80, 81, 83, 85],
            [1, 0, 1, 1, 1, 0, 0, 1, 1, 1, 0, 1, 1, 0],
            "auto",
            (),
        ),
    ],
)
def test_cuts(numbers, classes, bins, cuts):
    assert cuts_of(sample_of(numbers, classes), bins) == cuts


@pytest.mark.parametrize("seed", range(8))
def test_the_cuts_without_each_number(seed, monkeypatch):
    monkeypatch.setattr(bins_cuts, "_CELLS_AT_ONCE", 100)
    rng = np.random.default_rng(seed)
    classes = rng.integers(4, size=50)
    sample = sample_of((classes + rng.normal(0, 0.35, 50)).round(seed % 3), classes)
    if seed % 2:
        sample = sample._replace(weights=rng.choice([0.5, 1, 3], 50))
    cases, chosen = cuts_without_each(sample, "auto")
    for row in range(50):
        assert cases[chosen[row]] == cuts_of(sample.take(np.arange(50) != row), "auto")


@pytest.mark.parametrize("most_recounts", [0, 10_000])
def test_a_row_has_no_say_in_its_own_cuts(monkeypatch, most_recounts):
    monkeypatch.setattr(bins_rows, "_MOST_RECOUNTS", most_recounts)
    numbers = Numeric("x", np.array([*range(10), 12, *range(20, 30)], float))
    table = Dataset((numbers,), coded("class", "a" * 10 + "b" * 11))
    estimator = settings(bins="auto")
    assert joined(score(fit(table, estimator), table)).predicted[10] == 1
    assert leave_one_out(table, estimator).missed.tolist() == [10]


@pytest.mark.parametrize("bins", ["auto", 3])
def test_rows_that_are_held_out_in_turn_are_seldom_counted_again(monkeypatch, bins):
    table = table_of(1, rows=200, numbers=True)
    expected = leave_one_out(table, settings(bins=bins))
    model = new_model(table.schema, settings(bins=bins))
    model.add_all((table.target.cell(i), table.row(i)) for i in range(len(table)))
    counts, count = [], type(model)._count
    monkeypatch.setattr(type(model), "_count", lambda *args: counts.append(1) or count(*args))
    found = model.ask_each(model.predict, table, left_out=True)
    assert found == [expected.classes[code] for code in expected.predicted]
    assert len(counts) < len(table) / 4
