"""Taking some of a goal's solutions, as they come."""

from collections.abc import Callable
from itertools import count

from bayeslog.prolog.arithmetic.evaluation import evaluate
from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import Integer, to_integer
from bayeslog.prolog.machine.attributes import Table
from bayeslog.prolog.machine.interpreter import call
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.terms.errors import domain_error
from bayeslog.prolog.terms.order import Key, variant_key
from bayeslog.prolog.terms.traverse import variables
from bayeslog.prolog.terms.types import NIL, Term, Var, make_list


def _sift(m: Machine, goal: Term, accept: Callable[[int], bool], then: Step) -> Step:
    """Go on from each solution of `goal` that `accept`, given its number from 1, is true of."""
    return call(m, goal, (_offer, accept, count(1), then))


def _offer(step: Step, m: Machine) -> Step | None:
    _, accept, numbers, then = step
    return then if accept(next(numbers)) else None


@builtin("limit(+Count, :Goal) is nondet")
def limit(m: Machine, most: Term, goal: Term, *, then: Step) -> Step | None:
    """Gives the first Count solutions of Goal, and looks for no more.

    ?- findall(X, limit(3, between(1, inf, X)), Xs).
    Xs = [1, 2, 3]
    """
    last, height = evaluate("inf" if most == "infinite" else most), len(m.choices)

    def accept(number: int) -> bool:
        if number >= last:
            m.cut(height)
        return True

    return _sift(m, goal, accept, then) if last > 0 else None


@builtin("offset(+Count, :Goal) is nondet")
def offset(m: Machine, how_many: Term, goal: Term, *, then: Step) -> Step:
    """Gives the solutions of Goal after the first Count.

    ?- findall(X, offset(1, member(X, [a, b, c])), Xs).
    Xs = [b, c]
    """
    if (skipped := evaluate(how_many)) < 0:
        raise domain_error("not_less_than_zero", how_many)
    return _sift(m, goal, lambda number: number > skipped, then)


@builtin("call_nth(:Goal, ?Nth) is nondet")
def call_nth(m: Machine, goal: Term, nth: Term, *, then: Step) -> Step:
    """True if this is the Nth solution of Goal, counting from 1.

    ?- call_nth(member(X, [a, b, c]), 2).
    X = b
    """
    if type(nth) is Var:
        return _sift(m, goal, lambda number: m.unify(nth, number), then)
    if to_integer(nth) < 1:
        raise domain_error("not_less_than_one", nth)
    height = len(m.choices)

    def accept(number: int) -> bool:
        if is_wanted := bool(number == nth):
            m.cut(height)
        return is_wanted

    return _sift(m, goal, accept, then)


@builtin("distinct(:Goal) is nondet")
def distinct(m: Machine, goal: Term, *, then: Step) -> Step:
    """Gives each solution of Goal only the first time that it comes.

    ?- findall(X, distinct(member(X, [b, a, b])), Xs).
    Xs = [b, a]
    """
    return distinct_by(m, make_list(variables(goal)), goal, then=then)


@builtin("distinct(?Witness, :Goal) is nondet")
def distinct_by(m: Machine, witness: Term, goal: Term, *, then: Step) -> Step:
    """Gives the first solution of Goal for each value of Witness.

    ?- findall(K-V, distinct(K, member(K-V, [a-1, a-2, b-3])), L).
    L = [a-1, b-3]
    """
    first_seen: dict[Key, int] = {}
    return _sift(
        m, goal, lambda number: first_seen.setdefault(variant_key(witness), number) == number, then
    )


@builtin("findnsols(+Count, ?Template, :Goal, -List) is nondet")
@builtin("findnsols(+Count, ?Template, :Goal, -List, ?Tail) is nondet")
def findnsols(
    m: Machine,
    size: Integer,
    template: Term,
    goal: Term,
    found: Term,
    tail: Term = NIL,
    *,
    then: Step,
) -> Step | None:
    """Like findall/3, but stops after Count solutions. Backtracking gives the next Count.

    ?- findall(L, findnsols(2, X, member(X, [a, b, c]), L), Ls).
    Ls = [[a, b], [c]]
    """
    if size < 0:
        raise domain_error("not_less_than_zero", size)
    batch: list[Term] = []
    held: Table = {}

    def deliver() -> bool:
        items = make_list(batch, tail)
        m.attributes.attach(held, m.trail)
        batch.clear()
        held.clear()
        return m.unify(found, items)

    def accept(_: int) -> bool:
        batch.append(m.attributes.copy_term(template, held))
        if len(batch) < size:
            return False
        if len(m.choices) == height + 1:
            m.cut(height)
        return deliver()

    if size == 0:
        return then if deliver() else None
    # Goal's bindings must last from one batch to the next, unseen by the caller.
    _, template, goal = m.attributes.duplicate(("-", template, goal), m.trail)
    height = len(m.choices)
    m.push(lambda choice, m: then if deliver() else None)
    return _sift(m, goal, accept, then)
