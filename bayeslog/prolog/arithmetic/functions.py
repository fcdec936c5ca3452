"""The arithmetic functions. Each takes numbers, and raises Prolog errors only.

A calculation that turns finite numbers into `inf` or `nan` is an error.
"""

import math
import sys
import time
from collections.abc import Callable
from typing import Any, Final

from bayeslog.prolog.arithmetic.integers import (
    ALWAYS_FITS_BITS,
    INTEGER_BINARY,
    INTEGER_UNARY,
    integer_power,
    power_modulo,
    reserve_bits,
)
from bayeslog.prolog.arithmetic.random_source import random_source
from bayeslog.prolog.machine.flags import is_strict
from bayeslog.prolog.machine.running import running_engine
from bayeslog.prolog.terms.errors import evaluation_error, type_error
from bayeslog.prolog.terms.types import Number


def _passed_on(result: float, *operands: Number) -> float:
    """A result that is not finite, which is an error unless an operand was of its kind."""
    is_alike = math.isnan if math.isnan(result) else math.isinf
    if any(type(each) is float and is_alike(each) for each in operands):
        return result
    raise evaluation_error("undefined" if math.isnan(result) else "float_overflow")


# These three are the hottest, so each spells out its checks. Only inf and nan differ from
# themselves by something other than zero.
def add(x: Number, y: Number) -> Number:
    try:
        result = x + y
    except OverflowError:
        raise evaluation_error("float_overflow") from None
    if type(result) is float and result - result:
        return _passed_on(result, x, y)
    return result


def subtract(x: Number, y: Number) -> Number:
    try:
        result = x - y
    except OverflowError:
        raise evaluation_error("float_overflow") from None
    if type(result) is float and result - result:
        return _passed_on(result, x, y)
    return result


def multiply(x: Number, y: Number) -> Number:
    if type(x) is int and type(y) is int:
        if (bits := x.bit_length() + y.bit_length()) > ALWAYS_FITS_BITS:
            reserve_bits(bits)
        return x * y
    try:
        result = x * y
    except OverflowError:
        raise evaluation_error("float_overflow") from None
    if result - result:
        return _passed_on(result, x, y)
    return result


def divide(x: Number, y: Number) -> Number:
    are_integers = type(x) is int and type(y) is int
    if not y:
        raise evaluation_error("zero_divisor" if x or are_integers else "undefined")
    if are_integers and not x % y and not _follows_iso():
        return x // y
    try:
        result = float(x) / y
    except OverflowError:
        return _exact_ratio(x, y)
    if result - result:
        return _passed_on(result, x, y)
    return result


def power(base: Number, exponent: Number) -> Number:
    """`^`, which in strict ISO gives only integers for integers."""
    if type(base) is int and type(exponent) is int:
        if exponent >= 0 or abs(base) == 1:
            return integer_power(base, abs(exponent))
        if base and _follows_iso():
            raise type_error("float", base)
    return 1 if not exponent and not _follows_iso() else _real_power(base, exponent)


def _star_power(base: Number, exponent: Number) -> Number:
    """`**`, which in strict ISO always gives a float."""
    return _real_power(base, exponent) if _follows_iso() else power(base, exponent)


def _real_power(base: Number, exponent: Number) -> float:
    if not base and exponent < 0:
        raise evaluation_error("zero_divisor")
    return _float_power(base, exponent)


def _follows_iso() -> bool:
    return is_strict(running_engine.get().flags)


def _real(function: Callable[..., float]) -> Callable[..., float]:
    """A function on floats, with Prolog's errors in place of Python's."""

    def checked(*numbers: Number) -> float:
        try:
            result = function(*numbers)
        except OverflowError:
            raise evaluation_error("float_overflow") from None
        except (ValueError, ZeroDivisionError):
            result = math.nan
        if result - result:
            return _passed_on(result, *numbers)
        return result

    return checked


_float_power = _real(math.pow)
_exact_ratio = _real(lambda x, y: x / y)


def _rounding(function: Callable[[Any], int]) -> Callable[[Number], int]:
    def checked(x: Number) -> int:
        if x - x:
            raise evaluation_error("undefined")
        return function(x)

    return checked


def _nearest(x: Number) -> int:
    """Halves round away from zero."""
    whole = math.trunc(x)
    return whole + math.trunc(2 * (x - whole))


def _sign(x: Number) -> Number:
    return type(x)(1 if x > 0 else -1 if x < 0 else x)


def maximum(x: Number, y: Number) -> Number:
    """Of equal values the float wins, and any number wins over nan."""
    return x if x > y or y != y or (x == y and type(x) is float) else y


def minimum(x: Number, y: Number) -> Number:
    return x if x < y or y != y or (x == y and type(x) is float) else y


_AS_IN_PYTHON: Final = (
    "sqrt exp log log2 log10 sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh"
    " erf erfc gamma lgamma"
)

CONSTANTS: Final[dict[str, Callable[[], Number]]] = {
    "pi": lambda: math.pi,
    "e": lambda: math.e,
    "inf": lambda: math.inf,
    "infinite": lambda: math.inf,
    "nan": lambda: math.nan,
    "epsilon": lambda: sys.float_info.epsilon,
    "max_integer": lambda: 2**63 - 1,
    "min_integer": lambda: -(2**63),
    "max_tagged_integer": lambda: 2**56 - 1,
    "min_tagged_integer": lambda: -(2**56),
    "random_float": lambda: random_source().fraction(),
    "cputime": time.process_time,
    "realtime": lambda: int(time.time()),
}
UNARY: Final[dict[str, Callable[[Any], Number]]] = {
    "-": lambda x: -x,
    "+": lambda x: x,
    "eval": lambda x: x,
    "abs": abs,
    "sign": _sign,
    "float": _real(float),
    "integer": _rounding(_nearest),
    "round": _rounding(_nearest),
    "truncate": _rounding(math.trunc),
    "trunc": _rounding(math.trunc),
    "floor": _rounding(math.floor),
    "ceiling": _rounding(math.ceil),
    "ceil": _rounding(math.ceil),
    "float_integer_part": _real(lambda x: x if type(x) is int else math.modf(x)[1]),
    "float_fractional_part": _real(lambda x: 0 if type(x) is int else math.modf(x)[0]),
    "cot": _real(lambda x: 1 / math.tan(x)),
    "acot": _real(lambda x: math.atan(1 / x) if x else math.pi / 2),
    "acoth": _real(lambda x: math.atanh(1 / x)),
    **{name: _real(getattr(math, name)) for name in _AS_IN_PYTHON.split()},
    **INTEGER_UNARY,
}
BINARY: Final[dict[str, Callable[[Any, Any], Number]]] = {
    "+": add,
    "plus": add,
    "-": subtract,
    "*": multiply,
    "/": divide,
    "**": _star_power,
    "^": power,
    "max": maximum,
    "min": minimum,
    "log": _real(lambda base, x: math.log(x) / math.log(base)),
    "atan": _real(math.atan2),
    "atan2": _real(math.atan2),
    "copysign": _real(math.copysign),
    "nexttoward": _real(math.nextafter),
    **INTEGER_BINARY,
}
TERNARY: Final[dict[str, Callable[[Any, Any, Any], Number]]] = {"powm": power_modulo}

BY_ARITY: Final[tuple[dict[str, Any], ...]] = (CONSTANTS, UNARY, BINARY, TERNARY)
