"""File formats by suffix. Imports nothing heavy, so that consulting a program can ask."""

from pathlib import PurePath
from typing import Literal, TypeAlias

Format: TypeAlias = Literal["facts", "delimited", "arff", "spreadsheet"]

SUFFIXES: dict[str, Format] = {
    **dict.fromkeys((".pl", ".pro", ".prolog"), "facts"),
    **dict.fromkeys((".csv", ".tsv", ".tab", ".data"), "delimited"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), "spreadsheet"),
    ".arff": "arff",
}


def format_of(path: str | PurePath) -> Format | None:
    """The format that a file's name promises, gzipped or not. A `.txt` file promises none."""
    return SUFFIXES.get(PurePath(str(path).lower().removesuffix(".gz")).suffix)


def is_table_file(path: str | PurePath) -> bool:
    """Whether the name is that of a table, rather than of Prolog text."""
    return format_of(path) not in (None, "facts")
