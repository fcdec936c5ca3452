import pytest


@pytest.mark.parametrize(
    ("template", "goal", "expected"),
    [
        ("K-N", "aggregate(count, V^member(K-V, [b-1,a-2,b-3]), N)", "[a-1,b-2]"),
        ("N", "aggregate(count, fail, N)", "[]"),
        ("R", "aggregate(r(max(X,W),bag(W)), member(X-W, [1-a,3-b]), R)", "[r(max(3,b),[a,b])]"),
        ("Y-N", "aggregate(count, X, member(X-Y, [a-1,a-1,b-1,a-2]), N)", "[1-2,2-1]"),
        ("N", "aggregate_all(count, X, Y^member(X-Y, [a-1,a-2]), N)", "[1]"),
        ("N", "aggregate_all(count, _, fail, N)", "[0]"),
        ("Y", "foreach(member(X, [1,2]), member(Y, [X,3]))", "[3]"),
        ("Y", "foreach(member(X, [1,2]), dif(X, Y)), between(1, 3, Y)", "[3]"),
        ("X", "limit(0, member(X, [a]))", "[]"),
        ("X", "limit(2, (member(X, [a,b]) ; throw(too_far)))", "[a,b]"),
        ("X", "limit(infinite, member(X, [a,b]))", "[a,b]"),
        ("X-Y", "member(X, [1,2]), limit(1, member(Y, [a,b]))", "[1-a,2-a]"),
        ("X", "limit(2, offset(3, between(1, inf, X)))", "[4,5]"),
        ("x", "offset(-1, true)", "domain_error(not_less_than_zero,-1)"),
        ("N-X", "call_nth(member(X, [a,b]), N)", "[1-a,2-b]"),
        ("x", "call_nth(repeat, 3)", "[x]"),
        ("x", "call_nth(true, 0)", "domain_error(not_less_than_one,0)"),
        ("X", "distinct(X, member(X, [1,1.0,f(_),1,f(_)]))", "[1,1.0,f(A)]"),
        ("X-Y", "order_by([asc(X),desc(Y)], member(X-Y, [2-a,1-a,1-b]))", "[1-b,1-a,2-a]"),
        ("Y", "order_by([desc(X)], member(X-Y, [1-a,2-c,2-b,1-a]))", "[c,b,a,a]"),
        ("x", "order_by([up], true)", "domain_error(order_specifier,up)"),
        ("X-L", "findnsols(2, X, member(X, [a,b,c,d]), L)", "[A-[a,b],B-[c,d]]"),
        ("L", "findnsols(2, X, fail, L)", "[[]]"),
        ("L", "once(findnsols(2, X, between(1, inf, X), L, end))", "[[1,2|end]]"),
    ],
)
def test_answers(prolog, template, goal, expected):
    assert prolog.all(template, goal) == expected


def test_goals_are_the_users_own(prolog):
    prolog.consult("member(mine, _). last(mine, _).")
    assert prolog.all("L", "aggregate(bag(X), member(X, [a]), L)") == "[[mine]]"
    assert prolog.all("X", "order_by([asc(X)], member(X, [a]))") == "[mine]"
    assert prolog.all("Y", "foreach(member(X, [a]), last(Y, X))") == "[mine]"
