import pytest


@pytest.mark.parametrize(
    ("text", "options", "outcome"),
    [
        ('a,1,2.5,"x,""y""", 4,\n', "[]", "[[row(a,1,2.5,'x,\"y\"',' 4','')]]"),
        ('\ufeffa,"b\r\nc"\r\n\r\nd,e', "[]", "[[row(a,'b\\nc'),row(d,e)]]"),
        ("", "[]", "[[]]"),
        ("A;1\n", "[separator(0';), functor(r), convert(false), case(down)]", "[[r(a,'1')]]"),
        (" a , 1 \n", "[strip(true)]", "[[row(a,1)]]"),
        ("# notes\n\na,b\n#,c\n", "[skip_header(#)]", "[[row(a,b),row(#,c)]]"),
        ('"a",b\n', "[ignore_quotes(true)]", "[[row('\"a\"',b)]]"),
        ("a,b\nc\n", "[match_arity(false)]", "[[row(a,b),row(c)]]"),
        ("a,b\nc\n", "[]", "domain_error(row_arity(2),1)"),
        ("a,b\n", "[arity(3)]", "domain_error(row_arity(3),2)"),
        ("a,b\n", "[arity(2), separator(ab)]", "domain_error(csv_option,separator(ab))"),
    ],
)
def test_reading(prolog, empty_folder, text, options, outcome):
    (empty_folder / "t.csv").write_bytes(text.encode())
    assert prolog.all("Rows", f"csv_read_file('t.csv', Rows, {options})") == outcome


@pytest.mark.parametrize("text", ['a,"b\nc"\nd\n', 'a,b\n\nc,"d\ne,f\n'])
def test_a_bad_row_is_named_by_its_line(prolog, empty_folder, text):
    (empty_folder / "t.csv").write_text(text)
    assert "t.csv:3" in prolog.output("catch(csv_read_file('t.csv', _), E, write(E))")


def test_written_rows_read_back(prolog, empty_folder):
    rows = "[row('a\\tb',1),row('x\"\\ny',-2.5)]"
    assert prolog.succeeds(f"csv_write_file('t.tsv', {rows})")
    assert (empty_folder / "t.tsv").read_bytes() == b'"a\tb"\t1\r\n"x""\ny"\t-2.5\r\n'
    assert prolog.all("Row", "csv_read_file_row('t.tsv', Row, [])") == rows


def test_a_bad_row_leaves_the_old_file(prolog, empty_folder):
    (empty_folder / "t.csv").write_text("old")
    assert prolog.all("_", "csv_write_file('t.csv', [row(a), row(_)])") == "instantiation_error"
    assert (empty_folder / "t.csv").read_text() == "old"


def test_another_separator_is_suggested(prolog, empty_folder):
    (empty_folder / "t.csv").write_text("a;1\n  \nb;2\n")
    assert prolog.all("Rows", "csv_read_file('t.csv', Rows)") == "[[row('a;1'),row('b;2')]]"
    assert prolog.messages.count("separator(0';)") == 1
