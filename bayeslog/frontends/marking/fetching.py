"""Brings a rehearsal the files that its handout looks for, and remembers which."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path, PurePosixPath

from bayeslog.frontends.marking.assignment import WORKING_FOLDER
from bayeslog.frontends.marking.confinement import Confinement
from bayeslog.frontends.marking.unpacking import Files


class Fetcher(Confinement):
    """Lets a handout read any file. One that it looks for in the scratch folder is copied there."""

    def __init__(self, root: Path, homes: Sequence[Path], hidden: Collection[Path]) -> None:
        super().__init__(root)
        # By their places in the working folder.
        self.fetched: Files = {}
        self.withheld: list[PurePosixPath] = []
        self.absent: list[PurePosixPath] = []
        self.made: set[PurePosixPath] = set()
        self._homes, self._hidden = homes, hidden
        self._originals: dict[Path, Path] = {}
        self._seen: set[Path] = set()

    def outside(self) -> list[Path]:
        """The files that the handout has read where they are."""
        return [path for path in list(self.opened) if not Confinement.allows(self, path, False)]

    def original_of(self, path: Path) -> str:
        """Where the instructor keeps a file that the handout has loaded."""
        return str(self._originals.get(path.resolve(), path))

    def allows(self, path: Path, changes: bool) -> bool:
        if not path.is_relative_to(self.root):
            return not changes and not self._is_hidden(path)
        place = PurePosixPath(Path(os.path.relpath(path, self.root / WORKING_FOLDER)).as_posix())
        if path not in self._seen:
            self._seen.add(path)
            if not path.exists():
                self._fetch(place, path)
        if changes and place not in self.fetched:
            self.made.add(place)
        return True

    def _fetch(self, place: PurePosixPath, copy: Path) -> None:
        for original in (Path(os.path.realpath(home / place)) for home in self._homes):
            if original in self._hidden:
                self.withheld.append(place)
                return
            if original.is_file():
                self.fetched[place] = original.read_bytes()
                self._originals[copy] = original
                self.opened.discard(original)
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(self.fetched[place])
                return
        self.absent.append(place)

    def _is_hidden(self, path: Path) -> bool:
        return any(map(path.is_relative_to, self._hidden))
