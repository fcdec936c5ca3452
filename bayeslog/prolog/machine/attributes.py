"""Attributed variables: unbound variables that carry values, and react when they are bound.

Such a variable is an ordinary `Var` with an entry in the session's `Attributes` table, so code that
binds it needs no test. While the table has entries, the machine looks at what each step has put on
the trail, and wakes the attributes of those variables before it goes on. Two rules follow:

- A built-in that may put an attribute is a control built-in, so that it ends its step.
- A step that leaves a choice point marks the trail for it before it binds anything.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, TypeAlias

from bayeslog.prolog.terms.order import serial
from bayeslog.prolog.terms.traverse import copy, resolve, variables
from bayeslog.prolog.terms.types import Compound, Term, Var, deref, fresh
from bayeslog.prolog.terms.unify import Trail, Undo, undo


class VariableAttribute(ABC):
    """What one module keeps on a variable. In each method, `m` is the machine."""

    __slots__ = ()

    @abstractmethod
    def unified(self, m: Any, value: Term, then: Compound) -> Compound | None:
        """The next step, now that the variable has been bound and has lost its attributes.

        The value is dereferenced, and is either no variable or another attributed one.
        """

    @abstractmethod
    def goals(self, m: Any, var: Var, shown: set[Any]) -> list[Term]:
        """Goals that would restore it. `shown` is for listing only once what variables share."""

    @abstractmethod
    def copied(self, copier: "Copier") -> "VariableAttribute":
        """The attribute for a copy of the variable."""


# The attributes of some variables, by module. The inner dictionaries are replaced, never changed.
Table: TypeAlias = dict[Var, dict[str, VariableAttribute]]


class Copier:
    """Copies terms, and with them the attributes of every variable that those lead to."""

    def __init__(self, table: Table) -> None:
        # For attributes to remember the copies of the objects that they share.
        self.shared: dict[Any, Any] = {}
        self.attributed: list[Var] = []
        self._table = table
        self._renamed: dict[Var, Term] = {}

    def term(self, term: Term) -> Term:
        """A copy of the term. Its variables get their attributes from `finish`."""
        return copy(term, self._renamed, self._new_variable)

    def finish(self) -> Table:
        """The attributes of the new variables."""
        # Copying an attribute may add to the list.
        return {
            self._renamed[var]: {
                module: attribute.copied(self) for module, attribute in self._table[var].items()
            }
            for var in self.attributed
        }

    def _new_variable(self, var: Var) -> Var:
        if var in self._table:
            self.attributed.append(var)
        return fresh()


class Attributes(Table):
    """A session's attributed variables. Every change is trailed."""

    def __init__(self, plain_steps: list[None]) -> None:
        self._plain_steps = plain_steps

    def value(self, var: Var, module: str) -> Any:
        """The attribute that a module keeps on a dereferenced variable, or None."""
        return self[var].get(module) if var in self else None

    def put(self, var: Var, module: str, attribute: VariableAttribute, trail: Trail) -> None:
        if var in self:
            self.replace(var, {**self[var], module: attribute}, trail)
        else:
            serial(var)  # which records its age
            self.replace(var, {module: attribute}, trail)

    def remove(self, var: Var, module: str, trail: Trail) -> None:
        if (before := self.get(var)) and module in before:
            is_last = len(before) == 1
            others = None if is_last else {name: before[name] for name in before if name != module}
            self.replace(var, others, trail)

    def replace(
        self, var: Var, by_module: dict[str, VariableAttribute] | None, trail: Trail
    ) -> None:
        """Set all the attributes of a variable. None makes it a plain one."""
        # Filled in here, as an __init__ would make a coroutine a tenth slower.
        entry = _Restore()
        entry.table, entry.var, entry.before = self, var, self.get(var)
        trail.append(entry)
        self.set_for_good(var, by_module)

    def set_for_good(self, var: Var, by_module: dict[str, VariableAttribute] | None) -> None:
        """As `replace`, but backtracking does not undo it."""
        if by_module is None:
            self.pop(var, None)
        else:
            self[var] = by_module
            self._plain_steps.clear()

    def copy_term(self, term: Term, held: Table) -> Term:
        """A copy of a term, with its attributes set aside in `held` until `attach` is called.

        In between, backtracking does not touch them, and they cost nothing if they are dropped.
        """
        if not self:
            return copy(term)
        copier = Copier(self)
        duplicate = copier.term(term)
        if copier.attributed:
            held |= copier.finish()
        return duplicate

    def attach(self, held: Table, trail: Trail) -> None:
        for var, by_module in held.items():
            serial(var)
            self.replace(var, by_module, trail)

    def duplicate(self, term: Term, trail: Trail) -> Term:
        """A copy of a term, with its attributes in force at once."""
        held: Table = {}
        duplicate = self.copy_term(term, held)
        self.attach(held, trail)
        return duplicate

    def reached_from(self, term: Term) -> list[Var]:
        """The attributed variables in a term, and in their attributes, and so on."""
        if not self:
            return []
        copier = Copier(self)
        for var in variables(term):
            copier.term(var)
        copier.finish()
        return copier.attributed

    def goals(self, m: Any, attributed: Iterable[Var]) -> list[Term]:
        """The residual goals of these variables: calling them would restore their attributes."""
        shown: set[Any] = set()
        mark = len(m.trail)
        goals = [
            goal
            for var in attributed
            for attribute in self.get(var, {}).values()
            for goal in attribute.goals(m, var, shown)
        ]
        if len(m.trail) > mark:
            # A hook in Prolog may bind variables or delete attributes, to mark what it has shown.
            goals = list(map(resolve, goals))
            undo(m.trail, mark)
        return goals

    def any_bound(self, trail: Trail, mark: int) -> bool:
        """Whether an attributed variable has been bound since the trail had `mark` entries."""
        return not self.keys().isdisjoint(trail[mark:])

    def wake(self, candidates: Iterable[Any], trail: Trail, then: Compound) -> Compound:
        """The step that tells the attributes of the bound candidates, and goes on to `then`."""
        due = []
        for var in candidates:
            if var not in self or var.ref is None:
                continue
            value = deref(var) if type(var.ref) is Var else var.ref
            if type(value) is Var and (value not in self or serial(var) < serial(value)):
                # Of two variables, the plain or else the younger must be the one that is bound.
                var.ref, value.ref = None, var
                trail.append(value)
                var, value = value, var
                if var not in self:
                    continue
            for attribute in self[var].values():
                due.append((attribute, value))
            self.replace(var, None, trail)
        while due:
            attribute, value = due.pop()
            then = (_tell, attribute, value, then)
        return then


class _Restore(Undo):
    __slots__ = ("before", "table", "var")
    __init__ = object.__init__
    before: dict[str, VariableAttribute] | None
    table: Attributes
    var: Var

    def run(self) -> None:
        self.table.set_for_good(self.var, self.before)

    def place(self) -> Var:
        return self.var

    def is_needless(self, oldest: Any) -> bool:
        return self.table.get(self.var) is self.before


def _tell(step: Compound, m: Any) -> Compound | None:
    _, attribute, value, then = step
    value = deref(value) if type(value) is Var else value
    return attribute.unified(m, value, then)  # type: ignore[no-any-return]
