"""Finding the parts of a text by place or by content."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import AtomicText, Text, to_atomic_text, to_natural
from bayeslog.prolog.library.text.characters import lower
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.machine.wrappers import try_each
from bayeslog.prolog.terms.types import Compound, PrologString, Term, Var

Span = tuple[int, int]


@builtin("sub_atom(+Atom, ?Before, ?Length, ?After, ?Part) is nondet", iso=True, pure=True)
def sub_atom(
    m: Machine,
    text: AtomicText,
    before: Term,
    length: Term,
    after: Term,
    part: Term,
    kind: Callable[[str], Term] = str,
    *,
    then: Step,
) -> Step | None:
    """True if Part is Length characters of Atom, with Before ahead of it and After behind it.

    ?- sub_atom(classifier, 0, 5, _, Start), sub_atom(classifier, Before, _, _, if).
    Start = class
    Before = 5
    """
    sought = None if type(part) is Var else to_atomic_text(part)
    wanted = (before, length, after, part)
    if type(before) is int and type(length) is int and before >= 0 and length >= 0:
        if type(after) is not Var:
            to_natural(after)
        is_found = _has_span(m, text, sought, kind, wanted, (before, before + length))
        return then if is_found else None
    known = map(_natural_if_known, wanted[:3])
    attempt = partial(_has_span, m, text, sought, kind, wanted)
    return try_each(m, iter(_spans(text, sought, *known)), attempt, then)


def _natural_if_known(term: Term) -> int | None:
    return None if type(term) is Var else to_natural(term)


def _has_span(
    m: Machine,
    text: str,
    sought: str | None,
    kind: Callable[[str], Term],
    wanted: Compound,
    span: Span,
) -> bool:
    (before, length, after, part), (start, end) = wanted, span
    # A part that was given is matched as text, so 12 and "12" will do for '12'.
    return (
        end <= len(text)
        and (sought is None or sought == text[start:end])
        and (type(before) is int or m.unify(before, start))
        and ((type(length) is int and length == end - start) or m.unify(length, end - start))
        and m.unify(after, len(text) - end)
        and (sought is not None or m.unify(part, kind(text[start:end])))
    )


@builtin("sub_string(+Text, ?Before, ?Length, ?After, ?Part) is nondet", pure=True)
def sub_string(
    m: Machine, text: AtomicText, before: Term, length: Term, after: Term, part: Term, *, then: Step
) -> Step | None:
    """As sub_atom/5, but it makes strings.

    ?- sub_string("naive bayes", 6, _, 0, Part).
    Part = "bayes"
    """
    return sub_atom(m, text, before, length, after, part, PrologString, then=then)


def _spans(
    text: str,
    sought: str | None,
    before: int | None = None,
    length: int | None = None,
    after: int | None = None,
) -> Iterable[Span]:
    """The places that what is known leaves open, in order."""
    size = len(text)
    if sought is not None:
        length = len(sought)
    if length is None:
        if after is not None:
            return ((start, size - after) for start in _narrowed(range(size - after + 1), before))
        starts = _narrowed(range(size + 1), before)
        return ((start, end) for start in starts for end in range(start, size + 1))
    if before is None and after is not None:
        before = size - after - length
    if before is None and sought is not None:
        return _occurrences(text, sought)
    return ((start, start + length) for start in _narrowed(range(size - length + 1), before))


def _narrowed(starts: range, known: int | None) -> Iterable[int]:
    return starts if known is None else [known] if known in starts else []


def _occurrences(text: str, sought: str) -> Iterator[Span]:
    start = -1
    while (start := text.find(sought, start + 1)) >= 0:
        yield start, start + len(sought)


@builtin("sub_atom_icasechk(+Atom, ?Before, +Part) is semidet", pure=True)
def sub_atom_icasechk(m: Machine, text: AtomicText, before: Term, part: AtomicText) -> bool:
    """True if Part is in Atom after Before characters, whatever the case of its letters.

    ?- sub_atom_icasechk('Naive Bayes', Before, bayes).
    Before = 6
    """
    return any(m.unify(before, start) for start, _ in _occurrences(lower(text), lower(part)))


@builtin("atom_prefix(+Atom, +Prefix) is semidet", pure=True)
def atom_prefix(m: Machine, text: AtomicText, prefix: AtomicText) -> bool:
    """True if Atom starts with Prefix.

    ?- atom_prefix(approve, app).
    Yes
    """
    return text.startswith(prefix)


@builtin("string_code(?Index, +Text, ?Code) is nondet", pure=True)
def string_code(m: Machine, index: Term, text: Text, code: Term, *, then: Step) -> Step | None:
    """True if Code is that of character number Index in Text, counting from 1.

    ?- string_code(1, "abc", Code).
    Code = 97
    """
    places = _narrowed(range(1, len(text) + 1), _natural_if_known(index))
    return try_each(
        m, iter(places), lambda at: m.unify(index, at) and m.unify(code, ord(text[at - 1])), then
    )
