"""Joins the solver to Prolog: a constrained variable has the solver's variable as an attribute."""

from typing import Any, Final

from bayeslog.prolog.library.arguments import to_items
from bayeslog.prolog.machine.attributes import Copier, VariableAttribute
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.solver import domains
from bayeslog.prolog.solver.domains import EVERYTHING, Domain
from bayeslog.prolog.solver.propagation import FdVariable, Inconsistent, Store, constant
from bayeslog.prolog.solver.reification import Member
from bayeslog.prolog.terms.errors import type_error
from bayeslog.prolog.terms.types import Term, Var, fresh

MODULE: Final = "clpfd"


def solver_variable(m: Machine, term: Term) -> FdVariable | None:
    """What stands for a dereferenced integer or variable, or None if it has no constraints."""
    if type(term) is Var:
        by_module: Any = m.attributes.get(term)
        return by_module[MODULE].variable if by_module and MODULE in by_module else None
    if type(term) is not int:
        raise type_error("integer", term)
    return constant(term)


def has_bounds_library(m: Machine) -> bool:
    """Programs for library(bounds) write `/` for `//`, and `in` for `ins`."""
    return "bounds" in m.engine.database.library.libraries


class Posting(Store):
    """A round of changes whose results become bindings.

    The constraints that it adds do nothing, and so cannot fail, until `finish`.
    """

    __slots__ = ("_new", "m")

    def __init__(self, m: Machine) -> None:
        Store.__init__(self)
        self.m = m
        self._new: dict[Var, FdVariable] = {}
        m.trail.append(self)

    def variable(self, term: Term) -> FdVariable:
        """The solver's variable for a dereferenced integer or variable."""
        if (x := solver_variable(self.m, term) or self._new.get(term)) is None:
            x = self._new[term] = FdVariable(EVERYTHING, term)
        elif x.changes:
            self.assign(x, "changes", 0)
        return x

    def variables(self, items: Term) -> list[FdVariable]:
        return [self.variable(item) for item in to_items(items)]

    def confine(self, x: FdVariable, domain: Domain) -> FdVariable:
        self.post(Member(x, domain))
        return x

    def settle(self) -> bool:
        """Propagate, and bind each variable that is left with one value."""
        m = self.m
        try:
            self.propagate(m.engine.limits.check)
        except Inconsistent:
            return False
        for x in self.old_domains:
            if x.lo == x.hi and (var := x.var) and var.ref is None:
                # Without this attribute, the binding wakes only the others.
                m.attributes.remove(var, MODULE, m.trail)
                var.ref = x.lo
                m.trail.append(var)
        return True

    def finish(self, then: Step) -> Step | None:
        m = self.m
        if (self.queue or self.old_domains) and not self.settle():
            return None
        for var, x in self._new.items():
            if var.ref is None:
                m.attributes.put(var, MODULE, Constrained(x), m.trail)
        for x, y in self.aliases:
            if x.var and y.var and not m.unify(x.var, y.var):
                return None
        return then


class Constrained(VariableAttribute):
    __slots__ = ("variable",)

    def __init__(self, variable: FdVariable) -> None:
        self.variable = variable

    def unified(self, m: Machine, value: Term, then: Step) -> Step | None:
        posting = Posting(m)
        try:
            if type(value) is int:
                posting.fix(self.variable, value)
            else:
                posting.merge(self.variable, posting.variable(value))
        except Inconsistent:
            return None
        return posting.finish(then)

    def goals(self, m: Machine, var: Var, shown: set[Any]) -> list[Term]:
        """Its domain and constraints, and those of the auxiliary variables in them."""
        goals: list[Term] = []
        reached, names = [self.variable], {self.variable: var}

        def name(x: FdVariable) -> Term:
            if x.lo == x.hi:
                return x.lo
            if not x.var and x not in names:
                names[x] = fresh()
                reached.append(x)
            return x.var or names[x]

        for x in reached:
            pending = [each for each in x.propagators() if not each.truth()]
            if x.domain != EVERYTHING or not pending:
                goals.append(("in", names[x], domains.as_term(x.domain)))
            for propagator in pending:
                if propagator not in shown:
                    shown.add(propagator)
                    goals.append(propagator.goal(name))
        return [(":", MODULE, goal) for goal in goals]

    def copied(self, copier: Copier) -> VariableAttribute:
        """The first variable to be copied brings all that its constraints link it to."""
        twins, reached = copier.shared, []

        def twin_of(x: FdVariable) -> FdVariable:
            if x.lo == x.hi:
                return constant(x.lo)
            if x not in twins:
                var = x.var and copier.term(x.var)
                twins[x] = FdVariable(x.domain, var if type(var) is Var else None)
                twins[x].made_at = 0  # A global variable's copy outlives backtracking.
                reached.append(x)
            return twins[x]  # type: ignore[no-any-return]

        twin = twin_of(self.variable)
        for x in reached:
            for propagator in x.propagators():
                if propagator not in twins:
                    twins[propagator] = propagator.renamed(twin_of)
                    twins[propagator].watch()
        return Constrained(twin)
