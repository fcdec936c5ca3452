"""Gives each token of a clause its role in the grammar, from its place and the operator table."""

from collections.abc import Iterator, Mapping
from sys import intern
from typing import Any

from bayeslog.prolog.syntax.grammar import Fault, Token
from bayeslog.prolog.syntax.numbers import number_value
from bayeslog.prolog.syntax.operators import ARGUMENT_PRIORITY, Operator, Operators
from bayeslog.prolog.syntax.plain import Pieces, plain_term, text_term
from bayeslog.prolog.syntax.quoting import quote_atom, unquote
from bayeslog.prolog.syntax.tokens import Lexeme, is_variable, lexeme_at, token_at
from bayeslog.prolog.terms.types import Term, Var, fresh

DEEPEST_NESTING = 2**20
CLOSERS = {"(": ")", "[": "]", "{": "}"}
_OPENERS = {"(": "OPEN", "[": "OPEN_LIST", "{": "OPEN_CURLY"}
_BEFORE_OPERAND = {*_OPENERS.values(), "FUNCTOR", "PREFIX", "INFIX", "COMMA", "BAR"}
_NAME_KINDS = ("word", "symbol", "quoted")


class Lexer:
    """The tokens of one clause, and what was learnt about it on the way."""

    def __init__(
        self, text: str, start: int, operators: Operators, flags: Mapping[str, Term]
    ) -> None:
        self.text = text
        self.operators = operators
        self.flags = flags
        self.variables: dict[str, Var] = {}
        # The name of the variable at each place that has one.
        self.mentions: list[str] = []
        # The type of token that opened each bracket that is still open, and the bracket's offset.
        self.brackets: list[tuple[str, int]] = []
        self.position = start
        self.wants_operand = True
        # A term that is not plain has been read up to here, and is not tried twice.
        self._tried_to = 0

    def tokens(self, needs_full_stop: bool) -> Iterator[Token]:
        """The tokens up to the full stop. None is read ahead, so an early fault costs little."""
        text = self.text
        while True:
            match: Any = token_at(text, self.position)
            kind = match.lastgroup
            start, self.position = match.span(kind)
            spelling = match[kind]
            try:
                if kind == "punctuation":
                    token = self._punctuation(spelling, start)
                elif kind == "word" and is_variable(spelling):
                    token = Token("PRIMARY", self._variable(spelling), start)
                elif kind in _NAME_KINDS:
                    name = unquote(spelling) if kind == "quoted" else spelling
                    token = self._name(intern(name), start)
                elif kind == "end" or (kind == "end_of_text" and not needs_full_stop):
                    break
                else:
                    token = Token("PRIMARY", self._constant(kind, spelling, start), start)
            except ValueError as error:
                raise Fault(start, str(error)) from None
            yield token
            self.wants_operand = token.type in _BEFORE_OPERAND
        yield Token("$END", None, start)

    def _variable(self, name: str) -> Var:
        self.mentions.append(name)
        if name in self.variables:
            return self.variables[name]
        var = fresh()
        if name != "_":
            self.variables[name] = var
        return var

    def _constant(self, kind: str, spelling: str, start: int) -> Term:
        if kind == "number":
            return number_value(spelling)
        if kind == "string":
            return text_term(unquote(spelling), self.flags.get("double_quotes"))
        if kind == "codes":
            return text_term(unquote(spelling), self.flags.get("back_quotes", "codes"))
        raise Fault(start)

    def _punctuation(self, mark: str, start: int) -> Token:
        brackets = self.brackets
        if mark in ",|":
            inside = brackets[-1][0] if brackets else None
            if inside == "OPEN_LIST" or (inside == "FUNCTOR" and mark == ","):
                return Token("COMMA" if mark == "," else "BAR", None, start)
            if mark in self.operators.infix:
                return Token("INFIX", self.operators.infix[mark], start)
        elif self.wants_operand and mark in _OPENERS:
            if mark != "(" and (after := lexeme_at(self.text, start + 1)).text == CLOSERS[mark]:
                self.position = after.end
                return self._name(intern(mark + after.text), start)
            if mark == "[" and (term := self._plain(None)):
                return Token("PRIMARY", term, start)
            self._open(_OPENERS[mark], start)
            return Token(_OPENERS[mark], None, start)
        elif brackets and mark == CLOSERS[self.text[brackets[-1][1]]]:
            if self.wants_operand and (self._is_strict or not self._has_just_opened(start)):
                raise Fault(start)
            brackets.pop()
            return Token("CLOSE", None, start)
        raise Fault(start)

    def _plain(self, name: str | None) -> Term:
        """The compound or list whose bracket has just been passed, or None if it is not plain."""
        if self.position < self._tried_to:
            return None
        mentioned = len(self.mentions)
        read = Pieces(self.operators, self.flags, self._variable).read
        term, self._tried_to = plain_term(self.text, self.position, name, read)
        if term:
            self.position = self._tried_to
        else:
            del self.mentions[mentioned:]
        return term

    def _has_just_opened(self, closer: int) -> bool:
        """Whether this is the end of `f()`."""
        opener, position = self.brackets[-1]
        return opener == "FUNCTOR" and lexeme_at(self.text, position + 1).start == closer

    @property
    def _is_strict(self) -> bool:
        return self.flags.get("iso") == "true"

    def _open(self, opener: str, position: int) -> None:
        if len(self.brackets) == DEEPEST_NESTING:
            raise Fault(position, f"brackets are nested more than {DEEPEST_NESTING:,} deep")
        self.brackets.append((opener, position))

    def _name(self, name: str, start: int) -> Token:
        operators, text, end = self.operators, self.text, self.position
        if not self.wants_operand:
            if name in operators.infix:
                return self._operator("INFIX", operators.infix[name], start)
            if name in operators.postfix:
                return Token("POSTFIX", operators.postfix[name], start)
            raise Fault(start)
        if text.startswith("(", end):
            self.position += 1
            if name != "." and (term := self._plain(name)):
                return Token("PRIMARY", term, start)
            self._open("FUNCTOR", end)
            return Token("FUNCTOR", name, start)
        if name == "-" and self._is_sign(start):
            digits = lexeme_at(text, end)
            self.position = digits.end
            return Token("PRIMARY", -number_value(digits.text), start)
        if name in operators.prefix and self._takes_operand(name, text[start:end]):
            return self._operator("PREFIX", operators.prefix[name], start)
        return Token("PRIMARY", name, start)

    def _operator(self, role: str, operator: Operator, start: int) -> Token:
        is_loose = operator.priority > ARGUMENT_PRIORITY and self.brackets
        if is_loose and self.brackets[-1][0] in ("FUNCTOR", "OPEN_LIST") and self._is_strict:
            raise Fault(start, f"ISO needs brackets round an argument with {operator.name}")
        return Token(role, operator, start)

    def _is_sign(self, start: int) -> bool:
        return "-0" <= self.text[start : start + 2] <= "-9"

    def _takes_operand(self, name: str, spelling: str) -> bool:
        """Whether a prefix operator is used as one, rather than as an atom: `- a`, not `- = a`."""
        operators = self.operators
        after = lexeme_at(self.text, self.position)
        if _ends_expression(after):
            return False
        if after.kind not in _NAME_KINDS or is_variable(after.text):
            return True
        other = unquote(after.text) if after.kind == "quoted" else after.text
        if other not in operators.infix and other not in operators.postfix:
            return True
        if spelling != quote_atom(name):
            return False  # Quotes that it does not need mark it as an atom, as in '+'-1.
        if (
            other in operators.prefix
            or self._is_sign(after.start)
            or self.text.startswith("(", after.end)
        ):
            return True
        if other in operators.postfix:
            return False
        # An infix operator follows. It is the operand in `\+ =` and `dynamic mod/2`.
        third = lexeme_at(self.text, after.end)
        if _ends_expression(third):
            return True
        binds_tighter = operators.infix[other].priority <= operators.prefix[name].right
        is_infix = third.text in operators.infix and third.text not in operators.prefix
        return binds_tighter and is_infix and not _ends_expression(lexeme_at(self.text, third.end))


def _ends_expression(lexeme: Lexeme) -> bool:
    if lexeme.kind == "punctuation":
        return lexeme.text not in _OPENERS
    return lexeme.kind in ("end", "end_of_text")
