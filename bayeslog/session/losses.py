"""The note for rows that a query retracted and did not assert again."""

from bayeslog.lab.rollback import Checkpoint, Rollback
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.terms.traverse import subterms
from bayeslog.prolog.terms.types import Term, is_compound

_ASSERTS = ("assert", "asserta", "assertz")


def note_loss(engine: Engine, goal: Term, checkpoint: Checkpoint) -> None:
    """A query that only retracts rows means to lose them."""
    names_assert = (is_compound(part, name, 1) for part in subterms(goal) for name in _ASSERTS)
    if checkpoint.retracted and (checkpoint.asserted or any(names_assert)):
        engine.part(Rollback).note_loss(checkpoint)
