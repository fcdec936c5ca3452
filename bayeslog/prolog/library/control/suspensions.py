"""What freeze/2, when/2 and dif/2 keep on the variables that they wait for."""

from abc import ABC, abstractmethod
from typing import ClassVar, TypeAlias

from bayeslog.prolog.machine.attributes import Copier, VariableAttribute
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.terms.types import Term, Var, fresh


class Suspension(ABC):
    """Something to do once, when any of some variables is bound, even to another of them."""

    __slots__ = ("awaited", "is_over", "terms")
    module: ClassVar[str]

    def __init__(self, terms: tuple[Term, ...]) -> None:
        self.terms = terms
        self.awaited: list[Var] = []
        # Bound by `withdraw`. It is a variable, so that backtracking resets it.
        self.is_over = fresh()

    @abstractmethod
    def resume(self, m: Machine, then: Step) -> Step | None: ...

    def glance(self) -> bool | None:
        """After a binding: True to go on with nothing to do, False to fail, None to `resume`."""
        return None

    @abstractmethod
    def goals(self, shown: set[object]) -> list[Term]: ...

    def copied(self, copier: Copier) -> "Suspension":
        if self not in copier.shared:
            twin = copier.shared[self] = type(self)(tuple(map(copier.term, self.terms)))
            twin.awaited = [*map(copier.term, self.awaited)]
            self._finish_copy(twin, copier)
        return copier.shared[self]  # type: ignore[no-any-return]

    def _finish_copy(self, twin: "Suspension", copier: Copier) -> None:  # noqa: B027
        """For a subclass that holds more than terms."""

    def wait(self, m: Machine, awaited: list[Var]) -> None:
        self.awaited = awaited
        attributes, module = m.attributes, self.module
        for var in awaited:
            queue = attributes[var].get(module) if var in attributes else None
            if type(queue) is _Queue:
                attributes.put(var, module, _Queue((self, queue.chain), queue.count + 1), m.trail)
            else:
                attributes.put(var, module, _Queue((self, None), 1), m.trail)

    def withdraw(self, m: Machine) -> None:
        """Stop waiting. A variable on which nothing else waits becomes a plain one again."""
        self.is_over.ref = "true"
        m.trail.append(self.is_over)
        attributes, module = m.attributes, self.module
        for var in self.awaited:
            if type(var) is not Var or var not in attributes:
                continue
            if type(queue := attributes[var].get(module)) is not _Queue:
                continue
            if queue.count == 1:
                attributes.remove(var, module, m.trail)
            else:
                attributes.put(var, module, queue.less_one(), m.trail)


# Suspensions as nested pairs, each with the chain of the older ones.
Chain: TypeAlias = "tuple[Suspension, Chain] | None"


class _Queue(VariableAttribute):
    """The suspensions on one variable, newest first, and how many of them are not yet over."""

    __slots__ = ("chain", "count")

    def __init__(self, chain: Chain, count: int) -> None:
        self.chain = chain
        self.count = count

    def less_one(self) -> "_Queue":
        """The queue now that one of its suspensions is over."""
        chain = self.chain
        while chain and chain[0].is_over.ref:
            _, chain = chain
        return _Queue(chain, self.count - 1)

    def unified(self, m: Machine, value: Term, then: Step) -> Step | None:
        chain, first = self.chain, then
        while chain:
            suspension, chain = chain
            if suspension.is_over.ref is None:
                verdict = suspension.glance()
                if verdict is None:
                    first = (_resume, suspension, first)
                elif not verdict:
                    return None
        return first if first is then else _resume(first, m)

    def goals(self, m: Machine, var: Var, shown: set[object]) -> list[Term]:
        return [goal for each in self._waiting() for goal in each.goals(shown)]

    def copied(self, copier: Copier) -> VariableAttribute:
        chain: Chain = None
        for suspension in (waiting := self._waiting()):
            chain = (suspension.copied(copier), chain)
        return _Queue(chain, len(waiting))

    def _waiting(self) -> list[Suspension]:
        return [each for each in reversed(unchained(self.chain)) if each.is_over.ref is None]


def unchained(chain: Chain) -> list[Suspension]:
    suspensions = []
    while chain:
        suspension, chain = chain
        suspensions.append(suspension)
    return suspensions


def _resume(step: Step, m: Machine) -> Step | None:
    _, suspension, then = step
    if suspension.is_over.ref is not None:
        return then  # type: ignore[no-any-return]
    if len(suspension.awaited) > 1:  # The variable that was bound has already lost its queue.
        suspension.withdraw(m)
    return suspension.resume(m, then)  # type: ignore[no-any-return]
