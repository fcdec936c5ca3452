"""A data file's contents, unpacked and as UTF-8."""

import gzip
import io
import zlib
from collections.abc import Callable
from pathlib import Path

from bayeslog.data.limits import MAX_BYTES, MAX_LINE_BYTES, check_bytes, long_line
from bayeslog.files import InputError, encoding_of

GZIP_MAGIC = b"\x1f\x8b"
WORKBOOK_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def contents(path: Path) -> bytes:
    """A workbook's bytes, or else text as UTF-8 with every kind of line end as a newline."""
    data = _read_bytes(path)
    return data if is_workbook(data) else _as_utf8(data, str(path))


def is_workbook(data: bytes) -> bool:
    """Whether the bytes are a spreadsheet program's own."""
    return data.startswith(WORKBOOK_MAGIC)


def _read_bytes(path: Path) -> bytes:
    name = str(path)
    try:
        size = path.stat().st_size
        check_bytes(name, size, size)
        with path.open("rb") as file:
            data = _gathered(file, name, lambda: MAX_BYTES)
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


def _as_utf8(data: bytes, name: str) -> bytes:
    encoding = encoding_of(data, name)
    try:
        if encoding != "ascii":
            data = data.decode(encoding).encode()
    except UnicodeError as error:
        raise InputError(f"{name}: the text is damaged ({error}); save it as UTF-8") from error
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data.removesuffix(b"\x1a")  # DOS ends a file with Ctrl-Z.
