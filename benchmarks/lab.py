"""The lab's own work: loading facts, and the leave-one-out query."""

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
    "retract(example(N,Actual,E)),bayes(E,Predicted),assert(example(N,Actual,E)),"
    "write(N-Actual-Predicted),nl,fail ; true"
)

# How each form writes the value with this number, from 0 to 3.
_FORMS: dict[str, Callable[[int, random.Random], str]] = {
    "plain": lambda value, _: f"v{value}",
    "quoted": lambda value, _: f"'Value {value}'",
    "numeric": lambda value, rng: f"{25 * (value + rng.random()):.2f}",
    "with comments": lambda value, _: f"v{value}",
    "numeric, all distinct": lambda value, rng: f"{value + rng.random():.6f}",
}


def write_facts(folder: Path, rows: int, form: str = "plain") -> Path:
    """Rows of 20 attributes with 4 values each, which say a little about 3 classes."""
    rng, spell, file = random.Random(1), _FORMS[form], folder / "facts.pl"
    with file.open("w") as out:
        out.write(":- dynamic(example/3).\n")
        for number in range(1, rows + 1):
            label = rng.randrange(3)
            values = (label if rng.random() < 0.2 else rng.randrange(4) for _ in range(20))
            pairs = ", ".join(f"a{i}={spell(value, rng)}" for i, value in enumerate(values))
            remark = f"  % case {number}" if form == "with comments" else ""
            out.write(f"example({number}, c{label}, [{pairs}]).{remark}\n")
    return file


def leave_one_out(folder: Path) -> Iterator[Row]:
    file, work = write_facts(folder, 1000), "leave-one-out query, 1,000 rows"
    (ours,) = side_by_side(bayeslog(LEAVE_ONE_OUT, file), rounds=7)
    if SWIPL:
        theirs = run(swipl(LEAVE_ONE_OUT, HERE / "scan_bayes.pl", file))
        require_same(work, ours.output, theirs.output)
        outcome = f"**{theirs.seconds / ours.seconds:.0f}× faster**"
        yield Row(work, duration(ours.seconds), "SWI-Prolog", duration(theirs.seconds), outcome)
    else:
        yield skipped(work, "SWI-Prolog")
    for rows in (10_000, 100_000):
        smaller, (ours,) = ours, side_by_side(bayeslog(LEAVE_ONE_OUT, write_facts(folder, rows)))
        require_same(work, ours.output.count("\n"), rows)
        outcome = f"{ours.seconds / smaller.seconds:.1f}× the time of a tenth"
        yield Row(f"the same, {rows:,} rows", cost(ours), "", "", outcome)


def loading(folder: Path) -> Iterator[Row]:
    last_row = "example(100000, C, E), print(C-E)"
    for form in _FORMS:
        work = f"load 100,000 facts, {form}"
        if not SWIPL:
            yield skipped(work, "SWI-Prolog")
            continue
        file = write_facts(folder, 100_000, form)
        require_same(work, *(run(system(last_row, file)).output for system in (bayeslog, swipl)))
        ours, theirs = side_by_side(bayeslog("true", file), swipl("true", file))
        time, memory = ours.seconds / theirs.seconds, ours.megabytes / theirs.megabytes
        outcome = f"{time:.2f} of its time, {memory:.2f} of its memory"
        yield Row(work, cost(ours), "SWI-Prolog", cost(theirs), outcome)
