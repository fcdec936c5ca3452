import itertools

import pytest

from bayeslog import (
    ExistenceError,
    Prolog,
    PrologError,
    PrologPermissionError,
    Term,
    TimeLimitError,
    Variable,
)


def column(p, goal):
    return [answer["X"] for answer in p.query(goal)]


@pytest.fixture
def events(p):
    events = []

    @p.register
    def naturals():
        try:
            for number in itertools.count():
                events.append(number)
                yield number
        finally:
            events.append("closed")

    p.register(events.append, "mark", outputs=0)
    return events


def test_results_are_the_last_arguments(p):
    @p.register
    def double(x, factor=2):
        return x * factor

    @p.register(name="even", outputs=0)
    def is_even(x):
        return x % 2 == 0

    p.register(divmod, outputs=2)
    p.register({"a": 1}.get, "look_up")
    p.register(max, "larger", inputs=2)
    assert double(2) == 4
    assert column(p, "double(4, X) ; double(4, 9), X = no ; larger(1, 3, X)") == [8, 3]
    assert column(p, "between(1, 4, X), even(X)") == [2, 4]
    assert column(p, "divmod(7, 2, Q, R), X = [Q, R]") == [[3, 1]]
    assert column(p, "member(K, [a, b]), look_up(K, X)") == [1]


def test_unbound_arguments_arrive_as_variables(p):
    p.register(lambda x: [x, isinstance(x, Variable)], "wrap")
    assert column(p, "wrap(V, X), V = 1") == [[1, "true"]]


def test_iterators_give_solutions_and_lists_give_lists(p):
    p.register(lambda: iter([(1, "a"), (2, "b"), (3, "a")]), "pair", outputs=2)
    p.register(lambda: [1, 2], "items")
    assert column(p, "pair(X, a) ; items(X)") == [1, 3, [1, 2]]


@pytest.mark.parametrize(
    "goal",
    [
        "naturals(X), X >= 1, !",
        "once((naturals(X), X >= 1))",
        "\\+ \\+ naturals(1)",
        "catch((naturals(1), throw(out)), out, true)",
        "findall(X, limit(2, naturals(X)), _)",
    ],
)
@pytest.mark.parametrize("in_a_clause", [False, True])
def test_a_generator_is_lazy_and_closed_when_cut(p, events, goal, in_a_clause):
    goal += ", mark(after)"
    p.consult(text=f"go :- {goal}.")
    assert p.query_once("go" if in_a_clause else goal)
    assert events == [0, 1, "closed", "after"]


def test_a_generator_is_closed_with_its_query(p, events, counted_clock):
    with p.query("naturals(X)") as answers:
        next(answers)
        assert events == [0]
    assert events == [0, "closed"]
    with pytest.raises(TimeLimitError):
        p.query_once("naturals(_), fail", time_limit=1)
    assert events[-1] == "closed"


def test_cleanups_run_after_a_time_limit(p, events, counted_clock):
    with pytest.raises(TimeLimitError):
        p.query_once("call_cleanup((repeat, fail), (mark(a), mark(b)))", time_limit=1)
    assert events == ["a", "b"]


def test_an_exception_can_be_caught_or_comes_out_as_itself(p):
    error = KeyError("k")

    @p.register
    def broken():
        yield 1
        raise error

    caught = column(p, "catch(broken(X), error(X, context(broken/1, _)), true)")
    assert caught == [1, Term("python_error", ("KeyError", "'k'"))]
    for run in (
        lambda: p.query_once("broken(2)"),
        lambda: p.query_once("catch(broken(2), E, (assert(e(E)), e(F), throw(F)))"),
        lambda: p.consult(text=":- broken(2)."),
    ):
        with pytest.raises(KeyError) as raised:
            run()
        assert raised.value is error


def test_stop_iteration_is_not_taken_for_the_last_answer(p):
    p.register(lambda: next(iter(())), "empty")
    with pytest.raises(RuntimeError, match="StopIteration"):
        list(p.query("empty(X)"))


def test_an_interrupt_is_never_caught_by_prolog(p):
    @p.register(outputs=0)
    def stop():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        p.query_once("catch(stop, _, true)")


def test_a_function_can_throw_a_term(p):
    @p.register(outputs=0)
    def refuse(x):
        raise PrologError(Term("refused", (x,)))

    assert column(p, "catch(refuse(1), refused(X), true)") == [1]


def test_a_function_can_run_queries(p):
    @p.register
    def factorial(n):
        return n * p.query_once("factorial(N, F)", {"N": n - 1})["F"] if n else 1

    p.register(lambda goal: (a["X"] for a in p.query(goal)), "ask")
    assert column(p, "factorial(10, X) ; ask('member(X, [a, b])', X)") == [3628800, "a", "b"]
    assert column(p, "catch(ask('X is 1//0', _), error(evaluation_error(X), _), true)") == [
        "zero_divisor"
    ]
    with pytest.raises(TimeLimitError):
        p.query_once("catch(ask('repeat, fail', _), _, true)", time_limit=0.02)
    with pytest.raises(RecursionError):
        p.query_once("factorial(-1, _)")
    assert column(p, "factorial(3, X)") == [6]


def test_definitions_replace_each_other_in_one_session_only(p):
    p.consult(text="value(prolog). user(X) :- value(X).")
    assert column(p, "user(X)") == ["prolog"]
    for word in "first", "second":
        p.register(lambda word=word: word, "value")
        assert column(p, "user(X)") == [word]
    with pytest.raises(ExistenceError):
        Prolog().query_once("value(X)")
    p.consult(text="value(again).")
    assert column(p, "user(X)") == ["again"]


def test_mistakes_are_named(p):
    with pytest.raises(ValueError, match="name="):
        p.register(lambda: 1)
    with pytest.raises(ValueError, match="inputs="):
        p.register(lambda *numbers: 1, "many")
    with pytest.raises(TypeError, match="function first"):
        p.register("name", len)
    with pytest.raises(PrologPermissionError):
        p.register(len, "atom_length")
    p.register(lambda: 1, "two", outputs=2)
    with pytest.raises(TypeError, match="tuple of 2"):
        p.query_once("two(_, _)")


def test_rules_that_have_run_follow_a_function_that_replaces_a_predicate():
    p = Prolog()
    p.consult(text="size(_, 0).\nmeasured(X) :- size(abc, N), X = N.")
    assert column(p, "measured(X)") == [0]
    p.register(len, "size")
    assert column(p, "measured(X)") == [3]


def test_registering_again_drops_tabled_answers(p):
    p.consult(text=":- table cached/1.\ncached(X) :- value(X).")
    for value in (1, 2):
        p.register(lambda value=value: value, "value", inputs=0)
        assert column(p, "cached(X)") == [value]
