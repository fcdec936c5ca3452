import pytest


@pytest.mark.parametrize(
    ("goal", "outcome"),
    [
        ("nb_setval(k, f(Y)), Y = 1, nb_getval(k, X)", "[f(A)]"),
        ("b_setval(k, f(Y)), Y = 1, b_getval(k, X)", "[f(1)]"),
        ("(b_setval(k, 1), fail ; nb_current(k, X))", "[]"),
        ("nb_getval(k, X)", "existence_error(variable,k)"),
        ("nb_setval(f(x), X)", "type_error(atom,f(x))"),
        ("flag(f(1), N, N + 2), flag(f(2), X, X)", "[2]"),
        ("flag(k, 1, 2)", "[]"),
        ("gensym(a, _), gensym(b, _), reset_gensym(b), member(B, [a, b]), gensym(B, X)", "[a2,b1]"),
    ],
)
def test_variables_and_counters(prolog, goal, outcome):
    assert prolog.all("X", goal) == outcome


@pytest.mark.parametrize(
    ("goal", "outcome"),
    [
        ("recordz(k, 1), recorda(k, 0), recordz(j, 2), recorded(k, X)", "[0,1]"),
        ("recordz(f(1), a), recorded(X, a)", "[f(A)]"),
        ("recordz(k, 1), recordz(k, 2), recorded(k, X), recordz(k, 3)", "[1,2]"),
        ("recordz(k, 1), recordz(k, 2, R), recorded(k, X), erase(R)", "[1]"),
        ("recordz(k, 1, R), erase(R), erase(R)", "existence_error(db_reference,'$record'(1))"),
        ("recordz(1.5, X)", "type_error(key,1.5)"),
    ],
)
def test_records(prolog, goal, outcome):
    assert prolog.all("X", goal) == outcome


def test_sessions_share_nothing(new_prolog):
    assert new_prolog().succeeds("nb_setval(k, 1), flag(k, _, 1), recordz(k, 1), gensym(k, _)")
    assert new_prolog().succeeds(
        r"\+ nb_current(k, _), flag(k, 0, 0), \+ recorded(k, _), gensym(k, k1)"
    )
