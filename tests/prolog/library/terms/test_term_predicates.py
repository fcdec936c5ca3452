import pytest


@pytest.mark.parametrize(
    ("goal", "outcome"),
    [
        ("functor(f(a, b), N, A), X = N/A", "[f/2]"),
        ("functor(1.5, N, A), X = N/A", "[1.5/0]"),
        ("functor(X, f, 2)", "[f(A,B)]"),
        ("functor(X, _, 2)", "instantiation_error"),
        ("functor(X, f(a), 1)", "type_error(atomic,f(a))"),
        ("functor(X, 1.5, 1)", "type_error(atom,1.5)"),
        ("functor(X, f, -1)", "domain_error(not_less_than_zero,-1)"),
        ("functor(X, f, 1000000000000)", "representation_error(max_arity)"),
        ("arg(X, f(a, b, a), a)", "[1,3]"),
        ("arg(3, f(a, b), X)", "[]"),
        ("arg(-1, f(a), X)", "domain_error(not_less_than_zero,-1)"),
        ("arg(1, a, X)", "type_error(compound,a)"),
        ("f(a, 1) =.. X", "[[f,a,1]]"),
        ("X =.. [1]", "[1]"),
        ("X =.. []", "domain_error(non_empty_list,[])"),
        ("X =.. [f|_]", "instantiation_error"),
        ("X =.. [f(a)]", "type_error(atomic,f(a))"),
        ("f(a) =.. foo", "type_error(list,foo)"),
        ("compound_name_arguments(X, f, [a])", "[f(a)]"),
        ("compound_name_arity(a, X, _)", "type_error(compound,a)"),
    ],
)
def test_taking_apart_and_building(prolog, goal, outcome):
    assert prolog.all("X", goal) == outcome


@pytest.mark.parametrize(
    ("goal", "outcome"),
    [
        ("copy_term(f(A, _, A), X)", "[f(A,B,A)]"),
        ("dif(A, B), copy_term(A-B, X-X)", "[]"),
        ("freeze(A, fail), copy_term_nat(A, X), X = 1", "[1]"),
        ("dif(A, a), copy_term(A, b, X)", "[[dif(b,a)]]"),
        ("T = f(A, g(B, A)), term_variables(T, [1, 2|X], end), T == f(1, g(2, 1))", "[end]"),
        ("numbervars(f(_, _), 23, X)", "[25]"),
        ("term_hash(f(_), X)", "[A]"),
        ("term_hash(f(1), X), term_hash(f(1.0), X)", "[]"),
    ],
)
def test_copying_and_variables(prolog, goal, outcome):
    assert prolog.all("X", goal) == outcome


@pytest.mark.parametrize(
    "goal",
    [
        "copy_term(T, U), T =@= U",
        "copy_term(T, U), subsumes_term(U, T), unify_with_occurs_check(T, U), T == U",
        "term_variables(T, [V]), V = 0, Sum is T, Sum =:= 20000",
        "copy_term(T, U), sort([T, U, T], [_, _])",
        "numbervars(T, 0, 1), ground(T), term_hash(T, H), integer(H)",
    ],
)
def test_deep_terms(prolog, goal):
    prolog.consult("nest(0, T, T) :- !. nest(N, A, T) :- M is N - 1, nest(M, A + 1, T).")
    assert prolog.succeeds(f"nest(20000, _, T), {goal}")
