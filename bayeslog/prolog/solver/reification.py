"""Constraints whose truth is itself open, and truth values as variables: 1 or 0."""

from collections.abc import Iterable
from functools import lru_cache, reduce
from itertools import product
from typing import Any, Final

from bayeslog.prolog.solver import domains
from bayeslog.prolog.solver.domains import INF, Domain
from bayeslog.prolog.solver.propagation import (
    Event,
    FdVariable,
    Inconsistent,
    Naming,
    Propagator,
    Store,
)
from bayeslog.prolog.terms.types import Term

# Each connective's value for the operands 0 0, 0 1, 1 0 and 1 1.
CONNECTIVES: Final = {
    "#/\\": (0, 0, 0, 1),
    "#\\/": (0, 1, 1, 1),
    "#\\": (0, 1, 1, 0),
    "#==>": (1, 1, 0, 1),
    "#<==": (1, 0, 1, 1),
    "#<==>": (1, 0, 0, 1),
}


class Reifiable(Propagator):
    """A constraint whose truth can itself be a variable."""

    # What `truth` depends on.
    truth_event: Event = "on_bounds"
    # Whether it is X #= Y.
    is_plain_equality = False

    def negated(self) -> "Reifiable":
        raise NotImplementedError

    def simplified(self) -> "Reifiable":
        return self


class Member(Reifiable):
    truth_event = "on_domain"

    def __init__(self, x: FdVariable, domain: Domain) -> None:
        self.variables = (x,)
        self.domain = domain

    def watch(self) -> list[dict[Propagator, Any]]:
        return []

    def run(self, store: Store) -> None:
        store.restrict(self.variables[0], self.domain)

    def truth(self) -> bool | None:
        present = self.variables[0].domain
        common = domains.intersection(present, self.domain)
        return True if common == present else None if common else False

    def negated(self) -> Reifiable:
        return Member(self.variables[0], domains.complement(self.domain))

    def goal(self, name: Naming) -> Term:
        x, edges = name(self.variables[0]), [e for e in self.domain if type(e) is int]
        if len(edges) == 1:
            return ("#=<", x, edges[0] - 1) if self.domain[0] is INF else ("#>=", x, edges[0])
        if len(edges) == 2 and edges[0] + 1 == edges[1]:
            return ("#\\=" if self.domain[0] is INF else "#=", x, edges[0])
        return ("in", x, domains.as_term(self.domain))


class AnyOf(Propagator):
    """At least one of the constraints holds. It waits until only one still can."""

    def __init__(self, constraints: Iterable[Reifiable]) -> None:
        self.constraints = tuple(constraints)
        self.variables = tuple([x for each in self.constraints for x in each.variables])
        if any(each.truth_event == "on_domain" for each in self.constraints):
            self.event = "on_domain"

    def simplified(self) -> Propagator:
        return AnyOf(each.simplified() for each in self.constraints)

    def run(self, store: Store) -> None:
        possible = []
        for constraint in self.constraints:
            if (truth := constraint.truth()) is None:
                possible.append(constraint)
            elif truth:
                store.retire(self)
                return
        if not possible:
            raise Inconsistent
        if len(possible) == 1:
            store.retire(self)
            store.post(possible[0])

    def goal(self, name: Naming) -> Term:
        goals = [each.goal(name) for each in self.constraints if each.truth() is None]
        return reduce(lambda left, right: ("#\\/", left, right), goals)


class Reified(Propagator):
    """The flag is 1 if the constraint holds, and 0 if it does not."""

    def __init__(self, constraint: Reifiable, flag: FdVariable) -> None:
        self.constraint = constraint
        self.flag = flag
        self.variables = (flag, *constraint.variables)
        self.event = constraint.truth_event

    def simplified(self) -> Propagator:
        return Reified(self.constraint.simplified(), self.flag)

    def run(self, store: Store) -> None:
        flag, constraint = self.flag, self.constraint
        if (truth := constraint.truth()) is not None:
            store.retire(self)
            store.fix(flag, 1 if truth else 0)
        elif flag.lo == flag.hi:
            store.retire(self)
            store.post(constraint if flag.lo else constraint.negated())

    def goal(self, name: Naming) -> Term:
        return ("#<==>", self.constraint.goal(name), name(self.flag))


class Connective(Propagator):
    """The third variable is the truth of the connective between the first two."""

    event = "on_value"

    def __init__(self, name: str, *variables: FdVariable) -> None:
        self.name = name
        self.variables = variables

    def run(self, store: Store) -> None:
        p, q, r = self.variables
        count, forced = _consequences(self.name, p.domain, q.domain, r.domain)
        if not count:
            raise Inconsistent
        for position, value in forced:
            store.fix(self.variables[position], value)

    def truth(self) -> bool | None:
        count, _ = _consequences(self.name, *[x.domain for x in self.variables])
        return True if count == 1 << sum(x.hi - x.lo for x in self.variables) else None

    def goal(self, name: Naming) -> Term:
        p, q, result = map(name, self.variables)
        formula = ("#\\", p) if self.name == "#\\" and q == 1 else (self.name, p, q)
        return formula if result == 1 else ("#<==>", formula, result)


@lru_cache(maxsize=1024)
def _consequences(connective: str, *allowed: Domain) -> tuple[int, list[tuple[int, int]]]:
    """How many rows of its truth table the domains allow, and the new values that all those share,
    each after its position."""
    pairs = zip(product((0, 1), repeat=2), CONNECTIVES[connective], strict=True)
    table = [(p, q, result) for (p, q), result in pairs]
    rows = [row for row in table if all(map(domains.contains, allowed, row))]
    columns = enumerate(map(set, zip(*rows, strict=True)))
    shared = [(position, column.pop()) for position, column in columns if len(column) == 1]
    return len(rows), [each for each in shared if domains.size(allowed[each[0]]) > 1]
