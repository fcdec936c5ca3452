"""General Prolog: programs whose `bench/0` fails unless it gets the right answer."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from measuring import (
    HERE,
    SWIPL,
    Row,
    bayeslog,
    duration,
    geometric_mean,
    run,
    side_by_side,
    skipped,
    swipl,
)

CLASSIC = ("nrev", "tak", "queens", "zebra", "count", "counter", "deep")
COURSEWORK = (
    *("derivative", "parser", "sorting", "sieve", "meta"),
    *("search", "decision_tree", "neighbours", "assoc", "text"),
)
STATEFUL = ("expert", "tally")
TABLING = ("tab_edit", "tab_paths")
CONSTRAINTS = ("knapsack", "magic", "money", "queens", "schedule", "sudoku")
CLAUSAL = os.environ.get("CLAUSAL") or shutil.which("clausal")

_SECONDS_OF_WORK = 1.0
_PATIENCE = 60

Command = Callable[[str, Path], Sequence[object]]


def classic(folder: Path) -> Iterator[Row]:
    ours = {}
    yield from _against_swipl("the seven", _own(CLASSIC, folder), ours)
    if not CLAUSAL:
        yield skipped("the seven", "clausal")
        return
    speedups = []
    for name, file in zip(CLASSIC, _own(CLASSIC, folder), strict=True):
        try:
            (theirs,), bound = _seconds_per_call(file, _clausal, rounds=1), ""
        except TimeoutError as stopped:
            theirs, bound = stopped.args[0], "over "
        speedups.append(theirs / ours[name])
        outcome = f"{bound}{speedups[-1]:.0f}× faster"
        yield Row(name, duration(ours[name]), "clausal", bound + duration(theirs), outcome)
    mean = geometric_mean(speedups)
    yield Row("**the seven**", "", "clausal", "", f"**geometric mean {mean:.0f}× faster**")


def coursework(folder: Path) -> Iterator[Row]:
    yield from _against_swipl("the ten", _own(COURSEWORK, folder), {})


def stateful(folder: Path) -> Iterator[Row]:
    yield from _against_swipl("coroutines, assert and nb_setarg", _own(STATEFUL, folder), {})


def tabling(folder: Path) -> Iterator[Row]:
    yield from _against_swipl("tabling", _own(TABLING, folder), {})


def constraints(folder: Path) -> Iterator[Row]:
    names = [f"clp_{name}" for name in CONSTRAINTS]
    yield from _against_swipl("the six with constraints", _own(names, folder), {})


def outside(programs: Path, folder: Path) -> Iterator[Row]:
    """Each file in `programs` defines top/0, as those of SWI-Prolog's bench repository do."""
    files = [_with_loop(file, folder, "top") for file in sorted(programs.glob("*.pl"))]
    yield from _against_swipl(f"the {len(files)} in {programs.name}", files, {})


def _own(names: Iterable[str], folder: Path) -> list[Path]:
    return [_with_loop(HERE / "programs" / f"{name}.pl", folder, "bench") for name in names]


def _against_swipl(title: str, files: list[Path], ours: dict[str, float]) -> Iterator[Row]:
    ratios = []
    for file in files:
        name, peers = file.stem, [swipl] if SWIPL else []
        ours[name], *theirs = _seconds_per_call(file, bayeslog, *peers)
        for seconds in theirs:
            ratios.append(ours[name] / seconds)
            outcome = _compared(ratios[-1])
            yield Row(name, duration(ours[name]), "SWI-Prolog", duration(seconds), outcome)
    if ratios:
        outcome = f"**geometric mean {_compared(geometric_mean(ratios))}**"
        yield Row(f"**{title}**", "", "SWI-Prolog", "", outcome)
    else:
        yield skipped(title, "SWI-Prolog")


def _compared(ratio: float) -> str:
    return f"{ratio:.1f}× its time" if ratio >= 1 else f"{1 / ratio:.1f}× faster"


def _clausal(goal: str, file: Path) -> Sequence[object]:
    return [CLAUSAL, file, "--once", "-g", goal]


def _with_loop(program: Path, folder: Path, goal: str) -> Path:
    file = folder / program.name
    loop = f"\ncalls(N) :- \\+ (between(1, N, _), \\+ {goal}), write(right), nl.\n"
    file.write_text(program.read_text() + loop)
    return file


def _seconds_per_call(file: Path, *systems: Command, rounds: int = 3) -> list[float]:
    """The time for about a second's worth of calls, per call, in a steady state.

    It is the difference between two processes, which both make some calls to warm up.
    """
    counts = [_calls_to_make(file, system) for system in systems]
    commands = [
        system(f"calls({calls})", file)
        for system, count in zip(systems, counts, strict=True)
        for calls in (count + _warming(count), _warming(count))
    ]
    runs = side_by_side(*commands, rounds=rounds)
    if not all(each.output.startswith("right") for each in runs):
        raise AssertionError(f"{file.stem} gave a wrong answer")
    timed = zip(runs[::2], runs[1::2], counts, strict=True)
    return [(busy.seconds - idle.seconds) / count for busy, idle, count in timed]


def _warming(calls: int) -> int:
    return (calls + 3) // 4


def _calls_to_make(file: Path, system: Command) -> int:
    idle, calls = run(system("calls(1)", file), _PATIENCE).seconds, 1
    while (spent := run(system(f"calls({calls + 1})", file), _PATIENCE).seconds - idle) < 0.25:
        calls *= 5
    return max(1, round(calls * _SECONDS_OF_WORK / spent))
