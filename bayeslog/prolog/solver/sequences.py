"""Constraints over lists: element, tuples_in, lex_chain and cumulative."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, pairwise

from bayeslog.prolog.solver import domains
from bayeslog.prolog.solver.linear import equality
from bayeslog.prolog.solver.propagation import (
    CostlyPropagator,
    FdVariable,
    Inconsistent,
    Naming,
    Propagator,
    Store,
)
from bayeslog.prolog.terms.types import Term, fresh, make_list


class Element(Propagator):
    event = "on_domain"

    def __init__(self, index: FdVariable, items: Sequence[FdVariable], value: FdVariable) -> None:
        self.variables = (index, *items, value)

    def run(self, store: Store) -> None:
        variables = self.variables
        index, value = variables[0], variables[-1]
        store.bound(index, 1, len(variables) - 2)
        possible, allowed = [], value.domain
        for position in domains.values(index.domain):
            item = variables[position]
            if item.lo == item.hi and domains.contains(allowed, item.lo):
                possible.append((item.lo, item.lo))
            elif item.lo != item.hi and (common := domains.intersection(item.domain, allowed)):
                possible += domains.runs(common)
            else:
                store.remove(index, position)
        if index.lo == index.hi:
            store.retire(self)
            store.post(equality(variables[index.lo], value))
            return
        store.restrict(value, domains.of_runs(possible))
        if variables.count(index) == 1 == variables.count(value):
            store.queue.pop(self, None)

    def goal(self, name: Naming) -> Term:
        index, *items, value = map(name, self.variables)
        return ("element", index, make_list(items), value)


class Extension(Propagator):
    """The variables are one of the rows."""

    event = "on_domain"

    def __init__(self, variables: Sequence[FdVariable], rows: list[list[int]]) -> None:
        self.variables = tuple(variables)
        self.rows = rows

    def run(self, store: Store) -> None:
        rows = self.rows
        for column, x in enumerate(self.variables):
            if (value := x.lo) == x.hi:
                rows = [row for row in rows if row[column] == value]
            else:
                rows = [row for row in rows if bisect_right(x.domain, row[column]) & 1]
            if (first := self.variables.index(x)) < column:
                rows = [row for row in rows if row[column] == row[first]]
        if not rows:
            raise Inconsistent
        store.assign(self, "rows", rows)
        for column, x in enumerate(self.variables):
            if x.lo != x.hi:
                supported = {row[column] for row in rows}
                if len(supported) < domains.size(x.domain):
                    store.restrict(x, domains.of_values(supported))
        store.queue.pop(self, None)

    def truth(self) -> bool | None:
        return True if sum(x.lo != x.hi for x in self.variables) <= 1 else None

    def goal(self, name: Naming) -> Term:
        tuples = make_list([make_list(map(name, self.variables))])
        return ("tuples_in", tuples, make_list(map(make_list, self.rows)))


class Lexicographic(Propagator):
    """The first list does not come after the second, which is as long."""

    def __init__(self, first: Sequence[FdVariable], second: Sequence[FdVariable]) -> None:
        self.lists = tuple(first), tuple(second)
        self.variables = (*first, *second)
        # The lists are known to be equal before this position.
        self.start = 0

    def run(self, store: Store) -> None:
        first, second = self.lists
        for at in range(self.start, len(first)):
            x, y = first[at], second[at]
            store.at_most(x, y.hi)
            store.at_least(y, x.lo)
            if x.hi < y.lo:
                store.retire(self)
            if x is not y and x.lo != y.hi:
                if at > self.start:
                    store.assign(self, "start", at)
                return

    def goal(self, name: Naming) -> Term:
        return ("lex_chain", make_list(make_list(map(name, each)) for each in self.lists))


class Cumulative(CostlyPropagator):
    """Tasks of a start, duration, end and need never use more than the limit at one time.

    It keeps each task away from the times that the others are certain to fill (time-tabling).
    """

    event = "on_bounds"

    def __init__(self, tasks: Sequence[tuple[FdVariable, ...]], limit: int) -> None:
        self.tasks = tuple(tasks)
        self.limit = limit
        self.variables = tuple(x for task in tasks for x in task)

    def revise(self, store: Store) -> None:
        certain = [(start.hi, end.lo, need.lo) for start, _, end, need in self.tasks]
        changes: Counter[int] = Counter()
        for begin, finish, amount in certain:
            if begin < finish:
                changes[begin] += amount
                changes[finish] -= amount
        times = sorted(changes)
        profile = list(zip(pairwise(times), accumulate(changes[t] for t in times), strict=False))
        for (start, _, end, need), (begin, finish, amount) in zip(self.tasks, certain, strict=True):
            store.at_most(need, self.limit)
            for (since, until), load in profile:
                if begin <= since < finish:
                    store.at_most(need, self.limit - load + amount)
                elif load + amount > self.limit:
                    if end.lo > since:
                        store.at_least(start, until)
                    elif start.hi < until:
                        store.at_most(end, since)

    def goal(self, name: Naming) -> Term:
        tasks = make_list(("task", *map(name, task), fresh()) for task in self.tasks)
        return ("cumulative", tasks, make_list([("limit", self.limit)]))
