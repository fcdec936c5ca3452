import pytest


@pytest.mark.parametrize(
    ("goal", "outcome"),
    [
        ("set_prolog_flag(unknown, fail), current_prolog_flag(unknown, X)", "[fail]"),
        ("current_prolog_flag(X, toward_zero)", "[integer_rounding_function]"),
        ("current_prolog_flag(windows, X)", "[]"),
        ("current_prolog_flag(1, X)", "type_error(atom,1)"),
        ("set_prolog_flag(unknown, X)", "instantiation_error"),
        ("set_prolog_flag(unknown, shrug)", "domain_error(flag_value,unknown+shrug)"),
        ("set_prolog_flag(stack_limit, 0)", "domain_error(flag_value,stack_limit+0)"),
        ("set_prolog_flag(occurs_check, no)", "domain_error(flag_value,occurs_check+no)"),
        ("set_prolog_flag(bounded, true)", "permission_error(modify,flag,bounded)"),
        ("set_prolog_flag(date, today)", "domain_error(prolog_flag,date)"),
        ("create_prolog_flag(k, 1, []), set_prolog_flag(k, a)", "type_error(integer,a)"),
        (
            "set_prolog_flag(k, true), set_prolog_flag(k, off), current_prolog_flag(k, X)",
            "[false]",
        ),
        (
            "create_prolog_flag(k, 1, [access(read_only)]), set_prolog_flag(k, 2)",
            "permission_error(modify,flag,k)",
        ),
        ("set_prolog_flag(var_prefix, true)", "domain_error(flag_value,var_prefix+true)"),
        ("set_prolog_flag(verbose, silent), current_prolog_flag(verbose, X)", "[silent]"),
        (
            "create_prolog_flag(k, 1, []), create_prolog_flag(k, 2, [keep(true)]),"
            " current_prolog_flag(k, X)",
            "[1]",
        ),
    ],
)
def test_flags(prolog, goal, outcome):
    assert prolog.all("X", goal) == outcome


@pytest.mark.parametrize(
    ("goal", "outcome"),
    [
        ("op(700, xfx, [likes, hates]), current_op(X, xfx, hates)", "[700]"),
        ("op(0, yfx, mod), current_op(X, _, mod)", "[]"),
        ("current_op(P, K, -), X = P/K", "[200/fy,500/yfx]"),
        ("op(1201, xfx, a)", "domain_error(operator_priority,1201)"),
        ("op(200, xfx, [a|_])", "instantiation_error"),
        ("op(200, xfx, f(a))", "type_error(list,f(a))"),
        ("op(200, xfx, ',')", "permission_error(modify,operator,',')"),
        ("current_op(X, yfy, _)", "domain_error(operator_specifier,yfy)"),
        ("char_conversion(a, b), current_char_conversion(X, b)", "[a,b]"),
    ],
)
def test_operators(prolog, goal, outcome):
    assert prolog.all("X", goal) == outcome
