"""Loading a data set from a file of any format, or by a bundled name."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache
from pathlib import Path, PurePath
from typing import overload

from bayeslog.data.align import align, header_hint
from bayeslog.data.columns import cells
from bayeslog.data.dataset import Dataset
from bayeslog.data.formats.source import Contents, contents
from bayeslog.data.formats.suffixes import format_of
from bayeslog.data.formats.texts import read_files, read_folder, read_lines
from bayeslog.data.grid import Grid
from bayeslog.data.infer.layout import HeaderHint
from bayeslog.data.options import ReadOptions
from bayeslog.data.reading import Reading
from bayeslog.data.roles import assign_roles
from bayeslog.data.text import is_one_text
from bayeslog.data.words import counted, listed
from bayeslog.files import InputError, bundled

BUNDLED = bundled("facts")
_FACT = re.compile(rb"^[ \t]*(?:example|test) ?\(.*\[|^%table:|^:- ?dynamic", re.MULTILINE)


class RowLabels(Sequence[str]):
    """What to call each row: its ID, or else its number from 1. Each is made when asked for."""

    def __init__(self, reading: Reading) -> None:
        self._ids = reading.labels[0] if reading.labels else None
        self._rows = range(len(reading.table))

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return [self[row] for row in self._rows[index]]
        row = self._rows[index]
        label = cells(self._ids, slice(row, row + 1))[0] if self._ids else None
        return str(row + 1) if label is None else label


@dataclass(frozen=True, eq=False)
class DataFile:
    """A file's table, and the test/3 rows that came with it."""

    name: str
    reading: Reading
    test_reading: Reading | None = None
    is_folder: bool = False

    @property
    def table(self) -> Dataset:
        return self.reading.table

    @property
    def notes(self) -> tuple[str, ...]:
        """Short phrases that say what was read and guessed."""
        tests = [counted(len(self.test), "test/3 row")] if self.test else []
        return (*self.reading.notes, *tests)

    @property
    def row_labels(self) -> Sequence[str]:
        return RowLabels(self.reading)

    @property
    def test(self) -> Dataset | None:
        return self.test_reading.table if self.test_reading else None

    @property
    def test_labels(self) -> Sequence[str]:
        return RowLabels(self.test_reading) if self.test_reading else ()

    def expanded(self) -> "DataFile":
        return replace(self, reading=self.reading.expanded())


def load_dataset(source: str, options: ReadOptions | None = None) -> DataFile:
    """The data in a file, or in the bundled file of that name. Raises InputError."""
    options = options or ReadOptions()
    examples, tests = _grids(source, _reader(source, options), options, None)
    if examples is None:
        raise InputError(f"{source}: there are test/3 facts, but no example/3 facts to learn from")
    reading = _as_written(examples, assign_roles(examples, options))
    # The test/3 facts of a file spell their values as exactly as its examples do.
    exact = replace(options, case=options.case or "keep")
    test_reading = _as_written(tests, align(tests, reading, exact)) if tests else None
    return DataFile(PurePath(source).name, reading, test_reading, locate(source).is_dir())


def load_like(source: str, dataset: DataFile, options: ReadOptions | None = None) -> DataFile:
    """Test rows or new rows, with the columns of `dataset` and the same codes for the same values.

    Values that `dataset` lacks follow its own, and the class column may be absent. Of a file of
    facts, the test/3 rows are taken if there are any.
    """
    options = options or ReadOptions()
    read = _reader(source, options)
    if grid := _plain_texts(source, read, dataset, options):
        reading = align(grid, dataset.reading, options)
        notes = (counted(len(grid), "row"), *grid.notes)
        return DataFile(PurePath(source).name, replace(reading, notes=notes))
    hint = header_hint(dataset.reading)
    # These were given for the first file, and this one may differ.
    guessing = replace(options, separator=None, sheet=None, transpose=None, ask=None)
    try:
        examples, tests = _grids(source, read, options if guessing == options else guessing, hint)
    except InputError:
        if guessing == options:
            raise
        examples, tests = _grids(source, read, options, hint)
    grid = tests or examples
    assert grid is not None
    return DataFile(PurePath(source).name, _as_written(grid, align(grid, dataset.reading, options)))


def _reader(source: str, options: ReadOptions) -> Callable[[], Contents]:
    """Gives a file's contents, which it reads only once: a pipe has nothing the second time."""
    return cache(lambda: contents(locate(source), options.encoding))


def _plain_texts(
    source: str, read: Callable[[], Contents], dataset: DataFile, options: ReadOptions
) -> Grid | None:
    """Where one text is all that was learnt, new rows need not be a table."""
    if not is_one_text(dataset.table):
        return None
    name, path = dataset.table.attributes[0].name, locate(source)
    if path.is_dir():
        return read_folder(source, options, (name, dataset.table.target.name), is_new=True)
    if path.suffix.lower() not in ("", ".txt", ".eml", ".md"):
        return None
    if dataset.is_folder:
        return read_files(source, [path], options, name)
    return read_lines(source, read(), dataset.reading.names, name)


def locate(source: str) -> Path:
    """The file or folder that `source` names."""
    path = Path(source)
    candidates = [path, Path(f"{source}.pl")]
    if path.name == source:
        candidates += BUNDLED / source, BUNDLED / f"{source.lower()}.pl"
    for candidate in candidates:
        if os.path.exists(candidate) and not os.path.isdir(candidate):  # noqa: PTH110, PTH112
            return candidate
    if os.path.isdir(source):  # noqa: PTH112 (Path's raise on a name that is too long)
        return path
    with suppress(OSError, ValueError):  # Its folder may be missing too.
        nearby = [file.name for file in path.parent.iterdir() if format_of(file)]
        for name in get_close_matches(path.name, nearby, n=1, cutoff=0.8):
            raise InputError(f"{source}: there is no such file; did you mean {path.parent / name}?")
    names = listed(sorted(file.stem for file in BUNDLED.glob("*.pl")))
    raise InputError(f"{source}: there is no such file; the bundled data sets are {names}")


def _as_written(grid: Grid, reading: Reading) -> Reading:
    return replace(reading, table=grid.as_written(reading.table)) if grid.as_written else reading


def _grids(
    source: str, read: Callable[[], Contents], options: ReadOptions, hint: HeaderHint | None
) -> tuple[Grid | None, Grid | None]:
    if (path := locate(source)).is_dir():
        return read_folder(source, options), None
    file, promised = read(), format_of(path)
    is_facts = promised == "facts" if promised else _FACT.search(file.data, 0, 1 << 16)
    if is_facts and file.is_text:
        from bayeslog.lab.facts.reader import read_facts

        grids = read_facts(file.data.decode(), source, options)
    else:
        from bayeslog.data.formats.read import read_grid

        grids = read_grid(file, source, options, hint), None
    for grid in grids:
        if grid is not None:
            grid.notes += file.notes
    return grids
