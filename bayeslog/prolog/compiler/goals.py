"""A clause body as a few kinds of goal, with control constructs spelled out and names resolved."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Final, NamedTuple, Protocol, TypeAlias

from bayeslog.prolog.arithmetic.evaluation import COMPARISONS, is_repeatable
from bayeslog.prolog.compiler import inline, structures
from bayeslog.prolog.compiler.constraints import KnownCase, known_case
from bayeslog.prolog.compiler.source import TooComplex
from bayeslog.prolog.database.bodies import CONNECTIVES, as_body
from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.database.modules import Relay
from bayeslog.prolog.database.predicate import Predicate, Scope
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.machine import StepFunction
from bayeslog.prolog.machine.occurs_check import check_after, checked_body
from bayeslog.prolog.terms.errors import PrologError
from bayeslog.prolog.terms.traverse import operands, variables
from bayeslog.prolog.terms.types import Compound, Term, Var, fresh, parts

# Past these sizes the store's indexes find a clause faster than a chain of tests does.
_MOST_RULES: Final = 48
MOST_FACTS: Final = 16
_MOST_GOALS: Final = 200
_MOST_GOALS_TO_REPEAT: Final = 3
# These only arrange other goals, so there is nothing in them to trace or to redefine.
_STRUCTURAL: Final = CONNECTIVES | {"!", ":", "true", "fail", "false"}


class Origin(NamedTuple):
    """A goal as it was written, for when a running rule must hand it to the interpreter."""

    goal: Term
    scope: Scope
    # Whether it names a predicate of the library that the program may yet define for itself.
    is_redefinable: bool


class Inline(NamedTuple):
    """A goal that succeeds once or fails without leaving the function."""

    expand: inline.Expander
    args: Compound
    # The built-in that it spells out, if any.
    name: str | None = None
    is_pure: bool = True
    # Whether it never binds a variable.
    is_test: bool = False
    origin: Origin | None = None


class Cell(Protocol):
    @property
    def entry(self) -> StepFunction: ...


class Call(NamedTuple):
    predicate: Cell
    args: Compound
    origin: Origin | None = None
    # For a constraint: what to do in place of the call while its integers are known.
    known: KnownCase | None = None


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
    origin: Origin | None = None


class SoftCut(NamedTuple):
    height: Var


Goal: TypeAlias = Inline | Call | Cut | SoftCut | Either | If
Goals: TypeAlias = tuple[Goal, ...]


class Rule(NamedTuple):
    head: Compound
    goals: Goals
    # Stands for the number of choice points that a cut keeps.
    height: Var


FAIL = Inline(inline.fail, (), "fail", is_test=True)


def is_static(predicate: Predicate) -> bool:
    return not (predicate.dynamic or predicate.holds_data or predicate.wrapper)


def is_small(predicate: Predicate) -> bool:
    """Whether a predicate is static, and small enough to compile as a whole."""
    clauses = predicate.clauses
    return (
        is_static(predicate)
        and 0 < len(clauses) <= _MOST_RULES
        and sum(clause.is_ground_fact for clause in clauses) <= MOST_FACTS
    )


def is_inline(goal: Goal) -> bool:
    if isinstance(goal, If):
        return all(map(is_inline, goal.condition + goal.then + goal.otherwise))
    return isinstance(goal, Inline)


def is_meta_call(goal: Call) -> bool:
    predicate = goal.predicate
    return isinstance(predicate, Predicate) and predicate.name == "call" and bool(predicate.builtin)


def is_cheap_to_repeat(goals: Goals) -> bool:
    """Whether to write these goals again after each of several branches, rather than join those."""
    return len(goals) <= _MOST_GOALS_TO_REPEAT and not any(type(g) in (Either, If) for g in goals)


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
        self._checks_occurs = engine.checks_occurs

    def rules(self, predicate: Predicate, clauses: Iterable[Clause]) -> list[Rule]:
        rules = []
        for clause in clauses:
            body = checked_body(clause) if self._checks_occurs else clause.body
            goals = self.goals(body, predicate.scope, height := fresh())
            if len(goals) > _MOST_GOALS:
                raise TooComplex
            rules.append(Rule(clause.head, goals, height))
        return rules

    def goals(self, body: Term, scope: Scope, height: Var) -> Goals:
        return tuple(
            goal for term in operands(body, ",") for goal in self._goal(parts(term), scope, height)
        )

    def _goal(self, goal: Compound, scope: Scope, height: Var) -> Goals:
        predicate = scope[goal[0], len(goal) - 1]
        goals = self._translated(goal, predicate, scope, height)
        if predicate.builtin and goal[0] in _STRUCTURAL:
            return goals
        is_iso = bool(predicate.builtin and predicate.builtin.iso)
        is_own = predicate.scope is scope and not isinstance(predicate, Relay)
        is_fixed = is_iso or is_own or scope is self._database.library
        *setup, main = goals
        assert isinstance(main, Inline | Call | If)
        origin = Origin(goal if len(goal) > 1 else goal[0], scope, not is_fixed)
        check = self._checks_occurs and predicate.builtin and check_after(predicate, goal)
        checks = self.goals(check, scope, height) if check and not isinstance(main, Call) else ()
        return (*setup, main._replace(origin=origin), *checks)

    def _translated(self, goal: Compound, predicate: Predicate, scope: Scope, height: Var) -> Goals:
        key, args = (goal[0], len(goal) - 1), goal[1:]
        try:
            if predicate.builtin and (control := self._control(goal, scope, height)) is not None:
                return control
        except PrologError:
            return (Call(predicate, args),)  # which raises that error, if it is ever reached
        if isinstance(predicate, Relay):
            # A variable may turn out to have a module of its own.
            if any(type(goal[at]) is Var for at in predicate.target.meta_arguments):
                return (Call(predicate, args),)
            args = tuple(predicate.qualified(goal)[1:])
            predicate = predicate.target
        if predicate.builtin is None:
            return (Call(predicate, args),)
        if key in inline.EXPANDERS:
            evaluated = args if goal[0] in COMPARISONS else args[1:] if goal[0] == "is" else ()
            is_pure = all(map(is_repeatable, evaluated))
            return (Inline(inline.EXPANDERS[key], args, goal[0], is_pure, key in inline.TESTS),)
        general: Goal = Call(predicate, args, known=known_case(goal))
        if predicate.builtin.is_simple:
            expand = partial(inline.call_builtin, predicate.builtin)
            general = Inline(expand, args, None, predicate.builtin.is_pure)
        if short_cut := structures.short_cut(goal):
            test, action = (Inline(*each, goal[0]) for each in short_cut)
            return (If((test._replace(is_test=True),), (action,), (general,), fresh()),)
        return (general,)

    def _control(self, goal: Compound, scope: Scope, height: Var) -> Goals | None:
        local = fresh()

        def within(body: Term) -> Goals:
            return self.goals(body, scope, height)

        def called(body: Term) -> Goals:
            """An argument that is called, so that it hides cuts. The library's are the user's."""
            caller = self._database.user if scope is self._database.library else scope
            if isinstance(relay := scope[goal[0], len(goal) - 1], Relay):
                caller = relay.caller
            return self.goals(as_body(body), caller, local)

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
            case (":", str(module), body) if type(body) is not Var:
                return self.goals(as_body(body), self._database.module(module), height)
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
                bag = fresh(), fresh()
                add = Inline(inline.add_to_bag, (*bag, template), "findall")
                finish = Inline(inline.list_bag, (*bag, result), "findall")
                return (
                    Inline(inline.new_bag, bag, "findall"),
                    If((*called(body), add, FAIL), (FAIL,), (finish,), local),
                )
        return None


def _leaves(body: Term) -> Iterator[Term]:
    if type(body) is tuple and body[0] in CONNECTIVES and len(body) == 3:
        yield from _leaves(body[1])
        yield from _leaves(body[2])
    else:
        yield body


def _is_open(body: Term) -> bool:
    """Whether a variable stands for one of its goals, and so might turn out to be a cut."""
    return any(type(leaf) is Var for leaf in _leaves(body))
