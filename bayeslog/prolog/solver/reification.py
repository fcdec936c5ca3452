"""Truth values as variables: 1 for true and 0 for false."""

from itertools import product
from typing import Final

from bayeslog.prolog.solver.linear import Reifiable
from bayeslog.prolog.solver.propagation import Inconsistent, Naming, Propagator, Store, Variable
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
_TRUTH_TABLES: Final = {
    name: [(p, q, results[2 * p + q]) for p, q in product((0, 1), repeat=2)]
    for name, results in CONNECTIVES.items()
}


class Reified(Propagator):
    """The flag is 1 if the constraint holds, and 0 if it does not."""

    def __init__(self, constraint: Reifiable, flag: Variable) -> None:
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
            store.post(constraint.simplified() if flag.lo else constraint.negated())

    def goal(self, name: Naming) -> Term:
        return ("#<==>", self.constraint.goal(name), name(self.flag))


class Connective(Propagator):
    """The third variable is the truth of the connective between the first two."""

    event = "on_value"

    def __init__(self, name: str, *variables: Variable) -> None:
        self.name = name
        self.variables = variables

    def run(self, store: Store) -> None:
        if not (rows := self._possible_rows()):
            raise Inconsistent
        for x, column in zip(self.variables, zip(*rows, strict=True), strict=True):
            if x.lo != x.hi and 1 - column[0] not in column:
                store.fix(x, column[0])

    def truth(self) -> bool | None:
        combinations = 1 << sum(x.hi - x.lo for x in self.variables)
        return True if len(self._possible_rows()) == combinations else None

    def goal(self, name: Naming) -> Term:
        p, q, result = map(name, self.variables)
        formula = ("#\\", p) if self.name == "#\\" and q == 1 else (self.name, p, q)
        return formula if result == 1 else ("#<==>", formula, result)

    def _possible_rows(self) -> list[tuple[int, int, int]]:
        p, q, r = self.variables
        return [
            row
            for row in _TRUTH_TABLES[self.name]
            if p.lo <= row[0] <= p.hi and q.lo <= row[1] <= q.hi and r.lo <= row[2] <= r.hi
        ]
