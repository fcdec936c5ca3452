"""The units of tests that have been loaded."""

from typing import Final, NamedTuple

from bayeslog.prolog.database.declarations import Indicator
from bayeslog.prolog.database.modules import Import, Module
from bayeslog.prolog.database.predicate import Predicate
from bayeslog.prolog.library.arguments import one_or_many
from bayeslog.prolog.loader.consult import Loader, Request
from bayeslog.prolog.loader.loading import Loading, shown_path
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.flags import default_flags
from bayeslog.prolog.terms.errors import domain_error, error, instantiation_error
from bayeslog.prolog.terms.traverse import copy
from bayeslog.prolog.terms.types import (
    NIL,
    Term,
    Var,
    fresh,
    is_callable,
    is_compound,
    parts,
)

COMPARISONS: Final = ("==", "=", "=@=", "=:=", "\\==", "\\=", "\\=@=", "=\\=", "<", ">", "=<", ">=")

_QUOTE_FLAGS: Final = ("double_quotes", "back_quotes")
_FIXTURES: Final = ("blocked", "condition", "setup", "cleanup", "timeout")
# These choose how SWI-Prolog runs a test, and not what it must do.
_IGNORED: Final = ("sto", "occurs_check", "concurrent")
_EXPECTATIONS: Final = ("true", "all", "set", "fail", "throws")
_TEST_OPTIONS: Final = (*_FIXTURES, *_IGNORED, "true", "all", "set", "throws", "forall", "fixme")


class Test(NamedTuple):
    """Its terms share their variables, which a run binds only for a while."""

    name: Term
    # By name. `fail` and `nondet` have the value `true`, and an error is under `throws`.
    options: dict[str, Term]
    body: Term
    file: str
    line: int

    @property
    def place(self) -> str:
        return f"{shown_path(self.file)}:{self.line}"


class Unit(NamedTuple):
    name: str
    options: dict[str, Term]
    module: Module
    tests: list[Test]
    loading: Loading
    # The flags that hold around it. Like any module, it starts with the usual ones.
    outer_flags: dict[str, Term]


class _UnitModule(Module):
    """As in SWI-Prolog, once a test has called a dynamic predicate, assert/1 there means it too."""

    def __missing__(self, key: Indicator) -> Predicate:
        predicate = super().__missing__(key)
        if predicate.dynamic and self.parent and not self.local(key):
            self.imports[key] = Import(predicate.scope, is_explicit=False)  # type: ignore[arg-type]
        return predicate


class Units:
    """Get a session's with `engine.part(Units)`."""

    def __init__(self, engine: Engine) -> None:
        self.by_name: dict[str, Unit] = {}
        self.settings: dict[str, Term] = {}
        # Whoever runs the tests one by one sets this, so that a file's own run_tests does nothing.
        self.is_driven = False
        self._engine = engine
        self._open: list[Unit] = []

    def begin(self, name: str, options: Term) -> None:
        loader, database = self._engine.part(Loader), self._engine.database
        if not loader.active:
            raise _misplaced("begin_tests", "use it as a directive in a file")
        loading, chosen = loader.active[-1], _unit_options(copy(options))
        # What an earlier load of this file held is out of date.
        for unit in list(self.by_name.values()):
            if unit.loading.source == loading.source and unit.loading is not loading:
                del self.by_name[unit.name]
        if (earlier := self.by_name.get(name)) and earlier.tests and not self.is_driven:
            loader.warn(f"this replaces the unit {name} at {earlier.tests[0].place}; rename one")
        module = _UnitModule(f"plunit_{name}", loader.module.link, loader.module)
        database.modules[module.name] = module
        flags, defaults = self._engine.flags, default_flags()
        outer_flags = {flag: flags[flag] for flag in _QUOTE_FLAGS}
        flags.update({flag: defaults[flag] for flag in _QUOTE_FLAGS})
        self.by_name[name] = Unit(name, chosen, module, [], loading, outer_flags)
        self._open.append(self.by_name[name])
        loading.collector = self._collect
        loader.enter(module)

    def end(self, name: str) -> None:
        loader = self._engine.part(Loader)
        if (unit := self._innermost()) is None:
            raise _misplaced("end_tests", f"no begin_tests({name}) comes before it")
        if unit.name != name:
            raise _misplaced("end_tests", f"the unit that is open is {unit.name}, not {name}")
        self._open[:] = [each for each in self._open if each is not unit]
        self._engine.flags.update(unit.outer_flags)
        loader.enter(unit.module.parent or self._engine.database.user)

    def load_test_files(self) -> None:
        loader, database = self._engine.part(Loader), self._engine.database
        homes = {module.source: module for module in database.modules.values()}
        for path in list(loader.loaded):
            tests = path.with_suffix(".plt")
            if tests not in loader.loaded and tests.is_file():
                loader.consult(str(tests), Request(homes.get(str(path), database.user)))

    def _innermost(self) -> Unit | None:
        active = self._engine.part(Loader).active[-1:]
        return next((unit for unit in reversed(self._open) if unit.loading in active), None)

    def _collect(self, clause: Term) -> bool:
        clause = copy(clause)
        is_rule = is_compound(clause, ":-", 2)
        head = clause[1] if is_rule else clause
        unit = self._innermost()
        if unit is None or not (is_compound(head, "test", 1) or is_compound(head, "test", 2)):
            return False
        if not is_rule:
            raise domain_error("test", head, "a test needs a body, as in test(Name) :- Goal.")
        if type(head[1]) is Var:
            raise instantiation_error("a test's name must not start with a capital letter")
        options = _test_options(head[2] if len(head) == 3 else NIL)
        if self.settings.get("load") != "never":
            unit.tests.append(
                Test(head[1], options, clause[2], unit.loading.file, unit.loading.line)
            )
        return True


def _misplaced(directive: str, advice: str) -> Exception:
    return error(("permission_error", "run", "directive", directive), advice)


def _unit_options(term: Term) -> dict[str, Term]:
    options: dict[str, Term] = {}
    for option in _listed(term):
        if type(option) is not tuple or len(option) != 2 or option[0] not in _FIXTURES + _IGNORED:
            raise domain_error("test_unit_option", option, f"use one of: {', '.join(_FIXTURES)}")
        options.setdefault(option[0], option[1])
    return options


def _test_options(term: Term) -> dict[str, Term]:
    options: dict[str, Term] = {}
    for option in _listed(term):
        name, value = _test_option(option)
        expectation = next((each for each in _EXPECTATIONS if each in options), None)
        if name == expectation == "true":
            options[name] = (",", options[name], value)
        elif name in _EXPECTATIONS and expectation:
            raise domain_error("test_option", option, f"it cannot go with the option {expectation}")
        else:
            options.setdefault(name, value)
    return options


def _test_option(option: Term) -> tuple[str, Term]:
    match parts(option) if is_callable(option) else None:
        case ("true" | "fail" | "nondet" as name,):
            return name, "true"
        case ("false",):
            return "fail", "true"
        case ("error", formal, *context) if len(context) < 2:
            return "throws", ("error", formal, *(context or [fresh()]))
        case ("exception", ball):
            return "throws", ball
        case ("all" | "set", comparison) if not _is_comparison(comparison):
            raise domain_error("test_option", option, "compare with a list, as in all(X == [1, 2])")
        case (name, value) if name in _TEST_OPTIONS:
            return name, value
        case _ if _is_comparison(option):
            return "true", option
    raise domain_error("test_option", option, "to check a goal after the test, write true(Goal)")


def _is_comparison(term: Term) -> bool:
    return type(term) is tuple and len(term) == 3 and term[0] in COMPARISONS


def _listed(term: Term) -> list[Term]:
    if Var in map(type, items := one_or_many(term)):
        raise instantiation_error()
    return items
