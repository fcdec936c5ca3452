"""An open query, as an iterator of answers."""

import sys
from collections.abc import Generator, Iterator, Mapping
from functools import partial
from typing import Any, Self

from bayeslog.lab.advice import Advice
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.queries import solutions
from bayeslog.prolog.terms.types import Term, Var, deref
from bayeslog.session.bindings import is_shown, residual_goals
from bayeslog.session.conversion import Converter
from bayeslog.session.stretches import Stretches


class Answer(dict[str, Any]):
    """The values of a query's variables, by name."""

    # The constraints and delayed goals that still wait on them, such as `dif(X, a)`.
    pending: tuple[Any, ...] = ()

    def __bool__(self) -> bool:
        """Even with no variables it must not read as false in `if p.query_once(...)`."""
        return True

    def __repr__(self) -> str:
        goals = ", ".join(map(repr, self.pending))
        return f"{super().__repr__()}{f' pending {goals}' if goals else ''}"


class Query(Iterator[Answer]):
    """Finds each answer when it is asked for. `close`, `with` or dropping it ends it early."""

    def __init__(
        self, engine: Engine, goal: str, inputs: Mapping[str, object], time_limit: float | None
    ) -> None:
        if not isinstance(goal, str):
            raise TypeError('the goal must be text; to run a Term, use query("G", {"G": term})')
        stretches = Stretches(engine, time_limit)
        parsed = stretches.run(partial(engine.reader.parse, goal))
        _bind(parsed.variables, inputs)
        stretches.advice = Advice(engine, parsed.variables)
        shown = {
            name: var
            for name, var in parsed.variables.items()
            if name not in inputs and is_shown(name)
        }
        self._answers = _stepped(stretches, _answers(engine, stretches, parsed.term, shown))

    def __next__(self) -> Answer:
        return next(self._answers)

    def close(self) -> None:
        """Give up the remaining answers, and run any cleanups that wait for that."""
        self._answers.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _bind(variables: Mapping[str, Var], inputs: Mapping[str, object]) -> None:
    converter = Converter()
    for name, value in inputs.items():
        if name not in variables:
            known = ", ".join(variables) or "none"
            raise ValueError(f"the goal has no variable {name} to take that input; it has {known}")
        try:
            (variables[name].ref,) = converter.to_terms([value])
        except (TypeError, ValueError) as error:
            error.add_note(f"in the input {name}")
            raise


def _answers(
    engine: Engine, stretches: Stretches, goal: Term, shown: Mapping[str, Var]
) -> Generator[Answer, None, None]:
    solved = solutions(engine, goal)
    try:
        for m in solved:
            names = {deref(var): name for name, var in shown.items() if type(deref(var)) is Var}
            converter = Converter(names)
            answer = Answer(zip(shown, converter.to_values(shown.values()), strict=True))
            if goals := residual_goals(m, ("", *shown.values())):
                answer.pending = tuple(converter.to_values(goals))
            yield answer
        stretches.exhausted_goal = goal
    finally:
        solved.close()


def _stepped(
    stretches: Stretches, answers: Generator[Answer, None, None]
) -> Generator[Answer, None, None]:
    """The same answers, each found in a stretch of its own, as is their ending."""
    while (answer := stretches.run(lambda: next(answers, None))) is not None:
        try:
            yield answer
        except GeneratorExit:
            # A query that is still open when Python exits has too little left to run with.
            if not sys.is_finalizing():
                stretches.run(answers.close)
            raise
