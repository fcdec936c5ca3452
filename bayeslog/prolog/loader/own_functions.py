"""Rewrites arithmetic that uses a program's own functions into calls of their predicates."""

from collections.abc import Collection
from typing import Final

from bayeslog.prolog.database.bodies import conjunction_of
from bayeslog.prolog.database.declarations import Indicator
from bayeslog.prolog.database.modules import Module
from bayeslog.prolog.terms.types import Term, deref, fresh, is_callable, parts

_EVALUATING: Final = ("is", "=:=", "=\\=", "<", ">", "=<", ">=")


def functions_of(module: Module | None) -> set[Indicator]:
    """Those that arithmetic_function/1 has declared in a module or in its ancestors."""
    return module.functions | functions_of(module.parent) if module else set()


def with_calls(goal: Term, functions: Collection[Indicator]) -> Term:
    """`X is twice(N + 1)` becomes `A is N + 1, twice(A, B), X is B`. Other goals stay."""
    if type(goal) is not tuple or len(goal) != 3 or goal[0] not in _EVALUATING:
        return goal
    name, left, right = goal
    calls: list[Term] = []
    left = left if name == "is" else _plain(left, functions, calls)
    right = _plain(right, functions, calls)
    return conjunction_of([*calls, (name, left, right)]) if calls else goal


def _plain(expression: Term, functions: Collection[Indicator], calls: list[Term]) -> Term:
    """The expression with a variable for each own function. Adds the goals that bind those."""
    expression = deref(expression)
    if not is_callable(expression):
        return expression
    name, *args = parts(expression)
    args = [_plain(arg, functions, calls) for arg in args]
    if (name, len(args)) not in functions:
        return (name, *args) if args else expression
    values = [fresh() for _ in range(len(args) + 1)]
    calls += [("is", value, arg) for value, arg in zip(values, args, strict=False)]
    calls.append((name, *values))
    return values[-1]
