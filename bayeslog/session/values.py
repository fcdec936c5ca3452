"""The values that Python has for terms, and the term that each value stands for.

Pickles name this module.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, time
from numbers import Integral, Real
from typing import Any

from bayeslog.prolog.syntax.operators import Operators
from bayeslog.prolog.syntax.writer import format_term
from bayeslog.prolog.terms.types import PrologString, Var, fresh, make_list
from bayeslog.prolog.terms.types import Term as PrologTerm
from bayeslog.session.trees import Subtrees, converted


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
        """As the prompt would print it, with the standard operators."""
        maker = TermMaker()
        (term,) = maker.to_terms([self])
        names = {var: variable.name for variable, var in maker.vars.items()}
        return format_term(term, Operators(), quoted=True, spacing=True, variable_names=names)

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


class TermMaker:
    """Gives the terms for values. A Variable that it meets twice is the same variable each time."""

    def __init__(self) -> None:
        self.vars: dict[Variable, Var] = {}

    def to_terms(self, items: Iterable[object]) -> list[PrologTerm]:
        """A TypeError or ValueError says which value has no term."""
        return converted(items, self._as_term, lambda: ValueError("a value contains itself"))

    def _as_term(self, value: Any) -> PrologTerm:
        match value:
            case Term():
                return Subtrees((value.name, *value.args), tuple)
            case String():
                return PrologString(str.__str__(value))
            case str():
                return str.__str__(value)
            case bool():
                return "true" if value else "false"
            case list() | tuple() | range():
                return Subtrees(value, make_list)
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
                return Subtrees(known, _pair_list)
            case _ if type(plain := _unpacked(value)) is not type(value):
                return Subtrees([plain], lambda parts: parts[0])
            case _ if isinstance(value, date | time) or _is_pandas(value, "Interval", "Period"):
                return str(value)
        raise TypeError(
            f"Prolog has no term for a value of type {type(value).__name__}; give a str, number,"
            " bool, list, dict, Term or Variable"
        )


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


def _unpacked(value: Any) -> Any:
    """Python's own values for an array, a Series or a numpy scalar. Anything else is itself."""
    if type(value).__module__ == "numpy" and getattr(value, "dtype", None) == "datetime64[ns]":
        value = value.astype("datetime64[us]")  # Nanoseconds would come out as integers.
    unpack = getattr(value, "tolist", None) or getattr(value, "to_list", None)
    return unpack() if unpack else value


def _is_pandas(value: object, *kinds: str) -> bool:
    return type(value).__name__ in kinds and type(value).__module__.startswith("pandas")


def _pair_list(parts: Sequence[PrologTerm]) -> PrologTerm:
    return make_list([("=", *pair) for pair in zip(parts[::2], parts[1::2], strict=True)])
