"""Counting: ranges of integers, and the lengths of lists."""

import math

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import (
    Integer,
    to_integer,
    to_natural,
)
from bayeslog.prolog.machine.limits import BYTES_PER_CELL
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.terms.errors import type_error
from bayeslog.prolog.terms.types import CONS, NIL, Term, Var, split_list
from bayeslog.prolog.terms.unify import unify


@builtin("between(+Low, +High, ?X) is nondet", pure=True)
def between(m: Machine, low: Integer, high: Term, number: Term, *, then: Step) -> Step | None:
    """X is each integer from Low to High in turn. High may be `inf`.

    ?- findall(X, between(1, 3, X), Xs).
    Xs = [1, 2, 3]
    """
    if type(high) is not int:
        high = math.inf if high in ("inf", "infinite") else to_integer(high)
    if type(number) is not Var:
        return then if low <= to_integer(number) <= high else None
    return _count((_count, len(m.trail), low, high, number, then), m) if low <= high else None


def _count(choice: Step, m: Machine) -> Step:
    _, mark, low, high, var, then = choice
    if low < high:
        m.choices.append((_count, mark, low + 1, high, var, then))
    var.ref = low
    m.trail.append(var)
    return then  # type: ignore[no-any-return]


@builtin("length(?List, ?Length) is nondet", iso=True, pure=True)
def length(m: Machine, items: Term, wanted: Term, *, then: Step) -> Step | None:
    """True if List has Length items. It can also make a list of new variables.

    ?- length([a, b, c], N).
    N = 3
    """
    found, end = split_list(items)
    if type(wanted) is not Var:
        to_natural(wanted)
    if end == NIL:
        return then if unify(wanted, len(found), m.trail) else None
    if type(end) is not Var:
        raise type_error("list", items)
    if end is wanted:
        return None
    if type(wanted) is Var:
        return _lengthen((_lengthen, len(m.trail), end, len(found), 0, wanted, then), m)
    if wanted < len(found):
        return None
    m.unify(end, _unknown_items(m, wanted - len(found)))
    return then


def _lengthen(choice: Step, m: Machine) -> Step:
    _, mark, end, known, extra, wanted, then = choice
    m.choices.append((_lengthen, mark, end, known, extra + 1, wanted, then))
    m.unify(end, _unknown_items(m, extra))
    m.unify(wanted, known + extra)
    return then  # type: ignore[no-any-return]


def _unknown_items(m: Machine, count: int) -> Term:
    m.engine.limits.reserve(count * BYTES_PER_CELL)
    items: Term = NIL
    for _ in range(count):
        item = Var()
        item.ref = None
        items = (CONS, item, items)
    return items
