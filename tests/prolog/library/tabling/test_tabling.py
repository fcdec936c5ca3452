import pytest

from bayeslog.prolog.library.tabling.evaluation import Table
from bayeslog.prolog.machine.limits import TimeLimitExceeded

GRAPH = """
edge(a, b). edge(b, c). edge(c, a). edge(c, d).
sorted(X, Goal, Sorted) :- findall(X, Goal, Xs), msort(Xs, Sorted).
"""
NOT_STRATIFIED = "permission_error(complete,table,{})"
# The trap springs once, at the nth step of the search.
TRAPPED = """
:- table left/2, right/2.
left(X, Y) :- right(X, Z), step(Z, Y).
left(X, Y) :- step(X, Y).
right(X, Y) :- step(X, Z), left(Z, Y).
right(X, X).
step(X, Y) :- edge(X, Y), flag(steps, N, N + 1), ( retract(trap(N, Goal)) -> Goal ; true ).
:- dynamic trap/2.
"""


def answers(prolog, goal):
    return prolog.all("Xs", f"sorted(X, ({goal}), Xs)").removeprefix("[").removesuffix("]")


@pytest.mark.parametrize(
    ("program", "goal", "expected"),
    [
        (":- table p/1. p(f(_, _)). p(f(Y, Y)). p(f(_, _)).", "p(f(X, 1)), X = 1", "[1,1]"),
        (":- table p/1. p(1). p(1.0). p(\"1\"). p('1').", "p(X)", "[1.0,1,\"1\",'1']"),
        (":- table p/2. p(X, X).", "member(Y, [1, 1.0]), p(Y, X)", "[1.0,1]"),
        (":- table p/2. p(1, 1). p(1, 2).", "p(_, _), p(X, X)", "[1,1]"),
        (":- table p(_, sum). p(a, 1). p(a, 1). p(a, 3).", "p(a, X)", "[5]"),
        (":- table p(min, max). p(N, N) :- member(N, [2, 1, 3]).", "p(A, B), X = A-B", "[1-3]"),
        (":- table p(po((<)/2)). p(2). p(1). p(3).", "p(X)", "[1]"),
        (":- table p/1. p(X) :- edge(X, _).", "dif(X, b), p(X) ; p(X)", "[a,a,b,c,c]"),
        (":- table p/3. p(L, f(X), X) :- member(X, L).", "p([a, 1.5], f(_), X)", "[1.5,a]"),
        (":- table p/1. p([1]). p([1.0]). p([X]) :- X is 2 - 1.", "p(X)", "[[1.0],[1]]"),
        (":- table p(min). p(2). p(1).", "member(X, [1, 2]), p(X)", "[1]"),
        (":- table p/1. p(N) :- between(1, inf, N).", "p(3), X = ends", "[ends]"),
        (
            ":- table p/1. p(0). p(X) :- next(X). next(X) :- p(Y), member(Z, [2, 1]), Y < 4, !,"
            " X is Y + Z.",
            "p(X)",
            "[0,2,4]",
        ),
        (":- table p/1, q/1. p(X) :- edge(X, _), tnot(q(X)). q(a).", "p(X)", "[b,c]"),
        (
            ":- table p/1, q/1. p(X) :- catch(q(X), oops, X = caught). p(1)."
            " q(X) :- p(X). q(_) :- throw(oops).",
            "p(X)",
            "[1,caught]",
        ),
        (
            ":- table p/1. p(0). p(X) :- p(Y), abolish_all_tables, Y < 2, X is Y + 1.",
            "p(X)",
            "[0,1,2]",
        ),
        (
            ":- table m:p/1. m:(p(X) :- p(X)). m:p(1). p(2). p(2).",
            "m:p(X) ; p(X)",
            "[1,2,2]",
        ),
    ],
)
def test_answers(prolog, program, goal, expected):
    assert answers(prolog.consult(GRAPH + program), goal) == expected


@pytest.mark.parametrize(
    ("program", "error"),
    [
        (":- table p/0, q/0. p :- tnot(q). q :- tnot(p).", NOT_STRATIFIED.format("p/0")),
        (":- table p/0. p :- \\+ p.", NOT_STRATIFIED.format("p/0")),
        (":- table p/0 as dynamic. p :- \\+ p.", NOT_STRATIFIED.format("p/0")),
        (":- table p/0. p :- findall(x, p, []).", NOT_STRATIFIED.format("p/0")),
        (":- table p/0 as dynamic. p :- findall(x, p, []).", NOT_STRATIFIED.format("p/0")),
        (':- table p/0. p :- format("~@", [p]).', NOT_STRATIFIED.format("p/0")),
        (":- table q/1. q(X) :- dif(X, a). p :- q(_).", "type_error(free_of_attvar,[A])"),
        (":- table p/0. p :- dif(X, a), p, X = a.", "type_error(free_of_attvar,A)"),
        (
            ":- table p/0, q(lattice(j/3)). p :- q(_). q(1). q(2). j(_, _, X) :- q(X).",
            NOT_STRATIFIED.format("q/1"),
        ),
        (":- table q/1. q(_). p :- X = f(X), q(X).", "representation_error(acyclic_term)"),
        (
            ":- table q/1. q(f(a)). p :- q(X), setarg(1, X, b).",
            "permission_error(modify,term,f(a))",
        ),
        ("p :- tnot(q). q.", "permission_error(tnot,non_tabled_procedure,q/0)"),
        ("p :- table(q(_, least)).", "domain_error(tabled_mode,least)"),
        ("p :- table(q/1 as max_answers(1)).", "domain_error(table_option,max_answers(1))"),
    ],
)
def test_errors_come_again_when_the_call_does(prolog, program, error):
    prolog.consult(program)
    assert [prolog.all("x", "p"), prolog.all("x", "p")] == [error, error]


def interrupt():
    raise KeyboardInterrupt


@pytest.mark.parametrize("step", range(0, 20, 3))
@pytest.mark.parametrize("cause", ["throw", "own time limit", "outer time limit", "interrupt"])
def test_a_search_that_is_stopped_leaves_no_half_table(prolog, monkeypatch, cause, step):
    prolog.consult(GRAPH + TRAPPED)
    spring = {"throw": "throw(stop)", "interrupt": "nl"}.get(cause, "sleep(60)")
    prolog.succeeds(f"assertz(trap({step}, {spring}))")
    if cause == "interrupt":
        monkeypatch.setattr(prolog.engine.streams.output, "write", lambda text: interrupt())
        with pytest.raises(KeyboardInterrupt):
            prolog.succeeds("left(a, _)")
        monkeypatch.undo()
    elif cause == "outer time limit":
        with pytest.raises(TimeLimitExceeded), prolog.engine.limits.time_limit(0.01):
            prolog.succeeds("left(a, _)")
    else:
        limit = 60 if cause == "throw" else 0.01
        assert prolog.succeeds(f"catch((call_with_time_limit({limit}, left(a, _)), fail), _, true)")
    prolog.succeeds("retractall(trap(_, _))")
    assert answers(prolog, "left(a, X)") == answers(prolog, "right(b, X)") == "[a,b,c,d]"


def test_an_interrupt_while_tidying_up_leaves_no_half_table(prolog, monkeypatch):
    prolog.consult(GRAPH + TRAPPED).succeeds("assertz(trap(9, throw(stop)))")
    monkeypatch.setattr(Table, "abandon", lambda table: interrupt())
    with pytest.raises(KeyboardInterrupt):
        prolog.succeeds("left(a, _)")
    monkeypatch.undo()
    assert answers(prolog, "left(a, X)") == "[a,b,c,d]"


def test_a_cut_after_the_first_answer_leaves_the_table_whole(prolog):
    prolog.consult(GRAPH + TRAPPED)
    assert answers(prolog, "once(left(a, _)), left(a, X)") == "[a,b,c,d]"


def test_loading_drops_the_tables_that_it_may_have_outdated(prolog):
    rules = "p(X) :- fact(X). p(X) :- fact(X)."
    prolog.consult(f":- table p/1. {rules}", "rules").consult("fact(1).", "facts")
    assert prolog.all("X", "p(X)") == "[1]"
    assert prolog.consult("fact(2). :- p(_). fact(3).", "facts").all("X", "p(X)") == "[2,3]"
    assert prolog.consult(rules, "rules").all("X", "p(X)") == "[2,3,2,3]"


@pytest.mark.parametrize(
    "facts", ["dynamic fact/1 as incremental", "dynamic([fact/1], [incremental(true)])"]
)
def test_only_incremental_tables_follow_their_facts(prolog, facts):
    prolog.consult(
        f":- {facts}. :- table p/1 as incremental, q/1. p(X) :- fact(X). q(X) :- fact(X)."
    )
    both = "findall(X, p(X), Ps), findall(X, q(X), Qs)"
    assert prolog.all("Ps-Qs", f"assertz(fact(1)), {both}") == "[[1]-[1]]"
    assert prolog.all("Ps-Qs", f"assertz(fact(2)), {both}") == "[[1,2]-[1]]"
    assert prolog.all("Ps-Qs", f"retract(fact(1)), {both}") == "[[2]-[1]]"


def test_a_long_cycle_of_tables(prolog):
    prolog.consult(
        ":- table reaches/1. reaches(N) :- M is (N + 1) mod 5000, reaches(M). reaches(0)."
    )
    assert prolog.succeeds("reaches(0), forall(between(0, 4999, N), reaches(N))")
