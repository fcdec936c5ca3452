"""Comparisons of integer expressions, and the connectives that join them."""

import operator
from collections.abc import Collection
from itertools import pairwise
from typing import Final

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import Items, to_integer, to_integer_or_variable
from bayeslog.prolog.library.constraints.expressions import (
    COMPARISONS,
    ConstraintModel,
    known_value,
)
from bayeslog.prolog.library.constraints.formulas import LogicalModel
from bayeslog.prolog.library.constraints.posting import solver_variable
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.terms.errors import domain_error, instantiation_error
from bayeslog.prolog.terms.types import Term, Var

_TESTS: Final = {
    "#=": operator.eq,
    "#\\=": operator.ne,
    "#<": operator.lt,
    "#>": operator.gt,
    "#=<": operator.le,
    "#>=": operator.ge,
}


def _compare(m: Machine, name: str, left: Term, right: Term, then: Step) -> Step | None:
    other = known_value(right)
    if other is not None or name == "#=":
        one = known_value(left)
        if one is not None and other is not None:
            return then if _TESTS[name](one, other) else None
    if name == "#=":
        # An integer, or a variable that is known to be one, needs only to be unified.
        if type(left) is Var and (other is not None or _are_joinable(m, left, right)):
            return then if m.unify(left, right if other is None else other) else None
        if type(right) is Var and one is not None:
            return then if m.unify(right, one) else None
    model = ConstraintModel(m)
    model.compare(name, left, right)
    return model.finish(then)


def _are_joinable(m: Machine, var: Var, other: Term) -> bool:
    return type(other) is Var and bool(solver_variable(m, var) or solver_variable(m, other))


def _require(m: Machine, formula: Term, then: Step) -> Step | None:
    model = LogicalModel(m)
    model.require(formula)
    return model.finish(then)


def _relation(term: Term, allowed: Collection[str], kind: str) -> str:
    if type(term) is Var:
        raise instantiation_error()
    if type(term) is not str or term not in allowed:
        raise domain_error(kind, term, f"use one of {' '.join(allowed)}")
    return term


@builtin("#=(?X, ?Y) is semidet")
def equal(m: Machine, x: Term, y: Term, *, then: Step) -> Step | None:
    """The integer expressions X and Y are equal. It works in every direction, and waits for what is
    unknown. Expressions use `+ - * // div mod rem ^ abs min max`.

    ?- use_module(library(clpfd)).
    Yes
    ?- 10 #= X + 4.
    X = 6
    """
    return _compare(m, "#=", x, y, then)


@builtin("#\\=(?X, ?Y) is semidet")
def not_equal(m: Machine, x: Term, y: Term, *, then: Step) -> Step | None:
    """The integer expressions X and Y differ.

    ?- use_module(library(clpfd)).
    Yes
    ?- X in 1..3, X #\\= 2.
    X in 1\\/3
    """
    return _compare(m, "#\\=", x, y, then)


@builtin("#<(?X, ?Y) is semidet")
def less(m: Machine, x: Term, y: Term, *, then: Step) -> Step | None:
    """The integer expression X is less than Y.

    ?- use_module(library(clpfd)).
    Yes
    ?- 2*X #< 7.
    X in inf..3
    """
    return _compare(m, "#<", x, y, then)


@builtin("#>(?X, ?Y) is semidet")
def greater(m: Machine, x: Term, y: Term, *, then: Step) -> Step | None:
    """The integer expression X is greater than Y.

    ?- use_module(library(clpfd)).
    Yes
    ?- X #> 7.
    X in 8..sup
    """
    return _compare(m, "#>", x, y, then)


@builtin("#=<(?X, ?Y) is semidet")
def at_most(m: Machine, x: Term, y: Term, *, then: Step) -> Step | None:
    """The integer expression X is at most Y.

    ?- use_module(library(clpfd)).
    Yes
    ?- X*X #=< 0.
    X = 0
    """
    return _compare(m, "#=<", x, y, then)


@builtin("#>=(?X, ?Y) is semidet")
def at_least(m: Machine, x: Term, y: Term, *, then: Step) -> Step | None:
    """The integer expression X is at least Y.

    ?- use_module(library(clpfd)).
    Yes
    ?- X in 1..5, X #>= 5.
    X = 5
    """
    return _compare(m, "#>=", x, y, then)


@builtin("sum(+Xs, +Relation, ?Total) is semidet")
def sum_of(m: Machine, xs: Items, relation: Term, total: Term, *, then: Step) -> Step | None:
    """The sum of Xs stands in Relation, such as `#=` or `#=<`, to the expression Total.

    ?- use_module(library(clpfd)).
    Yes
    ?- [X, Y] ins 0..3, sum([X, Y, 4], #=, 10).
    X = 3
    Y = 3
    """
    return scalar_product(m, [1] * len(xs), xs, relation, total, then=then)


@builtin("scalar_product(+Weights, +Xs, +Relation, ?Total) is semidet")
def scalar_product(
    m: Machine, weights: Items, xs: Items, relation: Term, total: Term, *, then: Step
) -> Step | None:
    """The sum of each of Xs times its integer weight stands in Relation to Total.

    ?- use_module(library(clpfd)).
    Yes
    ?- [X, Y] ins 0..1, scalar_product([3, 4], [X, Y], #=, 4).
    X = 0
    Y = 1
    """
    weights, xs = list(map(to_integer, weights)), list(map(to_integer_or_variable, xs))
    name = _relation(relation, COMPARISONS, "scalar_product_relation")
    if len(weights) != len(xs):
        return None
    expression: Term = 0
    for weight, x in zip(weights, xs, strict=True):
        expression = ("+", expression, x if weight == 1 else ("*", weight, x))
    return _require(m, (name, expression, total), then)


@builtin("chain(+Xs, +Relation) is semidet")
def chain(m: Machine, xs: Items, relation: Term, *, then: Step) -> Step | None:
    """Each of Xs stands in Relation to the next: `#=`, `#<`, `#>`, `#=<` or `#>=`.

    ?- use_module(library(clpfd)).
    Yes
    ?- chain([1, X, 3], #<).
    X = 2
    """
    xs = list(map(to_integer_or_variable, xs))
    name = _relation(relation, [each for each in COMPARISONS if each != "#\\="], "chain_relation")
    model = ConstraintModel(m)
    for x, following in pairwise(xs):
        model.compare(name, x, following)
    return model.finish(then)


@builtin("#<==>(?P, ?Q) is semidet")
@builtin("#<=>(?P, ?Q) is semidet")
def equivalent(m: Machine, p: Term, q: Term, *, then: Step) -> Step | None:
    """P and Q are both true or both false. Each is a comparison, `X in Domain`, a formula of those,
    or a truth value: 0, 1 or a variable.

    ?- use_module(library(clpfd)).
    Yes
    ?- X in 5..9, B #<==> X #> 3, X = 5.
    X = 5
    B = 1
    """
    return _require(m, ("#<==>", p, q), then)


@builtin("#==>(?P, ?Q) is semidet")
@builtin("#=>(?P, ?Q) is semidet")
def implies(m: Machine, p: Term, q: Term, *, then: Step) -> Step | None:
    """If P is true then so is Q.

    ?- use_module(library(clpfd)).
    Yes
    ?- X #> 3 #==> Y #= 1, X = 4.
    X = 4
    Y = 1
    """
    return _require(m, ("#==>", p, q), then)


@builtin("#<==(?P, ?Q) is semidet")
@builtin("#<=(?P, ?Q) is semidet")
def is_implied(m: Machine, p: Term, q: Term, *, then: Step) -> Step | None:
    """P is true if Q is.

    ?- use_module(library(clpfd)).
    Yes
    ?- Y #= 1 #<== 4 #> 3.
    Y = 1
    """
    return _require(m, ("#<==", p, q), then)


@builtin("#/\\(?P, ?Q) is semidet")
def both(m: Machine, p: Term, q: Term, *, then: Step) -> Step | None:
    """P and Q are both true.

    ?- use_module(library(clpfd)).
    Yes
    ?- X #> 1 #/\\ X #< 3.
    X = 2
    """
    return _require(m, ("#/\\", p, q), then)


@builtin("#\\/(?P, ?Q) is semidet")
def either(m: Machine, p: Term, q: Term, *, then: Step) -> Step | None:
    """P is true, or Q is, or both are. Unlike `;` it leaves no choice.

    ?- use_module(library(clpfd)).
    Yes
    ?- X #= 1 #\\/ X #= 5.
    X in 1\\/5
    """
    return _require(m, ("#\\/", p, q), then)


@builtin("#\\(?P) is semidet")
@builtin("#\\(?P, ?Q) is semidet")
def not_or_unlike(m: Machine, p: Term, q: Term = None, *, then: Step) -> Step | None:
    """`#\\ P` says that P is false, and `P #\\ Q` that just one of the two is true.

    ?- use_module(library(clpfd)).
    Yes
    ?- X in 0..9, #\\ X in 1..8.
    X in 0\\/9
    """
    return _require(m, ("#\\", p) if q is None else ("#\\", p, q), then)
