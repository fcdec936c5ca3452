"""Numbers to and from text."""

import math
from functools import cache
from typing import TYPE_CHECKING

from bayeslog.prolog.syntax.quoting import unquote
from bayeslog.prolog.syntax.tokens import lexeme_at
from bayeslog.prolog.terms.types import Number

if TYPE_CHECKING:
    from decimal import Decimal

# Python converts long integers in quadratic time, and a host may forbid more than 640 digits.
# So longer ones are converted in halves.
_SHORT_DIGITS = 600
_SHORT_BITS = 1900
_PREFIXES = {"0x": 16, "0o": 8, "0b": 2}


def parse_number(text: str) -> Number | None:
    """The number that text spells, after any layout and a sign, or None if it spells none."""
    lexeme = lexeme_at(text, 0)
    sign = lexeme.text
    if sign in ("-", "+"):
        after_sign = lexeme.end
        lexeme = lexeme_at(text, after_sign)
        if lexeme.start != after_sign:
            return None
    if lexeme.kind != "number" or lexeme.end != len(text):
        return None
    try:
        number = number_value(lexeme.text)
    except ValueError:
        return None
    return -number if sign == "-" else number


def number_value(token: str) -> Number:
    """The value of a number token. If it has none, ValueError gives the cause."""
    if token.isdigit():
        return _integer(token, 10)
    radix, quote, digits = token.partition("'")
    if quote:
        return _character_code(digits) if radix == "0" else _in_radix(digits, int(radix))
    if token[:2] in _PREFIXES:
        return int(token[2:], _PREFIXES[token[:2]])
    if "_" in token or " " in token:
        return number_value("".join(token.replace("_", "").split()))
    if token.endswith(("Inf", "NaN")):
        return float(token[-3:])
    if (number := float(token)) == math.inf:
        raise ValueError("this number is too large for a float")
    return number


def _character_code(spelling: str) -> int:
    char = spelling if len(spelling) == 1 else unquote(f"'{spelling}'")
    if not char:
        raise ValueError("0' must be followed by a character")
    return ord(char)


def _in_radix(digits: str, radix: int) -> int:
    if int(highest := max(digits.lower()), 36) >= radix:
        raise ValueError(f"{highest} is not a digit in base {radix}")
    return _integer(digits, radix)


def _integer(digits: str, radix: int) -> int:
    if len(digits) <= _SHORT_DIGITS:
        return int(digits, radix)
    half = len(digits) // 2
    scale: int = radix**half
    return _integer(digits[:-half], radix) * scale + _integer(digits[-half:], radix)


def format_number(number: Number, float_digits: int | None = None) -> str:
    """The shortest text that reads back as the number, or a float to so many significant digits."""
    if isinstance(number, int):
        return str(number) if number.bit_length() <= _SHORT_BITS else _long_integer(number)
    if not math.isfinite(number):
        return "1.5NaN" if math.isnan(number) else "1.0Inf" if number > 0 else "-1.0Inf"
    if float_digits:
        if not number:
            return "0"  # It has no significant digits, and the lab prints it so.
        text = f"{number:.{float_digits}g}"
    elif 1e15 <= abs(number) < 1e16 and number.is_integer():
        digits, _, exponent = f"{number:.15e}".partition("e")
        text = f"{digits.rstrip('0').rstrip('.')}e{exponent}"
    else:
        text = repr(number).replace("e-0", "e-")
    if "." in text:
        return text
    digits, e, exponent = text.partition("e")
    return f"{digits}.0{e}{exponent}"


def _long_integer(number: int) -> str:
    import decimal

    exact = decimal.Context(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX)

    @cache
    def power_of_two(bits: int) -> "Decimal":
        return exact.power(2, bits)

    def convert(part: int, bits: int) -> "Decimal":
        if bits <= _SHORT_BITS:
            return decimal.Decimal(part)
        half = bits // 2
        high, low = part >> half, part & ((1 << half) - 1)
        return exact.fma(convert(high, bits - half), power_of_two(half), convert(low, half))

    return str(convert(number, number.bit_length()))
