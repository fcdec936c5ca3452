"""What every program is given, and how a submission's files are laid out beside that."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path, PurePosixPath
from typing import Final, NamedTuple

from bayeslog.files import InputError
from bayeslog.frontends.marking.exports import Submission
from bayeslog.frontends.marking.handouts import Handout, HandoutQuestion
from bayeslog.frontends.marking.unpacking import Files, files_of, is_program, seen_from_programs
from bayeslog.prolog.database.declarations import Indicator

# The working folder lies this deep in the scratch one, so that ../data is in there too.
WORKING_FOLDER: Final = PurePosixPath("scratch/copy/of/program")

_DIRECTIVE: Final = re.compile(rb"^[ \t]*:-.*", re.MULTILINE)


class Rules(NamedTuple):
    timeout: float
    # The built-in predicates that a program may use in place of its own. None allows all.
    given: Collection[str] | None
    digits: int | None = None


class Assignment(NamedTuple):
    """A handout, with what a rehearsal has found out about it."""

    handout: Handout
    rules: Rules
    questions: Sequence[HandoutQuestion] = ()
    # The files that every program gets a copy of, by their place in its working folder.
    files: Sequence[tuple[PurePosixPath, bytes]] = ()
    # What no program may change or make: places in its folder, and absolute paths that it may read.
    read_only: Sequence[Path] = ()
    # The names by which the handout loads the program itself.
    program_names: Sequence[PurePosixPath] = ()
    # A file that the handout loads, whose rules answer most of its questions.
    answering_file: str | None = None
    # The predicates that the handout gets from the library, even if the program defines them.
    tools: frozenset[Indicator] = frozenset()
    # All of the library's predicates that the handout calls.
    library_calls: frozenset[Indicator] = frozenset()
    # The Python modules that the handout needs, such as those that read a table.
    imports: Sequence[str] = ()

    def solved_by(self, defined: Collection[Indicator]) -> "Assignment":
        """What the instructor's solution defines are the exercises, and all else is a tool."""
        return self._replace(tools=(self.tools | self.library_calls).difference(defined))

    def arranged(self, submission: Submission) -> tuple[Files, list[PurePosixPath]]:
        """A submission's files by their places, and those to load, in order."""
        files = files_of(submission.parts)
        if programs := [place for place in submission.named if place in files]:
            programs += [each for each in files if each not in programs and is_program(each.name)]
        else:
            files = seen_from_programs(files)
            programs = _loading_order(files)
        if not programs:
            raise InputError("it has no Prolog file")
        programs = self._moved_aside(files, programs)
        names = self.program_names
        if len(programs) == 1 and names and programs[0] not in names:
            files[names[0]] = files.pop(programs[0])
            programs = [names[0]]
        elif names and all(name in files for name in names) and not submission.named:
            programs = list(names)
        return dict.fromkeys(names, b"") | files, programs

    def _moved_aside(self, files: Files, programs: list[PurePosixPath]) -> list[PurePosixPath]:
        """Clear the handout's places. Students add rules to a file of facts, so theirs is kept."""
        ours = {path.as_posix().casefold(): None for path in self.read_only} | {
            str(place).casefold(): data.split() for place, data in self.files
        }
        moved: dict[PurePosixPath, PurePosixPath | None] = {}
        for place in list(files):
            if place.parts.count("..") > len(WORKING_FOLDER.parts):
                del files[place]
            elif (key := str(place).casefold()) in ours:
                data, moved[place] = files.pop(place), None
                if place in programs and data.split() != ours[key]:
                    moved[place] = new = place.with_name(f"my_{place.name}")
                    files[new] = data
        return [each for place in programs if (each := moved.get(place, place))]


def _loading_order(files: Files) -> list[PurePosixPath]:
    """A file that another seems to load comes last, and is passed over if that was so."""
    programs = [place for place in files if is_program(place.name)]
    if not programs and len(files) == 1:
        return [place for place in files if place.suffix.lower() in ("", ".txt")]
    directives = b" ".join(line for place in programs for line in _DIRECTIVE.findall(files[place]))
    words = set(re.findall(r"[\w-]+", directives.decode(errors="replace")))
    return sorted(programs, key=lambda place: place.stem in words)
