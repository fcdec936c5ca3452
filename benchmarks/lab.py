"""The lab's own work, the leave-one-out query, and loading facts and rules."""

import random
from collections.abc import Callable, Iterator
from pathlib import Path

from measuring import (
    HERE,
    SWIPL,
    Row,
    bayeslog,
    cost,
    duration,
    require_same,
    run,
    side_by_side,
    skipped,
    swipl,
)

LEAVE_ONE_OUT = (
    "retract(example(N,Actual,E)),bayes(E,Predicted{options}),assert(example(N,Actual,E)),"
    "write(N-Actual-Predicted),nl,fail ; true"
)
_COUNT_CLAUSES = (
    "aggregate_all(count, (member(H, [item(_,_,_), p1249(_,_,_)]), clause(H, _)), N), print(N)"
)
_ESTIMATORS = ("lab", "plain", "laplace", "weka", "sklearn")

# How each form writes the value with this number, from 0 to 3.
_FORMS: dict[str, Callable[[int, random.Random], str]] = {
    "plain": lambda value, _: f"v{value}",
    "quoted": lambda value, _: f"'Value {value}'",
    "numeric": lambda value, rng: f"{25 * (value + rng.random()):.2f}",
    "with comments": lambda value, _: f"v{value}",
    "numeric, all distinct": lambda value, rng: f"{value + rng.random():.6f}",
    "strings": lambda value, _: f'"Value {value}"',
    "ranges such as 10-19": lambda value, _: f"{value + 1}0-{value + 1}9",
    "with gaps": lambda value, _: f"v{value}",
}
# The columns of the form "mixed" take these in turn.
_MIXED = ("plain", "numeric, all distinct", "quoted", "numeric", "strings")

# Other programs: how many clauses each has, and the clause with a given number.
_PROGRAMS: dict[str, tuple[int, Callable[[int, random.Random], str]]] = {
    "facts such as edge(a, b, 3)": (
        100_000,
        lambda n, rng: f"item({_node(rng)}, {_node(rng)}, {rng.randrange(100)}).",
    ),
    "facts with compounds and lists": (
        100_000,
        lambda n, rng: (
            f"item({n}, name('{_node(rng)} X', date({rng.randrange(2000)}, 5)), [{_node(rng)}, b])."
        ),
    ),
    "rules": (
        5000,
        lambda n, rng: (
            f"p{n // 4}([X|Xs], N, f(X, Ys)) :- X > {n}, M is N + 1,"
            f" ( q(X, {_node(rng)}) -> true ; \\+ r(X) ), p{n // 4}(Xs, M, Ys)."
        ),
    ),
}


def _node(rng: random.Random) -> str:
    return f"n{rng.randrange(20_000)}"


def write_facts(folder: Path, rows: int, form: str = "plain") -> Path:
    """Rows of 20 attributes with 4 values each, which say a little about 3 classes."""
    rng, file = random.Random(1), folder / f"facts{rows}.pl"
    spellings = [_FORMS[_MIXED[i % len(_MIXED)] if form == "mixed" else form] for i in range(20)]
    with file.open("w") as out:
        out.write(":- dynamic(example/3).\n")
        for number in range(1, rows + 1):
            label = rng.randrange(3)
            values = (label if rng.random() < 0.2 else rng.randrange(4) for _ in range(20))
            kept = (pair for pair in enumerate(values) if form != "with gaps" or rng.random() < 0.8)
            pairs = ", ".join(f"a{i}={spellings[i](value, rng)}" for i, value in kept)
            remark = f"  % case {number}" if form == "with comments" else ""
            out.write(f"example({number}, c{label}, [{pairs}]).{remark}\n")
    return file


def leave_one_out(folder: Path) -> Iterator[Row]:
    query = LEAVE_ONE_OUT.format(options="")
    file, work = write_facts(folder, 1000), "leave-one-out query, 1,000 rows"
    (ours,) = side_by_side(bayeslog(query, file), rounds=7)
    if not SWIPL:
        yield skipped(work, "SWI-Prolog")
        return
    theirs = run(swipl(query, HERE / "scan_bayes.pl", file))
    require_same(work, ours.output, theirs.output)
    outcome = f"**{theirs.seconds / ours.seconds:.0f}× faster**"
    yield Row(work, duration(ours.seconds), "SWI-Prolog", duration(theirs.seconds), outcome)
    for rows in (10_000, 100_000):
        file = write_facts(folder, rows)
        ours, theirs = side_by_side(bayeslog(query, file), swipl("true", file))
        require_same(work, ours.output.count("\n"), rows)
        peer, outcome = "SWI-Prolog, only loading", f"{ours.seconds / theirs.seconds:.2f}× its time"
        yield Row(f"the same, {rows:,} rows", cost(ours), peer, cost(theirs), outcome)


def measurements(folder: Path) -> Iterator[Row]:
    """The query must take time in proportion to the rows, though each changes the curves."""
    files = [write_facts(folder, rows, "numeric, all distinct") for rows in (500, 5000)]
    for estimator in _ESTIMATORS:
        query = LEAVE_ONE_OUT.format(options=f",[estimator({estimator})]")
        tenth, whole = side_by_side(*(bayeslog(query, file) for file in files), rounds=1)
        work = f"leave-one-out query, 5,000 rows of measurements, {estimator}"
        require_same(work, whole.output.count("\n"), 5000)
        outcome = f"{whole.seconds / tenth.seconds:.1f}× the time of 500 rows"
        yield Row(work, cost(whole), "", "", outcome)


def loading(folder: Path) -> Iterator[Row]:
    if not SWIPL:
        yield skipped("loading", "SWI-Prolog")
        return
    for form in (*_FORMS, "mixed"):
        file = write_facts(folder, 100_000, form)
        yield _loading(f"load 100,000 facts, {form}", file, "example(100000, C, E), print(C-E)")
    for kind, (count, clause) in _PROGRAMS.items():
        rng, file = random.Random(1), folder / "program.pl"
        with file.open("w") as out:
            out.writelines(f"{clause(number, rng)}\n" for number in range(count))
        yield _loading(f"load {count:,} {kind}", file, _COUNT_CLAUSES)


def _loading(work: str, file: Path, check: str) -> Row:
    require_same(work, *(run(system(check, file)).output for system in (bayeslog, swipl)))
    ours, theirs = side_by_side(bayeslog("true", file), swipl("true", file))
    time, memory = ours.seconds / theirs.seconds, ours.megabytes / theirs.megabytes
    outcome = f"{time:.2f} of its time, {memory:.2f} of its memory"
    return Row(work, cost(ours), "SWI-Prolog", cost(theirs), outcome)
