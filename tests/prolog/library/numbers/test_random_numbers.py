import pytest

DRAWS = "X is random(10**9), Y is random_float, numlist(1, 9, L), random_permutation(L, Z)"


def test_a_seed_repeats_a_run_whatever_other_sessions_draw(new_prolog):
    one, other, unseeded = new_prolog(), new_prolog(), new_prolog()
    assert one.succeeds("set_random(seed(1))") and other.succeeds("set_random(seed(1))")
    first = one.all("X-Y-Z", DRAWS)
    assert unseeded.all("X-Y-Z", DRAWS) != first
    assert other.all("X-Y-Z", DRAWS) == first
    assert one.all("X-Y-Z", DRAWS) != first


@pytest.mark.parametrize(
    ("goal", "outcomes"),
    [
        ("X is random(3)", "[0,1,2]"),
        ("random_between(1, 3, X)", "[1,2,3]"),
        ("random(1, 3, X)", "[1,2]"),
        ("random(1.0, 3.0, F), X is floor(F)", "[1,2]"),
        ("random_member(X, [a, b])", "[a,b]"),
        ("random_permutation(X, [a, b])", "[[a,b],[b,a]]"),
        ("random_select(I, [a, b], R), X = I-R", "[a-[b],b-[a]]"),
        ("random_select(a, X, [b])", "[[a,b],[b,a]]"),
        ("random_subseq([a, b], X, _)", "[[],[a],[a,b],[b]]"),
        ("randseq(2, 2, X)", "[[1,2],[2,1]]"),
        ("randset(2, 3, X)", "[[1,2],[1,3],[2,3]]"),
        ("( maybe(1, 2) -> X = yes ; X = no )", "[no,yes]"),
        ("random_between(2, 1, X) ; random_member(X, []) ; randseq(3, 2, X) ; maybe(0)", "[]"),
    ],
)
def test_every_outcome_and_no_other_turns_up(prolog, goal, outcomes):
    draws = f"set_random(seed(1)), findall(X, (between(1, 60, _), ({goal})), Xs)"
    assert prolog.output(f"{draws}, sort(Xs, Set), print(Set)") == outcomes


def test_a_cleanup_can_draw_while_its_query_closes(prolog):
    assert prolog.succeeds("call_cleanup(member(_, [a, b]), (X is random(1), write(X)))")
    assert prolog.written == "0"
