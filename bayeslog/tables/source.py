"""A data file's contents, unpacked and as UTF-8."""

import gzip
import io
import zlib
from pathlib import Path

from bayeslog.files import InputError, encoding_of
from bayeslog.tables.limits import MAX_BYTES, check_bytes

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
    try:
        size = path.stat().st_size
        check_bytes(str(path), size, size)
        with path.open("rb") as file:
            data = file.read(size or MAX_BYTES + 1)  # A pipe has no size.
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    check_bytes(str(path), len(data), len(data))
    return _unpack(data, str(path)) if data.startswith(GZIP_MAGIC) else data


def _unpack(packed: bytes, name: str) -> bytes:
    source, unpacked = io.BytesIO(packed), io.BytesIO()
    try:
        with gzip.open(source) as file:
            while block := file.read(1 << 20):
                unpacked.write(block)
                check_bytes(name, unpacked.tell(), source.tell())
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{name}: the gzip file is damaged ({error})") from error
    return unpacked.getvalue()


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
