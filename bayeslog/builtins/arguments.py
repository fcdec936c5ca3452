"""Kinds of argument. Annotate a built-in's parameter with one to have it checked and converted."""

from typing import Annotated, TypeAlias

from bayeslog.engine.bodies import unqualified
from bayeslog.engine.declarations import Indicator
from bayeslog.terms.errors import domain_error, expected, instantiation_error, type_error
from bayeslog.terms.types import (
    NIL,
    Compound,
    Term,
    Var,
    deref,
    is_callable,
    is_compound,
    parts,
    split_list,
)


def to_integer(term: Term) -> int:
    if type(term) is not int:
        raise expected("integer", term)
    return term


def to_atom(term: Term) -> str:
    if type(term) is not str:
        raise expected("atom", term)
    return term


def to_items(term: Term) -> list[Term]:
    """The dereferenced items of a proper list."""
    items, end = split_list(term)
    if type(end) is Var:
        raise instantiation_error()
    if end != NIL:
        raise type_error("list", term)
    return items


def to_head(term: Term) -> Compound:
    """A clause head as `(name, *args)`."""
    term = unqualified(term)
    if not is_callable(term):
        raise expected("callable", term)
    return parts(term)


def to_indicator(term: Term) -> Indicator:
    """`Name/Arity`, or `Name//Arity` for a grammar rule."""
    term = unqualified(term)
    if not is_compound(term, "/", 2) and not is_compound(term, "//", 2):
        raise expected("predicate_indicator", term)
    name, arity = unqualified(term[1]), deref(term[2])
    if type(name) is Var or type(arity) is Var:
        raise instantiation_error()
    name, arity = to_atom(name), to_integer(arity)
    if arity < 0:
        raise domain_error("not_less_than_zero", arity)
    return name, arity + 2 * (term[0] == "//")


Integer: TypeAlias = Annotated[int, to_integer]
Atom: TypeAlias = Annotated[str, to_atom]
Items: TypeAlias = Annotated[list[Term], to_items]
Head: TypeAlias = Annotated[Compound, to_head]
PredicateIndicator: TypeAlias = Annotated[Indicator, to_indicator]
