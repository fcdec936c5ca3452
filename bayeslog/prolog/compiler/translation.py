"""Turns clauses into goals, with control constructs spelled out and names resolved."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Final

from bayeslog.prolog.arithmetic.evaluation import COMPARISONS, is_repeatable
from bayeslog.prolog.arithmetic.folds import FOLDS
from bayeslog.prolog.compiler import inline, structures
from bayeslog.prolog.compiler.constraints import known_case
from bayeslog.prolog.compiler.goals import (
    FAIL,
    Call,
    Cut,
    Either,
    Goal,
    Goals,
    If,
    Inline,
    Origin,
    Rule,
    has_cut,
    is_static,
    terms_in,
)
from bayeslog.prolog.compiler.source import TooComplex
from bayeslog.prolog.database.bodies import CONNECTIVES, as_body, has_no_prefix, with_arguments
from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.database.modules import Relay
from bayeslog.prolog.database.predicate import Predicate, Scope
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.occurs_check import check_after, checked_body
from bayeslog.prolog.terms.errors import Thrown
from bayeslog.prolog.terms.traverse import is_ground, operands
from bayeslog.prolog.terms.types import Compound, Term, Var, fresh, parts

_MOST_GOALS: Final = 200
# Code for a deeper term, such as a sudoku's 81 cells, takes longer to write than it saves.
_DEEPEST_TERM: Final = 60
# These only arrange other goals, so there is nothing in them to trace or to redefine.
_STRUCTURAL: Final = CONNECTIVES | {"!", ":", "true", "fail", "false"}


class Translator:
    """Good until the database's epoch changes."""

    def __init__(self, engine: Engine) -> None:
        self._database = engine.database
        self.checks_occurs = engine.checks_occurs
        self._static_rules: dict[tuple[Predicate, Clause], Rule] = {}

    def rules(self, predicate: Predicate, clauses: Iterable[Clause]) -> list[Rule]:
        """A static clause gives the very same rule each time."""
        known = self._static_rules if is_static(predicate) else {}
        return [
            known.get((predicate, clause))
            or known.setdefault((predicate, clause), self.rule(predicate, clause))
            for clause in clauses
        ]

    def rule(self, predicate: Predicate, clause: Clause) -> Rule:
        body = checked_body(clause) if self.checks_occurs else clause.body
        goals = self.goals(body, predicate.scope, height := fresh())
        if len(goals) > _MOST_GOALS or _is_deep((clause.head, *terms_in(goals))):
            raise TooComplex
        return Rule(clause.head, goals, height)

    def called_by(self, call: Call) -> Goals:
        """The goals of a call/N whose closure is spelled out."""
        closure, *extra = call.args
        caller = call.predicate.caller if isinstance(call.predicate, Relay) else self._database.user
        try:
            body = with_arguments(closure, tuple(extra)) if extra else closure
            if not _is_open(body) and not has_cut(
                goals := self.goals(as_body(body), caller, fresh())
            ):
                return goals
        except Thrown:
            pass
        raise TooComplex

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
        check = self.checks_occurs and predicate.builtin and check_after(predicate, goal)
        checks = self.goals(check, scope, height) if check and not isinstance(main, Call) else ()
        return (*setup, main._replace(origin=origin), *checks)

    def _translated(self, goal: Compound, predicate: Predicate, scope: Scope, height: Var) -> Goals:
        key, args = (goal[0], len(goal) - 1), goal[1:]
        try:
            if predicate.builtin and (control := self._control(goal, scope, height)) is not None:
                return control
        except Thrown:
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
            general = Inline(expand, args, None, predicate.builtin.is_pure_for(args))
        for case in reversed(structures.usual_cases(goal)):
            test, action = (Inline(*each, goal[0]) for each in case)
            general = If((test._replace(is_test=True),), (action,), (general,), fresh())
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
            case ("findall", template, body, result) if not _is_open(body):
                return _collecting(called(body), local, template, result)
            case ("aggregate_all", "count", body, result) if _is_plain(body):
                return _collecting(called(body), local, 1, result, "count", 0)
            case ("aggregate_all", (name, formula, *witness), body, result) if (
                fold := (name, 1 + len(witness))
            ) in FOLDS and _is_plain(body):
                number = fresh()
                goals = called((",", body, ("is", number, formula)))
                item = (name, number, *witness) if witness else number
                return _collecting(goals, local, item, result, *fold)
        builtin = scope[goal[0], len(goal) - 1].builtin
        if builtin and builtin.expansion and (body := builtin.expansion(*goal[1:])):
            # As one goal, which the interpreter can take over as a whole.
            return (If((), called(body), (FAIL,), fresh()),)
        return None


def _collecting(goals: Goals, height: Var, template: Term, result: Term, *fold: Term) -> Goals:
    """The goals of a findall/3, or of the fold with this name and arity."""
    bag = fresh(), fresh()
    add = Inline(inline.add_to_bag, (*bag, template), "findall")
    finish = Inline(inline.list_bag, (*bag, result, *fold), "findall")
    return (
        Inline(inline.new_bag, (*bag, *fold), "findall"),
        If((*goals, add, FAIL), (FAIL,), (finish,), height),
    )


def _is_deep(term: Compound) -> bool:
    """A ground part does not count, as it needs no code."""
    level: Iterable[Compound] = [term]
    for _ in range(_DEEPEST_TERM):
        # By identity, so that a part that is shared is met once.
        if not (level := {id(a): a for each in level for a in each if type(a) is tuple}.values()):
            return False
    return not is_ground(("", *level))


def _is_plain(body: Term) -> bool:
    return not _is_open(body) and has_no_prefix(body)


def _leaves(body: Term) -> Iterator[Term]:
    if type(body) is tuple and body[0] in CONNECTIVES and len(body) == 3:
        yield from _leaves(body[1])
        yield from _leaves(body[2])
    else:
        yield body


def _is_open(body: Term) -> bool:
    """Whether a variable stands for one of its goals, and so might turn out to be a cut."""
    return any(type(leaf) is Var for leaf in _leaves(body))
