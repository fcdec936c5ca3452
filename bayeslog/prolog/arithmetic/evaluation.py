"""Evaluating arithmetic expressions."""

import operator
from collections.abc import Callable
from typing import Any, Final

from bayeslog.prolog.arithmetic.functions import BINARY, BY_ARITY, UNARY
from bayeslog.prolog.machine.housekeeping import GiveUp
from bayeslog.prolog.machine.running import running_engine
from bayeslog.prolog.terms.errors import (
    cyclic_term_error,
    expected,
    instantiation_error,
    type_error,
)
from bayeslog.prolog.terms.traverse import LONG_WALK, is_cyclic, subterms
from bayeslog.prolog.terms.types import (
    CONS,
    NIL,
    Number,
    PrologString,
    Term,
    Var,
    deref,
    indicator,
    is_callable,
    is_compound,
    parts,
)

COMPARISONS: Final[dict[str, Callable[[Any, Any], bool]]] = {
    "<": operator.lt,
    ">": operator.gt,
    "=<": operator.le,
    ">=": operator.ge,
    "=:=": operator.eq,
    "=\\=": operator.ne,
}

_SHALLOW: Final = 8
_DEEPEST_RECURSION: Final = 60
_LONG_CHAIN: Final = 100_000
_DRAWING: Final = frozenset({"random", "random_float"})
_ON_RATIONALS: Final = ("rdiv", "rational", "rationalize")


def evaluate(term: Term, depth: int = 0, may_draw: bool = True) -> Number:
    """The value of an expression, as is/2 gives it."""
    while type(term) is Var:
        term = term.ref
    if type(term) is int or type(term) is float:
        return term
    if type(term) is tuple and depth < _DEEPEST_RECURSION:
        if len(term) == 3 and term[0] in BINARY:
            if depth > _SHALLOW:
                return _evaluate_chain(term, depth + 1, may_draw)
            name, left, right = term
            # Right first, so that of two faults the one that SWI-Prolog names is named.
            if type(right) is Var:
                right = right.ref
            if type(right) is not int:
                right = evaluate(right, depth + 1, may_draw)
            if type(left) is Var:
                left = left.ref
            if type(left) is not int:
                left = evaluate(left, depth + 1, may_draw)
            return BINARY[name](left, right)
        if len(term) == 2 and term[0] in UNARY and term[0] not in _DRAWING:
            return UNARY[term[0]](evaluate(term[1], depth + 1, may_draw))
    if not (may_draw or is_repeatable(term)):
        raise GiveUp
    return _evaluate_any(term) if type(term) is tuple else _evaluate_constant(term)


def evaluate_repeatably(term: Term) -> Number:
    """For code that may be run again: raises GiveUp rather than draw a random number."""
    return evaluate(term, 0, False)


def is_repeatable(expression: Term) -> bool:
    """Whether evaluating it has no effect, as far as it is bound. A random draw has one."""
    for part in subterms(expression):
        if is_callable(part):
            name, *args = parts(part)
            if name in _DRAWING or len(args) >= len(BY_ARITY) or name not in BY_ARITY[len(args)]:
                return False
    return True


def _evaluate_chain(term: Term, depth: int, may_draw: bool) -> Number:
    """For an expression that nests far to the left, as `1 + 2 + ... + N` does."""
    operations = []
    while type(term) is tuple and len(term) == 3 and term[0] in BINARY:
        name, term, right = term
        if type(right) is not int:
            right = evaluate(right, depth, may_draw)
        operations.append((name, right))
        while type(term) is Var:
            term = term.ref
        if len(operations) == _LONG_CHAIN and is_cyclic(term):
            raise cyclic_term_error()
    value = evaluate(term, depth, may_draw)
    for name, right in reversed(operations):
        value = BINARY[name](value, right)
    return value


def _evaluate_constant(term: Term) -> Number:
    if term is None:
        raise instantiation_error("arithmetic met a variable that has no value yet")
    if type(term) is PrologString:
        if len(term.text) != 1:
            raise type_error("evaluable", term)
        return ord(term.text)
    return _function(term, 0)()


def _function(name: str, arity: int) -> Callable[..., Number]:
    if arity >= len(BY_ARITY) or name not in BY_ARITY[arity]:
        advice = "rational numbers are not included" if name in _ON_RATIONALS else None
        raise type_error("evaluable", indicator(name, arity), advice)
    return BY_ARITY[arity][name]  # type: ignore[no-any-return]


def _evaluate_any(root: Term) -> Number:
    """The general way, for expressions of any depth."""
    values: list[Number] = []
    pending: list[tuple[Term, Callable[..., Number] | None]] = [(root, None)]
    visits = 0
    while pending:
        term, function = pending.pop()
        term = deref(term)
        if function:
            values[1 - len(term) :] = [function(*values[1 - len(term) :])]
        elif type(term) is not tuple or len(term) == 1:
            values.append(evaluate(term[0] if type(term) is tuple else term))
        elif is_compound(term, CONS, 2) and deref(term[2]) == NIL:
            values.append(_character_code(deref(term[1])))
        else:
            visits += 1
            if visits == LONG_WALK and is_cyclic(root):
                raise cyclic_term_error()
            if visits % LONG_WALK == 0:
                running_engine.get().limits.check()
            pending.append((term, _function(term[0], len(term) - 1)))
            pending += [(arg, None) for arg in term[:0:-1]]
    return values[0]


def _character_code(item: Term) -> int:
    """The value of a list of one item, which is how "a" reads when double_quotes says so."""
    if type(item) is int:
        return item
    if type(item) is not str or len(item) != 1:
        raise expected("character", item)
    return ord(item)
