import csv
import io
import re
import sys
from pathlib import Path

import pytest

from bayeslog.models import scoring
from bayeslog.models.estimators import ESTIMATORS


def read_csv(name):
    with Path(name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    "row",
    [
        "outlook=rain temperature=cool humidity=high wind=weak",
        "Wind=weak,Humidity=high,Temperature=cool,Outlook=Rain",
        "rain,cool,high,weak",
        "rain cool high weak",
        "new.csv",
    ],
)
def test_ways_to_give_a_row(commands, row):
    commands.write("new.csv", "wind,outlook,temperature,humidity", "weak,rain,cool,high")
    [result] = commands.json(f"predict playtennis {row} --estimator plain")
    assert result["predicted"] == "yes"
    assert result["probabilities"] == pytest.approx({"yes": 125 / 197, "no": 72 / 197})


@pytest.mark.parametrize("row", ["<=5,a=b", "<=5 a=b", "age=<=5 tag=a=b", "age=<=5,tag=a=b"])
def test_values_that_hold_an_equals_sign(commands, row):
    commands.write("d.csv", "age,tag,class", "<=5,a=b,go", ">5,c,stay", ">5,c,stay")
    [result] = commands.json(f"predict d.csv {row} --header")
    assert (result["predicted"], result["unseen"]) == ("go", {})


def test_a_mistyped_file_gets_the_nearest_name(commands):
    commands.write("weather.csv", "sky,class", "clear,go", "wet,stay")
    assert "did you mean weather.csv?" in commands.error("predict wether.csv sky=wet")


def test_an_unseen_value_is_named_and_skipped(commands):
    commands.write("d.csv", "sky,class", "clear,go", "clear,go", "wet,stay")
    [result] = commands.json("predict d.csv sky=fog")
    assert result["probabilities"] == pytest.approx({"go": 2 / 3, "stay": 1 / 3})
    assert result["unseen"] == {"sky": "fog"}
    for options in "", "--explain", "--estimator plain":
        assert "sky = fog was never seen" in commands.text(f"predict d.csv sky=fog {options}")
    commands.write("new.csv", "sky", "fog", "hail")
    text = commands.text("predict d.csv new.csv")
    assert "sky = fog, hail were never seen in training, so they are skipped" in text


@pytest.mark.parametrize("options", ["", "--explain"])
def test_all_zero_and_a_tie(commands, options):
    commands.write("d.csv", "sky,wind,class", "clear,low,go", "wet,high,stay")
    command = f"predict d.csv sky=clear wind=high --header {options}"
    text = commands.text(f"{command} --estimator plain")
    for words in "go is zeroed by wind = high", "stay is zeroed by sky = clear", "no class won":
        assert words in text
    assert "nan" not in text.lower()
    assert commands.json(f"{command} --estimator plain")[0]["predicted"] is None
    assert "tie" in commands.text(command)
    [result] = commands.json(command)
    assert result["tie"]
    assert result["probabilities"] == pytest.approx({"go": 0.5, "stay": 0.5})


@pytest.mark.parametrize("name", ESTIMATORS)
def test_underflow(commands, name):
    yes, no, header = "y," * 500, "n," * 500, "".join(f"f{i}," for i in range(500))
    commands.write(
        "d.csv", f"{header}class", *[f"{yes}a"] * 2, *[f"{no}a"] * 8, f"{yes}b", *[f"{no}b"] * 9
    )
    [result] = commands.json(f"predict d.csv {yes[:-1]} --estimator {name}")
    assert (result["predicted"], result["all_zero"]) == ("a", False)


def test_numbers_use_the_sample_variance(commands):
    commands.write("d.csv", "x,class", "1,a", "3,a", "5,b", "7,b")
    text = commands.text("predict d.csv x=3 --numeric x")
    assert "0.880797" in text
    assert "sample variance" in text
    assert "0.982014" in commands.text("predict d.csv x=3 --numeric x --variance population")
    assert "x from 3 to 6 -> b" in commands.text("predict d.csv x=3 --numeric x --explain")


def test_explain_gives_pulls_and_the_smallest_flips(commands):
    command = "predict playtennis rain,cool,high,weak --explain --estimator plain"
    text = commands.text(command)
    assert "x2.4 for no" in text
    assert "Wind from weak to strong -> no" in text
    flips = commands.json(command)[0]["flips"]
    assert {len(flip["changes"]) for flip in flips} == {1}
    assert {flip["changes"][0]["new"] for flip in flips} == {"strong", "sunny", "hot"}


def test_every_form_of_output_agrees_over_many_blocks(commands, monkeypatch):
    monkeypatch.setattr(scoring, "_BLOCK_CELLS", 0)
    skies = ["clear", "wet", "fog"] * 40
    commands.write("d.csv", "sky,class", "clear,go", "clear,go", "wet,stay", "wet,stay", "wet,go")
    commands.write("new.csv", "id,sky", *(f"r{i},{sky}" for i, sky in enumerate(skies)))
    records = commands.json("predict d.csv new.csv -o out.csv")
    rows, lines = read_csv("out.csv"), commands.text("predict d.csv new.csv").splitlines()
    assert [row["sky"] for row in rows] == skies
    assert [bool(record["unseen"]) for record in records] == [sky == "fog" for sky in skies]
    for record, row, line in zip(records, rows, lines[-120:], strict=True):
        assert (
            line.split()[:2]
            == [row["row"], row["predicted"]]
            == [record["row"], record["predicted"]]
        )
        assert float(row["P_go"]) == pytest.approx(record["probabilities"]["go"])


def test_csv_holds_no_formula(commands):
    commands.write("d.csv", "@sky,predicted", "=1+1,=A1", "wet,stay", "=1+1,=A1")
    commands.text("predict d.csv d.csv -o out.csv --header")
    first = read_csv("out.csv")[0]
    assert (first["'@sky"], first["predicted"], first["predicted (given)"]) == (
        "'=1+1",
        "'=A1",
        "'=A1",
    )


@pytest.mark.parametrize("output", ["d.csv", "new.csv"])
def test_the_output_never_replaces_an_input(commands, output):
    for name in "d.csv", "new.csv":
        commands.write(name, "sky,class", "clear,go", "wet,stay")
    assert "is an input" in commands.error(f"predict d.csv new.csv -o {output}")
    assert len(read_csv(output)[0]) == 2


def test_a_console_that_cannot_show_a_value(commands, monkeypatch):
    commands.write("d.csv", "sky,class", "clear,晴", "wet,雨", "clear,晴")
    console = io.TextIOWrapper(io.BytesIO(), encoding="cp437")
    console.isatty = lambda: True
    monkeypatch.setattr(sys, "stdout", console)
    commands.text("predict d.csv sky=clear --explain")
    assert b"Prediction: \\u6674" in console.buffer.getvalue()


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("outlok=rain", "did you mean Outlook"),
        ("outlook=rain weak", "weak is not of the form attribute=value"),
        ("outlook=rain outlook=sunny", "two values"),
        ("nowhere.csv", "no such file"),
    ],
)
def test_errors(commands, row, message):
    assert message in commands.error(f"predict playtennis {row}")


def test_csv_is_not_written_under_the_name_of_another_format(commands):
    assert "written as CSV" in commands.error("predict playtennis outlook=rain -o out.xlsx")


def test_explanations_name_parents_and_bins(commands):
    commands.write("d.csv", "sky,heat,class", "clear,1.5,go", "wet,9.5,stay", "clear,2.5,go")
    question = "predict d.csv sky=clear heat=2 --bins 2 --explain --model"
    [row] = commands.json(f"{question} tan")
    heat = row["attributes"][1]
    assert (heat["value"], heat["bin"], heat["given"]) == (2, "(-inf, 5.5]", {"sky": "clear"})
    assert "heat = 2 in (-inf, 5.5] | sky" in commands.text(f"{question} tan")
    assert len(commands.json(f"{question} aode")[0]["averaged"]) == 2


@pytest.mark.parametrize("model", ["tan", "aode"])
def test_one_value_alone_gets_the_naive_answer(commands, model):
    commands.write("d.csv", "sky,wind,class", "clear,?,go", "wet,low,stay", "clear,high,go")
    [naive] = commands.json("predict d.csv sky=wet --m 1")
    [found] = commands.json(f"predict d.csv sky=wet --model {model} --m 1")
    assert found["probabilities"] == pytest.approx(naive["probabilities"])


@pytest.mark.parametrize("model", ["tan", "aode"])
def test_text_alone_has_no_pairs(commands, model):
    commands.write("d.csv", "text,class", "win a big prize,spam", "lunch at noon today,ham")
    [row] = commands.json(f"predict d.csv text=prize --text text --model {model} --explain")
    assert row["predicted"] == "spam"


def test_pull_bars_keep_their_sides(commands):
    for outlook in "sunny", "overcast":
        text = commands.text(f"predict playtennis outlook={outlook} --explain")
        assert "Pull towards no (left) or yes (right)" in text
        assert re.search(r"prior +\|#+", text)


def test_two_outputs_may_not_be_one_file(commands):
    assert "both name" in commands.error("predict playtennis outlook=rain -o both --html both")


def test_new_rows_need_no_weights(commands):
    commands.write("d.csv", "sky,play,n", "wet,no,2.5", "wet,yes,1", "dry,yes,3")
    commands.write("new.csv", "sky,n", "wet,", "dry,2")
    predictions = commands.json("predict d.csv new.csv --weight n")
    assert [row["predicted"] for row in predictions] == ["no", "yes"]
