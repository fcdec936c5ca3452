import pytest


@pytest.mark.parametrize(
    ("template", "goal", "expected"),
    [
        ("V", "option(a(V), [a=1])", "[1]"),
        ("V", "option(a(V), [a=1,a(2)])", "[2]"),
        ("x", "option(a(2), [a(1),a(2)], 2)", "[]"),
        ("V-R", "select_option(a(V), [b(1)], R, 3)", "[3-[b(1)]]"),
        ("O", "option(O, [a(1)])", "instantiation_error"),
        ("M", "merge_options([b(1),a(1)], [a(2),c=3], M)", "[[a(1),b(1),c(3)]]"),
        ("N", "occurrences_of_term(f(_), g(f(a),f(b),_), N)", "[3]"),
        ("N", "occurrences_of_var(a, f(a,_,a), N)", "[2]"),
        ("x", "free_of_term(a, f(_))", "[]"),
        ("x", "contains_var(_, f(_))", "[]"),
        ("N", 'term_size([1,2.0,"abc"], N)', "[15]"),
        ("T", "mapargs(succ, T, f(1))", "[f(0)]"),
        ("T", "mapsubterms([a,b]>>true, f(a,g(a),c,_), T)", "[f(b,g(b),c,A)]"),
        ("x", "subsumes(f(a), f(_))", "[]"),
    ],
)
def test_answers(prolog, template, goal, expected):
    assert prolog.all(template, goal) == expected
