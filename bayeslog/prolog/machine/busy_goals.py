"""The body of a failure-driven loop in a query or a meta-call, compiled while the loop runs."""

from typing import Final

from bayeslog.prolog.database.bodies import CONNECTIVES
from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.database.predicate import Predicate, Scope
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.terms.traverse import copy, variables
from bayeslog.prolog.terms.types import Term, Var, fresh

_ARITHMETIC: Final = frozenset({"is", "<", ">", "=<", ">=", "=:=", "=\\="})
_MOST_COMPOUNDS: Final = 200
# A loop may keep redefining predicates, which drops its code.
_MOST_COMPILATIONS: Final = 5


class _Unsuitable(Exception):
    """The goal is better left to the interpreter."""


class BusyGoal:
    """A goal as the one clause of a predicate without a name, whose arguments are its variables."""

    def __init__(self, goal: Term, scope: Scope, is_stored: bool) -> None:
        """A goal that `is_stored` comes from a clause, and is renamed for each call."""
        # Holding the goal keeps its id from being reused.
        self._goal, self._scope = goal, scope
        # By id, the terms that the clause takes as arguments, each with its variable there.
        self._given: dict[int, tuple[Term, Var]] = {}
        self._compounds = self._compilations = self._epoch = 0
        self._clause: Clause | None = None
        try:
            if is_stored:
                self._given = {id(var): (var, var) for var in variables(goal)}
            body = goal if is_stored else self._generalised(goal)
        except _Unsuitable:
            return
        self._args = tuple(term for term, _ in self._given.values())
        self._clause = Clause(("", *(var for _, var in self._given.values())), body, False)

    def step(
        self, m: Machine, height: int, renamed: dict[Var, Term] | None, then: Step
    ) -> Step | None:
        """The step that runs the goal's code. None if it has none yet, or can have none."""
        engine, clause = m.engine, self._clause
        if clause is None or engine.is_traced:
            return None
        args = self._args if renamed is None else copy(("", *self._args), renamed)[1:]
        if clause.code and self._epoch == engine.database.epoch:
            return (clause.code, *args, height, then)
        self._epoch = engine.database.epoch
        predicate = Predicate("", len(args), self._scope)
        predicate.clauses.add(clause)
        predicate.uses = 1  # so that unlinking it drops the code
        clause.code = engine.compiler.clause(predicate, clause, ("", *args))
        self._compilations += 1
        if clause.code is None or self._compilations == _MOST_COMPILATIONS:
            self._clause = None
        return None

    def _generalised(self, goal: Term) -> Term:
        """Its control and arithmetic stay in the clause, and its other terms become arguments.

        No variable is followed, as its binding may last only for this time round the loop.
        """
        if type(goal) is not tuple:
            return self._argument(goal)
        self._count()
        name, *args = goal
        if name == ":":
            raise _Unsuitable
        if (name in CONNECTIVES and len(args) == 2) or (name == "\\+" and len(args) == 1):
            return (name, *map(self._generalised, args))
        if name in _ARITHMETIC and len(args) == 2:
            left = self._argument(args[0]) if name == "is" else self._expression(args[0])
            return (name, left, self._expression(args[1]))
        return (name, *map(self._argument, args))

    def _expression(self, term: Term) -> Term:
        if type(term) is not tuple:
            return self._argument(term)
        self._count()
        return tuple(map(self._expression, term))

    def _argument(self, term: Term) -> Term:
        if type(term) is not Var and type(term) is not tuple:
            return term
        return self._given.setdefault(id(term), (term, fresh()))[1]

    def _count(self) -> None:
        self._compounds += 1
        if self._compounds > _MOST_COMPOUNDS:
            raise _Unsuitable
