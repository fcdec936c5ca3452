"""Between example/3 terms and tables."""

from array import array
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from bayeslog.data.columns import coded, is_known, respelled
from bayeslog.data.dataset import Column, Dataset, Numeric
from bayeslog.data.grid import Grid
from bayeslog.data.infer.kinds import to_numeric
from bayeslog.data.limits import check_shape
from bayeslog.data.numbers import is_number
from bayeslog.data.options import ReadOptions
from bayeslog.data.schema import exact_number
from bayeslog.data.words import shown
from bayeslog.files import InputError
from bayeslog.prolog.syntax.numbers import format_number
from bayeslog.prolog.syntax.operators import Operators
from bayeslog.prolog.syntax.writer import format_term
from bayeslog.prolog.terms.types import (
    NIL,
    Compound,
    String,
    Term,
    Var,
    deref,
    make_list,
    split_list,
)

LARGEST_EXACT_WHOLE = 2**53


@dataclass
class Declarations:
    """What facts alone cannot say. An attribute's values are None if it is numeric."""

    attributes: dict[str, tuple[str, tuple[str, ...] | None]] = field(default_factory=dict)
    class_name: str = "class"
    classes: tuple[str, ...] = ()
    id_name: str = ""


class Rows:
    """Collects facts of the form `name(N, Class, [attribute=value, ...])` as columns."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._operators = Operators()
        self._ids: list[str | None] = []
        self._classes: list[str | None] = []
        self._columns: dict[str, list[str | None]] = {}
        self._lines = array("q")
        self._texts: dict[str, str] = {}

    def __len__(self) -> int:
        return len(self._ids)

    def add(self, fact: Compound, line: int) -> None:
        """Add a row. A variable is a missing value."""
        row, columns = len(self), self._columns
        pairs, tail = split_list(fact[3])
        if tail != NIL:
            raise self._error(line, fact[3], "is not a list such as [sky=clear, wind=low]")
        for pair in pairs:
            if type(pair) is not tuple or len(pair) != 3 or pair[0] != "=":
                raise self._error(line, pair, "is not of the form attribute=value")
            _, name, value = pair
            if type(name) is not str and (name := self.text(name)) is None:
                raise self._error(line, pair, "has a variable for its attribute")
            column = columns.get(name)
            if column is None:
                column = columns[name] = []
                check_shape(self._source, row, len(columns))
            if len(column) != row:
                if len(column) > row:
                    raise self._error(line, pair, f"gives {name} a second value in one row")
                column += [None] * (row - len(column))
            column.append(value if type(value) is str else self.text(value))
        self._ids.append(self.text(fact[1]))
        self._classes.append(self.text(fact[2]))
        self._lines.append(line)

    def text(self, term: Term) -> str | None:
        """A value as a table holds it."""
        term = deref(term)
        if type(term) is str:
            return term
        if type(term) is Var:
            return None
        if type(term) is String:
            return term.text
        if type(term) is int or type(term) is float:
            text = format_number(term)
        else:
            text = format_term(term, self._operators, quoted=True)
        return self._texts.setdefault(text, text)

    def declarations(self, is_numeric: Mapping[str, bool]) -> Declarations:
        """Kinds that were stated before the rows were changed, as far as they still hold."""
        declared = Declarations()
        for key, column in self._columns.items():
            if key not in is_numeric:
                continue
            numeric = is_numeric[key] and all(map(is_number, filter(None, set(column))))
            declared.attributes[key] = key, None if numeric else ()
        return declared

    def _error(self, line: int, term: Term, cause: str) -> InputError:
        culprit = shown(format_term(term, self._operators, quoted=True, max_depth=8))
        return InputError(f"{self._source}:{line}: {culprit} {cause}")

    def grid(self, declared: Declarations, options: ReadOptions) -> Grid:
        """The rows so far, with the class last."""
        keys = list(dict.fromkeys([*declared.attributes, *self._columns]))
        check_shape(self._source, len(self), len(keys))
        grid = Grid(self._source, [], self._lines.__getitem__, exact=True, target=len(keys))
        missing = set(options.missing or ())
        for key in keys:
            name, values = declared.attributes.get(key, (key, ()))
            grid.keys[name] = key
            given = self._columns.get(key, [])
            column = coded(name, [*given, *[None] * (len(self) - len(given))], values or ())
            if missing:
                column = respelled(column, [None if v in missing else v for v in column.values])
            grid.columns.append(to_numeric(grid, column, options) if values is None else column)
        class_name = declared.class_name
        while class_name in grid.names:
            class_name += "_"
        grid.columns.append(coded(class_name, self._classes, declared.classes))
        stated = (place for place, key in enumerate(keys) if key in declared.attributes)
        grid.declared = frozenset([*stated, len(keys)])
        if declared.id_name or self._ids != list(map(str, range(1, len(self) + 1))):
            grid.labels = (coded(declared.id_name, self._ids),)
        return grid


def value_term(value: str) -> Term:
    """A number, if it prints as just this text, or else an atom."""
    return value if (number := exact_number(value)) is None else number


def number_term(number: float) -> int | float:
    """A measurement as people write it in a fact: `85`, so that `temperature=85` matches."""
    return int(number) if number.is_integer() and abs(number) < LARGEST_EXACT_WHOLE else number


def example_terms(
    table: Dataset, labels: Sequence[str] | None = None, name: str = "example"
) -> Iterator[Compound]:
    """A fact for each row that has a class, numbered from 1 unless `labels` name the rows."""
    classes = [value_term(value) for value in table.target.values]
    columns = [_pairs(column) for column in table.attributes]
    labelled = is_known(table.target).tolist()
    for row, (code, *pairs) in enumerate(zip(table.target.codes.tolist(), *columns, strict=True)):
        if labelled[row]:
            label = row + 1 if labels is None else value_term(labels[row])
            yield (name, label, classes[code], make_list([pair for pair in pairs if pair]))


def _pairs(column: Column) -> Iterator[Compound | None]:
    if isinstance(column, Numeric):
        numbers = column.numbers.tolist()
        return (("=", column.name, number_term(n)) if n == n else None for n in numbers)
    pairs = [*(("=", column.name, value_term(value)) for value in column.values), None]
    return map(pairs.__getitem__, column.codes.tolist())
