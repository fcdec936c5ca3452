"""Runs one test, and says how it went."""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from typing import Literal, NamedTuple, TypeAlias

from bayeslog.prolog.database.bodies import conjunction_of
from bayeslog.prolog.library.control.messages import assertion_logs
from bayeslog.prolog.library.testing.units import COMPARISONS, Test, Unit
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.messages import describe, show
from bayeslog.prolog.machine.queries import solutions
from bayeslog.prolog.syntax.writer import format_term
from bayeslog.prolog.terms.errors import Thrown
from bayeslog.prolog.terms.traverse import operands, variables
from bayeslog.prolog.terms.types import NIL, Term, deref, fresh, make_list, split_list

Status: TypeAlias = Literal["passed", "failed", "blocked", "skipped", "not set up", "to be fixed"]

_SHOWN_DEPTH = 100


class Verdict(NamedTuple):
    status: Status
    # Why, or for a test that passed, any warning.
    reason: str = ""
    # The solution of its forall/1 option.
    case: str = ""
    # The exception that the test expected, and got.
    ball: Term = None


class _Run(NamedTuple):
    succeeded: bool
    leaves_choice: bool = False
    ball: Term = None


def goals_reached(engine: Engine) -> list[str]:
    """The goals that the running test's body has come to, each as it was when first called."""
    return []


class Trial:
    """Runs the tests of one unit, in its module."""

    def __init__(self, engine: Engine, unit: Unit) -> None:
        self._engine = engine
        self._unit = unit

    @contextmanager
    def prepared(self, options: Mapping[str, Term]) -> Iterator[Verdict | None]:
        """Between the setup and cleanup of a unit or test. Gives a verdict if it cannot run."""
        if "blocked" in options:
            yield Verdict("blocked", self._text(options["blocked"]))
            return
        with self._proving(options.get("condition", "true")) as condition:
            if not condition.succeeded:
                is_false = condition.ball is None
                yield Verdict("skipped") if is_false else self._unready("condition", condition)
                return
            with self._proving(options.get("setup", "true")) as setup:
                yield None if setup.succeeded else self._unready("setup", setup)

    def clean_up(self, options: Mapping[str, Term]) -> None:
        with self._proving(options.get("cleanup", "true")) as cleanup:
            if not cleanup.succeeded:
                self._engine.warn(f"unit {self._unit.name}: {self._unready('cleanup', cleanup)[1]}")

    def verdicts(self, test: Test) -> Iterator[Verdict]:
        """One, or one for each solution of its forall/1 option."""
        if "forall" not in test.options or "blocked" in test.options:
            yield self._verdict(test)
            return
        generator = test.options["forall"]
        unknowns = make_list(variables(generator))
        with closing(solutions(self._engine, self._in_unit(generator))) as cases:
            for _ in cases:
                yield self._verdict(test)._replace(case=self._shown(unknowns))

    def _verdict(self, test: Test) -> Verdict:
        options = test.options
        with self.prepared(options) as verdict:
            if verdict:
                return verdict
            found = fresh()
            failed: list[str] = []
            self._engine.part(assertion_logs).append(failed)
            try:
                with self._proving(self._goal(test, found)) as run:
                    verdict = self._judged(options, run, found)
                    self.clean_up(options)
            finally:
                self._engine.part(assertion_logs).pop()
        if failed:
            verdict = Verdict("failed", "\n  ".join(failed))
        if "fixme" in options:
            remark = ", but it passes" * (verdict.status == "passed")
            return Verdict("to be fixed", self._text(options["fixme"]) + remark)
        return verdict

    def _goal(self, test: Test, found: Term) -> Term:
        self._engine.part(goals_reached).clear()
        steps = enumerate(operands(test.body, ","))
        goal = conjunction_of([each for step in steps for each in (("$reached", *step), step[1])])
        if comparison := test.options.get("all") or test.options.get("set"):
            goal = (":", "system", ("findall", comparison[1], self._in_unit(goal), found))
        if seconds := test.options.get("timeout", self._unit.options.get("timeout")):
            goal = (":", "system", ("call_with_time_limit", seconds, self._in_unit(goal)))
        return goal

    def _judged(self, options: Mapping[str, Term], run: _Run, found: Term) -> Verdict:
        if "throws" in options:
            if run.ball is not None and self._holds(("subsumes_term", options["throws"], run.ball)):
                return Verdict("passed", ball=run.ball)
            ending = "success" if run.succeeded else "failure"
            got = ending if run.ball is None else self._shown(run.ball)
            return _wrong("it must raise an exception", self._shown(options["throws"]), got)
        if run.ball is not None:
            return Verdict("failed", describe(self._engine, run.ball))
        if "fail" in options:
            return Verdict("failed", "it succeeds, and must fail") if run.succeeded else _PASSED
        if not run.succeeded:
            return Verdict("failed", f"this goal fails: {self._engine.part(goals_reached)[-1]}")
        if kind := next((each for each in ("all", "set") if each in options), None):
            return self._compared(kind, options[kind], found)
        verdict = self._checked(options.get("true", "true"))
        if verdict is _PASSED and run.leaves_choice and "nondet" not in options:
            return Verdict("passed", "it leaves a choice point; if it may, add the option nondet")
        return verdict

    def _checked(self, check: Term) -> Verdict:
        with self._proving(check) as run:
            if run.succeeded:
                return _PASSED
        if run.ball is not None:
            return Verdict("failed", describe(self._engine, run.ball))
        match deref(check):
            case (name, got, expected) if name in COMPARISONS[:4]:
                return _wrong("wrong answer", self._shown(expected), self._shown(got))
        return Verdict("failed", f"this does not hold afterwards: {self._shown(check)}")

    def _compared(self, kind: str, comparison: Term, found: Term) -> Verdict:
        """all/1 compares the solutions in their order, and set/1 sorts them first."""
        name, _, expected = comparison
        if kind == "set":
            in_order = fresh(), fresh()
            sorting = (",", ("sort", found, in_order[0]), ("sort", expected, in_order[1]))
            with self._proving((":", "system", sorting)) as run:
                if run.succeeded:
                    return self._compared("all", (name, None, in_order[1]), in_order[0])
        (got, _), (wanted, end) = split_list(found), split_list(expected)
        if end == NIL and len(got) == len(wanted):
            goal = conjunction_of([(name, *pair) for pair in zip(got, wanted, strict=True)])
        else:
            goal = (name, found, expected) if name == "=" else "fail"
        if self._holds(goal):
            return _PASSED
        return _wrong("wrong solutions", self._shown(expected), self._shown(found))

    @contextmanager
    def _proving(self, goal: Term) -> Iterator[_Run]:
        """The bindings of the goal's first solution hold inside."""
        if type(goal) is str and goal == "true":
            yield _Run(succeeded=True)
            return
        with closing(solutions(self._engine, self._in_unit(goal))) as solved:
            try:
                run = _Run(succeeded=False)
                if m := next(solved, None):
                    run = _Run(succeeded=True, leaves_choice=len(m.choices) > 1)
                    m.cut(1)
            except Thrown as failure:
                run = _Run(succeeded=False, ball=failure.ball)
            yield run

    def _holds(self, goal: Term) -> bool:
        with self._proving((":", "system", goal)) as run:
            return run.succeeded

    def _unready(self, option: str, run: _Run) -> Verdict:
        if run.ball is None:
            return Verdict("not set up", f"its {option} fails")
        return Verdict("not set up", f"in its {option}: {describe(self._engine, run.ball)}")

    def _in_unit(self, goal: Term) -> Term:
        return (":", self._unit.module.name, goal)

    def _shown(self, term: Term) -> str:
        return shown_in_full(self._engine, term)

    def _text(self, term: Term) -> str:
        return format_term(term, self._engine.operators, max_depth=_SHOWN_DEPTH)


_PASSED = Verdict("passed")


def shown_in_full(engine: Engine, term: Term) -> str:
    """Deeper than a message quotes a term, so that a difference far inside it shows."""
    names = dict.fromkeys(variables(term), "_")
    try:
        return format_term(
            term,
            engine.operators,
            quoted=True,
            spacing=True,
            max_depth=_SHOWN_DEPTH,
            variable_names=names,
        )
    except Thrown:
        return show(engine, term)


def _wrong(what: str, expected: str, got: str) -> Verdict:
    return Verdict("failed", f"{what}\n  expected {expected}\n  but got  {got}")
