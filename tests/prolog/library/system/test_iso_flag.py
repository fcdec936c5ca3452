import pytest

OPENED = "open(data, write, S, [type(binary), alias(bytes)])"


@pytest.mark.parametrize(
    ("goal", "lenient", "strict"),
    [
        ("X is 4 / 2", "[2]", "[2.0]"),
        ("X is 5 ** 3", "[125]", "[125.0]"),
        ("X is 2 ^ 3", "[8]", "[8]"),
        ("X is 2 ^ -1", "[0.5]", "type_error(float,2)"),
        ("atom_length(123, X)", "[3]", "type_error(atom,123)"),
        ("atom_length(a, -1)", "[]", "domain_error(not_less_than_zero,-1)"),
        (
            'open_string(":- catch(set_prolog_flag(date, 1), _, true).", S),'
            " load_files(text, [stream(S)]), current_prolog_flag(date, X)",
            "[1]",
            "[]",
        ),
        ("write_term('', [tint(red)]), X = 1", "[1]", "domain_error(write_option,tint(red))"),
        ("write_term('', [tint])", *["domain_error(write_option,tint)"] * 2),
        (
            "open(data, write, S, [a(b)]), close(S), X = 1",
            "[1]",
            "domain_error(stream_option,a(b))",
        ),
        (
            f"{OPENED}, call_cleanup(put_char(bytes, a), close(S)), size_file(data, X)",
            "[1]",
            "permission_error(output,binary_stream,bytes)",
        ),
        ("with_output_to(atom(X), put_char(97))", "[a]", "type_error(character,97)"),
        ("catch(term_to_atom(X, 'f()'), error(syntax_error(_), _), fail)", "[f()]", "[]"),
        ("catch(term_to_atom(X, 'f(a:-b)'), error(syntax_error(_), _), fail)", "[f((a:-b))]", "[]"),
    ],
)
def test_the_flag_iso_takes_back_each_leniency(new_prolog, empty_folder, goal, lenient, strict):
    assert new_prolog().all("X", goal) == lenient
    assert new_prolog().consult(":- set_prolog_flag(iso, true).").all("X", goal) == strict
