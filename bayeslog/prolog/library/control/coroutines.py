"""Goals that wait until their variables are bound."""

from typing import Final

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.control.suspensions import Suspension
from bayeslog.prolog.machine.interpreter import call
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.terms.errors import domain_error, instantiation_error
from bayeslog.prolog.terms.traverse import variables
from bayeslog.prolog.terms.types import CONS, NIL, Term, Var, deref, is_compound
from bayeslog.prolog.terms.unify import unifier

_ALL_GROUND: Final = "$all_ground"


@builtin("freeze(?Var, :Goal) is nondet")
def freeze(m: Machine, var: Term, goal: Term, *, then: Step) -> Step:
    """Runs Goal as soon as Var has a value.

    ?- freeze(X, Y is X + 1), X = 2.
    X = 2
    Y = 3
    """
    if type(var) is not Var:
        return call(m, goal, then)
    _Freeze((var, goal)).wait(m, [var])
    return then


@builtin("when(+Condition, :Goal) is nondet")
def when(m: Machine, condition: Term, goal: Term, *, then: Step) -> Step:
    """Runs Goal as soon as Condition holds: nonvar/1, ground/1 or ?=/2, joined by `,` and `;`.

    ?- when(ground(X+Y), Z is X+Y), X = 1, Y = 2.
    X = 1
    Y = 2
    Z = 3
    """
    return _run_when(m, _checked(condition, condition), goal, then)


class _Freeze(Suspension):
    __slots__ = ()
    module = "freeze"

    def resume(self, m: Machine, then: Step) -> Step:
        var, goal = self.terms
        return freeze(m, deref(var), goal, then=then)

    def goals(self, shown: set[object]) -> list[Term]:
        var, goal = self.terms
        return [("freeze", var, _qualified(goal))]


class _When(Suspension):
    __slots__ = ()
    module = "when"

    def resume(self, m: Machine, then: Step) -> Step:
        condition, goal = self.terms
        return _run_when(m, condition, goal, then)

    def goals(self, shown: set[object]) -> list[Term]:
        if self in shown:
            return []
        shown.add(self)
        condition, goal = self.terms
        return [("when", _as_written(condition), _qualified(goal))]


def _run_when(m: Machine, condition: Term, goal: Term, then: Step) -> Step:
    remaining, awaited = _remaining(condition)
    if not awaited:
        return call(m, goal, then)
    _When((remaining, goal)).wait(m, awaited if len(awaited) == 1 else [*dict.fromkeys(awaited)])
    return then


def _qualified(goal: Term) -> Term:
    return goal if is_compound(deref(goal), ":", 2) else (":", "user", goal)


def _checked(condition: Term, whole: Term) -> Term:
    """The condition, with a list of what is left to look at beside each term of ground/1."""
    match condition := deref(condition):
        case ("ground", term):
            return (_ALL_GROUND, term, (CONS, term, NIL))
        case ("nonvar", _) | ("?=", _, _):
            return condition
        case ("," | ";" as connective, left, right):
            return (connective, _checked(left, whole), _checked(right, whole))
        case Var():
            raise instantiation_error()
    raise domain_error("when_condition", whole)


def _as_written(condition: Term) -> Term:
    if condition[0] in (",", ";"):
        return (condition[0], *map(_as_written, condition[1:]))
    return ("ground", condition[1]) if condition[0] == _ALL_GROUND else condition


def _remaining(condition: Term) -> tuple[Term, list[Var]]:
    """What is left of a condition, and the variables to wait for: none, once it holds."""
    match condition:
        case ("nonvar", term):
            return condition, [deref(term)] if type(deref(term)) is Var else []
        case ("?=", left, right):
            pairs = unifier(left, right) or []
            return condition, [each for pair in pairs for each in pair if type(each) is Var]
        case (",", left, right):
            left, awaited = _remaining(left)
            return ((",", left, right), awaited) if awaited else _remaining(right)
        case (";", left, right):
            (left, some), (right, others) = _remaining(left), _remaining(right)
            return (";", left, right), some + others if some and others else []
    _, whole, unseen = condition
    while unseen != NIL:
        if type(first := deref(unseen[1])) is Var:
            return (_ALL_GROUND, whole, unseen), [first]
        unseen = unseen[2]
        if type(first) is tuple:
            for var in reversed(variables(first)):
                unseen = (CONS, var, unseen)
    return condition, []
