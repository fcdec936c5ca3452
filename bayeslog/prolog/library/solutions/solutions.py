"""Collecting all the solutions of a goal."""

from collections.abc import Callable

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.lists.sorting import sorted_terms
from bayeslog.prolog.machine.attributes import Table
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.machine.queries import for_all_solutions
from bayeslog.prolog.machine.wrappers import try_each
from bayeslog.prolog.terms.errors import cyclic_term_error
from bayeslog.prolog.terms.order import Key, variant_key
from bayeslog.prolog.terms.traverse import LONG_WALK, copy, is_cyclic, variables
from bayeslog.prolog.terms.types import NIL, Compound, Term, deref, is_compound, make_list


@builtin("findall(?Template, :Goal, -List) is det", iso=True)
@builtin("findall(?Template, :Goal, -List, ?Tail) is det")
def findall(
    m: Machine, template: Term, goal: Term, result: Term, tail: Term = NIL, *, then: Step
) -> Step:
    """List has a copy of Template for each solution of Goal, in order, and then Tail.

    ?- findall(X-Y, (member(X, [1, 2]), Y is X * X), Squares).
    Squares = [1-1, 2-4]
    """
    return with_copies(
        m, template, goal, lambda found: then if m.unify(result, make_list(found, tail)) else None
    )


@builtin("bagof(?Template, :Goal, -List) is nondet", iso=True)
def bagof(m: Machine, template: Term, goal: Term, result: Term, *, then: Step) -> Step:
    """As findall/3, but gives one List for each value of Goal's other variables, and fails if
    there is no solution. Write `Var^Goal` for a variable that should not split the solutions.

    ?- bagof(Name, member(Name-Age, [ann-30, bob-25, cy-30]), Names), Age > 25.
    Age = 30
    Names = [ann, cy]
    """
    return _each_group(m, template, goal, lambda items: m.unify(result, make_list(items)), then)


@builtin("setof(?Template, :Goal, -Set) is nondet", iso=True)
def setof(m: Machine, template: Term, goal: Term, result: Term, *, then: Step) -> Step:
    """As bagof/3, with each list sorted and without duplicates.

    ?- setof(Age, Name^member(Name-Age, [ann-30, bob-25, cy-30]), Ages).
    Ages = [25, 30]
    """

    def accept(items: list[Term]) -> bool:
        return m.unify(result, make_list(sorted_terms(items, unique=True)))

    return _each_group(m, template, goal, accept, then)


def with_copies(
    m: Machine, template: Term, goal: Term, finish: Callable[[list[Term]], Step | None]
) -> Step:
    """The step that copies `template` at each solution, and gives the copies to `finish`."""
    found: list[Term] = []
    held: Table = {}
    attributes = m.attributes

    def collect() -> None:
        found.append(attributes.copy_term(template, held) if attributes else copy(template))

    def hand_over() -> Step | None:
        attributes.attach(held, m.trail)
        return finish(found)

    return for_all_solutions(m, goal, collect, hand_over)


def _each_group(
    m: Machine, template: Term, goal: Term, accept: Callable[[list[Term]], bool], then: Step
) -> Step:
    """The step that offers `accept` the solutions for each value of the goal's free variables."""
    hidden, goal = without_prefixes(goal)
    bound = set(variables(("", template, *hidden)))
    witness = ("", *(var for var in variables(goal) if var not in bound))
    if len(witness) == 1:
        return with_copies(
            m, template, goal, lambda found: then if found and accept(found) else None
        )

    def accept_group(group: list[Compound]) -> bool:
        for its_witness, _ in group:
            m.unify(its_witness, witness)
        return accept([deref(item) for _, item in group])

    def finish(found: list[Term]) -> Step | None:
        groups: dict[Key, list[Compound]] = {}
        for _, its_witness, item in found:
            groups.setdefault(variant_key(its_witness), []).append((its_witness, item))
        return try_each(m, map(groups.__getitem__, sorted(groups)), accept_group, then)

    return with_copies(m, ("", witness, template), goal, finish)


def without_prefixes(goal: Term) -> tuple[list[Term], Term]:
    """The terms before each `^`, and the goal without them but with its innermost module."""
    hidden: list[Term] = []
    module = None
    prefixes = 0
    while is_compound(goal, "^", 2) or is_compound(goal, ":", 2):
        if goal[0] == "^":
            hidden.append(goal[1])
        else:
            module = goal[1]
        goal = deref(goal[2])
        prefixes += 1
        if prefixes == LONG_WALK and is_cyclic(goal):
            raise cyclic_term_error()
    return hidden, goal if module is None else (":", module, goal)
