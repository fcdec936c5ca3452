"""One program's sitting of a handout. All of this runs in the program's own process."""

import io
import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import Final, NamedTuple

from bayeslog.files import InputError
from bayeslog.frontends.marking.authorship import Program, WithoutNaiveBayes
from bayeslog.frontends.marking.confinement import Confinement
from bayeslog.frontends.marking.handouts import Handout, Question
from bayeslog.frontends.marking.unpacking import Files, files_of, is_program, write_files
from bayeslog.frontends.transcript.marking import Mark
from bayeslog.frontends.transcript.runner import Runner
from bayeslog.lab.boot import new_engine
from bayeslog.prolog.library.testing.units import Units
from bayeslog.prolog.loader.consult import Loader
from bayeslog.prolog.streams.streams import Streams
from bayeslog.session.rendering import ERROR_PREFIX

# The working folder lies this deep in the scratch one, so that ../data is in there too.
WORKING_FOLDER: Final = PurePosixPath("scratch/copy/of/program")

_DIRECTIVE: Final = re.compile(rb"^\s*:-.*", re.MULTILINE)
# With these a program could rewrite the handout's files as they load, or disarm their tests.
_NOT_FOR_PROGRAMS: Final = (
    *((f"{what}_expansion", arity) for what in ("term", "goal") for arity in (2, 4)),
    *(("assertion", 1), ("begin_tests", 1), ("begin_tests", 2), ("end_tests", 1)),
)


class Rules(NamedTuple):
    timeout: float
    # The built-in predicates that a program may use in place of its own. None allows all.
    given: Collection[str] | None
    digits: int | None = None


class Assignment(NamedTuple):
    """A handout, with what a rehearsal has found out about it."""

    handout: Handout
    rules: Rules
    questions: Sequence[Question] = ()
    # The files that every program gets a copy of, by their place in its working folder.
    files: Sequence[tuple[PurePosixPath, bytes]] = ()
    # Those that no program may change: places in its folder, and the instructor's absolute paths.
    read_only: Sequence[Path] = ()
    # The names by which the handout loads the program itself.
    program_names: Sequence[PurePosixPath] = ()


class Loaded(NamedTuple):
    """How a program's loading went. If it `is_lost`, no question is asked."""

    errors: list[str]
    is_lost: bool = False
    defined: Sequence[str] = ()
    messages: str = ""


class Reply(NamedTuple):
    mark: Mark
    # What went to standard error.
    messages: str = ""


class Session:
    """A fresh Prolog under an assignment's rules."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._messages = io.StringIO()
        engine = new_engine(Streams(io.StringIO(), io.StringIO(), self._messages))
        self._withheld = (
            [] if rules.given is None else WithoutNaiveBayes(engine, rules.given).called
        )
        engine.part(Units).is_driven = rules.given is not None
        self.runner = Runner(Path.cwd(), rules.timeout, engine)
        self._digits = engine.flags["answer_digits"] if rules.digits is None else rules.digits

    def load(self, files: Sequence[Path], opened: Collection[Path]) -> Loaded:
        """Load each file that an earlier one has not. What they print is dropped."""
        loader = self.runner.engine.part(Loader)
        stops, is_lost = [], False
        for file in (file for file in files if file.absolute() not in opened):
            printed, stop, _ = self.runner.perform(lambda: loader.consult(str(file.absolute())))  # noqa: B023
            if stop == "halt" and loader.unfinished:
                stops.append(f"{file} did not load: it calls halt while it is being loaded")
                is_lost = True
            elif stop not in (None, "halt"):
                reason = printed[-1].removeprefix(ERROR_PREFIX)
                stops.append(f"{file} did not finish loading: {reason}")
            if is_lost or stop == "timeout":
                break
        for message in stops:
            self.runner.engine.report("error", message)
        self._program = Program(self.runner.engine, self._rules.given or ())
        errors = [*(message for message, _ in loader.errors), *stops]
        return Loaded(errors[::-1] if is_lost else errors, is_lost, self._program.defined)

    def open(self, handout: Handout) -> list[Question]:
        engine = self.runner.engine
        engine.flags["answer_digits"] = self._digits
        engine.streams.reset_current()
        for predicate in () if self._rules.given is None else engine.database.own_predicates():
            if predicate.key in _NOT_FOR_PROGRAMS:
                engine.database.abolish(predicate)
        questions, self._ask = handout.open(self.runner)
        return questions

    def answer(self, question: Question) -> Reply:
        self._withheld.clear()
        mark, goal = self._ask(question)
        others = self._program.stand_ins(goal) if question.needs_no_program else []
        stand_ins = list(dict.fromkeys([*self._withheld, *others]))
        mark = mark._replace(is_right=mark.is_right and not stand_ins, stand_ins=stand_ins)
        return Reply(mark, self.take_messages())

    def take_messages(self) -> str:
        text = self._messages.getvalue()
        self._messages.seek(0)
        self._messages.truncate()
        return text


def sit(
    assignment: Assignment,
    parts: Sequence[tuple[Path, str]],
    root: Path,
    skipped: Collection[int],
) -> Iterator[Loaded | Reply | None]:
    """The loading, and then a reply to each question."""
    folder, confinement = root / WORKING_FOLDER, Confinement(root)
    folder.mkdir(parents=True)
    try:
        files, programs = _arranged(assignment, parts)
        confinement.enter(folder)
        write_files(folder, [*files.items(), *assignment.files])
    except (InputError, OSError) as failure:
        reason = f"cannot copy it: {failure.strerror}" if isinstance(failure, OSError) else failure
        yield Loaded([str(reason)], is_lost=True)
        return
    confinement.read_only = {(folder / path).resolve() for path in assignment.read_only}
    confinement.opened.clear()
    session = Session(assignment.rules)
    loaded = session.load(list(map(Path, programs)), confinement.opened)
    if not loaded.is_lost:
        session.open(assignment.handout)
    yield loaded._replace(messages=session.take_messages())
    for step, question in enumerate(() if loaded.is_lost else assignment.questions, 1):
        yield None if step in skipped else session.answer(question)


def _arranged(
    assignment: Assignment, parts: Sequence[tuple[Path, str]]
) -> tuple[Files, list[PurePosixPath]]:
    """A submission's files as they lie beside the handout's, and those to load, in order."""
    provided = {str(place).casefold(): data for place, data in assignment.files}
    files: Files = {}
    for place, data in files_of(parts).items():
        ours = provided.get(str(place).casefold())
        if ours is None and place.parts.count("..") <= len(WORKING_FOLDER.parts):
            files[place] = data
        elif ours is not None and ours.split() != data.split() and is_program(place.name):
            # Students add their rules to the file of facts that they were given.
            files[place.with_name(f"my_{place.name}")] = data
    named = [PurePosixPath(name) for path, name in parts if PurePosixPath(name) in files]
    programs = [place for place in dict.fromkeys([*named, *files]) if is_program(place.name)]
    # A lone file is the program, whatever its name.
    programs = programs or [place for place in files if len(files) == 1 and b"." in files[place]]
    if not programs:
        raise InputError("it has no Prolog file")
    names = assignment.program_names
    if len(programs) == 1 and names and programs[0] not in names:
        files[names[0]] = files.pop(programs[0])
        return dict.fromkeys(names, b"") | files, [names[0]]
    if names and all(name in files for name in names):
        return files, list(names)
    directives = b" ".join(line for place in programs for line in _DIRECTIVE.findall(files[place]))
    words = set(re.findall(r"[\w-]+", directives.decode(errors="replace")))
    # A file that another seems to load comes last, and is passed over if that was so.
    programs.sort(key=lambda place: place.stem in words)
    return dict.fromkeys(names, b"") | files, programs
