"""Runs a handout with no program, to learn which files it needs and which queries only set up."""

import os
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

from bayeslog.files import InputError
from bayeslog.frontends.marking.assignment import WORKING_FOLDER, Assignment, Rules
from bayeslog.frontends.marking.authorship import called_rules
from bayeslog.frontends.marking.confinement import Confinement
from bayeslog.frontends.marking.handouts import Handout, Question
from bayeslog.frontends.marking.processes import Lost, run_apart
from bayeslog.frontends.marking.sitting import Session, warm_up
from bayeslog.frontends.marking.unpacking import Files, is_program, write_files
from bayeslog.prolog.database.declarations import Indicator
from bayeslog.prolog.database.modules import Library
from bayeslog.prolog.loader.consult import Loader
from bayeslog.prolog.machine.queries import succeeds
from bayeslog.prolog.terms.traverse import operands
from bayeslog.prolog.terms.types import CONS, Term

_LOADING = (CONS, "consult", "reconsult", "ensure_loaded", "use_module")


def rehearse(
    handout: Handout, rules: Rules, hidden: Collection[Path], extras: Sequence[Path]
) -> Assignment:
    """The handout never gets the `hidden` files. It gets the `extras` whether it asks or not."""
    assignment = Assignment(handout, rules, files=list(_contents(extras)))
    warm_up(programs=1)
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
    """A step to open the handout, one for each question, and one that gives the assignment."""
    handout, folder = assignment.handout, root / WORKING_FOLDER
    folder.mkdir(parents=True)
    write_files(folder, [*((name, b"") for name in assignment.program_names), *assignment.files])
    fetcher = _Fetcher(root, [handout.path.parent, Path.cwd()], hidden)
    fetcher.enter(folder)
    for name in filter(os.path.isfile, handout.mentions()):
        fetcher.opened.add(Path(name).resolve())
    fetcher.absent.clear()
    session = Session(assignment.rules)
    database = session.runner.engine.database
    database.source = _Unlisted(database.source)
    session.load([], ())
    found, loader = session.open(handout), session.runner.engine.part(Loader)
    if unread := [message for message, ball in loader.errors if _loses_a_test(ball)]:
        yield InputError(unread[0])
        return
    yield None
    questions, answering = [], Counter[str | None]()
    for step, question in enumerate(found, 1):
        if step not in skipped:
            question = _tried(question, session, answering)
        is_weighed = question.points is not None
        questions.append(
            question if is_weighed else question._replace(points=1 - question.is_set_up)
        )
        yield None
    balls = [*(ball for _, ball in loader.errors), *session.runner.thrown]
    names = [*assignment.program_names, *fetcher.withheld, *_missing_programs(balls)]
    files = [*assignment.files, *fetcher.fetched.items()]
    loaded = {path.resolve() for path in loader.loaded}
    kept = [
        *(place for place, _ in assignment.files),
        *(place for place in fetcher.fetched if (folder / place).resolve() in loaded),
        # A file there would be loaded in place of the one that the handout found further on.
        *(place for place in fetcher.absent if place.suffix == ".pl" and place not in names),
    ]
    read_only = [*(Path(place) for place in kept if place not in fetcher.made), *fetcher.outside()]
    source = max([None, *answering], key=answering.__getitem__)
    answering_file = Path(source).name if source else None
    names = list(dict.fromkeys(names))
    yield Assignment(handout, assignment.rules, questions, files, read_only, names, answering_file)


def _tried(question: Question, session: Session, answering: Counter[str | None]) -> Question:
    """Counts it under the file whose rules answer it, or under None if it needs a program."""
    engine = session.runner.engine
    mark, goal = session.ask(question._replace(is_set_up=True))
    if mark.is_right:
        rules = {each.source for each in called_rules(engine.database, goal)}
        loaded = set(map(str, engine.part(Loader).loaded))
        answering.update(rules & loaded if question.points != 0 else ())
    else:
        answering[None] += 1
        # The call to the program has kept it from any file that it goes on to load.
        for later in operands(goal, ",")[1:]:
            if type(later) is tuple and later[0] in _LOADING:
                session.runner.perform(partial(succeeds, engine, later))
    is_set_up = mark.is_right and not session.program.stand_ins(goal)
    return question._replace(needs_no_program=mark.is_right, is_set_up=is_set_up)


def _loses_a_test(ball: Term) -> bool:
    match ball:
        case ("error", ("syntax_error", _), _):
            return True
        case ("error", ("domain_error", "test" | "test_option" | "test_unit_option", _), _):
            return True
    return False


def _missing_programs(balls: Sequence[Term]) -> Iterator[PurePosixPath]:
    for ball in balls:
        match ball:
            case ("error", ("existence_error", "source_sink", str(name)), _):
                written = PureWindowsPath(name)
                place = PurePosixPath(written.name if written.anchor else written.as_posix())
                if place.name and (not place.suffix or is_program(place.name)):
                    yield place if place.suffix else place.with_suffix(".pl")


class _Unlisted:
    """A library that suggests nothing for an unknown predicate, which would import all of it."""

    def __init__(self, library: Library) -> None:
        self._library = library

    def __getattr__(self, name: str) -> Any:
        return getattr(self._library, name)

    def exported(self) -> Iterator[Indicator]:
        return iter(())


class _Fetcher(Confinement):
    """Lets a handout read any file. One that it looks for in the scratch folder is copied there."""

    def __init__(self, root: Path, homes: Sequence[Path], hidden: Collection[Path]) -> None:
        super().__init__(root)
        # By their places in the working folder.
        self.fetched: Files = {}
        self.withheld: list[PurePosixPath] = []
        self.absent: list[PurePosixPath] = []
        self.made: set[PurePosixPath] = set()
        self._homes, self._hidden = homes, hidden
        self._seen: set[Path] = set()

    def outside(self) -> list[Path]:
        """The files that the handout has read where they are."""
        return [path for path in list(self.opened) if not Confinement.allows(self, path, False)]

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
                self.opened.discard(original)
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(self.fetched[place])
                return
        self.absent.append(place)

    def _is_hidden(self, path: Path) -> bool:
        return any(map(path.is_relative_to, self._hidden))
