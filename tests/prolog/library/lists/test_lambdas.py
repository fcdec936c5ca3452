import pytest


@pytest.mark.parametrize(
    ("template", "goal", "expected"),
    [
        ("X-Y", "call([X]>>(Y = X), 1)", "[A-B]"),
        ("Z-W", "call({Z}/[X]>>(Z = X, W = X), 1)", "[1-A]"),
        ("X", "call({X}/[X]>>true, 1)", "[1]"),
        ("x", "maplist({Z}/[X]>>(Z = X), [1,2])", "[]"),
        ("L", "K = 10, maplist([X,Y]>>(Y is X+K), [1,2], L)", "[[11,12]]"),
        ("L", "maplist([K=V,V-K]>>true, [x=1,y=2], L)", "[[1-x,2-y]]"),
        ("Y", "call([X,X]>>true, 1, Y)", "[1]"),
        ("Y", "call([X,f(X)]>>true, 1, Y)", "[f(1)]"),
        ("Y", "call([X]>>succ(X), 1, Y)", "[2]"),
        ("x", "call([G]>>G, true)", "[x]"),
        ("X-Y", "member(X, [1,2]), call([Z]>>(member(Z, [a,b]), !), Y)", "[1-a,2-a]"),
        (
            "L",
            "maplist([X,R]>>maplist([Y,X-Y]>>true, [a,b], R), [1,2], L)",
            "[[[1-a,1-b],[2-a,2-b]]]",
        ),
        ("Y", "call(\\X^succ(X), 1, Y)", "[2]"),
        ("Z", "call({Z}/succ(Z), 2)", "[1]"),
        ("x", "call([_,_]>>true, 1)", "domain_error(lambda_parameters,[A,B]>>(user:true))"),
        ("x", "call(foo>>true, 1)", "type_error(list,foo)"),
        ("x", "call([Z]/[X]>>(Z = X), 1)", "type_error(lambda_free,[A])"),
        ("x", "call([_]>>_, 1)", "instantiation_error"),
        ("x", "dif(X, a), call([a]>>throw(too_soon), X)", "[]"),
    ],
)
def test_answers(prolog, template, goal, expected):
    assert prolog.all(template, goal) == expected


def test_a_lambda_follows_its_variables_as_they_are_bound_and_unbound(prolog):
    goal = """
        Get = [Y]>>(Y = f(K)), call(Get, Before),
        ( member(K, [1, g(_)]) ; true ), call(Get, After)
    """
    assert prolog.all("Before-After", goal) == "[f(A)-f(1),f(B)-f(g(C)),f(D)-f(E)]"


def test_a_lambda_follows_a_term_that_setarg_changes(prolog):
    goal = """
        S = s(0, _), Get = [X]>>arg(1, S, X), between(1, 3, I), nb_setarg(1, S, I), call(Get, N)
    """
    assert prolog.all("N", goal) == "[1,2,3]"


def test_a_lambda_copies_a_variable_that_setarg_puts_in_a_ground_term(prolog):
    goal = "S = s(0), Get = [X]>>arg(1, S, X), call(Get, 0), setarg(1, S, f(_)), call(Get, f(1))"
    assert prolog.all("S", goal) == "[s(f(A))]"


def test_parameters_may_be_bound_between_calls(prolog):
    goal = "F = [P|Ps]>>true, member(Ps, [[], [P]]), catch(call(F, 1, X), _, X = none)"
    assert prolog.all("X", goal) == "[none,1]"


def test_a_lambda_may_call_itself_through_a_predicate(prolog):
    prolog.consult("twice(_, 0, 0). twice(F, N, R) :- N > 0, M is N - 1, call(F, F, M, R).")
    goal = "twice([F,N,R]>>(twice(F, N, Half), R is Half + 2), 20, X)"
    assert prolog.all("X", goal) == "[40]"


def test_a_lambda_may_hold_a_deep_term(prolog):
    goal = "length(Open, 20000), call([L]>>(L = Open), Copy), Copy \\== Open, length(Copy, N)"
    assert prolog.all("N", goal) == "[20000]"
