import random

import pytest

from bayeslog import Prolog, Term
from bayeslog.prolog.machine.queries import solutions
from bayeslog.session.toplevel import Toplevel


@pytest.mark.parametrize(
    ("query", "lines"),
    [
        ("dif(X, a)", ["dif(X, a)"]),
        ("dif(X, Y), X = f(Z)", ["X = f(Z)", "dif(f(Z), Y)"]),
        ("dif(f(X, Y), f(1, 2)), X = 1", ["X = 1", "dif(Y, 2)"]),
        ("dif(f(X, Y), f(1, 2)), X = 0", ["X = 0"]),
        ("freeze(X, write(Y)), dif(Y, _)", ["freeze(X, write(Y))", "dif(Y, _)"]),
        ("when((nonvar(X) ; ground(Y)), true)", ["when((nonvar(X);ground(Y)), true)"]),
        ("put_attr(X, odd, yes)", ["odd(X)"]),
        ("put_attr(X, other, 1)", ["put_attr(X, other, 1)"]),
    ],
)
def test_an_answer_shows_what_is_pending(prolog, query, lines):
    prolog.consult("odd:attribute_goals(X) --> [odd(X)].")
    (answer,) = Toplevel(prolog.engine).ask(query)
    assert answer.lines == lines


def test_python_gets_the_pending_goals_with_the_same_variables():
    session = Prolog()
    answer = session.query_once("dif(X, a)")
    assert answer.pending == (Term("dif", (answer["X"], "a")),)
    assert session.query_once("dif(X, a), X = b").pending == ()


@pytest.mark.parametrize(
    "goal",
    [
        "freeze(X, true), X = 1",
        "\\+ \\+ dif(_, a)",
        "dif([A, _], [B, _]), A = 1, B = 2",
        "when((nonvar(X) ; nonvar(_)), true), X = 1",
        "findall(X, dif(X, a), [b])",
        "\\+ \\+ (dif(X, a), nb_setval(k, X)), nb_setval(k, 0)",
    ],
)
def test_nothing_is_watched_once_nothing_waits(prolog, goal):
    answers = solutions(prolog.engine, prolog.engine.reader.parse(goal).term)
    assert not next(answers).attributes


def test_a_constraint_comes_back_with_backtracking_after_full_speed_has_returned(prolog):
    prolog.consult(
        "pick(1). pick(2). pick(3).\n"
        "kept(X) :- dif(X, 2), pick(X), forall(between(1, 500, _), true)."
    )
    assert prolog.all("X", "kept(X)") == "[1,3]"


def test_a_global_variable_keeps_its_constraint_for_later_queries(prolog):
    prolog.consult("is_a :- nb_getval(k, X), X = a, !.").succeeds("dif(X, a), nb_setval(k, X)")
    assert not prolog.succeeds("is_a")
    assert prolog.succeeds("nb_getval(k, b)")
    assert not prolog.succeeds("is_a")


def test_long_lists_wait_in_linear_time(prolog):
    lists = "length(A, 5000), length(B, 5000), dif(A, B), when(ground(A), Done = yes)"
    assert prolog.all("Done", f"{lists}, maplist(=(1), A), \\+ maplist(=(1), B)") == "[yes]"


@pytest.mark.parametrize("seed", range(5))
def test_dif_before_bindings_equals_a_test_after_them(prolog, seed):
    pick = random.Random(seed).choice

    def term(depth):
        if depth == 0 or pick([True, False, False]):
            return pick("XYZWab")
        return f"f({term(depth - 1)}, {term(depth - 1)})"

    for _ in range(40):
        pair = f"{term(2)}, {term(2)}"
        bindings = ", ".join(f"{pick('XYZW')} = {term(pick([0, 0, 1]))}" for _ in range(3))
        expected = prolog.succeeds(f"{bindings}, \\==({pair})")
        assert prolog.succeeds(f"dif({pair}), {bindings}") == expected, (pair, bindings)


@pytest.mark.parametrize("seed", range(5))
def test_several_difs_survive_bindings_of_many_variables_at_once_and_copying(prolog, seed):
    pick = random.Random(seed).choice

    def term():
        shape = pick(["{}", "{}", "f({}, {})"])
        return shape.format(pick("XYZWXYZWab1"), pick("XYZWab"))

    for _ in range(60):
        pairs = [f"{term()}, {term()}" for _ in range(3)]
        difs, tests = (", ".join(f"{name}({pair})" for pair in pairs) for name in ("dif", "\\=="))
        early = f"[{pick('XYZW')}, {pick('XYZW')}] = [{pick('XYZWab')}, {pick('XYZWab')}]"
        late = "member(A, [a, b]), member(B, [a, 1]), member(C-D, [a-a, b-A, 1-b])"
        expected = prolog.all("A-B-C", f"{early}, {late}, [X, Y, Z, W] = [A, B, C, D], {tests}")
        for passing in ("=", "copy_term"):
            goal = f"{difs}, {early}, {passing}([X, Y, Z, W], Vs), {late}, Vs = [A, B, C, D]"
            assert prolog.all("A-B-C", goal) == expected, goal
