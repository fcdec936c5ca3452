"""Reading and writing one character, code or byte at a time."""

import sys

from bayeslog.prolog.arithmetic.evaluation import evaluate
from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import character_of_code, to_character, to_integer
from bayeslog.prolog.library.stream_arguments import (
    BinaryInput,
    BinaryOutput,
    TextInput,
    TextOutput,
    stream_builtin,
)
from bayeslog.prolog.machine.flags import is_strict
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.terms.errors import expected, representation_error, type_error
from bayeslog.prolog.terms.types import PrologString, Term, Var

END_OF_FILE = "end_of_file"


def code_of(character: str) -> int:
    """The end of a stream, which is read as "", has the code -1."""
    return ord(character) if character else -1


def _check_character(term: Term) -> None:
    is_character = type(term) is str and (len(term) == 1 or term == END_OF_FILE)
    if type(term) is not Var and not is_character:
        raise type_error("in_character", term)


def _check_code(term: Term) -> None:
    if type(term) is not Var and not -1 <= to_integer(term) <= sys.maxunicode:
        raise representation_error("in_character_code")


def _check_byte(term: Term) -> None:
    if type(term) is not Var and not (type(term) is int and -1 <= term <= 255):
        raise type_error("in_byte", term)


@stream_builtin("get_char(+Stream, ?Char) is semidet", iso=True)
def get_char(m: Machine, stream: TextInput, char: Term) -> bool:
    """Reads the next character, or `end_of_file`.

    ?- open_string("hi", _S), get_char(_S, A), get_char(_S, B).
    A = h
    B = i
    """
    _check_character(char)
    return m.unify(char, stream.read_character() or END_OF_FILE)


@stream_builtin("peek_char(+Stream, ?Char) is semidet", iso=True)
def peek_char(m: Machine, stream: TextInput, char: Term) -> bool:
    """Looks at the next character, or `end_of_file`, and leaves it to be read.

    ?- open_string("hi", _S), peek_char(_S, A), get_char(_S, B).
    A = h
    B = h
    """
    _check_character(char)
    return m.unify(char, stream.peek() or END_OF_FILE)


@stream_builtin("get0(+Stream, ?Code) is semidet")
@stream_builtin("get_code(+Stream, ?Code) is semidet", iso=True)
def get_code(m: Machine, stream: TextInput, code: Term) -> bool:
    """Reads the code of the next character, or -1 at the end.

    ?- open_string("a", _S), get_code(_S, A), get_code(_S, B).
    A = 97
    B = -1
    """
    _check_code(code)
    return m.unify(code, code_of(stream.read_character()))


@stream_builtin("peek_code(+Stream, ?Code) is semidet", iso=True)
def peek_code(m: Machine, stream: TextInput, code: Term) -> bool:
    """Looks at the code of the next character, or -1 at the end, and leaves it to be read.

    ?- open_string("a", _S), peek_code(_S, C).
    C = 97
    """
    _check_code(code)
    return m.unify(code, code_of(stream.peek()))


@stream_builtin("get_byte(+Stream, ?Byte) is semidet", iso=True)
def get_byte(m: Machine, stream: BinaryInput, byte: Term) -> bool:
    """Reads the next byte of a binary stream, or -1 at the end.

    ?- tell(data), write(a), told, open(data, read, _S, [type(binary)]), get_byte(_S, B).
    B = 97
    """
    _check_byte(byte)
    return m.unify(byte, code_of(stream.read_character()))


@stream_builtin("peek_byte(+Stream, ?Byte) is semidet", iso=True)
def peek_byte(m: Machine, stream: BinaryInput, byte: Term) -> bool:
    """Looks at the next byte of a binary stream, or -1 at the end, and leaves it to be read.

    ?- tell(data), write(a), told, open(data, read, _S, [type(binary)]), peek_byte(_S, B).
    B = 97
    """
    _check_byte(byte)
    return m.unify(byte, code_of(stream.peek()))


@builtin("get_single_char(-Code) is det")
def get_single_char(m: Machine, code: Term) -> bool:
    """Reads a line from the keyboard, and gives the code of its first character that is not blank.
    An empty line gives 10, and the end of the input -1.

    ?- get_single_char(C).
    C = -1
    """
    line, end = m.engine.streams.user_input.read_until("\n")
    return m.unify(code, code_of((line.strip() + end)[:1]))


@stream_builtin("put_char(+Stream, +Char) is det", iso=True)
def put_char(m: Machine, stream: TextOutput, char: Term) -> None:
    """Writes one character.

    ?- put_char(a), nl.
    a
    """
    if type(char) in (int, PrologString) and not is_strict(m.engine.flags):
        char = character_of_code(char) if type(char) is int else char.text
    stream.write(to_character(char))


@stream_builtin("put_code(+Stream, +Code) is det", iso=True)
def put_code(m: Machine, stream: TextOutput, code: Term) -> None:
    """Writes the character that has this code.

    ?- put_code(97), nl.
    a
    """
    stream.write(character_of_code(to_integer(code)))


@stream_builtin("put_byte(+Stream, +Byte) is det", iso=True)
def put_byte(m: Machine, stream: BinaryOutput, byte: Term) -> None:
    """Writes a byte, from 0 to 255, to a binary stream.

    ?- open(data, write, _S, [type(binary)]), put_byte(_S, 200), close(_S), size_file(data, N).
    N = 1
    """
    if type(byte) is not int or not 0 <= byte <= 255:
        raise expected("byte", byte)
    stream.write(chr(byte))


@stream_builtin("nl(+Stream) is det", iso=True)
def nl(m: Machine, stream: TextOutput) -> None:
    """Ends the line.

    ?- write(one), nl, write(two), nl.
    one
    two
    """
    stream.write("\n")


@stream_builtin("tab(+Stream, +Count) is det")
def tab(m: Machine, stream: TextOutput, expression: Term) -> None:
    """Writes Count spaces. Count may be an expression.

    ?- write(a), tab(1 + 2), write(b), nl.
    a   b
    """
    count = max(to_integer(evaluate(expression)), 0)
    m.engine.limits.reserve(count)
    stream.write(" " * count)
