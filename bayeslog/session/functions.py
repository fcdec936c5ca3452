"""Python functions and generators as predicates."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from time import monotonic
from typing import Any, NamedTuple

from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.database.declarations import Indicator, builtin
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.terms import errors
from bayeslog.prolog.terms.traverse import subterms
from bayeslog.prolog.terms.types import (
    Compound,
    PrologString,
    Term,
    fresh,
    indicator,
    is_callable,
    parts,
)
from bayeslog.session.conversion import Converter
from bayeslog.session.errors import PrologError

_SOURCE = "Python"
# How many exceptions are remembered, in case Prolog lets one pass or throws it again.
_REMEMBERED = 8
_NO_MORE = object()


class PythonFunction(NamedTuple):
    """Its predicate takes the function's `inputs` arguments, and then its `outputs` results."""

    run: Callable[..., Any]
    name: str
    inputs: int
    outputs: int

    @classmethod
    def of(
        cls, run: Callable[..., Any], name: str | None, inputs: int | None, outputs: int
    ) -> "PythonFunction":
        """The name and the number of inputs are the function's own, unless they are given."""
        if not callable(run):
            raise TypeError("give the function first, and then its name: register(function, name)")
        name = name or getattr(run, "__name__", "<lambda>")
        if name == "<lambda>":
            raise ValueError("this function has no name; give one with name=")
        if inputs is None:
            inputs = _required_arguments(run, name)
        if inputs < 0 or outputs < 0:
            raise ValueError("inputs and outputs are numbers of arguments, from 0 up")
        return cls(run, str(name), inputs, outputs)


def _required_arguments(run: Callable[..., Any], name: str) -> int:
    from inspect import Parameter, signature

    with suppress(ValueError):
        parameters = signature(run).parameters.values()
        required = [each.kind for each in parameters if each.default is Parameter.empty]
        if Parameter.VAR_POSITIONAL not in required:
            return sum(kind <= Parameter.POSITIONAL_OR_KEYWORD for kind in required)
    raise ValueError(f"cannot tell how many arguments {name} takes; say so with inputs=")


class Functions:
    """Get a session's with `engine.part(Functions)`."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self.by_key: dict[Indicator, PythonFunction] = {}
        self._raised: deque[tuple[PrologString, Exception]] = deque(maxlen=_REMEMBERED)

    def define(self, function: PythonFunction) -> None:
        """Give the predicate one clause, which calls the function, in place of any it had."""
        key = function.name, function.inputs + function.outputs
        predicate = self._engine.database.own(key)
        head = (function.name, *(fresh() for _ in range(key[1])))
        body = ("$python", head if key[1] else function.name)
        self.by_key[key] = function
        predicate.clauses.replace([Clause(head, body, False, _SOURCE)])
        predicate.defined, predicate.dynamic, predicate.source = True, False, _SOURCE
        self._engine.database.changed(predicate)
        self._engine.database.on_loading.ring()

    def ball_for(self, exception: Exception, culprit: Term) -> Term:
        """What Prolog sees of an exception."""
        if isinstance(exception, PrologError):
            with suppress(TypeError, ValueError):
                return Converter().to_terms([exception.term])[0]
        message = PrologString(str(exception))
        self._raised.append((message, exception))
        formal = ("python_error", type(exception).__name__, message)
        return ("error", formal, ("context", culprit, fresh()))

    def exception_behind(self, ball: Term) -> Exception | None:
        """The exception that a ball was made for. Copies of a ball share its string."""
        raised = {id(message): exception for message, exception in self._raised}
        return next((raised[id(part)] for part in subterms(ball) if id(part) in raised), None)


class _Call:
    """One call of a function, for a goal."""

    def __init__(self, m: Machine, function: PythonFunction, goal: Compound) -> None:
        self._m = m
        self._function = function
        self._goal = goal
        self._converter = Converter()

    def start(self, then: Step) -> Step | None:
        m, function = self._m, self._function
        args = self._converter.to_values(self._goal[1 : 1 + function.inputs])
        result = self._in_python(function.run, *args)
        if not isinstance(result, Iterator):
            return then if self._in_python(self._accepts, result) else None
        if close := getattr(result, "close", None):
            m.cleanups.append((len(m.choices) + 1, lambda: self._in_python(close)))
        return self._resume((None, None, result, then), m)

    def _resume(self, choice: Step, m: Machine) -> Step | None:
        """Take one more result. Reading ahead would run the generator further than is asked."""
        _, _, results, then = choice
        m.push(self._resume, results, then)
        result = self._in_python(next, results, _NO_MORE)
        if result is _NO_MORE:
            m.cut(len(m.choices) - 1)
            return None
        return then if self._in_python(self._accepts, result) else None

    def _accepts(self, result: Any) -> bool:
        """Unify the outputs with a result."""
        _, name, inputs, outputs = self._function
        if not outputs:
            return result is None or bool(result)
        if result is None:
            return False
        if outputs > 1 and not (isinstance(result, tuple | list) and len(result) == outputs):
            raise TypeError(f"{name} has {outputs} outputs, so it must give a tuple of {outputs}")
        terms = self._converter.to_terms(result if outputs > 1 else [result])
        return all(map(self._m.unify, self._goal[1 + inputs :], terms))

    def _in_python(self, action: Callable[..., Any], *args: Any) -> Any:
        engine = self._m.engine
        # A call that starts after the time has run out is a cleanup, which may finish.
        check = engine.limits.check if monotonic() <= engine.limits.deadline else lambda: None
        try:
            result = action(*args)
        except Exception as exception:
            check()
            culprit = indicator(self._goal[0], len(self._goal) - 1)
            raise errors.Thrown(engine.part(Functions).ball_for(exception, culprit)) from None
        check()
        return result


@builtin("'$python'(+Goal) is nondet")
def call_function(m: Machine, goal: Term, *, then: Step) -> Step | None:
    """Runs the Python function that is registered for Goal's predicate."""
    if not is_callable(goal):
        raise errors.expected("callable", goal)
    key = parts(goal)[0], len(parts(goal)) - 1
    if (function := m.engine.part(Functions).by_key.get(key)) is None:
        raise errors.existence_error("procedure", indicator(*key))
    return _Call(m, function, parts(goal)).start(then)
