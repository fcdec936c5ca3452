"""Finds the file that a term such as `family`, `'data/x.pl'` or `'c:/prolog/x.pl'` names."""

import os
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.syntax.quoting import quote_atom
from bayeslog.prolog.terms.errors import domain_error, existence_error, instantiation_error
from bayeslog.prolog.terms.traverse import operands
from bayeslog.prolog.terms.types import PrologString, Term, Var

_MOST_FOLDERS = 30


class Found(NamedTuple):
    # None for a program that is built in.
    path: Path | None
    # Whether it was found somewhere other than where it was named, which the user should be told.
    is_stand_in: bool


def file_name(spec: Term) -> str:
    """The text of a file name, which may be written `folder/name` without quotes."""
    segments = []
    for part in operands(spec, "/"):
        if type(part) is Var:
            raise instantiation_error("quote a file name that starts with a capital letter")
        if type(part) is not str and type(part) is not PrologString:
            raise domain_error("source_sink", spec)
        segments.append(part.text if isinstance(part, PrologString) else part)
    return "/".join(segments)


def find_source(name: str, folders: Iterable[Path], engine: Engine) -> Found:
    """Look in each of the folders, then in the working folder, then among the bundled files."""
    hooks, places = engine.hooks, [*folders, engine.folder]
    expanded = os.path.expanduser(name)  # noqa: PTH111 (Path's raises)
    if path := _first_file(expanded, places):
        return Found(path, is_stand_in=False)
    written = PureWindowsPath(name)
    is_bare = written.name == name
    if written.drive.endswith(":") or is_bare:
        if path := _first_file(written.name, [*places, *hooks.bundled_folders]):
            return Found(path, is_stand_in=True)
        if written.name.removesuffix(".pl") in hooks.built_in_programs:
            return Found(None, is_stand_in=True)
    for place in places if name else ():
        if hooks.is_data_folder(path := Path(os.path.abspath(place / expanded))):  # noqa: PTH100
            return Found(path, is_stand_in=False)
    raise existence_error("source_sink", name, _advice_on_missing(name, engine))


def _advice_on_missing(name: str, engine: Engine) -> str:
    """The file of the most similar name: in its folder, in or just below this one, or bundled."""
    from difflib import get_close_matches

    hooks, here, wanted = engine.hooks, engine.folder, Path(name)
    if name and os.path.isdir(here / name):  # noqa: PTH112 (Path's raises)
        return f"that is a folder, so name a file in it, as in ['{wanted.as_posix()}/file.pl']."
    listed = _listing(here, Path())
    # Of two files with one name, the later stays.
    nearby = [
        *(Path(path.name) for folder in hooks.bundled_folders for path in folder.glob("*.pl")),
        *(path for folder in listed[:_MOST_FOLDERS] for path in _listing(here, folder)),
        *listed,
        *_listing(here, wanted.parent),
    ]
    suffixes = {".pl", *hooks.suffixes}
    by_stem = {_stem(path): path for path in nearby if suffixes & {*path.suffixes}}
    place = f"the working folder is {here.absolute()}"
    for stem in get_close_matches(_stem(wanted), by_stem, n=1, cutoff=0.65):
        return f"did you mean [{quote_atom(by_stem[stem].as_posix())}]? ({place})"
    return f"{place}; give the file's whole path in quotes, or go to its folder with cd/1"


def _listing(here: Path, folder: Path) -> list[Path]:
    try:
        return sorted(
            folder / each.name for each in (here / folder).iterdir() if each.name[0] != "."
        )
    except (OSError, ValueError):
        return []


def _stem(path: Path) -> str:
    return path.name.partition(".")[0].lower()


def _first_file(name: str, folders: Iterable[Path]) -> Path | None:
    for folder in folders:
        for path in (folder / f"{name}.pl", folder / f"{name}.prolog", folder / name):
            if os.path.exists(path) and not os.path.isdir(path):  # noqa: PTH110, PTH112 (likewise)
                return Path(os.path.abspath(path))  # noqa: PTH100 (links stay as they are)
    return None
