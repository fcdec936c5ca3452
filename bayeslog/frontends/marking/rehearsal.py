"""Runs a handout with no program, to learn which files it needs and which queries only set up."""

import os
import shutil
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath

from bayeslog.files import InputError
from bayeslog.frontends.marking.confinement import Confinement
from bayeslog.frontends.marking.handouts import Handout, Question
from bayeslog.frontends.marking.processes import Lost, run_apart
from bayeslog.frontends.marking.sitting import WORKING_FOLDER, Assignment, Rules, Session
from bayeslog.frontends.marking.unpacking import is_program, write_files
from bayeslog.prolog.loader.consult import Loader
from bayeslog.prolog.terms.types import Term


def rehearse(
    handout: Handout, rules: Rules, hidden: Collection[Path], extras: Sequence[Path]
) -> Assignment:
    """The handout never gets the `hidden` files. It gets the `extras` whether it asks or not."""
    assignment = Assignment(handout, rules, files=list(_contents(extras)))
    resolved = {path.resolve() for path in hidden}
    while True:
        work = partial(_rehearse, assignment, resolved)
        [(_, [*_, result])] = run_apart([work], rules.timeout, jobs=1)
        if isinstance(result, Lost | InputError):
            reason = result.message if isinstance(result, Lost) else result
            raise InputError(f"{handout.path.name} cannot be used: {reason}")
        if result.program_names == list(assignment.program_names):
            return result  # type: ignore[no-any-return]
        assignment = assignment._replace(program_names=result.program_names)


def _contents(extras: Sequence[Path]) -> Iterator[tuple[PurePosixPath, bytes]]:
    for extra in (Path(os.path.abspath(each)) for each in extras):  # noqa: PTH100 (links stay)
        if not extra.exists():
            raise InputError(f"--with: there is no file or folder {extra}")
        for path in filter(Path.is_file, [extra, *extra.rglob("*")]):
            yield PurePosixPath(path.relative_to(extra.parent).as_posix()), path.read_bytes()


def _rehearse(
    assignment: Assignment, hidden: Collection[Path], root: Path, skipped: Collection[int]
) -> Iterator[Assignment | InputError | None]:
    """One step for each question, and then the assignment."""
    handout, folder = assignment.handout, root / WORKING_FOLDER
    folder.mkdir(parents=True)
    write_files(folder, [*((name, b"") for name in assignment.program_names), *assignment.files])
    fetcher = _Fetcher(root, [handout.path.parent, Path.cwd()], hidden)
    fetcher.enter(folder)
    for name in handout.mentions():
        os.path.exists(name)  # noqa: PTH110 (looking fetches it, and Path's raises)
    session = Session(assignment.rules)
    session.load([], ())
    found, loader = session.open(handout), session.runner.engine.part(Loader)
    for message, ball in loader.errors:
        if _loses_a_test(ball):
            yield InputError(message)
            return
    yield None
    questions = []
    for step, question in enumerate(found, 1):
        questions.append(_weighed(question, None if step in skipped else session))
        yield None
    balls = [*(ball for _, ball in loader.errors), *session.runner.thrown]
    names = list(dict.fromkeys([*assignment.program_names, *_missing_programs(balls)]))
    files = [*assignment.files, *fetcher.fetched.items()]
    loaded = {path.resolve() for path in loader.loaded}
    kept = [
        Path(place)
        for place, _ in files
        if (folder / place).resolve() in loaded or place not in fetcher.fetched
    ]
    outside = [path for path in list(fetcher.opened) if not path.is_relative_to(root)]
    yield Assignment(handout, assignment.rules, questions, files, [*kept, *outside], names)


def _loses_a_test(ball: Term) -> bool:
    match ball:
        case ("error", ("syntax_error", _), _):
            return True
        case ("error", ("domain_error", "test" | "test_option" | "test_unit_option", _), _):
            return True
    return False


def _weighed(question: Question, session: Session | None) -> Question:
    """It is worth one point unless a remark says otherwise, or an empty program earns it."""
    if session:
        mark = session.answer(question._replace(needs_no_program=True, is_set_up=True)).mark
        is_answered = mark.is_right or bool(mark.stand_ins and not mark.differences)
        question = question._replace(needs_no_program=is_answered, is_set_up=mark.is_right)
    is_weighed = question.points is not None
    return question if is_weighed else question._replace(points=float(not question.is_set_up))


def _missing_programs(balls: Sequence[Term]) -> Iterator[PurePosixPath]:
    for ball in balls:
        match ball:
            case ("error", ("existence_error", "source_sink", str(name)), _):
                written = PureWindowsPath(name)
                place = PurePosixPath(written.name if written.anchor else written.as_posix())
                if place.name and (not place.suffix or is_program(place.name)):
                    yield place if place.suffix else place.with_suffix(".pl")


class _Fetcher(Confinement):
    """Lets a handout read any file. One that it looks for in the scratch folder is copied there."""

    def __init__(self, root: Path, homes: Sequence[Path], hidden: Collection[Path]) -> None:
        super().__init__(root)
        self.fetched: dict[PurePosixPath, bytes] = {}
        self._homes, self._hidden = homes, hidden
        self._seen: set[Path] = set()

    def allows(self, path: Path, changes: bool) -> bool:
        if path.is_relative_to(self.root) and path not in self._seen:
            self._seen.add(path)
            self._fetch(path)
        if changes:
            return super().allows(path, changes)
        return not any(map(path.is_relative_to, self._hidden))

    def _fetch(self, path: Path) -> None:
        place = PurePosixPath(Path(os.path.relpath(path, self.root / WORKING_FOLDER)).as_posix())
        originals = (home / place for home in self._homes)
        if (original := next(filter(os.path.isfile, originals), None)) and not path.exists():
            self.fetched[place] = original.read_bytes()
            self.opened.discard(original.resolve())
            path.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(original, path)
