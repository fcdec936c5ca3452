"""The results of aggregate_all/3 that are kept up to date as each solution comes."""

import operator
from collections.abc import Callable
from typing import Any, Final

from bayeslog.prolog.arithmetic.functions import BINARY
from bayeslog.prolog.terms.types import Term


class Accumulator:
    """Takes items as a list would, and keeps only their `result`: None if there is none yet."""

    __slots__ = ("_combine", "result")

    def __init__(self, name: str, arity: int) -> None:
        self._combine, self.result = FOLDS[name, arity]

    def append(self, item: Term) -> None:
        self.result = item if self.result is None else self._combine(self.result, item)


# By a template's name and arity: how to take in an item, and the result of none. The item is 1 for
# `count`, and otherwise the value of the expression or, with a witness, the template holding that.
FOLDS: Final[dict[tuple[str, int], tuple[Callable[[Any, Any], Term], Term]]] = {
    ("count", 0): (operator.add, 0),
    ("sum", 1): (BINARY["+"], 0),
    ("max", 1): (BINARY["max"], None),
    ("min", 1): (BINARY["min"], None),
    ("max", 2): (lambda best, item: item if item[1] > best[1] else best, None),
    ("min", 2): (lambda best, item: item if item[1] < best[1] else best, None),
}
