"""Features that must see every binding: coroutines, and terms that setarg/3 can change.

Looking at each binding is slow, so the engine starts to only once a program mentions them. It then
runs `settle` after each goal and head.
"""

from typing import Final

from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.terms.types import Compound, Term, Var, fresh

_SETTLED: Final = object()
_BOX_SERIAL: Final = 0


def settled(then: Step) -> Step:
    """`then`, after the bindings made until that time have had their effects."""
    return then if then[0] is settle else (settle, then)


def settle(step: Step, m: Machine) -> Step:
    """Wake the goals that wait on newly bound variables, and box new terms."""
    then: Step = step[1]
    engine, trail = m.engine, m.trail
    position = len(trail)
    while position and (value := trail[position - 1].ref) is not _SETTLED:
        position -= 1
        var = trail[position]
        if type(value) is tuple and "setarg" in engine.features:
            var.ref = boxed(value)
        for is_woken, goal in reversed(engine.suspended.get(var, ())):
            then = (_wake, is_woken, goal, then)
    if position < len(trail):
        trail.append(fresh(_SETTLED))
    return then


def suspend(m: Machine, goal: Term, variables: list[Var]) -> None:
    """Run `goal` once, when any of the variables is bound, even to another variable."""
    suspended = m.engine.suspended
    waiting = (fresh(), goal)
    for var in variables:
        suspended.setdefault(var, []).append(waiting)

    def withdraw() -> None:
        for var in variables:
            suspended[var].pop()
            if not suspended[var]:
                del suspended[var]

    m.on_backtracking(withdraw)


def waiting_goals(m: Machine, variables: list[Var]) -> list[Term]:
    """The goals that still wait on any of these variables."""
    waiting = (each for var in variables for each in m.engine.suspended.get(var, ()))
    return list({is_woken: goal for is_woken, goal in waiting if is_woken.ref is None}.values())


def boxed(term: Term) -> Term:
    """An equal term that holds each argument in a variable of its own, which setarg/3 rebinds."""
    if type(term) is not tuple or is_boxed(term):
        return term
    root = _box(term)
    pending = [root]
    while pending:
        box = pending.pop()
        if type(box.ref) is tuple and not is_boxed(box.ref):
            boxes = [_box(arg) for arg in box.ref[1:]]
            box.ref = (box.ref[0], *boxes)
            pending += boxes
    return root.ref


def is_boxed(term: Compound) -> bool:
    return _is_box(term[1]) and _is_box(term[-1])


def _is_box(term: Term) -> bool:
    return type(term) is Var and getattr(term, "serial", None) == _BOX_SERIAL


def _box(term: Term) -> Var:
    box = fresh(term.ref if _is_box(term) else term)
    box.serial = _BOX_SERIAL
    return box


def _wake(step: Step, m: Machine) -> Step:
    _, is_woken, goal, then = step
    if is_woken.ref is not None:
        return then  # type: ignore[no-any-return]
    m.unify(is_woken, "true")
    return (m.engine.database.library["call", 1].entry, (":", "system", goal), then)
