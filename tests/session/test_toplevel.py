import pytest

from bayeslog.prolog.machine.machine import Halt
from bayeslog.session.events import Failed, NoMore, Solution


@pytest.mark.parametrize(
    ("query", "lines"),
    [
        ("X = 'A b', Y = \"text\", Z = (a :- b).", ["X = 'A b'", 'Y = "text"', "Z = (a:-b)"]),
        ("X is 2/3.0", ["X = 0.666667"]),
        ("set_prolog_flag(answer_digits, 2), X is 2/3.0", ["X = 0.67"]),
        ("set_prolog_flag(answer_digits, 0), X is 2/3.0", ["X = 0.6666666666666666"]),
        ("_Hidden = 1, var(Free)", []),
        ("X = Y", ["X = Y"]),
        ("X = _Y", []),
        ("X = f(Y, _Z)", ["X = f(Y, _Z)"]),
        ("length(L, 2)", ["L = [_, _]"]),
        ("copy_term(f(_A, _A, _), T)", ["T = f(_B, _B, _)"]),
        ("dif(X, a), freeze(Y, true)", ["dif(X, a)", "freeze(Y, true)"]),
        ("dif(X, a), X = b", ["X = b"]),
        ("X = f(X), Y = 1", ["X = f(X)", "Y = 1"]),
        ("X = g(_L), _L = [a|_L]", ["X = g(_L)", "_L = [a|_L]"]),
        ("% first\n?-(X = 1; X = 2), !.", ["X = 1"]),
        (":- dynamic seen/1.", []),
    ],
)
def test_the_lines_of_an_answer(toplevel, query, lines):
    assert list(toplevel.ask(query)) == [Solution(lines, has_more=False)]


def test_showing_a_cyclic_answer_leaves_it_whole(ask):
    printed = ask("X = f(X), (Y = 1 ; X = f(f(_Z)), nonvar(_Z), Y = 2).", more=True)
    assert printed == "X = f(X)\nY = 1 ;\nX = f(X)\nY = 2\nYes\n"


def test_answers_come_one_at_a_time(prolog, toplevel):
    events = toplevel.ask("(X = 1 ; write(later), X = 2 ; fail).")
    assert (next(events), prolog.written) == (Solution(["X = 1"], has_more=True), "")
    assert list(events) == [Solution(["X = 2"], has_more=True), NoMore()]
    assert prolog.written == "later\n"


def test_a_query_without_variables_has_one_answer(ask):
    assert ask("member(a, [a, a]).", more=True) == "Yes\n"


def test_closing_ends_the_query(prolog, toplevel):
    events = toplevel.ask("call_cleanup(member(X, [a, b]), write(done)).")
    next(events)
    events.close()
    assert prolog.written == "done"


def test_an_answer_starts_a_line(ask):
    assert ask("write(a).") == ask("writeln(a).") == "a\nYes\n"
    assert ask("write(a), fail.") == "a\nNo\n"


def test_answers_reach_the_user_while_output_goes_to_a_file(ask, tmp_path):
    assert ask(f"tell('{(tmp_path / 'out').as_posix()}'), X = 1.") == "X = 1\nYes\n"
    ask("told.")


@pytest.mark.parametrize(
    ("query", "cause", "words"),
    [
        ("foo(.", "error", "syntax error"),
        ("", "error", "syntax error"),
        ("throw(oops).", "error", "oops"),
        ("abort.", "abort", "aborted"),
        ("catch((repeat, fail), _, true).", "timeout", "time limit"),
    ],
)
def test_what_stops_a_query(prolog, toplevel, query, cause, words):
    with prolog.engine.limits.time_limit(0.05 if cause == "timeout" else 60):
        [event] = toplevel.ask(query)
        assert toplevel.run(query) == event
    assert isinstance(event, Failed)
    assert event.cause == cause
    assert words in event.message


def test_halt_passes_through(toplevel):
    with pytest.raises(Halt):
        list(toplevel.ask("halt(3)."))
