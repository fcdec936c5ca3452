"""Models and decisions at the prompt. tests/test_doors.py holds them to the commands' answers."""

import pytest


@pytest.mark.parametrize(
    ("word", "predicate"),
    [
        ("smoothing", "probs/"),
        ("gaussian", "probs/"),
        ("entropy", "rank_attributes/"),
        ("precision", "loo/"),
        ("threshold", "bayes/"),
    ],
)
def test_the_words_of_a_course_find_their_predicates(prolog, word, predicate):
    assert predicate in prolog.output(f"apropos({word})")


def test_a_conditional_under_tan_is_given_its_parent(prolog):
    options = "[model(tan), estimator(plain)]"
    goal = f"[playtennis], cond_prob([outlook=rain, wind=weak], no, [_, _/P], {options})"
    assert prolog.all("P", goal) == "[0]"


def test_what_a_question_leaves_out_is_no_evidence(prolog):
    prolog.consult("example(1, a, [p=u, q=v]). example(2, b, [p=u]).")
    assert prolog.all("P", "posterior([p=u], P, [model(aode)])") == "[[a/0.5,b/0.5]]"


@pytest.mark.parametrize("option", ["threshold(0.4)", "cost([spam=2])", "bins(2)"])
def test_an_option_leaves_a_tables_text_smoothed(prolog, tmp_path, option):
    path = tmp_path / "mail.csv"
    path.write_text("text,class\nwin a big prize now,spam\nlunch is at noon today,ham\n")
    question = 'posterior([text="prize today, a prize"], P'
    assert prolog.succeeds(f"load_files('{path}', [text([text])])")
    assert prolog.succeeds(f"{question}), {question}, [{option}])")
