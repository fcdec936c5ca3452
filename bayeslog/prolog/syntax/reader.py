"""Reads clauses and terms from text."""

from collections.abc import Mapping
from typing import NamedTuple

from bayeslog.prolog.syntax import grammar
from bayeslog.prolog.syntax.diagnosis import Diagnosis, diagnose
from bayeslog.prolog.syntax.errors import LineCounter, PrologSyntaxError
from bayeslog.prolog.syntax.facts import FactReader
from bayeslog.prolog.syntax.grammar import Fault
from bayeslog.prolog.syntax.lexer import Lexer
from bayeslog.prolog.syntax.operators import Operators
from bayeslog.prolog.syntax.tokens import clause_end, lexeme_at
from bayeslog.prolog.terms.types import Term, Var

__all__ = ["Parsed", "PrologSyntaxError", "Reader", "clause_end"]


class Parsed(NamedTuple):
    """A term that was read, from offset `start` to just past its full stop."""

    term: Term
    variables: dict[str, Var]
    singletons: list[str]
    start: int
    end: int
    ground: bool


class Reader:
    """Reads with a session's operators and flags, as they are when each clause starts."""

    def __init__(self, operators: Operators, flags: Mapping[str, Term]) -> None:
        self.operators = operators
        self.flags = flags
        self._facts: FactReader | None = None
        self._lines = LineCounter()

    def read(self, text: str, start: int = 0) -> Parsed | None:
        """The next clause from an offset, or None if only layout and comments remain."""
        facts, double_quotes = self._facts, self.flags.get("double_quotes")
        if not facts or (facts.version, facts.double_quotes) != (
            self.operators.version,
            double_quotes,
        ):
            facts = self._facts = FactReader(self.operators, double_quotes, self._parse_pair)
        if found := facts.read(text, start):
            return Parsed(found[0], {}, [], found[1], found[2], True)
        first = lexeme_at(text, start)
        if first.kind == "end_of_text":
            self._facts, self._lines = None, LineCounter()  # Free what was kept for this text.
            return None
        return self._clause(text, first.start, needs_full_stop=True)

    def parse(self, text: str) -> Parsed:
        """The one term in a text, whose full stop may be left out."""
        parsed = self._clause(text, lexeme_at(text, 0).start, needs_full_stop=False)
        extra = lexeme_at(text, parsed.end)
        if extra.kind != "end_of_text":
            cause = "more text follows the full stop; only one term is expected"
            raise self._error(text, Diagnosis(cause, extra.start, len(text)))
        return parsed

    def _clause(self, text: str, start: int, needs_full_stop: bool) -> Parsed:
        lexer = Lexer(text, start, self.operators, self.flags)
        try:
            term = grammar.parse(lexer.tokens(needs_full_stop))
        except Fault as fault:
            raise self._error(text, diagnose(fault, lexer, start)) from None
        singletons = [name for name in lexer.variables if name not in lexer.repeated]
        return Parsed(term, lexer.variables, singletons, start, lexer.position, lexer.ground)

    def _parse_pair(self, text: str) -> Term:
        try:
            return self.parse(text).term
        except PrologSyntaxError as error:
            raise ValueError(error.cause) from None

    def _error(self, text: str, diagnosis: Diagnosis) -> PrologSyntaxError:
        cause, position, resume = diagnosis
        return PrologSyntaxError(cause, text, position, *self._lines.locate(text, position), resume)
