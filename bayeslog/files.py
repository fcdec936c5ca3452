"""Finding bundled files, reading users' text, and writing files so that a failure loses nothing."""

import os
import shutil
import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.util import cache_from_source
from pathlib import Path
from typing import TextIO

UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
# Other single-byte encodings are left out, because a lone £ or é would fit them as well as cp1252.
LEGACY = ("cp1252", "cp932", "cp949", "gb18030", "big5hkscs")

# The files that are being written, for a process that is told to end to remove.
_drafts: set[Path] = set()


class InputError(Exception):
    """Something that the user gave cannot be used. The message names the place and the cause."""


def bundled(name: str) -> Path:
    """A folder that ships with bayeslog: inside the package, or beside it in a clone."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name


def cache_file(name: str) -> Path:
    """Where to keep something that is slow to work out: with the bytecode beside the package.

    Inside the package it would outlast `pip uninstall`, and the folders left around it would then
    hide an editable install.
    """
    path = Path(cache_from_source(f"{Path(__file__).parent}.py")).with_suffix(f".{name}")
    with suppress(OSError):  # The installation may be read-only.
        path.parent.mkdir(parents=True, exist_ok=True)
    return path


def encoding_of(data: bytes, name: str) -> str:
    """The encoding in which the file `name`, which holds `data`, was saved."""
    import chardet

    encoding = chardet.detect(
        data, include_encodings=UNICODE + LEGACY, max_bytes=len(data) + 1, compat_names=False
    )["encoding"]
    if encoding is None:
        cause = "this is not a text file, or it has control characters such as colour codes"
        raise InputError(f"{name}: {cause}; save it as plain text, without them")
    return "utf-8" if encoding == "ascii" else encoding  # Any letter may be added later.


def read_text(path: Path, encoding: str | None = None) -> str:
    """The text of a file, with every kind of line end as a newline. A stray byte is U+FFFD."""
    data = path.read_bytes()
    text = data.decode(encoding or encoding_of(data, str(path)), "replace")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def check_replaceable(
    path: Path, is_own: Callable[[Path], bool], advice: str = "add --force"
) -> None:
    """Refuse a file that holds anything but what `is_own` knows for the writer's earlier output."""
    _check_writable(path)
    if path.exists() and path.stat().st_size and not is_own(path):
        raise InputError(
            f"{path}: this file exists, and what it holds would be lost; "
            f"choose another name, or {advice} to replace it"
        )


@contextmanager
def replacing(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """Write a text file, which takes the place of `path` only once it is whole."""
    _check_writable(path)
    target = path.resolve()
    try:
        with _draft_of(target) as draft:
            with draft.open("x", encoding=encoding, newline="") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
    except UnicodeEncodeError as error:
        letter = error.object[error.start]
        raise InputError(f"cannot write {path}: {encoding} has no {letter!r}") from error


def _check_writable(path: Path) -> None:
    """Renaming a draft would get round a file's protection, so that is checked here."""
    if not os.path.exists(path):  # noqa: PTH110 (Path's raises on a name that is too long)
        return
    if not path.is_file():
        raise InputError(f"cannot write {path}: it is a folder or a device, not a file")
    if not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise InputError(f"cannot write {path}: it is read-only")


@contextmanager
def _draft_of(target: Path) -> Iterator[Path]:
    """A hidden name beside `target`. No file is left there, even if the process is told to end."""
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
    with ExitStack() as stack:
        for number in signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM):
            if signal.getsignal(number) is signal.SIG_DFL:
                with suppress(ValueError):  # Only the main thread may handle signals.
                    signal.signal(number, _end_without_drafts)
                    stack.callback(signal.signal, number, signal.SIG_DFL)
        _drafts.add(draft)
        stack.callback(_drafts.discard, draft)
        stack.callback(draft.unlink, missing_ok=True)
        yield draft


def _end_without_drafts(number: int, frame: object) -> None:
    for draft in list(_drafts):
        draft.unlink(missing_ok=True)
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
