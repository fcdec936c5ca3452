from pathlib import Path

import pytest

from bayeslog.frontends.cli import main

NOTES = ":- dynamic noted/1.\nnote(X) :- var(X) -> assertz(noted(var)) ; assertz(noted(X)).\n"

# The verdicts, and what is noted, are those of SWI-Prolog 9.0.4.
CASES = [
    ("test(a, X == 2) :- member(X, [1, 2]).", False, "[]"),
    ("test(a, true(member(X, [a, a]))) :- X = a.", True, "[]"),
    ("test(a, fail) :- throw(x).", False, "[]"),
    ("test(a, all(X =:= [1, 2])) :- member(X, [1.0, 2]).", True, "[]"),
    ("test(a, all(X == [1])) :- member(X, [1, 1]).", False, "[]"),
    ("test(a, set(X == [2, 1, 1])) :- member(X, [1, 2]).", True, "[]"),
    ("test(a, throws(f(1))) :- throw(f(_)).", False, "[]"),
    ("test(a, error(x, z)) :- throw(error(x, y)).", False, "[]"),
    ("test(a, fixme(x)) :- note(r), fail.", True, "[r]"),
    ("test(a, condition(X = 1)) :- note(X).", True, "[1]"),
    ("test(a, [forall(member(X, [1, 2])), condition(X == 2)]) :- note(X).", True, "[2]"),
    ("test(a, [setup(fail), cleanup(note(c))]) :- note(r).", True, "[]"),
    ("test(a, [cleanup(note(X)), true(note(t))]) :- X = 1.", True, "[t,1]"),
    ("test(a, cleanup(note(X))) :- X = 1, fail.", False, "[var]"),
    ("test(a) :- catch(assertion(fail), _, true), note(after).", False, "[after]"),
    ("test(a) :- assertion(throw(x)), note(after).", False, "[after]"),
    ("test(a) :- !, note(r). test(b) :- note(s).", True, "[r,s]"),
    ("test(a) :- assertz(noted(own)).", True, "[]"),
    ("test(a) :- note(1), noted(1), retractall(noted(_)).", True, "[]"),
    ("test(a) :- note(1), noted(1), assertz(noted(2)).", True, "[1,2]"),
    (":- use_module(library(test_cover)). test(a) :- show_coverage(note(r)).", True, "[r]"),
    ("h. :- begin_tests(v). test(b) :- h, note(b). :- end_tests(v).", True, "[b]"),
]


def unit(tests):
    return f"{NOTES}:- begin_tests(u).\n{tests}\n:- end_tests(u).\n"


@pytest.mark.parametrize(("tests", "passes", "noted"), CASES, ids=[case[0] for case in CASES])
def test_verdicts(prolog, tests, passes, noted):
    assert prolog.consult(unit(tests)).succeeds("run_tests") == passes
    assert prolog.all("X", "noted(X)") == noted


@pytest.mark.parametrize(
    ("tests", "words"),
    [
        ("test(a) :- X is 1 + 1, X == 3.", "program:4: test a: this goal fails: 2==3"),
        ("test(a, X == [1, 2]) :- X = [1].", "expected [1, 2]\n  but got  [1]"),
        ("test(a, forall(member(X, [1, 2]))) :- X < 2.", "test a for [2]: "),
        ("test(a) :- member(_, [1, 2]).", "choice point"),
        ("test(a, timeout(0.05)) :- repeat, fail.", "time limit"),
        ("test(a, blocked(later)) :- fail.\ntest(b) :- true.", "2 tests: 1 passed, 1 blocked"),
        ("test(a, [fail, throws(x)]) :- true.", "cannot go with the option fail"),
        ("test(a, speedy) :- true.", "expected a test option"),
        (":- end_tests(v).", "the unit that is open is u"),
    ],
)
def test_the_report_says_what_is_wrong(prolog, tests, words):
    prolog.consult(unit(tests)).succeeds("run_tests")
    assert words in prolog.messages and not prolog.written


def test_a_unit_has_its_own_flags(prolog):
    tests = unit('test(a) :- string("s").')
    prolog.consult(f':- set_prolog_flag(double_quotes, codes).\n{tests}after("s").')
    assert prolog.succeeds("run_tests, after([_])")


def test_loading_again_replaces_the_tests(prolog):
    prolog.consult(unit("test(a) :- fail.")).consult(unit("test(b) :- true."))
    assert prolog.all("T", "current_test(u, T, _, _, _)") == "[b]"
    assert prolog.succeeds("run_tests") and "Warning" not in prolog.messages


def test_a_plt_file_and_the_exit_status(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("m.pl").write_text(":- module(m, [p/1]). p(X) :- private(X). private(1).")
    Path("m.plt").write_text(":- begin_tests(m). test(a) :- private(1). :- end_tests(m).")
    assert main(["m.pl", "-g", "load_test_files([]), run_tests(m:a)"]) == 0
    assert main(["m.pl", "m.plt", "-g", "run_tests"]) == 1
    assert main(["m.pl", "-g", "run_tests(m)"]) == 2
