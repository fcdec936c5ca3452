"""Finding bundled files, reading users' text, and writing files so that a failure loses nothing."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


class InputError(Exception):
    """Something that the user gave cannot be used. The message names the place and the cause."""


def bundled(name: str) -> Path:
    """A folder that ships with bayeslog: inside the package, or beside it in a clone."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name


def encoding_of(data: bytes, name: str) -> str:
    """The encoding in which the file `name`, which holds `data`, was saved."""
    import chardet

    found = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data) + 1)
    if found["encoding"] is None:
        raise InputError(f"{name}: this is not a text file; save it as plain text (UTF-8)")
    return found["encoding"]


def read_text(path: Path) -> str:
    """The text of a file, with every kind of line end as a newline."""
    data = path.read_bytes()
    try:
        return data.decode(encoding_of(data, str(path))).replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeError as error:
        raise InputError(f"{path}: the text is damaged ({error}); save it as UTF-8") from error


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """Write a UTF-8 file, which takes the place of `path` only once it is whole."""
    if path.exists() and not path.is_file():
        raise InputError(f"cannot write {path}: it is a folder or a device, not a file")
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("x", encoding="utf-8", newline="") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
    finally:
        draft.unlink(missing_ok=True)
