"""Which of the library's files declares each name.

Scanning them would slow every start, so the result is kept beside Python's bytecode, and like that
is made again when a file has changed.
"""

import marshal
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from bayeslog.files import cache_file

HEADER = r"(?m)^:- module\((\w+),"
_BUILTIN_NAME = r"""builtin\(\s*f?"'?(.+?)'?(?:\(|(?://)? is )"""
_MODE_NAME = r"%! '?(.+?)'?(?:\(|(?://)? is )"


class LibraryIndex(NamedTuple):
    """A file is given by its place among the paths."""

    # By the name of a predicate, the files that declare it.
    homes: dict[str, list[int]]
    # The name that a file's `:- module` line gives it.
    library_names: dict[int, str]


def index_of(paths: Sequence[str]) -> LibraryIndex:
    stamps = [_stamp(path) for path in (__file__, *paths)]
    kept = cache_file(f"{Path(paths[0]).stem}.index")
    with suppress(OSError, EOFError, ValueError, TypeError):
        earlier_stamps, *fields = marshal.loads(kept.read_bytes())
        if earlier_stamps == stamps:
            return LibraryIndex(*fields)
    index, draft = _scanned(paths), kept.with_suffix(f".{os.getpid()}")
    with suppress(OSError):  # The installation may be read-only.
        draft.write_bytes(marshal.dumps((stamps, *index)))
        draft.replace(kept)
    return index


def _stamp(path: str) -> tuple[str, int, int]:
    status = os.stat(path)  # noqa: PTH116 (making a Path takes longer than this)
    return path, status.st_mtime_ns, status.st_size


def _scanned(paths: Sequence[str]) -> LibraryIndex:
    index = LibraryIndex({}, {})
    for place, path in enumerate(paths):
        text = Path(path).read_text(encoding="utf-8")
        if path.endswith(".py"):
            names = {name.replace("\\\\", "\\") for name in re.findall(_BUILTIN_NAME, text)}
        else:
            names = set(re.findall(_MODE_NAME, text))
            if header := re.search(HEADER, text):
                index.library_names[place] = header[1]
        for name in names:
            index.homes.setdefault(name, []).append(place)
    return index
