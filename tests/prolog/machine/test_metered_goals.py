"""The machine changes loops on entering and leaving a limit, which must change no answer."""

import pytest

from tests.prolog.compiler.test_random_programs import (
    Generator,
    both_ways,
    outcome,
    program_and_queries,
)


class LimitingGenerator(Generator):
    """Some of its goals run inside a limit, and some of those leave a goal to be woken."""

    def goal(self, names, depth):
        goal = super().goal(names, depth)
        if self.random.random() < 0.7:
            return goal
        return self.pick([f"limited(({goal}))", f"limited(freeze({self.variable()}, ({goal})))"])


@pytest.mark.parametrize("seed", range(16))
def test_compiled_rules_count_as_the_interpreter_does(new_prolog, seed):
    generator = Generator(seed)
    program, queries = program_and_queries(generator)
    program += """
        limited(Depth, G, Result) :- call_with_depth_limit(G, Depth, Result).
        % Without G's choice points, of which the interpreter leaves more.
        counted(Most, G, Result) :- call_with_inference_limit(once(G), Most, Result)."""
    sessions = both_ways(new_prolog, program)
    for query in queries:
        goals = [f"limited({depth}, {query}, _)" for depth in (2, 3, 50)]
        for goal in [*goals, f"counted({generator.random.randint(2, 9)}, {query}, _)"]:
            found, expected = (outcome(each, goal, "call") for each in sessions)
            assert found == expected or None in (found, expected), f"{program}\n?- {goal}."


@pytest.mark.parametrize("limit", ["call_with_depth_limit", "call_with_inference_limit"])
@pytest.mark.parametrize("seed", range(6))
def test_a_limit_that_is_not_reached_changes_nothing(new_prolog, seed, limit):
    program, queries = program_and_queries(LimitingGenerator(seed))
    limited = new_prolog().consult(f"limited(G) :- {limit}(G, 1000000, _).\n{program}")
    plain = new_prolog().consult(f"limited(G) :- call(G).\n{program}")
    plain.engine.may_compile = lambda predicate: False
    for query in queries:
        expected, found = (outcome(each, query, "call") for each in (plain, limited))
        assert found == expected or None in (found, expected), f"{program}\n?- {query}."


@pytest.mark.parametrize(
    "generator",
    [
        "between(1, 1000, _)",
        "length(L, _), L = [_, _, _, _, _, _|_], !",
        "sub_atom(abcd, _, _, _, _)",
    ],
)
def test_each_solution_of_a_built_in_is_an_inference(prolog, generator):
    prolog.consult(f"search :- {generator}, fail.")
    for goal in ("search", f"({generator}, fail)"):
        limited = f"call_with_inference_limit({goal}, 5, Result)"
        assert prolog.all("Result", limited) == "[inference_limit_exceeded]"
