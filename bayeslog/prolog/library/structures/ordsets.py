"""Merging ordered sets: sorted lists without repeats. ordsets.pl builds on these."""

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.lists.lists import LONG_LIST, refuse_cycle
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.terms.errors import expected
from bayeslog.prolog.terms.order import compare
from bayeslog.prolog.terms.types import CONS, NIL, Term, Var, make_list

# Where an item is found, as `compare` puts it when the item's turn comes.
_LEFT_ONLY, _BOTH, _RIGHT_ONLY = -1, 0, 1


def _merge(left: Term, right: Term, *wanted: int) -> Term:
    """The items that are found in the `wanted` places. What follows the shorter set is shared."""
    kept, steps = [], 0
    while (
        type(left) is tuple is type(right)
        and left[0] == CONS == right[0]
        and len(left) == 3 == len(right)
    ):
        one, other = left[1], right[1]
        if type(one) is type(other) and (type(one) is str or type(one) is int):
            place = _LEFT_ONLY if one < other else _BOTH if one == other else _RIGHT_ONLY
        else:
            place = compare(one, other)
        if place in wanted:
            kept.append(other if place == _RIGHT_ONLY else one)
        if place != _RIGHT_ONLY:
            left = left[2]
            while type(left) is Var and left.ref is not None:
                left = left.ref
        if place != _LEFT_ONLY:
            right = right[2]
            while type(right) is Var and right.ref is not None:
                right = right.ref
        if (steps := steps + 1) == LONG_LIST:
            refuse_cycle(left)
            refuse_cycle(right)
    for end in (left, right):
        if end != NIL and (type(end) is not tuple or end[0] != CONS or len(end) != 3):
            raise expected("list", end)
    rest, place = (right, _RIGHT_ONLY) if left == NIL else (left, _LEFT_ONLY)
    return make_list(kept, rest if place in wanted else NIL)


@builtin("ord_union(+Set1, +Set2, -Union) is det", pure=True)
@builtin("merge_set(+Set1, +Set2, -Union) is det", pure=True)
def ord_union(m: Machine, left: Term, right: Term, result: Term) -> bool:
    """Union has the items that are in either ordered set.

    ?- ord_union([a, c], [b, c], Set).
    Set = [a, b, c]
    """
    return m.unify(result, _merge(left, right, _LEFT_ONLY, _BOTH, _RIGHT_ONLY))


@builtin("ord_intersection(+Set1, +Set2, -Common) is det", pure=True)
@builtin("ord_intersect(+Set1, +Set2, -Common) is det", pure=True)
def ord_intersection(m: Machine, left: Term, right: Term, result: Term) -> bool:
    """Common has the items that are in both ordered sets.

    ?- ord_intersection([a, c], [b, c], Set).
    Set = [c]
    """
    return m.unify(result, _merge(left, right, _BOTH))


@builtin("ord_subtract(+Set, +Unwanted, -Rest) is det", pure=True)
def ord_subtract(m: Machine, left: Term, right: Term, result: Term) -> bool:
    """Rest has the items of the ordered Set that are not in the ordered set Unwanted.

    ?- ord_subtract([a, b, c], [b], Set).
    Set = [a, c]
    """
    return m.unify(result, _merge(left, right, _LEFT_ONLY))


@builtin("ord_symdiff(+Set1, +Set2, -Difference) is det", pure=True)
def ord_symdiff(m: Machine, left: Term, right: Term, result: Term) -> bool:
    """Difference has the items that are in just one of the ordered sets.

    ?- ord_symdiff([1, 2], [2, 3], Set).
    Set = [1, 3]
    """
    return m.unify(result, _merge(left, right, _LEFT_ONLY, _RIGHT_ONLY))
