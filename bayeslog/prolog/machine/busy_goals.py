"""Goals that no clause spells out, compiled once they are busy.

One kind is the body of a failure-driven loop in a query or a meta-call. The other is a control
construct that is meta-called again and again, each time with other data.
"""

from collections import Counter
from typing import Any, Final

from bayeslog.prolog.database.bodies import CONNECTIVES, as_body, conjunction_of
from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.database.predicate import Predicate, Scope
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.terms.traverse import copy, spine, variables
from bayeslog.prolog.terms.types import Compound, Term, Var, fresh

CALLS_WORTH_COMPILING = 300

_ARITHMETIC: Final = frozenset({"is", "<", ">", "=<", ">=", "=:=", "=\\="})
_MOST_ARGUMENTS: Final = 400
# The time to compile a body grows as the square of its length.
_GOALS_PER_PART: Final = 32
_MOST_SHAPES: Final = 1000
# A loop may keep redefining predicates, which drops its code.
_MOST_COMPILATIONS: Final = 5


class _Unsuitable(Exception):
    """The goal is better left to the interpreter."""


class _Nameless:
    """A body as the one clause of a predicate without a name."""

    def __init__(self, parameters: list[Var], body: Term, scope: Scope) -> None:
        self._clause: Clause | None = Clause(("", *parameters), body, False)
        self._scope = scope
        self._compilations = self._epoch = 0

    @property
    def may_have_code(self) -> bool:
        return self._clause is not None

    def step(self, m: Machine, args: Any, height: int, then: Step) -> Step | None:
        """The step that runs its code. None if it can have none."""
        engine, clause = m.engine, self._clause
        if clause is None or engine.is_traced:
            return None
        if not clause.code or self._epoch != engine.database.epoch:
            self._epoch = engine.database.epoch
            predicate = Predicate("", len(args), self._scope)
            predicate.clauses.add(clause)
            predicate.uses = 1  # so that unlinking it drops the code
            clause.code = engine.compiler.clause(predicate, clause, ("", *args))
            self._compilations += 1
            if clause.code is None or self._compilations == _MOST_COMPILATIONS:
                self._clause = None
        # New code runs at once, or the interpreter would find each part of this body busy too.
        return (clause.code, *args, height, then) if clause.code else None


class BusyGoal:
    """The body of a loop, or the first part of a long one."""

    def __init__(self, goal: Term, scope: Scope, is_stored: bool) -> None:
        """A goal that `is_stored` comes from a clause, and is renamed for each call."""
        # Holding the goal keeps its id from being reused.
        self._goal = goal
        # The goals after that part, if any.
        self.rest: Term | None = None
        if len(links := spine(goal, (",",))) > _GOALS_PER_PART:
            # Counted from the end, so that loops which start at different goals share later parts.
            length = len(links) % _GOALS_PER_PART or _GOALS_PER_PART
            goal, self.rest = conjunction_of([link[1] for link in links[:length]]), links[length]
        self._args: list[Term] = variables(goal) if is_stored else []
        self._code: _Nameless | None = None
        try:
            if is_stored:
                self._code = _Nameless(self._args, goal, scope)
            else:
                # No variable is followed, as its binding may last only for this time round.
                shape = _shape_of(goal, self._args, follows=False)
                self._code = _from_shape(shape, scope)
        except (_Unsuitable, RecursionError):
            pass

    def step(
        self, m: Machine, height: int, renamed: dict[Var, Term] | None, then: Step
    ) -> Step | None:
        if not (self._code and self._code.may_have_code):
            return None
        args = self._args if renamed is None else copy(("", *self._args), renamed)[1:]
        return self._code.step(m, args, height, then)


class MetaCalls:
    """The shapes of the control constructs that a session calls."""

    def __init__(self, _: Engine) -> None:
        self._calls = 0
        self._counts: Counter[Any] = Counter()
        self._codes: dict[Any, _Nameless] = {}

    def step(self, m: Machine, goal: Compound, scope: Scope, then: Step) -> Step | None:
        """The step that runs the goal as compiled code, if goals of its shape are busy."""
        self._calls += 1
        if self._calls < CALLS_WORTH_COMPILING:
            return None
        args: list[Term] = []
        try:
            key = id(scope), _shape_of(goal, args, follows=True)
        except (_Unsuitable, RecursionError):
            return None
        if code := self._codes.get(key):
            return code.step(m, args, len(m.choices), then)
        if len(self._counts) > _MOST_SHAPES:
            self._counts.clear()
            self._codes.clear()
        self._counts[key] += 1
        if self._counts[key] >= CALLS_WORTH_COMPILING:
            self._codes[key] = _from_shape(key[1], scope)
        return None


def _shape_of(goal: Term, args: list[Term], follows: bool) -> Term:
    """A goal's control and arithmetic, with None for each other term, which is added to `args`.

    The shape of one goal alone, whose variables it never `follows`, also keeps its integers.
    """
    while follows and type(goal) is Var:
        goal = goal.ref
    if type(goal) is str:
        return goal
    if type(goal) is Var:
        return _taken(goal, args)
    if type(goal) is not tuple or goal[0] == ":" or len(args) > _MOST_ARGUMENTS:
        raise _Unsuitable
    if len(goal) == 3:
        name, left, right = goal
        if name in CONNECTIVES:
            return name, _shape_of(left, args, follows), _shape_of(right, args, follows)
        if name in _ARITHMETIC:
            left = _taken(left, args) if name == "is" else _formula_of(left, args, follows)
            return name, left, _formula_of(right, args, follows)
    elif goal[0] == "\\+" and len(goal) == 2:
        return "\\+", _shape_of(goal[1], args, follows)
    args += goal[1:]
    return goal[:1] + (None,) * (len(goal) - 1)


def _formula_of(term: Term, args: list[Term], follows: bool) -> Term:
    if type(term) is not tuple or not 1 < len(term) < 4 or len(args) > _MOST_ARGUMENTS:
        return term if type(term) is int and not follows else _taken(term, args)
    if len(term) == 2:
        return term[0], _formula_of(term[1], args, follows)
    return term[0], _formula_of(term[1], args, follows), _formula_of(term[2], args, follows)


def _taken(term: Term, args: list[Term]) -> Term:
    args.append(term)
    return None


def _from_shape(shape: Term, scope: Scope) -> _Nameless:
    parameters: list[Var] = []

    def filled(part: Term) -> Term:
        if part is None:
            parameters.append(fresh())
            return parameters[-1]
        return tuple(map(filled, part)) if type(part) is tuple else part

    return _Nameless(parameters, as_body(filled(shape)), scope)
