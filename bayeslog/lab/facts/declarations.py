"""What a file says about its columns, and which attributes of plain facts are measurements.

A line that starts with `%table:` is a comment to Prolog. Such lines say what facts cannot: the
columns' names and kinds, and values that no row has. Nothing here imports numpy.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, groupby
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from bayeslog.data.infer.codes import are_codes
from bayeslog.data.schema import Attribute, Pair, Row
from bayeslog.files import InputError
from bayeslog.lab.symbols import WHOLE_ITEM, is_open, number_of, symbol_of, term_of, value_term
from bayeslog.models.arithmetic import change
from bayeslog.prolog.syntax.operators import Operators
from bayeslog.prolog.syntax.writer import format_term
from bayeslog.prolog.terms.traverse import is_ground
from bayeslog.prolog.terms.types import NIL, Term, make_list, split_list

if TYPE_CHECKING:
    from bayeslog.data.reading import Reading

# The attributes that a row has, in its order.
Layout: TypeAlias = tuple[Hashable, ...]

MARK = "%table:"
_FORMS = (
    "attribute(Key, Name, Values or found(Values) or numeric or text), class(Name, Values),"
    " weight(Key), id(Name) or aside(Name, Cells)"
)


@dataclass(eq=False)
class Declarations:
    """`attributes` are by the key that the facts use. Values and classes are symbols."""

    attributes: dict[Hashable, Attribute] = field(default_factory=dict)
    target: Attribute = field(default=Attribute("class"))
    id_name: str = ""
    # The attribute that holds each row's weight.
    weight: Hashable | None = None

    @classmethod
    def of(cls, reading: "Reading", key_of: Callable[[str], Hashable] = str) -> Self:
        """What a table declares about its facts, in which `key_of` names each attribute."""
        schema, weights = reading.table.schema, [c.attribute for c in reading.weight_column]
        *attributes, target = (
            each._replace(values=tuple(symbol_of(value_term(value)) for value in each.values))
            for each in (*schema.attributes, *weights, schema.target)
        )
        weight = key_of(weights[0].name) if weights else None
        return cls({key_of(each.name): each for each in attributes}, target, weight=weight)

    def take(self, term: Term, place: str) -> None:
        """Take in the term of a `%table:` line."""

        def symbols(values: Term) -> tuple[Hashable, ...]:
            items, tail = split_list(values)
            if tail != NIL or not is_ground(values):
                raise InputError(f"{place}: after {MARK} values are a list such as [low, 'High']")
            return tuple(dict.fromkeys(map(symbol_of, items)))

        match term:
            case ("attribute", str(key) | int(key), str(name), "numeric"):
                self.attributes[key] = Attribute(name, "numeric")
            case ("attribute", str(key) | int(key), str(name), "text"):
                self.attributes[key] = Attribute(name, "text")
            case ("attribute", str(key) | int(key), str(name), ("found", values)):
                self.attributes[key] = Attribute(name, "nominal", symbols(values))
            case ("attribute", str(key) | int(key), str(name), values):
                self.attributes[key] = Attribute(name, "nominal", symbols(values), is_listed=True)
            case ("class", str(name), values):
                self.target = Attribute(name, "nominal", symbols(values))
            case ("weight", str(key) | int(key)):
                self.weight = key
            case ("id", str(name)):
                self.id_name = name
            case _:
                raise InputError(f"{place}: after {MARK} comes {_FORMS}")

    def lines(self) -> Iterator[str]:
        """The `%table:` lines that say all this."""

        def listed(attribute: Attribute) -> Term:
            return make_list([term_of(value) for value in attribute.values])

        terms: list[Term] = []
        for key, each in self.attributes.items():
            values = listed(each) if each.is_listed else ("found", listed(each))
            kind = each.kind if each.kind in ("numeric", "text") else values
            terms.append(("attribute", term_of(key), each.name, kind))
        if self.weight is not None:
            terms.append(("weight", term_of(self.weight)))
        if self.target != Declarations.target:
            terms.append(("class", self.target.name, listed(self.target)))
        if self.id_name:
            terms.append(("id", self.id_name))
        operators = Operators()
        for term in terms:
            yield f"{MARK} {format_term(term, operators, quoted=True, spacing=True)}.\n"

    @cached_property
    def numeric(self) -> frozenset[Hashable]:
        return frozenset(key for key, each in self.attributes.items() if each.kind == "numeric")

    @cached_property
    def texts(self) -> frozenset[Hashable]:
        return frozenset(key for key, each in self.attributes.items() if each.kind == "text")

    def canonical(self, row: list[Pair]) -> list[Pair]:
        """The row with one spelling for each number: in a table's column, 5 and 5.0 are one."""
        if self.numeric:
            row = [
                (key, value if key not in self.numeric or (x := number_of(value)) is None else x)
                for key, value in row
            ]
        return [self._spellings.get(pair, pair) for pair in row] if self._spellings else row

    @cached_property
    def _spellings(self) -> dict[Pair, Pair]:
        spellings = {}
        for key, attribute in self.attributes.items():
            declared = set(attribute.values)
            for value in attribute.values:
                if (number := number_of(value)) is not None and number.is_integer():
                    for other in {int(number), symbol_of(number)} - declared:
                        spellings[key, other] = key, value
        return spellings


def attribute_order(layouts: Mapping[Layout, int]) -> Layout:
    """The attributes of rows that have these layouts so many times, whatever the order of the rows.

    They are as the fullest rows have them, and of those the commonest.
    """
    order: dict[Hashable, None] = {}
    count = len(set().union(*layouts))
    for _, alike in groupby(sorted(layouts, key=len, reverse=True), len):
        if len(order) < count:
            ranked = sorted(alike, key=lambda layout: (-layouts[layout], [*map(str, layout)]))
            order |= dict.fromkeys(chain.from_iterable(ranked))
    return tuple(order)


class Census:
    """Follows which attributes hold only numbers, and which are `repeated` within a row."""

    def __init__(self) -> None:
        self._numbers: defaultdict[Hashable, dict[float, int]] = defaultdict(dict)
        self._rows: dict[Hashable, int] = {}
        self._words: dict[Hashable, int] = {}
        self.repeated: dict[Hashable, int] = {}
        self.layouts: dict[Layout, int] = {}

    def add(self, row: Row, count: int = 1) -> None:
        self.add_counted((pair, count) for pair in self._noted(row, count))

    def add_all(self, rows: Iterable[Row]) -> None:
        self.add_counted(Counter(chain.from_iterable(map(self._noted, rows))).items())

    def _noted(self, row: Row, count: int = 1) -> Row:
        change(self.layouts, layout := tuple(dict(row)), count)
        if len(layout) < len(row):
            for key, uses in Counter(pair[0] for pair in row if not is_open(pair)).items():
                change(self.repeated, key, count * (uses > 1))
        return row

    def add_counted(self, pairs: Iterable[tuple[Pair, int]]) -> None:
        for pair, count in pairs:
            if (number := number_of(pair[1])) is not None and pair[0] is not WHOLE_ITEM:
                change(self._numbers[pair[0]], number, count)
                change(self._rows, pair[0], count)
            elif not is_open(pair):
                change(self._words, pair[0], count)

    def measurements(self, declared: Declarations, guess: bool) -> frozenset[Any]:
        """The attributes without a word that are declared numeric, or that look it."""
        guessed = (
            key
            for key, rows in self._rows.items()
            if guess and key not in declared.attributes and not are_codes(self._numbers[key], rows)
        )
        return declared.numeric.union(guessed).difference(self._words)
