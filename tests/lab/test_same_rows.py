"""Rows that once got different answers by different roads."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from bayeslog.frontends.cli import main

LOOP = (
    "aggregate_all(count, (retract(example(N, A, E)), bayes(E, P), assertz(example(N, A, E)),"
    " P \\== A), Wrong)"
)


@pytest.fixture(autouse=True)
def in_a_copy_of_the_rows(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).parent / "rows", tmp_path / "rows"))


@pytest.fixture
def run(capsys):
    def run(line, status=0):
        assert main(line.split()) == status
        return "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize(
    ("file", "goal", "expected"),
    [
        ("five.csv", "probs([len=5.0], [a/X|_], [estimator(lab)])", 0.25),
        ("five.csv", "posterior([len=5.02], [a/X|_])", 1),
        ("five.csv", "cond_prob([len=5.05], a, [_/X])", 2.43878),
        ("order.csv", "cond_prob([x=a], 1, [_/X], [estimator(laplace)])", 0.75),
        ("open_value.pl", "loo(X)", 1 / 3),
        ("open_value.pl", f"{LOOP}, X is Wrong / 6", 1 / 3),
        ("doors.pl", f"{LOOP}, loo(Error), X is Error - Wrong / 5", 0),
        ("declared.arff", "posterior([sky=rain], [_, yes/X], [estimator(weka)])", 0.6098),
        ("weka_step.arff", "posterior([x=3.0, c=a], [_, y/X], [estimator(weka)])", None),
    ],
)
def test_at_the_prompt(prolog, run, file, goal, expected):
    if expected is None:  # The prompt and the command agree on Weka's rounding.
        expected = float(run(f"predict {file} 3.0,a --estimator weka").split()[-1])
    found = prolog.all("X", f"['{file}'], {goal}")
    assert float(found.strip("[]")) == pytest.approx(expected, abs=1e-4)


def test_wekas_step_is_a_sum_of_gaps(run):
    row = run("predict weka_step.arff weka_step.arff --estimator weka").splitlines()[-7]
    assert (row.split()[0], round(float(row.split()[-1]), 3)) == ("3", 0.452)


@pytest.mark.parametrize("name", ["qualified", "ended", "floats", "kinds", "open_value"])
def test_converting_facts_keeps_the_terms_that_consulting_gives(new_prolog, run, name):
    run(f"convert {name}.pl out.pl")
    before, after = (new_prolog().all("N-C-E", f"[{n}], example(N, C, E)") for n in (name, "out"))
    assert before == after


@pytest.mark.parametrize("name", ["out.csv", "out.arff"])
def test_values_that_would_merge_stop_a_conversion(run, name):
    assert "would become one value" in run(f"convert kinds.pl {name}", status=2)
    assert not Path(name).exists()


def test_arff_files_are_as_weka_wants_them(run):
    run("convert unseen.pl unseen.arff")
    one, other = (
        Path(n).read_text().split("@data")[0] for n in ("unseen.arff", "unseen-test.arff")
    )
    assert one[one.index("@relation") :] == other[other.index("@relation") :]
    run("convert ids.csv ids.arff")
    assert "string" not in Path("ids.arff").read_text()
    run("convert ids.arff again.csv")
    assert Path("again.csv").read_text() == Path("ids.csv").read_text()


def test_numbers_and_classes_print_plainly_and_in_order(run):
    assert "P[temp = 18 | play = no]" in run("report temp.csv --estimator lab")
    assert "P_0       P_1" in run("predict order.csv x=a")


def test_a_typed_number_may_have_its_unit(run):
    Path("tax.csv").write_text("pay,class\n125K,no\n100K,no\n70K,no\n95K,yes\n85K,yes\n")
    assert run("predict tax.csv pay=120K") == run("predict tax.csv pay=120")


def test_a_programs_own_priors_get_a_note(prolog):
    prolog.succeeds("[loandata], posterior([emp=yes], _)")
    assert "priors" not in prolog.messages
    prolog.consult("class_prob(_, 0.5).").succeeds("posterior([emp=yes], _)")
    assert "option priors" in prolog.messages


def test_a_lab_query_imports_no_numpy():
    code = (
        "import sys, bayeslog; p = bayeslog.Prolog(); p.consult('playtennis');"
        "assert p.query_once('bayes([wind=weak], _), explain([wind=weak], [m(2)])');"
        "sys.exit('numpy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
