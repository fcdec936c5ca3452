"""Kinds of argument. Annotate a built-in's parameter with one to have it checked and converted."""

import sys
from typing import Annotated, TypeAlias

from bayeslog.prolog.database.bodies import unqualified
from bayeslog.prolog.database.declarations import Indicator
from bayeslog.prolog.syntax.numbers import format_number
from bayeslog.prolog.terms.errors import (
    domain_error,
    expected,
    instantiation_error,
    representation_error,
    type_error,
)
from bayeslog.prolog.terms.types import (
    CONS,
    NIL,
    Compound,
    Number,
    PrologString,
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


def to_natural(term: Term) -> int:
    """An integer that is not negative."""
    if type(term) is not int:
        raise expected("integer", term)
    if term < 0:
        raise domain_error("not_less_than_zero", term)
    return term


def to_integer_or_variable(term: Term) -> Term:
    if type(term) is not int and type(term) is not Var:
        raise type_error("integer", term)
    return term


def to_number(term: Term) -> Number:
    if type(term) is not int and type(term) is not float:
        raise expected("number", term)
    return term


def to_compound(term: Term) -> Compound:
    if type(term) is not tuple:
        raise expected("compound", term)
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


def one_or_many(term: Term) -> list[Term]:
    """The items of a list, or any other term by itself."""
    term = deref(term)
    return to_items(term) if term == NIL or is_compound(term, CONS, 2) else [term]


def to_character(term: Term) -> str:
    """An atom of one character."""
    if type(term) is not str or len(term) != 1:
        raise expected("character", term)
    return term


def is_character_code(term: Term) -> bool:
    # Surrogates are no characters, and could not be written to any stream.
    return type(term) is int and 0 <= term <= sys.maxunicode and not 0xD800 <= term <= 0xDFFF


def character_of_code(term: Term) -> str:
    if type(term) is Var:
        raise instantiation_error()
    if not is_character_code(term):
        raise representation_error("character_code")
    return chr(term)


def to_atomic_text(term: Term) -> str:
    """The text of an atom, string or number."""
    if type(term) is str:
        return term
    if type(term) is PrologString:
        return term.text
    if type(term) is int or type(term) is float:
        return format_number(term)
    raise expected("atom", term)


def to_text(term: Term) -> str:
    """The text of an atom, string or number, or of a list of codes or characters. `[]` is empty."""
    if type(term) is str:
        return "" if term == NIL else term
    if type(term) is not tuple:
        return term.text if type(term) is PrologString else to_atomic_text(term)
    if term[0] != CONS or len(term) != 3:
        raise type_error("text", term)
    items = to_items(term)
    try:
        # Nearly every list is right, and that is quicker to see from the text as a whole.
        text = "".join(map(chr, items) if type(items[0]) is int else items)
        if len(text) == len(items) and text.isascii() and "" not in items:
            return text
    except (TypeError, ValueError, OverflowError):
        pass
    return "".join(map(character_of_code if type(items[0]) is int else to_character, items))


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
    return to_atom(name), to_natural(arity) + 2 * (term[0] == "//")


Integer: TypeAlias = Annotated[int, to_integer, int]
Natural: TypeAlias = Annotated[int, to_natural]
IntegerOrVariable: TypeAlias = Annotated[Term, to_integer_or_variable, Var]
Numeric: TypeAlias = Annotated[Number, to_number]
AtomicText: TypeAlias = Annotated[str, to_atomic_text, str]
Text: TypeAlias = Annotated[str, to_text]
Atom: TypeAlias = Annotated[str, to_atom, str]
Items: TypeAlias = Annotated[list[Term], to_items]
