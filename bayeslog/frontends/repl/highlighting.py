"""The colours of the prompt. They are the terminal's own, so they suit light and dark themes."""

from collections.abc import Callable
from typing import Final

from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.formatted_text.utils import split_lines
from prompt_toolkit.lexers import Lexer
from prompt_toolkit.styles import Style

from bayeslog.prolog.syntax.tokens import tokens

STYLE: Final = Style.from_dict(
    {
        "prompt": "bold",
        "yes": "ansigreen bold",
        "no": "ansired bold",
        "quiet": "ansibrightblack",
        "note": "ansicyan",
        "warning": "ansiyellow",
        "error": "ansired",
        "token.functor": "bold",
        "token.variable": "ansicyan",
        "token.number": "ansimagenta",
        "token.quoted": "ansigreen",
        "token.string": "ansigreen",
        "token.codes": "ansigreen",
        "token.comment": "ansibrightblack",
        "token.unclosed_comment": "ansibrightblack",
        "token.unclosed_quote": "ansiyellow",
        "token.illegal": "ansired underline",
        "matching-bracket.cursor": "bg:default fg:default bold underline",
        "matching-bracket.other": "bg:default fg:default bold underline",
        "argument": "bold underline",
    }
)


class PrologLexer(Lexer):
    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        text, position = document.text, 0
        fragments: StyleAndTextTuples = []
        for kind, start, end in tokens(text):
            if kind == "atom" and text.startswith("(", end):
                kind = "functor"
            fragments += [("", text[position:start]), (f"class:token.{kind}", text[start:end])]
            position = end
        lines = list(split_lines([*fragments, ("", text[position:])]))
        return lambda number: lines[number] if number < len(lines) else []
