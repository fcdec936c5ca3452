"""What importing the package does, and does not do, to the process that imports it."""

import re
import subprocess
import sys
import sysconfig
from collections import Counter
from pathlib import Path

import pytest

import bayeslog

ROOT = Path(__file__).parents[1]


def python(*args):
    done = subprocess.run([sys.executable, *args], capture_output=True, text=True, timeout=120)
    return done.stdout + done.stderr


def test_nothing_is_imported_before_it_is_used():
    script = """
import sys, bayeslog
print([name for name in sys.modules if name.startswith(("bayeslog.", "lark"))])
from bayeslog import *
import io
p = Prolog(stderr=io.StringIO())
p.consult("loandata")
print(p.query_once("bayes(E, C)", {"E": {"emp": "no"}}))
print({"numpy", "pandas", "sklearn", "IPython", "prompt_toolkit", "rich"} & set(sys.modules))
"""
    assert python("-c", script) == "[]\n{'C': 'reject'}\nset()\n"


def test_a_goal_starts_without_the_models_or_a_look_at_the_library():
    script = """
import sys
opened = []
sys.addaudithook(lambda event, args: event == "open" and opened.append(str(args[0])))
from bayeslog.frontends.cli import main
main(["-g", "true"])
print([name for name in ("bayeslog.models.model", "chardet", "psutil") if name in sys.modules])
print([path for path in opened if path.endswith(".pl")])
"""
    python("-c", script)
    modules, files = python("-c", script).splitlines()
    assert modules == "[]"
    assert files == "[]"


def test_running_leaves_nothing_in_the_package_for_an_uninstall_to_miss(tmp_path, monkeypatch):
    # The prefix gets a copy of the tree of folders, with each cache in its place.
    monkeypatch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path))
    assert python("-m", "bayeslog", "-g", "X is 1 + 2, write(X)").strip() == "3"
    kept = [path for path in tmp_path.rglob("*") if path.is_file() and path.suffix != ".pyc"]
    beside = Path(bayeslog.__file__).parents[1]
    assert {path.parent for path in kept} == {tmp_path / beside.relative_to(beside.anchor)}


@pytest.mark.parametrize("collector", ["enable", "disable"])
def test_the_host_process_is_left_as_it_was(collector):
    script = f"""
import gc, io, random, signal, sys, threading
gc.{collector}()
def settings():
    handlers = [signal.getsignal(number) for number in signal.valid_signals()]
    return (
        sys.getrecursionlimit(), sys.get_int_max_str_digits(), sys.getswitchinterval(), handlers,
        gc.isenabled(), gc.get_threshold(), gc.get_freeze_count(), random.getstate(),
        sys.stdout, sys.excepthook, threading.active_count(),
    )
before = settings()
from bayeslog import Prolog, PrologError
p = Prolog(stdout=io.StringIO(), stderr=io.StringIO())
p.consult(text="size([], 0). size([_|T], N) :- size(T, M), N is M + 1.")
p.load_rows([dict(a=1, b=2)])
goal = "member(_, [1, 2]), X is 7 ** 9000 + random(9), write(X), size(L, N)"
answers = p.query(goal, dict(L=range(50000)))
print(next(answers)["N"], settings() == before)
for goal in "repeat, fail", "throw(x)", "halt":
    try:
        p.query_once(goal, time_limit=0.01)
    except PrologError:
        print(settings() == before)
"""
    assert python("-c", script).split() == ["50000", *["True"] * 4]


@pytest.mark.parametrize(
    ("absent", "name", "extra"),
    [
        ("sklearn", "NaiveBayesClassifier", "sklearn"),
        ("IPython", "load_ipython_extension", "notebook"),
    ],
)
def test_a_missing_extra_gives_the_install_command(absent, name, extra):
    script = f"import sys; sys.modules[{absent!r}] = None; from bayeslog import {name}"
    last = python("-c", script).splitlines()[-1]
    command = f'pip install ".[{extra}]" in the bayeslog clone'
    assert last == f"ImportError: {name} needs the {extra} extra: {command}"


def test_every_exported_name_resolves():
    assert [getattr(bayeslog, name).__name__ for name in bayeslog.__all__] == bayeslog.__all__
    assert not hasattr(bayeslog, "Prolgo")
    assert Path(bayeslog.__file__).with_name("py.typed").exists()


def test_a_clone_finds_its_bundled_files_without_the_installed_package(monkeypatch):
    """In a clone, the source folder hides the installed package. `-S` leaves out the latter."""
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("PYTHONPATH", sysconfig.get_path("purelib"))
    assert "22 of 22" in python("-S", "-m", "bayeslog", "replay", "--check", "lab8")


def test_no_two_classes_share_a_name():
    sources = (path.read_text(encoding="utf-8") for path in (ROOT / "bayeslog").rglob("*.py"))
    names = Counter(name for text in sources for name in re.findall(r"(?m)^class (\w+)", text))
    assert [name for name, count in names.items() if count > 1] == []
