import base64
import datetime
import enum
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayeslog import Prolog, String, Term, Variable

WORDS = st.text(max_size=4).filter(lambda text: text not in ("[]", "[|]"))
VALUES = st.recursive(
    st.integers() | st.floats(allow_nan=False, allow_infinity=False) | WORDS | WORDS.map(String),
    lambda inner: st.lists(inner, max_size=3) | st.builds(Term, WORDS, st.lists(inner, max_size=3)),
    max_leaves=8,
)


def echoed(p, value):
    return p.query_once("Y = X", {"X": value})["Y"]


def test_values_come_back_as_they_went_in():
    p = Prolog()

    @settings(max_examples=150, derandomize=True, deadline=None, database=None)
    @given(VALUES)
    def check(value):
        back = echoed(p, value)
        assert (back, type(back), repr(back)) == (value, type(value), repr(value))
        term = Term("t", (value,))
        assert p.query_once("term_string(T, Text)", {"Text": str(term)}) == {"T": term}
        assert hash(term) == hash(pickle.loads(pickle.dumps(term)))

    check()


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (True, "true"),
        ((1, 2.0), "[1,2.0]"),
        (range(2), "[0,1]"),
        ({"a": 1, "b": None, "c": float("nan"), "d": pd.NA, 2: [False]}, "[a=1,2=[false]]"),
        (String("a"), '"a"'),
        (np.array([[1, 2]]), "[[1,2]]"),
        ([np.int8(1), np.float32(0.5), np.True_, np.str_("A")], "[1,0.5,true,'A']"),
        (pd.Series([3, 4]), "[3,4]"),
        (pl.Series([3, 4]), "[3,4]"),
        (np.array(["2004-05-06"], "datetime64[ns]"), "['2004-05-06 00:00:00']"),
        (pd.Series({"emp": "no", "age": None}), "[emp=no]"),
        (pd.Interval(1, 2), "'(1, 2]'"),
        (datetime.date(2004, 5, 6), "'2004-05-06'"),
        (enum.Enum("Sky", {"WET": "wet"}, type=str).WET, "wet"),
    ],
)
def test_what_goes_in(p, value, text):
    assert p.query_once('format(atom(T), "~q", [X])', {"X": value}) == {"T": text}


def test_values_with_no_term_are_refused(p):
    for value in None, [object()], {1, 2}, 1j:
        with pytest.raises(TypeError, match="no term") as caught:
            echoed(p, value)
        assert caught.value.__notes__ == ["in the input X"]
    cycle = []
    cycle.append(cycle)
    with pytest.raises(ValueError, match="contains itself"):
        echoed(p, cycle)


def test_variables_keep_their_identity(p):
    answer = p.query_once("T = f(X, X, _), L = [a|X]")
    assert isinstance(answer["X"], Variable)
    assert answer["T"].args[:2] == (answer["X"], answer["X"])
    assert answer["T"].args[2] != answer["X"]
    assert str(answer["L"]) == "[a|X]"
    shared = Variable()
    assert p.query_once("A = 1, C = B", {"A": shared, "B": [shared]}) == {"C": [1]}


def test_a_term_prints_matches_and_cannot_change(p):
    term = p.query_once("T = 'A b'(1+2, [x])")["T"]
    assert str(term) == repr(term) == "'A b'(1+2, [x])"
    match term:
        case Term("A b", (Term("+", (one, two)), [item])):
            found = one, two, item
    assert found == (1, 2, "x")
    with pytest.raises(AttributeError):
        term.name = "other"
    assert Term("f", ([1], 2)) != Term("f", ([1, 2],))
    for args in None, "ab":
        with pytest.raises(TypeError):
            Term("f", args)


def test_a_million_items_cross_both_ways(p):
    items = list(range(1_000_000))
    assert p.query_once("Y = [first|X]", {"X": items})["Y"] == ["first", *items]


def test_deep_terms_cross_compare_and_print(p):
    deep = "z"
    for _ in range(15_000):
        deep = Term("s", ([deep],))
    back = echoed(p, deep)
    assert back is not deep
    assert (back, hash(back)) == (deep, hash(deep))
    assert str(back) == "s([" * 15_000 + "z" + "])" * 15_000


def test_shared_parts_are_converted_once(p):
    p.consult(text="twice(0, a) :- !. twice(N, f(T, T)) :- M is N - 1, twice(M, T).")
    left, right = echoed(p, p.query_once("twice(100, T)")["T"]).args
    is_shared = left is right
    assert is_shared


def test_values_pickled_by_the_first_release_load():
    stored = (
        "gAJjYmF5ZXNsb2cuc2Vzc2lvbi52YWx1ZXMKVGVybQpxACmBcQFdcQIoWAEAAABmcQMoSwFdcQRjYmF5ZXNsb2cu"
        "c2Vzc2lvbi52YWx1ZXMKU3RyaW5nCnEFWAEAAABzcQaFcQeBcQhhY2JheWVzbG9nLnNlc3Npb24udmFsdWVzClZh"
        "cmlhYmxlCnEJKYFxCl1xC1gBAAAAWHEMYWJoCnRxDWViLg=="
    )
    term = pickle.loads(base64.b64decode(stored))
    assert repr(term) == 'f(1, ["s"], X, X)'
    assert term.args[2] is term.args[3]
