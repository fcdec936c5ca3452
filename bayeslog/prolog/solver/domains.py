"""Sets of integers, which may have holes and may be unbounded.

A domain is the sorted tuple of its runs' edges, where each run stops before its second edge, as a
`range` does. So `1..3 \\/ 7` is `(1, 4, 7, 8)`, and a value is inside if an odd number of edges
are at or below it.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, Final, TypeAlias, cast

from bayeslog.prolog.terms.types import Term

Domain: TypeAlias = tuple[int, ...]


class _Infinity(float):
    """A missing bound. A plain float would overflow in a sum with a large integer."""

    def __neg__(self) -> Any:
        return INF if self > 0 else SUP

    def __abs__(self) -> Any:
        return SUP

    def __add__(self, other: Any) -> Any:
        return self

    def __rsub__(self, other: Any) -> Any:
        return -self

    def __mul__(self, other: Any) -> Any:
        return self if other > 0 else -self if other < 0 else 0

    def __rfloordiv__(self, other: Any) -> Any:
        return -1 if self * other < 0 else 0

    __radd__ = __sub__ = __add__
    __rmul__ = __floordiv__ = __mul__


INF: Final = cast(int, _Infinity("-inf"))
SUP: Final = cast(int, _Infinity("inf"))

EVERYTHING: Final[Domain] = (INF, SUP)
BOOLEAN: Final[Domain] = (0, 2)

# A search meets the same few domains again and again.
_remembered: Final = lru_cache(maxsize=1024)


def between(low: int, high: int) -> Domain:
    return (low, high + 1) if low <= high else ()


def runs(domain: Domain) -> Iterator[tuple[int, int]]:
    """The lowest and highest value of each run."""
    return ((domain[at], domain[at + 1] - 1) for at in range(0, len(domain), 2))


def of_runs(bounds: Iterable[tuple[int, int]]) -> Domain:
    """The union of runs that may be empty, overlap, and come in any order."""
    edges: list[int] = []
    for low, high in sorted(bounds):
        if low > high:
            continue
        if not edges or low > edges[-1]:
            edges += low, high + 1
        elif high >= edges[-1]:
            edges[-1] = high + 1
    return tuple(edges)


def of_values(values: Iterable[int]) -> Domain:
    members = set(values)
    return tuple(sorted(members ^ {value + 1 for value in members}))


def values(domain: Domain) -> list[int]:
    """The members of a finite domain, in order."""
    found: list[int] = []
    for at in range(0, len(domain), 2):
        found += range(domain[at], domain[at + 1])
    return found


def value_at(domain: Domain, index: int) -> int:
    """The member of a finite domain that has this many below it."""
    for low, high in runs(domain):
        if index <= high - low:
            break
        index -= high - low + 1
    return low + index


def size(domain: Domain) -> int:
    if len(domain) == 2:
        return domain[1] - domain[0]
    return sum(domain[1::2]) - sum(domain[::2])


def contains(domain: Domain, value: int) -> bool:
    return bisect_right(domain, value) & 1 == 1


def clipped(domain: Domain, start: int, stop: int) -> Domain:
    """The members from `start` up to but not including `stop`."""
    if start >= stop:
        return ()
    first, last = bisect_right(domain, start), bisect_left(domain, stop)
    return (start,) * (first & 1) + domain[first:last] + (stop,) * (last & 1)


def intersection(one: Domain, other: Domain) -> Domain:
    if len(one) < len(other):
        one, other = other, one
    if len(other) == 2:
        start, stop = other
        return one if start <= one[0] and one[-1] <= stop else clipped(one, start, stop)
    edges: list[int] = []
    for at in range(0, len(other), 2):
        edges += clipped(one, other[at], other[at + 1])
    return tuple(edges)


def union(*domains: Domain) -> Domain:
    return of_runs(run for domain in domains for run in runs(domain))


def complement(domain: Domain) -> Domain:
    domain = domain[1:] if domain and domain[0] is INF else (INF, *domain)
    return domain[:-1] if domain and domain[-1] is SUP else (*domain, SUP)


def shifted(domain: Domain, offset: int) -> Domain:
    return tuple([edge + offset for edge in domain]) if offset else domain


@_remembered
def negated(domain: Domain) -> Domain:
    return tuple([1 - edge for edge in reversed(domain)])


@_remembered
def with_either_sign(domain: Domain) -> Domain:
    return union(domain, negated(domain))


@_remembered
def absolute(domain: Domain) -> Domain:
    return clipped(with_either_sign(domain), 0, SUP)


def multiplied(domain: Domain, factor: int) -> Domain:
    """Each run stretched by a factor other than 0. It keeps the holes, and makes no new ones."""
    if factor < 0:
        domain, factor = negated(domain), -factor
    if factor == 1:
        return domain
    return of_runs((low * factor, high * factor) for low, high in runs(domain))


def divided(domain: Domain, factor: int) -> Domain:
    """The integers whose product with a factor other than 0 is in the domain."""
    if factor < 0:
        domain, factor = negated(domain), -factor
    if factor == 1:
        return domain
    return of_runs((-(-low // factor), high // factor) for low, high in runs(domain))


def bound_term(bound: int) -> Term:
    return "inf" if bound is INF else "sup" if bound is SUP else bound


def as_term(domain: Domain) -> Term:
    """The domain as in/2 takes it."""
    if len(domain) <= 2:
        low, high = next(runs(domain), (1, 0))
        return ("..", bound_term(low), bound_term(high))
    term = None
    for low, high in runs(domain):
        run = low if low == high else ("..", bound_term(low), bound_term(high))
        term = run if term is None else ("\\/", term, run)
    return term
