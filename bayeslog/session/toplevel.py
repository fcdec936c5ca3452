"""Runs one query at a time for every front end: text goes in, and events come out."""

from collections.abc import Callable, Generator, Mapping
from contextlib import closing
from typing import TypeVar

from bayeslog.lab.examples import Examples
from bayeslog.lab.rollback import Rollback
from bayeslog.prolog.loader.source_module import Prompt
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.limits import TimeLimitExceeded, out_of_memory
from bayeslog.prolog.machine.machine import Abort
from bayeslog.prolog.machine.messages import describe
from bayeslog.prolog.machine.queries import solutions, succeeds
from bayeslog.prolog.streams.stream import StreamError
from bayeslog.prolog.syntax.reader import BadSyntax
from bayeslog.prolog.syntax.tokens import lexeme_at
from bayeslog.prolog.terms.errors import Thrown
from bayeslog.prolog.terms.types import PrologString, Term, Var, is_compound
from bayeslog.session.bindings import answer_lines, is_shown
from bayeslog.session.events import Event, Events, Failed, NoMore, Solution
from bayeslog.session.losses import note_loss
from bayeslog.session.sums import SumNote

Result = TypeVar("Result")

_HOW_TO_ADD_A_RULE = (
    "this is a rule, and the prompt runs queries. To add it, type assert((Head :- Body)). or"
    " [user]. and then the rule, or put it in a file and load that with [file]."
)


class _TypedRule(Exception):
    pass


_STOPS = (Thrown, Abort, TimeLimitExceeded, KeyboardInterrupt, MemoryError, _TypedRule)


class Toplevel:
    """Of Prolog's exceptions, only Halt and a failure of standard output pass through."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        # Gives the goal that is run for one that was typed.
        self.translated: Callable[[Term], Term] = lambda goal: goal

    def ask(self, text: str) -> Events:
        """The events of one query, with or without `?-` and full stop. Closing them ends it.

        Each event comes at the start of a line of output.
        """
        try:
            last = yield from self._answers(*self._read(text))
        except _STOPS as stop:
            last = self._failure(stop)
        if last is not None:
            self._start_line()
            yield last

    def run(self, text: str) -> bool | Failed:
        """Whether a goal succeeds. It runs once, for its effects."""
        return self.attempt(lambda: self._prove(*self._read(text)))

    def run_term(self, goal: Term) -> bool | Failed:
        return self.attempt(lambda: self._prove(goal, {}))

    def load(self, file: str) -> bool | Failed:
        return self.run_term((":", "system", ("consult", file)))

    def attempt(self, action: Callable[[], Result]) -> Result | Failed:
        """The result of something that runs Prolog, or what stopped it."""
        try:
            return action()
        except _STOPS as stop:
            return self._failure(stop)

    def _prove(self, goal: Term, variables: Mapping[str, Var]) -> bool:
        self.engine.part(Prompt).shows_answer = False
        self.engine.part(Examples).start_query(variables)
        with self.engine.part(Rollback).guarding() as checkpoint:
            has_succeeded = succeeds(self.engine, goal)
        note_loss(self.engine, goal, checkpoint)
        return has_succeeded

    def _read(self, text: str) -> tuple[Term, dict[str, Var]]:
        parsed = self.engine.reader.parse(without_prompt(text))
        if is_compound(parsed.term, ":-", 2) or is_compound(parsed.term, "-->", 2):
            raise _TypedRule
        module, goal = self.engine.part(Prompt).module, self.translated(parsed.term)
        return (goal if module == "user" else (":", module, goal)), parsed.variables

    def _answers(
        self, goal: Term, variables: Mapping[str, Var]
    ) -> Generator[Solution, None, Event | None]:
        """Yield each answer that may have a successor. The last event comes once all is over."""
        self.engine.part(Prompt).shows_answer = True
        has_values = any(map(is_shown, variables))
        self.engine.part(Examples).start_query(variables)
        rollback, checkpoint = self.engine.part(Rollback), None
        last: Event | None = NoMore()
        with closing(solutions(self.engine, goal)) as solved:
            while True:
                with rollback.guarding(checkpoint) as checkpoint:
                    if (m := next(solved, None)) is None:
                        break
                    self.engine.part(SumNote).note_any(variables)
                    answer = Solution(answer_lines(m, variables), has_values and len(m.choices) > 1)
                if not answer.has_more:
                    last = answer
                    break
                self._start_line()
                try:
                    yield answer
                except GeneratorExit:
                    last = None  # Being content with an answer is no failure of the query.
                    break
            with rollback.guarding(checkpoint):
                solved.close()
        note_loss(self.engine, goal, checkpoint)
        return last

    def _start_line(self) -> None:
        output = self.engine.streams.user_output
        if output.column:
            output.write("\n")

    def _failure(self, stop: BaseException) -> Failed:
        if isinstance(stop, Abort | TimeLimitExceeded | KeyboardInterrupt):
            self.engine.streams.reset_current()
        match stop:
            case Thrown(
                ball=(
                    "error",
                    ("io_error", "write", stream),
                    ("context", _, PrologString(text=reason)),
                )
            ) if stream == self.engine.streams.user_output.term:
                raise StreamError("write", stream, reason)  # No later answer could be shown either.
            case BadSyntax():
                return Failed(stop.describe("query"))
            case Thrown():
                return Failed(describe(self.engine, stop.ball), ball=stop.ball)
            case MemoryError():
                return Failed(describe(self.engine, out_of_memory(None).ball))
            case _TypedRule():
                return Failed(_HOW_TO_ADD_A_RULE)
            case Abort():
                return Failed("the query was aborted", "abort")
            case TimeLimitExceeded():
                return Failed("the time limit ran out", "timeout")
        return Failed("the query was interrupted", "interrupt")


def without_prompt(text: str) -> str:
    """A query from its first token on, less any `?-` or `:-` that was pasted with it."""
    text = text[lexeme_at(text, 0).start :]
    if text.startswith(("?-", ":-")):
        text = text[lexeme_at(text, 2).start :]
    return text
