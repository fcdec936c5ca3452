import math

import pytest

from bayeslog.prolog.syntax.numbers import format_number, parse_number


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("12", 12),
        (" \n-12", -12),
        ("+1.5", 1.5),
        ("/* sign */1e3", 1000.0),
        ("0'a", 97),
        ("-0x1F", -31),
        ("36'z", 35),
        ("-1.0Inf", -math.inf),
        *((text, None) for text in ("", "a", "1 ", "- 1", "--1", "1.", ".5", "1a", "1e999", "0x")),
    ],
)
def test_parse_number(text, number):
    assert repr(parse_number(text)) == repr(number)


@pytest.mark.parametrize(
    "text",
    ["0.1", "-0.0", "100000000000000.0", "1.0e+15", "1.25e+15", "1.0e+25", "1.5e-7", "1.5NaN"],
)
def test_floats_print_as_they_read(text):
    assert format_number(parse_number(text)) == text


@pytest.mark.parametrize(
    ("number", "text"), [(2 / 3, "0.666667"), (1.0, "1.0"), (1e-9, "1.0e-09"), (1234567, "1234567")]
)
def test_significant_digits(number, text):
    assert format_number(number, 6) == text


def test_integers_of_any_length():
    text, number = "-1" + "0" * 49_999 + "7", -(10**50_000 + 7)
    assert parse_number(text) == number
    assert format_number(number) == text
