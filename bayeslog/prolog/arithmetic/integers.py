"""The arithmetic functions on integers, and the limit on how large one may grow."""

import math
from collections.abc import Callable
from typing import Any, Final

from bayeslog.prolog.arithmetic.random_source import random_source
from bayeslog.prolog.machine.running import running_engine
from bayeslog.prolog.terms.errors import domain_error, evaluation_error, resource_error, type_error

ALWAYS_FITS_BITS: Final = 1 << 12

# Time runs out long before memory does: with the default stack_limit this allows 1.2 million
# digits, which take about a second to multiply.
_STACK_BYTES_PER_BIT: Final = 256


def reserve_bits(bits: int) -> None:
    """Called before making an integer of about this size, to refuse one that is too large."""
    if bits <= ALWAYS_FITS_BITS:
        return
    most = running_engine.get().flags["stack_limit"] // _STACK_BYTES_PER_BIT
    if bits > most:
        advice = (
            f"the integer would have more than {int(most * math.log10(2)):,} digits;"
            " if the program is right, raise the flag stack_limit"
        )
        raise resource_error("memory", advice)


def integer(x: Any) -> int:
    if type(x) is not int:
        raise type_error("integer", x)
    return x


def natural(x: Any) -> int:
    if integer(x) < 0:
        raise domain_error("not_less_than_zero", x)
    return x  # type: ignore[no-any-return]


def positive(x: Any) -> int:
    if integer(x) < 1:
        raise domain_error("not_less_than_one", x)
    return x  # type: ignore[no-any-return]


def _check_division(x: Any, y: Any) -> None:
    if type(x) is not int or type(y) is not int:
        raise type_error("integer", y if type(x) is int else x)
    if not y:
        raise evaluation_error("zero_divisor")


def floored_quotient(x: int, y: int) -> int:
    _check_division(x, y)
    return x // y


def modulo(x: int, y: int) -> int:
    _check_division(x, y)
    return x % y


def quotient(x: int, y: int) -> int:
    _check_division(x, y)
    return x // y if (x < 0) == (y < 0) else -(-x // y)


def remainder(x: int, y: int) -> int:
    _check_division(x, y)
    return x % y if (x < 0) == (y < 0) else -(-x % y)


def integer_power(base: int, exponent: int) -> int:
    """For an exponent that is not negative."""
    if abs(base) <= 1:
        return base if exponent & 1 else abs(base) if exponent else 1
    if exponent * base.bit_length() > ALWAYS_FITS_BITS:
        reserve_bits(int(min(exponent, 1 << 64) * math.log2(abs(base))))
    return base**exponent  # type: ignore[no-any-return]


def shift_left(x: int, places: int) -> int:
    if integer(x) == 0 or integer(places) <= 0:
        return x >> abs(integer(places))
    reserve_bits(x.bit_length() + places)
    return x << places


def least_common_multiple(x: int, y: int) -> int:
    reserve_bits(integer(x).bit_length() + integer(y).bit_length())
    return math.lcm(x, y)


def power_modulo(base: int, exponent: int, modulus: int) -> int:
    return pow(natural(base), natural(exponent), positive(modulus))


INTEGER_UNARY: Final[dict[str, Callable[[Any], int]]] = {
    "\\": lambda x: ~integer(x),
    "msb": lambda x: positive(x).bit_length() - 1,
    "lsb": lambda x: (positive(x) & -x).bit_length() - 1,
    "popcount": lambda x: natural(x).bit_count(),
    "numerator": integer,
    "denominator": lambda x: integer(x) ** 0,
    "succ": lambda x: natural(x) + 1,
    "random": lambda x: random_source().below(positive(x)),
}
INTEGER_BINARY: Final[dict[str, Callable[[Any, Any], int]]] = {
    "//": quotient,
    "rem": remainder,
    "div": floored_quotient,
    "mod": modulo,
    "<<": shift_left,
    ">>": lambda x, places: shift_left(x, -integer(places)),
    "/\\": lambda x, y: integer(x) & integer(y),
    "\\/": lambda x, y: integer(x) | integer(y),
    "xor": lambda x, y: integer(x) ^ integer(y),
    "getbit": lambda x, place: natural(x) >> natural(place) & 1,
    "gcd": lambda x, y: math.gcd(integer(x), integer(y)),
    "lcm": least_common_multiple,
}


def floor_root(number: int, degree: int) -> int:
    """The greatest integer whose power is at most a natural number, by Newton's method."""
    if degree == 2:
        return math.isqrt(number)
    if degree >= number.bit_length():
        return min(number, 1)
    guess = 1 << -(-number.bit_length() // degree)
    while (better := ((degree - 1) * guess + number // guess ** (degree - 1)) // degree) < guess:
        guess = better
        running_engine.get().limits.check()
    return guess
