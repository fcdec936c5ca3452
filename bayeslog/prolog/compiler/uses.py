"""The calling convention of the plain functions that direct.py writes."""

from typing import NamedTuple

from bayeslog.prolog.compiler.frame import FREE, Frame
from bayeslog.prolog.compiler.unification import expression
from bayeslog.prolog.database.predicate import Predicate, Shortcut
from bayeslog.prolog.terms.traverse import subterms
from bayeslog.prolog.terms.types import Compound, Term, Var


class Use(NamedTuple):
    """How a call uses a predicate: which arguments are results, and which others are unbound."""

    predicate: Predicate
    results: tuple[int, ...]
    unbound: tuple[int, ...]

    @classmethod
    def of(cls, frame: Frame, predicate: Predicate, args: Compound) -> "Use":
        mentions = [part for part in subterms(("", *args)) if type(part) is Var]
        variables = {position: arg for position, arg in enumerate(args) if type(arg) is Var}
        new = [p for p, var in variables.items() if var not in frame.values]
        results = tuple(p for p in new if mentions.count(args[p]) == 1)
        free = [
            p for p, var in variables.items() if frame.kinds.get(frame.values.get(var, "")) in FREE
        ]
        return cls(predicate, results, tuple(sorted({*new, *free} - {*results})))

    def given(self, args: Compound) -> list[Term]:
        return [arg for position, arg in enumerate(args) if position not in self.results]

    def call(self, frame: Frame, shortcut: Shortcut, args: Compound) -> str:
        """An expression for calling the function."""
        arguments = "".join(f", {expression(frame, arg)}" for arg in self.given(args))
        return f"{frame.constant(shortcut)}.function(m{arguments})"

    def take_results(self, frame: Frame, returned: str, args: Compound) -> None:
        frame.forget_unbound()
        results = [args[position] for position in self.results]
        if len(results) == 1:
            frame.values[results[0]] = returned
        elif results:
            frame.values |= {var: frame.home(var) for var in results}
            frame.code.line(f"{', '.join(map(frame.home, results))} = {returned}")
