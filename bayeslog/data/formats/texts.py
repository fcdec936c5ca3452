"""Texts that are no table: a folder for each class, single files, or a text on each line."""

import re
from collections.abc import Sequence
from pathlib import Path

from bayeslog.data.columns import coded
from bayeslog.data.formats.source import Contents, contents
from bayeslog.data.grid import Grid, NameIndex
from bayeslog.data.limits import check_bytes
from bayeslog.data.options import ReadOptions
from bayeslog.data.text import Text
from bayeslog.data.words import counted, listed
from bayeslog.files import InputError

# What file managers leave behind, besides names that start with a dot.
_CLUTTER = ("__MACOSX", "Thumbs.db", "desktop.ini")


def read_folder(
    source: str,
    options: ReadOptions,
    names: tuple[str, str] = ("text", "class"),
    is_new: bool = False,
) -> Grid:
    """A row for each file, whose class is its sub-folder. New rows need no class."""
    folder = Path(source)
    files = sorted(_files_in(folder))
    classed = [file for file in files if file.parent != folder]
    labels = [file.relative_to(folder).parts[0] for file in classed]
    if is_new and files and not classed:
        return read_files(source, files, options, names[0])
    if len(set(labels)) < 2 - is_new:
        raise InputError(
            f"{source}: this is a folder, so it needs a sub-folder of text files for each class; "
            f"it has {'only ' + labels[0] if labels else 'none'}"
        )
    _refuse_split(source, classed)
    grid = read_files(source, classed, options, names[0])
    grid.columns.append(coded(names[1], labels))
    grid.target, grid.declared = 1, frozenset([0, 1])
    if loose := [file.name for file in files if file.parent == folder]:
        grid.notes.append(f"skipped {counted(len(loose), 'file')} of no class ({listed(loose, 3)})")
    return grid


def read_files(source: str, files: Sequence[Path], options: ReadOptions, name: str) -> Grid:
    """A row for each file, named by its path."""
    texts, size, guessed = [], 0, 0
    for done, file in enumerate(files, 1):
        found = contents(file, options.encoding)
        if not found.is_text:
            raise InputError(f"{file}: this is not a text file; save it as plain text (UTF-8)")
        check_bytes(source, size := size + len(found.data), size)
        texts.append(found.data.decode().strip() or None)
        guessed += bool(found.notes)
        if options.progress:
            options.progress(done / len(files))
    paths = (
        file.relative_to(source).as_posix() if file != Path(source) else file.name for file in files
    )
    notes = ["one for each file"]
    if guessed:
        notes.append(
            f"{counted(guessed, 'file')} not in UTF-8 (if letters look wrong, use --encoding)"
        )
    columns, labels = [Text.of(coded(name, texts))], (coded("file", paths),)
    return Grid(source, [*columns], lambda _: 1, notes, exact=True, labels=labels)


def read_lines(source: str, found: Contents, header: Sequence[str], name: str) -> Grid | None:
    """A row for each line that is not blank, unless the file is a table like one with `header`."""
    if not found.is_text:
        return None
    lines = [line for line in found.data.decode().split("\n") if line.strip()]
    if not lines or all("\t" in line.strip() for line in lines[:20]) or lines[0][0] in "@%{[":
        return None
    index, top = NameIndex(header), re.split("[,;|\t]", lines[0])
    if name in top or f'"{name}"' in top or all(index.find(cell) is not None for cell in top):
        return None
    notes = ["one for each line", *found.notes]
    return Grid(source, [Text.of(coded(name, lines))], lambda row: row + 1, notes, exact=True)


def _files_in(folder: Path) -> list[Path]:
    try:
        entries = [e for e in folder.iterdir() if e.name[0] != "." and e.name not in _CLUTTER]
    except OSError as error:
        raise InputError(f"cannot read {folder}: {error.strerror}") from error
    inner = (e for e in entries if e.is_dir() and not folder.resolve().is_relative_to(e.resolve()))
    return [e for e in entries if e.is_file()] + [f for each in inner for f in _files_in(each)]


def _refuse_split(source: str, files: Sequence[Path]) -> None:
    """A data set that comes as train/ and test/ has its classes one level down."""
    paths = {file.relative_to(source).parts[:-1] for file in files}
    if training := sorted(p[0] for p in paths if len(p) > 1 and "train" in p[0].lower()):
        raise InputError(
            f"{source}: the sub-folders are not classes, but hold folders of their own; "
            f"give {Path(source, training[0])}"
        )
