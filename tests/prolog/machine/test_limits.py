import gc
import tracemalloc

import pytest

from bayeslog.prolog.machine.limits import TimeLimitExceeded, collector_paused
from bayeslog.prolog.machine.queries import solutions

PROGRAM = """
p :- p, q.
q.
spin :- spin.
ping :- pong.
pong :- ping.
grow(L) :- grow([x|L]).
doubling(0) :- !.
doubling(N) :- M is N-1, doubling(M), doubling(M).
talk :- write(''), talk.
pure(0) :- !.
pure(N) :- functor(T, f, 2), T = f(_, _), M is N-1, pure(M).
stepped(0) :- !.
stepped(N) :- step(N, s(M)), stepped(M).
step(N, s(M)) :- nb_setval(last, N), M is N-1.
nest(0, z) :- !.
nest(N, s(T, N)) :- M is N-1, nest(M, T).
depth(z, 0).
depth(s(T, _), N) :- depth(T, M), nb_setval(last, M), N is M+1.
shared(0, x) :- !.
shared(N, f(T, T)) :- M is N-1, shared(M, T).
"""


@pytest.fixture
def prolog(new_prolog):
    return new_prolog().consult(PROGRAM)


@pytest.mark.parametrize(("goal", "culprit"), [("p", "p/0"), ("grow([])", "grow/1")])
def test_runaway_recursion_is_a_catchable_error_that_names_it(prolog, goal, culprit):
    prolog.succeeds("set_prolog_flag(stack_limit, 30_000_000)")
    caught = f"catch({goal}, error(resource_error(memory), context(Culprit, _)), true)"
    assert prolog.all("Culprit", caught) == f"[{culprit}]"


@pytest.mark.parametrize("goal", ["spin", "ping", "doubling(80)", "talk", "repeat, fail"])
def test_no_loop_escapes_a_time_limit(prolog, goal):
    prolog.consult(f"main :- catch(({goal}), _, main).", "main")
    with pytest.raises(TimeLimitExceeded), prolog.engine.limits.time_limit(0.02):
        prolog.succeeds("main")


@pytest.mark.parametrize("name", ["pure", "stepped"])
def test_a_deterministic_loop_runs_in_constant_memory(prolog, counted_clock, name):
    def peak(laps):
        tracemalloc.start()
        try:
            assert prolog.succeeds(f"catch({name}({laps}), _, fail)")
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(70_000) * 1.5 > peak(160_000)


@pytest.mark.parametrize(
    "goal", ["call((q, q))", "call_cleanup(q, q)", "phrase(([], []), [])", "catch(throw(x), _, q)"]
)
def test_goals_leave_no_cycles_for_the_paused_collector(prolog, goal):
    loop = f"forall(between(1, 500, _), {goal})"
    assert prolog.succeeds(loop)
    with collector_paused():
        gc.collect()
        assert prolog.succeeds(loop)
        assert gc.collect() < 500


def test_deep_terms_and_recursion(prolog):
    goal = "nest(50000, A), copy_term(A, B), A == B, assertz(kept(A)), kept(C), C = B, depth(C, N)"
    assert prolog.all("N", goal) == "[50000]"


def test_shared_terms_take_linear_time(prolog):
    goal = "shared(200, A), shared(200, B), A = B, A == B, ground(A), findall(A, true, [C]), C = B"
    assert prolog.succeeds(goal)


@pytest.mark.parametrize(
    ("goal", "outcome"),
    [
        ("X = f(X), Y = f(f(Y)), X = Y, X == Y", "[ok]"),
        ("X = f(X, a), Y = f(Y, b), X = Y", "[]"),
        ("X = f(X), assertz(kept(X))", "representation_error(acyclic_term)"),
        ("X = (true, X), call(X)", "representation_error(acyclic_term)"),
        ("X = X+1, _ is X", "representation_error(acyclic_term)"),
    ],
)
def test_cyclic_terms(prolog, goal, outcome):
    assert prolog.all("ok", goal) == outcome


@pytest.mark.parametrize(
    ("change", "check"),
    [
        ("b_setval(k, new)", "b_getval(k, old)"),
        ("setarg(1, T, new)", "T == f(old)"),
        ("dif(X, a)", "X = a"),
    ],
)
def test_backtracking_undoes_changes_from_before_a_sweep_of_the_trail(prolog, change, check):
    prolog.consult(
        ":- dynamic bind/1.\nbind(x).\n"
        "churn(0) :- !.\nchurn(N) :- bind(_), flag(laps, _, N), M is N - 1, churn(M).\n",
        "churn",
    )
    goal = f"b_setval(k, old), T = f(old), ( {change}, churn(25000), fail ; {check} )"
    assert prolog.succeeds(goal)


@pytest.mark.parametrize(
    "work",
    [
        "freeze(X, true), X = N",
        "setarg(1, T, N)",
        "b_setval(k, N)",
        "call_with_depth_limit(loop(0, T), 5, _)",
        "call_with_inference_limit(loop(0, T), 50, _)",
    ],
)
def test_loops_over_coroutines_setarg_and_limits_keep_a_short_trail(prolog, monkeypatch, work):
    monkeypatch.setattr("bayeslog.prolog.machine.housekeeping._LONG_TRAIL", 200)
    prolog.consult(f"loop(0, _) :- !.\nloop(N, T) :- {work}, M is N - 1, loop(M, T).", "loop")
    answers = solutions(prolog.engine, ("loop", 3000, ("f", 0)))
    assert len(next(answers).trail) < 1000


def test_backtracking_restores_a_depth_limit_after_a_sweep_of_the_trail(prolog, monkeypatch):
    monkeypatch.setattr("bayeslog.prolog.machine.housekeeping._LONG_TRAIL", 20)
    prolog.consult("""
        down(0) :- !.
        down(N) :- call_with_inference_limit(succ(M, N), 50, _), down(M).
        either :- down(300), fail.
        either :- down(1000).
    """)
    assert prolog.all("R", "call_with_depth_limit(either, 400, R)") == "[depth_limit_exceeded]"
    assert prolog.all("R", "call_with_depth_limit(either, 2000, R)") == "[1003]"
