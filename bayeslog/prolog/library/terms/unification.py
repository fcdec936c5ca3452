"""Unifying terms, and asking how they would unify."""

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.machine.interpreter import call
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.machine.occurs_check import is_allowed
from bayeslog.prolog.machine.queries import once
from bayeslog.prolog.terms.order import compare, variant_key
from bayeslog.prolog.terms.traverse import is_cyclic, variables
from bayeslog.prolog.terms.types import Term, Var, deref, make_list
from bayeslog.prolog.terms.unify import Trail, can_unify, undo, unifier, unify


@builtin("=(?X, ?Y) is semidet", iso=True, pure=True)
def equal(m: Machine, left: Term, right: Term) -> bool:
    """Unifies X and Y: binds their variables so that they become the same term.

    ?- point(X, 2) = point(1, Y).
    X = 1
    Y = 2
    """
    return unify(left, right, m.trail)


@builtin("\\=(?X, ?Y) is semidet", iso=True, pure=True)
def not_unifiable(m: Machine, left: Term, right: Term, *, then: Step) -> Step | None:
    """True if X and Y cannot be unified.

    ?- approve \\= reject.
    Yes
    """
    if not can_unify(left, right):
        return then
    return (
        call(m, ("\\+", ("=", left, right)), then)
        if m.attributes or m.engine.checks_occurs
        else None
    )


@builtin("unify_with_occurs_check(?X, ?Y) is semidet", iso=True, pure=True)
def unify_with_occurs_check(m: Machine, left: Term, right: Term) -> bool:
    """Unifies X and Y, but fails rather than make a term that contains itself.

    ?- unify_with_occurs_check(X, f(X)).
    No
    """
    mark = len(m.trail)
    return unify(left, right, m.trail) and not is_cyclic(("", *m.trail[mark:]))


@builtin("$occurs_check(?Term) is semidet", pure=True)
def passes_occurs_check(m: Machine, term: Term) -> bool:
    """The goal that the flag `occurs_check` adds to clauses."""
    return is_allowed(m, term)


@builtin("unifiable(?X, ?Y, -Bindings) is semidet", pure=True)
def unifiable(m: Machine, left: Term, right: Term, bindings: Term) -> bool:
    """Bindings lists the `Var = Value` that would unify X and Y. It makes none of them.

    ?- unifiable(f(_A, b), f(a, b), [_ = Value]).
    Value = a
    """
    if (pairs := unifier(left, right)) is None:
        return False
    return m.unify(bindings, make_list([("=", *pair) for pair in reversed(pairs)]))


@builtin("?=(?X, ?Y) is semidet", pure=True)
def is_decided(m: Machine, left: Term, right: Term) -> bool:
    """True if X and Y are identical or cannot unify, so that no binding can change `X == Y`.

    ?- ?=(f(a, _), f(b, _)).
    Yes
    """
    return compare(left, right) == 0 or not can_unify(left, right)


@builtin("=@=(?X, ?Y) is semidet", pure=True)
def is_variant(m: Machine, left: Term, right: Term) -> bool:
    """True if X and Y differ at most in the names of their variables.

    ?- f(_A, _B, _A) =@= f(_X, _Y, _X).
    Yes
    """
    if left is right:
        return True
    if m.attributes:
        left, right = _with_goals(m, left), _with_goals(m, right)
    return variant_key(left) == variant_key(right)


def _with_goals(m: Machine, term: Term) -> Term:
    return ("", term, *m.attributes.goals(m, m.attributes.reached_from(term)))


@builtin("\\=@=(?X, ?Y) is semidet", pure=True)
def is_not_variant(m: Machine, left: Term, right: Term) -> bool:
    """True if X and Y differ in more than the names of their variables.

    ?- f(_A, _A) \\=@= f(_X, _Y).
    Yes
    """
    return not is_variant(m, left, right)


@builtin("subsumes_term(?General, ?Specific) is semidet", iso=True, pure=True)
def subsumes_term(m: Machine, general: Term, specific: Term) -> bool:
    """True if binding only variables of General would make it Specific. It binds nothing.

    ?- subsumes_term(f(_), f(a)).
    Yes
    """
    fixed = variables(specific)
    trail: Trail = []
    try:
        if not unify(general, specific, trail):
            return False
        if len({var for var in map(deref, fixed) if type(var) is Var}) < len(fixed):
            return False
        wakes = m.attributes.any_bound(trail, 0)
    finally:
        undo(trail, 0)
    return not wakes or once(m, ("\\+", ("\\+", ("=", general, specific))))
