"""Direct functions that run the steps of a built-in."""

from collections.abc import Callable, Iterator
from typing import Any

from bayeslog.prolog.compiler.direct.callees import Driven
from bayeslog.prolog.compiler.direct.stored_facts import search_for
from bayeslog.prolog.compiler.direct.uses import NeedsChoice, Shortcut, Wanted
from bayeslog.prolog.machine.housekeeping import GiveUp
from bayeslog.prolog.machine.machine import SOLVED, Machine, Step
from bayeslog.prolog.machine.wrappers import single_call_of
from bayeslog.prolog.terms.types import Term, deref, fresh


def driver(callee: Driven, shortcut: Shortcut) -> Callable[..., Any]:
    predicate = callee.owner
    if not predicate.builtin:
        return search_for(predicate, shortcut)

    def settle(m: Machine, step: Step | None, height: int) -> tuple[()]:
        """For a call that has left a choice point, or has more steps to run."""
        is_solved = step is SOLVED and len(m.choices) == height + 1
        del m.choices[height:]
        if not is_solved:
            raise GiveUp
        if shortcut.wanted is Wanted.ONLY:
            raise NeedsChoice(shortcut.use)
        return ()

    def each(m: Machine, *args: Term) -> Iterator[tuple[()]]:
        trail, choices = m.trail, m.choices
        step: Step = (predicate.entry, *args, SOLVED)
        for _ in m.laps:
            height = len(choices)
            try:
                following = step[0](step, m)
            except RecursionError:
                del choices[height:]
                raise
            if following is not SOLVED or len(choices) != height + 1:
                break
            step = choices.pop()
            yield ()
            mark = step[1]
            while len(trail) > mark:
                trail.pop().ref = None
        else:
            raise GiveUp
        if len(choices) > height or (following is not SOLVED and following is not None):
            del choices[height:]
            raise GiveUp
        if following:
            yield ()

    def count(m: Machine, low: Term, high: Term) -> Iterator[Term]:
        trail, mark = m.trail, len(m.trail)
        if type(low := deref(low)) is int and type(high := deref(high)) is int:
            for number, _ in zip(range(low, high + 1), m.laps, strict=False):
                yield number
                while len(trail) > mark:
                    trail.pop().ref = None
        else:
            var = fresh()
            yield from (var for _ in each(m, low, high, var))

    if shortcut.results:
        return count
    return each if shortcut.wanted is Wanted.ALL else single_call_of(predicate.builtin, settle)
