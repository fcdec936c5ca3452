"""Constraints such as `X #= Y + 1` as plain arithmetic, for when their integers are known."""

from collections.abc import Callable, Iterator
from typing import Final, NamedTuple

from bayeslog.prolog.compiler.arithmetic import comparison, number
from bayeslog.prolog.compiler.frame import FREE, Frame, Kind
from bayeslog.prolog.compiler.unification import unify, value
from bayeslog.prolog.terms.traverse import subterms, variables
from bayeslog.prolog.terms.types import Compound, Term, Var

_ARITHMETIC_NAMES: Final = {
    "#=": "=:=",
    "#\\=": "=\\=",
    "#<": "<",
    "#>": ">",
    "#=<": "=<",
    "#>=": ">=",
}
# Where these have no integer value, a constraint fails but is/2 raises an error.
_SECOND_OPERAND_MUST_BE: Final = {
    **dict.fromkeys(("//", "div", "mod", "rem"), "=\\="),
    "^": ">=",
}
_FUNCTIONS: Final = {
    *((name, 2) for name in ("+", "-", "*", "min", "max", *_SECOND_OPERAND_MUST_BE)),
    ("-", 1),
    ("abs", 1),
}


class KnownCase(NamedTuple):
    """A constraint as the arithmetic built-in that does its work."""

    name: str
    left: Term
    right: Term

    @property
    def name_as_guard(self) -> str:
        """`N #= 0` tells clauses apart as `N =:= 0` does, although it may also bind N."""
        is_test = self.name == "is" and int in (type(self.left), type(self.right))
        return "=:=" if is_test else self.name

    def write(self, frame: Frame, leave_if: Callable[[str], object]) -> None:
        """`leave_if` writes the way out for when the constraint must be called after all."""
        known, tests = ("", self.left, self.right), []
        if self.name == "is":
            result, known = _result_first(frame, self.left, self.right)
            if result in frame.values and frame.kinds.get(frame.values[result]) not in FREE:
                tests.append(
                    f"{frame.type_of(frame.deref(frame.values[result]))} not in (int, Var)"
                )
        operands = [frame.deref(value(frame, var)) for var in variables(known)]
        if tests := tests + [f"{frame.type_of(local)} is not int" for local in operands]:
            leave_if(" or ".join(tests))
        frame.kinds |= dict.fromkeys(operands, Kind.NUMBER)
        for operand, relation in _conditions(known):
            leave_if(f"not {comparison(frame, relation, operand, 0)}")
        if self.name == "is":
            unify(frame, number(frame, known), result)
        else:
            frame.require(comparison(frame, *self))

    def write_or_give_up(self, frame: Frame, *_: Term) -> None:
        self.write(frame, lambda test: frame.code.line(f"if {test}: raise GiveUp"))


def known_case(goal: Compound) -> KnownCase | None:
    if len(goal) != 3 or goal[0] not in _ARITHMETIC_NAMES:
        return None
    if not all(_is_plain(part) for side in goal[1:] for part in subterms(side)):
        return None
    is_assignment = goal[0] == "#=" and Var in map(type, goal[1:])
    return KnownCase("is" if is_assignment else _ARITHMETIC_NAMES[goal[0]], *goal[1:])


def _is_plain(part: Term) -> bool:
    if type(part) is tuple:
        return (part[0], len(part) - 1) in _FUNCTIONS
    return type(part) in (int, Var)


def _result_first(frame: Frame, left: Term, right: Term) -> tuple[Term, Term]:
    """The variable that an equation gives a value to, and the expression for that value."""
    if type(left) is not Var or (type(right) is Var and right not in frame.values):
        left, right = right, left
    match right:
        # `N #= M + 1` with a new M is `M is N - 1`.
        case ("+" | "-" as name, Var() as new, int(step)) if (
            left in frame.values and new not in frame.values
        ):
            return new, ("-" if name == "+" else "+", left, step)
    return left, right


def _conditions(term: Term) -> Iterator[tuple[Term, str]]:
    """The operands to compare with 0, innermost first."""
    if type(term) is tuple:
        for operand in term[1:]:
            yield from _conditions(operand)
        if term[0] in _SECOND_OPERAND_MUST_BE and not (type(term[2]) is int and term[2] > 0):
            yield term[2], _SECOND_OPERAND_MUST_BE[term[0]]
