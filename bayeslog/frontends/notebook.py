"""`%%prolog` cells for IPython and Jupyter."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any

from IPython.core.error import StdinNotImplementedError, UsageError
from IPython.core.magic import no_var_expand
from IPython.core.magic_arguments import MagicArgumentParser
from IPython.display import display

from bayeslog.lab.display import Display
from bayeslog.prolog.machine.machine import Halt
from bayeslog.prolog.syntax.tokens import clause_end, lexeme_at
from bayeslog.session.errors import PrologError
from bayeslog.session.events import Failed
from bayeslog.session.printout import Printout
from bayeslog.session.prolog import Prolog
from bayeslog.session.rendering import ERROR_PREFIX, print_events
from bayeslog.session.toplevel import Toplevel


class CellError(Exception):
    """Stops a cell with a message, and no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [f"{ERROR_PREFIX}{self}"]


class Notebook:
    """The one session that a notebook's cells share."""

    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._session = Prolog()
        self._engine = self._session.engine
        self._engine.part(Display).show = self._show
        self._sources: dict[str, str] = {}

    @no_var_expand  # type: ignore[untyped-decorator]
    def prolog(self, line: str, cell: str | None = None) -> Prolog | None:
        """Run Prolog, in a session that lasts until `%reload_ext bayeslog`.

        %%prolog [--answers N|all] [--time-limit SECONDS]
            Loads the cell's clauses, and then answers its `?-` queries in order.
        %prolog GOAL
            Answers one query.
        session = %prolog
            Gives the session to Python, as a `bayeslog.Prolog`.
        """
        # Each cell's output starts on a line of its own.
        self._engine.streams.user_output.column = 0
        if cell is not None:
            options = _options().parse_argstring(line)
            self._run_cell(cell, options.answers, options.time_limit)
        elif line.strip():
            self._ask(line, 1, math.inf)
        else:
            return self._session
        return None

    def _run_cell(self, cell: str, answers: float, time_limit: float) -> None:
        program, queries = _split(cell)
        try:
            with self._engine.streams.redirect(stdin=_Keyboard()):
                self._session.consult(text=program, name=self._source(cell), time_limit=time_limit)
        except PrologError as error:
            messages = [str(error), *getattr(error, "__notes__", ())]
            raise CellError(f"\n{ERROR_PREFIX}".join(messages)) from None
        except KeyboardInterrupt:
            raise CellError("the cell was interrupted") from None
        for number, query in enumerate(queries):
            if len(queries) > 1:
                self._engine.streams.user_output.write("\n" * (number > 0) + f"{query}\n")
            self._ask(query, answers, time_limit)

    def _ask(self, query: str, answers: float, time_limit: float) -> None:
        engine, given = self._engine, count(1)
        try:
            with engine.streams.redirect(stdin=_Keyboard()), engine.limits.time_limit(time_limit):
                last = print_events(
                    Toplevel(engine).ask(query),
                    engine.streams.user_output.write,
                    wants_more=lambda: next(given) < answers,
                )
        except Halt:
            last = Failed("halt ends only this cell; for a fresh session, %reload_ext bayeslog")
        except KeyboardInterrupt:
            last = Failed("the query was interrupted")
        if isinstance(last, Failed):
            raise CellError(last.message) from None

    def _source(self, cell: str) -> str:
        """A name for the running cell, so that running it again replaces what it defined."""
        request = self._shell.get_parent() if hasattr(self._shell, "get_parent") else {}
        identity = request.get("metadata", {}).get("cellId") or cell
        return self._sources.setdefault(identity, f"<cell {len(self._sources) + 1}>")

    def _show(self, text: str, html: Callable[[], str]) -> None:
        streams = self._engine.streams
        if streams.output is streams.user_output:
            streams.output.flush()
            display(Printout(lambda: text, html))
        else:
            streams.write(text)


class _Keyboard:
    """Standard input as a notebook has it: a box to type in, if anybody is there."""

    def readline(self) -> str:
        try:
            return input() + "\n"
        except (EOFError, StdinNotImplementedError):
            return ""


def _split(cell: str) -> tuple[str, list[str]]:
    """A cell's program, with its lines where they were, and its queries."""
    program, queries, position = [], [], 0
    while (first := lexeme_at(cell, position)).kind != "end_of_text":
        end = clause_end(cell, position) or len(cell)
        program.append(cell[position : first.start])
        text, position = cell[first.start : end], end
        if text.startswith("?-"):
            queries.append(text.rstrip())
            text = re.sub(".", " ", text)
        program.append(text)
    return "".join(program), queries


def _options() -> Any:
    parser = MagicArgumentParser(prog="%%prolog")
    parser.add_argument("-n", "--answers", type=_limit, default=1)
    parser.add_argument("--time-limit", type=_limit, default=math.inf)
    return parser


def _limit(word: str) -> float:
    with suppress(ValueError):
        if (number := math.inf if word == "all" else float(word)) > 0:
            return number
    raise UsageError(f"expected a positive number or `all`, but found {word}")


def load_ipython_extension(shell: Any) -> None:
    """What `%load_ext bayeslog` calls."""
    shell.register_magic_function(Notebook(shell).prolog, "line_cell", "prolog")
