import shutil
import subprocess
import sys
from pathlib import Path

from bayeslog.prolog.database.declarations import BUILTINS
from bayeslog.prolog.loader.library_index import index_of

SCRIPT = """
import sys
from bayeslog.prolog.boot import plain_engine
from bayeslog.prolog.machine.queries import succeeds

engine = plain_engine()
succeeds(engine, engine.reader.parse(sys.argv[1]).term)
print([name for name in sys.modules if name.startswith(tuple(sys.argv[2:]))])
"""


def run_plain(goal, *modules):
    """What the goal prints, and then which of the modules it imported."""
    command = [sys.executable, "-c", SCRIPT, goal, *modules]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_the_prolog_runs_without_naive_bayes():
    goal = "catch(bayes([], _), error(E, _), true), writeq(E), nl"
    printed = run_plain(goal, "bayeslog.lab", "bayeslog.models", "bayeslog.data")
    assert printed == "existence_error(procedure,bayes/2)\n[]\n"


def test_a_file_of_built_ins_is_imported_when_it_is_first_needed():
    module = "bayeslog.prolog.library.numbers.random_numbers"
    assert run_plain("atom_length(a, _)", module) == "[]\n"
    assert run_plain("random(_)", module) == f"[{module!r}]\n"


def test_every_declared_built_in_is_found_by_its_name(prolog):
    library = prolog.engine.database.source
    list(library.exported())
    modules = {file.module for file in library.files}
    homes = {key: each.function.__module__ for key, each in BUILTINS.items()}
    found = {key: [file.module for file in library.files_declaring(key[0])] for key in homes}
    assert [key for key, home in homes.items() if home in modules and home not in found[key]] == []


def test_the_kept_index_of_names_follows_the_files(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "pycache_prefix", str(tmp_path))
    paths = [str(tmp_path / "one.pl"), str(tmp_path / "two.py")]
    Path(paths[0]).write_text(":- module(one, []).\n%! first(?X) is det.\n")
    Path(paths[1]).write_text('@builtin("second is det")')
    expected = ({"first": [0], "second": [1]}, {0: "one"})
    assert index_of(paths) == expected
    (kept,) = tmp_path.rglob("*.index")
    written = kept.stat()
    assert index_of(paths) == expected
    assert kept.stat().st_ino == written.st_ino
    kept.write_bytes(kept.read_bytes()[:20])
    assert index_of(paths) == expected
    Path(paths[1]).write_text('@builtin("first(?X, ?Y) is det")')
    assert index_of(paths).homes == {"first": [0, 1]}
    shutil.rmtree(kept.parent)
    kept.parent.touch()  # Now nothing can be kept.
    assert index_of(paths[:1]).homes == {"first": [0]}
