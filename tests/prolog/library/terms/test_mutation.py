import pytest


@pytest.mark.parametrize(
    ("goal", "outcome"),
    [
        ("X = f(a), Y = X, setarg(1, Y, b)", "[f(b)]"),
        ("X = f(a), (setarg(1, X, b), fail ; true)", "[f(a)]"),
        ("X = f(a), (nb_setarg(1, X, g(b)), fail ; true)", "[f(g(b))]"),
        ("X = f(a), setarg(1, X, g(1)), arg(1, X, G), setarg(1, G, 2)", "[f(g(2))]"),
        ("X = f(a), duplicate_term(X, Y), setarg(1, Y, b)", "[f(a)]"),
        ("X = f(a), setarg(2, X, b)", "[]"),
        ("nb_setval(k, f(0)), nb_getval(k, T), nb_setarg(1, T, 5), nb_getval(k, X)", "[f(5)]"),
        ("setarg(1, a, X)", "type_error(compound,a)"),
    ],
)
def test_setarg(prolog, goal, outcome):
    assert prolog.all("X", goal) == outcome


def test_a_global_set_before_setarg_is_first_used_can_be_changed(prolog):
    assert prolog.succeeds("nb_setval(k, f(0))")
    assert prolog.succeeds("nb_getval(k, T), nb_setarg(1, T, 1)")
    assert prolog.all("X", "nb_getval(k, X)") == "[f(1)]"


def test_setarg_works_however_its_name_is_made(prolog):
    goal = "X = f(a), atom_concat(set, arg, Name), call(Name, 1, X, b)"
    assert prolog.all("X", goal) == "[f(b)]"
