"""Propagators for `result = function(operands)`, for every function but sums."""

from collections.abc import Iterator
from typing import Final

from bayeslog.prolog.solver import domains
from bayeslog.prolog.solver.domains import INF, SUP
from bayeslog.prolog.solver.linear import equality, linear
from bayeslog.prolog.solver.operations import Operation, magnitude
from bayeslog.prolog.solver.powers import Exponentiation
from bayeslog.prolog.solver.propagation import (
    Apart,
    FdVariable,
    Inconsistent,
    Naming,
    Propagator,
    Store,
    constant,
)
from bayeslog.prolog.terms.types import Term


def operation(name: str, *variables: FdVariable) -> Propagator:
    """The propagator for a function's operands followed by its result."""
    return _PROPAGATORS.get(name, Operation)(name, *variables).simplified()


def _signed_ranges(y: FdVariable) -> Iterator[tuple[int, int, int]]:
    """The sign, and the least and greatest magnitude, of y's positive and of its negative part."""
    if y.hi > 0:
        yield 1, max(y.lo, 1), y.hi
    if y.lo < 0:
        yield -1, max(-y.hi, 1), -y.lo


def _signed(sign: int, low: int, high: int) -> tuple[int, int]:
    return (low, high) if sign > 0 else (-high, -low)


def _keep_within(store: Store, x: FdVariable, ranges: list[tuple[int, int]]) -> None:
    """Bound x by the lowest and highest of the ranges that it can be in."""
    possible = [(low, high) for low, high in ranges if max(low, x.lo) <= min(high, x.hi)]
    if not possible:
        raise Inconsistent
    store.bound(x, min(low for low, _ in possible), max(high for _, high in possible))


class Multiplication(Operation):
    event = "on_domain"

    def simplified(self) -> Propagator:
        x, y, z = self.variables
        return Exponentiation("^", x, constant(2), z) if x is y else self

    def narrow(self, store: Store) -> None:
        x, y, z = self.variables
        for factor, other in ((x, y), (y, x)):
            if factor.lo == factor.hi:
                self._become(store, linear(((factor.lo, other), (-1, z)), "#=", 0))
                return
        if x.lo > 0 and y.lo > 0:
            store.bound(z, x.lo * y.lo, x.hi * y.hi)
            store.bound(x, -(-z.lo // y.hi), z.hi // y.lo)
            store.bound(y, -(-z.lo // x.hi), z.hi // x.lo)
            return
        corners = (x.lo * y.lo, x.lo * y.hi, x.hi * y.lo, x.hi * y.hi)
        store.bound(z, min(corners), max(corners))
        may_be_zero = domains.contains(z.domain, 0)
        for factor, other in ((x, y), (y, x)):
            if not may_be_zero:
                store.remove(factor, 0)
            elif domains.contains(other.domain, 0):
                continue
            ranges = [
                _signed(sign, -max(-z.lo // a, -z.lo // b), max(z.hi // a, z.hi // b))
                for sign, a, b in _signed_ranges(other)
            ]
            _keep_within(store, factor, ranges)


class Quotient(Operation):
    """`//` rounds towards zero, and `div` rounds down."""

    def narrow(self, store: Store) -> None:
        x, y, z = self.variables
        store.remove(y, 0)
        quotients, dividends = [], []
        for sign, a, b in _signed_ranges(y):
            corners = [self._divide(n, d) for n in _signed(sign, x.lo, x.hi) for d in (a, b)]
            quotients.append((min(corners), max(corners)))
            low = min(self._dividends(z.lo, d)[0] for d in (a, b))
            high = max(self._dividends(z.hi, d)[1] for d in (a, b))
            dividends.append(_signed(sign, low, high))
        _keep_within(store, z, quotients)
        _keep_within(store, x, dividends)
        if x.lo >= 0 and z.lo > 0:
            store.bound(y, x.lo // (z.hi + 1) + 1, x.hi // z.lo)

    def truth(self) -> bool | None:
        _, y, z = self.variables
        return True if y.lo == y.hi and z.lo == z.hi else None

    def _divide(self, dividend: int, divisor: int) -> int:
        is_rounded_up = dividend < 0 and self.name == "//"
        return -(-dividend // divisor) if is_rounded_up else dividend // divisor

    def _dividends(self, quotient: int, divisor: int) -> tuple[int, int]:
        """The least and greatest number that gives this quotient, for a positive divisor."""
        if self.name == "div" or quotient > 0:
            return quotient * divisor, (quotient + 1) * divisor - 1
        return (quotient - 1) * divisor + 1, quotient * divisor if quotient else divisor - 1


class Remainder(Operation):
    """The result of `mod` has the sign of the divisor, and that of `rem` the dividend's."""

    def narrow(self, store: Store) -> None:
        x, y, z = self.variables
        store.remove(y, 0)
        if self.name == "mod":
            store.bound(z, min(y.lo + 1, 0), max(y.hi - 1, 0))
        else:
            most = magnitude(y) - 1
            store.bound(z, max(-most, min(x.lo, 0)), min(most, max(x.hi, 0)))
            store.bound(x, z.lo if z.lo > 0 else INF, z.hi if z.hi < 0 else SUP)
        if x.lo >= 0 and y.lo > 0:
            store.at_most(z, x.hi)
            store.at_least(y, z.lo + 1)
            if x.hi < y.lo:
                self._become(store, equality(x, z))
        if y.lo == y.hi and z.lo == z.hi:
            period = abs(y.lo)
            if x.lo is not INF:
                store.at_least(x, x.lo + (z.lo - x.lo) % period)
            if x.hi is not SUP:
                store.at_most(x, x.hi - (x.hi - z.lo) % period)


class Absolute(Operation):
    event = "on_domain"

    def narrow(self, store: Store) -> None:
        x, z = self.variables
        store.restrict(z, domains.absolute(x.domain))
        store.restrict(x, domains.with_either_sign(z.domain))

    def truth(self) -> bool | None:
        x, z = self.variables
        is_private = not z.var and len(z.propagators()) == 1
        is_settled = z.lo == z.hi or (is_private and z.domain == domains.absolute(x.domain))
        return True if is_settled else None


class Extreme(Operation):
    """`min` or `max`."""

    def narrow(self, store: Store) -> None:
        x, y, z = self.variables
        pick = max if self.name == "max" else min
        store.bound(z, pick(x.lo, y.lo), pick(x.hi, y.hi))
        for one, other in ((x, y), (y, x)):
            if pick is max:
                store.at_most(one, z.hi)
            else:
                store.at_least(one, z.lo)
            if one.hi < z.lo or one.lo > z.hi:
                self._become(store, equality(other, z))
                return


class ExactQuotient(Operation):
    def narrow(self, store: Store) -> None:
        x, y, z = self.variables
        store.remove(y, 0)
        self._become(store, operation("*", y, z, x))


_PROPAGATORS: Final[dict[str, type[Operation]]] = {
    "*": Multiplication,
    "//": Quotient,
    "div": Quotient,
    "mod": Remainder,
    "rem": Remainder,
    "^": Exponentiation,
    "abs": Absolute,
    "min": Extreme,
    "max": Extreme,
    "rdiv": ExactQuotient,
}


class DistanceNotEqual(Apart):
    """abs(X - Y) #\\= distance."""

    def __init__(self, x: FdVariable, y: FdVariable, distance: int) -> None:
        self.variables = x, y
        self.gaps = distance, -distance

    def truth(self) -> bool | None:
        return True if any(x.lo == x.hi for x in self.variables) else None

    def goal(self, name: Naming) -> Term:
        return ("#\\=", ("abs", ("-", *map(name, self.variables))), self.gaps[0])
