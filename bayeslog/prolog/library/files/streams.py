"""Opening, closing and choosing streams."""

import os
from contextlib import suppress

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import Text, to_atom, to_text
from bayeslog.prolog.library.opening import open_input, open_output
from bayeslog.prolog.library.options import standard_options
from bayeslog.prolog.library.stream_arguments import (
    Input,
    Output,
    find_stream,
    stream_builtin,
    to_file,
    to_stream,
)
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.streams.input_stream import InputStream
from bayeslog.prolog.streams.stream import Stream, StreamError
from bayeslog.prolog.terms.errors import (
    domain_error,
    instantiation_error,
    permission_error,
    uninstantiation_error,
)
from bayeslog.prolog.terms.types import NIL, Term, Var, deref

_OPEN_OPTIONS = ("alias", "bom", "encoding", "eof_action", "reposition", "type")


@builtin("open(+File, +Mode, -Stream) is det", iso=True)
@builtin("open(+File, +Mode, -Stream, +Options) is det", iso=True)
def open_file(m: Machine, file: Term, mode: Term, result: Term, option_list: Term = NIL) -> bool:
    """Opens File to `read`, `write`, `append` or `update`. The options are type(binary),
    alias(Name), encoding(Name), bom(true), eof_action(Action) and reposition(true).

    ?- open('a.txt', write, _S), write(_S, hi), close(_S), read_file_to_string('a.txt', T, []).
    T = "hi"
    """
    if type(file) is Var or type(mode) is Var:
        raise instantiation_error()
    mode, options = to_atom(mode), standard_options(m, option_list, "stream_option", _OPEN_OPTIONS)
    if type(result) is not Var:
        raise uninstantiation_error(result)
    name, streams = to_file(m, file), m.engine.streams
    if mode not in ("read", "write", "append", "update"):
        raise domain_error("io_mode", mode, "use read, write, append or update")
    alias, must_reposition = options.atom("alias", ""), options.flag("reposition")
    if alias in streams.aliases:
        advice = "a stream of that name is still open"
        raise permission_error("open", "source_sink", ("alias", alias), advice)
    stream = open_input(m, name, options) if mode == "read" else open_output(name, mode, options)
    if must_reposition and not stream.can_reposition:
        stream.close()
        raise permission_error("open", "source_sink", ("reposition", "true"))
    stream.can_reposition &= options.flag("reposition", True)
    if "alias" in options:
        streams.aliases[alias] = stream
    return m.unify(result, streams.add(stream).term)


@builtin("open_string(+Text, -Stream) is det")
def open_string(m: Machine, text: Term, result: Term) -> bool:
    """Opens a stream that reads Text.

    ?- open_string("likes(sam, tea).", _S), read(_S, T), close(_S).
    T = likes(sam, tea)
    """
    stream = InputStream(text=to_text(text))
    stream.can_reposition = True
    return m.unify(result, m.engine.streams.add(stream).term)


@builtin("open_null_stream(-Stream) is det")
def open_null_stream(m: Machine, result: Term) -> bool:
    """Opens a stream that discards what is written to it.

    ?- open_null_stream(_S), write(_S, unseen), close(_S).
    Yes
    """
    return m.unify(result, m.engine.streams.add(open_output(os.devnull, "write")).term)


@builtin("close(+Stream) is det", iso=True)
@builtin("close(+Stream, +Options) is det", iso=True)
def close(m: Machine, term: Term, option_list: Term = NIL) -> None:
    """Closes Stream. With force(true), it is no error if the last of its text cannot be written.

    ?- open_string("", _S), close(_S), \\+ is_stream(_S).
    Yes
    """
    if type(term) is Var:
        raise instantiation_error()
    is_forced = standard_options(m, option_list, "close_option", ("force",)).flag("force")
    with suppress(*[StreamError] * is_forced):
        m.engine.streams.close(to_stream(m, term))


@builtin("is_stream(?Term) is semidet")
def is_stream(m: Machine, term: Term) -> bool:
    """True if Term is an open stream or its alias.

    ?- is_stream(user_output).
    Yes
    """
    return find_stream(m, term) is not None


@builtin("current_input(?Stream) is semidet", iso=True)
def current_input(m: Machine, term: Term) -> bool:
    """True if read/1 and get_char/1 now read from Stream.

    ?- current_input(_S), stream_property(_S, alias(A)).
    A = user_input
    """
    return _names(m, term, m.engine.streams.input)


@builtin("current_output(?Stream) is semidet", iso=True)
def current_output(m: Machine, term: Term) -> bool:
    """True if write/1 and format/2 now write to Stream.

    ?- current_output(_S), writeln(_S, hello).
    hello
    """
    return _names(m, term, m.engine.streams.output)


def _names(m: Machine, term: Term, stream: Stream) -> bool:
    if type(term) is Var:
        return m.unify(term, stream.term)
    if (named := find_stream(m, term)) is None:
        raise domain_error("stream", term)
    return named is stream


@builtin("set_input(+Stream) is det", iso=True)
def set_input(m: Machine, stream: Input) -> None:
    """Makes Stream the current input.

    ?- open_string("hello.", _S), set_input(_S), read(T), close(_S).
    T = hello
    """
    m.engine.streams.input = stream


@builtin("set_output(+Stream) is det", iso=True)
def set_output(m: Machine, stream: Output) -> None:
    """Makes Stream the current output.

    ?- open('a.txt', write, _S), set_output(_S), write(hi), close(_S), size_file('a.txt', N).
    N = 2
    """
    m.engine.streams.output = stream


@stream_builtin("flush_output(+Stream) is det", iso=True)
def flush_output(m: Machine, stream: Output) -> None:
    """Sends on any text that is waiting to be written.

    ?- write(working), flush_output, nl.
    working
    """
    stream.flush()


@stream_builtin("at_end_of_stream(+Stream) is semidet", iso=True)
def at_end_of_stream(m: Machine, stream: Input) -> bool:
    """True if there is nothing more to read.

    ?- open_string("a", _S), get_char(_S, C), at_end_of_stream(_S).
    C = a
    """
    return stream.is_at_end()


@builtin("prompt1(+Text) is det")
def prompt_once(m: Machine, text: Text) -> None:
    """Shows Text the next time that a program waits for a line from the keyboard, and only then.

    ?- prompt1('Your name: ').
    Yes
    """
    m.engine.streams.user_input.next_prompt = text


@builtin("prompt(-Old, +New) is det")
def prompt(m: Machine, old: Term, new: Term) -> bool:
    """Changes what is shown when a program waits for a line from the keyboard.

    ?- prompt(Old, 'Your answer: ').
    Old = '|: '
    """
    keyboard = m.engine.streams.user_input
    if not m.unify(old, keyboard.prompt):
        return False
    keyboard.prompt = to_text(deref(new))
    return True
