"""A command replaces only its own earlier output or an empty file, unless it is forced."""

import io
import signal
import subprocess
import sys
from pathlib import Path

import pytest

WRITERS = {
    "out.csv": "predict playtennis outlook=rain -o out.csv",
    "out.html": "report playtennis --html out.html",
    "out.txt": "playtennis --record out.txt",
    "out.arff": "convert playtennis out.arff",
}
REMARK = "% Ask about this.\n"


@pytest.fixture(autouse=True)
def no_queries(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO())


@pytest.mark.parametrize("name", WRITERS)
def test_other_files_need_force(commands, name):
    path, command = Path(name), WRITERS[name]
    path.write_text("a,b\n1,2\n")
    assert "add --force" in commands.error(command)
    path.chmod(0o444)
    assert "read-only" in commands.error(f"{command} --force")
    assert path.read_text() == "a,b\n1,2\n"
    path.chmod(0o644)
    commands.text(f"{command} --force")
    assert path.read_text() != "a,b\n1,2\n"
    commands.text(command)
    assert [file.name for file in Path().iterdir()] == [name]


def test_an_empty_file_is_replaced(commands):
    Path("out.csv").touch()
    commands.text(WRITERS["out.csv"])
    assert Path("out.csv").read_text().startswith("row,")


@pytest.mark.parametrize("out", ["out.pl", "out.arff"])
def test_a_conversion_is_made_again_unless_it_was_edited_or_is_of_other_data(commands, out):
    for value in "sun", "hail":
        Path("days.csv").write_text(f"sky,play\n{value},yes\nwet,no\n")
        commands.text(f"convert days.csv {out}")
        assert value in Path(out).read_text()
    assert "--force" in commands.error(f"convert animals {out}")
    Path(out).write_text(Path(out).read_text().replace("wet", "fog"))
    assert "--force" in commands.error(f"convert days.csv {out}")


def test_csv_is_converted_again_only_if_it_loses_no_row(commands):
    for more in "", "fog,no\n":
        Path("days.txt").write_text(f"sky,play\nsun,yes\nwet,no\n{more}")
        commands.text("convert days.txt out.csv")
    Path("days.txt").write_text("sky,play\nsun,yes\nwet,no\n")
    assert "--force" in commands.error("convert days.txt out.csv")
    assert Path("out.csv").read_text().endswith("fog,no\n")


def test_predictions_with_an_added_column_are_kept(commands):
    commands.text(WRITERS["out.csv"])
    Path("out.csv").write_text(Path("out.csv").read_text().replace("note\n", "note,checked\n"))
    assert "--force" in commands.error(WRITERS["out.csv"])


@pytest.mark.parametrize("added", [REMARK, "\nThis shows the prior.\n"])
def test_a_recording_with_remarks_is_kept(commands, added):
    commands.text(WRITERS["out.txt"])
    Path("out.txt").write_text(text := Path("out.txt").read_text() + added)
    assert "--force" in commands.error(WRITERS["out.txt"])
    assert Path("out.txt").read_text() == text


def test_a_failed_run_keeps_the_earlier_recording(commands, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("listing(example).\nfoo.\nfail.\n"))
    commands.text(WRITERS["out.txt"])
    text = Path("out.txt").read_text()
    assert "--force" not in commands.error("animals nosuch --record out.txt")
    assert Path("out.txt").read_text() == text


@pytest.mark.parametrize("added", [REMARK, "likes(a, b).\n", "example(N, a, []) :- N = 1.\n"])
def test_saved_examples_with_additions_need_force(commands, added):
    save = ["loandat2", "-g", "assertz(example(0, a, [b='5%'])), save_examples(mine)"]
    commands.text(save)
    commands.text(save)
    Path("mine.pl").write_text((text := Path("mine.pl").read_text()) + added)
    assert "force(true)" in commands.error(save)
    commands.text([*save[:2], save[2].replace("mine", "mine, [force(true)]")])
    assert Path("mine.pl").read_text() == text


def test_test_rows_are_saved_too(commands):
    count = ["-g", "forall(test(N, C, _), writeln(N-C))"]
    rows = commands.text(["loandat2", "-g", "save_examples(mine), save_examples('t.csv')", *count])
    assert commands.text(["mine", *count]) == rows
    assert Path("t-test.csv").read_text().count("\n") == rows.count("\n") + 1 > 1


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without telling it")
def test_a_process_that_is_told_to_end_leaves_no_draft(commands):
    code = """import pathlib, signal, bayeslog.files
with bayeslog.files.replacing(pathlib.Path("out")): signal.raise_signal(signal.SIGTERM)"""
    Path("out").write_text("old")
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == -signal.SIGTERM
    assert [(file.name, file.read_text()) for file in Path().iterdir()] == [("out", "old")]
