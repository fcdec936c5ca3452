"""Reading lines, fields and whole files as text."""

from contextlib import closing

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import Text, to_natural
from bayeslog.prolog.library.io.character_io import END_OF_FILE, code_of
from bayeslog.prolog.library.opening import open_input
from bayeslog.prolog.library.options import Options
from bayeslog.prolog.library.stream_arguments import FileName, Input
from bayeslog.prolog.library.text.atoms import as_codes
from bayeslog.prolog.machine.interpreter import call
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.streams.input_stream import InputStream
from bayeslog.prolog.terms.types import NIL, PrologString, Term, Var


def _next_line(stream: InputStream) -> str | None:
    line, end = stream.read_until("\n")
    return line.removesuffix("\r") if line or end else None


@builtin("read_line_to_string(+Stream, -String) is det")
def read_line_to_string(m: Machine, stream: Input, string: Term) -> bool:
    """Reads a line without its line end, or gives `end_of_file`. The keyboard is `user_input`.

    ?- open_string("one\\ntwo", _S), read_line_to_string(_S, Line).
    Line = "one"
    """
    line = _next_line(stream)
    return m.unify(string, END_OF_FILE if line is None else PrologString(line))


@builtin("read_line_to_codes(+Stream, -Codes) is det")
def read_line_to_codes(m: Machine, stream: Input, result: Term) -> bool:
    """Reads the codes of a line without its line end, or gives `end_of_file`.

    ?- open_string("hi\\nthere", _S), read_line_to_codes(_S, Codes).
    Codes = [104, 105]
    """
    line = _next_line(stream)
    return m.unify(result, END_OF_FILE if line is None else as_codes(m, line))


@builtin("read_line_to_codes(+Stream, -Codes, ?Tail) is det")
def read_line_with_tail(m: Machine, stream: Input, result: Term, tail: Term) -> bool:
    """Reads the codes of a line with its line end, followed by Tail. At the end, Tail is `[]`.

    ?- open_string("hi\\nthere", _S), read_line_to_codes(_S, Codes, []).
    Codes = [104, 105, 10]
    """
    line, end = stream.read_until("\n")
    return m.unify(result, as_codes(m, line + end, tail)) and (bool(end) or m.unify(tail, NIL))


@builtin("read_string(+Stream, ?Length, -String) is det")
def read_string(m: Machine, stream: Input, length: Term, string: Term) -> bool:
    """Reads up to Length characters, or all that are left if Length is unbound.

    ?- open_string("hello", _S), read_string(_S, 2, A), read_string(_S, _, B).
    A = "he"
    B = "llo"
    """
    if type(length) is not Var:
        return m.unify(string, PrologString(stream.read(to_natural(length))))
    text = stream.read()
    return m.unify(length, len(text)) and m.unify(string, PrologString(text))


@builtin("read_string(+Stream, +Separators, +Padding, -Separator, -String) is det")
def read_field(
    m: Machine, stream: Input, separators: Text, padding: Text, separator: Term, string: Term
) -> bool:
    """Reads up to one of the Separators, and strips Padding from both ends. Separator is the code
    that was met, or -1 at the end.

    ?- open_string(" sunny , hot", _S), read_string(_S, ",", " ", Sep, Field).
    Sep = 44
    Field = "sunny"
    """
    while stream.peek() and stream.peek() in padding:
        stream.read_character()
    text, end = stream.read_until(separators)
    return m.unify(separator, code_of(end)) and m.unify(string, PrologString(text.rstrip(padding)))


@builtin("read_stream_to_codes(+Stream, -Codes) is det")
@builtin("read_stream_to_codes(+Stream, -Codes, ?Tail) is det")
def read_stream_to_codes(m: Machine, stream: Input, result: Term, tail: Term = NIL) -> bool:
    """Reads the codes of all that is left in Stream.

    ?- open_string("hi", _S), read_stream_to_codes(_S, Codes).
    Codes = [104, 105]
    """
    return m.unify(result, as_codes(m, stream.read(), tail))


@builtin("read_file_to_string(+File, -String, +Options) is det")
def read_file_to_string(m: Machine, name: FileName, string: Term, option_list: Term) -> bool:
    """Reads the whole of File. The options are those of open/4.

    ?- tell('a.txt'), write(hi), told, read_file_to_string('a.txt', T, []).
    T = "hi"
    """
    return m.unify(string, PrologString(file_text(m, name, Options(option_list, "stream_option"))))


@builtin("read_file_to_codes(+File, -Codes, +Options) is det")
def read_file_to_codes(m: Machine, name: FileName, result: Term, option_list: Term) -> bool:
    """Reads the whole of File as codes. The options are those of open/4.

    ?- tell('a.txt'), write(hi), told, read_file_to_codes('a.txt', Codes, []).
    Codes = [104, 105]
    """
    options = Options(option_list, "stream_option")
    return m.unify(result, as_codes(m, file_text(m, name, options), options.get("tail", NIL)))


@builtin("phrase_from_file(:Grammar, +File) is nondet")
@builtin("phrase_from_file(:Grammar, +File, +Options) is nondet")
def phrase_from_file(
    m: Machine, grammar: Term, name: FileName, option_list: Term = NIL, *, then: Step
) -> Step:
    """True if Grammar describes the codes of the whole of File. The options are those of open/4.

    ?- tell('a.txt'), write(hi), told, phrase_from_file([First, _], 'a.txt').
    First = 104
    """
    text = file_text(m, name, Options(option_list, "stream_option"))
    return call(m, ("phrase", grammar, as_codes(m, text)), then)


@builtin("phrase_from_stream(:Grammar, +Stream) is nondet")
def phrase_from_stream(m: Machine, grammar: Term, stream: Input, *, then: Step) -> Step:
    """True if Grammar describes the codes of all that is left in Stream.

    ?- open_string("hi", _S), phrase_from_stream([First, _], _S).
    First = 104
    """
    return call(m, ("phrase", grammar, as_codes(m, stream.read())), then)


def file_text(m: Machine, name: str, options: Options) -> str:
    with closing(open_input(m, name, options)) as stream:
        return stream.read()
