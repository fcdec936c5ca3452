import pandas as pd
import pytest


def facts(p, name="example"):
    return [str(a["F"]) for a in p.query("functor(F, Name, 3), call(F)", {"Name": name})]


def test_dicts_replace_the_examples_and_their_counts(loans):
    assert loans.query_once("bayes([emp=no], C)") == {"C": "reject"}
    assert loans.load_rows([{"emp": "no", "go": "yes"}, {"go": "no", "n": 1, "emp": None}]) == 2
    assert facts(loans) == ["example(1, yes, [emp=no])", "example(2, no, [n=1])"]
    assert loans.query_once("bayes([emp=no], C)") == {"C": "yes"}


def test_a_frame_keeps_each_columns_type(p):
    frame = pd.DataFrame(
        {
            "go": pd.Categorical(["a", "b"]),
            "Sky Now": ["Clear", None],
            "n": pd.array([None, 1], "Int64"),
            "x": [1.0, None],
            "ok": [True, False],
        }
    )
    p.load_rows(frame, "go")
    assert facts(p) == [
        "example(1, a, ['Sky Now'='Clear', x=1.0, ok=true])",
        "example(2, b, [n=1, ok=false])",
    ]
    row = frame.drop(columns="go").iloc[0]
    assert p.query_once("example(N, _, E)", {"E": row}) == {"N": 1}


def test_appending_and_test_rows(loans):
    loans.load_rows(iter([{"emp": "no", "class": "approve"}]), append=True)
    loans.load_rows([{"class": "a"}], append=True)
    loans.query_once("assert(example(20, b, []))")
    loans.load_rows([{"class": "c"}], append=True)
    loans.load_rows([{"emp": "yes", "class": "approve"}], name="test")
    assert facts(loans)[12] == "example(13, approve, [emp=no])"
    assert [answer["N"] for answer in loans.query("example(N, _, [])")] == [14, 20, 21]
    assert facts(loans, "test") == ["test(1, approve, [emp=yes])"]


def test_appended_rows_are_numbered_after_one_that_took_the_place_of_another(p):
    p.load_rows([{"class": "a"}])
    p.query_once("retract(example(1, _, _)), assert(example(2, b, []))")
    p.load_rows([{"class": "c"}], append=True)
    assert facts(p) == ["example(2, b, [])", "example(3, c, [])"]


def test_rows_with_no_class_are_left_out_with_a_note(p, capsys):
    assert p.load_rows([{"a": 1, "c": None}, {"a": 2, "c": "x"}]) == 1
    assert facts(p) == ["example(2, x, [a=2])"]
    assert "left out 1 of 2 rows" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([{"a": 1, "b": 2}], "class column 'c'"),
        ([{"c": 1}, {"a": object(), "c": 1}], "in row 2"),
        ([["a", "c"]], "must be a dict"),
        ({"c": [1]}, "list of dicts"),
        (pd.DataFrame([[1, 2, 3]], columns=["a", "a", "c"]), "called 'a'"),
    ],
)
def test_bad_rows_change_nothing(loans, rows, message):
    with pytest.raises((TypeError, ValueError), match=message):
        loans.load_rows(rows, "c")
    assert len(facts(loans)) == 12


def test_rows_that_a_query_failed_to_assert_again_can_be_restored(loans, capsys):
    loop = "retract(example(N, C, E)), N < 11, assertz(example(N, C, E))"
    assert len(list(loans.query(loop))) == 10
    assert "has 10 now" in capsys.readouterr().err
    assert loans.query_once("restore_examples")
    assert len(facts(loans)) == 12


def test_a_row_that_is_out_only_until_the_next_answer_is_no_loss(loans, capsys):
    loop = "retract(example(N, C, E)), (true ; assertz(example(N, C, E)), fail)"
    assert len(list(loans.query(loop))) == 12
    assert capsys.readouterr().err == ""


def test_loading_rows_drops_tabled_answers(p):
    p.consult(text=":- table class/1.\nclass(C) :- example(_, C, _).")
    for label in ("yes", "no"):
        p.load_rows([{"wind": "weak", "play": label}])
        assert list(p.query("class(C)")) == [{"C": label}]
