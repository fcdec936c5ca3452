"""Evaluating arithmetic expressions."""

import operator
from collections.abc import Callable
from typing import Any, Final

from bayeslog.engine.functions import BINARY, CONSTANTS, UNARY
from bayeslog.terms.errors import cyclic_term_error, instantiation_error, type_error
from bayeslog.terms.traverse import LONG_WALK, is_cyclic
from bayeslog.terms.types import CONS, NIL, Number, String, Term, Var, deref, indicator

COMPARISONS: Final[dict[str, Callable[[Any, Any], bool]]] = {
    "<": operator.lt,
    ">": operator.gt,
    "=<": operator.le,
    ">=": operator.ge,
    "=:=": operator.eq,
    "=\\=": operator.ne,
}

_DEEPEST_RECURSION: Final = 60


def evaluate(term: Term, depth: int = 0) -> Number:
    """The value of an expression, as is/2 gives it."""
    while type(term) is Var:
        term = term.ref
    if type(term) is int or type(term) is float:
        return term
    if type(term) is tuple:
        if depth > _DEEPEST_RECURSION:
            return _evaluate_deep(term)
        if len(term) == 3 and term[0] in BINARY:
            return BINARY[term[0]](evaluate(term[1], depth + 1), evaluate(term[2], depth + 1))
        if len(term) == 2 and term[0] in UNARY:
            return UNARY[term[0]](evaluate(term[1], depth + 1))
        if len(term) == 3 and term[0] == CONS and deref(term[2]) == NIL:
            return _evaluate_character(deref(term[1]))
        raise type_error("evaluable", indicator(term[0], len(term) - 1))
    if term is None:
        raise instantiation_error("arithmetic met a variable that has no value yet")
    if type(term) is String:
        if len(term.text) != 1:
            raise type_error("evaluable", term)
        return ord(term.text)
    if term not in CONSTANTS:
        raise type_error("evaluable", indicator(term, 0))
    return CONSTANTS[term]()


def _evaluate_character(term: Term) -> Number:
    return ord(term) if type(term) is str and len(term) == 1 else evaluate(term, _DEEPEST_RECURSION)


def _evaluate_deep(root: Term) -> Number:
    values: list[Number] = []
    pending: list[tuple[Term, bool]] = [(root, False)]
    visits = 0
    while pending:
        term, has_values = pending.pop()
        term = deref(term)
        if has_values:
            count = len(term) - 1
            values[-count:] = [evaluate((term[0], *values[-count:]))]
        elif type(term) is tuple and len(term) <= 3 and term[0] in (UNARY, BINARY)[len(term) - 2]:
            visits += 1
            if visits == LONG_WALK and is_cyclic(root):
                raise cyclic_term_error()
            pending.append((term, True))
            pending += [(arg, False) for arg in term[:0:-1]]
        else:
            values.append(evaluate(term))
    return values[0]
