"""The arithmetic functions. Each takes numbers, and raises Prolog errors only."""

import math
from collections.abc import Callable
from typing import Any

from bayeslog.terms.errors import evaluation_error, type_error
from bayeslog.terms.types import Number


def add(x: Any, y: Any) -> Number:
    return _finite(x + y)


def subtract(x: Any, y: Any) -> Number:
    return _finite(x - y)


def multiply(x: Any, y: Any) -> Number:
    return _finite(x * y)


def divide(x: Any, y: Any) -> Number:
    if y == 0:
        raise evaluation_error("zero_divisor")
    if type(x) is int and type(y) is int and x % y == 0:
        return x // y
    return _finite(x / y)


def _integers(x: Any, y: Any) -> None:
    for number in (x, y):
        if type(number) is not int:
            raise type_error("integer", number)
    if y == 0:
        raise evaluation_error("zero_divisor")


def modulo(x: Any, y: Any) -> Number:
    _integers(x, y)
    return x % y  # type: ignore[no-any-return]


def quotient(x: Any, y: Any) -> Number:
    _integers(x, y)
    return x // y if (x < 0) == (y < 0) else -(-x // y)  # type: ignore[no-any-return]


def _finite(result: Number) -> Number:
    if type(result) is float and math.isinf(result):
        raise evaluation_error("float_overflow")
    return result


CONSTANTS: dict[str, Callable[[], Number]] = {"pi": lambda: math.pi}
UNARY: dict[str, Callable[[Any], Number]] = {"-": lambda x: -x, "abs": abs}
BINARY: dict[str, Callable[[Any, Any], Number]] = {
    "+": add,
    "-": subtract,
    "*": multiply,
    "/": divide,
    "//": quotient,
    "mod": modulo,
}
