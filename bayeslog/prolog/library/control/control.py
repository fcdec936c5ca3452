"""Control: calling goals, negation, exceptions and stopping."""

import itertools
from collections.abc import Iterator

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import Integer
from bayeslog.prolog.machine.interpreter import call, call_closure, call_later
from bayeslog.prolog.machine.machine import Abort, Halt, Machine, Step, cut, fail
from bayeslog.prolog.machine.queries import once
from bayeslog.prolog.terms.errors import Thrown, expected, instantiation_error
from bayeslog.prolog.terms.types import Term, Var, deref, is_callable


@builtin("true is det", iso=True)
@builtin("otherwise is det")
def true(m: Machine) -> None:
    """Always succeeds.

    ?- true.
    Yes
    """


@builtin("fail is failure", iso=True)
@builtin("false is failure", iso=True)
def false(m: Machine) -> bool:
    """Always fails.

    ?- fail.
    No
    """
    return False


@builtin("! is det", iso=True)
def commit(m: Machine) -> None:
    """The cut: commits to this clause, and to the choices made since it was entered.

    ?- member(X, [a, b]), !, X = b.
    No
    """


@builtin("','(:First, :Second) is nondet", iso=True)
def conjunction(m: Machine, first: Term, second: Term, *, then: Step) -> Step:
    """True if both goals are.

    ?- X = 1, Y is X + 1.
    X = 1
    Y = 2
    """
    return call(m, (",", first, second), then)


@builtin(";(:Either, :Or) is nondet", iso=True)
@builtin("'|'(:Either, :Or) is nondet", iso=True)
def disjunction(m: Machine, either: Term, otherwise: Term, *, then: Step) -> Step:
    """True if either goal is. `If -> Then ; Else` runs Else only if If fails.

    ?- ( 1 > 2 -> X = yes ; X = no ).
    X = no
    """
    return call(m, (";", either, otherwise), then)


@builtin("->(:If, :Then) is nondet", iso=True)
def if_then(m: Machine, condition: Term, action: Term, *, then: Step) -> Step:
    """Runs Then after the first solution of If.

    ?- member(X, [a, b]) -> Y = X.
    X = a
    Y = a
    """
    return call(m, ("->", condition, action), then)


@builtin("*->(:If, :Then) is nondet", iso=True)
def soft_if_then(m: Machine, condition: Term, action: Term, *, then: Step) -> Step:
    """Runs Then after each solution of If. `If *-> Then ; Else` runs Else only if there is none.

    ?- findall(X, ( member(X, [a, b]) *-> true ; X = none ), Xs).
    Xs = [a, b]
    """
    return call(m, ("*->", condition, action), then)


@builtin("call(:Goal) is nondet", iso=True)
def call_goal(m: Machine, goal: Term, *extra: Term, then: Step) -> Step:
    """Runs Goal with any further arguments added to it. A cut inside Goal stays inside.

    ?- call(atom_length, hello, N).
    N = 5
    """
    return call_closure(m, goal, extra, then)


for _extra in range(1, 11):
    _modes = "".join(f", ?A{number}" for number in range(1, _extra + 1))
    builtin(f"call(:Goal{_modes}) is nondet", iso=_extra < 8)(call_goal)


@builtin(":(+Module, ?Goal) is nondet", iso=True)
def qualified(m: Machine, module: Term, goal: Term, *, then: Step) -> Step:
    """Runs Goal in Module. A library, such as `lists`, has its own predicate even if you do too.

    ?- lists:append([a], [b], L).
    L = [a, b]
    """
    return call(m, goal, then, m.engine.database.module(module))


@builtin("\\+(:Goal) is semidet", iso=True)
@builtin("not(:Goal) is semidet")
def negation(m: Machine, goal: Term, *, then: Step) -> Step:
    """True if Goal has no solution.

    ?- \\+ member(c, [a, b]).
    Yes
    """
    return _if_then_else(m, goal, (fail,), then)


def _if_then_else(m: Machine, condition: Term, then: Step, otherwise: Step) -> Step:
    m.push(_go_on, otherwise)
    return call(m, condition, (cut, len(m.choices) - 1, then))


def _go_on(choice: Step, m: Machine) -> Step:
    return choice[2]  # type: ignore[no-any-return]


@builtin("once(:Goal) is semidet", iso=True)
def first_solution(m: Machine, goal: Term, *, then: Step) -> Step:
    """Runs Goal to its first solution only.

    ?- once(member(X, [a, b])).
    X = a
    """
    return call(m, goal, (cut, len(m.choices), then))


@builtin("ignore(:Goal) is det")
def ignore(m: Machine, goal: Term, *, then: Step) -> Step:
    """Runs Goal once, and succeeds even if it fails.

    ?- ignore(member(c, [a, b])).
    Yes
    """
    return _if_then_else(m, goal, then, then)


@builtin("forall(:Condition, :Action) is semidet")
def forall(m: Machine, condition: Term, action: Term, *, then: Step) -> Step:
    """True if Action succeeds for every solution of Condition.

    ?- forall(member(X, [1, 2]), X > 0).
    Yes
    """
    if not is_callable(action):
        action = ("call", action)  # so that its error comes in its turn, and names it alone
    action_fails = (";", ("->", action, "fail"), "true")
    return negation(m, (",", condition, action_fails), then=then)


@builtin("repeat is multi", iso=True)
def repeat(m: Machine) -> Iterator[tuple[()]]:
    """Succeeds again each time that it is backtracked into.

    ?- repeat, random_between(1, 6, X), X =:= 6, !.
    X = 6
    """
    return itertools.repeat(())


@builtin("catch(:Goal, ?Catcher, :Recovery) is nondet", iso=True)
def catch(m: Machine, goal: Term, catcher: Term, recovery: Term, *, then: Step) -> Step:
    """Runs Goal, or Recovery if Goal throws a term that unifies with Catcher.

    ?- catch(X is 1/0, error(E, _), true).
    E = evaluation_error(zero_divisor)
    """
    return (call_later, goal, m.catching(catcher, (call_later, recovery, then), then))


@builtin("throw(+Ball) is det", iso=True)
def throw(m: Machine, ball: Term, *, then: Step) -> Step:
    """Gives up the goals back to the nearest catch/3 that accepts a copy of Ball.

    ?- catch(throw(oops), E, true).
    E = oops
    """
    if type(ball) is Var:
        raise instantiation_error()
    return (_throw, ball)


def _throw(step: Step, m: Machine) -> None:
    # A step of its own, so that the ball is not marked as an error of throw/1.
    raise Thrown(step[1])


@builtin("setup_call_cleanup(:Setup, :Goal, :Cleanup) is nondet")
def setup_call_cleanup(m: Machine, setup: Term, goal: Term, cleanup: Term, *, then: Step) -> Step:
    """Runs Setup and Goal, and Cleanup as soon as Goal has finished, failed, thrown or been cut.

    ?- setup_call_cleanup(write(open), write(' use '), write(close)), nl.
    open use close
    """
    return first_solution(m, setup, then=(_protect, goal, cleanup, then))


@builtin("call_cleanup(:Goal, :Cleanup) is nondet")
def call_cleanup(m: Machine, goal: Term, cleanup: Term, *, then: Step) -> Step:
    """Runs Goal, and Cleanup as soon as Goal has finished, failed, thrown or been cut.

    ?- call_cleanup(write(use), write(' close')), nl.
    use close
    """
    return (_protect, goal, cleanup, then)


def _protect(step: Step, m: Machine) -> Step:
    _, goal, cleanup, then = step
    if not is_callable(deref(cleanup)):
        raise expected("callable", cleanup)
    return call(m, goal, m.protecting(lambda: once(m, cleanup), then))


@builtin("call_with_time_limit(+Seconds, :Goal) is semidet")
def call_with_time_limit(m: Machine, seconds: Term, goal: Term, *, then: Step) -> Step:
    """Runs Goal once, and throws `time_limit_exceeded` if it takes longer than Seconds.

    ?- catch(call_with_time_limit(0.01, (repeat, fail)), E, true).
    E = time_limit_exceeded
    """
    if type(seconds) is not int and type(seconds) is not float:
        raise expected("number", seconds)
    if not seconds > 0:
        raise Thrown("time_limit_exceeded")
    limits = m.engine.limits
    then = m.protecting(limits.clear_alarm, then)
    limits.set_alarm(min(seconds, 1e9))
    return first_solution(m, goal, then=then)


@builtin("halt is det", iso=True)
@builtin("halt(+Status) is det", iso=True)
def halt(m: Machine, status: Integer = 0) -> None:
    """Leaves bayeslog, with this exit status or 0.

    ?- 1 > 2 -> halt(1) ; true.
    Yes
    """
    raise Halt(status & 0xFF)


@builtin("abort is det")
def abort(m: Machine) -> None:
    """Gives up the query, and returns to the prompt.

    ?- 1 > 2 -> abort ; true.
    Yes
    """
    raise Abort
