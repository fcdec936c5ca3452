"""Converts one kind of tree to another, at any size and depth."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from bayeslog.prolog.machine.limits import collector_paused
from bayeslog.prolog.terms.types import NIL

_UNFINISHED = object()


class Subtrees:
    """Something with parts, and how to put those together once they are converted."""

    __slots__ = ("join", "parts")

    def __init__(self, parts: Iterable[Any], join: Callable[[list[Any]], Any]) -> None:
        self.parts = parts
        self.join = join


@collector_paused()
def converted(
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
            elif type(result := convert(node)) is Subtrees:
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
