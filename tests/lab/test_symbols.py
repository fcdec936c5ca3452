import random

import pytest

from bayeslog.lab.symbols import pair_of, row_of
from bayeslog.prolog.terms.types import CONS, NIL, PrologString, fresh, make_list, split_list


@pytest.mark.parametrize("seed", range(5))
def test_a_whole_list_gives_the_pairs_that_its_items_give(seed):
    rng = random.Random(seed)
    plain = ["a", "b", 1, 1.0, -0.0, 0.0, PrologString("a"), NIL]
    odd = [fresh(), fresh("a"), fresh(2.5), ("f", 1), ("f", fresh()), ("=", "a"), "=ab"]

    def term(usual):
        return rng.choice(odd if rng.random() < 0.05 else usual)

    for _ in range(400):
        values = rng.sample(plain, rng.randint(1, 3))
        items = [term([("=", term(["x", "y"]), term(values))]) for _ in range(rng.randrange(5))]
        tail = term([NIL] * 5 + [fresh((CONS, ("=", "z", 1), NIL)), ("g", ("=", "z", 1), NIL)])
        listed = make_list(items, tail)
        expected = [pair_of(item) for item in split_list(listed)[0]]
        found = row_of(listed)
        assert found == expected
        assert [type(value) for _, value in found] == [type(value) for _, value in expected]
