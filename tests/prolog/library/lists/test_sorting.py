import pytest
from hypothesis import given, settings
from hypothesis import strategies as st


@pytest.mark.parametrize(
    ("goal", "outcome"),
    [
        ("compare(X, 1, 1.0)", "[>]"),
        ("compare(less, 1, X)", "domain_error(order,less)"),
        ("compare(1, 1, X)", "type_error(atom,1)"),
        ('msort([f(a), b, "s", 2, 1.0, _, 1], X)', '[[A,1.0,1,2,"s",b,f(a)]]'),
        ("sort([1-a, 1.0-a, 1-a], X)", "[[1.0-a,1-a]]"),
        ("sort([g(1), f(2), f(1)], X)", "[[f(1),f(2),g(1)]]"),
        ("sort([a|_], X)", "instantiation_error"),
        ("keysort([b-1, a-2, b-0], X)", "[[a-2,b-1,b-0]]"),
        ("keysort([a], X)", "type_error(pair,a)"),
        ("sort(1, @>=, [1-a, 2-b, 1-c], X)", "[[2-b,1-a,1-c]]"),
        ("sort(1, @>, [1-a, 2-b, 1-c], X)", "[[2-b,1-a]]"),
        ("sort([1, 2], @<, [f(a-2), f(b-1)], X)", "[[f(b-1),f(a-2)]]"),
        ("sort(2, @<, [f(a)], X)", "existence_error(argument,2,f(a))"),
        ("sort(0, up, [a], X)", "domain_error(order,up)"),
        ("predsort([O, A-_, B-_]>>compare(O, A, B), [2-a, 1-b, 2-c], X)", "[[1-b,2-a]]"),
        ("predsort([_, _, _]>>fail, [a, b], X)", "[]"),
        ("predsort(compare, [], X)", "[[]]"),
    ],
)
def test_order_and_sorting(prolog, goal, outcome):
    assert prolog.all("X", goal) == outcome


TERMS = st.recursive(
    st.sampled_from(["a", "b", "0", "1", "1.0", "0.5", '"a"', "X", "Y", "[]"]),
    lambda inner: st.builds("{}({},{})".format, st.sampled_from("ffg"), inner, inner),
    max_leaves=5,
)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(TERMS, max_size=6), st.sampled_from(["{}", "k-{}", "[{}]"]))
def test_sort_agrees_with_compare(new_prolog, terms, shape):
    items = ",".join(map(shape.format, terms))
    assert new_prolog().succeeds(f"sort([{items}], A), predsort(compare, [{items}], B), A == B")
