"""Runs pieces of work in processes of their own, several at once, and outlives any of them."""

import gc
import multiprocessing
import shutil
import signal
import sys
import tempfile
from collections import deque
from collections.abc import Callable, Collection, Generator, Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import wait
from pathlib import Path
from time import monotonic
from typing import Any, Final, Literal, NamedTuple, TypeAlias

# Given an empty folder and the steps to leave out, it yields one result for each step.
# The first step prepares for the others.
Work: TypeAlias = Callable[[Path, Collection[int]], Iterator[Any]]

# Forking saves starting Python again, but only Linux does it safely.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
MOST_MEMORY = 2 << 30
MOST_DISK = 200 << 20
# A step stops itself at its time limit. One that cannot is killed this much later.
GRACE_SECONDS = 5.0

_SECONDS_BETWEEN_CHECKS: Final = 0.2


class Lost(NamedTuple):
    """Stands for the result of a step that took its process with it."""

    cause: Literal["timeout", "memory", "disk", "crash"]
    message: str


def run_apart(
    works: Sequence[Work], seconds: float, jobs: int
) -> Generator[tuple[int, list[Any]], None, None]:
    """Each work's index and results, as it ends. `seconds` is the time limit of one step.

    After a lost step the work starts again without it, unless it was the first.
    """
    waiting = deque(_Job(index, work, seconds) for index, work in enumerate(works))
    running: list[_Job] = []
    try:
        while waiting or running:
            while waiting and len(running) < jobs:
                running.append(waiting.popleft())
                running[-1].start()
            ready = wait([job.pipe for job in running], _SECONDS_BETWEEN_CHECKS)
            for job in [job for job in running if not job.goes_on(job.pipe in ready)]:
                running.remove(job)
                job.stop()
                if job.is_done:
                    yield job.index, job.results
                else:
                    waiting.appendleft(job)
    finally:
        for job in running:
            job.stop()


class _Job:
    def __init__(self, index: int, work: Work, seconds: float) -> None:
        self.index = index
        self.results: list[Any] = []
        self.is_done = False
        self._work = work
        self._seconds = seconds
        self._skipped: set[int] = set()
        self._process: Any = None

    def start(self) -> None:
        context: Any = multiprocessing.get_context(START_METHOD)
        self._folder = Path(tempfile.mkdtemp(prefix="bayeslog-")).resolve()
        self.pipe, sender = context.Pipe(duplex=False)
        with sender:
            arguments = (self._work, self._folder, self._skipped, sender)
            process = context.Process(target=_serve, args=arguments, daemon=True)
            process.start()
        self._process, self._step = process, 0
        self._step_began = self._checked_at = monotonic()

    def goes_on(self, has_news: bool) -> bool:
        """Take in what the process has sent. False once it has nothing more to give."""
        if not has_news:
            if (result := self._excess()) is None:
                return True
        else:
            try:
                result = self.pipe.recv()
            except (EOFError, OSError):
                result = Lost("crash", "its process ended without warning")
        if result is StopIteration:
            self.is_done = True
            return False
        if self._step == len(self.results):
            self.results.append(result)
        if isinstance(result, Lost) or (self._step and self._elapsed() > self._seconds):
            self._skipped.add(self._step)
        self.is_done = 0 in self._skipped
        self._step, self._step_began = self._step + 1, monotonic()
        return not isinstance(result, Lost)

    def stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.join()
            self._process.close()
            self._process = None
            self.pipe.close()
            with suppress(RecursionError):
                shutil.rmtree(self._folder, ignore_errors=True)

    def _elapsed(self) -> float:
        return monotonic() - self._step_began

    def _excess(self) -> Lost | None:
        if monotonic() < self._checked_at + _SECONDS_BETWEEN_CHECKS:
            return None
        self._checked_at = monotonic()
        if self._elapsed() > self._seconds + GRACE_SECONDS:
            return Lost("timeout", "the time limit ran out")
        import psutil  # Most programs have ended before they are first measured.

        # The process may end, or remove a file, while it is being measured.
        with suppress(psutil.Error, OSError, RecursionError):
            if psutil.Process(self._process.pid).memory_info().rss > MOST_MEMORY:
                return Lost("memory", f"it used more than {MOST_MEMORY >> 20:,} MB of memory")
            if sum(path.stat().st_size for path in self._folder.rglob("*")) > MOST_DISK:
                return Lost("disk", f"it wrote more than {MOST_DISK >> 20:,} MB of files")
        return None


def _serve(work: Work, folder: Path, skipped: Collection[int], pipe: Any) -> None:
    gc.freeze()  # The collector would copy every page of the parent's that it looked at.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which ends this one.
    try:
        for result in work(folder, skipped):
            pipe.send(result)
        pipe.send(StopIteration)
    except BaseException as failure:
        with suppress(OSError):
            pipe.send(Lost("crash", f"bayeslog failed: {failure!r:.200}"))
