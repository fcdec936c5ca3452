"""example/3 and test/3 as tables, so that the prompt and the table commands share one model."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePath

from bayeslog.data.align import align
from bayeslog.data.grid import Grid
from bayeslog.data.infer.roles import assign_roles
from bayeslog.data.options import ReadOptions
from bayeslog.files import InputError
from bayeslog.lab.facts import Rows
from bayeslog.lab.hooks import EXAMPLE, LabHooks
from bayeslog.lab.load import DataFile
from bayeslog.lab.questions import counts_of
from bayeslog.lab.tally import facts_of
from bayeslog.models.metrics import Evaluation
from bayeslog.models.scoring import NO_CLASS
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.terms.errors import existence_error
from bayeslog.prolog.terms.traverse import copy
from bayeslog.prolog.terms.types import Compound, Term, indicator

TEST = ("test", 3)


class Snapshot:
    """The rows as they are now. An error's place is a row's position among them, from 1."""

    def __init__(self, engine: Engine, with_tests: bool = False) -> None:
        counts_of(engine)
        self._classes: dict[str | None, Term] = {}
        self._facts = list(facts_of(engine, EXAMPLE[0]))
        source = engine.database.user[EXAMPLE].source
        self._is_numeric = engine.part(LabHooks).column_kinds.get(source or "", dict)()
        with _in_prolog_terms():
            reading, tests = assign_roles(self._grid(), ReadOptions()), None
            if with_tests:
                self._facts = list(facts_of(engine, TEST[0]))
                if not self._facts:
                    advice = "they are the rows to test on, and [loandat2]. loads some"
                    raise existence_error("examples", indicator(*TEST), advice)
                tests = align(self._grid(), reading, ReadOptions())
        self.dataset = DataFile(PurePath(source).name if source else "examples", reading, tests)

    def outcomes(self, result: Evaluation) -> list[Compound]:
        """`N-Actual-Predicted` for each tested row, with `none` where no class won."""
        classes = {code: self._classes[name] for code, name in enumerate(result.classes)}
        classes[NO_CLASS] = "none"
        facts = map(self._facts.__getitem__, result.positions.tolist())
        return [
            ("-", ("-", copy(fact[1]), fact[2]), classes[code])
            for fact, code in zip(facts, result.predicted.tolist(), strict=True)
        ]

    def _grid(self) -> Grid:
        rows = Rows(f"{self._facts[0][0]}/3")
        for number, fact in enumerate(self._facts, 1):
            rows.add(fact, number)
            self._classes.setdefault(rows.text(fact[2]), fact[2])
        return rows.grid(rows.declarations(self._is_numeric), ReadOptions())


@contextmanager
def _in_prolog_terms() -> Iterator[None]:
    """The readers' errors name a line and command-line options, and here there are neither."""
    try:
        yield
    except InputError as error:
        message = re.sub(r"\A(\w+/3):(\d+)", r"\1, row \2", str(error))
        raise InputError(re.sub(r"; [^;]* --[^;]*\Z", "", message)) from error
