"""A clause body as a few kinds of goal, with control constructs spelled out and names resolved."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple, Protocol, TypeAlias

from bayeslog.compiler import inline
from bayeslog.engine.bodies import LIBRARY_MODULES, as_body
from bayeslog.engine.database import Scope
from bayeslog.engine.engine import Engine
from bayeslog.engine.machine import StepFunction
from bayeslog.terms.errors import PrologError
from bayeslog.terms.traverse import operands, variables
from bayeslog.terms.types import Compound, Term, Var, fresh, parts


class Inline(NamedTuple):
    """A goal that succeeds once or fails without leaving the function."""

    expand: inline.Expander
    args: Compound
    # The built-in that it spells out, if any.
    name: str | None = None


class Cell(Protocol):
    @property
    def entry(self) -> StepFunction: ...


class Call(NamedTuple):
    predicate: Cell
    args: Compound


class Cut(NamedTuple):
    # Stands for the number of choice points to keep.
    height: Var


class Either(NamedTuple):
    first: "Goals"
    second: "Goals"


class If(NamedTuple):
    condition: "Goals"
    then: "Goals"
    otherwise: "Goals"
    # What a cut inside the condition keeps.
    local_height: Var
    is_soft: bool = False


class SoftCut(NamedTuple):
    height: Var


Goal: TypeAlias = Inline | Call | Cut | SoftCut | Either | If
Goals: TypeAlias = tuple[Goal, ...]

FAIL = Inline(inline.fail, (), "fail")


def is_inline(goal: Goal) -> bool:
    if isinstance(goal, If):
        return all(map(is_inline, goal.condition + goal.then + goal.otherwise))
    return isinstance(goal, Inline)


def variables_in(goals: Iterable[Goal]) -> list[Var]:
    return variables(("", *_terms_in(goals)))


def _terms_in(goals: Iterable[Goal]) -> Iterator[Term]:
    for goal in goals:
        match goal:
            case Inline(_, args) | Call(_, args):
                yield from args
            case Cut(height) | SoftCut(height):
                yield height
            case Either(first, second):
                yield from _terms_in(first + second)
            case If(condition, then, otherwise):
                yield from _terms_in(condition + then + otherwise)


class Translator:
    def __init__(self, engine: Engine) -> None:
        self._database = engine.database
        self.is_watched = "coroutines" in engine.features
        # While coroutines are watched, any call wakes those that are due, even to true/0.
        self.wake: Goals = (Call(self._database.library["true", 0], ()),) * self.is_watched

    def goals(self, body: Term, scope: Scope, height: Var) -> Goals:
        return tuple(
            goal for term in operands(body, ",") for goal in self._goal(parts(term), scope, height)
        )

    def _goal(self, goal: Compound, scope: Scope, height: Var) -> Goals:
        key, args = (goal[0], len(goal) - 1), goal[1:]
        predicate = scope[key]
        if predicate.builtin is None:
            return (Call(predicate, args),)
        try:
            if (control := self._control(goal, scope, height)) is not None:
                return control
        except PrologError:
            return (Call(predicate, args),)  # which raises that error, if it is ever reached
        if key in inline.EXPANDERS:
            wake = () if key in inline.TESTS else self.wake
            return (Inline(inline.EXPANDERS[key], args, goal[0]), *wake)
        if predicate.builtin.is_simple and not self.is_watched:
            return (Inline(partial(inline.call_builtin, predicate.builtin), args),)
        return (Call(predicate, args),)

    def _control(self, goal: Compound, scope: Scope, height: Var) -> Goals | None:
        local = fresh()

        def within(body: Term) -> Goals:
            return self.goals(body, scope, height)

        def called(body: Term) -> Goals:
            """An argument that is called, so that it means the user's predicates and hides cuts."""
            return self.goals(as_body(body), self._database.user, local)

        match goal:
            case ("true",):
                return ()
            case ("fail" | "false",):
                return (FAIL,)
            case ("!",):
                return (Cut(height),)
            case (";", ("->" | "*->" as arrow, condition, then), otherwise):
                tested = self.goals(condition, scope, local)
                return (If(tested, within(then), within(otherwise), local, arrow == "*->"),)
            case ("->" | "*->", _, _):
                return self._control((";", goal, "fail"), scope, height)
            case (";", first, second):
                return (Either(within(first), within(second)),)
            case (":", str(module), body) if module in LIBRARY_MODULES and not _may_cut(body):
                return self.goals(as_body(body), self._database.library, height)
            case ("\\+" | "not", body) if not _is_open(body):
                return (If(called(body), (FAIL,), (), local),)
            case ("\\=", left, right):
                return (If(called(("=", left, right)), (FAIL,), (), local),)
            case ("once", body) if not _is_open(body):
                return (If(called(body), (), (FAIL,), local),)
            case ("ignore", body) if not _is_open(body):
                return (If(called(body), (), (), local),)
            case ("forall", condition, action) if not _is_open(condition):
                return (If(called((",", condition, ("\\+", action))), (FAIL,), (), local),)
            case ("findall", template, body, Var() as result) if not _is_open(body):
                bag = fresh()
                collect = (
                    *called(body),
                    Inline(inline.add_to_bag, (bag, template), "findall"),
                    FAIL,
                )
                finish = (Inline(inline.list_bag, (bag, result), "findall"), *self.wake)
                return (
                    Inline(inline.new_bag, (bag,), "findall"),
                    If(collect, (FAIL,), finish, local),
                )
        return None


def _leaves(body: Term) -> Iterator[Term]:
    if type(body) is tuple and body[0] in (",", ";", "->", "*->", "|") and len(body) == 3:
        yield from _leaves(body[1])
        yield from _leaves(body[2])
    else:
        yield body


def _is_open(body: Term) -> bool:
    """Whether a variable stands for one of its goals, and so might turn out to be a cut."""
    return any(type(leaf) is Var for leaf in _leaves(body))


def _may_cut(body: Term) -> bool:
    return any(type(leaf) is Var or leaf == "!" for leaf in _leaves(body))
