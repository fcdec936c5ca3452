import pytest


@pytest.mark.parametrize(
    ("goal", "outcome"),
    [
        ("f(X, b) = f(a, _)", "[a]"),
        ("f(X, b) \\= f(a, c)", "[A]"),
        ("X \\= a", "[]"),
        ("dif(X, a), X \\= a, X = b", "[b]"),
        ("freeze(Y, X = woken), Y \\= 1", "[]"),
        ("unify_with_occurs_check(f(X, Y), f(Y, g(X)))", "[]"),
        ("unify_with_occurs_check(f(X, 1), f(a(Y), Y))", "[a(1)]"),
        ("unifiable(f(_, b), f(a, b), X)", "[[A=a]]"),
        ("?=(X, a)", "[]"),
        ("?=(f(X), f(X))", "[A]"),
        ("f(X, Y) =@= f(Y, _)", "[A]"),
        ("f(X, X) =@= f(X, _)", "[]"),
        ("1 \\=@= 1.0", "[A]"),
        ("subsumes_term(f(X, _), f(Z, Z))", "[A]"),
        ("subsumes_term(f(X, Y), f(Y, X))", "[]"),
        ("subsumes_term(f(X, X), f(_, _))", "[]"),
        ("subsumes_term(X, f(X))", "[]"),
    ],
)
def test_unification(prolog, goal, outcome):
    assert prolog.all("X", goal) == outcome
