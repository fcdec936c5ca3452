"""Compiled calls to dynamic predicates give what the interpreter gives, while those change."""

import random

import pytest

from tests.prolog.compiler.test_random_programs import (
    REPORT,
    Generator,
    both_ways,
    outcome,
    program_and_queries,
)

CONSTANTS = ["a", "a", "b", "1", "1", "2", "1.0", "0.0", "-0.0", '"a"', "f(a)", "f(1)", "[a, f(b)]"]
CALLERS = [
    "{0}",
    "{0}, {1}",
    "{0}, !, {1}",
    "( {0} -> {1} ; X = none )",
    "{0}, \\+ {1}",
    "findall(X-Y, ({0}, {1}), Z)",
    "{0}, once(({1}, write(x)))",
    "{0}, ignore(retract({1}))",
    "{0}, ( compound(X) -> setarg(1, X, changed) ; true ), {1}",
]


def term(rng, others):
    return f"p({', '.join(rng.choice(rng.choice([CONSTANTS, others])) for _ in range(3))})"


def change(rng, others):
    fact = term(rng, others)
    choices = [f"assertz({fact})", f"asserta({fact})", f"ignore(retract({term(rng, ['_'])}))"]
    rare = ["retractall(p(_, _, _))", "retractall(p(A, A, _))", f"retractall({term(rng, ['_'])})"]
    return rng.choice(choices if rng.random() < 0.95 else rare)


@pytest.mark.parametrize("seed", range(16))
def test_calls_to_dynamic_rules_agree_with_the_interpreter_before_and_after_a_change(
    new_prolog, seed
):
    generator = Generator(seed)
    program, queries = program_and_queries(generator)
    sessions = both_ways(new_prolog, f":- dynamic p/3, q/2, r/2, s/1.\n{program}")
    added = f"asserta({generator.call('q')}), assertz({generator.call('r')}), asserta(s(new))"
    for change in ("true", added, "retractall(p(_, _, _))"):
        for prolog in sessions:
            assert prolog.succeeds(change)
        for query in queries:
            found, expected = (outcome(each, query, "call") for each in sessions)
            assert found == expected or None in (found, expected), f"{program}\n?- {query}."


@pytest.mark.parametrize("seed", range(12))
def test_calls_to_changing_facts_agree_with_the_interpreter(new_prolog, seed):
    rng = random.Random(seed)
    others = [["a", "b"], ["a", "a", "a", "_", "f(V)", "V"]][seed % 2]
    variables = ["X", "Y", "Z", "W", "_", "f(X)"]
    rules = (
        rng.choice(CALLERS).format(term(rng, variables), term(rng, variables)) for _ in range(8)
    )
    program = "".join(f"t{n}(W, L) :- {body}, L = [X, Y, Z].\n" for n, body in enumerate(rules))
    sessions = both_ways(new_prolog, f":- dynamic p/3.\n{program}{REPORT}")
    for turn in range(4):
        changes = [change(rng, others) for _ in range(40)]
        if turn == 3:
            changes.append("asserta((p(A, B, _) :- write(rule), A = B))")
        for prolog in sessions:
            assert prolog.succeeds(", ".join(f"\\+ \\+ {each}" for each in changes))
        for n in range(8):
            query = f"t{n}({rng.choice(['W', *CONSTANTS])}, L)"
            found, expected = (outcome(each, query, "call") for each in sessions)
            assert found == expected, f"{program}\n?- {query}."
