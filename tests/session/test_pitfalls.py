"""Mistakes that students make at the prompt, and what they get for each."""

import signal

import pytest

ROWS = "aggregate_all(count, example(_, _, _), N)."
LEAVE_ONE_OUT = "retract(example(N,A,E)), bayes(E,P), {}, assert(example(N,A,E)), fail."


@pytest.fixture
def loans(prolog, ask):
    assert ask("[loandata].") == "Yes\n"


@pytest.fixture
def load(ask, tmp_path):
    def consult(text):
        (tmp_path / "mine.pl").write_text(text, encoding="utf-8")
        ask(f"['{(tmp_path / 'mine.pl').as_posix()}'].")

    return consult


@pytest.fixture
def ctrl_c_at_output(prolog):
    """Presses Ctrl-C as the program writes."""

    class Screen:
        def write(self, text):
            if text == "now":
                signal.raise_signal(signal.SIGINT)

        def flush(self):
            pass

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda: prolog.engine.streams.redirect(stdout=Screen())
    signal.signal(signal.SIGINT, before)


def test_a_bound_class_does_not_change_the_prediction(loans, ask):
    assert ask("bayes([emp=yes,buy=comp], reject).") == "No\n"
    assert ask("bayes([emp=yes,buy=comp], C).") == "C = approve\nYes\n"


@pytest.mark.parametrize(
    ("pair", "typo", "meant"), [("emp=yse", "yse", "yes"), ("epm=yes", "epm", "emp")]
)
def test_a_typo_gets_the_labs_answer_and_one_note(prolog, loans, ask, pair, typo, meant):
    assert (
        ask(f"forall(between(1, 3, _), bayes([{pair}], _)), bayes([{pair}], C).")
        == "C = reject\nYes\n"
    )
    [note] = [line for line in prolog.messages.splitlines() if typo in line]
    assert f"did you mean {meant}" in note


@pytest.mark.parametrize(
    ("row", "kind"), [("_", "instantiation"), ("emp", "type"), ("[emp-yes]", "type")]
)
def test_a_malformed_row_shows_the_expected_form(prolog, loans, ask, row, kind):
    assert ask(f"bayes({row}, C).") == ""
    error = prolog.messages.splitlines()[-1]
    assert f"{kind} error" in error
    assert "=" in error


def test_no_examples(prolog, ask):
    for query in ("bayes([emp=yes], C).", "example(N, C, E)."):
        assert ask(query) == ""
        assert "no examples" in prolog.messages.splitlines()[-1]


def test_an_unknown_class_lists_the_classes(prolog, loans, ask):
    assert ask("cond_prob([emp=yes], maybe, P).") == ""
    assert all(word in prolog.messages for word in ("Error", "maybe", "approve", "reject"))


@pytest.mark.parametrize(
    ("fact", "word"),
    [("example(1, go, [sky=Clear]).", "Clear"), ("example(1, Yes, [sky=wet]).", "Yes")],
)
def test_a_capital_in_the_data_is_an_error(prolog, ask, load, fact, word):
    load(f"{fact}\nexample(2, go, [sky=_]).\n")
    assert all(
        text in prolog.messages for text in ("Error", "mine.pl:1", word.lower(), f"'{word}'")
    )
    assert ask("findall(_N, example(_N, _, _), Ns).") == "Ns = [2]\nYes\n"


def test_a_capital_in_a_query_gets_a_note(prolog, loans, ask):
    assert "P = [approve/" in ask("probs([emp=No], P).")
    assert "No is a variable" in prolog.messages


def test_only_examples_may_change_without_dynamic(prolog, ask, load):
    load("example(1, go, [sky=clear]).\ncolour(red).\n")
    assert ask("retract(example(1,_,_)).") == "Yes\n"
    assert ask("retract(colour(_)).") == ""
    assert ":- dynamic colour/1." in prolog.messages


@pytest.mark.parametrize(
    ("text", "cause"), [("a(1)\na(2).\n", "full stop"), ("a(\u2018b\u2019).\n", "curly")]
)
def test_a_syntax_error_names_its_place_and_cause(prolog, ask, load, text, cause):
    load(text + "b(1).\n")
    assert all(part in prolog.messages for part in ("mine.pl:1:", cause, "^", "skipped"))
    assert ask("b(X).") == "X = 1\nYes\n"


def test_an_error_in_the_loop_loses_no_example(prolog, loans, ask):
    ask(LEAVE_ONE_OUT.format("_ is 1/(5-N)"))
    assert ask(ROWS) == "N = 12\nYes\n"
    assert "example/3 is back" in prolog.messages


def test_ctrl_c_in_the_loop_loses_no_example(prolog, loans, ask, ctrl_c_at_output):
    before = ask("listing(example), probs([emp=yes], P).")
    with ctrl_c_at_output():
        ask(LEAVE_ONE_OUT.format("(N == 5 -> write(now) ; true)"))
    assert "interrupted" in prolog.messages
    assert ask("listing(example), probs([emp=yes], P).") == before


def test_stopping_at_the_first_answer_keeps_its_changes(loans, ask):
    assert ask("retract(example(N, _, _)).") == "N = 1\nYes\n"
    assert ask(ROWS) == "N = 11\nYes\n"


def test_a_loop_that_drops_rows_says_how_to_get_them_back(prolog, loans, ask):
    assert ask(LEAVE_ONE_OUT.format("P\\=A")) == "No\n"
    note = prolog.messages.splitlines()[-1]
    assert "12" in note
    assert "3 now" in note
    assert ask(ROWS) == "N = 3\nYes\n"
    assert ask(note.split()[-1]) == "Yes\n"
    assert ask(ROWS) == "N = 12\nYes\n"


def test_own_predicates_do_not_break_the_built_in_ones(loans, ask, load):
    load("max(_, mine).\nprobs(_, mine).\nappend(_, _, mine).\nsubset(_, mine).\n")
    printed = ask("max(a, A), probs(a, B), append(a, b, C), subset(a, D).")
    assert printed == "A = mine\nB = mine\nC = mine\nD = mine\nYes\n"
    assert ask("bayes([emp=yes], C), append([[a], [b]], L).") == "C = approve\nL = [a, b]\nYes\n"


def test_a_list_is_never_cut_short(ask):
    assert ask("numlist(1,12,L).") == "L = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]\nYes\n"


def test_a_pasted_prompt_runs_and_a_rule_is_explained(prolog, ask):
    assert ask("?- X = 1.") == "X = 1\nYes\n"
    assert ask("happy(X) :- rich(X).") == ""
    assert all(way in prolog.messages for way in ("assert(", "[user]."))


def test_endless_recursion_names_its_predicate(prolog, ask, load):
    load("p :- p, q.\nq.\n")
    assert ask("set_prolog_flag(stack_limit, 20000000), p.") == ""
    assert "p/0: resource error" in prolog.messages
    assert ask("q.") == "Yes\n"


def test_ctrl_c_stops_a_spin(prolog, ask, load, ctrl_c_at_output):
    load("spin(N) :- (N == 9999 -> write(now) ; true), M is N + 1, spin(M).\n")
    with ctrl_c_at_output():
        ask("catch(spin(0), _, true).")
    assert "interrupted" in prolog.messages
    assert ask("true.") == "Yes\n"
