"""The interactive loop: reads queries from a terminal, and shows their answers."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Final

from bayeslog.frontends.repl.terminal import Style, Terminal
from bayeslog.frontends.repl.tracing import ask_at_port
from bayeslog.frontends.repl.typed_text import has_tokens, split_query
from bayeslog.prolog.debugger.tracer import Tracer
from bayeslog.prolog.loader.consult import Loader
from bayeslog.prolog.loader.source_module import Prompt
from bayeslog.prolog.machine.engine import PREFIXES, Engine, Severity
from bayeslog.prolog.machine.limits import collector_paused
from bayeslog.prolog.machine.machine import Halt
from bayeslog.session.events import Failed
from bayeslog.session.rendering import print_events
from bayeslog.session.toplevel import Toplevel

_GREETING: Final = "bayeslog: Prolog with Naive Bayes. Type help. to begin, and halt. to leave.\n"
_VERDICT_STYLES: Final[dict[str, Style]] = {"Yes": "yes", "No": "no"}
_NEXT_ANSWER_KEYS: Final = "; \t"


def run_prompt(toplevel: Toplevel) -> int:
    """Answer queries until the user leaves. Gives the exit status."""
    try:
        _Loop(toplevel, _best_terminal(toplevel.engine)).run()
    except Halt as halt:
        return halt.status
    return 0


def _best_terminal(engine: Engine) -> Terminal:
    if os.environ.get("TERM") in ("dumb", "unknown") or not sys.stdout.isatty():
        return Terminal()
    with _program_frozen(), collector_paused():
        from bayeslog.frontends.repl.editor import EditingTerminal

    return EditingTerminal(engine)


@contextmanager
def _program_frozen() -> Iterator[None]:
    """Python's garbage collector would stall typing each time that it went over a large program."""
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()


class _Loop:
    """Also the program's standard input, so that it can read what was pasted after its query."""

    def __init__(self, toplevel: Toplevel, terminal: Terminal) -> None:
        self._toplevel = toplevel
        self._engine = toplevel.engine
        self._terminal = terminal
        self._tracer = self._engine.part(Tracer)
        # Text that has been entered and not yet used.
        self._pending = ""
        # The input in the running query's pasted answer. What it does not read is dropped.
        self._given: Iterator[str] = iter(())

    def run(self) -> None:
        self._engine.report = self._report
        self._tracer.ask = partial(ask_at_port, self._terminal, self._tracer)
        self._terminal.show(_GREETING, "quiet")
        was_interrupted = False
        while True:
            try:
                # Inside the `try`, as Ctrl-C may be held down.
                if was_interrupted:
                    was_interrupted = False
                    self._report("note", "to leave, type halt. or press Ctrl-D")
                self._terminal.start_line()
                self._terminal.show("\n")
                with _program_frozen():
                    text = self._terminal.read_queries(self._prompt_text())
                self._run_all(text)
            except KeyboardInterrupt:
                was_interrupted = True
            except EOFError:
                self._terminal.start_line()
                return

    def readline(self) -> str:
        if (line := next(self._given, None)) is None and self._pending:
            line, _, self._pending = self._pending.partition("\n")
        if line is not None:
            self._terminal.show(f"{line}\n", "quiet")
            return f"{line}\n"
        loading = self._engine.part(Loader).active
        try:
            text = self._terminal.read_line(is_prolog=bool(loading))
        except EOFError:
            self._terminal.start_line()
            self._engine.streams.user_output.column = 0
            return ""
        return f"{text}\n"

    def isatty(self) -> bool:
        return True

    def _prompt_text(self) -> str:
        module = self._engine.part(Prompt).module
        text = "?- " if module == "user" else f"{module}: ?- "
        if self._tracer.is_tracing:
            return f"[trace] {text}"
        return f"[debug] {text}" if self._tracer.is_debugging else text

    def _run_all(self, text: str) -> None:
        self._pending, is_block = text, has_tokens(split_query(text)[-1])
        while has_tokens(self._pending):
            query, given, self._pending = split_query(self._pending)
            self._given = iter(given.splitlines())
            if is_block:
                self._terminal.show(f"\n?- {query.removeprefix('?-').lstrip()}\n", "quiet")
            with self._engine.streams.redirect(self, self._terminal.screen):
                last = print_events(self._toplevel.ask(query), self._show_answer, self._wants_more)
            if isinstance(last, Failed):
                self._report("error", last.message)
                if last.cause != "error":
                    return

    def _show_answer(self, text: str) -> None:
        for line in text.splitlines(keepends=True):
            self._terminal.show(line, _VERDICT_STYLES.get(line.strip(), ""))

    def _wants_more(self) -> bool:
        if has_tokens(self._pending):
            return False
        try:
            hint = "; for more, Enter to stop"
            key = self._terminal.read_key(_NEXT_ANSWER_KEYS + ".\n", hint, keeps_others=True)
        except (EOFError, KeyboardInterrupt):
            return False
        return key != "" and key in _NEXT_ANSWER_KEYS

    def _report(self, severity: Severity, text: str) -> None:
        self._terminal.tell(PREFIXES[severity] + text, severity)
        self._engine.streams.user_output.column = 0
