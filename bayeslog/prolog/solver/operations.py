"""The functions that expressions may use, and what all their propagators have in common."""

from collections.abc import Callable
from typing import Final

from bayeslog.prolog.arithmetic.integers import (
    INTEGER_BINARY,
    INTEGER_UNARY,
    integer_power,
    reserve_bits,
)
from bayeslog.prolog.solver import domains
from bayeslog.prolog.solver.propagation import (
    FdVariable,
    Inconsistent,
    Naming,
    Propagator,
    Store,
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


class Operation(Propagator):
    """Its variables are a function's one or two operands, and then its result."""

    def __init__(self, name: str, *variables: FdVariable) -> None:
        self.name = name
        self.variables = variables

    def run(self, store: Store) -> None:
        variables = self.variables
        first, last = variables[0], variables[-2]
        if first.lo != first.hi or last.lo != last.hi:
            self.narrow(store)
            return
        known = (first.lo, last.lo)[: len(variables) - 1]
        if (value := FUNCTIONS[self.name, len(known)](*known)) is None:
            raise Inconsistent
        store.fix(variables[-1], value)

    def narrow(self, store: Store) -> None:
        """Called while some operand has no value."""

    def goal(self, name: Naming) -> Term:
        *operands, result = map(name, self.variables)
        call = (self.name, *operands)
        return ("#=", result, call) if self.name in ("abs", "min", "max") else ("#=", call, result)

    def _become(self, store: Store, other: Propagator) -> None:
        store.retire(self)
        store.post(other)


def magnitude(x: FdVariable) -> int:
    return max(-x.lo, x.hi)
