import gc
import io
import pickle
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import pytest

import bayeslog
from bayeslog import Prolog, PrologError, Term, TimeLimitError

ROWS = "aggregate_all(count, example(_, _, _), N)"


def test_the_lab_from_python(loans):
    assert loans.query_once("bayes(E, C)", {"E": {"emp": "no"}}) == {"C": "reject"}


def test_failure_is_none_and_an_empty_answer_is_true(p):
    assert p.query_once("1 > 2") is None
    answer = p.query_once("_Hidden = 1, 2 > 1.")
    assert answer == {}
    assert answer


def test_answers_are_found_only_when_asked_for(p, capsys):
    answers = p.query("between(1, inf, X), write(X)")
    assert capsys.readouterr().out == ""
    assert list(islice(answers, 2)) == [{"X": 1}, {"X": 2}]
    assert capsys.readouterr().out == "12"


@pytest.mark.parametrize("how", ["close", "with", "drop"])
def test_ending_a_query_runs_its_cleanup(p, capsys, how):
    answers = p.query("call_cleanup(member(X, [1, 2]), (_ is random(9), write(done)))")
    next(answers)
    assert capsys.readouterr().out == ""
    if how == "close":
        answers.close()
    elif how == "with":
        with answers:
            pass
    else:
        answers = iter(())
    assert capsys.readouterr().out == "done"
    assert list(answers) == []


def test_inputs_are_never_read_as_text(p):
    text = "a), assert(oops), (b'\"\\"
    assert p.query_once("atom(X), Y = X", {"X": text}) == {"Y": text}
    assert p.query_once("current_predicate(oops/0)") is None


def test_mistaken_calls_are_refused_at_once(p):
    with pytest.raises(ValueError, match=r"no variable Z .* X, Y"):
        p.query("X = Y", {"Z": 1})
    with pytest.raises(TypeError, match="must be text"):
        p.query(Term("f", (1,)))
    with pytest.raises(ValueError, match="positive"):
        p.query("true", time_limit=0)
    with pytest.raises(bayeslog.PrologSyntaxError, match=r"query:1:\d+"):
        p.query("foo(")


def test_queries_nest_and_interleave(p):
    pairs = [
        (outer["X"], inner["Y"])
        for outer in p.query("between(1, 3, X)")
        for inner in p.query("between(1, X, Y)", outer)
    ]
    assert pairs == [(1, 1), (2, 1), (2, 2), (3, 1), (3, 2), (3, 3)]
    first, second = p.query("append(X, _, [a, b])"), p.query("between(1, 5, X)")
    assert [next(q)["X"] for q in (first, second, first, second)] == [[], 1, ["a"], 2]
    first.close()
    assert [answer["X"] for answer in second] == [3, 4, 5]


@pytest.mark.parametrize(
    ("goal", "kind", "formal"),
    [
        ("atom_length(_, _)", "InstantiationError", "instantiation_error"),
        ("X is a + 1", "PrologTypeError", "type_error(evaluable, a/0)"),
        ("op(9999, xfx, a)", "DomainError", "domain_error(operator_priority, 9999)"),
        ("nothing(1)", "ExistenceError", "existence_error(procedure, nothing/1)"),
        ("X is 1 // 0", "EvaluationError", "evaluation_error(zero_divisor)"),
        ("X = f(X)", "RepresentationError", "representation_error(acyclic_term)"),
        ("X = [a|X]", "RepresentationError", "representation_error(acyclic_term)"),
        ("throw(error(resource_error(a), b))", "ResourceError", "resource_error(a)"),
        (
            "assert(atom(1))",
            "PrologPermissionError",
            "permission_error(modify, static_procedure, atom/1)",
        ),
    ],
)
def test_errors_are_typed_and_carry_their_term(p, goal, kind, formal):
    with pytest.raises(getattr(bayeslog, kind)) as caught:
        p.query_once(goal)
    assert isinstance(caught.value, PrologError)
    assert str(caught.value.term.args[0]) == formal
    copied = pickle.loads(pickle.dumps(caught.value))
    assert (type(copied), str(copied)) == (type(caught.value), str(caught.value))


def test_any_ball_comes_out(p):
    with pytest.raises(PrologError, match="nothing caught") as caught:
        p.query_once("throw(found([1]))")
    assert caught.value.term == Term("found", ([1],))


@pytest.mark.parametrize(("goal", "term"), [("halt(3)", Term("halt", (3,))), ("abort", "abort")])
def test_halt_ends_only_the_query(p, goal, term):
    with pytest.raises(bayeslog.HaltError) as caught:
        p.query_once(goal)
    assert caught.value.term == term
    assert p.query_once("X = 1") == {"X": 1}


def test_no_catch_stops_a_time_limit(p):
    with pytest.raises(TimeLimitError):
        p.query_once("repeat, catch((repeat, fail), _, fail)", time_limit=0.02)
    with pytest.raises(TimeLimitError):
        p.consult(text=":- repeat, fail.", time_limit=0.02)
    with pytest.raises(TimeLimitError):
        list(p.query("repeat", time_limit=0.02))
    assert p.query_once("forall(between(1, 5000, _), true)") == {}


def test_a_time_limit_counts_only_its_own_running(p, monkeypatch):
    skipped = []
    for module in "bayeslog.prolog.machine.limits", "bayeslog.session.stretches":
        monkeypatch.setattr(f"{module}.monotonic", lambda: time.monotonic() + sum(skipped))
    p.register(skipped.append, "spend", outputs=0)
    answers = p.query("between(1, 9, X), spend(400), sleep(0.001)", time_limit=1000)
    assert next(answers) == {"X": 1}
    assert p.query_once("spend(5000), sleep(0.001)") == {}
    assert next(answers) == {"X": 2}
    with pytest.raises(TimeLimitError):
        next(answers)


def test_an_error_puts_the_examples_back(loans, capsys):
    with pytest.raises(PrologError):
        loans.query_once("retract(example(N, _, _)), N > 3, throw(oops)")
    assert loans.query_once(ROWS) == {"N": 12}
    assert "12 rows" in capsys.readouterr().err


def test_an_error_keeps_what_other_queries_did_meanwhile(loans):
    answers = loans.query("true ; retractall(example(_, _, _)), throw(oops)")
    next(answers)
    loans.query_once("assert(example(13, reject, [emp=no]))")
    with pytest.raises(PrologError):
        next(answers)
    assert loans.query_once(ROWS) == {"N": 13}


def test_a_nested_query_does_not_hide_the_changes_before_it(loans):
    loans.register(lambda: loans.query_once("true"), "nested", outputs=0)
    with pytest.raises(PrologError):
        loans.query_once("retract(example(1, _, _)), nested, throw(oops)")
    assert loans.query_once(ROWS) == {"N": 12}


def test_a_note_is_given_once_for_all_answers(loans, capsys):
    for _ in loans.query("between(1, 3, _), bayes([emp=yse], C)"):
        loans.query_once("true")
    assert capsys.readouterr().err.count("did you mean yes") == 1


def test_consult_takes_files_tables_and_text(p, tmp_path):
    (tmp_path / "a b.pl").write_text("a(1).")
    (tmp_path / "t.csv").write_text("sky,go\nclear,yes\nwet,no\nclear,yes\n")
    p.consult(tmp_path / "a b.pl")
    p.consult(str(tmp_path / "t.csv"))
    p.consult(text="b(2).")
    p.consult(text="c(3). gone.", name="rules")
    p.consult(text="c(4).", name="rules")
    answer = p.query_once("a(A), b(B), c(C), bayes([sky=wet], D), \\+ current_predicate(gone/0)")
    assert answer == {"A": 1, "B": 2, "C": 4, "D": "no"}
    with pytest.raises(bayeslog.ExistenceError, match="no file"):
        p.consult(tmp_path / "absent.pl")
    with pytest.raises(TypeError):
        p.consult()


def test_consult_loads_the_rest_and_raises_its_errors(p, capsys):
    with pytest.raises(bayeslog.PrologSyntaxError, match="rules:2:") as caught:
        p.consult(text="a(1).\na(2 3).\na(4).\n:- nothing.", name="rules")
    assert "rules:4: unknown predicate nothing/0" in caught.value.__notes__[0]
    assert [answer["X"] for answer in p.query("a(X)")] == [1, 4]
    assert "Error" not in capsys.readouterr().err


def test_a_session_has_its_own_streams_and_closes_its_files(tmp_path):
    out, path = io.StringIO(), tmp_path / "out.txt"
    with Prolog(stdin=io.StringIO("hello."), stdout=out) as p:
        p.query_once("read(X), write(X), open(F, write, _S), write(_S, X)", {"F": path})
    assert out.getvalue() == path.read_text() == "hello"


def test_sessions_in_threads_share_nothing():
    def work(number):
        p = Prolog(stdout=(out := io.StringIO()))
        p.query_once("op(700, xfx, Name)", {"Name": f"op{number}"})
        p.consult(text=f"s(0, 0) :- !. s(N, S) :- M is N - 1, s(M, T), S is T + {number}.")
        p.load_rows([{"sky": "wet", "class": f"c{number}"}])
        p.register(lambda: number, "own")
        sums = {p.query_once("s(3000, S)")["S"] for _ in range(10)}
        p.query_once("own(N), bayes([sky=wet], C), write(N-C)")
        operators = [a["Op"] for a in p.query("current_op(_, _, Op), atom_concat(op, _, Op)")]
        return sums, out.getvalue(), operators

    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(work, range(6)))
    assert results == [({3000 * n}, f"{n}-c{n}", [f"op{n}"]) for n in range(6)]
    assert gc.isenabled()


def test_threads_that_share_a_session_take_turns(p):
    p.query_once("assert(total(0))")
    p.register(lambda: time.sleep(0.001), "pause", outputs=0)
    step = "retract(total(N)), pause, M is N + 1, assert(total(M))"
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(p.query_once, [step] * 40))
    assert list(p.query("total(N)")) == [{"N": 40}]
