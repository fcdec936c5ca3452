"""Python source under construction. Users' terms go in by reference, never as text."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any, Final

from bayeslog.engine.arithmetic import evaluate
from bayeslog.engine.machine import StepFunction
from bayeslog.engine.predicate import Predicate
from bayeslog.engine.watching import settled
from bayeslog.terms.errors import PrologError, evaluation_error
from bayeslog.terms.order import compare
from bayeslog.terms.traverse import copy
from bayeslog.terms.types import String, Var, make_list
from bayeslog.terms.unify import unify_compounds

# Python refuses 100 levels of indentation.
_DEEPEST_INDENT: Final = 90

_RUNTIME: Final = {
    # A loop returns to the machine this often, so that it can check the limits.
    "LAPS": (None,) * 250,
    "PrologError": PrologError,
    "String": String,
    "Var": Var,
    "compare": compare,
    "copy": copy,
    "evaluate": evaluate,
    "evaluation_error": evaluation_error,
    "make_list": make_list,
    "settled": settled,
    "unify_compounds": unify_compounds,
}

_FUNCTION: Final = """
def {name}(step, m):
 try:
{body}
 except OverflowError:
  raise evaluation_error("float_overflow") from None
 except PrologError as error:
  error.name_culprit(*indicator[1:])
  raise
{name}.indicator = indicator
"""


class TooComplex(Exception):
    """The clause is better left to the interpreter."""


class Function:
    """The lines of one step function."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.lines: list[str] = []
        self.depth = 2

    def line(self, text: str) -> int:
        """Add a line, and give its number."""
        self.lines.append(" " * self.depth + text)
        return len(self.lines) - 1

    def indent(self, header: str) -> None:
        self.line(header)
        self.depth += 1
        if self.depth > _DEEPEST_INDENT:
            raise TooComplex

    @contextmanager
    def block(self, header: str) -> Iterator[None]:
        depth = self.depth
        self.indent(header)
        first = len(self.lines)
        yield
        if len(self.lines) == first:
            self.line("pass")
        self.depth = depth


class Module:
    """The functions of one predicate, which share their constants."""

    def __init__(self, predicate: Predicate) -> None:
        self.namespace: dict[str, Any] = {**_RUNTIME, "indicator": predicate.indicator}
        self._constants: dict[int, str] = {}
        self._numbers = count()
        self._unfinished: list[Function] = []

    def name(self, prefix: str) -> str:
        return f"{prefix}{next(self._numbers)}"

    def constant(self, value: object) -> str:
        if id(value) not in self._constants:
            self._constants[id(value)] = self.name("c")
            self.namespace[self._constants[id(value)]] = value
        return self._constants[id(value)]

    def function(self, parameters: list[str], name: str | None = None) -> Function:
        """Start a function whose step holds these values after the function itself."""
        function = Function(name or self.name("step"))
        function.line(f"_, {', '.join(parameters)} = step")
        self._unfinished.append(function)
        return function

    def finish(self, main: Function) -> StepFunction:
        """Define the functions that have been started, and give one of them."""
        functions, self._unfinished = self._unfinished, []
        source = "".join(
            _FUNCTION.format(name=each.name, body="\n".join(each.lines)) for each in functions
        )
        exec(compile(source, "<prolog>", "exec"), self.namespace)
        return self.namespace[main.name]  # type: ignore[no-any-return]

    def discard(self) -> None:
        self._unfinished = []
