"""Help: finding a predicate, and how to use it."""

from collections.abc import Iterable
from typing import Final

from bayeslog.prolog.database.bodies import unqualified
from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import to_indicator
from bayeslog.prolog.library.manual import Entry, Manual, manual_of
from bayeslog.prolog.loader.loading import shown_path
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.syntax.quoting import indicator_text
from bayeslog.prolog.syntax.writer import quote_atom
from bayeslog.prolog.terms.errors import expected
from bayeslog.prolog.terms.types import PrologString, Term, Var, deref, is_compound

_WIDTH: Final = 79

_OVERVIEW: Final = """\
Type a query, end it with a full stop, and press Enter.

{first_queries}\
  [user].                   type in some clauses
  trace.                    follow queries step by step, until notrace.
  help(probs).              read about a predicate or a topic
  apropos(sort).            search the help
  halt.                     leave (or Ctrl-D)

After an answer, ; asks for the next. Tab completes, and Ctrl-C stops a query.
"""


@builtin("help is det")
def overview(m: Machine) -> None:
    """Prints the first queries to try, and the topics of help/1.

    ?- with_output_to(string(_Text), help), once(sub_string(_Text, _, _, _, "Topics")).
    Yes
    """
    topics = manual_of(m.engine).topics.values()
    listed = "".join(f"  {f'help({name}).':26}{title}\n" for name, title, _ in topics)
    start = _OVERVIEW.format(first_queries=m.engine.hooks.first_queries)
    m.engine.streams.write(f"{start}\nTopics:\n{listed}")


@builtin("help(+What) is semidet")
def help_on(m: Machine, what: Term) -> bool:
    """Explains the predicate `Name` or `Name/Arity`, or lists those of a topic. In a mode line,
    `+` marks an input, `-` an output, `?` either and `:` a goal.

    ?- assertz(likes(sam, tea)), help(likes).
    likes/2 is your own predicate. To see it: listing(likes).
    """
    name, arity = _subject(what)
    manual = manual_of(m.engine)
    paragraphs = [
        f"{indicator_text(name, own.arity)} is your own predicate"
        + (f", from {shown_path(own.source)}." if own.source else ".")
        + f" To see it: listing({quote_atom(name)})."
        for own in m.engine.database.own_predicates()
        if own.name == name and arity in (None, own.arity)
    ]
    paragraphs += [
        _explanation(entry)
        for entry in manual.entries_named(name)
        if any(each.name == name and arity in (None, each.arity) for each in entry.signatures)
    ]
    if arity is None and name in manual.topics:
        paragraphs.append(_index(manual.topics[name].entries))
    if not paragraphs:
        m.engine.note(_nothing_on(manual, name, arity))
        return False
    m.engine.streams.write("\n\n".join(paragraphs) + "\n")
    return True


@builtin("apropos(+Words) is semidet")
def apropos(m: Machine, words: Term) -> bool:
    """Lists the predicates whose name or explanation holds all these words.

    ?- apropos('removes every spy').
    nospyall/0  Removes every spy point.
    """
    text = _to_text(words)
    wanted = text.casefold().split()

    def holds_words(*texts: str) -> bool:
        return all(word in " ".join(texts).casefold() for word in wanted)

    entries = manual_of(m.engine).entries()
    found = [entry for entry in entries if holds_words(*entry.indicators, entry.summary)]
    if not found:
        m.engine.note(f"the help does not mention {text}; help. lists its topics")
        return False
    found.sort(key=lambda entry: not holds_words(*entry.indicators))
    m.engine.streams.write(_index(found) + "\n")
    return True


def _subject(what: Term) -> tuple[str, int | None]:
    what = unqualified(what)
    if is_compound(what, "library", 1) or (
        is_compound(what, "/", 2) and type(deref(what[2])) is Var
    ):
        return _to_text(unqualified(what[1])), None
    if is_compound(what, "/", 2) or is_compound(what, "//", 2):
        return to_indicator(what)
    return (what[0], len(what) - 1) if type(what) is tuple else (_to_text(what), None)


def _to_text(term: Term) -> str:
    if isinstance(term, PrologString):
        return term.text
    if type(term) is not str:
        raise expected("atom", term, "give a word in lower case, as in help(append)")
    return term


def _explanation(entry: Entry) -> str:
    from textwrap import wrap

    lines = [signature.text for signature in entry.signatures]
    body = [*wrap(entry.summary, _WIDTH - 4), "", *entry.examples.splitlines()]
    lines += [f"    {line}".rstrip() for line in body]
    return "\n".join(lines)


def _index(listed: Iterable[Entry]) -> str:
    """A line for each predicate, with as much of its explanation as fits."""
    from textwrap import shorten

    rows = [(name, entry.summary) for entry in listed for name in entry.indicators]
    column = min(max(len(name) for name, _ in rows), _WIDTH // 3)
    rows = [(f"{name:{column}}  ", summary) for name, summary in rows]
    return "\n".join(
        start + shorten(summary, _WIDTH - len(start), placeholder="...") for start, summary in rows
    )


def _nothing_on(manual: Manual, name: str, arity: int | None) -> str:
    from difflib import get_close_matches

    names = {each.name for entry in manual.entries() for each in entry.signatures}
    close = get_close_matches(name[:_WIDTH], {*names, *manual.topics}, n=3, cutoff=0.7)
    tries = [f"help({quote_atom(each)})" for each in close] or [f"apropos({quote_atom(name)})"]
    subject = quote_atom(name) + ("" if arity is None else f"/{arity}")
    return f"there is no help on {subject}; try {' or '.join(tries)}"
