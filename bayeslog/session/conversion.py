"""Gives Python the values of terms, and takes them back."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from bayeslog.prolog.terms.errors import cyclic_term_error
from bayeslog.prolog.terms.order import serial
from bayeslog.prolog.terms.types import (
    CONS,
    NIL,
    PrologString,
    Var,
    deref,
    is_compound,
    split_list,
)
from bayeslog.prolog.terms.types import Term as PrologTerm
from bayeslog.session.trees import Subtrees, converted
from bayeslog.session.values import String, Term, TermMaker, Variable


class Converter(TermMaker):
    """Converts both ways. A variable that crosses twice is the same variable each time."""

    def __init__(self, names: Mapping[Var, str] | None = None) -> None:
        super().__init__()
        self._variables: dict[Var, Variable] = {}
        self._names = names or {}

    def to_values(self, terms: Iterable[PrologTerm]) -> list[Any]:
        """Copies, which outlive backtracking. A cyclic term raises the engine's error."""
        return converted(map(deref, terms), self._as_value, cyclic_term_error)

    def _as_value(self, term: PrologTerm) -> Any:
        if type(term) is tuple:
            if not is_compound(term, CONS, 2):
                return Subtrees([*map(deref, term[1:])], partial(Term, term[0]))
            items, end = split_list(term)
            if is_compound(end, CONS, 2):
                raise cyclic_term_error()
            return Subtrees(items, list) if end == NIL else Subtrees([*items, end], _partial_list)
        if type(term) is str:
            return []  # Any other atom stands for itself.
        if type(term) is PrologString:
            return String(term.text)
        if term not in self._variables:
            variable = Variable(self._names.get(term) or f"_G{serial(term)}")
            self._variables[term], self.vars[variable] = variable, term
        return self._variables[term]


def _partial_list(parts: list[Any]) -> Any:
    tail = parts.pop()
    for item in reversed(parts):
        tail = Term(CONS, (item, tail))
    return tail
