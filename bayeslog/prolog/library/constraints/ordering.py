"""The order of two integers as an atom, which a clause's first argument can select on."""

from typing import Final, cast

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import IntegerOrVariable
from bayeslog.prolog.library.constraints.expressions import ConstraintModel
from bayeslog.prolog.library.constraints.posting import Posting
from bayeslog.prolog.library.control.coroutines import freeze
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.solver.propagation import FdVariable, Inconsistent, Naming, Propagator, Store
from bayeslog.prolog.terms.types import Term, Var

_COMPARISONS: Final = {"<": "#<", "=": "#=", ">": "#>"}


@builtin("zcompare(?Order, ?X, ?Y) is semidet")
def zcompare(
    m: Machine, order: Term, x: IntegerOrVariable, y: IntegerOrVariable, *, then: Step
) -> Step | None:
    """As compare/3 for integers, but it waits until Order is given or the constraints settle it.

    ?- use_module(library(clpfd)).
    Yes
    ?- zcompare(Order, X, 3), X = 5.
    Order = (>)
    X = 5
    """
    if type(x) is int and type(y) is int:
        return then if m.unify(order, "<" if x < y else ">" if x > y else "=") else None
    model = ConstraintModel(m)
    if type(order) is Var:
        freeze(m, order, (":", "clpfd", ("zcompare", order, x, y)), then=then)
        model.post(_Ordering(FdVariable(var=order), model.variable(x), model.variable(y)))
    elif type(order) is str and order in _COMPARISONS:
        model.compare(_COMPARISONS[order], x, y)
    else:
        return None
    return model.finish(then)


class _Ordering(Propagator):
    """Binds the Prolog variable of `order`, whose domain means nothing, once the bounds decide."""

    def __init__(self, order: FdVariable, x: FdVariable, y: FdVariable) -> None:
        self.order = order
        self.variables = x, y

    def run(self, store: Store) -> None:
        x, y = self.variables
        is_equal = x is y or x.lo == x.hi == y.lo == y.hi
        if is_equal or x.hi < y.lo or x.lo > y.hi:
            store.retire(self)
            found = "=" if is_equal else "<" if x.hi < y.lo else ">"
            if self.order.var and not cast(Posting, store).m.unify(self.order.var, found):
                raise Inconsistent

    def truth(self) -> bool | None:
        # Once it has a value, the comparison itself is posted.
        return True if not self.order.var or self.order.var.ref is not None else None

    def goal(self, name: Naming) -> Term:
        return ("zcompare", self.order.var, *map(name, self.variables))
