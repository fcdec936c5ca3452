"""What modules tell the user. Their answers are compared with SWI-Prolog's in ../cases."""

import random
from pathlib import Path

import pytest

from bayeslog.prolog.loader.consult import Loader
from bayeslog.session.toplevel import Toplevel


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(**files):
    for name, text in files.items():
        Path(f"{name}.pl").write_text(text)


@pytest.mark.parametrize(
    ("program", "message"),
    [
        (":- use_module(a).\nf(mine).", "this f/1 hides the one imported from a"),
        ("f(mine).\n:- use_module(a).", "f/1 of user hides the one that a exports"),
        (":- use_module(a, [f/1]).\nf(mine).", "take f/1 off the list of imports"),
        (":- use_module(a, [helper/1]).", "a does not export helper/1"),
        (":- use_module(a), use_module(b).", "use_module(File, except([f/1]))"),
        (":- use_module(a), use_module(twin).", "a.pl has that name too"),
        (":- use_module(b).", "b.pl: missing/0 is exported, but has no clauses"),
        (":- x:ensure_loaded(plain), y:ensure_loaded(plain).", "loaded into the module x already"),
        (":- use_module(a), helper(_).", "it is private to the module a"),
        (":- use_module(a), a:helpr(_).", "unknown predicate a:helpr/1; did you mean helper/1"),
        (":- x:use_module(a), f(_).", "the module a exports it, so add :- use_module("),
        (":- meta_predicate f(goal).", "expected a meta argument specifier"),
        (":- consult(data(iris)).", "no folder that file_search_path/2 gives for data has it"),
        (":- assertz(p(0)).\np(1).", "this replaces the clauses of p/1 that were asserted"),
        ("p(a) => true.\n:- p(b).", "no => rule matches p(b)"),
        ("goal_expansion(p(X), p(s(X))).\nq :- p(0).", "goes on rewriting its own results"),
        (":- thread_create(true, _, []).", "it needs threads, which bayeslog does not have"),
        (":- {X = 2 * X}.", "it needs library(clpr) or library(clpq), which bayeslog does not"),
        (":- reset(true, _, _).", "it needs delimited continuations"),
        (":- copy_term(a, a, _, _).", "SWI-Prolog has this predicate, but bayeslog does not"),
        (":- copy_term(a).", "check the number of arguments"),
        (":- shell(ls).", "bayeslog runs no other programs"),
        (':- term_string(_, "a", [comments(_)]).', "bayeslog does not have this option"),
        (":- get_dict(a, _, _).", "it needs dicts, which bayeslog does not have"),
    ],
)
def test_mistakes_are_explained(prolog, program, message):
    write(
        a=":- module(a, [f/1]).\nf(a).\nhelper(a).\n",
        b=":- module(b, [f/1, missing/0]).\nf(b).\n",
        twin=":- module(a, []).\n",
        plain="p.\n",
    )
    assert message in prolog.consult(program).messages


def test_an_error_in_a_module_leaves_the_next_file_in_user(prolog):
    write(a=":- module(a, []).\n:- op(700, xfx, ===>).\n:- abort.\n")
    assert Toplevel(prolog.engine).run("[a]") is not True
    assert prolog.engine.part(Loader).module.name == "user"
    assert not prolog.succeeds("current_op(_, _, ===>)")


def test_the_flag_unknown_belongs_to_a_module(prolog):
    write(a=":- module(a, [f/0]).\n:- set_prolog_flag(unknown, fail).\nf :- nothing.\n")
    assert not prolog.succeeds("[a], f")
    assert prolog.all("x", "nothing") == "existence_error(procedure,nothing/0)"


def test_the_prompt_can_move_into_a_module(prolog):
    toplevel = Toplevel(prolog.consult("a:secret.").engine)
    assert (
        toplevel.run("module(a)") is toplevel.run("secret") is toplevel.run("module(user)") is True
    )
    assert toplevel.run("secret") is not True


def test_naive_bayes_learns_from_exported_examples_only(prolog):
    write(
        rows=":- module(rows, [example/3]).\nexample(1, yes, [a=x]).\n",
        other=":- module(other, []).\nexample(1, no, [a=x]).\n",
    )
    assert prolog.all("C", "[rows, other], bayes([a=x], C)") == "[yes]"
    assert prolog.all("C", "rows:example(_, C, _) ; other:example(_, C, _)") == "[yes,no]"


def test_main_may_be_in_a_module(prolog):
    write(script=":- module(script, []).\nmain(_) :- write(started).\n")
    assert prolog.output("[script], main") == "started"


def test_matching_rules_are_listed_as_written(prolog):
    text = "size([], N) =>\n    N=0.\nsize(L, N), is_list(L) =>\n    length(L, N).\n"
    assert prolog.consult(text).output("listing(size)") == f"{text}\n"


def test_a_meta_interpreter_can_run_any_library_predicate(prolog):
    prolog.consult("""
        prove((A, B)) :- !, prove(A), prove(B).
        prove(Goal) :- predicate_property(Goal, built_in), !, Goal.
        prove(Goal) :- clause(Goal, Body), prove(Body).
        small(X) :- X < 3.
    """)
    goal = "include(small, [1, 5, 2], L), member(X, L), sum_list(L, S), append([X], [S], R)"
    assert prolog.all("R", f"prove(({goal}))") == "[[1,3],[2,3]]"


RELAY = """
:- module(relay, [run/1, pass/2, apply_to/2]).
:- meta_predicate run(0), pass(1, 0), apply_to(1, ?).
run(G) :- G.
pass(F, G) :- maplist(F, [G]).
apply_to(F, X) :- maplist(F, [X]).
"""
CALLS = [
    "{}",
    "call({})",
    "G = {}, G",
    "once({})",
    "\\+ \\+ {0}, {0}",
    "findall(X, {}, [X])",
    "bagof(X, {}, [X])",
    "catch({}, _, fail)",
    "maplist([X]>>{}, [X])",
    "run({})",
    "pass(run, {})",
]


@pytest.mark.parametrize("declaration", ["", ":- dynamic ask/1."])
@pytest.mark.parametrize("seed", range(10))
def test_a_goal_means_its_own_module_however_it_is_called(prolog, seed, declaration):
    choose = random.Random(seed).choice
    prolog.consult(RELAY, "relay")
    prolog.consult("who(user). a:who(a). b:who(b). relay:who(relay).", "who")
    goal, meant = choose(["who(X)", "apply_to(who, X)"]), None
    for depth in range(3):
        goal = choose(CALLS).replace("G", f"G{depth}").format(f"({goal})")
        if qualifier := choose(["user", "b", None, None]):
            goal, meant = f"{qualifier}:({goal})", meant or qualifier
    prolog.consult(f":- module(a, [ask/1]).\n{declaration}\nask(X) :- {goal}.")
    # Often enough for it to be compiled.
    assert prolog.all("Xs", "setof(X, N^(between(1, 210, N), ask(X)), Xs)") == f"[[{meant or 'a'}]]"


def test_importing_a_library_again_keeps_the_compiled_code(prolog):
    imports = ":- use_module(library(lists)).\n:- use_module(library(clpfd)).\n"
    prolog.consult(f":- module(a, [p/1]).\n{imports}p(X) :- X #= 1, member(X, [1]).", "a")
    assert prolog.succeeds("p(_)")
    epoch = prolog.engine.database.epoch
    prolog.consult(f":- module(b, []).\n{imports}", "b")
    assert prolog.engine.database.epoch == epoch


def test_compiled_code_imports_a_dynamic_predicate_of_user_by_calling_it(prolog):
    prolog.consult(":- dynamic seen/1.\nseen(1).", "main")
    prolog.consult(":- module(a, [see/1]).\nsee(X) :- \\+ seen(X), assertz(seen(X)).", "a")
    assert prolog.all("X", "see(2), seen(X)") == "[1,2]"
