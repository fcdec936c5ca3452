"""A terminal with line editing, colour, completion and single keys, on prompt_toolkit."""

import sys
from functools import cached_property
from textwrap import fill

from prompt_toolkit import Application, PromptSession
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.filters import has_focus, is_done
from prompt_toolkit.formatted_text import FormattedText, StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import Layout, Window
from prompt_toolkit.layout.controls import FormattedTextControl
from prompt_toolkit.layout.processors import (
    AfterInput,
    ConditionalProcessor,
    HighlightMatchingBracketProcessor,
)
from prompt_toolkit.output import DummyOutput
from prompt_toolkit.utils import get_cwidth

from bayeslog.frontends.repl.completion import PrologCompleter
from bayeslog.frontends.repl.highlighting import STYLE, PrologLexer
from bayeslog.frontends.repl.history import QueryHistory
from bayeslog.frontends.repl.status import status_line
from bayeslog.frontends.repl.terminal import CONTINUATION, Style, Terminal
from bayeslog.frontends.repl.typed_text import is_ready, what_is_missing
from bayeslog.frontends.repl.vocabulary import Vocabulary
from bayeslog.prolog.machine.engine import Engine


class EditingTerminal(Terminal):
    def __init__(self, engine: Engine) -> None:
        super().__init__()
        self._engine = engine
        self._queries: PromptSession[str] = PromptSession(
            multiline=True,
            prompt_continuation=lambda width, _, is_wrap: ("" if is_wrap else CONTINUATION).rjust(
                width
            ),
            key_bindings=_query_keys(),
            history=QueryHistory(),
            enable_history_search=True,
            auto_suggest=AutoSuggestFromHistory(),
            lexer=PrologLexer(),
            style=STYLE,
            include_default_pygments_style=False,
            complete_while_typing=False,
            reserve_space_for_menu=5,
            enable_suspend=True,
            input_processors=[
                HighlightMatchingBracketProcessor("[](){}"),
                ConditionalProcessor(AfterInput(self._hint, "class:quiet"), ~is_done),
            ],
        )

    def show(self, text: str, style: Style = "") -> None:
        if not style:
            self.screen.write(text)
            return
        sys.stdout.flush()
        styled = FormattedText([(f"class:{style}", text)])
        self._queries.app.print_text(styled, STYLE)
        self.screen.remember(text)

    def tell(self, text: str, style: Style) -> None:
        if not sys.stderr.isatty():
            super().tell(text, style)
            return
        self.start_line()
        first_line, line_break, excerpt = text.partition("\n")
        wrapped = fill(
            first_line,
            max(self._width - 1, 20),
            subsequent_indent="  ",
            break_on_hyphens=False,
            break_long_words=False,
        )
        self.show("\r")  # Over the ^C that the terminal may have echoed.
        self.show(f"{wrapped}{line_break}{excerpt}\n", style)

    def read_queries(self, prompt: str) -> str:
        sys.stdout.flush()
        session, vocabulary = self._queries, Vocabulary(self._engine)

        def status() -> StyleAndTextTuples:
            typed = session.default_buffer.document.text_before_cursor
            return status_line(vocabulary, typed, self._width)

        return session.prompt(prompt, completer=PrologCompleter(vocabulary), bottom_toolbar=status)

    def read_line(self, is_prolog: bool = False) -> str:
        # The editor needs a whole line, so it draws the program's question again as its prompt.
        question = self.screen.open_line
        if not question.isprintable() or get_cwidth(question) >= self._width:
            question = ""
            self.start_line()
        self.screen.write("\r")
        sys.stdout.flush()
        self.screen.open_line = ""
        self._lines.lexer = PrologLexer() if is_prolog else None
        return self._lines.prompt(question)

    def read_key(self, keys: str, hint: str, keeps_others: bool = False) -> str:
        output, line = self._queries.output, self.screen.open_line
        hint = f"   {hint}"
        if get_cwidth(line + hint) >= self._width:
            hint = ""

        def show_hint() -> None:
            self.show(hint, "quiet")
            output.cursor_backward(len(hint))
            output.flush()

        try:
            return _key_reader(keys, keeps_others).run(pre_run=show_hint)
        finally:
            output.erase_end_of_line()
            output.flush()
            self.screen.open_line = line

    @cached_property
    def _lines(self) -> PromptSession[str]:
        return PromptSession(style=STYLE, include_default_pygments_style=False)

    @property
    def _width(self) -> int:
        return self._queries.output.get_size().columns

    def _hint(self) -> str:
        """Shown on the new line when Enter has not run the query."""
        text = self._queries.default_buffer.text
        missing = text.endswith("\n") and not is_ready(text.rstrip()) and what_is_missing(text)
        return f" % {missing}, or press Enter again" if missing else ""


def _query_keys() -> KeyBindings:
    bindings = KeyBindings()

    @bindings.add("enter", filter=has_focus("DEFAULT_BUFFER"))
    def run_or_go_on(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if buffer.complete_state and buffer.complete_state.current_completion:
            buffer.complete_state = None
        elif is_ready(buffer.text):
            buffer.text = buffer.text.rstrip()
            buffer.validate_and_handle()
        else:
            buffer.newline(copy_margin=False)

    @bindings.add("escape", "enter")
    def new_line(event: KeyPressEvent) -> None:
        event.current_buffer.newline(copy_margin=False)

    return bindings


def _key_reader(keys: str, keeps_others: bool) -> Application[str]:
    """An application that draws nothing, and ends at the first key."""
    bindings = KeyBindings()

    @bindings.add(Keys.Any, eager=True)
    def take(event: KeyPressEvent) -> None:
        press = event.key_sequence[0]
        key = press.data.replace("\r", "\n")
        if press.key in (Keys.ControlC, Keys.SIGINT):
            event.app.exit(exception=KeyboardInterrupt)
        elif press.key == Keys.ControlD:
            event.app.exit(exception=EOFError)
        elif len(key) == 1 and key in keys:
            event.app.exit(result=key)
        else:
            event.app.exit(result="")
            if keeps_others and press.key != Keys.Escape:
                event.app.key_processor.feed(press, first=True)

    layout = Layout(Window(FormattedTextControl()))
    return Application(layout, key_bindings=bindings, output=DummyOutput())
