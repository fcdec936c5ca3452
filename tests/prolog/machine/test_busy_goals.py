"""A loop in a query, or a meta-call, gives the same answers whether or not it is compiled."""

import pytest

from bayeslog.prolog.machine import busy_goals
from tests.prolog.compiler.test_random_programs import (
    REPORT,
    Generator,
    both_ways,
    outcome,
    program_and_queries,
)


@pytest.fixture
def compile_after(monkeypatch):
    name = "bayeslog.prolog.machine.interpreter.VISITS_WORTH_COMPILING"
    return lambda visits: monkeypatch.setattr(name, visits)


@pytest.fixture
def compilations(prolog, monkeypatch):
    """What comes of each attempt to compile a single clause or a part of one."""
    results, compile_clause = [], prolog.engine.compiler.clause

    def recorded(*args):
        results.append(compile_clause(*args))
        return results[-1]

    monkeypatch.setattr(prolog.engine.compiler, "clause", recorded)
    return results


@pytest.mark.parametrize("seed", range(30))
def test_random_loops(new_prolog, compile_after, monkeypatch, seed):
    if seed % 2:
        monkeypatch.setattr(busy_goals, "_GOALS_PER_PART", 2)
    generator = Generator(seed, is_exotic=seed % 3 == 0)
    program = generator.program() + REPORT + ":- set_random(seed(1)).\n:- dynamic loop/4.\n"
    bodies = [f"member(X, [0, 1, _, 2, f(1), 1]), {generator.body(list('pqrs'))}" for _ in range(6)]
    program += "".join(f"loop({n}, X, Y, Z) :- {body}.\n" for n, body in enumerate(bodies))
    queries = [f"({body})" for body in bodies] + [f"loop({n}, X, Y, Z)" for n in range(6)]
    compiled, interpreted = new_prolog().consult(program), new_prolog().consult(program)
    for query in queries:
        compile_after(10**6)
        expected = outcome(interpreted, query, "call")
        compile_after(0)
        found = outcome(compiled, query, "call")
        assert found == expected or None in (found, expected), f"{program}\n?- {query}."


@pytest.mark.parametrize("seed", range(20))
def test_random_rules_compiled_part_by_part(new_prolog, compile_after, monkeypatch, seed):
    program, queries = program_and_queries(Generator(seed, is_exotic=seed % 3 == 0))
    compiled, interpreted = both_ways(new_prolog, program + ":- set_random(seed(1)).")
    monkeypatch.setattr("bayeslog.prolog.compiler.translation._MOST_GOALS", 2)
    monkeypatch.setattr("bayeslog.prolog.machine.resolution.USES_WORTH_COMPILING", 1)
    monkeypatch.setattr(busy_goals, "_GOALS_PER_PART", 2)
    for query in queries:
        compile_after(10**6)
        expected = outcome(interpreted, query, "call")
        compile_after(0)
        found = outcome(compiled, query, "call")
        assert found == expected or None in (found, expected), f"{program}\n?- {query}."


@pytest.mark.parametrize("seed", range(20))
def test_random_meta_calls(new_prolog, monkeypatch, seed):
    generator = Generator(seed, is_exotic=seed % 3 == 0)
    program = generator.program() + REPORT + ":- set_random(seed(1)).\n"
    program += "run(G) :- call(G).\n"
    compiled, interpreted = new_prolog().consult(program), new_prolog().consult(program)
    for _ in range(6):
        body = f"({generator.body(list('pqrs'))}, {generator.body(list('pqrs'))})"
        query = f"(member(X, [0, 1, _, 2, f(1), 1]), run({body}))"
        monkeypatch.setattr(busy_goals, "CALLS_WORTH_COMPILING", 10**6)
        expected = outcome(interpreted, query, "call")
        monkeypatch.setattr(busy_goals, "CALLS_WORTH_COMPILING", 0)
        found = outcome(compiled, query, "call")
        assert found == expected or None in (found, expected), f"{program}\n?- {query}."


@pytest.mark.parametrize(
    ("goal", "answers"),
    [
        ("between(1, inf, X), X * X > 10 ** 6, !", "[1001]"),
        ("between(1, inf, X), user:(X > 1000, !)", "[1001]"),
        ("T = c(0), between(1, 2000, N), nb_setarg(1, T, N), N > 1999, T = c(X)", "[2000]"),
        (
            "between(1, 1001, N), ( N = 1000 -> assertz(last(_, mine)) ; true ),"
            " last([a], X), N > 998",
            "[a,mine,mine]",
        ),
        ("between(-1000, 0, N), X is 1 // N, X > 0", "evaluation_error(zero_divisor)"),
    ],
)
def test_long_loops(prolog, goal, answers):
    assert prolog.all("X", goal) == answers


def test_an_error_in_a_long_loop_blames_no_predicate_that_the_query_lacks(prolog):
    goal = "catch((between(-1000, 0, N), _ is 1 // N, fail), error(_, context(Culprit, _)), true)"
    assert "call" not in prolog.all("Culprit", goal)


@pytest.mark.parametrize(
    "goal", ["between(1, 900, N), {}, fail ; true", "forall(between(1, 900, N), \\+ \\+ ({}))"]
)
def test_a_busy_body_is_compiled_once_and_not_from_each_of_its_goals(prolog, compilations, goal):
    assert prolog.succeeds(goal.format(", ".join(["succ(N, _)"] * 30)))
    assert 1 <= len(compilations) <= 3


@pytest.mark.parametrize("loops", ["between(1, 900, N), p(N, N, X)", "p(1, 900, X)"])
def test_a_long_busy_rule_is_compiled_in_a_few_parts(prolog, compilations, loops):
    goals = "".join(f"A{n + 1} is A{n} + 1, " for n in range(250))
    prolog.consult(f"p(Low, High, X) :- between(Low, High, A0), {goals} A0 > 898, X = A250.")
    assert prolog.all("X", loops) == "[1149,1150]"
    assert 8 <= len([code for code in compilations if code]) <= len(compilations) <= 12
