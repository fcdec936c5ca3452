"""One program's sitting of a handout. All of this runs in the program's own process."""

import io
import os
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Final, NamedTuple

from bayeslog.files import InputError
from bayeslog.frontends.marking.assignment import WORKING_FOLDER, Assignment
from bayeslog.frontends.marking.authorship import Program, WithoutNaiveBayes, as_text
from bayeslog.frontends.marking.confinement import Confinement
from bayeslog.frontends.marking.exports import Submission
from bayeslog.frontends.marking.handouts import HandoutQuestion
from bayeslog.frontends.marking.unpacking import write_files
from bayeslog.frontends.transcript.marking import Mark
from bayeslog.frontends.transcript.runner import Runner
from bayeslog.lab.boot import new_engine
from bayeslog.prolog.database.declarations import Indicator
from bayeslog.prolog.library.testing.units import Units
from bayeslog.prolog.loader.consult import Loader
from bayeslog.prolog.machine.queries import succeeds
from bayeslog.prolog.streams.streams import Streams
from bayeslog.prolog.terms.types import Term
from bayeslog.session.rendering import ERROR_PREFIX

# With these a program could rewrite the handout's files as they load, or disarm their tests.
_NOT_FOR_PROGRAMS: Final = (
    *((f"{what}_expansion", arity) for what in ("term", "goal") for arity in (2, 4)),
    *(("assertion", 1), ("begin_tests", 1), ("begin_tests", 2), ("end_tests", 1)),
)


class Loaded(NamedTuple):
    """How a program's loading went. If it `is_lost`, no question is asked."""

    errors: list[str]
    is_lost: bool = False
    defined: Collection[Indicator] = ()
    messages: str = ""


class Reply(NamedTuple):
    mark: Mark
    # What went to standard error.
    messages: str = ""


class Sitting:
    """A fresh Prolog under an assignment's rules."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._rules = rules = assignment.rules
        self._messages = io.StringIO()
        engine = new_engine(Streams(io.StringIO(), io.StringIO(), self._messages))
        # Most homework is answered in less time than it would take to compile.
        engine.compiled_at_once = 0
        # The Naive Bayes predicates that the latest question called in vain.
        self.withheld: list[str] = []
        if rules.given is not None:
            self.withheld = WithoutNaiveBayes(engine, rules.given).called
            engine.part(Units).is_driven = True
        self._folder = Path.cwd()
        self.runner = Runner(self._folder, rules.timeout, engine)
        self._digits = engine.flags["answer_digits"] if rules.digits is None else rules.digits

    def load(self, files: Sequence[Path], opened: Collection[Path]) -> Loaded:
        """Load each file that an earlier one has not opened. What they print is dropped."""
        engine = self.runner.engine
        loader, stops = engine.part(Loader), []
        for file in (file for file in files if file.resolve() not in opened):
            printed, stop, _ = self.runner.perform(partial(loader.consult, str(file)))
            if loader.unfinished:
                stops.append(f"{file} did not load: it calls halt while it is being loaded")
            elif stop not in (None, "halt"):
                reason = printed[-1].removeprefix(ERROR_PREFIX)
                stops.append(f"{file} did not finish loading: {reason}")
            if stop:
                # It would stop again if the handout loaded it.
                loader.pinned.add(file)
            if loader.unfinished or stop == "timeout":
                break
        for message in stops:
            engine.report("error", message)
        self.program = Program(engine.database)
        errors = [*stops, *(message for message, _ in loader.errors)]
        return Loaded(list(map(self._tidy, errors)), bool(loader.unfinished), self.program.keys)

    def open(self) -> list[HandoutQuestion]:
        """Take back whatever the program has set that could sway the handout, and open that."""
        engine = self.runner.engine
        engine.flags["answer_digits"] = self._digits
        engine.streams.reset_current()
        engine.folder = Path()
        if engine.debugger:
            self.runner.perform(partial(succeeds, engine, (":", "system", "nodebug")))
        is_marked = self._rules.given is not None
        for predicate in engine.database.own_predicates() if is_marked else ():
            if predicate.key in _NOT_FOR_PROGRAMS:
                engine.database.abolish(predicate)
        loader = engine.part(Loader)
        stopped, loader.pinned = loader.pinned, {*loader.pinned, *loader.loaded}
        redefined = self._assignment.tools & self.program.keys if is_marked else ()
        questions, self._ask = self._assignment.handout.open(self.runner, redefined)
        loader.pinned = stopped
        return questions

    def ask(self, question: HandoutQuestion) -> tuple[Mark, Term]:
        self.withheld.clear()
        return self._ask(question)

    def answer(self, question: HandoutQuestion) -> Reply:
        mark, goal = self.ask(question)
        others = self.stand_ins(goal) if question.needs_no_program else []
        stand_ins = list(dict.fromkeys([*self.withheld, *others]))
        mark = mark._replace(is_right=mark.is_right and not stand_ins, stand_ins=stand_ins)
        return Reply(mark, self.take_messages())

    def stand_ins(self, goal: Term) -> list[str]:
        found = map(as_text, self.program.stand_ins(goal, self._assignment.tools))
        return [each for each in found if each not in (self._rules.given or ())]

    def take_messages(self) -> str:
        text = self._messages.getvalue()
        self._messages.seek(0)
        self._messages.truncate()
        return self._tidy(text)

    def _tidy(self, message: str) -> str:
        """The scratch folder's name means nothing to whoever reads the message."""
        folder = str(self._folder)
        return message.replace(folder + os.sep, "").replace(folder, "a copy of the submission")


def sit(
    assignment: Assignment, submission: Submission, root: Path, skipped: Collection[int]
) -> Iterator[Loaded | Reply | None]:
    """The loading, and then a reply to each question."""
    folder, confinement = root / WORKING_FOLDER, Confinement(root)
    folder.mkdir(parents=True)
    try:
        files, programs = assignment.arranged(submission)
        confinement.enter(folder)
        write_files(folder, [*files.items(), *assignment.files])
    except (InputError, OSError) as failure:
        reason = f"cannot copy it: {failure.strerror}" if isinstance(failure, OSError) else failure
        yield Loaded([str(reason)], is_lost=True)
        return
    confinement.read_only = {(folder / path).resolve() for path in assignment.read_only}
    confinement.opened.clear()
    sitting = Sitting(assignment)
    loaded = sitting.load([folder / place for place in programs], confinement.opened)
    if not loaded.is_lost:
        sitting.open()
    yield loaded._replace(messages=sitting.take_messages())
    for step, question in enumerate(() if loaded.is_lost else assignment.questions, 1):
        yield None if step in skipped else sitting.answer(question)
