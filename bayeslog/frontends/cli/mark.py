"""Mark every submission in a folder against a handout: a transcript, or a file of plunit tests.

examples:
  bayeslog mark homework.txt submissions -o grades.csv --feedback feedback
  bayeslog mark tests.plt export.zip --solution lists.pl --json

A submission is a .pl file, a folder or a zip. Exports of Moodle, Canvas, Blackboard and
Brightspace are read as they come. Each program runs in a scratch folder, and can use no other file.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from bayeslog.files import InputError, check_replaceable, read_text, replacing
from bayeslog.frontends.cli.console import MARKING_TIMEOUT, add_marking_options, console
from bayeslog.frontends.marking import gradebook
from bayeslog.frontends.marking.assignment import Assignment, Rules
from bayeslog.frontends.marking.exports import Submission, class_folder, find_submissions
from bayeslog.frontends.marking.handouts import Handout, TranscriptHandout
from bayeslog.frontends.marking.rehearsal import rehearse
from bayeslog.frontends.marking.results import Result, results_of
from bayeslog.frontends.marking.unit_tests import UnitTestHandout, is_unit_tests
from bayeslog.frontends.marking.unpacking import Unpacker, is_zip, write_files
from bayeslog.frontends.transcript.lines import BINDING
from bayeslog.frontends.transcript.marking import NO_QUERIES
from bayeslog.frontends.transcript.script import parse_script
from bayeslog.prolog.loader.loading import shown_path
from bayeslog.prolog.machine.messages import shortened

_LARGEST_EXPORT = 2 << 30
_MOST_EXPORTED_FILES = 100_000
_LONGEST_REASON_SHOWN = 120
_MOST_STRAYS_SHOWN = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("handout", type=Path, metavar="HANDOUT")
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="the submissions, or their zip")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="write a CSV gradebook")
    parser.add_argument(
        "--feedback", type=Path, metavar="DIR", help="write a file for each student"
    )
    parser.add_argument("--json", action="store_true", help="print the results as JSON")
    parser.add_argument(
        "--solution",
        type=Path,
        metavar="FILE",
        help="your own program: no student gets it, and it must earn every point first",
    )
    add_marking_options(parser)
    parser.add_argument("--jobs", type=int, metavar="N", help="programs at once (one a processor)")
    parser.add_argument(
        "--force", action="store_true", help="replace files that mark did not write"
    )


def run(args: argparse.Namespace) -> int:
    if args.jobs is not None and args.jobs < 1:
        raise InputError(f"--jobs: expected a number above 0, not {args.jobs}")
    screen = sys.stderr if args.json else sys.stdout
    with console(), _unzipped(args.folder) as folder:
        assignment = _assignment(args)
        submissions = _submissions(folder, assignment, args)
        names = gradebook.feedback_names([each.student for each in submissions])
        letters = [args.feedback / name for name in names] if args.feedback else []
        _check_outputs(args, letters)
        results = list(_with_progress(assignment, submissions, args.jobs, screen))
        if args.output:
            with replacing(args.output) as file:
                file.write(gradebook.gradebook(results))
        for path, result in zip(letters, results, strict=False):
            with replacing(path) as file:
                file.write(gradebook.feedback(result, args.handout.name))
        print("", *gradebook.summary(results), sep="\n", file=screen)
        _note_missing_answers(results, args.handout)
        if args.json:
            students = [
                {"student": each.student, "stopped": gradebook.why_stopped(each), **each.as_json()}
                for each in results
            ]
            print(json.dumps({"handout": str(args.handout), "students": students}, indent=2))
    return 0


@contextmanager
def _unzipped(path: Path) -> Iterator[Path]:
    if path.is_dir():
        yield path
    elif path.is_file() and is_zip(path.name):
        with tempfile.TemporaryDirectory(prefix="bayeslog-") as name, path.open("rb") as file:
            unpacker = Unpacker(_LARGEST_EXPORT, _MOST_EXPORTED_FILES)
            write_files(Path(name), unpacker.members(file, str(path)))
            yield class_folder(Path(name))
    else:
        raise InputError(f"{path} is not a folder of submissions, or a zip of one")


def _assignment(args: argparse.Namespace) -> Assignment:
    name, solutions = args.handout, [args.solution] if args.solution else []
    if not name.is_file():
        raise InputError(f"there is no handout {name}")
    if args.solution and not args.solution.exists():
        raise InputError(f"--solution: there is no file {args.solution}")
    rules = Rules(args.timeout or MARKING_TIMEOUT, args.given, args.digits)
    assignment = rehearse(_handout(name, args.digits), rules, solutions, args.extras)
    if not assignment.questions:
        raise InputError(f"{name}: {NO_QUERIES}, or a plunit test")
    if assignment.answering_file:
        file = shown_path(assignment.answering_file)
        raise InputError(
            f"{name} loads {file}, whose rules answer most of it; if that is your solution, add"
            f" --solution {file}, and if not, give those queries the remark % 0 points"
        )
    if not any(each.points and not each.is_set_up for each in assignment.questions):
        raise InputError(
            f"{name} needs no program to pass, so there is nothing to mark;"
            " if it loads your own solution, name that with --solution FILE"
        )
    for place in assignment.program_names:
        _note(f"{name} loads {place}, which is taken to be each student's program")
    return _solved(assignment, args.solution, str(name)) if args.solution else assignment


def _handout(path: Path, digits: int | None) -> Handout:
    if is_unit_tests(path, text := read_text(path)):
        return UnitTestHandout(path.absolute(), text)
    script = parse_script(text)
    for entry in script.entries:
        for place, line in entry.written.lines[: entry.written.required]:
            if BINDING.match(line) and "|...]" in line:
                raise InputError(
                    f"{path}:{place + 1}: SWI-Prolog has cut this answer short, so no program can"
                    f" match it; write it whole, as `bayeslog replay {path} --update --load FILE`"
                    " does with your solution"
                )
    return TranscriptHandout(path.absolute(), script, sets_digits=digits is None)


def _solved(assignment: Assignment, path: Path, handout: str) -> Assignment:
    [result] = results_of(assignment._replace(tools=frozenset()), [Submission.of_files([path])])
    if not result.is_perfect:
        faults = [mark.describe(handout) for mark in result.marks if not mark.is_right]
        found = "\n".join(result.loaded.errors or faults)
        raise InputError(f"{path} does not pass {handout}, so nothing was marked\n{found}")
    return assignment.solved_by(result.loaded.defined)


def _submissions(
    folder: Path, assignment: Assignment, args: argparse.Namespace
) -> list[Submission]:
    provided = (args.handout.parent / place for place, _ in assignment.files)
    named = filter(None, (args.solution, args.output, args.feedback, *args.extras))
    needed = [path.resolve() for path in (args.handout, *provided)]
    ours = {*(path.resolve() for path in named), *needed, *(path.parent for path in needed)}
    submissions, strays = find_submissions(folder.absolute(), ours)
    if strays:
        names = [path.name for path in strays[:_MOST_STRAYS_SHOWN]]
        more = f" and {len(strays) - len(names)} more" * (len(strays) > len(names))
        _note(f"not marked, as no .pl file, folder or zip: {', '.join(map(repr, names))}{more}")
    if not submissions:
        raise InputError(f"{args.folder} has no submission: no .pl file, folder or zip")
    return submissions


def _check_outputs(args: argparse.Namespace, letters: Sequence[Path]) -> None:
    """Before the marking, which may take minutes."""
    if args.output and not args.output.absolute().parent.is_dir():
        raise InputError(f"cannot write {args.output}: there is no folder {args.output.parent}")
    if args.output and args.output.suffix.lower() in (".xlsx", ".xls", ".ods", ".json"):
        raise InputError(f"the gradebook is CSV, so name it {args.output.with_suffix('.csv')}")
    if args.output and not args.force:
        check_replaceable(args.output, gradebook.is_gradebook)
    for path in () if args.force else letters:
        check_replaceable(path, gradebook.is_feedback)
    if args.feedback:
        args.feedback.mkdir(parents=True, exist_ok=True)


def _with_progress(
    assignment: Assignment, submissions: Sequence[Submission], jobs: int | None, screen: TextIO
) -> Iterator[Result]:
    """The results in the class's order, each shown as soon as those before it are."""
    students = [each.student for each in submissions]
    width, count = max(map(len, students)), len(students)
    ended: dict[str, Result] = {}
    shown = 0
    for result in results_of(assignment, submissions, jobs):
        ended[result.student] = result
        while shown < count and (each := ended.get(students[shown])):
            shown += 1
            score = f"{each.right:>{len(str(each.total))}} of {each.total}"
            reason = shortened(gradebook.why_stopped(each), _LONGEST_REASON_SHOWN)
            line = f"{shown:>{len(str(count))}}/{count}  {each.student:<{width}}  {score}  {reason}"
            print(line.rstrip(), file=screen, flush=True)
            yield each
        if screen.isatty() and shown < count:
            print(f"{len(ended)}/{count}", end="\r", file=screen, flush=True)


def _note_missing_answers(results: Sequence[Result], handout: Path) -> None:
    """A query whose answer was never filled in is lost by the whole class."""
    lines = [
        str(marks[0].line)
        for marks in zip(*(each.marks for each in results), strict=True)
        if not any(mark.is_right or mark.expected for mark in marks)
        and any(mark.outcome.answers for mark in marks)
    ]
    if lines:
        _note(
            f"{handout} gives no answer to the query on line {', '.join(lines)}, which means Yes;"
            f" `bayeslog replay {handout} --update --load FILE` writes in your solution's answers"
        )


def _note(text: str) -> None:
    print(f"% {text}", file=sys.stderr)
