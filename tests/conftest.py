import io
import itertools

import pytest

from bayeslog.lab.boot import new_engine
from bayeslog.prolog.loader.consult import Loader
from bayeslog.prolog.machine.queries import succeeds
from bayeslog.prolog.streams.streams import Streams


class Harness:
    """A session whose output and messages are captured."""

    def __init__(self, stdin=""):
        self._out, self._err = io.StringIO(), io.StringIO()
        self.engine = new_engine(Streams(io.StringIO(stdin), self._out, self._err))

    def consult(self, program, source="program"):
        self.engine.part(Loader).consult_text(program, source)
        return self

    def succeeds(self, goal):
        return succeeds(self.engine, self.engine.reader.parse(goal).term)

    def output(self, goal):
        """What the goal writes. It must succeed."""
        start = len(self.written)
        assert self.succeeds(goal), f"failed: {goal}"
        return self.written[start:]

    def all(self, template, goal):
        """The list of solutions as writeq/1 shows it, or the formal part of the error."""
        return self.output(
            f"catch(findall(({template}), ({goal}), Outcome_), error(Outcome_, _), true),"
            " numbervars(Outcome_, 0, _), writeq(Outcome_)"
        )

    @property
    def written(self):
        return self._out.getvalue()

    @property
    def messages(self):
        return self._err.getvalue()


@pytest.fixture(scope="session")
def new_prolog():
    return Harness


@pytest.fixture
def prolog():
    return Harness()


@pytest.fixture
def counted_clock(monkeypatch):
    """Time limits see 10 ms pass at each look at the clock, however busy the computer is."""
    readings = itertools.count(step=0.01)
    for module in ("prolog.machine.limits", "session.functions", "session.stretches"):
        monkeypatch.setattr(f"bayeslog.{module}.monotonic", lambda: next(readings))
