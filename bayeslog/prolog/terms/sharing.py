"""Which ground terms a running program shares with its clauses, and setarg/3 must leave alone.

A small term in a clause is built afresh at each use, so that each can be changed by itself. Doing
that for a large one, or for a row of data, would slow every program that only reads it.
"""

import sys
from itertools import islice
from typing import Final

from bayeslog.prolog.terms.traverse import copy_small, subterms
from bayeslog.prolog.terms.types import Compound, fresh

# A ground term with more compounds than this has shared arguments. Each cell of a list is one.
MOST_COMPOUNDS_BUILT: Final = 32

_ALLOWANCE: Final = (None,) * MOST_COMPOUNDS_BUILT
_FEW: Final = 16


class _SharedTerms:
    """Sharing is a fact about an object, whichever session holds it, so one record serves all."""

    def __init__(self) -> None:
        # By id, and each before its parts. Holding a term keeps its id from being reused.
        self.terms: dict[int, Compound] = {}
        # Those whose parts are not yet listed, which can wait until setarg/3 is called.
        self._unopened: set[int] = set()
        self._prune_at = _FEW

    def add(self, term: Compound) -> Compound:
        if id(term) not in self.terms:
            self.terms[id(term)] = term
            self._unopened.add(id(term))
            if len(self.terms) > self._prune_at:
                self._prune()
        return term

    def holds(self, term: Compound) -> bool:
        while self._unopened:
            root = self.terms.get(self._unopened.pop())
            self.terms |= {id(part): part for part in subterms(root) if type(part) is tuple}
        return id(term) in self.terms

    def _prune(self) -> None:
        """Forget the terms that nothing else refers to."""
        terms, probe = self.terms, {0: [0]}
        unused = sys.getrefcount(probe.get(0))
        for key in list(terms):
            if sys.getrefcount(terms.get(key)) == unused:
                terms.pop(key, None)
                self._unopened.discard(key)
        self._prune_at = 2 * len(terms) + _FEW


_shared = _SharedTerms()
# Gives back a clause's own term, having noted that it is shared.
share: Final = _shared.add
is_shared: Final = _shared.holds
# Empty in most programs, which need not then ask.
shared_terms: Final = _shared.terms


class _Edits:
    """How often setarg/3 has changed a term, for code that remembers what it found in one."""

    def __init__(self) -> None:
        self.count = 0
        # Those that stored a variable or a compound, after which a ground term may not be ground.
        self.grafts = 0


edits: Final = _Edits()


def is_worth_sharing(term: Compound) -> bool:
    compounds = (part for part in subterms(term) if type(part) is tuple)
    return next(islice(compounds, MOST_COMPOUNDS_BUILT, None), None) is not None


def instance(term: Compound) -> Compound:
    """A ground term of a clause as a program gets it. Of a large one, only the top is new."""
    if id(term) not in _shared.terms:
        try:
            return copy_small(term, {}, fresh, iter(_ALLOWANCE))
        except StopIteration:
            share(term)
    return (*term,)
