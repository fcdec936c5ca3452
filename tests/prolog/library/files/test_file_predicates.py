import pytest


@pytest.mark.parametrize(
    ("goal", "outcome"),
    [
        ("member(X, ['a.pl', data, gone]), exists_file(X)", "['a.pl']"),
        ("member(X, ['a.pl', data, gone]), exists_directory(X)", "[data]"),
        ("rename_file('a.pl', data/b), directory_files(data, X)", "[['.',..,b]]"),
        ("delete_file('a.pl'), delete_directory(data), directory_files('.', X)", "[['.',..]]"),
        ("working_directory(_, data), size_file('../a.pl', X)", "[2]"),
        ("expand_file_name('*.pl', X)", "[['a.pl']]"),
        ("expand_file_name('{d*,{a,b}.pl}', X)", "[['a.pl',data]]"),
        ("expand_file_name(gone, X)", "[[gone]]"),
        (
            "absolute_file_name(a, P, [file_type(prolog), access(read)]), file_base_name(P, X)",
            "['a.pl']",
        ),
        ("absolute_file_name(b, X, [access(read), file_errors(fail)])", "[]"),
        ("absolute_file_name(b, X, [access(read)])", "existence_error(source_sink,b)"),
        ("member(P, ['/a/b/', a, '/']), file_directory_name(P, X)", "['/a','.',/]"),
        (
            "member(P, ['a.b.c', 'a.b/c']), file_name_extension(B, E, P), X = B+E",
            "['a.b'+c,'a.b/c'+'']",
        ),
        ("member(B, [a, 'a.pl']), file_name_extension(B, pl, X)", "['a.pl','a.pl']"),
        ("file_name_extension(X, '.pl', 'a.pl')", "[a]"),
        ("getenv('COURSE', X)", "[ml]"),
        ("unsetenv('COURSE'), getenv('COURSE', X)", "[]"),
        (
            "absolute_file_name(a, X, [solutions(all)])",
            "domain_error(absolute_file_name_option,solutions(all))",
        ),
        ("delete_file(gone)", "existence_error(file,gone)"),
        ("rename_file(gone, b)", "existence_error(file,gone)"),
        ("make_directory(data)", "permission_error(create,directory,data)"),
        ("working_directory(_, gone)", "existence_error(directory,gone)"),
        ("exists_file(_)", "instantiation_error"),
    ],
)
def test_files(prolog, empty_folder, monkeypatch, goal, outcome):
    monkeypatch.setenv("COURSE", "ml")
    (empty_folder / "a.pl").write_text("a.")
    (empty_folder / "data").mkdir()
    assert prolog.all("X", goal) == outcome
