"""The calling convention of direct functions."""

from collections.abc import Callable, Container
from enum import Enum, auto
from functools import partial
from typing import Any, NamedTuple, NoReturn, TypeAlias

from bayeslog.prolog.compiler.direct.callees import Callee, Driven, FactTable, Routine
from bayeslog.prolog.compiler.frame import Frame, Kind, as_tuple
from bayeslog.prolog.compiler.goals import Call, Rule, last_goals
from bayeslog.prolog.compiler.source import Function
from bayeslog.prolog.compiler.unification import expression
from bayeslog.prolog.machine.housekeeping import GiveUp
from bayeslog.prolog.terms.traverse import subterms
from bayeslog.prolog.terms.types import Compound, Term, Var

# Gives the function to call with these values, and with others like them.
VersionFor: TypeAlias = Callable[[tuple[Any, ...]], Callable[..., Any]]


class Wanted(Enum):
    """Which solutions a caller takes."""

    # The function returns its results, or None to fail. It gives up if there may be a second.
    ONLY = auto()
    # The same, for a caller that would cut the others away.
    FIRST = auto()
    # A generator. When it is resumed, it takes back the bindings that its caller has made since.
    ALL = auto()


class Use(NamedTuple):
    """A callee, and the positions at which a call has a variable that is seen nowhere before."""

    callee: Callee
    new: tuple[int, ...]

    @classmethod
    def of(cls, goal: Call, known: Container[Var]) -> "Use":
        mentions = [part for part in subterms(("", *goal.args)) if type(part) is Var]
        new = (
            position
            for position, arg in enumerate(goal.args)
            if type(arg) is Var and arg not in known and mentions.count(arg) == 1
        )
        return cls(goal.predicate, tuple(new))

    @property
    def is_counting(self) -> bool:
        """Whether it is between/3, asked for each number in turn."""
        owner = self.callee.owner
        return bool(owner.builtin) and owner.key == ("between", 3) and self.new == (2,)


class NeedsChoice(GiveUp):
    """A call for the only solution may have another."""


def give_up(*_: object) -> NoReturn:
    raise GiveUp


class Shortcut:
    """The call sites of a direct function. Each learns at its first call which version it needs."""

    # The site that all stepwise code shares, as that of a dynamic rule must not be kept for ever.
    function: Callable[..., Any]

    def __init__(self, use: Use, wanted: Wanted) -> None:
        self.use, self.wanted = use, wanted
        # The positions of the arguments that the function hands back: one alone, or else a tuple.
        self.results = _results(use, wanted)
        # The calls that were found to have several solutions, one for each time it was rewritten.
        self.rewritten_for: list[Use] = []
        self.is_open = True
        self._sites: list[tuple[dict[str, Any], str]] = [(vars(self), "function")]

    def offer(self, version_for: VersionFor) -> None:
        """Have each site choose its function again."""
        self._version_for = version_for
        for namespace, name in self._sites:
            namespace[name] = partial(self._first_call, namespace, name)

    def _first_call(self, namespace: dict[str, Any], name: str, *values: Any) -> Any:
        function = namespace[name] = self._version_for(values)
        return function(*values)

    def close(self) -> None:
        self.is_open = False
        self.offer(lambda _: give_up)

    def given(self, args: Compound) -> list[Term]:
        return [arg for position, arg in enumerate(args) if position not in self.results]

    def call(self, frame: Frame, args: Compound) -> str:
        """An expression for calling the function."""
        arguments = "".join(f", {expression(frame, arg)}" for arg in self.given(args))
        if not (unit := frame.unit).is_direct:
            return f"{unit.constant(self)}.function(m{arguments})"
        if self.use.callee.owner.builtin and isinstance(self.use.callee, Driven):
            frame.code.line("next(m.calls)")
        self._sites.append((unit.namespace, name := unit.name("f")))
        unit.namespace[name] = partial(self._first_call, unit.namespace, name)
        return f"{name}(m{arguments})"

    def handing_on(self, code: Function) -> str:
        """The statement with which a version leaves a call to the one for its mode."""
        call = f"switch{as_tuple(code.parameters)}"
        return f"return (yield from {call})" if self.wanted is Wanted.ALL else f"return {call}"

    def take_results(self, frame: Frame, returned: str, args: Compound) -> None:
        """After a call whose value is in the local `returned`."""
        names = [returned] * len(self.results)
        if len(names) > 1:
            names = [frame.home(args[position]) for position in self.results]
            frame.code.line(f"{packed(names)} = {returned}")
        self.note_results(frame, names, args)

    def note_results(self, frame: Frame, names: list[str], args: Compound) -> None:
        """After a call whose results are in these locals."""
        frame.forget_unbound()
        for position, name in zip(self.results, names, strict=True):
            frame.values[args[position]] = name
            if isinstance(self.use.callee, FactTable):
                frame.kinds[name] = Kind.NONVAR


def packed(results: list[str]) -> str:
    return results[0] if len(results) == 1 else as_tuple(results)


def _results(use: Use, wanted: Wanted) -> tuple[int, ...]:
    callee = use.callee
    if isinstance(callee, Driven) and callee.owner.builtin:
        return use.new if use.is_counting and wanted is Wanted.ALL else ()
    if wanted is Wanted.ONLY or not isinstance(callee, Routine):
        return use.new
    # To build on the result of its own last call, a search would need a frame for each round, and
    # each solution would pass through them all. With a variable there, it is a loop.
    return tuple(
        position
        for position in use.new
        if all(_hands_on(callee, rule, position) for rule in callee.rules)
    )


def _hands_on(routine: Routine, rule: Rule, position: int) -> bool:
    return all(
        goal.args[position] is rule.head[position + 1]
        for goal in last_goals(rule.goals)
        if isinstance(goal, Call) and goal.predicate is routine
    )
