"""One object for each ground term that tables hold, so that it is compared and hashed at once.

A grammar rule or a recursion over a list passes on the parts of what it was given. Those are
already interned, so its calls and answers take constant time however long the list is.
"""

from collections.abc import Hashable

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

    def intern(self, term: Term) -> Interned | None:
        """For a dereferenced compound, float or string. None if it holds a variable."""
        if found := self._by_identity.get(id(term)):
            return found
        if type(term) is not tuple:
            return self._constant(term)
        if found := self._compound(term):
            share(found.term)  # which keeps setarg/3 from changing a table
        return found

    def _constant(self, term: Term) -> Interned:
        return self._by_shape.setdefault(key(term), Interned(term))

    def _compound(self, root: Compound) -> Interned | None:
        known, met = self._by_identity, dict[int, Interned]()
        parents: list[tuple[Compound, list[Hashable]]] = []
        term, shape, is_acyclic = root, [root[0]], False
        while True:
            if len(shape) == len(term):
                found = met[id(term)] = self._of_shape(tuple(shape))
                if not parents:
                    return found
                term, shape = parents.pop()
                shape.append(found)
                continue
            arg = term[len(shape)]
            while type(arg) is Var:
                arg = arg.ref
            if type(arg) is int or type(arg) is str:
                shape.append(arg)
            elif arg is None:
                return None
            elif type(arg) is not tuple:
                shape.append(self._constant(arg))
            elif earlier := known.get(id(arg)) or met.get(id(arg)):
                shape.append(earlier)
            else:
                parents.append((term, shape))
                term, shape = arg, [arg[0]]
                if len(parents) == LONG_WALK and not is_acyclic:
                    if is_cyclic(root):
                        raise cyclic_term_error()
                    is_acyclic = True

    def _of_shape(self, shape: Compound) -> Interned:
        if (found := self._by_shape.get(shape)) is None:
            found = self._by_shape[shape] = Interned(terms_of(shape))
            self._by_identity[id(found.term)] = found
        return found


def terms_of(parts: Compound) -> Compound:
    """The parts, with each `Interned` replaced by its term."""
    return tuple([part.term if type(part) is Interned else part for part in parts])
