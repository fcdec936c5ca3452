import re
from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayeslog.prolog.debugger.tracer import Tracer
from bayeslog.prolog.machine.machine import Abort
from bayeslog.prolog.machine.queries import solutions
from bayeslog.prolog.syntax.writer import format_term
from bayeslog.prolog.terms.errors import Thrown
from bayeslog.prolog.terms.traverse import copy

PROGRAM = """
p(X) :- q(X), r(X).
q(1). q(2). q(3).
r(2).
sign(X, S) :- ( X < 0 -> S = minus ; S = plus ).
big(X) :- ( X > 9 -> true ).
first(X) :- q(X), !.
pair(a, 1). pair(a, 2).
risky :- throw(oops).
count(0) :- !.
count(N) :- M is N - 1, count(M).
"""


@pytest.fixture
def traced(prolog):
    prolog.consult(PROGRAM)

    def run(goal, keys=None):
        """The lines that a goal prints, without the margin. `keys` are the user's commands."""
        if keys is not None:
            commands = iter(keys.split())
            prolog.engine.part(Tracer).ask = lambda: next(commands, "creep")
        start = len(prolog.written)
        prolog.succeeds(goal)
        return [line.strip() for line in prolog.written[start:].splitlines()]

    return run


def lines(text):
    return dedent(text).strip().splitlines()


def test_backtracking_redoes_the_goal_that_has_the_alternative(traced):
    assert traced("trace, p(X)") == lines("""
        Call: (1) p(_1)
        Call: (2) q(_1)
        Exit: (2) q(1)
        Call: (2) r(1)
        Fail: (2) r(1)
        Redo: (2) q(_1)
        Exit: (2) q(2)
        Call: (2) r(2)
        Exit: (2) r(2)
        Exit: (1) p(2)
    """)


def test_an_exhausted_goal_fails_outwards(traced):
    assert traced("trace, p(X), fail")[-5:] == lines("""
        Redo: (2) q(_1)
        Exit: (2) q(3)
        Call: (2) r(3)
        Fail: (2) r(3)
        Fail: (1) p(_1)
    """)


@pytest.mark.parametrize("goal", ["first(_)", "r(_)", "big(1)", "pair(a, 1)", "\\+ r(1)"])
def test_no_redo_without_an_alternative(traced, goal):
    assert not [line for line in traced(f"trace, {goal}, fail") if "Redo" in line]


def test_an_else_branch_is_a_redo_of_its_clause(traced):
    assert traced("trace, sign(1, S)")[2:5] == lines("""
        Fail: (2) 1<0
        Redo: (1) sign(1, _1)
        Call: (2) _1=plus
    """)


def test_an_exception_passes_each_goal_up_to_its_catch(traced):
    assert traced("trace, catch(risky, oops, true), r(2)")[2:] == lines("""
        Call: (3) throw(oops)
        Exception: (3) throw(oops)
        Exception: (2) risky
        Exit: (1) catch(risky, oops, true)
        Call: (1) r(2)
        Exit: (1) r(2)
    """)


def test_the_library_is_opaque_but_the_goals_given_to_it_are_not(traced):
    assert traced("trace, maplist(r, [2]), forall(r(2), true)") == lines("""
        Call: (1) maplist(r, [2])
        Call: (2) r(2)
        Exit: (2) r(2)
        Exit: (1) maplist(r, [2])
        Call: (1) forall(r(2), true)
        Call: (2) r(2)
        Exit: (2) r(2)
        Exit: (1) forall(r(2), true)
    """)


def test_a_port_starts_its_own_line_and_is_never_captured(traced):
    assert traced("trace, write(a)") == ["Call: (1) write(a)", "a", "Exit: (1) write(a)"]
    assert traced("with_output_to(atom(A), r(2)), notrace, writeq(A)")[-1] == "''"


def test_tracing_lasts_until_notrace_and_each_query_starts_afresh(traced, prolog):
    assert traced("count(500), trace") == []
    assert traced("r(X)") == traced("r(Y)") == ["Call: (1) r(_1)", "Exit: (1) r(2)"]
    assert len(traced("count(1)")) == 6
    assert traced("notrace") == traced("r(X)") == []


def test_a_stopped_query_leaves_no_depth_behind(traced):
    with pytest.raises(Abort):
        traced("trace, p(X)", "creep skip abort")
    assert traced("r(2)") == ["Call: (1) r(2)", "Exit: (1) r(2)"]


def test_loading_a_file_is_not_traced(traced, tmp_path):
    (tmp_path / "more.pl").write_text(":- dynamic seen/1.\n")
    assert traced(f"trace, consult('{tmp_path.as_posix()}/more'), r(1)") == lines("""
        Call: (1) r(1)
        Fail: (1) r(1)
    """)


def test_a_rule_that_calls_trace_is_traced_each_time(traced, prolog):
    prolog.consult("check :- trace, r(2), notrace.", "other")
    assert traced("check") == traced("check") == ["Call: (1) r(2)", "Exit: (1) r(2)"]


@pytest.mark.parametrize(
    "goal",
    [
        "trace, notrace",
        "spy(p), nospy(p/1)",
        "spy(p), nodebug",
        "spy([p, q]), nospyall",
        "X = trace",
    ],
)
def test_code_is_compiled_again_afterwards(prolog, goal):
    prolog.consult(PROGRAM).succeeds(goal)
    compilations = prolog.engine.compilations
    assert prolog.succeeds("count(1000)")
    assert prolog.engine.compilations > compilations


def test_a_spy_point_shows_only_its_own_ports(traced):
    assert traced("spy(r/1), p(_)") == lines("""
        * Call: (2) r(1)
        * Fail: (2) r(1)
        * Call: (2) r(2)
        * Exit: (2) r(2)
    """)


def test_skip_hides_a_goal_up_to_its_exit(traced):
    assert traced("trace, p(X)", "skip") == ["Call: (1) p(_1)", "Exit: (1) p(2)"]
    assert traced("sign(1, S)", "skip") == ["Call: (1) sign(1, _1)", "Exit: (1) sign(1, plus)"]


def test_leap_goes_to_the_next_spy_point_and_creep_goes_on_from_it(traced):
    assert traced("spy(r), trace, p(X)", "leap leap leap") == lines("""
        Call: (1) p(_1)
        * Call: (2) r(1)
        * Fail: (2) r(1)
        * Call: (2) r(2)
        * Exit: (2) r(2)
        Exit: (1) p(2)
    """)
    assert traced("q(1)", "") == ["Call: (1) q(1)", "Exit: (1) q(1)"]


def test_retry_undoes_a_goal_and_fail_gives_it_up(traced):
    assert traced("trace, q(X)", "creep retry creep fail") == lines("""
        Call: (1) q(_1)
        Exit: (1) q(1)
        Call: (1) q(_1)
        Exit: (1) q(1)
        Fail: (1) q(_1)
    """)
    assert len(traced("1 > 2", "retry creep retry")) == 5


def test_leash_chooses_where_to_stop(traced):
    assert traced("leash(exit), trace, p(X)", "nodebug")[-1] == "Exit: (2) q(1)"
    assert traced("leash([-exit, +fail]), trace, p(X)", "nodebug")[-1] == "Fail: (2) r(1)"


def test_variables_are_numbered_from_left_to_right(traced):
    assert traced("trace, f(X, g(Y)) = Z")[0] == "Call: (1) f(_1, g(_2))=_3"


def test_long_and_cyclic_terms_are_cut_short(traced):
    shown = traced("numlist(1, 100000, L), X = f(X), trace, nonvar(L-X)")
    assert len(shown) == 2 and len(shown[0]) < 200


@pytest.mark.parametrize(
    ("goal", "error"),
    [
        ("spy(_)", "instantiation_error"),
        ("spy(nothing)", "existence_error(procedure,nothing)"),
        ("spy(append/9)", "existence_error(procedure,append/9)"),
        ("nospy(3)", "type_error(predicate_indicator,3)"),
        ("leash(-port)", "domain_error(port,port)"),
    ],
)
def test_errors(prolog, goal, error):
    assert prolog.all("x", goal) == error


def bodies(callees):
    term = st.sampled_from(["X", "Y", "1", "2"])
    simple = st.one_of(
        st.sampled_from(["!", "fail", "throw(ball)", "write(w)", "dif(X, Y)"]),
        st.builds("{} = {}".format, term, term),
        st.builds("member({}, [1, 2])".format, term),
        *[st.builds("{}({}, {})".format, st.sampled_from(callees), term, term)] * 4,
    )
    shapes = st.sampled_from(
        [
            *["({0}, {1})"] * 4,
            "({0} ; {1})",
            "({0} -> {1})",
            "({0} -> {1} ; {2})",
            "({0} *-> {1} ; {2})",
            "(\\+ {0})",
            "call({0})",
            "once({0})",
            "catch({0}, ball, {1})",
            "findall(X, {0}, [Y|_])",
            "forall({0}, {1})",
            "call_cleanup({0}, write(c))",
        ]
    )
    return st.recursive(simple, lambda g: st.builds(str.format, shapes, g, g, g), max_leaves=8)


def outcome(prolog, goal):
    """Each answer and whether it left a choice, then any exception, then what was written."""
    engine, start, seen = prolog.engine, len(prolog.written), []
    term = engine.reader.parse(goal).term
    try:
        for m in solutions(engine, term):
            seen.append((format_term(copy(term), engine.operators), len(m.choices) > 1))
    except Thrown as error:
        seen.append(format_term(error.ball, engine.operators))
    written = re.sub(r"   \w+: .*|\n", "", prolog.written[start:])
    return re.sub(r"_G?\d+", "_", repr(seen)), written


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(
    st.lists(bodies(["fact"]), min_size=1, max_size=3),
    st.lists(bodies(["fact", "inner"]), min_size=1, max_size=3),
)
def test_tracing_changes_no_answer_cut_exception_or_choice(new_prolog, inner, outer):
    rules = [f"inner(X, Y) :- {body}." for body in inner]
    rules += [f"outer(X, Y) :- {body}." for body in outer]
    prolog = new_prolog().consult("\n".join(["fact(1, 2). fact(2, 1). fact(2, 2).", *rules]))
    # Compiled code may see that a choice is needless, so the baseline is interpreted too.
    prolog.engine.may_compile = lambda predicate: False
    plain = outcome(prolog, "outer(X, Y)")
    prolog.succeeds("trace")
    assert outcome(prolog, "outer(X, Y)") == plain
    assert "Call: (1) outer(_1, _2)" in prolog.written
