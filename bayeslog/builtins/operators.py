"""Defining operators."""

from collections.abc import Iterator

from bayeslog.builtins.arguments import Atom, Integer, to_atom, to_items
from bayeslog.engine.bodies import unqualified
from bayeslog.engine.declarations import builtin
from bayeslog.engine.machine import Machine
from bayeslog.syntax.operators import KINDS, MAX_PRIORITY
from bayeslog.terms.errors import domain_error
from bayeslog.terms.types import NIL, Compound, Term, Var
from bayeslog.terms.unify import can_unify


@builtin("op(+Priority, +Kind, +Names) is det", iso=True)
def op(m: Machine, priority: Integer, kind: Atom, names: Term) -> None:
    """Makes an atom, or each in a list, an operator: infix (`xfx`, `xfy`, `yfx`), prefix (`fx`,
    `fy`) or postfix (`xf`, `yf`). Priority 1 binds tightest, 1200 loosest, and 0 removes it.

    ?- op(700, xfx, likes), X = likes(ann, tea).
    X = (ann likes tea)
    """
    names = unqualified(names)
    listed = [names] if type(names) is str and names != NIL else to_items(names)
    for name in [to_atom(unqualified(each)) for each in listed]:
        m.engine.operators.define(priority, kind, name)


@builtin("current_op(?Priority, ?Kind, ?Name) is nondet", iso=True)
def current_op(m: Machine, priority: Term, kind: Term, name: Term) -> Iterator[Compound]:
    """True if Name is an operator of this priority and kind.

    ?- current_op(Priority, Kind, mod).
    Priority = 400
    Kind = yfx
    """
    if type(priority) is not Var and not (type(priority) is int and 0 <= priority <= MAX_PRIORITY):
        raise domain_error("operator_priority", priority)
    if type(kind) is not Var and kind not in KINDS:
        raise domain_error("operator_specifier", kind)
    if type(name) is not Var:
        to_atom(name)
    wanted = ("op", priority, kind, name)
    return iter([each for each in m.engine.operators.entries() if can_unify(wanted, ("op", *each))])
