"""A dynamic predicate gives the same answers whether or not it is compiled as a whole."""

import random
import re

import pytest

from bayeslog.prolog.machine import resolution
from tests.prolog.compiler.test_random_programs import (
    ARITIES,
    Generator,
    outcome,
    program_and_queries,
)


@pytest.fixture
def compile_after(monkeypatch):
    def set_thresholds(uses, settled_calls):
        monkeypatch.setattr(resolution, "USES_WORTH_COMPILING", uses)
        monkeypatch.setattr(resolution, "SETTLED_CALLS_PER_CLAUSE", settled_calls)

    return set_thresholds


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
        compile_after(10**6, 10**6)
        expected = outcome(interpreted, query, "call")
        compile_after(2, 1)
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


@pytest.mark.parametrize("after", ["true", "not(N = 0)", "( N > 1 -> succ(_, N) ; true )"])
def test_a_busy_loop_sees_a_change_that_it_makes_itself(prolog, after):
    prolog.consult(f"""
        :- dynamic down/2.
        down(0, done).
        down(N, R) :-
            N > 0, ( N = 5 -> assertz(down(3, new)) ; true ), {after}, M is N - 1, down(M, R).
    """)
    assert prolog.all("R", "down(1000, R)") == "[done,new]"


def test_no_code_is_kept_for_a_large_clause_that_has_gone(prolog):
    prolog.consult("""
        task(N) :-
            numlist(1, N, L), assertz((has(X) :- memberchk(X, L))),
            forall(between(1, 300, _), has(1)), retractall(has(_)).
    """)
    assert prolog.succeeds("task(5), task(5), task(3000)")
    assert len(prolog.engine.database.user["has", 1].codes) == 1


def test_a_predicate_is_compiled_again_each_time_that_it_settles(prolog):
    prolog.consult("""
        :- dynamic kind/2.
        task(N, Sum) :-
            retractall(kind(_, _)), assertz(kind(a, N)), assertz(kind(b, 0)),
            Goal = kind(_, X), aggregate_all(sum(X), (between(1, 1500, _), Goal), Sum).
    """)
    kind = prolog.engine.database.user["kind", 2]
    for n in range(6):
        assert prolog.all("Sum", f"task({n}, Sum)") == f"[{1500 * n}]"
        assert kind.compiled_whole_at[-1] == kind.clauses.changes


def test_a_predicate_that_keeps_changing_is_not_compiled(prolog):
    step = "retract(count(A)), B is A + 1, assertz(count(B)), count(_), count(_)"
    goal = f"assertz(count(0)), forall(between(1, 2000, _), ({step})), count(N)"
    assert prolog.all("N", goal) == "[2000]"
    assert not prolog.engine.database.user["count", 1].compiled_whole_at


@pytest.mark.parametrize("seed", range(12))
def test_settled_facts_give_the_same_answers(new_prolog, compile_after, seed):
    pick = random.Random(seed).choice
    values = ["a", "b", "1", "1.0", "-0.0", "0.0", '"a"', "[]", "[a]", "f(a)", "f(b)", "f(a, 1)"]
    asked = [*values, *["X", "Y"] * 6, "f(X)", "[X|Y]"]
    compiled, interpreted = (new_prolog().consult(":- dynamic t/2.") for _ in range(2))
    for _ in range(30):
        fact, goal = (f"t({pick(terms)}, {pick(terms)})" for terms in (values, asked))
        change = pick([f"assertz({fact})", f"asserta({fact})", f"ignore(retract({goal}))"])
        spoil = "forall((t(T, _), T = f(_)), nb_setarg(1, T, z))"
        query = f"(between(1, 20, I), {goal}, (I = 20 -> {change} ; true) ; {spoil}, {change})"
        query += ", aggregate_all(count, t(_, _), N), (N > 8 -> once(retract(t(_, _))) ; true)"
        compile_after(10**6, 10**6)
        expected = interpreted.all("I-X-Y-N", query)
        compile_after(10**6, 1)
        found = compiled.all("I-X-Y-N", query)
        assert re.sub(r"_\w+", "_", found) == re.sub(r"_\w+", "_", expected), query
    assert compiled.engine.database.user["t", 2].compiled_whole_at
