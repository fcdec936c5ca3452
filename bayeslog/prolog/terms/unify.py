"""Unification, and the trail that lets backtracking undo it."""

from collections.abc import Callable, Hashable
from typing import Any, TypeAlias

from bayeslog.prolog.terms.traverse import LONG_WALK, copy
from bayeslog.prolog.terms.types import Compound, Term, Var, is_same_float

# Bound variables and `Undo`s, oldest first. Undoing an entry is setting its `ref` to None.
Trail: TypeAlias = list[Any]

_DEEPEST_RECURSION = 20


class Undo:
    """A trail entry that runs an action on backtracking. A subclass may override `run` instead."""

    __slots__ = ("action",)

    def __init__(self, action: Callable[[], object]) -> None:
        self.action = action

    def run(self) -> None:
        self.action()

    def place(self) -> Hashable:
        """What it restores. Of several entries for one place, only the oldest need be kept."""
        return self

    def is_needless(self, oldest: Any) -> bool:
        """Whether nothing could see it undone, as when its place holds what it would restore.

        `oldest` is the first entry of its class that would be undone together with it.
        """
        return False

    @property
    def ref(self) -> None:
        return None

    @ref.setter
    def ref(self, _: None) -> None:
        self.run()


def undo(trail: Trail, mark: int) -> None:
    """Take back everything since the trail had `mark` entries."""
    while len(trail) > mark:
        trail.pop().ref = None


def unify(left: Term, right: Term, trail: Trail) -> bool:
    """Make two terms equal, or else leave them as they were."""
    while type(left) is Var and left.ref is not None:
        left = left.ref
    while type(right) is Var and right.ref is not None:
        right = right.ref
    if left is right:
        return True
    if type(left) is Var:
        left.ref = right
        trail.append(left)
        return True
    if type(right) is Var:
        right.ref = left
        trail.append(right)
        return True
    if type(left) is not tuple or type(right) is not tuple:
        if type(left) is not type(right):
            return False
        return is_same_float(left, right) if type(left) is float else left == right
    return unify_compounds(left, right, trail)


def unify_compounds(left: Compound, right: Compound, trail: Trail) -> bool:
    """`unify` for two compounds. It binds from left to right, the order in which goals then wake.

    A failure leaves no bindings. Past a long walk it skips pairs met before, so that cycles end.
    """
    if left[0] != right[0] or len(left) != len(right):
        return False
    unfinished: Any = None
    position, visits, bindings = 1, 0, 0
    while True:
        size = len(left)
        while position < size:
            one = left[position]
            other = right[position]
            position += 1
            if one is other:
                continue
            while type(one) is Var:
                if one.ref is None:
                    while type(other) is Var and other.ref is not None:
                        other = other.ref
                    if one is not other:
                        one.ref = other
                        trail.append(one)
                        bindings += 1
                    break
                one = one.ref
            else:
                while (kind := type(other)) is Var:
                    if other.ref is None:
                        other.ref = one
                        trail.append(other)
                        bindings += 1
                        break
                    other = other.ref
                else:
                    if type(one) is not kind or (
                        one[0] != other[0] or len(one) != len(other)
                        if kind is tuple
                        else (not is_same_float(one, other) if kind is float else one != other)
                    ):
                        while bindings:
                            trail.pop().ref = None
                            bindings -= 1
                        return False
                    if kind is tuple and one is not other:
                        if (visits := visits + 1) >= LONG_WALK:
                            if visits == LONG_WALK:
                                met: set[int] = set()
                            if (pair := id(one) << 64 | id(other)) in met:
                                continue
                            met.add(pair)
                        if position < size:
                            unfinished = (left, right, position, unfinished)
                        left, right, position, size = one, other, 1, len(one)
        if unfinished is None:
            return True
        left, right, position, unfinished = unfinished


def unify_with_copy(
    stored: Compound, given: Compound, renamed: dict[Var, Term], trail: Trail, depth: int = 0
) -> bool:
    """Unify the arguments of `given` with those of `copy(stored, renamed)`, copying only what a
    variable is bound to. `stored` is from a clause, so it has no bound variables."""
    for position in range(1, len(stored)):
        own, other = stored[position], given[position]
        if type(own) is Var:
            if own not in renamed:
                renamed[own] = other
            elif not unify(renamed[own], other, trail):
                return False
            continue
        while type(other) is Var and other.ref is not None:
            other = other.ref
        if type(own) is not tuple:
            if own is not other and not unify(own, other, trail):
                return False
        elif type(other) is Var or depth == _DEEPEST_RECURSION:
            if not unify(copy(own, renamed), other, trail):
                return False
        elif not (
            type(other) is tuple
            and own[0] == other[0]
            and len(own) == len(other)
            and unify_with_copy(own, other, renamed, trail, depth + 1)
        ):
            return False
    return True


def unifier(left: Term, right: Term) -> list[tuple[Var, Term]] | None:
    """The bindings that would make two terms equal, or None if there are none. It makes none."""
    trail: Trail = []
    try:
        return [(var, var.ref) for var in trail] if unify(left, right, trail) else None
    finally:
        for var in trail:
            var.ref = None


def can_unify(left: Term, right: Term) -> bool:
    """Whether two terms unify. Both are left as they were."""
    trail: Trail = []
    try:
        return unify(left, right, trail)
    finally:
        for var in trail:
            var.ref = None
