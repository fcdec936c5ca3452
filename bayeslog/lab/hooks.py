"""What the Prolog must know about example/3: its rules on loading, and its data files."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Final

from bayeslog.data.formats.suffixes import (
    SUFFIXES,
    is_folder_of_texts,
    is_table_file,
    is_table_text,
)
from bayeslog.files import InputError, bundled
from bayeslog.lab.facts.declarations import MARK, Declarations
from bayeslog.lab.mistakes import capitalised_value
from bayeslog.prolog.database.declarations import Indicator
from bayeslog.prolog.loader.loading import shown_path
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.hooks import Hooks
from bayeslog.prolog.syntax.reader import BadSyntax
from bayeslog.prolog.terms.errors import error
from bayeslog.prolog.terms.pair_lists import SplitFact
from bayeslog.prolog.terms.types import Term, Var

EXAMPLE: Final[Indicator] = ("example", 3)

_DECLARATION = re.compile(rf"{MARK} *((?:attribute|class|weight)\(.*)")


class LabHooks(Hooks):
    """Get a session's with `engine.part(LabHooks)`."""

    first_queries = """\
  [loandata].               load a data set, a table or a program
  listing(example).         see the examples
  bayes([emp=yes], Class).  classify
  explain([emp=yes]).       see how
"""
    advice_on_unknown: Mapping[Indicator, str] = {
        EXAMPLE: "no examples are loaded: load a data file first, such as [loandata].",
        ("test", 3): "no test examples are loaded: load a file that has them, such as [loandat2].",
    }
    bundled_folders = (bundled("facts"),)
    built_in_programs: Mapping[str, str] = {"bayes": "the Naive Bayes predicates are built in"}
    suffixes = frozenset(SUFFIXES)

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        engine.database.data_predicates.add(EXAMPLE)
        # By source, what it says about its columns, or else the lines that will tell.
        self._declared: dict[str | None, Declarations | list[str]] = {}
        self._nothing_declared = Declarations()

    def declarations(self, source: str | None) -> Declarations:
        found = self._declared.get(source) or self._nothing_declared
        if isinstance(found, Declarations):
            return found
        declared, place = Declarations(), f"{shown_path(str(source))}, a {MARK} line"
        try:
            for line in found:
                declared.take(self._engine.reader.parse(line).term, place)
        except BadSyntax as failure:
            raise InputError(f"{place}: {failure}") from failure
        self._declared[source] = declared
        return declared

    def is_data_folder(self, path: Path) -> bool:
        return is_folder_of_texts(path)

    def facts_in(
        self, path: Path, text: Callable[[], str], options: Mapping[str, Term]
    ) -> Iterable[SplitFact] | None:
        if not (path.is_dir() or is_table_file(path) or is_table_text(path, text())):
            return None
        from bayeslog.lab.consulted_table import read_table
        from bayeslog.lab.facts.columns import example_facts

        data = read_table(self._engine, shown_path(str(path)), options)
        reading = data.reading.expanded()
        table = replace(reading.table, attributes=reading.table.attributes + reading.weight_column)
        self._declared[str(path)] = Declarations.of(reading)
        return example_facts(table, data.row_labels if reading is data.reading else None)

    def before_consulting(self, source: str, text: str) -> None:
        self._declared[source] = _DECLARATION.findall(text)

    def check_clause(self, term: Term, variables: Mapping[str, Var]) -> None:
        if mistake := capitalised_value(term, variables):
            raise error("unusable_data", mistake)
