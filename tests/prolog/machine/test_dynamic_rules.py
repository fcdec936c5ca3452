"""A dynamic predicate gives the same answers whether or not it is compiled as a whole."""

import pytest

from tests.prolog.compiler.test_random_programs import (
    ARITIES,
    Generator,
    outcome,
    program_and_queries,
)


@pytest.fixture
def compile_after(monkeypatch):
    name = "bayeslog.prolog.machine.resolution.USES_WORTH_COMPILING"
    return lambda uses: monkeypatch.setattr(name, uses)


class ChangingGenerator(Generator):
    """Its programs add and remove their own clauses, some from goals that a binding wakes."""

    def goal(self, names, depth):
        if self.random.random() < 0.85:
            return super().goal(names, depth)
        changes = ["asserta({})", "assertz({})", "ignore(retract(({} :- _)))"]
        change = self.pick(changes).format(self.call(list(ARITIES)))
        count = f"N{self.random.randrange(10**6)}"
        limited = f"(flag(changes, {count}, {count} + 1), {count} < 8 -> {change} ; true)"
        return self.pick([limited, f"freeze({self.variable()}, {limited})"])


@pytest.mark.parametrize("seed", range(24))
def test_random_programs_that_change_themselves(new_prolog, compile_after, seed):
    program, queries = program_and_queries(ChangingGenerator(seed))
    program = f":- dynamic p/3, q/2, r/2, s/1.\n{program}"
    compiled, interpreted = new_prolog().consult(program), new_prolog().consult(program)
    for query in queries * 2:
        compile_after(10**6)
        expected = outcome(interpreted, query, "call")
        compile_after(2)
        found = outcome(compiled, query, "call")
        assert found == expected or None in (found, expected), f"{program}\n?- {query}."


COUNTING = """
:- dynamic down/2.
down(0, done).
down(N, R) :- N > 0, change(N), M is N - 1, down(M, R).
woken(R) :- freeze(X, asserta(down(_, woken))), bind_and_call(X, R).
bind_and_call(X, R) :- X = 1, down(1, R).
"""


@pytest.mark.parametrize(
    ("change", "goal", "answers"),
    [
        ("change(_).", "down(1000, R)", "[done]"),
        ("change(N) :- N = 5 -> asserta(down(3, new)) ; true.", "down(1000, R)", "[new,done]"),
        ("change(N) :- N = 5 -> retract(down(0, _)) ; true.", "down(1000, R)", "[]"),
        ("change(_).", "down(1000, _), once(woken(R))", "[woken]"),
    ],
)
def test_a_busy_rule_sees_each_change_at_its_next_call(prolog, change, goal, answers):
    assert prolog.consult(COUNTING + change).all("R", goal) == answers
    assert prolog.engine.database.user["down", 2].compiled_whole_at
