"""plunit: declaring units of tests, and running them."""

from collections import Counter
from collections.abc import Iterator
from typing import Final

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import Atom, Integer, one_or_many, to_atom
from bayeslog.prolog.library.options import Options
from bayeslog.prolog.library.testing.trials import Trial, Verdict, goals_reached
from bayeslog.prolog.library.testing.units import Test, Unit, Units
from bayeslog.prolog.machine.engine import Engine, Severity
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.machine.messages import show
from bayeslog.prolog.terms.errors import existence_error
from bayeslog.prolog.terms.traverse import copy
from bayeslog.prolog.terms.types import (
    NIL,
    Compound,
    Term,
    Var,
    deref,
    is_compound,
    make_list,
)
from bayeslog.prolog.terms.unify import can_unify

_SEVERITIES: Final[dict[str, Severity]] = {
    "passed": "warning",
    "failed": "error",
    "not set up": "error",
}
_STATUSES: Final = ("passed", "failed", "not set up", "blocked", "skipped", "to be fixed")


@builtin("begin_tests(+Unit) is det")
@builtin("begin_tests(+Unit, +Options) is det")
def begin_tests(m: Machine, name: Atom, options: Term = NIL) -> None:
    """As a directive: starts a unit of `test(Name) :- Body` and `test(Name, Options) :- Body`
    clauses. Its other clauses are private to it.

    ?- tell(t), write(':- begin_tests(u). test(a) :- 1 > 2. :- end_tests(u).'), told, [t].
    Yes

    ?- run_tests(u).
    No
    """
    m.engine.part(Units).begin(name, options)


@builtin("end_tests(+Unit) is det")
def end_tests(m: Machine, name: Atom) -> None:
    """As a directive: ends the unit that begin_tests/1,2 started.

    ?- catch(end_tests(u), error(E, _), true).
    E = permission_error(run, directive, end_tests)
    """
    m.engine.part(Units).end(name)


@builtin("run_tests is semidet")
@builtin("run_tests(+Which) is semidet")
def run_tests(m: Machine, which: Term = None) -> bool:
    """Runs every test, or a Unit, `Unit:Test`, `Unit:Tests` or a list of those. It reports on
    standard error, and fails if a test does.

    ?- run_tests.
    Yes
    """
    engine, units = m.engine, m.engine.part(Units)
    if units.is_driven:
        return True
    chosen = list(_chosen(units, make_list(units.by_name) if which is None else which))
    total: Counter[str] = Counter()
    for unit, tests in chosen:
        counts = Counter[str](verdict.status for verdict in _run(engine, unit, tests))
        total.update(counts)
        if len(chosen) > 1:
            _note(engine, f"unit {unit.name}: {_counted(counts)}")
    _note(engine, _counted(total))
    return not total["failed"]


def _chosen(units: Units, which: Term) -> Iterator[tuple[Unit, list[Test]]]:
    for item in one_or_many(which):
        name, wanted = (
            (deref(item[1]), one_or_many(item[2])) if is_compound(item, ":", 2) else (item, None)
        )
        if type(name) is not Var and to_atom(name) not in units.by_name:
            known = f"those loaded are {', '.join(units.by_name)}" if units.by_name else None
            raise existence_error("unit_test", name, known)
        for unit in units.by_name.values() if type(name) is Var else [units.by_name[name]]:
            yield (
                unit,
                [
                    test
                    for test in unit.tests
                    if wanted is None or any(can_unify(test.name, each) for each in wanted)
                ],
            )


def _run(engine: Engine, unit: Unit, tests: list[Test]) -> Iterator[Verdict]:
    trial = Trial(engine, unit)
    with trial.prepared(unit.options) as obstacle:
        if obstacle:
            _report(engine, f"unit {unit.name}", obstacle)
            yield from [obstacle] * len(tests)
            return
        for test in tests:
            for verdict in trial.verdicts(test):
                case = f" for {verdict.case}" * bool(verdict.case)
                _report(engine, f"{test.place}: test {show(engine, test.name)}{case}", verdict)
                yield verdict
        trial.clean_up(unit.options)


def _report(engine: Engine, subject: str, verdict: Verdict) -> None:
    if verdict.reason and verdict.status in _SEVERITIES:
        engine.report(_SEVERITIES[verdict.status], f"{subject}: {verdict.reason}")
    elif verdict.reason:
        _note(engine, f"{subject} is {verdict.status}: {verdict.reason}")


def _note(engine: Engine, text: str) -> None:
    if engine.part(Units).settings.get("silent") != "true":
        engine.note(text)


def _counted(counts: Counter[str]) -> str:
    if not (total := counts.total()):
        return "no tests to run"
    kinds = ", ".join(f"{counts[status]} {status}" for status in _STATUSES if counts[status])
    return f"{total} test{'s' * (total > 1)}: {kinds}"


@builtin("'$reached'(+Number, +Goal) is det")
def reached(m: Machine, number: Integer, goal: Term) -> None:
    """Runs before each goal of a test's body, so that a failure can name the furthest."""
    if number == len(goals := m.engine.part(goals_reached)):
        goals.append(show(m.engine, goal))


@builtin("load_test_files(+Options) is det")
def load_test_files(m: Machine, options: Term) -> None:
    """For each loaded file, loads the `.plt` file of the same name, if there is one.

    ?- load_test_files([]).
    Yes
    """
    m.engine.part(Units).load_test_files()


@builtin("set_test_options(+Options) is det")
def set_test_options(m: Machine, term: Term) -> None:
    """`silent(true)` reports only what is wrong, and `load(never)` leaves out the tests of files
    that are loaded later. SWI-Prolog's other options are accepted, and change nothing.

    ?- set_test_options([silent(true)]).
    Yes
    """
    options = Options(make_list(one_or_many(term)), "test_option")
    settings = m.engine.part(Units).settings
    settings.update(
        {name: options.atom(name, "") for name in ("silent", "load") if name in options}
    )


@builtin("current_test_unit(?Unit, ?Options) is nondet")
def current_test_unit(m: Machine, name: Term, options: Term) -> Iterator[Compound]:
    """True for each unit that is loaded.

    ?- current_test_unit(Unit, _).
    No
    """
    for unit in list(m.engine.part(Units).by_name.values()):
        yield unit.name, copy(make_list(unit.options.items()))


@builtin("current_test(?Unit, ?Test, ?Line, ?Body, ?Options) is nondet")
def current_test(m: Machine, *_: Term) -> Iterator[Compound]:
    """True for each test that is loaded.

    ?- current_test(Unit, Test, _, _, _).
    No
    """
    for unit in list(m.engine.part(Units).by_name.values()):
        for test in unit.tests:
            items = test.options.items()
            options = make_list(
                each[0] if each[0] in ("fail", "nondet") else each for each in items
            )
            body = (":", unit.module.name, test.body)
            yield copy(("", unit.name, test.name, test.line, body, options))[1:]


@builtin("test_report(+What) is det")
@builtin("running_tests is det")
def test_report(m: Machine, what: Term = None) -> None:
    """Do nothing, as run_tests/0,1 reports on every test as it goes.

    ?- test_report(fixme).
    Yes
    """
