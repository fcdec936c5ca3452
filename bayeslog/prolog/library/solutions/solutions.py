"""Collecting all the solutions of a goal."""

from collections.abc import Callable
from functools import partial
from itertools import filterfalse

from bayeslog.prolog.database.bodies import conjunction_of, has_no_prefix
from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.lists.sorting import sorted_terms
from bayeslog.prolog.machine.attributes import Table
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.machine.queries import for_all_solutions
from bayeslog.prolog.machine.wrappers import try_each
from bayeslog.prolog.terms.errors import cyclic_term_error
from bayeslog.prolog.terms.order import Key, variant_key
from bayeslog.prolog.terms.traverse import LONG_WALK, copy, is_cyclic, is_ground, variables
from bayeslog.prolog.terms.types import (
    NIL,
    Compound,
    Term,
    deref,
    fresh,
    is_compound,
    make_list,
    split_list,
)


def _by_findall(is_set: str, template: Term, goal: Term, result: Term) -> Term:
    """bagof/3 or setof/3, with its goal where the compiler can see it."""
    hidden = [template]
    while is_compound(goal, "^", 2):
        _, variable, goal = goal
        hidden.append(variable)
    if not has_no_prefix(goal):
        return None
    found, witness, bound = fresh(), fresh(), variables(("", *hidden))
    if not (others := [var for var in variables(goal) if var not in bound]):
        finish = ("sort" if is_set == "true" else "=", found, result)
        return conjunction_of([("findall", template, goal, found), ("\\==", found, NIL), finish])
    return conjunction_of(
        [
            (":", "system", ("$free_variables", ("", *others), ("", *bound), witness)),
            ("findall", ("", witness, template), goal, found),
            (":", "system", ("$each_group", found, witness, is_set, result)),
        ]
    )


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


@builtin(
    "bagof(?Template, :Goal, -List) is nondet", iso=True, expansion=partial(_by_findall, "false")
)
def bagof(
    m: Machine, template: Term, goal: Term, result: Term, is_set: str = "false", *, then: Step
) -> Step:
    """As findall/3, but gives one List for each value of Goal's other variables, and fails if
    there is no solution. Write `Var^Goal` for a variable that should not split the solutions.

    ?- bagof(Name, member(Name-Age, [ann-30, bob-25, cy-30]), Names), Age > 25.
    Age = 30
    Names = [ann, cy]
    """
    hidden, goal = without_prefixes(goal)
    witness = _free_variables(goal, ("", template, *hidden))
    finish = partial(_offer_groups, m, witness, is_set, result, then)
    return with_copies(m, ("", witness, template), goal, finish)


@builtin(
    "setof(?Template, :Goal, -Set) is nondet", iso=True, expansion=partial(_by_findall, "true")
)
def setof(m: Machine, template: Term, goal: Term, result: Term, *, then: Step) -> Step:
    """As bagof/3, with each list sorted and without duplicates.

    ?- setof(Age, Name^member(Name-Age, [ann-30, bob-25, cy-30]), Ages).
    Ages = [25, 30]
    """
    return bagof(m, template, goal, result, "true", then=then)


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


@builtin("$free_variables(?Goal, ?Bound, -Witness) is det", pure=True)
def free_variables(m: Machine, goal: Term, bound: Term, witness: Term) -> bool:
    return m.unify(witness, _free_variables(goal, bound))


def _free_variables(goal: Term, bound: Term) -> Compound:
    if not (found := variables(goal)):
        return ("",)
    return ("", *filterfalse(set(variables(bound)).__contains__, found))


@builtin("$each_group(+Found, ?Witness, +IsSet, ?List) is nondet", pure=True)
def each_group(
    m: Machine, found: Term, witness: Term, is_set: str, result: Term, *, then: Step
) -> Step | None:
    return _offer_groups(m, witness, is_set, result, then, split_list(found)[0])


def _offer_groups(
    m: Machine, witness: Compound, is_set: str, result: Term, then: Step, found: list[Compound]
) -> Step | None:
    """Succeed for each value of the witness. `found` has a copy of it with each solution."""

    def accept(group: list[Compound]) -> bool:
        _, first, _ = group[0]
        items = [item for _, _, item in group]
        if is_ground(first):
            m.unify(first, witness)
        else:
            for _, its_witness, _ in group:
                m.unify(its_witness, witness)
            items = [*map(deref, items)]
        return m.unify(
            result, make_list(sorted_terms(items, unique=True) if is_set == "true" else items)
        )

    if len(witness) == 1:
        return then if found and accept(found) else None
    groups: dict[Key, list[Compound]] = {}
    for solution in found:
        groups.setdefault(variant_key(solution[1]), []).append(solution)
    return try_each(m, map(groups.__getitem__, sorted(groups)), accept, then)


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
