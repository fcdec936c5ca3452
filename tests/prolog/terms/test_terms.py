"""Seeded properties of order, keys, copying and unification."""

import random
from functools import cmp_to_key

import pytest

from bayeslog.prolog.terms.order import compare, key, variant_key
from bayeslog.prolog.terms.traverse import copy, is_cyclic, is_ground, subterms, variables
from bayeslog.prolog.terms.types import PrologString, Var, fresh
from bayeslog.prolog.terms.unify import undo, unify, unify_with_copy

SEEDS = range(10)


def terms(seed, count):
    rng, pool = random.Random(seed), [fresh() for _ in range(3)]

    def term(depth):
        roll = rng.random()
        if roll < 0.15:
            return fresh(term(depth))
        if roll < 0.6 or depth > 2:
            return rng.choice([*pool, "a", "b", 1, 1.0, 2, PrologString("a")])
        return (rng.choice("fg"), *(term(depth + 1) for _ in range(rng.randint(1, 2))))

    return [term(0) for _ in range(count)]


@pytest.mark.parametrize("seed", SEEDS)
def test_keys_sort_as_compare_does(seed):
    sample = terms(seed, 200)
    assert list(map(key, sorted(sample, key=cmp_to_key(compare)))) == sorted(map(key, sample))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_copy_is_a_variant_with_variables_of_its_own(seed):
    for term in terms(seed, 100):
        duplicate = copy(term)
        assert variant_key(duplicate) == variant_key(term)
        assert not set(variables(duplicate)) & set(variables(term))
        assert (compare(duplicate, term) == 0) == is_ground(term)


@pytest.mark.parametrize("seed", SEEDS)
def test_small_and_large_terms_are_copied_and_searched_alike(seed):
    for count in (2, 20, 400):
        term = ("f", *terms(seed, count))
        assert variant_key(copy(term)) == variant_key(term)
        assert variables(term) == list({v: None for v in subterms(term) if type(v) is Var})


@pytest.mark.parametrize("seed", SEEDS)
def test_unifying_with_a_copy_needs_no_whole_copy(seed):
    sample = terms(seed, 300)
    for one, other in zip(sample[::2], sample[1::2], strict=True):
        for _ in range(seed * 3):
            one, other = ("g", one), ("g", other)
        stored, given, outcomes = copy(("p", one, one)), ("p", other, fresh()), []
        for is_whole in (True, False):
            trail = []
            if is_whole:
                unifies = unify(copy(stored), given, trail)
            else:
                unifies = unify_with_copy(stored, given, {}, trail)
            outcomes.append(unifies and (is_cyclic(given) or variant_key(given)))
            assert not set(trail) & set(variables(stored))
            undo(trail, 0)
        assert outcomes[0] == outcomes[1]


@pytest.mark.parametrize("seed", SEEDS)
def test_unifying_makes_terms_equal_and_undoing_restores_them(seed):
    sample, unified = terms(seed, 300), 0
    for one, other in zip(sample[::2], sample[1::2], strict=True):
        before, trail = key(("", one, other)), []
        if unify(one, other, trail):
            unified += 1
            assert compare(one, other) == 0
        undo(trail, 0)
        assert key(("", one, other)) == before
    assert 0 < unified < 150
