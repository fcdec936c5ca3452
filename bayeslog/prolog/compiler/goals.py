"""A clause body as a few kinds of goal, and what can be told from their shape."""

from collections.abc import Iterable, Iterator
from typing import Any, Final, NamedTuple, TypeAlias

from bayeslog.prolog.compiler import inline
from bayeslog.prolog.compiler.constraints import KnownCase
from bayeslog.prolog.database.predicate import Predicate, Scope
from bayeslog.prolog.terms.traverse import variables
from bayeslog.prolog.terms.types import Compound, Term, Var

# Past these sizes an index finds a clause faster than a chain of tests does.
MOST_RULES: Final = 48
MOST_FACTS: Final = 16
_MOST_GOALS_TO_REPEAT: Final = 3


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


class Call(NamedTuple):
    # In stepwise code, anything with an `entry`. In direct code, a `Callee`.
    predicate: Any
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
    return predicate.defined and not (
        predicate.dynamic or predicate.holds_data or predicate.wrapper
    )


def is_small(predicate: Predicate) -> bool:
    """Whether a predicate is static, and small enough to compile as a whole."""
    return is_static(predicate) and has_few_clauses(predicate)


def has_few_clauses(predicate: Predicate) -> bool:
    clauses = predicate.clauses
    return (
        0 < len(clauses) <= MOST_RULES
        and sum(clause.is_ground_fact for clause in clauses) <= MOST_FACTS
    )


def is_inline(goal: Goal) -> bool:
    if isinstance(goal, If):
        return all(map(is_inline, goal.condition + goal.then + goal.otherwise))
    return isinstance(goal, Inline)


def starts_findall(goal: Goal) -> bool:
    """The goal after it then does the rest of that findall/3."""
    return isinstance(goal, Inline) and goal.expand is inline.new_bag


def is_meta_call(goal: Call) -> bool:
    predicate = goal.predicate
    return isinstance(predicate, Predicate) and predicate.name == "call" and bool(predicate.builtin)


def is_cheap_to_repeat(goals: Goals) -> bool:
    """Whether to write these goals again after each of several branches, rather than join those."""
    return len(goals) <= _MOST_GOALS_TO_REPEAT and not any(type(g) in (Either, If) for g in goals)


def variables_in(goals: Iterable[Goal]) -> list[Var]:
    return variables(("", *terms_in(goals)))


def terms_in(goals: Iterable[Goal]) -> Iterator[Term]:
    for goal in in_order(goals):
        if isinstance(goal, Inline | Call):
            yield from goal.args
        elif isinstance(goal, Cut | SoftCut):
            yield goal.height


def in_order(goals: Iterable[Goal]) -> Iterator[Goal]:
    """The goals and all those inside them."""
    pending = [*goals][::-1]
    while pending:
        yield (goal := pending.pop())
        if type(goal) is If:
            pending += reversed(goal.condition + goal.then + goal.otherwise)
        elif type(goal) is Either:
            pending += reversed(goal.first + goal.second)


def last_goals(goals: Goals) -> Iterator[Goal]:
    """The last goal on each way through."""
    match goals[-1:]:
        case (If(_, one, other) | Either(one, other),):
            yield from last_goals(one)
            yield from last_goals(other)
        case last:
            yield from last


def has_cut(goals: Goals) -> bool:
    """Whether there is a cut that reaches outside the goals."""
    for goal in goals:
        match goal:
            case Cut() | SoftCut():
                return True
            case If(_, one, other) | Either(one, other) if has_cut(one + other):
                return True
    return False


def committed_part(goals: Goals) -> Goals:
    """The leading goals of which a cut keeps only the first solution, or which have none."""
    for position, goal in enumerate(goals):
        if isinstance(goal, Cut):
            return goals[:position]
        if goal is FAIL:
            return goals[: position + 1]
        if has_cut((goal,)):
            break
    return ()


def ways_out(goals: Goals) -> int:
    ways = 1
    for goal in goals:
        if goal is FAIL:
            return 0
        if isinstance(goal, Either):
            ways *= ways_out(goal.first) + ways_out(goal.second)
        elif isinstance(goal, If):
            ways *= ways_out(goal.condition + goal.then) + ways_out(goal.otherwise)
    return ways
