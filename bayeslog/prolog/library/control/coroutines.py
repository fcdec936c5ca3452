"""Goals that wait until their variables are bound."""

from bayeslog.prolog.database.bodies import conjunction_of
from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.machine.interpreter import call
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.machine.watching import suspend, waiting_goals
from bayeslog.prolog.terms.errors import domain_error, instantiation_error
from bayeslog.prolog.terms.traverse import variables
from bayeslog.prolog.terms.types import Term, Var, deref
from bayeslog.prolog.terms.unify import Trail, undo, unify


@builtin("dif(?X, ?Y) is semidet")
def dif(m: Machine, left: Term, right: Term) -> bool:
    """True as long as X and Y differ, however they are bound later.

    ?- dif(X, a), member(X, [a, b]).
    X = b
    """
    deciding = _deciding_variables(left, right)
    if deciding:
        # The terms cannot become equal until the first binding is made, from either of its ends.
        _wait(m, ("dif", left, right), deciding[:2])
    return deciding != []


@builtin("freeze(?Var, :Goal) is nondet")
def freeze(m: Machine, var: Term, goal: Term, *, then: Step) -> Step:
    """Runs Goal as soon as Var has a value.

    ?- freeze(X, Y is X + 1), X = 2.
    X = 2
    Y = 3
    """
    if type(var) is not Var:
        return call(m, goal, then)
    _wait(m, ("freeze", var, goal), [var])
    return then


@builtin("when(+Condition, :Goal) is nondet")
def when(m: Machine, condition: Term, goal: Term, *, then: Step) -> Step:
    """Runs Goal as soon as Condition holds: nonvar/1, ground/1 or ?=/2, joined by `,` and `;`.

    ?- when(ground(X+Y), Z is X+Y), X = 1, Y = 2.
    X = 1
    Y = 2
    Z = 3
    """
    if not (awaited := _awaited(condition)):
        return call(m, goal, then)
    _wait(m, ("when", condition, goal), awaited)
    return then


@builtin("frozen(?Term, -Goal) is det")
def frozen(m: Machine, term: Term, goal: Term) -> bool:
    """Goal is the conjunction of the goals that wait on the variables of Term, or `true`.

    ?- frozen(_, Goal).
    Goal = true
    """
    return m.unify(goal, conjunction_of(waiting_goals(m, variables(term))))


def _wait(m: Machine, goal: Term, awaited: list[Var]) -> None:
    m.engine.enable("coroutines")
    suspend(m, goal, awaited)


def _deciding_variables(left: Term, right: Term) -> list[Var] | None:
    """The variables that unifying the terms would bind or share. None if they do not unify."""
    trail: Trail = []
    try:
        if not unify(left, right, trail):
            return None
        return [each for var in trail for each in (var, var.ref) if type(each) is Var]
    finally:
        undo(trail, 0)


def _awaited(condition: Term) -> list[Var]:
    match deref(condition):
        case ("nonvar", term):
            return [deref(term)] if type(deref(term)) is Var else []
        case ("ground", term):
            return variables(term)[:1]
        case ("?=", left, right):
            return _deciding_variables(left, right) or []
        case (",", left, right):
            return _awaited(left) or _awaited(right)
        case (";", left, right):
            one, other = _awaited(left), _awaited(right)
            return one + other if one and other else []
        case Var():
            raise instantiation_error()
    raise domain_error("when_condition", condition)
