"""Goals without side effects run as Python functions, and mean what they would in the machine."""

import sys

import pytest

from bayeslog.prolog.machine.housekeeping import Housekeeper
from bayeslog.prolog.machine.limits import Limits

SEARCHES = """
app([], L, L).
app([H|T], L, [H|R]) :- app(T, L, R).
digit(0). digit(1). digit(2).
step(I, J) :- I < 2000, J is I + 1.
reach(X, Y) :- step(X, Z), reach(Z, Y).
reach(X, Y) :- step(X, Y).
add(N, X, Y) :- Y is X + N.
twice(X, X, X).
same(X, X).
tag(X, [X|_], []).
tag(X, [_|T], R) :- R = [X|S], tag(X, T, S).
kind(a, 1). kind(a, 2).
boxed(K, Box) :- Box = box(X), kind(K, X).
insert(X, nil, t(nil, X, nil)).
insert(X, t(L, V, R), t(N, V, R)) :- X < V, insert(X, L, N).
insert(X, t(L, V, R), t(L, V, N)) :- X > V, insert(X, R, N).
insert(X, t(L, X, R), t(L, X, R)).
both([], a, b).
both([x|_], c, d).
both([_|T], R, R) :- both(T, R, _).
swapped([_|T], A, B) :- swapped(T, B, A).
swapped(_, a, _).
padded([_|T], [a|R]) :- padded(T, R).
padded(_, R) :- ending(R).
ending([b]). ending([c]).
never(X) :- X > 0, \\+ fail, fail, digit(_), digit(_), digit(_).
never(X) :- digit(X).
"""
TABLE = "".join(f"square({n}, {n * n}). square({n}.0, float).\n" for n in range(30))
KEYED = "".join(f"rule(k{n}(X), Y) :- Y is X + {n}.\n" for n in range(60))


@pytest.fixture
def prolog(new_prolog):
    return new_prolog().consult(SEARCHES + TABLE + KEYED)


@pytest.mark.parametrize(
    "goal",
    [
        "findall(X-Y, (between(1, 300, X), digit(Y)), _)",
        "between(1, 300, X), digit(Y), X + Y > 301, !",
        "forall(between(1, 300, _), \\+ \\+ app(_, [_], [a, b, c]))",
        "numlist(1, 300, L), maplist(add(1), L, _)",
        "numlist(1, 300, L), foldl(add, L, 0, _)",
        "forall((between(1, 300, _), boxed(a, _), true), true)",
        "numlist(1, 300, L), foldl(insert, L, nil, _)",
        "forall(between(1, 300, X), $(add(1, X, _)))",
        "( between(1, 300, X), square(Y, X), Y > 16 -> true ; fail )",
        "forall(between(1, 300, X), rule(k50(X), _))",
        "forall(between(1, 300, _), (" + "digit(_), " * 30 + "true))",
    ],
)
def test_a_pure_search_takes_few_steps_of_the_machine(prolog, monkeypatch, goal):
    prolog.consult(f"go :- {goal}.", "go")
    for _ in range(3):  # in which it learns which calls have several solutions
        assert prolog.succeeds("go")
    hundreds = []
    monkeypatch.setattr(Housekeeper, "between_steps", lambda *_: hundreds.append(1))
    assert prolog.succeeds("go")
    assert not hundreds


@pytest.mark.parametrize(
    ("goal", "expected"),
    [
        ("findall(X, app(X, _, [a, b]), R)", "[[[],[a],[a,b]]]"),
        ("findall(Y, reach(0, Y), L), length(L, R)", "[2000]"),
        ("findall(X, (digit(X), digit(Y), Y > 0, !), R)", "[[0]]"),
        ("findall(X, (digit(X), (X > 0, ! ; true)), R)", "[[0,1]]"),
        ("findall(Y, (member(X, [2, 2.0, f(2), a]), square(X, Y)), R)", "[[4,float]]"),
        ("findall(X, square(X, X), R)", "[[0,1]]"),
        ("findall(N, (rule(K, _), functor(K, N, _)), R)", "instantiation_error"),
        ("findall(X, app('[|]'(a), [], X), R)", "[[]]"),
        ("twice(c(0), A, B), setarg(1, A, 1), R = B", "[c(1)]"),
        ("findall(X, (same(f(X), g(1)) ; same(f(X), f(2))), R)", "[[2]]"),
        ("findall(A-B, both([y, x], A, B), R)", "[[c-c,a-a]]"),
        ("once(swapped([1], A, B)), var(A), R = B", "[a]"),
        ("findall(X, padded([1], X), R)", "[[[a,b],[a,c],[b],[c]]]"),
        ("findall(yes, never(1), R)", "[[yes]]"),
        ("digit(X), X > 0, R = X", "[1,2]"),
        ("findall(X-L, tag(X, [a, b, c], L), R)", "[[a-[],b-[b],c-[c,c]]]"),
        ("$(digit(X)), R = X", "determinism_error(digit(0),det,nondet,goal)"),
        ("$(add(1, 1, 3)), R = 1", "determinism_error(add(1,1,3),det,fail,goal)"),
        ("insert(a, t(nil, a, nil), R)", "type_error(evaluable,a/0)"),
    ],
)
def test_answers(prolog, goal, expected):
    prolog.consult(f"go(R) :- {goal}.", "go")
    assert [prolog.all("R", "go(R)") for _ in range(3)] == [expected] * 3


def test_findall_collects_each_solution_once_when_a_search_starts_again(prolog):
    program = ":- dynamic d/1.\nd(1).\nd(X) :- X = 2.\ne(0).\ne(X) :- d(X).\n"
    prolog.consult(program + "go(L) :- findall(X, e(X), L).", "go")
    assert [prolog.all("L", "go(L)") for _ in range(3)] == ["[[0,1,2]]"] * 3


def test_a_thrown_ball_is_left_as_it_is(prolog):
    program = "check(X) :- X > 1 -> throw(error(big, context(_, X))) ; true.\n"
    prolog.consult(program + "go :- forall(digit(X), check(X)).", "go")
    assert prolog.all("B", "catch(go, B, true)") == "[error(big,context(A,2))]"


def test_a_specialised_closure_follows_its_redefinition(prolog):
    prolog.consult("go(R) :- maplist(add(1), [1], L), R = L.", "go")
    assert prolog.all("R", "go(R)") == "[[2]]"
    prolog.consult("add(_, X, was(X)).", "later")
    assert prolog.all("R", "go(R)") == "[[was(1)]]"


@pytest.mark.parametrize(
    "search", ["between(1, inf, _)", "square(_, _), " * 6 + "true", "digit(_), " * 40 + "true"]
)
def test_a_time_limit_stops_a_search(prolog, counted_clock, search):
    prolog.consult(f"go :- {search}, digit(_), fail.", "go")
    assert prolog.all("E", "catch(call_with_time_limit(0.1, go), E, true)") == (
        "[time_limit_exceeded]"
    )


def test_a_busy_dynamic_rule_has_its_effect_once(prolog):
    prolog.consult(":- dynamic d/1.\nd(0).\nd(1) :- write(x), digit(_).", "dynamic")
    prolog.consult("e(X) :- d(X).\ngo :- e(1), !.", "go")
    prolog.succeeds("forall(between(1, 900, _), once(d(1)))")
    assert prolog.output("go") == "x"


def test_the_stack_may_run_out_while_a_function_is_written(new_prolog):
    program = """
        down(0, R) :- !, base(R).
        down(N, R) :- M is N - 1, down(M, R), down(0, _).
        base(R) :- leaf(1, R), leaf(2, _).
        leaf(X, f(X)) :- X > 0.
        go(N, R) :- down(N, Found), R = Found, write('').
    """
    prolog = new_prolog()
    for depth in range(sys.getrecursionlimit() - 120, sys.getrecursionlimit(), 2):
        assert prolog.consult(program).all("R", f"go({depth}, R), go(3, R)") == "[f(1)]"


@pytest.mark.parametrize("goal", ["msort(L, _)", "length(L, _)"])
def test_limits_are_checked_often_among_built_ins_that_may_be_slow(prolog, monkeypatch, goal):
    prolog.consult(f"loop(0, _) :- !.\nloop(N, L) :- {goal}, M is N - 1, loop(M, L).")
    prolog.consult("go :- loop(3000, [b, a]), !.", "go")
    checks = []
    monkeypatch.setattr(Limits, "check", lambda _: checks.append(1))
    assert prolog.succeeds("go")
    assert len(checks) >= 30


def test_time_may_run_out_in_the_guard_of_a_later_clause(prolog, counted_clock):
    prolog.consult(
        """
        loop(N, A) :- N > 0, M is N - 1, loop(M, A).
        loop(N, A) :- atom_length(A, Length), Length > N + 9.
        loop(0, _).
        go :- loop(50000, a), write('').
        """
    )
    assert (
        prolog.all("E", "catch(call_with_time_limit(0.5, go), E, true)") == "[time_limit_exceeded]"
    )
