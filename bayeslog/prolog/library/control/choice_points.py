"""Choice points: cutting to one from outside its clause, and checking that a goal leaves none."""

from bayeslog.prolog.database.bodies import unqualified
from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import Integer
from bayeslog.prolog.machine.interpreter import call
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.terms.errors import Thrown, error, existence_error
from bayeslog.prolog.terms.types import Term


@builtin("prolog_current_choice(-Choice) is det")
def current_choice(m: Machine, choice: Term, *, then: Step) -> Step | None:
    """Choice stands for the newest choice point, to give to prolog_cut_to/1.

    ?- prolog_current_choice(_Choice), integer(_Choice).
    Yes
    """
    return then if m.unify(choice, len(m.choices)) else None


@builtin("prolog_cut_to(+Choice) is det")
def cut_to(m: Machine, choice: Integer, *, then: Step) -> Step:
    """Commits to every choice made since prolog_current_choice/1 gave Choice.

    ?- findall(X, (prolog_current_choice(_C), member(X, [a, b]), call(prolog_cut_to(_C))), Xs).
    Xs = [a]
    """
    if not 0 < choice <= len(m.choices):
        raise existence_error("choice", choice)
    m.cut(choice)
    return then


@builtin("$(:Goal) is det")
def deterministically(m: Machine, goal: Term, *, then: Step) -> Step:
    """Runs Goal, and raises an error unless it succeeds and leaves no choice point.

    ?- catch($(member(_, [a, b])), error(determinism_error(_, _, Found, _), _), true).
    Found = nondet
    """
    m.push(_has_failed, goal)
    return call(m, goal, (_has_exited, len(m.choices), goal, then))


def _has_failed(choice: Step, m: Machine) -> None:
    _, _, goal = choice
    raise _not_deterministic(goal, "fail")


def _has_exited(step: Step, m: Machine) -> Step:
    _, height, goal, then = step
    if len(m.choices) > height:
        raise _not_deterministic(goal, "nondet")
    m.cut(height - 1)
    return then  # type: ignore[no-any-return]


def _not_deterministic(goal: Term, found: str) -> Thrown:
    return error(("determinism_error", unqualified(goal), "det", found, "goal"))
