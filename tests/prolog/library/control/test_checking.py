import pytest


@pytest.mark.parametrize(
    ("goal", "outcome"),
    [
        ("must_be(list(between(0.0, 1.0)), [0, 0.5])", "[A]"),
        ("must_be(list(integer), [1, a])", "type_error(integer,a)"),
        ("must_be(list, [a|_])", "instantiation_error"),
        ("must_be(integer, X)", "instantiation_error"),
        ("must_be(ground, f(X))", "instantiation_error"),
        ("must_be(var, a)", "uninstantiation_error(a)"),
        ("must_be(between(1, 3), 2.0)", "type_error(between(1,3),2.0)"),
        ("must_be(oneof([a, b]), c)", "type_error(oneof([a,b]),c)"),
        ("must_be(colour, red)", "existence_error(type,colour)"),
        ('member(X, [a, "s", [a], [97], 1, [a, 97]]), is_of_type(text, X)', '[a,"s",[a],[97]]'),
        ("domain_error(probability, 2)", "domain_error(probability,2)"),
    ],
)
def test_must_be(prolog, goal, outcome):
    assert prolog.all("X", goal) == outcome
