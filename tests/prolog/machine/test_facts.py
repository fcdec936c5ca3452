"""The code for a fact's shape unifies as the general way does, and shares nothing with the fact."""

import math
import random

import pytest

from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.machine.facts import USES_WORTH_CODE, unify_with_fact
from bayeslog.prolog.terms.order import variant_key
from bayeslog.prolog.terms.traverse import subterms
from bayeslog.prolog.terms.types import PrologString, fresh
from bayeslog.prolog.terms.unify import undo, unify

CONSTANTS = ["a", "f", 1, 1.0, 0.0, -0.0, math.nan, PrologString("a"), ("f",)]


def ground(rng, depth):
    if rng.random() < 0.2 * depth:
        constant = rng.choice(CONSTANTS)
        return (*constant,) if type(constant) is tuple else constant
    return (rng.choice("fg"), *(ground(rng, depth + 1) for _ in range(rng.randint(1, 2))))


def blurred(rng, term, pool):
    """The term with variables, links and other terms here and there."""
    roll = rng.random()
    if roll < 0.2:
        return rng.choice([*pool, fresh(), fresh(), fresh(fresh())])
    if roll < 0.25:
        return ground(rng, 4)
    if type(term) is tuple:
        term = (term[0], *(blurred(rng, arg, pool) for arg in term[1:]))
    return fresh(term) if roll < 0.4 else term


def outcome(attempt, goal, head):
    trail = []
    found = attempt(trail) and variant_key(goal)
    compounds = [
        {id(part) for part in subterms(each) if type(part) is tuple} for each in (goal, head)
    ]
    undo(trail, 0)
    return found, set.isdisjoint(*compounds)


@pytest.mark.parametrize("seed", range(20))
def test_a_busy_fact_unifies_as_any_term_does(seed):
    rng = random.Random(seed)
    head = ("p", ground(rng, 1), ground(rng, 3), ground(rng, 5))
    fact, pool, matched = Clause(head, "true", ground=True), [fresh()], 0
    for _ in range(2 * USES_WORTH_CODE):
        goal = ("p", *(blurred(rng, arg, pool) for arg in head[1:]))
        match = fact.matcher or unify_with_fact
        expected, _ = outcome(lambda trail: unify(head, goal, trail), goal, head)  # noqa: B023
        found, is_apart = outcome(lambda trail: match(fact, goal, trail), goal, head)  # noqa: B023
        assert found == expected
        assert is_apart or not found
        matched += bool(found)
    assert fact.matcher and matched > 20


def test_changing_what_a_busy_fact_gave_leaves_the_fact_alone(prolog):
    prolog.consult(":- dynamic state/1.\nstate(s(count(0), [a])).")
    change = "state(s(C, _)), C == count(0), setarg(1, C, 1), state(S), S == s(count(0), [a])"
    assert prolog.succeeds(f"forall(between(1, 300, _), ({change}))")
