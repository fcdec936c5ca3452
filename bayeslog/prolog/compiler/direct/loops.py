"""The loop around a direct function's clauses, which spares Python's stack.

A call to the function itself, with no alternative left, is another lap. Goals that follow that call
wait on a stack of the function's own: a chain of tuples, each with the values that its goals need.
"""

from typing import NamedTuple

from bayeslog.prolog.compiler.direct.uses import packed
from bayeslog.prolog.compiler.frame import Frame, as_tuple, assignments
from bayeslog.prolog.compiler.source import Function
from bayeslog.prolog.terms.types import Var


class _Postponed(NamedTuple):
    """Goals that follow a lap."""

    code: Function
    # The line of the loop that saves these values, which its code finds in the locals `names`.
    line: int
    values: list[str]
    names: list[str]


class Loop:
    def __init__(self, function: Function, results: int) -> None:
        self.function = function
        self.body = function.part(function.depth + 1)
        # The locals that hold a lap's results while the goals after it run.
        self.results = [f"result{number}" for number in range(results)]
        self._has_laps = False
        self._postponed: list[_Postponed] = []
        # The lines at which the only solution is found, each with its results.
        self._endings: list[tuple[Function, int, list[str]]] = []

    def unless_goals_wait(self, statement: str, otherwise: str) -> str:
        """A `return` statement that gives `otherwise` instead if it would skip waiting goals."""
        self.function.line("stack = None")
        return f"{statement} if stack is None else {otherwise}"

    def go_round(self, arguments: list[str]) -> None:
        self._has_laps = True
        changes = assignments(self.function.parameters[1:], arguments)
        self.body.line("; ".join([*changes, "continue"]))

    def postpone(self, frame: Frame, needed: list[Var]) -> Frame:
        """The frame for goals that are to run after the next lap."""
        values, names, resumed = frame.carried(needed)
        resumed.code = self.function.part(0)
        self._postponed.append(_Postponed(resumed.code, self.body.reserve(), values, names))
        return resumed

    def end(self, code: Function, results: list[str]) -> None:
        self._endings.append((code, code.reserve(), results))

    def finish(self, checks_limits: bool) -> None:
        for code, line, results in self._endings:
            changes = assignments(self.results, results)
            go_on = "; ".join([*changes, "break" if code is self.body else "continue"])
            code.fill(line, go_on if self._postponed else f"return {packed(results)}")
        # The entries of the stack are numbered only if there is more than one kind.
        is_numbered = len(self._postponed) > 1
        for number, (code, line, values, names) in enumerate(self._postponed):
            if is_numbered:
                values, names = [str(number), *values], ["_", *names]
            self.body.fill(line, f"stack = {as_tuple([*values, 'stack'])}")
            code.lines.insert(0, f"{as_tuple([*names, 'stack'])} = stack")
        function, counts_laps = self.function, checks_limits or self._has_laps
        with function.block("for _ in m.laps:" if counts_laps else "while True:"):
            function.lines += self.body.lines
        function.line("else: raise GiveUp")
        if self._postponed:
            with function.block("while stack is not None:"):
                self._resume(range(len(self._postponed)))
            function.line(f"return {packed(self.results)}")

    def _resume(self, numbers: range) -> None:
        """Find the goals for the top of the stack by halving. Each ends with a jump."""
        function = self.function
        if middle := len(numbers) // 2:
            with function.block(f"if stack[0] < {numbers[middle]}:"):
                self._resume(numbers[:middle])
            self._resume(numbers[middle:])
        else:
            lines = self._postponed[numbers[0]].code.lines
            function.lines += (" " * function.depth + line for line in lines)
