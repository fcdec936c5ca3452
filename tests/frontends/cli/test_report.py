import re
from pathlib import Path

import pytest

from bayeslog.frontends.cli import outputs


def test_the_playtennis_printout(commands):
    text = commands.text("report playtennis --instance rain,cool,high,weak")
    wanted = [
        "Read playtennis: 14 rows",
        "rain, cool, high, weak: yes, with probability 0.634518",
        "Estimator plain",
        "5/14 * 2/5 * 1/5 * 4/5 * 2/5 = 8/875",
        "125/197 = 0.634518",
        "P[Play_Tennis = yes] = 9/14 = 0.643",
        "P[Outlook = sunny | Play_Tennis = yes] = 2/9 = 0.222",
        "Most dependent pairs",
        "13 of 14",
        "8 of 14",
        "Zero counts",
        "P[Outlook = overcast | Play_Tennis = no] = 0/5",
        "Learning curve",
    ]
    assert re.search(".*".join(map(re.escape, wanted)), text, re.DOTALL)
    assert [line.split()[0] for line in text.splitlines() if "<- miss" in line] == ["6"]
    assert text.isascii()


def test_json(commands):
    value = commands.json("report playtennis --instance outlook=rain,wind=weak")
    assert value["priors"] == {"no": 5 / 14, "yes": 9 / 14}
    assert value["conditionals"]["Outlook"]["sunny"] == {"no": 3 / 5, "yes": 2 / 9}
    assert (value["correct"], value["leave_one_out"]["correct"]) == (13, 8)
    assert value["instances"][0]["products"] == {"no": "2/35", "yes": "1/7"}
    assert value["zeros"] == [{"attribute": "Outlook", "value": "overcast", "class": "no"}]
    assert "14 rows" in commands.messages


def test_a_missing_value_is_left_out_of_both_counts(commands):
    commands.write("d.csv", "sky,class", "clear,go", "?,go", "wet,stay")
    assert "P[sky = clear | class = go] = 1/1 =" in commands.text("report d.csv")
    assert "P[sky = clear | class = go] = 1/2 =" in commands.text("report d.csv --estimator lab")
    assert "P[sky = ? | class = go] = (1+1)/(2+3)" in commands.text(
        "report d.csv --estimator sklearn"
    )


def test_smoothing_is_shown_apart_from_the_counts(commands):
    commands.write("d.csv", "sky,class", "clear,go", "clear,go", "wet,stay")
    text = commands.text("report d.csv --alpha 1 --instance clear")
    assert "P[sky = clear | class = go] = (2+1)/(2+2) = 0.750" in text
    assert "3/4" not in text
    assert "(2+1.5)/(2+3) = 0.700" in commands.text("report d.csv --m 3")


def test_a_declared_class_without_rows_is_never_predicted(commands):
    header = "@relation r", "@attribute sky {clear,wet}", "@attribute class {go,stay,nap}", "@data"
    commands.write("d.arff", *header, "clear,go", "clear,go", "wet,stay")
    for name in "plain", "laplace", "lab":
        value = commands.json(f"report d.arff --estimator {name}")
        assert value["priors"] == {"go": 2 / 3, "stay": 1 / 3, "nap": 0}
        assert value["leave_one_out"]["classes"]["nap"]["predicted"] == 0


def test_the_page_has_charts_and_needs_no_other_file(commands):
    pytest.importorskip("matplotlib")
    commands.text("report playtennis --html page.html")
    page = Path("page.html").read_text(encoding="utf-8")
    assert page.count("<svg") == 4
    assert "= 2/9 = 0.222" in page
    assert not re.search(r'<script|src=|href="[^#]|url\([^#]', page)


def test_a_missing_extra_gives_the_install_command(commands, monkeypatch):
    monkeypatch.setattr(outputs, "can_draw", lambda: False)
    [line] = commands.error("report playtennis --html page.html").splitlines()
    assert 'pip install ".[html]"' in line


def test_the_page_never_replaces_the_data(commands):
    commands.write("d.csv", "sky,class", "clear,go", "wet,stay")
    assert "is an input" in commands.error("report d.csv --html ./d.csv")
    assert Path("d.csv").read_text(encoding="utf-8").startswith("sky,class")


def test_an_instance_of_the_wrong_length(commands):
    assert "2 values given for 4" in commands.error("report playtennis --instance rain,cool")


def test_the_tree_and_its_conditionals(commands):
    value = commands.json("report playtennis --model tan")
    parents = {"Temperature": "Outlook", "Humidity": "Temperature", "Wind": "Outlook"}
    assert value["parents"] == parents
    text = commands.text("report playtennis --model tan --estimator plain --html page.html")
    assert "P[Wind = weak | Play_Tennis = yes, Outlook = rain] = 3/3" in text
    assert "from parent to child" in Path("page.html").read_text(encoding="utf-8")


def test_the_page_opens_with_a_summary_and_folds_long_lists(commands):
    commands.text("report playtennis --html page.html --instance outlook=overcast")
    page = Path("page.html").read_text(encoding="utf-8")
    summary = page.split("<h2>")[1]
    assert summary.startswith("Summary")
    assert "yes, with probability 1.000000" in summary
    assert "<details><summary>20 conditionals</summary>" in page


def test_a_class_of_no_weight_needs_no_prior(commands):
    Path("w.csv").write_text("a,w,class\nx,2.5,p\ny,1,q\nx,1,p\ny,3,q\ny,0,r\n", encoding="utf-8")
    assert commands.json("evaluate w.csv --weight w --priors p=0.5,q=0.5")["correct"] == 7.5


def test_priors_are_for_the_classes_that_have_rows(commands):
    assert "prior for maybe, but no row" in commands.error(
        "report playtennis --priors yes=0.3,no=0.3,maybe=0.4"
    )
    value = commands.json("report playtennis --priors YES=0.3,no=0.7,maybe=0")
    assert value["priors"] == {"no": 0.7, "yes": 0.3}
