"""A data file's contents, unpacked and as UTF-8."""

import gzip
import io
import zlib
from codecs import BOM_UTF8
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from bayeslog.data.limits import MAX_BYTES, MAX_LINE_BYTES, check_bytes, long_line
from bayeslog.files import LEGACY, InputError, encoding_of

GZIP_MAGIC = b"\x1f\x8b"
WORKBOOK_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Contents(NamedTuple):
    """Text is UTF-8 with every kind of line end as a newline. `notes` say what was guessed."""

    data: bytes
    is_text: bool
    notes: tuple[str, ...] = ()


def contents(path: Path, encoding: str | None = None) -> Contents:
    """What a file holds."""
    data, name = _read_bytes(path), str(path)
    if data.startswith(WORKBOOK_MAGIC) or is_parquet(data):
        return Contents(data, is_text=False)
    used = encoding or encoding_of(data, name)
    notes = [f"encoding {used} (if letters look wrong, use --encoding)"]
    is_guess = encoding is None and used in LEGACY
    return Contents(_as_utf8(data, name, used), True, tuple(notes * is_guess))


def is_parquet(data: bytes) -> bool:
    return data.startswith(b"PAR1") and b"\0" in data


def _read_bytes(path: Path) -> bytes:
    name = str(path)
    try:
        size = path.stat().st_size
        check_bytes(name, size, size)
        with path.open("rb") as file:
            # A pipe or a device has no size, and may never end.
            data = file.read() if size else _gathered(file, name, lambda: MAX_BYTES)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    if not data.startswith(GZIP_MAGIC):
        return data
    try:
        with gzip.open(packed := io.BytesIO(data)) as unpacked:
            return _gathered(unpacked, name, packed.tell)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{name}: the gzip file is damaged ({error})") from error


def _gathered(file: io.BufferedIOBase, name: str, packed_size: Callable[[], int]) -> bytes:
    """All that a stream holds, read in blocks so that an endless one is stopped early."""
    whole = io.BytesIO()
    while block := file.read(MAX_LINE_BYTES + 1):
        if len(block) > MAX_LINE_BYTES and b"\n" not in block and b"\r" not in block:
            raise long_line(name, whole.getvalue().count(b"\n") + 1)
        whole.write(block)
        check_bytes(name, whole.tell(), packed_size())
    return whole.getvalue()


def _as_utf8(data: bytes, name: str, encoding: str) -> bytes:
    try:
        if encoding == "utf-8":
            if not data.isascii():  # Decoding would copy a large file just to check it.
                data.decode()
            data = data.removeprefix(BOM_UTF8)
        else:
            data = data.decode(encoding).removeprefix("\ufeff").encode()
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(
            f"{name}:{line}: the text is damaged, or is not {encoding}; "
            "save it as UTF-8, or name its encoding with --encoding"
        ) from error
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data.removesuffix(b"\x1a")  # DOS ends a file with Ctrl-Z.
