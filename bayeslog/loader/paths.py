"""Finds the file that a term such as `family`, `'data/x.pl'` or `'c:/prolog/x.pl'` names."""

import os
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

import bayeslog.facts
from bayeslog.terms.errors import domain_error, existence_error, instantiation_error
from bayeslog.terms.traverse import operands
from bayeslog.terms.types import String, Term, Var

BUNDLED = Path(bayeslog.facts.__file__).parent

# The lab's own program, whose predicates are built in.
LAB_PROGRAM = BUNDLED / "bayes.pl"


class Found(NamedTuple):
    path: Path
    # Whether it was found somewhere other than where it was named, which the user should be told.
    is_stand_in: bool


def file_name(spec: Term) -> str:
    """The text of a file name, which may be written `folder/name` without quotes."""
    segments = []
    for part in operands(spec, "/"):
        if type(part) is Var:
            raise instantiation_error("quote a file name that starts with a capital letter")
        if type(part) is not str and type(part) is not String:
            raise domain_error("source_sink", spec)
        segments.append(part.text if isinstance(part, String) else part)
    return "/".join(segments)


def find_source(name: str, folders: Iterable[Path]) -> Found:
    """Look in each of the folders, then in the working folder, then among the bundled facts."""
    places = [*folders, Path()]
    if path := _first_file(os.path.expanduser(name), places):  # noqa: PTH111 (Path's raises)
        return Found(path, is_stand_in=False)
    written = PureWindowsPath(name)
    is_bare = written.name == name
    if written.drive.endswith(":") or is_bare:
        if path := _first_file(written.name, [*places, BUNDLED]):
            return Found(path, is_stand_in=True)
        if written.name in (LAB_PROGRAM.name, LAB_PROGRAM.stem):
            return Found(LAB_PROGRAM, is_stand_in=True)
    raise existence_error("source_sink", name, f"the working folder is {Path.cwd()}")


def _first_file(name: str, folders: Iterable[Path]) -> Path | None:
    for folder in folders:
        for path in (folder / f"{name}.pl", folder / name):
            if os.path.exists(path) and not os.path.isdir(path):  # noqa: PTH110, PTH112 (likewise)
                return Path(os.path.abspath(path))  # noqa: PTH100 (links stay as they are)
    return None
