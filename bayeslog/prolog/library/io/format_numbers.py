"""The text of numbers, for the directives of format/2."""

from bayeslog.prolog.syntax.numbers import format_number
from bayeslog.prolog.terms.types import Number

_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_EXACT_AS_FLOAT = 1 << 53
_DIGITS_AT_A_TIME = 12


def grouped(digits: str, size: int, separator: str) -> str:
    first = len(digits) % size or size
    later = (digits[start : start + size] for start in range(first, len(digits), size))
    return separator.join((digits[:first], *later))


def scaled(number: int, decimals: int, separator: str = "", group: int = 3) -> str:
    """An integer with a point before its last `decimals` digits, and the rest in groups."""
    digits = format_number(abs(number)).zfill(decimals + 1)
    point = len(digits) - decimals
    whole = grouped(digits[:point], group, separator) if separator else digits[:point]
    return "-" * (number < 0) + whole + "." * (decimals > 0) + digits[point:]


def rounded(number: Number, decimals: int, style: str) -> str:
    """A number in C's style `e`, `f` or `g`. An integer of any size is exact."""
    if type(number) is float or abs(number) < _EXACT_AS_FLOAT:
        return f"{number:.{decimals}{style}}"
    from decimal import Decimal

    text = f"{Decimal(format_number(number)):.{decimals}{style}}"
    mantissa, letter, exponent = text.partition("e" if style.islower() else "E")
    if style in "gG" and "." in mantissa:
        mantissa = mantissa.rstrip("0").rstrip(".")
    return mantissa + letter + exponent


def in_radix(number: int, radix: int, width: int = 1) -> str:
    """The digits of an integer. A long one is split in halves, which is far quicker."""
    if number < 0:
        return "-" + in_radix(-number, radix)
    if (half := number.bit_length() // (2 * radix.bit_length())) > _DIGITS_AT_A_TIME:
        high, low = divmod(number, radix**half)
        return in_radix(high, radix, width - half) + in_radix(low, radix, half)
    digits = ""
    while number:
        number, digit = divmod(number, radix)
        digits = _DIGITS[digit] + digits
    return digits.zfill(width)
