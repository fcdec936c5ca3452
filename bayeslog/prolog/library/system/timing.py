"""Clocks, and how much time and memory have been used."""

import os
import time
from collections.abc import Callable

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import Atom, Numeric
from bayeslog.prolog.library.control.meter import Meter
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.interpreter import call
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.terms.errors import domain_error
from bayeslog.prolog.terms.types import Term, make_list

_LONGEST_NAP = 0.02


def _last_readings(engine: Engine) -> dict[str, int]:
    return {}


def _process_start() -> float:
    import psutil

    return psutil.Process().create_time()


def _memory_used() -> int:
    import psutil

    return int(psutil.Process().memory_info().rss)


def _used_and_free() -> Term:
    return make_list([_memory_used(), 0])


# These give `[Total, SinceLastAsked]`.
_STOPWATCHES: dict[str, Callable[[], float]] = {
    "runtime": lambda: 1000 * time.process_time(),
    "system_time": lambda: 1000 * os.times().system,
    "walltime": lambda: 1000 * (time.time() - _process_start()),
    "real_time": time.time,
}
_GAUGES: dict[str, Callable[[], Term]] = {
    "cputime": time.process_time,
    "process_cputime": time.process_time,
    "epoch": _process_start,
    "process_epoch": _process_start,
    # Terms, clauses and stacks all share one heap here.
    **dict.fromkeys(("memory", "core", "program", "global_stack", "local_stack"), _used_and_free),
    **dict.fromkeys(("stack", "global", "local", "trail", "heapused"), _memory_used),
    **dict.fromkeys(("globalused", "localused", "trailused"), _memory_used),
}


@builtin("statistics(+Key, -Value) is det")
def statistic(m: Machine, key: Atom, value: Term, *, then: Step) -> Step | None:
    """`cputime` gives seconds. `runtime` (processor) and `walltime` give `[Total, SinceLastCall]`
    in milliseconds, and `memory` gives `[Bytes, 0]`. `inferences` gives the calls made
    since it was first asked for; from then on they are counted, which slows the session.

    ?- statistics(cputime, _Seconds), _Seconds > 0.
    Yes
    """
    if key in _STOPWATCHES:
        readings = m.engine.part(_last_readings)
        before, readings[key] = readings.get(key, 0), int(_STOPWATCHES[key]())
        return then if m.unify(value, make_list([readings[key], readings[key] - before])) else None
    if key == "inferences":
        meter = m.engine.part(Meter)
        meter.keep_counting()
        return then if m.unify(value, meter.inferences) else None
    if key not in _GAUGES:
        raise domain_error("statistics_key", key, f"try {', '.join([*_STOPWATCHES, *_GAUGES])}")
    return then if m.unify(value, _GAUGES[key]()) else None


@builtin("statistics is det")
def statistics(m: Machine) -> None:
    """Reports the processor time and the memory used so far.

    ?- statistics.
    Yes
    """
    m.engine.note(f"{time.process_time():.3f} CPU seconds, {_memory_used() / 1e6:.0f} MB of memory")


@builtin("time(:Goal) is nondet")
def timed(m: Machine, goal: Term, *, then: Step) -> Step:
    """Runs Goal, and reports how long it took to succeed or fail.

    ?- time(numlist(1, 1000, _)).
    Yes
    """
    started = time.process_time(), time.perf_counter()
    m.push(_report_failure, started)
    return call(m, goal, (_report_success, started, len(m.choices), then))


def _report_success(step: Step, m: Machine) -> Step:
    _, started, height, then = step
    _report(m, *started)
    if len(m.choices) == height:
        m.choices.pop()
    return then  # type: ignore[no-any-return]


def _report_failure(choice: Step, m: Machine) -> None:
    _report(m, *choice[2])


def _report(m: Machine, cpu: float, wall: float) -> None:
    m.engine.note(
        f"{time.process_time() - cpu:.3f} CPU in {time.perf_counter() - wall:.3f} seconds"
    )


@builtin("get_time(-Seconds) is det")
def get_time(m: Machine, seconds: Term) -> bool:
    """Seconds is the time since the start of 1970, as a float.

    ?- get_time(_Now), float(_Now).
    Yes
    """
    return m.unify(seconds, time.time())


@builtin("sleep(+Seconds) is det")
def sleep(m: Machine, seconds: Numeric) -> None:
    """Waits this long.

    ?- sleep(0.01).
    Yes
    """
    start = time.monotonic()
    while (slept := time.monotonic() - start) < seconds:
        time.sleep(min(seconds, slept + _LONGEST_NAP) - slept)
        m.engine.limits.check()


@builtin("garbage_collect is det")
@builtin("garbage_collect_atoms is det")
@builtin("trim_stacks is det")
def garbage_collect(m: Machine) -> None:
    """Does nothing, as memory is freed as soon as it is no longer in use.

    ?- garbage_collect.
    Yes
    """
