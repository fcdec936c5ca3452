"""Telling a row of names from a row of data, by how it compares with the rows below it."""

import math
import re
from collections import Counter
from typing import NamedTuple

from bayeslog.data.numbers import is_number
from bayeslog.data.records import Record
from bayeslog.data.words import CLASS_NAMES, MISSING_WORDS, folded, is_outcome_name, trimmed

# Natural logarithms of odds.
UNLIKELY, LIKELY, CERTAIN = -1, 2.5, 8
# Chances: of a word among numbers, and that a column's name is also one of its values.
_WORD_AMONG_NUMBERS = 0.001
_NAME_RECURS = 0.05
_COLUMNS_COMPARED = 200
# What stands under a column's name, and is unlikely to be one: a unit, or a type.
_UNIT = re.compile(r"[(\[].*[)\]]|°.?|[%$€£]|[kcm]?[mg]|years|yes/no")
_TYPE = re.compile(r"<\w+>|[cd]|discrete|continuous|nominal|categorical|numeric|string|class|")


class _Clue(NamedTuple):
    """Whether a cell is like those below it, and the chance that a value would not be."""

    recurs: bool
    chance_of_new: float


_WORD_OVER_NUMBERS = _Clue(False, _WORD_AMONG_NUMBERS)


class Candidate:
    """A row near the top of a file, and what the rows below say about it."""

    def __init__(self, rows: list[Record], width: int) -> None:
        self.record, *self._below = rows
        self.cells = [trimmed(cell) for cell in self.record.cells]
        self._width = width
        self._clues = self._compare(self._below)

    def is_header(self) -> bool | None:
        """Whether the row names the columns, or None if it is in doubt."""
        if len(self.cells) < self._width and self.is_misfit_row():
            return False
        if self._has_telling_name() or self._is_repeated_header():
            return True
        verdicts = {clue.recurs for clue in self._clues}
        odds = _log_odds(self._clues)
        if verdicts == {False} and odds < CERTAIN and self._may_be_the_only_other_class():
            return None
        if len(verdicts) < 2:
            return True not in verdicts
        return None if UNLIKELY < odds < LIKELY else odds > 0

    def is_header_beyond(self, log_odds: float) -> bool:
        """Whether the row is a header, with nothing against it and these odds for it."""
        if len(self._below) < 3:
            return False
        if not all(self.cells[1 : self._width]) or self.has_values():
            return False
        return _log_odds(self._clues) + LIKELY * self._has_telling_name() > log_odds

    def has_values(self) -> bool:
        """Whether any cell is like those below it."""
        return any(clue.recurs for clue in self._clues)

    def is_misfit_row(self) -> bool:
        """Whether the row is of the wrong length but made of values, in whatever columns."""
        if len(self.cells) == self._width:
            return False
        values = {cell.strip() for record in self._below[:100] for cell in record.cells}
        filled = list(filter(None, self.cells))
        return 2 * sum(cell in values or is_number(cell) for cell in filled) > len(filled)

    def is_units(self) -> bool:
        """Whether the row gives the columns' units or types, rather than names or values."""
        cells = self.cells[: self._width]
        if len(cells) < self._width or len(self._below) < 2 or self.has_values():
            return False
        if len(self._below) > 5 and all(map(_TYPE.fullmatch, cells)):
            return True
        is_marked = cells[-1] in ("", "-") or any(map(_UNIT.fullmatch, cells))
        return is_marked and _WORD_OVER_NUMBERS in self._clues

    def _may_be_the_only_other_class(self) -> bool:
        """Whether the rows below are all of one class, and so of no use without this one."""
        classes = {tuple(record.cells[self._width - 1 :][:1]) for record in self._below}
        is_named = is_outcome_name(self.cells[: self._width][-1])
        is_named |= _WORD_OVER_NUMBERS in self._clues
        return len(classes) == 1 and not is_named and self.record.filled == self._width > 1

    def _has_telling_name(self) -> bool:
        """Whether an end is called `class`, or the cells count up as pandas names them."""
        cells = self.cells[: self._width]
        ends = {folded(c) for row in self._below for c in (row.cells[0], *row.cells[-2:])}
        if ({folded(cells[0]), folded(cells[-1])} - ends) & CLASS_NAMES:
            return True
        numbers = cells if cells[0] else cells[1:]
        counting = (list(map(str, range(start, start + len(numbers)))) for start in (0, 1))
        return len(numbers) > 2 and numbers in counting and numbers[-1] not in ends

    def _is_repeated_header(self) -> bool:
        """Files that were joined end to end repeat the header, whose names are in no other row."""
        others = [record for record in self._below if record.cells != self.record.cells]
        is_rare = len(self._below) > len(others) >= 0.8 * len(self._below)
        is_varied = len({tuple(record.cells) for record in others}) > 3
        if not (is_rare and is_varied and len(set(self.cells)) == len(self.cells)):
            return False
        clues = self._compare(others)
        return not any(clue.recurs for clue in clues) and _log_odds(clues) > CERTAIN

    def _compare(self, below: list[Record]) -> list[_Clue]:
        width = self._width
        rows = [record.cells for record in below if record.filled <= width <= len(record.cells)]
        clues = []
        for place, cell in enumerate(self.cells[: min(width, _COLUMNS_COMPARED)]):
            if cell == "?":
                clues.append(_Clue(True, 0.5))
            elif cell not in MISSING_WORDS:
                clue = _clue(cell, Counter(trimmed(row[place]) for row in rows))
                # A short row's number may stand above any column, as a title's year does.
                if len(self.cells) >= width or clue != (True, _WORD_AMONG_NUMBERS):
                    clues.append(clue)
        return clues


def _clue(cell: str, column: Counter[str]) -> _Clue:
    known = [word for word in column if word not in MISSING_WORDS]
    if not known:
        return _Clue(is_number(cell), 0.7)
    if all(map(is_number, known[:30])):
        return _Clue(is_number(cell), _WORD_AMONG_NUMBERS)
    counts = Counter[str]()
    for word in known:
        counts[folded(word)] += column[word]
    singles = sum(count == 1 for count in counts.values())  # Good and Turing's estimate.
    chance = min((singles + 0.5) / (counts.total() + 1), 0.9)
    return _Clue(folded(cell) in counts, max(chance, 2 * _WORD_AMONG_NUMBERS))


def _log_odds(clues: list[_Clue]) -> float:
    """Naive Bayes: how much likelier the clues are for a header than for a row of data."""
    return sum(
        math.log(_NAME_RECURS / max(1 - chance, 0.5) if recurs else (1 - _NAME_RECURS) / chance)
        for recurs, chance in clues
    )
