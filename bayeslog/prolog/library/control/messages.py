"""A program's own messages, and those that help to debug it."""

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.io.formatting import formatted
from bayeslog.prolog.machine.engine import Engine, Severity
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.machine.messages import describe, show
from bayeslog.prolog.machine.queries import once
from bayeslog.prolog.terms.errors import Thrown, error, instantiation_error
from bayeslog.prolog.terms.traverse import copy
from bayeslog.prolog.terms.types import NIL, Compound, Term, Var, deref, fresh, is_compound, parts
from bayeslog.prolog.terms.unify import can_unify, undo

_SEVERITIES: dict[str, Severity] = {"error": "error", "warning": "warning"}


@builtin("print_message(+Kind, +Message) is det")
def print_message(m: Machine, kind: Term, message: Term) -> None:
    """Shows an exception, or `format(Format, Arguments)`, on standard error. Kind is `error`,
    `warning`, `informational` or `silent`. Your rules for `prolog:message//1` word other messages,
    and nothing is shown if your `message_hook(Message, Kind, Pieces)` succeeds.

    ?- print_message(silent, format("~w rows", [12])).
    Yes
    """
    if type(kind) is Var:
        raise instantiation_error()
    pieces = fresh()
    is_worded = _try_hook(m, "prolog", ("message", message, pieces, NIL))
    is_taken = _try_hook(m, "user", ("message_hook", message, kind, pieces if is_worded else NIL))
    if is_taken or parts(kind)[0] in ("silent", "debug"):
        return
    if is_worded:
        lines = ("print_message_lines", "current_output", "", pieces)
        text = formatted(m, "~@", (":", "system", lines)) or ""
    elif is_compound(message, "format", 2):
        text = formatted(m, deref(message[1]), message[2]) or ""
    elif is_compound(message, "error", 2):
        text = describe(m.engine, message)
    else:
        text = show(m.engine, message)
    m.engine.report(_SEVERITIES.get(parts(kind)[0], "note"), text.rstrip("\n"))


def _try_hook(m: Machine, module: str, goal: Compound) -> bool:
    is_defined = m.engine.database.module(module).owned.get((goal[0], len(goal) - 1))
    return bool(is_defined and is_defined.defined and once(m, (":", module, goal)))


def _topics(engine: Engine) -> list[Term]:
    """The topics that are switched on."""
    return []


@builtin("debug(+Topic) is det")
def debug_topic(m: Machine, topic: Term) -> None:
    """Switches on the messages of debug/3 about Topic.

    ?- debug(search), debugging(search).
    Yes
    """
    if not debugging(m, topic):
        m.engine.part(_topics).append(copy(topic))


@builtin("nodebug(+Topic) is det")
def nodebug(m: Machine, topic: Term) -> None:
    """Switches off the messages of debug/3 about Topic.

    ?- debug(search), nodebug(search), debugging(search).
    No
    """
    topics = m.engine.part(_topics)
    topics[:] = [each for each in topics if not can_unify(each, topic)]


@builtin("debugging(+Topic) is semidet")
def debugging(m: Machine, topic: Term) -> bool:
    """True if debug/1 has switched Topic on.

    ?- debugging(search).
    No
    """
    return any(can_unify(each, topic) for each in m.engine.part(_topics))


@builtin("debug(+Topic, +Format, +Arguments) is det")
def debug(m: Machine, topic: Term, template: Term, arguments: Term) -> None:
    """Shows a formatted message on standard error, if debug/1 has switched Topic on.

    ?- debug(search, "trying ~w", [a]).
    Yes
    """
    if debugging(m, topic):
        print_message(m, "informational", ("format", template, arguments))


def assertion_logs(engine: Engine) -> list[list[str]]:
    """For each unit test that is running, what is wrong with the assertions that it has made."""
    return []


@builtin("assertion(:Goal) is det")
def assertion(m: Machine, goal: Term) -> None:
    """Raises an error if Goal fails. It binds nothing. In a unit test, it fails the test instead.

    ?- catch(assertion(1 > 2), error(E, _), true).
    E = assertion_error(fail, user:(1>2))
    """
    logs, (module, plain) = m.engine.part(assertion_logs), m.engine.database.strip(goal)
    mark = len(m.trail)
    try:
        if not once(m, ("\\+", goal)):
            return
    except Thrown as failure:
        if not logs or failure.ball == "time_limit_exceeded":
            raise
        undo(m.trail, mark)
        logs[-1].append(f"in an assertion: {describe(m.engine, failure.ball)}")
        return
    if not logs:
        raise error(("assertion_error", "fail", (":", module.name, plain)))
    logs[-1].append(f"this assertion fails: {show(m.engine, plain)}")
