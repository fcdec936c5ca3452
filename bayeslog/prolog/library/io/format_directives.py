"""Carries out a format string, such as `"~w~t~20|~2f~n"`."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import TypeAlias

from bayeslog.prolog.arithmetic.evaluation import evaluate
from bayeslog.prolog.library.arguments import character_of_code, to_atomic_text, to_text
from bayeslog.prolog.library.io.format_numbers import in_radix, rounded, scaled
from bayeslog.prolog.library.io.writing import (
    canonical_text,
    plain_text,
    printed_text,
    quoted_text,
    text_with_options,
    write_options,
)
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.machine.queries import once
from bayeslog.prolog.streams.stream import column_after
from bayeslog.prolog.syntax.numbers import format_number
from bayeslog.prolog.terms.errors import Thrown, domain_error, error, existence_error
from bayeslog.prolog.terms.types import (
    CONS,
    NIL,
    PrologString,
    Term,
    Var,
    deref,
    is_compound,
    split_list,
)

# A directive's number: None if it has none, and _FROM_ARGUMENT for `*`.
Count: TypeAlias = int | None
# Gives the text to add, if any.
Directive: TypeAlias = Callable[["Formatter", Count], str | None]

_FROM_ARGUMENT = -1
_DIRECTIVE = r"~(?:([0-9]{1,18})|(\*)|`(.))?(:?)(.?)"
_TERM_WRITERS = {"q": quoted_text, "p": printed_text, "k": canonical_text}


class GoalFailed(Exception):
    """The goal of a `~@` failed, and so does format/2."""


def format_error(cause: str, advice: str | None = None) -> Thrown:
    return error(("format", cause), advice)


class Formatter:
    """Builds the text of one call. What it has built so far is kept after an error."""

    __slots__ = (
        *("m", "module", "pieces"),
        *("_arguments", "_column", "_fills", "_last_stop", "_measured"),
    )  # fmt: skip

    def __init__(self, m: Machine, arguments: Term, column: int = 0) -> None:
        # The module in which the goal of a `~@` runs.
        self.module, arguments = "user", deref(arguments)
        if is_compound(arguments, ":", 2) and type(name := deref(arguments[1])) is str:
            self.module, arguments = name, deref(arguments[2])
        items, end = split_list(arguments)
        self.m = m
        self.pieces: list[str] = []
        self._arguments = iter(items if type(end) is str and end == NIL else [arguments])
        # The column after the first `_measured` pieces.
        self._column, self._measured = column, 0
        self._last_stop = 0
        # Since the last column stop: each piece that padding may go into, and its character.
        self._fills: list[tuple[int, str]] = []

    def run(self, template: str) -> None:
        pieces = self.pieces
        for literal, directive, count in _parse(template):
            if literal:
                pieces.append(literal)
            if directive is not None:
                if count == _FROM_ARGUMENT:
                    count = self._count_argument()
                if count:
                    self.m.engine.limits.reserve(count)
                if text := directive(self, count):
                    pieces.append(text)
        if next(self._arguments, None) is not None:
            raise format_error("too many arguments", "each argument needs a directive, such as ~w")

    def text(self) -> str:
        return "".join(self.pieces)

    def argument(self) -> Term:
        if (term := next(self._arguments, None)) is None:
            raise format_error("not enough arguments", "give a list with one for each directive")
        return term

    def integer(self, letter: str) -> int:
        term = self.argument()
        value = term if type(term) is int else evaluate(term)
        if type(value) is not int:
            raise _wrong_argument(letter, term, "an integer; use ~w, or ~0f to round")
        return value

    def column(self) -> int:
        self._column = column_after(self._column, "".join(self.pieces[self._measured :]))
        self._measured = len(self.pieces)
        return self._column

    def add_fill(self, code: Count) -> None:
        self._fills.append((len(self.pieces), " " if code is None else character_of_code(code)))
        self.pieces.append("")

    def stop_after(self, width: Count) -> None:
        self.stop_at(self._last_stop + (8 if width is None else width))

    def stop_at(self, target: Count) -> None:
        """Pad the text since the last stop to reach a column: at its fills, or else at its end."""
        if not self._fills:
            self.add_fill(None)
        column, fills = self.column(), len(self._fills)
        target = column if target is None else target
        share, spare = divmod(max(0, target - column), fills)
        # What cannot be shared evenly goes to the fills from the middle on.
        for rank, (index, character) in enumerate(self._fills, -(fills // 2)):
            self.pieces[index] = character * (share + (rank % fills < spare))
        self._fills.clear()
        # After text that is too long, the later columns keep their widths.
        self._last_stop = self._column = target

    def _count_argument(self) -> int:
        count = self.argument()
        if type(count) is not int or count < 0:
            raise format_error("no or negative integer for `*' argument")
        return count


def _wrong_argument(letter: str, term: Term, wanted: str) -> Thrown:
    return error(("format_argument_type", letter, term), f"~{letter} needs {wanted}")


def _term(text_of: Callable[[Machine, Term], str]) -> Directive:
    return lambda f, _: text_of(f.m, f.argument())


def _term_with_options(f: Formatter, _: Count) -> str:
    return text_with_options(f.m, f.argument(), write_options(f.m, f.argument()))


def _plain(f: Formatter, _: Count) -> str:
    term = f.argument()
    return term if type(term) is str else plain_text(f.m, term)


def _decimal(f: Formatter, decimals: Count) -> str:
    return scaled(f.integer("d"), decimals) if decimals else format_number(f.integer("d"))


def _atomic(f: Formatter, _: Count) -> str:
    if type(term := f.argument()) is str:
        return term
    if type(term) is tuple or type(term) is Var:
        raise _wrong_argument("a", term, "an atom, string or number; ~w writes any term")
    return to_atomic_text(term)


def _text(f: Formatter, most: Count) -> str:
    term = f.argument()
    if type(term) not in (str, PrologString) and not is_compound(term, CONS, 2):
        raise _wrong_argument("s", term, "a string or a list of codes")
    return to_text(term)[:most]


def _character(f: Formatter, count: Count) -> str:
    code = f.argument()
    if type(code) is not int or code < 0:
        raise _wrong_argument("c", code, "a character code")
    return character_of_code(code) * (1 if count is None else count)


def _real(style: str) -> Directive:
    return lambda f, count: rounded(evaluate(f.argument()), 6 if count is None else count, style)


def _radix(f: Formatter, radix: Count) -> str:
    if radix is not None and not 2 <= radix <= 36:
        raise domain_error("radix", radix)
    return in_radix(f.integer("r"), radix or 8)


def _ignore(f: Formatter, _: Count) -> None:
    f.argument()


def _output_of_goal(f: Formatter, _: Count) -> str:
    with f.m.engine.streams.capturing(f.column()) as captured:
        if not once(f.m, ("\\+", ("\\+", (":", f.module, f.argument())))):
            raise GoalFailed
    return captured.getvalue()


def _unknown(letter: str) -> Directive:
    def complain(f: Formatter, _: Count) -> None:
        advice = f"~{letter} is no directive; write ~~ for a tilde"
        raise existence_error("format_character", letter or "\0", advice)

    return complain


_DIRECTIVES: dict[str, Directive] = {
    **{letter: _term(text_of) for letter, text_of in _TERM_WRITERS.items()},
    **{style: _real(style) for style in "eEfgG"},
    "W": _term_with_options,
    "w": _plain,
    "a": _atomic,
    "s": _text,
    "c": _character,
    "d": _decimal,
    "D": lambda f, decimals: scaled(f.integer("D"), decimals or 0, ","),
    "I": lambda f, size: scaled(f.integer("I"), 0, "_", size or 3),
    "r": _radix,
    "R": lambda f, radix: _radix(f, radix).upper(),
    "i": _ignore,
    "@": _output_of_goal,
    "~": lambda f, _: "~",
    "n": lambda f, count: "\n" if count is None else "\n" * count,
    "N": lambda f, _: "\n" if f.column() else "",
    "t": Formatter.add_fill,
    "|": Formatter.stop_at,
    "+": Formatter.stop_after,
}


@lru_cache(maxsize=1024)
def _parse(template: str) -> list[tuple[str, Directive | None, Count]]:
    """Each directive with its number and the text before it, and then the text that is left."""
    steps: list[tuple[str, Directive | None, Count]] = []
    end = 0
    for match in re.finditer(_DIRECTIVE, template, re.DOTALL):
        digits, star, character, _, letter = match.groups()
        count = int(digits) if digits else ord(character) if character else None
        directive = _DIRECTIVES.get(letter) or _unknown(letter)
        steps.append((template[end : match.start()], directive, _FROM_ARGUMENT if star else count))
        end = match.end()
    return [*steps, (template[end:], None, None)] if end < len(template) else steps
