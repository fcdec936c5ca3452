"""Ctrl-C at any line leaves the clauses, their indexes and their counts in agreement."""

import random
import sys
from contextlib import contextmanager, suppress

import pytest

RECOUNT = (
    "findall(example(N, C, E), example(N, C, E), Rows), forall(member(R, Rows), portray_clause(R))"
)
QUESTIONS = (
    "probs([p=a, q=b], Ls), findall(N, example(N, go, _), Ns), findall(C, example(3, C, _), Cs)"
)


@contextmanager
def interrupt_after(lines):
    def count(frame, event, arg):
        nonlocal lines
        if event == "line" and (lines := lines - 1) == 0:
            raise KeyboardInterrupt
        return count

    # Only the store and its followers, as Python itself drops interrupts that strike in clean-up.
    def enter(frame, event, arg):
        module = frame.f_globals.get("__name__", "")
        return (
            count if module.startswith(("bayeslog.prolog.database", "bayeslog.lab.tally")) else None
        )

    earlier = sys.gettrace()
    sys.settrace(enter)
    try:
        with suppress(KeyboardInterrupt):
            yield
    finally:
        sys.settrace(earlier)


def row(rng):
    pairs = f"[p={rng.choice('ab')}, q={rng.choice('ab')}]"
    return f"example({rng.randrange(1, 12)}, {rng.choice(['go', 'stay'])}, {pairs})"


def change(rng, file):
    return rng.choice(
        [
            f"assertz({row(rng)})",
            f"asserta({row(rng)})",
            f"retractall(example({rng.randrange(1, 12)}, _, _))",
            "forall(retract(example(N, go, E)), assertz(example(N, go, E)))",
            f"consult('{file.as_posix()}')",
        ]
    )


@pytest.fixture
def rows(prolog, tmp_path):
    rng, file = random.Random(0), tmp_path / "rows.pl"
    file.write_text("".join(f"{row(rng)}.\n" for _ in range(25)))
    prolog.succeeds(f"consult('{file.as_posix()}')")
    return file


@pytest.mark.parametrize("seed", range(6))
def test_counts_and_indexes_match_a_recount(prolog, new_prolog, rows, seed):
    rng = random.Random(seed)
    for _ in range(40):
        with interrupt_after(rng.choice([rng.randrange(1, 40), rng.randrange(1, 1500)])):
            prolog.succeeds(f"{change(rng, rows)}, {change(rng, rows)}")
        prolog.succeeds("assertz(example(0, go, []))")
        recounted = new_prolog().consult(prolog.output(RECOUNT))
        assert prolog.all("Ls-Ns-Cs", QUESTIONS) == recounted.all("Ls-Ns-Cs", QUESTIONS)
