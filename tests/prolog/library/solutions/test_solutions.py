import pytest


@pytest.mark.parametrize(
    ("goal", "outcome"),
    [
        ("findall(A-_, member(A, [1, 2]), X, [end])", "[[1-A,2-B,end]]"),
        ("findall(_, 4, X)", "type_error(callable,4)"),
        ("bagof(V, member(K-V, [b-1, a-2, b-0]), L), X = K-L", "[a-[2],b-[1,0]]"),
        ("bagof(V, K^member(K-V, [b-1, a-2]), X)", "[[1,2]]"),
        ("bagof(V, system:(K^member(K-V, [b-1, a-2])), X)", "[[1,2]]"),
        ("bagof(V, (V = Y ; V = Z ; Y = 1), L), X = Y/Z/L", "[A/B/[A,B],1/C/[D]]"),
        ("bagof(V, fail, X)", "[]"),
        ("bagof(V, _^_, X)", "instantiation_error"),
        ("G = _^G, bagof(_, G, X)", "representation_error(acyclic_term)"),
        ("setof(K-L, setof(V, member(K-V, [b-1, a-2, b-0, b-1]), L), X)", "[[a-[2],b-[0,1]]]"),
    ],
)
def test_collecting(prolog, goal, outcome):
    assert prolog.all("X", goal) == outcome


@pytest.mark.parametrize(
    ("goal", "outcome"),
    [
        ("aggregate_all(count, fail, X)", "[0]"),
        ("aggregate_all(sum(N * 2), between(1, 3, N), X)", "[12]"),
        ("aggregate_all(max(N), fail, X)", "[]"),
        ("aggregate_all(max(N, W), member(N-W, [1-a, 2-b, 2-c]), X)", "[max(2,b)]"),
        ("aggregate_all(min(N, W), member(N-W, [2-a, 1-b, 1-c]), X)", "[min(1,b)]"),
        (
            "aggregate_all(r(count, min(N), bag(N), set(N)), member(N, [2, 1, 2]), X)",
            "[r(3,1,[2,1,2],[1,2])]",
        ),
        ("aggregate_all(r(count, max(N)), fail, X)", "[]"),
        ("aggregate_all(mean, true, X)", "domain_error(aggregate_template,mean)"),
        ("aggregate_all(_, true, X)", "instantiation_error"),
    ],
)
def test_aggregating(prolog, goal, outcome):
    assert prolog.all("X", goal) == outcome
