"""Propagators for `result = function(operands)`, for every function but sums."""

from collections.abc import Callable, Iterator
from math import isqrt
from typing import Final

from bayeslog.prolog.arithmetic.integers import (
    ALWAYS_FITS_BITS,
    INTEGER_BINARY,
    INTEGER_UNARY,
    integer_power,
    reserve_bits,
)
from bayeslog.prolog.solver import domains
from bayeslog.prolog.solver.domains import INF, SUP
from bayeslog.prolog.solver.linear import equality, linear
from bayeslog.prolog.solver.propagation import (
    Inconsistent,
    Naming,
    Propagator,
    Store,
    Variable,
    constant,
)
from bayeslog.prolog.terms.types import Term

DIVISIONS: Final = ("//", "div", "mod", "rem")
UNITS: Final = domains.of_values((-1, 1))


def _product(x: int, y: int) -> int:
    reserve_bits(x.bit_length() + y.bit_length())
    return x * y


def _power(base: int, exponent: int) -> int | None:
    return integer_power(base, abs(exponent)) if exponent >= 0 or abs(base) == 1 else None


def _dividing(function: Callable[[int, int], int]) -> Callable[[int, int], int | None]:
    return lambda x, y: function(x, y) if y else None


# By name and arity. Each gives None where it has no value, as for a division by zero.
FUNCTIONS: Final[dict[tuple[str, int], Callable[..., int | None]]] = {
    ("*", 2): _product,
    ("^", 2): _power,
    ("abs", 1): abs,
    ("min", 2): min,
    ("max", 2): max,
    ("rdiv", 2): lambda x, y: x // y if y and not x % y else None,
    **{(name, 2): _dividing(INTEGER_BINARY[name]) for name in DIVISIONS},
    **{(name, 2): INTEGER_BINARY[name] for name in ("<<", ">>", "/\\", "\\/", "xor")},
    **{(name, 1): INTEGER_UNARY[name] for name in ("\\", "msb", "lsb", "popcount")},
}


def operation(name: str, *variables: Variable) -> Propagator:
    """The propagator for a function's operands followed by its result."""
    return _PROPAGATORS.get(name, Operation)(name, *variables).simplified()


class Operation(Propagator):
    def __init__(self, name: str, *variables: Variable) -> None:
        self.name = name
        self.variables = variables

    def run(self, store: Store) -> None:
        *operands, result = self.variables
        known = [x.lo for x in operands if x.lo == x.hi]
        if len(known) < len(operands):
            self.narrow(store)
        elif (value := FUNCTIONS[self.name, len(known)](*known)) is None:
            raise Inconsistent
        else:
            store.fix(result, value)

    def narrow(self, store: Store) -> None:
        """Called while some operand has no value."""

    def goal(self, name: Naming) -> Term:
        *operands, result = map(name, self.variables)
        call = (self.name, *operands)
        return ("#=", result, call) if self.name in ("abs", "min", "max") else ("#=", call, result)

    def _become(self, store: Store, other: Propagator) -> None:
        store.retire(self)
        store.post(other)


def _magnitude(x: Variable) -> int:
    return max(-x.lo, x.hi)


def _signed_ranges(y: Variable) -> Iterator[tuple[int, int, int]]:
    """The sign, and the least and greatest magnitude, of y's positive and of its negative part."""
    if y.hi > 0:
        yield 1, max(y.lo, 1), y.hi
    if y.lo < 0:
        yield -1, max(-y.hi, 1), -y.lo


def _signed(sign: int, low: int, high: int) -> tuple[int, int]:
    return (low, high) if sign > 0 else (-high, -low)


def _keep_within(store: Store, x: Variable, ranges: list[tuple[int, int]]) -> None:
    """Bound x by the lowest and highest of the ranges that it can be in."""
    possible = [(low, high) for low, high in ranges if max(low, x.lo) <= min(high, x.hi)]
    if not possible:
        raise Inconsistent
    store.bound(x, min(low for low, _ in possible), max(high for _, high in possible))


class Product(Operation):
    event = "on_domain"

    def simplified(self) -> Propagator:
        x, y, z = self.variables
        return Power("^", x, constant(2), z) if x is y else self

    def narrow(self, store: Store) -> None:
        x, y, z = self.variables
        for factor, other in ((x, y), (y, x)):
            if factor.lo == factor.hi:
                self._become(store, linear(((factor.lo, other), (-1, z)), "#=", 0))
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
            most = _magnitude(y) - 1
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


def _root(number: int, degree: int) -> int:
    """The greatest integer whose power is at most the number. An even root needs a natural one."""
    if type(number) is not int or number == 0:
        return number
    if number < 0:
        return -_root(-number - 1, degree) - 1
    if degree == 2:
        return isqrt(number)
    if degree >= number.bit_length():
        return 1
    root = 1 << -(-number.bit_length() // degree)
    while (better := ((degree - 1) * root + number // root ** (degree - 1)) // degree) < root:
        root = better
    return root


def _logarithm(number: int, base: int) -> int:
    """The greatest exponent whose power is at most the number, or -1."""
    if number is SUP:
        return SUP
    exponent, power = -1, 1
    while power <= number:
        exponent, power = exponent + 1, power * base
    return exponent


def _power_or(fallback: int, base: int, exponent: int) -> int:
    """The power as a bound, or a weaker bound where it would be too large to be worth having."""
    if type(base) is not int or (abs(base) > 1 and exponent * base.bit_length() > ALWAYS_FITS_BITS):
        return fallback
    return base if exponent is SUP else integer_power(base, exponent)


class Power(Operation):
    event = "on_domain"

    def narrow(self, store: Store) -> None:
        x, y, z = self.variables
        if y.hi < 0:
            store.restrict(x, UNITS)
            store.restrict(z, UNITS)
        elif y.lo == y.hi:
            self._narrow_base(store, y.lo)
        elif not domains.intersection(x.domain, UNITS):
            store.at_least(y, 0)
        if y.lo < y.hi:
            most = max(1, _power_or(SUP, _magnitude(x), max(y.hi, 0)))
            least = -most if x.lo < 0 else _power_or(1, x.lo, max(y.lo, 0)) if x.lo else 0
            store.bound(z, least, most)
            if x.lo > 1:
                store.bound(y, _logarithm(z.lo - 1, x.hi) + 1, _logarithm(z.hi, x.lo))

    def _narrow_base(self, store: Store, degree: int) -> None:
        x, _, z = self.variables
        if degree <= 1:
            self._become(store, equality(z, x if degree else constant(1)))
            return
        if degree & 1:
            store.bound(z, _power_or(INF, x.lo, degree), _power_or(SUP, x.hi, degree))
            store.bound(x, -_root(-z.lo, degree), _root(z.hi, degree))
        else:
            sizes = _absolute(x.domain)
            store.bound(z, _power_or(0, sizes[0], degree), _power_or(SUP, sizes[-1] - 1, degree))
            low, high = -_root(-z.lo, degree), _root(z.hi, degree)
            store.restrict(x, domains.of_runs([(-high, -low), (low, high)]))

    def truth(self) -> bool | None:
        _, y, z = self.variables
        return True if y.lo == y.hi > 0 and z.lo == z.hi else None


def _absolute(domain: domains.Domain) -> domains.Domain:
    return domains.clipped(domains.union(domain, domains.negated(domain)), 0, SUP)


class Absolute(Operation):
    event = "on_domain"

    def narrow(self, store: Store) -> None:
        x, z = self.variables
        store.restrict(z, _absolute(x.domain))
        store.restrict(x, domains.union(z.domain, domains.negated(z.domain)))

    def truth(self) -> bool | None:
        x, z = self.variables
        is_private = not z.var and len(z.propagators()) == 1
        return True if z.lo == z.hi or (is_private and z.domain == _absolute(x.domain)) else None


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
    "*": Product,
    "//": Quotient,
    "div": Quotient,
    "mod": Remainder,
    "rem": Remainder,
    "^": Power,
    "abs": Absolute,
    "min": Extreme,
    "max": Extreme,
    "rdiv": ExactQuotient,
}


class DistanceNotEqual(Propagator):
    """abs(X - Y) #\\= distance, which keeps two queens off one diagonal."""

    event = "on_value"

    def __init__(self, x: Variable, y: Variable, distance: int) -> None:
        self.variables = x, y
        self.distance = distance

    def run(self, store: Store) -> None:
        x, y = self.variables
        if x.lo != x.hi:
            x, y = y, x
        if (value := x.lo) == x.hi:
            store.remove(y, value - self.distance)
            store.remove(y, value + self.distance)

    def truth(self) -> bool | None:
        return True if any(x.lo == x.hi for x in self.variables) else None

    def goal(self, name: Naming) -> Term:
        return ("#\\=", ("abs", ("-", *map(name, self.variables))), self.distance)
