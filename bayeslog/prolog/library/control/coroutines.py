"""Goals that wait until their variables are bound."""

from abc import ABC, abstractmethod
from typing import ClassVar, Final, TypeAlias

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.machine.attributes import Attribute, Copier
from bayeslog.prolog.machine.interpreter import call
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.terms.errors import domain_error, instantiation_error
from bayeslog.prolog.terms.order import compare
from bayeslog.prolog.terms.traverse import variables
from bayeslog.prolog.terms.types import CONS, NIL, Term, Var, deref, fresh, is_compound
from bayeslog.prolog.terms.unify import unifier

_ALL_GROUND: Final = "$all_ground"


@builtin("dif(?X, ?Y) is semidet")
def dif(m: Machine, left: Term, right: Term, *, then: Step) -> Step | None:
    """True as long as X and Y differ, however they are bound later.

    ?- dif(X, a), member(X, [a, b]).
    X = b
    """
    if type(left) is not Var:
        if type(right) is Var:
            left, right = right, left
        elif type(left) is not tuple:
            return then if compare(left, right) else None
    return then if _Difference(left, right).expect(m, left, right) else None


@builtin("freeze(?Var, :Goal) is nondet")
def freeze(m: Machine, var: Term, goal: Term, *, then: Step) -> Step:
    """Runs Goal as soon as Var has a value.

    ?- freeze(X, Y is X + 1), X = 2.
    X = 2
    Y = 3
    """
    if type(var) is not Var:
        return call(m, goal, then)
    _Freeze((var, goal)).wait(m, [var])
    return then


@builtin("when(+Condition, :Goal) is nondet")
def when(m: Machine, condition: Term, goal: Term, *, then: Step) -> Step:
    """Runs Goal as soon as Condition holds: nonvar/1, ground/1 or ?=/2, joined by `,` and `;`.

    ?- when(ground(X+Y), Z is X+Y), X = 1, Y = 2.
    X = 1
    Y = 2
    Z = 3
    """
    return _run_when(m, _checked(condition, condition), goal, then)


class _Suspension(ABC):
    """Something to do once, when any of some variables is bound, even to another of them."""

    __slots__ = ("awaited", "is_over", "terms")
    module: ClassVar[str]

    def __init__(self, terms: tuple[Term, ...]) -> None:
        self.terms = terms
        self.awaited: list[Var] = []
        # A variable, so that backtracking resets it.
        self.is_over = fresh()

    @abstractmethod
    def resume(self, m: Machine, then: Step) -> Step | None: ...

    def glance(self) -> bool | None:
        """Whether a binding is allowed, if that is plain and nothing need be done about it."""
        return None

    @abstractmethod
    def goals(self, shown: set[object]) -> list[Term]: ...

    def copied(self, copier: Copier) -> "_Suspension":
        if self not in copier.shared:
            twin = copier.shared[self] = type(self)(tuple(map(copier.term, self.terms)))
            twin.awaited = [*map(copier.term, self.awaited)]
            self._finish_copy(twin, copier)
        return copier.shared[self]  # type: ignore[no-any-return]

    def _finish_copy(self, twin: "_Suspension", copier: Copier) -> None:  # noqa: B027
        """For a subclass that holds more than terms."""

    def wait(self, m: Machine, awaited: list[Var]) -> None:
        self.awaited = awaited
        attributes, module = m.attributes, self.module
        for var in awaited:
            queue = attributes[var].get(module) if var in attributes else None
            if type(queue) is _Queue:
                attributes.put(var, module, _Queue((self, queue.chain), queue.count + 1), m.trail)
            else:
                attributes.put(var, module, _Queue((self, None), 1), m.trail)

    def withdraw(self, m: Machine) -> None:
        """Stop waiting. A variable on which nothing else waits becomes a plain one again."""
        self.is_over.ref = "true"
        m.trail.append(self.is_over)
        attributes, module = m.attributes, self.module
        for var in self.awaited:
            if type(var) is not Var or var not in attributes:
                continue
            if type(queue := attributes[var].get(module)) is not _Queue:
                continue
            if queue.count == 1:
                attributes.remove(var, module, m.trail)
            else:
                attributes.put(var, module, queue.less_one(), m.trail)


# Suspensions as nested pairs, each with the chain of the older ones.
_Chain: TypeAlias = "tuple[_Suspension, _Chain] | None"


class _Queue(Attribute):
    """The suspensions on one variable, newest first, and how many of them are not yet over."""

    __slots__ = ("chain", "count")

    def __init__(self, chain: _Chain, count: int) -> None:
        self.chain = chain
        self.count = count

    def less_one(self) -> "_Queue":
        """The queue now that one of its suspensions is over."""
        chain = self.chain
        while chain and chain[0].is_over.ref:
            _, chain = chain
        return _Queue(chain, self.count - 1)

    def unified(self, m: Machine, value: Term, then: Step) -> Step | None:
        chain, first = self.chain, then
        while chain:
            suspension, chain = chain
            if suspension.is_over.ref is None:
                verdict = suspension.glance()
                if verdict is None:
                    first = (_resume, suspension, first)
                elif not verdict:
                    return None
        return first if first is then else _resume(first, m)

    def goals(self, m: Machine, var: Var, shown: set[object]) -> list[Term]:
        return [goal for each in self._waiting() for goal in each.goals(shown)]

    def copied(self, copier: Copier) -> Attribute:
        chain: _Chain = None
        for suspension in (waiting := self._waiting()):
            chain = (suspension.copied(copier), chain)
        return _Queue(chain, len(waiting))

    def _waiting(self) -> list[_Suspension]:
        return [each for each in reversed(_unchained(self.chain)) if each.is_over.ref is None]


def _unchained(chain: _Chain) -> list[_Suspension]:
    suspensions = []
    while chain:
        suspension, chain = chain
        suspensions.append(suspension)
    return suspensions


def _resume(step: Step, m: Machine) -> Step | None:
    _, suspension, then = step
    if suspension.is_over.ref is not None:
        return then  # type: ignore[no-any-return]
    if len(suspension.awaited) > 1:
        suspension.withdraw(m)
    return suspension.resume(m, then)  # type: ignore[no-any-return]


class _Freeze(_Suspension):
    __slots__ = ()
    module = "freeze"

    def resume(self, m: Machine, then: Step) -> Step:
        var, goal = self.terms
        return freeze(m, deref(var), goal, then=then)

    def goals(self, shown: set[object]) -> list[Term]:
        var, goal = self.terms
        return [("freeze", var, _qualified(goal))]


class _When(_Suspension):
    __slots__ = ()
    module = "when"

    def resume(self, m: Machine, then: Step) -> Step:
        condition, goal = self.terms
        return _run_when(m, condition, goal, then)

    def goals(self, shown: set[object]) -> list[Term]:
        if self in shown:
            return []
        shown.add(self)
        condition, goal = self.terms
        return [("when", _as_written(condition), _qualified(goal))]


def _run_when(m: Machine, condition: Term, goal: Term, then: Step) -> Step:
    remaining, awaited = _remaining(condition)
    if not awaited:
        return call(m, goal, then)
    _When((remaining, goal)).wait(m, awaited if len(awaited) == 1 else [*dict.fromkeys(awaited)])
    return then


def _qualified(goal: Term) -> Term:
    return goal if is_compound(deref(goal), ":", 2) else (":", "user", goal)


def _checked(condition: Term, whole: Term) -> Term:
    """The condition, with a list of what is left to look at beside each term of ground/1."""
    match condition := deref(condition):
        case ("ground", term):
            return (_ALL_GROUND, term, (CONS, term, NIL))
        case ("nonvar", _) | ("?=", _, _):
            return condition
        case ("," | ";" as connective, left, right):
            return (connective, _checked(left, whole), _checked(right, whole))
        case Var():
            raise instantiation_error()
    raise domain_error("when_condition", whole)


def _as_written(condition: Term) -> Term:
    if condition[0] in (",", ";"):
        return (condition[0], *map(_as_written, condition[1:]))
    return ("ground", condition[1]) if condition[0] == _ALL_GROUND else condition


def _remaining(condition: Term) -> tuple[Term, list[Var]]:
    """What is left of a condition, and the variables to wait for: none, once it holds."""
    match condition:
        case ("nonvar", term):
            return condition, [deref(term)] if type(deref(term)) is Var else []
        case ("?=", left, right):
            pairs = unifier(left, right) or []
            return condition, [each for pair in pairs for each in pair if type(each) is Var]
        case (",", left, right):
            left, awaited = _remaining(left)
            return ((",", left, right), awaited) if awaited else _remaining(right)
        case (";", left, right):
            (left, some), (right, others) = _remaining(left), _remaining(right)
            return (";", left, right), some + others if some and others else []
    _, whole, unseen = condition
    while unseen != NIL:
        if type(first := deref(unseen[1])) is Var:
            return (_ALL_GROUND, whole, unseen), [first]
        unseen = unseen[2]
        if type(first) is tuple:
            for var in reversed(variables(first)):
                unseen = (CONS, var, unseen)
    return condition, []


class _Difference:
    """A dif/2, as the equations that would make its terms equal. It fails when none is left.

    Each equation waits by itself, so a binding costs the same however large the terms are.
    """

    __slots__ = ("count", "equations", "left", "right")

    def __init__(self, left: Term, right: Term) -> None:
        self.left, self.right = left, right
        self.equations: _Chain = None
        self.count = 0

    def expect(self, m: Machine, left: Term, right: Term, replaced: int = 0) -> bool:
        """Add what `left = right` needs. Gives False if the terms have become equal."""
        if (pairs := unifier(left, right)) is None:
            if self.count > replaced:
                for equation in _unchained(self.equations):
                    if equation.is_over.ref is None:
                        equation.withdraw(m)
            return True
        if not pairs and self.count == replaced:
            return False
        if replaced:
            before = self.equations, self.count
            m.on_backtracking(lambda: self._restore(*before))
        for pair in pairs:
            equation = _Equation(pair)
            equation.difference = self
            equation.wait(m, [*pair] if type(pair[1]) is Var else [pair[0]])
            self.equations = (equation, self.equations)
        self.count += len(pairs) - replaced
        return self.count > 0

    def _restore(self, equations: _Chain, count: int) -> None:
        self.equations, self.count = equations, count


class _Equation(_Suspension):
    __slots__ = ("difference",)
    module = "dif"
    difference: _Difference

    def resume(self, m: Machine, then: Step) -> Step | None:
        left, right = self.terms
        return then if self.difference.expect(m, left, right, replaced=1) else None

    def glance(self) -> bool | None:
        left, right = self.terms
        while type(left) is Var and left.ref is not None:
            left = left.ref
        while type(right) is Var and right.ref is not None:
            right = right.ref
        if type(left) is Var:
            # With just one side bound, it can go on waiting for the other.
            return True if type(right) is not Var and left in self.awaited else None
        if type(right) is Var:
            return True if right in self.awaited else None
        if self.difference.count == 1 and (type(left) is str or type(left) is int):
            return type(left) is not type(right) or left != right
        return None

    def goals(self, shown: set[object]) -> list[Term]:
        difference = self.difference
        if difference in shown:
            return []
        shown.add(difference)
        left, right = deref(difference.left), deref(difference.right)
        if not (pairs := unifier(left, right)):
            return []
        pairs = [pair[::-1] if type(pair[1]) is Var else pair for pair in pairs]
        if len(pairs) > 1:
            left, right = (("f", *side) for side in zip(*pairs, strict=True))
        elif type(left) is not Var and type(right) is not Var:
            left, right = pairs[0]
        return [("dif", left, right)]

    def _finish_copy(self, twin: _Suspension, copier: Copier) -> None:
        original = self.difference
        if original not in copier.shared:
            whole = _Difference(copier.term(original.left), copier.term(original.right))
            copier.shared[original] = whole
        assert isinstance(twin, _Equation)
        whole = twin.difference = copier.shared[original]
        whole.equations, whole.count = (twin, whole.equations), whole.count + 1
