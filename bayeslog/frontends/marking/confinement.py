"""Keeps a process inside one folder, for the rest of its life.

Python reports each opening, listing, renaming and removal of a file to its audit hooks (PEP 578),
whichever predicate or library asked for it. So one hook guards them all, and those yet to come.
"""

import errno
import genericpath
import os
import site
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any, Final

import bayeslog
from bayeslog.files import bundled

_LOOKING: Final = "bayeslog.look"
# For each event, how many of its first arguments are paths, and whether it changes them.
_FILE_EVENTS: Final = {
    **dict.fromkeys((_LOOKING, "os.listdir", "os.scandir", "os.walk", "os.chdir"), (1, False)),
    **dict.fromkeys(("os.mkdir", "os.rmdir", "os.remove", "shutil.rmtree"), (1, True)),
    **dict.fromkeys(("os.chmod", "os.truncate", "os.utime"), (1, True)),
    "os.rename": (2, True),
}
# Any other event of these families is refused: links, other programs, and the network.
_REFUSED_FAMILIES: Final = ("os.", "subprocess.", "socket.", "_winapi.")
_HARMLESS_EVENTS: Final = ("os.putenv", "os.unsetenv")
_WRITING_FLAGS: Final = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
# Importing, and weighing the process, use files of their own choosing and run no Prolog.
_TRUSTED_CALLERS: Final = ("importlib._bootstrap", "psutil")
_KEPT_VARIABLES: Final = ("SYSTEMROOT", "OPENBLAS_NUM_THREADS", "TZ")
_HOME_VARIABLES: Final = ("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP")


class Confinement:
    """Allows anything inside `root`, and reading the files that bayeslog itself is made of."""

    def __init__(self, root: Path) -> None:
        self.root = root
        # Files that may be read, wherever they are, and never changed.
        self.read_only: set[Path] = set()
        self.opened: set[Path] = set()
        self._outer_frames: list[FrameType] = []

    def enter(self, folder: Path) -> None:
        """Make a folder the working and home one, and start guarding. There is no way back."""
        installed_folders()
        # A relative entry would let a file in the folder be imported.
        sys.path[:] = [str(Path(entry).absolute()) for entry in sys.path]
        os.chdir(folder)
        kept = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
        os.environ.clear()
        os.environ.update(kept | dict.fromkeys(_HOME_VARIABLES, str(folder)))
        tempfile.tempdir = str(folder)
        self._outer_frames = list(_frames())
        _audit_looking()
        sys.addaudithook(self._audit)

    def allows(self, path: Path, changes: bool) -> bool:
        """`path` is absolute, and free of links and `..`."""
        if changes:
            return path.is_relative_to(self.root) and not any(
                _folded(kept).is_relative_to(_folded(path)) for kept in self.read_only
            )
        return path in self.read_only or any(
            map(path.is_relative_to, (self.root, *installed_folders()))
        )

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            self._check(event, arguments[0], bool(arguments[2] & _WRITING_FLAGS))
        elif event in _FILE_EVENTS:
            count, changes = _FILE_EVENTS[event]
            for name in arguments[:count]:
                self._check(event, name, changes)
        elif event.startswith(_REFUSED_FAMILIES) and event not in _HARMLESS_EVENTS:
            self._refuse(PermissionError(errno.EACCES, "a marked program may not do this"))

    def _check(self, event: str, name: Any, changes: bool) -> None:
        if isinstance(name, int) or (event == "open" and name == os.devnull):
            return
        path = Path(os.path.realpath(os.fsdecode(name or os.curdir)))
        if self.allows(path, changes):
            if event == "open":
                self.opened.add(path)
        elif event == _LOOKING:
            self._refuse(FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), name))
        elif path.is_relative_to(self.root):
            self._refuse(PermissionError(errno.EACCES, "the handout's files are read-only", name))
        else:
            reason = "a marked program may use only the files in its own folder"
            self._refuse(PermissionError(errno.EACCES, reason, name))

    def _refuse(self, refusal: OSError) -> None:
        callers = (frame for frame in _frames() if frame not in self._outer_frames)
        modules = (frame.f_globals.get("__name__", "") for frame in callers)
        if not any(module.startswith(_TRUSTED_CALLERS) for module in modules):
            raise refusal


def _frames() -> Iterable[FrameType]:
    frame: FrameType | None = sys._getframe()
    while frame:
        yield frame
        frame = frame.f_back


def _audit_looking() -> None:
    """Python has no event for asking whether a file exists or how large it is, so add one."""

    def audited(function: Callable[..., Any]) -> Callable[..., Any]:
        def look(path: Any, *arguments: Any, **options: Any) -> Any:
            sys.audit(_LOOKING, path)
            return function(path, *arguments, **options)

        return look

    access = os.access
    os.stat = audited(os.stat)
    os.access = lambda path, *rest, **more: genericpath.exists(path) and access(path, *rest, **more)
    # On Windows these do not go through os.stat.
    for name in ("exists", "isfile", "isdir"):
        setattr(os.path, name, getattr(genericpath, name))


@cache
def installed_folders() -> list[Path]:
    libraries = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]
    folders = [*bayeslog.__path__, str(bundled("facts")), *libraries, site.getusersitepackages()]
    return [Path(folder).resolve() for folder in folders]


def _folded(path: Path) -> Path:
    """On macOS and Windows, names that differ only in case are one file."""
    return Path(str(path).casefold())
