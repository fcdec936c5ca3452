"""Terms as goals and clauses."""

from collections.abc import Sequence
from typing import Final

from bayeslog.prolog.terms.errors import (
    cyclic_term_error,
    expected,
    instantiation_error,
    type_error,
)
from bayeslog.prolog.terms.traverse import LONG_WALK, is_cyclic
from bayeslog.prolog.terms.types import Term, Var, deref, is_callable, is_compound

CONNECTIVES: Final = frozenset({",", ";", "->", "*->", "|"})


def as_body(goal: Term) -> Term:
    """The goal with its connectives dereferenced, and each variable among them inside call/1."""
    # The connectives above `part`, each with its finished left side or else its right one to do.
    above: list[tuple[str, Term, Term]] = []
    part, visits = goal, 0
    while True:
        while type(part) is Var and part.ref is not None:
            part = part.ref
        if type(part) is tuple:
            if part[0] in CONNECTIVES and len(part) == 3:
                name, left, right = part
                name = ";" if name == "|" else name
                if type(left) is tuple and left[0] not in CONNECTIVES:
                    above.append((name, left, None))
                    part = right
                else:
                    above.append((name, None, right))
                    part = left
                if (visits := visits + 1) == LONG_WALK and is_cyclic(goal):
                    raise cyclic_term_error()
                continue
        elif type(part) is Var:
            part = ("call", part)
        elif type(part) is not str:
            raise type_error("callable", goal)
        elif part == "$":  # A cut, which also claims that what follows is deterministic.
            part = "!"
        while above:
            name, left, right = above.pop()
            if left is None:
                above.append((name, part, None))
                part = right
                break
            part = (name, left, part)
        else:
            return part


def conjunction_of(goals: Sequence[Term]) -> Term:
    """The goals joined by commas, or `true` if there are none."""
    *earlier, joined = goals or ["true"]
    for goal in reversed(earlier):
        joined = (",", goal, joined)
    return joined


def unqualified(term: Term) -> Term:
    """A dereferenced term without its `Module:` prefixes."""
    term = deref(term)
    for _ in range(LONG_WALK):
        if not is_compound(term, ":", 2) or type(deref(term[1])) is not str:
            return term
        term = deref(term[2])
    raise cyclic_term_error()


def has_no_prefix(goal: Term) -> bool:
    """Whether a goal, as it stands in a clause, is sure to have no `Var^` before it."""
    return type(goal) is str or (type(goal) is tuple and goal[0] not in ("^", ":"))


def split_clause(term: Term) -> tuple[Term, Term]:
    """The dereferenced head and body of a rule or fact."""
    head, body = deref(term), "true"
    if type(head) is tuple and head[0] in (":", ":-"):
        head = unqualified(head)
        if is_compound(head, ":-", 2):
            head, body = unqualified(head[1]), deref(head[2])
    if not is_callable(head):
        raise expected("callable", head)
    return head, body


def with_arguments(goal: Term, extra: tuple[Term, ...]) -> Term:
    """A closure with more arguments at its end, as call/N adds them."""
    goal = deref(goal)
    if type(goal) is str:
        return (goal, *extra)
    if type(goal) is Var:
        raise instantiation_error()
    if type(goal) is not tuple:
        raise type_error("callable", goal)
    if goal[0] == ":" and len(goal) == 3:
        return (":", goal[1], with_arguments(goal[2], extra))
    return goal + extra
