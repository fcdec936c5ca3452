"""Translates `Head, Guard => Body` rules to plain clauses."""

from collections import Counter

from bayeslog.prolog.database.bodies import conjunction_of, unqualified
from bayeslog.prolog.database.clause import Clause, WrittenClause
from bayeslog.prolog.database.predicate import Predicate
from bayeslog.prolog.terms.errors import expected
from bayeslog.prolog.terms.traverse import subterms
from bayeslog.prolog.terms.types import Term, Var, deref, fresh, is_callable, is_compound, parts


def translate_matching_rule(rule: Term) -> Term:
    """A clause that commits to Body if the call is an instance of Head and Guard holds."""
    left, goals = deref(rule[1]), ["!", rule[2]]
    if is_compound(left, ",", 2):
        left, goals = deref(left[1]), [left[2], *goals]
    module = left[1] if is_compound(left, ":", 2) else None
    left = unqualified(left)
    if not is_callable(left):
        raise expected("callable", left)
    uses = Counter(part for part in subterms(left) if type(part) is Var)
    name, *patterns = map(deref, parts(left))
    # A variable that stands alone matches anything, and so needs no test.
    args = [each if type(each) is Var and uses[each] == 1 else fresh() for each in patterns]
    tested = [pair for pair in zip(patterns, args, strict=True) if pair[0] is not pair[1]]
    if tested:
        general, given = (("args", *side) for side in zip(*tested, strict=True))
        goals = [("subsumes_term", general, given), ("=", general, given), *goals]
    head = (name, *args) if args else name
    return (":-", head if module is None else (":", module, head), conjunction_of(goals))


def last_resort(predicate: Predicate, source: str) -> Clause:
    """The clause that follows a predicate's rules, for a call that none of them matches."""
    head = (predicate.name, *(fresh() for _ in range(predicate.arity)))
    goal: Term = head if predicate.arity else predicate.name
    if predicate.scope.name != "user":
        goal = (":", predicate.scope.name, goal)
    formal = ("existence_error", "matching_rule", goal)
    ball = ("error", formal, ("context", predicate.full_indicator, fresh()))
    return WrittenClause(Clause(head, ("throw", ball), False, source), listing=None)
