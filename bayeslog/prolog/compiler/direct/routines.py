"""Finds what each goal calls in direct code, and whether it can lead to a side effect."""

from collections.abc import Container, Hashable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Final

from bayeslog.prolog.compiler.direct.callees import Callee, Driven, FactTable, Routine
from bayeslog.prolog.compiler.direct.specialisation import (
    Shapes,
    Specialiser,
    specialised,
    without_aliases,
)
from bayeslog.prolog.compiler.frame import Frame
from bayeslog.prolog.compiler.goals import (
    FAIL,
    Call,
    Cut,
    Either,
    Goal,
    Goals,
    If,
    Inline,
    Rule,
    has_cut,
    has_few_clauses,
    in_order,
    is_meta_call,
    is_small,
    is_static,
    variables_in,
    ways_out,
)
from bayeslog.prolog.compiler.source import TooComplex
from bayeslog.prolog.compiler.translation import Translator
from bayeslog.prolog.compiler.unification import value
from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.database.modules import Inherited, Relay
from bayeslog.prolog.database.predicate import Predicate
from bayeslog.prolog.terms.errors import Thrown
from bayeslog.prolog.terms.types import Term, Var, fresh

_MOST_RULES: Final = 300


class Routines:
    """Anything that direct code cannot do raises TooComplex in here."""

    def __init__(self, translator: Translator) -> None:
        self._translator = translator
        self._specialiser = Specialiser(translator)
        self._callees: dict[tuple[Predicate, Shapes], Callee] = {}
        self._parts: dict[Hashable, Routine] = {}

    def pure(self, goals: Goals) -> Goals | None:
        """The goals with their calls resolved, if they can lead to no side effect."""
        try:
            goals = self._resolved(goals)
        except (TooComplex, RecursionError):
            return None
        return goals if self._are_pure(_routines_in(goals)) else None

    def as_call(
        self, owner: Predicate, goals: Goals, shared: Container[Var], height: Var | None = None
    ) -> Call:
        """One call that does the work of some pure goals, whose `shared` variables occur elsewhere.

        A cut to `height` among them is local to that call.
        """
        args = tuple(var for var in variables_in(goals) if var in shared and var is not height)
        # The routine keeps the goals, and so their ids.
        key = (*map(id, goals), args)
        if key not in self._parts:
            rule = Rule(("", *args), goals, height or fresh())
            self._parts[key] = Routine(owner, partial(self._resolved_rules, [rule]))
        return Call(self._parts[key], args)

    def _are_pure(self, roots: Iterable[Routine]) -> bool:
        callers: dict[Routine, Routine | None] = dict.fromkeys(roots)
        reached = list(callers)
        for routine in reached:
            if routine.is_pure:
                continue
            if (callees := _called_by(routine)) is None:
                impure: Routine | None = routine
                while impure:
                    impure.is_pure, impure = False, callers[impure]
                return False
            reached += (new := [each for each in callees if each not in callers])
            callers |= dict.fromkeys(new, routine)
        for routine in reached:
            routine.is_pure = True
        return True

    def _resolved_rules(self, rules: list[Rule]) -> list[Rule]:
        return [rule._replace(goals=self._resolved(rule.goals)) for rule in rules]

    def _resolved(self, goals: Goals) -> Goals:
        return tuple(each for goal in goals for each in self._resolved_goal(goal))

    def _resolved_goal(self, goal: Goal) -> Goals:
        match goal:
            case Cut() | Inline(is_pure=True):
                return (goal,)
            case If(condition, then, otherwise, height, is_soft=False):
                parts = map(self._resolved, (condition, then, otherwise))
                return (If(next(parts), next(parts), next(parts), height),)
            case Either(first, second) if not (ways_out(first) or has_cut(first)):
                return self._resolved_goal(If(first, (FAIL,), second, fresh()))
            case Either(first, second):
                return (Either(self._resolved(first), self._resolved(second)),)
            case Call(known=known) if known:
                return (Inline(known.write_or_give_up, goal.args, known.name_as_guard),)
            case Call(Predicate(name="throw", arity=1) as predicate) if predicate.builtin:
                return (Inline(_throw, goal.args), FAIL)
            case Call(Predicate(name="$", arity=1) as predicate) if predicate.builtin:
                goals = self._translator.called_by(goal)
                call = self.as_call(predicate, goals, variables_in(goals))
                call.predicate.must_be_deterministic = True
                return (If((call,), (), (Inline(_give_up, ()), FAIL), fresh()),)
            case Call() if is_meta_call(goal):
                return self._resolved(self._translator.called_by(goal))
            case Call(Inherited() as predicate):
                call = Call(predicate.target, goal.args)
                return (Inline(partial(_import, predicate), ()), *self._resolved_goal(call))
            case Call(Predicate() as predicate) if not isinstance(predicate, Relay):
                shapes, args = self._specialiser.split(predicate, goal.args)
                if (predicate, shapes) not in self._callees:
                    self._callees[predicate, shapes] = self._new_callee(predicate, shapes)
                return (Call(self._callees[predicate, shapes], args),)
            case Call(Routine() | FactTable() | Driven()):
                return (goal,)
        raise TooComplex

    def _new_callee(self, predicate: Predicate, shapes: Shapes) -> Callee:
        clauses = predicate.clauses
        if predicate.builtin and predicate.builtin.pure is True:
            return Driven(predicate)
        if predicate.builtin or predicate.wrapper or not predicate.defined:
            raise TooComplex
        callee: Callee
        if not is_static(predicate):
            # A guess. Should a call to facts reach a rule, it gives up.
            is_table = all(clause.is_ground_fact for clause in islice(clauses, 1))
            is_few = not predicate.holds_data and has_few_clauses(predicate)
            if is_few and not (is_table and all(clause.body == "true" for clause in clauses)):
                callee = Routine(predicate, partial(self._rules_for_now, predicate))
            elif is_table:
                callee = Driven(predicate)
            else:
                raise TooComplex
        elif len(clauses) > 1 and all(map(_is_flat_fact, clauses)):
            callee = FactTable(predicate)
        elif not is_small(predicate) and all(clause.is_ground_fact for clause in clauses):
            callee = Driven(predicate)
        elif len(clauses) <= _MOST_RULES:
            callee = Routine(predicate, partial(self._rules_of, predicate, shapes))
        else:
            raise TooComplex
        predicate.is_built_on = True
        return callee

    def _rules_of(self, predicate: Predicate, shapes: Shapes) -> list[Rule]:
        clauses = (specialised(each, shapes) if shapes else each for each in predicate.clauses)
        rules = self._translator.rules(predicate, map(without_aliases, clauses))
        return self._resolved_rules(rules)

    def _rules_for_now(self, predicate: Predicate) -> list[Rule]:
        """The rules of a dynamic predicate, after one that gives up if they have changed."""
        head = (predicate.name, *(fresh() for _ in range(predicate.arity)))
        check = Inline(partial(_give_up_if_changed, predicate, predicate.clauses.changes), ())
        return [Rule(head, (check, FAIL), fresh()), *self._rules_of(predicate, ())]


def _is_flat_fact(clause: Clause) -> bool:
    return clause.is_ground_fact and tuple not in map(type, clause.head)


def _give_up(frame: Frame) -> None:
    frame.code.line("raise GiveUp")


def _give_up_if_changed(predicate: Predicate, changes: int, frame: Frame) -> None:
    frame.code.line(f"if {frame.constant(predicate.clauses)}.changes != {changes}: raise GiveUp")


def _import(predicate: Inherited, frame: Frame) -> None:
    """This effect does no harm if the call is started again."""
    frame.code.line(f"{frame.constant(predicate)}.import_target(m)")


def _throw(frame: Frame, ball: Term) -> None:
    local = frame.deref(value(frame, ball))
    frame.code.line(
        f"raise GiveUp if {frame.type_of(local)} is Var else {frame.constant(_Thrown)}({local})"
    )


class _Thrown(Thrown):
    def name_culprit(self, name: str, arity: int) -> None:
        """A program's own ball stays as it is."""


def _called_by(routine: Routine) -> list[Routine] | None:
    """None if it is known to have effects."""
    if routine.is_pure is False:
        return None
    try:
        return list({each: None for rule in routine.rules for each in _routines_in(rule.goals)})
    except (TooComplex, RecursionError):
        return None


def _routines_in(goals: Goals) -> Iterator[Routine]:
    for goal in in_order(goals):
        if isinstance(goal, Call) and isinstance(goal.predicate, Routine):
            yield goal.predicate
