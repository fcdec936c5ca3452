"""Copies of a predicate for calls that spell out a closure, or a pattern to look for.

`member(pair(K, red), L)` becomes a call with the arguments K and L, to clauses that have
`pair(K, red)` in their heads. `maplist(add(N), Xs, Ys)` becomes one whose clauses call add/3.
"""

from enum import Flag, auto
from typing import TypeAlias

from bayeslog.prolog.compiler.goals import Call, Rule, in_order, is_meta_call, is_small, terms_in
from bayeslog.prolog.compiler.translation import Translator
from bayeslog.prolog.database.bodies import conjunction_of
from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.database.modules import Relay
from bayeslog.prolog.database.predicate import Predicate
from bayeslog.prolog.terms.traverse import copy, operands, subterms, variables
from bayeslog.prolog.terms.types import Compound, Term, Var, fresh, is_callable, is_compound

# A term with None for each part that is still passed. Only atoms and integers are kept.
Shape: TypeAlias = str | int | tuple["Shape", ...] | None
# The arguments that a copy is made for, each with its position from 0.
Shapes: TypeAlias = tuple[tuple[int, Shape], ...]


class _Role(Flag):
    """What a predicate, and those to which it passes an argument, do with that argument."""

    CALLED = auto()
    # Unified with another part of a head.
    MATCHED = auto()
    # Used twice by one clause. To build a pattern twice would give setarg/3 two terms for one.
    REPEATED = auto()
    OTHER = auto()


class Specialiser:
    def __init__(self, translator: Translator) -> None:
        self._translator = translator
        self._roles: dict[tuple[Predicate, int], _Role] = {}

    def split(self, predicate: Predicate, args: Compound) -> tuple[Shapes, Compound]:
        """The shapes that are worth a copy, and the arguments for a call to that copy."""
        if self._translator.checks_occurs or not is_small(predicate):
            return (), args
        shapes = []
        passed: list[Term] = []
        for position, arg in enumerate(args):
            role = self._role(predicate, position) if is_callable(arg) else None
            is_closure = role in (_Role.CALLED, _Role.CALLED | _Role.REPEATED)
            if is_closure or (role is _Role.MATCHED and type(arg) is tuple):
                shapes.append((position, _shape(arg, passed, is_closure)))
            else:
                passed.append(arg)
        return tuple(shapes), tuple(passed)

    def _role(self, predicate: Predicate, position: int) -> _Role:
        if (predicate, position) not in self._roles:
            role, reached = _Role(0), [(predicate, position)]
            for callee, at in reached:
                if not is_small(callee):
                    role |= _Role.OTHER
                    break
                callee.is_built_on = True
                for rule in self._translator.rules(callee, callee.clauses):
                    role |= _role_in(rule, at, reached)
                if _Role.OTHER in role:
                    break
            self._roles[predicate, position] = role
        return self._roles[predicate, position]


def _role_in(rule: Rule, position: int, reached: list[tuple[Predicate, int]]) -> _Role:
    """Adds to `reached` the arguments of other calls that this one becomes."""
    if type(var := rule.head[position + 1]) is not Var:
        return _Role.OTHER
    in_head = _count(var, rule.head) - 1
    in_body = _count(var, ("", *terms_in(rule.goals)))
    role = _Role.MATCHED if in_head else _Role(0)
    if in_head + in_body > 1:
        role |= _Role.REPEATED
    for goal in in_order(rule.goals):
        if isinstance(goal, Call) and isinstance(goal.predicate, Predicate):
            callee = goal.predicate.target if isinstance(goal.predicate, Relay) else goal.predicate
            for at in (at for at, arg in enumerate(goal.args) if arg is var):
                in_body -= 1
                if is_meta_call(goal) and at == 0:
                    role |= _Role.CALLED
                elif (callee, at) not in reached:
                    reached.append((callee, at))
    return role | _Role.OTHER if in_body else role


def _count(var: Var, term: Term) -> int:
    return sum(part is var for part in subterms(term))


def _shape(term: Term, passed: list[Term], is_closure: bool) -> Shape:
    """Adds to `passed` the parts that the shape leaves out."""
    if type(term) is not tuple:
        return term  # type: ignore[no-any-return]
    if is_closure and is_compound(term, ":", 2) and type(term[1]) is str and is_callable(term[2]):
        return (":", term[1], _shape(term[2], passed, is_closure))
    passed += (arg for arg in term if type(arg) not in (str, int))
    return tuple(arg if type(arg) in (str, int) else None for arg in term)


def specialised(clause: Clause, shapes: Shapes) -> Clause:
    """The clause of a copy, which takes the arguments that `Specialiser.split` gives."""
    name, *args = clause.head
    passed = [[arg] for arg in args]
    renamed: dict[Var, Term] = {}
    body = clause.body
    for position, shape in shapes:
        passed[position] = []
        pattern = _filled(shape, passed[position])
        if renamed.setdefault(args[position], pattern) is not pattern:
            body = (",", ("=", args[position], pattern), body)  # The head has one variable for two.
    head = (name, *(arg for each in passed for arg in each))
    _, head, body = copy(("", head, body), renamed, lambda var: var)
    return Clause(head, body, ground=False)


def without_aliases(clause: Clause) -> Clause:
    """The clause without goals `X = Y` that only give a variable a second name.

    Grammar rules are full of them, and would have to make X before they could build its value.
    """
    met, goals = set(variables(clause.head)), []
    renamed: dict[Var, Term] = {}
    for goal in operands(clause.body, ","):
        match goal:
            case ("=", Var() as one, Var() as other) if len({one, other} - met) == 1:
                old, new = (one, other) if one in met else (other, one)
                renamed[new] = renamed.get(old, old)
            case _:
                goals.append(goal)
        met.update(variables(goal))
    if not renamed:
        return clause
    body = copy(conjunction_of([*goals, "true"]), renamed, lambda var: var)
    return Clause(clause.head, body, ground=False)


def _filled(shape: Shape, holes: list[Term]) -> Term:
    """The shape with new variables, which are added to `holes`."""
    if shape is None:
        holes.append(fresh())
        return holes[-1]
    return tuple(_filled(part, holes) for part in shape) if type(shape) is tuple else shape
