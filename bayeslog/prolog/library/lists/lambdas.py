"""Lambda expressions: goals with parameters, which are copied afresh for each call."""

from collections.abc import Callable
from itertools import chain
from operator import attrgetter, is_, itemgetter
from typing import Final

from bayeslog.prolog.database.bodies import with_arguments
from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import to_items
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.interpreter import call, call_later
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.terms.errors import domain_error, expected
from bayeslog.prolog.terms.sharing import edits
from bayeslog.prolog.terms.traverse import variables
from bayeslog.prolog.terms.types import NIL, Compound, Term, Var, deref, fresh, is_compound

_MOST_ARGUMENTS: Final = 7
_LAMBDAS_REMEMBERED: Final = 8
_value_of: Final = attrgetter("ref")


@builtin(">>(+Parameters, :Body) is nondet")
def call_lambda(m: Machine, head: Term, body: Term, *args: Term, then: Step) -> Step | None:
    """`[X, ...]>>Body` is a goal with parameters, for maplist and its kin. Each call has its own
    copy of the unbound variables, but for those listed first, as in `{Shared}/[X]>>Body`.

    ?- maplist([X, Y]>>(Y is X * X), [1, 2, 3], Squares).
    Squares = [1, 4, 9]
    """
    # The body of a module's lambda is qualified anew for each call, which would hide its stencil.
    module = "user"
    while type(body) is tuple and body[0] == ":" and len(body) == 3 and type(body[1]) is str:
        module, body = body[1], deref(body[2])
    stencil = m.engine.part(_Stencils).of(head, body)
    if len(args) < stencil.arity:
        advice = f"it has {stencil.arity} parameters, and was called with {len(args)}"
        raise domain_error("lambda_parameters", (">>", head, (":", module, body)), advice)
    goal = stencil.applied(m, args)
    if goal is None:
        return None
    if module != "user":
        goal = (":", module, goal)
    return _run(m, goal, args[stencil.arity :], then)


@builtin("/(+Shared, :Goal) is nondet")
def call_sharing(m: Machine, shared: Term, goal: Term, *args: Term, then: Step) -> Step | None:
    """`{Shared}/Goal` calls a copy of Goal that has only these variables in common with it.

    ?- {X}/(X = 1, _Y = 2), var(_Y).
    X = 1
    """
    return call_lambda(m, ("/", shared, NIL), goal, *args, then=then)


@builtin("\\(:Lambda) is nondet")
def call_copy(m: Machine, goal: Term, *args: Term, then: Step) -> Step | None:
    """`\\X^Y^Body` is another way to write `[X, Y]>>Body`.

    ?- maplist(\\X^Y^(Y is X + 1), [1, 2], L).
    L = [2, 3]
    """
    return call_lambda(m, NIL, goal, *args, then=then)


@builtin("^(?Parameter, :Body, ?A1) is nondet")
def take_argument(
    m: Machine, parameter: Term, body: Term, arg: Term, *args: Term, then: Step
) -> Step | None:
    """`Parameter^Body` unifies Parameter with its first argument, and passes the rest to Body.

    ?- call(X^succ(X), 1, Y).
    X = 1
    Y = 2
    """
    return _run(m, body, args, then) if m.unify(parameter, arg) else None


for _count in range(1, _MOST_ARGUMENTS + 1):
    _modes = "".join(f", ?A{number}" for number in range(1, _count + 1))
    builtin(f">>(+Parameters, :Body{_modes}) is nondet")(call_lambda)
    builtin(f"/(+Shared, :Goal{_modes}) is nondet")(call_sharing)
    builtin(f"\\(:Lambda{_modes}) is nondet")(call_copy)
    if _count > 1:
        builtin(f"^(?Parameter, :Body{_modes}) is nondet")(take_argument)


def _run(m: Machine, goal: Term, extra: Compound, then: Step) -> Step:
    if extra:
        goal = with_arguments(goal, extra)
    # Binding the parameters may have woken goals, which come first.
    return (call_later, goal, then) if m.attributes else call(m, goal, then)


class _Stencil:
    """Makes copies of one lambda, without going again through the data that it holds.

    A copy is built in a list of slots, where each new compound is picked from earlier slots.
    """

    def __init__(self, head: Term, body: Term) -> None:
        self.head, self.body = head, body
        shared, parameters = _split_head(head)
        self.arity = len(parameters)
        compounds, passed = _survey([body, *parameters])
        self._variables = passed + _survey([head])[1]
        self._values = list(map(_value_of, self._variables))

        self._slots: list[Term] = list({var for var in passed if var.ref is None} - shared)
        self._copied = {id(var): slot for slot, var in enumerate(self._slots)}
        self._new_variables = set(self._copied.values())
        self._compounds: list[tuple[int, Callable[[list[Term]], Compound]]] = []
        self._originals: list[Compound] = []
        for compound in compounds:
            if not self._copied.keys().isdisjoint(map(id, map(deref, compound))):
                pick = itemgetter(*map(self._slot, compound))
                slot = self._copied[id(compound)] = self._slot(compound)
                self._compounds.append((slot, pick))
                self._originals.append(compound)
        self._goal = self._slot(body)
        self._items = list(chain(*self._originals))
        self._edits, self._grafts = edits.count, edits.grafts

        # A parameter that is just a new variable takes its argument, with nothing to unify.
        self._takers: list[tuple[int, int]] = []
        self._patterns: list[tuple[int, int]] = []
        for position, slot in enumerate(map(self._slot, parameters)):
            kind = self._takers if slot in self._new_variables else self._patterns
            kind.append((slot, position))
            self._new_variables.discard(slot)

    def _slot(self, term: Term) -> int:
        if (slot := self._copied.get(id(deref(term)))) is not None:
            return slot
        self._slots.append(term)
        return len(self._slots) - 1

    def is_current(self) -> bool:
        """Whether no binding, backtracking or setarg/3 has changed what a copy should be."""
        if self._edits != edits.count and not self._has_escaped_edits():
            return False
        return all(map(is_, map(_value_of, self._variables), self._values))

    def _has_escaped_edits(self) -> bool:
        return self._grafts == edits.grafts and all(map(is_, chain(*self._originals), self._items))

    def applied(self, m: Machine, args: Compound) -> Term | None:
        """A copy of the body with the arguments in it, or None if they do not match."""
        slots = self._slots.copy()
        for slot, position in self._takers:
            slots[slot] = args[position]
        for slot in self._new_variables:
            slots[slot] = fresh()
        for slot, pick in self._compounds:
            slots[slot] = pick(slots)
        for slot, position in self._patterns:
            if not m.unify(slots[slot], args[position]):
                return None
        return slots[self._goal]


class _Stencils:
    """The stencils of a session's latest lambdas."""

    def __init__(self, _: Engine) -> None:
        self._by_body: dict[int, _Stencil] = {}

    def of(self, head: Term, body: Term) -> _Stencil:
        stencil = self._by_body.pop(id(body), None)
        if stencil is None or stencil.head is not head or not stencil.is_current():
            stencil = _Stencil(head, body)
            if len(self._by_body) == _LAMBDAS_REMEMBERED:
                del self._by_body[next(iter(self._by_body))]
        self._by_body[id(body)] = stencil
        return stencil


def _split_head(head: Term) -> tuple[set[Var], list[Term]]:
    """The shared variables and the parameters."""
    if not is_compound(head, "/", 2):
        return set(), to_items(head)
    shared = deref(head[1])
    if shared != "{}" and not is_compound(shared, "{}", 1):
        raise expected("lambda_free", shared, "a lambda's shared variables go in braces: {X}/...")
    return set(variables(shared)), to_items(head[2])


def _survey(pending: list[Term]) -> tuple[list[Compound], list[Var]]:
    """The compounds in these terms, each after its arguments, and the variables, bound or not."""
    compounds, passed = [], []
    entered: set[int] = set()
    while pending:
        term = pending.pop()
        while type(term) is Var:
            passed.append(term)
            term = term.ref
        if type(term) is list:
            compounds.append(term[0])
        elif type(term) is tuple and id(term) not in entered:
            entered.add(id(term))
            # No term is a Python list, so one marks the way back out of a compound.
            pending.append([term])
            pending += term
    return compounds, passed
