"""Direct functions that run the steps of a built-in, or of facts in the store."""

from collections.abc import Callable, Iterator
from typing import Any

from bayeslog.prolog.compiler.direct.callees import Driven
from bayeslog.prolog.compiler.direct.uses import NeedsChoice, Shortcut, Wanted
from bayeslog.prolog.machine.housekeeping import GiveUp
from bayeslog.prolog.machine.machine import SOLVED, Machine, Step
from bayeslog.prolog.machine.resolution import by_clause
from bayeslog.prolog.terms.types import Term, deref, fresh


def driver(callee: Driven, shortcut: Shortcut) -> Callable[..., Any]:
    predicate = callee.owner
    # A compiled entry might run the body of a rule, which could not be taken back.
    entry = None if predicate.builtin else by_clause(predicate)

    def one(m: Machine, *args: Term) -> tuple[()] | None:
        is_solved, choice = _advance((entry or predicate.entry, *args, SOLVED), m)
        if choice and shortcut.wanted is Wanted.ONLY:
            raise NeedsChoice(shortcut.use)
        return () if is_solved else None

    def each(m: Machine, *args: Term) -> Iterator[tuple[()]]:
        trail, step = m.trail, (entry or predicate.entry, *args, SOLVED)
        for _ in m.laps:
            is_solved, choice = _advance(step, m)
            if is_solved:
                yield ()
            if not choice:
                return
            step, mark = choice, choice[1]
            while len(trail) > mark:
                trail.pop().ref = None
        raise GiveUp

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
    return each if shortcut.wanted is Wanted.ALL else one


def _advance(step: Step, m: Machine) -> tuple[bool, Step | None]:
    """Whether a step leads straight to a solution, and the choice point that it then leaves."""
    choices = m.choices
    height = len(choices)
    try:
        following = step[0](step, m)
        if len(choices) == height and (following is SOLVED or following is None):
            return following is SOLVED, None
        if len(choices) == height + 1 and following is SOLVED:
            return True, choices.pop()
        raise GiveUp
    except BaseException:
        del choices[height:]
        raise
