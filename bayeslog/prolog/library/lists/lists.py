"""The list predicates that have at most one answer. The others are in lists.pl."""

from collections.abc import Callable
from functools import reduce
from itertools import count, filterfalse

from bayeslog.prolog.arithmetic.evaluation import evaluate
from bayeslog.prolog.arithmetic.functions import BINARY
from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import Integer, Items
from bayeslog.prolog.machine.limits import BYTES_PER_CELL
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.machine.queries import once
from bayeslog.prolog.terms.errors import cyclic_term_error, type_error
from bayeslog.prolog.terms.order import key
from bayeslog.prolog.terms.traverse import LONG_WALK, is_cyclic, is_ground
from bayeslog.prolog.terms.types import (
    CONS,
    NIL,
    Term,
    Var,
    deref,
    fresh,
    is_compound,
    make_list,
    split_list,
)
from bayeslog.prolog.terms.unify import undo, unify, unify_compounds

_FEW_ENOUGH_TO_SCAN = 12
_INTEGERS = frozenset({int})
# A walk that may stop early looks for a cycle only after this many cells.
LONG_LIST = 2_000_000


def refuse_cycle(items: Term) -> None:
    if is_compound(split_list(items)[1], CONS, 2):
        raise cyclic_term_error()


@builtin("memberchk(?Item, +List) is semidet", pure=True)
def memberchk(m: Machine, item: Term, items: Term) -> bool:
    """Unifies Item with the first item of List that it matches, and tries no other.

    ?- memberchk(emp=V, [buy=car, emp=yes, emp=no]).
    V = yes
    """
    trail, kind = m.trail, type(item)
    mark = len(trail)
    # Most searches are for Key=Value or the like, and a wrong key needs no unifying.
    name = item[1] if kind is tuple and len(item) > 1 else None
    while type(name) is Var:
        name = name.ref
    has_name = type(name) is str or type(name) is int
    for steps in count():
        if type(items) is not tuple:
            while type(items) is Var and items.ref is not None:
                items = items.ref
            if type(items) is not tuple:
                break
        if items[0] != CONS or len(items) != 3:
            break
        _, other, items = items
        if steps == LONG_LIST:
            refuse_cycle(items)
        while (other_kind := type(other)) is Var and other.ref is not None:
            other = other.ref
        if other_kind is not kind:
            if (kind is not Var and other_kind is not Var) or not unify(item, other, trail):
                continue
        elif kind is tuple:
            if has_name and len(other) > 1 and other[1] != name and type(other[1]) is not Var:
                continue
            if not unify_compounds(item, other, trail):
                continue
        elif kind is str or kind is int:
            if other == item:
                return True
            continue
        elif not unify(item, other, trail):
            continue
        may_wake = m.attributes and m.attributes.any_bound(trail, mark)
        if not (may_wake or m.engine.checks_occurs):
            return True
        # A goal that the match wakes, or the occurs check, may still reject it.
        undo(trail, mark)
        return once(m, (":", "system", ("member", item, (CONS, other, items))))
    if type(items) is Var:
        if items in m.attributes:  # A woken goal may fill in the list, as for a lazy one.
            return once(m, (":", "system", ("member", item, items)))
        return m.unify(items, (CONS, item, fresh()))
    if items != NIL:
        raise type_error("list", items)
    return False


@builtin("$item_after(+Skipped, ?List, ?Item) is semidet", pure=True)
def item_after(m: Machine, skipped: Integer, items: Term, item: Term) -> bool:
    if skipped > LONG_LIST:
        refuse_cycle(items)
    while type(items) is tuple and items[0] == CONS and len(items) == 3:
        if skipped <= 0:
            return skipped == 0 and m.unify(item, items[1])
        skipped -= 1
        items = items[2]
        while type(items) is Var and items.ref is not None:
            items = items.ref
    if type(items) is not Var or skipped < 0:
        return False
    m.engine.limits.reserve(2 * BYTES_PER_CELL * skipped)
    return m.unify(items, make_list([*(fresh() for _ in range(skipped)), item], fresh()))


@builtin("$reverse_proper(+List, ?Reversed) is semidet", pure=True)
def reverse_proper(m: Machine, term: Term, backwards: Term) -> bool:
    items, end = split_list(term)
    if end != NIL:
        return False
    for item in items:
        end = (CONS, item, end)
    return m.unify(backwards, end)


@builtin("numlist(+Low, +High, -List) is semidet", pure=True)
def numlist(m: Machine, low: Integer, high: Integer, numbers: Term) -> bool:
    """List has the integers from Low up to High. Fails if High is below Low.

    ?- numlist(1, 5, L).
    L = [1, 2, 3, 4, 5]
    """
    m.engine.limits.reserve((BYTES_PER_CELL + high.bit_length() // 8) * (high - low))
    return low <= high and m.unify(numbers, make_list(range(low, high + 1)))


@builtin("flatten(+Nested, -Flat) is det", pure=True)
def flatten(m: Machine, nested: Term, flat: Term) -> bool:
    """Flat has the items of Nested and of the lists inside it, to any depth.

    ?- flatten([a, [b, [], [c]], d], L).
    L = [a, b, c, d]
    """
    leaves, pending = [], [nested]
    visits = 0
    while pending:
        term = deref(pending.pop())
        if type(term) is tuple and term[0] == CONS and len(term) == 3:
            pending += term[2], term[1]
            visits += 1
            if visits % LONG_WALK == 0:
                m.engine.limits.check()
                if visits == LONG_LIST and is_cyclic(nested):
                    raise cyclic_term_error()
        elif term != NIL:
            leaves.append(term)
    m.engine.limits.reserve(BYTES_PER_CELL * len(leaves))
    return m.unify(flat, make_list(leaves))


@builtin("sum_list(+Numbers, -Sum) is det", pure=True)
@builtin("sumlist(+Numbers, -Sum) is det", pure=True)
def sum_list(m: Machine, numbers: Items, total: Term) -> bool:
    """Sum is the sum of Numbers.

    ?- sum_list([1, 2.5, 3], Sum).
    Sum = 6.5
    """
    if _INTEGERS.issuperset(map(type, numbers)):
        return m.unify(total, sum(numbers))
    return m.unify(total, reduce(BINARY["+"], map(evaluate, [0, *numbers])))


@builtin("max_list(+Numbers, -Max) is semidet", pure=True)
def max_list(m: Machine, numbers: Items, largest: Term) -> bool:
    """Max is the largest of Numbers. Fails if there are none.

    ?- max_list([1, 9, 3], Max).
    Max = 9
    """
    return bool(numbers) and m.unify(largest, _extreme("max", numbers))


@builtin("min_list(+Numbers, -Min) is semidet", pure=True)
def min_list(m: Machine, numbers: Items, smallest: Term) -> bool:
    """Min is the smallest of Numbers. Fails if there are none.

    ?- min_list([4, 2, 3], Min).
    Min = 2
    """
    return bool(numbers) and m.unify(smallest, _extreme("min", numbers))


def _extreme(function: str, numbers: list[Term]) -> Term:
    if _INTEGERS.issuperset(map(type, numbers)):
        return max(numbers) if function == "max" else min(numbers)
    # As in SWI-Prolog, a lone item is the answer as it stands.
    return numbers[0] if len(numbers) == 1 else reduce(BINARY[function], map(evaluate, numbers))


@builtin("max_member(-Max, +List) is semidet", pure=True)
def max_member(m: Machine, last: Term, items: Items) -> bool:
    """Max is the item of List that comes last in the standard order of terms.

    ?- max_member(Best, [0.2-no, 0.7-yes, 0.1-maybe]).
    Best = 0.7-yes
    """
    return bool(items) and m.unify(last, max(items, key=key))


@builtin("min_member(-Min, +List) is semidet", pure=True)
def min_member(m: Machine, first: Term, items: Items) -> bool:
    """Min is the item of List that comes first in the standard order of terms.

    ?- min_member(Nearest, [2.5-far, 0.5-near]).
    Nearest = 0.5-near
    """
    return bool(items) and m.unify(first, min(items, key=key))


@builtin("list_to_set(+List, -Set) is det", pure=True)
def list_to_set(m: Machine, items: Items, distinct: Term) -> bool:
    """Set is List without its repeats, as ==/2 finds them. The order is kept.

    ?- list_to_set([b, a, b, c, a], Set).
    Set = [b, a, c]
    """
    return m.unify(distinct, make_list({key(item): item for item in items}.values()))


@builtin("subtract(+List, +Unwanted, -Rest) is det", pure=True)
def subtract(m: Machine, items: Items, unwanted: Term, rest: Term) -> bool:
    """Rest has the items of List that memberchk/2 does not find in Unwanted.

    ?- subtract([a, b, c], [b], L).
    L = [a, c]
    """
    return m.unify(rest, make_list(_missing(m, items, unwanted)))


@builtin("union(+List, +Other, -Union) is det", pure=True)
def union(m: Machine, items: Items, others: Term, both: Term) -> bool:
    """Union has the items of List that memberchk/2 does not find in Other, and then Other.

    ?- union([a, b], [b, c], L).
    L = [a, b, c]
    """
    return m.unify(both, make_list(_missing(m, items, others), others))


@builtin("intersection(+List, +Other, -Common) is det", pure=True)
def intersection(m: Machine, items: Items, others: Term, common: Term) -> bool:
    """Common has the items of List that memberchk/2 finds in Other.

    ?- intersection([a, b, c], [c, a], L).
    L = [a, c]
    """
    return m.unify(common, make_list(filter(_finder(m, len(items), others), items)))


@builtin("subset(+List, +Other) is semidet", pure=True)
def subset(m: Machine, items: Items, others: Term) -> bool:
    """True if memberchk/2 finds every item of List in Other.

    ?- subset([c, a], [a, b, c]).
    Yes
    """
    return all(map(_finder(m, len(items), others), items))


def _missing(m: Machine, items: list[Term], others: Term) -> list[Term]:
    return [*filterfalse(_finder(m, len(items), others), items)]


def _finder(m: Machine, searches: int, term: Term) -> Callable[[Term], bool]:
    """memberchk/2 in one list. Many searches of a ground list go through a hash table."""

    def scan(item: Term) -> bool:
        if searches > _FEW_ENOUGH_TO_SCAN:
            m.engine.limits.check()
        return memberchk(m, deref(item), term)

    if searches <= _FEW_ENOUGH_TO_SCAN:
        return scan
    items, end = split_list(term)
    if end != NIL or not is_ground(term):
        return scan
    keys = set(map(key, items))
    return lambda item: key(item) in keys or (not is_ground(item) and scan(item))
