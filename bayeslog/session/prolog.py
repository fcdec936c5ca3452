"""A Prolog session for Python programs."""

import os
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import partial
from itertools import count
from typing import Any, Self, TextIO, TypeVar, overload

from bayeslog.lab.boot import new_engine
from bayeslog.prolog.loader.consult import Loader
from bayeslog.prolog.machine.engine import Severity
from bayeslog.prolog.machine.limits import collector_paused
from bayeslog.prolog.streams.streams import Streams
from bayeslog.session.functions import Functions, PythonFunction
from bayeslog.session.query import Answer, Query
from bayeslog.session.rows import load_rows
from bayeslog.session.stretches import Stretches, exception_for

Registered = TypeVar("Registered", bound=Callable[..., Any])

_MOST_ERRORS_NOTED = 20


class Prolog:
    """A session with its own clauses, operators, flags and streams.

    Streams that are not given follow `sys.stdin`, `sys.stdout` and `sys.stderr`. Notes and
    warnings go to `stderr`.
    """

    def __init__(
        self,
        *,
        stdin: TextIO | None = None,
        stdout: TextIO | None = None,
        stderr: TextIO | None = None,
    ) -> None:
        self.engine = new_engine(Streams(stdin, stdout, stderr))
        self._text_names = (f"<text {number}>" for number in count(1))
        # The first stretch makes the session's lock, before any other thread can ask for it.
        Stretches(self.engine).run(lambda: None)

    def consult(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        text: str | None = None,
        name: str | None = None,
        time_limit: float | None = None,
    ) -> None:
        """Load a file, a bundled data set such as "loandata", or a program given as `text`.

        A text replaces any earlier one that had the same `name`, as a file does when reloaded.
        If some clauses have errors, the others are loaded and then the first error is raised.
        """
        loader = self.engine.part(Loader)
        if path is not None and text is None:
            load = partial(loader.consult, os.fspath(path))
        elif path is None and text is not None:
            load = partial(loader.consult_text, text, name or next(self._text_names))
        else:
            raise TypeError("consult takes either a path or text=")
        if errors := Stretches(self.engine, time_limit).run(partial(self._errors_in, load)):
            (message, ball), *others = errors[:_MOST_ERRORS_NOTED]
            failure = exception_for(self.engine, ball, message)
            for other, _ in others:
                failure.add_note(other)
            raise failure

    def query(
        self,
        goal: str,
        inputs: Mapping[str, object] | None = None,
        *,
        time_limit: float | None = None,
    ) -> Query:
        """The answers to a goal, as dicts by variable name. `inputs` binds variables beforehand.

        `time_limit` is in seconds, and counts only the time spent looking for answers.
        """
        return Query(self.engine, goal, inputs or {}, time_limit)

    def query_once(
        self,
        goal: str,
        inputs: Mapping[str, object] | None = None,
        *,
        time_limit: float | None = None,
    ) -> Answer | None:
        """The first answer, or None if the goal fails."""
        with self.query(goal, inputs, time_limit=time_limit) as answers:
            return next(answers, None)

    def load_rows(
        self,
        rows: Iterable[Any],
        target: Hashable = None,
        *,
        name: str = "example",
        append: bool = False,
    ) -> int:
        """Make dicts, or a DataFrame's rows, the facts of example/3, and say how many there are.

        `target` is the class column, by default the last. Missing values are left out.
        """
        load = partial(load_rows, self.engine, rows, target, name, append)
        with collector_paused():
            return Stretches(self.engine).run(load)

    @overload
    def register(
        self,
        function: Registered,
        name: str | None = None,
        *,
        inputs: int | None = None,
        outputs: int = 1,
    ) -> Registered: ...

    @overload
    def register(
        self, *, name: str | None = None, inputs: int | None = None, outputs: int = 1
    ) -> Callable[[Registered], Registered]: ...

    def register(
        self,
        function: Callable[..., Any] | None = None,
        name: str | None = None,
        *,
        inputs: int | None = None,
        outputs: int = 1,
    ) -> Any:
        """Define a predicate that takes the function's arguments and then its results.

        A generator gives one solution for each item. A result of None fails, except that with
        `outputs=0` a call succeeds on None or any true result. It also works as a decorator.
        """
        if function is None:
            return partial(self.register, name=name, inputs=inputs, outputs=outputs)
        described = PythonFunction.of(function, name, inputs, outputs)
        Stretches(self.engine).run(partial(self.engine.part(Functions).define, described))
        return function

    def close(self) -> None:
        """Close any files that the program has left open."""
        Stretches(self.engine).run(self.engine.streams.close_all)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _errors_in(self, load: Callable[[], None]) -> list[tuple[str, Any]]:
        """Run a load, and give its errors in place of printing them."""
        engine, errors = self.engine, self.engine.part(Loader).errors
        report, earlier = engine.report, len(errors)
        held: list[str] = []

        def hold_errors(severity: Severity, text: str) -> None:
            if severity == "error":
                held.append(text)
            else:
                report(severity, text)

        raised: set[str] = set()
        try:
            engine.report = hold_errors
            load()
            raised = {message for message, _ in errors[earlier:]}
        finally:
            engine.report = report
            for text in held:
                if text not in raised:
                    report("error", text)
        return errors[earlier:]
