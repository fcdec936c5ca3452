import sys

import pytest

from bayeslog.prolog.machine.queries import succeeds
from bayeslog.prolog.terms.types import PrologString


@pytest.mark.parametrize(
    ("goal", "outcome"),
    [
        ("X = f(a), Y = X, setarg(1, Y, b)", "[f(b)]"),
        ("X = f(a), (setarg(1, X, b), fail ; true)", "[f(a)]"),
        ("X = f(a), (nb_setarg(1, X, g(b)), fail ; true)", "[f(g(b))]"),
        ("X = f(a), setarg(1, X, g(1)), arg(1, X, G), setarg(1, G, 2)", "[f(g(2))]"),
        ("X = f(a), duplicate_term(X, Y), setarg(1, Y, b)", "[f(a)]"),
        ("X = f(a), setarg(2, X, b)", "[]"),
        ("nb_setval(k, f(0)), nb_getval(k, T), nb_setarg(1, T, 5), nb_getval(k, X)", "[f(5)]"),
        ("setarg(1, a, X)", "type_error(compound,a)"),
    ],
)
def test_setarg(prolog, goal, outcome):
    assert prolog.all("X", goal) == outcome


def test_a_global_set_before_setarg_is_first_used_can_be_changed(prolog):
    assert prolog.succeeds("nb_setval(k, f(0))")
    assert prolog.succeeds("nb_getval(k, T), nb_setarg(1, T, 1)")
    assert prolog.all("X", "nb_getval(k, X)") == "[f(1)]"


def test_setarg_works_however_its_name_is_made(prolog):
    goal = "X = f(a), atom_concat(set, arg, Name), call(Name, 1, X, b)"
    assert prolog.all("X", goal) == "[f(b)]"


@pytest.mark.parametrize("declaration", ["", ":- dynamic table_of/1.\n"])
def test_the_inside_of_a_large_constant_is_refused_but_not_its_copy(prolog, declaration):
    prolog.consult(f"{declaration}table_of({list(range(50))}).")
    refused = "table_of(L), L = [_|T], catch(setarg(1, T, x), error(_, context(_, Why)), true)"
    assert "duplicate_term/2" in prolog.all("Why", refused)
    assert prolog.all("X", "table_of(L), duplicate_term(L, D), setarg(1, D, x), D = [X|_]") == "[x]"
    assert prolog.all("X-Y", "table_of([X, Y|_])") == "[0-1]"


def test_a_row_of_data_is_refused(prolog):
    prolog.consult("example(1, yes, [a=1]).")
    outcome = prolog.all("L", "example(1, _, L), setarg(1, L, a=2)")
    assert outcome == "permission_error(modify,term,[a=1])"


@pytest.mark.parametrize("name", ["setarg", "nb_linkarg"])
def test_changing_a_term_neither_leaks_nor_loses_a_reference(prolog, name):
    old, new = PrologString("old"), PrologString("new")
    before = sys.getrefcount(old), sys.getrefcount(new)
    assert succeeds(prolog.engine, (name, 1, ("f", old), new))
    assert (sys.getrefcount(old), sys.getrefcount(new)) == before
