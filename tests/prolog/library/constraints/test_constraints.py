"""Expected values are SWI-Prolog's, unless a test says otherwise."""

import gc

import pytest

from bayeslog.prolog.machine import housekeeping
from bayeslog.prolog.machine.limits import TimeLimitExceeded, collector_paused
from bayeslog.prolog.machine.queries import solutions
from bayeslog.prolog.solver.propagation import Propagator, Store
from bayeslog.session.toplevel import Toplevel

IMPORT = ":- use_module(library(clpfd)).\n"


@pytest.fixture
def fd(prolog):
    return prolog.consult(IMPORT)


@pytest.mark.parametrize(
    ("goal", "domain"),
    [
        ("Y in 1..10, Y #\\= 5, X #= Y+2", "3..6\\/8..12"),
        ("Y in 1..10, X #= Y+2, Y #\\= 5", "3..12"),
        ("Y in 1..10, X #= 2*Y, Y #\\= 5", "2..8\\/12..20"),
        ("[X,Y] ins 1..10, 2*X+3*Y #= 20", "1..7"),
        ("X*Y #= 12", "-12.. -1\\/1..12"),
        ("X*X #= 49", "-7\\/7"),
        ("X^2 #< 30", "-5..5"),
        ("2^X #= 1024", "10..10"),
        ("X^3 #= -27", "-3.. -3"),
        ("X in 1..10, abs(X-5) #> 2", "1..2\\/8..10"),
        ("X in 0..20, X mod 5 #= 2", "2..17"),
        ("X in 0..100, X // 10 #= Y, Y in 2..3", "20..39"),
        ("all_distinct([Y,Z,X]), [Y,Z] ins 1..2, X in 1..100000", "3..100000"),
        ("all_different([Y,Z,X]), [Y,Z] ins 1..2, X in 1..3", "1..3"),
        ("element(_, [A,B], X), A in 1..2, B in 5..6", "1..2\\/5..6"),
        ("[Y,Z] ins 1..2, global_cardinality([Y,Z,X], [1-1,2-1,3-1])", "3..3"),
        ("global_cardinality([Y,2], [1-1,2-1], [cost(X, [[1,5],[3,4]])])", "5..5"),
        ("X #<==> _ // Y #= 1, Y = 0", "0..0"),
        ("X #<==> Y #= Z, Y = Z", "1..1"),
        ("Y in 1..2, X + 0*abs(_) #= Y", "1..2"),
        ("X + Y #= 10, X = Y", "5..5"),
        ("Y #= 2^2000, Z #> Y, X #= Z - Y", "1..sup"),
    ],
)
def test_how_far_propagation_narrows(fd, goal, domain):
    assert fd.output(f"{goal}, fd_dom(X, D), writeq(D)") == domain


@pytest.mark.parametrize(
    ("options", "order"),
    [
        ("min", "11,12,13,21,31,22,23,32,33"),
        ("min,enum", "11,12,13,21,22,23,31,32,33"),
        ("max,down", "33,32,31,23,13,22,21,12,11"),
        ("max(X+Y),min(Y)", "33,32,23,31,22,13,21,12,11"),
    ],
)
def test_the_order_of_labeling(fd, options, order):
    assert fd.all("N", f"[X,Y] ins 1..3, labeling([{options}], [X,Y]), N is 10*X+Y") == f"[{order}]"


@pytest.mark.parametrize(
    ("goal", "residue"),
    [
        ("X #= Y+2", "[Y+2#=X]"),
        ("X #> Y", "[Y#=<X+ -1]"),
        ("X #= Y*Y", "[X in 0..sup,Y^2#=X]"),
        ("X #<==> Y #> 3", "[X in 0..1,Y#>=4#<==>X]"),
        ("X in 1..3, Y in 5..6, X #< Y", "[X in 1..3,Y in 5..6]"),
    ],
)
def test_residual_goals(fd, goal, residue):
    shown = "copy_term(X-Y, '$VAR'('X')-'$VAR'('Y'), Gs), findall(G, member(clpfd:G, Gs), Plain)"
    assert fd.output(f"{goal}, {shown}, print(Plain)") == residue


def test_residual_goals_restore_the_constraints(fd):
    goal = "[X,Y] ins 0..9, abs(X-Y) #= 7 #\\/ X*Y #= 25, copy_term([X,Y], L, G), maplist(call, G)"
    assert fd.all("L", f"{goal}, label(L)") == "[[0,7],[1,8],[2,9],[5,5],[7,0],[8,1],[9,2]]"


def test_labeling_wakes_other_waiting_goals(fd):
    goal = "[X,Y,Z] ins 1..2, dif(X, Y), freeze(X, Z = X), labeling([ff], [X,Y,Z])"
    assert fd.all("[X,Y,Z]", goal) == "[[1,2,1],[2,1,2]]"


@pytest.mark.parametrize(
    "goal",
    [
        "X #> Y, Y #> X, X #> 0",
        "X #> abs(X)",
        "X #> 1, Y #= X*X, X #> Y",
        "X #> 1, X #> 2^X",
        "X #< 0, X #= Y+1, Y #= X+1",
    ],
)
def test_propagation_ends_on_unbounded_domains(fd, goal):
    assert fd.succeeds(goal)


def test_long_propagation_keeps_to_the_time_limit(fd, counted_clock):
    with pytest.raises(TimeLimitExceeded), fd.engine.limits.time_limit(1):
        fd.succeeds("X #> Y, Y #> X, X in 0..1000000000000")


RULES = """
quotient(X, Y, Z) :- Z #= X // Y + X mod Y.
power(X, Y, Z) :- X^Y #= Z.
same(X, Y, _) :- X #= Y.
larger(X, Y, X) :- X #>= Y.
larger(X, Y, Y) :- X #< Y.
back(X, Y, Z) :- X #= A + 1, B - 2 #= Y, Z #= A * B.
zero(X, _, a) :- X #= 0.
zero(X, _, b) :- X #> 0.
steps(X, Y, Z) :- A #= X + 1, A #\\= Y, B #= abs(A - Y), B #=< 5, Z #= B * B.
"""


@pytest.mark.parametrize("name", ["quotient", "power", "same", "larger", "back", "zero", "steps"])
def test_compiled_comparisons_agree_with_the_solver(fd, name):
    fd.consult(f"{RULES}\ncaller(X, Y, Z) :- {name}(X, Y, R), Z = R.\n", "rules")
    interpreted = f"clause({name}(X, Y, Z), Body), call(Body)"
    kinds = ["2", "-7", "0", "-1", "1+1", "1.0", "a", "_"]
    for x in kinds:
        for y in kinds:
            goals = [interpreted, "caller(X, Y, Z)", f"{name}(X, Y, Z)"]
            outcomes = {
                fd.all("V", f"X = {x}, Y = {y}, {goal}, (ground(Z) -> V = Z ; V = open)")
                for goal in goals
            }
            assert len(outcomes) == 1, (x, y)


def test_a_compiled_equation_wakes_its_result_at_once(fd):
    fd.consult("next(N, X) :- X #= N + 1, write(bound), X #> 0, write(checked).", "rules")
    assert fd.output("freeze(X, write(woken)), next(1, X)") == "wokenboundchecked"
    assert fd.output("X in 5..6, \\+ next(1, X)") == ""


LOOP = """
down(0, _) :- !.
down(N, X) :- A #= B + C, A #\\= C, 2*N #= 2*M + 2, B = 1, C = N, call(X, N), down(M, X).
below(X, N) :- ( N mod 7 =:= 0 -> X #\\= N ; true ).
"""


@pytest.fixture
def short_trail(monkeypatch):
    monkeypatch.setattr(housekeeping, "_LONG_TRAIL", 50)


def test_a_loop_forgets_the_constraints_that_it_has_solved(fd, short_trail):
    def count():
        return sum(isinstance(each, Store | Propagator) for each in gc.get_objects())

    fd.consult(LOOP, "loop")
    gc.collect()
    before = count()
    with collector_paused():
        left = [count() - before for _ in solutions(fd.engine, ("down", 500, ("\\==", "a")))]
    assert len(left) == 1 and left[0] < 100


@pytest.mark.parametrize(
    "goal",
    [
        "X in 1..200, (down(200, below(X)) ; true)",
        "(Y #> 0, Y #< 201, nb_setval(k, Y), nb_getval(k, X), below(X, 7), down(200, below(X))"
        " ; nb_getval(k, X))",
    ],
)
def test_a_long_loop_still_undoes_what_it_did_to_lasting_variables(fd, short_trail, goal):
    fd.consult(LOOP, "loop")
    assert fd.all("Size", f"{goal}, fd_size(X, Size)") == "[172,200]"


def test_a_programs_own_predicates_take_precedence(fd):
    fd.consult("sum(X, Y, Z) :- Z #= X + Y.\nlabel(mine).\nX in L :- member(X, L).\n", "own")
    assert fd.all("X-L-E", "sum(1, X, 3), label(L), E in [a]") == "[2-mine-a]"
    assert fd.all("O", "zcompare(O, X, 3), X = 1") == "[<]"


@pytest.mark.parametrize("query", ["X #= 1", "X in 1..3", "label([1])", "transpose([], _)"])
def test_a_program_without_the_import_is_told_of_it(prolog, query):
    assert "use_module(library(clpfd))" in Toplevel(prolog.engine).run(query).message
    prolog.consult(IMPORT)
    assert prolog.succeeds(query)


def test_the_older_library_has_its_own_spellings(prolog):
    prolog.consult(":- use_module(library(bounds)).")
    assert prolog.all("B-Y", "[X,Y] in 1..3, B #<=> X #< 5, B #=> Y #= 5/2") == "[1-2]"


def test_failing_long_after_the_last_constraint_was_solved(fd):
    assert not fd.succeeds(
        "X in 1..2, X = 1, forall(between(1, 300, _), catch(true, _, true)), fail"
    )
