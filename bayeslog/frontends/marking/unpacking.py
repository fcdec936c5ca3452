"""Reads the files of a submission, whether they are loose, in folders or in zips."""

import io
import os
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO, Final, TypeAlias

from bayeslog.files import InputError

Files: TypeAlias = dict[PurePosixPath, bytes]

MOST_BYTES = 50 << 20
MOST_FILES = 2000

_PROGRAM_SUFFIXES: Final = (".pl", ".pro", ".prolog", ".swi")
_DEEPEST_ZIP: Final = 3
_ZIP_FAILURES: Final = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)


def is_program(name: str) -> bool:
    """Notepad adds .txt to the name that it is given."""
    return name.lower().removesuffix(".txt").endswith(_PROGRAM_SUFFIXES)


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def is_clutter(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


def files_of(parts: Iterable[tuple[Path, str]]) -> Files:
    """The contents of some named files, folders and zips."""
    reader = Unpacker(MOST_BYTES, MOST_FILES)
    files: Files = {}
    for path, name in parts:
        for place, data in reader.read(path, PurePosixPath(name)):
            while files.get(place, data) != data:
                place = place.with_name(f"other_{place.name}")
            files[place] = data
    return files


def seen_from_programs(files: Files) -> Files:
    """With places relative to the folder that holds the programs, so perhaps as ../data/x.csv."""
    programs = [place for place in files if is_program(place.name)]
    top = os.path.commonprefix([place.parent.parts for place in programs])  # noqa: RUF071
    return {
        PurePosixPath(os.path.relpath(place, PurePosixPath(*top)).replace(os.sep, "/")): data
        for place, data in files.items()
    }


class Unpacker:
    """Refuses with an InputError once it has read more than its limits, whatever a zip claims."""

    def __init__(self, most_bytes: int, most_files: int) -> None:
        self._bytes_left, self._files_left = most_bytes, most_files
        self._too_much = f"it has more than {most_files:,} files or {most_bytes >> 20:,} MB"

    def read(self, path: Path, place: PurePosixPath) -> Iterator[tuple[PurePosixPath, bytes]]:
        """A link is passed over, as it could lead to anyone's file."""
        if path.is_symlink():
            return
        if path.is_dir():
            for child in sorted(path.iterdir()):
                if not is_clutter(child.name):
                    yield from self.read(child, place / child.name)
        elif path.is_file():
            with path.open("rb") as file:
                yield from self._expanded(place, self._take(file), _DEEPEST_ZIP)

    def members(self, archive: IO[bytes], name: str) -> Iterator[tuple[PurePosixPath, bytes]]:
        """A member's drive, root and `..` are dropped, so that none leads out of the folder."""
        try:
            with zipfile.ZipFile(archive) as opened:
                for member in opened.infolist():
                    written = PureWindowsPath(member.filename)
                    steps = [step for step in written.parts if step not in (written.anchor, "..")]
                    if not steps or member.filename[-1] in "/\\" or any(map(is_clutter, steps)):
                        continue
                    if member.flag_bits & 1:
                        raise InputError(f"{name} needs a password")
                    with opened.open(member) as file:
                        safe = (step.replace(":", "_") for step in steps)
                        yield PurePosixPath(*safe), self._take(file)
        except _ZIP_FAILURES as failure:
            raise InputError(f"{name} cannot be unzipped: {failure}") from failure

    def _expanded(
        self, place: PurePosixPath, data: bytes, depth: int
    ) -> Iterator[tuple[PurePosixPath, bytes]]:
        if is_zip(place.name) and depth:
            for inner, content in self.members(io.BytesIO(data), place.name):
                yield from self._expanded(place.parent / inner, content, depth - 1)
        else:
            yield place, data

    def _take(self, file: IO[bytes]) -> bytes:
        blocks = []
        self._files_left -= 1
        while self._bytes_left >= 0 and (block := file.read(1 << 16)):
            blocks.append(block)
            self._bytes_left -= len(block)
        if min(self._bytes_left, self._files_left) < 0:
            raise InputError(self._too_much)
        return b"".join(blocks)


def write_files(folder: Path, files: Iterable[tuple[PurePosixPath, bytes]]) -> None:
    for place, data in files:
        (folder / place).parent.mkdir(parents=True, exist_ok=True)
        (folder / place).write_bytes(data)
