"""Copying terms, with or without the attributes of their variables."""

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.terms.traverse import copy, variables
from bayeslog.prolog.terms.types import Term, Var, make_list


@builtin("copy_term(?Term, -Copy) is det", iso=True, pure=True)
def copy_term(m: Machine, term: Term, result: Term) -> bool:
    """Copy is Term with new variables in place of its own, under the same constraints.

    ?- copy_term(f(_X, _Y, _X), Copy), Copy = f(1, 2, Z).
    Copy = f(1, 2, 1)
    Z = 1
    """
    if m.attributes and not m.attributes.keys().isdisjoint(variables(term)):
        return duplicate_term(m, term, result)
    return copy_term_nat(m, term, result)


@builtin("duplicate_term(?Term, -Copy) is det")
def duplicate_term(m: Machine, term: Term, result: Term) -> bool:
    """As copy_term/2, but copies even a ground term, so that setarg/3 changes only one of them.

    ?- T = count(0), duplicate_term(T, Copy), setarg(1, Copy, 1).
    T = count(0)
    Copy = count(1)
    """
    return m.unify(result, m.attributes.duplicate(term, m.trail))


@builtin("copy_term_nat(?Term, -Copy) is det")
def copy_term_nat(m: Machine, term: Term, result: Term) -> bool:
    """Copy is Term with new variables, which have no attributes or constraints.

    ?- dif(_X, a), copy_term_nat(_X, Y), Y = a.
    Y = a
    """
    renamed: dict[Var, Term] = {}
    duplicate = copy(term, renamed)
    return m.unify(result, duplicate if renamed else term)


@builtin("copy_term(?Term, -Copy, -Goals) is det")
def copy_term_with_goals(m: Machine, term: Term, result: Term, goals: Term) -> bool:
    """As copy_term_nat/2. Calling Goals would put the constraints of Term on Copy.

    ?- dif(_X, a), copy_term(_X, b, Goals), _X = c.
    Goals = [dif(b, a)]
    """
    residual = make_list(m.attributes.goals(m, m.attributes.reached_from(term)))
    return m.unify(("", result, goals), copy(("", term, residual)))
