"""One attribute's values in a run of facts."""

from collections.abc import Hashable, Sized
from functools import cached_property
from types import NoneType
from typing import Any

import numpy as np

from bayeslog.data.dataset import MISSING, Codes, Floats
from bayeslog.lab.symbols import LARGEST_EXACT_WHOLE, Symbol, number_of, symbol_of, term_of


class Cells:
    """`values` has a symbol or a ground term for each of the `rows`, or None where one has none.

    All rows are added before any property is read. A column of numbers needs no symbols, which
    would take several times as long to make as the facts take to read.
    """

    def __init__(self, place: int, rows: Sized) -> None:
        self.place = place
        self.values: list[Any] = []
        self._rows = rows

    def pad(self) -> None:
        self.values += [None] * (len(self._rows) - len(self.values))

    @cached_property
    def _kinds(self) -> set[type]:
        self.pad()
        return {*map(type, self.values)} - {NoneType}

    @cached_property
    def coded(self) -> tuple[list[Hashable], Codes]:
        """The distinct symbols as they first occur, and each row's place among them."""
        symbols = self.values
        if not self._kinds <= {str, int, Symbol}:
            symbols = [v if v is None or type(v) is Symbol else symbol_of(v) for v in symbols]
        distinct = [symbol for symbol in dict.fromkeys(symbols) if symbol is not None]
        places = {None: MISSING} | {symbol: place for place, symbol in enumerate(distinct)}
        return distinct, np.fromiter(map(places.__getitem__, symbols), np.int32, len(symbols))

    @cached_property
    def _terms(self) -> list[Any]:
        return [*map(term_of, self.values)] if Symbol in self._kinds else self.values

    @cached_property
    def numbers(self) -> Floats | None:
        """Each row's number or NaN, if all the values are surely numbers that a float holds."""
        if not self._kinds <= {int, float, Symbol}:
            return None
        if Symbol in self._kinds and not {*map(type, self._terms)} <= {int, float, NoneType}:
            return None
        try:
            numbers = np.array(self._terms, float)
        except OverflowError:
            return None
        doubtful = np.flatnonzero(~(np.abs(numbers) < LARGEST_EXACT_WHOLE)).tolist()
        return numbers if all(self._terms[row] is None for row in doubtful) else None

    def twins(self) -> list[Any]:
        """The symbols that spell a number which an earlier one spells too, as 5 and 5.0 do."""
        symbols: Any = self.coded[0] if self.numbers is None else self._whole_numbers(self.numbers)
        first: dict[float | None, Any] = {}
        numbers = ((symbol, number_of(symbol)) for symbol in symbols)
        return [s for s, x in numbers if x is not None and first.setdefault(x, s) is not s]

    def _whole_numbers(self, numbers: Floats) -> list[Hashable]:
        if self._kinds == {int}:
            return []
        terms = map(self._terms.__getitem__, np.flatnonzero(numbers == np.rint(numbers)).tolist())
        return [symbol_of(term) for term in {repr(term): term for term in terms}.values()]
