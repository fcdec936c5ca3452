"""Writes the examples to a file."""

from pathlib import Path

from bayeslog.data.formats.suffixes import is_table_file
from bayeslog.files import InputError, replacing
from bayeslog.lab.hooks import EXAMPLE
from bayeslog.lab.questions import counts_of
from bayeslog.lab.tally import facts_of
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.syntax.operators import Operators
from bayeslog.prolog.syntax.portray import portray_clause

_HEADER = "% Written by save_examples/1, which may replace this file.\n"


def save(engine: Engine, path: Path) -> None:
    """As facts, or as the table that the name asks for. Only facts saved earlier are replaced."""
    counts_of(engine)
    if not path.name:
        raise InputError("give a file name, such as 'mine.pl'")
    if not path.suffix:
        path = path.with_name(f"{path.name}.pl")
    if path.exists() and not _was_saved_here(path):
        raise InputError(f"{path} exists already; choose another name, or use delete_file/1 first")
    if is_table_file(path):
        from bayeslog.lab.save import save_dataset
        from bayeslog.lab.tabular import Snapshot

        for line in save_dataset(Snapshot(engine).dataset, path):
            engine.note(line)
        return
    facts, operators = list(facts_of(engine, EXAMPLE[0])), Operators()
    with replacing(path) as file:
        file.write(f"{_HEADER}:- dynamic(example/3).\n")
        file.writelines(portray_clause(fact, operators) for fact in facts)
    engine.note(f"saved {len(facts)} examples in {path}")


def _was_saved_here(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_HEADER)) == _HEADER.encode()
