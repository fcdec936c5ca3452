"""Giving each column of a grid its role: the class, an attribute, or the rows' names.

The options come first, then what the file declares, and then the guesses in `infer`.
"""

from dataclasses import replace
from itertools import combinations

import numpy as np

from bayeslog.data.columns import as_nominal, is_known, without_points
from bayeslog.data.dataset import Column, Dataset, Nominal, Numeric
from bayeslog.data.doubt import as_argument
from bayeslog.data.grid import Grid, find_columns
from bayeslog.data.infer.class_column import ClassChooser, could_be_classes
from bayeslog.data.infer.ids import ENOUGH_ROWS, is_id, is_text
from bayeslog.data.infer.kinds import guess_kind, to_nominal, to_numeric
from bayeslog.data.infer.prose import is_debris, is_prose, lone_prose
from bayeslog.data.options import ReadOptions
from bayeslog.data.reading import Reading, distinct_names, remarks
from bayeslog.data.text import Text
from bayeslog.data.weights import settle_frequencies, weights_in, weights_note
from bayeslog.data.words import counted, listed
from bayeslog.files import InputError


def assign_roles(grid: Grid, options: ReadOptions) -> Reading:
    """The table in a grid."""
    if not len(grid):
        raise InputError(f"{grid.source}: there are no rows in the file")
    if len(grid.columns) < 2 and not grid.exact:
        raise InputError(
            f"{grid.source}: found only one column, but a table needs an attribute and a class; "
            "name what separates them with --separator"
        )
    names = _unique_names(grid, options)
    columns = [replace(column, name=name) for column, name in zip(grid.columns, names, strict=True)]
    ignored = find_columns(grid.source, names, options.ignore, "--ignore")
    nominal = find_columns(grid.source, names, options.nominal, "--nominal")
    numeric = find_columns(grid.source, names, options.numeric, "--numeric")
    text = find_columns(grid.source, names, options.text, "--text")
    given = {"--nominal": nominal, "--numeric": numeric, "--text": text}
    for one, other in combinations(given, 2):
        if both := given[one] & given[other]:
            raise InputError(f"{grid.source}: {names[min(both)]} cannot be {one} and {other}")

    target = _given_place(grid, names, options.class_column, "--class", grid.target)
    weight = _given_place(grid, names, options.weight, "--weight", grid.weight)
    if weight is not None and weight == target:
        raise InputError(f"{grid.source}: {names[weight]} cannot be the class and the weight")
    used = [place for place in range(len(names)) if place not in ignored and place != weight]
    stated = nominal | numeric | text
    guessed = [p for p in used if p != target and p not in stated | grid.declared]
    ids = [place for place in guessed if is_id(grid, place)]
    if prose := set() if text else lone_prose(grid, used, guessed, ids, target):
        text, stated, ids = prose, stated | prose, [place for place in ids if place not in prose]
    if text:
        ignored |= {place for place in guessed if is_debris(grid.columns[place])}
        ids = [place for place in ids if place not in ignored]
    if len({*used, target} - {*ids, None}) < 2:
        word = next((place for place in ids if is_text(columns[place])), None)
        if word is not None and len(grid) >= ENOUGH_ROWS:
            name = as_argument(names[word])
            raise InputError(
                f"{grid.source}: column {names[word]} is different in nearly every row, like a "
                "name or free text, which leaves nothing to learn from; to use it anyway, add "
                f"--nominal {name}, or --text {name} to learn its words"
            )
        ids = []
    ignored |= grid.set_aside - stated - {*ids, weight}
    used = [place for place in used if place not in ids and place not in ignored]
    if weight is None and (settled := settle_frequencies(grid, columns, used, guessed, options)):
        return assign_roles(grid, settled)
    if target is None:
        if not (able := [place for place in used if place not in text] or used):
            raise InputError(f"{grid.source}: --ignore leaves no column to be the class")
        target = ClassChooser(grid, columns, able, nominal).choose(options)
    is_named = options.names or grid.columns[target].name
    if not is_named and "class" not in names:
        names[target] = "class"
        columns[target] = replace(columns[target], name="class")

    def typed(place: int) -> Column:
        column = columns[place]
        if (place in text or isinstance(column, Text)) and place not in {*nominal, target}:
            return Text.of(as_nominal(column))
        if place in numeric and place != target:
            return to_numeric(grid, column, options)
        if place in nominal or place in grid.texts:
            return to_nominal(grid, column, options)
        if place in grid.declared:
            return column if isinstance(column, Numeric) else to_nominal(grid, column, options)
        guess = guess_kind(grid, column, options)
        return guess if place == target else without_points(guess)

    attributes = tuple(typed(place) for place in used if place != target)
    classes = _as_classes(grid, columns[target], typed(target), options)
    weights = None if weight is None else weights_in(grid, columns[weight], options)
    table = Dataset(attributes, classes, weights, class_order=grid.class_order)
    notes = [counted(len(table), "row"), *grid.notes]
    if target != grid.target or not grid.exact:
        notes.append(f"class column {classes.name if is_named else target + 1}")
    if weight is not None and weights is not None:
        notes.append(weights_note(names[weight], weights))
    unread = [names[place] for place in ids if is_prose(columns[place])]
    if dropped := [names[place] for place in ids if names[place] not in unread]:
        notes.append(f"dropped ID column {listed(dropped)}")
    if unread:
        flag = f"--text {as_argument(','.join(unread))}"
        notes.append(f"dropped ID column {listed(unread)} ({flag} learns its words)")
    if ignored - {target}:
        notes.append(f"ignored {listed(names[place] for place in sorted(ignored - {target}))}")
    own = (replace(without_points(columns[p]), name=_label_name(grid, names, p)) for p in ids)
    labels = (*grid.labels, *own)
    named = any(grid.names) and not options.names
    reading = Reading(
        table, labels, (*notes, *remarks(grid, table)), tuple(names), named, grid.keys
    )
    return reading if weight is None else replace(reading, weight=names[weight])


def _given_place(
    grid: Grid, names: list[str], given: str | None, option: str, marked: int | None
) -> int | None:
    """The place of the column that an option names, or else that the format has `marked`."""
    if given is None:
        return marked
    places = find_columns(grid.source, names, [given], option)
    if len(places) > 1:
        raise InputError(f"{grid.source}: {option} takes one column, not {len(places)}")
    return places.pop()


def _as_classes(grid: Grid, column: Column, typed: Column, options: ReadOptions) -> Nominal:
    """The class column as categories. `typed` is what it would be as an attribute."""
    if not is_known(column).any():
        raise InputError(
            f"{grid.source}: the class column {column.name} is empty; choose another with --class"
        )
    if isinstance(typed, Nominal):
        return typed
    if could_be_classes(typed):
        return to_nominal(grid, column, options)
    words = as_nominal(column)
    raise grid.error(
        words,
        words.values[words.codes[np.argmax(is_known(words))]],
        f"is one of {len(words.values):,} measurements, which cannot be classes; choose the class "
        f"column with --class, or use --nominal {as_argument(column.name)}",
    )


def _label_name(grid: Grid, names: list[str], place: int) -> str:
    nameless = not grid.columns[place].name and names[place] == f"col{place + 1}"
    return "id" if nameless and place == 0 and "id" not in names else names[place]


def _unique_names(grid: Grid, options: ReadOptions) -> list[str]:
    given = options.names or grid.names
    if len(given) != len(grid.columns):
        raise InputError(
            f"{grid.source}: --names gives {counted(len(given), 'name')}, "
            f"but there are {len(grid.columns)} columns"
        )
    return distinct_names(list(given))
