"""Compiles a predicate one mode at a time, each piece when it is first needed."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from bayeslog.prolog.compiler.control import Context
from bayeslog.prolog.compiler.direct.shortcuts import Shortcuts
from bayeslog.prolog.compiler.frame import Frame, as_tuple
from bayeslog.prolog.compiler.goals import Call, Rule, has_few_clauses, is_small, is_static
from bayeslog.prolog.compiler.keyed import keyed_entry
from bayeslog.prolog.compiler.selection import tested_positions
from bayeslog.prolog.compiler.source import SourceUnit, TooComplex
from bayeslog.prolog.compiler.stepwise import Extent, Procedure, Stepwise, write_either
from bayeslog.prolog.compiler.translation import Translator
from bayeslog.prolog.compiler.unification import match, unify
from bayeslog.prolog.compiler.versions import mode_number, numbered_mode, write_switch
from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.database.predicate import Predicate
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.machine import Machine, Step, StepFunction
from bayeslog.prolog.machine.resolution import interpret_clause
from bayeslog.prolog.terms.types import Compound, Term, fresh, indicator


class PythonCompiler:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._translator = Translator(engine)
        self._shortcuts = Shortcuts(self._translator)
        engine.database.on_unlinking.actions.append(self._start_afresh)

    def _start_afresh(self) -> None:
        self._shortcuts.close()
        self._translator = Translator(self._engine)
        self._shortcuts = Shortcuts(self._translator)

    def predicate(self, predicate: Predicate, call: Step) -> StepFunction | None:
        if is_small(predicate):
            return self._compile(predicate, list(predicate.clauses), "all", call[1:-1])
        if not (is_static(predicate) and predicate.arity):
            return None
        return keyed_entry(
            predicate, lambda clauses, step: self._compile(predicate, clauses, "some", step[1:-1])
        )

    def as_it_stands(self, predicate: Predicate, goal: Compound) -> StepFunction | None:
        if not has_few_clauses(predicate):
            return None
        return self._compile(predicate, list(predicate.clauses), "all", goal[1:])

    def clause(self, predicate: Predicate, clause: Clause, goal: Compound) -> StepFunction | None:
        return self._compile(predicate, [clause], "one", goal[1:])

    def matcher(self, clause: Clause) -> Callable[[Machine, Compound, Term], object] | None:
        unit = SourceUnit(indicator(clause.head[0], len(clause.head) - 1))
        frame = Frame(unit, unit.function(["m", "head", "body"]))
        try:
            for name, pattern in [*match(frame, "head", clause.head), ("body", clause.body)]:
                unify(frame, name, pattern)
        except TooComplex:
            return None
        frame.code.line("return True")
        return unit.finish(frame.code)

    def _compile(
        self, predicate: Predicate, clauses: list[Clause], extent: Extent, args: Sequence[Term]
    ) -> StepFunction | None:
        try:
            rules = self._translator.rules(predicate, clauses)
        except (TooComplex, RecursionError):
            return None
        plain_rules = [_interpreting(predicate, clause) for clause in clauses]
        context = Context(predicate, self._shortcuts, self._engine.database.epoch)
        versions = _Versions(Procedure(context, rules, plain_rules, extent))
        return versions[mode_number(args, versions.tested)]


class _Versions(dict[int, StepFunction]):
    """A procedure's entry for each answer to "is it bound?" about the arguments that it tests."""

    def __init__(self, procedure: Procedure) -> None:
        self._procedure = procedure
        self.tested = tested_positions(procedure.rules)

    def __missing__(self, number: int) -> StepFunction:
        mode = numbered_mode(number, self.tested)
        unit = SourceUnit(self._procedure.context.owner.indicator)
        unit.namespace["switch"] = partial(self._first_switch, unit.namespace)
        code = write_either(self._procedure, mode, unit, "plain", Stepwise.write_entry)
        entry = self[number] = unit.finish(code)
        return entry

    def _first_switch(self, namespace: dict[str, Any], *values: Any) -> Step:
        """Write the function that sends a call to the version for its mode, and use it."""
        parameters = self._procedure.parameters
        step = as_tuple(["versions[mode]", *parameters])
        switch: Callable[..., Step] = write_switch(parameters, self.tested, step, versions=self)
        namespace["switch"] = switch
        return switch(*values)


class _Interpreter(NamedTuple):
    entry: StepFunction


def _interpreting(predicate: Predicate, clause: Clause) -> Rule:
    """A rule that only hands its call to the interpreter."""
    args, height = [fresh() for _ in range(predicate.arity)], fresh()
    interpreter = _Interpreter(partial(interpret_clause, predicate, clause))
    return Rule((predicate.name, *args), (Call(interpreter, (*args, height)),), height)
