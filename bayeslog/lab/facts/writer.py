"""Writing a data set as a file of example/3 facts that reads back as the same table."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TextIO

from bayeslog.data.columns import as_nominal, cells
from bayeslog.data.dataset import Column, Dataset, Nominal, Numeric
from bayeslog.data.formats.write import Spell, spelled_rows
from bayeslog.data.options import Progress
from bayeslog.data.reading import Reading
from bayeslog.data.schema import Row
from bayeslog.lab.facts.declarations import MARK, Declarations
from bayeslog.lab.symbols import number_term, symbol_of, value_term
from bayeslog.prolog.syntax.numbers import format_number
from bayeslog.prolog.syntax.operators import ARGUMENT_PRIORITY, Operators
from bayeslog.prolog.syntax.quoting import quote_atom
from bayeslog.prolog.syntax.writer import format_term
from bayeslog.prolog.terms.traverse import subterms
from bayeslog.prolog.terms.types import Term, Var


def write_facts(
    file: TextIO, reading: Reading, tests: Reading | None, progress: Progress | None = None
) -> None:
    """Write the declarations, the example/3 facts and any test/3 facts."""
    writer = _FactsWriter(reading.keys)
    file.writelines(writer.declarations(reading))
    file.write(":- dynamic(example/3).\n")
    file.writelines(writer.facts("example", reading, progress))
    if tests:
        file.writelines(writer.facts("test", tests))


class _FactsWriter:
    def __init__(self, keys: Mapping[str, str]) -> None:
        self._keys = keys
        self._operators = Operators()

    def declarations(self, reading: Reading) -> Iterator[str]:
        declared = Declarations.of(reading, lambda name: symbol_of(self._key(name)))
        declared.id_name = reading.labels[0].name if reading.labels else ""
        yield from declared.lines()
        for label in reading.labels[1:]:
            yield f"{MARK} aside({quote_atom(label.name)}, {self._list(cells(label))}).\n"

    def facts(self, name: str, reading: Reading, progress: Progress | None = None) -> Iterator[str]:
        table, ids = reading.table, [as_nominal(label) for label in reading.labels[:1]]
        attributes = [
            c.spelled() if isinstance(c, Numeric) and c.spelled else c for c in table.attributes
        ]
        attributes += reading.weight_column
        columns = [*ids, table.target, *attributes]
        spells = [*[self._value] * (len(ids) + 1), *map(self._pair_spell, attributes)]
        for number, row in enumerate(spelled_rows(columns, spells, "", progress), 1):
            label, target, *pairs = row if ids else (str(number), *row)
            if table.written is not None:
                own, weight = pairs[: len(table.attributes)], pairs[len(table.attributes) :]
                pairs = self._as_written(table, table.row(number - 1), own) + weight
            # To Prolog, a row with `_` for its class would count for every class.
            start = "" if target else f"{MARK} "
            listed = ", ".join(filter(None, pairs))
            yield f"{start}{name}({label or '_'}, {target or '_'}, [{listed}]).\n"

    def _as_written(self, table: Dataset, row: Row, cells: list[str]) -> list[str]:
        """A row's own pairs, in its order. The `cells` spell each attribute's first number."""
        spelled = {column.name: cell for column, cell in zip(table.attributes, cells, strict=True)}
        pairs = []
        for name, value in row:
            cell = spelled.pop(name, "")
            term = ("=", self._key(name), value_term(value))
            pairs.append(cell if cell and type(value) is float else self._text(term))
        return pairs

    def _key(self, name: str) -> Term:
        return value_term(self._keys[name]) if name in self._keys else name

    def _text(self, term: Term) -> str:
        found = [part for part in subterms(term) if type(part) is Var]
        names = {var: "_" if found.count(var) == 1 else f"_V{found.index(var)}" for var in found}
        return format_term(
            term, self._operators, quoted=True, priority=ARGUMENT_PRIORITY, variable_names=names
        )

    def _value(self, value: str | None) -> str:
        return "_" if value is None else self._text(value_term(value))

    def _list(self, values: Iterable[str | None]) -> str:
        return f"[{', '.join(map(self._value, values))}]"

    def _pair_spell(self, column: Column) -> Spell:
        key = self._key(column.name)
        if isinstance(column, Nominal):
            return lambda value: self._text(("=", key, value_term(value)))
        start = self._text(("=", key, 0)).removesuffix("0")
        return lambda number: f"{start}{' ' * (number < 0)}{format_number(number_term(number))}"
