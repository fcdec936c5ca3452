"""Cases in which compiled code takes something for granted, and must notice when it is wrong."""

from contextlib import suppress
from itertools import count

import pytest

from bayeslog.prolog.compiler.source import Function
from bayeslog.prolog.machine import machine
from bayeslog.prolog.machine.housekeeping import Housekeeper
from bayeslog.prolog.machine.queries import solutions

LISTS = """
app([], L, L).
app([H|T], L, [H|R]) :- app(T, L, R).
joined(A, B, R) :- app(A, B, C), R = C.
even(0).
even(N) :- N > 0, M is N-1, odd(M).
odd(N) :- N > 0, M is N-1, even(M).
is_even(N) :- even(N).
sign(X, 1) :- X > 0.
sign(X, -1) :- X < 0.
larger(X, Y, X) :- X >= Y.
larger(X, Y, Y) :- X < Y.
:- dynamic colour/2.
colour(sky, blue).
coloured(Thing, Colour) :- look_up(Thing, C), Colour = C.
look_up(Thing, Colour) :- colour(Thing, Colour).
"""


@pytest.fixture
def prolog(new_prolog):
    return new_prolog().consult(LISTS)


def test_a_function_gives_way_when_an_argument_is_unbound(prolog):
    assert prolog.all("R", "joined([a], [b], R)") == "[[a,b]]"
    assert prolog.all("R", "limit(2, joined([a|_], [b], R))") == "[[a,b],[a,A,b]]"
    assert prolog.all("R", "joined([a], [b], R)") == "[[a,b]]"


def test_a_function_gives_way_when_recursion_is_deep(prolog):
    assert prolog.succeeds("is_even(20000), \\+ is_even(20001)")


def test_a_function_gives_way_when_a_second_fact_matches(prolog):
    assert prolog.all("C", "coloured(sky, C)") == "[blue]"
    prolog.succeeds("assertz(colour(sky, grey)), assertz((colour(sea, C) :- colour(sky, C)))")
    assert prolog.all("C", "coloured(sky, C) ; coloured(sea, C)") == "[blue,grey,blue,grey]"


def test_callers_follow_a_redefinition(prolog):
    assert prolog.all("R", "joined([a], [b], R)") == "[[a,b]]"
    prolog.consult("app(_, _, other).", "second")
    assert prolog.all("R", "joined([a], [b], R)") == "[other]"


def test_a_rule_sees_the_definitions_that_it_loads(prolog, tmp_path):
    file = tmp_path / "mine.pl"
    file.write_text("sum_list(_, mine).\n")
    prolog.consult(f"main(X) :- consult('{file.as_posix()}'), sum_list([1], X).", "main")
    assert prolog.all("X", "main(X)") == "[mine]"


def test_comparisons_wait_for_the_head_when_arguments_are_shared(prolog):
    assert prolog.all("A", "sign(A, A)") == "[1,-1]"
    assert prolog.all("A", "larger(1, A, A)") == "instantiation_error"
    assert prolog.all("S", "sign(1-2, S)") == "[-1]"


@pytest.mark.parametrize("goal", ["app([a], [b], _)", "larger(2, 1, _)", "even(0)", "sign(1, _)"])
def test_no_choice_point_is_left_when_other_clauses_cannot_apply(prolog, goal):
    answers = solutions(prolog.engine, prolog.engine.reader.parse(goal).term)
    assert len(next(answers).choices) == 1


@pytest.mark.parametrize(
    "clause",
    [
        f"big(X, [{'X, ' * 300}X]).",
        f"big(X, ok) :- {'X = 1, ' * 300}true.",
        f"big(X, ok) :- {'( X = 1 -> ' * 120}true{' ; fail )' * 120}.",
        f"big(X, ok) :- _ is {'X + ' * 300}X.",
        f"big(X, ok) :- ( {'X == 1, ' * 300}true -> true ).",
        f"big(X, ok) :- {'member(X, [0, 1]), ' * 60}true.",
    ],
)
def test_clauses_too_large_to_compile_still_run(prolog, clause):
    prolog.consult(f"big(0, first) :- !.\n{clause}\nbig(_, last).", "big")
    assert prolog.all("N", "member(X, [0, 1]), findall(x, big(X, _), L), length(L, N)") == "[1,2]"


def test_busy_dynamic_clauses_keep_their_meaning(prolog):
    prolog.consult(":- dynamic d/2.\nd(0, z) :- !.\nd(N, s(T)) :- M is N-1, d(M, T).", "dynamic")
    assert prolog.succeeds("findall(T, d(1000, T), [_])")
    assert prolog.succeeds("forall(between(1, 500, N), clause(d(N, s(_)), (_ is N-1, _)))")


def test_a_large_predicate_keeps_its_meaning_as_its_keys_get_busy(prolog):
    facts = "".join(f"hop({n}, {n + 1}). hop(f({n}), f).\n" for n in range(40))
    rules = "hop(1, Y) :- hop(2, Y), !.\nhop(1.0, float).\nhop(X, any) :- X \\== 3.\n"
    prolog.consult(facts + rules, "large")
    goal = "findall(X-Y, (member(X, [1, 1.0, 3, f(2), z]), hop(X, Y)), L)"
    expected = "[[1-2,1-3,1.0-float,1.0-any,3-4,f(2)-f,f(2)-any,z-any]]"
    assert prolog.all("L", f"distinct(L, (between(1, 300, _), {goal}))") == expected


def test_users_text_never_becomes_code(prolog):
    hostile = "'\\'); raise SystemExit #\\n{0}'"
    prolog.consult(f'{hostile}({hostile}, X) :- X = "\\"{{x}}".', "text")
    assert prolog.all("X", f"{hostile}(_, X)") == '["\\"{x}"]'


def test_a_rule_that_loads_a_file_again_calls_its_new_clauses(prolog, tmp_path):
    file = tmp_path / "mine.pl"
    prolog.consult(f"main(X) :- consult('{file.as_posix()}'), member(X, _).", "main")
    for text, expected in [("member(a, _).", "[a]"), ("member(b, _).", "[b]")]:
        file.write_text(text)
        assert prolog.all("X", "main(X)") == expected
    file.write_text("")
    assert prolog.all("X", "once(main(X))") == "[A]"


def test_effects_happen_once_when_facts_have_given_way_to_rules(prolog):
    assert prolog.all("C", "coloured(sky, C)") == "[blue]"
    prolog.succeeds("abolish(colour/2)")
    prolog.consult("colour(_, red) :- write(once).\ncolour(_, green).", "rules")
    assert prolog.output("forall(coloured(sky, _), true)") == "once"


def test_a_function_that_gives_way_leaves_no_binding_however_the_trail_is_swept(
    prolog, monkeypatch
):
    monkeypatch.setattr(machine, "_STEPS_BETWEEN_CHECKS", (None,))
    monkeypatch.setattr(Housekeeper, "between_steps", Housekeeper._sweep)
    prolog.consult(
        "kind(_, f(first)). kind(1, f(second)).\nkinds(K) :- atom_length(a, _), kind(1, f(K)).",
        "kinds",
    )
    assert prolog.all("K", "kinds(K)") == "[first,second]"


@pytest.mark.parametrize(
    "program",
    [
        "clash :- maplist(dif, [X], [a]), X = a.",
        "clash :- G =.. [dif, X, a], G, X = a.",
        "clash :- call(freeze, X, fail), X = a.",
        "limit_on(X, dif(X, a)).\nclash :- limit_on(X, G), G, X = a.",
    ],
)
def test_goals_wake_in_a_rule_that_does_not_spell_them_out(prolog, program):
    assert not prolog.consult(program, "waiting").succeeds("clash")


@pytest.mark.parametrize("first", ["X > 5", "X >= 5", "X < 10", "X =:= 7", "X =\\= 5"])
@pytest.mark.parametrize("second", ["X < 10", "X > 5", "X =< 8", "X >= 6", "6 < X", "X =:= 7"])
def test_clauses_whose_comparisons_overlap_both_apply(prolog, first, second):
    prolog.consult(f"side(X, a) :- {first}.\nside(X, b) :- {second}.", "sides")
    assert prolog.all("Side", "side(7, Side)") == "[a,b]"


def test_an_overflow_in_a_clause_that_does_not_match_is_no_error(prolog):
    prolog.consult("big(X, Y, Y) :- X + X > 0.\nbig(_, _, _).", "big")
    assert prolog.succeeds("big(1.0e308, a, b)")


def test_a_running_rule_is_traced_from_the_moment_the_tracer_starts(prolog):
    prolog.consult("go :- atom_concat(tr, ace, T), T, X is 1 + 1, X > 1, notrace.", "go")
    assert "Call: (1) 2>1" in prolog.output("go")


def test_heads_that_differ_inside_an_argument_leave_no_choice_point_unless_it_is_open(prolog):
    prolog.consult("size([_], one).\nsize([_, _|_], many).", "size")
    answers = solutions(prolog.engine, prolog.engine.reader.parse("size([a], _)").term)
    assert len(next(answers).choices) == 1
    assert prolog.all("S", "size([a|_], S)") == "[one,many]"


def test_ctrl_c_while_code_is_written_leaves_the_predicate_whole(new_prolog, monkeypatch):
    program = """
        p(X, 1) :- write(''), nonvar(X).
        p(f(X), 2) :- X > 0.
        p(f(X), 3) :- X > 5 -> true ; write('').
        go(N) :- p(f(1), N) ; dif(_, a), p(f(1), N).
    """
    write_line = Function.line

    def line(code, text):
        if next(lines_left) == 0:
            raise KeyboardInterrupt
        return write_line(code, text)

    monkeypatch.setattr(Function, "line", line)
    for lines in range(0, 200, 7):
        lines_left = count(lines, -1)
        prolog = new_prolog().consult(program)
        with suppress(KeyboardInterrupt):
            prolog.all("N", "go(N)")
        assert prolog.all("N", "go(N)") == "[1,2,3,1,2,3]"


def test_a_clause_sees_what_an_earlier_one_has_changed_in_their_argument(prolog):
    prolog.consult("n(c(0), C, _) :- nb_setarg(1, C, 1), fail.\nn(c(N), _, N).")
    assert prolog.all("N", "C = c(0), n(C, C, N)") == "[1]"


OVERSIZED = {
    "list": "[" + "_, 1, X, " * 27 + "0] = [_, _, R|_]",
    "sum": "R is X * (1" + " + 0" * 100 + ")",
    "tests": "(" + "X = f(_) -> R = no ; " * 100 + "R = X)",
    "conditions": "\\+ \\+ (" + "Y = [_|_], " * 60 + "true), R = X",
}


@pytest.mark.parametrize("goal", OVERSIZED.values(), ids=OVERSIZED)
@pytest.mark.parametrize("rule", ["one(X), {}, !", "findall(R, (one(X), {}), [R])", "one(X), {}"])
def test_a_goal_may_be_too_large_for_python(new_prolog, rule, goal):
    prolog = new_prolog().consult(f"one(1).\ngo(R) :- {rule.format(goal)}.")
    for start in ("true", "true", "freeze(_, true)"):
        assert prolog.all("R", f"{start}, go(R)") == "[1]"
    assert prolog.all("R", "call_with_depth_limit(go(R), 9000, _)") == "[1]"


def test_a_busy_rule_may_hold_a_term_with_many_shared_parts(new_prolog):
    prolog = new_prolog().consult("doubled(_, T, f(T, T)).")
    prolog.succeeds("numlist(1, 50, L), foldl(doubled, L, a, T), assertz((big(X) :- X = T))")
    assert prolog.succeeds("forall(between(1, 2000, _), big(f(_, _)))")
