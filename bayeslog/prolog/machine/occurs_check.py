"""What the flag `occurs_check` adds to a program, so that no term comes to contain itself.

Only a variable that a head repeats can close a cycle, or a built-in that unifies terms of its
caller's. So those are looked at just afterwards, and unification itself stays as quick as ever.
"""

from collections import Counter
from typing import Final

from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.database.predicate import Predicate
from bayeslog.prolog.machine.machine import Machine, Step, StepFunction
from bayeslog.prolog.terms.errors import error
from bayeslog.prolog.terms.traverse import copy, is_cyclic, subterms
from bayeslog.prolog.terms.types import Compound, Term, Var

# The built-ins that can close a cycle, with the positions of the arguments that would show it.
_UNIFYING: Final = {
    **dict.fromkeys([("=", 2), ("=..", 2), ("retract", 1)], (1,)),
    **dict.fromkeys([("copy_term", 2), ("b_getval", 2), ("recorded", 2)], (2,)),
    **dict.fromkeys([("arg", 3), ("nth0", 3), ("nth1", 3), ("get_assoc", 3)], (3,)),
    ("clause", 2): (1, 2),
}


def is_allowed(m: Machine, term: Term) -> bool:
    """False for a cyclic term, or an error if the flag says so."""
    if not is_cyclic(term):
        return True
    if m.engine.flags["occurs_check"] != "error":
        return False
    # Take back bindings until the cycle opens. The exception would undo them anyway.
    for var in reversed(m.trail):
        if type(var) is Var:
            value, var.ref = var.ref, None
            if not is_cyclic(term):
                raise error(copy(("occurs_check", var, value)))
    return False


def checked_body(clause: Clause) -> Term:
    counts = Counter(part for part in subterms(clause.head) if type(part) is Var)
    repeated = [var for var, count in counts.items() if count > 1]
    return (",", _check(repeated), clause.body) if repeated else clause.body


def check_after(predicate: Predicate, goal: Compound) -> Compound | None:
    """The goal that must follow a built-in which is compiled in line, if any."""
    positions = _UNIFYING.get(predicate.key)
    return _check([goal[position] for position in positions]) if positions else None


def checked_entry(predicate: Predicate, entry: StepFunction) -> StepFunction:
    """The entry of a built-in, with any check that it needs."""
    if (positions := _UNIFYING.get(predicate.key)) is None:
        return entry

    def enter(step: Step, m: Machine) -> Step:
        terms = ("", *(step[position] for position in positions))
        return (entry, *step[1:-1], (_go_on_if_allowed, terms, step[-1]))

    return enter


def _check(terms: list[Term]) -> Compound:
    return (":", "system", ("$occurs_check", ("", *terms)))


def _go_on_if_allowed(step: Step, m: Machine) -> Step | None:
    _, terms, then = step
    return then if is_allowed(m, terms) else None
