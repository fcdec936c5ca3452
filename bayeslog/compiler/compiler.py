"""Compiles a predicate one mode at a time, each piece when it is first needed."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Final, NamedTuple

from bayeslog.compiler.frame import as_tuple, dereference
from bayeslog.compiler.goals import Call, Translator
from bayeslog.compiler.selection import Procedure, Rule, Selection
from bayeslog.compiler.source import Function, Module, TooComplex
from bayeslog.engine.database import EXAMPLE
from bayeslog.engine.engine import Engine
from bayeslog.engine.machine import Machine, Step, StepFunction
from bayeslog.engine.predicate import Predicate
from bayeslog.engine.resolution import interpret_clause
from bayeslog.store.clause import Clause
from bayeslog.terms.types import Compound, Term, Var, deref, fresh

# Past these sizes the store's indexes find a clause faster than a chain of tests does.
_MOST_RULES: Final = 48
_MOST_FACTS: Final = 16
_MOST_GOALS: Final = 200
_MOST_TESTED_ARGUMENTS: Final = 4
_CLAUSES_PER_RETRY: Final = 3


class PythonCompiler:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def predicate(self, predicate: Predicate, call: Step) -> StepFunction | None:
        may_change = predicate.dynamic or (predicate.name, predicate.arity) == EXAMPLE
        if may_change or not 0 < len(predicate.clauses) <= _MOST_RULES:
            return None
        clauses = list(predicate.clauses)
        if sum(clause.is_ground_fact for clause in clauses) > _MOST_FACTS:
            return None
        return self._compile(predicate, clauses, True, call[1:-1])

    def clause(self, predicate: Predicate, clause: Clause, goal: Compound) -> StepFunction | None:
        return self._compile(predicate, [clause], False, goal[1:])

    def _compile(
        self, predicate: Predicate, clauses: list[Clause], is_whole: bool, args: Sequence[Term]
    ) -> StepFunction | None:
        translator, rules = Translator(self._engine), []
        try:
            for clause in clauses:
                goals = translator.goals(clause.body, predicate.scope, height := fresh())
                rules.append(Rule(clause.head, translator.wake + goals, height))
        except RecursionError:
            return None
        if any(len(rule.goals) > _MOST_GOALS for rule in rules):
            return None
        versions = _Versions(Procedure(predicate, rules, is_whole, translator.is_watched), clauses)
        return versions[tuple(type(deref(args[position])) is Var for position in versions.tested)]


class _Versions(dict[tuple[bool, ...], StepFunction]):
    """A procedure's entry for each answer to "is it unbound?" about the arguments that it tests."""

    def __init__(self, procedure: Procedure, clauses: list[Clause]) -> None:
        self._procedure = procedure
        self._clauses = clauses
        self.tested = [
            position
            for position in range(procedure.predicate.arity)
            if any(type(rule.head[position + 1]) is not Var for rule in procedure.rules)
        ][:_MOST_TESTED_ARGUMENTS]

    def __missing__(self, unbound: tuple[bool, ...]) -> StepFunction:
        mode = {position: not flag for position, flag in zip(self.tested, unbound, strict=True)}
        module = Module(self._procedure.predicate)
        module.namespace["switch"] = partial(self._first_switch, module.namespace)
        entry = self[unbound] = self._write(mode, module, Selection.write_entry)
        return entry

    def _write(
        self, mode: dict[int, bool], module: Module, write: Callable[[Selection], Function]
    ) -> StepFunction:
        def retry(number: int, compares_early: bool) -> str:
            name = f"{'retry' if compares_early else 'in_order'}_{number}"
            numbers = range(number, min(number + _CLAUSES_PER_RETRY, len(self._clauses)))

            def first_retry(choice: Step, m: Machine) -> Step:
                if module.namespace[name] is first_retry:
                    self._write(
                        mode, module, lambda s: s.write_retry(name, numbers, compares_early)
                    )
                return (module.namespace[name], *choice[1:])

            module.namespace.setdefault(name, first_retry)
            return name

        try:
            return module.finish(write(Selection(self._procedure, mode, module, retry)))
        except (TooComplex, RecursionError):
            module.discard()
            rules = [_interpreting(self._procedure.predicate, clause) for clause in self._clauses]
            simpler = self._procedure._replace(rules=rules)
            return module.finish(write(Selection(simpler, mode, module, retry)))

    def _first_switch(self, namespace: dict[str, Any], *values: Any) -> Step:
        """Write the function that sends a call to the version for its mode, and use it."""
        parameters = self._procedure.parameters
        tested = [f"a{position}" for position in self.tested]
        mode = as_tuple(f"type({arg}) is Var" for arg in tested)
        lines = [
            f"def switch({', '.join(parameters)}):",
            *map(dereference, tested),
            f"return {as_tuple([f'versions[{mode}]', *parameters])}",
        ]
        namespace["versions"] = self
        exec("\n ".join(lines), namespace)
        switch: Callable[..., Step] = namespace["switch"]
        return switch(*values)


class _Interpreter(NamedTuple):
    entry: StepFunction


def _interpreting(predicate: Predicate, clause: Clause) -> Rule:
    """A rule that only hands its call to the interpreter."""
    args, height = [fresh() for _ in range(predicate.arity)], fresh()
    interpreter = _Interpreter(partial(interpret_clause, predicate, clause))
    return Rule((predicate.name, *args), (Call(interpreter, (*args, height)),), height)
