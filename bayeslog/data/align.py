"""Fitting test rows and new rows to the columns and values of the training table."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from bayeslog.data.columns import as_nominal, coded, length, respelled, without_points
from bayeslog.data.dataset import MISSING, Column, Dataset, Nominal, Numeric
from bayeslog.data.grid import Grid, NameIndex
from bayeslog.data.infer.ids import is_id
from bayeslog.data.infer.kinds import keeps_case, to_nominal, to_numeric
from bayeslog.data.infer.layout import HeaderHint
from bayeslog.data.infer.prose import are_sentences, is_prose
from bayeslog.data.numbers import is_number, parse_number, without_unit
from bayeslog.data.options import ReadOptions
from bayeslog.data.reading import Reading, distinct_names
from bayeslog.data.text import Text, is_one_text
from bayeslog.data.weights import weights_in, weights_note
from bayeslog.data.words import (
    MISSING_WORDS,
    counted,
    folded,
    listed,
    may_differ_by_case,
    shown,
    suggestion,
    trimmed,
)
from bayeslog.files import InputError


class _Vocabulary:
    """Finds the training value that a word means."""

    def __init__(self, column: Nominal) -> None:
        self.exact = set(column.values)
        self.loose: dict[str | float, str | None] = {}
        for value in column.values:
            for key in self._keys(value):
                self.loose[key] = None if key in self.loose else value
        self.folded = {key for key in self.loose if isinstance(key, str)}

    @staticmethod
    def _keys(word: str) -> list[str | float]:
        number = parse_number(word) if len(word) < 16 else None
        return [folded(word)] if number is None else [folded(word), number]

    def find(self, word: str) -> str | None:
        if word in self.exact:
            return word
        return next((value for key in self._keys(word) if (value := self.loose.get(key))), None)


def header_hint(training: Reading) -> HeaderHint:
    """Tells a header from a row by whether it holds the training table's names or its values."""
    names = NameIndex(training.names)
    columns = training.table.columns
    values = {
        folded(value) for c in columns if _has_categories(c) for value in as_nominal(c).values
    }
    has_numbers = any(isinstance(column, Numeric) for column in columns)
    has_texts = is_one_text(training.table)

    def is_header(cells: list[str]) -> bool | None:
        as_names = sum(names.find(cell) is not None for cell in set(cells))
        as_values = sum(folded(c) in values or (has_numbers and is_number(c)) for c in set(cells))
        if has_texts and len(cells) == 1 and not as_names and are_sentences(cells):
            return False
        return None if as_names == as_values else as_names > as_values

    return HeaderHint(is_header, has_texts)


def _has_categories(column: Column) -> bool:
    return isinstance(column, Nominal) and not isinstance(column, Text)


def align(grid: Grid, training: Reading, options: ReadOptions) -> Reading:
    """The rows of a grid as a table with the training table's columns and codes."""
    if not len(grid):
        raise InputError(f"{grid.source}: there are no rows in the file")
    wanted = training.table.columns
    places = _by_name(grid, training)
    if by_position := places is None:
        places = _by_position(grid, training)
    assert places is not None
    found = {like.name: grid.columns[places[like.name]] for like in wanted if like.name in places}
    if by_position:
        _refuse_swapped(grid, found, wanted)
    *attributes, target = (_fitted(grid, found.get(like.name), like, options) for like in wanted)

    notes = [counted(len(grid), "row"), *grid.notes]
    notes.append(f"columns matched by {'position' if by_position else 'name'}")
    if absent := [like.name for like in wanted if like.name not in found]:
        notes.append(f"no column for {listed(absent)}")
    label_names = {label.name for label in training.labels}
    weight = places.get(training.weight) if training.weight and grid.weight is None else grid.weight
    spare = sorted(set(range(len(grid.columns))) - {weight, *(places[name] for name in found)})
    ids = [p for p in spare if grid.columns[p].name in label_names or is_id(grid, p)]
    if unused := [grid.columns[p].name or f"col{p + 1}" for p in spare if p not in ids]:
        notes.append(f"ignored {listed(unused)}")
    labels = (*grid.labels, *(without_points(grid.columns[place]) for place in ids))
    weights = None
    if weight is not None:
        name = distinct_names(grid.names)[weight]
        weights = weights_in(grid, replace(grid.columns[weight], name=name), options)
        notes.append(weights_note(name, weights))
    table = Dataset(tuple(attributes), as_nominal(target), weights)
    return replace(training, table=table, labels=labels, notes=tuple(notes))


def _by_name(grid: Grid, training: Reading) -> dict[str, int] | None:
    """The place in the grid of each training column, unless only positions can tell."""
    if not any(grid.names):
        return None
    index, places, unknown = NameIndex(training.names), dict[str, int](), []
    names = distinct_names(grid.names)
    # A column without a name is known by its place, if the others keep theirs.
    is_in_order = all(index.find(name) == p for p, name in enumerate(names) if grid.names[p])
    for place, name in enumerate(names):
        match = index.find(name) if grid.names[place] or is_in_order else None
        if place == grid.target and match is None:
            places.setdefault(training.table.target.name, place)
        elif match is not None and training.names[match] not in places:
            places[training.names[match]] = place
        elif not is_id(grid, place):
            unknown.append(place)
    absent = [column.name for column in training.table.attributes if column.name not in places]
    if absent and (unknown or len(absent) == len(training.table.attributes)):
        if not training.named and len(absent) == len(training.table.attributes):
            return None
        others = [names[place] for place in unknown] or names
        raise InputError(
            f"{grid.source}: there is no column {absent[0]}, as in the training data; "
            + suggestion(absent[0], others)
        )
    target = training.table.target
    # Under another name, the class is known by its values.
    if target.name not in places and unknown and _holds_only(grid.columns[unknown[-1]], target):
        places[target.name] = unknown[-1]
    return places


def _by_position(grid: Grid, training: Reading) -> dict[str, int]:
    target = training.table.target.name
    attributes = [column.name for column in training.table.attributes]
    used = {*attributes, target}
    orders = [
        list(training.names),
        [name for name in training.names if name != target],
        [name for name in training.names if name in used],
        attributes,
    ]
    width = len(grid.columns)
    fitting = [order for order in orders if len(order) == width]
    if is_id(grid, 0) and training.names[0] in used:
        fitting += [["", *order] for order in orders if len(order) == width - 1]
    if not fitting:
        raise InputError(
            f"{grid.source}:{grid.line_of(0)}: this row has {counted(width, 'value')}, but the "
            f"training data has {counted(len(attributes), 'attribute')} ({listed(attributes)}) "
            "and a class; add a header to say which is which"
        )
    wanted = {column.name: column for column in training.table.columns}

    def fit(order: list[str]) -> int:
        pairs = zip(order, grid.columns, strict=True)
        return sum(_is_familiar(column, wanted[name]) for name, column in pairs if name in wanted)

    best = max(fitting, key=fit) if len(fitting) > 1 else fitting[0]
    return {name: place for place, name in enumerate(best)}


def _is_familiar(column: Column, like: Column) -> bool:
    """Whether a column holds any of the values of a training column."""
    if isinstance(like, Numeric):
        return isinstance(column, Numeric) or all(map(is_number, column.values[:20]))
    if isinstance(like, Text):
        return is_prose(column)
    return any(map(_Vocabulary(like).find, as_nominal(column).values[:1000]))


def _refuse_swapped(grid: Grid, found: dict[str, Column], wanted: Sequence[Column]) -> None:
    nominal = [like for like in wanted if isinstance(like, Nominal) and like.name in found]
    strange = [like for like in nominal if not _is_familiar(found[like.name], like)][:50]
    swaps: list[tuple[Column, Column]]
    swaps = [(a, b) for a in strange for b in strange if _is_familiar(found[a.name], b)]
    *attributes, target = wanted
    # Any number looks familiar as a measurement, so it is the class's own column that tells.
    if target.name in found and _holds_strange_numbers(found[target.name], target):
        measured = (like for like in attributes if isinstance(like, Numeric) and like.name in found)
        swaps += [(like, target) for like in measured if _holds_only(found[like.name], target)]
    if swaps:
        like, other = swaps[0]
        raise InputError(
            f"{grid.source}: the column in the place of {like.name} holds the values of "
            f"{other.name}; put the columns in the training order, or add a header"
        )


def _holds_strange_numbers(column: Column, like: Column) -> bool:
    values = as_nominal(column).values
    # New rows often fill the place of their class with a number that is no class.
    is_filler = len(values) == 1 and (length(column) > 1 or parse_number(values[0]) in (0, -1))
    are_numbers = bool(values) and all(map(is_number, values))
    return are_numbers and not is_filler and not _is_familiar(column, like)


def _holds_only(column: Column, like: Column) -> bool:
    """Whether a column has values, and all are among those of a training column."""
    values = as_nominal(column).values
    return bool(values) and all(map(_Vocabulary(as_nominal(like)).find, values))


def _fitted(grid: Grid, column: Column | None, like: Column, options: ReadOptions) -> Column:
    if column is None:
        return _absent(like, len(grid))
    column = replace(column, name=like.name)
    if isinstance(like, Text):
        return Text.of(as_nominal(column))
    if isinstance(column, Nominal) and "NA" in column.values and not grid.exact:
        # Readers keep NA in new rows, as only the training data shows whether it is a code.
        is_code = isinstance(like, Nominal) and "NA" in like.values
        if not is_code and options.missing is None:
            column = respelled(column, [None if word == "NA" else word for word in column.values])
    if isinstance(like, Numeric):
        return to_numeric(grid, column, options)
    column, vocabulary = as_nominal(column), _Vocabulary(like)
    words = []
    for word in column.values:
        value = word if options.case == "keep" else vocabulary.find(word)
        if value and options.case is None and may_differ_by_case(word, value, vocabulary.folded):
            value = word if keeps_case(grid, column, word, value, options) else value
        words.append(value)
    pairs = list(zip(column.values, words, strict=True))
    unseen = respelled(column, [word if value is None else None for word, value in pairs])
    usual = {folded(word): word for word in to_nominal(grid, unseen, options).values}
    merged = len(usual) < len(unseen.values) and not grid.exact
    spellings = [v if v is not None else usual[folded(w)] if merged else w for w, v in pairs]
    return respelled(column, spellings, like.values)


def _absent(like: Column, rows: int) -> Column:
    if isinstance(like, Numeric):
        return Numeric(like.name, np.full(rows, math.nan))
    return replace(like, codes=np.full(rows, MISSING, like.codes.dtype))


def one_row(table: Dataset, assignments: Mapping[str, str] | Sequence[str]) -> Dataset:
    """A row like those of `table`, from values by attribute name or in the attributes' order."""
    columns = table.columns
    names = [column.name for column in columns]
    if isinstance(assignments, Mapping):
        index, given = NameIndex(names), dict[int, str]()
        for name, word in assignments.items():
            if (place := index.find(name)) is None:
                raise InputError(f"there is no attribute {name}; {suggestion(name, names[:-1])}")
            if given.setdefault(place, word) != word:
                raise InputError(f"{names[place]} is given two values")
    elif len(assignments) == len(table.attributes):
        given = dict(enumerate(assignments))
    else:
        raise InputError(
            f"{counted(len(assignments), 'value')} given for "
            f"{counted(len(table.attributes), 'attribute')} ({listed(names[:-1])}); "
            "write ? for one that is missing"
        )
    *attributes, target = (_one_cell(like, given.get(p)) for p, like in enumerate(columns))
    return Dataset(tuple(attributes), as_nominal(target))


def _one_cell(like: Column, text: str | None) -> Column:
    if isinstance(like, Text):
        return Text.of(coded(like.name, [None if text in (None, "", "?") else text]))
    if isinstance(like, Nominal) and text in like.values:
        return coded(like.name, [text], like.values)
    word = trimmed(text or "")
    if word in MISSING_WORDS:
        return _absent(like, 1)
    if isinstance(like, Nominal):
        return coded(like.name, [_Vocabulary(like).find(word) or word], like.values)
    [bare] = without_unit([word])
    readings = {parse_number(bare, "."), parse_number(bare, "," if "," in bare else ".")} - {None}
    if len(readings) != 1:
        raise InputError(f"{like.name} takes a number such as 1234.5, not {shown(word)}")
    return Numeric(like.name, np.array(list(readings), np.float64))
