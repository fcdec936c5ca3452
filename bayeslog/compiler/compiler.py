"""Decides what to compile."""

from bayeslog.engine.engine import Engine
from bayeslog.engine.machine import Step, StepFunction
from bayeslog.engine.predicate import Predicate
from bayeslog.store.clause import Clause
from bayeslog.terms.types import Compound


class PythonCompiler:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def predicate(self, predicate: Predicate, call: Step) -> StepFunction | None:
        return None

    def clause(self, predicate: Predicate, clause: Clause, goal: Compound) -> StepFunction | None:
        return None
