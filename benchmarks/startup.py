"""Starting up, beside importing the parser library alone."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from measuring import BAYESLOG, Row, bayeslog, duration, side_by_side


def startup(folder: Path) -> Iterator[Row]:
    import_lark = [sys.executable, "-c", "import lark"]
    goal, lark = (each.seconds for each in side_by_side(bayeslog("true"), import_lark, rounds=15))
    prompt = min(_first_prompt(folder) for _ in range(7))
    for work, seconds in (("`bayeslog -g true`", goal), ("the first prompt", prompt)):
        outcome = f"{seconds / lark:.1f}× its time"
        yield Row(work, duration(seconds), "`import lark`", duration(lark), outcome)


def _first_prompt(folder: Path) -> float:
    """The CPU time that has been used when `?-` appears on a terminal."""
    import pexpect
    import psutil

    environment = {**os.environ, "TERM": "xterm", "HOME": str(folder)}
    with pexpect.spawn(BAYESLOG[0], BAYESLOG[1:], env=environment) as terminal:
        terminal.expect_exact("?-")
        times = psutil.Process(terminal.pid).cpu_times()
        return times.user + times.system
