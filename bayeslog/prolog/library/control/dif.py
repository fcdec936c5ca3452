"""Keeping two terms different, however they are bound later."""

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.control.suspensions import Chain, Suspension, unchained
from bayeslog.prolog.machine.attributes import Copier
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.terms.order import compare
from bayeslog.prolog.terms.types import Term, Var, deref
from bayeslog.prolog.terms.unify import unifier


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


class _Difference:
    """A dif/2, as the equations that would make its terms equal. It fails when none is left.

    Each equation waits by itself, so a binding costs the same however large the terms are.
    """

    __slots__ = ("count", "equations", "left", "right")

    def __init__(self, left: Term, right: Term) -> None:
        self.left, self.right = left, right
        self.equations: Chain = None
        self.count = 0

    def expect(self, m: Machine, left: Term, right: Term, replaced: int = 0) -> bool:
        """Add what `left = right` needs. Gives False if the terms have become equal."""
        if (pairs := unifier(left, right)) is None:
            if self.count > replaced:
                for equation in unchained(self.equations):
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

    def _restore(self, equations: Chain, count: int) -> None:
        self.equations, self.count = equations, count


class _Equation(Suspension):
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

    def _finish_copy(self, twin: Suspension, copier: Copier) -> None:
        original = self.difference
        if original not in copier.shared:
            whole = _Difference(copier.term(original.left), copier.term(original.right))
            copier.shared[original] = whole
        assert isinstance(twin, _Equation)
        whole = twin.difference = copier.shared[original]
        whole.equations, whole.count = (twin, whole.equations), whole.count + 1
