"""Reads clauses and terms from text."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from bayeslog.prolog.syntax import grammar
from bayeslog.prolog.syntax.diagnosis import Diagnosis, diagnose
from bayeslog.prolog.syntax.errors import BadSyntax, LineCounter
from bayeslog.prolog.syntax.grammar import Fault
from bayeslog.prolog.syntax.lexer import Lexer
from bayeslog.prolog.syntax.operators import Operators
from bayeslog.prolog.syntax.tokens import clause_end, lexeme_at
from bayeslog.prolog.terms.pair_lists import SplitFact
from bayeslog.prolog.terms.types import Compound, Term, Var

if TYPE_CHECKING:
    from bayeslog.prolog.syntax.facts import FactReader

__all__ = ["BadSyntax", "Parsed", "Reader", "as_parsed", "clause_end"]


class Parsed(NamedTuple):
    """A term that was read, from offset `start` to just past its full stop."""

    term: Term
    variables: dict[str, Var]
    singletons: list[str]
    start: int
    end: int
    ground: bool


def as_parsed(fact: Compound | SplitFact, start: int, end: int) -> Parsed:
    return Parsed(fact.joined() if type(fact) is SplitFact else fact, {}, [], start, end, True)


class Reader:
    """Reads with a session's operators and flags, as they are when each clause starts."""

    def __init__(self, operators: Operators, flags: Mapping[str, Term]) -> None:
        self.operators = operators
        self.flags = flags
        self._facts: FactReader | None = None
        self._lines = LineCounter()

    def read(self, text: str, start: int = 0) -> Parsed | None:
        """The next clause from an offset, or None if only layout and comments remain."""
        if (found := self.plain_fact(text, start)) is None:
            return self.read_by_grammar(text, start)
        return as_parsed(*found)

    def plain_fact(self, text: str, start: int) -> tuple[Compound | SplitFact, int, int] | None:
        """The next clause with its start and end, if the fast route can read it."""
        facts, double_quotes = self._facts, self.flags.get("double_quotes")
        if (
            facts is None
            or facts.version != self.operators.version
            or facts.double_quotes != double_quotes
        ):
            # Imported here, as its patterns are slow to compile and a query has no need of them.
            from bayeslog.prolog.syntax.facts import FactReader

            self._forget()
            facts = self._facts = FactReader(self.operators, double_quotes, self._parse_pair)
        return facts.read(text, start)

    def read_by_grammar(self, text: str, start: int) -> Parsed | None:
        first = lexeme_at(text, start)
        if first.kind == "end_of_text":
            self._forget()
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

    def _forget(self) -> None:
        """Free what was kept for the latest text."""
        self._lines = LineCounter()
        if self._facts:
            self._facts.forget()

    def _parse_pair(self, text: str) -> Term:
        try:
            return self.parse(text).term
        except BadSyntax as error:
            raise ValueError(error.cause) from None

    def _error(self, text: str, diagnosis: Diagnosis) -> BadSyntax:
        cause, position, resume = diagnosis
        return BadSyntax(cause, text, position, *self._lines.locate(text, position), resume)
