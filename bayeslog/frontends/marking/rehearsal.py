"""Runs a handout with no program, to learn which files it needs and which queries only set up."""

import os
import sys
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath
from typing import Any

from bayeslog.files import InputError
from bayeslog.frontends.marking.assignment import WORKING_FOLDER, Assignment, Rules
from bayeslog.frontends.marking.fetching import Fetcher
from bayeslog.frontends.marking.goals import called, exercises_in, is_iso, usual_tools
from bayeslog.frontends.marking.handouts import Handout, HandoutQuestion
from bayeslog.frontends.marking.processes import Lost, run_apart
from bayeslog.frontends.marking.sitting import Sitting
from bayeslog.frontends.marking.unpacking import is_program, write_files
from bayeslog.frontends.marking.warming import warm_up
from bayeslog.prolog.database.declarations import Indicator
from bayeslog.prolog.database.modules import Library
from bayeslog.prolog.database.predicate import Predicate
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
    warm_up()
    resolved = {path.resolve() for path in hidden}
    while True:
        work = partial(_rehearse, assignment, resolved)
        [(_, [*_, result])] = run_apart([work], rules.timeout, jobs=1)
        if isinstance(result, Lost | InputError):
            reason = result.message if isinstance(result, Lost) else result
            raise InputError(f"{handout.path.name} cannot be used: {reason}")
        rehearsed: Assignment = result
        if rehearsed.program_names == list(assignment.program_names):
            return rehearsed
        # Again, with an empty file under each name by which the handout loads the program.
        assignment = assignment._replace(program_names=rehearsed.program_names)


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
    rehearsal = _Rehearsal(assignment, hidden, root)
    questions = rehearsal.sitting.open()
    if unread := [message for message, ball in rehearsal.loader.errors if _loses_a_test(ball)]:
        yield InputError(unread[0])
        return
    yield None
    for step, question in enumerate(questions, 1):
        if step not in skipped:
            question = rehearsal.tried(question)
        if question.points is None:
            question = question._replace(points=0 if question.is_set_up else 1)
        questions[step - 1] = question
        yield None
    yield rehearsal.findings()._replace(questions=questions)


class _Rehearsal:
    """A sitting with no program, which takes note of what the handout does."""

    def __init__(self, assignment: Assignment, hidden: Collection[Path], root: Path) -> None:
        self._earlier_imports = set(sys.modules)
        self._assignment, self._folder = assignment, root / WORKING_FOLDER
        self._folder.mkdir(parents=True)
        empty_programs = ((name, b"") for name in assignment.program_names)
        write_files(self._folder, [*empty_programs, *assignment.files])
        self._fetcher = Fetcher(root, [assignment.handout.path.parent, Path.cwd()], hidden)
        self._fetcher.enter(self._folder)
        for name in filter(os.path.isfile, assignment.handout.mentions()):
            self._fetcher.opened.add(Path(name).resolve())
        self._fetcher.absent.clear()
        self.sitting = Sitting(assignment)
        self.loader = self.sitting.runner.engine.part(Loader)
        self._database = self.sitting.runner.engine.database
        self._database.source = _Unlisted(self._database.source)
        self.sitting.load([], ())
        # How many questions the rules of each file answer. Under None, how many need a program.
        self._answered = Counter[str | None]({None: 0})
        self._exercises: list[list[Indicator]] = []
        self._library_calls: set[Indicator] = set()
        self._has_called_program = False
        self._program_names = list(assignment.program_names)

    def tried(self, question: HandoutQuestion) -> HandoutQuestion:
        mark, goal = self.sitting.ask(question._replace(is_set_up=True))
        predicates, library = called(self._database, goal), self._database.library
        self._note_missing_files()
        if not self.sitting.withheld and all(each.defined for each in predicates):
            self._exercises.append(exercises_in(self._database, goal))
        elif not mark.is_right:
            self._has_called_program = True
        self._library_calls |= {each.key for each in predicates if each.scope is library}
        if not mark.is_right:
            self._answered[None] += 1
            self._load_the_rest(goal)
        elif question.points != 0:
            rules = {each.source for each in predicates if _has_rules(each)}
            self._answered.update(rules.intersection(map(str, self.loader.loaded)))
        is_set_up = mark.is_right and not self.sitting.stand_ins(goal)
        return question._replace(needs_no_program=mark.is_right, is_set_up=is_set_up)

    def _note_missing_files(self) -> None:
        """They stand for the program, unless that is called first, and so may write them."""
        if self._program_names or not self._has_called_program:
            balls = [*(ball for _, ball in self.loader.errors), *self.sitting.runner.thrown]
            self._program_names += _missing_programs(balls)

    def _load_the_rest(self, goal: Term) -> None:
        """A call to the program has kept the query from any file that it goes on to load."""
        runner = self.sitting.runner
        for later in operands(goal, ",")[1:]:
            if type(later) is tuple and later[0] in _LOADING:
                runner.perform(partial(succeeds, runner.engine, later))

    def findings(self) -> Assignment:
        assignment, fetcher = self._assignment, self._fetcher
        names = list(dict.fromkeys([*self._program_names, *fetcher.withheld]))
        loaded = {path.resolve() for path in self.loader.loaded}
        found = {_bare_name(path) for path in loaded} - {*map(_bare_name, names)}
        kept = [
            *(place for place, _ in assignment.files),
            *(place for place in fetcher.fetched if (self._folder / place).resolve() in loaded),
            # A file there would be loaded in place of the one that the handout found further on.
            *(
                place
                for place in fetcher.absent
                if place.suffix == ".pl" and _bare_name(place) in found
            ),
        ]
        read_only = [Path(place) for place in kept if place not in fetcher.made]
        iso = {key for key in self._library_calls if is_iso(self._database.library[key])}
        own = {each.key for each in self._database.own_predicates()}
        tools = (usual_tools(self._database, self._exercises) | iso) - own
        [(source, _)] = self._answered.most_common(1)
        return assignment._replace(
            files=[*assignment.files, *fetcher.fetched.items()],
            read_only=[*read_only, *fetcher.outside()],
            program_names=names,
            answering_file=source and self._fetcher.original_of(Path(source)),
            tools=frozenset(tools),
            library_calls=frozenset(self._library_calls - own),
            imports=[name for name in sys.modules if name not in self._earlier_imports],
        )


def _bare_name(path: PurePath) -> str:
    return path.name.partition(".")[0].casefold()


def _has_rules(predicate: Predicate) -> bool:
    return predicate.source is not None and any(each.body != "true" for each in predicate.clauses)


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
