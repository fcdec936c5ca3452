"""Reads clauses and terms from text."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from bayeslog.prolog.syntax import grammar
from bayeslog.prolog.syntax.diagnosis import Diagnosis, diagnose
from bayeslog.prolog.syntax.errors import BadSyntax, LineCounter
from bayeslog.prolog.syntax.grammar import Fault
from bayeslog.prolog.syntax.lexer import Lexer
from bayeslog.prolog.syntax.operators import Operators
from bayeslog.prolog.syntax.plain import Found
from bayeslog.prolog.syntax.tokens import clause_end, lexeme_at
from bayeslog.prolog.terms.pair_lists import SplitFact
from bayeslog.prolog.terms.traverse import copy
from bayeslog.prolog.terms.types import Term, Var

if TYPE_CHECKING:
    from bayeslog.prolog.syntax.facts import FactReader

__all__ = ["BadSyntax", "Found", "Parsed", "Reader", "as_parsed", "clause_end"]

# A shorter text would not repay importing the fast route for facts.
_SHORT_TEXT = 2000
_SYNTAX_FLAGS = ("double_quotes", "back_quotes", "iso")


class Parsed(NamedTuple):
    """A term that was read, from offset `start` to just past its full stop."""

    term: Term
    variables: dict[str, Var]
    # The name of the variable at each place that has one.
    mentions: list[str]
    start: int
    end: int

    @property
    def ground(self) -> bool:
        return not self.mentions

    @property
    def singletons(self) -> list[str]:
        counts = dict.fromkeys(self.variables, 0)
        for name in self.mentions:
            if name != "_":
                counts[name] += 1
        return [name for name, count in counts.items() if count == 1]


def as_parsed(found: Found) -> Parsed:
    """A plain fact as a term that shares no compound with another, so setarg/3 may change it."""
    fact, start, end = found
    term, parts = fact, tuple(fact)
    if type(fact) is SplitFact:
        term, parts = fact.joined(), (*fact.front, *fact.values)
    kinds = [*map(type, parts)]
    return Parsed(copy(term) if tuple in kinds else term, {}, ["_"] * kinds.count(Var), start, end)


class Reader:
    """Reads with a session's operators and flags, as they are when each clause starts."""

    def __init__(self, operators: Operators, flags: Mapping[str, Term]) -> None:
        self.operators = operators
        self.flags = flags
        self._facts: FactReader | None = None
        # The operators' version and the flags under which that has remembered what it read.
        self._state: tuple[Term, ...] = ()
        self._lines = LineCounter()

    def read(self, text: str, start: int = 0) -> Parsed | None:
        """The next clause from an offset, or None if only layout and comments remain."""
        for found in self.plain_facts(text, start, most=1):
            return as_parsed(found)
        return self.read_by_grammar(text, start)

    def read_by_grammar(self, text: str, start: int) -> Parsed | None:
        first = lexeme_at(text, start)
        if first.kind == "end_of_text":
            self._lines = LineCounter()
            if self._facts:
                self._facts.forget()
            return None
        return self._clause(text, first.start, needs_full_stop=True)

    def plain_facts(self, text: str, start: int, most: int) -> list[Found]:
        """The facts that come next, as far as the fast route can read them.

        They share their parts, so they must not be changed.
        """
        if len(text) < _SHORT_TEXT:
            return []
        state = self.operators.version, *map(self.flags.get, _SYNTAX_FLAGS)
        if self._facts is None or self._state != state:
            from bayeslog.prolog.syntax.facts import FactReader

            self._facts = FactReader(self.operators, self.flags, self._ground_term)
            self._state = state
        return self._facts.read(text, start, most)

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
        return Parsed(term, lexer.variables, lexer.mentions, start, lexer.position)

    def _ground_term(self, text: str) -> Term:
        lexer = Lexer(text, 0, self.operators, self.flags)
        try:
            term = grammar.parse(lexer.tokens(needs_full_stop=True))
        except Fault:
            return None
        return None if lexer.mentions or lexer.position < len(text) else term

    def _error(self, text: str, diagnosis: Diagnosis) -> BadSyntax:
        cause, position, resume = diagnosis
        return BadSyntax(cause, text, position, *self._lines.locate(text, position), resume)
