"""Writes the examples to a file."""

import re
from pathlib import Path

from bayeslog.data.formats.suffixes import is_table_file
from bayeslog.files import InputError, check_replaceable, read_text, replacing
from bayeslog.lab.examples import Examples
from bayeslog.lab.hooks import EXAMPLE
from bayeslog.lab.questions import model_of
from bayeslog.lab.tally import facts_of
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.syntax.operators import Operators
from bayeslog.prolog.syntax.portray import portray_clause
from bayeslog.prolog.terms.types import CONS, NIL, Compound, Term, is_compound

_HEADER = "% Written by save_examples/1, which may replace this file.\n"
_HOW_TO_FORCE = "give the option force(true) to save_examples/2"
_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\"""", re.DOTALL)
_SAVED_LINE = re.compile(
    r":- dynamic\((?:example|test)/3\)\."
    r"|(?:example\(|test\(|%table: (?:attribute|class|weight)\(|\s|$)(?!.*(?:%|:-|/\*)).*"
)


def save(engine: Engine, path: Path, force: bool = False) -> None:
    """The examples and test rows: as facts, or as the table that the name asks for."""
    model_of(engine)
    if not path.name:
        raise InputError("give a file name, such as 'mine.pl'")
    if not path.suffix:
        path = path.with_name(f"{path.name}.pl")
    tests = _test_rows(engine)
    if is_table_file(path):
        from bayeslog.lab.save import save_dataset
        from bayeslog.lab.snapshot import Snapshot

        dataset = Snapshot(engine, with_tests=bool(tests)).dataset
        for line in save_dataset(dataset, path, how_to_force=None if force else _HOW_TO_FORCE):
            engine.note(line)
        return
    check_replaceable(path, lambda path: force or _holds_only_saved_rows(path), _HOW_TO_FORCE)
    examples, operators = list(facts_of(engine, EXAMPLE[0])), Operators()
    (tally := engine.part(Examples).tally).follow_source()
    with replacing(path) as file:
        file.write(_HEADER)
        file.writelines(tally.declared.lines())
        for name, facts in [("example", examples), *[("test", tests)] * bool(tests)]:
            file.write(f":- dynamic({name}/3).\n")
            file.writelines(portray_clause(fact, operators) for fact in facts)
    also = f" and {len(tests)} test rows" if tests else ""
    engine.note(f"saved {len(examples)} examples{also} in {path}")


def _test_rows(engine: Engine) -> list[Compound]:
    """The facts of test/3, unless a program uses that name for something else."""
    predicate = engine.database.user.local(("test", 3))
    clauses = list(predicate.clauses) if predicate else []
    are_rows = all(each.body == "true" and _is_list(each.head[3]) for each in clauses)
    return [clause.head for clause in clauses] if are_rows else []


def _is_list(term: Term) -> bool:
    return is_compound(term, CONS, 2) or term == NIL


def _holds_only_saved_rows(path: Path) -> bool:
    """Whether the file was written here, and has been given no rules or remarks since."""
    text = read_text(path, "utf-8")
    lines = _QUOTED.sub("a", text.removeprefix(_HEADER)).split("\n")
    return text.startswith(_HEADER) and all(map(_SAVED_LINE.fullmatch, lines))
