"""The Prolog terms that Python has no type of its own for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any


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
        if not isinstance(name, str) or not isinstance(args, (tuple, list)) or not args:
            raise TypeError('a Term has a name and one or more arguments: Term("point", (1, 2))')
        object.__setattr__(self, "name", str.__str__(name))
        object.__setattr__(self, "args", tuple(args))

    def __repr__(self) -> str:
        from bayeslog.session.conversion import prolog_text

        return prolog_text(self)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Term):
            return NotImplemented
        return self is other or [*_flattened(self)] == [*_flattened(other)]

    def __hash__(self) -> int:
        return hash(tuple(_flattened(self)))


def _flattened(root: Term) -> Iterator[object]:
    """A term's parts in prefix order, as Python's own `==` and `hash` overflow on a deep one."""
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
