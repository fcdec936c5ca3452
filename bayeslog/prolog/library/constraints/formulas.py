"""Turns formulas, which join comparisons and truth values by connectives, into propagators."""

from typing import Final

from bayeslog.prolog.library.arguments import to_integer, to_items
from bayeslog.prolog.library.constraints.domain_terms import to_domain
from bayeslog.prolog.library.constraints.expressions import COMPARISONS, ConstraintModel, unmarked
from bayeslog.prolog.solver import domains
from bayeslog.prolog.solver.domains import BOOLEAN
from bayeslog.prolog.solver.linear import equality
from bayeslog.prolog.solver.propagation import FdVariable, constant
from bayeslog.prolog.solver.reification import (
    CONNECTIVES,
    AnyOf,
    Connective,
    Member,
    Reifiable,
    Reified,
)
from bayeslog.prolog.terms.errors import domain_error
from bayeslog.prolog.terms.traverse import operands
from bayeslog.prolog.terms.types import Term, Var, deref, is_compound

# As library(bounds) spells them.
_OLD_SPELLINGS: Final = {"#<=>": "#<==>", "#=>": "#==>", "#<=": "#<=="}
_ATOMIC: Final = {*COMPARISONS, "in", "in_set"}


class LogicalModel(ConstraintModel):
    """A posting that also reads formulas."""

    __slots__ = ()

    def require(self, formula: Term, truth: int = 1) -> None:
        """State that a formula of comparisons and connectives is true, or false."""
        formula = deref(formula)
        name = formula[0] if type(formula) is tuple and len(formula) == 3 else ""
        name = _OLD_SPELLINGS.get(name, name)
        if name in COMPARISONS and truth:
            self.compare(*formula)
        elif name == ("#/\\" if truth else "#\\/"):
            for part in operands(formula, name):
                self.require(part, truth)
        elif name == "#\\/":
            alternatives = operands(formula, name)
            self.post(self._one_of(alternatives) or AnyOf(map(self._constraint, alternatives)))
        elif name == "#<==>" and truth:
            one, other = deref(formula[1]), deref(formula[2])
            one, other = (other, one) if type(one) is tuple else (one, other)
            self._reify(other, self._truth_of(one))
        elif is_compound(formula, "#\\", 1):
            self.require(formula[1], 1 - truth)
        else:
            self._reify(formula, constant(truth))

    def _truth_of(self, formula: Term) -> FdVariable:
        formula = unmarked(deref(formula))
        if type(formula) is Var or (type(formula) is int and 0 <= formula <= 1):
            return self.confine(self.variable(formula), BOOLEAN)
        if type(formula) is not tuple:
            raise domain_error("clpfd_reifiable_expression", formula)
        self._reify(formula, flag := FdVariable(BOOLEAN))
        return flag

    def _reify(self, formula: Term, flag: FdVariable) -> None:
        match formula := unmarked(deref(formula)):
            case (name, _, _) if name in _ATOMIC:
                self.post(Reified(self._constraint(formula), flag))
            case (name, left, right) if (name := _OLD_SPELLINGS.get(name, name)) in CONNECTIVES:
                self.post(Connective(name, self._truth_of(left), self._truth_of(right), flag))
            case ("tuples_in", tuples, rows):
                self._reify(_as_alternatives(tuples, rows), flag)
            case ("#\\", negated):
                self.post(Connective("#\\", self._truth_of(negated), constant(1), flag))
            case tuple():
                raise domain_error("clpfd_reifiable_expression", formula)
            case _:
                self.post(equality(self._truth_of(formula), flag))

    def _constraint(self, formula: Term) -> Reifiable:
        """A constraint, not yet posted, that holds just when the formula is true."""
        match formula:
            case ("in" | "in_set", x, domain):
                return Member(self.variable(deref(x)), to_domain(domain))
            case (name, left, right) if name in COMPARISONS:
                return self.reifiable(name, left, right)
        return Member(self._truth_of(formula), domains.between(1, 1))

    def _one_of(self, alternatives: list[Term]) -> Member | None:
        """`X #= 1 #\\/ X #= 3` as `X in 1 \\/ 3`."""
        subjects, values = set(), []
        for alternative in alternatives:
            match alternative:
                case ("#=", x, value) if type(deref(x)) is Var and type(deref(value)) is int:
                    subjects.add(deref(x))
                    values.append(deref(value))
                case _:
                    return None
        if len(subjects) > 1:
            return None
        return Member(self.variable(subjects.pop()), domains.of_values(values))


def _as_alternatives(tuples: Term, rows: Term) -> Term:
    """The formula which says that each of the tuples is one of the rows."""
    table = [list(map(to_integer, to_items(row))) for row in to_items(deref(rows))]

    def is_some_row(xs: list[Term]) -> Term:
        fitting = (zip(xs, row, strict=True) for row in table if len(row) == len(xs))
        matches = [_joined("#/\\", [("#=", *pair) for pair in pairs]) for pairs in fitting]
        return _joined("#\\/", matches)

    return _joined("#/\\", [is_some_row(to_items(each)) for each in to_items(deref(tuples))])


def _joined(connective: str, formulas: list[Term]) -> Term:
    """A balanced tree, so that a long table does not make a deep formula."""
    if len(formulas) < 2:
        return formulas[0] if formulas else int(connective == "#/\\")
    half = len(formulas) // 2
    return (connective, _joined(connective, formulas[:half]), _joined(connective, formulas[half:]))
