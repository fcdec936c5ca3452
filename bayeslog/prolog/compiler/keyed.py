"""A static predicate too large to compile whole, compiled for each busy first argument."""

from collections.abc import Callable, Hashable
from itertools import islice
from typing import Final, TypeAlias

from bayeslog.prolog.compiler.goals import MOST_FACTS
from bayeslog.prolog.database.chain import float_key
from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.database.predicate import Predicate
from bayeslog.prolog.machine.machine import Machine, Step, StepFunction, fail
from bayeslog.prolog.machine.resolution import USES_WORTH_COMPILING, by_clause
from bayeslog.prolog.terms.types import Term, Var, fresh

_MOST_KEYS: Final = 1000

# Compiles these clauses for calls like this one, if it can.
CompileSome: TypeAlias = Callable[[list[Clause], Step], StepFunction | None]


def keyed_entry(predicate: Predicate, compile_some: CompileSome) -> StepFunction:
    general = by_clause(predicate)
    entries: dict[Hashable, StepFunction] = {}
    uses: dict[Hashable, int] = {}

    def entry_for(first: Term, step: Step) -> StepFunction:
        if type(first) is tuple:
            first = (first[0], *(fresh() for _ in first[1:]))
        goal = (predicate.name, first, *(fresh() for _ in range(predicate.arity - 1)))
        clauses = list(islice(predicate.clauses.matching(goal), MOST_FACTS + 1))
        if len(clauses) > MOST_FACTS:
            return general
        return (compile_some(clauses, step) or general) if clauses else fail

    def enter(step: Step, m: Machine) -> Step | None:
        first = step[1]
        while type(first) is Var:
            first = first.ref
        key = (first[0], len(first)) if type(first) is tuple else first
        if type(first) is float:
            key = float_key(first)
        if key in entries:
            entry = entries[key]
            return (entry if m.engine.plain_steps else m.twin(entry))(step, m)
        if first is not None and len(entries) < _MOST_KEYS:
            if len(uses) > _MOST_KEYS:
                uses.clear()
            uses[key] = uses.get(key, 0) + 1
            if uses[key] == USES_WORTH_COMPILING:
                entries[key] = entry_for(first, step)
        return general(step, m)

    enter.indicator = predicate.indicator  # type: ignore[attr-defined]
    return enter
