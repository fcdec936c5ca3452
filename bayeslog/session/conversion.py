"""Python's values for terms, and conversion both ways at any size and depth."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, time
from functools import partial
from numbers import Integral, Real
from typing import Any

from bayeslog.prolog.machine.limits import collector_paused
from bayeslog.prolog.syntax.operators import Operators
from bayeslog.prolog.syntax.writer import format_term
from bayeslog.prolog.terms.errors import cyclic_term_error
from bayeslog.prolog.terms.order import serial
from bayeslog.prolog.terms.types import (
    CONS,
    NIL,
    Var,
    deref,
    fresh,
    is_compound,
    make_list,
    split_list,
)
from bayeslog.prolog.terms.types import String as PrologString
from bayeslog.prolog.terms.types import Term as PrologTerm

_UNFINISHED = object()


class String(str):
    """Text that is a string in Prolog, as "text" is, where a plain `str` is an atom."""

    __slots__ = ()


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Variable:
    """An unbound variable. Each object is a variable of its own; the name is only for printing."""

    name: str = "_"

    def __repr__(self) -> str:
        return self.name


@dataclass(frozen=True, slots=True, init=False, eq=False, repr=False)
class Term:
    """A compound term: `Term("point", (1, 2))` is, and prints as, `point(1, 2)`.

    The pattern `case Term("point", (x, y))` takes it apart.
    """

    name: str
    args: tuple[Any, ...]

    def __init__(self, name: str, args: Sequence[object]) -> None:
        if not isinstance(name, str) or not isinstance(args, (tuple, list)):
            raise TypeError('a Term has a name and a tuple of arguments: Term("point", (1, 2))')
        object.__setattr__(self, "name", str.__str__(name))
        object.__setattr__(self, "args", tuple(args))

    def __repr__(self) -> str:
        return prolog_text(self)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Term):
            return NotImplemented
        return self is other or [*_flattened(self)] == [*_flattened(other)]

    def __hash__(self) -> int:
        return hash(tuple(_flattened(self)))

    def __reduce__(self) -> tuple[Callable[..., Any], tuple[Any, ...]]:
        return Term._unflattened, (list(_flattened(self)),)

    @staticmethod
    def _unflattened(parts: list[Any]) -> Any:
        built: list[Any] = []
        for part in reversed(parts):
            if type(part) is tuple:
                name, size = part
                args = [built.pop() for _ in range(size)]
                part = args if name is list else Term(name, args)
            built.append(part)
        return built.pop()


def _flattened(root: Term) -> Iterator[object]:
    """A term's parts in prefix order, as `==`, `hash` and pickle overflow on a deep one."""
    pending: list[object] = [root]
    while pending:
        part = pending.pop()
        if isinstance(part, Term):
            yield part.name, len(part.args)
            pending += part.args[::-1]
        elif isinstance(part, list | tuple):
            yield list, len(part)
            pending += part[::-1]
        else:
            yield part


class _Branch:
    """Something with parts, and how to put those together once they are converted."""

    __slots__ = ("join", "parts")

    def __init__(self, parts: Iterable[Any], join: Callable[[list[Any]], Any]) -> None:
        self.parts = parts
        self.join = join


class Converter:
    """Converts both ways. A variable that crosses twice is the same variable each time."""

    def __init__(self, names: Mapping[Var, str] | None = None) -> None:
        self.vars: dict[Variable, Var] = {}
        self._variables: dict[Var, Variable] = {}
        self._names = names or {}

    def to_terms(self, items: Iterable[object]) -> list[PrologTerm]:
        """A TypeError or ValueError says which value has no term."""
        return _converted(items, self._as_term, lambda: ValueError("a value contains itself"))

    def to_values(self, terms: Iterable[PrologTerm]) -> list[Any]:
        """Copies, which outlive backtracking. A cyclic term raises the engine's error."""
        return _converted(map(deref, terms), self._as_value, cyclic_term_error)

    def _as_term(self, value: Any) -> PrologTerm:
        match value:
            case Term():
                return _Branch((value.name, *value.args), tuple)
            case String():
                return PrologString(str.__str__(value))
            case str():
                return str.__str__(value)
            case bool():
                return "true" if value else "false"
            case list() | tuple() | range():
                return _Branch(value, make_list)
            case Variable():
                return self.vars.setdefault(value, fresh())
            case Integral():
                return int(value)
            case Real():
                return float(value)
            case os.PathLike():
                return os.fsdecode(value)
            case _ if is_row(value):
                known = (part for pair in value.items() if not is_missing(pair[1]) for part in pair)
                return _Branch(known, _pair_list)
            case _ if hasattr(value, "tolist") and type(plain := value.tolist()) is not type(value):
                return _Branch([plain], lambda parts: parts[0])
            case _ if isinstance(value, date | time) or _is_pandas(value, "Interval", "Period"):
                return str(value)
        raise TypeError(
            f"Prolog has no term for a value of type {type(value).__name__}; give a str, number,"
            " bool, list, dict, Term or Variable"
        )

    def _as_value(self, term: PrologTerm) -> Any:
        if type(term) is tuple:
            if not is_compound(term, CONS, 2):
                return _Branch([*map(deref, term[1:])], partial(Term, term[0]))
            items, end = split_list(term)
            if is_compound(end, CONS, 2):
                raise cyclic_term_error()
            return _Branch(items, list) if end == NIL else _Branch([*items, end], _partial_list)
        if type(term) is str:
            return []  # Any other atom stands for itself.
        if type(term) is PrologString:
            return String(term.text)
        if term not in self._variables:
            variable = Variable(self._names.get(term) or f"_G{serial(term)}")
            self._variables[term], self.vars[variable] = variable, term
        return self._variables[term]


def prolog_text(value: object) -> str:
    """A value as the prompt would print it, with the standard operators."""
    converter = Converter()
    (term,) = converter.to_terms([value])
    names = {var: variable.name for variable, var in converter.vars.items()}
    return format_term(term, Operators(), quoted=True, spacing=True, variable_names=names)


def is_row(value: Any) -> bool:
    """Whether a value is a dict, or a pandas Series that is labelled with names."""
    if _is_pandas(value, "Series"):
        return all(isinstance(label, str) for label in value.index)
    return isinstance(value, Mapping)


def is_missing(value: object) -> bool:
    """Whether a value is None, NaN, or one of pandas' marks for a gap."""
    if isinstance(value, str | int):
        return False
    if isinstance(value, float | Real):
        return value != value
    return value is None or _is_pandas(value, "NAType", "NaTType")


def _is_pandas(value: object, *kinds: str) -> bool:
    return type(value).__name__ in kinds and type(value).__module__.startswith("pandas")


def _pair_list(parts: Sequence[PrologTerm]) -> PrologTerm:
    return make_list([("=", *pair) for pair in zip(parts[::2], parts[1::2], strict=True)])


def _partial_list(parts: list[Any]) -> Any:
    tail = parts.pop()
    for item in reversed(parts):
        tail = Term(CONS, (item, tail))
    return tail


@collector_paused()
def _converted(
    roots: Iterable[Any], convert: Callable[[Any], Any], cycle_error: Callable[[], Exception]
) -> list[Any]:
    """Convert trees from the leaves up, without recursion, and each shared part only once."""
    # By id. The original is kept too, so that its id is not given to another object.
    met: dict[int, tuple[Any, Any]] = {}
    parents: list[tuple[Any, Callable[[list[Any]], Any], Iterator[Any], list[Any]]] = []
    remaining = iter(roots)
    built: list[Any] = []
    while True:
        for node in remaining:
            kind = type(node)
            if kind is int or kind is float or (kind is str and node != NIL):
                built.append(node)
            elif id(node) in met:
                if (known := met[id(node)][1]) is _UNFINISHED:
                    raise cycle_error()
                built.append(known)
            elif type(result := convert(node)) is _Branch:
                met[id(node)] = node, _UNFINISHED
                parents.append((node, result.join, remaining, built))
                remaining, built = iter(result.parts), []
                break
            else:
                built.append(result)
        else:
            if not parents:
                return built
            node, join, remaining, siblings = parents.pop()
            siblings.append(join(built))
            met[id(node)] = node, siblings[-1]
            built = siblings
