"""A plunit file as a handout: each of its tests is a question."""

import re
from collections.abc import Collection
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from bayeslog.frontends.marking.handouts import Asking, HandoutQuestion, quoted_texts
from bayeslog.frontends.transcript.lines import points_in, remarks_above
from bayeslog.frontends.transcript.marking import Mark
from bayeslog.frontends.transcript.runner import Runner
from bayeslog.prolog.database.database import Database
from bayeslog.prolog.database.declarations import Indicator
from bayeslog.prolog.database.modules import Import, Module
from bayeslog.prolog.library.testing.trials import Trial, Verdict
from bayeslog.prolog.library.testing.units import Test, Unit, Units
from bayeslog.prolog.loader.consult import Loader
from bayeslog.prolog.machine.messages import describe, show
from bayeslog.prolog.syntax.quoting import quote_atom
from bayeslog.prolog.terms.traverse import subterms
from bayeslog.prolog.terms.types import Term, is_compound

_UNIT = re.compile(r"^[ \t]*:-\s*begin_tests\(", re.MULTILINE)


def is_unit_tests(path: Path, text: str) -> bool:
    """A Markdown or text handout may quote tests, and is still a transcript."""
    return path.suffix.lower() not in (".md", ".txt") and _UNIT.search(text) is not None


class UnitTestHandout(NamedTuple):
    path: Path
    text: str

    def mentions(self) -> list[str]:
        return quoted_texts(self.text)

    def open(
        self, runner: Runner, tools: Collection[Indicator]
    ) -> tuple[list[HandoutQuestion], Asking]:
        engine, file = runner.engine, str(Path(self.path.name).absolute())
        runner.perform(lambda: engine.part(Loader).consult_text(self.text, file))
        tests = {}
        for unit in engine.part(Units).by_name.values():
            _import_tools(engine.database, unit.module, tools)
            for test in unit.tests:
                if test.file == file and not {"blocked", "fixme"} & {*unit.options, *test.options}:
                    query = f"run_tests({quote_atom(unit.name)}:{show(engine, test.name)})."
                    tests[test.line, query] = unit, test
        # The program must not be able to look the answers up.
        engine.part(Units).by_name.clear()
        lines = self.text.split("\n")
        questions = [
            HandoutQuestion(
                line, query, points_in([lines[line - 1], *remarks_above(lines, line - 1)])
            )
            for line, query in tests
        ]
        return questions, _Examiner(runner, tests).ask


def _import_tools(database: Database, module: Module, tools: Collection[Indicator]) -> None:
    for key in tools:
        if key not in module.owned and database.library[key].defined:
            module.imports[key] = Import(database.library, is_explicit=False)
            database.look_up_again(key)


class _Examiner:
    """Runs tests one at a time, and keeps a unit set up from its first test to its last."""

    def __init__(self, runner: Runner, tests: dict[tuple[int, str], tuple[Unit, Test]]) -> None:
        self._runner, self._tests = runner, tests
        self._fixture = ExitStack()
        self._unit: Unit | None = None
        self._obstacle: Verdict | None = None

    def ask(self, question: HandoutQuestion) -> tuple[Mark, Term]:
        unit, test = self._tests.get((question.line, question.query), (None, None))
        faults: list[str] = []
        outcome = self._runner.perform(lambda: faults.extend(self._faults(unit, test)))
        if outcome.stop:
            faults += ["it called halt"] if outcome.stop == "halt" else outcome.printed[-1:]
        differences = [line.strip() for fault in faults for line in fault.split("\n")]
        mark = Mark(question.line, question.query, not faults, outcome, (), differences)
        return mark, (":", unit.module.name, test.body) if unit and test else "true"

    def _faults(self, unit: Unit | None, test: Test | None) -> list[str]:
        if unit is None or test is None:
            return ["the test could not be loaded beside this program"]
        trial = Trial(self._runner.engine, unit)
        if unit is not self._unit:
            self._fixture.close()
            self._obstacle = self._fixture.enter_context(trial.prepared(unit.options))
            self._unit = unit
            if not self._obstacle:
                self._fixture.callback(trial.clean_up, unit.options)
        verdicts = [self._obstacle] if self._obstacle else list(trial.verdicts(test))
        # Cases that a condition rules out do not count, as long as some case is run.
        tried = [verdict for verdict in verdicts if verdict.status != "skipped"]
        faults = [
            f"for {verdict.case}: " * bool(verdict.case) + fault
            for verdict in tried
            if (fault := self._fault(verdict, test))
        ]
        return faults if tried else ["it was not run: its condition or forall has no solution"]

    def _fault(self, verdict: Verdict, test: Test) -> str:
        if verdict.status != "passed":
            return verdict.reason
        # Leaving a predicate out must not earn the test that expects just any error of it.
        is_missing = _is_unknown_predicate(verdict.ball)
        if is_missing and not _is_unknown_predicate(test.options["throws"]):
            return describe(self._runner.engine, verdict.ball)
        return ""


def _is_unknown_predicate(ball: Term) -> bool:
    errors = (part for part in subterms(ball) if is_compound(part, "existence_error", 2))
    return ball is not None and any("procedure" in subterms(error) for error in errors)
