"""Converting between atoms, strings, numbers and lists of characters."""

from collections.abc import Callable
from typing import Final

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import (
    IntegerOrVariable,
    Text,
    character_of_code,
    to_atom,
    to_atomic_text,
    to_character,
    to_natural,
    to_number,
    to_text,
)
from bayeslog.prolog.machine.flags import is_strict
from bayeslog.prolog.machine.limits import BYTES_PER_CELL
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.syntax.numbers import format_number, parse_number
from bayeslog.prolog.terms.errors import expected, syntax_error, type_error
from bayeslog.prolog.terms.types import (
    CONS,
    NIL,
    Number,
    PrologString,
    Term,
    Var,
    is_compound,
    split_list,
)

Spelling = Callable[[Machine, str], Term]

# Nothing made from a shorter text is worth checking against the limit on memory.
LONG_TEXT: Final = 10_000


def as_chars(m: Machine, text: str, tail: Term = NIL) -> Term:
    if len(text) > LONG_TEXT:
        m.engine.limits.reserve(len(text) * BYTES_PER_CELL)
    for char in text[::-1]:
        tail = (CONS, char, tail)
    return tail


def as_codes(m: Machine, text: str, tail: Term = NIL) -> Term:
    if len(text) > LONG_TEXT:
        m.engine.limits.reserve(len(text) * BYTES_PER_CELL)
    for code in map(ord, text[::-1]):
        tail = (CONS, code, tail)
    return tail


def has_text(m: Machine, term: Term, text: str, kind: Callable[[str], Term] = str) -> bool:
    """Bind a variable to the text as an atom or string, or compare an atomic term's text to it."""
    if type(term) is Var:
        return m.unify(term, text if kind is str else kind(text))
    return to_atomic_text(term) == text


def _spelled(letters: Term) -> str:
    """The text of a list of characters or codes, or of a string that stands for one."""
    if not (is_compound(letters, CONS, 2) or type(letters) is PrologString or letters == NIL):
        raise expected("list", letters)
    return to_text(letters)


def _is_spelled_out(letters: Term) -> bool:
    items, end = split_list(letters)
    return type(end) is not Var and Var not in map(type, items)


def _spells(m: Machine, letters: Term, text: str, spelling: Spelling) -> bool:
    if type(letters) is not Var and _is_spelled_out(letters):
        return _spelled(letters) == text
    return m.unify(letters, spelling(m, text))


@builtin("atom_chars(?Atom, ?Chars) is semidet", iso=True, pure=True)
def atom_chars(m: Machine, atom: Term, letters: Term, spelling: Spelling = as_chars) -> bool:
    """True if Chars lists the characters of Atom. Either gives the other.

    ?- atom_chars(yes, Chars), atom_chars(Atom, [n, o]).
    Chars = [y, e, s]
    Atom = no
    """
    if type(atom) is Var:
        return m.unify(atom, _spelled(letters))
    return _spells(m, letters, atom if type(atom) is str else to_atomic_text(atom), spelling)


@builtin("atom_codes(?Atom, ?Codes) is semidet", iso=True, pure=True)
def atom_codes(m: Machine, atom: Term, codes: Term) -> bool:
    """True if Codes lists the character codes of Atom. Either gives the other.

    ?- atom_codes(abc, Codes).
    Codes = [97, 98, 99]
    """
    return atom_chars(m, atom, codes, as_codes)


@builtin("string_chars(?String, ?Chars) is semidet", pure=True)
def string_chars(m: Machine, string: Term, letters: Term, spelling: Spelling = as_chars) -> bool:
    """True if Chars lists the characters of String. Either gives the other.

    ?- string_chars(String, [o, k]).
    String = "ok"
    """
    if type(string) is Var:
        return m.unify(string, PrologString(_spelled(letters)))
    return _spells(m, letters, to_text(string), spelling)


@builtin("string_codes(?String, ?Codes) is semidet", pure=True)
def string_codes(m: Machine, string: Term, codes: Term) -> bool:
    """True if Codes lists the character codes of String. Either gives the other.

    ?- string_codes("ok", Codes).
    Codes = [111, 107]
    """
    return string_chars(m, string, codes, as_codes)


@builtin("number_chars(?Number, ?Chars) is semidet", iso=True, pure=True)
def number_chars(m: Machine, number: Term, letters: Term, spelling: Spelling = as_chars) -> bool:
    """True if Chars spells Number. Characters that spell no number are a syntax error.

    ?- number_chars(N, ['4', '2']).
    N = 42
    """
    if type(number) is not Var:
        to_number(number)
        if not _is_spelled_out(letters):
            return m.unify(letters, spelling(m, format_number(number)))
    if (value := parse_number(_spelled(letters))) is None:
        raise syntax_error("illegal_number")
    return m.unify(number, value)


@builtin("number_codes(?Number, ?Codes) is semidet", iso=True, pure=True)
def number_codes(m: Machine, number: Term, codes: Term) -> bool:
    """True if Codes spells Number. Codes that spell no number are a syntax error.

    ?- number_codes(N, `0.5`).
    N = 0.5
    """
    return number_chars(m, number, codes, as_codes)


@builtin("name(?Atomic, ?Codes) is semidet", pure=True)
def name(m: Machine, atomic: Term, codes: Term) -> bool:
    """As atom_codes/2, but codes that spell a number give that number.

    ?- name(X, `42`), name(Y, `4x`).
    X = 42
    Y = '4x'
    """
    if type(atomic) is not Var:
        return atom_codes(m, atomic, codes)
    text = _spelled(codes)
    number = _exact_number(text)
    return m.unify(atomic, text if number is None else number)


def _exact_number(text: str) -> Number | None:
    """The number that the text spells, with no layout or comment before it."""
    return parse_number(text) if text[:1].isdigit() or text.startswith(("-", "+")) else None


@builtin("atom_number(?Atom, ?Number) is semidet", pure=True)
def atom_number(m: Machine, atom: Term, number: Term) -> bool:
    """True if Atom spells Number. It fails if Atom spells no number.

    ?- atom_number('0.25', N).
    N = 0.25
    """
    if type(atom) is Var:
        return m.unify(atom, format_number(to_number(number)))
    if type(atom) is not str and type(atom) is not PrologString:
        raise type_error("atom", atom)
    return number_string(m, number, atom)


@builtin("number_string(?Number, ?String) is semidet", pure=True)
def number_string(m: Machine, number: Term, string: Term) -> bool:
    """True if String spells Number. It fails if String spells no number.

    ?- number_string(N, "42").
    N = 42
    """
    if type(string) is Var:
        return m.unify(string, PrologString(format_number(to_number(number))))
    value = _exact_number(to_text(string))
    return value is not None and m.unify(number, value)


@builtin("atom_string(?Atom, ?String) is semidet", pure=True)
def atom_string(m: Machine, atom: Term, string: Term) -> bool:
    """True if Atom and String have the same text. Either gives the other.

    ?- atom_string(Atom, "sunny").
    Atom = sunny
    """
    if type(atom) is Var:
        return m.unify(atom, to_text(string))
    return text_to_string(m, to_text(atom), string)


@builtin("string_to_atom(?String, ?Atom) is semidet", pure=True)
def string_to_atom(m: Machine, string: Term, atom: Term) -> bool:
    """As atom_string/2, with the arguments the other way round.

    ?- string_to_atom("sunny", Atom).
    Atom = sunny
    """
    return atom_string(m, atom, string)


@builtin("text_to_string(+Text, -String) is det", pure=True)
def text_to_string(m: Machine, text: Text, string: Term) -> bool:
    """String has the text of an atom, a string, or a list of characters or codes.

    ?- text_to_string([o, k], String).
    String = "ok"
    """
    return m.unify(string, PrologString(text)) if type(string) is Var else to_text(string) == text


@builtin("char_code(?Char, ?Code) is semidet", iso=True, pure=True)
def char_code(m: Machine, char: Term, code: IntegerOrVariable) -> bool:
    """True if Code is the Unicode number of Char. Either gives the other.

    ?- char_code(Char, 97).
    Char = a
    """
    if type(char) is Var:
        return m.unify(char, character_of_code(code))
    return m.unify(code, ord(to_character(char)))


@builtin("atom_length(+Atom, ?Length) is det", iso=True, pure=True)
def atom_length(m: Machine, atom: Term, length: IntegerOrVariable) -> bool:
    """True if Atom, or a number or other text, has Length characters.

    ?- atom_length(hello, N).
    N = 5
    """
    if type(atom) is str and type(length) is Var:
        return m.unify(length, len(atom))
    if is_strict(m.engine.flags):
        text = to_atom(atom)
        if type(length) is int:
            to_natural(length)
    else:
        text = to_text(atom) if is_compound(atom, CONS, 2) else to_atomic_text(atom)
    return m.unify(length, len(text))


@builtin("string_length(+Text, ?Length) is det", pure=True)
def string_length(m: Machine, text: Text, length: IntegerOrVariable) -> bool:
    """True if Text has Length characters.

    ?- string_length("hello", N).
    N = 5
    """
    return m.unify(length, len(text))
