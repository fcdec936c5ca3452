"""Input and output as the older textbooks do it: see/1, tell/1 and their kin."""

from collections.abc import Callable

from bayeslog.prolog.arithmetic.evaluation import evaluate
from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import character_of_code, to_character
from bayeslog.prolog.library.io.character_io import code_of
from bayeslog.prolog.library.opening import open_input, open_output
from bayeslog.prolog.library.stream_arguments import (
    TextInput,
    TextOutput,
    find_stream,
    is_stream_term,
    stream_builtin,
    to_file,
    to_input,
    to_output,
)
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.streams.stream import Stream
from bayeslog.prolog.terms.types import Term


class _Switches:
    """What see/1 and tell/1 have opened, and which stream each one took over from."""

    def __init__(self, engine: Engine) -> None:
        self.opened: dict[tuple[str, bool], Term] = {}
        self.before: dict[Stream, Term] = {}


def _switch(m: Machine, term: Term, current: Stream, opener: Callable[[str], Stream]) -> Term:
    """The term of the stream to change to, which is opened unless it is open already."""
    if (type(term) is str and term == "user") or is_stream_term(term) or find_stream(m, term):
        return term
    switches, key = m.engine.part(_Switches), (to_file(m, term), current.mode == "read")
    if not find_stream(m, switches.opened.get(key)):
        stream = m.engine.streams.add(opener(key[0]))
        switches.opened[key], switches.before[stream] = stream.term, current.term
    return switches.opened[key]


def _finish(m: Machine, current: Stream) -> Term:
    """Close a stream, and give the term of the one to go back to."""
    before = m.engine.part(_Switches).before.pop(current, None)
    m.engine.streams.close(current)
    return before if find_stream(m, before) else "user"


@builtin("see(+File) is det")
def see(m: Machine, file: Term) -> None:
    """Reads from File from now on, going on where it left off if it is open. `user` is the
    keyboard.

    ?- tell('a.pl'), write('hello.'), told, see('a.pl'), read(T), seen.
    T = hello
    """
    streams = m.engine.streams
    streams.input = to_input(m, _switch(m, file, streams.input, lambda name: open_input(m, name)))


@builtin("seen is det")
def seen(m: Machine) -> None:
    """Closes the current input, and goes back to the one before.

    ?- tell('a.pl'), told, see('a.pl'), seen, seeing(S).
    S = user
    """
    m.engine.streams.input = to_input(m, _finish(m, m.engine.streams.input))


@builtin("seeing(?Stream) is semidet")
def seeing(m: Machine, term: Term) -> bool:
    """True if Stream is the current input. The keyboard is `user`.

    ?- seeing(S).
    S = user
    """
    streams = m.engine.streams
    return m.unify(term, "user" if streams.input is streams.user_input else streams.input.term)


@builtin("tell(+File) is det")
def tell(m: Machine, file: Term, mode: str = "write") -> None:
    """Writes to File from now on, emptying it unless it is open. `user` is the screen.

    ?- tell('a.txt'), write(hi), told, read_file_to_string('a.txt', T, []).
    T = "hi"
    """
    streams = m.engine.streams
    term = _switch(m, file, streams.output, lambda name: open_output(name, mode))
    streams.output = to_output(m, term)


@builtin("append(+File) is det")
def append(m: Machine, file: Term) -> None:
    """Like tell/1, but adds to the end of File.

    ?- tell(log), write(a), told, append(log), write(b), told, read_file_to_string(log, T, []).
    T = "ab"
    """
    tell(m, file, "append")


@builtin("told is det")
def told(m: Machine) -> None:
    """Closes the current output, and goes back to the one before.

    ?- tell('a.txt'), write(hidden), told, writeln(shown).
    shown
    """
    m.engine.streams.output = to_output(m, _finish(m, m.engine.streams.output))


@builtin("telling(?Stream) is semidet")
def telling(m: Machine, term: Term) -> bool:
    """True if Stream is the current output. The screen is `user`.

    ?- telling(S).
    S = user
    """
    streams = m.engine.streams
    return m.unify(term, "user" if streams.output is streams.user_output else streams.output.term)


@stream_builtin("get(+Stream, ?Code) is semidet")
def get(m: Machine, stream: TextInput, code: Term) -> bool:
    """Reads the code of the next character that is not blank, or -1 at the end.

    ?- open_string("  a", _S), get(_S, C).
    C = 97
    """
    while (character := stream.read_character()).isspace():
        pass
    return m.unify(code, code_of(character))


@stream_builtin("skip(+Stream, +Char) is det")
def skip(m: Machine, stream: TextInput, char: Term) -> None:
    """Reads up to and including the next Char, which is a character or its code.

    ?- open_string("a,b", _S), skip(_S, ','), get_char(_S, C).
    C = b
    """
    stream.read_until(_character(char))


@stream_builtin("put(+Stream, +Char) is det")
def put(m: Machine, stream: TextOutput, char: Term) -> None:
    """Writes a character, which may be given by its code.

    ?- put(104), put(i), nl.
    hi
    """
    stream.write(_character(char))


def _character(term: Term) -> str:
    return to_character(term) if type(term) is str else character_of_code(evaluate(term))


@builtin("ttyflush is det")
def ttyflush(m: Machine) -> None:
    """Shows any text that is waiting to be written to the screen.

    ?- write(working), ttyflush, nl.
    working
    """
    m.engine.streams.user_output.flush()
