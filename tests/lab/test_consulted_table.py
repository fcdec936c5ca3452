"""A doubt about a table: as a question at a terminal, and as lines to copy anywhere else."""

import gzip
import io
import sys
from pathlib import Path

import pytest

from bayeslog.frontends.cli import main

BIRDS = "species,mass,sex\n" + "tit,11.5,f\nowl,410.5,m\ntit,12.5,m\nowl,395.5,f\n"
FIRST_CLASS = "example(1, C, _), writeln(C)"


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("birds.csv").write_text(BIRDS)

    def run(*arguments, typed=None):
        monkeypatch.setattr(sys, "stdin", io.StringIO() if typed is None else Terminal(typed))
        monkeypatch.setattr(sys.stderr, "isatty", lambda: typed is not None)
        return main(arguments), "".join(capsys.readouterr())

    return run


def test_a_command_gives_options_to_copy(run):
    status, said = run("evaluate", "birds.csv")
    option = said.splitlines()[1].split()[:2]
    assert (status, option) == (2, ["--class", "species"])
    assert "class column species" in run("evaluate", "birds.csv", *option)[1]


@pytest.mark.parametrize("typed", ["2\n", "Sex\n", "what?\n--class sex\n"])
def test_a_command_asks_at_a_terminal(run, typed):
    status, said = run("convert", "birds.csv", "out.pl", typed=typed)
    assert status == 0
    assert "2. --class sex" in said
    assert "class column sex" in said


def test_an_empty_answer_stops(run):
    assert run("evaluate", "birds.csv", typed="\n")[0] == 2


def test_one_answer_serves_every_column(run):
    Path("genes.csv").write_text("a,b,class\nAa,Bb,p\naa,bb,q\n")
    status, said = run("convert", "genes.csv", "out.pl", typed="keep\n")
    assert (status, said.count("Type a number")) == (0, 1)


def test_consulting_gives_goals_to_copy(run):
    status, said = run("-g", "load_files('birds.csv', [nominal(mass)])")
    goal = "load_files('birds.csv', [nominal(mass), class(species)])."
    assert (status, said.splitlines()[1].startswith(f"  {goal}")) == (2, True)
    assert run("-g", goal, "-g", FIRST_CLASS)[1].startswith("tit\n")


def test_consulting_asks_at_a_terminal(run):
    _, said = run("birds.csv", "-g", FIRST_CLASS, typed="2\n")
    assert "stop: f\n" in said
    assert "load_files('birds.csv', [class(sex)])." in said


def test_a_recorded_answer_replays(run, monkeypatch):
    monkeypatch.setattr("bayeslog.frontends.repl.prompt.run_prompt", lambda toplevel: 0)
    run("birds.csv", "--record", "r.txt", typed="2\n")
    assert "|: 2" in Path("r.txt").read_text()
    assert run("replay", "--check", "r.txt")[0] == 0


def test_load_files_takes_the_options_of_the_commands(run):
    Path("odd.csv").write_bytes("да:1,5:x:-\nнет:2,5:y:u\n".encode("koi8-r"))  # noqa: RUF001
    options = "separator(:), header(false), class(1), ignore([3]), missing(-), encoding(koi8_r)"
    _, said = run("-g", f"load_files('odd.csv', [{options}]), example(1, C, L), print(C-L), nl")
    assert said.startswith("да-[col2=1.5]\n")


@pytest.mark.parametrize("option", ["header(perhaps)", "separator(ab)", "class(_)", "class(nil)"])
def test_a_bad_option_is_an_error(run, option):
    assert run("-g", f"load_files('birds.csv', [{option}])")[0] == 2


@pytest.mark.parametrize("start", [b"% caf\x8d\n", "%\u3000親子\n".encode("cp932")])
def test_a_program_loads_whatever_stray_bytes_it_has(run, start):
    Path("p.pl").write_bytes(start + b"a(1).\n")
    assert run("p.pl", "-g", "a(X), print(X)") == (0, "1")


def test_a_program_full_of_colour_codes_loads_only_when_its_encoding_is_given(run):
    Path("p.pl").write_bytes(b"b('\x1b[1m\x1b[0m').\na(1).\n")
    status, output = run("p.pl", "-g", "a(X), print(X)")
    assert status == 2
    assert "control characters such as colour codes" in output
    assert run("-g", "load_files(p, [encoding(utf8)]), a(X), print(X)") == (0, "1")


def test_a_legacy_encoding_can_be_written_and_loaded(run):
    write = "open('p.pl', write, S, [encoding(cp1251)]), write(S, 'a(дождь).'), close(S)"
    load = "load_files(p, [encoding(cp1251)]), a(X), write(X)"
    assert run("-g", write, "-g", load) == (0, "дождь")
    assert Path("p.pl").read_bytes() == "a(дождь).".encode("cp1251")


def test_a_gzipped_file_of_no_known_format_is_a_table(run):
    Path("birds.txt.gz").write_bytes(gzip.compress(BIRDS.encode()))
    status, said = run("-g", f"load_files('birds.txt.gz', [class(species)]), {FIRST_CLASS}")
    assert status == 0
    assert "tit" in said.splitlines()
