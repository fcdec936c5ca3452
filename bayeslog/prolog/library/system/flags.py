"""Reading and setting the Prolog flags."""

from collections.abc import Iterable
from typing import Final, NamedTuple

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import Atom, to_atom
from bayeslog.prolog.library.control.meter import Meter
from bayeslog.prolog.library.options import Options
from bayeslog.prolog.loader.consult import Loader
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.flags import FLAGS, is_strict
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.terms.errors import (
    domain_error,
    instantiation_error,
    permission_error,
    type_error,
)
from bayeslog.prolog.terms.traverse import copy
from bayeslog.prolog.terms.types import NIL, Compound, Term, Var

_TRUTH_VALUES: Final = {"true": "true", "on": "true", "false": "false", "off": "false"}
_KINDS: Final[dict[type, str]] = {str: "atom", int: "integer", float: "float"}


class _OwnFlag(NamedTuple):
    """What a program has said about a flag that it made."""

    kind: str
    is_read_only: bool


def _own_flags(engine: Engine) -> dict[str, _OwnFlag]:
    return {}


@builtin("set_prolog_flag(+Flag, +Value) is det", iso=True)
def set_prolog_flag(m: Machine, name: Atom, value: Term, *, then: Step) -> Step:
    """Changes a setting: `double_quotes` (string, codes, chars or atom), `unknown` (error, fail or
    warning), `iso` (true or false), `occurs_check` (true, false or error),
    `stack_limit` (the bytes that a query may use) or
    `answer_digits` (the significant digits of floats in answers, or 0 for all). A new name makes a
    flag of your own, in a directive or with a value such as `on` or `false`.

    ?- set_prolog_flag(answer_digits, 3), X is 2/3.
    X = 0.667
    """
    _set(m, name, value)
    return then


def _set(m: Machine, name: str, value: Term) -> None:
    if type(value) is Var:
        raise instantiation_error()
    if flag := FLAGS.get(name):
        if flag.allows is None:
            raise permission_error("modify", "flag", name)
        if not flag.allows(value):
            raise domain_error("flag_value", ("+", name, value), f"it must be {flag.values}")
        m.engine.flags[name] = copy(value)
        if name == "occurs_check":
            _switch_occurs_check(m, value != "false")
    elif own := m.engine.part(_own_flags).get(name):
        if own.is_read_only:
            raise permission_error("modify", "flag", name)
        m.engine.flags[name] = _value_of_kind(value, own.kind)
    elif _may_be_made(m, value):
        create_prolog_flag(m, name, value, NIL)
    else:
        raise domain_error("prolog_flag", name, "create_prolog_flag/3 makes a flag of your own")


def _may_be_made(m: Machine, value: Term) -> bool:
    """Programs set other Prologs' flags in directives, and switch them on and off anywhere."""
    is_usual = bool(m.engine.part(Loader).active) or _kind_of(value) == "boolean"
    return is_usual and not is_strict(m.engine.flags)


def _switch_occurs_check(m: Machine, is_on: bool) -> None:
    if is_on != m.engine.checks_occurs:
        m.engine.checks_occurs = is_on
        m.engine.database.unlink_all()
        # The rules that are running were compiled for the other setting.
        m.engine.part(Meter).interpret_from_here(m)


@builtin("create_prolog_flag(+Flag, +Value, +Options) is det")
def create_prolog_flag(m: Machine, name: Atom, value: Term, option_list: Term) -> None:
    """Makes a flag of your own. The options are type(Type), which is boolean, atom, integer, float
    or term and otherwise that of Value, access(read_only), and keep(true) for a flag that exists to
    keep its value.

    ?- create_prolog_flag(folds, 10, []), current_prolog_flag(folds, N).
    N = 10
    """
    options = Options(option_list, "prolog_flag_option")
    if name in m.engine.flags and options.flag("keep"):
        return
    if name in FLAGS:
        _set(m, name, value)
        return
    if type(value) is Var:
        raise instantiation_error()
    kind = options.atom("type", _kind_of(value), ("boolean", *_KINDS.values(), "term"))
    access = options.atom("access", "read_write", ("read_write", "read_only"))
    m.engine.flags[name] = _value_of_kind(value, kind) if "type" in options else copy(value)
    m.engine.part(_own_flags)[name] = _OwnFlag(kind, access == "read_only")


def _kind_of(value: Term) -> str:
    if type(value) is str and value in _TRUTH_VALUES:
        return "boolean"
    return "term" if type(value) is str and value == NIL else _KINDS.get(type(value), "term")


def _value_of_kind(value: Term, kind: str) -> Term:
    if kind == "boolean":
        if _kind_of(value) != kind:
            raise type_error("bool", value)
        return _TRUTH_VALUES[value]
    if kind == "float" and type(value) is int and value.bit_length() < 64:
        return float(value)
    if kind not in ("term", _KINDS.get(type(value))):
        raise type_error(kind, value)
    return copy(value)


@builtin("current_prolog_flag(?Flag, ?Value) is nondet", iso=True)
def current_prolog_flag(m: Machine, name: Term, value: Term) -> Iterable[Compound]:
    """True if Flag has this value.

    ?- current_prolog_flag(double_quotes, Value).
    Value = string
    """
    flags = m.engine.flags
    if type(name) is Var:
        return list(flags.items())
    return [(name, flags[name])] if to_atom(name) in flags else []
