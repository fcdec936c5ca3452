"""Variables, the propagators that watch them, and the loop that runs those to a fixpoint."""

from bisect import bisect_right
from collections.abc import Callable
from itertools import count
from operator import neg
from typing import Any, Final, Literal, TypeAlias

from bayeslog.prolog.solver import domains
from bayeslog.prolog.solver.domains import EVERYTHING, INF, SUP, Domain
from bayeslog.prolog.terms.types import Term, Var
from bayeslog.prolog.terms.unify import Undo

# What a propagator waits for: a single value, a new bound, or the loss of any value.
Event: TypeAlias = Literal["on_value", "on_bounds", "on_domain"]
Renaming: TypeAlias = Callable[["FdVariable"], "FdVariable"]
# Gives the term that stands for a variable in an answer.
Naming: TypeAlias = Callable[["FdVariable"], Term]
# Some variables, and the amounts by which the others among them may not exceed a given one.
# Most problems have so many of these that the store applies them in a loop, without the queue.
Exclusion: TypeAlias = tuple[tuple["FdVariable", ...], tuple[int, ...]]

# X #> Y, Y #> X, X #> 0 would raise the bounds for ever. So an unbounded variable passes on only
# this many changes, until a new constraint mentions it. No solution is lost or gained by that.
_MOST_UNBOUNDED_CHANGES: Final = 4
_WAVES_BETWEEN_CHECKS: Final = 64

# Numbers variables and stores in the order of their making.
_clock: Final = count(1)


class Inconsistent(Exception):
    """The constraints have no solution."""


class FdVariable:
    """An integer in `domain`. A constant is one with a single value."""

    __slots__ = (
        *("domain", "lo", "hi", "var", "made_at", "changes"),
        *("on_value", "on_bounds", "on_domain"),
    )

    def __init__(self, domain: Domain = EVERYTHING, var: Var | None = None) -> None:
        self.domain = domain
        self.lo = domain[0]
        self.hi = domain[-1] - 1
        # The Prolog variable. An auxiliary one, such as the value of a subexpression, has none.
        self.var = var
        self.made_at = next(_clock)
        self.changes = 0
        # Who waits for each event, in order.
        self.on_value: dict[Propagator, Exclusion | None] = {}
        self.on_bounds: dict[Propagator, None] = {}
        self.on_domain: dict[Propagator, None] = {}

    def propagators(self) -> list["Propagator"]:
        """Those that are alive, with the newest first for each event."""
        watching = (*self.on_domain, *self.on_bounds, *self.on_value)
        return [each for each in reversed(watching) if each.is_alive]

    def degree(self) -> int:
        return len(self.on_value) + len(self.on_bounds) + len(self.on_domain)


def constant(value: int) -> FdVariable:
    return FdVariable((value, value + 1))


class Propagator:
    """Takes from its variables' domains the values that its constraint rules out.

    It may leave some, but must fail once all its variables have values that break the constraint.
    Its variables are held in attributes or tuples, which is where `renamed` finds them.
    """

    event: Event = "on_bounds"
    variables: tuple[FdVariable, ...]
    is_alive = True

    def run(self, store: "Store") -> None:
        raise NotImplementedError

    def goal(self, name: Naming) -> Term:
        """The constraint as an answer shows it."""
        raise NotImplementedError

    def truth(self) -> bool | None:
        """Whether the constraint holds, if the domains already settle that."""
        return True if all(x.lo == x.hi for x in self.variables) else None

    def renamed(self, rename: Renaming) -> "Propagator":
        """The same constraint on other variables."""
        twin = object.__new__(type(self))
        vars(twin).update({key: _renamed(value, rename) for key, value in vars(self).items()})
        return twin

    def simplified(self) -> "Propagator":
        """What to post in its place after two of its variables may have become one."""
        return self

    def watch(self) -> list[dict["Propagator", Any]]:
        """Join the variables' sets of watchers, and give those sets."""
        joined = []
        for x in self.variables:
            if x.lo != x.hi and self not in (watchers := getattr(x, self.event)):
                watchers[self] = None
                joined.append(watchers)
        return joined


class Apart(Propagator):
    """X - Y is none of the `gaps`."""

    event: Event = "on_value"
    gaps: tuple[int, ...]

    def watch(self) -> list[dict[Propagator, Any]]:
        x, y = self.variables
        if x.lo == x.hi or y.lo == y.hi or x is y:
            return super().watch()
        x.on_value[self] = (y,), tuple(map(neg, self.gaps))
        y.on_value[self] = (x,), self.gaps
        return [x.on_value, y.on_value]

    def run(self, store: "Store") -> None:
        x, y = self.variables
        for gap in self.gaps:
            if x.lo == x.hi:
                store.remove(y, x.lo - gap)
            elif y.lo == y.hi:
                store.remove(x, y.lo + gap)


class CostlyPropagator(Propagator):
    """One that waits until the cheap ones have done all they can."""

    event: Event = "on_domain"

    def run(self, store: "Store") -> None:
        store.deferred[self] = None

    def revise(self, store: "Store") -> None:
        raise NotImplementedError


def _renamed(value: Any, rename: Renaming) -> Any:
    if type(value) is FdVariable:
        return rename(value)
    if type(value) is tuple:
        return tuple([_renamed(item, rename) for item in value])
    return value.renamed(rename) if isinstance(value, Propagator) else value


class Store(Undo):
    """One round of changes, such as a new constraint and all that follows.

    It is also the one entry on the trail that undoes them.
    """

    __slots__ = (
        *("made_at", "old_domains", "queue", "deferred", "aliases"),
        *("_assigned", "_posted", "_fixed"),
    )

    def __init__(self) -> None:
        self.made_at = next(_clock)
        self.old_domains: dict[FdVariable, Domain] = {}
        self.queue: dict[Propagator, None] = {}
        self.deferred: dict[CostlyPropagator, None] = {}
        # Pairs of variables that were found to be equal.
        self.aliases: list[tuple[FdVariable, FdVariable]] = []
        self._assigned: list[tuple[FdVariable | Propagator, str, object]] = []
        # Each new propagator, and the watchers that it has joined.
        self._posted: list[tuple[Propagator, list[dict[Propagator, Any]]]] = []
        # Those that have got a value, and whose watchers have yet to hear of it.
        self._fixed: list[FdVariable] = []

    def run(self) -> None:
        for x, domain in self.old_domains.items():
            x.domain = domain
            x.lo = domain[0]
            x.hi = domain[-1] - 1
        while self._assigned:
            setattr(*self._assigned.pop())
        for _, joined in self._posted:
            for watchers in joined:
                watchers.popitem()

    def is_needless(self, oldest: "Store") -> bool:
        """Backtracking that undoes the oldest round also drops the variables made since."""
        touched = [*self.old_domains]
        for owner, *_ in self._assigned + self._posted:
            touched += owner.variables if isinstance(owner, Propagator) else (owner,)
        if any(x.made_at < oldest.made_at for x in touched):
            return False
        for x in self.old_domains:
            if x.lo == x.hi:
                # It and its propagators refer to each other, and the cycle collector is paused.
                x.on_value, x.on_bounds, x.on_domain = {}, {}, {}
        return True

    def assign(self, owner: FdVariable | Propagator, attribute: str, value: object) -> None:
        """Set an attribute until this round is undone."""
        self._assigned.append((owner, attribute, getattr(owner, attribute)))
        setattr(owner, attribute, value)

    def post(self, propagator: Propagator) -> None:
        self._posted.append((propagator, joined := propagator.watch()))
        if propagator.event != "on_value" or len(joined) < len(propagator.variables):
            self.queue[propagator] = None

    def retire(self, propagator: Propagator) -> None:
        self._assigned.append((propagator, "is_alive", True))
        propagator.is_alive = False

    def merge(self, old: FdVariable, new: FdVariable) -> None:
        """Hand the domain and the constraints of one variable to another."""
        for propagator in old.propagators():
            self.post(propagator.renamed(lambda x: new if x is old else x).simplified())
            self.retire(propagator)
        self.restrict(new, old.domain)

    def propagate(self, check_limits: Callable[[], None]) -> None:
        queue, deferred, fixed, waves = self.queue, self.deferred, self._fixed, 0
        while True:
            while queue or fixed:
                while fixed:
                    self._pass_on(fixed.pop())
                for propagator in list(queue):
                    del queue[propagator]
                    if propagator.is_alive:
                        propagator.run(self)
                waves += 1
                if not waves % _WAVES_BETWEEN_CHECKS:
                    check_limits()
            if not deferred:
                return
            del deferred[costly := next(iter(deferred))]
            costly.revise(self)
            check_limits()

    def _pass_on(self, x: FdVariable) -> None:
        value = x.lo
        for propagator, exclusion in x.on_value.items():
            if exclusion is None:
                self.queue[propagator] = None
                continue
            others, gaps = exclusion
            for gap in gaps:
                taken = value + gap
                for y in others:
                    if y.lo <= taken <= y.hi and y is not x:
                        self.remove(y, taken)

    def restrict(self, x: FdVariable, domain: Domain) -> None:
        if (common := domains.intersection(x.domain, domain)) != x.domain:
            self._narrow(x, common)

    def bound(self, x: FdVariable, low: int, high: int) -> None:
        if low <= x.lo:
            self.at_most(x, high)
        elif high >= x.hi:
            self.at_least(x, low)
        else:
            self._narrow(x, domains.clipped(x.domain, low, high + 1))

    def exclude(self, x: FdVariable, low: int, high: int) -> None:
        if low <= x.lo:
            self.at_least(x, high + 1)
        elif high >= x.hi:
            self.at_most(x, low - 1)
        else:
            self.restrict(x, (INF, low, high + 1, SUP))

    def at_least(self, x: FdVariable, low: int) -> None:
        if low > x.lo:
            at = bisect_right(domain := x.domain, low)
            self._narrow(x, (low, *domain[at:]) if at & 1 else domain[at:])

    def at_most(self, x: FdVariable, high: int) -> None:
        if high < x.hi:
            at = bisect_right(domain := x.domain, high)
            self._narrow(x, (*domain[:at], high + 1) if at & 1 else domain[:at])

    def fix(self, x: FdVariable, value: int) -> None:
        if not bisect_right(x.domain, value) & 1:
            raise Inconsistent
        if x.lo != x.hi:
            self._narrow(x, (value, value + 1))

    def remove(self, x: FdVariable, value: int) -> None:
        at = bisect_right(domain := x.domain, value)
        if at & 1:
            edges = [*domain]
            if domain[at - 1] == value:
                if domain[at] == value + 1:
                    del edges[at - 1 : at + 1]
                else:
                    edges[at - 1] = value + 1
            elif domain[at] == value + 1:
                edges[at] = value
            else:
                edges[at:at] = value, value + 1
            self._narrow(x, tuple(edges))

    def _narrow(self, x: FdVariable, domain: Domain) -> None:
        if not domain:
            raise Inconsistent
        if x not in self.old_domains:
            self.old_domains[x] = x.domain
        x.domain = domain
        lo, hi = domain[0], domain[-1] - 1
        if lo != x.lo or hi != x.hi:
            x.lo = lo
            x.hi = hi
            if lo == hi:
                self._fixed.append(x)
            elif (lo is INF or hi is SUP) and self._has_changed_enough(x):
                return
            if x.on_bounds:
                self.queue |= x.on_bounds
        elif (lo is INF or hi is SUP) and self._has_changed_enough(x):
            return
        if x.on_domain:
            self.queue |= x.on_domain

    def _has_changed_enough(self, x: FdVariable) -> bool:
        self.assign(x, "changes", x.changes + 1)
        return x.changes > _MOST_UNBOUNDED_CHANGES
