"""Writing a data set as a file of example/3 facts that reads back as the same table."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TextIO

from bayeslog.data.columns import as_nominal, cells
from bayeslog.data.dataset import Column, Nominal
from bayeslog.data.formats.write import Spell, spelled_rows
from bayeslog.data.infer.roles import Reading
from bayeslog.data.options import Progress
from bayeslog.lab.facts import number_term, value_term
from bayeslog.lab.facts_file import MARK
from bayeslog.lab.load import DataFile
from bayeslog.prolog.syntax.numbers import format_number
from bayeslog.prolog.syntax.operators import ARGUMENT_PRIORITY, Operators
from bayeslog.prolog.syntax.quoting import quote_atom
from bayeslog.prolog.syntax.writer import format_term
from bayeslog.prolog.terms.types import Term


def write_facts(file: TextIO, dataset: DataFile, progress: Progress | None = None) -> None:
    """Write the declarations, the example/3 facts and any test/3 facts."""
    writer = _FactsWriter(dataset.reading.keys)
    file.writelines(f"{MARK} {line}.\n" for line in writer.declarations(dataset.reading))
    file.write(":- dynamic(example/3).\n")
    file.writelines(writer.facts("example", dataset.reading, progress))
    if dataset.test_reading:
        file.writelines(writer.facts("test", dataset.test_reading))


class _FactsWriter:
    def __init__(self, keys: Mapping[str, str]) -> None:
        self._keys = keys
        self._operators = Operators()

    def declarations(self, reading: Reading) -> Iterator[str]:
        for column in reading.table.attributes:
            kind = self._list(column.values) if isinstance(column, Nominal) else "numeric"
            yield f"attribute({quote_atom(self._key(column))}, {quote_atom(column.name)}, {kind})"
        target = reading.table.target
        yield f"class({quote_atom(target.name)}, {self._list(target.values)})"
        if reading.labels and reading.labels[0].name:
            yield f"id({quote_atom(reading.labels[0].name)})"
        for label in reading.labels[1:]:
            yield f"aside({quote_atom(label.name)}, {self._list(cells(label))})"

    def facts(self, name: str, reading: Reading, progress: Progress | None = None) -> Iterator[str]:
        table, ids = reading.table, [as_nominal(label) for label in reading.labels[:1]]
        columns = [*ids, table.target, *table.attributes]
        spells = [*[self._value] * (len(ids) + 1), *map(self._pair_spell, table.attributes)]
        for number, row in enumerate(spelled_rows(columns, spells, "", progress), 1):
            label, target, *pairs = row if ids else (str(number), *row)
            # To Prolog, a row with `_` for its class would count for every class.
            start = "" if target else f"{MARK} "
            listed = ", ".join(filter(None, pairs))
            yield f"{start}{name}({label or '_'}, {target or '_'}, [{listed}]).\n"

    def _key(self, column: Column) -> str:
        return self._keys.get(column.name, column.name)

    def _text(self, term: Term) -> str:
        return format_term(term, self._operators, quoted=True, priority=ARGUMENT_PRIORITY)

    def _value(self, value: str | None) -> str:
        return "_" if value is None else self._text(value_term(value))

    def _list(self, values: Iterable[str | None]) -> str:
        return f"[{', '.join(map(self._value, values))}]"

    def _pair_spell(self, column: Column) -> Spell:
        key = self._key(column)
        if isinstance(column, Nominal):
            return lambda value: self._text(("=", key, value_term(value)))
        start = self._text(("=", key, 0)).removesuffix("0")
        return lambda number: f"{start}{' ' * (number < 0)}{format_number(number_term(number))}"
