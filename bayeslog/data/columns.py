"""Building and reshaping coded columns."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bayeslog.data.dataset import MISSING, Column, Nominal, Numeric

_PRINTED_WHOLE = re.compile(r"-?[0-9]+[.,]0")


def code_type(values: int) -> np.dtype[np.signedinteger]:
    """The smallest type for the codes of so many values."""
    return np.min_scalar_type(-values - 1)


def coded(name: str, cells: Iterable[str | None], first: Sequence[str] = ()) -> Nominal:
    """A column of `cells`, where None is missing. Its values start with those in `first`."""
    known: defaultdict[Any, int] = defaultdict(count(MISSING).__next__)
    codes = np.fromiter(map(known.__getitem__, chain([None], first, cells)), np.int32)
    values = tuple(islice(known, 1, None))
    return Nominal(name, values, codes[1 + len(first) :].astype(code_type(len(values))))


def respelled(column: Nominal, words: Sequence[str | None], first: Sequence[str] = ()) -> Nominal:
    """The column with `words` in place of its values. Equal words merge; None is missing."""
    if not first and tuple(words) == column.values:
        return column
    new = coded(column.name, [*words, None], first)
    return Nominal(column.name, new.values, new.codes[column.codes])


def without_points(column: Column) -> Column:
    """Codes and IDs that a program printed as `3.0` are spelled `3`."""
    if isinstance(column, Nominal) and all(map(_PRINTED_WHOLE.fullmatch, column.values)):
        return respelled(column, [value[:-2] for value in column.values])
    return column


def joined(parts: Sequence[Nominal]) -> Nominal:
    """The rows of all the parts, one after another."""
    every = coded("", chain.from_iterable((*part.values, None) for part in parts))
    pieces, start = [], 0
    for part in parts:
        end = start + len(part.values) + 1
        pieces.append(every.codes[start:end].take(part.codes))
        start = end
    return Nominal(parts[0].name, every.values, np.concatenate(pieces))


def selected(column: Column, rows: NDArray[np.bool_] | slice) -> Column:
    """Some rows of a column, with only the values that those rows use."""
    if isinstance(column, Numeric):
        return Numeric(column.name, column.numbers[rows])
    kept = Nominal(column.name, column.values, column.codes[rows])
    used = zip(kept.values, frequencies(kept), strict=True)
    return respelled(kept, [value if uses else None for value, uses in used])


def frequencies(column: Nominal) -> list[int]:
    """How many rows hold each value."""
    counts = np.bincount(column.codes.astype(np.intp) + 1, minlength=len(column.values) + 1)
    return list(counts[1:].tolist())


def is_known(column: Column) -> NDArray[np.bool_]:
    """For each row, whether it has a value."""
    return column.codes > MISSING if isinstance(column, Nominal) else ~np.isnan(column.numbers)


def is_constant(column: Column) -> bool:
    """Whether every row has one and the same value."""
    return isinstance(column, Nominal) and len(column.values) == 1 and not column.codes.any()


def length(column: Column) -> int:
    """How many rows there are."""
    return len(column.codes if isinstance(column, Nominal) else column.numbers)


def first_row(column: Nominal, value: str) -> int:
    """The first row that holds `value`."""
    return int(np.argmax(column.codes == column.values.index(value)))


def number_text(number: float) -> str:
    """The shortest text that reads back as the number, with no point in a whole one."""
    return repr(number + 0.0).removesuffix(".0")


def as_nominal(column: Column) -> Nominal:
    """The column, with each distinct number as a category."""
    if isinstance(column, Nominal):
        return column
    numbers, codes = np.unique(column.numbers, return_inverse=True)
    words = [number_text(number) if number == number else None for number in numbers.tolist()]
    new = coded(column.name, words)
    return Nominal(column.name, new.values, new.codes[codes])


def cells(column: Column, rows: slice = slice(None)) -> list[str | None]:
    """The text in each of some rows, or None where it is missing."""
    if isinstance(column, Numeric):
        numbers = column.numbers[rows].tolist()
        return [number_text(number) if number == number else None for number in numbers]
    values = column.values
    return [None if code == MISSING else values[code] for code in column.codes[rows].tolist()]
