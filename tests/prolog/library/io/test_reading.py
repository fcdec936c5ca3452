import pytest


@pytest.mark.parametrize(
    ("text", "goal", "outcome"),
    [
        ("a. b(X, X).\n% end", "between(1, 3, _), read(X)", "[a,b(A,A),end_of_file]"),
        ("a. b", "read(a), get_char(X)", "[' ']"),
        ("a(\n'x.\ny',\n1.5).", "read(X)", "[a('x.\\ny',1.5)]"),
        ("a b. c.", "catch(read(_), error(syntax_error(_), _), read(X))", "[c]"),
        ("a", "catch(read(_), error(syntax_error(_), _), read(X))", "[end_of_file]"),
        ("a b. c.", "read_term(X, [syntax_errors(dec10)])", "[c]"),
        ("a b. c.", "read_term(X, [syntax_errors(quiet)])", "[]"),
        ("f(A, _, B, A).", "read_term(T, [variables(V)]), X = T-V", "[f(A,B,C,A)-[A,B,C]]"),
        ("f(P, _, Q, P).", "read_term(_, [variable_names(X)])", "[['P'=A,'Q'=B]]"),
        ("f(P, _, Q, P).", "read_term(_, [singletons(X)])", "[['Q'=A]]"),
        ('"ab".', "read_term(X, [double_quotes(codes)])", "[[97,98]]"),
        (
            "a.\n% b\n\nc.",
            "read(_), read_term(_, [term_position(P)]), stream_position_data(line_count, P, X)",
            "[4]",
        ),
        ("a.", "read_term(X, [bar])", "domain_error(read_option,bar)"),
        ("a.", "read_term(X, [_])", "instantiation_error"),
        ("a.", "read(user_output, X)", "permission_error(input,stream,user_output)"),
    ],
)
def test_reading_standard_input(new_prolog, text, goal, outcome):
    assert new_prolog(text).all("X", goal) == outcome


def test_a_syntax_error_names_its_line(new_prolog):
    prolog = new_prolog("a.\nb.\nc d.\n")
    assert "input:3:3" in prolog.output("read(_), read(_), catch(read(_), E, write(E))")


@pytest.mark.parametrize(
    ("goal", "outcome"),
    [
        ("term_to_atom(X, 'f(P, Q, P)')", "[f(A,B,A)]"),
        ("term_to_atom(X, '[]')", "[[]]"),
        ("term_to_atom(X, 'a. b')", "[a]"),
        ("term_to_atom(X, '')", "[end_of_file]"),
        ("term_to_atom(X, 1.5)", "[1.5]"),
        ("term_to_atom('A'+\"s\", X)", "['\\'A\\'+\"s\"']"),
        ("term_to_atom(f(P, _, P), T), term_to_atom(X, T)", "[f(A,B,A)]"),
        ("term_string(f('A', b), X, [spacing(next_argument)])", "[\"f('A', b)\"]"),
        ('term_string(T, "f(P)", [variable_names(V)]), X = T-V', "[f(A)-['P'=A]]"),
        ("atom_to_term('P + Q', T, V), X = T/V", "[(A+B)/['P'=A,'Q'=B]]"),
        ("atom_to_term(_, X, _)", "instantiation_error"),
    ],
)
def test_text_and_terms(prolog, goal, outcome):
    assert prolog.all("X", goal) == outcome
