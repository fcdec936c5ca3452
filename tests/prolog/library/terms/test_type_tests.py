import pytest

SAMPLES = '[_, a, 1, 1.5, "s", f(_), [a]]'


@pytest.mark.parametrize(
    ("test", "accepted"),
    [
        ("var", "[A]"),
        ("nonvar", '[a,1,1.5,"s",f(A),[a]]'),
        ("atom", "[a]"),
        ("number", "[1,1.5]"),
        ("integer", "[1]"),
        ("float", "[1.5]"),
        ("string", '["s"]'),
        ("atomic", '[a,1,1.5,"s"]'),
        ("compound", "[f(A),[a]]"),
        ("callable", "[a,f(A),[a]]"),
        ("is_list", "[[a]]"),
        ("ground", '[a,1,1.5,"s",[a]]'),
        ("cyclic_term", "[]"),
    ],
)
def test_each_test_accepts_its_own_kind(prolog, test, accepted):
    assert prolog.all("X", f"member(X, {SAMPLES}), {test}(X)") == accepted


def test_a_cyclic_list_is_no_list(prolog):
    assert prolog.succeeds(r"L = [a|L], cyclic_term(L), \+ acyclic_term(L), \+ is_list(L)")
