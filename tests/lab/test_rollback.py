"""No stop of a query, at any moment, loses or doubles a row."""

import io
import random
import sys
from contextlib import contextmanager, suppress

import pytest

from bayeslog import Prolog, PrologError
from bayeslog.session.toplevel import Toplevel

LOOP = "forall(retract(example(N, C, E)), (bayes(E, _), assertz(example(N, C, E))))"
DROP_FIRST = "retract(example(1, C, E)), fail, assertz(example(1, C, E))"
ALL = list(range(1, 13))
WATCHED = ("bayeslog.prolog.database.c", "bayeslog.lab.tally", "bayeslog.lab.rollback")


@pytest.fixture
def p():
    session = Prolog(stdout=io.StringIO(), stderr=io.StringIO())
    session.consult("loandata")
    return session


@pytest.fixture
def run(p):
    """Runs a query as the prompt does."""
    return lambda query: list(Toplevel(p.engine).ask(query))


def numbers(p):
    return sorted(p.query_once("findall(_N, example(_N, _, _), Ns)")["Ns"])


@contextmanager
def interrupts(gaps):
    """Ctrl-C after each gap, counted in the lines that the store and its followers run."""
    gaps = list(gaps)

    def count(frame, event, arg):
        if event == "line" and gaps:
            gaps[0] -= 1
            if gaps[0] == 0:
                gaps.pop(0)
                raise KeyboardInterrupt
        return count

    def enter(frame, event, arg):
        return count if frame.f_globals.get("__name__", "").startswith(WATCHED) else None

    # Python stops tracing when a trace function raises, so the next call starts it again.
    def rearm(frame, event, arg):
        if sys.gettrace() is None:
            sys.settrace(enter)
            frame.f_trace = enter(frame, event, arg)

    earlier = sys.gettrace(), sys.getprofile()
    sys.setprofile(rearm)
    try:
        with suppress(KeyboardInterrupt):
            yield gaps
    finally:
        sys.setprofile(earlier[1])
        sys.settrace(earlier[0])


def some_gaps(rng, first):
    return [rng.randrange(1, first), *(rng.randrange(1, 90) for _ in range(rng.randrange(4)))]


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("door", ["prompt", "python"])
def test_repeated_interrupts_lose_and_double_nothing(p, run, door):
    rng, struck_again = random.Random(door), 0
    expected = p.query_once("probs([emp=yes], P)")
    for _ in range(120):
        goal = rng.choice([LOOP, "retractall(example(_, _, _)), typo", "consult(loandata)"])
        gaps = some_gaps(rng, rng.choice([60, 900]))
        with suppress(PrologError), interrupts(gaps) as left:
            (run if door == "prompt" else p.query_once)(goal)
        struck_again += len(gaps) - len(left) > 1
        assert numbers(p) == ALL
        assert p.query_once("probs([emp=yes], P)") == expected
    assert struck_again > 20


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("seed", range(8))
def test_interrupts_beside_an_open_retract_lose_and_double_nothing(p, seed):
    rng = random.Random(seed)
    for row in p.query("retract(example(N, C, E))"):
        with suppress(PrologError), interrupts(some_gaps(rng, 500)):
            p.query_once(rng.choice([f"{LOOP}, typo", "retractall(example(_, _, _)), typo"]))
        p.query_once("assertz(example(N, C, E))", row)
    assert numbers(p) == ALL


def test_a_stopped_half_of_a_python_loop_can_be_tried_again(p):
    for row in p.query("retract(example(N, C, E))"):
        with pytest.raises(PrologError):
            p.query_once("assertz(example(N, C, E)), typo", row)
        p.query_once("assertz(example(N, C, E))", row)
    assert numbers(p) == ALL


def test_rows_that_were_only_added_stay(p, run):
    run(
        "assertz(example(13, a, [])), assertz(example(14, a, [])), retract(example(14, _, _)), typo"
    )
    row = p.query_once("retract(example(1, C, E))")
    with pytest.raises(PrologError):
        p.query_once("assertz(example(1, C, E)), typo", row)
    assert numbers(p) == [*ALL, 13]


@pytest.mark.parametrize("rest", ["typo", "retract(example(1, _, _)), typo"])
def test_a_file_stays_loaded_after_an_error(p, run, rest):
    run(f"[animals], {rest}")
    assert numbers(p) == list(range(1, 11))


def test_a_load_of_rules_does_not_keep_a_row_retracted(p, run, tmp_path):
    (rules := tmp_path / "rules.pl").write_text("ok.\n")
    run(f"retract(example(1, _, _)), ['{rules.as_posix()}'], typo")
    assert numbers(p) == ALL


def test_a_putting_back_can_be_undone_and_that_again(p, run):
    run("retractall(example(_, _, _)), assertz(example(99, a, [])), typo")
    assert numbers(p) == ALL
    run("restore_examples")
    assert numbers(p) == [99]
    run("restore_examples")
    assert numbers(p) == ALL


def test_restoring_keeps_rows_asserted_since_and_doubles_none(p, run):
    run(DROP_FIRST)
    run(f"assertz(example(13, approve, [])), {LOOP}")
    for _ in range(2):
        assert p.query_once("restore_examples")
        assert numbers(p) == [*ALL, 13]


def test_a_later_putting_back_does_not_hide_a_loss(p, run):
    run(DROP_FIRST)
    run("retract(example(2, _, _)), typo")
    run("restore_examples, restore_examples")
    assert numbers(p) == ALL


@pytest.mark.parametrize("by_file", [True, False])
def test_restoring_never_replaces_data_loaded_later(p, run, by_file):
    run(DROP_FIRST)
    run("[animals]") if by_file else p.load_rows([{"a": 1, "kind": "x"}] * 10)
    run("assertz(example(11, fish, []))")
    assert not p.query_once("restore_examples")
    assert numbers(p) == list(range(1, 12))
