"""Tells from heads and leading comparisons that two clauses cannot both apply to a call."""

from collections.abc import Iterator
from math import isfinite
from typing import Any, NamedTuple, TypeAlias

from bayeslog.prolog.arithmetic.evaluation import COMPARISONS
from bayeslog.prolog.compiler.goals import Goal, Goals, Inline, Rule
from bayeslog.prolog.compiler.inline import TYPE_TESTS
from bayeslog.prolog.terms.types import Compound, Number, Term, Var
from bayeslog.prolog.terms.unify import can_unify

# An argument of the call, or an argument of one.
Place: TypeAlias = tuple[Any, ...]

_MIRRORED = {"<": ">", ">": "<", "=<": ">=", ">=": "=<", "=:=": "=:=", "=\\=": "=\\="}


class Relation(NamedTuple):
    """A comparison of the number at one place with a constant, or with another place."""

    place: Place
    name: str
    other: Place | Number


def places(head: Compound, bound: frozenset[int]) -> dict[Var, Place]:
    """Where each variable first stands as an argument, or directly inside a bound argument."""
    found: dict[Var, Place] = {}
    for position, arg in enumerate(head[1:]):
        if type(arg) is Var:
            found.setdefault(arg, (position,))
        elif type(arg) is tuple and position in bound:
            for inner, part in enumerate(arg):
                if type(part) is Var:
                    found.setdefault(part, (position, key_of(arg), inner))
    return found


def rivals(rules: list[Rule], number: int, passed: Goals, bound: frozenset[int]) -> Iterator[int]:
    """The later rules that might apply to a call that has matched this one's head."""
    head = rules[number].head
    for later in range(number + 1, len(rules)):
        if not _excludes(head, passed, rules[later].head, rules[later].goals, bound):
            yield later


def differ_inside(head: Compound, later_head: Compound, bound: frozenset[int]) -> bool:
    """Whether a call whose bound arguments matched `head` without a binding must fail the other."""
    one, other = (("", *(each[position + 1] for position in bound)) for each in (head, later_head))
    return not can_unify(one, other)


def _excludes(
    head: Compound, passed: Goals, later_head: Compound, later: Goals, bound: frozenset[int]
) -> bool:
    """Whether a call that matched `head` and passed those comparisons must fail the later clause.

    The comparisons must have been made before the head bound anything.
    """
    for position in bound:
        one, other = head[position + 1], later_head[position + 1]
        if type(one) is not Var and type(other) is not Var and key_of(one) != key_of(other):
            return True
        if _types(one, passed).isdisjoint(_types(other, later)):
            return True
    known = list(_relations(head, passed, bound))
    numbers = {side for place, _, other in known for side in (place, other)}
    for relation in _relations(later_head, later, bound):
        if any(_contradicts(relation, fact) for fact in known):
            return True
        if any(type(side) is tuple and side not in numbers for side in relation):
            # This compares something not known to be a number. It may raise an error, which
            # skipping the clause on account of a later comparison would lose.
            break
    return False


def _types(arg: Term, goals: Goals) -> set[type]:
    """Those that a bound argument can have, if it matches this one and passes the first goal."""
    if type(arg) is not Var:
        return {type(arg)}
    first = goals[0] if goals else None
    name = first.name if isinstance(first, Inline) and type_tested_by(first) is arg else None
    return set(TYPE_TESTS[name or "nonvar"]) - {Var}


def type_tested_by(goal: Goal) -> Term:
    """The argument of a goal such as `atom(X)`. None for any other goal."""
    return goal.args[0] if isinstance(goal, Inline) and goal.name in TYPE_TESTS else None


def key_of(term: Term) -> tuple[Any, ...]:
    """The same for two bound terms unless they differ at the top."""
    if type(term) is tuple:
        return (term[0], len(term))
    return (type(term), str(term) if type(term) is float else term)  # NaN must equal itself.


def _relations(head: Compound, goals: Goals, bound: frozenset[int]) -> Iterator[Relation]:
    for position in sorted(bound):
        if type(head[position + 1]) is int:
            yield Relation((position,), "=:=", head[position + 1])
    place_of = places(head, bound)
    for goal in goals:
        if not isinstance(goal, Inline) or goal.name not in COMPARISONS:
            return
        name, (left, right) = goal.name, goal.args
        if type(left) is not Var:
            name, left, right = _MIRRORED[name], right, left
        if type(left) is not Var or left not in place_of:
            return
        if type(right) is Var and right in place_of:
            yield Relation(place_of[left], name, place_of[right])
        elif type(right) is int or (type(right) is float and isfinite(right)):
            yield Relation(place_of[left], name, right)
        else:
            return


def _contradicts(one: Relation, other: Relation) -> bool:
    if (one.place, one.other) == (other.other, other.place):
        other = Relation(one.place, _MIRRORED[other.name], one.other)
    if one.place != other.place:
        return False
    if one.other == other.other:
        offset = 0
    elif isinstance(one.other, tuple) or isinstance(other.other, tuple):
        return False
    else:
        offset = 2 if other.other > one.other else -2
    # Only the order of the two bounds matters, so these samples stand for all numbers.
    return not any(
        COMPARISONS[one.name](sample, 0) and COMPARISONS[other.name](sample, offset)
        for sample in range(-3, 4)
    )
