"""Formatted output."""

import re

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import Items, Text, character_of_code, to_natural, to_text
from bayeslog.prolog.library.io.format_directives import Formatter, GoalFailed
from bayeslog.prolog.library.io.writing import plain_text, printed_text
from bayeslog.prolog.library.stream_arguments import CURRENT, to_text_output
from bayeslog.prolog.library.text.sinks import fill_sink, is_sink
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.terms.errors import expected
from bayeslog.prolog.terms.types import CONS, NIL, PrologString, Term, is_compound

_WRITEF_SEQUENCE = r"\\([nlrt\\%])|\\([0-9]{1,3})|%([wdptsnrf])|%([0-9]{1,9})([lLrRcC])"
_WRITEF_ESCAPES = {"n": "\n", "l": "\n", "r": "\n", "t": "\t"}


def _to_template(term: Term) -> str:
    if type(term) is PrologString:
        return term.text
    if type(term) is not str and not is_compound(term, CONS, 2):
        raise expected("text", term)
    return to_text(term)


def formatted(m: Machine, template: Term, arguments: Term) -> str | None:
    """The text that format/2 would write at the start of a line, or None if it would fail."""
    formatter = Formatter(m, arguments)
    try:
        formatter.run(_to_template(template))
    except GoalFailed:
        return None
    return formatter.text()


@builtin("format(+Format) is det")
@builtin("format(+Format, :Arguments) is det")
def format_text(m: Machine, template: Term, arguments: Term = NIL) -> bool:
    """Writes Format, filling in Arguments: ~w writes one, ~q with quotes, ~a an atom, ~s a string,
    ~d an integer, ~D with commas, ~2f a number to two places, and ~n ends the line. ~20| ends a
    column at 20, ~8+ one that is 8 wide, and ~t marks where its padding goes.

    ?- format("~w~t~10|~t~2f~8+~n", [approve, 0.14583]).
    approve       0.15
    """
    return format_to(m, CURRENT, template, arguments)


@builtin("format(+Output, +Format, :Arguments) is det")
def format_to(m: Machine, output: Term, template: Term, arguments: Term) -> bool:
    """Like format/2, to a stream or into atom(A), string(S), codes(Cs) or chars(Cs).

    ?- format(atom(A), "~w has ~D rows", [loans, 12000]).
    A = 'loans has 12,000 rows'
    """
    if output is not CURRENT and is_sink(output):
        text = formatted(m, template, arguments)
        return text is not None and fill_sink(m, output, text)
    stream = to_text_output(m, output)
    formatter = Formatter(m, arguments, stream.column)
    try:
        formatter.run(_to_template(template))
    except GoalFailed:
        return False
    finally:
        stream.write(formatter.text())
    return True


@builtin("sformat(-String, +Format) is det")
@builtin("sformat(-String, +Format, +Arguments) is det")
def sformat(m: Machine, string: Term, template: Term, arguments: Term = NIL) -> bool:
    """An older way to write `format(string(String), Format, Arguments)`.

    ?- sformat(S, "~w!", [go]).
    S = "go!"
    """
    return format_to(m, ("string", string), template, arguments)


@builtin("ansi_format(+Style, +Format, +Arguments) is det")
def ansi_format(m: Machine, style: Term, template: Term, arguments: Term) -> bool:
    """Like format/2. The Style is not shown.

    ?- ansi_format([bold], "~w~n", [done]).
    done
    """
    return format_text(m, template, arguments)


@builtin("writef(+Format) is det")
@builtin("writef(+Format, +Arguments) is det")
def writef(m: Machine, template: Text, arguments: Items = ()) -> None:  # type: ignore[assignment]
    """An older format/2: %w writes an argument, %p prints it, %s writes a string, and %8L, %8R and
    %8C align one in 8 columns.

    ?- writef("%5L|%w\\n", [ab, c]).
    ab   |c
    """
    left = list(reversed(arguments))

    def expand(match: re.Match[str]) -> str:
        escape, code, letter, width, alignment = match.groups()
        if escape or code:
            return _WRITEF_ESCAPES.get(escape, escape) if escape else chr(int(code))
        if letter == "f":
            return ""
        if len(left) < (2 if letter == "r" else 1):
            return match[0]
        if not width:
            return _writef_argument(m, letter, left)
        m.engine.limits.reserve(int(width))
        return _aligned(plain_text(m, left.pop()), int(width), alignment.upper())

    to_text_output(m, CURRENT).write(re.sub(_WRITEF_SEQUENCE, expand, template))


def _aligned(text: str, width: int, alignment: str) -> str:
    """Even a text that fills its column has a space on each side that is padded."""
    spaces = max(width - len(text), 2 if alignment == "C" else 1)
    after = {"L": spaces, "C": spaces // 2, "R": 0}[alignment]
    return " " * (spaces - after) + text + " " * after


def _writef_argument(m: Machine, letter: str, left: list[Term]) -> str:
    term = left.pop()
    if letter == "r":
        text, times = plain_text(m, term), to_natural(left.pop())
        m.engine.limits.reserve(times * (len(text) + 1))
        return text * times
    if letter in "sn":
        return to_text(term) if letter == "s" else character_of_code(term)
    return plain_text(m, term) if letter == "w" else printed_text(m, term)
