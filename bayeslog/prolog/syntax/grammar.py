"""The grammar of a clause, and the terms that its rules build.

The rules know only where an operator stands. They gather each expression as a flat list, and
`_apply_operators` nests it by the priorities that its tokens carry. A PRIMARY is a whole term. It
has rules of its own, as each rule that is applied takes time.
"""

from collections.abc import Iterator
from functools import cache
from itertools import chain
from typing import Any, TypeAlias

from lark import Lark, UnexpectedToken

from bayeslog.files import cache_file
from bayeslog.prolog.syntax.quoting import quote_atom
from bayeslog.prolog.terms.types import CONS, Term, make_list

_GRAMMAR = """
start: expression

expression: PRIMARY                                 -> primary
          | operand                                 -> begin
          | expression INFIX PRIMARY                -> extend_by_primary
          | expression INFIX operand                -> extend
          | expression POSTFIX                      -> extend
          | prefixed PRIMARY                        -> extend_by_primary
          | prefixed operand                        -> extend
prefixed: PREFIX                                    -> begin
        | prefixed PREFIX                           -> extend
        | expression INFIX PREFIX                   -> extend

operand: FUNCTOR items CLOSE                        -> compound
       | FUNCTOR CLOSE                              -> empty_compound
       | OPEN expression CLOSE                      -> group
       | OPEN_CURLY expression CLOSE                -> curly
       | OPEN_LIST items CLOSE                      -> proper_list
       | OPEN_LIST items BAR expression CLOSE       -> partial_list

items: expression                                   -> first_item
     | items COMMA expression                       -> next_item

%declare PRIMARY FUNCTOR PREFIX INFIX POSTFIX OPEN OPEN_CURLY OPEN_LIST CLOSE COMMA BAR
"""
_CLASH_ADVICE = {
    ":-": "is a full stop missing before it?",
    "=>": 'for "greater or equal", write >=',
}


class Token:
    """A terminal of the grammar. Its value is a term, a functor's name or an Operator."""

    __slots__ = ("start", "type", "value")

    def __init__(self, type: str, value: Any, start: int) -> None:
        self.type = type
        self.value = value
        self.start = start


class Fault(Exception):
    """Bad syntax at an offset. Without a cause, it is a token that cannot stand there."""

    def __init__(self, position: int, cause: str | None = None) -> None:
        super().__init__()
        self.position = position
        self.cause = cause


Expression: TypeAlias = list[Term | Token]


def parse(tokens: Iterator[Token]) -> Term:
    """The term that tokens spell. The last of them is of type `$END`."""
    read = [next(tokens)]
    if read[0].type == "PRIMARY":
        read.append(next(tokens))
        if read[1].type == "$END":
            return read[0].value
    feed: Any = _first_state().copy(deepcopy_values=False).feed_token
    for token in chain(read, tokens):
        try:
            term = feed(token, token.type == "$END")
        except UnexpectedToken:
            raise Fault(token.start) from None
    return term


@cache
def _first_state() -> Any:
    # Working out the tables would be an eighth of start-up, so lark keeps them.
    kept = str(cache_file("lark"))
    parser = Lark(_GRAMMAR, parser="lalr", lexer="basic", transformer=_Builder, cache=kept)
    return parser.parse_interactive("").parser_state


class _Builder:
    """What each rule makes of its parts."""

    @staticmethod
    def start(parts: list[Any]) -> Term:
        return _apply_operators(parts[0])

    @staticmethod
    def begin(parts: Expression) -> Expression:
        return parts

    @staticmethod
    def extend(parts: list[Any]) -> Expression:
        expression: Expression = parts[0]
        expression += parts[1:]
        return expression

    @staticmethod
    def extend_by_primary(parts: list[Any]) -> Expression:
        expression: Expression = parts[0]
        parts[-1] = parts[-1].value
        expression += parts[1:]
        return expression

    @staticmethod
    def primary(parts: list[Token]) -> Expression:
        return [parts[0].value]

    @staticmethod
    def compound(parts: list[Any]) -> Term:
        name, arguments = parts[0].value, parts[1]
        # Older textbooks write a list cell as '.'(Head, Tail), as ISO does.
        return (CONS if name == "." and len(arguments) == 2 else name, *arguments)

    @staticmethod
    def empty_compound(parts: list[Token]) -> Term:
        return (parts[0].value,)

    @staticmethod
    def group(parts: list[Any]) -> Term:
        return _apply_operators(parts[1])

    @staticmethod
    def curly(parts: list[Any]) -> Term:
        return ("{}", _apply_operators(parts[1]))

    @staticmethod
    def proper_list(parts: list[Any]) -> Term:
        return make_list(parts[1])

    @staticmethod
    def partial_list(parts: list[Any]) -> Term:
        return make_list(parts[1], _apply_operators(parts[3]))

    @staticmethod
    def first_item(parts: list[Expression]) -> list[Term]:
        return [_apply_operators(parts[0])]

    @staticmethod
    def next_item(parts: list[Any]) -> list[Term]:
        items: list[Term] = parts[0]
        items.append(_apply_operators(parts[2]))
        return items


def _apply_operators(expression: Expression) -> Term:
    if len(expression) == 1:
        return expression[0]
    # Operators that still lack their right operand, each with the start of its compound.
    waiting: list[tuple[Token, tuple[Term, ...]]] = []
    term: Term = None
    principal: Token | None = None
    for part in (*expression, None):
        if type(part) is Token:
            if part.type == "PREFIX":
                waiting.append((part, (part.value.name,)))
                continue
        elif part is not None:
            term, principal = part, None
            continue
        while waiting and (part is None or waiting[-1][0].value.right < part.value.priority):
            token, compound = waiting.pop()
            if principal and principal.value.priority > token.value.right:
                raise _clash(token, principal)
            term, principal = (*compound, term), token
        if part is not None:
            if principal and principal.value.priority > part.value.left:
                raise _clash(principal, part)
            if part.type == "INFIX":
                waiting.append((part, (part.value.name, term)))
            else:
                term, principal = (part.value.name, term), part
    return term


def _clash(first: Token, second: Token) -> Fault:
    one, other = quote_atom(first.value.name), quote_atom(second.value.name)
    advice = _CLASH_ADVICE.get(other, "add brackets")
    return Fault(second.start, f"operator priority clash between {one} and {other}; {advice}")
