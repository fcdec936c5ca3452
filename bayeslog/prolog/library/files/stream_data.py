"""Looking ahead in a stream, moving about in it, and copying it."""

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import Atom, Integer, Natural
from bayeslog.prolog.library.stream_arguments import Input, Output, stream_builtin
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.terms.errors import domain_error, permission_error
from bayeslog.prolog.terms.types import PrologString, Term


@builtin("peek_string(+Stream, +Length, -String) is det")
def peek_string(m: Machine, stream: Input, length: Natural, string: Term) -> bool:
    """Looks at up to Length characters, and leaves them to be read.

    ?- open_string("hello", _S), peek_string(_S, 2, Start), get_char(_S, Char).
    Start = "he"
    Char = h
    """
    return m.unify(string, PrologString(stream.look_ahead(length)))


@builtin("seek(+Stream, +Offset, +From, -Place) is det")
def seek(m: Machine, stream: Input, offset: Integer, origin: Atom, place: Term) -> bool:
    """Moves an input Stream to Offset characters From `bof`, `current` or `eof`.

    ?- open_string("hello", _S), seek(_S, -1, eof, Place), get_char(_S, Char).
    Place = 4
    Char = o
    """
    if not stream.can_reposition:
        raise permission_error("reposition", "stream", stream.term)
    if origin not in ("bof", "current", "eof"):
        raise domain_error("seek_method", origin, "use bof, current or eof")
    if origin == "eof":
        stream.read()
    here = stream.position()
    target = offset + (0 if origin == "bof" else here.offset)
    if target < 0:
        raise domain_error("position", target)
    stream.move_to(here._replace(offset=target))
    return m.unify(place, stream.position().offset)


@builtin("copy_stream_data(+From, +To) is det")
@builtin("copy_stream_data(+From, +To, +Length) is det")
def copy_stream_data(m: Machine, source: Input, target: Output, length: Natural = -1) -> None:
    """Reads all that is left in one stream, or Length characters, and writes it to another.

    ?- open_string("hello", _S), copy_stream_data(_S, user_output), nl.
    hello
    """
    target.write(source.read(None if length < 0 else length))


@stream_builtin("skip_line(+Stream) is det")
def skip_line(m: Machine, stream: Input) -> None:
    """Reads to the start of the next line.

    ?- open_string("title\\nbody", _S), skip_line(_S), get_char(_S, Char).
    Char = b
    """
    stream.read_until("\n")
