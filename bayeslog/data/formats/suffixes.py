"""File formats by suffix. Imports nothing heavy, so that consulting a program can ask."""

import re
from contextlib import suppress
from pathlib import Path, PurePath
from typing import Literal, TypeAlias

Format: TypeAlias = Literal["facts", "delimited", "arff", "spreadsheet", "json", "parquet"]

SUFFIXES: dict[str, Format] = {
    **dict.fromkeys((".pl", ".pro", ".prolog"), "facts"),
    **dict.fromkeys((".csv", ".tsv", ".tab", ".data"), "delimited"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), "spreadsheet"),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "json"),
    ".arff": "arff",
    ".parquet": "parquet",
}
_PROLOG = re.compile(
    r":-|\)\s*\.(?:\s|%)|\.\s*\Z|\A\s*(?:%|/\*|\Z)|^\w+(?:\(.*\)|\.)$", re.MULTILINE
)


def format_of(path: str | PurePath) -> Format | None:
    """The format that a file's name promises, gzipped or not. A `.txt` file promises none."""
    return SUFFIXES.get(PurePath(str(path).lower().removesuffix(".gz")).suffix)


def is_table_text(path: str | PurePath, text: str) -> bool:
    """Whether a file whose name promises no format holds a table: it has nothing like a clause."""
    return format_of(path) is None and "\n" in text.strip() and not _PROLOG.search(text)


def is_table_file(path: str | PurePath) -> bool:
    """Whether the name is that of a table, rather than of Prolog text, which is never gzipped."""
    promised = format_of(path)
    return promised != "facts" if promised else str(path).lower().endswith(".gz")


def is_folder_of_texts(path: Path) -> bool:
    """Whether several sub-folders hold files, at any depth, and none is a program or a table."""
    classes = set()
    with suppress(OSError, ValueError):
        for file in path.glob("[!.]*/**/[!.]*"):
            if format_of(file):
                return False
            if file.is_file():
                classes.add(file.relative_to(path).parts[0])
    return len(classes) > 1
