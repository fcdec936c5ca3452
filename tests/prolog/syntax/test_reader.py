import pytest

from bayeslog.prolog.syntax import lexer
from bayeslog.prolog.syntax.reader import BadSyntax, Reader, clause_end
from bayeslog.prolog.syntax.tokens import tokens
from bayeslog.prolog.syntax.writer import format_term
from bayeslog.prolog.terms.errors import Thrown
from bayeslog.prolog.terms.types import PrologString, make_list


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        ("1+2*3", "+(1,*(2,3))"),
        ("1-2-3", "-(-(1,2),3)"),
        ("2^3^4", "^(2,^(3,4))"),
        ("a:-b,c;d->e", ":-(a,;(','(b,c),->(d,e)))"),
        ("1-(2)*3", "-(1,*(2,3))"),
        ("a=(b,c)", "=(a,','(b,c))"),
        ("- 1", "-(1)"),
        ("-1", "-1"),
        ("+1", "+(1)"),
        ("a -1", "-(a,1)"),
        ("a- -1", "-(a,-1)"),
        ("-2^2", "^(-2,2)"),
        ("- a^b", "-(^(a,b))"),
        ("-(2)^2", "^(-(2),2)"),
        ("\\+ (a,b)", "\\+(','(a,b))"),
        ("\\+(a,b)", "\\+(a,b)"),
        ("- = a", "=(-,a)"),
        ("- - -", "-(-(-))"),
        ("* * *", "*(*,*)"),
        ("'+'-1", "-(+,1)"),
        ("table=1", "=(table,1)"),
        ("dynamic mod/2", "dynamic(/(mod,2))"),
        ("dynamic a, b", "dynamic(','(a,b))"),
        ("f(dynamic a, b)", "f(dynamic(a),b)"),
        ("f(:-, a:-b)", "f(:-,:-(a,b))"),
        ("f(a|b)", "f('|'(a,b))"),
        ("[a,b|[c]]", "[a,b,c]"),
        ("[-|-]", "[-|-]"),
        ("[ ]", "[]"),
        ("'{}'(a)", "{}(a)"),
        ("{a,b}", "{}(','(a,b))"),
        ("[0'a, 0' , 0''', 0'\\n, 0'., 0xff, 2'101, 1_000]", "[97,32,39,10,46,255,5,1000]"),
        ("'\\x41\\\\101\\\\u00e9''\\\n\\c  z'", "'AAé\\'z'"),
        ("`ab`", "[97,98]"),
        ("f(café, 日本, हिन्दी, →)", "f(café,日本,हिन्दी,→)"),
        ("f(/* a /* b */ c */ d % e\n)", "f(d)"),
        ("f(/* a /* b */ d)", "f(d)"),
        ("#!/usr/bin/env bayeslog\na.", "a"),
    ],
)
def test_reads(reader, operators, text, canonical):
    assert (
        format_term(reader.parse(text).term, operators, quoted=True, ignore_ops=True) == canonical
    )


def test_a_clause_comes_with_its_variables_and_place(reader):
    text = "% one\np(X, Été, _, _Y, X). q(_). r. % end"
    first = reader.read(text)
    assert list(first.variables) == ["X", "Été", "_Y"]
    assert first.singletons == ["Été", "_Y"]
    assert first.term[1] is first.term[5] is first.variables["X"]
    assert text[first.start : first.end] == "p(X, Été, _, _Y, X)."
    second = reader.read(text, first.end)
    third = reader.read(text, second.end)
    assert (first.ground, second.ground, third.ground) == (False, False, True)
    assert reader.read(text, third.end) is None


def test_the_double_quotes_flag_is_read_at_each_clause(operators):
    flags = {}
    reader = Reader(operators, flags)
    assert reader.read('f("hi").').term == ("f", PrologString("hi"))
    for form, term in ("codes", make_list(b"hi")), ("chars", make_list("hi")), ("atom", "hi"):
        flags["double_quotes"] = form
        assert reader.read('f("hi").').term == reader.parse('f("hi")').term == ("f", term)


def test_operators_apply_from_the_next_clause(reader, operators):
    assert reader.read("f(a=b).").term == ("f", ("=", "a", "b"))
    operators.define(0, "xfx", "=")
    operators.define(200, "xf", "squared")
    assert reader.parse("2 squared + 1").term == ("+", ("squared", 2), 1)
    assert (200, "xf", "squared") in operators.entries()
    with pytest.raises(BadSyntax):
        reader.read("f(a=b).")


@pytest.mark.parametrize("text", ["'.'(a, .(b, []))", ".(a, [b])"])
def test_a_list_can_be_written_with_dots(reader, text):
    assert reader.parse(text).term == make_list("ab")


def test_a_variable_is_never_an_operator(reader, operators):
    operators.define(700, "xfx", "A")
    parsed = reader.parse("-A 'A' 1")
    assert parsed.term == ("A", ("-", parsed.variables["A"]), 1)


@pytest.mark.parametrize(
    ("definition", "error"),
    [
        ((1000, "xfy", ","), "permission_error(modify,operator,',')"),
        ((999, "xfy", "|"), "permission_error(create,operator,'|')"),
        ((1100, "fy", "|"), "permission_error(create,operator,'|')"),
        ((200, "xfy", "[]"), "permission_error(create,operator,[])"),
        ((200, "xfy", "{}"), "permission_error(create,operator,{})"),
        ((200, "xf", "+"), "permission_error(create,operator,+)"),
        ((1201, "xfx", "a"), "domain_error(operator_priority,1201)"),
        ((200, "yfy", "a"), "domain_error(operator_specifier,yfy)"),
    ],
)
def test_forbidden_operators(operators, definition, error):
    with pytest.raises(Thrown) as caught:
        operators.define(*definition)
    assert format_term(caught.value.ball[1], operators, quoted=True) == error


def test_facts_share_their_constants(reader):
    text = "".join(f'f({n}, "text", g([a-1.5])).\n' for n in range(100))
    (one, _, _), (other, _, _) = reader.plain_facts(text, 0, 2)
    assert one[2] is other[2]
    assert one[3][1][1] is other[3][1][1]
    own = reader.read(text).term
    assert own == one
    assert own[3][1][1] is not one[3][1][1]  # setarg/3 may change what read/1 gives.


@pytest.mark.parametrize(
    "text",
    ["f(" * 20_000 + "a" + ")" * 20_000, "[" * 20_000 + "]" * 20_000, "a^" * 20_000 + "a"],
    ids=["compounds", "lists", "operators"],
)
def test_deep_terms_read_and_write(reader, operators, text):
    assert format_term(reader.parse(text).term, operators) == text


def test_nesting_has_a_limit(reader, monkeypatch):
    monkeypatch.setattr(lexer, "DEEPEST_NESTING", 10)
    with pytest.raises(BadSyntax, match="nested more than 10 deep"):
        reader.parse("(" * 11 + "a" + ")" * 11)


@pytest.mark.parametrize(
    ("text", "end"),
    [
        ("a. b.", 2),
        ("a.% b", 2),
        ("X = 0'. ", None),
        ("X =.. Y", None),
        ("X = 1.5", None),
        ("write('a.\n", None),
        ("write('a.\nb').", 14),
        ("a /* b. ", None),
        ("% a.\n", None),
    ],
)
def test_clause_end(text, end):
    assert clause_end(text) == end


def test_tokens_for_highlighting():
    text = "p(X) :- % why\n 1.5 'a."
    assert [(kind, text[start:end]) for kind, start, end in tokens(text)] == [
        ("atom", "p"),
        ("punctuation", "("),
        ("variable", "X"),
        ("punctuation", ")"),
        ("symbol", ":-"),
        ("comment", "% why"),
        ("number", "1.5"),
        ("unclosed_quote", "'a."),
    ]
