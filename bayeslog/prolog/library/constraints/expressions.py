"""Turns comparisons of integer expressions into propagators."""

import operator
from collections.abc import Callable
from typing import Final

from bayeslog.prolog.library.constraints.posting import Posting, has_bounds_library
from bayeslog.prolog.solver import domains
from bayeslog.prolog.solver.domains import BOOLEAN, SUP
from bayeslog.prolog.solver.linear import Relation, Terms, linear
from bayeslog.prolog.solver.nonlinear import DistanceNotEqual, operation
from bayeslog.prolog.solver.operations import DIVISIONS, FUNCTIONS, UNITS
from bayeslog.prolog.solver.propagation import FdVariable, constant
from bayeslog.prolog.solver.reification import Connective, Member, Reifiable, Reified
from bayeslog.prolog.terms.errors import Thrown, cyclic_term_error, domain_error, type_error
from bayeslog.prolog.terms.traverse import LONG_WALK, is_cyclic
from bayeslog.prolog.terms.types import Compound, Term, Var, deref, is_compound

# `Left name Right` is `sign * (Left - Right) relation margin`.
COMPARISONS: Final[dict[str, tuple[int, Relation, int]]] = {
    "#=": (1, "#=", 0),
    "#\\=": (1, "#\\=", 0),
    "#=<": (1, "#=<", 0),
    "#<": (1, "#=<", -1),
    "#>=": (-1, "#=<", 0),
    "#>": (-1, "#=<", -1),
}

_ALL_FUNCTIONS: Final[dict[tuple[str, int], Callable[..., int | None]]] = {
    ("+", 2): operator.add,
    ("-", 2): operator.sub,
    ("-", 1): operator.neg,
    **FUNCTIONS,
}
_DEEPEST_KNOWN: Final = 20
_ADVICE: Final = {"/": "use // or div to divide integers", "**": "use ^ for a power"}


def known_value(term: Term, depth: int = _DEEPEST_KNOWN) -> int | None:
    """The value of a small expression, if it has one without the solver."""
    while type(term) is Var:
        term = term.ref
    if type(term) is int:
        return term
    if type(term) is not tuple or not depth:
        return None
    function = _ALL_FUNCTIONS.get((term[0], len(term) - 1))
    if not function or (last := known_value(term[-1], depth - 1)) is None:
        return None
    if len(term) == 2:
        return function(last)
    return None if (first := known_value(term[1], depth - 1)) is None else function(first, last)


class ConstraintModel(Posting):
    """A posting that reads comparisons."""

    __slots__ = ("_conditions", "_operations")

    # For the comparison being read: each nonlinear part, by the variable for its value.
    _operations: dict[FdVariable, tuple[str, list[FdVariable]]]
    # If it is reified, a flag for each part that might have no value, which says that it has one.
    _conditions: list[FdVariable] | None

    def compare(self, name: str, left: Term, right: Term) -> None:
        if name == "#\\=" and self._keep_apart(left, right):
            return
        self._operations, self._conditions = {}, None
        constraint = self._comparison(name, left, right)
        if not self._operations:
            self.post(constraint)
            return
        # In Z #= X*Y the product needs no variable of its own.
        results = self._operations.keys() & constraint.variables
        if constraint.is_plain_equality and len(results) == 1:
            (named,) = {*constraint.variables} - results
            self._operations[named] = self._operations.pop(results.pop())
        else:
            self.post(constraint)
        self._post_operations()

    def reifiable(self, name: str, left: Term, right: Term) -> Reifiable:
        """A constraint, not yet posted, that holds just when the comparison does."""
        self._operations, self._conditions = {}, []
        constraint = self._comparison(name, left, right)
        self._post_operations()
        # A comparison with a part that has no value, such as X // 0, is false.
        for condition in self._conditions:
            both = FdVariable(BOOLEAN)
            self.post(Connective("#/\\", condition, self._flag(constraint), both))
            constraint = Member(both, domains.between(1, 1))
        return constraint

    def _keep_apart(self, left: Term, right: Term) -> bool:
        """Post `abs(X-Y) #\\= D` as one propagator, if that is what this is."""
        if type(left) is not tuple:
            left, right = right, left
        if type(left) is not tuple or left[0] != "abs" or len(left) != 2:
            return False
        if not is_compound(inner := deref(left[1]), "-", 2):
            return False
        x, y, distance = deref(inner[1]), deref(inner[2]), known_value(right)
        if distance is None or distance <= 0 or not {type(x), type(y)} <= {Var, int}:
            return False
        self.post(DistanceNotEqual(self.variable(x), self.variable(y), distance))
        return True

    def _comparison(self, name: str, left: Term, right: Term) -> Reifiable:
        sign, relation, margin = COMPARISONS[name]
        terms, offset = self._sum([(-sign, right), (sign, left)])
        return linear(terms, relation, margin - offset)

    def _sum(self, unread: list[tuple[int, Term]]) -> tuple[Terms, int]:
        """Multiples of expressions, last first, as multiples of variables and a constant."""
        terms: list[tuple[int, FdVariable]] = []
        offset = steps = 0
        while unread:
            factor, term = unread.pop()
            while type(term) is Var and term.ref is not None:
                term = term.ref
            if type(term) is int:
                offset += factor * term
            elif type(term) is Var:
                terms.append((factor, self.variable(term)))
            elif type(term) is not tuple:
                raise _not_an_expression(term)
            elif (steps := steps + 1) == LONG_WALK and is_cyclic(("", term, *unread)):
                raise cyclic_term_error()
            elif len(term) == 3 and term[0] in ("+", "-"):
                unread += (factor if term[0] == "+" else -factor, term[2]), (factor, term[1])
            elif len(term) == 3 and term[0] == "*" and type(term[1]) is int:
                unread.append((factor * term[1], term[2]))
            elif len(term) == 2 and term[0] in ("-", "#", "?"):
                unread.append((-factor, term[1]) if term[0] == "-" else (factor, unmarked(term)))
            else:
                inner, value = self._application(term)
                terms += [(factor * a, x) for a, x in inner]
                offset += factor * value
        return terms, offset

    def _application(self, term: Compound) -> tuple[Terms, int]:
        name, *arguments = term
        if name == "/" and has_bounds_library(self.m):
            name = "//"
        if (function := FUNCTIONS.get((name, len(arguments)))) is None:
            raise _not_an_expression(term)
        sums = [self._sum([(1, argument)]) for argument in arguments]
        if not any(terms for terms, _ in sums):
            if (value := function(*[offset for _, offset in sums])) is not None:
                return [], value
        elif name == "*" and not (sums[0][0] and sums[1][0]):
            (terms, offset), (_, factor) = sums if sums[0][0] else sums[::-1]
            return [(factor * a, x) for a, x in terms], factor * offset
        inputs = [self._variable_for(*each) for each in sums]
        if self._conditions is not None:
            inputs = self._always_defined(name, inputs, self._conditions)
        self._operations[result := FdVariable()] = name, inputs
        return [(1, result)], 0

    def _variable_for(self, terms: Terms, offset: int) -> FdVariable:
        if not terms:
            return constant(offset)
        if len(terms) == 1 and terms[0][0] == 1 and not offset:
            return terms[0][1]
        self.post(linear([*terms, (-1, result := FdVariable())], "#=", -offset))
        return result

    def _always_defined(
        self, name: str, inputs: list[FdVariable], conditions: list[FdVariable]
    ) -> list[FdVariable]:
        """Operands that are the same if the function has a value, and harmless if it has none."""
        x, y = inputs[0], inputs[-1]
        if name in DIVISIONS and domains.contains(y.domain, 0):
            conditions.append(is_defined := self._flag(Member(y, (0, 1)).negated()))
            return [x, self._variable_for([(1, y), (-1, is_defined)], 1)]
        if name == "^" and y.lo < 0:
            conditions.append(is_defined := FdVariable(BOOLEAN))
            causes = self._flag(Member(y, (0, SUP))), self._flag(Member(x, UNITS))
            self.post(Connective("#\\/", *causes, is_defined))
            self.post(operation("*", y, is_defined, exponent := FdVariable()))
            return [x, exponent]
        return inputs

    def _flag(self, constraint: Reifiable) -> FdVariable:
        self.post(Reified(constraint, flag := FdVariable(BOOLEAN)))
        return flag

    def _post_operations(self) -> None:
        for result, (name, inputs) in self._operations.items():
            self.post(operation(name, *inputs, result))


def unmarked(term: Term) -> Term:
    """`#(X)` and `?(X)` say that X is an integer or a variable."""
    if type(term) is not tuple or len(term) != 2 or term[0] not in ("#", "?"):
        return term
    if type(marked := deref(term[1])) not in (int, Var):
        raise type_error("integer", marked)
    return marked


def _not_an_expression(term: Term) -> Thrown:
    advice = _ADVICE.get(term[0]) if type(term) is tuple else None
    return domain_error("clpfd_expression", term, advice or "constraints are over integers only")
