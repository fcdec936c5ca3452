"""The kinds of character, and upper and lower case."""

import sys
from collections.abc import Callable, Iterator
from typing import Final

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import (
    AtomicText,
    character_of_code,
    is_character_code,
    to_character,
)
from bayeslog.prolog.library.text.atoms import has_text
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.machine.wrappers import try_each
from bayeslog.prolog.terms.errors import type_error
from bayeslog.prolog.terms.types import PrologString, Term, Var, deref, fresh

_END_OF_FILE: Final = -1
_DIGITS: Final = "0123456789"
_NO_BREAK_SPACES: Final = "\xa0\u2007\u202f"


def _recase(text: str, change: Callable[[str], str]) -> str:
    """Letter for letter, so that ß stays as it is."""
    return "".join(new if len(new := change(char)) == 1 else char for char in text)


def upper(text: str) -> str:
    return text.upper() if text.isascii() else _recase(text, str.upper)


def lower(text: str) -> str:
    return text.lower() if text.isascii() else _recase(text, str.lower)


def _is_space(char: str) -> bool:
    return char in " \t\n\v\f\r" or (
        char > "\x85" and char.isspace() and char not in _NO_BREAK_SPACES
    )


def _is_control(char: str) -> bool:
    return char < " " or "\x7f" <= char < "\xa0"


def _is_graphic(char: str) -> bool:
    return not _is_control(char) and not _is_space(char)


def _is_punctuation(char: str) -> bool:
    return _is_graphic(char) and not char.isalnum()


_CLASSES: Final[dict[str, Callable[[str], bool]]] = {
    "alnum": str.isalnum,
    "alpha": str.isalpha,
    "csym": lambda char: char.isalnum() or char == "_",
    "csymf": lambda char: char.isalpha() or char == "_",
    "prolog_var_start": lambda char: char.isupper() or char == "_",
    "prolog_atom_start": lambda char: char.isalpha() and not char.isupper(),
    "prolog_identifier_continue": lambda char: char.isalnum() or char == "_",
    "prolog_symbol": lambda char: char in "#$&*+-./:<=>?@\\^~",
    "decimal": str.isdecimal,
    "ascii": str.isascii,
    "white": " \t".__contains__,
    "cntrl": _is_control,
    "digit": _DIGITS.__contains__,
    "print": lambda char: not _is_control(char),
    "graph": _is_graphic,
    "lower": str.islower,
    "upper": str.isupper,
    "punct": _is_punctuation,
    "space": _is_space,
    "end_of_file": lambda char: False,
    "end_of_line": "\n\v\f\r".__contains__,
    "newline": "\n".__eq__,
    "period": ".!?".__contains__,
    "quote": "'\"`".__contains__,
}
_ASCII_ONLY: Final = "ascii digit end_of_line newline paren period prolog_symbol quote white xdigit"

# The argument that each of these types has for a character, or None.
_WEIGHTS: Final[dict[str, Callable[[str], int | None]]] = {
    "digit": lambda char: int(char) if char in _DIGITS else None,
    "xdigit": lambda char: int(char, 16) if char in _DIGITS + "abcdefABCDEF" else None,
}
_PARTNERS: Final[dict[str, Callable[[str], str | None]]] = {
    "lower": lambda char: upper(char) if char.islower() else None,
    "upper": lambda char: lower(char) if char.isupper() else None,
    "to_lower": upper,
    "to_upper": lower,
    "paren": {"(": ")", "[": "]", "{": "}"}.get,
}
# And the way back, from the argument to the character.
_ORIGINS: Final[dict[str, Callable[[str], str]]] = {
    "lower": lower,
    "upper": upper,
    "to_lower": lower,
    "to_upper": upper,
    "paren": lambda char: {")": "(", "]": "[", "}": "{"}.get(char, char),
}


@builtin("char_type(?Char, ?Type) is nondet", pure=True)
def char_type(m: Machine, char: Term, kind: Term, *, then: Step) -> Step | None:
    """True if Char is of this type: `alpha`, `alnum`, `csym`, `csymf`, `digit`, `digit(Weight)`,
    `xdigit(Weight)`, `space`, `white`, `punct`, `graph`, `print`, `cntrl`, `ascii`, `upper`,
    `upper(Lower)`, `lower`, `lower(Upper)`, `to_lower(Upper)`, `to_upper(Lower)`, `end_of_line`,
    `newline`, `period`, `quote` or `paren(Close)`.

    ?- char_type('7', digit(Weight)), char_type(Capital, upper(a)).
    Weight = 7
    Capital = 'A'
    """
    if type(kind) is str and type(char) is str and len(char) == 1 and kind in _CLASSES:
        return then if _CLASSES[kind](char) else None
    return _search(m, char, kind, str, then)


def _search(
    m: Machine, char: Term, kind: Term, spell: Callable[[str], Term], then: Step
) -> Step | None:
    if char == _END_OF_FILE or (kind == "end_of_file" and type(char) is Var):
        return then if m.unify(char, _END_OF_FILE) and m.unify(kind, "end_of_file") else None
    if type(kind) is Var:
        letter = _letter(char)
        kinds = [*_CLASSES, *((name, fresh()) for name in (*_WEIGHTS, *_PARTNERS))]
        return try_each(
            m,
            iter(kinds),
            lambda each: _is_of(m, letter, each, spell) and m.unify(kind, each),
            then,
        )
    if not (kind in _CLASSES if type(kind) is str else _has_argument(kind)):
        raise type_error("char_type", kind)
    if type(char) is not Var:
        return then if _is_of(m, _letter(char), kind, spell) else None
    return try_each(
        m,
        _candidates(kind),
        lambda each: _is_of(m, each, kind, spell) and m.unify(char, spell(each)),
        then,
    )


@builtin("code_type(?Code, ?Type) is nondet", pure=True)
def code_type(m: Machine, code: Term, kind: Term, *, then: Step) -> Step | None:
    """As char_type/2, but it gives character codes.

    ?- code_type(0'a, lower(Upper)).
    Upper = 65
    """
    if type(kind) is str and type(code) is int and 0 <= code < 128 and kind in _CLASSES:
        return then if _CLASSES[kind](chr(code)) else None
    return _search(m, code, kind, ord, then)


def _letter(term: Term) -> str:
    if type(term) is str and len(term) == 1:
        return term
    if type(term) is int:
        return chr(term) if 0 <= term < 128 else character_of_code(term)
    return to_character(term.text if type(term) is PrologString else term)


def _has_argument(kind: Term) -> bool:
    return type(kind) is tuple and len(kind) == 2 and (kind[0] in _WEIGHTS or kind[0] in _PARTNERS)


def _is_of(m: Machine, letter: str, kind: Term, spell: Callable[[str], Term]) -> bool:
    """Whether the letter is of this type, whose argument it may bind."""
    if type(kind) is str:
        return _CLASSES[kind](letter)
    name, argument = kind[0], deref(kind[1])
    if name in _WEIGHTS:
        weight = _WEIGHTS[name](letter)
        return weight is not None and m.unify(argument, weight)
    if (partner := _PARTNERS[name](letter)) is None:
        return False
    if type(argument) is Var:
        return m.unify(argument, spell(partner))
    given = _letter(argument)
    return given == partner or (name.startswith("to_") and given == letter)


def _candidates(kind: Term) -> Iterator[str]:
    """The characters that may be of this type."""
    if type(kind) is tuple and kind[0] in _PARTNERS and type(deref(kind[1])) is not Var:
        yield _ORIGINS[kind[0]](_letter(deref(kind[1])))
        return
    name = kind if type(kind) is str else kind[0]
    yield from map(chr, range(128))
    if name not in _ASCII_ONLY.split():
        yield from map(chr, filter(is_character_code, range(128, sys.maxunicode + 1)))


@builtin("upcase_atom(+Text, -Atom) is det", pure=True)
def upcase_atom(m: Machine, text: AtomicText, atom: Term) -> bool:
    """Atom is Text in capitals.

    ?- upcase_atom(yes, Atom).
    Atom = 'YES'
    """
    return has_text(m, atom, upper(text))


@builtin("downcase_atom(+Text, -Atom) is det", pure=True)
def downcase_atom(m: Machine, text: AtomicText, atom: Term) -> bool:
    """Atom is Text in small letters.

    ?- downcase_atom('Sunny', Atom).
    Atom = sunny
    """
    return has_text(m, atom, lower(text))


@builtin("string_upper(+Text, -String) is det", pure=True)
def string_upper(m: Machine, text: AtomicText, string: Term) -> bool:
    """String is Text in capitals.

    ?- string_upper("yes", String).
    String = "YES"
    """
    return has_text(m, string, upper(text), PrologString)


@builtin("string_lower(+Text, -String) is det", pure=True)
def string_lower(m: Machine, text: AtomicText, string: Term) -> bool:
    """String is Text in small letters.

    ?- string_lower("Sunny", String).
    String = "sunny"
    """
    return has_text(m, string, lower(text), PrologString)
