import pytest
from hypothesis import given, settings
from hypothesis import strategies as st


@pytest.mark.parametrize(
    ("goal", "outcome"),
    [
        ("atom_chars(X, ['1', '2'])", "['12']"),
        ("atom_chars(north, [n|X])", "[[o,r,t,h]]"),
        ("atom_chars(X, [a, _])", "instantiation_error"),
        ("atom_chars(X, [a, f(b)])", "type_error(character,f(b))"),
        ("atom_chars(X, iso)", "type_error(list,iso)"),
        ("atom_chars(f(a), X)", "type_error(atom,f(a))"),
        ('atom_codes(X, "ab")', "[ab]"),
        ("atom_codes(X, [97, b])", "representation_error(character_code)"),
        ("char_code(X, 55296)", "representation_error(character_code)"),
        ("char_code(ab, X)", "type_error(character,ab)"),
        ("number_codes(X, ` 0x1A`)", "[26]"),
        ("number_codes(X, `1 `)", "syntax_error(illegal_number)"),
        ("number_chars(1, ['0', '1'])", "[A]"),
        ("number_chars(1, [X])", "['1']"),
        ("number_chars(a, X)", "type_error(number,a)"),
        ("name(X, `-12`)", "[-12]"),
        ("name(X, ` 1`)", "[' 1']"),
        ("atom_number(abc, X)", "[]"),
        ("atom_number(X, 1.5)", "['1.5']"),
        ("atom_number(12, X)", "type_error(atom,12)"),
        ('number_string(X, "4x")', "[]"),
        ("atom_string(12, X)", '["12"]'),
        ("string_chars([], X)", "[[]]"),
        ("string_length(`año`, X)", "[3]"),
        ("atom_length(a, a)", "type_error(integer,a)"),
    ],
)
def test_conversions(prolog, goal, outcome):
    assert prolog.all("X", goal) == outcome


@pytest.mark.parametrize(
    ("goal", "outcome"),
    [
        ("atom_concat(X, _, ab)", "['',a,ab]"),
        ("atom_concat(X, X, abab)", "[ab]"),
        ("atom_concat(X, 2, 12)", "['1']"),
        ("atom_concat(X, abc, c)", "[]"),
        ("atom_concat(a, X, _)", "instantiation_error"),
        ("string_concat(a, X, ab)", '["b"]'),
        ("text_concat(X, b, `ab`)", "[[97]]"),
        ('atomic_list_concat([a, 1, "s"], -, X)', "['a-1-s']"),
        ("atomic_list_concat([a, X], -, 'a-1')", "['1']"),
        ("atomic_list_concat(X, '', a)", "domain_error(non_empty_atom,'')"),
        ("atomic_list_concat([a, f(x)], X)", "type_error(text,f(x))"),
        ('split_string("a, ,b;c", ",;", " ", X)', '[["a","","b","c"]]'),
        ('split_string("  a  b ", " ", " ", X)', '[["a","b"]]'),
        ('split_string("  ", " ", " ", X)', '[[""]]'),
        ('string_lines("a\\r\\n\\nb\\n", X)', '[["a","","b"]]'),
        ("string_lines(X, [a, b])", '["a\\nb\\n"]'),
        ('normalize_space(chars(X), " a\\n b")', "[[a,' ',b]]"),
    ],
)
def test_joining_and_splitting(prolog, goal, outcome):
    assert prolog.all("X", goal) == outcome


@pytest.mark.parametrize(
    ("goal", "outcome"),
    [
        ("char_type(X, digit(5))", "['5']"),
        ("char_type(X, paren(_))", "['(','[','{']"),
        ("char_type(é, lower(X))", "['É']"),
        ("char_type(X, to_lower('A'))", "[a]"),
        ("code_type(X, upper(a))", "[65]"),
        ("code_type(-1, X)", "[end_of_file]"),
        ("char_type('\\n', X), atom(X)", "[ascii,cntrl,space,end_of_line,newline]"),
        ("char_type(a, vowel)", "type_error(char_type,vowel)"),
        ("char_type(X, _)", "instantiation_error"),
        ("upcase_atom(straße, X)", "['STRAßE']"),
        ('string_code(X, "aba", 0\'a)', "[1,3]"),
        ('string_code(0, "a", X)', "[]"),
        ("sub_atom(abc, -1, _, _, X)", "domain_error(not_less_than_zero,-1)"),
        ("sub_atom_icasechk('Naive Bayes', X, bayes)", "[6]"),
    ],
)
def test_characters(prolog, goal, outcome):
    assert prolog.all("X", goal) == outcome


def maybe(values):
    return st.one_of(st.none(), values)


PLACE = maybe(st.integers(0, 4))


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.text("ab", max_size=4), st.tuples(PLACE, PLACE, PLACE, maybe(st.text("ab", max_size=2))))
def test_sub_atom_gives_every_part_that_fits_in_order(new_prolog, text, known):
    size = len(text)
    parts = [(b, e - b, size - e, text[b:e]) for b in range(size + 1) for e in range(b, size + 1)]
    fitting = [
        part for part in parts if all(k in (None, p) for k, p in zip(known, part, strict=True))
    ]
    pattern = ",".join("_" if each is None else repr(each) for each in known)
    expected = ",".join(f"p{part!r}" for part in fitting)
    goal = f"P = p({pattern}), P = p(B, L, A, S), findall(P, sub_atom('{text}', B, L, A, S), Ps)"
    assert new_prolog().succeeds(f"{goal}, Ps == [{expected}]")


def test_an_atom_that_keeps_doubling_is_refused(prolog):
    prolog.consult("grow(X) :- atom_concat(X, X, Y), grow(Y).")
    goal = "set_prolog_flag(stack_limit, 30000000), grow(a)"
    assert prolog.all("_", goal) == "resource_error(memory)"
