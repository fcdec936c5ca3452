"""What the Prolog must know about example/3: its rules on loading, and its data files."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Final

from bayeslog.data.formats.suffixes import SUFFIXES, is_table_file, is_table_text
from bayeslog.files import InputError, bundled
from bayeslog.lab.mistakes import capitalised_value
from bayeslog.prolog.database.declarations import Indicator
from bayeslog.prolog.loader.loading import shown_path
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.hooks import Hooks
from bayeslog.prolog.terms.errors import error
from bayeslog.prolog.terms.types import Compound, Term, Var

EXAMPLE: Final[Indicator] = ("example", 3)

_DECLARATION = re.compile(r"%table: *attribute\(.*")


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
        # By source, a function that tells whether each attribute is numeric, where the source says.
        self.column_kinds: dict[str, Callable[[], dict[str, bool]]] = {}

    def facts_in(
        self, path: Path, text: Callable[[], str], options: Mapping[str, Term]
    ) -> Iterable[Compound] | None:
        if not (is_table_file(path) or is_table_text(path, text())):
            return None
        from bayeslog.data.dataset import Numeric
        from bayeslog.lab.facts import example_terms
        from bayeslog.lab.load import load_dataset

        try:
            dataset = load_dataset(shown_path(str(path)))
        except InputError as failure:
            advice = f"{failure} (options are for `bayeslog convert`, which makes a file of facts)"
            raise error(
                "unusable_data", advice if " --" in str(failure) else str(failure)
            ) from failure
        self._engine.note(f"{dataset.name}: {', '.join(dataset.notes)}")
        kinds = {column.name: isinstance(column, Numeric) for column in dataset.table.attributes}
        self.column_kinds[str(path)] = lambda: kinds
        return example_terms(dataset.table, dataset.row_labels)

    def before_consulting(self, source: str, text: str) -> None:
        self.column_kinds[source] = partial(_declared_kinds, _DECLARATION.findall(text), source)

    def check_clause(self, term: Term, variables: Mapping[str, Var]) -> None:
        if mistake := capitalised_value(term, variables):
            raise error("unusable_data", mistake)


def _declared_kinds(lines: list[str], source: str) -> dict[str, bool]:
    from bayeslog.lab.facts_file import declared_numeric

    return declared_numeric("\n".join(lines), f"{shown_path(source)}, %table: attribute line")
