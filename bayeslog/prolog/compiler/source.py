"""Python source under construction. Users' terms go in by reference, never as text."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count, pairwise
from typing import Any, Final, TypeAlias

from bayeslog.prolog.arithmetic.evaluation import evaluate
from bayeslog.prolog.machine.engine import Variant
from bayeslog.prolog.machine.housekeeping import GiveUp
from bayeslog.prolog.machine.interpreter import call_closure
from bayeslog.prolog.machine.machine import COMPILED_CODE, Machine, Step, StepFunction
from bayeslog.prolog.terms.order import compare
from bayeslog.prolog.terms.traverse import copy
from bayeslog.prolog.terms.types import Compound, PrologString, Var, is_same_float, make_list
from bayeslog.prolog.terms.unify import unify_compounds

# Python refuses 100 levels of indentation, and 20 of loops. Unifying and laps take the rest.
_DEEPEST_INDENT: Final = 90
_DEEPEST_LOOP: Final = 12
_MOST_LINES: Final = 6000

_RUNTIME: Final = {
    # A predicate that calls itself loops over this, and then lets the machine check the limits.
    "LAPS": (None,) * 250,
    # Python finds these sooner here than among its built-ins.
    **{each.__name__: each for each in (type, len, tuple, str, int)},
    "GiveUp": GiveUp,
    "PrologString": PrologString,
    "Var": Var,
    "call_closure": call_closure,
    "compare": compare,
    "copy": copy,
    "evaluate": evaluate,
    "is_same_float": is_same_float,
    "make_list": make_list,
    "unify_compounds": unify_compounds,
}

WriteTwin: TypeAlias = Callable[[Variant], "Function"]


class TooComplex(Exception):
    """The clause cannot be compiled in this way."""


class Function:
    """The lines of one function, or of a part of one."""

    def __init__(self, name: str, parameters: list[str], depth: int = 1) -> None:
        self.name = name
        self.parameters = parameters
        self.lines: list[str] = []
        self.depth = depth
        # How many loops over solutions are open.
        self.loops = 0
        # For a step function: writes another variant of it, which takes the same steps.
        self.write_twin: WriteTwin | None = None

    def part(self, depth: int) -> "Function":
        """For lines that will be put into this function later, at this depth."""
        return Function(self.name, self.parameters, depth)

    def line(self, text: str) -> int:
        """Add a line, and give its number."""
        self.lines.append(" " * self.depth + text)
        return len(self.lines) - 1

    def reserve(self) -> int:
        """Add a line whose statement is not known yet, and give its number for `fill`."""
        return self.line("pass")

    def fill(self, number: int, statement: str) -> None:
        self.lines[number] = self.lines[number].removesuffix("pass") + statement

    def indent(self, header: str) -> None:
        self.line(header)
        self.depth += 1
        if self.depth > _DEEPEST_INDENT or len(self.lines) > _MOST_LINES:
            raise TooComplex

    @contextmanager
    def block(self, header: str) -> Iterator[None]:
        depth = self.depth
        self.indent(header)
        yield
        self.depth = depth

    @contextmanager
    def loop(self, header: str) -> Iterator[None]:
        self.loops += 1
        if self.loops > _DEEPEST_LOOP:
            raise TooComplex
        with self.block(header):
            yield
        self.loops -= 1

    def is_nearly_too_deep(self) -> bool:
        return self.loops >= _DEEPEST_LOOP - 1 or self.depth > _DEEPEST_INDENT / 2

    def source(self) -> Iterator[str]:
        """The lines of its definition, with `pass` in each block that has stayed empty."""
        header = f"def {self.name}({', '.join(self.parameters)}):"
        for line, following in pairwise([header, *filter(str.strip, self.lines), ""]):
            is_empty_block = line[-1] == ":" and _depth(following) <= _depth(line)
            yield f"{line} pass" if is_empty_block else line


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())


class SourceUnit:
    """The functions of one predicate, which share their constants."""

    def __init__(self, indicator: Compound, is_direct: bool = False) -> None:
        # In direct code no term is changed, and no number is drawn at random.
        self.is_direct = is_direct
        # Errors name the predicate, if it has a name. A loop in a query has none.
        culprit = indicator if indicator[1] else None
        self.namespace: dict[str, Any] = {**_RUNTIME, "indicator": culprit}
        self._constants: dict[int | str, str] = {}
        self._numbers = count()
        self._unfinished: list[Function] = []

    def name(self, prefix: str) -> str:
        return f"{prefix}{next(self._numbers)}"

    def constant(self, value: object) -> str:
        key = value if type(value) is str else id(value)
        if key not in self._constants:
            self._constants[key] = self.name("c")
            self.namespace[self._constants[key]] = value
        return self._constants[key]

    def constants(self, values: Iterable[str | int]) -> str:
        """A function that gives the very object that `constant` names for each of these values."""
        return self.constant({value: self.namespace[self.constant(value)] for value in values}.get)

    def function(self, parameters: list[str], name: str | None = None) -> Function:
        self._unfinished.append(Function(name or self.name("function"), parameters))
        return self._unfinished[-1]

    def step_function(self, values: list[str], name: str | None = None) -> Function:
        """Start a function whose step holds these values after the function itself."""
        function = self.function(["step", "m"], name)
        function.line(f"_, {', '.join(values)} = step")
        return function

    def defer(
        self, name: str, write: Callable[[], Function], write_twin: WriteTwin | None = None
    ) -> None:
        """Write the step function of this name only when it is first run, as many never are."""

        def first_run(step: Step, m: Machine) -> Step:
            if self.namespace[name] is first_run:
                self.extend(write)
            return (self.namespace[name], *step[1:])

        if write_twin:
            first_run.twins = _Twins(self, write_twin)  # type: ignore[attr-defined]
        self.namespace.setdefault(name, first_run)

    def extend(self, write: Callable[[], Function]) -> Callable[..., Any]:
        """Write and define one more function, in a unit that is already in use."""
        self.discard()  # Ctrl-C may have left one half written.
        return self.finish(write())

    def finish(self, main: Function) -> Callable[..., Any]:
        """Define the functions that have been started, and give one of them."""
        functions, self._unfinished = self._unfinished, []
        source = "\n".join(line for each in functions for line in each.source())
        exec(compile(source, COMPILED_CODE, "exec"), self.namespace)
        for each in functions:
            self.namespace[each.name].indicator = self.namespace["indicator"]
            if each.write_twin:
                self.namespace[each.name].twins = _Twins(self, each.write_twin)
        return self.namespace[main.name]  # type: ignore[no-any-return]

    def discard(self) -> None:
        self._unfinished = []


class _Twins(dict[Variant, StepFunction]):
    """The variants of one step function, each written when the machine first asks for it."""

    def __init__(self, unit: SourceUnit, write: WriteTwin) -> None:
        self._unit = unit
        self._write = write

    def __missing__(self, variant: Variant) -> StepFunction:
        twin = self[variant] = self._unit.extend(partial(self._write, variant))
        return twin
