"""Each goal runs both as a query, which is interpreted, and as a rule, which is compiled."""

import random

import pytest

from bayeslog.prolog.machine.queries import succeeds


@pytest.fixture(params=["query", "rule"])
def outcome(request, prolog):
    def run(template, goal):
        if request.param == "query":
            return prolog.all(template, goal)
        prolog.consult(f"rule({template}) :- {goal}.", "rule")
        return prolog.all("Answer", "rule(Answer)")

    return run


@pytest.mark.parametrize(
    ("template", "goal", "expected"),
    [
        ("X", "dif(X, a), member(X, [a, b])", "[b]"),
        ("X", "dif(X, a), memberchk(X, [a, b])", "[b]"),
        ("X-Y", "dif(X, Y), member(X, [a, b]), member(Y, [a, b])", "[a-b,b-a]"),
        ("ok", "dif(X, Y), X = Y", "[]"),
        ("ok", "dif(f(X, Y), f(1, 2)), X = 1, Y = 2", "[]"),
        ("ok", "dif(X, a), X \\= a", "[ok]"),
        ("X", "dif(X, a), ( X = a -> true ; X = b )", "[b]"),
        ("Y", "freeze(X, member(Y, [1, 2])), X = go", "[1,2]"),
        ("Y", "freeze(X, Y = woken), X = Z, var(Y), Z = 1", "[woken]"),
        ("Y", "when((nonvar(X) ; ground(Z)), Y = woken), var(Y), Z = 1, X = 2", "[woken]"),
        ("T", "T = f(1, g(2)), arg(2, T, G), setarg(1, G, x)", "[f(1,g(x))]"),
        ("X-T", "T = f(X), X = 1, setarg(1, T, 2)", "[1-f(2)]"),
        ("X", "catch((member(X, [1, 2]), X > 1, throw(t(X))), t(X), true)", "[2]"),
        ("X", "( member(X, [1, 2]) *-> true ; X = 0 )", "[1,2]"),
        ("X", "X is 1.0e308 + 1.0e308", "evaluation_error(float_overflow)"),
        ("X", "Y is 10**400, X is Y + 0.5", "evaluation_error(float_overflow)"),
        ("X", "Y = 1+2, X is Y * Y", "[9]"),
        ("X", "Y = -7, X is Y // 2 + Y mod 2", "[-2]"),
        ("X", "Y = 2.0, X is Y mod 2", "type_error(integer,2.0)"),
        ("F-A", "f(a) =.. [F, A]", "[f-a]"),
        ("T", "F = 1, T =.. [F, a]", "type_error(atom,1)"),
        ("N", "arg(N, f(a, b, a), a)", "[1,3]"),
        ("X", "assertz(last(mine, x)), last(mine, X)", "[x]"),
    ],
)
def test_goal(outcome, template, goal, expected):
    assert outcome(template, goal) == expected


@pytest.mark.parametrize(
    ("goal", "written"),
    [
        ("call_cleanup(member(_, [1, 2]), write(c)), write(g), !, write(a)", "gca"),
        ("call_cleanup(fail, write(c)) ; write(a)", "ca"),
        ("catch(setup_call_cleanup(X = s, throw(e), write(X)), e, write(r))", "sr"),
        ("catch(call_cleanup((X = 1, throw(e)), (var(X), write(c))), e, write(r))", "cr"),
        ("catch(call_cleanup(throw(first), throw(second)), E, write(E))", "first"),
        ("call_cleanup(member(_, [1, 2]), write(c)), write(g)", "gc"),
    ],
)
def test_cleanup_runs_as_soon_as_the_goal_is_over(prolog, goal, written):
    assert prolog.output(goal) == written
    assert prolog.consult(f"rule :- {goal}.").output("rule") == written


def test_setarg_changes_one_term_for_all_who_hold_it(prolog):
    prolog.consult(
        "counter(count(0)).\n"
        "bump(C, Old) :- C = count(Old), New is Old+1, nb_setarg(1, C, New).\n"
        "twice(C, A-B-C) :- bump(C, A), bump(C, B).\n"
        "seen(S) :- between(1, 2, _), ( counter(C), twice(C, S) ; twice(count(5), S) ).\n"
    )
    assert prolog.all("Seen", "seen(Seen)") == f"[{','.join(['0-1-count(2),5-6-count(7)'] * 2)}]"


def test_library_code_never_sees_the_users_definitions(prolog):
    prolog.consult("append(_, _, mine). member(mine, _). sum_list(_, mine).")
    assert prolog.all("L", "append([[a], [b]], L)") == "[[a,b]]"
    assert prolog.all("L", "maplist(sum_list, [[1]], L)") == "[[mine]]"
    assert prolog.all("X", "lists:member(X, [a])") == "[a]"


def test_sessions_share_nothing(new_prolog):
    one, other = new_prolog(), new_prolog()
    one.succeeds("assertz(fact(1)), op(700, xfx, likes), assertz(last(a, b))")
    assert other.all("x", "fact(_)") == "existence_error(procedure,fact/1)"
    assert other.all("X", "current_op(_, _, likes) ; last([c], X)") == "[c]"


def test_a_query_may_fail_after_any_number_of_steps(prolog):
    for steps in range(220):
        goal = "true"
        for _ in range(steps):
            goal = (",", "true", goal)
        assert not succeeds(prolog.engine, (",", goal, "fail"))
        assert not succeeds(prolog.engine, (",", ("call", goal), "fail"))


@pytest.mark.parametrize("grown", ["(G, true)", "(true, G)", "(G ; fail)", "(G -> true)"])
def test_a_goal_may_nest_far_to_either_side(prolog, grown):
    goal = f"length(L, 5000), foldl([_, G, {grown}]>>true, L, X = 1, Goal), Goal"
    assert prolog.all("X", goal) == "[1]"


def test_a_dollar_is_a_cut(prolog):
    prolog.consult("first(X) :- member(X, [a, b]), $, $atom(X). first(c).")
    assert prolog.all("X", "first(X)") == "[a]"


@pytest.mark.parametrize(("goal", "found"), [("fail", "fail"), ("(true ; true)", "nondet")])
def test_a_dollar_refuses_a_goal_that_is_not_deterministic(prolog, goal, found):
    assert prolog.all("x", f"$({goal})").endswith(f",det,{found},goal)")


@pytest.mark.parametrize("seed", range(3))
def test_a_matching_rule_applies_just_when_its_head_subsumes_the_call(prolog, seed):
    rng = random.Random(seed)

    def term(names, depth=2):
        if depth == 0 or rng.random() < 0.5:
            return rng.choice([*names, *names, "a", "1", "1.0"])
        return f"f({term(names, depth - 1)}, {term(names, depth - 1)})"

    for _ in range(20):
        head = f"p({term(['_X', '_Y'], 1)}, {term(['_X', '_Y'])}"
        prolog.consult(f"{head}, R) => R = yes.\np(_, _, R) => R = no.")
        for _ in range(15):
            call = f"p({term(['A', 'B'])}, {term(['A', 'B'])}"
            expected = prolog.all("R", f"subsumes_term({head}), {call})) -> R = yes ; R = no")
            assert prolog.all("R", f"{call}, R), var(A), var(B), A \\== B") == expected
