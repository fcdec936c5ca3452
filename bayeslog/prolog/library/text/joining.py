"""Joining texts together, and splitting them at separators."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import (
    AtomicText,
    Items,
    Text,
    to_atomic_text,
    to_items,
    to_text,
)
from bayeslog.prolog.library.stream_arguments import is_stream_term, to_text_output
from bayeslog.prolog.library.text.atoms import LONG_TEXT, as_chars, as_codes, has_text
from bayeslog.prolog.library.text.sinks import fill_sink, is_sink
from bayeslog.prolog.machine.limits import BYTES_PER_CELL
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.machine.wrappers import try_each
from bayeslog.prolog.terms.errors import domain_error, expected, type_error
from bayeslog.prolog.terms.types import NIL, PrologString, Term, Var, deref, make_list, split_list

Kind = Callable[[str], Term]


def _joined(m: Machine, texts: Sequence[str], separator: str = "") -> str:
    m.engine.limits.reserve(sum(map(len, texts)) + len(separator) * len(texts))
    return separator.join(texts)


def _texts(parts: list[Term]) -> list[str]:
    texts = []
    for part in parts:
        if type(part) is tuple:
            raise type_error("text", part, "term_to_atom/2 gives the text of any term")
        texts.append(part if type(part) is str else to_atomic_text(part))
    return texts


def _concatenate(
    m: Machine, front: Term, back: Term, whole: Term, kind: Kind, then: Step
) -> Step | None:
    if type(front) is not Var and type(back) is not Var:
        start = front if type(front) is str else to_atomic_text(front)
        end = back if type(back) is str else to_atomic_text(back)
        if (size := len(start) + len(end)) > LONG_TEXT:
            m.engine.limits.reserve(size)
        return then if has_text(m, whole, start + end, kind) else None
    return _split_in_two(m, front, back, whole, kind, then)


def _split_in_two(
    m: Machine, front: Term, back: Term, whole: Term, kind: Kind, then: Step
) -> Step | None:
    text = to_atomic_text(whole)
    cuts = range(len(text) + 1)
    if type(front) is not Var:
        cuts = cuts[len(to_atomic_text(front)) :][:1]
    elif type(back) is not Var:
        cuts = cuts[::-1][len(to_atomic_text(back)) :][:1]

    def splits_at(cut: int) -> bool:
        return has_text(m, front, text[:cut], kind) and has_text(m, back, text[cut:], kind)

    return try_each(m, iter(cuts), splits_at, then)


@builtin("atom_concat(?Front, ?Back, ?Whole) is nondet", iso=True, pure=True)
def atom_concat(m: Machine, front: Term, back: Term, whole: Term, *, then: Step) -> Step | None:
    """True if the atom Whole is Front followed by Back. Given only Whole, it tries each split.

    ?- atom_concat(Base, '.pl', 'loandata.pl').
    Base = loandata
    """
    return _concatenate(m, front, back, whole, str, then)


@builtin("string_concat(?Front, ?Back, ?Whole) is nondet", pure=True)
def string_concat(m: Machine, front: Term, back: Term, whole: Term, *, then: Step) -> Step | None:
    """As atom_concat/3, but it makes strings.

    ?- string_concat("fold ", 3, Whole).
    Whole = "fold 3"
    """
    return _concatenate(m, front, back, whole, PrologString, then)


@builtin("text_concat(?Front, ?Back, ?Whole) is nondet", pure=True)
def text_concat(m: Machine, front: Term, back: Term, whole: Term, *, then: Step) -> Step | None:
    """As atom_concat/3, but it makes strings if given one, or else lists if given one.

    ?- text_concat([a], [b], Chars), text_concat(a, "b", String).
    Chars = [a, b]
    String = "ab"
    """
    given = (front, back, whole)
    texts = [each if type(each) is Var else to_text(each) for each in given]
    lists = [each for each in given if type(each) is tuple]
    kind: Kind = PrologString if PrologString in map(type, given) else str
    if lists and kind is str:
        kind = partial(as_codes if type(deref(lists[0][1])) is int else as_chars, m)
    return _concatenate(m, texts[0], texts[1], texts[2], kind, then)


@builtin("atomic_list_concat(+Parts, -Atom) is det", pure=True)
@builtin("concat_atom(+Parts, -Atom) is det", pure=True)
def atomic_list_concat(m: Machine, parts: Term, whole: Term) -> bool:
    """Atom is the atoms, numbers and strings in Parts, joined together.

    ?- atomic_list_concat([fold, 3], Atom).
    Atom = fold3
    """
    return m.unify(whole, _joined(m, _texts(to_items(parts))))


@builtin("atomic_list_concat(?Parts, +Separator, ?Atom) is semidet", pure=True)
@builtin("concat_atom(?Parts, +Separator, ?Atom) is semidet", pure=True)
def join_or_split(m: Machine, parts: Term, separator: AtomicText, whole: Term) -> bool:
    """Joins Parts with Separator between them or, if they are not all known, splits Atom.

    ?- atomic_list_concat(Parts, ',', 'sunny,hot'), atomic_list_concat(Parts, ' ', Atom).
    Parts = [sunny, hot]
    Atom = 'sunny hot'
    """
    items, end = split_list(parts)
    if type(end) is not Var and Var not in map(type, items):
        return m.unify(
            whole, _joined(m, _texts(items if end == NIL else to_items(parts)), separator)
        )
    text = to_atomic_text(whole)
    if not separator:
        raise domain_error("non_empty_atom", separator)
    return m.unify(parts, make_list(_split(m, text, separator)))


@builtin("atomics_to_string(+Parts, -String) is det", pure=True)
def atomics_to_string(m: Machine, parts: Items, whole: Term) -> bool:
    """String is the atoms, numbers and strings in Parts, joined together.

    ?- atomics_to_string([fold, " ", 3], String).
    String = "fold 3"
    """
    return m.unify(whole, PrologString(_joined(m, _texts(parts))))


@builtin("atomics_to_string(+Parts, +Separator, -String) is det", pure=True)
def join_to_string(m: Machine, parts: Items, separator: AtomicText, whole: Term) -> bool:
    """String is Parts with Separator between them.

    ?- atomics_to_string([sunny, 30], ", ", String).
    String = "sunny, 30"
    """
    return m.unify(whole, PrologString(_joined(m, _texts(parts), separator)))


def _split(m: Machine, text: str, separator: str) -> list[str]:
    m.engine.limits.reserve(text.count(separator) * BYTES_PER_CELL)
    return text.split(separator)


@builtin("split_string(+Text, +Separators, +Padding, -Fields) is det", pure=True)
def split_string(m: Machine, text: Text, separators: Text, padding: Text, result: Term) -> bool:
    """Splits Text at each character of Separators, and strips the characters of Padding from each
    field. A run of separators that are padding too counts as one.

    ?- split_string("sunny, hot,,high", ",", " ", Fields).
    Fields = ["sunny", "hot", "", "high"]
    """
    text = text.strip(padding)
    m.engine.limits.reserve(sum(map(text.count, set(separators))) * BYTES_PER_CELL)
    fields = _gap(separators, padding).split(text) if separators else [text]
    return m.unify(result, make_list([PrologString(field.strip(padding)) for field in fields]))


@lru_cache
def _gap(separators: str, padding: str) -> re.Pattern[str]:
    separator, pad = f"[{re.escape(separators)}]", f"[{re.escape(padding)}]"
    return re.compile(f"{separator}(?:(?<={pad}){pad}*)?" if padding else separator)


@builtin("string_lines(?String, ?Lines) is det", pure=True)
def string_lines(m: Machine, string: Term, lines: Term) -> bool:
    """True if String is Lines, each followed by a newline. The last may lack it.

    ?- string_lines("one\\ntwo", Lines).
    Lines = ["one", "two"]
    """
    if type(string) is Var:
        return m.unify(string, PrologString(_joined(m, [*map(to_text, to_items(lines)), ""], "\n")))
    *ended, last = _split(m, to_text(string).replace("\r\n", "\n"), "\n")
    return m.unify(lines, make_list(map(PrologString, [*ended, last] if last else ended)))


@builtin("normalize_space(-Output, +Text) is det")
def normalize_space(m: Machine, output: Term, text: Text) -> bool:
    """Trims Text and leaves one space between its words. Output is `atom(A)`, `string(S)`,
    `chars(Cs)`, `codes(Cs)` or a stream.

    ?- normalize_space(atom(A), "  too   many gaps ").
    A = 'too many gaps'
    """
    if is_sink(output):
        return fill_sink(m, output, " ".join(text.split()))
    if type(output) is not str and not is_stream_term(output):
        raise expected("output", output)
    to_text_output(m, output).write(" ".join(text.split()))
    return True
