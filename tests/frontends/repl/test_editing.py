"""Completion, the status line and highlighting."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import fragment_list_to_text, fragment_list_width

from bayeslog.frontends.repl.completion import PrologCompleter
from bayeslog.frontends.repl.highlighting import PrologLexer
from bayeslog.frontends.repl.status import status_line
from bayeslog.frontends.repl.vocabulary import Vocabulary

DATA = """
example(1, go, [sky=clear, 'Wind speed'=10]).
example(2, 'Stay in', [sky='Very wet', 'Wind speed'=25]).
good_day(N) :- example(N, go, _).
"""


@pytest.fixture(scope="module")
def vocabulary(new_prolog):
    module = ":- module(moon, [moonrise/1]). moonrise(X) :- moonset(X). moonset(6)."
    return Vocabulary(new_prolog().consult(DATA, "days.pl").consult(module, "moon.pl").engine)


def completed(vocabulary, text):
    found = PrologCompleter(vocabulary).get_completions(Document(text), CompleteEvent())
    return [text[: len(text) + each.start_position] + each.text for each in found]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("good", ["good_day"]),
        ("moo", ["moonrise", "moon:"]),
        ("moon:moo", ["moon:moonrise", "moon:moonset"]),
        ("true, \\+ atom_le", ["true, \\+ atom_length"]),
        ("probs([s", ["probs([sky="]),
        ("probs([sky=clear, W", ["probs([sky=clear, 'Wind speed'="]),
        ("probs([sky=clear, 'W", ["probs([sky=clear, 'Wind speed'="]),
        ("probs([sky=", ["probs([sky=clear", "probs([sky='Very wet'"]),
        ("probs([sky = V", ["probs([sky = 'Very wet'"]),
        ("probs(['Wind speed'=2", ["probs(['Wind speed'=25"]),
        ("class_prob(", ["class_prob('Stay in'", "class_prob(go"]),
        ("example(N, g", ["example(N, go"]),
        ("[days], class_prob(g", ["[days], class_prob(go"]),
        ("[E] = [s", ["[E] = [sky="]),
        ("Total = 1, X is To", ["Total = 1, X is Total"]),
        ("Total = 1. X is To", []),
    ],
)
def test_completion_offers_what_belongs_at_the_cursor(vocabulary, typed, expected):
    assert completed(vocabulary, typed) == expected


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("[fam", ["[family"]),
        ("?- [anim", ["?- [animals"]),
        ("consult('fam", ["consult('family.pl'"]),
        ("[family, My", ["[family, 'My data/"]),
        ("['My data/", ["['My data/iris.csv'"]),
        ("['no/such/", []),
    ],
)
def test_completion_of_files(vocabulary, tmp_path, monkeypatch, typed, expected):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "My data").mkdir()
    for name in ("family.pl", "family.jpg", "My data/iris.csv"):
        (tmp_path / name).touch()
    assert completed(vocabulary, typed) == expected


def test_a_large_table_sorted_by_class_still_completes_each_class(new_prolog):
    rows = "".join(f"example({n}, c{n // 3000}, [k=v{n // 3000}]).\n" for n in range(9000))
    vocabulary = Vocabulary(new_prolog().consult(rows).engine)
    assert completed(vocabulary, "class_prob(") == [f"class_prob(c{n}" for n in range(3)]
    assert completed(vocabulary, "probs([k=v2") == ["probs([k=v2"]


def test_the_status_line_marks_the_argument_that_is_being_typed(vocabulary):
    line = status_line(vocabulary, "append([a, b], f(1, ", 100)
    assert [text for style, text in line if style == "class:argument"] == ["?Back"]
    assert fragment_list_to_text(line).endswith("days.pl: 2 rows ")


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("probs([sky=", "sky = clear, 'Very wet'"),
        ("good_day", "good_day(_)  1 clause from days.pl"),
    ],
)
def test_the_status_line_knows_the_users_program(vocabulary, typed, expected):
    assert expected in fragment_list_to_text(status_line(vocabulary, typed, 100))


def test_highlighting_follows_a_token_over_lines():
    line = PrologLexer().lex_document(Document("f(X, 'a\nb') % c"))
    styled = [(style.removeprefix("class:token."), text) for style, text in line(0) + line(1)]
    expected = {("functor", "f"), ("variable", "X"), ("quoted", "b'"), ("comment", "% c")}
    assert expected <= set(styled)


@settings(derandomize=True, database=None, deadline=None)
@given(
    st.lists(st.sampled_from([*"()[]{},.'\"%=/~ \n\0X0界", "sky", "probs", "consult"])).map(
        "".join
    ),
    st.integers(0, 120),
)
def test_any_text_can_be_edited(vocabulary, text, width):
    line = PrologLexer().lex_document(Document(text))
    assert [fragment_list_to_text(line(n)) for n in range(text.count("\n") + 1)] == text.split("\n")
    assert fragment_list_width(status_line(vocabulary, text, width)) == width
    assert len(completed(vocabulary, text)) <= 200
