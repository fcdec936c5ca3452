"""The built-ins whose goals the compiler writes out give what they give when they are called."""

import pytest

from tests.prolog.compiler.test_random_programs import Generator, both_ways, outcome
from tests.prolog.compiler.test_random_programs import program_and_queries as random_program

# `{0}` to `{2}` are variables, `{3}` is a term and `{4}` a goal.
COLLECTORS = [
    "findall({3}, {4}, [{0}|{1}])",
    "bagof({3}, {4}, {0})",
    "setof({0}, {4}, {1})",
    "setof({0}, {1}^{4}, [{2}|_])",
    "bagof({0}, {1}^{2}^{4}, {3})",
    "bagof({0}, member({0}-{1}, [1-a, 2-{2}, 0-a, {2}-b, 3-{2}]), {3})",
    "setof({0}, member({0}-{1}, [2-a, 1-b, 0-a, 2-a]), {2})",
    "aggregate_all(count, {4}, {0})",
    "aggregate_all(count, {1}^{4}, {3})",
    "aggregate_all(bag({3}), {4}, {0})",
    "aggregate_all(set({0}), ({4}, ground({0})), {1})",
    "aggregate_all(sum({0} * 2), (member({0}, [1, 2.0, 3]), {4}), {1})",
    "aggregate_all(max({0}), (member({0}, [1, 1.0, 0]), {4}), {1})",
    "aggregate_all(min({0} - 1), {4}, {1})",
    "aggregate_all(max({0}, {3}), (member({0}, [1, 2, 2, 0]), {4}), {1})",
    "aggregate_all(min({0}, {1}), member({0}-{1}, [1-a, 0-b, 0-c]), {3})",
    "phrase(item({0}), [1, {1}], {2})",
    "phrase(item({0}), {3})",
    "phrase((item({0}), !), [1, {1}], {2})",
]


class CollectingGenerator(Generator):
    def collector(self, names, depth):
        goal = f"({self.body(names, depth + 1)})"
        return self.pick(COLLECTORS).format(*(self.variable() for _ in range(3)), self.term(), goal)

    def goal(self, names, depth):
        if depth < 2 and self.random.random() < 0.3:
            return self.collector(names, depth)
        return super().goal(names, depth)

    def search(self, names):
        return self.collector(names, 1)


@pytest.mark.parametrize("seed", range(16))
def test_collecting_solutions_agrees_with_the_interpreter(new_prolog, seed):
    generator = CollectingGenerator(seed, is_exotic=seed % 4 == 3, searches=True)
    program, queries = random_program(generator)
    program += "item(X) --> [X].\nitem(none) --> [].\n:- set_random(seed(1))."
    sessions = both_ways(new_prolog, program)
    for query in queries:
        for runner in ("call", "constrained"):
            found, expected = (outcome(each, query, runner) for each in sessions)
            assert found == expected or None in (found, expected), f"{program}\n?- {query}."


@pytest.mark.parametrize(("lists", "arity"), [("a", 2), ("a, []", 3), ("[], a", 3)])
def test_phrase_names_itself_when_it_is_given_no_list(prolog, lists, arity):
    prolog.consult(f"empty --> [].\ncompiled :- phrase(empty, {lists}).")
    for goal in ("compiled", f"phrase(empty, {lists})"):
        caught = f"catch({goal}, error(type_error(list, a), context(Culprit, _)), true)"
        assert f"phrase/{arity}" in prolog.all("Culprit", caught)
