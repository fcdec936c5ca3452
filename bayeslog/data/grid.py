"""A file's columns as they stand, before each is given its kind and its role."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from bayeslog.data.columns import first_row, length
from bayeslog.data.dataset import Column, Dataset, Nominal
from bayeslog.data.schema import standard_order
from bayeslog.data.words import name_key, shown, suggestion
from bayeslog.files import InputError


@dataclass(eq=False)
class Grid:
    """What the reader of every format gives. A column that the file does not name is named ""."""

    source: str
    columns: list[Column]
    # The line on which a row stands. It may be slow, as only messages need it.
    line_of: Callable[[int], int]
    notes: list[str] = field(default_factory=list)
    # The places of the columns whose kind the file states, and of those that hold free text.
    declared: frozenset[int] = frozenset()
    texts: frozenset[int] = frozenset()
    # The places of the columns that the file marks as no attributes.
    set_aside: frozenset[int] = frozenset()
    # Whether the format spells values exactly, so that `Sunny` and `sunny` are two.
    exact: bool = False
    # The decimal mark, if the file shows it, and whether its separator hints at a comma.
    decimal: str | None = None
    continental: bool = False
    # The place of the class, if the format fixes it, and columns that only name the rows.
    target: int | None = None
    labels: tuple[Column, ...] = ()
    # The place of the rows' weights, if the format marks them.
    weight: int | None = None
    # What the file's rows call a column, by its name, where the two differ.
    keys: dict[str, str] = field(default_factory=dict)
    # The sort key of the classes.
    class_order: Callable[[str], Any] = standard_order
    # Gives the data set of these rows whatever else the file says about them.
    as_written: Callable[[Dataset], Dataset] | None = None

    def __len__(self) -> int:
        return length(self.columns[0])

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def error(self, column: Nominal, value: str, cause: str) -> InputError:
        """An error about the first row that holds `value`."""
        return InputError(self.about(column, value, cause))

    def about(self, column: Nominal, value: str, cause: str) -> str:
        line = self.line_of(first_row(column, value))
        return f"{self.source}:{line}: {shown(value)} in column {column.name} {cause}"


class NameIndex:
    """Finds a name as it is spelled or, failing that, whatever its case and punctuation."""

    def __init__(self, names: Sequence[str]) -> None:
        self._exact = {name: place for place, name in enumerate(names)}
        self._loose: dict[str, int | None] = {}
        for place, key in enumerate(map(name_key, names)):
            self._loose[key] = None if key in self._loose else place

    def find(self, name: str) -> int | None:
        return self._exact[name] if name in self._exact else self._loose.get(name_key(name))


def find_columns(source: str, names: Sequence[str], wanted: Iterable[str], option: str) -> set[int]:
    """The places of the columns that an option gives by name, by number, as `2-5` or as `all`."""
    index, places = NameIndex(names), set[int]()
    for word in wanted:
        first, dash, last = word.partition("-")
        bounds = [first, last if dash else first]
        if word in names and not word.isdecimal():
            places.add(names.index(word))
        elif all(b.isdecimal() and len(b) < 9 and 1 <= int(b) <= len(names) for b in bounds):
            places.update(range(min(map(int, bounds)) - 1, max(map(int, bounds))))
        elif (place := index.find(word)) is not None:
            places.add(place)
        elif word == "all":
            places.update(range(len(names)))
        else:
            numbered = f"they are numbered 1 to {len(names)}"
            hint = numbered if first.isdecimal() else suggestion(word, names)
            raise InputError(f"{source}: {option} {word}: there is no such column; {hint}")
    return places
