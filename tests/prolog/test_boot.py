import subprocess
import sys

from bayeslog.prolog.database.declarations import BUILTINS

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
    names = {file.module: file.declared_names for file in library.files}
    homes = {key: each.function.__module__ for key, each in BUILTINS.items()}
    assert [key for key, home in homes.items() if home in names and key[0] not in names[home]] == []
