"""Finds each student's submission in a folder, named plainly or as a course system names it."""

import os
import re
from collections import Counter
from collections.abc import Collection, Sequence
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import Final, NamedTuple

from bayeslog.frontends.marking.unpacking import is_clutter, is_program, is_zip

# Ann Lee_123456_assignsubmission_file_hw1.pl, or a folder without the file's name
_MOODLE: Final = re.compile(r"(?P<student>.+)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
# Homework 1_alee_attempt_2026-01-31-23-59-59_hw1.pl, and a .txt receipt
# The title and the user name may both hold a _, so only the two together tell who it is.
_BLACKBOARD: Final = re.compile(
    r"(?P<id>.+?_(?P<student>[^_]+))_attempt_(?P<attempt>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
# 12345-67890 - Ann Lee - Jan 31, 2026 1159 PM - hw1.pl, or a folder likewise
_BRIGHTSPACE: Final = re.compile(
    r"(?P<id>\d+)-\d+ ?- (?P<student>.+?) ?- (?P<attempt>.*?\d{4}.*?)(?: - (?P<file>.+))?"
)
# leeann_LATE_12345_67890_hw1-2.pl, where -2 counts uploads of that name
_CANVAS: Final = re.compile(
    r"(?P<student>[^_]+?)(?:_(?i:late))?_(?P<id>\d{3,})_(?:\d{3,}|text|link)"
    r"(?:_(?P<file>.+?)(?:-\d{1,2})?(?P<suffix>\.\w+)?|\.html)"
)
_EXPORTED_NAMES: Final = (_MOODLE, _BLACKBOARD, _BRIGHTSPACE, _CANVAS)
_MOST_FILES_OF_A_LONE_STUDENT: Final = 3
_BRIGHTSPACE_TIMES: Final = ("%b %d, %Y %I%M %p", "%d %B %Y %I%M %p", "%d %B %Y %H%M")


class Submission(NamedTuple):
    student: str
    # Each file, folder or zip, with the name that the student gave it.
    parts: list[tuple[Path, str]]
    # The places of the files that are to be loaded first, whatever their suffixes.
    named: Sequence[PurePosixPath] = ()

    @classmethod
    def of_files(cls, paths: Sequence[Path]) -> "Submission":
        """What the instructor names. The files keep their places relative to each other."""
        places = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100 (links stay)
        top = len(os.path.commonprefix([place.parent.parts for place in places]))  # noqa: RUF071
        parts = [(place.resolve(), "/".join(place.parts[top:])) for place in places]
        named = [PurePosixPath(name) for path, name in parts if path.is_file() and not is_zip(name)]
        return cls("", parts, named)


class _Upload(NamedTuple):
    path: Path
    student: str
    # What tells apart two students of one name.
    id: str
    attempt: str
    # Empty if it is nothing that the student sent.
    name: str
    is_canvas: bool = False


def find_submissions(folder: Path, ours: Collection[Path]) -> tuple[list[Submission], list[Path]]:
    """The submissions, and what is nobody's. `ours` are the instructor's own files and folders.

    Of several attempts, the latest counts.
    """
    paths = [
        path
        for path in sorted(folder.iterdir())
        if not is_clutter(path.name) and (path.is_symlink() or path.resolve() not in ours)
    ]
    uploads = list(filter(None, (_exported(path) or _plain(path) for path in paths)))
    # Names such as cs_101_5550123_hw.pl only look like Canvas's, if they all seem one student's.
    ids = [each.id for each in uploads if each.is_canvas]
    if len(set(ids)) == 1 and len(ids) > _MOST_FILES_OF_A_LONE_STUDENT:
        renamed = (_plain(each.path) if each.is_canvas else each for each in uploads)
        uploads = list(filter(None, renamed))
    by_student: dict[tuple[str, str], list[_Upload]] = {}
    for upload in uploads:
        printable = "".join(each if each.isprintable() else "?" for each in upload.student)
        by_student.setdefault((printable, upload.id), []).append(upload)
    namesakes = Counter(student.casefold() for student, _ in by_student)
    submissions = []
    for (student, number), own in by_student.items():
        latest = max(upload.attempt for upload in own)
        parts = [(each.path, each.name) for each in own if each.attempt == latest and each.name]
        name = f"{student} ({repr(number)[1:-1]})" if namesakes[student.casefold()] > 1 else student
        submissions.append(Submission(name, parts))
    strays = sorted({*paths} - {upload.path for upload in uploads})
    return sorted(submissions, key=lambda each: each.student.casefold()), strays


def class_folder(unzipped: Path) -> Path:
    """A zip of a folder holds that folder, but an export may hold just one student's."""
    entries = list(unzipped.iterdir())
    is_wrapped = len(entries) == 1 and entries[0].is_dir() and not _exported(entries[0])
    return entries[0] if is_wrapped else unzipped


def _exported(path: Path) -> _Upload | None:
    for pattern in _EXPORTED_NAMES:
        if match := pattern.fullmatch(path.name):
            found = match.groupdict("")
            student, attempt = found["student"].strip(), _sortable(found.get("attempt", ""))
            name = found["file"] + found.get("suffix", "")
            name = name or (path.name if path.is_dir() or is_zip(path.name) else "")
            return _Upload(path, student, found["id"], attempt, name, pattern is _CANVAS)
    return None


def _plain(path: Path) -> _Upload | None:
    if path.is_dir():
        return _Upload(path, path.name, path.name, "", path.name)
    if is_program(path.name) or is_zip(path.name):
        return _Upload(path, Path(path.name.removesuffix(".txt")).stem, path.name, "", path.name)
    return None


def _sortable(time: str) -> str:
    time = re.sub(r" (\d{3})\b", r" 0\1", time)  # strptime would read 105 as 10:05.
    for form in _BRIGHTSPACE_TIMES if " " in time else ():
        try:
            return datetime.strptime(time, form).isoformat()
        except ValueError:
            continue
    return time
