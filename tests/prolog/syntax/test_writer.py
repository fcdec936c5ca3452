import pytest

from bayeslog.prolog.syntax.portray import portray_clause
from bayeslog.prolog.syntax.writer import format_answer, format_term
from bayeslog.prolog.terms.errors import Thrown
from bayeslog.prolog.terms.types import CONS, fresh, make_list


@pytest.mark.parametrize(
    "text",
    [
        *("[]", "{}", "''", "'A'", "'.'", "'/*'", "','", "é", "'don\\'t'", "'a\\nb\\x1B\\'"),
        *('"a\\"b"', "[a,b|c]", "{a,b}", "{}(a,b)", "f(:-,(a:-b),(a,b))", "[-]", "a|b"),
        *("1-(2-3)", "(2^3)^4", "a:-b,c;d->e", "a mod b", "a mod (b+c)", "f(a)mod[b]", "a is -1"),
        *("- 1", "- -1", "- - 1", "-a", "- -a", "1- -1", "-1^2", "(- 1)^2", "- (a+b)", "- (-)"),
        *("(-)=a", "a=(:-)", "\\+a", "\\+ (a,b)", "\\+ \\+a", "dynamic a/1", "a= \\b", "→ + →"),
    ],
)
def test_writeq(reader, operators, text):
    assert format_term(reader.parse(text).term, operators, quoted=True) == text


@pytest.mark.parametrize(
    ("text", "options", "written"),
    [
        ("f('A b', \"s\")", {}, "f(A b,s)"),
        ("[1+2]", {"ignore_ops": True}, "[+(1,2)]"),
        ("'$VAR'(27)-'$VAR'(a)", {"numbervars": True}, "B1- $VAR(a)"),
        ("f([a,b],(c,d))", {"spacing": True}, "f([a, b], (c, d))"),
        ("a=b", {"priority": 699}, "(a=b)"),
        ("[1,2,3,4]", {"max_depth": 3}, "[1,2|...]"),
        ("f(g(h(i)))", {"max_depth": 3}, "f(g(h(...)))"),
    ],
)
def test_options(reader, operators, text, options, written):
    assert format_term(reader.parse(text).term, operators, **options) == written


def test_variables_keep_their_names(operators):
    named, other = fresh(), fresh()
    text = format_term(("f", named, other, fresh(other)), operators, variable_names={named: "X"})
    name = format_term(other, operators)
    assert name.startswith("_G")
    assert text == f"f(X,{name},{name})"


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("[(emp=yes)/1,(buy=comp)/0.875]", "[ (emp=yes)/1, (buy=comp)/0.875]"),
        ("[approve/0.14583333,reject/1.0]", "[approve/0.145833, reject/1.0]"),
        ("a:-'B'", "(a:-'B')"),
    ],
)
def test_answers_look_like_the_labs(reader, operators, text, answer):
    assert format_answer(reader.parse(text).term, operators, {}, 6) == answer


@pytest.mark.parametrize(
    "wrap",
    [lambda x: ("f", x), lambda x: ("-", x, 1), lambda x: (CONS, 1, x), lambda x: (CONS, x, 1)],
)
def test_a_cyclic_term_is_an_error_unless_cut_short(operators, wrap):
    var = fresh()
    var.ref = wrap(var)
    with pytest.raises(Thrown) as caught:
        format_answer(var, operators)
    assert caught.value.ball[1] == ("representation_error", "acyclic_term")
    assert "..." in format_term(var, operators, max_depth=5)


def test_an_exponential_term_is_refused(operators):
    term = "a"
    for _ in range(60):
        term = ("f", term, term)
    with pytest.raises(Thrown) as caught:
        format_term(term, operators)
    assert caught.value.ball[1] == ("resource_error", "memory")


def test_a_long_list_of_one_shared_term_is_written(operators):
    term = make_list([("f", ("g", 1))] * 60_000)
    assert format_term(term, operators) == f"[{','.join(['f(g(1))'] * 60_000)}]"


@pytest.mark.parametrize(
    "text",
    [
        "f(A, _, A, '$VAR'(0), \"s\", [a=1, 'B']).\n",
        "+ .\n",
        ":- a,\n   b.\n",
        "a -->\n    b,\n    { c,\n      d\n    }.\n",
        """\
p(A) :-
    (   q(A)
    ->  r
    ;   s,
        t
    *-> u
    ;   \\+ v
    ),
    \\+ ( a,
         b
       ),
    forall(c,
           (   d
           ;   e
           )).
""",
        f"a :-\n    f(1,\n      [ {'b' * 40},\n        {'c' * 40}\n      ]).\n",
    ],
)
def test_portray_clause(reader, operators, text):
    assert portray_clause(reader.parse(text).term, operators) == text


def test_portray_clause_keeps_given_names_and_drops_a_true_body(reader, operators):
    parsed = reader.parse("f(X, Y, Y) :- true")
    names = {parsed.variables["X"]: "A"}
    assert portray_clause(parsed.term, operators, names) == "f(A, B, B).\n"
