"""Where in a query the cursor is: the word that is being typed, and the terms around it."""

from typing import NamedTuple

from bayeslog.prolog.syntax.tokens import Lexeme, lexemes

_WORD_KINDS = ("word", "number", "unclosed_quote")


class Bracket(NamedTuple):
    """One that is still open. It has a functor if it starts arguments, which count from 0."""

    mark: str
    functor: str | None
    argument: int


class Cursor(NamedTuple):
    # The part of a name, number or quoted text that ends at the cursor.
    word: str
    # The tokens of this query that come before the word.
    before: list[str]
    # Outermost first.
    brackets: list[Bracket]

    @classmethod
    def after(cls, text: str) -> "Cursor":
        found: list[Lexeme] = []
        for lexeme in lexemes(text):
            if lexeme.kind == "end":
                found.clear()
            elif found or lexeme.text != "?-":
                found.append(lexeme)
        is_in_word = found and found[-1].end == len(text) and found[-1].kind in _WORD_KINDS
        word = found.pop().text if is_in_word else ""
        return cls(word, [lexeme.text for lexeme in found], _open_brackets(found))

    @property
    def attribute(self) -> str:
        """The name before the `=` that the word follows, if there is one."""
        return self.before[-2] if len(self.before) > 1 and self.before[-1] == "=" else ""

    @property
    def module(self) -> str:
        """The name before the `:` that the word follows, if there is one."""
        return self.before[-2].strip("'") if self.before[1:][-1:] == [":"] else ""

    @property
    def calls(self) -> list[Bracket]:
        """The compound terms that the cursor is in, innermost first."""
        return [bracket for bracket in reversed(self.brackets) if bracket.functor]

    @property
    def is_in_list(self) -> bool:
        return bool(self.brackets) and self.brackets[-1].mark == "["

    @property
    def is_in_first_list(self) -> bool:
        """Whether it is directly in a list that starts the query, which names files to load."""
        return self.before[:1] == ["["] and len(self.brackets) == 1 and "]" not in self.before


def _open_brackets(found: list[Lexeme]) -> list[Bracket]:
    brackets: list[Bracket] = []
    for previous, lexeme in zip([None, *found], found, strict=False):
        mark = lexeme.text
        if lexeme.kind != "punctuation":
            continue
        if mark in "([{":
            is_call = previous and previous.end == lexeme.start and previous.kind != "punctuation"
            functor = previous.text if previous and is_call and mark == "(" else None
            brackets.append(Bracket(mark, functor, 0))
        elif mark in ")]}":
            del brackets[-1:]
        elif mark == "," and brackets:
            brackets[-1] = brackets[-1]._replace(argument=brackets[-1].argument + 1)
    return brackets
