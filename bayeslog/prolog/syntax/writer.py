"""Writes terms of any depth as text."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

from bayeslog.prolog.syntax.numbers import format_number
from bayeslog.prolog.syntax.operators import ARGUMENT_PRIORITY, MAX_PRIORITY, Operator, Operators
from bayeslog.prolog.syntax.quoting import enquote, quote_atom
from bayeslog.prolog.syntax.tokens import SYMBOL_CHAR, WORD_CHAR
from bayeslog.prolog.terms.errors import cyclic_term_error, resource_error
from bayeslog.prolog.terms.order import serial
from bayeslog.prolog.terms.types import (
    CONS,
    NIL,
    Compound,
    PrologString,
    Term,
    Var,
    deref,
    is_compound,
    split_list,
)

__all__ = ["Writer", "format_answer", "format_term", "numbered_name", "quote_atom"]

# How many characters may come from writing shared parts again. A compound counts as ten.
_MOST_REPEATED = 100_000_000
# After this many characters, the term is checked for cycles and for its size.
_CHECKPOINT = 200_000
_ANSWER_PRIORITY = 699
_DEEPEST_CHAIN = 3
_FUSING = rf"{WORD_CHAR}{{2}}|{SYMBOL_CHAR}{{2}}|[0-9']'"

# Finished text, an operator, or a compound still to write with its priority and depth.
Step: TypeAlias = str | Operator | tuple[Compound, int, int]


def format_term(
    term: Term,
    operators: Operators,
    *,
    quoted: bool = False,
    ignore_ops: bool = False,
    numbervars: bool = False,
    spacing: bool = False,
    priority: int = MAX_PRIORITY,
    max_depth: int = 0,
    variable_names: Mapping[Var, str] | None = None,
    float_digits: int | None = None,
    list_functor: str | None = None,
) -> str:
    """A term as write_term/2 prints it with these options."""
    while type(term) is Var and term.ref is not None:
        term = term.ref
    if type(term) is str and priority >= ARGUMENT_PRIORITY:
        return quote_atom(term) if quoted else term
    if type(term) is int:
        return format_number(term)
    name = (variable_names or {}).get
    writer = Writer(
        operators, quoted, ignore_ops, numbervars, spacing, max_depth, name, float_digits
    )
    writer.list_functor = list_functor
    return writer.format(term, priority)


def format_answer(
    term: Term,
    operators: Operators,
    variable_names: Mapping[Var, str] | None = None,
    float_digits: int | None = None,
) -> str:
    """A variable's value as the lab shows it, such as `[ (emp=yes)/1, (buy=comp)/0.875]`."""
    writer = Writer(
        operators,
        quoted=True,
        numbervars=True,
        spacing=True,
        variable_name=(variable_names or {}).get,
        float_digits=float_digits,
        pad_lists=True,
    )
    return writer.format(term, _ANSWER_PRIORITY)


def numbered_name(number: int) -> str:
    """The variable name A, B, ... Z, A1, B1, ... for a number from 0."""
    lap, letter = divmod(number, 26)
    return chr(ord("A") + letter) + (format_number(lap) if lap else "")


@dataclass(slots=True)
class Writer:
    """A set of writing options. `pad_lists` puts a space between `[` and `(`.

    With a `list_functor`, a list is written as the compounds that it is made of, under that name.
    """

    operators: Operators
    quoted: bool = False
    ignore_ops: bool = False
    numbervars: bool = False
    spacing: bool = False
    max_depth: int = 0
    variable_name: Callable[[Var], str | None] | None = None
    float_digits: int | None = None
    pad_lists: bool = False
    list_functor: str | None = None

    def format(self, root: Term, priority: int = MAX_PRIORITY) -> str:
        """The text of a term, in brackets if its priority is above the given one."""
        first = self._step(root, priority, 1, priority < ARGUMENT_PRIORITY)
        if type(first) is str:
            return first
        pending = [first]
        pieces: list[str] = []
        joints: list[tuple[int, Operator]] = []
        written, checked = 0, False
        while pending:
            step = pending.pop()
            if isinstance(step, str):
                pieces.append(step)
                written += len(step)
            elif isinstance(step, Operator):
                joints.append((len(pieces), step))
                pieces.append(self._symbol(step.name))
            else:
                if not checked and written + len(pending) + len(pieces) > _CHECKPOINT:
                    checked = True
                    _check_size(root)
                pending += reversed(self._expand(*step))
        for index, operator in joints:
            before = pieces[index - 1] if index else ""
            after = pieces[index + 1] if index + 1 < len(pieces) else ""
            pieces[index] = _spaced(operator.kind, pieces[index], before[-1:], after[:1])
        return "".join(pieces)

    def _step(self, term: Term, priority: int, depth: int, is_operand: bool = False) -> Step:
        """The text of a term if that is quick to give, or else the step that will write it."""
        while type(term) is Var and term.ref is not None:
            term = term.ref
        if 0 < self.max_depth < depth:
            return "..."
        if type(term) is str:
            text = quote_atom(term) if self.quoted else term
            return f"({text})" if is_operand and term in self.operators.names else text
        if type(term) is tuple:
            if len(term) == 3:
                return self._pair(term, priority, depth) or (term, priority, depth)
            return term, priority, depth
        if type(term) is Var:
            return (self.variable_name and self.variable_name(term)) or f"_G{serial(term)}"
        if type(term) is PrologString:
            return enquote(term.text, '"') if self.quoted else term.text
        return format_number(term, self.float_digits)

    def _pair(self, term: Compound, priority: int, depth: int) -> str | None:
        """The text of an infix operator between constants, of which lists of data are made.

        Near the top of a term its left operand may be another such, as in `1-yes-no`.
        """
        name, left, right = term
        operator = self.operators.infix.get(name)
        if not operator or operator.priority > priority or self.ignore_ops:
            return None
        left, right, room = deref(left), deref(right), 0
        if type(right) is tuple:
            return None
        if type(left) is tuple:
            if depth > _DEEPEST_CHAIN:
                return None
            room = self._room_left(term, operator)
        if type(left := self._step(left, room, depth + 1, True)) is not str:
            return None
        right = self._step(right, 0, depth + 1, True)
        return f"{left}{_spaced(operator.kind, self._symbol(name), left[-1:], right[:1])}{right}"

    def _symbol(self, name: str) -> str:
        if name in (",", "|"):
            return name + " " * self.spacing
        return quote_atom(name) if self.quoted else name

    def _expand(self, term: Compound, priority: int, depth: int) -> list[Step]:
        name, arity = term[0], len(term) - 1
        if arity == 2 and name == CONS:
            if self.list_functor is None:
                return self._list(term, depth)
            name = self.list_functor
        if arity == 1 and name == "$VAR" and self.numbervars:
            label = deref(term[1])
            if type(label) is int and label >= 0:
                return [numbered_name(label)]
            if type(label) is str and _is_variable_name(label):
                return [label]
        if arity == 1 and name == "{}" and not self.ignore_ops:
            return ["{", self._step(term[1], MAX_PRIORITY, depth + 1), "}"]
        operator = self._operator(term)
        if operator is None:
            functor = quote_atom(name) if self.quoted else name
            arguments = [self._step(arg, ARGUMENT_PRIORITY, depth + 1) for arg in term[1:]]
            return self._sequence(functor + "(", arguments, ")")
        steps: list[Step] = [operator]
        if operator.kind[0] != "f":
            steps.insert(0, self._step(term[1], self._room_left(term, operator), depth + 1, True))
        if operator.kind[-1] != "f":
            steps.append(self._step(term[-1], operator.right, depth + 1, True))
        return ["(", *steps, ")"] if operator.priority > priority else steps

    def _operator(self, term: Compound) -> Operator | None:
        if self.ignore_ops:
            return None
        if len(term) == 2:
            return self.operators.prefix.get(term[0]) or self.operators.postfix.get(term[0])
        return self.operators.infix.get(term[0]) if len(term) == 3 else None

    def _room_left(self, term: Compound, operator: Operator) -> int:
        """The highest priority that needs no brackets on the left of an operator."""
        left = deref(term[1])
        inner = self._operator(left) if type(left) is tuple else None
        # Without brackets, an fy or xfy operator of equal priority would take this one in.
        takes_in = inner and inner.kind[-1] == "y" and inner.priority == operator.priority
        return operator.priority - 1 if takes_in else operator.left

    def _list(self, term: Compound, depth: int) -> list[Step]:
        if self.max_depth:
            items: list[Term] = []
            tail: Term = term
            while is_compound(tail, CONS, 2) and len(items) < max(1, self.max_depth - depth):
                items.append(tail[1])
                tail = deref(tail[2])
        else:
            items, tail = split_list(term)
        opening = "[ " if self.pad_lists and self._opens_with_bracket(items[0]) else "["
        steps = [self._step(item, ARGUMENT_PRIORITY, n) for n, item in enumerate(items, depth + 1)]
        if type(tail) is str and tail == NIL:
            return self._sequence(opening, steps, "]")
        if not is_compound(tail, CONS, 2):
            rest = self._step(tail, ARGUMENT_PRIORITY, depth + len(items) + 1)
        elif self.max_depth:
            rest = "..."
        else:
            raise cyclic_term_error()
        return [*self._sequence(opening, steps, "|"), rest, "]"]

    def _opens_with_bracket(self, term: Term) -> bool:
        priority = ARGUMENT_PRIORITY
        for _ in range(_CHECKPOINT):  # Bounded, as the term may be cyclic.
            operator = self._operator(term) if type(term) is tuple else None
            if operator is None or operator.priority > priority or operator.kind[0] == "f":
                return operator is not None and operator.priority > priority
            priority, term = self._room_left(term, operator), deref(term[1])
        return False

    def _sequence(self, opening: str, items: list[Step], closing: str) -> list[Step]:
        comma = ", " if self.spacing else ","
        if tuple not in map(type, items):
            return [f"{opening}{comma.join(items)}{closing}"]  # type: ignore[arg-type]
        steps: list[Step] = [comma] * (2 * len(items) + 1)
        steps[0], steps[1::2], steps[-1] = opening, items, closing
        return steps


@lru_cache(maxsize=4096)
def _spaced(kind: str, symbol: str, before: str, after: str) -> str:
    """An operator with the spaces that keep it apart from the characters on each side."""
    if kind[0] != "f" and re.match(_FUSING, before + symbol[:1]):
        return f" {symbol} " if kind[-1] != "f" else f" {symbol}"
    if kind[-1] == "f":
        return symbol
    changes_meaning = kind[0] == "f" and (
        after in ("(", "{") or (symbol == "-" and after.isdigit())
    )
    return symbol + " " if changes_meaning or re.match(_FUSING, symbol[-1:] + after) else symbol


def _check_size(root: Term) -> None:
    """Refuse a term that is cyclic, or whose shared parts would spell out too long a text."""
    sizes: dict[int, int] = {}
    total = repeated = 0
    # Terms to measure, and `[id, total so far]` to mark where each compound ends.
    pending = [root]
    while pending:
        term = pending.pop()
        while type(term) is Var and term.ref is not None:
            term = term.ref
        if type(term) is list:
            sizes[term[0]] = total - term[1]
        elif type(term) is not tuple:
            total += len(term) if type(term) is str else 1
        elif (size := sizes.get(id(term))) is None:
            sizes[id(term)] = -1
            pending.append([id(term), total])
            pending += term
            total += 10
        elif size < 0:
            raise cyclic_term_error()
        else:
            total += size
            repeated += size
            if repeated > _MOST_REPEATED:
                raise resource_error("memory", "the term is too large to write")


def _is_variable_name(text: str) -> bool:
    return text.isidentifier() and (text[0] == "_" or text[0].isupper())
