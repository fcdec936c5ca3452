import errno
import io
import os
import subprocess
import sys

import pytest

from bayeslog.frontends.cli import COMMANDS, main


@pytest.fixture
def bayeslog(capsys, monkeypatch, tmp_path):
    """Runs the command in an empty folder. Gives its status, output and messages."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin="", **files):
        for name, text in files.items():
            (tmp_path / f"{name}.pl").write_text(text, encoding="utf-8")
        monkeypatch.setattr(sys, "stdin", io.StringIO(stdin))
        return (main(arguments), *capsys.readouterr())

    return run


@pytest.mark.parametrize(
    ("goal", "status", "output"),
    [("write(a), X = 1", 0, "a"), ("write(a), fail.", 1, "a"), ("write(a), halt(7)", 7, "a")],
)
def test_a_goal_prints_only_what_it_writes(bayeslog, goal, status, output):
    assert bayeslog("-g", goal) == (status, output, "Warning: the goal failed\n" * (status == 1))


@pytest.mark.parametrize("goal", ["throw(oops)", "foo(", "abort"])
def test_an_error_gives_2(bayeslog, goal):
    status, output, messages = bayeslog("-g", goal)
    assert (status, output) == (2, "")
    assert messages.startswith("Error: ")


def test_goals_run_in_turn_until_one_fails(bayeslog):
    assert bayeslog("-g", "write(a)", "-g", "fail", "-g", "write(b)")[:2] == (1, "a")


@pytest.mark.parametrize("goal", ["good", "good, halt"])
def test_a_file_that_did_not_load_whole_gives_2(bayeslog, goal):
    assert bayeslog("mine", "-g", goal, mine="bad(.\ngood :- write(ran).\n")[:2] == (2, "ran")


def test_main_gets_the_arguments_after_two_dashes(bayeslog):
    program = ":- initialization(main, main).\nmain(Arguments) :- print(Arguments).\n"
    assert bayeslog("mine.pl", "--", "-g", "1", mine=program) == (0, "['-g','1']", "")


def test_a_missing_file_stops_everything(bayeslog):
    status, output, messages = bayeslog("absent.pl", stdin="write(a).")
    assert (status, output) == (2, "")
    assert "there is no file 'absent.pl'" in messages


@pytest.mark.parametrize(("body", "status"), [("true", 0), ("fail", 1)])
def test_a_main_goal_is_the_whole_program(bayeslog, body, status):
    program = f":- initialization(main, main).\nmain :- write(hi), {body}.\n"
    assert bayeslog("mine.pl", stdin="write(query).", mine=program)[:2] == (status, "hi")


def test_piped_queries_get_their_first_answers(bayeslog):
    queries = "?- member(X,\n  [a, b]). fail.\n% remark\nfoo(.\nread(T).\nhello.\nwrite(last)"
    status, output, messages = bayeslog(stdin=queries)
    assert (status, output) == (0, "X = a\nYes\nNo\nT = hello\nYes\nlast\nYes\n")
    assert "syntax error" in messages


def test_halt_ends_piped_queries(bayeslog):
    assert bayeslog(stdin="halt(4).\nwrite(a).") == (4, "", "")


def test_digits(bayeslog):
    assert bayeslog("--digits", "3", stdin="X is 2/3.0.")[1] == "X = 0.667\nYes\n"


def test_open_files_are_written_out_at_exit(bayeslog, tmp_path):
    bayeslog("-g", "tell(out), write(kept), halt")
    assert (tmp_path / "out").read_text() == "kept"


@pytest.mark.parametrize(("word", "meant"), [("replya", "replay"), ("help", "--help")])
def test_a_mistyped_command(bayeslog, word, meant):
    status, _, messages = bayeslog(word, "lab8")
    assert status == 2
    assert f"did you mean `bayeslog {meant}`" in messages


def test_help_and_version(bayeslog, capsys):
    assert bayeslog("--version")[1].startswith("bayeslog 0.")
    with pytest.raises(SystemExit):
        main(["--help"])
    text = capsys.readouterr().out
    assert all(f"bayeslog {command} " in text for command in COMMANDS)


def test_pipes_carry_utf8_whatever_the_locale():
    done = subprocess.run(
        [sys.executable, "-m", "bayeslog"],
        input="\ufeffatom_length('λé', N), write('λé').\r\n".encode(),
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
        timeout=60,
    )
    assert done.stdout.decode().splitlines() == ["λé", "N = 2", "Yes"]


def test_a_recorded_session_replays(bayeslog, tmp_path):
    (tmp_path / "saved").mkdir()
    typed = (
        "p(X,\n  Y).\nnope.\nfoo(.\n[user].\nq(1).\nend_of_file.\nq(X).\nhelp(append/3).\nhalt.\n"
    )
    record = ("mine.pl", "--digits", "2", "--record", "saved/log.txt")
    program = ":- write(loading).\np(1, 0.666)."
    plain = bayeslog(*record[:3], stdin=typed, mine=program)
    assert bayeslog(*record, stdin=typed) == plain
    assert "?- ['../mine.pl'].\nloading\nYes\n" in (tmp_path / "saved/log.txt").read_text()
    assert bayeslog("replay", "--check", "saved/log.txt")[:2] == (
        0,
        "saved/log.txt: 8 of 8 answers match\n",
    )


def test_recording_replaces_only_a_recording(bayeslog, tmp_path):
    assert bayeslog("--record", "mine.pl", mine="p(1).\n")[0] == 2
    assert (tmp_path / "mine.pl").read_text() == "p(1).\n"
    assert bayeslog("--record", "log")[0] == bayeslog("--record", "log")[0] == 0
    assert bayeslog("--record", "no/such/folder")[0] == 2


def test_a_full_disk_ends_a_piped_session(bayeslog, monkeypatch):
    def refuse(text):
        raise OSError(errno.ENOSPC, "No space left on device", "output")

    monkeypatch.setattr("bayeslog.frontends.cli._discard_output", lambda: None)
    monkeypatch.setattr(sys.stdout, "write", refuse)
    status, _, messages = bayeslog(stdin="write(a).\nwrite(b).\n")
    assert (status, messages) == (2, "Error: cannot write the output: No space left on device\n")


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_a_standard_stream_may_be_missing(stream, monkeypatch):
    monkeypatch.setattr(sys, stream, None)
    assert main(["loandata", "-g", "write(a)"]) == 0


@pytest.mark.parametrize(("ending", "status"), [("true", 0), ("halt(3)", 3)])
def test_the_goals_of_at_halt_run_last(bayeslog, ending, status):
    program = ":- at_halt(write(a)).\n:- at_halt(write(b))."
    goal = f"at_halt(write(c)), write(-), {ending}"
    assert bayeslog("p", "-g", goal, p=program) == (status, "-cab", "")


def test_a_library_that_is_left_out_stops_only_the_goals_that_need_it(bayeslog):
    status, output, messages = bayeslog("p", "-g", "write(a)", p=":- use_module(library(pcre)).")
    assert (status, output) == (0, "a")
    assert "does not have library(pcre)" in messages
    status, _, messages = bayeslog("p", "-g", "re_match(a, a)")
    assert status == 2
    assert "it needs regular expressions" in messages
