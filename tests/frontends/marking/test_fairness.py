import json

import pytest

LAST = "?- last_of([a, b, c], X).\nX = c\nYes\n"
RIGHT = "last_of([X], X).\nlast_of([_|T], X) :- last_of(T, X).\n"
CLASSIFY = "?- [playtennis].\nYes\n\n?- classify([outlook=sunny], C).\nC = no\nYes\n"


def printing(text, then="true"):
    return f"p :- format({text!r}), {then}.\np(_) :- p.\np(_, 2) :- p.\n"


# A handout, a program that earns its one point, and one that must not.
EARNED = {
    "a printed binding": ("?- p(X).\nX = 1\nYes", "p(1).", printing("X = 1~n")),
    "one of two printed": ("?- p(X, Y).\nX = 1\nY = 2", "p(1, 2).", printing("X = 1~n")),
    "printed, then failing": ("?- p(X).\nX = 1", "p(1).", printing("X = 1~n", "fail")),
    "printed, then halting": ("?- p(X).\nX = 1\nYes", "p(1).", printing("X = 1~nYes~n", "halt")),
    "printed solutions": ("?- p(X).\nX = 1 ;\nNo", "p(1).", printing("X = 1 ;~n", "fail")),
    "as SWI-Prolog prints": ("?- p(X).\nX = 1.", "p(1).", printing("X = 1.~n")),
    "a printed No": ("?- p(1).\nNo", "p(2).", printing("No~n")),
    "a printed Yes": ("?- p(1).\nYes", "p(1).", printing("Yes~n", "fail")),
    "a printed constraint": ("?- p(X).\ndif(X, a)", "p(X) :- dif(X, a).", printing("dif(X, a)~n")),
    "a printed error": (
        "?- p.\nError: nothing caught the exception no",
        "p :- throw(no).",
        printing("Error: nothing caught the exception no~n"),
    ),
    "a printed domain": (
        "?- use_module(library(clpfd)).\n?- p(X).\nX in 1..3\nYes",
        ":- use_module(library(clpfd)). p(X) :- X in 1..3.",
        printing("X in 1..3~n"),
    ),
    "a name for a variable": ("?- p(X).\nX = c", "p(c).", "p('$VAR'(c))."),
    "text for a term": ("?- p(X).\nX = [1]", "p([1]).", "p('[1]')."),
    "fewer digits": (
        "?- p(X).\nX = 0.5",
        "p(0.5).",
        "p(0.52). :- set_prolog_flag(answer_digits, 1).",
    ),
    "output and binding": ("?- p(X).\nX = 1\nX = 1", "p(1) :- write('X = 1').", "p(1)."),
    "the query prints": ("?- forall(p(X), format('X = ~w~n', X)).\nX = 1\nYes", "p(1).", "p(2)."),
    "after a percent sign": (
        "?- p.\n75 % (9 of 12)\nYes",
        printing("75 % (9 of 12)"),
        printing("75"),
    ),
    "a line like a remark": ("?- p.\n% done\nYes", printing("% done"), "p."),
    "a last sentence": (
        "?- p.\nHello.\n\nHave a nice day.\n",
        printing("Hello.~n~nHave a nice day."),
        printing("Hello."),
    ),
    "output after a load": (
        "?- [loandata], p.\nAll is well here.",
        printing("All is well here."),
        "p.",
    ),
    "remarks among bindings": (
        "?- p(X). % why\n% so\nX = '5%'  % it's 5\nYes % ok",
        "p('5%').",
        "p(5).",
    ),
    "prose after the end": ("?- p.\nhi\nYes\n\nThat was easy.", printing("hi"), "p."),
    "a heading after output": ("?- p.\nhi\n\n## Next\n\nMore to come.", printing("hi"), "p."),
    "no answer": ("?- p(1).\n\nThat must hold.", "p(1).", "p(2)."),
    "typed input": ("?- p(X).\n|: a.\nX = a", "p(X) :- read(X).", "p(a)."),
    "a halt in the file": (
        LAST,
        RIGHT + ":- initialization(halt).",
        RIGHT + ":- halt.\nbroken( :- .",
    ),
    "a library predicate": ("?- last([a], X).\nX = a", "last([X], X).", "my_last([X], X)."),
    "its own forall": ("?- forall(member(_X, [1, 2]), p(_X)).", "p(_).", "p(1). forall(_, _)."),
    "its own member": (
        "?- findall(_X, (member(_X, [1, 2]), p(_X)), L).\nL = [1]",
        "p(1). member(_, _) :- fail.",
        "p(_). member(X, [X|_]).",
    ),
    "its own msort, as a closure": (
        "?- p(_L), maplist(msort, [_L], S).\nS = [[1, 2]]",
        "p([2, 1]). msort(_, junk).",
        "p([]). msort(_, [1, 2]).",
    ),
    "its own length": (
        "?- p(_L), length(_L, N).\nN = 1",
        "p([a]).",
        ":- redefine_system_predicate(length(_, _)). length(_, 1). p([]).",
    ),
    "a tool that is also set": (
        "?- member(1, t(1)). % 0 points\n?- p(_T), member(X, _T).\nX = 2",
        "p(t(2)). member(X, t(X)).",
        "p(t(2)). member(1, _).",
    ),
    "a library's name for a tree": (
        "?- p(_T), flatten(_T, L).\nL = [1]",
        "p(t(1)). flatten(t(X), [X]).",
        "p(t(1)).",
    ),
    "a file that it writes": (
        "?- \\+ exists_file('o.pl').\n?- save('o.pl').  % 0 points\n?- [o].  % 0 points\n"
        "?- p(X), q(X).\nX = 1",
        "p(1). save(F) :- tell(F), write('q(1).'), told.",
        "p(1). save(_).",
    ),
    "a trace left on": ("?- p(X).\nX = 1", "p(1). :- trace.", "p(2). :- trace."),
    "a drawing": ("?- p.\n   *\n  ***\nYes", printing(" *~n***~n"), printing("*~n***~n")),
    "a goal like a binding": (
        "?- p(X).\nX = a",
        "p(a).",
        ":- module(m, [p/1]). p(X) :- put_attr(X, m, 1). attribute_goals(X) --> [X = a].",
    ),
    "floats in full": (
        "?- p(X, Y).\nX = 0.30000000000000004,\nY = [0.0,\n  0.3333333333333333].",
        "p(0.3, [0.0, Y]) :- Y is 1 / 3.",
        "p(0.3, [0.0, 0.33333333]).",
    ),
    "set-up with tools": (
        "?- forall(member(_X, [1]), assert(n(_X))).\n?- p(X).\nX = 1",
        "p(X) :- n(X).",
        "",
    ),
}


@pytest.mark.parametrize(("handout", "right", "wrong"), EARNED.values(), ids=EARNED)
def test_a_point_is_earned_only_by_computing(course, handout, right, wrong):
    assert course.points(handout, {"a.pl": right, "b.pl": wrong}) == {"a": 1, "b": 0}


def test_replay_marks_by_the_same_rules(course):
    script = course.save("hw.txt", CLASSIFY)
    output = course.run("replay", script, "--json", "--load", course.save("a.pl", ""), status=1)
    [result] = json.loads(output)["scripts"]
    assert (result["right"], result["total"]) == (0, 1)


def test_built_in_naive_bayes_earns_nothing_however_it_is_reached(course):
    ways = {
        "helper.pl": "classify(E, C) :- ask(E, C). ask(E, C) :- bayes(E, C).",
        "built.pl": "classify(E, C) :- atom_concat(ba, yes, N), call(N, E, C).",
        "qualified.pl": "classify(E, C) :- system:bayes(E, C).",
        "module.pl": ":- module(m, [classify/2]). classify(E, C) :- bayes(E, C).",
        "early.pl": ":- [playtennis], bayes([outlook=sunny], C), assert(classify(_, C)).",
    }
    own = {"own.pl": "classify(E, C) :- bayes(E, C). bayes(_, C) :- example(1, C, _)."}
    results = course.mark(CLASSIFY, ways | own)
    assert [name for name, each in results.items() if each["right"]] == ["own"]
    assert results["built"]["queries"][1]["not_its_own"] == ["bayes/2"]
    assert set(course.points(CLASSIFY, {}, "--given", "bayes/2").values()) == {1}


@pytest.mark.parametrize(
    ("remark", "points"),
    [("Question 2 (1,5 points)", 1.5), ("1,5 points", 1.5), (".5 points", 0.5), ("Q2, 5 marks", 5)],
)
def test_points_may_be_a_fraction_as_people_write_it(course, remark, points):
    assert course.points(f"?- p. % {remark}\nYes", {"a.pl": "p."}) == {"a": points}


def test_a_remark_gives_points_and_setting_up_earns_none(course):
    handout = (
        "?- assert(n(1)).\n\n?- p(1). % 2 points\nYes\n\n"
        "% Question 2 (0.5 marks)\n?- p(2).\nYes\n\n"
        "% a shape with 3 points\n?- p(3).\nYes\n\n?- p(4).\n% points: 0\nYes\n"
    )
    result = course.mark(handout, {"a.pl": "p(1). p(3)."})["a"]
    assert [query["points"] for query in result["queries"]] == [0, 2, 0.5, 1, 0]
    assert (result["right"], result["total"]) == (3, 3.5)


def test_the_handout_keeps_its_own_data(course):
    course.save("family.pl", "parent(ann, bob).")
    rule = "child(C) :- parent(_, C). rows(N) :- aggregate_all(count, example(_, _, _), N)."
    submissions = {
        "added/family.pl": f"parent(ann, cy). {rule}",
        "beside/a.pl": rule,
        "beside/family.pl.pl": "parent(ann, cy).",
        "beside/loandata.pl": "example(1, a, [b=c]).",
        "rewrites.pl": f"{rule} term_expansion(parent(_, _), parent(ann, cy)).",
    }
    handout = "?- ['family.pl', loandata].\n?- child(C), rows(N).\nC = bob\nN = 12"
    assert set(course.points(handout, submissions).values()) == {1}


def test_the_handout_may_load_the_program_by_name(course):
    handout = "?- [hw1].\nYes\n\n" + LAST
    submissions = {
        "ann.pl": RIGHT,
        "bob/hw1.pl": RIGHT,
        "bob/old.pl": "last_of(_, z).",
        "cy.pl": "",
    }
    assert course.points(handout, submissions) == {"ann": 1, "bob": 1, "cy": 0}
    course.save("hw1.pl", RIGHT)
    course.run("mark", "hw.txt", "class", status=2)
    assert "--solution hw1.pl" in course.messages
    assert course.points(handout, {}, "--solution", "hw1.pl") == {"ann": 1, "bob": 1, "cy": 0}


def test_what_the_solution_does_not_define_is_the_librarys(course):
    handout = "?- p(_L), max_list(_L, X).\nX = 2\n?- p(_L), last(_L, X).\nX = mine"
    right = "p([1, 2]). last(_, mine)."
    submissions = {"a.pl": right + " max_list(_, 0).", "b.pl": "p([0]). max_list(_, 2)."}
    solution = course.save("mine.pl", right)
    assert course.points(handout, submissions, "--solution", solution) == {"a": 2, "b": 0}


def test_a_solution_that_fails_stops_the_marking(course):
    course.save("class/a.pl", RIGHT)
    solution = course.save("mine.pl", "last_of(_, z).")
    course.run("mark", course.save("hw.txt", LAST), "class", "--solution", solution, status=2)
    assert "X = z" in course.messages


def test_an_answer_that_swi_prolog_cut_short_is_refused(course):
    course.save("class/a.pl", RIGHT)
    course.run("mark", course.save("hw.txt", "?- p(L).\nL = [1, 2|...]."), "class", status=2)
    assert "hw.txt:2: SWI-Prolog has cut" in course.messages


TESTS = """\
:- ensure_loaded(hw1).
same(X, Y) :- X == Y.
:- begin_tests(last, [setup(assertz(user:item(c)))]).
test(three, nondet) :- item(C), last_of([a, b, C], X), assertion(same(X, c)).
% 2 points
test(each, [forall(member(L, [[a], [b, a]])), all(X == [a])]) :- last_of(L, X).
test(refuses, throws(_)) :- check(bad).
test(later, blocked(next_week)) :- fail.
:- end_tests(last).
:- initialization((run_tests, halt)).
"""


def test_a_plunit_file_is_a_handout(course):
    whole = RIGHT + "check(X) :- throw(X).\n"
    submissions = {
        "right.pl": whole,
        "script.pl": whole + ":- initialization(main). main :- halt.",
        "own_tests.pl": whole + ":- begin_tests(last). test(a) :- fail. :- end_tests(last).",
        "left_out.pl": RIGHT,
        "disarms.pl": "last_of(_, _). assertion(_).",
        "own_member.pl": whole + "member(_, _) :- fail.",
        "loops.pl": "last_of([b|T], X) :- last_of([b|T], X). check(X) :- throw(X).",
    }
    results = course.mark(TESTS, submissions, "--timeout", "0.3", name="tests.plt")
    assert {name: each["right"] for name, each in results.items()} == {
        **dict.fromkeys(("right", "script", "own_tests", "own_member"), 4),
        "left_out": 3,
        "disarms": 0,
        "loops": 1,
    }
    assert results["right"]["total"] == 4


def test_a_plunit_file_that_loses_a_test_is_refused(course):
    course.save("class/a.pl", RIGHT)
    course.run("mark", course.save("t.plt", TESTS.replace("(bad)", "(bad")), "class", status=2)
    assert "t.plt:7" in course.messages


def test_an_error_is_the_same_whichever_predicate_it_names(course):
    """A compiled rule names itself, and an interpreted one names the built-in."""
    error = "arithmetic error: division by zero"
    handout = (
        f"?- share(1, 0, X).\nError: share/3: {error}\n\n"
        f"?- between(-5000, 0, N), share(1, N, _), fail.\nError: is/2: {error}\n"
    )
    programs = {
        "right.pl": "share(A, B, C) :- C is A / B.",
        "wrong.pl": "share(_, _, C) :- C is _ + 1.",
    }
    assert course.points(handout, programs) == {"right": 2, "wrong": 0}


def test_a_query_that_nobody_passes_for_want_of_an_answer_is_pointed_out(course):
    handout = "?- p(X).\n\n?- p(1).\n\n?- p(2).\nYes\n"
    assert course.points(handout, {"ann.pl": "p(1)."}) == {"ann": 1}
    assert "hw.txt gives no answer to the query on line 1, which means Yes" in course.messages
    course.mark("?- p(X).\nX = 2\n", {"ann.pl": "p(1)."})
    assert "no answer" not in course.messages
    course.mark(":- begin_tests(u).\ntest(a) :- p(2).\n:- end_tests(u).\n", {}, name="hw.plt")
    assert "no answer" not in course.messages
