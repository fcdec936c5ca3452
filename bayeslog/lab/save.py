"""Saving a data set in the format that a file's name asks for, so that nothing is lost."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from bayeslog.data.columns import cells, frequencies, respelled
from bayeslog.data.dataset import Column, Dataset, Nominal, Numeric
from bayeslog.data.formats.seal import is_earlier_output, sealing
from bayeslog.data.formats.write import write_arff, write_csv
from bayeslog.data.options import Progress, ReadOptions
from bayeslog.data.reading import Reading, distinct_names
from bayeslog.data.schema import Pattern
from bayeslog.data.text import Text
from bayeslog.data.words import counted, listed
from bayeslog.files import InputError, check_replaceable, replacing
from bayeslog.lab.facts.writer import write_facts
from bayeslog.lab.load import DataFile, load_dataset
from bayeslog.lab.symbols import value_term, written
from bayeslog.prolog.terms.types import PrologString

SUFFIXES = (".pl", ".csv", ".arff")


def output_paths(dataset: DataFile, path: Path) -> list[Path]:
    """The files that `save_dataset` writes. Only facts can hold test rows in the same file."""
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path}: the name must end in one of {listed(SUFFIXES)}")
    if dataset.test is None or path.suffix.lower() == ".pl":
        return [path]
    return [path, path.with_stem(f"{path.stem}-test")]


def save_dataset(
    dataset: DataFile, path: Path, progress: Progress | None = None, how_to_force: str | None = None
) -> list[str]:
    """Write the data. Returns lines that say what was done.

    Given `how_to_force`, only earlier output from the same source is replaced.
    """

    def check(target: Path, draft: TextIO) -> None:
        draft.flush()
        if how_to_force:
            is_own = partial(is_earlier_output, draft=Path(draft.name), origin=dataset.name)
            check_replaceable(target, is_own, how_to_force)

    _, *test_paths = output_paths(dataset, path)
    suffix = path.suffix.lower()
    lines = [f"Wrote {counted(len(dataset.table), 'row')} to {path}."]
    with replacing(path) as file:
        if suffix == ".pl":
            with sealing(file, dataset.name):
                write_facts(file, dataset.reading, dataset.test_reading, progress)
            check(path, file)
            return lines
        dataset = _as_text(dataset, path)
        _write_table(file, suffix, dataset.name, dataset.reading, progress)
        check(path, file)
        if flags := _flags_to_read_back(file.name, dataset.reading, path):
            lines.append(f"To read it as the same table, add {flags}")
        for test_path in test_paths:
            assert dataset.test_reading is not None
            with replacing(test_path) as test_file:
                _write_table(test_file, suffix, dataset.name, dataset.test_reading)
                check(test_path, test_file)
            rows = counted(len(dataset.test_reading.table), "test row")
            lines.append(f"Wrote {rows} to {test_path}.")
    if suffix == ".csv" and (unused := _unused_values(dataset.table)):
        lines.append(f"CSV cannot declare values that no row has: {listed(unused)}.")
    return lines


def _as_text(file: DataFile, path: Path) -> DataFile:
    """The data with every value as plain text, if that keeps all the values apart."""
    readings = [reading for reading in (file.reading, file.test_reading) if reading]
    for reading in readings:
        _refuse_repeats(reading.table, path)
    # Weka wants one header for both files, and the test rows' has the values of both.
    wanted = (
        {c.name: c for c in readings[-1].table.columns} if path.suffix.lower() == ".arff" else {}
    )

    def plain(column: Any) -> Any:
        if not isinstance(column, Nominal) or isinstance(column, Text):
            return column
        other = wanted.get(column.name)
        first: dict[str, str] = {}
        for value in (*column.values, *(other.values if isinstance(other, Nominal) else ())):
            if (earlier := first.setdefault(_text(value), value)) != value:
                both = " and ".join(written(value_term(each)) for each in (earlier, value))
                raise InputError(
                    f"{path}: {both} in {column.name} would become one value; "
                    "write a .pl file instead"
                )
        column = respelled(column, list(map(_text, column.values)), list(first))
        return Nominal(column.name, column.values, column.codes)

    training, *tests = (
        replace(
            r,
            table=Dataset(
                tuple(map(plain, r.table.attributes)), plain(r.table.target), r.table.weights
            ),
        )
        for r in readings
    )
    return replace(file, reading=training, test_reading=tests[0] if tests else None)


def _text(value: str) -> str:
    term = value_term(value)
    return term if type(term) is str else term.text if type(term) is PrologString else str(value)


def _refuse_repeats(table: Dataset, path: Path) -> None:
    for index in range(len(table)) if table.irregular else ():
        names = [name for name, value in table.row(index) if not isinstance(value, Pattern)]
        if len(set(names)) < len(names):
            raise InputError(
                f"{path}: row {index + 1} gives {max(names, key=names.count)} more than one value, "
                "which a table cannot hold; write a .pl file instead"
            )


def _labels(reading: Reading) -> list[Column]:
    """The columns that name the rows, under names that no other column has."""
    taken = [column.name for column in reading.table.columns]
    wanted = [label.name or "id" for label in reading.labels]
    names = distinct_names(taken + wanted)[len(taken) :]
    return [replace(label, name=name) for label, name in zip(reading.labels, names, strict=True)]


def _write_table(
    file: TextIO, suffix: str, origin: str, reading: Reading, progress: Progress | None = None
) -> None:
    if suffix == ".csv":
        write_csv(
            file, [*_labels(reading), *reading.table.columns, *reading.weight_column], progress
        )
    else:
        with sealing(file, origin):
            columns, weights = reading.table.columns, reading.weight_column
            write_arff(file, Path(origin).stem, _labels(reading), columns, weights, progress)


def _flags_to_read_back(draft: str, reading: Reading, path: Path) -> str:
    """The fewest options under which the draft reads back as the table: usually none."""

    def reads_back(settings: dict[str, tuple[Any, str]]) -> bool:
        options = ReadOptions(**{name: value for name, (value, _) in settings.items()})
        try:
            return _same_rows(load_dataset(draft, options).table, reading.table)
        except InputError:
            return False

    if reads_back({}):
        return ""
    settings = _every_setting(reading)
    if not reads_back(settings):
        raise InputError(
            f"{path}: this format cannot hold the table exactly (blanks or line ends at the edge "
            "of a name or value, or a row like a header or a total); write a .pl file instead"
        )
    for name in list(settings):
        fewer = {other: setting for other, setting in settings.items() if other != name}
        if fewer and reads_back(fewer):
            settings = fewer
    return " ".join(flag for _, flag in settings.values())


def _every_setting(reading: Reading) -> dict[str, tuple[Any, str]]:
    """Options that leave nothing to be guessed, each with its spelling on the command line."""
    first = len(reading.labels) + 1
    places = {str(place): column for place, column in enumerate(reading.table.columns, first)}
    lists = {
        "ignore": tuple(map(str, range(1, first))),
        "numeric": tuple(p for p, column in places.items() if isinstance(column, Numeric)),
        "nominal": tuple(p for p, column in places.items() if type(column) is Nominal),
        "text": tuple(p for p, column in places.items() if isinstance(column, Text)),
    }
    last, weight = list(places)[-1], str(first + len(places))
    return {
        "separator": (",", "--separator comma"),
        "header": (True, "--header"),
        "transpose": (False, "--no-transpose"),
        "decimal": (".", "--decimal point"),
        "case": ("keep", "--case keep"),
        "class_column": (last, f"--class {last}"),
        **({"weight": (weight, f"--weight {weight}")} if reading.weight_column else {}),
        **{name: (given, f"--{name} {','.join(given)}") for name, given in lists.items() if given},
    }


def _same_rows(one: Dataset, other: Dataset) -> bool:
    pairs = zip(one.columns, other.columns, strict=True)
    is_alike = len(one.columns) == len(other.columns) and np.array_equal(one.weights, other.weights)  # type: ignore[arg-type]
    return is_alike and all(_same_cells(a, b) for a, b in pairs)


def _same_cells(one: Column, other: Column) -> bool:
    if one.name != other.name or isinstance(one, Text) != isinstance(other, Text):
        return False
    if isinstance(one, Text):  # Blanks around a text are no part of its words.
        ours, theirs = ([text and text.strip() for text in cells(each)] for each in (one, other))
        return ours == theirs
    if isinstance(one, Nominal) and isinstance(other, Nominal):
        return np.array_equal(respelled(one, one.values, other.values).codes, other.codes)
    if isinstance(one, Numeric) and isinstance(other, Numeric):
        return np.array_equal(one.numbers, other.numbers, equal_nan=True)
    return False


def _unused_values(table: Dataset) -> list[str]:
    return [
        f"{column.name}={value}"
        for column in table.columns
        if isinstance(column, Nominal)
        for value, count in zip(column.values, frequencies(column), strict=True)
        if not count
    ]
