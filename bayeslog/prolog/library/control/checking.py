"""Checking the arguments of a program's own predicates."""

from collections.abc import Callable
from typing import Final

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import is_character_code, to_items, to_number
from bayeslog.prolog.library.terms import type_tests
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.machine.queries import once
from bayeslog.prolog.terms.errors import (
    existence_error,
    instantiation_error,
    type_error,
    uninstantiation_error,
)
from bayeslog.prolog.terms.order import compare
from bayeslog.prolog.terms.types import NIL, Term, Var, deref, fresh, is_compound, split_list

_TESTS: Final[dict[str, Callable[[Machine, Term], bool]]] = {
    "any": lambda m, term: True,
    "var": type_tests.is_var,
    "nonvar": type_tests.is_nonvar,
    "atom": type_tests.is_atom,
    "atomic": type_tests.is_atomic,
    "symbol": type_tests.is_atom,
    "constant": type_tests.is_atomic,
    "number": type_tests.is_number,
    "integer": type_tests.is_integer,
    "rational": type_tests.is_integer,
    "float": type_tests.is_float,
    "string": type_tests.is_string,
    "compound": type_tests.is_compound,
    "callable": type_tests.callable_term,
    "ground": type_tests.ground_term,
    "acyclic": type_tests.acyclic_term,
    "cyclic": type_tests.cyclic_term,
    "list": type_tests.is_list,
    "proper_list": type_tests.is_list,
    "list_or_partial_list": lambda m, term: (end := split_list(term)[1]) == NIL or type(end) is Var,
    "bool": lambda m, term: term in ("true", "false"),
    "boolean": lambda m, term: term in ("true", "false"),
    "nonneg": lambda m, term: type(term) is int and term >= 0,
    "positive_integer": lambda m, term: type(term) is int and term > 0,
    "negative_integer": lambda m, term: type(term) is int and term < 0,
    "pair": lambda m, term: is_compound(term, "-", 2),
    "char": lambda m, term: type(term) is str and len(term) == 1,
    "code": lambda m, term: is_character_code(term),
    "chars": lambda m, term: _is_list_of(m, "char", term),
    "codes": lambda m, term: _is_list_of(m, "code", term),
    "text": lambda m, term: any(
        _TESTS[kind](m, term) for kind in ("atom", "string", "chars", "codes")
    ),
}
_WITH_PARAMETERS: Final = (("list", 1), ("oneof", 1), ("between", 2))


# A type of the program's own runs its clauses.
@builtin("must_be(+Type, ?Term) is det", pure=lambda kind, _: type(kind) is str and kind in _TESTS)
def must_be(m: Machine, kind: Term, term: Term) -> None:
    """Throws an error unless Term is of this type: the name of a test such as `integer` or `atom`,
    `boolean`, `nonneg`, `positive_integer`, `list`, `list(Type)`, `between(Low, High)` or
    `oneof(Atoms)`.

    ?- catch(must_be(positive_integer, 0), error(E, _), true).
    E = type_error(positive_integer, 0)
    """
    if is_of_type(m, kind, term):
        return
    name = kind if type(kind) is str else (kind[0], len(kind) - 1) if type(kind) is tuple else None
    if name not in _TESTS and name not in _WITH_PARAMETERS and not _is_own_type(m, kind):
        raise existence_error("type", kind, "a clause of error:has_type/2 defines a new one")
    if kind == "var":
        raise uninstantiation_error(term)
    if type(term) is Var or kind == "ground":
        raise instantiation_error()
    if kind == "list":
        to_items(term)
    if is_compound(kind, "list", 1):
        for item in to_items(term):
            must_be(m, deref(kind[1]), item)
    raise type_error(kind, term)


@builtin("is_of_type(+Type, ?Term) is semidet")
@builtin("has_type(+Type, ?Term) is semidet")
def is_of_type(m: Machine, kind: Term, term: Term) -> bool:
    """True if must_be/2 would accept Term. A clause of `error:has_type/2` adds a type.

    ?- is_of_type(list(between(0.0, 1.0)), [0.2, 0.8]).
    Yes
    """
    match kind:
        case Var():
            raise instantiation_error()
        case str() if kind in _TESTS:
            return _TESTS[kind](m, term)
        case ("list", each):
            return _is_list_of(m, deref(each), term)
        case ("oneof", options):
            return any(compare(term, option) == 0 for option in to_items(options))
        case ("between", low, high):
            return _is_between(deref(low), deref(high), term)
    return _is_own_type(m, kind) and _could_succeed(m, (":", "error", ("has_type", kind, term)))


def _is_own_type(m: Machine, kind: Term) -> bool:
    definition = ("clause", (":", "error", ("has_type", kind, fresh())), fresh())
    is_defined = m.engine.database.module("error").local(("has_type", 2)) is not None
    return is_defined and _could_succeed(m, definition)


def _could_succeed(m: Machine, goal: Term) -> bool:
    return not once(m, ("\\+", goal))


def _is_list_of(m: Machine, kind: Term, term: Term) -> bool:
    items, end = split_list(term)
    return end == NIL and all(is_of_type(m, kind, item) for item in items)


def _is_between(low: Term, high: Term, term: Term) -> bool:
    kinds = (int, float) if float in (type(low), type(high)) else (int,)
    if type(term) not in kinds or not to_number(low) <= term:
        return False
    return high in ("inf", "infinite") or bool(term <= to_number(high))
