"""Constraints that share values out among variables: all_different and its kin.

The stronger ones find one matching of variables to values, and from it every value that some
matching uses (Régin's method).
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from bayeslog.prolog.solver import domains
from bayeslog.prolog.solver.propagation import (
    CostlyPropagator,
    Event,
    FdVariable,
    Inconsistent,
    Naming,
    Propagator,
    Store,
)
from bayeslog.prolog.terms.types import Term, make_list


class AllDifferent(Propagator):
    """Takes each variable's value from the others."""

    event: Event = "on_value"
    name = "all_different"

    def __init__(self, variables: Iterable[FdVariable]) -> None:
        self.variables = self.open = tuple(variables)

    def watch(self) -> list[dict[Propagator, Any]]:
        joined = super().watch()
        unknown = tuple([x for x in self.variables if x.lo != x.hi])
        if self.event == "on_value" and len(joined) == len(unknown):
            for watchers in joined:
                watchers[self] = unknown, (0,)
        return joined

    def run(self, store: Store) -> None:
        taken = [x.lo for x in self.open if x.lo == x.hi]
        if taken:
            if len(taken) > 1 and len(set(taken)) < len(taken):
                raise Inconsistent
            store.assign(self, "open", tuple([x for x in self.open if x.lo != x.hi]))
            for value in taken:
                for x in self.open:
                    if x.lo <= value <= x.hi:
                        store.remove(x, value)

    def goal(self, name: Naming) -> Term:
        return (self.name, make_list(map(name, self.variables)))


class AllDistinct(AllDifferent, CostlyPropagator):
    """Also sees when some k variables need k values between them."""

    event = "on_domain"
    name = "all_distinct"

    def run(self, store: Store) -> None:
        super().run(store)
        if len(self.open) > 2:
            store.deferred[self] = None

    def revise(self, store: Store) -> None:
        # A variable with a value for everyone takes no part in a shortage.
        tight = [x for x in self.open if domains.size(x.domain) < len(self.open)]
        if len(tight) < 2:
            return
        matching = _Matching([domains.values(x.domain) for x in tight], lambda _: 1)
        own = dict(zip(tight, matching.chosen, strict=True))
        for group in matching.used_up():
            for x in self.open:
                if own.get(x) not in group:
                    for value in group:
                        store.remove(x, value)


class Cardinality(CostlyPropagator):
    """Each key is the value of as many items as its count says."""

    def __init__(self, items: Sequence[FdVariable], counts: Mapping[int, FdVariable]) -> None:
        self.items = tuple(items)
        self.counts = tuple(counts.items())
        self.variables = (*items, *counts.values())

    def revise(self, store: Store) -> None:
        options = [domains.values(x.domain) for x in self.items]
        certain = Counter(values[0] for values in options if len(values) == 1)
        possible = Counter(value for values in options for value in values)
        for key, count in self.counts:
            store.bound(count, certain[key], possible[key])
            if certain[key] < possible[key] == count.lo:
                for x, values in zip(self.items, options, strict=True):
                    if key in values:
                        store.fix(x, key)
        counts = dict(self.counts)
        matching = _Matching(options, lambda key: counts[key].hi)
        for group in matching.used_up():
            for x, values, chosen in zip(self.items, options, matching.chosen, strict=True):
                if chosen not in group:
                    for value in group.intersection(values):
                        store.remove(x, value)

    def goal(self, name: Naming) -> Term:
        pairs = make_list(("-", key, name(count)) for key, count in self.counts)
        return ("global_cardinality", make_list(map(name, self.items)), pairs)


class Circuit(AllDistinct):
    """Variable i names the node after node i, and every node can be reached from every other."""

    name = "circuit"

    def run(self, store: Store) -> None:
        super().run(store)
        store.deferred[self] = None

    def revise(self, store: Store) -> None:
        after = {node: domains.values(x.domain) for node, x in enumerate(self.variables, 1)}
        if any(len(_reachable(graph, [1])) < len(after) for graph in (after, _reversed(after))):
            raise Inconsistent
        super().revise(store)


class _Matching:
    """Chooses one option from each list, and no value more often than its capacity."""

    def __init__(self, options: list[list[int]], capacity: Callable[[int], int]) -> None:
        self._options = options
        self._holders: dict[int, list[int]] = {value: [] for each in options for value in each}
        self._room = {value: capacity(value) for value in self._holders}
        self.chosen = [0] * len(options)
        for chooser in range(len(options)):
            self._place(chooser)

    def used_up(self) -> Iterator[set[int]]:
        """Groups of values that in every matching go to those who have them in this one."""
        swaps = {
            value: [other for holder in holders for other in self._options[holder]]
            for value, holders in self._holders.items()
        }
        backwards = _reversed(swaps)
        spare = _reachable(backwards, [value for value, room in self._room.items() if room])
        left = swaps.keys() - spare
        while left:
            start = [left.pop()]
            group = _reachable(swaps, start) & _reachable(backwards, start)
            left -= group
            yield group

    def _place(self, newcomer: int) -> None:
        """Give it a value, moving as few others as that takes."""
        wanted_by: dict[int, tuple[int, int | None]] = {}
        movers: list[tuple[int, int | None]] = [(newcomer, None)]
        for mover in movers:
            for value in self._options[mover[0]]:
                if value not in wanted_by:
                    wanted_by[value] = mover
                    if self._room[value]:
                        self._room[value] -= 1
                        self._shift(value, wanted_by)
                        return
                    movers += [(holder, value) for holder in self._holders[value]]
        raise Inconsistent

    def _shift(self, value: int, wanted_by: Mapping[int, tuple[int, int | None]]) -> None:
        while True:
            chooser, old = wanted_by[value]
            self._holders[value].append(chooser)
            self.chosen[chooser] = value
            if old is None:
                return
            self._holders[old].remove(chooser)
            value = old


def _reversed(graph: Mapping[int, list[int]]) -> dict[int, list[int]]:
    sources: dict[int, list[int]] = {node: [] for node in graph}
    for node, targets in graph.items():
        for target in targets:
            sources[target].append(node)
    return sources


def _reachable(graph: Mapping[int, list[int]], starts: list[int]) -> set[int]:
    found = frontier = set(starts)
    while frontier := set().union(*map(graph.__getitem__, frontier)) - found:
        found = found | frontier
    return found
