"""What is known about a stream, and where it has got to."""

from collections.abc import Iterator

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import to_atom
from bayeslog.prolog.library.opening import CODECS, EOF_ACTIONS
from bayeslog.prolog.library.options import Options
from bayeslog.prolog.library.stream_arguments import (
    AnyStream,
    find_stream,
    is_stream_term,
    to_stream,
)
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.streams.input_stream import InputStream
from bayeslog.prolog.streams.stream import Position, Stream
from bayeslog.prolog.terms.errors import (
    domain_error,
    existence_error,
    instantiation_error,
    permission_error,
)
from bayeslog.prolog.terms.types import Term, Var, deref, is_compound, make_list, parts
from bayeslog.prolog.terms.unify import can_unify

_POSITION = "$stream_position"
_POSITION_FIELDS = ("char_count", "line_count", "line_position", "byte_count")
_WITHOUT_EFFECT = ("buffer", "buffer_size", "newline", "tty", "close_on_abort")
_PROPERTIES = {("input", 0), ("output", 0)} | {
    (name, 1)
    for name in (
        *("alias", "encoding", "end_of_stream", "eof_action", "file_name"),
        *("mode", "position", "reposition", "tty", "type"),
    )
}


def position_term(stream: Stream) -> Term:
    return (_POSITION, *stream.position())


def _to_position(term: Term) -> Position:
    if type(term) is Var:
        raise instantiation_error()
    fields = [deref(field) for field in term[1:]] if is_compound(term, _POSITION, 4) else []
    if not fields or not all(type(field) is int and 0 <= field < 1 << 62 for field in fields):
        raise domain_error("stream_position", term)
    return Position(*fields)


@builtin("stream_property(?Stream, ?Property) is nondet", iso=True)
def stream_property(m: Machine, term: Term, wanted: Term) -> list[tuple[Term, Term]]:
    """True for each of input, output, alias(A), file_name(F), mode(M), type(T), encoding(E),
    position(P), end_of_stream(E), eof_action(A), reposition(B) and tty(true) that Stream has.

    ?- open_string("a", _S), stream_property(_S, end_of_stream(E)).
    E = not
    """
    if type(term) is Var:
        named = [(stream.term, stream) for stream in m.engine.streams.by_number.values()]
    elif stream := find_stream(m, term):
        named = [(term, stream)]
    else:
        raise (existence_error if is_stream_term(term) else domain_error)("stream", term)
    if type(wanted) is not Var and (parts(wanted)[0], len(parts(wanted)) - 1) not in _PROPERTIES:
        raise domain_error("stream_property", wanted)
    return [
        (name, each)
        for name, stream in named
        for each in _properties(m, stream)
        if can_unify(wanted, each)
    ]


def _properties(m: Machine, stream: Stream) -> Iterator[Term]:
    if stream.file_name is not None:
        yield ("file_name", stream.file_name)
    yield ("mode", stream.mode)
    yield "input" if stream.mode == "read" else "output"
    yield from (("alias", name) for name, its in m.engine.streams.aliases.items() if its is stream)
    yield ("position", position_term(stream))
    if isinstance(stream, InputStream):
        yield ("end_of_stream", stream.end_of_stream())
    yield ("eof_action", stream.eof_action)
    yield ("reposition", "true" if stream.can_reposition else "false")
    yield ("type", "binary" if stream.is_binary else "text")
    yield ("encoding", stream.encoding)
    if stream.is_terminal:
        yield ("tty", "true")


@builtin("set_stream(+Stream, +Property) is det")
def set_stream(m: Machine, stream: AnyStream, setting: Term) -> None:
    """Gives Stream an alias(Name) or an eof_action(Action). Buffering needs no setting, and an
    encoding is chosen in open/4.

    ?- open_string("hello.", _S), set_stream(_S, alias(data)), read(data, T).
    T = hello
    """
    known = ("alias", "eof_action", "encoding", *_WITHOUT_EFFECT)
    options = Options(make_list([setting]), "stream_property", known)
    codec = CODECS[stream.encoding]
    if CODECS[options.atom("encoding", stream.encoding, CODECS)] != codec:
        raise permission_error("encoding", "stream", stream.term, "give the encoding to open/4")
    stream.eof_action = options.atom("eof_action", stream.eof_action, EOF_ACTIONS)
    if "alias" in options:
        m.engine.streams.aliases[options.atom("alias", "")] = stream


@builtin("set_stream_position(+Stream, +Position) is det", iso=True)
def set_stream_position(m: Machine, term: Term, position: Term) -> None:
    """Goes back, or on, to a position that stream_property/2 gave.

    ?- open_string("a", _S), stream_property(_S, position(_P)), get_char(_S, A),
       set_stream_position(_S, _P), get_char(_S, B).
    A = a
    B = a
    """
    if type(position) is Var:
        raise instantiation_error()
    stream, place = to_stream(m, term), _to_position(position)
    if not stream.can_reposition:
        raise permission_error("reposition", "stream", term)
    stream.move_to(place)


@builtin("stream_position_data(?Field, +Position, ?Value) is nondet")
def stream_position_data(m: Machine, field: Term, position: Term, value: Term) -> list[Term]:
    """True if Position has this char_count, line_count, line_position or byte_count.

    ?- open_string("", _S), stream_property(_S, position(_P)),
       stream_position_data(line_count, _P, N).
    N = 1
    """
    return [
        (name, position, number)
        for name, number in zip(_POSITION_FIELDS, _to_position(position), strict=True)
        if type(field) is Var or name == to_atom(field)
    ]


@builtin("line_count(+Stream, -Line) is det")
def line_count(m: Machine, stream: AnyStream, line: Term) -> bool:
    """True if Stream has reached this line, counting from 1.

    ?- open_string("a\\nb", _S), read_line_to_string(_S, _), line_count(_S, N).
    N = 2
    """
    return m.unify(line, stream.position().line)


@builtin("line_position(+Stream, -Column) is det")
def line_position(m: Machine, stream: AnyStream, column: Term) -> bool:
    """True if Stream has reached this column, counting from 0.

    ?- open_string("abc", _S), get_char(_S, _), line_position(_S, N).
    N = 1
    """
    return m.unify(column, stream.position().column)


@builtin("character_count(+Stream, -Count) is det")
def character_count(m: Machine, stream: AnyStream, count: Term) -> bool:
    """True if Count characters have been read from Stream, or written to it.

    ?- open_null_stream(_S), write(_S, hello), character_count(_S, N).
    N = 5
    """
    return m.unify(count, stream.position().characters)
