import signal
import threading

import pytest

from bayeslog import Prolog

WAYS = [
    "call_cleanup(true, down(M))",
    "once(call_cleanup(member(_, [a, b]), down(M)))",
    "assertion(down(M))",
    "format('~@', [down(M)])",
    "freeze(X, down(M)), memberchk(X, [a])",
    "print(portrayed(M))",
]


def program(way, bottom):
    return f"""
        down(0) :- !, {bottom}.
        down(N) :- M is N - 1, {way}.
        portray(portrayed(M)) :- down(M).
    """


@pytest.mark.parametrize("way", WAYS)
def test_goals_that_run_inside_a_built_in_nest_deeply(prolog, way):
    assert prolog.consult(program(way, "write(bottom)")).output("down(2000)") == "bottom"


def test_an_exception_comes_up_through_every_level(prolog):
    prolog.consult(program(WAYS[0], "throw(bottom)"))
    assert prolog.all("E", "catch(down(200), E, true)") == "[bottom]"


def test_endless_nesting_is_an_error(prolog, monkeypatch):
    monkeypatch.setattr("bayeslog.prolog.machine.nesting._MOST_LEVELS", 300)
    assert prolog.consult(program(WAYS[0], "true")).all("x", "down(-1)") == "resource_error(depth)"


def test_python_can_ask_a_query_from_the_bottom():
    prolog, found = Prolog(), []
    prolog.register(lambda: found.append(prolog.query_once("X is 1 + 1")["X"]), "ask", outputs=0)
    prolog.consult(text=program(WAYS[0], "ask"))
    assert prolog.query_once("down(100)") is not None
    assert found == [2]


def test_an_interrupt_stops_every_level():
    prolog, threads = Prolog(), threading.active_count()
    main = threading.main_thread().ident
    prolog.register(lambda: signal.pthread_kill(main, signal.SIGINT), "interrupt", outputs=0)
    prolog.consult(text=program(WAYS[0], "sleep(0.05), interrupt, repeat, fail"))
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.siginterrupt(signal.SIGINT, False)  # As importing polars does.
    try:
        with pytest.raises(KeyboardInterrupt):
            prolog.query_once("down(100)")
    finally:
        signal.signal(signal.SIGINT, before)
    assert threading.active_count() == threads
    assert prolog.query_once("between(1, 1000, X), X > 999")["X"] == 1000
