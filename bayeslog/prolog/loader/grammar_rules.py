"""Translates grammar rules (`-->`) to clauses."""

from bayeslog.prolog.database.bodies import conjunction_of, with_arguments
from bayeslog.prolog.terms.errors import expected, permission_error, type_error
from bayeslog.prolog.terms.traverse import operands, spine
from bayeslog.prolog.terms.types import (
    CONS,
    NIL,
    PrologString,
    Term,
    Var,
    deref,
    fresh,
    is_callable,
    is_compound,
    make_list,
    split_list,
)


def translate_rule(rule: Term, is_stored: bool = True) -> Term:
    """The clause for a dereferenced `Head --> Body` or `Head, Pushback --> Body`.

    If it is to be stored, its leading terminals go in the head, where they tell the clauses apart.
    """
    head, body = deref(rule[1]), rule[2]
    before: Term = fresh()
    after = fresh()
    if is_compound(head, ",", 2):
        middle = fresh()
        goal = (",", translate_body(body, before, middle), translate_body(head[2], after, middle))
        head = deref(head[1])
    else:
        goal = translate_body(body, before, after)
    if not is_callable(head):
        raise expected("callable", head)
    if head == NIL or is_compound(head, CONS, 2):
        raise permission_error("define", "dcg_nonterminal", head)
    match goal if is_stored else None:
        case ("=", first, tuple() as terminals) if first is before:
            return with_arguments(head, (terminals, after))
        case (",", ("=", first, tuple() as terminals), rest) if first is before:
            before, goal = terminals, rest
    return (":-", with_arguments(head, (before, after)), goal)


def translate_body(body: Term, before: Term, after: Term) -> Term:
    """The goal that is true if `body` describes the list `before` up to its tail `after`."""
    body = deref(body)
    if type(body) is Var:
        return ("phrase", body, before, after)
    if body == NIL or type(body) is PrologString or is_compound(body, CONS, 2):
        return _terminals(body, before, after)
    if not is_callable(body):
        raise type_error("callable", body)
    match body:
        case (",", _, _):
            items = operands(body, ",")
            states = [before, *(fresh() for _ in items[1:]), after]
            goals = map(translate_body, items, states, states[1:])
            # Flat, as listing/1 should show it.
            return conjunction_of([part for goal in goals for part in operands(goal, ",")])
        case (";" | "|", _, _):
            *links, last = spine(body, (";", "|"))
            branches = [translate_body(link[1], before, after) for link in links]
            goal = translate_body(last, before, after)
            for branch in reversed(branches):
                goal = (";", branch, goal)
            return goal
        case ("->" | "*->" as arrow, left, right):
            middle = fresh()
            return (
                arrow,
                translate_body(left, before, middle),
                translate_body(right, middle, after),
            )
        case ("\\+", negated):
            return (",", ("\\+", translate_body(negated, before, fresh())), ("=", after, before))
        case ("{}", goal):
            return (",", goal, ("=", after, before))
        case (":", module, qualified) if (
            type(deref(qualified)) is Var or type(deref(module)) is Var
        ):
            return ("phrase", body, before, after)
        case (":", module, qualified):
            return (":", module, translate_body(qualified, before, after))
        case "!":
            return (",", "!", ("=", after, before))
        case "{}":
            return ("=", after, before)
    return with_arguments(body, (before, after))


def _terminals(terminals: Term, before: Term, after: Term) -> Term:
    terminals = deref(terminals)
    if type(terminals) is PrologString:
        return ("=", before, make_list(map(ord, terminals.text), after))
    items, end = split_list(terminals)
    if type(end) is Var:
        return (":", "system", ("append", terminals, after, before))
    if end != NIL:
        raise type_error("list", terminals)
    return ("=", before, make_list(items, after))
