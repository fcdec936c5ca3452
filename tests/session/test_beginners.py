"""The slips of a first week with Prolog. Each message names the cause and the next step."""

import pytest


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "week2").mkdir()
    for name in ("family.pl", "notes.pl.txt", "week2/homework.pl"):
        (tmp_path / name).touch()


@pytest.mark.parametrize(
    ("query", "advice"),
    [
        ("[famly].", "did you mean ['family.pl']?"),
        ("[notes].", "did you mean ['notes.pl.txt']?"),
        ("[homework].", "did you mean ['week2/homework.pl']?"),
        ("[loandta].", "did you mean ['loandata.pl']?"),
        ("[week2].", "that is a folder"),
        ("[zzz].", "cd/1"),
        ("[Family].", "consult/1: instantiation error: quote a file name"),
        ("['week2\\homework.pl'].", "/ in a file name"),
        ("[my file].", "needs quotes"),
        ("consult family.", "as in consult(...)"),
        ("true and true.", "write a comma"),
        ("assert(a :- b, c).", "double brackets"),
        ("main.", "neither main/0 nor main/1"),
        ("N = 0+1+1.", "`is` computes"),
        ("assert(example(1, a, [t=1.5])), bayes([t=2.5], _).", "[estimator(laplace)]"),
        ("[loandata], save_examples('').", "give a file name"),
    ],
)
def test_at_the_prompt(ask, prolog, query, advice):
    ask(query)
    assert advice in prolog.messages


@pytest.mark.parametrize(
    ("program", "advice"),
    [
        ("a :- b.\n  c, d.", "a full stop just above"),
        ("a(1) : - b.", "without a space"),
        ("parent(Jim, sue).", "'Jim' for a name"),
    ],
)
def test_in_a_file(prolog, program, advice):
    assert advice in prolog.consult(program).messages


def test_pairs_and_expressions_with_names_get_no_note(ask, prolog):
    ask("A = 1-2, B = 1/2, C = x+1, _D = 1+2.")
    assert prolog.messages == ""


def test_options_may_come_last_at_any_arity(ask):
    options = "[estimator(laplace)]"
    assert ask(f"[animals], loo(E, {options}).") == "E = 0.2\nYes\n"
    assert "8 of 10" in ask(f"loo({options}).")
    assert "8 of 10" in ask(f"cross_validate({options}).")
    assert ask(f"cross_validate(10, E, {options}).") == "E = 0.2\nYes\n"


def test_an_interrupted_load_says_that_it_is_not_whole(prolog, monkeypatch):
    def interrupt(text):
        raise KeyboardInterrupt

    monkeypatch.setattr(prolog.engine.streams.user_output, "write", interrupt)
    with pytest.raises(KeyboardInterrupt):
        prolog.consult("a. :- write(x). b.", "big.pl")
    assert "big.pl was stopped part way" in prolog.messages
