"""The propagator for `Z #= X^Y`."""

from bayeslog.prolog.arithmetic.integers import ALWAYS_FITS_BITS, floor_root, integer_power
from bayeslog.prolog.solver import domains
from bayeslog.prolog.solver.domains import INF, SUP
from bayeslog.prolog.solver.linear import equality
from bayeslog.prolog.solver.operations import UNITS, Operation, magnitude
from bayeslog.prolog.solver.propagation import Store, constant


def _root(number: int, degree: int) -> int:
    """The greatest integer whose power is at most the number. An even root needs a natural one."""
    if type(number) is not int:
        return number
    return floor_root(number, degree) if number >= 0 else -floor_root(-number - 1, degree) - 1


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


class Exponentiation(Operation):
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
            most = max(1, _power_or(SUP, magnitude(x), max(y.hi, 0)))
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
            sizes = domains.absolute(x.domain)
            store.bound(z, _power_or(0, sizes[0], degree), _power_or(SUP, sizes[-1] - 1, degree))
            low, high = -_root(-z.lo, degree), _root(z.hi, degree)
            store.restrict(x, domains.of_runs([(-high, -low), (low, high)]))

    def truth(self) -> bool | None:
        _, y, z = self.variables
        return True if y.lo == y.hi > 0 and z.lo == z.hi else None
