"""Debugging: watching a program run, port by port."""

from typing import Annotated, Final, TypeAlias

from bayeslog.prolog.database.declarations import Indicator, builtin
from bayeslog.prolog.debugger.ports import Port
from bayeslog.prolog.debugger.tracer import PORTS, Tracer
from bayeslog.prolog.library.arguments import one_or_many, to_atom, to_indicator
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.syntax.quoting import indicator_text
from bayeslog.prolog.terms.errors import domain_error, existence_error
from bayeslog.prolog.terms.types import Term, deref, indicator, is_compound

_PORTS_NAMED: Final[dict[str, tuple[Port, ...]]] = {
    "all": PORTS,
    "full": PORTS,
    "half": ("call", "redo"),
    "none": (),
    **{port: (port,) for port in PORTS},
}


def _to_predicates(m: Machine, term: Term) -> list[Indicator]:
    """The predicates that `Name`, `Name/Arity` or a list of those stands for."""
    visible = m.engine.database.visible() | m.engine.part(Tracer).spy_points
    keys = []
    for spec in one_or_many(term):
        if type(spec) is str:
            named = {key for key in visible if key[0] == spec}
        else:
            key = to_indicator(spec)
            named, spec = {key} & visible, indicator(*key)
        if not named:
            raise existence_error("procedure", spec, "load the program first")
        keys += sorted(named)
    return keys


Predicates: TypeAlias = Annotated[list[Indicator], _to_predicates]


@builtin("trace is det")
def trace(m: Machine, *, then: Step) -> Step:
    """Shows each goal from now on, as it is called, exits, is redone, fails or throws.
    At the prompt it stops at each port: press Enter to go on, or `h` for the other keys.

    ?- trace, member(X, [1, 2]), X > 1, notrace.
       Call: (1) member(_1, [1, 2])
       Exit: (1) member(1, [1, 2])
       Call: (1) 1>1
       Fail: (1) 1>1
       Redo: (1) member(_1, [1, 2])
       Exit: (1) member(2, [1, 2])
       Call: (1) 2>1
       Exit: (1) 2>1
    X = 2
    """
    m.engine.part(Tracer).switch(m, tracing=True, debugging=True)
    return then


@builtin("notrace is det")
def notrace(m: Machine) -> None:
    """Stops tracing. Spy points still count until nodebug/0.

    ?- trace, notrace, X = 1.
    X = 1
    """
    tracer = m.engine.part(Tracer)
    tracer.switch(m, tracing=False, debugging=tracer.is_debugging and bool(tracer.spy_points))


@builtin("spy(+Predicates) is det")
def spy(m: Machine, keys: Predicates, *, then: Step) -> Step:
    """Shows the ports of `Name`, `Name/Arity` or a list of them, even while not tracing.

    ?- spy(succ/2), succ(1, X), Y is 2 * X.
     * Call: (1) succ(1, _1)
     * Exit: (1) succ(1, 2)
    X = 2
    Y = 4
    """
    m.engine.part(Tracer).spy_points.update(keys)
    m.engine.note(f"spy point on {_listed(keys)}")
    return debug(m, then=then)


@builtin("nospy(+Predicates) is det")
def nospy(m: Machine, keys: Predicates) -> None:
    """Removes the spy points from these predicates.

    ?- spy(succ), nospy(succ), succ(1, X).
    X = 2
    """
    tracer = m.engine.part(Tracer)
    tracer.spy_points.difference_update(keys)
    is_debugging = tracer.is_tracing or (tracer.is_debugging and bool(tracer.spy_points))
    tracer.switch(m, tracing=tracer.is_tracing, debugging=is_debugging)


@builtin("nospyall is det")
def nospyall(m: Machine) -> None:
    """Removes every spy point.

    ?- spy(succ), nospyall, succ(1, X).
    X = 2
    """
    nospy(m, list(m.engine.part(Tracer).spy_points))


@builtin("debug is det")
def debug(m: Machine, *, then: Step) -> Step:
    """Makes the spy points count again after nodebug/0.

    ?- spy(succ), nodebug, debug, succ(1, _).
     * Call: (1) succ(1, _1)
     * Exit: (1) succ(1, 2)
    """
    tracer = m.engine.part(Tracer)
    tracer.switch(m, tracing=tracer.is_tracing, debugging=True)
    return then


@builtin("nodebug is det")
def nodebug(m: Machine) -> None:
    """Stops tracing, and ignores the spy points until debug/0.

    ?- spy(succ), nodebug, succ(1, X).
    X = 2
    """
    m.engine.part(Tracer).switch(m, tracing=False, debugging=False)


@builtin("debugging is det")
def debugging(m: Machine) -> None:
    """Prints the debugger's mode and spy points.

    ?- spy(succ), debugging.
    Debugging is on.
    Spy points: succ/2
    """
    tracer = m.engine.part(Tracer)
    mode = "Tracing" if tracer.is_tracing else "Debugging"
    m.engine.streams.write(
        f"{mode} is {'on' if tracer.is_debugging else 'off'}.\n"
        f"Spy points: {_listed(sorted(tracer.spy_points)) or 'none'}\n"
    )


@builtin("leash(+Ports) is det")
def leash(m: Machine, ports: Term) -> None:
    """Sets where the tracer waits for a key: `call`, `exit`, `redo`, `fail`, `exception`, `all`,
    `half` (call and redo), `none`, or a list of them. `+Port` adds one and `-Port` takes it away.

    ?- leash(-all).
    Yes
    """
    tracer = m.engine.part(Tracer)
    tracer.leashed = _changed_ports(tracer.leashed, ports)


@builtin("visible(+Ports) is det")
def visible(m: Machine, ports: Term) -> None:
    """Sets which ports the tracer shows. They are named as for leash/1.

    ?- visible(-exit).
    Yes
    """
    tracer = m.engine.part(Tracer)
    tracer.visible = _changed_ports(tracer.visible, ports)


@builtin("tracing is semidet")
def tracing(m: Machine) -> bool:
    """True between trace/0 and notrace/0.

    ?- tracing.
    No
    """
    return m.engine.part(Tracer).is_tracing


def _changed_ports(before: set[Port], ports: Term) -> set[Port]:
    settings = one_or_many(ports)
    is_change = any(type(setting) is tuple for setting in settings)
    chosen = set(before if is_change else ())
    for setting in settings:
        removes = is_compound(setting, "-", 1)
        name = to_atom(deref(setting[1]) if removes or is_compound(setting, "+", 1) else setting)
        if name not in _PORTS_NAMED:
            raise domain_error("port", name, f"use one of {', '.join(_PORTS_NAMED)}")
        (chosen.difference_update if removes else chosen.update)(_PORTS_NAMED[name])
    return chosen


def _listed(keys: list[Indicator]) -> str:
    return ", ".join(indicator_text(*key) for key in keys)
