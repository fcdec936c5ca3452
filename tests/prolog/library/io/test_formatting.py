import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayeslog.prolog.library.io.format_numbers import in_radix, scaled


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ("\"~w ~q ~a ~s~i~~\", ['A', 'A', \"s\", `cd`, x]", "A 'A' s cd~"),
        ('"~w", hello', "hello"),
        (
            '"~d ~2d ~D ~2D ~I", [1+2, -5, -1234567, 123456789, 1000]',
            "3 -0.05 -1,234,567 1,234,567.89 1_000",
        ),
        ('"~f ~0f ~2f ~*f", [1, 2.5, 1/3, 1, 0.25]', "1.000000 2 0.33 0.2"),
        ('"~e ~2e ~g", [1.5, 100, 0.1]', "1.500000e+00 1.00e+02 0.1"),
        ('"~1f", [1000000000000000000000000000001]', "1000000000000000000000000000001.0"),
        ('"~2e ~g", [2 * 10 ** 400, 10 ** 20]', "2.00e+400 1e+20"),
        ('"~8r ~16R ~16r", [64, 255, -255]', "100 FF -ff"),
        ('"~c~3c~*c", [104, 105, 2, 33]', "hiii!!"),
        ('"~Na~N~Nb~2n", []', "a\nb\n\n"),
        ("\"~@~t~3|~W\", [write(a), 'B', [quoted(true)]]", "a  'B'"),
        ('"~w~+~w~+~w", [a, b, c]', "a       b       c"),
        ('"~`-ta~`*t~6|b", []', "--a***b"),
        ('"~t|~t|~t|~4|", []', "| ||"),
        ('"abcde~3|x~ty~8|", []', "abcdex   y"),
        ('"ab~|~tc~3+", []', "ab  c"),
        ('"a\\tb~t~12|x", []', "a\tb   x"),
    ],
)
def test_directives(prolog, arguments, text):
    assert prolog.output(f"format({arguments})") == text


def test_columns_count_what_is_on_the_line_already(prolog):
    goal = 'write(abc), format("~tx~6|"), format(atom(A), "~ty~3|", []), write(A)'
    assert prolog.output(goal) == "abc  x  y"


@pytest.mark.parametrize(
    ("arguments", "outcome"),
    [
        ('"~w ~w", [a]', "format('not enough arguments')"),
        ('"~w", [a, b]', "format('too many arguments')"),
        ('"~z", [a]', "existence_error(format_character,z)"),
        ('"~d", [1.0]', "format_argument_type(d,1.0)"),
        ('"~a", [f(x)]', "format_argument_type(a,f(x))"),
        ('"~2f", [_]', "instantiation_error"),
        ('"~40r", [1]', "domain_error(radix,40)"),
        ('"~99999999999c", [65]', "resource_error(memory)"),
        ("f(x), []", "type_error(text,f(x))"),
        ('"~@", [fail]', "[]"),
    ],
)
def test_errors(prolog, arguments, outcome):
    assert prolog.all("A", f"format(atom(A), {arguments})") == outcome


def test_the_text_before_an_error_is_written(prolog):
    assert prolog.output('catch(format("~w and ~w", [a]), _, true)') == "a and "


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.integers(-(10**300), 10**300), st.integers(2, 36))
def test_integers_of_any_size_keep_their_digits(number, radix):
    assert int(in_radix(number, radix), radix) == number
    assert in_radix(number, 10) == str(number)
    assert scaled(number, 0, ",") == f"{number:,}"
