"""Knowing a table file for earlier output that may be replaced.

Facts and ARFF start with a comment that holds a checksum of the rest, and of the name of what it
was made from. So a file that was edited, or made from other data, is not taken for it.
"""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TextIO

_SEAL = "% Written by bayeslog, which may write it again if it is unchanged ({:08x}).\n"


@contextmanager
def sealing(file: TextIO, origin: str) -> Iterator[None]:
    """Put a seal above what is written to a new file."""
    file.write(_SEAL.format(0))
    yield
    file.flush()
    seal = _seal_for(Path(file.name), origin)
    file.seek(0)
    file.write(seal)


def is_earlier_output(path: Path, draft: Path, origin: str) -> bool:
    """CSV has no comments, so a file also counts if the draft starts with all that it holds."""
    with path.open("rb") as old, draft.open("rb") as new:
        if old.readline(200) == _seal_for(path, origin).encode():
            return True
        return all(new.read(len(block)) == block for block in _blocks(path))


def _seal_for(path: Path, origin: str) -> str:
    checksum = zlib.crc32(origin.encode(errors="replace"))
    for block in _blocks(path, len(_SEAL.format(0))):
        checksum = zlib.crc32(block, checksum)
    return _SEAL.format(checksum)


def _blocks(path: Path, offset: int = 0) -> Iterator[bytes]:
    with path.open("rb") as file:
        file.seek(offset)
        yield from iter(partial(file.read, 1 << 20), b"")
