"""Runs a command as a whole process, and measures its CPU time and peak memory."""

import math
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
BAYESLOG = [sys.executable, "-m", "bayeslog"]
SWIPL = shutil.which("swipl")

# Installed programs have their bytecode cached and their output buffered.
_ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if name not in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED")
}


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


class Row(NamedTuple):
    """One line of the table. Every cell is text."""

    work: str
    ours: str
    peer: str
    theirs: str
    outcome: str


def run(command: Sequence[object], timeout: float = 600, statuses: Sequence[int] = (0,)) -> Run:
    """Raises TimeoutError after that many seconds, and an error on any other exit status."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        words = [str(word) for word in command]
        process = subprocess.Popen(
            words, stdin=subprocess.DEVNULL, stdout=output, stderr=errors, env=_ENVIRONMENT
        )
        timer = threading.Timer(timeout, process.kill)
        timer.start()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if not timer.is_alive():
            raise TimeoutError(usage.ru_utime + usage.ru_stime)
        timer.cancel()
        output.seek(0)
        errors.seek(0)
        if process.returncode not in statuses:
            raise RuntimeError(f"{' '.join(words)} failed: {errors.read()[-500:]}")
        megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        return Run(usage.ru_utime + usage.ru_stime, megabytes, output.read())


def side_by_side(*commands: Sequence[object], rounds: int = 3) -> list[Run]:
    """Each command's quickest run. They take turns, so that a busy moment hits all alike."""
    turns = [[run(command) for command in commands] for _ in range(rounds)]
    return [min(runs) for runs in zip(*turns, strict=True)]


def bayeslog(goal: str, *files: Path) -> list[object]:
    return [*BAYESLOG, *files, "-g", goal]


def swipl(goal: str, *files: Path) -> list[object]:
    return [SWIPL, "-g", goal, "-t", "halt", *files]


def require_same(work: str, ours: object, theirs: object) -> None:
    if ours != theirs:
        raise AssertionError(f"{work}: the answers differ: {ours!r:.200} and {theirs!r:.200}")


def skipped(work: str, peer: str) -> Row:
    return Row(work, "", peer, "", "skipped: not installed")


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def cost(measured: Run) -> str:
    return f"{duration(measured.seconds)}, {measured.megabytes:.0f} MB"


def geometric_mean(ratios: Iterable[float]) -> float:
    logs = [math.log(ratio) for ratio in ratios]
    return math.exp(sum(logs) / len(logs))
