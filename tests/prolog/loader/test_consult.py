import os
import random
from itertools import chain
from pathlib import Path

import pytest

from bayeslog.prolog.loader import loading
from bayeslog.prolog.loader.consult import Loader
from bayeslog.prolog.syntax import reader


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text, encoding="utf-8"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(text.encode(encoding))


def test_a_bad_clause_is_reported_and_the_rest_loads(prolog):
    write("p.pl", "p(1).\np(2 3).\np(4).\nwrite(_).\n:- nothing.\n:- fail.\n")
    prolog.succeeds("[p]")
    assert prolog.all("X", "p(X)") == "[1,4]"
    for expected in (
        "p.pl:2:5: syntax error",
        "p.pl:4: no permission",
        "p.pl:5: unknown predicate",
    ):
        assert expected in prolog.messages
    assert "p.pl:6: the directive failed" in prolog.messages
    assert "2 clauses were skipped" in prolog.messages
    assert len(prolog.engine.part(Loader).errors) == 3


def test_warnings_name_the_line(prolog):
    write("p.pl", "p(X, _Y) :- q(Z).\nq(1).\np(1, 2).\n")
    prolog.succeeds("[p]")
    assert "p.pl:1: singleton variables X, Z" in prolog.messages
    assert "p.pl:3: the clauses of p/2 are not together" in prolog.messages


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_any_usual_encoding_and_line_end(prolog, encoding):
    write("p.pl", "% naïve\r\np(café).\rp('a b').\r\n", encoding)
    assert prolog.all("X", "[p], p(X)") == "[café,'a b']"


def test_reloading_replaces_and_make_finds_what_changed(prolog):
    write("p.pl", ":- dynamic d/1.\np(1).\ngone.\nd(1).\n")
    prolog.succeeds("[p], p(1), assertz(d(mine))")
    write("p.pl", ":- dynamic d/1.\np(2).\nd(2).\n")
    os.utime("p.pl", (1, 1))
    assert prolog.all("X", "make, (p(X) ; d(X))") == "[2,2,mine]"
    assert prolog.all("x", "gone") == "existence_error(procedure,gone/0)"


def test_an_open_retract_still_removes_the_clauses_that_a_reload_keeps(prolog):
    write("p.pl", ":- dynamic d/1.\nd(file).\n")
    prolog.succeeds("[p], assertz(d(1)), assertz(d(2))")
    assert prolog.succeeds("forall(retract(d(X)), (X = 1 -> [p] ; true))")
    assert prolog.all("X", "d(X)") == "[file]"


def test_a_file_counts_as_loaded_while_it_is_initialized(prolog):
    write("a.prolog", ":- initialization((ensure_loaded(a), write(once))).\n")
    assert prolog.output("[a]") == "once"


def test_paths_are_relative_to_the_loading_file(prolog):
    write("sub/main.pl", ":- ensure_loaded(lib), ensure_loaded(lib).\n:- include(part).\np(2).\n")
    write("sub/lib.pl", ":- write(once).\n:- ensure_loaded(main).\n")
    write("sub/part.pl", "p(1).\n")
    assert prolog.output("[sub/main]") == "once"
    assert prolog.all("X", "p(X)") == "[1,2]"


def test_a_name_that_two_modules_define_is_reported(prolog):
    write("a.pl", ":- module(a, [p/1, op(700, xfx, ===>)]).\np(1 ===> 2).\n")
    write("b.pl", ":- module(b, [p/1]).\n:- mode p(+).\np(b).\n")
    assert prolog.all("X", "use_module(a), a:p(X)") == "[1===>2]"
    prolog.succeeds("use_module(b, [p/1])")
    assert "p/1 is already imported from a" in prolog.messages
    assert prolog.all("X", "p(X) ; b:p(X)") == "[1===>2,b]"


def test_multifile_predicates_gather_clauses(prolog):
    write("a.pl", ":- multifile p/1.\np(a).\n")
    write("b.pl", ":- multifile p/1.\np(b).\n")
    assert prolog.all("X", "[a, b, a], p(X)") == "[a,b]"


def test_conditions_and_term_expansion(prolog):
    prolog.consult(
        "term_expansion(twice(X), [p(X), p(X)]).\n"
        ":- if(fail). p(no). :- if(true). p(no). :- endif. :- elif(true). twice(1).\n"
        ":- else. p(no). :- endif.\n"
    )
    assert prolog.all("X", "p(X)") == "[1,1]"


@pytest.mark.parametrize("library", ["chr", "pce", "http/json"])
def test_a_missing_library_says_so(prolog, library):
    prolog.consult(f":- use_module(library({library})).\n")
    assert "bayeslog does not have" in prolog.messages


def test_a_drive_letter_path_is_found_by_its_base_name(prolog):
    prolog.succeeds("['c:/prolog/bayes.pl'], ['C:\\\\prolog\\\\animals.pl']")
    assert "the bundled animals.pl" in prolog.messages
    write("animals.pl", "example(1, mine, []).\n")
    assert prolog.all("C", "['c:/prolog/animals.pl'], example(_, C, _)") == "[mine]"
    for missing in ("'c:/prolog/none.pl'", "'data/loandata.pl'"):
        assert prolog.all("x", f"[{missing}]") == f"existence_error(source_sink,{missing})"


def test_new_examples_replace_the_old_ones_and_say_so(prolog):
    prolog.succeeds("[loandata], retract(example(1, C, E)), assertz(example(1, C, E)), [loandat2]")
    assert "loandat2.pl replaces the 12 example/3 rows from loandata.pl" in prolog.messages
    assert prolog.all("N", "example(N, _, _)") == "[1,2,3,4,6,7,8,11]"


def test_a_table_loads_as_examples(prolog):
    write("days.csv", "sky,wind,play\nclear,low,go\nwet,high,stay\nclear,high,go\n")
    assert prolog.all("C", "['days.csv'], bayes([sky=wet], C)") == "[stay]"
    write("broken.csv", "sky,wind,play\nclear,low,go\nwet\nclear,high,go\nwet,low,stay\n")
    assert prolog.all("x", "['broken.csv']") == "unusable_data"
    assert prolog.all("N", "example(N, _, _)") == "[1,2,3]"


def test_long_rules_are_translated_and_expanded(prolog):
    words = " | ".join(f"[w{n}], {{two(_)}}" for n in range(3000))
    prolog.consult(f"goal_expansion(two(X), X = 2).\nword --> {words}.\np :- {'two(_), ' * 3000}!.")
    assert prolog.succeeds("phrase(word, [w2999]), p")


def test_a_clause_that_is_nested_too_deeply_is_skipped_with_its_place(prolog):
    prolog.consult("a.\nb --> " + "(" * 3000 + "[x]" + " ; [y])" * 3000 + ".\nc.")
    assert "program:2: resource error" in prolog.messages
    assert prolog.succeeds("a, c")


def test_arrow_rules_match_without_binding_the_call(prolog):
    prolog.consult("k(0, K) => K = zero.\nk(N, K), number(N) => K = number.\nk(_, K) => K = other.")
    assert prolog.all("K", "member(X, [0, 1, _]), k(X, K)") == "[zero,number,other]"


def test_asserted_arrow_rules_come_before_the_error_for_no_match(prolog):
    prolog.succeeds("forall(between(1, 9000, N), assertz((k(N, K) => K = N)))")
    prolog.succeeds("asserta((k(0, _) => true))")
    assert prolog.all("K", "member(N, [0, 1, 9000]), k(N, K)") == "[A,1,9000]"
    assert prolog.all("K", "k(x, K)") == "existence_error(matching_rule,k(x,A))"
    assert prolog.all("K", "retractall(k(_, _)), assertz((k(x, Y) => Y = 1)), k(x, K)") == "[1]"


def test_an_arrow_declared_by_the_program_makes_facts(prolog):
    prolog.consult(":- op(800, xfy, =>).\nrain => wet.")
    assert prolog.all("X", "rain => X") == "[wet]"


def test_clauses_without_variables_are_expanded_like_any_other(prolog):
    write("more.pl", "more.\n")
    prolog.consult("greet => write(hello).\n[one, two].")
    assert prolog.output("greet, one, two, [more], more") == "hello"


@pytest.mark.parametrize("load", ["consult", "ensure_loaded"])
def test_a_file_adds_to_the_examples_that_it_loads_each_time(prolog, load):
    write("more.pl", f":- {load}(loandata).\nexample(13, approve, [emp=yes]).\n")
    assert prolog.succeeds("[animals]")
    for _ in range(2):
        assert prolog.all("N", "[more], aggregate_all(count, example(_, _, _), N)") == "[13]"
    assert "more.pl replaces" not in prolog.messages


@pytest.mark.parametrize("clause", ["p(b, _) :- tell(out.txt).", "p(b, ann.tea)."])
def test_a_stray_dot_is_an_error_only_when_its_clause_is_tried(prolog, clause):
    write("p.pl", f"p(a, 1).\n{clause}\np(c, 3).\n")
    prolog.succeeds("[p]")
    assert "p.pl:2:" in prolog.messages
    assert not prolog.engine.part(Loader).errors
    assert prolog.all("X", "member(K, [a, c]), p(K, X)") == "[1,3]"
    assert prolog.all("X", "p(b, X)").startswith("syntax_error('a dot inside a term")


@pytest.mark.parametrize("clause", ["p(1).p(2).", ":- consult(a.pl).", "p(a.b c).", "write(a.b)."])
def test_a_stray_dot_is_an_error_at_once_if_there_is_no_clause_to_keep(prolog, clause):
    write("p.pl", clause)
    prolog.succeeds("[p]")
    assert len(prolog.engine.part(Loader).errors) == 1


@pytest.mark.parametrize("seed", range(5))
def test_runs_of_facts_load_as_their_clauses_do_one_by_one(prolog, monkeypatch, seed):
    rng = random.Random(seed)
    lines = [
        "p({}).",
        "p({}, [a=1]).",
        "p({}, [a=_, b=_]).",
        "p({}, b).",
        'q({}, "s").',
        "atom({}).",
        "p({}, X).",
        "p({}",
    ]
    lines += [":- op(700, xfx, is{}).", ":- p(_, b) -> true ; assertz(none({})).", "q({}, 1+2*3)."]
    lines += [":- if(fail). p({}). p(0). :- endif."]
    runs = (rng.choices([line], k=rng.randint(1, 6)) for line in rng.choices(lines, k=90))
    text = "\n".join(line.format(number) for number, line in enumerate(chain(*runs)))

    def loaded():
        before = len(prolog.messages)
        prolog.consult(text)
        clauses = prolog.all("H", "member(H, [p(_), p(_, _), q(_, _)]), H, numbervars(H, 0, _)")
        return clauses, prolog.messages[before:]

    monkeypatch.setattr(loading, "_FACTS_AT_ONCE", 4)
    monkeypatch.setattr(reader, "_SHORT_TEXT", 0)
    loaded()
    in_runs = loaded()
    monkeypatch.setattr(reader, "_SHORT_TEXT", 10**6)
    assert loaded() == in_runs
