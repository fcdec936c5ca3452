"""Choosing the class column: by name, or the last if nothing speaks against it, or by asking."""

import re
from collections.abc import Collection

import numpy as np

from bayeslog.data.columns import as_nominal, frequencies, is_constant, is_known
from bayeslog.data.dataset import Column, Nominal
from bayeslog.data.doubt import Choice, settle
from bayeslog.data.grid import Grid
from bayeslog.data.infer import names
from bayeslog.data.infer.codes import MAX_CODES
from bayeslog.data.infer.ids import ENOUGH_ROWS, MANY_VALUES
from bayeslog.data.infer.kinds import holds_codes, numbers_in
from bayeslog.data.infer.predictability import predictabilities
from bayeslog.data.options import ReadOptions
from bayeslog.data.words import counted, listed
from bayeslog.files import InputError

MOST_CHOICES = 9
# A small table may well have a few yes/no attributes and a yes/no class.
SERIES = 6
_MOST_COMPARED = 40


def could_be_classes(column: Column) -> bool:
    """Whether a column holds words, codes or numbered classes that rows share."""
    known, numbers = int(is_known(column).sum()), numbers_in(column)
    if numbers is None:
        return len(as_nominal(column).values) <= max(MANY_VALUES, known // 2)
    distinct = np.unique(numbers)
    if len(distinct) <= 2 or (isinstance(column, Nominal) and holds_codes(column, numbers)):
        return known > 0
    is_numbered = 0 <= distinct[0] <= 1 and distinct[-1] <= 1.1 * len(distinct)
    is_shared = (distinct % 1 == 0).all() and 2 * len(distinct) <= known
    return bool(is_shared and (is_numbered or len(distinct) <= MAX_CODES))


class ClassChooser:
    """`used` are the places that are neither IDs nor ignored, and `nominal` were given as such."""

    def __init__(
        self, grid: Grid, columns: list[Column], used: list[int], nominal: Collection[int]
    ) -> None:
        self.grid, self.columns, self.used, self.nominal = grid, columns, used, nominal
        self.names = [column.name for column in columns]
        self.first = used[0]
        self.last = next((p for p in reversed(used) if not self._is_afterthought(p)), used[-1])

    def choose(self, options: ReadOptions) -> int:
        self._refuse_overflow()
        first, last = self.first, self.last
        sure, plain = self._called(names.ONLY_A_CLASS), self._called(names.CLASS)
        verdicts = self._called(names.VERDICT)
        claims = sure + plain + verdicts + self._called(names.OUTCOME)
        if last in (sure or claims) or (not sure and self._last_suggests_class(claims)):
            return last
        if self.grid.exact and last in self.grid.declared and self._is_able(last):
            # Weka takes the last attribute, so another needs a plain name even to raise a doubt.
            return self._ask_about(sure + plain, options) if sure or plain else last
        claims = list(dict.fromkeys(claims + [first] * self._suggests_class(first)))
        if len(sure) == 1 or (not sure and (plain or verdicts) == [first]):
            return claims[0]
        # In the middle, a `class` may be a seat's or a pupil's.
        is_kind = self._is_able(last) and names.KIND.occur_in(self.names[last])
        if len(claims) == 1 and plain and not is_kind:
            return claims[0]
        if claims:
            return self._ask_about(claims, options)
        if objection := self._objection(options):
            return self._ask(objection, [], options)
        doubt = None if self._is_kind(last) else self._odd_one_out() or self._outdone()
        return self._ask(*doubt, options) if doubt else last

    def _refuse_overflow(self) -> None:
        """A few values in a last column without a name are what a stray separator pushed there."""
        known = is_known(self.columns[self.last])
        if not self.grid.names[self.last] and 0 < 2 * known.sum() < len(known):
            raise InputError(
                f"{self.grid.source}:{self.grid.line_of(int(np.argmax(known)))}: the last column "
                "has a value here but in few other rows, so it may not be the class; "
                "correct the row, or choose the class column with --class"
            )

    def _is_afterthought(self, place: int) -> bool:
        if place in self.grid.declared or names.is_class_name(self.names[place]):
            return False
        is_large = len(self.grid) >= ENOUGH_ROWS and len(self.used) > 2
        return names.REMARKS.match(self.names[place]) or (
            is_large and is_constant(self.columns[place])
        )

    def _is_able(self, place: int) -> bool:
        is_declared = place in self.grid.declared and isinstance(self.columns[place], Nominal)
        return is_declared or place in self.nominal or could_be_classes(self.columns[place])

    def _is_kind(self, place: int) -> bool:
        return names.KIND.occur_in(self.names[place]) or place in self.nominal

    def _called(self, family: names.Names) -> list[int]:
        called = [p for p in self.used if family.match(self.names[p]) and self._is_able(p)]
        has_x = "x" in map(str.lower, self.names)  # Then y is a coordinate, unless it is last.
        return [p for p in called if p == self.last or not (has_x and self.names[p] in "yY")]

    def _last_suggests_class(self, claims: list[int]) -> bool:
        """Not if the first does too, nor if it adds to another name, as `Churn Reason` does."""
        words = set(names.words_of(self.names[self.last]))
        is_detail = any(words > set(names.words_of(self.names[p])) for p in claims)
        has_rival = is_detail or self._suggests_class(self.first)
        return self._suggests_class(self.last) and not has_rival

    def _suggests_class(self, place: int) -> bool:
        return names.suggests_class(self.names[place]) and self._is_able(place)

    def _objection(self, options: ReadOptions) -> str | None:
        """What speaks against the last column, when no other is named like an outcome."""
        column, name = self.columns[self.last], self.names[self.last]
        is_number, has_names = numbers_in(column) is not None, any(self.grid.names)
        if not self._is_able(self.last):
            return f"the last, {name}, holds {'measurements' if is_number else 'too many values'}"
        if 2 * is_known(column).sum() < len(self.grid):
            return f"the last, {name}, is empty in most rows"
        if self._is_kind(self.last):
            return None
        if any(map(names.ATTRIBUTE.match, [name, *names.words_of(name)[-1:]])):
            return f"the last, {name}, is named like an attribute"
        if is_number and self._is_count(as_nominal(column), has_names):
            return f"the last, {name}, may be a count"
        if not (has_names or options.ignore) and len(self.columns) - 1 not in self.used:
            return "there is no header, and the rows end in an ID"
        if self._may_rival(self.first):
            return self._claim_of_first(as_nominal(column), has_names)
        return None

    def _may_rival(self, place: int) -> bool:
        name = self.names[place]
        is_attribute = names.ATTRIBUTE.match(name) or name.lower() in ("sex", "gender")
        return place != self.last and not is_attribute and self._is_able(place)

    def _is_count(self, column: Nominal, has_names: bool) -> bool:
        """Numbers of unequal frequency: many, or several beside a column of just two values."""
        others = (self.columns[place] for place in self.used)
        has_pair = any(isinstance(c, Nominal) and len(c.values) == 2 for c in others)
        is_many = len(column.values) > (3 if has_names and has_pair else MAX_CODES)
        return is_many and max(frequencies(column)) > 2 * min(frequencies(column))

    def _claim_of_first(self, last: Nominal, has_names: bool) -> str | None:
        first = as_nominal(self.columns[self.first])
        between = [self.columns[place] for place in self.used if self.first < place < self.last]
        is_words = numbers_in(first) is None
        is_narrow = len(between) < 3
        if names.KIND.match(first.name) and len(first.values) + is_narrow <= len(last.values):
            return f"{first.name} is named like one"
        only_words = is_words and all(numbers_in(c) is not None for c in [last, *between])
        if only_words and len(last.values) > 2:
            return f"the first, {first.name}, is the only one that is not a number"
        if is_narrow or len(first.values) < 2:
            return None
        like_first, like_last = _count_alike(first, between), _count_alike(last, between)
        is_like_most = like_last >= SERIES and 2 * like_last > len(between)
        stems = [re.sub(r"\d+$", "#", column.name) for column in (first, *between[-2:], last)]
        is_numbered = stems[0] != stems[1] == stems[2] == stems[3]
        if is_numbered or (is_like_most and not (has_names and like_first)):
            return f"the last, {last.name}, is one of a series of like columns"
        is_pair = is_words and len(first.values) == 2 and not (like_first or has_names)
        if is_pair and (len(last.values) > 2 or like_last):
            return "there is no header, and the first column has just two values, of its own"
        return None

    def _outdone(self) -> tuple[str, list[int]] | None:
        """The other columns tell much about a class, and little about many an attribute.

        Gives what speaks against the last column, and the columns that it speaks for.
        """
        places = {self.first, self.last, *self.used[:: len(self.used) // _MOST_COMPARED + 1]}
        found = predictabilities({p: self.columns[p] for p in places}, could_be_classes)
        if self.last not in found:
            return None
        has_names, last, noise = any(self.grid.names), found[self.last].mean, 2 / len(self.grid)
        trimmed = {place: each.trimmed_mean for place, each in found.items()}
        for place in sorted(trimmed, key=lambda p: (p != self.first, -trimmed[p])):
            is_first, own = place == self.first, trimmed[place]
            second = max((each for p, each in trimmed.items() if p != place), default=0)
            stands_out = own > 1.25 * second or (is_first and not has_names)
            # A class is seldom in the middle, so there it needs a greater lead.
            leads = own > (1.5 if is_first else 2) * last + noise
            if stands_out and leads and self._may_rival(place):
                cause = f"the others tell much more about {self.names[place]} than about the last"
                return cause, [place]
        # Two attributes may well be copies of each other, so it takes three.
        if not has_names and sum(each.mean > 2.5 * last + noise for each in found.values()) > 2:
            return "there is no header, and the other columns tell little about the last", []
        return None

    def _odd_one_out(self) -> tuple[str, list[int]] | None:
        """The one column that does not have the values of the last, as a party among votes."""
        last = as_nominal(self.columns[self.last])
        odd = [place for place in self.used if not _count_alike(last, [self.columns[place]])]
        if len(self.used) - len(odd) > SERIES and len(odd) == 1 and self._may_rival(odd[0]):
            return f"all but {self.names[odd[0]]} have the same values", odd
        return None

    def _ask_about(self, claims: list[int], options: ReadOptions) -> int:
        return self._ask(f"{self.names[claims[0]]} is named like one", claims, options)

    def _ask(self, reason: str, claims: list[int], options: ReadOptions) -> int:
        able = {p: as_nominal(self.columns[p]) for p in self.used if self._is_able(p)}
        if able.keys() <= {self.last}:
            return self.last
        likely = [*claims, self.first, self.last, *sorted(able, key=lambda p: len(able[p].values))]
        choices = {}
        for place in [p for p in dict.fromkeys(likely) if p in able][:MOST_CHOICES]:
            name, values = self.names[place], able[place].values
            is_named = (options.names or self.grid.names)[place] and not name[0].isdecimal()
            shown = f"{counted(len(values), 'value')}: {listed((v[:20] for v in values), 4)}"
            choices[Choice("class", name if is_named else str(place + 1), shown)] = place
        cause = f"{self.grid.source}: cannot tell which column is the class: {reason}"
        return choices[settle(options.ask, cause, *choices)]


def _count_alike(column: Nominal, others: list[Column]) -> int:
    """How many of the others have the same values."""
    values = set(column.values)
    return sum(isinstance(other, Nominal) and set(other.values) == values for other in others)
