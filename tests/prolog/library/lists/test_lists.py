import random

import pytest


@pytest.mark.parametrize(
    ("template", "goal", "expected"),
    [
        ("X", "member(X, [a,b,a])", "[a,b,a]"),
        ("L", "limit(2, member(a, L))", "[[a|A],[B,a|C]]"),
        ("V", "memberchk(k=V, [j=0,k=1,k=2])", "[1]"),
        ("L", "L = [b|_], memberchk(a, L)", "[[b,a|A]]"),
        ("X", "memberchk(f(X,a), [f(1,b),f(2,a)])", "[2]"),
        ("x", "memberchk(1, [1.0])", "[]"),
        ("x", "memberchk(a, [b|foo])", "type_error(list,foo)"),
        ("x", "L = [a|L], memberchk(b, L)", "representation_error(acyclic_term)"),
        ("X", "dif(X, a), memberchk(X, [a,b,c])", "[b]"),
        ("X", "freeze(X, X > 1), memberchk(X, [1,2,3])", "[2]"),
        ("F-B", "append(F, B, [a,b])", "[[]-[a,b],[a]-[b],[a,b]-[]]"),
        ("F-B", "append([F,[x],B], [a,x,b])", "[[a]-[b]]"),
        ("L", "append(_, L)", "instantiation_error"),
        ("P", "prefix(P, [a,b])", "[[],[a],[a,b]]"),
        ("L", "reverse(L, [a,b])", "[[b,a]]"),
        ("T", "reverse([a|T], [b,c,a])", "[[c,b]]"),
        ("L", "reverse(foo, L)", "[]"),
        ("I", "nth1(I, [a,b,a], a)", "[1,3]"),
        ("X", "member(I, [-1,0,1,2]), nth0(I, [a,b], X)", "[a,b]"),
        ("X", "member(I, [0,1,2,3]), nth1(I, [a,b], X)", "[a,b]"),
        ("L", "nth0(2, L, x)", "[[A,B,x|C]]"),
        ("X", "nth0(1.0, [a], X)", "type_error(integer,1.0)"),
        ("X", "nth0(100000000000, _, X)", "resource_error(memory)"),
        ("I-L", "nth0(I, L, x, [a])", "[0-[x,a],1-[a,x]]"),
        ("X-R", "nth1(2, [a,b,c], X, R)", "[b-[a,c]]"),
        ("X", "nth1(0, [a], X, _)", "type_error(positive_integer,0)"),
        ("X", "last([], X)", "[]"),
        ("X-Y", "nextto(X, Y, [a,b,c])", "[a-b,b-c]"),
        ("L", "select(x, L, [1,2])", "[[x,1,2],[1,x,2],[1,2,x]]"),
        ("L", "select(a, [a,b,a], x, L)", "[[x,b,a],[a,b,x]]"),
        ("x", "selectchk(a, [a,b,a], [a,b])", "[]"),
        ("X-L", "delete([a,f(1),f(2)], f(X), L)", "[A-[a]]"),
        ("P", "permutation([1,2,3], P)", "[[1,2,3],[1,3,2],[2,1,3],[2,3,1],[3,1,2],[3,2,1]]"),
        ("L", "permutation(L, [a,b])", "[[a,b],[b,a]]"),
        ("P", "permutation(foo, P)", "type_error(list,foo)"),
        ("C", "subseq([a,b], C, _)", "[[],[b],[a],[a,b]]"),
        ("L", "flatten([a,[_,[]],[[b|c]]], L)", "[[a,A,b,c]]"),
        ("L", "flatten(a, L)", "[[a]]"),
        ("L", "list_to_set([X,1,1.0,_,X,1], L)", "[[A,1,1.0,B]]"),
        ("L", "member(L, [[a,b],[a,a],[a|_]]), is_set(L)", "[[a,b]]"),
        ("L", "numlist(1, 0, L)", "[]"),
        ("L", "numlist(1, a, L)", "type_error(integer,a)"),
        ("L", "numlist(1, 100000000000, L)", "resource_error(memory)"),
        ("S", "sum_list([1+2,0.5], S)", "[3.5]"),
        ("S", "sum_list([1|_], S)", "instantiation_error"),
        ("M", "max_list([1,a], M)", "type_error(evaluable,a/0)"),
        ("M", "min_list([], M)", "[]"),
        ("M", "max_member(M, [1,1.0])", "[1]"),
        ("M", "min_member([A-_,B-_]>>(A =< B), M, [2-x,1-a,1-b])", "[1-a]"),
        ("X-L", "subtract([a,X,b], [a], L)", "[a-[b]]"),
        ("L", "union([a,b,a], [b,c], L)", "[[a,a,b,c]]"),
        ("L", "intersection([a,b,a], [a], L)", "[[a,a]]"),
        ("X", "dif(X, a), subset([X], [a,b])", "[b]"),
        ("X", "numlist(1, 20, L), append(L, [X], M), subset(M, L)", "[1]"),
        ("L", "clumped([a,a,_,_,b], L)", "[[a-2,A-1,B-1,b-1]]"),
        ("L", "limit(3, maplist(=(a), L))", "[[],[a],[a,a]]"),
        ("L", "maplist(between(0), [0,1], L)", "[[0,0],[0,1]]"),
        ("S", "foldl([X,Y,A,B]>>(B is A+X*Y), [1,2], [3,4], 0, S)", "[11]"),
        ("L", "scanl([X,Y,A,B]>>(B is A+X*Y), [1,2], [3,4], 0, L)", "[[0,3,11]]"),
        ("x", "exclude(atom, [a,1], [a,1])", "[]"),
        ("L", "partition(=, [foo], L, _, _)", "type_error(oneof([<,=,>]),foo)"),
        ("L", "apply(lists:append([a]), [[b],L])", "[[a,b]]"),
        ("x", "apply(succ, foo)", "type_error(list,foo)"),
        ("G", "group_pairs_by_key([a-1,a-2,b-1,a-3], G)", "[[a-[1,2],b-[1],a-[3]]]"),
        ("P", "pairs_keys(P, [a])", "[[a-A]]"),
    ],
)
def test_answers(prolog, template, goal, expected):
    assert prolog.all(template, goal) == expected


@pytest.mark.parametrize(
    "goal",
    [
        "member(b, [a,b])",
        "append([a], [b], _)",
        "append([[a],[b]], _)",
        "reverse(_, [a,b])",
        "nth1(_, [a,b], b)",
        "nth1(1, [a,b], _, _)",
        "last([a,b], _)",
        "select(b, [a,b], _)",
        "delete([a,b], a, _)",
        "same_length(_, [a])",
        "maplist(succ, _, [1,2])",
        "maplist(plus, [1], [2], _)",
        "foldl(plus, [1,2], 0, _)",
        "scanl(plus, [1,2], 0, _)",
        "include(atom, [a,1], _)",
        "convlist(succ, [1,2], _)",
        "pairs_keys_values(_, _, [a])",
    ],
)
def test_no_choice_is_left(prolog, goal):
    assert prolog.succeeds(f"call_cleanup({goal}, Done = true), (nonvar(Done) -> true ; !, fail)")


def test_set_operations_agree_with_python_on_short_and_long_lists(prolog):
    rng = random.Random(1)
    for _ in range(40):
        left, right = ([rng.randrange(30) for _ in range(rng.randrange(30))] for _ in range(2))
        only_left = [item for item in left if item not in right]
        assert prolog.succeeds(
            f"subtract({left}, {right}, {only_left}), union({left}, {right}, {only_left + right}),"
            f" intersection({left}, {right}, {[item for item in left if item in right]})"
        )


def test_long_lists(prolog):
    goal = """
        numlist(1, 50000, L), reverse(L, R), last(R, First), nth1(50000, L, Last),
        maplist(succ, L, Next), subtract(Next, L, New), flatten([L,[Next]], Both),
        list_to_set(Both, Set), sum_list(Set, Sum)
    """
    assert prolog.all("[First,Last,New,Sum]", goal) == "[[1,50000,[50001],1250075001]]"


def test_a_users_definition_changes_only_their_own_calls(prolog):
    prolog.consult("append(_, _, mine). partition(_, _, mine, mine). last_of(_, _, mine).")
    assert prolog.all("L", "maplist(append([a]), [[b]], L)") == "[[mine]]"
    goal = "append([[a],[b]], L), include(atom, L, I), last(I, X)"
    assert prolog.all("X", goal) == "[b]"
