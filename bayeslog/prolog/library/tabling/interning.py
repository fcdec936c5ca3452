"""One object for each ground term that tables hold, so that it is compared and hashed at once.

A grammar rule or a recursion over a list passes on the parts of what it was given. Those are
already interned, so its calls and answers take constant time however long the list is.
"""

from collections.abc import Hashable
from typing import Any

from bayeslog.prolog.terms.errors import cyclic_term_error
from bayeslog.prolog.terms.order import key
from bayeslog.prolog.terms.sharing import share
from bayeslog.prolog.terms.traverse import LONG_WALK, is_cyclic
from bayeslog.prolog.terms.types import Compound, Term, Var


class Interned:
    """Stands for a ground compound, a float or a string. Equal terms have the same one."""

    __slots__ = ("term",)

    def __init__(self, term: Term) -> None:
        self.term = term


class Interner:
    def __init__(self) -> None:
        # A compound's shape is its name and arguments, each an atom, an integer or `Interned`.
        self._by_shape: dict[Hashable, Interned] = {}
        self._by_identity: dict[int, Interned] = {}

    def clear(self) -> None:
        self._by_identity.clear()
        self._by_shape.clear()

    def intern(self, root: Term) -> Interned | None:
        """For a dereferenced compound, float or string. None if it holds a variable."""
        by_identity, by_shape = self._by_identity, self._by_shape
        if found := by_identity.get(id(root)):
            return found
        if type(root) is not tuple:
            return self._constant(root)
        term, remaining, visits = root, iter(root), 0
        shape: list[Hashable] = []
        parents: Any = None
        # On a long walk, the parts that are done, so that a shared one is walked once.
        met: dict[int, Interned] = {}
        while True:
            for arg in remaining:
                while type(arg) is Var:
                    arg = arg.ref
                if type(arg) is str or type(arg) is int:
                    shape.append(arg)
                elif arg is None:
                    return None
                elif type(arg) is not tuple:
                    shape.append(self._constant(arg))
                elif found := by_identity.get(id(arg)) or met.get(id(arg)):
                    shape.append(found)
                else:
                    if (visits := visits + 1) == LONG_WALK and is_cyclic(root):
                        raise cyclic_term_error()
                    parents = (term, remaining, shape, parents)
                    term, remaining, shape = arg, iter(arg), []
                    break
            else:
                found = by_shape.get(whole := tuple(shape)) or self._add(whole)
                if parents is None:
                    share(found.term)  # which keeps setarg/3 from changing a table
                    return found
                if visits >= LONG_WALK:
                    met[id(term)] = found
                term, remaining, shape, parents = parents
                shape.append(found)

    def _constant(self, term: Term) -> Interned:
        return self._by_shape.setdefault(key(term), Interned(term))

    def _add(self, shape: Compound) -> Interned:
        found = self._by_shape[shape] = Interned(terms_of(shape))
        self._by_identity[id(found.term)] = found
        return found


def terms_of(parts: Compound) -> Compound:
    """The parts, with each `Interned` replaced by its term."""
    terms = []
    for part in parts:
        terms.append(part.term if type(part) is Interned else part)
    return tuple(terms)
