"""Starting up, beside importing the parser library alone."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from measuring import BAYESLOG, Row, bayeslog, duration, side_by_side

_FAMILY = """
parent(tom, bob).
parent(bob, ann).
grandparent(X, Z) :- parent(X, Y), parent(Y, Z).
"""


def startup(folder: Path) -> Iterator[Row]:
    import_lark = [sys.executable, "-c", "import lark"]
    program = folder / "family.pl"
    program.write_text(_FAMILY)
    commands = {
        "`bayeslog -g true`": bayeslog("true"),
        "the lab's bundled data and one query": bayeslog("bayes([emp=yes], _)", Path("loandata")),
        "a small program and one query": bayeslog("grandparent(tom, _)", program),
    }
    lark, *others = (
        run.seconds for run in side_by_side(import_lark, *commands.values(), rounds=15)
    )
    prompt = min(_first_prompt(folder) for _ in range(7))
    for work, seconds in zip((*commands, "the first prompt"), (*others, prompt), strict=True):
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
