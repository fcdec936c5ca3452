"""What a term that was read stands for."""

from bayeslog.prolog.database.bodies import conjunction_of
from bayeslog.prolog.loader.grammar_rules import translate_rule
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.queries import solutions
from bayeslog.prolog.terms.traverse import copy
from bayeslog.prolog.terms.types import NIL, Term, deref, fresh, is_compound, make_list, split_list


def expand(engine: Engine, term: Term) -> Term:
    """A clause or a list of them, after the user's term_expansion/2 and with plain rules
    for `-->` and `=>`.
    """
    if engine.database.user["term_expansion", 2].defined:
        result = fresh()
        for _ in solutions(engine, ("term_expansion", term, result)):
            term = copy(result)
            items, end = split_list(term)
            if end == NIL:
                return make_list(_translated(engine, item) for item in items)
            break
    return _translated(engine, term)


def _translated(engine: Engine, term: Term) -> Term:
    if is_compound(term, "-->", 2):
        return translate_rule(term)
    # A program that declares `=>` as an operator of its own means it as data.
    if is_compound(term, "=>", 2) and engine.operators.has_defaults("=>"):
        return _matching_rule(deref(term[1]), term[2])
    return term


def _matching_rule(left: Term, body: Term) -> Term:
    """`Head, Guard => Body` commits to Body if the call is an instance of Head and Guard holds."""
    head, guard = (deref(left[1]), left[2]) if is_compound(left, ",", 2) else (left, "true")
    call = (head[0], *(fresh() for _ in head[1:])) if type(head) is tuple else head
    goals = [("subsumes_term", head, call), ("=", head, call), guard, "!", body]
    return (":-", call, conjunction_of(goals))
