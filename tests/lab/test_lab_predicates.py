import random
from pathlib import Path

import pytest

SCANNING_PROGRAM = Path(__file__).parents[2] / "benchmarks" / "scan_bayes.pl"
LEAVE_ONE_OUT = "retract(example(N, A, E)), bayes(E, P), assertz(example(N, A, E))"


def fact(rng, number):
    values = ["a", "a", "b", "b", "c", "1", "1.0", "f(x)", '"s"']
    pairs = [f"{name}={rng.choice(values)}" for name in "pqrp" if rng.random() < 0.8]
    return f"example({number}, {rng.choice(['go', 'stay', '3'])}, [{', '.join(pairs)}])"


@pytest.mark.parametrize("seed", range(15))
def test_counts_agree_with_scanning_through_any_changes(new_prolog, seed):
    rng = random.Random(seed)
    built_in, scanning = new_prolog(), new_prolog().consult(SCANNING_PROGRAM.read_text())
    rows = "".join(f"{fact(rng, number)}.\n" for number in range(8))
    changes = [
        lambda: f"assertz({fact(rng, rng.randrange(20))})",
        lambda: f"asserta({fact(rng, rng.randrange(20))})",
        lambda: f"retractall(example({rng.randrange(1, 20)}, _, _))",
        lambda: "assertz(example(30, go, [p=_, q=b]))",
        lambda: "assertz((example(31, stay, [p=V]) :- member(V, [a, c])))",
        lambda: "retractall(example(31, _, _))",
    ]
    for prolog in (built_in, scanning):
        prolog.consult(rows, "rows")
    for _ in range(15):
        change = rng.choice(changes)()
        query = rng.choice(["[p=a, q=b]", "[r=1, p=c]", "[p=_]", "[]", "[q=f(_), q=1.0]", "[_=a]"])
        goal = f"{change}, probs({query}, Ls), bayes({query}, C), class_prob(go, P)"
        assert built_in.all("Ls-C-P", goal) == scanning.all("Ls-C-P", goal)


@pytest.mark.parametrize("data", ["loandata", "animals", "playtennis"])
@pytest.mark.parametrize("options", ["[]", "[estimator(laplace)]", "[m(3)]"])
def test_loo_equals_the_retract_and_assert_loop(prolog, data, options):
    prolog.succeeds(f"[{data}]")
    loop = LEAVE_ONE_OUT.replace("bayes(E, P)", f"bayes(E, P, {options})")
    assert prolog.all("R", f"loo(_, Rs, {options}), member(R, Rs)") == prolog.all("N-A-P", loop)


@pytest.mark.parametrize("spread", [3, 500])
def test_the_loop_and_loo_agree_on_codes_and_measurements(prolog, spread):
    rng = random.Random(spread)
    rows = (f"example({n}, c{n % 2}, [x={rng.randrange(spread)}, y=a]).\n" for n in range(30))
    prolog.consult("".join(rows))
    loop = LEAVE_ONE_OUT.replace("bayes(E, P)", "bayes(E, P, [m(1)])")
    assert prolog.all("R", "loo(_, Rs, [m(1)]), member(R, Rs)") == prolog.all("N-A-P", loop)


def test_prediction_survives_underflow(prolog):
    def row(number, label, value):
        return f"example({number}, {label}, [{', '.join(f'a{i}={value}' for i in range(500))}])."

    ys = {"a": 2, "b": 1}
    rows = [row(n, c, "y" if n < ys[c] else "n") for c in "ab" for n in range(10)]
    prolog.consult("\n".join(rows))
    goal = "example(0, a, E), probs(E, Ls), bayes(E, C), posterior(E, [a/P|_])"
    assert prolog.all("Ls-C-P", goal) == "[[a/0.0,b/0.0]-a-1.0]"


def test_a_row_without_the_attribute_still_counts_for_its_class(prolog):
    prolog.consult("example(1, go, [sky=clear]). example(2, go, []). example(3, stay, [sky=wet]).")
    assert prolog.all("L", "cond_prob([sky=clear], go, L)") == "[[(sky=clear)/0.5]]"
    assert prolog.all("P", "probs([sky=clear], [go/P|_], [estimator(plain)])").startswith("[0.6666")


def test_unbound_classes_are_enumerated(prolog):
    prolog.succeeds("[loandata]")
    assert prolog.all("C", "class_prob(C, _)") == "[approve,reject]"
    assert prolog.all("C-L", "cond_prob([emp=no], C, L)") == (
        "[approve-[(emp=no)/0],reject-[(emp=no)/0.75]]"
    )


def test_numbers_are_measurements_only_outside_the_lab(prolog):
    rows = zip(range(4), "aabb", (1.5, 3.5, 5.5, 7.5), strict=True)
    prolog.consult("".join(f"example({n}, {c}, [x={x}]).\n" for n, c, x in rows))
    share = prolog.all("P", "posterior([x=3.5], [a/P|_], [estimator(plain)])")
    assert float(share.strip("[]")) == pytest.approx(0.880797, abs=1e-6)
    assert prolog.all("L", "probs([x=3.4], L)") == "[[a/0.0,b/0.0]]"
    assert prolog.all("C", "bayes([x=high], C, [estimator(plain)])") == "type_error(number,high)"


@pytest.mark.parametrize(
    ("goal", "error"),
    [
        ("bayes([emp=yes], _, [estimator(best)])", "domain_error(bayes_option,[estimator(best)])"),
        ("bayes([emp=yes], _, [laplace])", "domain_error(bayes_option,laplace)"),
        ("bayes([emp=yes], _, [alpha(-1)])", "domain_error(bayes_option,[alpha(-1)])"),
        ("bayes([emp=yes], _, _)", "instantiation_error"),
        ("posterior([emp=never], _)", "evaluation_error(undefined)"),
        ("mult([0.5], _)", "type_error('Item/Probability',0.5)"),
        ("holdout", "existence_error(examples,test/3)"),
        ("cross_validate(99)", "unusable_data"),
        ("flip([emp=_], _, _)", "instantiation_error"),
    ],
)
def test_errors(prolog, goal, error):
    prolog.succeeds("[loandata]")
    assert prolog.all("x", goal) == error


def test_each_flip_changes_the_prediction_and_the_shortest_come_first(prolog):
    prolog.succeeds("[playtennis]")
    prolog.consult(
        "changed(Changes, A=Old, A=New) :- memberchk(A=New, Changes) -> true ; New = Old."
    )
    goal = (
        "E = [outlook=overcast, temperature=mild, humidity=normal, wind=weak],"
        " flip(E, Changes, Class), maplist(changed(Changes), E, F), bayes(F, Now),"
        " length(Changes, N)"
    )
    outcomes = prolog.all("N-Class-Now", goal).strip("[]").split(",")
    assert outcomes == sorted(outcomes)
    assert {outcome[2:] for outcome in outcomes} == {"no-no"}


def test_validation_leaves_the_facts_alone(prolog):
    prolog.succeeds("[loandat2]")
    before = prolog.output("listing(example)")
    assert "1 of 4" in prolog.output("holdout")
    assert "of 8" in prolog.output("loo, cross_validate(4), report")
    assert prolog.output("listing(example)") == before


def test_check_examples_finds_each_kind_of_slip(prolog):
    prolog.succeeds("[loandata], assertz(example(1, aprove, [emp=yse, buy=car, buy=car, sx=f]))")
    text = prolog.output("check_examples")
    for finding in (
        "1 is the number of 2 rows",
        "rows 3, 8 (approve)",
        "row 1 lacks sex, married; has sx, which most rows lack; repeats buy",
        "the class aprove, for approve?",
        "emp=yse, for yes?",
    ):
        assert finding in text
    prolog.succeeds("assertz(example(14, reject, [emp=yes, buy=comp, sex=f, married=no]))")
    assert "rows 1, 7 (approve) against row 14 (reject)" in prolog.output("check_examples")


@pytest.mark.parametrize("name", ["mine.pl", "mine.csv", "mine.arff"])
def test_saved_examples_load_again(prolog, new_prolog, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    prolog.succeeds(f"[animals], retract(example(3, _, _)), save_examples('{name}')")
    everything = "example(N, C, E)"
    again = new_prolog()
    again.succeeds(f"['{name}']")
    assert again.all("N-C-E", everything) == prolog.all("N-C-E", everything)


def test_saving_replaces_only_its_own_files(prolog, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("program.pl").write_text("precious.\n")
    assert prolog.succeeds("[animals], save_examples(mine), save_examples(mine)")
    assert prolog.all("x", "save_examples(program)") == "unusable_data"
    assert Path("program.pl").read_text() == "precious.\n"


def test_changing_a_retracted_row_leaves_the_counts_right(prolog):
    prolog.consult(":- dynamic example/3. example(1, a, [x=p]). example(2, b, [x=q]).")
    assert prolog.succeeds(
        "bayes([x=p], a), retract(example(1, a, [Pair])), setarg(2, Pair, q),"
        " assertz(example(1, a, [Pair])), probs([x=p], [a/A, b/B]), A =:= 0, B =:= 0"
    )


def test_a_row_that_is_changed_between_questions_is_read_again(prolog):
    assert prolog.succeeds(
        "[loandata], duplicate_term([emp=yes], Own), Own = [Mine],"
        " bayes(Own, approve), \\+ \\+ (setarg(2, Mine, no), bayes(Own, reject)),"
        " bayes(Own, approve)"
    )
