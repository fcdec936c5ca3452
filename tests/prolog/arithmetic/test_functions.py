import pytest
from hypothesis import given, settings
from hypothesis import strategies as st


@pytest.mark.parametrize(
    ("expression", "outcome"),
    [
        ("6/3", "[2]"),
        ("7/2", "[3.5]"),
        ("10**400 / (3 * 10**399)", "[3.3333333333333335]"),
        ("0/0", "evaluation_error(zero_divisor)"),
        ("0/0.0", "evaluation_error(undefined)"),
        ("2 ** -1", "[0.5]"),
        ("(-1) ^ -3", "[-1]"),
        ("1 ^ (2**70)", "[1]"),
        ("0 ^ -1", "evaluation_error(zero_divisor)"),
        ("(-8) ** 0.5", "evaluation_error(undefined)"),
        ("1.0e308 + 1.0e308", "evaluation_error(float_overflow)"),
        ("10**400 - 0.5", "evaluation_error(float_overflow)"),
        ("10**400 * 0.5", "evaluation_error(float_overflow)"),
        ("exp(1000)", "evaluation_error(float_overflow)"),
        ("inf + 1", "[1.0Inf]"),
        ("inf - inf", "evaluation_error(undefined)"),
        ("floor(inf)", "evaluation_error(undefined)"),
        ("log(0)", "evaluation_error(undefined)"),
        ("log(2, 8)", "[3.0]"),
        ("round(-2.5)", "[-3]"),
        ("round(0.49999999999999994)", "[0]"),
        ("sign(-2.0)", "[-1.0]"),
        ("max(1, 1.0)", "[1.0]"),
        ("min(nan, 1)", "[1]"),
        ("float_integer_part(-3.75)", "[-3.0]"),
        ("1 << -1", "[0]"),
        ("-8 >> 1", "[-4]"),
        ("5 /\\ 1.0", "type_error(integer,1.0)"),
        ("1 mod 2.0", "type_error(integer,2.0)"),
        ("msb(0)", "domain_error(not_less_than_one,0)"),
        ("powm(2, 10, 7)", "[2]"),
        ('"a" + [b]', "[195]"),
        ("[ab]", "type_error(character,ab)"),
        ("foo(1)", "type_error(evaluable,foo/1)"),
        ("_ + 1", "instantiation_error"),
        ("7 ^ 7 ^ 77", "resource_error(memory)"),
        ("1 << 10**12", "resource_error(memory)"),
        ("(1 << 3000000) * (1 << 3000000)", "resource_error(memory)"),
    ],
)
def test_values_and_errors(prolog, expression, outcome):
    assert prolog.all("X", f"X is {expression}") == outcome


def test_stack_limit_raises_the_limit_on_integers(prolog):
    goal = "X is msb(1 << 5000000)"
    assert prolog.all("X", goal) == "resource_error(memory)"
    assert prolog.all("X", f"set_prolog_flag(stack_limit, 4000000000), {goal}") == "[5000000]"


def test_a_cyclic_expression_is_an_error(prolog):
    assert prolog.all("X", "E = E + 1, X is E") == "representation_error(acyclic_term)"


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.integers(), st.integers().filter(bool))
def test_each_quotient_fits_its_remainder(new_prolog, x, y):
    assert new_prolog().succeeds(
        f"X = {x}, Y = {y}, X =:= X // Y * Y + X rem Y, X =:= X div Y * Y + X mod Y,"
        " abs(X rem Y) < abs(Y), X rem Y * X >= 0, X mod Y * Y >= 0"
    )


@pytest.mark.parametrize("count", [5, 30, 3000])
def test_an_expression_may_nest_far_to_either_side(prolog, count):
    left = "foldl([N, E0, E0 * 1 - N]>>true, Ns, 0, Left)"
    right = "foldl([N, E0, N - E0]>>true, Ns, 0, Right)"
    goal = f"numlist(1, {count}, Ns), {left}, {right}, X is Left, Y is Right"
    assert prolog.all("X/Y", goal) == f"[-{count * (count + 1) // 2}/{(count + 1) // 2}]"
