import pytest

from bayeslog.prolog.syntax.reader import BadSyntax


def load(reader, text):
    terms, errors, position = [], [], 0
    while True:
        try:
            parsed = reader.read(text, position)
        except BadSyntax as error:
            errors.append(error)
            position = error.resume
            continue
        if parsed is None:
            return terms, errors
        terms.append(parsed.term)
        position = parsed.end


@pytest.mark.parametrize(
    ("clause", "column", "cause"),
    [
        ("a(1)", 5, "missing full stop"),
        ("a :- b, c", 10, "missing full stop"),
        ("a(1) b(2).", 6, "is a full stop missing?"),
        ("a :- b, c :- d.", 11, "is a full stop missing before it?"),
        ("a(\u2018b\u2019).", 3, "curly quotes"),
        ("a(\u20131).", 3, "a dash from a word processor"),
        ("a(b\u200b).", 4, "U+200B"),
        ("a('b).", 3, "unclosed quote"),
        ('a("b).', 3, "unclosed quote"),
        ("a(don't).", 6, "apostrophe"),
        ("a('don't').", 7, "apostrophe"),
        ("a([b).", 5, "expected ], found )"),
        ("a(b, c(d).", 2, "this ( has no )"),
        ("a(b)).", 5, "closes nothing"),
        ("a (b).", 2, 'space before "("'),
        ("Abc(b).", 1, "Abc is a variable"),
        ("a(b c).", 5, "missing operator or comma before c"),
        ("a(b,).", 5, "a term is missing"),
        ("a :- b, .", 7, "a term is missing"),
        ("a :- ().", 6, "empty brackets"),
        ("a([1 2]).", 6, "missing operator or comma"),
        ("a([b|c,d]).", 7, "the tail"),
        ("a = b = c.", 7, "priority clash"),
        ("a :- 1 => 2.", 8, "write >="),
        ("a :- 1 <= 2.", 8, "write =<"),
        ("a :- 1 != 2.", 8, "write \\="),
        ("a([t=-3]).", 5, "put a space after ="),
        ("a(3rd).", 3, "starts with a digit"),
        ("a(1r3).", 3, "no rational numbers"),
        ("a :- b(X), X.y, c.", 13, "a dot inside a term"),
        ("a('c:\\prolog').", 3, "unknown escape \\p"),
        ("a('\\xD800\\').", 3, "not the code of a character"),
        ("a(1e999).", 3, "too large"),
        ("a(2'12).", 3, "not a digit in base 2"),
        ("// my facts", 1, "a comment starts with %"),
    ],
)
def test_an_error_names_its_cause_and_loses_no_other_clause(reader, clause, column, cause):
    terms, [error] = load(reader, f"before.\n{clause}\nafter('x').\nlast(\"y\").\n")
    assert cause in error.cause
    assert (error.line, error.column, error.source_line) == (2, column, clause)
    assert error.ball[1] == ("syntax_error", error.cause)
    assert [term if term == "before" else term[0] for term in terms] == ["before", "after", "last"]


def test_an_unclosed_comment_takes_the_rest(reader):
    terms, [error] = load(reader, "a.\n/* b.\nc.")
    assert (terms, error.line, error.cause) == (["a"], 2, "unclosed comment: this /* has no */")


def test_an_indented_goal_lacks_a_comma_not_a_full_stop(reader):
    terms, [error] = load(reader, "a :-\n    b\n    c.\nd.")
    assert (terms, error.line, error.cause) == (["d"], 3, "missing operator or comma before c")


def test_every_error_gets_its_own_line(reader):
    _, errors = load(reader, "a(1)\n" * 500)
    assert [error.line for error in errors] == list(range(1, 501))


def test_describe_points_at_the_error(reader):
    _, [error] = load(reader, "a.\n\tb(c d).\r\n")
    assert error.describe("f.pl").splitlines() == [
        "f.pl:2:6: syntax error: missing operator or comma before d;"
        " a name with a space in it needs quotes",
        "     b(c d).",
        "         ^",
    ]


def test_describe_shows_part_of_a_long_line(reader):
    _, [error] = load(reader, f"f({'a,' * 500}b c{',a' * 500}).")
    _, line, caret = error.describe("f.pl").splitlines()
    assert line[caret.index("^")] == "c"
    assert len(line) < 120


@pytest.mark.parametrize("text", ["", "a. b", "foo(", "a +"])
def test_parse_wants_exactly_one_term(reader, text):
    with pytest.raises(BadSyntax):
        reader.parse(text)
