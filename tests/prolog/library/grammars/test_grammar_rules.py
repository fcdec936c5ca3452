import pytest


@pytest.mark.parametrize(
    ("rule", "text", "expected"),
    [
        ("integer(X)", "+12a", "[12-a]"),
        ("integer(X)", "- 1", "[]"),
        ("number(X)", "1.x", "[1-'.x']"),
        ("number(X)", "-1.5E-2x", "[-0.015-x]"),
        ("number(X)", "1e3", "[1000.0-'']"),
        ("number(X)", ".5", "[]"),
        ("float(X)", "1", "[]"),
        ("xinteger(X)", "-fFx", "[-255-x]"),
        ("digits(X)", "a", "[[]-a]"),
        ("string(X)", "a", "[[]-a,[97]-'']"),
        ('string_without(",;", X)', "a;b", "[[97]-';b']"),
        ("(whites, nonblanks(X), blanks)", " \\ta \\nb", "[[97]-b]"),
        ("(eol, blanks_to_nl, remainder(X))", "\\r\\n  \\na", "[[97]-'']"),
        ("alpha_to_lower(X)", "_", "[]"),
        ("prolog_var_name(X)", "ab", "[]"),
        ("sequence(xdigit, X)", "12", "[[1,2]-'',[1]-'2',[]-'12']"),
        ('sequence(integer, ",", X)', "1,2a", "[[1,2]-a]"),
        ('sequence(integer, ",", X)', "1,a", "[]"),
    ],
)
def test_parsing(prolog, rule, text, expected):
    goal = f"phrase({rule}, `{text}`, Codes), atom_codes(Rest, Codes)"
    assert prolog.all("X-Rest", goal) == expected


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("(integer(-12), blanks, number(1.5))", "-121.5"),
        ("(xinteger(255), xdigit(10))", "ffa"),
        ('sequence("[", atom, ", ", "]", [a,f(x)])', "[a, f(x)]"),
        ('foreach(member(N, [1,2]), integer(N), "+")', "1+2"),
        ("foreach(fail, integer(_))", ""),
    ],
)
def test_generating(prolog, rule, expected):
    assert prolog.output(f'phrase({rule}, Codes), format("~s", [Codes])') == expected


def test_a_users_digit_does_not_change_integer(prolog):
    prolog.consult("digit(one) --> [one].")
    assert prolog.all("D-N", "phrase(digit(D), [one]), phrase(integer(N), `12`)") == "[one-12]"
