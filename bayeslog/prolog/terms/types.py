"""How Prolog terms are held in Python.

| Term     | Python                                          |
|----------|-------------------------------------------------|
| atom     | `str`; the empty list is `"[]"`                 |
| number   | `int` or `float`, never `bool`                  |
| string   | `PrologString`                                  |
| variable | `Var`                                           |
| compound | `(name, arg1, ...)`; a list cell is `(CONS, head, tail)` |

Any argument may be a bound variable, so `deref` it before looking. Never give a compound to
`==`, `hash` or `repr`: a deep one crashes them, and `1 == 1.0`. Use `order.key` instead.
"""

from collections.abc import Iterable
from typing import Any, Final, TypeAlias

# The engine tells terms apart by `type(term) is ...` in its hottest loops, which a union would
# make a cast at every step.
Term: TypeAlias = Any
Compound: TypeAlias = tuple[Any, ...]
Number: TypeAlias = int | float

NIL: Final = "[]"
CONS: Final = "[|]"

_FIRST_STRETCH: Final = range(64)


class Var:
    """A logic variable, unbound while `ref` is None. Make one with `fresh`."""

    # No __init__: it would add a Python call to every variable that compiled code makes.
    __slots__ = ("ref", "serial")
    ref: Term
    serial: int


class PrologString:
    """A string object, as "text" reads by default."""

    __slots__ = ("text",)

    def __init__(self, text: str) -> None:
        self.text = text

    def __eq__(self, other: object) -> bool:
        return type(other) is PrologString and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __repr__(self) -> str:
        return f"PrologString({self.text!r})"


def fresh(value: Term = None) -> Var:
    """A new variable: unbound, unless a value is given."""
    var = Var()
    var.ref = value
    return var


def deref(term: Term) -> Term:
    """The term at the end of a chain of bound variables."""
    while type(term) is Var and term.ref is not None:
        term = term.ref
    return term


def is_same_float(one: float, other: float) -> bool:
    """Whether two floats are one term. Unlike under `==`, NaN is itself and -0.0 is not 0.0."""
    if one == other:
        return one != 0 or str(one) == str(other)
    return one != one and other != other


def is_callable(term: Term) -> bool:
    """Whether a dereferenced term is an atom or a compound."""
    return type(term) is tuple or type(term) is str


def is_compound(term: Term, name: str, arity: int) -> bool:
    """Whether a dereferenced term has this name and this many arguments."""
    return type(term) is tuple and term[0] == name and len(term) == arity + 1


def parts(term: Term) -> Compound:
    """A dereferenced atom or compound as `(name, *args)`."""
    return term if type(term) is tuple else (term,)


def indicator(name: str, arity: int) -> Compound:
    """The term `name/arity`."""
    return ("/", name, arity)


def make_list(items: Iterable[Term], tail: Term = NIL) -> Term:
    """The Prolog list of `items`."""
    for item in reversed(items if type(items) is list or type(items) is tuple else list(items)):
        tail = (CONS, item, tail)
    return tail


def split_list(term: Term) -> tuple[list[Term], Term]:
    """The dereferenced items of a list, and what ends it.

    A proper list ends in NIL, a partial one in a variable, and a cyclic one in a list cell.
    """
    items: list[Term] = []
    landmark, stretch = None, _FIRST_STRETCH
    while True:
        for _ in stretch:
            while type(term) is Var and term.ref is not None:
                term = term.ref
            if type(term) is not tuple or term[0] != CONS or len(term) != 3 or term is landmark:
                return items, term
            cell = term
            _, item, term = term
            while type(item) is Var and item.ref is not None:
                item = item.ref
            items.append(item)
        landmark, stretch = cell, range(len(items))
