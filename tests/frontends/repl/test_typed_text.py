import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayeslog.frontends.repl.typed_text import has_tokens, is_ready, split_query, what_is_missing


def queries(text):
    found = []
    while has_tokens(text):
        query, _, text = split_query(text)
        found.append(query)
    return found


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a. b.\n% done", ["a.", "b."]),
        ("X = '. '. Y = 0'. .", ["X = '. '.", "Y = 0'. ."]),
        ("% first\n?- a(X).\nX = 0.5\nYes\n\n?- b.\nNo", ["?- a(X).", "?- b."]),
        ("?- a.\n?- b.", ["?- a.", "?- b."]),
        ("?- a.\nb.", ["?- a.", "b."]),
        ("?- a.\nIt is done.\nYes\n\nNow try this.\n?- b.\nb(1).\nNo", ["?- a.", "?- b."]),
        ("?- a.\nError: load it with [user].\n?- b.", ["?- a.", "?- b."]),
        ("?- a. b", ["?- a.", "b"]),
    ],
)
def test_a_block_is_cut_into_queries(text, expected):
    assert queries(text) == expected


@pytest.mark.parametrize("text", ["", "% remark", "a.", "a. % remark", "a\n", "?- a.\nYes"])
def test_ready(text):
    assert is_ready(text)


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("a", "full stop"),
        ("a. b", "full stop"),
        ("a % b.", "full stop"),
        ("X = 1.5", "full stop"),
        ("write('a).", "' is not closed"),
        ("f([a", "[ is still open"),
        ("a /* b.", "*/"),
    ],
)
def test_not_ready_and_why(text, hint):
    assert not is_ready(text)
    assert hint in what_is_missing(text)


@settings(derandomize=True, database=None, deadline=None)
@given(st.text("ab.,'% \n(", max_size=20))
def test_without_pasted_prompts_no_token_is_lost(text):
    assert has_tokens(text) == bool(queries(text))
    if "%" not in text:
        assert "".join("".join(queries(text)).split()) == "".join(text.split())
