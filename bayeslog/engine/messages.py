"""Errors in plain words."""

from bayeslog.engine.engine import Engine
from bayeslog.syntax.writer import format_term
from bayeslog.terms.types import Term


def show(engine: Engine, term: Term) -> str:
    """A term as a message quotes it."""
    return format_term(term, engine.operators, quoted=True, numbervars=True, max_depth=12)


def describe(engine: Engine, ball: Term) -> str:
    """What an uncaught exception means, and what to do about it."""
    return show(engine, ball)
