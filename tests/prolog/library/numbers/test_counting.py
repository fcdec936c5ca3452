import pytest


@pytest.mark.parametrize(
    ("goal", "outcome"),
    [
        ("between(1, 3, X)", "[1,2,3]"),
        ("between(3, 1, X)", "[]"),
        ("between(1, inf, X), X > 2, !", "[3]"),
        ("between(1, infinite, 0)", "[]"),
        ("between(1, a, X)", "type_error(integer,a)"),
        ("between(1, 2, 1.0)", "type_error(integer,1.0)"),
        ("length([a|X], 3)", "[[A,B]]"),
        ("length([a, b|X], 1)", "[]"),
        ("limit(3, length([a|_], X))", "[1,2,3]"),
        ("length(X, X)", "[]"),
        ("length([a|b], X)", "type_error(list,[a|b])"),
        ("length(X, -1)", "domain_error(not_less_than_zero,-1)"),
        ("length(X, 100000000000)", "resource_error(memory)"),
    ],
)
def test_ranges_and_lengths(prolog, goal, outcome):
    assert prolog.all("X", goal) == outcome


@pytest.mark.parametrize(
    ("goal", "outcome"),
    [
        ("succ(X, 4)", "[3]"),
        ("succ(X, 0)", "[]"),
        ("succ(X, _)", "instantiation_error"),
        ("succ(-1, X)", "domain_error(not_less_than_zero,-1)"),
        ("succ(1, a)", "type_error(integer,a)"),
        ("plus(X, 2, 0)", "[-2]"),
        ("plus(1, X, _)", "instantiation_error"),
        ("divmod(-7, 2, Q, R), X = Q/R", "[-4/1]"),
    ],
)
def test_relations_between_integers(prolog, goal, outcome):
    assert prolog.all("X", goal) == outcome


@pytest.mark.parametrize(
    "goal",
    [
        "between(1, 2, X), X = 2",
        "length([a], _)",
        "arg(1, f(a, a), _)",
        "atom_concat(_, b, ab)",
        "sub_atom(abc, _, _, _, b)",
        "sub_atom(abc, _, 1, 0, _)",
        "char_type(_, upper(a))",
        "setof(X, member(X, [a, b]), _)",
        "current_op(_, _, mod)",
        "predsort(compare, [b, c, a], _)",
        "time(true)",
    ],
)
def test_the_last_solution_leaves_no_choice_point(prolog, goal):
    assert prolog.output(f"call_cleanup(({goal}), write(done)), write(after)") == "doneafter"
