"""Finds the library's predicates in bayeslog/library, and reads only those that are used.

A library file is a run of sections. Each starts with its mode lines and their help, and goes on
with the clauses. A predicate without a mode line is private to the library.

    %! last(?List, ?Last) is semidet.
    %  True if Last ends List.
    %
    %  ?- last([a, b], X).
    %  X = b
    last([X|Xs], Last) :- last_(Xs, X, Last).
"""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import bayeslog
from bayeslog.prolog.database.bodies import CONNECTIVES, as_body, split_clause
from bayeslog.prolog.database.declarations import BUILTINS, Indicator, Signature
from bayeslog.prolog.loader.grammar_rules import translate_rule
from bayeslog.prolog.syntax.operators import Operators
from bayeslog.prolog.syntax.reader import Reader
from bayeslog.prolog.terms.traverse import resolve
from bayeslog.prolog.terms.types import Term, is_callable, is_compound, parts

_SECTION = re.compile(r"^((?:%! .*\n)+)((?:%.*\n)*)((?:(?!%! ).*\n)*)", re.MULTILINE)
_HEAD_NAME = re.compile(r"^[a-z]\w*", re.MULTILINE)


class Section(NamedTuple):
    topic: str
    signatures: tuple[Signature, ...]
    comment: str
    clauses: str

    @property
    def help(self) -> str:
        return "\n".join(line[3:] for line in self.comment.splitlines())


@cache
def sections() -> list[Section]:
    return [
        Section(
            path.stem,
            tuple(Signature.parse(line[3:-1]) for line in mode_lines.splitlines()),
            comment,
            clauses,
        )
        for path in sorted(Path(bayeslog.__file__).parent.glob("**/*.pl"))
        for mode_lines, comment, clauses in _SECTION.findall(path.read_text(encoding="utf-8"))
    ]


class BundledLibrary:
    """The `Library` that ships with bayeslog."""

    def exports(self, key: Indicator) -> bool:
        return key in _exported()

    def exported(self) -> Iterator[Indicator]:
        return iter(_exported())

    def clauses_of(self, key: Indicator) -> list[Term]:
        homes = [_exported()[key][1]] if key in _exported() else _by_head_name().get(key[0], [])
        return [
            (":-", head, _in_library_scope(as_body(body)))
            for section in homes
            for head, body in _read(section)
            if (parts(head)[0], len(parts(head)) - 1) == key
        ]


@cache
def _exported() -> dict[Indicator, tuple[Signature, Section]]:
    return {
        (signature.name, signature.arity): (signature, section)
        for section in sections()
        for signature in section.signatures
    }


@cache
def _by_head_name() -> dict[str, list[Section]]:
    found: dict[str, list[Section]] = {}
    for section in sections():
        for name in set(_HEAD_NAME.findall(section.clauses)):
            found.setdefault(name, []).append(section)
    return found


@cache
def _read(section: Section) -> list[tuple[Term, Term]]:
    reader = Reader(Operators(), {"double_quotes": "string"})
    clauses, position = [], 0
    while parsed := reader.read(section.clauses, position):
        term, position = parsed.term, parsed.end
        if is_compound(term, "-->", 2):
            term = resolve(translate_rule(term))
        clauses.append(split_clause(term))
    return clauses


def _in_library_scope(goal: Term) -> Term:
    """The goal with `system:` before each goal or closure that it spells out as an argument."""
    if type(goal) is not tuple:
        return goal
    if goal[0] in CONNECTIVES:
        return (goal[0], *map(_in_library_scope, goal[1:]))
    key = (goal[0], len(goal) - 1)
    declared = BUILTINS.get(key) or _exported().get(key)
    positions = declared[0].goal_positions if declared else ()
    return tuple(
        (":", "system", _in_library_scope(as_body(arg)))
        if position in positions and is_callable(arg)
        else arg
        for position, arg in enumerate(goal)
    )
